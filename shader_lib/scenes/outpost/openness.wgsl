//! Bakes a map of how much of the sky the blocks leave to the ground. Each multiplies its share in.

#import outpost::blocks::Block
#import outpost::site::{OPENNESS_REACH, square_corner}

/// How much of the sky a block hides at its foot. @range(0, 1)
const CONTACT_SHADE: f32 = 0.45;
/// How far from a block that has faded out. @fixed @unit(units)
const CONTACT_REACH: f32 = 9.0;

@group(0) @binding(0) var<storage> blocks: array<Block>;

struct Varyings {
    @builtin(position) clip: vec4f,
    /// From the block's base, on the site.
    @location(0) offset: vec2f,
    @location(1) @interpolate(flat) block: u32,
}

@vertex
fn vertex(@builtin(vertex_index) corner: u32, @builtin(instance_index) index: u32) -> Varyings {
    let block = blocks[index];
    let offset = square_corner(corner) * (length(block.axes * block.size) + CONTACT_REACH);
    let at = (block.base.xz + offset) / OPENNESS_REACH;
    return Varyings(vec4f(at.x, -at.y, 0.0, 1.0), offset, index);
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    let block = blocks[in.block];
    let own = vec3f(in.offset.x, 0.0, in.offset.y) * block.axes;
    let gap = length(vec3f(max(abs(own.xz) - 0.8 * block.size.xz, vec2f(0.0)), block.lift));
    let bulk = min(block.size.y, 2.0 * min(block.size.x, block.size.z));
    let hidden = bulk * bulk / (bulk * bulk + 5.0 * gap * gap + 0.5);
    return vec4f(1.0 - CONTACT_SHADE * hidden * saturate(1.0 - gap / CONTACT_REACH));
}
