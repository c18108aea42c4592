//! Lays the clouds and the rain, which are marched at a lower resolution, over a full picture.
#define_import_path halflight::cloud::view

#import halflight::depth::view_depth

/// The distance given to the sky, in metres. @fixed
const SKY_RANGE: f32 = 1e6;

/// The unit direction in world space of the pixel at `uv`, for a perspective camera.
fn pixel_ray(world_from_view: mat4x4f, view_from_clip: mat4x4f, uv: vec2f) -> vec3f {
    let view = view_from_clip * vec4f(2.0 * uv.x - 1.0, 1.0 - 2.0 * uv.y, 0.0, 1.0);
    return normalize((world_from_view * vec4f(view.xyz, 0.0)).xyz);
}

/// How far along that `ray` a `stored` depth lies. A depth of 1 is the sky.
fn pixel_range(world_from_view: mat4x4f, view_from_clip: mat4x4f, ray: vec3f, stored: f32) -> f32 {
    let range = view_depth(view_from_clip, stored) / -dot(ray, world_from_view[2].xyz);
    return select(range, SKY_RANGE, stored >= 1.0);
}

/// The furthest of the depths at `reach` to each diagonal of `uv`. A march that stops there leaves
/// no gap in the clouds around a silhouette.
fn furthest_depth(depth: texture_2d<f32>, uv: vec2f, reach: vec2f) -> f32 {
    let size = vec2f(textureDimensions(depth));
    var furthest = 0.0;
    for (var corner = 0u; corner < 4u; corner++) {
        let at = uv + reach * (2.0 * vec2f(f32(corner & 1u), f32(corner >> 1u)) - 1.0);
        let texel = vec2i(clamp(at * size, vec2f(0.0), size - 1.0));
        furthest = max(furthest, textureLoad(depth, texel, 0).r);
    }
    return furthest;
}

/// Lays the clouds over the `radiance` of a surface that is `range` metres away. `clouds` and
/// `cloud_range` are what `halflight::cloud::passes::sky` draws. Clouds behind the surface are left
/// out, which keeps its silhouette as sharp as the full picture.
fn behind_clouds(
    clouds: texture_2d<f32>,
    cloud_range: texture_2d<f32>,
    bilinear: sampler,
    uv: vec2f,
    radiance: vec3f,
    range: f32,
) -> vec3f {
    var cloud = textureSampleLevel(clouds, bilinear, uv, 0.0);
    if range < SKY_RANGE && cloud.a > 0.0 {
        let mean = 1000.0 * textureSampleLevel(cloud_range, bilinear, uv, 0.0).r / cloud.a;
        cloud *= 1.0 - smoothstep(1.0, 1.05, mean / range);
    }
    return radiance * (1.0 - cloud.a) + cloud.rgb;
}
