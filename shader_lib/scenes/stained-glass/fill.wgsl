//! The light that casts no shadow: the sky's, the candles', and what the sunlit floor throws back.
#define_import_path stained_glass::fill

#import halflight::brdf::Finish
#import halflight::light::{Light, reflected}
#import stained_glass::lights::{sunlight, to_sun}

/// The daylight that fills the chapel from above. @color
const AMBIENT_COLOR: vec3f = vec3f(0.05, 0.064, 0.11);
/// How much of the sun comes back off the floor and the window. @range(0, 0.5)
const BOUNCE: f32 = 0.07;
/// The light of the candles. @color
const CANDLE_COLOR: vec3f = vec3f(1.0, 0.42, 0.12);
/// How bright they are. @range(0, 8)
const CANDLE_INTENSITY: f32 = 1.4;

/// The middle of the great window. @fixed
const WINDOW: vec3f = vec3f(0.0, 5.4, -7.0);
/// The altar's candles and the two stands. @fixed
const CANDLES: array<vec3f, 3> =
    array<vec3f, 3>(vec3f(0.0, 1.7, -6.0), vec3f(-1.9, 1.9, -6.1), vec3f(3.9, 1.9, -5.9));

/// What a surface sends to the eye of that light.
fn fill_light(finish: Finish, world: vec3f, normal: vec3f, to_eye: vec3f) -> vec3f {
    var sum = finish.albedo * AMBIENT_COLOR * (0.75 + 0.5 * normal.y);
    let specular = vec2f(0.04 + 0.3 * finish.metallic, 1.0 - finish.roughness);
    for (var index = 0u; index < 5u; index++) {
        sum += reflected(fill_lamp(index), world, normal, to_eye, finish.albedo, specular);
    }
    return sum;
}

/// The candles, then the window, then the pool of light that it throws on the floor.
fn fill_lamp(index: u32) -> Light {
    if index < 3u {
        return Light(CANDLES[index], 3.5, CANDLES[index], CANDLE_COLOR * CANDLE_INTENSITY);
    }
    let admitted = sunlight() * BOUNCE * saturate(-2.0 * to_sun().z) * saturate(4.0 * to_sun().y);
    if index == 3u {
        let middle = WINDOW + vec3f(0.0, 0.0, 1.2);
        return Light(middle, 14.0, middle, admitted * vec3f(0.4, 0.42, 0.8));
    }
    let pool = WINDOW - to_sun() * WINDOW.y / max(to_sun().y, 0.3);
    let inside = clamp(pool, vec3f(-3.0, -0.1, -6.0), vec3f(3.0, -0.1, 7.0));
    return Light(inside, 14.0, inside, admitted * vec3f(0.9, 0.58, 0.46));
}
