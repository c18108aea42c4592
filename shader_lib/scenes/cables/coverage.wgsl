//! Remembers which segments were there when they were last seen. Nothing else writes `coverage`.

#import cables::network::{CABLES, CABLE_COUNT, COVERAGE_WORDS}
#import cables::vision::{line_of_sight, swing_at}
#import halflight::cable::life::{exists, living_stretch}
#import halflight::cable::route::{CABLE_RINGS, Route}
#import halflight::cable::sight::observe
#import halflight::cable::types::Ring
#import halflight::frame::frame

/// How long the player has been watching before time 0, so that the scene opens with ghosts.
/// @range(0, 30) @unit(s)
const SCOUTED_SECONDS: f32 = 12.0;
/// How often that earlier watch is sampled. @fixed
const LOOKS_PER_SECOND: f32 = 4.0;

@group(0) @binding(1) var<storage> rings: array<Ring>;
@group(0) @binding(2) var<storage> routes: array<Route>;
@group(0) @binding(3) var<storage, read_write> coverage: array<u32>;

/// One invocation owns one word, so it needs no atomics.
@compute @workgroup_size(32)
fn update(@builtin(global_invocation_id) id: vec3u) {
    let cable = id.x / COVERAGE_WORDS;
    if cable >= CABLE_COUNT {
        return;
    }
    let first = id.x % COVERAGE_WORDS * 32u;
    let end = min(first + 32u, routes[cable].segments);
    let earlier_looks = select(0, i32(SCOUTED_SECONDS * LOOKS_PER_SECOND), frame.index == 0u);

    var word = coverage[id.x];
    for (var look = -earlier_looks; look <= 0; look++) {
        let time = frame.time + f32(look) / LOOKS_PER_SECOND;
        let stretch = living_stretch(CABLES[cable], time);
        let swing = swing_at(time);
        for (var segment = first; segment < end; segment++) {
            let a = rings[cable * CABLE_RINGS + segment];
            let b = rings[cable * CABLE_RINGS + segment + 1u];
            let los = line_of_sight(0.5 * (a.ridge.xz + b.ridge.xz), swing);
            word = observe(word, segment, los, exists(stretch, 0.5 * (a.along + b.along)));
        }
    }
    coverage[id.x] = word;
}
