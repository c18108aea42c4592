//! `halflight preset`

use halflight_live::{Failure, Job};

use super::flags::Flags;

/// Work with presets
#[derive(clap::Subcommand)]
pub enum Arguments {
    /// Store the given options as a preset
    #[command(after_help = "Example:
  halflight preset save cables low --set TENT_HEIGHT_FACTOR=0.3")]
    Save {
        scene: String,
        name: String,
        /// Replace a preset of the same name
        #[arg(long)]
        force: bool,
        #[command(flatten)]
        flags: Box<Flags>,
    },
}

pub fn run(Arguments::Save { scene, name, force, flags }: &Arguments) -> Result<(), Failure> {
    let options = flags.options();
    let mut job = Job::new(super::open_scene(scene, &options)?, &options)?;
    let preset = job.to_preset()?;
    let workspace = &mut job.workspace;
    let exists = workspace.scene.presets.names().contains(name);
    let saved = workspace.scene.presets.save(name, &preset, &mut workspace.snapshot, *force);
    let path = saved.map_err(|error| {
        if exists && !force { error.note("`--force` replaces it") } else { error }
    })?;
    super::print(halflight_project::display(&path))
}
