//! Draws the cables, into the G-buffer or the shadow map.

#import halflight::cable::life::{exists, living_stretch}
#import halflight::cable::route::{CABLE_RINGS, Route, slot_of}
#import halflight::cable::sheath::{SheathPoint, sheath_surface}
#import halflight::cable::tent::{tent_point, tube_normal}
#import halflight::cable::types::Ring
#import halflight::frame::frame
#import halflight::gbuffer::{GBuffer, encode_surface}
#import outpost::layout::{CABLES, POWER_COLOR}
#import outpost::state::{Moment, project}

@group(0) @binding(1) var<uniform> moment: Moment;
@group(0) @binding(2) var<storage> rings: array<Ring>;
@group(0) @binding(3) var<storage> routes: array<Route>;

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) up: vec3f,
    @location(1) across: vec3f,
    /// u, the distances along the trunk and out along a twig, and 1 on a twig.
    @location(2) place: vec4f,
    /// The living stretch, the capacity and the flow.
    @location(3) @interpolate(flat) state: vec4f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) row: u32) -> Varyings {
    let cable = CABLES[row];
    let slot = slot_of(routes[row], index);
    let ring = rings[row * CABLE_RINGS + slot.ring];
    let clip = project(moment.light_from_site, tent_point(ring, slot.u));
    return Varyings(
        // Unused segments shrink to a point outside the picture.
        select(vec4f(2.0, 2.0, 2.0, 1.0), clip, slot.is_used),
        ring.up,
        ring.right - ring.left,
        vec4f(slot.u, ring.along, ring.outward, f32(slot.is_twig)),
        vec4f(living_stretch(cable, frame.time), cable.capacity, cable.flow),
    );
}

@fragment
fn cast_shadow(in: Varyings) {
    if !exists(in.state.xy, in.place.y) {
        discard;
    }
}

@fragment
fn surface(in: Varyings) -> GBuffer {
    let at = in.place;
    let point = SheathPoint(at.x, at.y, at.z, at.w > 0.5, in.state.xy, fwidth(at.y));
    if !exists(point.stretch, point.along) {
        discard;
    }
    let normal = tube_normal(normalize(in.up), in.across / max(length(in.across), 1e-4), point.u);
    let sheath = sheath_surface(point, normal, POWER_COLOR, in.state.z, in.state.w, frame.time);
    return encode_surface(sheath);
}
