//! A pass runs only when it must, and that never shows.

use halflight_compiler::{Given, Layer, Mode, Setting};
use halflight_live::{Cue, Job, Options};
use halflight_plan::FrameState;
use halflight_project::Scene;
use halflight_renderer::{Pipelines, Renderer};
use proptest::prelude::*;

use crate::harness::{GPU, Live, scene, seeded};

#[test]
fn a_bake_runs_once_and_an_unread_value_runs_nothing() {
    let sandbox = scene(
        "output = 'c'\ntextures = { baked.format = 'r32float', c.format = 'rgba32float', unseen.format = 'rgba8unorm' }
        [[passes]]\nfragment = 'bake'\ncolor = 'baked'\n[[passes]]\nfragment = 'show'\ncolor = 'c'\n[[passes]]\nfragment = 'show'\ncolor = 'unseen'",
        "const BAKED: f32 = 0.1;  const SHOWN: f32 = 0.0;  struct U { read: f32, unread: f32 }
        @group(0) @binding(0) var baked: texture_2d<f32>;  @group(0) @binding(1) var<uniform> u: U;
        @fragment fn bake() -> @location(0) f32 { return BAKED + u.read + 0.0 * frame.resolution.x; }
        @fragment fn show() -> @location(0) vec4f { return textureLoad(baked, vec2i(), 0) + SHOWN + frame.time; }",
    );
    let mut live = Live::open(&sandbox, ".");
    assert_eq!(live.shows(0.1).counts.steps, 2);
    live.session.cue(Cue::Step(6));
    assert_eq!(live.shows(0.2).counts.steps, 3);
    assert_eq!(live.set("main::SHOWN", &[0.1]).counts.steps, 4);
    assert_eq!(live.set("main::u.unread", &[0.1]).counts.steps, 4);
    assert_eq!(live.set("main::BAKED", &[0.2]).counts.steps, 6);
    assert_eq!(live.set("main::u.read", &[0.1]).counts.steps, 8);
    live.session.cue(Cue::Show(Some("baked".into())));
    assert_eq!(live.shows(0.3).counts.steps, 8);
}

const TEXTURES: usize = 4;

#[derive(Clone, Debug)]
struct Pass {
    target: usize,
    second_target: bool,
    /// Counted on from the target.
    source: usize,
    reads_previous: bool,
    reads_time: bool,
    keys: &'static str,
    covers_half: bool,
}

#[derive(Clone, Debug)]
enum Change {
    Value(usize, u8),
    Switch(usize),
    Step,
    Nothing,
}

fn pass() -> impl Strategy<Value = Pass> {
    let keys = prop::sample::select(
        &["", "", ", blend = 'add'", ", clear = 1", ", keep = true, blend = 'max'"][..],
    );
    let sometimes = || prop::bool::weighted(0.25);
    (0..TEXTURES, sometimes(), 2..TEXTURES, sometimes(), sometimes(), keys, sometimes()).prop_map(
        |(target, second_target, source, reads_previous, reads_time, keys, covers_half)| Pass {
            target,
            second_target,
            source,
            reads_previous,
            reads_time,
            keys,
            covers_half,
        },
    )
}

fn files(passes: &[Pass]) -> (String, String) {
    let mut manifest: String = (0..TEXTURES)
        .map(|i| format!("textures.t{i} = {{ format = 'rgba16float', initial = {i} }}\n"))
        .collect();
    let mut source = "@group(0) @binding(0) var source: texture_2d<f32>;\nstruct Two { @location(0) a: vec4f, @location(1) b: vec4f }".to_owned();
    for (i, pass) in passes.iter().enumerate() {
        let name = |offset: usize| format!("t{}", (pass.target + offset) % TEXTURES);
        let second = if pass.second_target { format!(", '{}'", name(1)) } else { String::new() };
        manifest += &format!(
            "[[passes]]\nfragment = 'pass{i}'\nwhen = 'ON{i}'\ncolor = [{{ texture = '{}'{} }}{second}]\n",
            name(0),
            pass.keys
        );
        manifest += &format!(
            "bind.source = '{}{}'\n",
            name(pass.source),
            if pass.reads_previous { "_previous" } else { "" }
        );
        manifest += if pass.covers_half { "viewport = [0, 0, 1, 1]\n" } else { "" };
        let time = if pass.reads_time { "f32(frame.index)" } else { "0.0" };
        source += &format!("const ON{i} = true; const K{i}: f32 = 1.0;
            @fragment fn pass{i}() -> Two {{ let v = 0.5 * textureLoad(source, vec2i(), 0) + K{i} + {time}; return Two(v, -v); }}\n");
    }
    (manifest, source)
}

fn change() -> impl Strategy<Value = Change> {
    prop_oneof![
        (0..5usize, 0..3u8).prop_map(|(pass, value)| Change::Value(pass, value)),
        (0..5usize).prop_map(Change::Switch),
        Just(Change::Step),
        Just(Change::Nothing)
    ]
}

proptest! {
    #![proptest_config(seeded(24))]

    /// One renderer skips all that it can and brings up one target at a time. The other is made to
    /// forget what its resources hold before every frame, and so runs every pass.
    #[test]
    fn skipping_never_changes_the_picture(passes in prop::collection::vec(pass(), 5), changes in prop::collection::vec((change(), 0..TEXTURES), 16)) {
        let (manifest, source) = files(&passes);
        let sandbox = scene(&manifest, &source);
        let mut job = Job::new(Scene::at(&sandbox.path("."), &[]).unwrap(), &Options { size: Some([2, 1]), ..Options::default() }).unwrap();
        let mut request = halflight_plan::Request { mode: Mode::Live, ..job.request(Some(&GPU)) };
        let (mut pipelines, mut skipping, mut thorough) = (Pipelines::new(&GPU), Renderer::new(&GPU), Renderer::new(&GPU));
        let (mut state, mut switches) = (FrameState::default(), [true; 5]);
        for (step, (change, target)) in changes.into_iter().enumerate() {
            let mut set = |name: String, value: serde_json::Value| request.settings.push(Setting::new(&name, Given::Json(value), Layer::Command));
            match change {
                Change::Value(pass, value) => set(format!("K{pass}"), value.into()),
                Change::Switch(pass) => {
                    switches[pass] ^= true;
                    set(format!("ON{pass}"), switches[pass].into());
                }
                Change::Step if step > 0 => state = state.at_index(state.index() + 1),
                Change::Step | Change::Nothing => {}
            }
            let build = job.workspace.build(&request);
            prop_assert!(build.plan.is_some(), "{}", build.diagnostics[0]);
            let prepared = pipelines.prepare(build.plan.unwrap()).unwrap();
            skipping.render(&prepared, &state, &[target]).unwrap();
            thorough.render(&prepared, &state, &[target]).unwrap();
            thorough.forget_contents();
            let before = thorough.steps_run();
            thorough.render(&prepared, &state, &Vec::from_iter(0..TEXTURES)).unwrap();
            prop_assert_eq!(thorough.steps_run() - before, prepared.plan.steps.len() as u64);
            prop_assert_eq!(skipping.texels(target.into()).unwrap(), thorough.texels(target.into()).unwrap(), "step {}\n{}", step, manifest);
        }
    }
}
