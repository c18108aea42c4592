//! The scenes that are timed, each in a folder of its own.

use halflight_project::Scene;

use crate::support::Sandbox;

/// A scene, with a constant and a function to edit in one of its files.
pub struct Subject {
    pub sandbox: Sandbox,
    pub key: &'static str,
    file: &'static str,
    text: String,
    /// Begins the function whose result a code edit adds to.
    function: &'static str,
    /// A run-time `f32` in that function.
    variable: &'static str,
}

impl Subject {
    fn new(sandbox: Sandbox, [file, key, function, variable]: [&'static str; 4]) -> Self {
        Self { text: sandbox.read(file), sandbox, key, file, function, variable }
    }

    pub fn outpost() -> Self {
        let sandbox = Sandbox::new(&[]);
        sandbox.ok(&["new", ".", "--from", "outpost"]);
        Self::new(
            sandbox,
            [
                "lib/halflight/cable/shading.wgsl",
                "halflight::cable::shading::DIFFUSE_FLOOR",
                "fn sun_term",
                "shadow",
            ],
        )
    }

    /// Each pass has two modules to itself, with ten constants in each. The first also draws a mesh.
    pub fn of_size(passes: usize, triangles: u32) -> Self {
        let sandbox = Sandbox::new(&[(
            "mesh.wgsl",
            "@vertex fn main(@location(0) position: vec3f) -> @builtin(position) vec4f { return vec4f(position.xz, 0.5, 1.0); }",
        )]);
        let mut manifest = format!(
            "version = 1\ntextures = {{ color = {{ format = 'rgba16float', size = 64 }}, depth = {{ format = 'depth32float', size = 64 }} }}
            meshes.ground = {{ shape = 'plane', segments = {} }}
            [[passes]]\nshader = 'mesh.wgsl'\ndraw.mesh = 'ground'\ndepth = 'depth'\n",
            (triangles / 2).isqrt() + 1
        );
        for module in 0..2 * passes {
            let constants =
                String::from_iter((0..10).map(|i| format!("const K{i}: f32 = 0.{module}{i};\n")));
            let terms =
                Vec::from_iter((0..10).map(|i| format!("K{i} * sin({}.0 * x)", module + i)));
            sandbox.write(
                &format!("m{module}.wgsl"),
                format!("{constants}fn wave(x: f32) -> f32 {{ return {}; }}\n", terms.join(" + ")),
            );
        }
        for pass in 0..passes {
            let color = format!(
                "m{}::wave(uv.x), m{}::wave(uv.y), textureLoad(depth, vec2i(), 0), 1.0",
                2 * pass,
                2 * pass + 1
            );
            let entry = format!(
                "@fragment fn main(@location(0) uv: vec2f) -> @location(0) vec4f {{ return vec4f({color}); }}"
            );
            sandbox.write(
                &format!("p{pass}.wgsl"),
                format!("@group(0) @binding(0) var depth: texture_depth_2d;\n{entry}"),
            );
            manifest += &format!(
                "[[passes]]\nshader = 'p{pass}.wgsl'\ncolor = {{ texture = 'color', blend = 'add' }}\n"
            );
        }
        sandbox.write("scene.toml", manifest);
        Self::new(sandbox, ["m7.wgsl", "m7::K3", "fn wave", "x"])
    }

    pub fn scene(&self) -> Scene {
        Scene::at(&self.sandbox.path("."), &[]).unwrap()
    }

    /// Saves the file with its `value`th value and its `code`th code; the 0th code is the original.
    pub fn save(&self, value: usize, code: usize) {
        let mut text = self.text.clone();
        let after = |text: &str, from: usize, needle: &str| {
            from + text[from..].find(needle).unwrap() + needle.len()
        };
        if code > 0 {
            let at = after(&text, after(&text, 0, self.function), "return ");
            text.insert_str(
                at,
                &format!("0.01 * {}{}{} + ", "sin(".repeat(code), self.variable, ")".repeat(code)),
            );
        }
        let name = self.key.rsplit("::").next().unwrap();
        let start = after(&text, after(&text, 0, &format!("const {name}")), "= ");
        text.replace_range(
            start..after(&text, start, ";") - 1,
            &format!("{:?}", 0.5 + value as f64 / 64.0),
        );
        self.sandbox.write(self.file, text);
    }
}

/// The colours that the left of a [`marked`] picture takes in turn.
pub const MARKS: [[u8; 3]; 3] = [[255, 255, 0], [0, 255, 0], [0, 255, 255]];
pub const PLAIN: &str = "fn scene(at: vec2f) -> vec3f { return vec3f(0.2 * abs(at), 0.3); }";
pub const MARCHER: &str = include_str!("marcher.wgsl");

/// One shader, whose left edge has the mark `value + code`. No two codes compile to the same.
pub fn marked(scene: &str, value: usize, code: usize) -> String {
    let [r, g, b] = MARKS[value % 3].map(|channel| channel / 255);
    let turns = ["", " mark = turn(mark);", " mark = turn(turn(mark));"][code % 3];
    let noise =
        String::from_iter((0..12).map(|bit| [" k = sin(k);", " k = cos(k);"][code >> bit & 1]));
    format!(
        "const MARK: vec3f = vec3f({r}.0, {g}.0, {b}.0);\n{scene}
        fn turn(mark: vec3f) -> vec3f {{ return vec3f(mark.z, 1.0, 1.0 - mark.x - mark.z); }}
        @fragment fn main(@location(0) uv: vec2f) -> @location(0) vec4f {{
            var k = uv.y; var mark = MARK;{noise}{turns}
            return vec4f(mix(scene((uv - 0.5) * vec2f(3.56, -2.0)), mark + 1e-5 * k, step(uv.x, 0.2)), 1.0);
        }}"
    )
}
