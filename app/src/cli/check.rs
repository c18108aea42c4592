//! `halflight check`

use halflight_compiler::Diagnostic;
use halflight_live::Failure;

use super::flags::Flags;

/// Compile scenes, modules or folders of them, with no GPU
#[derive(clap::Args)]
#[command(after_help = "Examples:
  halflight check . --deny-warnings
  halflight check my.wgsl --define FOG")]
pub struct Arguments {
    #[arg(value_name = "SCENE", required = true)]
    scenes: Vec<String>,
    /// Print the diagnostics as JSON
    #[arg(long)]
    json: bool,
    /// Fail on a warning too
    #[arg(long)]
    deny_warnings: bool,
    #[command(flatten)]
    flags: Flags,
}

pub fn run(arguments: &Arguments) -> Result<(), Failure> {
    let options = arguments.flags.options();
    let (count, diagnostics) = halflight_live::check(&arguments.scenes, &options, &crate::PRESETS);
    let errors = diagnostics.iter().filter(|diagnostic| diagnostic.is_error()).count();
    if arguments.json {
        let list: Vec<_> = diagnostics.iter().map(Diagnostic::to_json).collect();
        super::print(format_args!("{:#}", serde_json::json!({ "diagnostics": list })))?;
    } else {
        super::report(&diagnostics);
        eprintln!("Checked: {count}. Errors: {errors}. Warnings: {}.", diagnostics.len() - errors);
    }
    if errors == 0 && (diagnostics.is_empty() || !arguments.deny_warnings) {
        Ok(())
    } else {
        Err(Failure(Vec::new()))
    }
}
