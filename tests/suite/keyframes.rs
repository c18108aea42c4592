//! MDL and MD2 models.

use std::path::PathBuf;

use halflight_live::{Job, Options};
use halflight_plan::asset::DIRECTIONS;
use halflight_project::Scene;
use proptest::prelude::*;

use crate::harness::{scene, seeded};
use crate::support::{Sandbox, assert_holds, assert_near};

/// Stores each vertex's position, normal, uv and directions in `seen`, and draws the skin.
const RECORDER: &str = "#import halflight::mesh::{Vertex, base_color}
    @group(0) @binding(0) var<storage, read_write> seen: array<array<f32, 11>, 3>;
    struct Out { @builtin(position) pixel: vec4f, @location(0) uv: vec2f }
    @vertex fn vertex(v: Vertex, @location(9) directions: vec3f, @builtin(vertex_index) i: u32) -> Out {
        seen[i] = array(v.position.x, v.position.y, v.position.z, v.normal.x, v.normal.y, v.normal.z, v.uv.x, v.uv.y, directions.x, directions.y, directions.z);
        return Out(vec4f(v.position.xy, 0.5, 1.0), v.uv);
    }
    @fragment fn fragment(in: Out) -> @location(0) vec4f { return base_color(in.uv, in.uv, vec4f(1)); }";

fn recorder(file: &str, bytes: &[u8], keys: &str) -> Sandbox {
    let manifest = format!(
        "buffers.seen.history = false\ntextures.c.format = 'rgba32float'
        meshes.m = {{ file = '{file}'{keys} }}\n[[passes]]\ncolor = 'c'\ncull = 'back'\ndraw.mesh = 'm'"
    );
    let sandbox = scene(&manifest, RECORDER);
    sandbox.write(file, bytes);
    sandbox
}

fn vertices(sandbox: &Sandbox, time: &str) -> Vec<[f32; 11]> {
    bytemuck::pod_collect_to_vec(&sandbox.raw(&[
        ".",
        "--size=4x4",
        "--target=seen",
        "--time",
        time,
    ]))
}

fn color(sandbox: &Sandbox) -> [f32; 4] {
    sandbox.values(&[".", "--size=1x1"]).texels[0]
}

fn integers(numbers: &[i32]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
}

fn floats(numbers: &[f32]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
}

fn padded(text: &str, length: usize) -> Vec<u8> {
    text.bytes().chain(std::iter::repeat(0)).take(length).collect()
}

const PLACEMENT: [f32; 6] = [1.0, 2.0, 2.0, 0.0, -1.0, -1.0];

/// A triangle that faces forward and covers the square from −1 to 1, `forward` along X. Its
/// directions are +x in the first frame and +z in any other.
fn pose((name, forward): (&str, u8)) -> Vec<u8> {
    let direction = if forward == 0 { 52 } else { 5 };
    let corners =
        [[forward, 0, 0, direction], [forward, 0, 2, direction], [forward, 2, 0, direction]];
    [padded(name, 16), corners.concat()].concat()
}

pub fn md2(frames: &[(&str, u8)], skins: &[&str]) -> Vec<u8> {
    let sections = [
        skins.iter().flat_map(|name| padded(name, 64)).collect(),
        [0i16, 0, 0, 1, 3, 1].iter().flat_map(|n| n.to_le_bytes()).collect(),
        [0u16, 1, 2, 0, 1, 2].iter().flat_map(|n| n.to_le_bytes()).collect(),
        frames
            .iter()
            .flat_map(|&frame| [floats(&PLACEMENT), pose(frame)].concat())
            .collect::<Vec<u8>>(),
    ];
    let offset = |count: usize| 68 + sections[..count].concat().len() as i32;
    let counts = [8, 4, 2, 52, skins.len() as i32, 3, 3, 1, 0, frames.len() as i32];
    [
        b"IDP2".to_vec(),
        integers(&counts),
        integers(&[0, 1, 2, 3, 4, 4].map(offset)),
        sections.concat(),
    ]
    .concat()
}

/// Two skins of 4×2, the second a group; a back-facing triangle with its last vertex on the seam;
/// one plain frame, and a group of two that last 0.5 s and 1 s.
fn mdl() -> Vec<u8> {
    let framed = |frame| [vec![0; 8], pose(frame)].concat();
    [
        [b"IDPO".to_vec(), integers(&[6]), floats(&PLACEMENT), vec![0; 16]].concat(),
        integers(&[2, 4, 2, 3, 1, 2, 0, 0, 0]),
        [
            integers(&[0]),
            vec![1; 8],
            integers(&[1, 2]),
            floats(&[0.1, 0.2]),
            vec![2; 8],
            vec![0; 8],
        ]
        .concat(),
        integers(&[0, 0, 0, 0, 0, 1, 32, 1, 1, 0, 0, 1, 2]),
        [integers(&[0]), framed(("stand", 0))].concat(),
        [
            integers(&[1, 2]),
            vec![0; 8],
            floats(&[0.5, 1.5]),
            framed(("flame1", 0)),
            framed(("flame2", 8)),
        ]
        .concat(),
    ]
    .concat()
}

#[test]
fn the_directions_are_in_the_files_order() {
    assert_eq!(DIRECTIONS.len(), 162);
    let axes = [
        (5, [0.0, 0.0, 1.0]),
        (32, [0.0, 1.0, 0.0]),
        (52, [1.0, 0.0, 0.0]),
        (84, [0.0, 0.0, -1.0]),
        (104, [0.0, -1.0, 0.0]),
        (143, [-1.0, 0.0, 0.0]),
    ];
    axes.iter().for_each(|(index, axis)| assert_near(&DIRECTIONS[*index].to_array(), axis, 1e-6));
}

#[test]
fn an_md2_blends_the_frames_of_one_animation_and_loops() {
    let frames = [("stand", 0), ("pain101", 9), ("pain102", 9), ("pain201", 0), ("pain202", 8)];
    let trailing = [md2(&frames, &[]), b"made by a tool".to_vec()].concat();
    let sandbox = recorder("m.MD2", &trailing, ", animation = 'pain 2'");
    let normal = [0.0, 0.316_228, 0.948_683];
    let seen = vertices(&sandbox, "0.025");
    assert_near(
        &seen[0],
        &[[-1.0, -1.0, 2.0], normal]
            .concat()
            .into_iter()
            .chain([0.125, 0.25, 52.0, 5.0, 0.25])
            .collect::<Vec<_>>(),
        1e-5,
    );
    assert_near(&[&seen[1][..2], &seen[1][6..8]].concat(), &[3.0, -1.0, 0.875, 0.75], 1e-6);
    let back = vertices(&sandbox, "0.175")[0];
    assert_near(&[back[2], back[8], back[9], back[10]], &[2.0, 5.0, 52.0, 0.75], 1e-5);
    // It faces forward, so it is not culled.
    assert_eq!(color(&sandbox), [1.0; 4]);
    sandbox.edit("scene.toml", "pain 2", "pian");
    assert_holds(&sandbox.fails(&["check", "."]), &["did you mean `pain`", "stand, pain, pain 2"]);
}

#[test]
fn an_md2_finds_its_skins_beside_it() {
    let sandbox = recorder(
        "m.md2",
        &md2(&[("a", 0)], &["models\\m\\red.pcx", "models/m/green.pcx"]),
        ", skin = 0",
    );
    assert_holds(
        &sandbox.run(&["check", "."]).stderr,
        &["warning", "there is no red.pcx beside it"],
    );
    let mut pcx = vec![0; 128];
    pcx[..12].copy_from_slice(&[10, 5, 1, 8, 0, 0, 0, 0, 1, 0, 0, 0]);
    (pcx[65], pcx[66]) = (1, 2);
    pcx.extend([0xc2, 1, 12, 0, 0, 0, 255, 0, 0]);
    pcx.extend([0; 762]);
    sandbox.write("red.pcx", pcx);
    image::RgbImage::from_pixel(1, 1, image::Rgb([0, 255, 0]))
        .save(sandbox.path("green.png"))
        .unwrap();
    assert_eq!(color(&sandbox), [1.0, 0.0, 0.0, 1.0]);
    sandbox.edit("scene.toml", "skin = 0", "skin = 1");
    assert_eq!(color(&sandbox), [0.0, 1.0, 0.0, 1.0]);
    sandbox.edit("scene.toml", "skin = 1", "skin = 2");
    assert_holds(&sandbox.fails(&["check", "."]), &["no skin 2"]);
}

#[test]
fn an_mdl_has_its_seam_its_groups_times_and_its_palette() {
    let sandbox = recorder("progs/m.mdl", &mdl(), ", animation = 'flame', skin = 1");
    let seen = vertices(&sandbox, "1.25");
    assert_near(&[seen[0][2], seen[0][8], seen[0][10]], &[2.0, 5.0, 0.75], 1e-5);
    assert_near(&[&seen[1][6..8], &seen[2][6..8]].concat(), &[0.875, 0.75, 0.125, 0.75], 1e-6);
    assert_eq!(color(&sandbox), [1.0; 4]);
    assert_holds(&sandbox.run(&["check", "."]).stderr, &["there is no palette.lmp"]);
    sandbox.write("gfx/palette.lmp", [&[0, 0, 0, 255, 0, 0, 0, 0, 255], &[0; 759][..]].concat());
    assert_eq!(color(&sandbox), [0.0, 0.0, 1.0, 1.0]);
    sandbox.ok(&["capture", ".", "--size=4x4", "-o=c.zip"]);
    sandbox.ok(&["replay", "c.zip"]);
}

/// The error for a model, if it has one.
fn error_of(sandbox: &Sandbox, file: &str, bytes: &[u8]) -> Option<String> {
    sandbox.write(file, bytes);
    let scene = Scene::at(&sandbox.path("scene.toml"), &[]).unwrap();
    let build = Job::new(scene, &Options::default()).unwrap().build(None);
    build.plan.iter().flat_map(|plan| &plan.meshes).for_each(|mesh| drop(mesh.vertices(0.73)));
    build.diagnostics.into_iter().find(|it| it.is_error()).map(|error| error.message)
}

#[test]
fn a_broken_model_gets_an_error_that_names_the_cause() {
    let patched = |mut bytes: Vec<u8>, at: usize, number: i32| {
        bytes[at..at + 4].copy_from_slice(&number.to_le_bytes());
        bytes
    };
    let two = || md2(&[("a", 0)], &[]);
    for (file, bytes, cause) in [
        ("m.md2", patched(two(), 4, 9), "version 9; only 8"),
        ("m.md2", patched(two(), 24, i32::MAX), "cannot hold its 2147483647 vertices"),
        ("m.md2", patched(two(), 40, i32::MAX), "ends in the middle of the frames"),
        ("m.md2", patched(two(), 32, -1), "the number of triangles is -1"),
        ("m.md2", patched(two(), 56, 9999), "the frames begin at byte 9999"),
        ("m.md2", patched(two(), 80, 7), "number 7 of 3 vertices"),
        ("m.md2", patched(two(), 132, -1), "the direction 255"),
        ("m.md2", patched(two(), 92, -1), "is not finite"),
        ("m.md2", mdl(), "this is a Quake MDL"),
        ("m.mdl", patched(mdl(), 48, i32::MAX), "a skin"),
        ("m.mdl", patched(mdl(), 52, i32::MAX), "outside the limit"),
        ("m.mdl", patched(mdl(), 68, i32::MAX), "ends in the middle of a frame"),
    ] {
        assert_holds(&error_of(&recorder(file, &[], ""), file, &bytes).unwrap(), &[file, cause]);
    }
    for (file, bytes) in [("m.md2", two()), ("m.mdl", mdl())] {
        let sandbox = recorder(file, &[], "");
        for length in (0..bytes.len()).step_by(7) {
            assert!(
                error_of(&sandbox, file, &bytes[..length]).is_some(),
                "{file} of {length} bytes"
            );
        }
    }
}

proptest! {
    #![proptest_config(seeded(60))]
    #[test]
    fn a_damaged_model_is_drawn_or_refused_by_its_name(
        is_mdl: bool,
        damage in prop::collection::vec((any::<prop::sample::Index>(), prop_oneof![Just(255u8), Just(127), any::<u8>()]), 1..4),
    ) {
        let (file, mut bytes) = if is_mdl { ("m.mdl", mdl()) } else { ("m.md2", md2(&[("a1", 0), ("a2", 1)], &["s"])) };
        damage.iter().for_each(|(at, byte)| *at.get_mut(&mut bytes) = *byte);
        let error = error_of(&recorder(file, &[], ""), file, &bytes);
        prop_assert!(error.as_ref().is_none_or(|error| error.contains(file)), "{error:?}");
    }
}

#[test]
fn real_md2_files_open_and_other_mdl_formats_are_refused_by_name() {
    let models = std::env::var_os("HALFLIGHT_TEST_MODELS")
        .map_or("/usr/share/assimp/models".into(), PathBuf::from);
    let sandbox = recorder("m.md2", &std::fs::read(models.join("MD2/faerie.md2")).unwrap(), "");
    let scene = Scene::at(&sandbox.path("scene.toml"), &[]).unwrap();
    let plan = Job::new(scene, &Options::default()).unwrap().build(None).plan.unwrap();
    let geometry = &plan.meshes[0].model.primitives[0].geometry;
    let frames = &geometry.keyframes.as_ref().unwrap().frames;
    assert_eq!((frames[0].packed.len(), geometry.indices.len() / 3, frames.len()), (366, 654, 198));
    // The normals that its indices give agree with its triangles' winding.
    let agreeing = geometry.indices.chunks(3).filter(|three| {
        let [a, b, c] = [0, 1, 2].map(|at| geometry.vertices[three[at] as usize]);
        let edge = |to: [f32; 3]| [0, 1, 2].map(|axis| to[axis] - a.position[axis]);
        let (u, v) = (edge(b.position), edge(c.position));
        (0..3)
            .map(|i| {
                (u[(i + 1) % 3] * v[(i + 2) % 3] - u[(i + 2) % 3] * v[(i + 1) % 3]) * a.normal[i]
            })
            .sum::<f32>()
            > 0.0
    });
    assert!(agreeing.count() > 550);
    assert_eq!(
        error_of(&sandbox, "m.md2", &std::fs::read(models.join("MD2/sydney.md2")).unwrap()),
        None
    );

    let sandbox = recorder("m.mdl", &[], "");
    for (file, name) in [
        ("MDL (HL1)/man.mdl", "Half-Life"),
        ("MDL7 (3DGS A7)/Sphere_DiffPinkBlueSpec_Alpha90.mdl", "3D GameStudio"),
    ] {
        let bytes = std::fs::read(models.join("MDL").join(file)).unwrap();
        assert_holds(&error_of(&sandbox, "m.mdl", &bytes).unwrap(), &[name]);
    }
}
