//! `halflight test`

use halflight_compiler::Diagnostic;
use halflight_live::{Failure, Job, Options};
use halflight_plan::asset::{Image, Pixels};
use halflight_project::compare::{Difference, Tolerance};
use halflight_project::{Scene, display, images, replace_file};
use halflight_renderer::{Gpu, Pipelines};

use super::flags::{Flags, ToleranceFlags};

/// What the scene with no preset is called among the references.
const PLAIN: &str = "default";

/// Render each preset, and compare it with its reference image
#[derive(clap::Args)]
#[command(after_help = "Examples:
  halflight test --bless
  halflight test cables --preset flat")]
pub struct Arguments {
    /// By default, every scene of the project
    scene: Option<String>,
    /// Store the pictures as the references
    #[arg(long, conflicts_with_all = ["values", "defines", "assets", "mute", "wireframe"])]
    bless: bool,
    #[command(flatten)]
    tolerance: ToleranceFlags,
    #[command(flatten)]
    flags: Flags,
}

pub fn run(arguments: &Arguments) -> Result<(), Failure> {
    let options = arguments.flags.options();
    let scenes = match &arguments.scene {
        Some(scene) => vec![super::open_scene(scene, &options)?],
        None => Scene::of_project(&options.libraries)?,
    };
    if scenes.is_empty() {
        return Err(Diagnostic::error("there is no scene to test in this project").into());
    }
    let gpu = Gpu::new(options.adapter.as_deref())?;
    let mut pipelines = Pipelines::new(&gpu);
    let (mut passed, mut failed) = (0, 0);
    for scene in &scenes {
        let mut presets: Vec<_> = scene.presets.names().into_iter().map(Some).collect();
        if options.preset.is_some() {
            presets = vec![options.preset.clone()];
        } else {
            presets.insert(0, None);
        }
        for preset in presets {
            let path = scene.presets.locate(preset.as_deref().unwrap_or(PLAIN))?;
            let stem = path.file_stem().unwrap_or_default().to_string_lossy();
            let apart =
                if preset.is_some() && stem.eq_ignore_ascii_case(PLAIN) { "preset/" } else { "" };
            let name = format!("{}/{apart}{stem}", scene.name);
            let size =
                options.size.or(scene.project.settings.test.size.map(|size| size.map(u32::from)));
            let picture =
                render(scene, &Options { preset, size, ..options.clone() }, &gpu, &mut pipelines);
            let verdict = picture.and_then(|picture| Ok(judge(arguments, scene, &name, &picture)?));
            *if verdict.is_ok() { &mut passed } else { &mut failed } += 1;
            super::print(format_args!(
                "{:8}{name}",
                verdict.as_ref().map_or("FAILED", |word| word)
            ))?;
            verdict.err().into_iter().for_each(|Failure(diagnostics)| super::report(&diagnostics));
        }
    }
    super::print(format_args!("{passed} passed, {failed} failed"))?;
    if failed == 0 { Ok(()) } else { Err(Failure(Vec::new())) }
}

fn render(
    scene: &Scene,
    options: &Options,
    gpu: &Gpu,
    pipelines: &mut Pipelines,
) -> Result<Image, Failure> {
    let mut job = Job::new(scene.clone(), options)?;
    let mut rendering = job.prepare(gpu, pipelines)?;
    let output = rendering.target(None)?;
    rendering.render(&job.state, output)?;
    let picture = rendering.renderer.picture(output.into(), false)?;
    Ok(Image::new(picture.size, Pixels::Bytes(picture.bytes), true))
}

/// Compares a picture with its reference, or makes it the reference.
fn judge(
    arguments: &Arguments,
    scene: &Scene,
    name: &str,
    picture: &Image,
) -> Result<&'static str, Diagnostic> {
    let (project, settings) = (&scene.project, scene.project.settings.test);
    let png =
        || images::encode_png(picture.size, picture.pixels.as_bytes()).map_err(Diagnostic::error);
    let path = project.references().join(format!("{name}.png"));
    let [actual, heat_map] = ["actual", "diff"]
        .map(|kind| project.captures().join(format!("failures/{name}.{kind}.png")));
    // What an earlier failure left would pass for this run's.
    [&actual, &heat_map].into_iter().for_each(|path| drop(std::fs::remove_file(path)));
    if arguments.bless {
        return replace_file(&path, &png()?).map(|()| "blessed");
    }
    let bless = |why: String| {
        Diagnostic::error(format!("{name}: {why}"))
            .note("if the picture is right, `--bless` makes it the reference")
    };
    let difference = images::read(&path)
        .and_then(|reference| {
            Difference::new(&reference, picture)
                .map_err(|why| format!("between the reference and the picture, {why}"))
        })
        .map_err(bless)?;
    let default = Tolerance::ONE_DRIVER;
    let tolerance = arguments.tolerance.over(Tolerance {
        steps: settings.tolerance.unwrap_or(default.steps),
        outliers: settings.outliers.unwrap_or(default.outliers),
    });
    if difference.is_within(tolerance) {
        return Ok("ok");
    }
    replace_file(&actual, &png()?)?;
    replace_file(&heat_map, &difference.heat_map().map_err(Diagnostic::error)?)?;
    Err(bless(difference.summary(tolerance)).note(format!(
        "the tolerance is {tolerance}; see {} and {}",
        display(&actual),
        display(&heat_map)
    )))
}
