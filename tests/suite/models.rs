//! Meshes: shapes, OBJ and glTF.

use std::path::{Path, PathBuf};

use halflight_live::{Job, Options};
use halflight_project::Scene;
use halflight_renderer::Pipelines;
use serde_json::{Value as Json, json};

use crate::harness::{GPU, scene, shader};
use crate::support::{Sandbox, assert_holds, assert_near};

/// Stores each vertex's position, normal, uv and colour in `seen`, and draws the base colour.
const RECORDER: &str = "#import halflight::mesh::{Vertex, base_color, material}
    @group(0) @binding(0) var<storage, read_write> seen: array<array<f32, 12>, 12>;
    struct Out { @builtin(position) pixel: vec4f, @location(0) uv: vec2f, @location(1) color: vec4f }
    @vertex fn vertex(v: Vertex, @builtin(vertex_index) i: u32) -> Out {
        seen[i] = array(v.position.x, v.position.y, v.position.z, v.normal.x, v.normal.y, v.normal.z, v.uv.x, v.uv.y, v.color.r, v.color.a, material.roughness, 1.0);
        return Out(vec4f(v.position.xy, 0.5, 1.0), v.uv, v.color);
    }
    @fragment fn fragment(in: Out) -> @location(0) vec4f { return base_color(in.uv, in.uv, in.color); }";

fn recorder(mesh: &str, draw: &str) -> Sandbox {
    let start = "buffers.seen.history = false\ntextures.c.format = 'rgba32float'";
    scene(
        &format!(
            "{start}\nmeshes.m = {{ {mesh} }}\n[[passes]]\ncolor = 'c'\ncull = 'back'\ndraw = {{ mesh = 'm'{draw} }}"
        ),
        RECORDER,
    )
}

fn vertices(sandbox: &Sandbox, time: &str) -> Vec<[f32; 12]> {
    bytemuck::pod_collect_to_vec(
        &sandbox.raw(&[".", "--size", "4x4", "--target", "seen", "--time", time]),
    )
}

/// Three primitives of one triangle: opaque and textured under a mirrored, animated parent; masked
/// with a morph target; blended and skinned. Gives the JSON and its buffer.
fn gltf() -> (Json, Vec<u8>) {
    let sine = 0.5f32.sqrt();
    let lists: [(&str, &[f32]); 10] = [
        ("VEC3", &[-1.0, -1.0, 0.0, 3.0, -1.0, 0.0, -1.0, 3.0, 0.0]),
        ("VEC2", &[0.25, 0.5, 0.25, 0.5, 0.25, 0.5]),
        ("VEC3", &[0.5; 9]),
        ("VEC3", &[0.0, 0.0, 4.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0]),
        ("VEC4", &[1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.5, 0.5, 0.0, 0.0]),
        ("SCALAR", &[0.0, 2.0]),
        ("VEC3", &[0.0, 0.0, 0.0, 0.0, 0.0, 8.0]),
        ("SCALAR", &[0.0, 0.0, 0.0, 0.0, 1.0, 0.0]),
        ("VEC4", &[0.0, 0.0, 0.0, 1.0, 0.0, 0.0, sine, sine]),
        (
            "MAT4",
            &[[1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0]; 2]
                .concat(),
        ),
    ];
    let (mut bytes, mut accessors): (Vec<u8>, Vec<_>) = Default::default();
    for (ty, numbers) in lists {
        let width = ["SCALAR", "VEC2", "VEC3", "VEC4"]
            .iter()
            .position(|known| *known == ty)
            .map_or(16, |index| index + 1);
        accessors.push(json!({ "bufferView": 0, "byteOffset": bytes.len(), "componentType": 5126, "count": numbers.len() / width, "type": ty, "min": [-1, -1, 0], "max": [3, 3, 4] }));
        bytes.extend(bytemuck::cast_slice::<_, u8>(numbers));
    }
    accessors.push(json!({ "bufferView": 0, "byteOffset": bytes.len(), "componentType": 5121, "count": 3, "type": "VEC4" }));
    bytes.extend([0, 1, 0, 0].repeat(3));
    let channel = |sampler: u32, node: u32, path: &str| json!({ "sampler": sampler, "target": { "node": node, "path": path } });
    let texture =
        json!({ "index": 0, "extensions": { "KHR_texture_transform": { "offset": [0.5, 0] } } });
    let document = json!({
        "asset": { "version": "2.0" },
        "extensionsUsed": ["KHR_texture_transform"],
        "scenes": [{ "nodes": [1, 2, 3, 4, 5] }],
        "nodes": [{ "mesh": 0, "translation": [0, 0, 1] }, { "children": [0], "scale": [-1, 1, 2] }, { "mesh": 1 }, { "mesh": 2, "skin": 0, "translation": [9, 9, 9] }, { "translation": [0, 0, 1] }, {}],
        "skins": [{ "joints": [4, 5], "inverseBindMatrices": 9 }],
        "meshes": [
            { "primitives": [{ "attributes": { "POSITION": 0, "TEXCOORD_0": 1, "COLOR_0": 2 }, "material": 0 }] },
            { "primitives": [{ "attributes": { "POSITION": 0 }, "targets": [{ "POSITION": 3 }], "material": 1 }], "weights": [0.25] },
            { "primitives": [{ "attributes": { "POSITION": 0, "JOINTS_0": 10, "WEIGHTS_0": 4 }, "material": 2 }] },
        ],
        "materials": [
            { "pbrMetallicRoughness": { "baseColorFactor": [1, 0.5, 1, 1], "roughnessFactor": 0.25, "baseColorTexture": texture } },
            { "alphaMode": "MASK" },
            { "alphaMode": "BLEND" },
        ],
        "textures": [{ "source": 0, "sampler": 0 }],
        "samplers": [{ "magFilter": 9728 }],
        "images": [{ "uri": "two%20texels.png" }],
        "animations": [{
            "name": "Move",
            "samplers": [{ "input": 5, "output": 6 }, { "input": 5, "output": 7, "interpolation": "CUBICSPLINE" }, { "input": 5, "output": 8 }],
            "channels": [channel(0, 1, "translation"), channel(1, 2, "weights"), channel(2, 5, "rotation")],
        }],
        "accessors": accessors,
        "bufferViews": [{ "buffer": 0, "byteLength": bytes.len() }],
        "buffers": [{ "byteLength": bytes.len() }],
    });
    (document, bytes)
}

/// Writes `model/a.gltf` and `model/a.glb`.
fn write_gltf(sandbox: &Sandbox) {
    let (mut document, bytes) = gltf();
    let mut text = document.to_string().into_bytes();
    text.resize(text.len().next_multiple_of(4), b' ');
    let length = |bytes: usize| (bytes as u32).to_le_bytes();
    let parts: [&[u8]; 9] = [
        b"glTF",
        &length(2),
        &length(28 + text.len() + bytes.len()),
        &length(text.len()),
        b"JSON",
        &text,
        &length(bytes.len()),
        b"BIN\0",
        &bytes,
    ];
    sandbox.write("model/a.glb", parts.concat());
    document["buffers"][0]["uri"] = "a.bin".into();
    sandbox.write("model/a.gltf", document.to_string());
    sandbox.write("model/a.bin", bytes);
    image::GrayImage::from_fn(2, 1, |x, _| image::Luma([188 * x as u8]))
        .save(sandbox.path("model/two texels.png"))
        .unwrap();
}

#[test]
fn gltf_vertices_arrive_morphed_skinned_and_placed() {
    for file in ["a.gltf", "a.glb"] {
        let sandbox =
            recorder(&format!("file = 'model/{file}', animation = 'Move', speed = 0.5"), "");
        write_gltf(&sandbox);
        // One and a quarter times round a two-second animation. Roots come before their children.
        let seen = vertices(&sandbox, "5");
        let ease = 0.25 * 0.25 * (3.0 - 0.5);
        assert_near(&seen[0][..3], &[-1.0, -1.0, 4.0 * ease], 1e-5);
        assert_near(&seen[3][..3], &[-1.0, -1.0, 1.0], 1e-5);
        let (sine, cosine) = 22.5f64.to_radians().sin_cos();
        assert_near(&seen[4][..3], &[3.0 * cosine + sine, 3.0 * sine - cosine, 0.0], 1e-4);
        assert_near(
            &seen[5][..3],
            &[(-1.0 - cosine - 3.0 * sine) / 2.0, (3.0 - sine + 3.0 * cosine) / 2.0, 0.5],
            1e-4,
        );
        assert_near(
            &seen[7],
            &[-3.0, -1.0, 4.0, 0.0, 0.0, 1.0, 0.25, 0.5, 0.5, 1.0, 0.25, 1.0],
            1e-5,
        );
        sandbox.edit("scene.toml", "'Move'", "'none'");
        assert_near(&vertices(&sandbox, "5")[0][..3], &[-1.0, -1.0, 1.0], 1e-5);
    }
}

#[test]
fn a_draw_chooses_primitives_and_gets_their_materials() {
    for (filter, drawn) in [
        ("", [1.0, 1.0, 1.0]),
        (", alpha = 'mask'", [1.0, 0.0, 0.0]),
        (", alpha = ['blend', 'opaque']", [0.0, 1.0, 1.0]),
        (", skinned = true", [0.0, 1.0, 0.0]),
        (", skinned = false", [1.0, 0.0, 1.0]),
    ] {
        let sandbox = recorder("file = 'model/a.gltf'", filter);
        write_gltf(&sandbox);
        let seen = vertices(&sandbox, "0");
        assert_eq!([0, 3, 6].map(|first| seen[first][11]), drawn, "{filter}");
    }
    // Mirrored, yet not culled: factor × the transformed texel × vertex colour.
    let sandbox = recorder("file = 'model/a.gltf'", ", alpha = 'opaque'");
    write_gltf(&sandbox);
    assert_near(
        &sandbox.values(&[".", "--size", "4x4"]).at(1, 1),
        &[0.2515, 0.1257, 0.2515, 1.0],
        0.002,
    );
    sandbox.edit(
        "model/a.gltf",
        "extensionsUsed\":[",
        "extensionsRequired\":[\"EXT_meshopt_compression\",",
    );
    assert_holds(&sandbox.fails(&["check", "."]), &["EXT_meshopt_compression"]);
}

#[test]
fn obj_and_shapes_are_placed_by_the_manifest() {
    let sandbox =
        recorder("file = 'a.obj', fit = 1, rotate = [0, 0, 90], translate = [10, 0, 0]", "");
    sandbox.write("a.obj", "\u{feff}mtllib a.mtl\r\nv 0 0 0\r\nv 4 0 0\r\nv 4 2 0\r\nvt 0.25 0.25\r\nusemtl red\r\nf 1/1 2/1 -1/1");
    sandbox.write("a.mtl", "newmtl red\nKd 1 0 0\nPr 0.75\n");
    assert_near(
        &vertices(&sandbox, "0")[2],
        &[9.5, 0.5, 0.0, 0.0, 0.0, 1.0, 0.25, 0.75, 1.0, 1.0, 0.75, 1.0],
        1e-5,
    );

    let sandbox = recorder("shape = 'quad', scale = [0.5, 1, 1]", "");
    let lit: Vec<_> =
        sandbox.values(&[".", "--size", "4x1"]).texels.iter().map(|texel| texel[0]).collect();
    assert_eq!(lit, [0.0, 1.0, 1.0, 0.0]);
    assert_eq!(vertices(&sandbox, "0")[0][..8], [-0.5, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0]);
}

fn models_in(folder: &Path) -> Vec<PathBuf> {
    let entries = folder
        .read_dir()
        .unwrap_or_else(|_| panic!("{} is missing; install assimp-testmodels", folder.display()));
    let paths = entries.map(|entry| entry.unwrap().path());
    paths
        .flat_map(|path| if path.is_dir() { models_in(&path) } else { vec![path] })
        .filter(|path| halflight_project::is_model(path))
        .collect()
}

/// The files that break their format's rules, on purpose or not.
const MALFORMED: [&str; 9] = [
    "IncorrectVertexArrays",
    "IndexOutOfRange",
    "MissingBin",
    "RecursiveNodes",
    "SchemaFailures",
    "NoScene.gltf",
    "wrongTypes",
    "BoxWithInfinites",
    "number_formats",
];

#[test]
fn each_of_assimps_models_is_drawn_or_refused_by_the_missing_features_name() {
    let root = std::env::var_os("HALFLIGHT_TEST_MODELS")
        .map_or("/usr/share/assimp/models".into(), PathBuf::from);
    let sandbox = Sandbox::new(&[("a.wgsl", &shader("", "1, 0, 1, 1"))]);
    let mut pipelines = Pipelines::new(&GPU);
    let (mut drawn, mut refused) = (0, 0);
    for path in ["OBJ", "glTF2"].into_iter().flat_map(|folder| models_in(&root.join(folder))) {
        let name = path.to_string_lossy().into_owned();
        let options = Options {
            assets: [("model".to_owned(), name.clone())].into(),
            size: Some([320, 240]),
            ..Options::default()
        };
        let mut job = Job::new(Scene::at(&sandbox.path("a.wgsl"), &[]).unwrap(), &options).unwrap();
        match job.prepare(&GPU, &mut pipelines) {
            Ok(mut rendering) => {
                let output = rendering.target(None).unwrap();
                rendering.render(&job.state, output).unwrap();
                let picture = rendering.renderer.picture(output.into(), false).unwrap();
                let count = |holds: fn(&[u8]) -> bool| {
                    picture.bytes.chunks(4).filter(|texel| holds(texel)).count()
                };
                let (model, floor) = (
                    count(|t| t[0] > t[1].saturating_add(60)),
                    count(|t| t[1] > 80 && t[0].abs_diff(t[1]) < 20),
                );
                assert!(
                    model > 20 && floor > 1000,
                    "{name}: {model} texels of model and {floor} of floor"
                );
                drawn += 1;
            }
            Err(_) if MALFORMED.iter().any(|part| name.contains(part)) => {}
            Err(failure) => {
                let message = &failure.0[0].message;
                let features = [
                    "KHR_draco_mesh_compression",
                    "KHR_technique_webgl",
                    "POINTS",
                    "LINE",
                    "points and lines",
                    "UTF-16",
                    "scenes with no nodes",
                ];
                assert!(
                    message.contains("not supported")
                        && features.iter().any(|feature| message.contains(feature)),
                    "{message}"
                );
                refused += 1;
            }
        }
    }
    assert!(drawn >= 35 && refused <= 16, "{drawn} drawn and {refused} refused");
}

#[test]
fn one_pass_draws_a_list_of_meshes_each_with_the_manifests_material() {
    let sandbox = scene(
        "textures.c.format = 'rgba32float'
        [meshes]
        left = { shape = 'quad', translate = [-1, 0, 0], material.base_color = [1, 0, 0] }
        right = { shape = 'quad', translate = [1, 0, 0], material = { base_color = [0, 1, 0, 0.5], alpha = 'blend' } }
        over = { shape = 'quad', material.alpha = 'mask' }
        [[passes]]\ncolor = 'c'\ndraw = { mesh = ['left', 'right', 'over'], alpha = ['opaque', 'blend'] }",
        "#import halflight::mesh::material
        @vertex fn vertex(@location(0) position: vec3f) -> @builtin(position) vec4f { return vec4f(position, 1); }
        @fragment fn fragment() -> @location(0) vec4f { return material.base_color; }",
    );
    let texels = sandbox.values(&[".", "--size", "2x1"]).texels;
    assert_eq!(texels, [[1.0, 0.0, 0.0, 1.0], [0.0, 1.0, 0.0, 0.5]]);
}
