//! `halflight apply`

use halflight_live::{Application, Failure, Job};

use super::flags::Flags;

/// Write the given values into the source files
#[derive(clap::Args)]
#[command(after_help = "Example:
  halflight apply my.wgsl --set GAIN=2 --dry-run")]
pub struct Arguments {
    scene: String,
    /// Only show the changes
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    flags: Flags,
}

pub fn run(arguments: &Arguments) -> Result<(), Failure> {
    let options = arguments.flags.options();
    let mut job = Job::new(super::open_scene(&arguments.scene, &options)?, &options)?;
    // The project's own preset is what is being tuned, and none of its values were asked for.
    let is_over_own_preset = options.preset.is_none() && !options.values.is_empty();
    let unasked = if is_over_own_preset {
        std::mem::take(&mut job.preset.constants)
    } else {
        Default::default()
    };
    let build = job.build(None);
    let Some(catalogue) = build.catalogue.as_ref().filter(|_| !build.has_errors()) else {
        return Err(Failure(build.diagnostics));
    };
    let changed: Vec<_> = catalogue
        .constants
        .iter()
        .map(|it| &**it)
        .filter(|constant| constant.is_changed())
        .collect();
    for setting in
        job.request(None).settings.iter().filter(|setting| catalogue.find(&setting.name).is_err())
    {
        eprintln!("`{}` is not reached under these defines, and is not written.", setting.name);
    }
    if changed.is_empty() {
        eprintln!("No value differs from the source.");
        return Ok(());
    }
    // With values on top of it, a preset that was named is no longer what the source becomes.
    let preset =
        job.options.preset.as_deref().filter(|_| is_over_own_preset || options.values.is_empty());
    for constant in
        changed.iter().filter(|constant| unasked.keys().any(|name| constant.answers_to(name)))
    {
        eprintln!(
            "The project's preset `{}` keeps its own value of `{}`, which goes over the source's.",
            preset.unwrap_or_default(),
            constant.name
        );
    }
    let application = Application::new(&job.workspace, &changed, preset)?;
    super::report(&application.warnings);
    if !arguments.dry_run {
        halflight_project::rewrite_all(&application.rewrites)?;
    }
    super::print(application.diff().trim_end())
}
