//! The top of a tower, made of prisms: its floor and battlements, the plinths, the board's frame
//! and the lamps.

#import halflight::frame::frame
#import halflight::hash::{hash_cell, random}
#import halflight::noise::value_noise
#import halflight::prism::{PRISM_SIDE_VERTICES, prism_vertex}
#import halflight::shadow::{pcf, webgpu}
#import knights::stage::{
    BOARD_CENTER, BOARD_REACH, LAMP_COLOR, LAMP_INTENSITY, Moment, PLINTH_HEIGHT, PLINTH_RADIUS,
    SKY_LIGHT, figure_origin, lamp_position,
}

/// The tower's stone. @color
const STONE_COLOR: vec3f = vec3f(0.3, 0.28, 0.29);

/// @fixed
const TOWER_SIDES: u32 = 28u;
/// @fixed
const TOWER_RADIUS: f32 = 6.6;
/// Enough for the floor, which has the most sides.
const BLOCK_VERTICES: u32 = TOWER_SIDES * PRISM_SIDE_VERTICES;
/// Six for each figure, three for the board, two for each side of the tower, and the floor.
const BLOCK_COUNT: u32 = 16u + 2u * TOWER_SIDES;

/// What a block is made of. @fixed
const MASONRY: u32 = 0u;
/// @fixed
const MARBLE: u32 = 1u;
/// @fixed
const BRASS: u32 = 2u;
/// @fixed
const FLAME: u32 = 3u;

@group(0) @binding(1) var<uniform> moment: Moment;
@group(0) @binding(2) var shadow_depth: texture_2d<f32>;

struct Block {
    /// The middle of its base.
    base: vec3f,
    /// Half its width, its height, and half its depth.
    size: vec3f,
    sides: u32,
    taper: f32,
    /// Radians about the world's vertical axis.
    turn: f32,
    finish: u32,
}

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) world: vec3f,
    @location(1) normal: vec3f,
    /// Metres along its face, for the courses of stone.
    @location(2) place: vec2f,
    @location(3) @interpolate(flat) finish: u32,
}

fn figure_block(figure: u32, part: u32) -> Block {
    let ground = figure_origin(figure) * vec3f(1.0, 0.0, 1.0);
    let lamp = lamp_position(figure, moment.to_lamp);
    let top = vec3f(0.0, PLINTH_HEIGHT - 0.03, 0.0);
    let drum = vec3f(PLINTH_RADIUS, top.y, PLINTH_RADIUS);
    let blocks = array(
        Block(ground, drum, 24u, 1.0, 0.0, MARBLE),
        Block(ground + top, vec3f(drum.x + 0.03, 0.03, drum.z + 0.03), 24u, 0.97, 0.0, MARBLE),
        Block(ground, vec3f(drum.x + 0.12, 0.06, drum.z + 0.12), 24u, 0.95, 0.0, MARBLE),
        Block(ground + vec3f(0.0, 0.07, 0.62), vec3f(0.442, 0.199, 0.16), 4u, 1.0, 0.0, BRASS),
        Block(lamp, vec3f(0.05, 0.1, 0.05), 6u, 0.01, 0.0, FLAME),
        Block(lamp - vec3f(0.0, 0.06, 0.0), vec3f(5e-4, 0.06, 5e-4), 6u, 100.0, 0.0, FLAME),
    );
    return blocks[part];
}

fn board_block(part: u32) -> Block {
    let rim = BOARD_REACH + 0.035;
    let back = vec3f(0.0, 0.0, BOARD_CENTER.z - 0.2);
    let sill = BOARD_CENTER - vec3f(0.0, rim, 0.035);
    let blocks = array(
        Block(sill, vec3f(rim, 2.0 * rim, 0.03), 4u, 1.0, 0.0, BRASS),
        Block(back, vec3f(rim + 0.1, BOARD_CENTER.y + rim + 0.12, 0.15), 4u, 1.0, 0.0, MASONRY),
        Block(back, vec3f(rim + 0.22, 0.25, 0.32), 4u, 0.94, 0.0, MASONRY),
    );
    return blocks[part];
}

/// From the nearest to the furthest, as the scene opens, so that few pixels are shaded twice.
fn block_at(index: u32) -> Block {
    if index < 12u {
        return figure_block(index / 6u, index % 6u);
    } else if index < 15u {
        return board_block(index - 12u);
    } else if index == BLOCK_COUNT - 1u {
        let size = vec3f(TOWER_RADIUS, 30.0, TOWER_RADIUS);
        return Block(vec3f(0.0, -30.0, 0.0), size, TOWER_SIDES, 1.0, 0.0, MASONRY);
    }
    let turn = radians(360.0) * f32((index - 15u) / 2u) / f32(TOWER_SIDES);
    let is_wall = index % 2u == 0u;
    let size = select(vec3f(0.42, 0.5, 0.2), vec3f(0.77, 0.5, 0.22), is_wall);
    return Block(vec3f(0.0, select(0.5, 0.0, is_wall), TOWER_RADIUS), size, 4u, 1.0, turn, MASONRY);
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Varyings {
    let block = block_at(instance);
    let corner = prism_vertex(index, block.sides, block.taper);
    let c = cos(block.turn);
    let s = sin(block.turn);
    let turn = mat3x3f(c, 0.0, -s, 0.0, 1.0, 0.0, s, 0.0, c);
    let local = block.base + corner.position * block.size;
    let normal = normalize(corner.normal / block.size);
    let along = dot(local.xz, vec2f(normal.z, -normal.x)) + block.turn * TOWER_RADIUS;
    let place = select(vec2f(along, local.y) / vec2f(0.5, 0.25), local.xz / 0.7, normal.y > 0.9);
    let clip = frame.clip_from_world * vec4f(turn * local, 1.0);
    return Varyings(clip, turn * local, turn * normal, place, block.finish);
}

/// The brightness of stones in courses, with joints that fade out as they get too thin to draw.
fn masonry(place: vec2f, footprint: vec2f) -> f32 {
    let bonded = place + vec2f(0.5 * floor(place.y), 0.0);
    let from_joint = 0.5 - abs(fract(bonded) - 0.5);
    let blur = footprint + 0.012;
    let joint = saturate(1.0 - from_joint / blur) * min(0.04 / blur, vec2f(1.0));
    let stone = 0.72 + 0.5 * random(hash_cell(vec2i(floor(bonded))));
    return stone * (1.0 - 0.85 * max(joint.x, joint.y));
}

fn lamplight(world: vec3f, normal: vec3f) -> f32 {
    var sum = 0.0;
    for (var figure = 0u; figure < 2u; figure++) {
        let to_lamp = lamp_position(figure, moment.to_lamp) - world;
        let squared = dot(to_lamp, to_lamp) + 1.0;
        sum += 3.2 * saturate(dot(normal, to_lamp) * inverseSqrt(squared)) / squared;
    }
    let coords = webgpu::receive_coords(moment.shadow_matrix, world);
    return sum * mix(0.25, 1.0, pcf::soft(shadow_depth, vec3f(coords.xy, min(coords.z, 1.0))));
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    let stones = masonry(in.place, fwidth(in.place));
    let lamp = LAMP_COLOR * LAMP_INTENSITY;
    if in.finish == FLAME {
        return vec4f(lamp * vec3f(20.0, 13.0, 6.0), 1.0);
    } else if in.finish == BRASS {
        return vec4f(vec3f(0.3, 0.16, 0.04) * (0.7 + 0.5 * in.normal.y), 1.0);
    }
    let mottle = 1.0 + 0.12 * value_noise(in.world.xz * 5.0 + in.world.y * 4.0, 256).x;
    let albedo = STONE_COLOR * mottle * select(0.85, stones, in.finish == MASONRY);
    // Less of the sky reaches the foot of a plinth or of the wall.
    let from_plinth = distance(vec2f(abs(in.world.x), in.world.z), figure_origin(1u).xz) - 0.8;
    let gap = min(abs(from_plinth), abs(TOWER_RADIUS - 0.2 - length(in.world.xz)));
    let open = mix(0.3, 1.0, smoothstep(0.0, 0.5, gap + 1.5 * abs(in.world.y)));
    let sky = SKY_LIGHT * (1.3 + 0.6 * in.normal.y + 0.4 * in.normal.x);
    return vec4f(albedo * open * (sky + lamp * lamplight(in.world, in.normal)), 1.0);
}
