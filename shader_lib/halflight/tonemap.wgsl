//! Curves from unbounded linear light to a display's linear 0..1. None of them encodes sRGB.
#define_import_path halflight::tonemap

/// Narkowicz's (2016) rational fit to the ACES film curve. It has a toe, and reaches white.
fn aces(radiance: vec3f) -> vec3f {
    let x = max(radiance, vec3f(0.0));
    return saturate(x * (2.51 * x + 0.03) / (x * (2.43 * x + 0.59) + 0.14));
}

/// x / (1 + x) on each channel (Reinhard et al., 2002): gentle, and never quite white.
fn reinhard(radiance: vec3f) -> vec3f {
    let x = max(radiance, vec3f(0.0));
    return x / (1.0 + x);
}

/// Scales light by 2 to the power of `stops`.
fn expose(radiance: vec3f, stops: f32) -> vec3f {
    return radiance * exp2(stops);
}
