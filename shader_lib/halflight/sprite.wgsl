//! Pixel art: rectangles cut from an atlas, and a way to enlarge the result that keeps it crisp.
//! Places and sizes are in texels from the top left.
#define_import_path halflight::sprite

/// Two triangles. @fixed
const SPRITE_VERTICES: u32 = 6u;

/// A rectangle of an atlas, and where it is drawn at its own size.
struct Sprite {
    /// Its top left in the target. Whole numbers keep it on the target's grid.
    corner: vec2f,
    size: vec2f,
    /// Its top left in the atlas.
    source: vec2f,
    /// 1 swaps its left and right.
    mirrored: u32,
}

/// One corner of a sprite.
struct SpriteVertex {
    clip: vec4f,
    /// Interpolate this, and load the atlas's texel that it falls in.
    texel: vec2f,
}

/// A vertex of the triangle list that draws `sprite`. `index` wraps at `SPRITE_VERTICES`.
fn sprite_vertex(sprite: Sprite, index: u32, target_size: vec2f) -> SpriteVertex {
    // One bit for each of the six vertices.
    let unit = vec2f((vec2u(0x2Cu, 0x1Au) >> vec2u(index % SPRITE_VERTICES)) & vec2u(1u));
    let uv = (sprite.corner + unit * sprite.size) / target_size;
    let across = select(unit.x, 1.0 - unit.x, sprite.mirrored == 1u);
    let texel = sprite.source + vec2f(across, unit.y) * sprite.size;
    return SpriteVertex(vec4f(2.0 * uv.x - 1.0, 1.0 - 2.0 * uv.y, 0.0, 1.0), texel);
}

/// Where to take a bilinear sample, in texels, so that it is the mean over a pixel that is centred
/// on `at` and `footprint` texels wide. Texels stay flat and equally wide at any enlargement: only
/// a pixel that straddles two of them mixes them.
fn crisp_position(at: vec2f, footprint: vec2f) -> vec2f {
    let seam = round(at);
    let width = clamp(footprint, vec2f(1e-5), vec2f(1.0));
    return seam + clamp((at - seam) / width, vec2f(-0.5), vec2f(0.5));
}
