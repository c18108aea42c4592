//! Each command as a whole process, on a small input and a large one.

use std::fmt::Write;

use crate::scenes::{MARCHER, marked};
use crate::support::Sandbox;
use crate::{median, milliseconds};

/// `$` is the scene. Each may use what an earlier one wrote.
const CALLS: [&str; 11] = [
    "check $",
    "constants $",
    "eval 1.0 --scene $",
    "render $ -o a.png",
    "render $ --frames 0..600 --size 160x90 -o frames/a.png",
    "capture $ -o a.zip",
    "replay a.zip",
    "diff a.zip a.png",
    "probe $ 640,500 --nan",
    "profile $ --samples 3",
    "export $ --to hlsl -o out",
];

const TRACED: &str = "@fragment fn main(@location(0) uv: vec2f) -> @location(0) vec4f {
    return vec4f(halflight::ray::transmittance(halflight::ray::toward(vec3f(uv.x, 9.0, uv.y), vec3f(0.1, -1.0, 0.0), 99.0)), 1.0);
}";

/// A grid of hills, with this many squares a side.
fn hills(side: usize) -> String {
    let mut text = "vn 0 1 0\n".to_owned();
    for at in 0..(side + 1).pow(2) {
        let [x, z] = [at % (side + 1), at / (side + 1)].map(|it| it as f32 / side as f32);
        writeln!(text, "v {x} {} {z}", 0.1 * (20.0 * x).sin() * (13.0 * z).cos()).unwrap();
    }
    for corner in (0..side * side).map(|at| 1 + at + at / side) {
        let [b, c, d] = [side + 1, side + 2, 1].map(|step| corner + step);
        writeln!(text, "f {corner}//1 {b}//1 {c}//1 {d}//1").unwrap();
    }
    text
}

fn seconds(sandbox: &Sandbox, call: &str, runs: usize) -> f64 {
    let run = |_| {
        let _ = call.starts_with("capture").then(|| std::fs::remove_file(sandbox.path("a.zip")));
        let mut command = sandbox.command(&Vec::from_iter(call.split(' ')));
        command.env_remove("MESA_SHADER_CACHE_DISABLE").env_remove("__GL_SHADER_DISK_CACHE");
        milliseconds(|| assert!(command.output().unwrap().status.success(), "{call}")) / 1e3
    };
    // The first run fills the driver's cache.
    median((0..=runs).map(run).skip(runs.min(1)))
}

pub fn all() {
    println!("\n| command | a raymarcher | `outpost` |\n|---|---|---|");
    let sandboxes = [(); 2].map(|()| Sandbox::new(&[("a.wgsl", &marked(MARCHER, 0, 0))]));
    for call in CALLS {
        let runs = usize::from(!call.contains("--frames"));
        let [small, large] = [0, 1]
            .map(|at| seconds(&sandboxes[at], &call.replace('$', ["a.wgsl", "outpost"][at]), runs));
        println!(
            "| `{}` | {small:.2} | {large:.2} |",
            call.replace(" $", "").replace(" --scene", "")
        );
    }
}

pub fn models() {
    println!("\n| an OBJ model | 10,000 triangles | a million |\n|---|---|---|");
    let manifest = "version = 1\nmeshes.m = { file = 'm.obj', traced = true }\ntextures.c.format = 'rgba16float'\n[[passes]]\nshader = 'a.wgsl'\ncolor = 'c'";
    let models = [71, 708].map(|side| {
        Sandbox::new(&[("scene.toml", manifest), ("a.wgsl", TRACED), ("m.obj", &hills(side))])
    });
    for (what, call) in [
        ("read", "constants ."),
        ("read, put in a BVH and traced", "render . --size 64x64 --rays bvh -o a.png"),
    ] {
        let [small, large] = models.each_ref().map(|sandbox| seconds(sandbox, call, 1));
        println!("| {what} | {small:.2} | {large:.2} |");
    }
}
