//! `halflight export`

use std::path::PathBuf;

use halflight_compiler::export::Target;
use halflight_live::Failure;
use halflight_live::export::Export;

use super::flags::Flags;

/// Write a scene's shaders, a module or a function for an engine, with the present values
#[derive(clap::Args)]
#[command(after_help = "Examples:
  halflight export clouds --preset storm --to hlsl -o out
  halflight export halflight::cloud::beer::transmittance --to glsl --glsl-version 330 -o out")]
pub struct Arguments {
    /// A scene, or the import path of a module or of a function
    scene: String,
    /// The language
    #[arg(long, value_name = "LANG", value_parser = Target::ALL.map(Target::name))]
    to: String,
    /// Such as 330, 460 or 310es [default: 450]
    #[arg(long, value_name = "VERSION", value_parser = Target::glsl)]
    glsl_version: Option<Target>,
    /// The folder to write to
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    #[command(flatten)]
    flags: Flags,
}

pub fn run(arguments: &Arguments) -> Result<(), Failure> {
    let mut targets = arguments.glsl_version.into_iter().chain(Target::ALL);
    let target =
        targets.find(|target| target.name() == arguments.to).expect("clap has checked the name");
    if arguments.glsl_version.is_some_and(|version| version != target) {
        super::wrong_call("`--glsl-version` goes with `--to glsl`");
    }
    let (export, job) =
        Export::of(&arguments.scene, &arguments.flags.options(), &crate::PRESETS, target)?;
    super::report(&export.warnings);
    export.write(&arguments.output, &job)?.iter().try_for_each(|path| super::print(path.display()))
}
