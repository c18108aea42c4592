//! Arranges the real scene for one test: a bare floor, and a row of stacks of squares over it.
//!
//! The sun and both projectors shine down at 45° from −z, and the camera looks down at 45° from +z.
//! So a stack shades its own spot of the floor from all three lights, and does not hide it.

use serde_json::{Value as Json, json};

use crate::excerpt;
use crate::model::{self, Point, Square};
use crate::support::{Pixels, Sandbox};

/// Two steps of eight bits.
pub const TOLERANCE: f64 = 2.0 / 255.0;
const SIZE: [usize; 2] = [192, 64];
/// The camera's y and z.
const EYE: f64 = 4.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Path {
    Maps,
    Bvh,
    Hardware,
}

impl Path {
    pub fn available() -> impl Iterator<Item = Self> {
        [Self::Maps, Self::Bvh, Self::Hardware].into_iter().filter(|path| path.sandbox().is_some())
    }

    /// `None` where no adapter can take this path.
    fn sandbox(self) -> Option<Sandbox> {
        let sandbox = Sandbox::new(&[]);
        if self == Self::Hardware { sandbox.with_ray_queries() } else { Some(sandbox) }
    }

    fn flags(self) -> &'static [&'static str] {
        match self {
            Self::Maps => &[],
            Self::Bvh => &["--set=SHADOW_PATH=1", "--rays=bvh"],
            Self::Hardware => &["--set=SHADOW_PATH=1", "--rays=hardware"],
        }
    }
}

/// The point at `height` on the sun's way to the floor at `x`.
pub fn over(x: f64, height: f64) -> Point {
    [x, height, -height]
}

/// The height of a stack's square, counted from the one nearest the light.
pub fn height(level: usize) -> f64 {
    2.2 - 0.25 * level as f64
}

#[derive(Clone)]
pub struct Case {
    squares: Vec<Square>,
    constants: Json,
    path: Path,
    time: f64,
    eye: Point,
}

impl Case {
    pub fn floor() -> Self {
        let lamp = |reach: f64, angle: f64| {
            json!({
                "position": over(0.0, reach), "focus": [0, 0, 0], "color": [1, 1, 1],
                "intensity": 4000, "angle": angle, "range": 3.0 * reach,
            })
        };
        // The short distance spreads the row over several cascades.
        let constants = json!({
            "SUN_DIRECTION": [0, 1, -1], "SHADOW_MAP_SIZE": 512, "SHADOW_DISTANCE": 8,
            "PROJECTORS": [lamp(80.0, 10.0), lamp(65.0, 15.0)],
        });
        let squares = vec![Square::wall().side(40.0)];
        Self { squares, constants, path: Path::Maps, time: 0.0, eye: [0.0, EYE, EYE] }
    }

    /// Adds squares over `x`, from the one nearest the light.
    pub fn stack(mut self, x: f64, squares: &[Square]) -> Self {
        let place = |(level, square): (usize, &Square)| square.clone().at(over(x, height(level)));
        self.squares.extend(squares.iter().enumerate().map(place));
        self
    }

    pub fn set(mut self, name: &str, value: impl Into<Json>) -> Self {
        self.constants[name] = value.into();
        self
    }

    pub fn by(self, path: Path) -> Self {
        Self { path, ..self }
    }

    pub fn at(self, time: f64) -> Self {
        Self { time, ..self }
    }

    /// Moves the camera, which still looks at the origin. `seen` holds only for where it was.
    pub fn eye(self, eye: Point) -> Self {
        Self { eye, ..self }
    }

    /// Gives `command` a scene that has `target`, and then the flags.
    fn run<T>(&self, target: &str, command: impl Fn(&Sandbox, &[&str]) -> T) -> T {
        let sandbox = self.path.sandbox().unwrap();
        let scene = match target {
            // These need the depth that the lit passes draw.
            "picture" | "shaft_samples" => "stained-glass",
            _ => excerpt::write(&sandbox, target, u32::from(self.path != Path::Maps)),
        };
        model::write(&sandbox, "set", &self.squares);
        model::write(&sandbox, "nothing", &[Square::mask(0.0)]);
        let camera = json!({ "position": self.eye, "target": [0, 0, 0] });
        sandbox.write(
            "case.json",
            json!({ "version": 1, "constants": {}, "camera": camera }).to_string(),
        );
        let mut flags =
            vec![format!("--time={}", self.time), format!("--size={}x{}", SIZE[0], SIZE[1])];
        let constants = self.constants.as_object().unwrap();
        flags.extend(constants.iter().map(|(name, value)| format!("--set={name}={value}")));
        let flags: Vec<_> = flags.iter().map(String::as_str).collect();
        let assets = [
            "--asset=chapel=set.gltf",
            "--asset=figure=nothing.gltf",
            "--asset=model=nothing.gltf",
        ];
        command(
            &sandbox,
            &[&[scene, "--preset=case.json"][..], &assets, self.path.flags(), &flags].concat(),
        )
    }

    pub fn values(&self, target: &str) -> Pixels<f32> {
        self.run(target, |sandbox, flags| sandbox.values(&[flags, &["--target", target]].concat()))
    }

    pub fn sun(&self) -> Pixels<f32> {
        self.values("sun_transmittance")
    }

    pub fn eval(&self, expression: &str) -> Vec<f64> {
        self.run("sun_transmittance", |sandbox, flags| {
            sandbox.eval(expression, &[&["--scene"], flags].concat())
        })
    }
}

/// The colour of the pixel that shows a world point, in one layer of a target.
pub fn seen_in(layer: usize, target: &Pixels<f32>, [x, y, z]: Point) -> [f64; 3] {
    let (up, ahead) = ((y - z) / 2f64.sqrt(), (2.0 * EYE - y - z) / 2f64.sqrt());
    let [width, height] = SIZE.map(|side| side as f64);
    let scale = 0.5 * height / (ahead * 30f64.to_radians().tan());
    let (column, row) = (0.5 * width + x * scale, 0.5 * height - up * scale);
    let [red, green, blue, _] = target.at(column as usize, row as usize + layer * SIZE[1]);
    [red, green, blue].map(f64::from)
}

pub fn seen(target: &Pixels<f32>, point: Point) -> [f64; 3] {
    seen_in(0, target, point)
}

/// The colour of the floor under the stack at `x`.
pub fn under(target: &Pixels<f32>, x: f64) -> [f64; 3] {
    seen(target, over(x, 0.0))
}
