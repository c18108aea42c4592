//! The pass that draws the rain near the eye as streaks, for a manifest to name: `6 * RAIN_DROPS`
//! vertices, blended as `premultiplied` over the lit picture.
#define_import_path halflight::cloud::passes::drops

#import halflight::cloud::daylight::cloudy_daylight
#import halflight::cloud::layer::cloud_layer
#import halflight::cloud::rain::{
    DROP_BOX, RAIN_SPEED, drop_offset, fall_direction, rain_color, rain_source,
}
#import halflight::cloud::weather::weather_at
#import halflight::frame::frame
#import halflight::hash::random

/// How many drops surround the eye in the hardest rain. @range(0, 60000)
const RAIN_DROPS: u32 = 20000u;
/// How much a drop hides. @range(0, 1)
const DROP_OPACITY: f32 = 0.24;

@group(0) @binding(1) var weather_map: texture_2d<f32>;
@group(0) @binding(2) var tiling: sampler;

/// A corner of a drop's streak.
struct Streak {
    @builtin(position) clip: vec4f,
    /// Across the streak from −1 to 1, along it from the head at 0 to the tail at 1, and opacity.
    @location(0) place: vec3f,
}

/// A streak is a thin quad, as long as its drop falls in a thirtieth of a second.
@vertex
fn streak_vertex(@builtin(vertex_index) index: u32) -> Streak {
    let layer = cloud_layer(frame.time);
    let eye = frame.camera_position;
    let rain = weather_at(weather_map, tiling, layer, rain_source(layer, eye)).rain;
    let head = drop_offset(index / 6u, frame.time, eye);
    if random(~(index / 6u)) >= rain || eye.y + head.y > layer.base {
        return Streak(vec4f(2.0, 2.0, 2.0, 1.0), vec3f(0.0));
    }
    let corner = index % 3u + index % 6u / 3u;
    let across = 2.0 * f32(corner & 1u) - 1.0;
    let along = f32(corner >> 1u);
    let offset = head - along * fall_direction() * RAIN_SPEED / 30.0;
    var clip = frame.clip_from_view * vec4f((frame.view_from_world * vec4f(offset, 0.0)).xyz, 1.0);
    // A drop is thinner than a pixel, so it is drawn about two wide, and faint.
    clip.x += across * clip.w * 2.4 / frame.target_size.x;
    // A landscape's near plane may lie beyond the drops.
    clip.z = max(clip.z, 0.0);
    let reach = 2.0 * length(head) / DROP_BOX;
    let fade = smoothstep(0.08, 0.2, reach) * (1.0 - smoothstep(0.3, 1.0, reach));
    return Streak(clip, vec3f(across, along, fade * min(frame.target_size.y / 720.0, 1.0)));
}

/// A drop shows the sky around it, so it is brighter than a veil.
@fragment
fn streak_fragment(in: Streak) -> @location(0) vec4f {
    let taper = saturate(5.0 * in.place.y) * saturate(1.0 - in.place.y);
    let cover = DROP_OPACITY * in.place.z * saturate(1.0 - abs(in.place.x)) * taper;
    return vec4f(3.0 * rain_color(cloudy_daylight()), 1.0) * cover;
}
