//! The manual is true: its tutorial runs, and its schemas are current.

use std::path::PathBuf;

use crate::support::{Sandbox, read_png};

fn doc(path: &str) -> PathBuf {
    PathBuf::from("docs").join(path)
}

/// Follows the tutorial: writes each file that it gives, and runs each command.
#[test]
fn the_tutorial_ends_in_a_shadowed_scene() {
    let sandbox = Sandbox::new(&[]);
    let text = std::fs::read_to_string(doc("tutorial.md")).unwrap();
    let parts: Vec<_> = text.split("```").collect();
    for [prose, block] in parts.as_chunks().0 {
        let (language, code) = block.split_once('\n').unwrap();
        let named =
            |verb: &str| prose.rsplit_once(verb).map(|(_, rest)| rest.split('`').next().unwrap());
        match (language, named("Write `"), named("Add to `")) {
            ("sh", ..) => code.lines().for_each(|line| {
                let words = line.split('\'').enumerate().flat_map(|(i, part)| {
                    if i % 2 == 1 { vec![part] } else { part.split_whitespace().collect() }
                });
                sandbox.ok(&words.skip(1).collect::<Vec<_>>());
            }),
            (_, Some(file), _) => sandbox.write(file, code),
            (_, _, Some(file)) => sandbox.write(file, format!("{}\n{code}", sandbox.read(file))),
            _ => panic!("this block belongs to no file:\n{code}"),
        }
    }
    let [first, larger, flat, lit, unshadowed] =
        ["step1", "larger", "step3", "step4", "unshadowed"]
            .map(|name| read_png(&sandbox.path(&format!("{name}.png"))));
    assert!(first.at(180, 40)[0] < 50 && larger.at(180, 40)[0] > 200);
    assert_eq!(flat.at(640, 330), first.at(180, 180));
    let is_ground = |texel: &[u8; 4]| texel[0] == texel[2];
    let darkened = lit
        .texels
        .iter()
        .zip(&unshadowed.texels)
        .filter(|(a, b)| is_ground(a) && a[0] + 40 < b[0])
        .count();
    assert!((3_000..40_000).contains(&darkened), "{darkened} texels of ground are in shadow");
}

/// With `HALFLIGHT_BLESS` set, it writes the page first.
fn assert_current(page: &str, text: &str) {
    let path = doc(page);
    if std::env::var_os("HALFLIGHT_BLESS").is_some() {
        std::fs::write(&path, text).unwrap();
    }
    let is_current = std::fs::read_to_string(&path).is_ok_and(|stored| stored == text);
    assert!(is_current, "{} is out of date; run `just bless`", path.display());
}

#[test]
fn the_published_schemas_are_current() {
    let schemas = [
        ("scene", schemars::schema_for!(halflight_plan::manifest::Manifest)),
        ("project", schemars::schema_for!(halflight_project::ProjectFile)),
        ("preset", schemars::schema_for!(halflight_project::Preset)),
    ];
    for (name, schema) in schemas {
        assert_current(&format!("schema/{name}.json"), &format!("{:#}\n", schema.as_value()));
    }
}

#[test]
fn the_library_reference_is_current() {
    let head = "# Library reference\n\n`just bless` writes this page from the doc comments of [the library](library.md).";
    assert_current(
        "reference.md",
        &format!("{head}\n\n{}", halflight_live::library::reference("")),
    );
}
