//! Lists this moment's sprites in the order in which they are drawn.

#import emissives::atlas::{ARTS, ART_COUNT}
#import emissives::room::{
    FIGURES, FLOORS, ITEMS, LAYER_STARTS, Placed, Prop, SPRITE_COUNT, STRUCTURES, Walker,
}
#import halflight::frame::frame
#import halflight::hash::random
#import halflight::sprite::Sprite

/// The time after which everyone is back where they began. @range(4, 120, log) @unit(s)
const LOOP_SECONDS: f32 = 24.0;
/// How fast screens and lamps change. @range(0, 24) @unit(frames/s)
const ANIMATION_RATE: f32 = 6.0;
/// How far a figure moves on each frame of its walk. @range(1, 8) @unit(px)
const STEP_LENGTH: f32 = 2.5;
/// What flies in each layer above the fourth, as a place in `ARTS`. @fixed
const DRONE: u32 = 24u;

@group(0) @binding(1) var<storage, read_write> sprites: array<Placed>;

@compute @workgroup_size(32)
fn arrange(@builtin(global_invocation_id) id: vec3u) {
    let index = id.x;
    if index >= SPRITE_COUNT {
        return;
    } else if index >= LAYER_STARTS[4] {
        sprites[index] = walk(drone(index));
    } else if index >= LAYER_STARTS[3] {
        sprites[index] = walk(FIGURES[index - LAYER_STARTS[3]]);
    } else {
        // The index keeps props of one art out of step.
        sprites[index] = place(prop_at(index), frame.time * ANIMATION_RATE + f32(index), false);
    }
}

fn prop_at(index: u32) -> Prop {
    if index >= LAYER_STARTS[2] {
        return ITEMS[index - LAYER_STARTS[2]];
    } else if index >= LAYER_STARTS[1] {
        return STRUCTURES[index - LAYER_STARTS[1]];
    }
    return FLOORS[index];
}

fn drone(index: u32) -> Walker {
    let seed = 4u * index;
    let draws = vec4f(random(seed), random(seed + 1u), random(seed + 2u), random(seed + 3u));
    let foot = vec2f(20.0, 36.0) + draws.xy * vec2f(120.0, 130.0);
    return Walker(DRONE, foot, 160.0, 1.0 + floor(3.0 * draws.z), draws.w);
}

fn walk(walker: Walker) -> Placed {
    let lap = fract(walker.laps * frame.time / LOOP_SECONDS + walker.phase);
    let along = walker.reach * (1.0 - abs(2.0 * lap - 1.0));
    let prop = Prop(walker.art, walker.foot + vec2f(along, 0.0), 1.0, false);
    return place(prop, 2.0 * lap * walker.reach / STEP_LENGTH, lap > 0.5);
}

/// `step` counts the frames of its animation, and wraps.
fn place(prop: Prop, step: f32, is_mirrored: bool) -> Placed {
    let art = ARTS[min(prop.art, ART_COUNT - 1u)];
    let shown = f32(u32(abs(step)) % art.frames);
    let corner = floor(prop.foot - art.size * vec2f(0.5, 1.0));
    let source = art.source + vec2f(shown * art.size.x, 0.0);
    let sprite = Sprite(corner, art.size, source, u32(is_mirrored));
    return Placed(sprite, prop.strength, u32(prop.unblockable));
}
