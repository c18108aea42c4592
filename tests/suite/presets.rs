//! Saving and loading values, and undo.

use halflight_live::{Command, Cue, Notice, Options};
use halflight_plan::Pose;

use crate::harness::{Live, shader};
use crate::support::{Sandbox, assert_holds};

fn sandbox() -> Sandbox {
    Sandbox::new(&[(
        "a.wgsl",
        &shader(
            "const A: f32 = 0.1;\nconst TINT = vec3f(1.0);\nconst SAME = 0.0;",
            "A * TINT + SAME, 1",
        ),
    )])
}

fn save(name: &str, replace: bool) -> Command {
    Command::SavePreset { name: name.into(), with_view: false, replace }
}

fn load(name: &str) -> Command {
    Command::LoadPreset { name: Some(name.into()), keep_camera: false }
}

#[test]
fn a_saved_preset_holds_the_differences_and_loads_with_no_pipeline() {
    let sandbox = sandbox();
    let mut live = Live::open(&sandbox, "a.wgsl");
    live.set("a::TINT", &[0.5, 0.25, 0.0]);
    live.set("a::SAME", &[1.0]);
    live.set("a::SAME", &[0.0]);
    assert!(live.set("a::A", &[f64::from(0.6f32)]).outline.has_unsaved);
    assert!(!live.send(save("warm", false)).outline.has_unsaved);
    let text = "{\n  \"version\": 1,\n  \"constants\": {\n    \"a::A\": 0.6,\n    \"a::TINT\": [0.5, 0.25, 0.0]\n  }\n}\n";
    assert_eq!(sandbox.read("presets/a/warm.json"), text);
    assert_eq!(
        sandbox.values(&["a.wgsl", "--size", "1x1", "--preset", "warm"]).at(0, 0),
        [0.3, 0.15, 0.0, 1.0]
    );

    live.send(Command::LoadPreset { name: None, keep_camera: true });
    live.shows(0.1);
    live.session.take_notices();
    live.send(save("warm", false));
    live.send(save("../escape", false));
    assert!(matches!(&live.session.take_notices()[..], [Notice::Failed(_), Notice::Failed(_)]));
    assert_eq!(sandbox.read("presets/a/warm.json"), text);
    live.send(load("warm"));
    assert_eq!(live.shows(0.3).counts.pipelines, 1);
    sandbox.edit("presets/a/warm.json", "0.6", "1");
    live.shows(0.5);
}

#[test]
fn a_preset_can_hold_the_view_and_loading_can_leave_it_alone() {
    let sandbox = Sandbox::new(&[(
        "a.wgsl",
        &shader("#import halflight::frame::frame", "frame.time, frame.camera_position"),
    )]);
    let mut live = Live::open(&sandbox, "a.wgsl");
    live.session.cue(Cue::Pose(Some(Pose { position: [0.1, 2.0, 3.0], target: [0.0; 3] })));
    live.session.cue(Cue::Seek(0.5));
    live.shows(0.5);
    live.send(Command::SavePreset { name: "view".into(), with_view: true, replace: false });
    assert_holds(&sandbox.read("presets/a/view.json"), &["\"position\": [0.1, 2.0, 3.0]"]);
    assert_eq!(
        sandbox.values(&["a.wgsl", "--size", "1x1", "--preset", "view"]).at(0, 0),
        [0.5, 0.1, 2.0, 3.0]
    );
    live.session.cue(Cue::Seek(0.25));
    assert_eq!(
        live.send(Command::LoadPreset { name: Some("view".into()), keep_camera: true })
            .playback
            .state
            .time,
        0.25
    );
    assert_eq!(live.send(load("view")).playback.state.time, 0.5);
}

#[test]
fn a_constant_that_is_gone_fails_a_command_but_the_window_keeps_its_value() {
    let sandbox = sandbox();
    sandbox.write(
        "presets/a/old.json",
        "\u{feff}{\"version\": 1, \"constants\": {\r\n\"a::GONE\": 2, \"a::A\": 0.5}}",
    );
    assert_holds(
        &sandbox.fails(&["check", "a.wgsl", "--preset", "old"]),
        &["a::GONE", "old.json:2:1"],
    );
    let mut live = Live::open(&sandbox, "a.wgsl");
    live.send(load("old"));
    assert_eq!(live.shows(0.5).outline.leftovers, ["a::GONE"]);
    live.send(save("old", true));
    assert_holds(&sandbox.read("presets/a/old.json"), &["\"a::GONE\": 2"]);
}

#[test]
fn a_preset_that_cannot_be_read_says_where() {
    let sandbox = sandbox();
    for (text, message) in [
        ("{\"version\": 1,\n\"constnats\": {}}", &["did you mean `constants`", "p.json:2:"][..]),
        ("{\"version\": 2, \"more\": 1}", &["format version 2"]),
        ("{\"version\": 1,", &["p.json:1:"]),
    ] {
        sandbox.write("presets/a/p.json", text);
        assert_holds(&sandbox.fails(&["check", "a.wgsl", "--preset", "p"]), message);
    }
    assert_holds(
        &sandbox.fails(&["check", "a.wgsl", "--preset", "nothing"]),
        &["no preset `nothing`", "has: p"],
    );
}

#[test]
fn no_two_scenes_share_a_folder_of_presets() {
    let manifest = "version = 1\ntextures.c.format = 'rgba8unorm'\n[[passes]]\nshader = 'sea.wgsl'\ncolor = 'c'";
    let sandbox = Sandbox::new(&[("halflight.toml", "scenes = 'scenes'\npresets = 'looks'")]);
    let scenes = ["scenes/sea", "sea", "sea.wgsl", "x/sea", "x/sea/sea.wgsl", "x/sea.wgsl"];
    for scene in scenes {
        let is_folder = !scene.ends_with(".wgsl");
        sandbox.write(
            &if is_folder { format!("{scene}/sea.wgsl") } else { scene.to_owned() },
            shader("", "1"),
        );
        if is_folder {
            sandbox.write(&format!("{scene}/scene.toml"), manifest);
        }
    }
    let folder =
        |scene| halflight_project::Scene::at(&sandbox.path(scene), &[]).unwrap().presets.folder;
    assert_eq!(folder("scenes/sea"), sandbox.path("looks/sea"));
    assert_eq!(
        scenes.map(folder).iter().collect::<std::collections::BTreeSet<_>>().len(),
        scenes.len()
    );
}

#[test]
fn one_drag_is_one_undo_and_unsaved_values_survive_a_restart() {
    let sandbox = sandbox();
    let options = || Options { state_folder: Some(sandbox.path("state")), ..Options::default() };
    let mut live = Live::with(&sandbox, "a.wgsl", options());
    for (value, gesture) in [(0.2, 1), (0.25, 1), (0.5, 2), (0.75, 2)] {
        live.send(Command::Set { key: "a::A".into(), value: vec![value], gesture });
    }
    live.send(Command::Pin("a::TINT".into()));
    for (command, shown) in [(Command::Undo, 0.25), (Command::Undo, 0.1), (Command::Redo, 0.25)] {
        live.send(command);
        live.shows(shown);
    }
    // As after a crash: the first session has not closed, and holds no lock.
    std::fs::remove_dir_all(sandbox.path("state/open")).unwrap();
    let again = Live::with(&sandbox, "a.wgsl", options()).shows(0.25);
    assert!(again.outline.has_unsaved && again.outline.pins.contains("a::TINT"));
    assert_eq!(sandbox.values(&["a.wgsl", "--size", "1x1"]).at(0, 0)[0], 0.1);
    assert_eq!(
        halflight_project::recent::list(&sandbox.path("state")),
        [sandbox.path("a.wgsl").to_string_lossy()]
    );
}

#[test]
fn presets_are_saved_renamed_copied_and_deleted_with_nothing_lost() {
    let sandbox = sandbox();
    sandbox.ok(&[
        "preset", "save", "a.wgsl", "one", "--set", "A=0.5", "--set", "SAME=0", "--time", "2",
    ]);
    let text =
        "{\n  \"version\": 1,\n  \"constants\": {\n    \"a::A\": 0.5\n  },\n  \"time\": 2.0\n}\n";
    assert_holds(
        &sandbox.fails(&["preset", "save", "a.wgsl", "one"]),
        &["exists already", "--force"],
    );
    assert_eq!(sandbox.read("presets/a/one.json"), text);

    let mut live = Live::open(&sandbox, "a.wgsl");
    live.send(load("one"));
    live.send(Command::DuplicatePreset("one".into()));
    assert_eq!(
        live.send(Command::RenamePreset { name: "one".into(), to: "one 2".into() }).outline.presets,
        ["one", "one 2"]
    );
    let renamed =
        live.send(Command::RenamePreset { name: "one".into(), to: "first".into() }).outline;
    assert_eq!((renamed.preset.as_deref(), renamed.has_unsaved), (Some("first"), false));
    assert_eq!(live.send(Command::DeletePreset("one 2".into())).outline.presets, ["first"]);
    assert_eq!(sandbox.read("presets/a/.deleted/one 2-001.json"), text);

    live.send(Command::DrawThumbnails);
    let thumbnails = live.until(|status| !status.thumbnails.is_empty()).thumbnails;
    assert_eq!(thumbnails[&sandbox.path("presets/a/first")].bytes[0], 188);
}

#[test]
fn a_comparison_shows_both_pictures_and_lists_what_differs() {
    let sandbox = sandbox();
    sandbox.ok(&["preset", "save", "a.wgsl", "white", "--set", "A=1"]);
    let mut live = Live::open(&sandbox, "a.wgsl");
    let reds = |status: &halflight_live::Status| {
        [&status.rival_picture, &status.picture]
            .map(|picture| picture.as_ref().map(|picture| picture.bytes[0]))
    };
    live.set("a::A", &[0.0]);
    live.set("a::A", &[0.5]);
    assert_eq!(
        reds(&live.send(Command::Compare(Some(halflight_live::Reference::Before)))),
        [Some(0), Some(188)]
    );
    let status =
        live.send(Command::Compare(Some(halflight_live::Reference::Preset(Some("white".into())))));
    assert_eq!((reds(&status), status.counts.pipelines), ([Some(255), Some(188)], 1));
    assert_eq!(status.outline.contrast.as_ref().unwrap().differences, [["A", "1.0", "0.5"]]);
    sandbox.edit("a.wgsl", "A * TINT", "(1.0 - A) * TINT");
    live.until(|status| reds(status) == [Some(0), Some(188)]);
    assert_eq!(reds(&live.send(Command::Compare(None))), [None, Some(188)]);
}

#[test]
fn check_names_a_preset_that_is_broken_or_outdated() {
    let sandbox = sandbox();
    sandbox.write("presets/a/cut.json", r#"{"version": 1,"#);
    sandbox.write("presets/a/old.json", r#"{"version": 1, "constants": {"GONE": 1}}"#);
    assert_holds(&sandbox.fails(&["check", "a.wgsl"]), &["cut.json", "GONE", "the preset `old`"]);
}
