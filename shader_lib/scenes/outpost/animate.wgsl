//! Aims the shadow maps, and moves the figures and the lights.

#import halflight::cable::life::{exists, living_stretch}
#import halflight::cable::route::{CABLE_RINGS, Route}
#import halflight::cable::types::Ring
#import halflight::cloud::daylight::cloudy_daylight
#import halflight::cloud::layer::cloud_layer
#import halflight::cloud::shadow::cloud_shadow
#import halflight::frame::frame
#import halflight::heightfield::ground_point
#import halflight::light::{Light, nearest_point}
#import halflight::projectile::{Projectile, light_of}
#import halflight::shadow::webgpu::{light_view, orthographic}
#import outpost::layout::{
    CABLES, CABLE_COUNT, POWER_COLOR, PYLONS, PYLON_COUNT, SCREENS, SCREEN_COUNT, SCREEN_SIZE,
    screen_center, window_center,
}
#import outpost::shadows::SHADOW_REACH
#import outpost::site::{METRES_PER_UNIT, facing, summit_grid, world_from_site}
#import outpost::state::{MAX_FIGURES, Moment, PROJECTILE_COUNT}

/// How many figures patrol. @range(0, 8)
const FIGURE_COUNT: u32 = 3u;
/// The middle of their round, as the site's x and z. @range(-40, 40)
const PATROL_CENTER: vec2f = vec2f(-1.0, 5.0);
/// Its radius. @range(5, 45) @unit(units)
const PATROL_RADIUS: f32 = 27.0;
/// The time that it takes. @range(4, 96) @unit(s)
const PATROL_SECONDS: f32 = 24.0;
/// Where the first figure is at time 0, from +z toward +x. @range(-180, 180) @unit(deg)
const PATROL_START: f32 = 106.0;
/// Scales the projectiles' light; 0 switches them off. @range(0, 40)
const PROJECTILE_INTENSITY: f32 = 7.0;
/// The light that screens and pylons shed around themselves. @range(0, 4)
const SPILL_INTENSITY: f32 = 0.5;

/// Start, end, colour, height, arc, beam, radius, period and phase.
const PROJECTILES: array<Projectile, 3> = array<Projectile, 3>(
    Projectile(vec2f(-70, -4), vec2f(66, 58), vec3f(1.0, 0.26, 0.04), 4.5, 0, 7, 19, 4, 0.27),
    Projectile(vec2f(4, 76), vec2f(14, -42), vec3f(1.0, 0.26, 0.04), 4.5, 0, 7, 17, 6, 0.1),
    Projectile(vec2f(84, -34), vec2f(-10, 70), vec3f(0.5, 0.12, 1.0), 5, 6, 0, 20, 12, 0.2),
);

@group(0) @binding(1) var<storage, read_write> moment: Moment;
@group(0) @binding(2) var<storage> rings: array<Ring>;
@group(0) @binding(3) var<storage> routes: array<Route>;
@group(0) @binding(4) var summit_heights: texture_2d<f32>;
@group(0) @binding(5) var cloud_shadow_map: texture_2d<f32>;
@group(0) @binding(6) var weather_map: texture_2d<f32>;
@group(0) @binding(7) var cloud_shape: texture_3d<f32>;
@group(0) @binding(8) var bilinear: sampler;
@group(0) @binding(9) var tiling: sampler;

@compute @workgroup_size(1)
fn animate() {
    let day = cloudy_daylight();
    moment.day = day;
    // A low light sees the ground foreshortened, so its maps can be that much less tall.
    let half_size = SHADOW_REACH * vec3f(1.0, min(abs(day.to_light.y) + 0.2, 1.0), 2.0);
    let view = light_view(day.to_light, vec3f(0.0, 12.0, 0.0));
    moment.light_from_site = orthographic(half_size) * view;
    moment.light_at_window = day.light * cloud_shadow(
        cloud_shadow_map, bilinear, weather_map, cloud_shape, tiling, cloud_layer(frame.time),
        world_from_site(window_center()), day.to_light, frame.camera_position,
    );
    for (var index = 0u; index < min(FIGURE_COUNT, MAX_FIGURES); index++) {
        moment.figures[index] = patrol(f32(index) / f32(FIGURE_COUNT));
    }
    place_lamps();
}

/// The place and heading of a figure that is a `share` of the round behind the first.
fn patrol(share: f32) -> vec4f {
    let bearing = PATROL_START - 360.0 * fract(frame.time / PATROL_SECONDS + share);
    let plan = PATROL_CENTER + PATROL_RADIUS * facing(bearing)[2].xz;
    var feet = ground_point(summit_heights, summit_grid(), plan);
    for (var row = 0u; row < CABLE_COUNT; row++) {
        feet.y = max(feet.y, step_over(row, feet));
    }
    return vec4f(feet, bearing - 90.0);
}

/// The height that takes these `feet` over one cable.
fn step_over(row: u32, feet: vec3f) -> f32 {
    var height = -1e3;
    for (var index = 0u; index < routes[row].segments; index++) {
        let ring = rings[row * CABLE_RINGS + index];
        let next = rings[row * CABLE_RINGS + index + 1u];
        let ridge = nearest_point(Light(ring.ridge, 0.0, next.ridge, vec3f(0.0)), feet);
        let gap = ridge.xz - feet.xz;
        if exists(living_stretch(CABLES[row], frame.time), ring.along) {
            height = max(height, ridge.y - 0.09 * dot(gap, gap));
        }
    }
    return height;
}

fn place_lamps() {
    for (var index = 0u; index < PROJECTILE_COUNT; index++) {
        let shot = PROJECTILES[index];
        let lamp = light_of(summit_heights, summit_grid(), shot, frame.time, PROJECTILE_INTENSITY);
        put_lamp(index, lamp);
    }
    for (var index = 0u; index < SCREEN_COUNT; index++) {
        let screen = SCREENS[index];
        let axes = facing(screen.heading);
        let middle = screen_center(screen) + axes * vec3f(0.0, -2.0, 0.5);
        let half = axes[0] * SCREEN_SIZE.x;
        let spill = Light(middle - half, 19.0, middle + half, 2.0 * screen.color * SPILL_INTENSITY);
        put_lamp(PROJECTILE_COUNT + index, spill);
    }
    for (var index = 0u; index < PYLON_COUNT; index++) {
        let foot = ground_point(summit_heights, summit_grid(), PYLONS[index].xy);
        let before = foot + vec3f(0.0, 7.0, 4.0);
        let spill = Light(before, 17.0, before, 2.0 * POWER_COLOR * SPILL_INTENSITY);
        put_lamp(PROJECTILE_COUNT + SCREEN_COUNT + index, spill);
    }
}

fn put_lamp(index: u32, lamp: Light) {
    let start = world_from_site(lamp.start);
    let end = world_from_site(lamp.end);
    moment.lamps[index] = Light(start, lamp.radius * METRES_PER_UNIT, end, lamp.color);
}
