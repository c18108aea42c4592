//! The passes that draw meshes into a `halflight::shadow::atlas`, for a manifest to name. Repeat
//! each over the tiles, and give the buffer `caster_views` a `clip_from_world` for each tile.
//! Opaque casters need only the vertex stage. The constants are for the passes' `when`s, and
//! `halflight::shadow::traced` follows them too.
#define_import_path halflight::shadow::casters

#import halflight::frame::frame
#import halflight::mesh::{Vertex, base_color, is_cut_out}
#import halflight::shadow::interleave::phase
#import halflight::shadow::translucency::{caster_color, layer}

/// Off, a blended caster throws a hard shadow that is cut at alpha ½, and a skinned one none.
const TRANSLUCENT_SHADOWS: bool = true;
/// Finds shadows in maps, or by tracing rays. @choices(maps, rays)
const SHADOW_PATH: u32 = 0u;
/// What skinned meshes cast: nothing, the shadows of their opaque and masked parts, or the colour
/// of their blended parts too. @choices(none, opaque, full)
const AVATAR_SHADOW_DETAIL: u32 = 2u;

/// Whether the opaque and masked parts of skinned meshes cast shadows.
const AVATARS_BLOCK: bool = AVATAR_SHADOW_DETAIL >= 1u;
/// Whether their blended parts do.
const AVATARS_TINT: bool = TRANSLUCENT_SHADOWS && AVATAR_SHADOW_DETAIL >= 2u;

@group(0) @binding(1) var<storage> caster_views: array<mat4x4f>;

/// What a caster's colour and alpha are found from.
struct Caster {
    @builtin(position) position: vec4f,
    @location(0) uv: vec2f,
    @location(1) uv_second: vec2f,
    @location(2) color: vec4f,
}

/// Places a vertex in this run's tile.
@vertex
fn place(vertex: Vertex) -> Caster {
    let clip = caster_views[frame.pass_index] * vec4f(vertex.position, 1.0);
    return Caster(clip, vertex.uv, vertex.uv_second, vertex.color);
}

/// Masked casters, into the opaque depth.
@fragment
fn masked(caster: Caster) {
    if is_cut_out(color_of(caster).a) {
        discard;
    }
}

/// Blended casters, multiplied into a map that starts white. Test against the opaque depth and do
/// not write it, so that glass behind a wall tints nothing.
@fragment
fn tint(caster: Caster) -> @location(0) vec4f {
    let color = color_of(caster);
    return vec4f(layer(caster_color(color.rgb), saturate(color.a)), 1.0);
}

/// Blended casters, into the nearest translucent depth. Where one is wholly clear it is not there.
@fragment
fn nearest(caster: Caster) {
    if color_of(caster).a <= 0.0 {
        discard;
    }
}

/// Blended casters, into the opaque depth, as engines without translucent shadows draw them:
/// nothing below alpha ½, and a stipple of that density above it.
@fragment
fn stippled(caster: Caster) {
    if color_of(caster).a < max(0.5, phase(vec2u(caster.position.xy))) {
        discard;
    }
}

/// The linear base colour and the alpha of a caster's fragment.
fn color_of(caster: Caster) -> vec4f {
    return base_color(caster.uv, caster.uv_second, caster.color);
}
