//! Times each technique against its alternative, as the sum of a frame's passes.

use halflight_live::profile::{Profile, Profiler};
use halflight_live::{Job, Options};
use halflight_project::Scene;
use halflight_renderer::{Gpu, Pipelines};

const SIZE: [u32; 2] = [640, 360];
const SAMPLES: usize = 7;
static NO_PRESETS: include_dir::Dir = include_dir::Dir::new("", &[]);

/// `rays` is whether they run on the adapter's ray queries.
fn profile(gpu: &Gpu, scene: &str, values: &[(&str, String)], rays: bool) -> Profile {
    let options = Options {
        size: Some(SIZE),
        values: values.iter().map(|(name, value)| ((*name).to_owned(), value.clone())).collect(),
        defines: [(
            halflight_plan::traced::HARDWARE_RAYS.to_owned(),
            halflight_compiler::Define::Flag(rays),
        )]
        .into(),
        ..Options::default()
    };
    let mut job =
        Job::new(Scene::open(&format!("builtin:{scene}"), &[], &NO_PRESETS).unwrap(), &options)
            .unwrap();
    let mut rendering = job.prepare(gpu, &mut Pipelines::new(gpu)).unwrap();
    let output = rendering.prepared.plan.output;
    let mut profiler =
        Profiler::start(&mut rendering, &job.state, output, (&Profile::default(), false)).unwrap();
    (0..SAMPLES).for_each(|_| profiler.sample(&mut rendering, &job.state).unwrap());
    profiler.profile
}

/// Each way's frame, and that over the first way's.
fn table(title: &str, ways: &[(String, Profile)]) {
    println!("| {title} | frame | ratio | passes | memory |\n|---|---|---|---|---|");
    for (name, profile) in ways {
        let (time, runs) = (
            profile.frame_milliseconds(),
            profile.passes.iter().map(|pass| pass.runs).sum::<usize>(),
        );
        let (ratio, memory) = (
            time / ways[0].1.frame_milliseconds(),
            halflight_live::profile::in_binary_units(profile.bytes()),
        );
        println!("| {name} | {time:.1} | {ratio:.2} | {runs} | {memory} |");
    }
    println!();
}

fn main() {
    let gpu = Gpu::new(None).unwrap();
    println!(
        "{} ({}), {}×{}, medians in ms\n",
        gpu.info.name, gpu.info.driver_info, SIZE[0], SIZE[1]
    );
    let clouds = |mode: &str| {
        (mode.to_owned(), profile(&gpu, "clouds", &[("CLOUD_SHADOW_MODE", mode.to_owned())], false))
    };
    table("cloud shadows", &["tap", "map", "hybrid"].map(clouds));

    let paths = [("maps", 0, false), ("rays on the BVH", 1, false), ("hardware rays", 1, true)];
    let able = paths.into_iter().filter(|&(.., rays)| !rays || gpu.abilities.has_ray_queries);
    let glass = able.map(|(name, path, rays)| {
        (
            name.to_owned(),
            profile(&gpu, "stained-glass", &[("SHADOW_PATH", path.to_string())], rays),
        )
    });
    table("translucent shadows", &glass.collect::<Vec<_>>());

    let methods = [("one plane", 0), ("a pair for each layer", 1)].into_iter();
    let emissives = methods.flat_map(|method| [2, 8, 64].map(|layers| (method, layers))).map(
        |((name, method), layers)| {
            let values =
                [("EMISSIVE_METHOD", method.to_string()), ("LAYER_COUNT", layers.to_string())];
            (format!("{name}, {layers} layers"), profile(&gpu, "emissives", &values, false))
        },
    );
    table("emissives", &emissives.collect::<Vec<_>>());
}
