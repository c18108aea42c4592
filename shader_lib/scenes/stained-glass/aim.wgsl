//! Fits the sun's cascades to the camera, and points the projectors.

#import halflight::frame::frame
#import halflight::shadow::{cascades, projector}
#import stained_glass::lights::{CASCADE_COUNT, Lights, PROJECTOR_COUNT, SHADOW_MAP_SIZE, to_sun}

/// How far from the camera the last cascade ends. @range(8, 200, log) @unit(m)
const SHADOW_DISTANCE: f32 = 30.0;
/// How much further each cascade ends than the one before. @range(1.2, 4)
const CASCADE_RATIO: f32 = 1.85;
/// How far toward the sun, past the cascades, a caster may stand. @fixed
const CASTER_REACH: f32 = 30.0;

struct Lamp {
    /// Where its lens is. @range(-10, 10)
    position: vec3f,
    /// What it points at. @range(-10, 10)
    focus: vec3f,
    /// @color
    color: vec3f,
    /// How bright it makes a white surface a metre away. @range(0, 200)
    intensity: f32,
    /// The width of its beam. @range(5, 120) @unit(deg)
    angle: f32,
    /// How far its light reaches. @range(1, 40) @unit(m)
    range: f32,
}

/// Position, focus, colour, intensity, angle and range.
const PROJECTORS: array<Lamp, 2> = array<Lamp, 2>(
    Lamp(vec3f(-2.7, 0.55, -2.8), vec3f(-3.15, 1.7, -4.8), vec3f(1.0, 0.92, 0.8), 34, 29, 14),
    Lamp(vec3f(-0.4, 0.55, -0.2), vec3f(5.0, 1.75, 1.0), vec3f(1.0, 0.9, 0.76), 34, 32, 14),
);

@group(0) @binding(1) var<storage, read_write> lights: Lights;
@group(0) @binding(2) var<storage, read_write> caster_views: array<mat4x4f>;

@compute @workgroup_size(1)
fn aim() {
    let ends = SHADOW_DISTANCE * pow(vec4f(CASCADE_RATIO), vec4f(-3.0, -2.0, -1.0, 0.0));
    let size = f32(SHADOW_MAP_SIZE);
    lights.sun =
        cascades::fit(frame.world_from_view, frame.clip_from_view, to_sun(), ends, CASTER_REACH, size);
    for (var index = 0u; index < CASCADE_COUNT; index++) {
        caster_views[index] = cascades::clip_from_world(lights.sun, index);
    }
    for (var index = 0u; index < PROJECTOR_COUNT; index++) {
        let lamp = PROJECTORS[index];
        let color = lamp.color * lamp.intensity;
        let aimed = projector::aim(lamp.position, lamp.focus, radians(lamp.angle), lamp.range, color);
        lights.projectors[index] = aimed;
        caster_views[CASCADE_COUNT + index] = aimed.clip_from_world;
    }
}
