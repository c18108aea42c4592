//! The bars and panels around the viewport.

use eframe::egui::{Key, Modifiers};
use halflight_plan::PassMode;

use super::{MAIN, Window};
use crate::ui::dock::Tab;

#[test]
fn a_constant_is_typed_searched_for_reset_and_leads_to_its_line() {
    let mut window = Window::open();
    window.shows(188);
    window.click("LEVEL");
    window.harness.event(eframe::egui::Event::Text("1".into()));
    window.press(Modifiers::NONE, Key::Enter);
    window.shows(255);
    window.click("Reset all values");
    window.shows(188);
    window.click("Constant LEVEL");
    window.sees("Source text");
    window.node("Source text").type_text("MY_");
    window.sees("`LEVEL` is not defined");
    window.type_into("Search the constants", "nothing");
    window.sees("No constant matches");
}

#[test]
fn a_pass_lists_what_it_uses_and_is_muted_or_made_a_wireframe() {
    let mut window = Window::open();
    window.click("Pass under");
    window.until("a preview", |window| window.status().previews.contains_key("color"));
    window.click("under writes color");
    window.shows(137);
    window.click("Close the panel");
    window.shows(188);
    window.node("Pass over").hover();
    window.click("Mute over");
    window.shows(137);
    window.click("Wireframe of over");
    window.until("a wireframe", |window| {
        window.status().outline.passes[2].mode == Some(PassMode::Wireframe)
    });
    window.click("Undo (Ctrl+Z)");
    window.click("Undo (Ctrl+Z)");
    window.shows(188);
}

#[test]
fn a_problem_leads_to_its_line_and_the_status_line_says_that_the_picture_is_stale() {
    let mut window = Window::open();
    window.sees("Current");
    std::fs::write(window.path("main.wgsl"), MAIN.replace("= x;", "= y;")).unwrap();
    window.sees("Stale: this is the last good picture");
    window.click("main.wgsl:4:18");
    window.sees("Line 4: `y` is not defined");
}

#[test]
fn the_palette_runs_actions_and_the_top_bar_steps_time() {
    let mut window = Window::open();
    window.click("Next frame");
    window.until("frame 1", |window| window.status().playback.state.index() == 1);
    window.press(Modifiers::COMMAND, Key::K);
    window.type_into("Type a command", "target DOT");
    assert!(window.has("Show the target dots") && !window.has("Show the target color"));
    window.press(Modifiers::NONE, Key::Enter);
    window.sees("[2] | (0.5, 0.5) | 20");
    assert!(!window.has("Type a command"));
}

#[test]
fn the_layout_is_remembered_and_can_be_reset() {
    let mut window = Window::open();
    window.click("Browse the library");
    window.click("Passes");
    window.click("Scale 100% (auto)");
    window.click("50%");
    let Window { harness, folder } = window;
    drop(harness);
    let mut window = Window::on(halflight_project::Scene::at(folder.path(), &[]).unwrap(), folder);
    window.sees("Search the library");
    let layout = &window.harness.state().layout;
    assert_eq!(
        (layout.tab, layout.render_scale, window.has("Pass under")),
        (Some(Tab::Library), Some(0.5), false)
    );
    window.click("Search the commands");
    window.type_into("Type a command", "layout");
    window.click("Reset the layout");
    window.sees("Pass under");
    assert!(!window.has("Search the library"));
}

#[test]
fn the_picture_follows_a_change_of_display_scale() {
    let mut window = Window::with_viewport(None);
    window.shows(188);
    let width = |window: &Window| window.status().picture.unwrap().size[0];
    let before = width(&window);
    let display = window.harness.input_mut().viewports.values_mut().next().unwrap();
    display.native_pixels_per_point = Some(2.0);
    window.until("twice the pixels", |window| width(window).abs_diff(2 * before) < 8);
    window.shows(188);
}
