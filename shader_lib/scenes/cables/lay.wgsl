//! Lays every cable on the terrain, one invocation to a cable. Time plays no part, so it runs once.

#import cables::land::terrain_grid
#import cables::network::{CABLES, CABLE_COUNT}
#import halflight::cable::lay::lay_cable

@compute @workgroup_size(16)
fn lay(@builtin(global_invocation_id) id: vec3u) {
    if id.x < CABLE_COUNT {
        lay_cable(terrain_grid(), id.x, CABLES[id.x]);
    }
}
