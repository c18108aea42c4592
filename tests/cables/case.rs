//! Arranges the real scene for one test, through a preset.

use serde_json::{Value as Json, json};

use crate::support::{Pixels, Sandbox};

pub const OWN: u32 = 0;
pub const ENEMY: u32 = 1;
pub const SPECTATOR: u32 = 2;
pub const GBUFFER: [&str; 5] = ["normtex", "difftex", "spectex", "emittex", "misctex"];

pub type Point = [f64; 3];

/// A player's cable of full capacity that is fully grown at time 0.
pub fn cable(start: [f64; 2], end: [f64; 2]) -> Json {
    json!({
        "start": start, "end": end, "capacity": 200, "flow": 12,
        "appear": -60, "wither": -60, "period": 0, "owner": OWN,
    })
}

/// `row` with some of its fields replaced.
pub fn with(mut row: Json, fields: Json) -> Json {
    row.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    row
}

#[derive(Clone)]
pub struct Case {
    constants: Json,
    camera: Json,
    time: f64,
    size: [usize; 2],
}

impl Case {
    /// Straight cables alone on level ground at height 0, all in sight, under an overhead sun.
    /// The camera looks down on the origin, with +x to the right and +z downward.
    pub fn level(cables: &[Json]) -> Self {
        let constants = json!({
            "HILL_HEIGHT": 0, "CLIFF_HEIGHT": 0, "MOUNTAIN_HEIGHT": 0, "HAZE_DISTANCE": 1e9,
            "WIGGLE_AMPLITUDE": 0, "TWIG_COUNT": 0, "PYLON_COUNT": 0, "SHOW_UNIT": false,
            "LIGHT_INTENSITY": 0, "SCOUTED_SECONDS": 0, "SIGHT_FADE": 0.1,
            "SUN_DIRECTION": [0, 1, 0], "SHADOW_MAP_SIZE": 512, "SHADOW_RADIUS": 128,
        });
        let case = Self { constants, camera: Json::Null, time: 0.0, size: [320, 180] };
        case.cables(cables).above(180.0).eye([0.0, 0.0], [0.0, 0.0], 1000.0)
    }

    pub fn set(mut self, constants: Json) -> Self {
        self.constants = with(self.constants, constants);
        self
    }

    pub fn cables(self, cables: &[Json]) -> Self {
        let rows: Vec<_> = cables.iter().cycle().take(12).collect();
        self.set(json!({ "CABLES": rows, "CABLE_COUNT": cables.len() }))
    }

    /// Makes one circle the whole line of sight.
    pub fn eye(self, center: [f64; 2], swing: [f64; 2], radius: f64) -> Self {
        let eye = json!({ "center": center, "swing": swing, "radius": radius });
        self.set(json!({ "EYES": [eye, eye, eye] }))
    }

    /// Puts one white point light at `x` and `z`, a little above the ground.
    pub fn light(self, x: f64, z: f64) -> Self {
        self.beam([x, z], [x, z])
    }

    /// Puts one white light there that reaches from `tail` to `head`.
    pub fn beam(self, tail: [f64; 2], head: [f64; 2]) -> Self {
        let end = [0, 1].map(|axis| 2.0 * head[axis] - tail[axis]);
        let lit = json!({
            "start": tail, "end": end, "color": [1, 1, 1], "height": 3, "arc": 0, "beam": 1000,
            "radius": 40, "period": 1, "phase": 0.5,
        });
        let dark = with(lit.clone(), json!({ "color": [0, 0, 0] }));
        self.set(json!({
            "PROJECTILES": [lit, dark, dark, dark], "LIGHT_INTENSITY": 10, "PROJECTILE_SIZE": 0,
        }))
    }

    /// Shows the unit as one box at the origin, given its base's middle and its size.
    pub fn block(self, base: Point, size: Point) -> Self {
        let part =
            json!({ "base": base, "size": size, "taper": 1, "tilt": 0, "sides": 4, "finish": 0 });
        self.set(json!({
            "UNIT_PARTS": vec![part; 10], "SHOW_UNIT": true,
            "UNIT_POSITION": [0, 0], "UNIT_SWING": [0, 0], "UNIT_HEADING": 0,
        }))
    }

    pub fn camera(self, position: Point, target: Point) -> Self {
        Self { camera: json!({ "position": position, "target": target }), ..self }
    }

    pub fn above(self, height: f64) -> Self {
        self.camera([0.0, height, 0.02 * height], [0.0; 3])
    }

    pub fn at(self, time: f64) -> Self {
        Self { time, ..self }
    }

    pub fn size(self, width: usize, height: usize) -> Self {
        Self { size: [width, height], ..self }
    }

    fn run<T>(&self, first: &[&str], command: impl Fn(&Sandbox, &[&str]) -> T) -> T {
        let preset = json!({ "version": 1, "constants": {}, "camera": self.camera });
        let sandbox = Sandbox::new(&[("case.json", &preset.to_string())]);
        let mut flags = vec![
            "--preset=case.json".to_owned(),
            "--fps=20".to_owned(),
            format!("--time={}", self.time),
            format!("--size={}x{}", self.size[0], self.size[1]),
        ];
        let constants = self.constants.as_object().unwrap();
        flags.extend(constants.iter().map(|(name, value)| format!("--set={name}={value}")));
        let flags = flags.iter().map(String::as_str);
        command(&sandbox, &first.iter().copied().chain(flags).collect::<Vec<_>>())
    }

    pub fn values(&self, target: &str) -> Pixels<f32> {
        self.run(&["cables", "--target", target], Sandbox::values)
    }

    pub fn raw(&self, target: &str) -> Vec<u8> {
        self.run(&["cables", "--target", target], Sandbox::raw)
    }

    pub fn words(&self, target: &str) -> Vec<u32> {
        self.run(&["cables", "--target", target], Sandbox::words)
    }

    /// A buffer, or a texture of one 32-bit channel.
    pub fn floats(&self, target: &str) -> Vec<f64> {
        self.words(target).into_iter().map(|word| f32::from_bits(word).into()).collect()
    }

    pub fn eval(&self, expression: &str) -> Vec<f64> {
        self.run(&["--scene", "cables"], |sandbox, flags| sandbox.eval(expression, flags))
    }

    /// The pixel that each world point is drawn in.
    pub fn pixels<const N: usize>(&self, points: [Point; N]) -> [(usize, usize); N] {
        let matrix = self.eval("halflight::frame::frame.clip_from_world");
        points.map(|[x, y, z]| {
            let [x, y, _, w] = [0, 1, 2, 3].map(|row| {
                matrix[row] * x + matrix[4 + row] * y + matrix[8 + row] * z + matrix[12 + row]
            });
            let [width, height] = self.size.map(|side| side as f64);
            (((0.5 + 0.5 * x / w) * width) as usize, ((0.5 - 0.5 * y / w) * height) as usize)
        })
    }

    /// Where a world point is looked up in the shadow map: uv and depth.
    pub fn shadow_coords(&self, [x, y, z]: Point) -> Vec<f64> {
        self.eval(&format!(
            "cables::sun::shadow_coords(cable::moment.sun_matrix, vec3f({x:?}, {y:?}, {z:?}))"
        ))
    }
}

pub fn rgb(picture: &Pixels<f32>, (x, y): (usize, usize)) -> [f64; 3] {
    let [red, green, blue, _] = picture.at(x, y);
    [red, green, blue].map(f64::from)
}

/// Each channel of `a` less that of `b`, at one pixel.
pub fn gain(a: &Pixels<f32>, b: &Pixels<f32>, pixel: (usize, usize)) -> [f64; 3] {
    [0, 1, 2].map(|channel| rgb(a, pixel)[channel] - rgb(b, pixel)[channel])
}
