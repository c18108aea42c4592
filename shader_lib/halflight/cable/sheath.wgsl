//! What a cable is made of: a ribbed sheath, with a dark channel along the ridge for the glow.
#define_import_path halflight::cable::sheath

#import halflight::cable::glow::{bubbles, pulses}
#import halflight::cable::tent::{capacity_share, half_width}
#import halflight::gbuffer::Surface

/// The sheath with no capacity. @color
const THIN_COLOR: vec3f = vec3f(0.13, 0.135, 0.145);
/// The sheath at full capacity. @color
const THICK_COLOR: vec3f = vec3f(0.065, 0.12, 0.21);
/// The strength of the sheath's highlight. @range(0, 1)
const SHEATH_SPECULAR: f32 = 0.17;
/// How tight that highlight is. @range(0, 1)
const SHEATH_GLOSS: f32 = 0.44;
/// The distance from one rib to the next. @range(1, 20) @unit(units)
const RIB_SPACING: f32 = 3.0;
/// The brightness of a bubble's middle. @range(0, 8)
const GLOW_INTENSITY: f32 = 7.0;
/// The length of the bright tip of a cable that grows or withers. @range(0.1, 30) @unit(units)
const TIP_LENGTH: f32 = 4.0;
/// What `misctex` holds on a cable. @fixed
const CABLE_MATERIAL: u32 = 1u;

/// A place on a cable. Lengths are in world units.
struct SheathPoint {
    /// From −1 to 1 across it.
    u: f32,
    /// As in a `Ring`.
    along: f32,
    outward: f32,
    is_twig: bool,
    /// The least and the greatest `along` that exist.
    stretch: vec2f,
    /// How much `along` changes across a pixel.
    footprint: f32,
}

/// The unlit surface of a cable whose bubbles glow with `color`, at `time` seconds.
fn sheath_surface(
    point: SheathPoint,
    normal: vec3f,
    color: vec3f,
    capacity: f32,
    flow: f32,
    time: f32,
) -> Surface {
    // Ribs fade out before they get finer than the pixels.
    let blur = point.footprint / RIB_SPACING + 0.01;
    let clarity = 1.0 - smoothstep(0.1, 0.35, blur);
    let to_groove = abs(fract(point.along / RIB_SPACING) - 0.5);
    let groove = saturate(0.5 + (0.07 - to_groove) / blur) * clarity * f32(!point.is_twig);
    let channel = 1.0 - smoothstep(0.18, 0.24, abs(point.u));
    let belly = smoothstep(0.7, 1.0, abs(point.u));
    let bare = (1.0 - 0.55 * groove) * (1.0 - 0.6 * channel) * (1.0 - 0.5 * belly);
    let albedo = mix(THIN_COLOR, THICK_COLOR, capacity_share(capacity)) * bare;

    let on_trunk = bubbles(point.along, point.u, half_width(capacity), flow, time);
    let moving = select(on_trunk, 0.6 * pulses(point.outward, point.u, time), point.is_twig);
    let to_tip = min(point.along - point.stretch.x, point.stretch.y - point.along);
    let tip = saturate(1.0 - to_tip / TIP_LENGTH);
    let glow = min(moving + 0.018 * channel + 0.5 * tip * tip * tip, 1.0) * GLOW_INTENSITY;
    let specular = vec2f(SHEATH_SPECULAR * bare, SHEATH_GLOSS);
    return Surface(normal, albedo, specular, color * glow, CABLE_MATERIAL);
}
