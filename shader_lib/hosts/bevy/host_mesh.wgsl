//! Stands in for Bevy's mesh pipeline.

#import halflight::frame::frame
#import halflight::mesh::Vertex

/// The locations are those of Bevy's `VertexOutput`, whose tangent is at 3 in 2D and at 4 in 3D.
struct Output {
    @builtin(position) position: vec4f,
    @location(0) world_position: vec4f,
    @location(1) world_normal: vec3f,
    @location(2) uv: vec2f,
    @location(3) flat_tangent: vec4f,
    @location(4) world_tangent: vec4f,
    @location(5) color: vec4f,
    @location(6) @interpolate(flat) instance_index: u32,
}

@vertex
fn vertex(in: Vertex) -> Output {
    let world = vec4f(in.position, 1.0);
    return Output(frame.clip_from_world * world, world, in.normal, in.uv, in.tangent, in.tangent, in.color, 0u);
}

/// Bevy's record of a mesh begins with the rows of its transform.
@group(0) @binding(0) var<storage, read_write> mesh: mat3x4f;

/// Vertices arrive in world space, so the transform is the identity.
@compute @workgroup_size(1)
fn transform() {
    mesh = mat3x4f(vec4f(1.0, 0.0, 0.0, 0.0), vec4f(0.0, 1.0, 0.0, 0.0), vec4f(0.0, 0.0, 1.0, 0.0));
}
