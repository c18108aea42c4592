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

/// How Bevy's record of a 3D mesh begins: this frame's transform and the last one's, by rows, and the
/// nine numbers of the normals' transform.
struct Mesh {
    transforms: array<mat3x4f, 2>,
    for_normals: array<f32, 9>,
}

@group(0) @binding(0) var<storage, read_write> mesh: Mesh;

/// Vertices arrive in world space, so each transform is the identity.
@compute @workgroup_size(1)
fn transform() {
    let rows = mat3x4f(1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0);
    mesh = Mesh(array(rows, rows), array(1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0));
}
