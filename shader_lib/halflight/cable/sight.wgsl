//! What the player may know of a cable. `los` is line of sight, from 0 unseen to 1 in plain view.
#define_import_path halflight::cable::sight

#import halflight::cable::types::ENEMY

/// The line of sight below which an enemy cable is not live. @range(0, 1)
const ENEMY_LOS_CUT: f32 = 0.1;

/// Whether a place is seen well enough to tell what is there.
fn is_seen(los: f32) -> bool {
    return los >= ENEMY_LOS_CUT;
}

/// Whether a point is drawn as it really is. Only such points may cast shadows or reach a G-buffer.
fn is_live(owner: u32, los: f32, is_there: bool) -> bool {
    return is_there && (owner != ENEMY || is_seen(los));
}

/// Whether a point is drawn from memory. That must not depend on whether it is still there.
fn is_ghost(owner: u32, los: f32, is_remembered: bool) -> bool {
    return owner == ENEMY && !is_seen(los) && is_remembered;
}

/// The coverage word that holds `segment`, after a look at it. Out of sight, nothing changes.
fn observe(word: u32, segment: u32, los: f32, is_there: bool) -> u32 {
    let bit = 1u << (segment % 32u);
    return select(word, select(word & ~bit, word | bit, is_there), is_seen(los));
}

/// Whether `segment` was there when it was last seen, by the coverage word that holds it.
fn remembers(word: u32, segment: u32) -> bool {
    return ((word >> (segment % 32u)) & 1u) != 0u;
}
