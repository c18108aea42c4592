//! A mesh's glTF material at a fragment.
#define_import_path stained_glass::surface

#import halflight::brdf::Finish
#import halflight::frame::frame
#import halflight::mesh
#import halflight::mesh::material

struct Varyings {
    @builtin(position) pixel: vec4f,
    @location(0) world: vec3f,
    @location(1) normal: vec3f,
    @location(2) tangent: vec4f,
    @location(3) uv: vec2f,
    @location(4) uv_second: vec2f,
    @location(5) color: vec4f,
}

struct Surface {
    finish: Finish,
    alpha: f32,
    /// The mesh's own normal, on the side that the camera sees.
    facing: vec3f,
    /// The same with the normal map.
    normal: vec3f,
    emission: vec3f,
}

fn project(vertex: mesh::Vertex) -> Varyings {
    let clip = frame.clip_from_world * vec4f(vertex.position, 1.0);
    return Varyings(
        clip, vertex.position, vertex.normal, vertex.tangent, vertex.uv, vertex.uv_second, vertex.color,
    );
}

fn surface_of(in: Varyings, is_front: bool) -> Surface {
    let color = mesh::base_color(in.uv, in.uv_second, in.color);
    let packed = texel(
        mesh::metallic_roughness_texture,
        mesh::metallic_roughness_sampler,
        material.metallic_roughness_uv,
        in,
    );
    let glow = texel(mesh::emissive_texture, mesh::emissive_sampler, material.emissive_uv, in);
    let bump = 2.0 * texel(mesh::normal_texture, mesh::normal_sampler, material.normal_uv, in) - 1.0;

    let facing = unit(in.normal) * select(-1.0, 1.0, is_front);
    let bitangent = cross(in.normal, in.tangent.xyz) * in.tangent.w;
    let tilt = (bump.x * in.tangent.xyz + bump.y * bitangent) * material.normal_scale;
    let finish = Finish(color.rgb, material.metallic * packed.b, material.roughness * packed.g);
    let normal = unit(facing * bump.z + tilt);
    return Surface(finish, saturate(color.a), facing, normal, material.emissive * glow);
}

fn texel(map: texture_2d<f32>, filtering: sampler, mapping: mat2x4f, in: Varyings) -> vec3f {
    return textureSample(map, filtering, mesh::texture_uv(mapping, in.uv, in.uv_second)).rgb;
}

fn unit(vector: vec3f) -> vec3f {
    return vector / max(length(vector), 1e-6);
}
