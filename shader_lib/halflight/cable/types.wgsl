//! What a cable is, and the cross-sections that it is built from.
#define_import_path halflight::cable::types

/// The `Cable.owner` of the player's cables. @fixed
const OWN: u32 = 0u;
/// The `Cable.owner` whose cables need sight. @fixed
const ENEMY: u32 = 1u;
/// Anyone's cable as a spectator sees it. @fixed
const SPECTATOR: u32 = 2u;

/// One cable, as a scene lists it.
struct Cable {
    /// The world x and z of its two ends. It grows and withers from `start`.
    start: vec2f,
    end: vec2f,
    /// Sets its width and tint. @range(0, 300)
    capacity: f32,
    /// The bubbles' speed toward `end`, in world units a second. @range(-60, 60)
    flow: f32,
    /// When it begins to grow, in seconds.
    appear: f32,
    /// When it begins to wither; never, unless this is after `appear`.
    wither: f32,
    /// Seconds after which its life starts again; 0 for a single life. @range(0, 30)
    period: f32,
    /// @choices(own, enemy, spectator)
    owner: u32,
}

/// A cross-section in world space: two ground edges, and the ridge that both slopes share.
struct Ring {
    left: vec3f,
    /// The distance from the cable's start, measured over the ground.
    along: f32,
    ridge: vec3f,
    /// The distance from the trunk, on a twig.
    outward: f32,
    right: vec3f,
    /// The unit direction in which the ridge rises.
    up: vec3f,
}
