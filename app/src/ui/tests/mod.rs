//! Each panel, driven by its widgets' labels, on a real session.

mod dock;
mod frame;

use std::path::PathBuf;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use eframe::egui::{Key, Modifiers, vec2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use halflight_live::{Options, Session, Status};
use halflight_project::Scene;
use halflight_renderer::Gpu;

use super::{Stored, Workbench, theme};

static GPU: LazyLock<Gpu> = LazyLock::new(|| Gpu::new(None).unwrap());

const MANIFEST: &str = "version = 1
[textures]
color.format = 'rgba32float'
[buffers]
dots = { count = 3, history = false }
[[passes]]
name = 'seed'
shader = 'seed.wgsl'
dispatch.workgroups = 3
[[passes]]
name = 'under'
shader = 'main.wgsl'
fragment = 'under'
color = 'color'
[[passes]]
name = 'over'
shader = 'main.wgsl'
fragment = 'over'
color = { texture = 'color', write = 'r' }";

const SEED: &str = "struct Dot { at: vec2f, age: u32 }
@group(0) @binding(0) var<storage, read_write> dots: array<Dot>;
@compute @workgroup_size(1) fn seed(@builtin(global_invocation_id) id: vec3u) {
    let age = 10u * id.x;
    dots[id.x] = Dot(vec2f(0.5), age);
}";

const MAIN: &str = "/// @range(0, 1)
const LEVEL: f32 = 0.5;
fn root(x: f32) -> f32 {
    let square = x;
    return sqrt(square);
}
@fragment fn under() -> @location(0) vec4f { return vec4f(0.25); }
@fragment fn over(@location(0) uv: vec2f) -> @location(0) vec4f {
    var sum = 0.0;
    for (var i = 1; i < 3; i++) { sum += LEVEL / 2.0; }
    let across = root(select(1.0, -uv.x, uv.x > 0.75));
    return vec4f(sum * across);
}
";

struct Window {
    harness: Harness<'static, Workbench>,
    folder: tempfile::TempDir,
}

impl Window {
    /// On a small scene whose right quarter is NaN.
    fn open() -> Self {
        Self::with_viewport(Some([64, 32]))
    }

    fn with_viewport(size: Option<[u32; 2]>) -> Self {
        let folder = tempfile::tempdir().unwrap();
        for (name, text) in [("scene.toml", MANIFEST), ("seed.wgsl", SEED), ("main.wgsl", MAIN)] {
            std::fs::write(folder.path().join(name), text).unwrap();
        }
        let scene = Scene::at(&folder.path().canonicalize().unwrap(), &[]).unwrap();
        Self::start(scene, folder, size)
    }

    /// What the window remembers goes into `folder`.
    fn on(scene: Scene, folder: tempfile::TempDir) -> Self {
        Self::start(scene, folder, Some([64, 32]))
    }

    fn start(scene: Scene, folder: tempfile::TempDir, size: Option<[u32; 2]>) -> Self {
        let options = Options { size, ..Options::default() };
        let session = Session::start(&GPU, scene, &options, &crate::PRESETS, false);
        session.settle();
        let workbench = Workbench::new(
            session,
            "adapter".to_owned(),
            options.size,
            Stored::open(folder.path()),
        );
        let builder =
            Harness::builder().with_size(vec2(1280.0, 720.0)).with_context_setup(theme::install);
        Self {
            harness: builder
                .build_ui_state(|ui, workbench: &mut Workbench| workbench.show(ui), workbench),
            folder,
        }
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().canonicalize().unwrap().join(name)
    }

    fn status(&self) -> Status {
        self.harness.state().session.status()
    }

    /// Runs the window until `holds`.
    #[track_caller]
    fn until(&mut self, what: &str, holds: impl Fn(&Self) -> bool) {
        let began = Instant::now();
        loop {
            self.harness.run_steps(2);
            self.harness.state().session.settle();
            self.harness.step();
            if holds(self) {
                return;
            }
            assert!(
                began.elapsed() < Duration::from_secs(30),
                "{what} never came:\n{:#?}",
                self.harness.root()
            );
            std::thread::sleep(Duration::from_millis(10));
        }
    }

    fn has(&self, label: &str) -> bool {
        self.harness.query_all_by_label_contains(label).next().is_some()
    }

    /// Waits for a widget whose label holds this.
    #[track_caller]
    fn sees(&mut self, label: &str) {
        self.until(label, |window| window.has(label));
    }

    #[track_caller]
    fn node(&mut self, label: &'static str) -> egui_kittest::Node<'_> {
        self.sees(label);
        let exact = self.harness.query_all_by_label(label).next_back();
        exact.unwrap_or_else(|| self.harness.get_all_by_label_contains(label).next().unwrap())
    }

    #[track_caller]
    fn click(&mut self, label: &'static str) {
        self.node(label).click();
        self.harness.run_steps(3);
    }

    #[track_caller]
    fn type_into(&mut self, label: &'static str, text: &str) {
        self.click(label);
        self.node(label).type_text(text);
        self.harness.run_steps(2);
    }

    fn press(&mut self, modifiers: Modifiers, key: Key) {
        self.harness.key_press_modifiers(modifiers, key);
        self.harness.run_steps(2);
    }

    /// Waits until the picture's first pixel has this red byte.
    #[track_caller]
    fn shows(&mut self, red: u8) {
        self.until(&format!("red {red}"), |window| {
            window.status().picture.is_some_and(|it| it.bytes[0] == red)
        });
    }
}
