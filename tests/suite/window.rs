//! The real window.

use crate::harness::shader;
use crate::support::window::{VIEWPORT, Window};
use crate::support::{Pixels, Sandbox};

/// The theme's colour for errors.
const ERROR: [u8; 3] = [0xf2, 0x72, 0x6f];
/// Where things are in a window of the default size.
const FIRST_SLIDER: (usize, usize) = (1190, 104);
const STATUS_DOT: (usize, usize) = (14, 748);

impl Window<'_> {
    #[track_caller]
    fn shows(&self, color: [u8; 3], is_stale: bool) {
        self.until(|screen| {
            screen.at(VIEWPORT.0, VIEWPORT.1)[..3] == color
                && (screen.at(STATUS_DOT.0, STATUS_DOT.1)[..3] == ERROR) == is_stale
        });
    }

    /// Presses at a point, moves right, and lets go only once the screen satisfies `holds`.
    #[track_caller]
    fn drag(&self, (x, y): (usize, usize), by: isize, holds: impl Fn(&Pixels<u8>) -> bool) {
        self.input(&format!(
            "mousemove {x} {y} sleep 0.3 mousedown 1 sleep 0.3 mousemove {} {y} sleep 0.5",
            x.saturating_add_signed(by)
        ));
        self.until(holds);
        self.input("mouseup 1");
    }
}

#[test]
fn saves_errors_and_drags_show_in_the_pixels() {
    let sandbox = Sandbox::new(&[
        ("scene/a.wgsl", &shader("#import paint::color", "color(), 1")),
        (
            "lib/paint.wgsl",
            "/// @range(0, 1)\nconst RED: f32 = 1.0;\nfn color() -> vec3f { return vec3f(RED, 0.5, 0.0); }",
        ),
    ]);
    let window = Window::open(&sandbox, &["scene/a.wgsl", "--lib", "lib"]);
    window.shows([255, 188, 0], false);
    sandbox.edit("lib/paint.wgsl", "0.5, 0.0", "0.0, RED * 0.5");
    window.shows([255, 0, 188], false);
    sandbox.edit("lib/paint.wgsl", "0.0, RED", "0.0 RED");
    window.shows([255, 0, 188], true);
    sandbox.edit("lib/paint.wgsl", "0.0 RED", "1.0, RED");
    window.shows([255, 255, 188], false);
    window.drag(FIRST_SLIDER, -200, |screen| screen.at(VIEWPORT.0, VIEWPORT.1) == [0, 255, 0, 255]);

    // Type a value, save it as a preset, and undo it.
    window.input(&format!("search --name Halflight windowfocus mousemove {} {} sleep 0.5 click 1 sleep 0.5 type 0.5\r", FIRST_SLIDER.0, FIRST_SLIDER.1));
    window.shows([188, 255, 137], false);
    window.input("key ctrl+s sleep 0.7 type typed\r");
    window.until(|_| sandbox.path("scene/presets/a/typed.json").exists());
    assert_eq!(
        sandbox
            .png(&["scene/a.wgsl", "--lib", "lib", "--preset", "typed", "--size", "1x1"])
            .at(0, 0),
        [188, 255, 137, 255]
    );
    window.input("key ctrl+z");
    window.shows([0, 255, 0], false);
}

#[test]
fn the_viewport_is_the_rendered_file_and_the_camera_follows_the_pointer() {
    let source = shader(
        "#import halflight::frame::frame",
        "uv * fract(pixel.xy * 0.37), f32(frame.camera_position.x < -0.5), 0",
    );
    let sandbox = Sandbox::new(&[("a.wgsl", &source)]);
    let rendered = sandbox.png(&["a.wgsl", "--size", "320x181"]);
    let window = Window::open(&sandbox, &["a.wgsl", "--size", "320x181"]);
    let holds_picture = |screen: &Pixels<u8>| {
        let is_at = |start: usize| {
            rendered
                .texels
                .chunks(320)
                .enumerate()
                .all(|(y, row)| screen.texels[start + y * screen.width..].starts_with(row))
        };
        (0..screen.width * (screen.height - 181)).any(is_at)
    };
    window.until(holds_picture);
    window.drag(VIEWPORT, 40, |screen| screen.at(VIEWPORT.0, VIEWPORT.1 + 80)[2] == 255);
    window.input("search --name Halflight windowfocus sleep 0.3 key f");
    window.until(holds_picture);
}

#[test]
fn the_default_scene_opens_and_its_cables_flatten_under_a_drag() {
    let sandbox = Sandbox::new(&[]);
    let window = Window::open(&sandbox, &["--paused", "--size", "320x180"]);
    // Twenty rows of the picture, against a baked render.
    let middle = |flags: &[&str]| {
        sandbox.png(&[&["outpost", "--size", "320x180"], flags].concat()).texels
            [320 * 120..320 * 140]
            .to_vec()
    };
    let (raised, flat) = (middle(&[]), middle(&["--set", "TENT_HEIGHT_FACTOR=0"]));
    let shows = |screen: &Pixels<u8>, rows: &[[u8; 4]]| {
        let shown = (0..rows.len()).map(|i| screen.at(402 + i % 320, 294 + 120 + i / 320));
        shown.zip(rows).filter(|(a, b)| a.iter().zip(*b).any(|(a, b)| a.abs_diff(*b) > 2)).count()
            <= rows.len() / 500
    };
    window.until(|screen| shows(screen, &raised) && !shows(screen, &flat));
    window.input("search --name Halflight windowfocus sleep 0.3 key ctrl+f sleep 0.5 type TENT_HEIGHT_FACTOR");
    window.drag(FIRST_SLIDER, -200, |screen| shows(screen, &flat));
}

#[test]
fn each_built_in_scene_is_captured_in_motion_and_replays_exactly_elsewhere() {
    for scene in Sandbox::new(&[]).json(&["list", "--json"]).as_array().unwrap() {
        let name = scene["name"].as_str().unwrap();
        let sandbox = Sandbox::new(&[("halflight.toml", "lib = 'lib'")]);
        // Each scene ends in one of these two.
        let last = [("tonemap", "aces(radiance"), ("color", "dither(rgb")].map(|(module, head)| {
            let path = format!("halflight/{module}.wgsl");
            sandbox.write(&format!("lib/{path}"), halflight_shader_lib::file(&path).unwrap());
            (format!("lib/{path}"), head)
        });
        let window = Window::open(&sandbox, &[name, "--size", "320x180"]);
        let is_colourful = |screen: &Pixels<u8>| {
            (402..722).map(|x| screen.at(x, 400)).any(|[r, _, b, _]| r.abs_diff(b) > 30)
        };
        let has_picture = |screen: &Pixels<u8>| (402..722).any(|x| screen.at(x, 400)[1] > 60);
        window.until(is_colourful);
        window.drag(VIEWPORT, 30, has_picture);
        let constants = sandbox.json(&["constants", name, "--json"]);
        let sliders = constants.as_array().unwrap().iter();
        let sliders = sliders.filter(|it| it["editable"] == true && it["type"] == "f32");
        // No other is found by the longest name.
        let slider = sliders.filter_map(|it| it["name"].as_str()).max_by_key(|it| it.len());
        window.input(&format!(
            "search --name Halflight windowfocus sleep 0.3 key ctrl+f sleep 0.5 type {}",
            slider.unwrap()
        ));
        window.drag(FIRST_SLIDER, -30, |_| sandbox.path(".data/halflight/unsaved").exists());
        for (path, head) in &last {
            let (text, (function, color)) = (sandbox.read(path), head.split_once('(').unwrap());
            let line = text.lines().find(|line| line.starts_with(&format!("fn {head}"))).unwrap();
            let grey = line.replace(head, &format!("{function}(given"))
                + &format!("let {color} = given.ggg;");
            sandbox.edit(path, line, &grey);
        }
        window.until(|screen| has_picture(screen) && !is_colourful(screen));
        window.input("search --name Halflight windowfocus sleep 0.3 key F12");
        let path = sandbox.path(&format!("captures/{name}-001.zip"));
        window.until(|_| path.exists());

        let capture = halflight_project::capture::Capture::read(&path).unwrap();
        let values = &capture.sources().unwrap().values;
        assert!(
            capture.state.time > 0.0
                && capture.state.pose.is_some()
                && !values.constants.is_empty()
        );
        let elsewhere = Sandbox::new(&[]);
        elsewhere.write("bug.zip", std::fs::read(path).unwrap());
        elsewhere.write("seen.png", &capture.pictures["seen.png"]);
        crate::support::assert_holds(
            &elsewhere.ok(&["replay", "bug.zip"]),
            &["same adapter", "Picture: identical"],
        );
        elsewhere.ok(&["diff", "bug.zip", "seen.png", "--tolerance", "2", "--outliers", "0.1"]);
    }
}
