//! The table-driven model lighting of Quake's source ports. A vertex's normal is one of 162
//! directions, and its light is a byte of a 256 × 256 table, blended between two frames.
//!
//! Axes are the model file's: Z is up and X is forward. A pair of angles is in degrees: a pitch or
//! elevation up from level, then a yaw or azimuth from +X toward +Y.
#define_import_path halflight::vertex_light

#import halflight::vertex_light::axes::{angles_of, direction_at, turn_vector}
#import halflight::vertex_light::directions::{direction_bytes, direction_vector}

/// How high the light stands. @range(-90, 90) @unit(deg)
const VL_PITCH: f32 = 45.0;
/// How far round the light stands. @range(-180, 180) @unit(deg)
const VL_YAW: f32 = 45.0;
/// Levels below this are black. A level runs from 63.5, facing away, to 190.5. @range(0, 250)
const VL_LOWCUT: f32 = 60.0;
/// Levels above this are in full light. @range(10, 256)
const VL_HIGHCUT: f32 = 128.0;
/// Lights the properly turned normal, with the same cuts, and leaves the table unread.
const VL_TRUE_DIRECTION: bool = false;

/// The table's rows and columns, each of which is a 256th of a turn. @fixed
const LIGHT_TABLE_SIZE: u32 = 256u;

/// The low and the high cut, with a default in the place of one that makes no sense.
fn repair_cuts(low: f32, high: f32) -> vec2f {
    let top = select(high, 256.0, high <= low || high > 256.0 || high < 10.0);
    return vec2f(select(low, 0.0, low >= top || low < 0.0 || low > 250.0), top);
}

/// The light, from 0 to 255, on a normal whose cosine to the light is `facing`.
fn light_byte(facing: f32) -> u32 {
    let cuts = repair_cuts(VL_LOWCUT, VL_HIGHCUT);
    let level = 63.5 * (facing + 2.0);
    return u32(clamp((level - cuts.x) * 256.0 / (cuts.y - cuts.x), 0.0, 255.0));
}

/// A cell of the table. As in the classic one, pitch and yaw have changed places, both in the
/// light and in the normal, so this is not a true directional light.
fn table_byte(row: u32, column: u32) -> u32 {
    let angles = vec2f(vec2u(column, row) * 45u / 32u);
    let normal = direction_at(angles) * vec3f(1.0, 1.0, -1.0);
    return light_byte(dot(normal, direction_at(vec2f(VL_YAW, VL_PITCH))));
}

/// The row and column that light a `direction` of a model at these `angles`, plus an `offset`.
fn table_cell(direction: u32, angles: vec2f, offset: vec2f) -> vec2u {
    let turn = (angles + offset) * 256.0;
    // A GPU's division may fall just short of a whole quotient, which would be a cell too few.
    let whole = round(turn / 360.0);
    let cells = select(turn / 360.0, whole, whole * 360.0 == turn);
    let bytes = vec2f(direction_bytes(direction));
    return vec2u(vec2i(bytes + cells) & vec2i(255));
}

/// The light from the `table` that `halflight::vertex_light::bake` draws: its byte over 256.
fn table_light(table: texture_2d<f32>, direction: u32, angles: vec2f, offset: vec2f) -> f32 {
    let cell = table_cell(direction, angles, offset);
    return round(255.0 * textureLoad(table, cell.yx, 0).r) / 256.0;
}

/// As `table_light`, for a true directional light at `VL_PITCH` and `VL_YAW`, less `offset`.
fn true_light(direction: u32, angles: vec2f, offset: vec2f) -> f32 {
    let normal = turn_vector(direction_vector(direction), angles);
    return f32(light_byte(dot(normal, direction_at(vec2f(VL_PITCH, VL_YAW) - offset)))) / 256.0;
}

/// The light at a vertex, in 0..1. `directions` is its direction in the earlier frame, in the later
/// one, and the blend between them. `angles` is the model's pitch and yaw.
fn vertex_light(table: texture_2d<f32>, directions: vec3f, angles: vec2f, offset: vec2f) -> f32 {
    var lights: vec2f;
    for (var at = 0; at < 2; at++) {
        if VL_TRUE_DIRECTION {
            lights[at] = true_light(u32(directions[at]), angles, offset);
        } else {
            lights[at] = table_light(table, u32(directions[at]), angles, offset);
        }
    }
    return mix(lights.x, lights.y, directions.z);
}

/// The angles of the normal that is lit best with no offset. The table mirrors `VL_YAW`.
fn brightest_angles() -> vec2f {
    return vec2f(VL_PITCH, select(-VL_YAW, VL_YAW, VL_TRUE_DIRECTION));
}

/// The offset that turns the light toward a lamp. `to_lamp` need not be of unit length.
fn offset_toward(to_lamp: vec3f) -> vec2f {
    return brightest_angles() - angles_of(to_lamp);
}
