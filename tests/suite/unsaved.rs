//! Values that were never saved, among presets' files and other workbenches.

use halflight_live::{Command, Options};

use crate::harness::{Live, shader};
use crate::support::Sandbox;

const MINE: &str = "presets/a/mine.json";

fn preset(constants: &str) -> String {
    format!(r#"{{"version": 1, "constants": {{{constants}}}}}"#)
}

fn project() -> Sandbox {
    let source = shader("const A = 0.0;\nconst B = 0.0;", "A + B");
    Sandbox::new(&[("a.wgsl", &source), (MINE, &preset(r#""A": 0.1"#))])
}

fn open(sandbox: &Sandbox) -> Live {
    let (preset, state_folder) = (Some("mine".into()), Some(sandbox.path(".state")));
    Live::with(sandbox, "a.wgsl", Options { preset, state_folder, ..Options::default() })
}

#[test]
fn each_of_two_workbenches_gets_its_own_back_under_the_same_preset() {
    let sandbox = project();
    let mut both = [open(&sandbox), open(&sandbox)];
    both[0].set("a::A", &[0.3]);
    both[1].set("a::B", &[0.5]);
    drop(both);
    let both = [open(&sandbox), open(&sandbox)];
    both[0].shows(0.3);
    both[1].shows(0.6);
}

#[test]
fn an_edit_to_the_preset_s_file_moves_only_the_sliders_that_it_is_about() {
    let sandbox = project();
    let mut live = open(&sandbox);
    live.set("a::A", &[0.3]);
    sandbox.write(MINE, preset(r#""A": 0.1, "B": 0.2"#));
    assert!(live.shows(0.5).outline.has_unsaved);
    sandbox.write(MINE, preset(r#""A": 0.6, "B": 0.2"#));
    assert!(!live.shows(0.8).outline.has_unsaved);
}

#[test]
fn saving_over_a_preset_that_cannot_be_read_keeps_its_text() {
    let (sandbox, typed) = (project(), preset(r#""B": 0.7,"#));
    let mut live = open(&sandbox);
    sandbox.write(MINE, &typed);
    live.send(Command::SavePreset { name: "mine".into(), with_view: false, replace: true });
    let kept = sandbox.path("presets/a/.deleted").read_dir().unwrap().next().unwrap().unwrap();
    assert_eq!(std::fs::read_to_string(kept.path()).unwrap(), typed);
    assert!(sandbox.read(MINE).contains("0.1"));
}
