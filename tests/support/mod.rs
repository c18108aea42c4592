//! Runs the real binary in a folder of its own.

// Each test binary uses a part of this.
#![allow(dead_code)]

pub mod window;

use std::borrow::Borrow;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use serde_json::Value as Json;

/// A temporary folder that is the current folder, and the home, of every command run through it.
pub struct Sandbox {
    folder: tempfile::TempDir,
    /// The manifest of the Vulkan driver to use in place of the default one.
    driver: Option<PathBuf>,
}

pub struct Outcome {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

/// RGBA texels, top row first.
pub struct Pixels<T> {
    pub width: usize,
    pub height: usize,
    pub texels: Vec<[T; 4]>,
}

impl<T: Copy> Pixels<T> {
    pub fn at(&self, x: usize, y: usize) -> [T; 4] {
        assert!(x < self.width && y < self.height);
        self.texels[y * self.width + x]
    }
}

impl Sandbox {
    /// Holds `files`, each a path and its text.
    pub fn new(files: &[(&str, &str)]) -> Self {
        let sandbox = Self { folder: tempfile::tempdir().unwrap(), driver: None };
        files.iter().for_each(|(path, text)| sandbox.write(path, text));
        sandbox
    }

    /// The same folder on an adapter with ray queries: the default one, or one of
    /// `HALFLIGHT_TEST_DRIVERS`. Where there is none, the test run is told so.
    pub fn with_ray_queries(self) -> Option<Self> {
        static FOUND: LazyLock<Option<Option<PathBuf>>> = LazyLock::new(|| {
            let more = std::env::var_os("HALFLIGHT_TEST_DRIVERS").unwrap_or_default();
            let more = std::env::split_paths(&more).filter(|path| path.is_file()).map(Some);
            let source = "fn has() -> bool {\n#ifdef HARDWARE_RAYS\nreturn true;\n#else\nreturn false;\n#endif\n}";
            [None].into_iter().chain(more).find(|driver| {
                let sandbox =
                    Sandbox { driver: driver.clone(), ..Sandbox::new(&[("rays.wgsl", source)]) };
                sandbox.eval("rays::has()", &[]) == [1.0]
            })
        });
        if FOUND.is_none() {
            // Past the harness, which hides what a passing test prints.
            let name = std::thread::current().name().unwrap_or_default().to_owned();
            let line = format!("{name}: NOT RUN on hardware rays: no adapter has ray queries\n");
            std::io::stderr().write_all(line.as_bytes()).unwrap();
        }
        FOUND.clone().map(|driver| Self { driver, ..self })
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.folder.path().canonicalize().unwrap().join(path)
    }

    pub fn write(&self, path: &str, contents: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        std::fs::write(self.path(path), contents).unwrap();
    }

    pub fn read(&self, path: &str) -> String {
        std::fs::read_to_string(self.path(path)).unwrap()
    }

    /// Replaces `old`, which must be there, in a file.
    pub fn edit(&self, path: &str, old: &str, new: &str) {
        let text = self.read(path);
        assert!(text.contains(old), "{path} does not hold `{old}`");
        self.write(path, text.replace(old, new));
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(binary());
        command.args(arguments).current_dir(self.path("")).env("XDG_DATA_HOME", self.path(".data"));
        command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
        if let Some(driver) = &self.driver {
            command.env("VK_ICD_FILENAMES", driver).env("VK_DRIVER_FILES", driver);
        }
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Outcome {
        let output = self.command(arguments).output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Outcome { status: output.status.code().unwrap_or(-1), stdout, stderr }
    }

    /// The stdout of a command that must succeed.
    pub fn ok(&self, arguments: &[&str]) -> String {
        let outcome = self.run(arguments);
        assert_eq!(outcome.status, 0, "{arguments:?}\n{}", outcome.stderr);
        outcome.stdout
    }

    /// The stderr of a command that must exit with 1.
    pub fn fails(&self, arguments: &[&str]) -> String {
        let outcome = self.run(arguments);
        assert_eq!(outcome.status, 1, "{arguments:?}\n{}", outcome.stderr);
        outcome.stderr
    }

    pub fn json(&self, arguments: &[&str]) -> Json {
        serde_json::from_str(&self.ok(arguments)).unwrap()
    }

    /// Every number of an expression's value, in order. A boolean is 0 or 1.
    pub fn eval(&self, expression: &str, flags: &[&str]) -> Vec<f64> {
        fn numbers(json: &Json) -> Vec<f64> {
            match json {
                Json::Array(list) => list.iter().flat_map(numbers).collect(),
                Json::Object(fields) => fields.values().flat_map(numbers).collect(),
                Json::Bool(flag) => vec![f64::from(*flag)],
                Json::String(text) => vec![text.parse().unwrap()],
                other => vec![other.as_f64().unwrap()],
            }
        }
        numbers(&self.json(&[&["eval", expression], flags].concat()))
    }

    fn render(&self, arguments: &[&str], file: &str) -> PathBuf {
        self.ok(&[&["render", "-o", file], arguments].concat());
        self.path(file)
    }

    /// `arguments` are a scene and flags, here and below.
    pub fn png(&self, arguments: &[&str]) -> Pixels<u8> {
        read_png(&self.render(arguments, "out.png"))
    }

    /// The target's values, unclamped.
    pub fn values(&self, arguments: &[&str]) -> Pixels<f32> {
        let read = exr::prelude::read_first_rgba_layer_from_file(
            self.render(arguments, "out.exr"),
            |size, _| Pixels { width: size.0, height: size.1, texels: vec![[0.0; 4]; size.area()] },
            |pixels, at, texel: (f32, f32, f32, f32)| {
                pixels.texels[at.1 * pixels.width + at.0] = texel.into()
            },
        );
        read.unwrap().layer_data.channel_data.pixels
    }

    pub fn raw(&self, arguments: &[&str]) -> Vec<u8> {
        std::fs::read(self.render(arguments, "out.raw")).unwrap()
    }

    /// A buffer or an integer texture, as `u32`s.
    pub fn words(&self, arguments: &[&str]) -> Vec<u32> {
        self.raw(arguments).as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect()
    }
}

/// Every number of several expressions of one type, from one process.
pub fn eval_all(expressions: &[impl Borrow<str>], flags: &[&str]) -> Vec<f64> {
    Sandbox::new(&[]).eval(&format!("array({})", expressions.join(", ")), flags)
}

/// A manifest with only the passes whose text is `wanted`. A command parses every pass's shader,
/// whatever its target, so a test that starts many saves most of its time this way.
pub fn with_passes(manifest: &str, wanted: impl Fn(&str) -> bool) -> String {
    let parts = manifest.split("[[passes]]").enumerate();
    let kept = parts.filter(|&(index, part)| index == 0 || wanted(part));
    kept.map(|(_, part)| part).collect::<Vec<_>>().join("[[passes]]")
}

/// `HALFLIGHT_BINARY` lets the tests run where they were not built.
pub fn binary() -> PathBuf {
    std::env::var_os("HALFLIGHT_BINARY")
        .map_or(env!("CARGO_BIN_EXE_halflight").into(), PathBuf::from)
}

pub fn read_png(path: &Path) -> Pixels<u8> {
    let image = image::open(path).unwrap().into_rgba8();
    Pixels {
        width: image.width() as usize,
        height: image.height() as usize,
        texels: image.pixels().map(|pixel| pixel.0).collect(),
    }
}

#[track_caller]
pub fn assert_near<T: Copy + Into<f64> + std::fmt::Debug>(
    actual: &[T],
    expected: &[f64],
    tolerance: f64,
) {
    let is_near = |(&actual, expected): (&T, &f64)| (actual.into() - expected).abs() <= tolerance;
    assert!(
        actual.len() == expected.len() && actual.iter().zip(expected).all(is_near),
        "{actual:?} is not within {tolerance} of {expected:?}"
    );
}

#[track_caller]
pub fn assert_holds(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "`{part}` is not in:\n{text}");
    }
}
