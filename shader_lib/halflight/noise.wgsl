//! Value noise in the plane. Results are a value in −1..1 and its two derivatives.
#define_import_path halflight::noise

#import halflight::hash::hash_cell

/// Has one random value to each unit cell, and repeats after `period` cells, a power of two.
fn value_noise(point: vec2f, period: i32) -> vec3f {
    let cell = vec2i(floor(point));
    let a = corner_value(cell, period);
    let b = corner_value(cell + vec2i(1, 0), period);
    let c = corner_value(cell + vec2i(0, 1), period);
    let twist = a - b - c + corner_value(cell + vec2i(1, 1), period);
    // Perlin's (2002) quintic, whose curvature is continuous too.
    let t = fract(point);
    let fade = t * t * t * (t * (6.0 * t - 15.0) + 10.0);
    let rate = 30.0 * t * t * (1.0 - t) * (1.0 - t);
    let edges = vec2f(b - a, c - a);
    return vec3f(a + dot(edges, fade) + twist * fade.x * fade.y, rate * (edges + twist * fade.yx));
}

/// Sums `octaves` of `value_noise`, each twice as fine as the last and `gain` times as strong.
fn fractal_noise(point: vec2f, period: i32, octaves: u32, gain: f32) -> vec3f {
    var sum = vec3f(0.0);
    var total = 0.0;
    var weight = 1.0;
    for (var octave = 0u; octave < octaves; octave++) {
        let scale = f32(1u << octave);
        // The shift keeps the octaves' grids from lining up.
        let at = point * scale + vec2f(17.37, 9.61) * f32(octave);
        sum += weight * value_noise(at, period << octave) * vec3f(1.0, scale, scale);
        total += weight;
        weight *= gain;
    }
    return sum / max(total, 1.0);
}

/// The random value, in −1..1, at a corner of the grid of `value_noise`.
fn corner_value(cell: vec2i, period: i32) -> f32 {
    return f32(hash_cell(cell & vec2i(period - 1)) >> 8u) / 8388608.0 - 1.0;
}
