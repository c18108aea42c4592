//! The flags that several commands share.

use std::path::PathBuf;

use halflight_compiler::Define;
use halflight_live::Options;
use halflight_plan::FrameState;
use halflight_plan::traced::HARDWARE_RAYS;
use halflight_project::compare::Tolerance;

/// The longest side of a viewport that any adapter has.
const MAX_SIDE: u32 = 32768;

#[derive(clap::Args)]
#[command(next_help_heading = "Scene options")]
pub struct Flags {
    /// Start from a saved preset
    #[arg(long, value_name = "NAME|FILE")]
    preset: Option<String>,
    /// Give a constant a value: 0.5, true, 1,0.5,0 or a choice's name
    #[arg(long = "set", value_name = "NAME=VALUE", value_parser = assignment)]
    values: Vec<(String, String)>,
    /// Set a shader define; NAME=false unsets one
    #[arg(long = "define", value_name = "NAME[=VALUE]", value_parser = Define::parse_named)]
    defines: Vec<(String, Define)>,
    /// Replace a mesh or texture; linear:FILE reads an image as data
    #[arg(long = "asset", value_name = "NAME=FILE", value_parser = assignment)]
    assets: Vec<(String, String)>,
    /// The moment to show [default: 0]
    #[arg(long, value_name = "SECONDS", value_parser = |text: &str| number(text, 0.0, 1e9))]
    time: Option<f64>,
    /// Frames to a second [default: 60]
    #[arg(long, value_parser = |text: &str| number(text, *FrameState::FPS.start(), *FrameState::FPS.end()))]
    fps: Option<f64>,
    /// The viewport's size [default for commands: 1280x720]
    #[arg(long, value_name = "WxH", value_parser = size)]
    size: Option<[u32; 2]>,
    /// How many loop iterations one invocation may run [default: 60000]
    #[arg(long, value_name = "N")]
    loop_budget: Option<u32>,
    /// What rays run on; by default the adapter's ray queries, if it has them
    #[arg(long, value_name = "BACK_END", value_parser = ["auto", "bvh", "hardware"])]
    rays: Option<String>,
    /// A folder to look for imports in
    #[arg(long = "lib", value_name = "DIR")]
    libraries: Vec<PathBuf>,
    /// Use the adapter whose name or driver contains this
    #[arg(long, value_name = "TEXT")]
    adapter: Option<String>,
}

impl Flags {
    pub fn options(&self) -> Options {
        let forced = self.rays.as_deref().filter(|&rays| rays != "auto");
        let rays = forced.map(|rays| (HARDWARE_RAYS.to_owned(), Define::Flag(rays == "hardware")));
        Options {
            preset: self.preset.clone(),
            values: self.values.clone(),
            defines: self.defines.iter().cloned().chain(rays).collect(),
            assets: self.assets.iter().cloned().collect(),
            time: self.time,
            fps: self.fps,
            size: self.size,
            loop_budget: self.loop_budget,
            libraries: self.libraries.clone(),
            adapter: self.adapter.clone(),
            state_folder: None,
        }
    }
}

fn assignment(text: &str) -> Result<(String, String), &'static str> {
    let parts = text.split_once('=').filter(|(name, _)| !name.trim().is_empty());
    parts
        .map(|(name, value)| (name.trim().to_owned(), value.to_owned()))
        .ok_or("expected a name, `=` and a value")
}

fn number(text: &str, least: f64, most: f64) -> Result<f64, String> {
    text.parse()
        .ok()
        .filter(|number| (least..=most).contains(number))
        .ok_or_else(|| format!("expected a number from {least} to {most}"))
}

fn size(text: &str) -> Result<[u32; 2], String> {
    let side = |side: &str| side.trim().parse().ok().filter(|side| (1..=MAX_SIDE).contains(side));
    let sides = text
        .split_once(['x', 'X', '×'])
        .and_then(|(width, height)| Some([side(width)?, side(height)?]));
    sides.ok_or_else(|| {
        format!("expected a width and a height from 1 to {MAX_SIDE}, such as 1280x720")
    })
}

#[derive(clap::Args)]
pub struct ToleranceFlags {
    /// How far a channel may be off, out of 255
    #[arg(long, value_name = "STEPS", value_parser = |text: &str| number(text, 0.0, 1e9))]
    tolerance: Option<f64>,
    /// The percentage of pixels that may be further off than that
    #[arg(long, value_name = "PERCENT", value_parser = |text: &str| number(text, 0.0, 100.0))]
    outliers: Option<f64>,
}

impl ToleranceFlags {
    pub fn over(&self, default: Tolerance) -> Tolerance {
        Tolerance {
            steps: self.tolerance.unwrap_or(default.steps),
            outliers: self.outliers.unwrap_or(default.outliers),
        }
    }
}
