//! GLSL as Shadertoy, glslViewer and engines have it.

use serde_json::json;

use crate::harness::Live;
use crate::support::{Sandbox, assert_holds, assert_near};

fn toy(declarations: &str, body: &str) -> String {
    format!("{declarations}\nvoid mainImage(out vec4 o, in vec2 p) {{\n    {body}\n}}\n")
}

/// What a Shadertoy shader leaves in one pixel.
fn value(declarations: &str, body: &str) -> [f32; 4] {
    Sandbox::new(&[("a.glsl", &toy(declarations, body))]).values(&["a.glsl", "--size=1x1"]).at(0, 0)
}

#[test]
fn the_origin_is_at_the_bottom_left_and_the_output_is_shown_as_it_is() {
    let viewer = "precision mediump float;\nuniform vec2 u_resolution;\nuniform float u_time;\nvarying vec2 v_texcoord;
        void main() { gl_FragColor = vec4(gl_FragCoord.x / u_resolution.x, v_texcoord.y, u_time, 1.0); }";
    let sandbox = Sandbox::new(&[
        ("a.glsl", &toy("", "o = vec4(p / iResolution.xy, iTime, 1);")),
        ("b.FRAG", viewer),
    ]);
    for file in ["a.glsl", "b.FRAG"] {
        let picture = sandbox.png(&[file, "--size=2x2", "--time=0.2"]);
        assert_eq!([picture.at(0, 0), picture.at(1, 1)], [[64, 191, 51, 255], [191, 64, 51, 255]]);
    }
    assert_near(
        &value("", "o = vec4(dFdy(p.y), dFdx(p.x), iFrame, iMouse.x);"),
        &[1.0, 1.0, 0.0, 0.0],
        0.0,
    );
}

#[test]
fn an_image_comes_through_a_channel_upright_and_with_its_own_numbers() {
    let sandbox = Sandbox::new(&[
        (
            "a.glsl",
            &toy(
                "vec4 look(sampler2D s, vec2 at) { return texture(s, at); }",
                "o = look(iChannel1, p / iChannelResolution[1].xy);",
            ),
        ),
        ("b.glsl", &toy("", "o = texelFetch(iChannel1, ivec2(p), 0);")),
        (
            "c.frag",
            "uniform vec2 iChannel1Resolution; uniform sampler2D iChannel1; void main() { gl_FragColor = texture2D(iChannel1, gl_FragCoord.xy / iChannel1Resolution); }",
        ),
        ("cube.glsl", &toy("", "o = texture(iChannel0, vec3(1, 0.1, 0.1));")),
    ]);
    let texels = [[10, 20, 30, 255], [128, 0, 200, 255]];
    image::RgbaImage::from_raw(1, 2, texels.concat()).unwrap().save(sandbox.path("i.png")).unwrap();
    for file in ["a.glsl", "b.glsl", "c.frag"] {
        assert_eq!(sandbox.png(&[file, "--size=1x2", "--asset=iChannel1=i.png"]).texels, texels);
    }
    assert!([90, 200].contains(&sandbox.png(&["cube.glsl", "--size=1x1"]).at(0, 0)[0]));
}

#[test]
fn what_naga_or_wgsl_would_get_wrong_has_glsl_s_meaning() {
    let cases: [(&str, &str, [f64; 4]); 13] = [
        (
            "float half_of(float x) { return x / 2.; } float a = half_of(6.), b[] = float[](a, 2. * a);",
            "o = vec4(a, b[1], b.length(), 0);",
            [3., 6., 2., 0.],
        ),
        (
            "int n = 0; bool f() { n++; return true; }",
            "bool a = p.x > 1. && f(), b = p.x < 1. || f(), c = p.x < 1. && f(); o = vec4(n, a, b, c);",
            [1., 0., 1., 1.],
        ),
        (
            "",
            "o = vec4(0); switch (int(p.x)) { case 0: o.x = 1.; case 1: o.y = 2.; break; default: o.z = 3.; }",
            [1., 2., 0., 0.],
        ),
        (
            "void f(const in float k, inout float x, out vec2 y) { x *= k; y = vec2(5, 6); }",
            "o = vec4(1, 2, 3, 4); f(4., o.y, o.wz);",
            [1., 8., 6., 5.],
        ),
        (
            "",
            "mat2 m = mat2(p.x + vec4(1, 2, 3, 4)); m[1].x = 9.; o = vec4(m[0], m[1]);",
            [1.5, 2.5, 9., 4.5],
        ),
        (
            "#define FAR (1. / 0.)",
            "float whole; o = vec4(min(FAR, 7.), mod(-p.x, 2.), modf(p.x + 3., whole), 0); o.w = whole;",
            [7., 1.5, 0.5, 3.],
        ),
        (
            "float loop = 1., sample = 2.; float fn(float let) { return let; }",
            "float var = fn(3.), select = 4.; o = vec4(loop, sample, var, select);",
            [1., 2., 3., 4.],
        ),
        (
            "#define GLUE(a, b) a##b\n#define N 2\n#if N > 1 && !defined(LOW)\n#define K -1.5\n#endif\nfloat t[N];",
            "t[1] = 3. K; o = GLUE(vec, 4)(t[1], N, K, 0);",
            [1.5, 2., -1.5, 0.],
        ),
        (
            "",
            "int i = 0; o = vec4(0); do { i++; if (i == 3) continue; o.x++; } while (i < 3); o.y = float(i);",
            [2., 3., 0., 0.],
        ),
        (
            "",
            "o = vec4(0); for (int i = 0; i < 3; i++) { float a = 1., s; for (float k; k++ < 2.;) s += a; o[i] = s; }",
            [2., 2., 2., 0.],
        ),
        (
            "const float W[] = float[](1., 2.); float g(float, int); float h(float x) { return g(x, 2); } float g(float x, int k) { return x * float(k); }",
            "float[] v = float[](3., 4.); o = vec4(W[1], v[1], h(3.), 0);",
            [2., 4., 6., 0.],
        ),
        (
            "",
            "o = vec4(isnan(sqrt(-p.x)), isinf(vec2(exp(1e3 * p.x), 1)), outerProduct(p, vec2(2, 6))[1].x);",
            [1., 1., 0., 3.],
        ),
        ("float f(float x) { if (x > 0.) return 2.; }", "o = vec4(f(p.x));", [2.; 4]),
    ];
    for (declarations, body, expected) in cases {
        assert_near(&value(declarations, body), &expected, 1e-6);
    }
}

#[test]
fn constants_defines_and_uniforms_are_live_and_an_include_reloads() {
    let sandbox = Sandbox::new(&[
        ("lib/k.glsl", "#pragma once\n// How much. @range(0, 2)\nconst float GAIN = 0.5;\n"),
        ("a.frag", "#include \"lib/k.glsl\"\n#include \"lib/k.glsl\"\n#define SHARE 0.5\nuniform float u_lift;\nconst int N = 2;\nfloat table[N];
            void main() { table[1] = GAIN * SHARE + u_lift; gl_FragColor = vec4(table[1]); }"),
    ]);
    let listed = sandbox.json(&["constants", "a.frag", "--json"]);
    let row = |it: &serde_json::Value| json!([it["key"], it["line"], it["editable"]]);
    assert_eq!(
        serde_json::Value::from_iter(listed.as_array().unwrap().iter().map(row)),
        json!([
            ["a::SHARE", 3, true],
            ["a::N", 5, false],
            ["lib::k::GAIN", 3, true],
            ["uniform::u_lift", 4, true]
        ])
    );
    assert_eq!((&listed[2]["doc"], &listed[2]["range"]), (&json!("How much."), &json!([0.0, 2.0])));

    let mut live = Live::open(&sandbox, "a.frag");
    let pipelines = live.pipelines();
    assert_eq!(crate::harness::red(&live.set("a::SHARE", &[0.8])), Some(102));
    assert_eq!(crate::harness::red(&live.set("uniform::u_lift", &[0.2])), Some(153));
    sandbox.edit("lib/k.glsl", "0.5", "1.0");
    live.until(|status| crate::harness::red(status) == Some(255));
    assert_eq!(live.pipelines(), pipelines);

    sandbox.ok(&["preset", "save", "a.frag", "dim", "--set=SHARE=0.25"]);
    sandbox.ok(&["capture", "a.frag", "--preset=dim", "--size=2x2", "-o=a.zip"]);
    let elsewhere = Sandbox::new(&[]);
    elsewhere.write("a.zip", std::fs::read(sandbox.path("a.zip")).unwrap());
    assert_eq!(elsewhere.png(&["a.zip"]).at(0, 0)[0], 64);
    sandbox.ok(&["apply", "a.frag", "--preset=dim"]);
    assert_holds(&sandbox.read("a.frag"), &["#define SHARE 0.25\n"]);
}

#[test]
fn errors_and_traces_are_at_the_author_s_line() {
    let sandbox = Sandbox::new(&[("a.glsl", &toy("#include \"b.glsl\"", "o = vec4(twice(p.x));"))]);
    for (body, parts) in [
        ("return x * facter;", ["b.glsl:3:16", "did you mean `factor`"]),
        ("return x * gl_SampleID;", ["b.glsl:3:16", "`gl_SampleID` is not supported"]),
        ("while (x > 0.) { x += 1.; } return x;", ["b.glsl:3:", "loop budget"]),
    ] {
        sandbox.write(
            "b.glsl",
            format!("float twice(float x) {{\n    float factor = 2.;\n    {body}\n}}"),
        );
        assert_holds(&sandbox.fails(&["render", "a.glsl", "-o=a.png", "--size=1x1"]), &parts);
    }
    sandbox.write(
        "b.glsl",
        "float twice(float x) {\n    float y = x;\n    for (int i = 0; i < 1; i++) y *= 2.;\n    return y;\n}",
    );
    let trace = &sandbox.json(&["probe", "a.glsl", "1,0", "--size=2x1", "--trace=twice", "--json"])
        ["trace"];
    let rows =
        trace.as_array().unwrap().iter().map(|it| json!([it["line"], it["name"], it["values"]]));
    assert_eq!(
        serde_json::Value::from_iter(rows),
        json!([
            [1, "x", [1.5]],
            [2, "y", [1.5]],
            [3, "i", [0]],
            [3, "i", [1]],
            [3, "y", [3.0]],
            [4, "return", [3.0]]
        ])
    );
    sandbox.ok(&["export", "b.glsl::twice", "--to=hlsl", "-o=out"]);
}

#[test]
fn a_buffer_reads_its_last_frame_and_common_code_is_a_prelude() {
    let sandbox = Sandbox::new(&[]);
    sandbox.ok(&["new", "toy", "--template=shadertoy"]);
    sandbox.write(
        "toy/buffer_a.glsl",
        toy("", "o = texelFetch(iChannel0, ivec2(p), 0) + vec4(SPEED, p.y, 0, 0);"),
    );
    let buffer = sandbox.values(&["toy", "--size=1x2", "--time=0.05", "--target=buffer_a"]);
    assert_eq!([&buffer.at(0, 0)[..2], &buffer.at(0, 1)[..2]], [[6.0, 6.0], [6.0, 2.0]]);
}

#[test]
fn an_engine_s_pair_has_opengl_s_depth_and_a_shadow_sampler() {
    let manifest = "version = 1
        camera = { position = [0, 0, 2], target = [0, 0, 0], fov = 90, near = 1, far = 3 }
        meshes.quad = { shape = 'quad', scale = 2 }
        textures = { shadow.format = 'depth32float', color.format = 'rgba32float' }
        uniforms.mvp = 'clip_from_world'
        [[passes]]
        shader = 'mesh.vert'
        prelude = 'engine.glsl'
        draw = { mesh = 'quad', attributes = { inPos = 'position', inUv = 'uv' } }
        depth = 'shadow'
        [[passes]]
        shader = 'mesh.frag'
        vertex = 'mesh.vert'
        prelude = 'engine.glsl'
        draw = { mesh = 'quad', attributes = { inPos = 'position', inUv = 'uv' } }
        color = 'color'";
    let sandbox = Sandbox::new(&[
        ("scene.toml", manifest),
        ("engine.glsl", "uniform mat4 mvp;\n#define BIAS 0.01"),
        ("mesh.vert", "#version 130\nin vec3 inPos;\nin vec2 inUv;\nout vec2 uv;\nout vec4 clip;
            void main() { uv = inUv; gl_Position = clip = mvp * vec4(inPos, 1.0); }"),
        ("mesh.frag", "#version 130\nuniform sampler2DShadow shadow;\nin vec4 clip;\nin vec2 uv;\nout vec4 result;
            void main() {
                vec3 at = clip.xyz / clip.w * 0.5 + 0.5;
                float lit = texture(shadow, at - vec3(0, 0, BIAS)) + 2.0 * texture(shadow, at + vec3(0, 0, BIAS));
                result = vec4(clip.z / clip.w, gl_FragCoord.z, lit, uv.y);
            }"),
    ]);
    let expected = [0.5, 0.75, 1.0, 0.75];
    assert_near(&sandbox.values(&[".", "--size=2x2"]).at(0, 0), &expected, 1e-5);
    sandbox.ok(&["export", ".", "--to=wgsl", "-o=out"]);
    assert_near(&sandbox.values(&["out", "--size=2x2"]).at(0, 0), &expected, 1e-5);
    sandbox.edit("mesh.vert", "out vec2 uv;", "vec2 uv;");
    assert_holds(&sandbox.fails(&["check", "."]), &["`uv` (vec2f)", "does not give"]);
}
