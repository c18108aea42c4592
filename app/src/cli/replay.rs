//! `halflight replay`

use std::path::PathBuf;

use halflight_live::Failure;
use halflight_renderer::Gpu;

use super::flags::ToleranceFlags;

/// Render a capture again from its own contents, and compare with the picture that it holds
#[derive(clap::Args)]
#[command(after_help = "Example:
  halflight replay bug.zip")]
pub struct Arguments {
    #[arg(value_name = "FILE.zip")]
    capture: PathBuf,
    /// Write a heat map of the difference
    #[arg(short, long, value_name = "FILE.png", value_parser = super::diff::heat_map_path)]
    output: Option<PathBuf>,
    /// Use the adapter whose name or driver contains this
    #[arg(long, value_name = "TEXT")]
    adapter: Option<String>,
    #[command(flatten)]
    tolerance: ToleranceFlags,
}

pub fn run(arguments: &Arguments) -> Result<(), Failure> {
    let gpu = Gpu::new(arguments.adapter.as_deref())?;
    let comparison = halflight_live::capture::replay(&arguments.capture, &gpu, |default| {
        arguments.tolerance.over(default)
    })?;
    super::diff::conclude(&comparison, arguments.output.as_deref())
}
