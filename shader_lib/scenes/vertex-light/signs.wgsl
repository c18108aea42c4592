//! The table on its board, a mark on the cell that each direction reads, and the figures' labels.

#import halflight::frame::frame
#import halflight::vertex_light::{VL_TRUE_DIRECTION, table_cell}
#import knights::stage::{BOARD_CENTER, BOARD_REACH, Moment, PLINTH_RADIUS, figure_origin}

/// The radius of each direction's mark. @range(0, 4) @unit(cells)
const MARK_RADIUS: f32 = 1.7;
/// The marks' colour. @color
const MARK_COLOR: vec3f = vec3f(1.0, 0.16, 0.03);

/// Two labels, the table, and 162 marks. @fixed
const SIGN_COUNT: u32 = 165u;
/// The table's instance. @fixed
const BOARD: u32 = 2u;
/// The letters T A B L E M R U, of five rows of five bits each, from the top left. @fixed
const LETTERS: array<u32, 8> = array<u32, 8>(
    0x1F21084u, 0x0E8FE31u, 0x1E8FA3Eu, 0x108421Fu, 0x1F87A1Fu, 0x11DD631u, 0x1E8FA51u, 0x118C62Eu,
);
/// TABLE, LAMBERT and TRUE: a place in `LETTERS` to each hexadecimal digit, from the lowest, and
/// the length in the highest. @fixed
const WORDS: vec3u = vec3u(0x50043210u, 0x70642513u, 0x40004760u);

@group(0) @binding(1) var<uniform> moment: Moment;
@group(0) @binding(2) var light_table: texture_2d<f32>;

struct Varyings {
    @builtin(position) clip: vec4f,
    /// From −1 at the top left to 1.
    @location(0) place: vec2f,
    @location(1) @interpolate(flat) item: u32,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) item: u32) -> Varyings {
    let place = 2.0 * vec2f(f32(index >> 1u), f32(index & 1u)) - 1.0;
    var center = BOARD_CENTER;
    var reach = vec2f(BOARD_REACH);
    if item < BOARD {
        center = figure_origin(item) + vec3f(0.0, -0.13, PLINTH_RADIUS + 0.065);
        reach = vec2f(0.423, 0.081);
    } else if item > BOARD {
        let cell = vec2f(table_cell(item - BOARD - 1u, moment.angles, moment.offset));
        let on_board = ((cell.yx + 0.5) / 128.0 - 1.0) * BOARD_REACH;
        center += vec3f(on_board.x, -on_board.y, 0.004);
        reach *= select(MARK_RADIUS / 128.0, 0.0, VL_TRUE_DIRECTION);
    }
    let world = center + vec3f(place * reach * vec2f(1.0, -1.0), 0.0);
    return Varyings(frame.clip_from_world * vec4f(world, 1.0), place, item);
}

/// 1 on a letter of the word, at a place in dots from its middle.
fn ink(word: u32, dots: vec2f) -> f32 {
    let letters = word >> 28u;
    let from_corner = dots + vec2f(3.0 * f32(letters) - 0.5, 2.5);
    let at = vec2u(max(from_corner, vec2f(0.0)));
    if any(from_corner < vec2f(0.0)) || at.x >= 6u * letters || at.x % 6u == 5u || at.y > 4u {
        return 0.0;
    }
    let letter = LETTERS[(word >> (at.x / 6u * 4u)) & 7u];
    return f32((letter >> (24u - 5u * at.y - at.x % 6u)) & 1u);
}

fn label(figure: u32, dots: vec2f, footprint: vec2f) -> vec3f {
    let word = WORDS[select(figure, 2u, figure == 0u && VL_TRUE_DIRECTION)];
    var cover = 0.0;
    for (var tap = 0; tap < 4; tap++) {
        let nudge = (vec2f(f32(tap), f32((2 * tap + 2) % 5 - 1)) - 1.5) / 4.0;
        cover += 0.25 * ink(word, dots + nudge * footprint);
    }
    return mix(vec3f(0.012, 0.012, 0.02), vec3f(0.9, 0.6, 0.25), cover);
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    let dots = in.place * vec2f(23.5, 4.5);
    let footprint = fwidth(dots);
    if in.item < BOARD {
        return vec4f(label(in.item, dots, footprint), 1.0);
    } else if in.item == BOARD {
        let cell = min(vec2u(128.0 + 128.0 * in.place), vec2u(255u));
        let light = textureLoad(light_table, cell, 0).r;
        return vec4f(vec3f(0.72, 0.66, 0.56) * light * light, 1.0);
    }
    if length(in.place) > 1.0 {
        discard;
    }
    return vec4f(MARK_COLOR, 1.0);
}
