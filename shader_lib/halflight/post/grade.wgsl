//! From light to a display's colours, as the built-in scenes do it.
#define_import_path halflight::post::grade

#import halflight::antialias::with_brightness
#import halflight::tonemap::{aces, expose}

/// How much blurred glow is added. @range(0, 2)
const BLOOM_STRENGTH: f32 = 0.38;
/// Brightens the picture before tone mapping. @range(-4, 4) @unit(stops)
const EXPOSURE: f32 = -0.4;
/// How much darker the corners are. @range(0, 1)
const VIGNETTE: f32 = 0.35;

/// Adds `glow` to the light at `uv`, darkens the corners and maps the tones. The result is what
/// `halflight::post::edges` reads.
fn develop(radiance: vec3f, glow: vec3f, uv: vec2f) -> vec4f {
    let vignette = 1.0 - 2.0 * VIGNETTE * dot(uv - 0.5, uv - 0.5);
    return with_brightness(aces(expose((radiance + BLOOM_STRENGTH * glow) * vignette, EXPOSURE)));
}
