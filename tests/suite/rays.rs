//! Rays through a scene's meshes, on the BVH and on the adapter's ray queries.

use halflight_live::Command;

use crate::harness::{Live, scene};
use crate::support::{Sandbox, assert_holds, assert_near};

const SIDE: usize = 64;

/// A scene whose texel at `uv` is `value`, which may use `down`: a ray along −z from z = 5, through
/// the square from −1 to 1.
fn traced(meshes: &str, value: &str) -> Sandbox {
    scene(
        &format!("textures.c.format = 'rgba32float'\n[meshes]\n{meshes}\n[[passes]]\ncolor = 'c'"),
        &format!(
            "#import halflight::ray
            const SHIFT = 0.0;
            @fragment fn main(@location(0) uv: vec2f) -> @location(0) vec4f {{
                var down = ray::toward(vec3f(2.0 * uv.x - 1.0, 1.0 - 2.0 * uv.y, 5.0), vec3f(0, 0, -1), 99.0);
                {value}
            }}"
        ),
    )
}

fn pane(name: &str, z: f64, material: &str) -> String {
    format!(
        "{name} = {{ shape = 'quad', traced = true, translate = [0, 0, {z}], material = {{ {material} }} }}\n"
    )
}

/// Calls `check` with the texels from each back end that can be run.
fn on_both(sandbox: Sandbox, flags: &[&str], check: impl Fn(&[[f32; 4]])) {
    let size = format!("{SIDE}x{SIDE}");
    let call = |rays| [&[".", "--size", &size, "--rays", rays], flags].concat();
    check(&sandbox.values(&call("bvh")).texels);
    if let Some(sandbox) = sandbox.with_ray_queries() {
        check(&sandbox.values(&call("hardware")).texels);
    }
}

const TRANSMITTANCE: &str = "return vec4f(ray::transmittance(down), f32(ray::is_blocked(down)));";

#[test]
fn every_ray_counts_each_pane_once_even_along_shared_edges() {
    // The quads' diagonals, and every edge of the divided one, run through the texels' centres.
    let grid = "grid = { shape = 'plane', segments = 128, rotate = [90, 0, 0], traced = true, \
                material = { base_color = [0, 0, 1, 0.5], alpha = 'blend' } }";
    let meshes = pane("red", 1.0, "base_color = [1, 0, 0, 0.4], alpha = 'blend'") + grid;
    on_both(traced(&meshes, TRANSMITTANCE), &["--set", "GLASS_CLARITY=1"], |texels| {
        texels.iter().for_each(|texel| assert_near(texel, &[0.5, 0.3, 0.6, 1.0], 1e-6));
    });
}

#[test]
fn no_ray_slips_out_of_a_closed_mesh_or_meets_its_wall_twice() {
    let meshes = "ball = { shape = 'sphere', segments = 48, scale = [30, 20, 7], rotate = [10, 20, 30], \
                  translate = [100, 0, 0], traced = true, material = { base_color = [0, 0, 0, 0.5], alpha = 'blend' } }";
    // Each ray is aimed at a corner of a triangle, or the middle of an edge.
    let value = "let at = vec2u(uv * 64.0);
        let it = halflight::ray::scene::traced_triangles[at.y * 32u + at.x / 2u];
        let origin = vec3f(101.0, 0.5, 0.25);
        let aim = mix(it.a, it.b, 0.5 * f32(at.x % 2u));
        return vec4f(ray::transmittance(ray::toward(origin, normalize(aim - origin), 99.0)), 1.0);";
    on_both(traced(meshes, value), &[], |texels| {
        texels.iter().for_each(|texel| assert_near(texel, &[0.5, 0.5, 0.5, 1.0], 0.0));
    });
}

#[test]
fn the_nearest_hit_has_its_distance_normal_and_textured_colour() {
    let meshes = pane("far", -1.0, "base_color = [0, 1, 0]")
        + &pane("near", 2.0, "texture = 'holes.png', alpha = 'mask', base_color = [0.5, 1, 1]")
        + "unmarked = { shape = 'quad', translate = [0, 0, 3] }";
    let sandbox = traced(
        &meshes,
        "let hit = ray::nearest(down); return vec4f(hit.color.rg, hit.normal.z, hit.t);",
    );
    let holes = image::RgbaImage::from_fn(8, 8, |x, _| {
        image::Rgba([255, 188, 0, if x < 4 { 255 } else { 0 }])
    });
    holes.save(sandbox.path("holes.png")).unwrap();
    on_both(sandbox, &[], |texels| {
        assert_near(&texels[SIDE * 20 + 16], &[0.5, 0.503, 1.0, 3.0], 3e-3);
        assert_near(&texels[SIDE * 20 + 48], &[0.0, 1.0, 1.0, 6.0], 1e-5);
    });
}

#[test]
fn a_ray_meets_only_its_kinds_and_only_between_its_ends() {
    let meshes = pane("wall", 0.0, "")
        + &pane("glass", 1.0, "base_color = [0, 0, 0, 0.25], alpha = 'blend'");
    let value = "var ends = down; ends.far = 4.5;
        var late = down; late.near = 5.5;
        var sheer = down; sheer.kinds = ray::BLENDED;
        return vec4f(ray::transmittance(down).r, ray::transmittance(ends).r, ray::transmittance(late).r, ray::transmittance(sheer).r);";
    on_both(traced(&meshes, value), &[], |texels| {
        assert_near(&texels[77], &[0.0, 0.75, 1.0, 0.75], 0.0)
    });
}

#[test]
fn a_mesh_that_is_not_traced_just_now_is_not_met() {
    let meshes = "wall = { shape = 'quad', traced = 'SHIFT > 1' }";
    on_both(traced(meshes, TRANSMITTANCE), &[], |texels| {
        assert_eq!(texels[77], [1.0, 1.0, 1.0, 0.0])
    });
}

#[test]
fn rays_follow_an_animation_from_frame_to_frame() {
    let sandbox = || {
        let sandbox =
            traced("m = { file = 'm.md2', traced = true }", "return vec4f(ray::nearest(down).t);");
        sandbox.write("m.md2", crate::keyframes::md2(&[("go1", 0), ("go2", 4)], &[]));
        sandbox
    };
    for (sandbox, rays) in [(Some(sandbox()), "bvh"), (sandbox().with_ray_queries(), "hardware")] {
        let Some(sandbox) = sandbox else { continue };
        sandbox.ok(&[
            "render",
            ".",
            "--size=1x1",
            "--fps=40",
            "--frames=0..3",
            "-o=f#.raw",
            "--rays",
            rays,
        ]);
        let distance = |frame| {
            bytemuck::pod_collect_to_vec::<_, f32>(
                &std::fs::read(sandbox.path(&format!("f{frame}.raw"))).unwrap(),
            )[0]
        };
        assert_near(&[0, 1, 2].map(distance), &[5.0, 4.0, 3.0], 1e-5);
    }
}

#[test]
fn dragging_a_traced_mesh_or_its_colour_compiles_nothing() {
    let meshes = "m = { shape = 'quad', traced = true, translate = [0, 0, 'SHIFT'], material.base_color = '1 - SHIFT / 4' }";
    let sandbox =
        traced(meshes, "let hit = ray::nearest(down); return vec4f(hit.color.r * hit.t / 10.0);");
    let mut live = Live::open(&sandbox, "scene.toml");
    live.shows(0.5);
    let before = live.pipelines();
    live.set("main::SHIFT", &[2.0]);
    live.shows(0.15);
    live.send(Command::Undo);
    live.shows(0.5);
    assert_eq!(live.pipelines(), before);
    let switches = &live.session.status().outline.switches;
    assert!(switches.iter().any(|switch| switch.name == "HARDWARE_RAYS"));
}

#[test]
fn a_capture_replays_whether_or_not_the_other_adapter_has_ray_queries() {
    let meshes = pane("red", 1.0, "base_color = [1, 0, 0, 0.5], alpha = 'blend'");
    let plain = traced(&meshes, TRANSMITTANCE);
    let Some(able) = traced(&meshes, TRANSMITTANCE).with_ray_queries() else { return };
    for (taker, reader) in [(&plain, &able), (&able, &plain)] {
        taker.ok(&["capture", ".", "--size=8x8", "-o", "c.zip"]);
        reader.ok(&["replay", taker.path("c.zip").to_str().unwrap()]);
    }
}

#[test]
fn rays_that_cannot_run_say_why() {
    let unmarked = traced("m.shape = 'quad'", TRANSMITTANCE);
    assert_holds(&unmarked.fails(&["check", "."]), &["no mesh has `traced = true`"]);
    let sandbox = traced(&pane("m", 0.0, ""), TRANSMITTANCE);
    let outcome = sandbox.run(&["render", ".", "--size=4x4", "-o=a.png", "--rays=hardware"]);
    let is_refused = outcome.status == 1 && outcome.stderr.contains("has no ray queries");
    assert_eq!(is_refused, !crate::harness::GPU.abilities.has_ray_queries, "{}", outcome.stderr);
}
