//! Textures, samplers, buffers and history.

use halflight_live::{Command, Cue, Job, Options};
use halflight_project::Scene;
use halflight_renderer::Pipelines;

use crate::harness::{GPU, Live, scene, shader};
use crate::support::assert_near;

#[test]
fn textures_have_their_size_kind_and_initial_value() {
    let sandbox = scene(
        "[textures]
        c.format = 'rgba32float'
        half = { format = 'r8unorm', scale = 0.5, initial = 1, mips = 'all' }
        list = { format = 'rg16sint', size = ['SIDE', 'SIDE * 2'], layers = 3, initial = [-2, 5] }
        sky = { format = 'rgba16float', size = 2, dimension = 'cube', initial = 0.5 }
        fog = { format = 'r32float', size = [2, 3, 4], dimension = '3d', initial = 8 }
        far.format = 'depth32float'
        [samplers]
        plain = {}
        [[passes]]
        color = 'c'",
        &shader(
            "const SIDE = 3;
            @group(0) @binding(0) var half: texture_2d<f32>;      @group(0) @binding(0) var list: texture_2d_array<i32>;
            @group(0) @binding(0) var sky: texture_cube<f32>;     @group(0) @binding(0) var fog: texture_3d<f32>;
            @group(0) @binding(0) var far: texture_depth_2d;      @group(0) @binding(0) var plain: sampler;",
            "f32(100 * textureDimensions(half).x + 10 * textureNumLevels(half)) + textureLoad(half, vec2i(), 2).r,
            f32(100 * i32(textureDimensions(list).y) + 10 * i32(textureNumLayers(list)) + textureLoad(list, vec2i(), 2, 0).g),
            textureSample(sky, plain, vec3f(0, -1, 0)).b + textureLoad(far, vec2i(), 0),
            f32(10 * textureDimensions(fog).z) + textureLoad(fog, vec3i(1, 2, 3), 0).r",
        ),
    );
    assert_eq!(
        sandbox.values(&[".", "--size", "9x2", "--set", "SIDE=4"]).at(0, 0),
        [531.0, 835.0, 1.5, 48.0]
    );
}

#[test]
fn samplers_filter_wrap_and_compare() {
    let sandbox = scene(
        "output = 'c'
        textures = { c.format = 'rgba32float', ramp = { format = 'r16float', size = [2, 1] }, depth = { format = 'depth32float', initial = 0.5 } }
        samplers = { bilinear = {}, tiles = { filter = 'nearest', address = 'repeat' }, mirrored.address = ['mirror', 'clamp'], shadow.compare = 'less' }
        [[passes]]
        fragment = 'fill'
        color = 'ramp'
        [[passes]]
        fragment = 'main'
        color = 'c'",
        &shader(
            "@group(0) @binding(0) var ramp: texture_2d<f32>;  @group(0) @binding(1) var depth: texture_depth_2d;
            @group(0) @binding(2) var bilinear: sampler;  @group(0) @binding(3) var tiles: sampler;
            @group(0) @binding(4) var mirrored: sampler;  @group(0) @binding(5) var shadow: sampler_comparison;
            @fragment fn fill(@builtin(position) p: vec4f) -> @location(0) f32 { return floor(p.x) + 1.0; }
            fn at(s: sampler, u: f32) -> f32 { return textureSampleLevel(ramp, s, vec2f(u, 0.5), 0.0).r; }
            fn lit(z: f32) -> f32 { return textureSampleCompareLevel(depth, shadow, vec2f(0.5), z); }",
            "at(bilinear, 0.5), at(tiles, 1.4), at(mirrored, 1.25), 10.0 * lit(0.4) + lit(0.6)",
        ),
    );
    assert_near(&sandbox.values(&[".", "--size", "1x1"]).at(0, 0), &[1.5, 1.0, 2.0, 10.0], 0.01);
}

#[test]
fn a_buffer_takes_its_size_from_its_type_and_can_be_a_uniform() {
    let sandbox = scene(
        "buffers = { items.count = 'COUNT + 1', light = {} }\ntextures.c.format = 'rgba32float'\n[[passes]]\ndispatch.workgroups = 1\n[[passes]]\ncolor = 'c'\nbind.copy = 'light'",
        &shader(
            "const COUNT = 2;  struct Items { head: u32, list: array<vec3u> }
            @group(0) @binding(0) var<storage, read_write> items: Items;
            @group(0) @binding(1) var<storage, read_write> light: vec4f;
            @group(0) @binding(2) var<uniform> copy: vec4f;
            @compute @workgroup_size(1) fn fill() { items.head = arrayLength(&items.list); items.list[2] = vec3u(7); light = vec4f(1, 2, 3, 4); }",
            "copy",
        ),
    );
    assert_eq!(
        sandbox.words(&[".", "--target", "items"]),
        [3, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 7, 7, 7, 0]
    );
    assert_eq!(sandbox.values(&[".", "--size", "1x1"]).at(0, 0), [1.0, 2.0, 3.0, 4.0]);
}

/// Each frame adds `RATE` to a texture through its previous contents, to one that is kept, and to a
/// buffer. The output's red is a hundredth of the first.
pub const COUNTERS: [&str; 2] = [
    "output = 'c'
    buffers.total = {}
    textures = { c.format = 'rgba32float', state = { format = 'r32float', initial = 5 }, kept.format = 'r16float' }
    [[passes]]\nfragment = 'advance'\ncolor = 'state'
    [[passes]]\nfragment = 'add'\ncolor = { texture = 'kept', keep = true, blend = 'add' }
    [[passes]]\ndispatch.workgroups = 1
    [[passes]]\nfragment = 'show'\ncolor = 'c'",
    "const RATE: f32 = 1.0;
    @group(0) @binding(0) var state: texture_2d<f32>;  @group(0) @binding(1) var state_previous: texture_2d<f32>;
    @group(0) @binding(2) var kept: texture_2d<f32>;   @group(0) @binding(3) var<storage, read_write> total: f32;
    @fragment fn advance(@builtin(position) p: vec4f) -> @location(0) f32 { return textureLoad(state_previous, vec2i(p.xy), 0).r + RATE; }
    @fragment fn add() -> @location(0) vec4f { return vec4f(RATE); }
    @compute @workgroup_size(1) fn count() { total += RATE * frame.time; }
    @fragment fn show() -> @location(0) vec4f {
        return vec4f(0.01 * textureLoad(state, vec2i(), 0).r, textureLoad(kept, vec2i(), 0).r, total, textureLoad(state_previous, vec2i(), 0).r);
    }",
];

#[test]
fn a_time_is_reached_by_running_every_frame_up_to_it() {
    let sandbox = scene(COUNTERS[0], COUNTERS[1]);
    assert_near(&sandbox.values(&[".", "--size", "2x2"]).at(0, 0), &[0.06, 1.0, 0.0, 5.0], 1e-6);
    assert_near(
        &sandbox.values(&[".", "--size", "2x2", "--time", "2.04", "--fps", "10"]).at(0, 0),
        &[0.26, 21.0, 21.0, 25.0],
        1e-4,
    );

    let options = Options { size: Some([2, 2]), time: Some(1.0), ..Options::default() };
    let mut job = Job::new(Scene::at(&sandbox.path("."), &[]).unwrap(), &options).unwrap();
    let mut rendering = job.prepare(&GPU, &mut Pipelines::new(&GPU)).unwrap();
    rendering.render(&job.state, rendering.target(None).unwrap()).unwrap();
    assert_eq!(rendering.renderer.steps_run(), 61 * 3 + 1, "one pass feeds no history");
}

#[test]
fn history_moves_only_with_time_and_survives_reloads_and_resizes() {
    let sandbox = scene(COUNTERS[0], COUNTERS[1]);
    let mut live = Live::open(&sandbox, ".");
    live.shows(0.06);
    live.session.cue(Cue::Step(20));
    live.shows(0.26);

    for rate in [3.0, 20.0, 5.0] {
        live.set("main::RATE", &[rate]);
        live.shows(0.25 + 0.01 * rate);
    }
    sandbox.edit("main.wgsl", "0).r + RATE", "0).r + RATE + RATE");
    live.shows(0.35);
    assert_eq!(live.send(Command::Resize([21, 5])).picture.unwrap().size, [21, 5]);
    live.shows(0.35);
    live.session.cue(Cue::Step(1));
    live.shows(0.45);

    // Scrubbing forgets the order of the edits, and arrives where a command does.
    live.session.cue(Cue::Seek(0.05));
    let rendered =
        sandbox.png(&[".", "--size", "21x5", "--time", "0.05", "--set", "RATE=5"]).texels.concat();
    assert_eq!(live.session.settle().picture.unwrap().bytes, rendered);
    live.session.cue(Cue::ResetHistory);
    live.shows(0.15);
}

#[test]
fn a_scene_may_write_only_buffers_and_an_inner_structs_alignment_holds() {
    let sandbox = scene(
        "buffers.b = {}\n[[passes]]\ndispatch.workgroups = 1\nrepeat.count = 4\nwhen = 'index < 2'",
        "struct Inner { @align(16) t: u32 }  struct Outer { a: u32, inner: Inner }
        @group(0) @binding(0) var<storage, read_write> b: Outer;
        @compute @workgroup_size(1) fn main() { b.a = frame.pass_index; b.inner.t = 7u; }",
    );
    assert_eq!(sandbox.words(&[".", "--target", "b"]), [1, 0, 0, 0, 7, 0, 0, 0]);
    assert_eq!(sandbox.eval("b.inner.t", &["--scene", "."]), [7.0]);
}
