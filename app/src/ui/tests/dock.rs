//! The panels that look inside the frame.

use eframe::egui::{self, Key, Modifiers};
use halflight_project::Scene;

use super::{MAIN, Window};

impl Window {
    /// Clicks the picture, so many pixels right of its middle.
    fn pick(&mut self, right: f32) {
        let at = self.node("Picture").rect().center() + egui::vec2(right, 0.0);
        self.harness.hover_at(at);
        for pressed in [true, false] {
            let (button, modifiers) = (egui::PointerButton::Primary, Modifiers::NONE);
            self.harness.event(egui::Event::PointerButton { pos: at, button, pressed, modifiers });
        }
    }
}

#[test]
fn the_target_panel_counts_nans_and_chooses_a_channel_a_range_and_a_moment() {
    let mut window = Window::open();
    window.click("Inspect a target");
    window.sees("512 NaN");
    window.sees("Histogram from 0.25 to 0.5");
    window.click("Fit");
    window.shows(255);
    window.click("From 0 to 1");
    window.click("G");
    window.shows(137);
    window.click("G");
    window.click("Moment");
    window.click("After under");
    window.sees("No NaN or infinity");
    window.click("Shown target");
    window.click("dots");
    window.sees("[1] | (0.5, 0.5) | 10");
}

#[test]
fn the_trace_panel_has_a_clicked_pixels_values_and_shows_one_over_the_picture() {
    let mut window = Window::open();
    window.click("Trace a pixel");
    window.sees("Click a pixel");
    window.pick(0.0);
    window.sees("under left color at (0.25");
    window.click("sum ×2 = 0.25; 0.5");
    window.sees("#2 = 0.5");
    window.click("Show uv over the picture");
    window.sees("Showing uv");
    window.until("the value", |window| {
        window
            .status()
            .look
            .is_some_and(|look| look.at([16, 8]) == Some(vec![16.5 / 64.0, 8.5 / 32.0]))
    });
    window.click("Showing uv");
    window.shows(188);

    window.pick(28.0);
    window.sees("The first NaN is return in main::root, line 5");
    window.click("Trace that function");
    window.sees("return = NaN");
    window.click("under left color");
    window.sees("return = (0.25, 0.25, 0.25, 0.25)");

    window.click("What is traced");
    window.click("Invocation");
    window.click("Traced pass");
    window.click("seed");
    window.node("Invocation x").set_value_accesskit(2.0);
    window.sees("age = 20");
}

#[test]
fn the_cost_panel_has_times_memory_and_what_an_edit_did() {
    let mut window = Window::open();
    window.click("See the cost of each pass");
    ["each frame", "under: ", "over: ", "color: 32.0 KiB"]
        .into_iter()
        .for_each(|label| window.sees(label));
    assert!(!window.has("% from "));
    std::fs::write(window.path("main.wgsl"), MAIN.replace("sum * across", "sin(sum)")).unwrap();
    window.sees("% from ");
}

#[test]
fn the_source_panel_previews_finds_undoes_saves_and_settles_a_conflict() {
    let mut window = Window::open();
    let on_disk = |window: &Window| std::fs::read_to_string(window.path("main.wgsl")).unwrap();
    let retype = |window: &mut Window, text: &str| {
        window.click("Source text");
        window.press(Modifiers::COMMAND, Key::A);
        window.node("Source text").type_text(text);
    };
    let bright = MAIN.replace("= 0.5;", "= 1.0;");
    window.click("Edit the source");
    window.type_into("Find", "SQUARE");
    window.sees("1 of 2");
    window.click("Next match");
    window.sees("2 of 2");
    retype(&mut window, &bright);
    window.shows(255);
    window.press(Modifiers::COMMAND, Key::Z);
    window.shows(188);
    retype(&mut window, &bright);
    window.shows(255);
    assert_eq!(on_disk(&window), MAIN);
    window.press(Modifiers::COMMAND, Key::S);
    window.until("the save", |window| on_disk(window) == bright);

    retype(&mut window, MAIN);
    window.shows(188);
    std::fs::write(window.path("main.wgsl"), MAIN.replace("= 0.5;", "= 0.25;")).unwrap();
    window.click("Take the disk's");
    window.shows(137);
    assert!(window.node("Source text").value().unwrap().contains("= 0.25;"));
    assert_eq!(std::fs::read_to_string(window.path("main.wgsl-001.bak")).unwrap(), MAIN);

    window.click("Composed pass");
    window.click("over");
    window.until("the composed text", |window| window.status().outline.composed.is_some());
    assert!(window.node("Source text").value().unwrap().contains("// halflight::fullscreen"));
}

#[cfg(unix)]
#[test]
fn a_click_on_a_constant_opens_the_users_own_editor_at_its_line() {
    let mut window = Window::open();
    let layout = &mut window.harness.state_mut().layout;
    (layout.editor, layout.prefers_own_editor) = ("touch {file}.{line}.{column}".to_owned(), true);
    window.click("Constant LEVEL");
    window.until("the command", |window| window.path("main.wgsl.2.7").exists());
    assert!(!window.has("Source text"));
}

#[test]
fn a_built_in_file_offers_a_project_to_edit_it_in() {
    let scene = Scene::open("builtin:emissives", &[], &crate::PRESETS).unwrap();
    let mut window = Window::on(scene, tempfile::tempdir().unwrap());
    window.click("Edit the source");
    window.click("Make a project to edit it in");
    window.click("An empty or new folder");
    window.press(Modifiers::COMMAND, Key::A);
    let folder = window.path("mine");
    window.node("An empty or new folder").type_text(folder.to_str().unwrap());
    window.click("Make it");
    window.sees("Open in my own editor");
    assert!(folder.join("scene.toml").is_file() && window.status().outline.name == "mine");
}

#[test]
fn the_library_panel_finds_a_function_and_copies_its_import() {
    let mut window = Window::open();
    window.click("Browse the library");
    window.type_into("Search the library", "reinhard");
    window.sees("Reinhard et al.");
    assert!(!window.has("halflight::bloom"));
    window.node("Copy #import halflight::tonemap::reinhard").click();
    window.harness.step();
    let copied = egui::OutputCommand::CopyText("#import halflight::tonemap::reinhard".to_owned());
    assert!(window.harness.output().platform_output.commands.contains(&copied));
    window.click("Read the source of reinhard");
    assert!(window.node("Source text").value().unwrap().contains("fn reinhard"));
}
