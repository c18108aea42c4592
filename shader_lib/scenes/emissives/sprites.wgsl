//! Draws the sprites. Each is two quads: its body, which blocks, and then its glow. The vertex
//! entries choose which quads a pass draws, and the fragment entries what they write.

#import emissives::room::{Placed, SPRITE_COUNT, layer_start}
#import halflight::emissive::{blocker, emissive}
#import halflight::frame::frame
#import halflight::sprite::{SPRITE_VERTICES, sprite_vertex}

/// Off, every glow shines through whatever stands in front of it.
const HAVE_BLOCKERS: bool = true;
/// Off, screens are as dark as the rest of the room.
const HAVE_GLOWS: bool = true;

/// A sprite's quads, and the atlas's layers. @fixed
const BODY: u32 = 0u;
/// @fixed
const GLOW: u32 = 1u;

@group(0) @binding(1) var<storage> sprites: array<Placed>;
@group(0) @binding(2) var atlas: texture_2d_array<f32>;

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) texel: vec2f,
    @location(1) @interpolate(flat) part: u32,
    @location(2) @interpolate(flat) strength: f32,
}

struct Indices {
    @builtin(vertex_index) vertex: u32,
    @builtin(instance_index) instance: u32,
}

fn quad(placed: Placed, part: u32, vertex: u32, is_drawn: bool) -> Varyings {
    // A quad whose corners are all the first one has no area.
    let corner = sprite_vertex(placed.sprite, select(0u, vertex, is_drawn), frame.target_size);
    return Varyings(corner.clip, corner.texel, part, placed.strength);
}

/// A quad for an emissive plane, in the round of the unblockable glows or in that of all else.
fn plane_quad(index: u32, part: u32, vertex: u32, is_last_round: bool) -> Varyings {
    let placed = sprites[index];
    let is_unblockable = part == GLOW && placed.unblockable == 1u;
    let is_wanted = select(HAVE_BLOCKERS, HAVE_GLOWS, part == GLOW);
    return quad(placed, part, vertex, is_wanted && is_unblockable == is_last_round);
}

@vertex
fn every_sprite(in: Indices) -> Varyings {
    return quad(sprites[in.instance], in.vertex / SPRITE_VERTICES, in.vertex, true);
}

/// The layered method, whole: the sprites in their ordinary order, and then a second round.
@vertex
fn unblockables_last(in: Indices) -> Varyings {
    let part = in.vertex / SPRITE_VERTICES;
    return plane_quad(in.instance % SPRITE_COUNT, part, in.vertex, in.instance >= SPRITE_COUNT);
}

@vertex
fn bodies_of_layer(in: Indices) -> Varyings {
    return plane_quad(layer_start(frame.pass_index) + in.instance, BODY, in.vertex, false);
}

@vertex
fn glows_of_layer(in: Indices) -> Varyings {
    return plane_quad(layer_start(frame.pass_index) + in.instance, GLOW, in.vertex, false);
}

@vertex
fn unblockables(in: Indices) -> Varyings {
    return plane_quad(in.instance, GLOW, in.vertex, true);
}

fn art(in: Varyings) -> vec4f {
    return textureLoad(atlas, vec2i(in.texel), in.part, 0);
}

@fragment
fn color(in: Varyings) -> @location(0) vec4f {
    return art(in);
}

@fragment
fn glow_or_block(in: Varyings) -> @location(0) vec4f {
    let alpha = art(in).a;
    return select(blocker(alpha), emissive(in.strength, alpha), in.part == GLOW);
}
