//! `halflight library`

use halflight_compiler::Diagnostic;
use halflight_live::{Failure, library};

/// Search the built-in shader library, and print its docs
#[derive(clap::Args)]
#[command(after_help = "Example:
  halflight library shadow")]
pub struct Arguments {
    /// Words to find in a path or a comment; with none, the whole library
    words: Vec<String>,
}

pub fn run(arguments: &Arguments) -> Result<(), Failure> {
    let query = arguments.words.join(" ");
    match library::reference(&query).trim_end() {
        "" => Err(Diagnostic::error(format!("nothing in the library matches `{query}`")).into()),
        text => super::print(text),
    }
}
