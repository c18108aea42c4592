//! Dusk over ranges of hills, with stars and a moon. It is drawn again only when the camera moves.

#import halflight::depth::world_position
#import halflight::frame::frame
#import halflight::hash::{hash_cell, random}
#import halflight::noise::fractal_noise

/// The sky overhead. @color
const ZENITH_COLOR: vec3f = vec3f(0.012, 0.02, 0.075);
/// The afterglow on the horizon. @color
const DUSK_COLOR: vec3f = vec3f(0.62, 0.17, 0.09);

/// `at` is the azimuth and elevation, and `pixel` a pixel's size, all in radians.
fn stars_and_moon(at: vec2f, pixel: f32) -> vec3f {
    let seed = hash_cell(vec2i(floor(at * 60.0)));
    let center = 0.2 + 0.6 * vec2f(random(seed + 1u), random(seed + 2u));
    let size = max(pixel, 8e-4);
    let spot = saturate(1.2 - distance(fract(at * 60.0), center) / 60.0 / size) * 8e-4 / size;
    let stars = spot * pow(random(seed) + 1e-6, 14.0) * smoothstep(0.04, 0.14, at.y);

    let from_moon = at - vec2f(-0.07, 0.112);
    let disc = saturate((0.015 - length(from_moon)) / pixel);
    let lit = saturate((distance(from_moon, vec2f(0.0065, 0.004)) - 0.014) / pixel);
    return vec3f(0.9, 0.9, 1.0) * mix(stars, 0.008 + 1.2 * lit, disc);
}

@fragment
fn sky(@location(0) uv: vec2f) -> @location(0) vec4f {
    let ray = normalize(world_position(frame.world_from_clip, uv, 1.0) - frame.camera_position);
    let at = vec2f(atan2(ray.x, -ray.z), asin(clamp(ray.y, -1.0, 1.0)));
    let pixel = max(length(fwidth(ray)) * 0.7, 1e-6);
    let around = at.x / radians(360.0);

    let height = max(at.y, 0.0);
    let glow = DUSK_COLOR * (0.62 - 0.38 * ray.z);
    let haze = 2.0 * ZENITH_COLOR + 0.12 * glow;
    var color = ZENITH_COLOR + haze * exp(-13.0 * height) + glow * exp(-27.0 * height);
    color += stars_and_moon(at, pixel);
    let wisps = fractal_noise(vec2f(around * 32.0, at.y * 75.0), 32, 4u, 0.5).x;
    let cloud = smoothstep(0.1, 0.6, wisps) * (1.0 - smoothstep(0.04, 0.14, height));
    color = mix(color, haze + glow * 0.8 * exp(-13.0 * height), 0.7 * cloud);

    for (var range = 0.0; range < 3.0; range += 1.0) {
        let peaks = fractal_noise(vec2f(around * 32.0, 7.3 + 5.0 * range), 32, 5u, 0.48).x;
        let below = 0.006 - 0.026 * range + 0.045 * peaks - at.y;
        let rock = haze * (1.0 - 0.33 * range) * (1.0 + 0.5 * smoothstep(0.0, 0.06, below));
        color = mix(color, rock, saturate(below / pixel));
    }
    return vec4f(color, 1.0);
}
