//! Moves the shadow map with the camera, and the unit and the projectiles with time.

#import cables::land::terrain_grid
#import cables::state::{LIGHT_COUNT, Moment}
#import cables::sun::shadow_matrix
#import cables::vision::swing_at
#import halflight::frame::frame
#import halflight::heightfield::{ground_normal, ground_point}
#import halflight::projectile::{Projectile, light_of}

/// The unit's world x and z at time 0. @range(-200, 200)
const UNIT_POSITION: vec2f = vec2f(-16.0, 55.0);
/// How far it drifts to each side. @range(-50, 50)
const UNIT_SWING: vec2f = vec2f(2.0, 1.5);
/// The way it faces, from +z toward +x. @range(-180, 180) @unit(deg)
const UNIT_HEADING: f32 = -128.0;
/// Scales every projectile's light. @range(0, 40)
const LIGHT_INTENSITY: f32 = 6.0;

/// Start, end, colour, height, arc, beam, radius, period and phase.
const PROJECTILES: array<Projectile, 4> = array<Projectile, 4>(
    Projectile(vec2f(-58, -8), vec2f(58, 112), vec3f(1.0, 0.3, 0.06), 2, 1, 0, 22, 4, 0.585),
    Projectile(vec2f(-84, -128), vec2f(56, 26), vec3f(1.0, 0.3, 0.06), 5, 9, 0, 30, 6, 0.22),
    Projectile(vec2f(-23, 50), vec2f(-110, -18), vec3f(0.06, 0.4, 1.0), 6, 0, 9, 20, 2, 0.24),
    Projectile(vec2f(56, 26), vec2f(-84, -128), vec3f(0.06, 0.4, 1.0), 8, 0, 15, 26, 3, 0.255),
);

@group(0) @binding(1) var heights: texture_2d<f32>;
@group(0) @binding(2) var<storage, read_write> moment: Moment;

@compute @workgroup_size(1)
fn animate() {
    let swing = swing_at(frame.time);
    moment.sun_matrix = shadow_matrix(frame.camera_target);
    moment.world_from_unit = unit_pose(UNIT_POSITION + UNIT_SWING * swing);
    moment.swing = swing;
    for (var index = 0u; index < LIGHT_COUNT; index++) {
        let shot = PROJECTILES[index];
        moment.lights[index] = light_of(heights, terrain_grid(), shot, frame.time, LIGHT_INTENSITY);
    }
}

fn unit_pose(plan: vec2f) -> mat4x4f {
    let up = ground_normal(heights, terrain_grid(), plan, 6.0);
    let facing = vec3f(sin(radians(UNIT_HEADING)), 0.0, cos(radians(UNIT_HEADING)));
    let side = normalize(cross(up, facing));
    let origin = vec4f(ground_point(heights, terrain_grid(), plan), 1.0);
    return mat4x4f(vec4f(side, 0.0), vec4f(up, 0.0), vec4f(cross(side, up), 0.0), origin);
}
