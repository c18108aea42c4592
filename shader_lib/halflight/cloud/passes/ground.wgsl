//! The passes that find the clouds' shadow on what `depth` holds, and then put the ground, clouds
//! and rain together, for a manifest to name. `sunlit` is the first light's part of the picture, and
//! `skylit` the rest.
#define_import_path halflight::cloud::passes::ground

#import halflight::cloud::daylight::cloudy_daylight
#import halflight::cloud::layer::cloud_layer
#import halflight::cloud::rain::{rain_span, through_rain}
#import halflight::cloud::shadow::cloud_shadow
#import halflight::cloud::view::{SKY_RANGE, behind_clouds, pixel_range, pixel_ray}
#import halflight::frame::frame

@group(0) @binding(1) var depth: texture_2d<f32>;
@group(0) @binding(2) var cloud_shadow_map: texture_2d<f32>;
@group(0) @binding(3) var weather_map: texture_2d<f32>;
@group(0) @binding(4) var cloud_shape: texture_3d<f32>;
@group(0) @binding(5) var shadow_factor: texture_2d<f32>;
@group(0) @binding(6) var sunlit: texture_2d<f32>;
@group(0) @binding(7) var skylit: texture_2d<f32>;
@group(0) @binding(8) var clouds: texture_2d<f32>;
@group(0) @binding(9) var cloud_range: texture_2d<f32>;
@group(0) @binding(10) var rain: texture_2d<f32>;
@group(0) @binding(11) var bilinear: sampler;
@group(0) @binding(12) var tiling: sampler;

/// The pixel's unit ray, and in w the distance along it to the terrain.
fn sight_line(texel: vec2i, uv: vec2f) -> vec4f {
    let ray = pixel_ray(frame.world_from_view, frame.view_from_clip, uv);
    let stored = textureLoad(depth, texel, 0).r;
    return vec4f(ray, pixel_range(frame.world_from_view, frame.view_from_clip, ray, stored));
}

/// The share of the first light that the clouds let through to the terrain.
@fragment
fn shade(@builtin(position) pixel: vec4f, @location(0) uv: vec2f) -> @location(0) vec4f {
    let sight = sight_line(vec2i(pixel.xy), uv);
    var factor = 1.0;
    if sight.w < SKY_RANGE {
        let eye = frame.camera_position;
        factor = cloud_shadow(
            cloud_shadow_map, bilinear, weather_map, cloud_shape, tiling,
            cloud_layer(frame.time), eye + sight.xyz * sight.w, cloudy_daylight().to_light, eye,
        );
    }
    return vec4f(factor);
}

/// `skylit` and what is left of `sunlit`, behind the clouds and the rain.
@fragment
fn compose(@builtin(position) pixel: vec4f, @location(0) uv: vec2f) -> @location(0) vec4f {
    let texel = vec2i(pixel.xy);
    let sight = sight_line(texel, uv);
    let sun = textureLoad(sunlit, texel, 0).rgb * textureLoad(shadow_factor, texel, 0).r;
    var radiance = textureLoad(skylit, texel, 0).rgb + sun;

    // The rain is in front of the clouds from below, and behind them from above.
    let layer = cloud_layer(frame.time);
    let span = rain_span(layer, frame.camera_position, sight.xyz, sight.w);
    let mean = textureSampleLevel(rain, bilinear, uv, 0.0).r;
    let in_front = select(0.0, mean, frame.camera_position.y < layer.base);
    radiance = through_rain(cloudy_daylight(), radiance, mean - in_front, span);
    radiance = behind_clouds(clouds, cloud_range, bilinear, uv, radiance, sight.w);
    return vec4f(through_rain(cloudy_daylight(), radiance, in_front, span), 1.0);
}
