//! Where the outpost is. The world is in metres, as the clouds need. The outpost is modelled in the
//! cables' units, around the middle of its terrace, and is made large enough for cloud shadows to
//! be seen crossing it.
#define_import_path outpost::site

#import halflight::frame::frame
#import halflight::heightfield::Grid

/// The outpost's scale. @fixed
const METRES_PER_UNIT: f32 = 6.0;
/// The middle of the terrace, in the world. @fixed @unit(m)
const SITE_ORIGIN: vec3f = vec3f(0.0, 740.0, 1800.0);
/// Cells along one side of the summit's mesh. @fixed
const SUMMIT_CELLS: u32 = 144u;
/// From the middle to the rim of the map `openness`. @fixed @unit(units)
const OPENNESS_REACH: f32 = 110.0;
/// The paved circle's radius. @range(10, 70) @unit(units)
const TERRACE_RADIUS: f32 = 50.0;
/// The summit's steep sides, and its boulders. @color
const CLIFF_COLOR: vec3f = vec3f(0.17, 0.155, 0.14);

/// Cells are 2.5 units wide out to 100 from the middle, and the rim is about 300 away.
fn summit_grid() -> Grid {
    return Grid(2.5, f32(SUMMIT_CELLS / 2u), 40.0, 0.052);
}

fn world_from_site(point: vec3f) -> vec3f {
    return SITE_ORIGIN + METRES_PER_UNIT * point;
}

fn site_from_world(world: vec3f) -> vec3f {
    return (world - SITE_ORIGIN) / METRES_PER_UNIT;
}

fn clip_from_site(point: vec3f) -> vec4f {
    return frame.clip_from_world * vec4f(world_from_site(point), 1.0);
}

/// The axes of something that faces `heading` degrees from +z toward +x.
fn facing(heading: f32) -> mat3x3f {
    let ahead = vec3f(sin(radians(heading)), 0.0, cos(radians(heading)));
    return mat3x3f(vec3f(ahead.z, 0.0, -ahead.x), vec3f(0.0, 1.0, 0.0), ahead);
}

/// A corner of a square from −1 to 1, as a strip of four vertices.
fn square_corner(index: u32) -> vec2f {
    return vec2f(f32(index & 1u), f32(index >> 1u)) * 2.0 - 1.0;
}
