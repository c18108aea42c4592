//! Where the techniques meet. It lights the outpost's G-buffer into the same two targets as the
//! landscape: `sunlit`, which the clouds' shadow will multiply, and `skylit`, which it will not.

#import halflight::cable::shading::{sun_specular, sun_term}
#import halflight::cable::sheath::CABLE_MATERIAL
#import halflight::depth::world_position
#import halflight::emissive::{composite, mask}
#import halflight::frame::frame
#import halflight::gbuffer::{decode_emission, decode_normal}
#import halflight::light::{halo, reflected, screen_corner}
#import halflight::sky::{air_color, ambient_light, haze_transmittance}
#import outpost::shadows::passed_to_surface
#import outpost::site::{METRES_PER_UNIT, site_from_world}
#import outpost::state::{FIGURE_MATERIAL, Moment, PROJECTILE_COUNT}

/// The light that a full glow on the emissive plane stands for. @range(0.1, 8)
const GLOW_BRIGHTNESS: f32 = 2.8;
/// Scales the first light on the outpost, which would look dull against the clouds. @range(0, 5)
const KEY_LIGHT: f32 = 2.7;
/// The share of it that the terrace throws back up at walls and into shadows. @range(0, 1)
const BOUNCE_LIGHT: f32 = 0.07;
/// Scales the sky's light on the outpost. @range(0, 3)
const FILL_LIGHT: f32 = 0.9;
/// How far toward the light a figure looks up its shadow. @range(0, 20) @unit(units)
const FIGURE_CLEARANCE: f32 = 8.0;
/// The radius of a projectile's bright core. @range(0, 3) @unit(units)
const PROJECTILE_SIZE: f32 = 0.5;

@group(0) @binding(1) var<uniform> moment: Moment;
@group(0) @binding(2) var depth: texture_2d<f32>;
@group(0) @binding(3) var normtex: texture_2d<f32>;
@group(0) @binding(4) var difftex: texture_2d<f32>;
@group(0) @binding(5) var spectex: texture_2d<f32>;
@group(0) @binding(6) var emittex: texture_2d<f32>;
@group(0) @binding(7) var misctex: texture_2d<f32>;
@group(0) @binding(8) var emissive_plane: texture_2d<f32>;

/// What the G-buffer holds at one pixel, and where that is.
struct Seen {
    world: vec3f,
    ray: vec3f,
    range: f32,
    normal: vec3f,
    /// Alpha is 0 where the pixel shows the landscape or the sky.
    albedo: vec4f,
    specular: vec2f,
    /// The emissive plane's mask.
    glow: f32,
}

fn seen_at(pixel: vec2f) -> Seen {
    let texel = vec2i(pixel);
    let stored = min(textureLoad(depth, texel, 0).r, 0.9999);
    let world = world_position(frame.world_from_clip, pixel / frame.target_size, stored);
    let range = distance(world, frame.camera_position);
    return Seen(
        world,
        (world - frame.camera_position) / range,
        range,
        decode_normal(textureLoad(normtex, texel, 0).xyz),
        textureLoad(difftex, texel, 0),
        textureLoad(spectex, texel, 0).xy,
        mask(textureLoad(emissive_plane, texel, 0)),
    );
}

struct Lit {
    @location(0) sunlit: vec4f,
    @location(1) skylit: vec4f,
}

@fragment
fn daylight(@builtin(position) pixel: vec4f) -> Lit {
    let seen = seen_at(pixel.xy);
    var lit: Lit;
    // A software adapter goes on after a discard, but does skip the filter's loop in a branch.
    if seen.albedo.a > 0.0 {
        lit = shade(seen, vec2i(pixel.xy));
    }
    if seen.albedo.a == 0.0 {
        discard;
    }
    return lit;
}

fn shade(seen: Seen, texel: vec2i) -> Lit {
    let day = moment.day;
    let material = u32(round(255.0 * textureLoad(misctex, texel, 0).r));
    var point = site_from_world(seen.world);
    var sky = ambient_light(day, seen.normal) * FILL_LIGHT;
    // The share of the first light that the surface takes, in shadow and out of it.
    var terms = vec2f(0.0, saturate(dot(seen.normal, day.to_light)));
    if material == CABLE_MATERIAL {
        terms.x = sun_term(seen.normal, day.to_light, 0.0);
        terms.y = sun_term(seen.normal, day.to_light, 1.0);
    } else if material == FIGURE_MATERIAL {
        // The games multiplied sRGB colours by the table's light, and squaring it is near to that.
        let level = seen.specular.y * seen.specular.y;
        terms = level * vec2f(0.12, 0.4);
        sky *= 0.6 + level;
        // This clears the figure itself, whose own shading is the table's.
        point += FIGURE_CLEARANCE * day.to_light;
    }

    let passed = passed_to_surface(moment.light_from_site, point, seen.normal, day.to_light);
    let gloss = seen.specular.y;
    let shine = seen.specular.x * sun_specular(seen.normal, day.to_light, -seen.ray, gloss, 1.0);
    let bounce = BOUNCE_LIGHT * saturate(day.to_light.y) * (1.0 - seen.normal.y);
    let diffuse = seen.albedo.rgb * (mix(vec3f(terms.x), vec3f(terms.y), passed) + bounce);
    let sun = day.light * KEY_LIGHT * (diffuse + shine * passed);
    // A glow takes the place of all other light.
    let rest = GLOW_BRIGHTNESS * composite(seen.albedo.rgb, sky / GLOW_BRIGHTNESS, seen.glow)
        + decode_emission(textureLoad(emittex, texel, 0).rgb);

    let clear = haze_transmittance(day, seen.ray, seen.range);
    let hazed = mix(air_color(day, seen.ray), rest, clear);
    return Lit(vec4f(sun * (1.0 - seen.glow) * clear, 1.0), vec4f(hazed, 1.0));
}

struct Patch {
    @builtin(position) clip: vec4f,
    @location(0) @interpolate(flat) lamp: u32,
}

@vertex
fn around_lamp(@builtin(vertex_index) index: u32, @builtin(instance_index) lamp: u32) -> Patch {
    let corner = screen_corner(
        moment.lamps[lamp], frame.view_from_world, frame.clip_from_view, frame.camera_near, index,
    );
    return Patch(vec4f(corner, 0.0, 1.0), lamp);
}

/// What one lamp adds to `skylit`. Only a projectile is seen itself.
@fragment
fn lamplight(in: Patch) -> @location(0) vec4f {
    let lamp = moment.lamps[in.lamp];
    let seen = seen_at(in.clip.xy);
    let lit = reflected(lamp, seen.world, seen.normal, -seen.ray, seen.albedo.rgb, seen.specular);
    let size = f32(in.lamp < PROJECTILE_COUNT) * PROJECTILE_SIZE * METRES_PER_UNIT;
    let core = halo(lamp, size, frame.camera_position, seen.ray, seen.range);
    return vec4f(lit * (1.0 - seen.glow) + core, 0.0);
}
