//! The passes that march the clouds and the veils of rain in front of `depth`, for a manifest to
//! name. Their targets may be smaller than the picture.
#define_import_path halflight::cloud::passes::sky

#import halflight::cloud::daylight::cloudy_daylight
#import halflight::cloud::layer::cloud_layer
#import halflight::cloud::march::march_clouds
#import halflight::cloud::rain::{mean_rain, rain_span}
#import halflight::cloud::view::{furthest_depth, pixel_range, pixel_ray}
#import halflight::frame::frame

/// The size of the clouds' targets, as a share of the picture's. @range(0.25, 1)
const CLOUD_RESOLUTION: f32 = 0.5;

@group(0) @binding(1) var weather_map: texture_2d<f32>;
@group(0) @binding(2) var cloud_shape: texture_3d<f32>;
@group(0) @binding(3) var cloud_detail: texture_3d<f32>;
@group(0) @binding(4) var depth: texture_2d<f32>;
@group(0) @binding(5) var tiling: sampler;

/// What `halflight::cloud::view::behind_clouds` reads. Both are premultiplied by the opacity.
struct CloudTargets {
    /// Radiance and opacity.
    @location(0) clouds: vec4f,
    /// In kilometres, which a 16-bit float can hold.
    @location(1) range: vec4f,
}

/// Marches the clouds.
@fragment
fn march_sky(@location(0) uv: vec2f) -> CloudTargets {
    let ray = pixel_ray(frame.world_from_view, frame.view_from_clip, uv);
    let stored = furthest_depth(depth, uv, 0.9 / frame.target_size);
    let limit = pixel_range(frame.world_from_view, frame.view_from_clip, ray, stored);
    let view = march_clouds(
        weather_map, cloud_shape, cloud_detail, tiling,
        cloud_layer(frame.time), cloudy_daylight(), frame.camera_position, ray, limit,
    );
    return CloudTargets(vec4f(view.radiance, view.opacity), vec4f(view.range / 1000.0));
}

/// The mean rain along each ray. Unlike the rain's opacity it changes little at a silhouette, so it
/// bears stretching; `halflight::cloud::rain::through_rain` applies it at each pixel's distance.
@fragment
fn march_rain(@location(0) uv: vec2f) -> @location(0) vec4f {
    let layer = cloud_layer(frame.time);
    let eye = frame.camera_position;
    let ray = pixel_ray(frame.world_from_view, frame.view_from_clip, uv);
    let stored = textureLoad(depth, vec2i(uv * vec2f(textureDimensions(depth))), 0).r;
    let limit = pixel_range(frame.world_from_view, frame.view_from_clip, ray, stored);
    let span = rain_span(layer, eye, ray, limit);
    return vec4f(mean_rain(weather_map, cloud_shape, tiling, layer, eye, ray, span));
}
