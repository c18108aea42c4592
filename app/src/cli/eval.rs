//! `halflight eval`

use halflight_live::{Failure, Job};
use halflight_project::Scene;
use halflight_renderer::Gpu;

use super::flags::Flags;

/// Run a WGSL expression on the GPU and print its value as JSON
#[derive(clap::Args)]
#[command(after_help = "Example:
  halflight eval 'halflight::cloud::beer::transmittance(1.0, 0.5, 2.0, 1.0)'")]
pub struct Arguments {
    /// It may name any module's functions and constants by their full paths
    #[arg(value_name = "EXPR", allow_hyphen_values = true)]
    expression: String,
    /// Evaluate it after this scene's passes, with the scene's names, values and resources
    #[arg(long)]
    scene: Option<String>,
    /// The value is always JSON
    #[arg(long, hide = true)]
    json: bool,
    #[command(flatten)]
    flags: Flags,
}

pub fn run(arguments: &Arguments) -> Result<(), Failure> {
    let options = arguments.flags.options();
    let scene = match &arguments.scene {
        Some(scene) => super::open_scene(scene, &options)?,
        None => Scene::empty(".".as_ref(), &options.libraries)?,
    };
    let gpu = Gpu::new(options.adapter.as_deref())?;
    super::print(halflight_live::evaluate(
        &mut Job::new(scene, &options)?,
        &gpu,
        &arguments.expression,
    )?)
}
