//! `halflight profile`

use halflight_live::profile::{Profile, Profiler, in_binary_units};
use halflight_live::{Failure, Job};
use halflight_renderer::{Gpu, Pipelines, describe};
use serde_json::json;

use super::flags::Flags;

/// Measure the time of each pass and the memory of each resource
#[derive(clap::Args)]
#[command(after_help = "Example:
  halflight profile clouds --size 640x360")]
pub struct Arguments {
    scene: String,
    /// Measure what this texture or buffer needs, in place of the output
    #[arg(long, value_name = "NAME")]
    target: Option<String>,
    /// How many frames each median is of
    #[arg(long, value_name = "N", default_value_t = 7, value_parser = clap::value_parser!(u32).range(1..=15))]
    samples: u32,
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    flags: Flags,
}

pub fn run(arguments: &Arguments) -> Result<(), Failure> {
    let options = arguments.flags.options();
    let mut job = Job::new(super::open_scene(&arguments.scene, &options)?, &options)?;
    let gpu = Gpu::new(options.adapter.as_deref())?;
    let mut rendering = job.prepare(&gpu, &mut Pipelines::new(&gpu))?;
    super::report(&rendering.warnings);
    let target = rendering.target(arguments.target.as_deref())?;
    let mut profiler =
        Profiler::start(&mut rendering, &job.state, target, (&Profile::default(), false))?;
    (0..arguments.samples).try_for_each(|_| profiler.sample(&mut rendering, &job.state))?;
    let (profile, adapter) = (&profiler.profile, describe(&gpu.info));
    match arguments.json {
        true => super::print(as_json(profile, &adapter)),
        false => super::print(as_table(profile, &adapter, rendering.prepared.plan.size)),
    }
}

fn as_json(profile: &Profile, adapter: &str) -> serde_json::Value {
    let passes = profile.passes.iter().map(|pass| {
        json!({ "name": pass.name, "runs": pass.runs, "milliseconds": pass.milliseconds(), "bake": pass.is_bake })
    });
    let resources =
        profile.resources.iter().map(|(name, bytes)| json!({ "name": name, "bytes": bytes }));
    json!({
        "adapter": adapter,
        "timestamps": profile.has_timestamps,
        "milliseconds": profile.frame_milliseconds(),
        "passes": Vec::from_iter(passes),
        "resources": Vec::from_iter(resources),
    })
}

fn as_table(profile: &Profile, adapter: &str, [width, height]: [u32; 2]) -> String {
    let clock = if profile.has_timestamps { "timestamp queries" } else { "the wall clock" };
    let mut lines = vec![format!("{width}×{height} on {adapter}, by {clock}\n")];
    let total = profile.frame_milliseconds();
    for pass in &profile.passes {
        let time = pass.milliseconds().unwrap_or_default();
        let share = if pass.is_bake {
            "once".to_owned()
        } else {
            format!("{:.0}%", 100.0 * time / total.max(1e-9))
        };
        let runs = if pass.runs > 1 { format!(" ×{}", pass.runs) } else { String::new() };
        lines.push(format!("{time:10.3} ms  {share:>4}  {}{runs}", pass.name));
    }
    lines.push(format!("{total:10.3} ms        each frame\n"));
    let resources = profile.resources.iter().map(|(name, bytes)| (name.as_str(), *bytes));
    let resources = resources.chain([("in all", profile.bytes())]);
    lines.extend(
        resources.map(|(name, bytes)| format!("{:>13}        {name}", in_binary_units(bytes))),
    );
    lines.join("\n")
}
