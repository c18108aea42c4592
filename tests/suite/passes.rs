//! Each kind of pass, and each piece of fixed-function state.

use crate::harness::scene;
use crate::support::{Sandbox, assert_near};

/// `quad` fills the left `WIDTH` of the target at depth `Z`, counter-clockwise, as a strip.
const QUAD: &str = "
    @vertex fn quad(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {
        return vec4f(f32(i & 1u) * f32(#{WIDTH}) / 50.0 - 1.0, f32(i >> 1u) * 2.0 - 1.0, f32(#{Z}) / 100.0, 1.0);
    }
    @fragment fn paint() -> @location(0) vec4f { return vec4f(f32(#{VALUE}) / 100.0, 0.5, 0.25, 0.5); }";

const TARGETS: &str = "output = 'c'\ndefines = { WIDTH = 100, Z = 50, VALUE = 100 }\n[textures]
    c = { format = 'rgba16float', initial = [0.25, 0.75, 0.5, 1] }\nd.format = 'depth32float'\nds.format = 'depth24plus-stencil8'
    m = { format = 'rgba16float', samples = 4 }";

/// A scene in which each of `passes` draws a quad.
fn quads(passes: &[&str]) -> Sandbox {
    let passes: String = passes
        .iter()
        .map(|pass| format!("\n[[passes]]\ndraw.vertices = 4\ntopology = 'triangle-strip'\n{pass}"))
        .collect();
    scene(&format!("{TARGETS}{passes}"), QUAD)
}

/// The red of each texel of a target that is four wide.
fn reds(sandbox: &Sandbox, flags: &[&str]) -> Vec<f32> {
    sandbox
        .values(&[&[".", "--size", "4x1"], flags].concat())
        .texels
        .iter()
        .map(|texel| texel[0])
        .collect()
}

#[test]
fn each_blend_gives_its_equation() {
    for (keys, expected) in [
        ("blend = 'replace'", [1.0, 0.5, 0.25, 0.5]),
        ("blend = 'alpha'", [0.625, 0.625, 0.375, 1.0]),
        ("blend = 'premultiplied'", [1.125, 0.875, 0.5, 1.0]),
        ("blend = 'add'", [1.25, 1.25, 0.75, 1.5]),
        ("blend = 'multiply'", [0.25, 0.375, 0.125, 0.5]),
        ("blend = 'min'", [0.25, 0.5, 0.25, 0.5]),
        ("blend = 'max'", [1.0, 0.75, 0.5, 1.0]),
        (
            "blend.color = { src = 'constant', dst = 'one', op = 'subtract' }",
            [0.25, -0.5, -0.375, -0.75],
        ),
        ("write = 'g', clear = 2", [2.0, 0.5, 2.0, 2.0]),
    ] {
        let sandbox =
            quads(&[&format!("blend_constant = 0.5\ncolor = {{ texture = 'c', {keys} }}")]);
        assert_eq!(sandbox.values(&[".", "--size", "1x1"]).at(0, 0), expected, "{keys}");
    }
}

#[test]
fn depth_tests_writes_and_is_biased() {
    let near_left = "defines = ['WIDTH=50', 'Z=25']\ncolor = 'c'";
    let behind = "defines = 'VALUE=50'\ncolor = 'c'";
    let with = |first: &str, second: &str| {
        quads(&[&format!("{near_left}\ndepth = {first}"), &format!("{behind}\ndepth = {second}")])
    };
    assert_eq!(reds(&with("'d'", "'d'"), &[]), [1.0, 1.0, 0.5, 0.5]);
    assert_eq!(reds(&with("'d'", "'d'"), &["--target", "d"]), [0.25, 0.25, 0.5, 0.5]);
    assert_eq!(
        reds(&with("'d'", "{ texture = 'd', compare = 'greater' }"), &[]),
        [0.5, 0.5, 0.25, 0.25]
    );
    assert_eq!(
        reds(&with("'d'", "{ texture = 'd', write = false }"), &["--target", "d"]),
        [0.25, 0.25, 1.0, 1.0]
    );
    assert_eq!(reds(&with("'d'", "{ texture = 'd', clear = 0.75 }"), &[]), [0.5; 4]);
    // At 0.5 one unit of a float depth is 2^-24.
    let biased = with("'d'", "{ texture = 'd', bias.constant = 'pow(2.0, 20.0)' }");
    assert_near(&reds(&biased, &["--target", "d"]), &[0.25, 0.25, 0.5625, 0.5625], 1e-6);
}

#[test]
fn the_stencil_masks_a_later_pass() {
    let mark = "defines = 'WIDTH=25'\nfragment = 'none'\ndepth = 'ds'\nstencil = { pass = 'replace', reference = 3 }";
    let with = |keys: &str| {
        reds(
            &quads(&[
                mark,
                &format!("color = 'c'\ndepth = {{ texture = 'ds', write = false }}\n{keys}"),
            ]),
            &[],
        )
    };
    assert_eq!(with("stencil = { compare = 'equal', reference = 3 }"), [1.0, 0.25, 0.25, 0.25]);
    assert_eq!(
        with("stencil = { compare = 'equal', reference = 1, read_mask = 1 }"),
        [1.0, 0.25, 0.25, 0.25]
    );
    assert_eq!(
        with(
            "front_face = 'cw'\nstencil = { compare = 'never', back.compare = 'not-equal', reference = 3 }"
        ),
        [0.25, 1.0, 1.0, 1.0]
    );
}

#[test]
fn culling_viewports_and_multisampling_choose_the_texels() {
    assert_eq!(reds(&quads(&["color = 'c'\ncull = 'back'"]), &[]), [1.0; 4]);
    assert_eq!(reds(&quads(&["color = 'c'\ncull = 'front'"]), &[]), [0.25; 4]);
    assert_eq!(
        reds(&quads(&["color = 'c'\nviewport = [1, 0, 'width / 2', 'height']"]), &[]),
        [0.25, 1.0, 1.0, 0.25]
    );
    let resolved = "color = { texture = 'm', resolve = 'c' }";
    assert_eq!(
        reds(&quads(&[&format!("{resolved}\ndefines = 'WIDTH=37'")]), &[]),
        [1.0, 0.5, 0.0, 0.0]
    );
    assert_near(
        &reds(&quads(&[&format!("{resolved}\nalpha_to_coverage = true")]), &[]),
        &[0.5; 4],
        0.25,
    );
}

#[test]
fn points_and_lines_draw_with_instances() {
    let source = "@vertex fn vertex(@builtin(vertex_index) v: u32, @builtin(instance_index) i: u32) -> @builtin(position) vec4f {
            return vec4f(f32(v) - 0.75, 0.75 - f32(i), 0.0, 1.0);
        }
        const COUNT = 2;
        @fragment fn paint() -> @location(0) vec4f { return vec4f(1.0); }";
    let lit = |topology: &str, flags: &[&str]| {
        let manifest = format!(
            "textures.c.format = 'r8unorm'\n[[passes]]\ncolor = 'c'\ntopology = '{topology}'\ndraw = {{ vertices = 2, instances = 'COUNT' }}"
        );
        let bytes = scene(&manifest, source).raw(&[&[".", "--size", "4x4"], flags].concat());
        (0..16).filter(|&index| bytes[index] == 255).collect::<Vec<_>>()
    };
    assert_eq!(lit("point-list", &[]), [0, 2, 8, 10]);
    assert_eq!(lit("point-list", &["--set", "COUNT=1"]), [0, 2]);
    assert_eq!(lit("line-list", &[]), [0, 1, 8, 9]);
}

#[test]
fn eight_targets_each_get_their_own_output() {
    let formats = [
        "r8unorm",
        "rg16float",
        "r32uint",
        "r32sint",
        "rgb10a2unorm",
        "rgba8unorm-srgb",
        "r32float",
        "rgba32float",
    ];
    let textures: String = formats
        .iter()
        .enumerate()
        .map(|(i, format)| format!("t{i}.format = '{format}'\n"))
        .collect();
    let sandbox = scene(
        &format!("[textures]\n{textures}[[passes]]\ncolor = ['t0', 't1', 't2', 't3', 't4', 't5', {{ texture = 't6' }}, 't7']"),
        "struct Out { @location(0) a: f32, @location(1) b: vec2f, @location(2) c: u32, @location(3) d: i32,
            @location(4) e: vec4f, @location(5) f: vec4f, @location(6) g: f32, @location(7) h: vec4f }
        @fragment fn main() -> Out { return Out(0.2, vec2f(-1.5), 70000u, -3, vec4f(1.0), vec4f(0.503), 6.0, vec4f(7.0)); }",
    );
    let firsts =
        (0..8).map(|i| reds(&sandbox, &["--target", &format!("t{i}")])[0]).collect::<Vec<_>>();
    assert_near(&firsts, &[0.2, -1.5, 70000.0, -3.0, 1.0, 0.503, 6.0, 7.0], 0.004);
    assert_eq!(sandbox.raw(&[".", "--size", "1x1", "--target", "t5"])[0], 188);
}

#[test]
fn compute_runs_directly_and_feeds_indirect_calls() {
    let source = "const COUNT = 3;
        @group(0) @binding(0) var<storage, read_write> arguments: array<u32, 12>;
        @group(0) @binding(1) var<storage, read_write> total: atomic<u32>;
        @compute @workgroup_size(1) fn prepare() { arguments = array(COUNT, 2, 1, 3, COUNT, 0, 0, 6, COUNT, 0, 0, 0); }
        @compute @workgroup_size(4, 2) fn count() { atomicAdd(&total, 1u); }
        @vertex fn cover(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f { return vec4f(f32(i & 1u) * 4.0 - 1.0, f32(i >> 1u) * 4.0 - 1.0, 0, 1); }
        @vertex fn mesh(@location(5) a_pos: vec4f) -> @builtin(position) vec4f { return a_pos; }
        @fragment fn one() -> @location(0) vec4f { return vec4f(1.0); }";
    let with = |last: &str| {
        let start = "output = 'c'\nmeshes.quad.shape = 'quad'\ntextures.c.format = 'r16float'\nbuffers = { arguments = {}, total.history = false }";
        scene(
            &format!(
                "{start}\n[[passes]]\ncompute = 'prepare'\ndispatch.workgroups = 1\n[[passes]]\n{last}"
            ),
            source,
        )
    };
    for (dispatch, invocations) in [
        ("workgroups = [2, 'COUNT']", 48),
        ("threads = [5, 2, 2]", 32),
        ("cover = 'c'", 48),
        ("indirect = 'arguments'", 48),
    ] {
        let sandbox = with(&format!("compute = 'count'\ndispatch.{dispatch}"));
        assert_eq!(
            sandbox.words(&[".", "--size", "9x3", "--time", "0.1", "--target", "total"]),
            [invocations],
            "{dispatch}"
        );
    }
    for draw in [
        "'cover'\ndraw = { indirect = 'arguments', offset = 12 }",
        "'mesh'\ndraw = { mesh = 'quad', indirect = 'arguments', offset = 28, attributes.a_pos = 'position' }",
    ] {
        let sandbox = with(&format!("color = {{ texture = 'c', blend = 'add' }}\nvertex = {draw}"));
        assert_eq!(reds(&sandbox, &["--set", "COUNT=5"]), [5.0; 4], "{draw}");
    }
}

#[test]
fn a_pass_repeats_over_layers_mips_and_tiles_and_knows_its_index() {
    let source = "@group(0) @binding(0) var source: texture_2d<f32>;
        @group(0) @binding(1) var stored: texture_storage_2d<r32float, write>;
        fn mark() -> f32 { return f32(100 * frame.pass_count + 10 * frame.pass_index) + frame.target_size.x; }
        @fragment fn marked() -> @location(0) vec4f { return vec4f(mark()); }
        @fragment fn next() -> @location(0) vec4f { return textureLoad(source, vec2i(), 0) + 1.0; }
        @compute @workgroup_size(1) fn store(@builtin(global_invocation_id) id: vec3u) { textureStore(stored, id.xy, vec4f(mark())); }";
    let with = |texture: &str, passes: &str, flags: &[&str]| {
        reds(
            &scene(
                &format!("textures.t = {{ format = 'r32float', {texture} }}\n[[passes]]\n{passes}"),
                source,
            ),
            flags,
        )
    };
    let marked = "fragment = 'marked'\ncolor = 't'";
    assert_eq!(
        with("size = 1, layers = 3", &format!("{marked}\nrepeat.layers = 't'"), &[]),
        [301.0, 311.0, 321.0]
    );
    assert_eq!(
        with(
            "size = 1, dimension = 'cube'",
            &format!("{marked}\nrepeat = {{ layers = 't', from = 4 }}"),
            &[]
        ),
        [0.0, 0.0, 0.0, 0.0, 641.0, 651.0]
    );
    assert_eq!(
        with("size = [1, 1, 2], dimension = '3d'", &format!("{marked}\nrepeat.layers = 't'"), &[]),
        [201.0, 211.0]
    );
    assert_eq!(
        with("mips = 'all'", &format!("{marked}\nrepeat.mips = 't'"), &["--mip", "1"]),
        [312.0; 2]
    );
    assert_eq!(
        with(
            "size = [4, 2]",
            "fragment = 'marked'\ncolor = { texture = 't', clear = 9 }\nrepeat = { tiles = [2, 2], from = 1 }",
            &[]
        ),
        [9.0, 9.0, 412.0, 412.0, 422.0, 422.0, 432.0, 432.0]
    );
    assert_eq!(
        with("size = 1", &format!("{marked}\nrepeat = {{ count = 3, reverse = true }}"), &[]),
        [301.0]
    );
    assert_eq!(
        with(
            "mips = 3",
            "bind.stored = 't'\ndispatch.cover = 't'\nrepeat.mips = 't'",
            &["--mip", "2"]
        ),
        [321.0]
    );
    let chain = format!(
        "{marked}\n[[passes]]\nfragment = 'next'\ncolor = 't'\nrepeat = {{ mips = 't', from = 1 }}\nbind.source = {{ texture = 't', mip = 'index - 1' }}"
    );
    assert_eq!(with("mips = 3", &chain, &["--mip", "2", "--time", "1"]), [106.0]);
}

#[test]
fn a_switched_off_pass_leaves_the_initial_value() {
    let sandbox = quads(&["color = 'c'\nwhen = 'ON && LEVEL > 1'"]);
    sandbox.edit("main.wgsl", "@vertex", "#import switches::f\nfn unused() { f(); }\n@vertex");
    sandbox.write("switches.wgsl", "const ON = true; const LEVEL = 2u; fn f() {}");
    assert_eq!(reds(&sandbox, &[]), [1.0; 4]);
    assert_eq!(reds(&sandbox, &["--set", "ON=false"]), [0.25; 4]);
    assert_eq!(reds(&sandbox, &["--set", "LEVEL=1"]), [0.25; 4]);
}
