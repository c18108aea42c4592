//! A projector: a spot light that casts a square slide, and has one tile of a
//! `halflight::shadow::atlas`. Positions and lengths are in world space.
#define_import_path halflight::shadow::projector

#import halflight::shadow::{atlas, webgpu}

/// Casters within this share of a projector's range of its lens throw no shadow. @fixed
const LENS_CLEARANCE: f32 = 0.01;

/// A projector as `aim` leaves it.
struct Projector {
    /// What its casters are drawn with.
    clip_from_world: mat4x4f,
    position: vec3f,
    /// The width of its picture, one unit ahead.
    spread: f32,
    /// Its light on a surface that faces it one unit away.
    color: vec3f,
    /// How far ahead its light ends.
    range: f32,
}

/// Points a projector at `focus`. `angle` is the width of its beam, in radians.
fn aim(position: vec3f, focus: vec3f, angle: f32, range: f32, color: vec3f) -> Projector {
    let tangent = tan(0.5 * angle);
    let near = LENS_CLEARANCE * range;
    let scale = range / (near - range);
    let clip_from_view = mat4x4f(
        vec4f(1.0 / tangent, 0.0, 0.0, 0.0),
        vec4f(0.0, 1.0 / tangent, 0.0, 0.0),
        vec4f(0.0, 0.0, scale, -1.0),
        vec4f(0.0, 0.0, scale * near, 0.0),
    );
    // With its focus on its lens, it faces −Z.
    let back = select(position - focus, vec3f(0.0, 0.0, 1.0), all(position == focus));
    let view = webgpu::light_view(back, position);
    return Projector(clip_from_view * view, position, 2.0 * tangent, color, range);
}

/// The unit vector from a point to the lens.
fn to_lens(lamp: Projector, world: vec3f) -> vec3f {
    return (lamp.position - world) / max(distance(lamp.position, world), 1e-6);
}

/// Whether a point is in the beam.
fn reaches(lamp: Projector, world: vec3f) -> bool {
    let clip = webgpu::cast_clip(lamp.clip_from_world, world);
    return clip.z > 0.0 && all(abs(clip.xyz) < clip.www);
}

/// Where a point lies on the slide and in the tile: a uv from the top left, and its stored depth.
/// Outside the beam it is the nearest such place.
fn slide_coords(lamp: Projector, world: vec3f) -> vec3f {
    let clip = webgpu::cast_clip(lamp.clip_from_world, world);
    return saturate(clip.xyz / max(clip.w, 1e-6) * vec3f(0.5, -0.5, 1.0) + vec3f(0.5, 0.5, 0.0));
}

/// The light at a point before its slide and shadows: the inverse square of the distance, eased to
/// 0 at its range (Karis, 2013), and 0 outside the beam.
fn irradiance(lamp: Projector, world: vec3f) -> vec3f {
    let squared = dot(world - lamp.position, world - lamp.position);
    let share = squared / (lamp.range * lamp.range);
    let window = saturate(1.0 - share * share);
    // The lens is about a tenth of a unit wide, so the light stays finite there.
    return lamp.color * f32(reaches(lamp, world)) * window * window / (squared + 0.01);
}

/// The share of its light that the casters let reach a surface in the beam, filtered.
fn on_surface(
    opaque: texture_2d<f32>,
    nearest: texture_2d<f32>,
    tint: texture_2d<f32>,
    tile: atlas::Tile,
    lamp: Projector,
    world: vec3f,
    normal: vec3f,
) -> vec3f {
    let texel = distance(lamp.position, world) * lamp.spread / f32(tile.size);
    let moved = world + texel * atlas::receiver_offset(normal, to_lens(lamp, world));
    return atlas::filtered(opaque, nearest, tint, tile, slide_coords(lamp, moved));
}
