//! Mistakes in a scene are caught with no GPU, and put in the author's terms.

use crate::support::Sandbox;

const MANIFEST: &str = "\
version = 1
output = 'color'
[textures]
noise = { format = 'r16float', size = 8 }
color = { format = 'rgba16float' }
depth = { format = 'depth32float' }
[samplers]
bilinear = {}
[buffers]
items = { count = 'COUNT' }
[meshes]
ball = { shape = 'sphere' }
[[passes]]
shader = 'main.wgsl'
draw = { mesh = 'ball' }
color = 'color'
depth = 'depth'
";

const SHADER: &str = "\
const COUNT = 4;
@group(0) @binding(0) var noise: texture_2d<f32>;
@group(0) @binding(1) var bilinear: sampler;
@group(0) @binding(2) var<storage> items: array<f32>;
@vertex fn vertex(@location(0) position: vec3f) -> @builtin(position) vec4f { return vec4f(position, 1); }
@fragment fn paint() -> @location(0) vec4f { return textureSample(noise, bilinear, vec2f(items[0])); }
";

#[test]
fn each_mistake_names_its_cause_and_its_line() {
    let cases = [
        ("version = 1", "version = 2", "scene.toml:1", "format version 2"),
        ("output = 'color'", "output = 'colour'", "scene.toml:2", "did you mean `color`"),
        ("output = 'color'", "constants.COUNTS = 1", "scene.toml:2", "did you mean `COUNT`"),
        ("output = 'color'", "uniforms.a = 'tmie'", "scene.toml:2", "did you mean `time`"),
        (
            "output = 'color'",
            "camera = { near = 5, far = 1 }",
            "scene.toml:2",
            "`far` above `near`",
        ),
        ("size = 8", "szie = 8", "scene.toml:4", "did you mean `size`"),
        ("size = 8", "size = 99999", "scene.toml:4", "over the limit"),
        ("size = 8", "size = 32768, layers = 9", "scene.toml:3", "over the limit of 8192 MiB"),
        ("size = 8", "size = 2.5", "scene.toml:4", "whole number"),
        ("size = 8", "size = 8, layers = 2", "main.wgsl:2", "an array of 2 layers"),
        ("size = 8", "file = 'gone.png'", "scene.toml:4", "gone.png does not exist"),
        ("'r16float'", "'r16flaot'", "scene.toml:4", "did you mean `r16float`"),
        ("'r16float'", "'r16uint'", "main.wgsl:2", "is read as `u32`"),
        ("'r16float'", "'depth16unorm'", "main.wgsl:2", "cannot be filtered"),
        ("noise = {", "noize = {", "main.wgsl:2", "did you mean `noize`"),
        ("'rgba16float' }", "'rgba16uint' }", "scene.toml:16", "must return a `vec4u`"),
        ("'rgba16float' }", "'rgba16float', scale = 0.5 }", "scene.toml:16", "must match"),
        ("bilinear = {}", "bilinear = { compare = 'less' }", "main.wgsl:3", "sampler_comparison"),
        ("{ count = 'COUNT' }", "{}", "scene.toml:10", "needs a `count`"),
        ("'COUNT'", "'CUONT + 1'", "scene.toml:10", "did you mean `COUNT`"),
        ("'sphere'", "'shpere'", "scene.toml:12", "did you mean `sphere`"),
        ("'main.wgsl'", "'mian.wgsl'", "scene.toml:14", "did you mean `main.wgsl`"),
        ("mesh = 'ball'", "mesh = 'bal'", "scene.toml:15", "did you mean `ball`"),
        ("mesh = 'ball'", "vertices = 3", "scene.toml:15", "draws no mesh"),
        (
            "mesh = 'ball'",
            "mesh = 'ball', attributes.position = 'pos'",
            "scene.toml:15",
            "no attribute `pos`",
        ),
        (
            "color = 'color'",
            "color = { texture = 'color', blend = 'multply' }",
            "scene.toml:16",
            "did you mean `multiply`",
        ),
        ("color = 'color'", "color = 'depth'", "scene.toml:16", "belongs under `depth`"),
        ("depth = 'depth'", "fragment = 'piant'", "scene.toml:17", "did you mean `paint`"),
        (
            "depth = 'depth'",
            "bind.noise = 'color'",
            "scene.toml:14",
            "`color` is read while it is written",
        ),
        ("depth = 'depth'", "viewport = [0, 0, 9999, 1]", "scene.toml:17", "does not lie within"),
        ("depth = 'depth'", "depth = 'depth'\nstencil = {}", "scene.toml:18", "has no stencil"),
        ("depth = 'depth'", "repeat.count = 5000", "scene.toml:17", "over the limit of 4096"),
    ];
    let sandbox = Sandbox::new(&[("scene.toml", MANIFEST), ("main.wgsl", SHADER)]);
    sandbox.ok(&["check", "."]);
    let mut wrong = Vec::new();
    for (old, new, place, message) in cases {
        sandbox.write("scene.toml", MANIFEST.replace('\n', "\r\n").replace(old, new));
        let stderr = sandbox.run(&["check", "."]).stderr;
        let mut lines = stderr.lines();
        let is_right =
            lines.next().is_some_and(|line| line.starts_with("error") && line.contains(message))
                && lines.next().is_some_and(|line| line.contains(&format!("{place}:")));
        wrong.extend((!is_right).then(|| format!("{new}\n{stderr}")));
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}
