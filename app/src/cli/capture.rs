//! `halflight capture`

use std::path::PathBuf;

use halflight_compiler::Diagnostic;
use halflight_live::capture::Moment;
use halflight_live::{Failure, Job};
use halflight_project::capture::Form;
use halflight_project::{display, free_path, has_extension};
use halflight_renderer::{Error, Gpu};

use super::flags::Flags;

/// Pack one frame with all that made it, for a bug report
#[derive(clap::Args)]
#[command(after_help = "Example:
  halflight capture my.wgsl --time 2 -o bug.zip")]
pub struct Arguments {
    scene: String,
    /// By default, a new file in the project's folder of captures
    #[arg(short, long, value_name = "FILE.zip", value_parser = |text: &str| has_extension(text, &["zip"]).then(|| PathBuf::from(text)).ok_or("its extension must be zip"))]
    output: Option<PathBuf>,
    /// What the reader should know
    #[arg(long, value_name = "TEXT")]
    note: Option<String>,
    /// Leave out the sources and the history
    #[arg(long)]
    small: bool,
    /// Also take the files that the scene uses from outside the project
    #[arg(long)]
    include_outside: bool,
    /// Replace a file of the same name
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    flags: Flags,
}

pub fn run(arguments: &Arguments) -> Result<(), Failure> {
    let options = arguments.flags.options();
    let mut job = Job::new(super::open_scene(&arguments.scene, &options)?, &options)?;
    let scene = &job.workspace.scene;
    let path = arguments
        .output
        .clone()
        .unwrap_or_else(|| free_path(&scene.project.captures(), &scene.name, "zip"));
    if path.exists() && !arguments.force {
        return Err(Diagnostic::error(format!("{} exists already", path.display()))
            .note("`--force` replaces it")
            .into());
    }
    let gpu = match Gpu::new(options.adapter.as_deref()) {
        Err(Error::NoAdapter) => {
            super::report(&[Diagnostic::warning(
                "there is no graphics adapter, so the capture has no picture",
            )]);
            None
        }
        gpu => Some(gpu?),
    };
    let moment = Moment::of_job(&mut job, gpu.as_ref())?;
    job.check_output(&path)?;
    let outside = moment.outside();
    if !outside.is_empty() && !arguments.include_outside && !arguments.small {
        let message =
            format!("the scene uses files from outside the project: {}", outside.join(", "));
        return Err(Diagnostic::error(message).note("`--include-outside` puts them in the capture, and `--small` leaves all sources out").into());
    }
    let mut capture = moment.capture(gpu.as_ref())?;
    let earlier = job.workspace.scene.capture.as_ref().map(|earlier| earlier.note.clone());
    capture.note = arguments.note.clone().or(earlier).unwrap_or_default();
    let form = if arguments.small { Form::Small } else { Form::Whole };
    let bytes = capture.write(&path, form, arguments.force)?;
    capture.diagnostics.iter().for_each(|problem| eprintln!("{}\n", problem.text));
    capture
        .entries(form)
        .iter()
        .for_each(|(name, contents)| eprintln!("{:>10}  {name}", contents.len()));
    eprintln!("{bytes:>10}  bytes as a zip");
    super::print(display(&path))
}
