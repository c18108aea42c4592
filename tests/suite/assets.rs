//! Image files as textures.

use halflight_live::Command;
use halflight_project::images::encode_exr;

use crate::harness::{Live, scene, shader};
use crate::support::{Sandbox, assert_holds, assert_near};

const LOAD: &str = "@group(0) @binding(0) var picture: texture_2d<f32>;";

fn write_grey(
    sandbox: &Sandbox,
    path: &str,
    [width, height]: [u32; 2],
    grey: impl Fn(u32, u32) -> u8,
) {
    std::fs::create_dir_all(sandbox.path(path).parent().unwrap()).unwrap();
    image::GrayImage::from_fn(width, height, |x, y| image::Luma([grey(x, y)]))
        .save(sandbox.path(path))
        .unwrap();
}

#[test]
fn each_kind_of_file_is_read_in_its_colour_space() {
    let sandbox = scene("", &shader(LOAD, "textureLoad(picture, vec2i(0, 1), 0)"));
    write_grey(&sandbox, "a.png", [2, 2], |_, y| 188 * y as u8);
    write_grey(&sandbox, "a.JPG", [8, 8], |_, _| 188);
    image::ImageBuffer::from_pixel(2, 2, image::Luma([48191u16]))
        .save(sandbox.path("deep.png"))
        .unwrap();
    image::Rgb32FImage::from_pixel(2, 2, image::Rgb([6.0; 3])).save(sandbox.path("a.hdr")).unwrap();
    sandbox.write("a.exr", encode_exr([1, 2], [[0.0; 4], [-7.5; 4]].into_iter()).unwrap());
    for (keys, expected) in [
        ("file = 'a.png'", 0.503),
        ("file = 'a.png', color_space = 'linear'", 188.0 / 255.0),
        ("file = 'a.png', format = 'r16float'", 188.0 / 255.0),
        ("file = 'a.png', format = 'r16float', color_space = 'srgb'", 0.503),
        ("file = 'a.JPG'", 0.503),
        ("file = 'deep.png'", 0.5),
        ("file = 'a.hdr'", 6.0),
        ("file = 'a.exr'", -7.5),
    ] {
        sandbox.write("scene.toml", format!("version = 1\ntextures = {{ c.format = 'rgba32float', picture = {{ {keys} }} }}\n[[passes]]\nshader = 'main.wgsl'\ncolor = 'c'"));
        assert_near(&sandbox.values(&[".", "--size", "1x1"]).at(0, 0)[..1], &[expected], 0.002);
    }
}

#[test]
fn a_file_fills_layers_and_gets_its_mips() {
    let sandbox = scene(
        "samplers.plain = {}\n[textures]\nc.format = 'rgba32float'\npicture = { file = 'split.png' }
        sky = { file = 'strip.png', dimension = 'cube', color_space = 'linear' }
        fog = { file = 'strip.png', dimension = '3d', color_space = 'linear' }
        ids = { file = 'strip.png', layers = 6, format = 'r32uint' }\n[[passes]]\ncolor = 'c'",
        &shader(
            &format!("{LOAD} @group(0) @binding(1) var sky: texture_cube<f32>; @group(0) @binding(2) var fog: texture_3d<f32>;
            @group(0) @binding(3) var ids: texture_2d_array<u32>; @group(0) @binding(4) var plain: sampler;"),
            "textureLoad(picture, vec2i(), 2).r, textureSampleLevel(sky, plain, vec3f(0, -1, 0), 0).r, textureLoad(fog, vec3i(0, 0, 4), 0).r, f32(textureLoad(ids, vec2i(), 5, 0).r)",
        ),
    );
    write_grey(&sandbox, "split.png", [4, 4], |x, _| if x < 2 { 0 } else { 255 });
    write_grey(&sandbox, "strip.png", [2, 12], |_, y| 51 * (y / 2) as u8);
    assert_near(&sandbox.values(&[".", "--size", "1x1"]).at(0, 0), &[0.5, 0.6, 0.8, 255.0], 0.005);
}

#[test]
fn a_dump_takes_the_place_of_a_bake_or_a_depth_texture() {
    let sandbox = scene(
        "output = 'c'\ntextures = { c.format = 'rgba32float', picture.format = 'r16float', shadow.format = 'depth32float' }
        [[passes]]\nfragment = 'bake'\ncolor = 'picture'\ndepth = 'shadow'\n[[passes]]\nfragment = 'main'\ncolor = 'c'",
        &shader(
            &format!("{LOAD} @group(0) @binding(1) var shadow: texture_depth_2d;\n@fragment fn bake() -> @location(0) f32 {{ return 2.0; }}"),
            "textureLoad(picture, vec2i(), 0).r, textureLoad(shadow, vec2i(), 0), vec2f(textureDimensions(shadow))",
        ),
    );
    write_grey(&sandbox, "dump.png", [1, 1], |_, _| 51);
    let depth =
        exr::prelude::SpecificChannels::build().with_channel("Z").with_pixel_fn(|_| (0.625f32,));
    exr::prelude::WritableImage::write(&exr::prelude::Image::from_channels((3, 5), depth))
        .to_file(sandbox.path("z.exr"))
        .unwrap();
    let with = |flags: &[&str]| sandbox.values(&[&[".", "--size", "2x1"], flags].concat()).at(0, 0);
    assert_eq!(with(&[]), [2.0, 0.0, 2.0, 1.0]);
    assert_near(&with(&["--asset", "picture=dump.png"]), &[0.2, 0.0, 2.0, 1.0], 0.001);
    assert_eq!(with(&["--asset", "shadow=z.exr"]), [2.0, 0.625, 3.0, 5.0]);
    assert_holds(
        &sandbox.fails(&["check", ".", "--asset", "pitcure=dump.png"]),
        &["did you mean `picture`"],
    );
    assert_holds(
        &sandbox.fails(&["check", ".", "--asset", "picture=main.wgsl"]),
        &["not a PNG, JPEG, HDR, EXR or PCX"],
    );
}

#[test]
fn a_lone_shader_has_a_checker_until_it_is_given_a_file_which_is_watched() {
    let (sandbox, outside) = (
        Sandbox::new(&[("a.wgsl", &shader(LOAD, "textureLoad(picture, vec2i(uv * 256.0), 0)"))]),
        Sandbox::new(&[]),
    );
    let mut live = Live::open(&sandbox, "a.wgsl");
    let status = live.session.status();
    let bytes = &status.picture.as_ref().unwrap().bytes;
    assert!(bytes[0] != bytes[4] && bytes[0] == bytes[8] && !status.is_stale());
    assert_eq!(
        (&status.outline.stand_ins[..], status.outline.diagnostics.len()),
        (&["picture".to_owned()][..], 1)
    );

    write_grey(&outside, "b.png", [256, 256], |_, _| 188);
    live.send(Command::Asset(
        "picture".into(),
        Some(outside.path("b.png").to_string_lossy().into()),
    ));
    assert!(live.shows(0.5).outline.diagnostics.is_empty());
    write_grey(&outside, "b.png", [256, 256], |_, _| 255);
    live.shows(1.0);

    // A preset holds only paths within the project, so the file is copied in.
    live.send(Command::SavePreset { name: "white".into(), with_view: false, replace: false });
    drop(outside);
    assert_holds(&sandbox.read("presets/a/white.json"), &["\"picture\": \"presets/a/assets/"]);
    assert_eq!(sandbox.png(&["a.wgsl", "--size", "1x1", "--preset", "white"]).at(0, 0), [255; 4]);
}
