//! Where the two figures stand, and the light that all passes share.
#define_import_path knights::stage

/// The hue of both lamps. @color
const LAMP_COLOR: vec3f = vec3f(1.0, 0.84, 0.64);
/// What a white surface gives back in their full light. @range(0, 4)
const LAMP_INTENSITY: f32 = 1.25;
/// The sky's light on all but the figure that the table lights. @color
const SKY_LIGHT: vec3f = vec3f(0.07, 0.085, 0.17);

/// How far each figure stands from the middle. @fixed
const FIGURE_OFFSET: f32 = 1.65;
/// @fixed
const PLINTH_HEIGHT: f32 = 0.3;
/// @fixed
const PLINTH_RADIUS: f32 = 0.72;
/// The middle of the table's picture. @fixed
const BOARD_CENTER: vec3f = vec3f(0.0, 1.3, -0.9);
/// Half its width and height. @fixed
const BOARD_REACH: f32 = 0.72;

/// What changes with time.
struct Moment {
    shadow_matrix: mat4x4f,
    /// From either figure to its own lamp, in the world, of unit length.
    to_lamp: vec3f,
    /// The figures' pitch and yaw, in degrees.
    angles: vec2f,
    /// What the lookup adds to those, to turn the light toward the lamp.
    offset: vec2f,
}

/// Where a figure's feet are: 0 is the one that the table lights, and 1 is Lambert's.
fn figure_origin(figure: u32) -> vec3f {
    return vec3f(FIGURE_OFFSET * (2.0 * f32(figure) - 1.0), PLINTH_HEIGHT, 0.0);
}

/// Each figure has a lamp, so that the two are lit from the same side.
fn lamp_position(figure: u32, to_lamp: vec3f) -> vec3f {
    return figure_origin(figure) + vec3f(0.0, 1.1, 0.0) + 1.3 * to_lamp;
}
