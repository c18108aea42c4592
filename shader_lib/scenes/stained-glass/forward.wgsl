//! Lights what the G-buffer does not hold: the figure, the model, and everything blended.

#import halflight::brdf::reflectance
#import halflight::frame::frame
#import halflight::mesh::{ALPHA_BLEND, Vertex, is_cut_out, material}
#import halflight::shadow::projector::to_lens
#import halflight::shadow::translucency::layer
#import stained_glass::fill::fill_light
#import stained_glass::lights::{MAX_RADIANCE, PROJECTOR_COUNT, sunlight}
#import stained_glass::shadows
#import stained_glass::surface::{Surface, Varyings, project, surface_of}

/// How brightly glass and cloth glow with the light that falls on them. @range(0, 1)
const GLASS_GLOW: f32 = 0.13;

/// Blended surfaces need no sorting: what each lets through multiplies, and its own light adds.
struct Blended {
    @location(0) veil: vec4f,
    @location(1) gleam: vec4f,
}

@vertex
fn place(vertex: Vertex) -> Varyings {
    return project(vertex);
}

@fragment
fn solid(in: Varyings, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    let surface = surface_of(in, is_front);
    if is_cut_out(surface.alpha) {
        discard;
    }
    return vec4f(radiance(surface, in.world), 1.0);
}

@fragment
fn blended(in: Varyings, @builtin(front_facing) is_front: bool) -> Blended {
    let surface = surface_of(in, is_front);
    let veil = layer(saturate(surface.finish.albedo), surface.alpha);
    return Blended(vec4f(veil, 1.0), vec4f(radiance(surface, in.world) * surface.alpha, 0.0));
}

fn radiance(surface: Surface, world: vec3f) -> vec3f {
    let to_eye = normalize(frame.camera_position - world);
    let sun = shadows::lights.sun;
    var sum = surface.emission + fill_light(surface.finish, world, surface.normal, to_eye);
    let sunshine = sunlight() * shadows::sun_on_surface(sun, world, surface.facing);
    sum += sunshine * response(surface, sun.to_light, to_eye);
    for (var index = 0u; index < PROJECTOR_COUNT; index++) {
        let lamp = shadows::lights.projectors[index];
        let beam = shadows::projected(index, lamp, world);
        if any(beam > vec3f(0.0)) {
            let passed = shadows::projector_on_surface(index, lamp, world, surface.facing);
            sum += beam * passed * response(surface, to_lens(lamp, world), to_eye);
        }
    }
    return select(min(sum, vec3f(MAX_RADIANCE)), surface.finish.albedo, material.unlit != 0u);
}

/// A blended surface scatters only a part of the light, but to both of its sides.
fn response(surface: Surface, to_light: vec3f, to_eye: vec3f) -> vec3f {
    let reflected = reflectance(surface.finish, surface.normal, to_light, to_eye);
    let from_behind = surface.finish.albedo * saturate(-dot(surface.facing, to_light));
    return select(reflected, GLASS_GLOW * (reflected + from_behind), material.alpha_mode == ALPHA_BLEND);
}
