//! Runs a piece of WGSL over the scene's own baked textures and shadow map.

use crate::support::{Pixels, Sandbox, with_passes};

const MANIFEST: &str = include_str!("../../shader_lib/scenes/clouds/scene.toml");
const PASSES: [&str; 4] = ["weather", "cloud shape", "cloud detail", "cloud shadow map"];

const HEADER: &str = "
#import halflight::cloud::{beer, density, shadow, shadow_map, weather}
#import halflight::cloud::daylight::cloudy_daylight
#import halflight::cloud::layer::{Layer, cloud_layer}
#import halflight::frame::frame

@group(0) @binding(1) var weather_map: texture_2d<f32>;
@group(0) @binding(2) var cloud_shape: texture_3d<f32>;
@group(0) @binding(3) var cloud_detail: texture_3d<f32>;
@group(0) @binding(4) var cloud_shadow_map: texture_2d<f32>;
@group(0) @binding(5) var bilinear: sampler;
@group(0) @binding(6) var tiling: sampler;

/// The point at height 0 whose sun ray meets `uv` of the box.
fn under_box(layer: Layer, sun: vec3f, uv: vec2f) -> vec3f {
    let corner = shadow_map::box_corner(layer, frame.camera_position, sun);
    let plan = shadow_map::plan_from_texel(corner, uv * 512.0) - sun.xz * layer.base / sun.y;
    return vec3f(plan.x, 0.0, plan.y);
}

fn factor(layer: Layer, point: vec3f, sun: vec3f) -> f32 {
    return shadow::cloud_shadow(
        cloud_shadow_map, bilinear, weather_map, cloud_shape, tiling,
        layer, point, sun, frame.camera_position,
    );
}

fn tap(layer: Layer, point: vec3f, sun: vec3f) -> f32 {
    return shadow::tap(weather_map, cloud_shape, tiling, layer, point, sun);
}

fn march(layer: Layer, point: vec3f, sun: vec3f, steps: u32) -> f32 {
    let plan = beer::project_to_height(point, sun, layer.base);
    return shadow_map::march_to_sun(
        weather_map, cloud_shape, cloud_detail, tiling, layer, plan, sun, steps,
    );
}

/// The same ray as `march`, in 256 even steps through the whole layer.
fn fine_march(layer: Layer, point: vec3f, sun: vec3f) -> f32 {
    var sum = 0.0;
    for (var index = 0.5; index < 256.0; index += 1.0) {
        let at = point + sun * (layer.base + layer.thickness * index / 256.0) / sun.y;
        let here = weather::weather_at(weather_map, tiling, layer, at.xz);
        sum += density::full_density(cloud_shape, cloud_detail, tiling, layer, here, at);
    }
    return exp(-density::CLOUD_EXTINCTION * sum / 256.0 * layer.thickness / sun.y);
}

@fragment
fn probe(@builtin(position) pixel: vec4f, @location(0) uv: vec2f) -> @location(0) vec4f {
    var layer = cloud_layer(frame.time);
    var sun = cloudy_daylight().to_light;
";

/// A sandbox with the scene `./probe`: the real bakes and shadow map, and a pass that runs `body`.
/// That has `pixel`, `uv`, and the scene's `layer` and `sun`, which it may change.
pub fn probe_scene(body: &str) -> Sandbox {
    let is_wanted =
        |pass: &str| PASSES.iter().any(|name| pass.contains(&format!("name = \"{name}\"")));
    let excerpt = with_passes(MANIFEST, is_wanted);
    let (head, _) = excerpt.split_once("[textures]").unwrap();
    let (_, passes) = excerpt.split_once("[[passes]]").unwrap();
    let is_needed = |line: &&str| {
        ["weather_map =", "cloud_shape =", "cloud_detail =", "cloud_shadow_map ="]
            .iter()
            .any(|name| line.starts_with(name))
    };
    let textures = MANIFEST.lines().filter(is_needed).collect::<Vec<_>>().join("\n");
    let center = MANIFEST.lines().find(|line| line.starts_with("WEATHER_CENTER")).unwrap();
    let manifest = format!(
        r#"{head}
        [textures]
        {textures}
        picture = {{ format = "rgba32float" }}
        [constants]
        {center}
        [samplers]
        bilinear = {{}}
        tiling = {{ address = "repeat" }}
        [[passes]]
        {passes}
        [[passes]]
        shader = "probe.wgsl"
        color = "picture"
        "#
    );
    let shader = format!("{HEADER}{body}\n}}");
    Sandbox::new(&[("probe/scene.toml", &manifest), ("probe/probe.wgsl", &shader)])
}

/// What `body` returns at each pixel of a target of this `size`.
pub fn probe(body: &str, size: &str, flags: &[&str]) -> Pixels<f32> {
    probe_scene(body).values(&[&["./probe", "--size", size], flags].concat())
}

pub fn mean(texels: &[[f32; 4]], value: impl Fn(&[f32; 4]) -> f32) -> f32 {
    texels.iter().map(value).sum::<f32>() / texels.len() as f32
}

/// Writes a weather map of 32 × 32 texels.
pub fn paint(sandbox: &Sandbox, name: &str, color: impl Fn(u32, u32) -> [u8; 3]) {
    let image = image::RgbImage::from_fn(32, 32, |x, y| image::Rgb(color(x, y)));
    image.save(sandbox.path(name)).unwrap();
}
