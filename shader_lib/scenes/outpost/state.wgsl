//! What `animate.wgsl` works out once a frame for the passes after it.
#define_import_path outpost::state

#import halflight::light::Light
#import halflight::sky::Daylight
#import outpost::layout::{PYLON_COUNT, SCREEN_COUNT}
#import outpost::site::clip_from_site

/// The rows of `PROJECTILES`. @fixed
const PROJECTILE_COUNT: u32 = 3u;
/// The projectiles' lights come first, then the screens', and then the pylons'.
const LAMP_COUNT: u32 = PROJECTILE_COUNT + SCREEN_COUNT + PYLON_COUNT;
/// The most figures that can patrol. @fixed
const MAX_FIGURES: u32 = 8u;
/// What `misctex` holds on a figure, whose `spectex` holds its light. @fixed
const FIGURE_MATERIAL: u32 = 2u;

struct Moment {
    day: Daylight,
    /// From the site to the clip space of the shadow maps.
    light_from_site: mat4x4f,
    /// The first light at the rose window, after the clouds.
    light_at_window: vec3f,
    /// Each figure's place on the site, and its heading in degrees.
    figures: array<vec4f, MAX_FIGURES>,
    /// In the world's space.
    lamps: array<Light, LAMP_COUNT>,
}

/// Where a point of the site is drawn: in the shadow maps in a `SHADOW_PASS`, and else in the view.
fn project(light_from_site: mat4x4f, point: vec3f) -> vec4f {
#ifdef SHADOW_PASS
    return light_from_site * vec4f(point, 1.0);
#else
    return clip_from_site(point);
#endif
}
