//! The sun and the projectors, and the layout of their shadow atlas. Lengths are in metres.
#define_import_path stained_glass::lights

#import halflight::shadow::cascades::Cascades
#import halflight::shadow::projector::Projector

/// Toward the sun. @direction
const SUN_DIRECTION: vec3f = vec3f(-0.23, 0.65, -0.725);
/// The colour of its light. @color
const SUN_COLOR: vec3f = vec3f(1.0, 0.93, 0.82);
/// How bright it makes a white surface that faces it. @range(0, 40)
const SUN_INTENSITY: f32 = 7.5;
/// The side of each cascade and of each projector's tile. @range(128, 2048) @unit(texels)
const SHADOW_MAP_SIZE: u32 = 1024u;

/// Keeps a highlight, and a few blended layers of it, within a 16-bit float. @fixed
const MAX_RADIANCE: f32 = 1000.0;
/// The atlas has the cascades first, and then the projectors. @fixed
const CASCADE_COUNT: u32 = 4u;
/// The rows of `PROJECTORS`, and the layers of `slides`. @fixed
const PROJECTOR_COUNT: u32 = 2u;
/// The atlas's width in tiles. @fixed
const ATLAS_COLUMNS: u32 = 3u;
/// Its height. @fixed
const ATLAS_ROWS: u32 = 2u;

/// What `aim.wgsl` works out for the passes after it.
struct Lights {
    sun: Cascades,
    projectors: array<Projector, PROJECTOR_COUNT>,
}

fn to_sun() -> vec3f {
    return select(normalize(SUN_DIRECTION), vec3f(0.0, 1.0, 0.0), all(SUN_DIRECTION == vec3f(0.0)));
}

fn sunlight() -> vec3f {
    return SUN_COLOR * SUN_INTENSITY;
}
