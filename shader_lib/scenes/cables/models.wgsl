//! The pylons and the unit, as tables of prisms.
#define_import_path cables::models

#import halflight::prism::PRISM_SIDE_VERTICES

/// How many rows of `PYLONS` stand. @range(0, 12)
const PYLON_COUNT: u32 = 12u;
/// Whether the unit is there, with its shadow across the nearest cable.
const SHOW_UNIT: bool = true;

struct Pylon {
    /// World x and z. @range(-300, 300)
    position: vec2f,
    /// @range(0.2, 3)
    size: f32,
    /// @choices(own, enemy, spectator)
    owner: u32,
}

/// Position, size and owner (0 own, 1 enemy, 2 spectator).
const PYLONS: array<Pylon, 12> = array<Pylon, 12>(
    Pylon(vec2f(-12.0, 30.0), 1.0, 0u),
    Pylon(vec2f(84.0, -52.0), 1.0, 0u),
    Pylon(vec2f(56.0, 26.0), 0.72, 0u),
    Pylon(vec2f(-4.0, -62.0), 0.85, 0u),
    Pylon(vec2f(40.0, -92.0), 0.85, 0u),
    Pylon(vec2f(22.0, 122.0), 0.72, 0u),
    Pylon(vec2f(-104.0, 62.0), 0.72, 0u),
    Pylon(vec2f(-146.0, -2.0), 0.7, 1u),
    Pylon(vec2f(-58.0, -8.0), 0.9, 1u),
    Pylon(vec2f(-84.0, -128.0), 0.9, 1u),
    Pylon(vec2f(-150.0, -80.0), 0.9, 1u),
    Pylon(vec2f(-62.0, -200.0), 0.85, 2u),
);

struct Part {
    /// The middle of its base. @range(-30, 30)
    base: vec3f,
    /// Its half-width, height and half-depth. @range(0.01, 20)
    size: vec3f,
    /// The width of its top over that of its base. @range(0, 20)
    taper: f32,
    /// How far it is tipped over toward +z, in degrees. @range(-180, 180)
    tilt: f32,
    /// @range(3, 8)
    sides: u32,
    /// @choices(armour, frame, lamp)
    finish: u32,
}

/// The most sides that a part has. @fixed
const MAX_SIDES: u32 = 8u;
/// The rows of each table of parts. @fixed
const PART_COUNT: u32 = 10u;
/// The vertices of one part.
const PROP_VERTICES: u32 = MAX_SIDES * PRISM_SIDE_VERTICES;
/// The parts of all models together.
const PROP_PARTS: u32 = (PYLON_COUNT + u32(SHOW_UNIT)) * PART_COUNT;

/// Base, size, taper, tilt, sides and finish (0 armour, 1 frame, 2 lamp).
const PYLON_PARTS: array<Part, 10> = array<Part, 10>(
    Part(vec3f(0, -3, 0), vec3f(6.6, 5.6, 6.6), 0.84, 0, 8, 1),
    Part(vec3f(0, 2.6, 0), vec3f(5.35, 0.4, 5.35), 0.955, 0, 8, 2),
    Part(vec3f(0, 3, 0), vec3f(5.1, 1.7, 5.1), 0.66, 0, 8, 0),
    Part(vec3f(0, 4.7, 0), vec3f(2.3, 11, 2.3), 0.5, 0, 6, 0),
    Part(vec3f(0, 4.7, 0), vec3f(0.4, 8, 3.6), 0.4, 0, 4, 1),
    Part(vec3f(0, 4.7, 0), vec3f(3.6, 8, 0.4), 0.4, 0, 4, 1),
    Part(vec3f(0, 15.2, 0), vec3f(1.2, 1.2, 1.2), 2.1, 0, 6, 1),
    Part(vec3f(0, 16.4, 0), vec3f(2.5, 0.5, 2.5), 0.9, 0, 6, 0),
    Part(vec3f(0, 19.6, 0), vec3f(1.15, 2, 1.15), 0.0, 180, 4, 2),
    Part(vec3f(0, 19.6, 0), vec3f(1.15, 3.2, 1.15), 0.0, 0, 4, 2),
);

/// As `PYLON_PARTS`. The unit faces +z.
const UNIT_PARTS: array<Part, 10> = array<Part, 10>(
    Part(vec3f(-3.5, 2.3, 0), vec3f(1.15, 2.5, 5.8), 0.8, 180, 4, 1),
    Part(vec3f(3.5, 2.3, 0), vec3f(1.15, 2.5, 5.8), 0.8, 180, 4, 1),
    Part(vec3f(0, 1, 0), vec3f(2.6, 1.3, 4.6), 1.1, 0, 4, 1),
    Part(vec3f(0, 2.3, 0), vec3f(4.3, 1.5, 5.5), 0.76, 0, 4, 0),
    Part(vec3f(0, 3.8, -0.5), vec3f(3.0, 0.4, 3.41), 0.968, 0, 8, 2),
    Part(vec3f(0, 4.2, -0.5), vec3f(2.9, 2.3, 3.3), 0.68, 0, 8, 0),
    Part(vec3f(-0.8, 5.3, 1.8), vec3f(0.42, 7, 0.42), 0.8, 84, 6, 1),
    Part(vec3f(0.8, 5.3, 1.8), vec3f(0.42, 7, 0.42), 0.8, 84, 6, 1),
    Part(vec3f(0.5, 6.5, -0.9), vec3f(0.9, 0.5, 0.9), 0.8, 0, 8, 1),
    Part(vec3f(0, 1.4, -5), vec3f(1.9, 0.6, 0.2), 1.0, 0, 4, 2),
);
