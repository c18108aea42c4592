//! `halflight diff`

use std::path::{Path, PathBuf};

use halflight_compiler::Diagnostic;
use halflight_live::Failure;
use halflight_live::capture::Comparison;
use halflight_project::compare::Tolerance;

use super::flags::ToleranceFlags;

/// Compare two images or captures: their values, sources and pixels
#[derive(clap::Args)]
#[command(after_help = "Example:
  halflight diff before.zip after.zip -o heat.png")]
pub struct Arguments {
    a: PathBuf,
    b: PathBuf,
    /// Write a heat map of the difference
    #[arg(short, long, value_name = "FILE.png", value_parser = heat_map_path)]
    output: Option<PathBuf>,
    #[command(flatten)]
    tolerance: ToleranceFlags,
}

pub fn heat_map_path(text: &str) -> Result<PathBuf, &'static str> {
    halflight_project::has_extension(text, &["png"])
        .then(|| text.into())
        .ok_or("its extension must be png")
}

pub fn run(Arguments { a, b, output, tolerance }: &Arguments) -> Result<(), Failure> {
    if let Some(output) = output
        && [a, b].iter().any(|input| halflight_project::is_same_file(input, output))
    {
        return Err(Diagnostic::error(
            "the heat map would replace one of the files that are compared",
        )
        .into());
    }
    conclude(
        &halflight_live::capture::diff([a, b], tolerance.over(Tolerance::EXACT))?,
        output.as_deref(),
    )
}

/// Prints what was found, and fails if the two differ.
pub fn conclude(comparison: &Comparison, heat_map: Option<&Path>) -> Result<(), Failure> {
    // A stranger's capture must not be able to drive the terminal.
    let plain = |line: &String| line.replace(|c: char| c.is_control() && c != '\t', "");
    comparison.lines.iter().map(plain).try_for_each(super::print)?;
    if let Some((path, difference)) = heat_map.zip(comparison.difference.as_ref()) {
        halflight_project::replace_file(path, &difference.heat_map().map_err(Diagnostic::error)?)?;
    }
    if comparison.differs { Err(Failure(Vec::new())) } else { Ok(()) }
}
