//! The filter of a bloom pyramid: blur each mip into the next smaller, then add each back into the
//! next larger. The sum has a bright core and a wide skirt.
#define_import_path halflight::bloom

/// The mean of four bilinear taps, `reach` texels of `source` from `uv` on each diagonal.
/// A reach of 1 is a 4×4 box for the way down; about 0.6 hides the texels on the way up.
fn blur(source: texture_2d<f32>, bilinear: sampler, uv: vec2f, reach: f32) -> vec3f {
    let offset = reach / vec2f(textureDimensions(source));
    let mirrored = vec2f(offset.x, -offset.y);
    let sum = textureSampleLevel(source, bilinear, uv + offset, 0.0)
        + textureSampleLevel(source, bilinear, uv - offset, 0.0)
        + textureSampleLevel(source, bilinear, uv + mirrored, 0.0)
        + textureSampleLevel(source, bilinear, uv - mirrored, 0.0);
    return 0.25 * sum.rgb;
}
