//! `halflight constants`

use halflight_compiler::{Constant, Origin};
use halflight_live::{Failure, Job};

use super::flags::Flags;

/// List the constants that a scene reaches
#[derive(clap::Args)]
#[command(after_help = "Example:
  halflight constants cables --preset flat")]
pub struct Arguments {
    scene: String,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    flags: Flags,
}

pub fn run(arguments: &Arguments) -> Result<(), Failure> {
    let options = arguments.flags.options();
    let build = Job::new(super::open_scene(&arguments.scene, &options)?, &options)?.inspect();
    let Some(catalogue) = build.catalogue.as_ref().filter(|_| !build.has_errors()) else {
        return Err(Failure(build.diagnostics));
    };
    super::report(&build.diagnostics);
    if arguments.json {
        let json: serde_json::Value =
            catalogue.constants.iter().map(|constant| constant.to_json()).collect();
        return super::print(format_args!("{json:#}"));
    }
    for module in catalogue.constants.chunk_by(|a, b| a.module == b.module) {
        super::print(&module[0].module)?;
        let width =
            module.iter().map(|constant| constant.name.chars().count()).max().unwrap_or_default();
        for Constant { name, shape, value, hints, origin, .. } in module.iter().map(|it| &**it) {
            let mark = if *origin == Origin::Derived {
                "  (derived)"
            } else if hints.fixed {
                "  (fixed)"
            } else {
                ""
            };
            let doc =
                if hints.doc.is_empty() { String::new() } else { format!("  // {}", hints.doc) };
            super::print(format_args!(
                "  {name:width$}  {shape} = {}{mark}{doc}",
                shape.to_json(value)
            ))?;
        }
    }
    Ok(())
}
