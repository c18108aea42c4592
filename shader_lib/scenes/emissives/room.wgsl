//! What is in the room, layer by layer from the floor up. Places are in pixels of the art, from
//! the top left.
#define_import_path emissives::room

#import halflight::sprite::Sprite

/// One plane for everything, or the older pair of planes for each layer. @choices(layered, paired)
const EMISSIVE_METHOD: u32 = 0u;
/// Floor, structures, items and figures; each layer above those holds a drone. @range(2, 64)
const LAYER_COUNT: u32 = 4u;

/// @fixed
const ROOM_WIDTH: u32 = 320u;
/// @fixed
const ROOM_HEIGHT: u32 = 180u;
/// The layers that are listed below. @fixed
const ROOM_LAYERS: u32 = 4u;

struct Prop {
    /// Its place in `ARTS`. @range(0, 27)
    art: u32,
    /// The middle of its lower edge. @range(0, 320)
    foot: vec2f,
    /// The strength of its glow. @range(0, 1)
    strength: f32,
    /// Whether its glow also lights what stands in front of it.
    unblockable: bool,
}

struct Walker {
    /// Its place in `ARTS`. @range(0, 27)
    art: u32,
    /// Where its feet start. @range(0, 320)
    foot: vec2f,
    /// How far to the right it turns back. @range(0, 320)
    reach: f32,
    /// Round trips to a loop. @range(0, 4)
    laps: f32,
    /// How far through a round trip it is at time 0. @range(0, 1)
    phase: f32,
}

/// The lowest layer. Art, foot, strength and whether it is unblockable, here and below.
const FLOORS: array<Prop, 3> = array<Prop, 3>(
    Prop(3, vec2f(160, 46), 1.0, false), // space
    Prop(1, vec2f(160, 180), 1.0, false), // deck
    Prop(2, vec2f(160, 142), 1.0, false), // core
);

/// Walls and furniture.
const STRUCTURES: array<Prop, 15> = array<Prop, 15>(
    Prop(0, vec2f(160, 180), 1.0, false), // walls
    Prop(6, vec2f(66, 66), 1.0, false), // vendor
    Prop(8, vec2f(112, 70), 1.0, false), // radar
    Prop(9, vec2f(144, 70), 1.0, false), // scope
    Prop(10, vec2f(176, 70), 1.0, false), // terminal
    Prop(11, vec2f(208, 70), 1.0, false), // chart
    Prop(4, vec2f(254, 68), 1.0, false), // tank
    Prop(7, vec2f(282, 66), 1.0, false), // rack
    Prop(7, vec2f(301, 66), 0.7, false), // rack
    Prop(18, vec2f(42, 112), 1.0, false), // sofa
    Prop(20, vec2f(44, 135), 1.0, false), // table
    Prop(15, vec2f(290, 146), 1.0, false), // planter
    Prop(19, vec2f(24, 167), 1.0, false), // crate
    Prop(19, vec2f(45, 171), 1.0, false), // crate
    Prop(19, vec2f(296, 170), 1.0, false), // crate
);

/// What stands on the furniture or lies about.
const ITEMS: array<Prop, 9> = array<Prop, 9>(
    Prop(21, vec2f(33, 125), 1.0, false), // lava lamp
    Prop(25, vec2f(50, 126), 1.0, false), // mug
    Prop(25, vec2f(216, 59), 1.0, false), // mug
    Prop(27, vec2f(296, 155), 1.0, false), // flasks
    Prop(17, vec2f(78, 114), 1.0, false), // fern
    Prop(17, vec2f(233, 68), 1.0, false), // fern
    Prop(26, vec2f(266, 163), 1.0, false), // toolbox
    Prop(16, vec2f(72, 164), 1.0, false), // steam
    Prop(5, vec2f(250, 122), 1.0, true), // hologram
);

/// Art, foot, reach, laps and phase, from the back of the room to the front.
const FIGURES: array<Walker, 5> = array<Walker, 5>(
    Walker(13, vec2f(30, 75), 260, 1, 0.215), // scientist
    Walker(14, vec2f(106, 112), 180, 1, 0.775), // robot
    Walker(12, vec2f(96, 133), 120, 2, 0.2), // engineer
    Walker(22, vec2f(150, 162), 94, 2, 0.8), // cat
    Walker(23, vec2f(86, 163), 40, 3, 0.25), // sweeper
);

/// How many sprites each layer has. The last entry stands for every layer of a drone. @fixed
const LAYER_SIZES: array<u32, 5> = array<u32, 5>(3u, 15u, 9u, 5u, 1u);
/// How many sprites lie below each layer. @fixed
const LAYER_STARTS: array<u32, 5> = array<u32, 5>(0u, 3u, 18u, 27u, 32u);
/// How many sprites the `LAYER_COUNT` layers have in all.
const SPRITE_COUNT: u32 =
    LAYER_STARTS[min(LAYER_COUNT, ROOM_LAYERS)] + max(LAYER_COUNT, ROOM_LAYERS) - ROOM_LAYERS;

/// A prop or a walker at one moment.
struct Placed {
    sprite: Sprite,
    strength: f32,
    unblockable: u32,
}

/// The place of a layer's first sprite in the drawing order.
fn layer_start(layer: u32) -> u32 {
    let listed = min(layer, ROOM_LAYERS);
    return LAYER_STARTS[listed] + layer - listed;
}
