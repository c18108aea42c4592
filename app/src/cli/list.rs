//! `halflight list`

use halflight_live::Failure;
use halflight_project::Scene;

/// List the scenes that can be opened by name, and their presets
#[derive(clap::Args)]
#[command(after_help = "Example:
  halflight list --json")]
pub struct Arguments {
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: &Arguments) -> Result<(), Failure> {
    let mut scenes = Vec::new();
    for name in Scene::names()? {
        let presets = Scene::by_name(&name, &[], &crate::PRESETS)?.presets.names();
        scenes.push((name, Vec::from_iter(presets)));
    }
    if arguments.json {
        let json: serde_json::Value = scenes
            .iter()
            .map(|(name, presets)| serde_json::json!({ "name": name, "presets": presets }))
            .collect();
        return super::print(format_args!("{json:#}"));
    }
    let width = scenes.iter().map(|(name, _)| name.chars().count()).max().unwrap_or_default();
    scenes.iter().try_for_each(|(name, presets)| {
        super::print(format!("{name:width$}  {}", presets.join(", ")).trim_end())
    })
}
