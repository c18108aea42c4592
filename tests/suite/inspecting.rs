//! Targets between passes, buffers, muted passes, and what inspecting costs a frame.

use halflight_live::inspect::Lens;
use halflight_live::{Command, Cue};
use halflight_plan::PassMode;
use serde_json::json;

use crate::harness::{Live, red, scene};
use crate::support::{Sandbox, assert_holds, assert_near};

/// `first` fills `c` with 0.25, and `second` adds 0.5 to it.
fn added() -> Sandbox {
    scene(
        "textures.c.format = 'rgba16float'
        [[passes]]\nname = 'first'\nfragment = 'quarter'\ncolor = 'c'
        [[passes]]\nname = 'second'\nfragment = 'half'\ncolor = { texture = 'c', blend = 'add' }",
        "@fragment fn quarter() -> @location(0) vec4f { return vec4f(0.25); }
        @fragment fn half() -> @location(0) vec4f { return vec4f(0.5); }",
    )
}

#[test]
fn a_target_is_read_as_it_stood_after_any_pass() {
    let sandbox = added();
    let probe = |more: &[&str]| {
        sandbox.json(&[&["probe", ".", "1,1", "--size=2x2", "--json"], more].concat())
    };
    assert_eq!(
        (&probe(&["--after=first"])["value"][0], &probe(&[])["value"][0]),
        (&json!(0.25), &json!(0.75))
    );
    let passes = &probe(&["--passes"])["passes"];
    assert_eq!(
        json!([passes[0]["pass"], passes[0]["value"][0], passes[1]["value"][0]]),
        json!(["first", 0.25, 0.75])
    );
    assert_holds(
        &sandbox.fails(&["probe", ".", "0,0", "--after=frist"]),
        &["did you mean `first`"],
    );
}

#[test]
fn looking_into_the_middle_of_a_frame_does_not_disturb_its_history() {
    let sandbox = added();
    sandbox.edit(
        "scene.toml",
        "color = 'c'",
        "color = { texture = 'c', blend = 'add', keep = true }",
    );
    let live = Live::open(&sandbox, "scene.toml");
    let seen = |after: Option<&str>| {
        live.session
            .cue(Cue::Lens(Some(Lens { after: after.map(str::to_owned), ..Lens::default() })));
        live.session.settle().look.unwrap().at([0, 0]).unwrap()[0]
    };
    for frame in [0.0, 1.0, 2.0] {
        assert_eq!(seen(Some("first")), 0.75 * frame + 0.25);
        live.session.cue(Cue::Step(1));
    }
    assert_eq!(seen(None), 3.0);
}

#[test]
fn a_lens_counts_faults_fits_its_range_and_picks_channels_layers_and_mips() {
    let sandbox = scene(
        "textures.c = { format = 'rgba32float', size = [8, 2], layers = 2, mips = 2 }
        [[passes]]\ncolor = { texture = 'c', mip = 1 }\nrepeat.layers = 'c'",
        "@fragment fn main(@builtin(position) at: vec4f) -> @location(0) vec4f {
            let x = floor(at.x);
            let odd = array(0x7fc00000u, 0xff800000u, 0u, 0u)[u32(x)];
            return vec4f(x, 10.0 * x + f32(frame.pass_index), 0.0, bitcast<f32>(odd));
        }",
    );
    let live = Live::open(&sandbox, "scene.toml");
    live.session.cue(Cue::Lens(Some(Lens {
        mip: 1,
        layer: 1,
        channel: Some(1),
        ..Lens::default()
    })));
    let status = live.session.settle();
    let (look, picture) = (status.look.unwrap(), status.picture.unwrap());
    assert_eq!(
        (look.survey.nan, look.survey.infinite, look.survey.first_fault),
        (1, 1, Some([0, 0]))
    );
    assert_eq!(look.range, [1.0, 31.0]);
    let filled: Vec<_> = (0..96).filter(|&bin| look.survey.histogram[0][bin] == 1).collect();
    assert_eq!(filled, [0, 32, 64, 95]);
    let grey = crate::harness::srgb(2.0 / 3.0);
    assert_eq!(
        picture.bytes.as_chunks().0,
        [[255, 0, 255, 255], [0, 255, 255, 255], [grey, grey, grey, 255], [255; 4]]
    );
}

#[test]
fn depth_is_linearised_to_the_distance_along_the_view() {
    let sandbox = scene(
        "camera = { position = [0, 0, 7], target = [0, 0, 0] }\ntextures.z.format = 'depth32float'\nmeshes.m.shape = 'quad'
        [[passes]]\ndepth = 'z'\ndraw.mesh = 'm'",
        "@vertex fn main(@location(0) position: vec3f) -> @builtin(position) vec4f { return frame.clip_from_world * vec4f(position, 1); }",
    );
    let json = sandbox.json(&[
        "probe",
        ".",
        "8,8",
        "--size=16x16",
        "--target=z",
        "--linear-depth",
        "--json",
    ]);
    // The far plane, all around the square, is left out of the range.
    let numbers =
        [&json["value"][0], &json["target"]["extremes"][1]].map(|number| number.as_f64().unwrap());
    assert_near(&numbers, &[7.0, 7.0], 1e-2);
}

#[test]
fn a_buffer_is_a_table_of_its_type() {
    let sandbox = scene(
        "buffers.state = { count = 2, history = false }\n[[passes]]\ndispatch.workgroups = 1",
        "struct Dot { at: vec3f, age: i32, turn: mat2x2f }
        struct State { count: atomic<u32>, dots: array<Dot> }
        @group(0) @binding(0) var<storage, read_write> state: State;
        @compute @workgroup_size(1) fn main() {
            atomicStore(&state.count, 2u);
            state.dots[1] = Dot(vec3f(1, 2, 3), -4, mat2x2f(5, 6, 7, 8));
        }",
    );
    let rows =
        |rows| sandbox.json(&["probe", ".", rows, "--target=state", "--json"])["value"].clone();
    assert_eq!(rows("0,1"), json!({ "count": 2 }));
    let dot = json!({ "dots[1].at": [1.0, 2.0, 3.0], "dots[1].age": -4, "dots[1].turn[0]": [5.0, 6.0], "dots[1].turn[1]": [7.0, 8.0] });
    assert_eq!(rows("2,9"), dot);
}

#[test]
fn a_muted_pass_is_left_out_and_that_is_undone_saved_and_captured() {
    let sandbox = added();
    assert_eq!(sandbox.values(&[".", "--size=1x1", "--mute=second"]).texels[0][0], 0.25);
    assert_holds(&sandbox.fails(&["check", ".", "--mute=secnd"]), &["did you mean `second`"]);
    sandbox.ok(&["capture", ".", "--size=1x1", "--mute=first", "-o=c.zip"]);
    assert_eq!(sandbox.values(&["c.zip"]).texels[0][0], 0.5);

    let mut live = Live::open(&sandbox, "scene.toml");
    let pipelines = live.pipelines();
    live.send(Command::PassMode("first".into(), Some(PassMode::Muted)));
    live.shows(0.5);
    live.send(Command::SavePreset { name: "quiet".into(), with_view: false, replace: false });
    assert_eq!(sandbox.values(&[".", "--size=1x1", "--preset=quiet"]).texels[0][0], 0.5);
    live.send(Command::Undo);
    live.shows(0.75);
    assert_eq!(live.pipelines(), pipelines);
}

#[test]
fn a_wireframe_has_only_the_edges() {
    let sandbox = scene(
        "textures.c.format = 'rgba8unorm'\nmeshes.m = { shape = 'quad', scale = 0.8 }\n[[passes]]\ncolor = 'c'\ndraw.mesh = 'm'",
        "@vertex fn vertex(@location(0) position: vec3f) -> @builtin(position) vec4f { return vec4f(position.xy, 0.5, 1); }
        @fragment fn fragment() -> @location(0) vec4f { return vec4f(1); }",
    );
    let lit = |more: &[&str]| {
        sandbox
            .png(&[&[".", "--size=50x50"], more].concat())
            .texels
            .iter()
            .filter(|it| it[0] > 0)
            .count()
    };
    assert_eq!(lit(&[]), 1600);
    assert!((180..220).contains(&lit(&["--wireframe=main"])));
}

#[test]
fn a_frame_runs_no_more_passes_once_the_panels_are_closed_again() {
    let sandbox = crate::profile::three_passes();
    let mut live = Live::open(&sandbox, "scene.toml");
    let steps_of_a_frame = |live: &Live| {
        let before = live.session.settle().counts.steps;
        live.session.cue(Cue::Step(1));
        live.session.settle().counts.steps - before
    };
    assert_eq!(steps_of_a_frame(&live), 1);
    let subject = halflight_plan::Subject::Pixel([0.5; 2]);
    live.send(Command::Probe(Some(halflight_plan::Probe {
        subject,
        pass: None,
        function: None,
        run: None,
        shown: None,
    })));
    let open = [
        Cue::Lens(Some(Lens::default())),
        Cue::Pick(Some([0.5; 2])),
        Cue::Preview(vec!["unused".into()]),
        Cue::Measure(true),
    ];
    open.into_iter().for_each(|cue| live.session.cue(cue));
    let status =
        live.until(|status| status.profile.is_some() && status.previews.contains_key("unused"));
    assert_eq!((status.at_pixel.len(), status.previews["unused"].bytes[0]), (1, 188));

    let closed = [Cue::Lens(None), Cue::Pick(None), Cue::Preview(Vec::new()), Cue::Measure(false)];
    closed.into_iter().for_each(|cue| live.session.cue(cue));
    let status = live.send(Command::Probe(None));
    assert!(
        status.look.is_none()
            && status.trace.is_none()
            && status.at_pixel.is_empty()
            && red(&status).is_some()
    );
    assert_eq!(steps_of_a_frame(&live), 1);
}
