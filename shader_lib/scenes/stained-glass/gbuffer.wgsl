//! The chapel's opaque and masked surfaces, which are drawn only when the camera moves.

#import halflight::gbuffer::encode_normal
#import halflight::mesh::{Vertex, is_cut_out}
#import stained_glass::surface::{Varyings, project, surface_of}

struct Targets {
    /// With metalness in alpha.
    @location(0) albedo: vec4f,
    /// With roughness in alpha.
    @location(1) normal: vec4f,
    @location(2) facing: vec4f,
    @location(3) emission: vec4f,
}

@vertex
fn place(vertex: Vertex) -> Varyings {
    return project(vertex);
}

@fragment
fn store(in: Varyings, @builtin(front_facing) is_front: bool) -> Targets {
    let surface = surface_of(in, is_front);
    if is_cut_out(surface.alpha) {
        discard;
    }
    return Targets(
        vec4f(surface.finish.albedo, surface.finish.metallic),
        vec4f(encode_normal(surface.normal), surface.finish.roughness),
        vec4f(encode_normal(surface.facing), 1.0),
        vec4f(surface.emission, 1.0),
    );
}
