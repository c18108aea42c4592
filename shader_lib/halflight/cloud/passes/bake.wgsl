//! The passes that bake the weather map and the two noises, for a manifest to name. Each covers its
//! `rgba8unorm` texture.
#define_import_path halflight::cloud::passes::bake

#import halflight::cloud::noise::{base_shape, detail_shape, weather_pattern}

@group(0) @binding(0) var weather_map: texture_storage_2d<rgba8unorm, write>;
@group(0) @binding(1) var cloud_shape: texture_storage_3d<rgba8unorm, write>;
@group(0) @binding(2) var cloud_detail: texture_storage_3d<rgba8unorm, write>;

/// Fills `weather_map`.
@compute @workgroup_size(8, 8)
fn bake_weather(@builtin(global_invocation_id) id: vec3u) {
    let uv = (vec2f(id.xy) + 0.5) / vec2f(textureDimensions(weather_map));
    textureStore(weather_map, id.xy, vec4f(weather_pattern(uv), 1.0));
}

/// Fills `cloud_shape`.
@compute @workgroup_size(8, 8)
fn bake_shape(@builtin(global_invocation_id) id: vec3u) {
    let point = (vec3f(id) + 0.5) / vec3f(textureDimensions(cloud_shape));
    textureStore(cloud_shape, id, vec4f(vec3f(base_shape(point)), 1.0));
}

/// Fills `cloud_detail`.
@compute @workgroup_size(8, 8)
fn bake_detail(@builtin(global_invocation_id) id: vec3u) {
    let point = (vec3f(id) + 0.5) / vec3f(textureDimensions(cloud_detail));
    textureStore(cloud_detail, id, vec4f(vec3f(detail_shape(point)), 1.0));
}
