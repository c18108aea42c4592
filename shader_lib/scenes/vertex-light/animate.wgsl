//! Turns the figures, and carries their lamps around them.

#import halflight::frame::frame
#import halflight::shadow::webgpu::directional_light
#import halflight::vertex_light::axes::{direction_at, world_from_file}
#import halflight::vertex_light::{VL_PITCH, VL_YAW, brightest_angles, offset_toward}
#import knights::stage::Moment

/// The way the figures face at time 0, from +z toward +x. @range(-180, 180) @unit(deg)
const MODEL_YAW: f32 = -12.0;
/// How fast they turn. @range(-90, 90) @unit(deg/s)
const TURN_RATE: f32 = 15.0;
/// Off, the lookup has no offset, and the lamps rest where its light comes from.
const MOVING_LAMP: bool = true;
/// How far up and round the lamps start from the table's light. @range(-180, 180) @unit(deg)
const LAMP_START: vec2f = vec2f(-8.0, -28.0);
/// How fast they circle. @range(-180, 180) @unit(deg/s)
const LAMP_RATE: f32 = 45.0;

@group(0) @binding(1) var<storage, read_write> moment: Moment;

@compute @workgroup_size(1)
fn animate() {
    let circling = vec2f(VL_PITCH, LAMP_RATE * frame.time - VL_YAW) + LAMP_START;
    let to_lamp = direction_at(select(brightest_angles(), circling, MOVING_LAMP));
    moment.to_lamp = world_from_file(to_lamp);
    moment.shadow_matrix = directional_light(moment.to_lamp, vec3f(0.0, 1.0, 0.0), 3.2);
    moment.angles = vec2f(0.0, MODEL_YAW + TURN_RATE * frame.time);
    moment.offset = select(vec2f(0.0), offset_toward(to_lamp), MOVING_LAMP);
}
