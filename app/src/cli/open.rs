//! `halflight [SCENE]`

use halflight_compiler::Diagnostic;
use halflight_live::{Failure, Options, Session};
use halflight_project::{DEFAULT_SCENE, Scene, data_folder};
use halflight_renderer::Gpu;

use super::flags::Flags;

#[derive(clap::Args)]
#[group(skip)]
pub struct Arguments {
    /// What to open in the workbench
    scene: Option<String>,
    /// Start with time held
    #[arg(long)]
    paused: bool,
    /// Redraw the window steadily, and print the milliseconds that each of its frames took
    #[arg(long)]
    frame_times: bool,
    #[command(flatten)]
    flags: Flags,
}

pub fn run(arguments: &Arguments) -> Result<(), Failure> {
    let options = Options { state_folder: Some(data_folder()), ..arguments.flags.options() };
    let scene = match &arguments.scene {
        Some(scene) => super::open_scene(scene, &options)?,
        None => Scene::by_name(DEFAULT_SCENE, &options.libraries, &crate::PRESETS)?,
    };
    options.preset.as_ref().map(|name| scene.presets.load(name)).transpose()?;
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    if cfg!(all(unix, not(target_os = "macos"))) && !is_set("DISPLAY") && !is_set("WAYLAND_DISPLAY")
    {
        return Err(no_window("neither DISPLAY nor WAYLAND_DISPLAY is set"));
    }
    let gpu = Gpu::new(options.adapter.as_deref())?;
    // The first build runs while the window opens.
    let session = Session::start(&gpu, scene, &options, &crate::PRESETS, !arguments.paused);
    crate::ui::run(session, &gpu, options.size, arguments.frame_times)
        .map_err(|error| no_window(&error.to_string()))
}

fn no_window(why: &str) -> Failure {
    Diagnostic::error(format!("there is no display to open a window on: {why}"))
        .note("run this on a desktop, or render to a file: `halflight render cables -o cables.png`")
        .into()
}
