//! The entry points of the scene around a model: its vertex stage, its shadow and the floor.
#define_import_path halflight::stage::passes

#import halflight::frame::frame
#import halflight::mesh::{Vertex, base_color, is_cut_out}
#import halflight::stage::{Surface, light_clip_from_world, lit}

/// The mean of the floor's two colours. @color
const FLOOR_COLOR: vec3f = vec3f(0.2, 0.2, 0.2);
/// The side of the floor's squares. @range(0.1, 2)
const FLOOR_SQUARE: f32 = 0.5;
/// How far from the model the floor has faded away. @range(2, 12)
const FLOOR_RADIUS: f32 = 7.0;

/// What a fragment entry is given of a vertex, drawn with `clip_from_world`.
fn surface(clip_from_world: mat4x4f, v: Vertex) -> Surface {
    let pixel = clip_from_world * vec4f(v.position, 1.0);
    return Surface(pixel, v.uv, v.normal, v.position, v.tangent, v.color, v.uv_second);
}

/// Draws a mesh as the camera sees it.
@vertex
fn from_camera(v: Vertex) -> Surface {
    return surface(frame.clip_from_world, v);
}

/// Draws a mesh into the shadow map.
@vertex
fn from_light(v: Vertex) -> Surface {
    return surface(light_clip_from_world(), v);
}

/// Leaves a masked material's holes out of a depth pass.
@fragment
fn cut_out(s: Surface) {
    if is_cut_out(base_color(s.uv, s.uv_second, s.color).a) {
        discard;
    }
}

/// The lit, chequered floor, with its fade in alpha.
@fragment
fn floor_squares(s: Surface) -> @location(0) vec4f {
    // A sine's sign gives the squares, and its slope a soft edge one pixel wide.
    let wave = sin(s.position.xz * radians(180.0) / FLOOR_SQUARE);
    let side = clamp(wave / max(fwidth(wave), vec2f(1e-6)), vec2f(-1.0), vec2f(1.0));
    let albedo = FLOOR_COLOR * (1.0 + 0.12 * side.x * side.y);
    let fade = 1.0 - smoothstep(0.0, FLOOR_RADIUS, length(s.position.xz));
    return vec4f(lit(albedo, s.position, s.normal), fade);
}
