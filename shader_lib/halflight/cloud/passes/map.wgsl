//! The pass that marches the cloud shadow map, for a manifest to name. Its target is
//! `CLOUD_SHADOW_TEXELS` to a side.
#define_import_path halflight::cloud::passes::map

#import halflight::cloud::daylight::cloudy_daylight
#import halflight::cloud::layer::cloud_layer
#import halflight::cloud::shadow_map::{
    CLOUD_SHADOW_STEPS, box_corner, march_to_sun, plan_from_texel,
}
#import halflight::frame::frame

@group(0) @binding(1) var weather_map: texture_2d<f32>;
@group(0) @binding(2) var cloud_shape: texture_3d<f32>;
@group(0) @binding(3) var cloud_detail: texture_3d<f32>;
@group(0) @binding(4) var tiling: sampler;

/// The share of the first light that crosses the layer.
@fragment
fn march_map(@builtin(position) texel: vec4f) -> @location(0) vec4f {
    let layer = cloud_layer(frame.time);
    let to_sun = cloudy_daylight().to_light;
    let plan = plan_from_texel(box_corner(layer, frame.camera_position, to_sun), texel.xy);
    return vec4f(march_to_sun(
        weather_map, cloud_shape, cloud_detail, tiling, layer, plan, to_sun, CLOUD_SHADOW_STEPS,
    ));
}
