//! Screenshots, videos, comparing images, and reference images.

use std::process::Command as Process;

use halflight_live::{Command, Export, Notice};

use crate::harness::{Live, scene, shader};
use crate::support::{Sandbox, assert_holds, assert_near, binary, read_png};

#[test]
fn a_screenshot_is_the_viewport_or_the_same_frame_at_another_size() {
    let sandbox = Sandbox::new(&[("a.wgsl", &shader("const A: f32 = 1.0;", "uv * A, 0, 1"))]);
    let mut live = Live::open(&sandbox, "a.wgsl");
    let shown = live.set("a::A", &[3.0]).picture.unwrap();
    for export in [
        Export::Png { size: None },
        Export::Png { size: Some([33, 7]) },
        Export::Exr { size: None },
        Export::Clipboard { size: None },
    ] {
        live.send(Command::Export(export));
        live.until(|status| status.exports_under_way == 0);
    }
    assert_eq!(read_png(&sandbox.path("captures/a-001.png")).texels.concat(), shown.bytes);
    assert_eq!(
        read_png(&sandbox.path("captures/a-002.png")).texels,
        sandbox.png(&["a.wgsl", "--size", "33x7", "--set", "A=3"]).texels
    );
    assert!(sandbox.values(&["a.wgsl", "--size", "8x8", "--set", "A=3"]).at(7, 0)[0] > 2.0);
    sandbox.ok(&["diff", "out.exr", "captures/a-001.exr"]);
    assert_eq!(live.session.take_notices().last(), Some(&Notice::Copy(shown)));
}

#[test]
fn a_video_has_each_frame_in_its_colour() {
    let sandbox = Sandbox::new(&[(
        "a.wgsl",
        &shader("#import halflight::frame::frame", "0.5 * f32(frame.index), 0.5, 0, 1"),
    )]);
    for name in ["-a b.mp4", "a.webm", "a.GIF"] {
        sandbox.ok(&[
            "render",
            "a.wgsl",
            "--size",
            "33x16",
            "--fps",
            "10",
            "--frames",
            "0..=2",
            &format!("--output={name}"),
        ]);
        let decode = "-vf crop=8:8:0:0 -f rawvideo -pix_fmt rgb24 -".split(' ');
        let decoded = Process::new("ffmpeg")
            .arg("-i")
            .arg(sandbox.path(name))
            .args(decode)
            .output()
            .expect("ffmpeg is installed")
            .stdout;
        let firsts: Vec<_> =
            decoded.chunks(8 * 8 * 3).flat_map(|frame| frame[..3].to_vec()).collect();
        assert_near(&firsts, &[0.0, 188.0, 0.0, 188.0, 188.0, 0.0, 255.0, 188.0, 0.0], 5.0);
    }
}

#[test]
fn references_catch_a_change_and_a_missing_one_fails() {
    let sandbox = scene(
        "textures.c.format = 'rgba16float'\n[[passes]]\ncolor = 'c'",
        &shader("const A = 0.5;", "select(0.0, A, uv.x < 0.5), 0.25, 0, 1"),
    );
    sandbox.write("halflight.toml", "name = 'mine'\ntest = { size = [8, 4], tolerance = 1 }");
    sandbox.ok(&["preset", "save", ".", "dark", "--set", "A=0"]);
    assert_holds(&sandbox.fails(&["test"]), &["does not exist", "--bless"]);
    sandbox.ok(&["test", "--bless"]);
    assert_eq!(read_png(&sandbox.path("tests/references/mine/dark.png")).width, 8);
    assert_holds(&sandbox.ok(&["test", "."]), &["2 passed, 0 failed"]);

    sandbox.edit("main.wgsl", "0.5;", "0.52;");
    let outcome = sandbox.run(&["test"]);
    assert_holds(&outcome.stdout, &["FAILED  mine/default", "ok      mine/dark"]);
    let heat_map = read_png(&sandbox.path("captures/failures/mine/default.diff.png"));
    assert!(
        outcome.status == 1
            && heat_map.at(0, 0) != [0, 0, 0, 255]
            && heat_map.at(7, 0) == [0, 0, 0, 255]
    );
    sandbox.ok(&["test", "--tolerance", "4"]);
    assert!(!sandbox.path("captures/failures/mine/default.diff.png").exists());
    sandbox.ok(&["test", "--outliers", "50"]);
    sandbox.ok(&["preset", "save", ".", "default", "--set", "A=1"]);
    assert_holds(
        &sandbox.run(&["test"]).stdout,
        &["FAILED  mine/default", "FAILED  mine/preset/default"],
    );
    assert_holds(&sandbox.fails(&["test", "--size", "4x4"]), &["sizes differ"]);
    assert_holds(&Sandbox::new(&[]).fails(&["test"]), &["no scene"]);
}

#[test]
fn the_built_in_scenes_match_their_references() {
    let output = Process::new(binary()).arg("test").output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    assert_holds(&String::from_utf8_lossy(&output.stdout), &["ok      cables/flat"]);
}
