//! Builds the outpost from blocks, and lays its cables. Time plays no part, so both run once.

#import halflight::cable::lay::{heights, lay_cable}
#import halflight::hash::random
#import halflight::heightfield::ground_point
#import outpost::blocks::{BLOCK_COUNT, Block}
#import outpost::layout::{
    CABLES, CABLE_COUNT, POWER_COLOR, PYLONS, PYLON_COUNT, SCREENS, SCREEN_COUNT, SCREEN_SIZE,
    WINDOW_HEADING, WINDOW_POSITION, WINDOW_RADIUS, screen_center, window_center,
}
#import outpost::site::{CLIFF_COLOR, TERRACE_RADIUS, facing, summit_grid}

/// The masonry. @color
const STONE_COLOR: vec3f = vec3f(0.32, 0.3, 0.28);
/// Rays, caps and trim. @color
const BRASS_COLOR: vec3f = vec3f(0.7, 0.38, 0.08);
/// The screens' cases and the pylons' fins. @color
const IRON_COLOR: vec3f = vec3f(0.05, 0.06, 0.08);
/// The pines' needles. @color
const PINE_COLOR: vec3f = vec3f(0.05, 0.125, 0.055);
/// The glow of the pylons' crystals. @range(0, 8)
const CRYSTAL_GLOW: f32 = 5.0;
/// How many pines stand around the terrace. @range(0, 30)
const PINE_COUNT: u32 = 26u;
/// How many boulders lie there. @range(0, 40)
const BOULDER_COUNT: u32 = 36u;

@group(1) @binding(0) var<storage, read_write> blocks: array<Block>;

// `put` places a block in these axes, from this origin, over ground of this height, and counts it.
var<private> axes: mat3x3f;
var<private> origin: vec3f;
var<private> footing: f32;
var<private> used: u32;

@compute @workgroup_size(8)
fn lay(@builtin(local_invocation_index) row: u32) {
    if row < CABLE_COUNT {
        lay_cable(summit_grid(), row, CABLES[row]);
    }
}

@compute @workgroup_size(1)
fn build() {
    window_frame();
    for (var index = 0u; index < PYLON_COUNT; index++) {
        stand(PYLONS[index].xy, 20.0);
        axes *= PYLONS[index].z;
        pylon();
    }
    for (var index = 0u; index < SCREEN_COUNT; index++) {
        stand(SCREENS[index].position, SCREENS[index].heading);
        console(screen_center(SCREENS[index]).y - origin.y);
    }
    for (var end = 0u; end < 2u * CABLE_COUNT; end++) {
        let cable = CABLES[end / 2u];
        stand(select(cable.start, cable.end, end % 2u == 1u), 0.0);
        // A junction, which a pylon may hide.
        put(vec3f(0.0, -1.0, 0.0), vec3f(3.2, 3.2, 3.2), 0.8, 8u, vec4f(IRON_COLOR, 0.0));
        put(vec3f(0.0, 2.2, 0.0), vec3f(1.2, 0.4, 1.2), 0.8, 8u, vec4f(POWER_COLOR, CRYSTAL_GLOW));
    }
    parapet();
    for (var index = 0u; index < PINE_COUNT + BOULDER_COUNT; index++) {
        let is_pine = index >= BOULDER_COUNT;
        scatter(select(140u + index, index - BOULDER_COUNT, is_pine), is_pine);
    }
    for (; used < BLOCK_COUNT; used++) {
        blocks[used] = Block();
    }
}

fn stand(plan: vec2f, heading: f32) {
    origin = ground_point(heights, summit_grid(), plan);
    footing = origin.y;
    axes = facing(heading);
}

fn put(base: vec3f, size: vec3f, taper: f32, sides: u32, paint: vec4f) {
    if used < BLOCK_COUNT {
        let at = origin + axes * base;
        blocks[used] = Block(axes, at, max(at.y - footing, 0.0), size, taper, paint, sides);
        used++;
    }
}

/// No two stones are quite the same.
fn stone() -> vec4f {
    return vec4f(STONE_COLOR * (0.7 + 0.55 * random(used)), 0.0);
}

/// Tips the axes over sideways, by a share of a turn.
fn roll(turns: f32) {
    let up = vec2f(sin(radians(360.0 * turns)), cos(radians(360.0 * turns)));
    axes *= mat3x3f(up.y, -up.x, 0.0, up.x, up.y, 0.0, 0.0, 0.0, 1.0);
}

fn window_frame() {
    let radius = WINDOW_RADIUS;
    stand(WINDOW_POSITION, WINDOW_HEADING);
    for (var tier = 0.0; tier < 3.0; tier += 1.0) {
        let size = vec3f(radius + 7.0 - 3.0 * tier, 1.3, 8.5 - 2.0 * tier);
        put(vec3f(0.0, 1.3 * tier, 0.0), size, 0.99, 4u, stone());
    }
    for (var side = -1.0; side < 2.0; side += 2.0) {
        let foot = vec3f(side * 0.98 * radius, 1.3, 0.0);
        put(foot, vec3f(0.24 * radius, 0.5 * radius, 3.4), 0.62, 4u, stone());
    }
    origin = window_center();
    for (var index = 0u; index < 24u; index++) {
        let is_key = index % 2u == 0u;
        let depth = select(2.8, 3.6, is_key);
        let size = vec3f(0.134 * (radius - 0.3), depth, 0.55 * depth);
        put(vec3f(0.0, radius - 0.3, 0.0), size, 1.0 + depth / radius, 4u, stone());
        let trim = vec3f(size.x, 0.55, 2.2);
        put(vec3f(0.0, radius - 0.5, 0.0), trim, 1.0, 4u, vec4f(BRASS_COLOR, 0.0));
        if abs(i32(index) - 12) > 4 {
            let ray = vec3f(0.3 * depth, select(2.6, 6.0, is_key), 0.5);
            put(vec3f(0.0, radius + depth - 0.3, 0.0), ray, 0.0, 4u, vec4f(BRASS_COLOR, 0.0));
        }
        roll(1.0 / 24.0);
    }
}

fn pylon() {
    let lamp = vec4f(POWER_COLOR, CRYSTAL_GLOW);
    put(vec3f(0.0, -3.0, 0.0), vec3f(5.2, 5.4, 5.2), 0.86, 8u, stone());
    put(vec3f(0.0, 2.4, 0.0), vec3f(3.9, 0.45, 3.9), 1.0, 8u, lamp);
    put(vec3f(0.0, 2.85, 0.0), vec3f(4.2, 1.4, 4.2), 0.7, 8u, stone());
    for (var course = 0.0; course < 4.0; course += 1.0) {
        let width = 2.3 - 0.24 * course;
        put(vec3f(0.0, 4.2 + 3.5 * course, 0.0), vec3f(width, 3.5, width), 0.86, 6u, stone());
    }
    put(vec3f(0.0, 4.2, 0.0), vec3f(3.4, 9.0, 0.35), 0.45, 4u, vec4f(IRON_COLOR, 0.0));
    put(vec3f(0.0, 18.0, 0.0), vec3f(1.2, 1.5, 1.2), 2.1, 6u, vec4f(BRASS_COLOR, 0.0));
    put(vec3f(0.0, 22.8, 0.0), vec3f(1.3, 4.0, 1.3), 0.0, 4u, lamp);
    roll(0.5);
    put(vec3f(0.0, -22.8, 0.0), vec3f(1.3, 2.3, 1.3), 0.0, 4u, lamp);
}

/// The case and the stand of a screen whose middle is at this `height`.
fn console(height: f32) {
    let half = SCREEN_SIZE + 0.6;
    let foot = height - half.y;
    put(vec3f(0.0, foot, -0.7), vec3f(half.x, 2.0 * half.y, 0.6), 1.0, 4u, vec4f(IRON_COLOR, 0.0));
    put(vec3f(0.0, 0.0, -0.7), vec3f(half.x + 0.6, foot, 1.9), 0.93, 4u, stone());
    let cap = vec3f(half.x + 0.2, 0.5, 1.0);
    put(vec3f(0.0, height + half.y, -0.7), cap, 1.0, 4u, vec4f(BRASS_COLOR, 0.0));
}

/// Low battlements along the far side of the terrace.
fn parapet() {
    for (var index = 0u; index < 37u; index++) {
        let heading = 99.0 + 4.5 * f32(index);
        stand(facing(heading)[2].xz * (TERRACE_RADIUS + 1.0), heading);
        let size = vec3f(0.0395 * TERRACE_RADIUS, select(3.4, 5.2, index % 2u == 0u), 1.0);
        put(vec3f(0.0, -1.0, 0.0), size, 0.97, 4u, stone());
    }
}

/// A pine or a boulder, to one side of the terrace, where it leaves the view open.
fn scatter(seed: u32, is_pine: bool) {
    let dice = vec3f(random(3u * seed + 7u), random(3u * seed + 8u), random(3u * seed + 9u));
    let side = f32(seed & 1u) * 2.0 - 1.0;
    let heading = side * select(25.0 + 110.0 * dice.x, 92.0 + 42.0 * dice.x, is_pine);
    let reach = TERRACE_RADIUS + select(4.0, 18.0, is_pine) + 30.0 * dice.y;
    stand(facing(heading)[2].xz * reach, 360.0 * dice.z);
    axes *= 0.6 + 0.6 * dice.z;
    if is_pine {
        put(vec3f(0.0, -2.0, 0.0), vec3f(0.6, 6.0, 0.6), 0.8, 5u, vec4f(0.2 * BRASS_COLOR, 0.0));
        for (var tier = 0.0; tier < 4.0; tier += 1.0) {
            let width = 4.4 - 0.85 * tier;
            let needles = vec4f(PINE_COLOR * (0.7 + 0.5 * dice.y + 0.2 * tier), 0.0);
            put(vec3f(0.0, 2.6 + 3.3 * tier, 0.0), vec3f(width, 6.5, width), 0.0, 7u, needles);
            axes *= facing(25.0);
        }
    } else {
        roll(0.08 * dice.x - 0.04);
        let size = vec3f(2.8, 3.4, 1.9) * (0.5 + dice.x);
        put(vec3f(0.0, -1.2, 0.0), size, 0.55, 5u, vec4f(CLIFF_COLOR * (0.7 + 0.5 * dice.y), 0.0));
    }
}
