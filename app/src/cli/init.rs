//! `halflight init`

use std::path::PathBuf;

use halflight_compiler::Diagnostic;
use halflight_live::Failure;
use halflight_project::{create_file, display, setup};

/// Write the halflight.toml of a Cargo project, such as a Bevy game
#[derive(clap::Args)]
#[command(after_help = "Examples:
  halflight init
  halflight init ../game --print")]
pub struct Arguments {
    /// Any folder of the project
    #[arg(value_name = "DIR", default_value = ".")]
    folder: PathBuf,
    /// Print the file, and write nothing
    #[arg(long)]
    print: bool,
}

pub fn run(arguments: &Arguments) -> Result<(), Failure> {
    let (path, text) = setup::for_cargo(&arguments.folder)?;
    if arguments.print {
        return super::print(text.trim_end());
    }
    if path.exists() {
        let error = Diagnostic::error(format!("{} exists already", display(&path)));
        return Err(error.note("`--print` shows what it would hold now").into());
    }
    create_file(&path, text.as_bytes())?;
    super::print(display(&path))
}
