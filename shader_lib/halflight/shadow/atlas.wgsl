//! Reads coloured shadows from an atlas of square tiles, one for each cascade or projector. Three
//! textures of one size make it up: `opaque` and `nearest` hold the depths of the first opaque and
//! the first blended caster, and `tint` the product of the blended casters' layers.
//! `coords` is a uv within a tile, from its top left, and a depth that grows from the light.
#define_import_path halflight::shadow::atlas

#import halflight::shadow::bias::{normal_offset, slope_scaled}
#import halflight::shadow::pcf::spline_weights
#import halflight::shadow::translucency::lookup

/// How far a receiver is moved to clear its own surface. At 0, glass tints itself.
/// @range(0, 6) @unit(texels)
const SHADOW_BIAS: f32 = 1.4;

/// A square of the atlas, in texels.
struct Tile {
    /// Its top left.
    corner: vec2i,
    size: i32,
}

/// The tile that run `index` of a pass with `repeat = { tiles = [columns, …] }` draws to.
fn tile_of(map: texture_2d<f32>, columns: u32, index: u32) -> Tile {
    let size = textureDimensions(map).x / columns;
    return Tile(vec2i(vec2u(index % columns, index / columns) * size), i32(size));
}

/// What to add to a surface's world position before `filtered` looks it up, for each world unit
/// of a texel's width there. `normal` may face either way, since glass is lit from both sides.
fn receiver_offset(normal: vec3f, to_light: vec3f) -> vec3f {
    let lit_side = faceForward(normal, -to_light, normal);
    return normal_offset(lit_side, to_light, SHADOW_BIAS)
        + slope_scaled(lit_side, to_light, SHADOW_BIAS, 3.0)
        + to_light * 0.25 * SHADOW_BIAS;
}

/// The transmittance from the one texel that a point falls in. It suits points in the air.
fn hard(
    opaque: texture_2d<f32>,
    nearest: texture_2d<f32>,
    tint: texture_2d<f32>,
    tile: Tile,
    coords: vec3f,
) -> vec3f {
    return tap(opaque, nearest, tint, tile, vec2i(coords.xy * f32(tile.size)), coords.z);
}

/// The transmittance from 3×3 texels. Each is looked up by itself and only the results are
/// averaged, with a quadratic B-spline's weights: a mean of depths would be no surface's depth.
fn filtered(
    opaque: texture_2d<f32>,
    nearest: texture_2d<f32>,
    tint: texture_2d<f32>,
    tile: Tile,
    coords: vec3f,
) -> vec3f {
    let at = coords.xy * f32(tile.size);
    let first = vec2i(floor(at)) - 1;
    // Each is turned as the loop goes, so that its x is the texel's weight.
    var across = spline_weights(fract(at.x));
    var down = spline_weights(fract(at.y));
    var texel = first;
    var sum = vec3f(0.0);
    // A loop that cannot be unrolled: software adapters run both sides of an `if`, but do leave a
    // loop that no pixel needs.
    loop {
        sum += across.x * down.x * tap(opaque, nearest, tint, tile, texel, coords.z);
        continuing {
            let ends_row = texel.x - first.x == 2;
            texel += select(vec2i(1, 0), vec2i(-2, 1), ends_row);
            across = across.yzx;
            down = select(down, down.yzx, ends_row);
            break if texel.y - first.y == 3;
        }
    }
    return sum;
}

/// The transmittance from one `texel` of a tile, for a receiver at this `depth`.
/// The clamp keeps a tap out of the neighbouring tiles, which are other lights' maps.
fn tap(
    opaque: texture_2d<f32>,
    nearest: texture_2d<f32>,
    tint: texture_2d<f32>,
    tile: Tile,
    texel: vec2i,
    depth: f32,
) -> vec3f {
    let at = tile.corner + clamp(texel, vec2i(0), vec2i(tile.size - 1));
    let visibility = f32(depth <= textureLoad(opaque, at, 0).r);
    return lookup(visibility, depth, textureLoad(nearest, at, 0).r, textureLoad(tint, at, 0).rgb);
}
