//! A clear sky from noon to night, the light that it sheds, and haze. It is painted, not simulated:
//! three palettes are blended by the sun's height. Directions are unit vectors in world space, and
//! a light of 1 makes a matte white surface that faces it show 1, as in `halflight::brdf`.
#define_import_path halflight::sky

#import halflight::color::luminance
#import halflight::hash::{hash_cell, random}

/// Points at the sun. Below the horizon, the moon takes over. @direction
const SUN_DIRECTION: vec3f = vec3f(-0.55, 0.64, -0.54);
/// The sun's light when it is overhead. @range(0, 12)
const SUN_INTENSITY: f32 = 3.15;
/// Multiplies that light, as dust would. @color
const SUN_TINT: vec3f = vec3f(1.0, 1.0, 1.0);
/// Points at the moon. @direction
const MOON_DIRECTION: vec3f = vec3f(-0.62, 0.52, -0.59);
/// The moon's light, far brighter than life so that one exposure serves all day. @color
const MOON_COLOR: vec3f = vec3f(0.2, 0.28, 0.46);
/// The distance at which haze has taken two thirds of green. @range(2000, 200000, log) @unit(m)
const HAZE_DISTANCE: f32 = 38000.0;

/// The sky's colours at one time of day.
struct Palette {
    /// Overhead. @color
    zenith: vec3f,
    /// The horizon away from the sun. @color
    horizon: vec3f,
    /// The horizon under the sun. @color
    sunward: vec3f,
}

/// The sky under a high sun.
const DAY_SKY: Palette =
    Palette(vec3f(0.03, 0.14, 0.42), vec3f(0.42, 0.58, 0.8), vec3f(0.66, 0.74, 0.84));
/// The sky as the sun sets.
const DUSK_SKY: Palette =
    Palette(vec3f(0.05, 0.115, 0.26), vec3f(0.22, 0.21, 0.31), vec3f(1.3, 0.48, 0.13));
/// The sky once twilight is over.
const NIGHT_SKY: Palette =
    Palette(vec3f(0.007, 0.014, 0.034), vec3f(0.028, 0.046, 0.085), vec3f(0.028, 0.046, 0.085));

/// All that the time of day decides.
struct Daylight {
    to_sun: vec3f,
    /// The first light, which is the sun or else the moon, and its colour above any cloud.
    to_light: vec3f,
    light: vec3f,
    palette: Palette,
    /// From 0 in fair weather to 1 under a closed deck.
    overcast: f32,
}

/// The sun's colour through the air, for the sine of its elevation. It is 0 soon after sunset.
fn sun_color(sun_height: f32) -> vec3f {
    // About 1 overhead and 14 on the horizon, where the Earth's curve keeps it finite.
    let air_mass = 1.07 / (max(sun_height, 0.0) + 0.075);
    let left = exp((1.0 - air_mass) * vec3f(0.035, 0.135, 0.29));
    return SUN_INTENSITY * SUN_TINT * left * smoothstep(-0.06, 0.02, sun_height);
}

/// The light for a sun toward `sun`, of any length. `overcast`, in 0..1, greys sky and haze.
fn daylight(sun: vec3f, overcast: f32) -> Daylight {
    // The nudges give a zero vector a direction.
    let to_sun = normalize(sun + vec3f(0.0, 1e-6, 0.0));
    let to_moon = normalize(MOON_DIRECTION + vec3f(0.0, 1e-6, 0.0));
    let dusk = smoothstep(-0.22, 0.04, to_sun.y);
    let twilight = blend_palettes(NIGHT_SKY, DUSK_SKY, dusk * dusk);
    let clear = blend_palettes(twilight, DAY_SKY, smoothstep(0.04, 0.42, to_sun.y));
    let grey = luminance(clear.horizon) * vec3f(0.2, 0.245, 0.31);
    let dull = Palette(grey, grey, mix(grey, clear.sunward, 0.1));
    let palette = blend_palettes(clear, dull, overcast);
    // Both lights are dark at the height where one hands over to the other.
    let light = sun_color(to_sun.y) + MOON_COLOR * smoothstep(0.06, 0.18, -to_sun.y);
    return Daylight(to_sun, select(to_sun, to_moon, to_sun.y < -0.06), light, palette, overcast);
}

/// What endless air looks like along `ray`: the sky without sun, moon or stars. A ray that points
/// down gets the horizon's colour.
fn air_color(day: Daylight, ray: vec3f) -> vec3f {
    let rise = max(ray.y, 0.0);
    let facing = saturate(0.5 + 0.5 * dot(ray, day.to_sun));
    let warmth = facing * facing * facing * facing / (1.0 + 40.0 * ray.y * ray.y);
    let horizon = mix(day.palette.horizon, day.palette.sunward, warmth);
    let gradient = mix(day.palette.zenith, horizon, exp(-5.5 * rise));
    let aureole = 0.1 / (1.0 + 45.0 * (1.0 - dot(ray, day.to_light)));
    return gradient + day.light * vec3f(0.85, 0.95, 1.0) * aureole * (1.0 - day.overcast);
}

/// The clear sky along `ray`, with the disc of the sun or the moon, and stars.
fn sky_color(day: Daylight, ray: vec3f) -> vec3f {
    let off_light = max(1.0 - dot(ray, day.to_light), 0.0);
    let disc = 14.0 * (1.0 - smoothstep(6e-5, 9e-5, off_light)) + 0.5 / (1.0 + 2500.0 * off_light);
    let night = smoothstep(0.08, 0.25, -day.to_sun.y) * smoothstep(0.02, 0.25, ray.y);
    let lights = day.light * disc * smoothstep(-0.01, 0.01, ray.y) + night * starlight(ray);
    return air_color(day, ray) + lights;
}

/// The light from the sky and the ground on a surface that faces `normal`.
fn ambient_light(day: Daylight, normal: vec3f) -> vec3f {
    let sky = 0.8 * day.palette.zenith + 0.3 * day.palette.horizon + 0.04 * day.palette.sunward;
    // Clouds pass on some of the light that they stop.
    let scattered = day.light * max(day.to_light.y, 0.0) * mix(0.09, 0.05, day.overcast);
    return (sky + scattered) * (0.65 + 0.35 * normal.y);
}

/// The share of each colour that crosses `range` metres of air along `ray`. Blue goes first.
fn haze_transmittance(day: Daylight, ray: vec3f, range: f32) -> vec3f {
    // Haze lies low, so a steep ray spends most of its length above it.
    let depth = range * (1.0 + 0.5 * day.overcast) / (HAZE_DISTANCE * (1.0 + 3.0 * abs(ray.y)));
    return exp(-depth * vec3f(0.8, 1.0, 1.35));
}

/// What reaches the eye from a surface with this `radiance`, `range` metres along `ray`.
fn through_haze(day: Daylight, radiance: vec3f, ray: vec3f, range: f32) -> vec3f {
    return mix(air_color(day, ray), radiance, haze_transmittance(day, ray, range));
}

/// Goes from palette `a` at a `share` of 0 to `b` at 1.
fn blend_palettes(a: Palette, b: Palette, share: f32) -> Palette {
    let horizon = mix(a.horizon, b.horizon, share);
    return Palette(mix(a.zenith, b.zenith, share), horizon, mix(a.sunward, b.sunward, share));
}

/// The stars along `ray`: one to each cell of a stereographic grid, and most too faint to see.
fn starlight(ray: vec3f) -> f32 {
    let at = 150.0 * ray.xz / (1.0 + abs(ray.y));
    let seed = hash_cell(vec2i(floor(at)));
    let offset = fract(at) - 0.25 - 0.5 * vec2f(random(seed), random(seed + 1u));
    return 0.6 * exp(-100.0 * dot(offset, offset) - 45.0 * random(seed + 2u));
}
