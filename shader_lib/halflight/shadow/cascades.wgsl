//! Four nested shadow maps for the sun, in the first four tiles of a `halflight::shadow::atlas`.
//! Each holds the sphere around one slice of the view, so it keeps its size as the camera turns,
//! and moves by whole texels, so shadows do not crawl (Valient, 2008). Lengths are world units.
#define_import_path halflight::shadow::cascades

#import halflight::shadow::{atlas, webgpu}

/// The share of a cascade's half-width over which it fades into the next. @range(0.01, 0.5)
const CASCADE_FADE: f32 = 0.12;

/// The cascades share the light's axes and one range of depth. Each `vec4f` has the finest first.
struct Cascades {
    /// Gives x and y across the light, in world units, and z as stored depth.
    light_from_world: mat4x4f,
    center_x: vec4f,
    center_y: vec4f,
    half_width: vec4f,
    /// A unit vector.
    to_light: vec3f,
}

/// Fits the cascades to a perspective camera. Slices end at the view depths in `ends`. Casters
/// count up to `reach` beyond the last slice's sphere, toward the light. `size` is a tile's, in texels.
fn fit(
    world_from_view: mat4x4f,
    clip_from_view: mat4x4f,
    to_light: vec3f,
    ends: vec4f,
    reach: f32,
    size: f32,
) -> Cascades {
    // The squared tangent of the angle from the view's axis to its corner.
    let tangents = 1.0 / vec2f(clip_from_view[0].x, clip_from_view[1].y);
    let spread = dot(tangents, tangents);
    let middles = min(0.5 * (vec4f(0.0, ends.xyz) + ends) * (1.0 + spread), ends);
    let radii = sqrt((ends - middles) * (ends - middles) + ends * ends * spread);

    let turn = webgpu::light_view(to_light, vec3f(0.0));
    let eye = turn * world_from_view[3];
    let ahead = -(turn * world_from_view[2]);
    let texels = 2.0 * radii / size;
    let top = eye.z + ahead.z * middles.w + radii.w + reach;
    let scale = 1.0 / (2.0 * radii.w + reach);
    let to_depth = mat4x4f(
        vec4f(1.0, 0.0, 0.0, 0.0),
        vec4f(0.0, 1.0, 0.0, 0.0),
        vec4f(0.0, 0.0, -scale, 0.0),
        vec4f(0.0, 0.0, top * scale, 1.0),
    );
    return Cascades(
        to_depth * turn,
        round((eye.x + ahead.x * middles) / texels) * texels,
        round((eye.y + ahead.y * middles) / texels) * texels,
        radii,
        normalize(to_light),
    );
}

/// The matrix that casters are drawn into one cascade with.
fn clip_from_world(sun: Cascades, index: u32) -> mat4x4f {
    let square = square_of(sun, index);
    return mat4x4f(
        vec4f(1.0 / square.z, 0.0, 0.0, 0.0),
        vec4f(0.0, 1.0 / square.z, 0.0, 0.0),
        vec4f(0.0, 0.0, 1.0, 0.0),
        vec4f(-square.xy / square.z, 0.0, 1.0),
    ) * sun.light_from_world;
}

/// Which cascade serves a point: the finest that holds it, as a whole number, plus how far that
/// one has faded into the next. 4 is beyond them all.
fn level(sun: Cascades, world: vec3f) -> f32 {
    let at = (sun.light_from_world * vec4f(world, 1.0)).xyz;
    let rim = max(abs(at.x - sun.center_x), abs(at.y - sun.center_y)) / sun.half_width;
    let faded = saturate((rim - 1.0) / CASCADE_FADE + 1.0);
    let passed = vec4f(faded.x, faded.x * faded.y, faded.x * faded.y * faded.z, 0.0);
    let sum = passed.x + passed.y + passed.z + passed.z * faded.w;
    return select(sum, 4.0, at.z != saturate(at.z));
}

/// The share of the sun's light that reaches a surface, filtered and cross-faded. Beyond the
/// cascades it is 1. `columns` is the atlas's width in tiles.
fn on_surface(
    opaque: texture_2d<f32>,
    nearest: texture_2d<f32>,
    tint: texture_2d<f32>,
    columns: u32,
    sun: Cascades,
    world: vec3f,
    normal: vec3f,
) -> vec3f {
    let blend = level(sun, world);
    let offset = atlas::receiver_offset(normal, sun.to_light);
    var sum = vec3f(saturate(blend - 3.0));
    var index = min(u32(blend), 3u);
    loop {
        let tile = atlas::tile_of(opaque, columns, index);
        let square = square_of(sun, index);
        let coords = coords_in(sun, square, world + offset * 2.0 * square.z / f32(tile.size));
        let weight = saturate(1.0 - abs(blend - f32(index)));
        sum += weight * atlas::filtered(opaque, nearest, tint, tile, coords);
        continuing {
            index++;
            break if f32(index) >= min(blend + 1.0, 4.0);
        }
    }
    return sum;
}

/// As `on_surface`, for a point in the air: one texel of one cascade, with no bias.
fn in_air(
    opaque: texture_2d<f32>,
    nearest: texture_2d<f32>,
    tint: texture_2d<f32>,
    columns: u32,
    sun: Cascades,
    world: vec3f,
) -> vec3f {
    let blend = level(sun, world);
    let index = min(u32(blend), 3u);
    let coords = coords_in(sun, square_of(sun, index), world);
    let passed = atlas::hard(opaque, nearest, tint, atlas::tile_of(opaque, columns, index), coords);
    return mix(passed, vec3f(1.0), saturate(blend - 3.0));
}

/// A cascade's centre and half-width.
fn square_of(sun: Cascades, index: u32) -> vec3f {
    let chosen = vec4f(vec4u(0u, 1u, 2u, 3u) == vec4u(index));
    return chosen * mat3x4f(sun.center_x, sun.center_y, sun.half_width);
}

/// Where a world point lies in the cascade of a `square_of`: a uv from the top left, and its depth.
fn coords_in(sun: Cascades, square: vec3f, world: vec3f) -> vec3f {
    let at = (sun.light_from_world * vec4f(world, 1.0)).xyz;
    return vec3f(0.5 + vec2f(0.5, -0.5) * (at.xy - square.xy) / square.z, at.z);
}
