//! Where each sprite is in atlas.png. Both are written by `python3 -m art.emissives`.
#define_import_path emissives::atlas

/// The first frame, in texels. The others follow it to the right.
struct Art {
    source: vec2f,
    size: vec2f,
    frames: u32,
}

/// @fixed
const ART_COUNT: u32 = 28u;
/// @fixed
const ARTS: array<Art, 28> = array<Art, 28>(
    Art(vec2f(0, 0), vec2f(320, 180), 1u), // 0: walls
    Art(vec2f(320, 0), vec2f(320, 124), 1u), // 1: deck
    Art(vec2f(0, 180), vec2f(112, 52), 4u), // 2: core
    Art(vec2f(0, 232), vec2f(128, 36), 4u), // 3: space
    Art(vec2f(0, 268), vec2f(30, 50), 8u), // 4: tank
    Art(vec2f(240, 268), vec2f(30, 44), 8u), // 5: hologram
    Art(vec2f(480, 268), vec2f(28, 44), 4u), // 6: vendor
    Art(vec2f(0, 318), vec2f(20, 44), 8u), // 7: rack
    Art(vec2f(160, 318), vec2f(32, 32), 8u), // 8: radar
    Art(vec2f(0, 362), vec2f(32, 32), 8u), // 9: scope
    Art(vec2f(256, 362), vec2f(32, 32), 8u), // 10: terminal
    Art(vec2f(0, 394), vec2f(32, 32), 8u), // 11: chart
    Art(vec2f(256, 394), vec2f(22, 32), 8u), // 12: engineer
    Art(vec2f(432, 394), vec2f(22, 32), 8u), // 13: scientist
    Art(vec2f(0, 426), vec2f(22, 32), 8u), // 14: robot
    Art(vec2f(176, 426), vec2f(40, 30), 4u), // 15: planter
    Art(vec2f(336, 426), vec2f(22, 30), 8u), // 16: steam
    Art(vec2f(512, 426), vec2f(20, 26), 1u), // 17: fern
    Art(vec2f(532, 426), vec2f(46, 24), 1u), // 18: sofa
    Art(vec2f(578, 426), vec2f(20, 22), 1u), // 19: crate
    Art(vec2f(598, 426), vec2f(36, 18), 1u), // 20: table
    Art(vec2f(0, 458), vec2f(9, 18), 8u), // 21: lava_lamp
    Art(vec2f(72, 458), vec2f(24, 17), 8u), // 22: cat
    Art(vec2f(264, 458), vec2f(20, 15), 8u), // 23: sweeper
    Art(vec2f(424, 458), vec2f(18, 15), 8u), // 24: drone
    Art(vec2f(568, 458), vec2f(8, 12), 4u), // 25: mug
    Art(vec2f(600, 458), vec2f(16, 12), 1u), // 26: toolbox
    Art(vec2f(0, 476), vec2f(16, 11), 4u), // 27: flasks
);
