//! The colours that tell whose a cable is, and that of a ghost.
#define_import_path cables::owners

#import halflight::cable::types::{ENEMY, OWN}

/// The light of the player's cables and pylons. @color
const OWN_GLOW: vec3f = vec3f(0.04, 0.5, 1.0);
/// The light of the enemy's. @color
const ENEMY_GLOW: vec3f = vec3f(1.0, 0.13, 0.04);
/// The light of those shown as to a spectator. @color
const SPECTATOR_GLOW: vec3f = vec3f(0.3, 1.0, 0.16);
/// A remembered cable, which takes no light. @color
const GHOST_COLOR: vec3f = vec3f(0.36, 0.36, 0.36);
/// How much of the ground a ghost hides. @range(0, 1)
const GHOST_OPACITY: f32 = 0.5;

fn owner_glow(owner: u32) -> vec3f {
    return select(select(SPECTATOR_GLOW, ENEMY_GLOW, owner == ENEMY), OWN_GLOW, owner == OWN);
}
