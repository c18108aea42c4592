//! Files as people, their editors and their version control really save them.

use std::fs;

use halflight_live::Command;
use proptest::prelude::*;

use crate::harness::{Live, seeded, shader};
use crate::support::{Sandbox, assert_holds};

const MANIFEST: &str = "version = 1 # größer\n[textures]\nc = { format = 'rgba32float' }\n[[passes]]\nshader = 'MAIN'\ncolor = 'c'\n";
const PRESET: &str = "{\n  \"constants\": { \"GAIN\": 2 },\n  \"version\": 1\n}\n";

#[test]
fn marks_line_ends_tabs_and_odd_names_change_nothing() {
    let languages = [
        ("Ä b.WGSL", shader("#import \"teil ö/k.WGSL\"::K // ✓\nconst GAIN = 1.0;", "GAIN * K"), "k.WGSL", "// é\nconst K = 0.25;\n"),
        ("Ä b.WESL", shader("import package::k::K; // ✓\n@if(true)\nconst GAIN = 1.0;", "GAIN * K"), "../k.WESL", "// é\nconst K = 0.25;\n"),
        ("Ä b.Frag", "#include \"teil ö/k.GLSL\" // ✓\n#define GAIN \\\n 1.0\nvoid main() { gl_FragColor = vec4(GAIN * K); }\n".into(), "k.GLSL", "// é\n#define K 0.25\n"),
    ];
    let ways: [fn(&str) -> String; 4] = [
        |text| format!("\u{feff}{text}"),
        |text| text.replace('\n', "\r\n"),
        |text| text.replace('\n', "\r"),
        |text| text.replace(" = ", "\t=\t").trim_end().to_owned(),
    ];
    for ((main, source, part, constant), way) in
        languages.iter().flat_map(|it| ways.map(|way| (it, way)))
    {
        let sandbox = Sandbox::new(&[
            ("mein Ort/halflight.toml", &way("version = 1 # ✓\nname = 'ß'\n")),
            ("mein Ort/scene.toml", &way(&MANIFEST.replace("MAIN", main))),
            ("mein Ort/presets/ß/hell.json", &way(PRESET)),
            (&format!("mein Ort/{main}"), &way(source)),
            (&format!("mein Ort/teil ö/{part}"), &way(constant)),
        ]);
        std::os::unix::fs::symlink("mein Ort", sandbox.path("link")).unwrap();
        assert_eq!(
            sandbox.values(&["link", "--preset=hell", "--size=1x1"]).at(0, 0)[0],
            0.5,
            "{main}"
        );
    }
}

#[test]
fn utf_16_is_named_with_or_without_its_mark() {
    let sandbox = Sandbox::new(&[]);
    for mark in ["\u{feff}", ""] {
        sandbox.write(
            "a.glsl",
            Vec::from_iter(
                format!("{mark}void main() {{}}").encode_utf16().flat_map(u16::to_le_bytes),
            ),
        );
        assert_holds(&sandbox.fails(&["check", "a.glsl"]), &["a.glsl is not UTF-8 text"]);
    }
}

#[test]
fn a_read_only_project_opens_and_is_never_written() {
    let sandbox = Sandbox::new(&[("a.wgsl", &shader("const A = 0.25;", "A"))]);
    fs::set_permissions(
        sandbox.path("a.wgsl"),
        std::os::unix::fs::PermissionsExt::from_mode(0o444),
    )
    .unwrap();
    let mut live = Live::open(&sandbox, "a.wgsl");
    live.set("a::A", &[0.5]);
    live.send(Command::WriteToSource(None));
    assert_holds(&format!("{:?}", live.session.take_notices()), &["read-only"]);
    live.shows(0.5);
    assert_eq!(
        (sandbox.path("").read_dir().unwrap().count(), sandbox.read("a.wgsl").contains("0.25")),
        (1, true)
    );
}

#[test]
fn editors_litter_and_branch_switches_end_on_what_is_on_disk() {
    let sum = Vec::from_iter((0..100).map(|n| format!("parts::m{n}::V"))).join(" + ");
    let sandbox = Sandbox::new(&[]);
    let check_out = |folder: &str, value: f64| {
        sandbox.write(&format!("{folder}/a.wgsl"), shader("", &sum));
        for n in 0..100 {
            let path = format!("{folder}/parts/m{n}.wgsl");
            let _ = fs::remove_file(sandbox.path(&path));
            sandbox.write(&path, format!("const V = {:?};", value / 100.0));
        }
    };
    check_out("work", 0.1);
    let live = Live::open(&sandbox, "work/a.wgsl");
    let pictures = live.shows(0.1).counts.pictures;
    for name in [
        ".m1.wgsl.swp",
        "m1.wgsl~",
        "#m1.wgsl#",
        ".#m1.wgsl",
        "4913",
        "m1.wgsl.bak",
        "m1 copy.wgsl",
    ] {
        sandbox.write(
            &format!("work/parts/{name}"),
            b"#define_import_path parts::m1\n\xff const V = 9.0;",
        );
    }
    check_out("work", 0.3);
    assert!(live.shows(0.3).counts.pictures > pictures);
    check_out("next", 0.5);
    fs::rename(sandbox.path("work"), sandbox.path("old"))
        .and_then(|()| fs::rename(sandbox.path("next"), sandbox.path("work")))
        .unwrap();
    live.shows(0.5);
    fs::remove_dir_all(sandbox.path("work")).unwrap();
    live.until(|status| status.is_stale());
    check_out("work", 0.7);
    live.shows(0.7);

    // As when it is a shell's current folder.
    let _held = ["work", "work/parts"].map(|folder| fs::File::open(sandbox.path(folder)).unwrap());
    check_out("next", 0.2);
    fs::remove_dir_all(sandbox.path("work")).unwrap();
    fs::rename(sandbox.path("next"), sandbox.path("work")).unwrap();
    live.shows(0.2);
    check_out("work", 0.9);
    live.shows(0.9);
}

#[test]
fn a_slider_s_value_outlives_its_constant_s_renaming_removal_and_change_of_type() {
    let sandbox = Sandbox::new(&[("a.wgsl", &shader("const A = 0.1;", "A"))]);
    let mut live = Live::open(&sandbox, "a.wgsl");
    live.set("a::A", &[0.5]);
    for (declaration, color, shown) in [("const B = 0.2;", "B", 0.2), ("", "0.3", 0.3)] {
        sandbox.write("a.wgsl", shader(declaration, color));
        assert_eq!(live.shows(shown).outline.leftovers, ["a::A"]);
    }
    sandbox.write("a.wgsl", shader("const A = 0.1;", "A"));
    assert!(live.shows(0.5).outline.leftovers.is_empty());
    sandbox.write("a.wgsl", shader("const A = vec2(0.7, 0.0);", "A.x"));
    live.shows(0.7);
    let undone = live.send(Command::Undo);
    assert_eq!(
        (undone.is_stale(), &undone.outline.leftovers[..]),
        (false, &["a::A".to_owned()][..])
    );
}

const VALUES: &str = "struct S { n: i32, on: bool }\nconst F: f32 = 0.0;\nconst U = vec2u();\nconst T = array(S(), S());";

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn presets_and_captures_give_back_what_went_in(float in prop::num::f32::NORMAL, whole: [u32; 2], signed: i32, flag: bool, frame in 0..9999u32, name in "\\PC{1,12}") {
        let sandbox = Sandbox::new(&[("a.wgsl", &shader(VALUES, "F, f32(U.x ^ U.y), f32(T[1].n), f32(T[0].on)"))]);
        let table = serde_json::json!([{ "n": 0, "on": flag }, { "n": signed, "on": false }]);
        let flags = [format!("--set=F={float:e}"), format!("--set=U={},{}", whole[0], whole[1]), format!("--set=T={table}"), format!("--time={}", f64::from(frame) / 60.0)];
        let flags = Vec::from_iter(flags.iter().map(String::as_str));
        let name = format!("p{}x", name.replace(|c: char| !c.is_alphanumeric(), "-"));
        sandbox.ok(&[&["preset", "save", "a.wgsl", &name], &flags[..]].concat());
        sandbox.ok(&["capture", "a.wgsl", "--preset", &name, "--size=1x1", "-o=a.zip"]);
        sandbox.ok(&["new", "copy", "--from=a.zip"]);
        let values = |call: &[&str]| Vec::from_iter(sandbox.json(&[&["constants", "--json"], call].concat()).as_array().unwrap().iter().map(|it| it["value"].clone()));
        let given = values(&[&["a.wgsl"], &flags[..]].concat());
        prop_assert_eq!((given[0].as_f64().unwrap() as f32, &given[1], &given[2]), (float, &serde_json::json!(whole), &table));
        for call in [&["a.wgsl", "--preset", &name][..], &["a.zip"], &["copy"]] {
            prop_assert_eq!(&values(call), &given);
        }
        prop_assert_eq!(halflight_project::capture::Capture::read(&sandbox.path("a.zip")).unwrap().state.index(), u64::from(frame));
    }
}
