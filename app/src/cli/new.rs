//! `halflight new`

use std::path::PathBuf;

use halflight_live::{Failure, Options, project_from};
use halflight_project::scaffold::{Contents, templates};

/// Start a project to edit, in an empty folder
#[derive(clap::Args)]
#[command(after_help = "Examples:
  halflight new mine --template mesh
  halflight new mine --from outpost")]
pub struct Arguments {
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// What to start from: fullscreen (the default), mesh, compute or shadertoy
    #[arg(long, value_name = "NAME")]
    template: Option<String>,
    /// Copy a scene, with the modules that it uses and its presets, or unpack a capture
    #[arg(long, value_name = "SCENE", conflicts_with = "template")]
    from: Option<String>,
}

pub fn run(arguments: &Arguments) -> Result<(), Failure> {
    let contents = match &arguments.from {
        Some(name) if templates().contains(name) && !std::path::Path::new(name).exists() => {
            Contents::of_template(name)?
        }
        Some(scene) => project_from(super::open_scene(scene, &Options::default())?)?,
        None => Contents::of_template(arguments.template.as_deref().unwrap_or("fullscreen"))?,
    };
    contents
        .write(&arguments.folder)?
        .iter()
        .try_for_each(|path| super::print(halflight_project::display(path)))?;
    eprintln!("Give this folder to `halflight` to open it.");
    Ok(())
}
