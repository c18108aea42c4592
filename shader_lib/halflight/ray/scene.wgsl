//! The traced meshes as Halflight supplies them: posed, in world space, and one after another.
#define_import_path halflight::ray::scene

/// Each corner, and its index into `traced_vertices`.
struct Triangle {
    a: vec3f,
    a_index: u32,
    b: vec3f,
    b_index: u32,
    c: vec3f,
    c_index: u32,
}

/// What is needed of a corner only once its triangle is hit.
struct Corner {
    color: vec4f,
    normal: vec3f,
    /// An index into `traced_surfaces`.
    surface: u32,
    /// Of the base colour texture, with the material's transform applied.
    uv: vec2f,
}

/// The material of one primitive.
struct Surface {
    base_color: vec4f,
    /// Where its base colour texture is in `traced_atlas`, in texels: left, top, width and height.
    tile: vec4f,
    emissive: vec3f,
    /// One of the kinds of `halflight::ray`.
    kind: u32,
    /// For each axis of the texture: 0 clamps, 1 repeats and 2 mirrors.
    address: vec2u,
    is_pixelated: u32,
    alpha_cutoff: f32,
    metallic: f32,
    roughness: f32,
}

@group(2) @binding(0) var<storage> traced_triangles: array<Triangle>;
@group(2) @binding(1) var<storage> traced_vertices: array<Corner>;
@group(2) @binding(2) var<storage> traced_surfaces: array<Surface>;
// Each tile has a rim of one texel that continues it, so a bilinear tap never meets its neighbour.
@group(2) @binding(3) var traced_atlas: texture_2d<f32>;
@group(2) @binding(4) var traced_sampler: sampler;

/// Which primitive a triangle belongs to.
fn surface_index(triangle: u32) -> u32 {
    return traced_vertices[traced_triangles[triangle].a_index].surface;
}

/// A triangle's material.
fn surface_of(triangle: u32) -> Surface {
    return traced_surfaces[surface_index(triangle)];
}

/// The indices of a triangle's three vertices.
fn corners(triangle: u32) -> vec3u {
    let it = &traced_triangles[triangle];
    return vec3u((*it).a_index, (*it).b_index, (*it).c_index);
}

/// The unit normal at a point of a triangle, given the weight of each corner.
fn normal_at(triangle: u32, weights: vec3f) -> vec3f {
    let i = corners(triangle);
    let sum = mat3x3f(traced_vertices[i.x].normal, traced_vertices[i.y].normal, traced_vertices[i.z].normal) * weights;
    return sum / max(length(sum), 1e-20);
}

/// A surface's base-colour texel at `uv`, from its tile of the atlas, wrapped as its sampler would.
fn texel_at(surface: Surface, uv: vec2f) -> vec4f {
    let mirrored = 1.0 - abs(2.0 * fract(0.5 * uv) - 1.0);
    let unclamped = select(fract(uv), mirrored, surface.address == vec2u(2u));
    let inside = select(unclamped, saturate(uv), surface.address == vec2u(0u)) * surface.tile.zw;
    let at = surface.tile.xy + select(inside, floor(inside) + 0.5, surface.is_pixelated != 0u);
    return textureSampleLevel(traced_atlas, traced_sampler, at / vec2f(textureDimensions(traced_atlas)), 0.0);
}

/// Base colour × texel × vertex colour at a point of a triangle: linear, with straight alpha.
/// Masks and blends both take their alpha from here.
fn color_at(surface: Surface, triangle: u32, weights: vec3f) -> vec4f {
    let i = corners(triangle);
    let uv = mat3x2f(traced_vertices[i.x].uv, traced_vertices[i.y].uv, traced_vertices[i.z].uv) * weights;
    // As offsets from one corner, so that three equal colours give exactly that colour.
    let first = traced_vertices[i.x].color;
    let tint = first + weights.y * (traced_vertices[i.y].color - first) + weights.z * (traced_vertices[i.z].color - first);
    return surface.base_color * texel_at(surface, uv) * tint;
}
