//! What a ray makes of each triangle that it crosses. They may be offered in any order, and twice.
#define_import_path halflight::ray::gather

#import halflight::ray::scene::{color_at, surface_index, traced_surfaces}
#import halflight::shadow::translucency::{THROUGHPUT_CUTOFF, caster_color, layer}

/// The question of `halflight::ray::nearest`. @fixed
const NEAREST: u32 = 0u;
/// The question of `halflight::ray::is_blocked`. @fixed
const BLOCKING: u32 = 1u;
/// The question of `halflight::ray::transmittance`. @fixed
const TRANSMITTING: u32 = 2u;

/// The answer so far.
struct Found {
    /// Whether a surface has stopped the ray.
    is_hit: bool,
    /// Whether no further triangle can change the answer.
    is_final: bool,
    /// Nothing beyond this matters.
    far: f32,
    triangle: u32,
    weights: vec3f,
    throughput: vec3f,
    /// The distance and the primitive of the last eight blended crossings, the latest first.
    recent_t: mat2x4f,
    recent_surface: mat2x4f,
}

/// The answer before any triangle.
fn nothing_found(far: f32) -> Found {
    let none = mat2x4f(vec4f(-1.0), vec4f(-1.0));
    return Found(false, false, far, 0u, vec3f(0.0), vec3f(1.0), none, none);
}

/// A list of eight with `value` put first, and its last dropped.
fn pushed(list: mat2x4f, value: f32) -> mat2x4f {
    return mat2x4f(vec4f(value, list[0].xyz), vec4f(list[0].w, list[1].xyz));
}

/// Whether this crossing of a `surface`, at distance `t`, was among the last eight.
/// A ray along an edge crosses every triangle that shares it, at distances that differ by rounding.
fn is_repeat(found: ptr<function, Found>, surface: f32, t: f32) -> bool {
    let slack = vec4f(1e-5 * abs(t) + 1e-6);
    let late = ((*found).recent_surface[0] == vec4f(surface)) & (abs((*found).recent_t[0] - t) <= slack);
    let early = ((*found).recent_surface[1] == vec4f(surface)) & (abs((*found).recent_t[1] - t) <= slack);
    return any(late | early);
}

/// Takes in the crossing of a triangle at distance `t`, and gives whether it stopped the ray.
fn offer(found: ptr<function, Found>, question: u32, kinds: u32, triangle: u32, t: f32, weights: vec3f) -> bool {
    let index = surface_index(triangle);
    let surface = traced_surfaces[index];
    let color = color_at(surface, triangle, weights);
    let is_masked = (surface.kind & 18u) != 0u;
    let is_blended = (surface.kind & 36u) != 0u;
    let cutoff = select(select(0.0, 0.5, is_blended && question == BLOCKING), surface.alpha_cutoff, is_masked);
    if (surface.kind & kinds) == 0u || color.a < cutoff || t > (*found).far {
        return false;
    }
    if is_blended && question == TRANSMITTING {
        if is_repeat(found, f32(index), t) {
            return false;
        }
        (*found).recent_t = pushed((*found).recent_t, t);
        (*found).recent_surface = pushed((*found).recent_surface, f32(index));
        let left = (*found).throughput * layer(caster_color(color.rgb), color.a);
        (*found).throughput = left;
        if max(left.r, max(left.g, left.b)) >= THROUGHPUT_CUTOFF {
            return false;
        }
    }
    (*found).is_hit = true;
    (*found).is_final = question != NEAREST;
    (*found).far = t;
    (*found).triangle = triangle;
    (*found).weights = weights;
    (*found).throughput = vec3f(0.0);
    return true;
}
