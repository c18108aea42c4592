//! Measures and small adjustments of linear colours with the primaries of sRGB.
#define_import_path halflight::color

/// Relative luminance, by the weights of Rec. 709.
fn luminance(rgb: vec3f) -> f32 {
    return dot(rgb, vec3f(0.2126, 0.7152, 0.0722));
}

/// Pushes a colour away from the grey of its own luminance, by `boost` times its distance from
/// that. 0 changes nothing. The result is not clamped.
fn boost_saturation(rgb: vec3f, boost: f32) -> vec3f {
    return rgb + boost * (rgb - luminance(rgb));
}

/// Moves a colour by up to half a step of 8-bit sRGB, which breaks up bands. `random` is in 0..1.
/// A square root stands in for the sRGB curve.
fn dither(rgb: vec3f, random: f32) -> vec3f {
    let encoded = saturate(sqrt(max(rgb, vec3f(0.0))) + (random - 0.5) / 255.0);
    return encoded * encoded;
}
