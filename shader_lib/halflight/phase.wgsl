//! Phase functions: how a cloud or a haze shares the light that it scatters among directions.
#define_import_path halflight::phase

/// Henyey and Greenstein's (1941) phase function, times 4π. `cosine` is 1 toward the light, and
/// `anisotropy` is between −1, all backward, and 1, all forward.
fn henyey_greenstein(cosine: f32, anisotropy: f32) -> f32 {
    let squared = anisotropy * anisotropy;
    let spread = 1.0 + squared - 2.0 * anisotropy * cosine;
    return (1.0 - squared) / (spread * sqrt(spread));
}
