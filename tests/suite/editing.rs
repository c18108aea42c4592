//! Edits that are made in the window: shown at once, written on a save, and never lost.

use halflight_live::{Command, Draft, Options, Status};

use crate::harness::{Live, shader};
use crate::support::{Sandbox, assert_holds};

fn edit(sandbox: &Sandbox, from: &str, to: &str) -> Command {
    Command::Edit(sandbox.path("a.wgsl"), Draft { base: shader("", from), text: shader("", to) })
}

/// Whether the shader has a draft, and whether that is in conflict.
fn state(status: &Status) -> (bool, bool) {
    let source = status.outline.sources.values().find(|source| source.path.is_some()).unwrap();
    (source.has_draft, source.has_conflict)
}

#[test]
fn an_edit_shows_before_it_is_saved_and_keeps_the_files_line_ends() {
    let as_saved = |color| format!("\u{feff}{}", shader("", color).replace('\n', "\r\n"));
    let sandbox = Sandbox::new(&[("a.wgsl", &as_saved("0.25"))]);
    let mut live = Live::open(&sandbox, "a.wgsl");
    live.send(edit(&sandbox, "0.25", "0.5"));
    assert_eq!(
        (state(&live.shows(0.5)), sandbox.read("a.wgsl")),
        ((true, false), as_saved("0.25"))
    );
    assert!(live.send(edit(&sandbox, "0.25", "0.5 +")).is_stale());
    live.send(edit(&sandbox, "0.25", "1.0"));
    live.send(Command::SaveEdit(sandbox.path("a.wgsl")));
    assert_eq!(
        (state(&live.shows(1.0)), sandbox.read("a.wgsl")),
        ((false, false), as_saved("1.0"))
    );
    sandbox.write("a.wgsl", as_saved("0.125"));
    live.shows(0.125);
}

#[test]
fn where_the_file_has_changed_too_neither_version_is_lost() {
    for (keeps_mine, shown, aside) in [(true, "0.5", "0.75"), (false, "0.75", "0.5")] {
        let sandbox = Sandbox::new(&[("a.wgsl", &shader("", "0.25"))]);
        let mut live = Live::open(&sandbox, "a.wgsl");
        live.send(edit(&sandbox, "0.25", "0.5"));
        sandbox.write("a.wgsl", shader("", "0.75"));
        live.until(|status| state(status) == (true, true));
        live.shows(0.5);
        live.send(if keeps_mine { Command::SaveEdit } else { Command::DropEdit }(
            sandbox.path("a.wgsl"),
        ));
        assert_eq!(state(&live.shows(shown.parse().unwrap())), (false, false));
        assert_eq!(
            [sandbox.read("a.wgsl"), sandbox.read("a.wgsl-001.bak")],
            [shader("", shown), shader("", aside)]
        );
    }
}

#[test]
fn an_unsaved_edit_comes_back_after_a_restart_and_no_command_sees_it() {
    let sandbox = Sandbox::new(&[("a.wgsl", &shader("", "0.25"))]);
    let options =
        Options { state_folder: Some(sandbox.path(".data/halflight")), ..Options::default() };
    Live::with(&sandbox, "a.wgsl", options.clone()).send(edit(&sandbox, "0.25", "0.5"));
    assert_eq!(state(&Live::with(&sandbox, "a.wgsl", options).shows(0.5)), (true, false));
    assert_eq!(sandbox.values(&["a.wgsl", "--size=1x1"]).texels[0][0], 0.25);
}

#[test]
fn the_composed_text_has_the_values_and_layout_and_is_a_shader_with_the_same_picture() {
    let library = "const GAIN = 1.0;\nfn color(x: f32) -> f32 {\n#ifdef NO\n    gone();\n#endif\n    return GAIN * x;\n}";
    let sandbox = Sandbox::new(&[
        ("a.wgsl", &shader("#import lib::paint\nconst color = 0.25;", "paint::color(color)")),
        ("lib/paint.wgsl", library),
    ]);
    let mut live = Live::open(&sandbox, "a.wgsl");
    live.set("lib::paint::GAIN", &[3.0]);
    let text = live
        .send(Command::Compose(Some("a".into())))
        .outline
        .composed
        .clone()
        .unwrap()
        .text
        .clone();
    assert_holds(
        &text,
        &["const GAIN = 3.0;", "fn paint_color(x: f32) -> f32 {\n    return GAIN * x;\n}"],
    );
    sandbox.write(
        "whole.wgsl",
        text.split_once("===== Fragment stage").unwrap().1.split_once('\n').unwrap().1,
    );
    assert_eq!(sandbox.values(&["whole.wgsl", "--size=1x1"]).texels[0][0], 0.75);
}
