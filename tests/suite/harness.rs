//! Shaders to start from, and a session to drive.

use std::sync::LazyLock;

use halflight_live::{Command, Options, Session, Status};
use halflight_project::Scene;
use halflight_renderer::Gpu;
use proptest::test_runner::{Config, RngSeed};

use crate::support::Sandbox;
pub use crate::support::window::PATIENCE;

pub static GPU: LazyLock<Gpu> = LazyLock::new(|| Gpu::new(None).unwrap());
pub static NO_PRESETS: include_dir::Dir = include_dir::Dir::new("", &[]);

pub fn seeded(cases: u32) -> Config {
    let cases = std::env::var("PROPTEST_CASES").map_or(cases, |text| text.parse().unwrap());
    Config {
        cases,
        rng_seed: RngSeed::Fixed(2027),
        failure_persistence: None,
        max_shrink_iters: 60,
        ..Config::default()
    }
}

/// A shader whose fragment entry returns `color`, which may use `uv` and `pixel`.
pub fn shader(declarations: &str, color: &str) -> String {
    format!(
        "{declarations}\n@fragment fn main(@builtin(position) pixel: vec4f, @location(0) uv: vec2f) \
         -> @location(0) vec4f {{\n    return vec4f({color});\n}}\n"
    )
}

/// A folder with `scene.toml` and `main.wgsl`. The shader has `frame` and each pass the shader.
pub fn scene(manifest: &str, source: &str) -> Sandbox {
    let manifest = manifest.replace("[[passes]]", "[[passes]]\nshader = 'main.wgsl'");
    Sandbox::new(&[
        ("scene.toml", &format!("version = 1\n{manifest}")),
        ("main.wgsl", &format!("#import halflight::frame::frame\n{source}")),
    ])
}

/// The byte that a linear value shows as.
pub fn srgb(linear: f64) -> u8 {
    (255.0
        * if linear <= 0.0031308 { 12.92 * linear } else { 1.055 * linear.powf(1.0 / 2.4) - 0.055 })
    .round() as u8
}

pub fn red(status: &Status) -> Option<u8> {
    Some(status.picture.as_ref()?.bytes[0])
}

pub struct Live {
    pub session: Session,
    gestures: u64,
}

impl Live {
    /// Opens a scene of the sandbox, paused, at 8×8.
    pub fn open(sandbox: &Sandbox, path: &str) -> Self {
        Self::with(sandbox, path, Options::default())
    }

    pub fn with(sandbox: &Sandbox, path: &str, options: Options) -> Self {
        let options = Options { size: options.size.or(Some([8, 8])), ..options };
        let scene = Scene::at(&sandbox.path(path), &options.libraries).unwrap();
        Self::of(Session::start(&GPU, scene, &options, &NO_PRESETS, false))
    }

    pub fn of(session: Session) -> Self {
        session.settle();
        Self { session, gestures: 0 }
    }

    pub fn send(&mut self, command: Command) -> Status {
        self.session.send(command);
        self.session.settle()
    }

    pub fn set(&mut self, key: &str, value: &[f64]) -> Status {
        self.gestures += 1;
        self.send(Command::Set {
            key: key.to_owned(),
            value: value.to_vec(),
            gesture: self.gestures,
        })
    }

    #[track_caller]
    pub fn until(&self, holds: impl Fn(&Status) -> bool) -> Status {
        match self.session.wait_until(PATIENCE, holds) {
            Ok(_) => self.session.settle(),
            Err(last) => {
                panic!("red is {:?}, with {:?}", red(&last), last.diagnostics().collect::<Vec<_>>())
            }
        }
    }

    /// Waits for a current picture whose first pixel's red is this linear value.
    #[track_caller]
    pub fn shows(&self, linear: f64) -> Status {
        self.until(|status| {
            !status.is_stale() && red(status).is_some_and(|red| red.abs_diff(srgb(linear)) <= 1)
        })
    }

    pub fn pipelines(&self) -> u64 {
        self.session.settle().counts.pipelines
    }
}
