//! Integer hashes, which give the same bits on every GPU.
#define_import_path halflight::hash

/// Mixes 32 bits: one step of O'Neill's PCG generator with its RXS-M-XS output.
fn scramble(seed: u32) -> u32 {
    let state = seed * 747796405u + 2891336453u;
    let word = ((state >> ((state >> 28u) + 4u)) ^ state) * 277803737u;
    return (word >> 22u) ^ word;
}

/// Hashes a cell of a 2D grid.
fn hash_cell(cell: vec2i) -> u32 {
    return scramble(bitcast<u32>(cell.x) + scramble(bitcast<u32>(cell.y)));
}

/// A number from 0 up to but not including 1, from the 24 bits that an `f32` holds exactly.
fn random(seed: u32) -> f32 {
    return f32(scramble(seed) >> 8u) / 16777216.0;
}
