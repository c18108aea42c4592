//! The tiling noises that are baked for clouds. Each repeats over the unit square or cube.
#define_import_path halflight::cloud::noise

#import halflight::hash::scramble
#import halflight::noise::fractal_noise

/// Chooses another baked weather map. @range(0, 100)
const WEATHER_SEED: u32 = 0u;

/// Three random numbers in 0..1 for a cell of a grid that repeats after `period`, a power of two.
fn cell_randoms(cell: vec3i, period: i32) -> vec3f {
    let wrapped = vec3u(cell & vec3i(period - 1));
    let bits = scramble(wrapped.x + 256u * (wrapped.y + 256u * (wrapped.z + 256u * u32(period))));
    return vec3f((vec3u(bits) >> vec3u(0u, 10u, 20u)) & vec3u(1023u)) / 1023.0;
}

/// Worley's (1996) noise, inverted and squared: round heaps that peak at 1, `period` to a side.
fn worley(point: vec3f, period: i32) -> f32 {
    let at = point * f32(period);
    var nearest = 1.0;
    for (var index = 0; index < 27; index++) {
        let cell = vec3i(floor(at)) + vec3i(index % 3, index / 3 % 3, index / 9) - 1;
        let offset = vec3f(cell) + cell_randoms(cell, period) - at;
        nearest = min(nearest, dot(offset, offset));
    }
    return 1.0 - nearest;
}

/// Perlin's (1985) gradient noise, within −1..1, with `period` cells to a side.
fn perlin(point: vec3f, period: i32) -> f32 {
    let at = point * f32(period);
    let fade = smoothstep(vec3f(0.0), vec3f(1.0), fract(at));
    var sum = 0.0;
    for (var index = 0; index < 8; index++) {
        let corner = vec3i(index & 1, (index >> 1u) & 1, index >> 2u);
        let slope = 2.0 * cell_randoms(vec3i(floor(at)) + corner, period) - 1.0;
        let weights = mix(1.0 - fade, fade, vec3f(corner));
        sum += weights.x * weights.y * weights.z * dot(slope, fract(at) - vec3f(corner));
    }
    return sum;
}

/// Three octaves of `worley`, from `period` up, each `gain` times the last. It is in 0..1.
fn billows(point: vec3f, period: i32, gain: f32) -> f32 {
    var sum = 0.0;
    for (var octave = 0u; octave < 3u; octave++) {
        sum = sum * gain + worley(point, period << (2u - octave));
    }
    return sum / (1.0 + gain + gain * gain);
}

/// The Perlin-Worley base shape, in 0..1: billows that gradient noise joins into masses. It stays
/// above 0, so that full coverage leaves no holes.
fn base_shape(point: vec3f) -> f32 {
    let heaps = billows(point, 4, 0.5) - 0.7;
    return clamp(0.58 + 1.45 * heaps + 0.3 * perlin(point, 4), 0.25, 1.0);
}

/// The Worley detail, in 0..1. It is high in the creases between small billows.
fn detail_shape(point: vec3f) -> f32 {
    return saturate(2.5 * (0.9 - billows(point, 4, 0.75)));
}

/// A texel of a weather map: heaps of cumulus that are tallest in the middle, in loose fields.
fn weather_pattern(uv: vec2f) -> vec3f {
    let at = uv + cell_randoms(vec3i(i32(WEATHER_SEED), 0, 0), 256).xy;
    let fields = fractal_noise(at * 8.0, 8, 3u, 0.5).x;
    let heaps = billows(vec3f(at, 0.37 + 0.11 * f32(WEATHER_SEED)), 16, 0.45);
    let swell = 2.3 * (heaps - 0.7) + 0.45 * fields;
    let coverage = saturate(0.2 + 1.4 * swell);
    return vec3f(coverage, smoothstep(0.45, 0.8, coverage), saturate(0.17 + 0.75 * swell));
}
