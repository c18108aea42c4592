//! A capture comes from a stranger.

use crate::captures::{Entries, replace_in, unzip, zipped};
use crate::harness::{scene, shader};
use crate::support::{Sandbox, assert_holds};

/// A folder with files that a capture must not see, and the entries of a harmless capture.
fn setting() -> (Sandbox, Entries) {
    let source =
        shader("@group(0) @binding(0) var t: texture_2d<f32>;", "textureLoad(t, vec2i(), 0) + 0.0");
    let author = scene(
        "textures = { c.format = 'rgba8unorm', t.format = 'r8unorm' }\n[[passes]]\ncolor = 'c'",
        &source,
    );
    author.ok(&["capture", ".", "-o", "a.zip", "--size", "2x2"]);
    let reader =
        Sandbox::new(&[("mine.wgsl", "const PRIVATE = 1.0;"), ("halflight.toml", "lib = '.'")]);
    image::GrayImage::from_pixel(1, 1, image::Luma([255])).save(reader.path("mine.png")).unwrap();
    (reader, unzip(&author.path("a.zip")))
}

#[test]
fn it_sees_no_file_outside_itself() {
    let (sandbox, entries) = setting();
    let [module, image] =
        ["mine.wgsl", "mine.png"].map(|name| sandbox.path(name).display().to_string());
    let main = "sources/project/main.wgsl";
    let mut cases = vec![
        (main, "+ 0.0", "+ mine::PRIVATE".to_owned()),
        (main, "+ 0.0", "+ halflight::stage::SHADOW_OFFSET".to_owned()),
    ];
    for path in [module.as_str(), "../mine.wgsl", "../../mine.wgsl"] {
        cases.push((main, "+ 0.0", format!("+ \"{path}\"::PRIVATE")));
    }
    for path in [image.as_str(), "mine.png", "../../mine.png"] {
        cases.push((
            "sources/project/scene.toml",
            "t.format = 'r8unorm'",
            format!("t.file = '{path}'"),
        ));
        cases.push((
            "capture.json",
            "\"constants\": {}",
            format!("\"assets\": {{\"t\": \"{path}\"}}"),
        ));
    }
    for (name, old, new) in cases {
        let mut entries = entries.clone();
        replace_in(&mut entries, name, old, &new);
        sandbox.write("bug.zip", zipped(&entries));
        let stderr = sandbox.fails(&["render", "bug.zip", "-o", "out.png"]);
        assert!(
            ["cannot find", "does not exist", "leads outside"]
                .iter()
                .any(|why| stderr.contains(why)),
            "{new}: {stderr}"
        );
    }
    // What the reader puts in is the reader's own choice.
    sandbox.write("bug.zip", zipped(&entries));
    assert_eq!(sandbox.png(&["bug.zip", "--asset", "t=mine.png"]).at(0, 0)[0], 255);
}

#[test]
fn one_that_is_unsafe_damaged_too_large_or_too_new_is_refused() {
    let (sandbox, entries) = setting();
    let whole = zipped(&entries);
    let with_entry = |name: &str| {
        zipped(&entries.clone().into_iter().chain([(name.to_owned(), b"x".to_vec())]).collect())
    };
    let with_index = |old, new| {
        let mut entries = entries.clone();
        replace_in(&mut entries, "capture.json", old, new);
        zipped(&entries)
    };
    let mut linked = zip::ZipWriter::new_append(std::io::Cursor::new(whole.clone())).unwrap();
    linked
        .add_symlink(
            "sources/project/link.wgsl",
            "../../mine.wgsl",
            zip::write::SimpleFileOptions::default(),
        )
        .unwrap();
    // The last entry's unpacked size, in the central directory.
    let size_at = whole.windows(4).rposition(|bytes| bytes == b"PK\x01\x02").unwrap() + 24;
    let with_size =
        |size: u32| [&whole[..size_at], &size.to_le_bytes(), &whole[size_at + 4..]].concat();
    for (bytes, why) in [
        (with_entry("sources/project/../../../evil"), "outside"),
        (with_entry(&sandbox.path("evil").to_string_lossy()), "outside"),
        (with_entry("sources/project/.git/config"), "outside"),
        (with_entry("sources\\..\\..\\evil"), "outside"),
        (linked.finish().unwrap().into_inner(), "is a link"),
        (with_index("\"project\"", "\"../..\""), "leads outside"),
        (with_index("{\n  \"version\": 1", "{\"version\": 2"), "format version 2"),
        (with_index("\"fps\": 60.0", "\"fps\": 0"), "out of range"),
        (whole[..whole.len() / 2].to_vec(), "not a whole zip"),
        (with_size(3 << 30), "over the limit"),
        (with_size(5), "as a capture"),
    ] {
        sandbox.write("bug.zip", bytes);
        assert_holds(&sandbox.fails(&["new", "deep/unpacked", "--from", "bug.zip"]), &[why]);
        assert!(!sandbox.path("deep").exists() && !sandbox.path("evil").exists());
    }
}
