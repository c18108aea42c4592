//! The prisms that everything built or grown is made of. `build.wgsl` fills a buffer with them.
#define_import_path outpost::blocks

#import halflight::prism::PRISM_SIDE_VERTICES

/// The room in `blocks`. @fixed
const BLOCK_COUNT: u32 = 384u;
/// Enough for eight sides. @fixed
const BLOCK_VERTICES: u32 = 8u * PRISM_SIDE_VERTICES;

struct Block {
    axes: mat3x3f,
    /// The middle of its base, and how far that is above the ground.
    base: vec3f,
    lift: f32,
    /// Its half-width, height and half-depth, and the width of its top over that of its base.
    size: vec3f,
    taper: f32,
    /// The albedo, and in alpha how brightly it glows with that colour.
    paint: vec4f,
    /// 0 in an unused block.
    sides: u32,
}
