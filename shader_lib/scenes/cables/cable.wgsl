//! Draws the cables. One vertex stage and one test of what is live serve three variants: forward,
//! `SHADOW_PASS` and `DEFERRED_PASS`.

#import cables::air::{sunlight, through_haze, to_sun}
#import cables::network::{CABLES, CABLE_COUNT, COVERAGE_WORDS}
#import cables::owners::{GHOST_COLOR, GHOST_OPACITY, owner_glow}
#import cables::state::Moment
#import cables::sun::{shadow_clip, shadow_on_model}
#import cables::vision::{dim_unseen, line_of_sight}
#import halflight::cable::life::{exists, living_stretch}
#import halflight::cable::route::{CABLE_RINGS, Route, slot_of}
#import halflight::cable::shading::{sun_specular, sun_term}
#import halflight::cable::sheath::{SheathPoint, sheath_surface}
#import halflight::cable::sight::{is_ghost, is_live, remembers}
#import halflight::cable::tent::{tent_point, tube_normal}
#import halflight::cable::types::{ENEMY, Ring}
#import halflight::frame::frame
#import halflight::gbuffer::{GBuffer, Surface, encode_surface}

/// Off, deferred lights fall on the ground under a cable, and outlines cut through it.
const CABLES_IN_GBUFFER: bool = true;
/// Scales the sunlight in a cable's diffuse term, which stands for the sky's light too. @color
const CABLE_SUN_FILTER: vec3f = vec3f(0.34, 0.39, 0.47);

@group(0) @binding(1) var<uniform> moment: Moment;
@group(0) @binding(2) var<storage> rings: array<Ring>;
@group(0) @binding(3) var<storage> routes: array<Route>;
@group(0) @binding(4) var<storage> coverage: array<u32>;
@group(0) @binding(5) var shadow_depth: texture_2d<f32>;
@group(0) @binding(6) var relief: texture_2d<f32>;
@group(0) @binding(7) var bilinear: sampler;

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) world: vec3f,
    @location(1) up: vec3f,
    @location(2) side: vec3f,
    /// u across the cable, the distance along it, and the distance out along a twig.
    @location(3) place: vec3f,
    /// The instance, the trunk segment, the owner, and 1 on a twig.
    @location(4) @interpolate(flat) ids: vec4u,
    /// The living stretch, the capacity and the flow.
    @location(5) @interpolate(flat) state: vec4f,
}

/// An instance is a cable. The forward pass draws a second round of instances for the ghosts,
/// which have to be blended over everything live.
@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Varyings {
    let row = instance % max(CABLE_COUNT, 1u);
    let cable = CABLES[row];
    let slot = slot_of(routes[row], index);
    var out: Varyings;
    if !slot.is_used || (instance >= CABLE_COUNT && cable.owner != ENEMY) {
        // Every vertex of an unused segment lands on one point, outside the picture.
        out.clip = vec4f(2.0, 2.0, 2.0, 1.0);
        return out;
    }

    let ring = rings[row * CABLE_RINGS + slot.ring];
    out.world = tent_point(ring, slot.u);
    out.up = ring.up;
    out.side = ring.right - ring.left;
    out.place = vec3f(slot.u, ring.along, ring.outward);
    out.ids = vec4u(instance, slot.segment, cable.owner, u32(slot.is_twig));
    out.state = vec4f(living_stretch(cable, frame.time), cable.capacity, cable.flow);
#ifdef SHADOW_PASS
    out.clip = shadow_clip(moment.sun_matrix, out.world);
#else
    out.clip = frame.clip_from_world * vec4f(out.world, 1.0);
#endif
    return out;
}

fn sight_of(in: Varyings) -> f32 {
    return line_of_sight(in.world.xz, moment.swing);
}

fn shows_live(in: Varyings) -> bool {
    return is_live(in.ids.z, sight_of(in), exists(in.state.xy, in.place.y));
}

fn surface_of(in: Varyings) -> Surface {
    // A twig's tip has no width, and so no side.
    let side = in.side / max(length(in.side), 1e-4);
    let normal = tube_normal(normalize(in.up), side, in.place.x);
    let point = SheathPoint(
        in.place.x, in.place.y, in.place.z, in.ids.w == 1u, in.state.xy, fwidth(in.place.y),
    );
    return sheath_surface(point, normal, owner_glow(in.ids.z), in.state.z, in.state.w, frame.time);
}

#ifdef SHADOW_PASS

@fragment
fn fragment(in: Varyings) {
    if !shows_live(in) {
        discard;
    }
}

#else ifdef DEFERRED_PASS

@fragment
fn fragment(in: Varyings) -> GBuffer {
    let surface = surface_of(in);
    if !shows_live(in) {
        discard;
    }
    return encode_surface(surface);
}

#else

fn shows_ghost(in: Varyings) -> bool {
    let word = coverage[in.ids.x % max(CABLE_COUNT, 1u) * COVERAGE_WORDS + in.ids.y / 32u];
    return is_ghost(in.ids.z, sight_of(in), remembers(word, in.ids.y));
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    let surface = surface_of(in);
    let facet = normalize(cross(dpdy(in.world), dpdx(in.world)));
    let offset = in.world - frame.camera_position;
    if in.ids.x >= CABLE_COUNT {
        if !shows_ghost(in) {
            discard;
        }
        return vec4f(GHOST_COLOR * (0.7 + 0.6 * in.place.x * in.place.x), GHOST_OPACITY);
    }
    if !shows_live(in) {
        discard;
    }

    let matrix = moment.sun_matrix;
    let shadow = shadow_on_model(shadow_depth, matrix, relief, bilinear, in.world, facet);
    let diffuse = surface.albedo * sun_term(surface.normal, to_sun(), shadow);
    let gloss = surface.specular.y;
    let shine = sun_specular(surface.normal, to_sun(), -normalize(offset), gloss, shadow);
    let lit = (diffuse * CABLE_SUN_FILTER + surface.specular.x * shine) * sunlight();
    return vec4f(through_haze(dim_unseen(lit, sight_of(in)), offset) + surface.emission, 1.0);
}

#endif
