//! `halflight render`

mod video;

use std::ops::Range;
use std::path::{Path, PathBuf};

use halflight_compiler::Diagnostic;
use halflight_live::{Changes, Failure, Job};
use halflight_project::{has_extension, images, replace_file};
use halflight_renderer::{Gpu, Pipelines, Region, Renderer};

use super::flags::Flags;
use video::Video;

const STILLS: [&str; 3] = ["png", "exr", "raw"];

/// Render a frame, or a run of frames, to a file
#[derive(clap::Args)]
#[command(after_help = "Examples:
  halflight render outpost --preset night -o night.png
  halflight render my.glsl --frames 0..120 -o clip.mp4")]
pub struct Arguments {
    scene: String,
    /// .png as the viewport shows it, .exr unclamped, .raw the texels' bytes; with --frames also
    /// .mp4, .webm or .gif
    #[arg(short, long, value_name = "FILE", value_parser = output)]
    output: PathBuf,
    /// A texture or buffer of the scene, in place of its output
    #[arg(long, value_name = "NAME")]
    target: Option<String>,
    /// Which of the target's mips
    #[arg(long, value_name = "N", default_value_t = 0)]
    mip: u32,
    /// One layer, face or slice; by default all, from top to bottom
    #[arg(long, value_name = "N")]
    layer: Option<u32>,
    /// Keep the alpha channel in a .png
    #[arg(long)]
    alpha: bool,
    /// Frames from A up to but not including B (A..=B includes it), as numbered files or a video
    #[arg(long, value_name = "A..B", value_parser = frames, conflicts_with = "time")]
    frames: Option<Range<u64>>,
    /// Render again on each save
    #[arg(long)]
    watch: bool,
    #[command(flatten)]
    flags: Flags,
}

fn output(text: &str) -> Result<PathBuf, String> {
    let is_known = has_extension(text, &STILLS) || has_extension(text, &video::EXTENSIONS);
    is_known.then(|| text.into()).ok_or_else(|| {
        format!(
            "its extension must be one of: {}, {}",
            STILLS.join(", "),
            video::EXTENSIONS.join(", ")
        )
    })
}

fn frames(text: &str) -> Result<Range<u64>, &'static str> {
    let range = text.split_once("..").and_then(|(start, end)| {
        let (end, is_included) = end.strip_prefix('=').map_or((end, false), |end| (end, true));
        Some(
            u64::from(start.parse::<u32>().ok()?)
                ..u64::from(end.parse::<u32>().ok()?) + u64::from(is_included),
        )
    });
    range
        .filter(|range| !range.is_empty())
        .ok_or("expected a run of at least one frame, such as 0..120")
}

pub fn run(arguments: &Arguments) -> Result<(), Failure> {
    if arguments.frames.is_none() && !has_extension(&arguments.output, &STILLS) {
        super::wrong_call("a video needs `--frames A..B`");
    }
    let options = arguments.flags.options();
    let open = || super::open_scene(&arguments.scene, &options);
    let mut job = Job::new(open()?, &options)?;
    let gpu = Gpu::new(options.adapter.as_deref())?;
    let mut pipelines = Pipelines::new(&gpu);
    if !arguments.watch {
        return render(arguments, &mut job, &gpu, &mut pipelines);
    }
    let mut changes = Changes::default();
    loop {
        match render(arguments, &mut job, &gpu, &mut pipelines) {
            Ok(()) => eprintln!("Rendered {}. Waiting for a save.", arguments.output.display()),
            Err(Failure(diagnostics)) => super::report(&diagnostics),
        }
        while let Err(error) = job.wait_for_change(&mut changes, open) {
            super::report(&[error]);
        }
    }
}

fn render(
    arguments: &Arguments,
    job: &mut Job,
    gpu: &Gpu,
    pipelines: &mut Pipelines,
) -> Result<(), Failure> {
    let mut rendering = job.prepare(gpu, pipelines)?;
    super::report(&rendering.warnings);
    let resource = rendering.target(arguments.target.as_deref())?;
    let region = Region { resource, mip: arguments.mip, layer: arguments.layer };
    let output = &arguments.output;
    let Some(frames) = arguments.frames.clone() else {
        job.check_output(output)?;
        rendering.render(&job.state, resource)?;
        return write_still(output, &mut rendering.renderer, region, arguments.alpha);
    };

    let is_video = !has_extension(output, &STILLS);
    let path = |frame| if is_video { output.clone() } else { numbered(output, frame) };
    frames.clone().try_for_each(|frame| job.check_output(&path(frame)))?;
    let progress = indicatif::ProgressBar::new(frames.end - frames.start);
    let mut video = None;
    for frame in frames {
        rendering.render(&job.state.at_index(frame), resource)?;
        if is_video {
            let picture = rendering.renderer.picture(region, false)?;
            let started = video
                .take()
                .map_or_else(|| Video::start(output, picture.size, job.state.fps), Ok)?;
            video.insert(started).add(&picture.bytes)?;
        } else {
            write_still(&path(frame), &mut rendering.renderer, region, arguments.alpha)?;
        }
        progress.inc(1);
    }
    progress.finish_and_clear();
    Ok(video.map_or(Ok(()), Video::finish)?)
}

/// `out.png` becomes `out-0012.png`, and `out###.png` becomes `out012.png`.
fn numbered(path: &Path, frame: u64) -> PathBuf {
    let [stem, extension] =
        [path.file_stem(), path.extension()].map(|part| part.unwrap_or_default().to_string_lossy());
    let stem = match stem.find('#') {
        Some(at) => {
            let rest = stem[at..].trim_start_matches('#');
            format!("{}{frame:0digits$}{rest}", &stem[..at], digits = stem.len() - at - rest.len())
        }
        None => format!("{stem}-{frame:04}"),
    };
    path.with_file_name(format!("{stem}.{extension}"))
}

fn write_still(
    path: &Path,
    renderer: &mut Renderer,
    region: Region,
    alpha: bool,
) -> Result<(), Failure> {
    let bytes = if has_extension(path, &["png"]) {
        let picture = renderer.picture(region, alpha)?;
        images::encode_png(picture.size, &picture.bytes)
    } else if has_extension(path, &["exr"]) {
        let texels = renderer.texels(region)?;
        images::encode_exr(texels.size, texels.values())
    } else {
        Ok(renderer.bytes(region)?)
    };
    Ok(replace_file(path, &bytes.map_err(Diagnostic::error)?)?)
}
