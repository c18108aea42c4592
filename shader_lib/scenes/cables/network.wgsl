//! The cables, and how many words their coverage bits take.
#define_import_path cables::network

#import halflight::cable::tent::MAX_SEGMENTS
#import halflight::cable::types::Cable

/// How many rows of `CABLES` are laid. @range(0, 12)
const CABLE_COUNT: u32 = 12u;

/// Start, end, capacity, flow, appear, wither, period and owner (0 own, 1 enemy, 2 spectator).
const CABLES: array<Cable, 12> = array<Cable, 12>(
    // The player's network, around the nearest pylon. The second and fifth climb the cliff.
    Cable(vec2f(22.0, 122.0), vec2f(-12.0, 30.0), 200.0, 18.0, -60.0, -60.0, 0.0, 0u),
    Cable(vec2f(-12.0, 30.0), vec2f(84.0, -52.0), 200.0, 18.0, -60.0, -60.0, 0.0, 0u),
    Cable(vec2f(-12.0, 30.0), vec2f(-104.0, 62.0), 140.0, -12.0, -60.0, -60.0, 0.0, 0u),
    Cable(vec2f(-12.0, 30.0), vec2f(56.0, 26.0), 90.0, 12.0, -60.0, -60.0, 0.0, 0u),
    Cable(vec2f(-12.0, 30.0), vec2f(40.0, -92.0), 170.0, 12.0, -60.0, -60.0, 0.0, 0u),
    // One that is growing at time 0, and one that is withering.
    Cable(vec2f(-12.0, 30.0), vec2f(-4.0, -62.0), 110.0, 24.0, -0.27, 4.6, 6.0, 0u),
    Cable(vec2f(22.0, 122.0), vec2f(56.0, 26.0), 30.0, 9.0, -4.5, -0.15, 6.0, 0u),
    // The enemy's, which the scout sees in part.
    Cable(vec2f(-58.0, -8.0), vec2f(-146.0, -2.0), 200.0, 15.0, -60.0, -60.0, 0.0, 1u),
    Cable(vec2f(-58.0, -8.0), vec2f(-84.0, -128.0), 200.0, -15.0, -60.0, -60.0, 0.0, 1u),
    Cable(vec2f(-58.0, -8.0), vec2f(-150.0, -80.0), 160.0, 12.0, -60.0, -60.0, 0.0, 1u),
    Cable(vec2f(-84.0, -128.0), vec2f(-150.0, -80.0), 120.0, 12.0, -60.0, -60.0, 0.0, 1u),
    // One shown as a spectator sees it: live, though out of sight.
    Cable(vec2f(-4.0, -62.0), vec2f(-62.0, -200.0), 160.0, 15.0, -60.0, -60.0, 0.0, 2u),
);

/// The words of `coverage` that each cable has. Its first segment is the first word's lowest bit.
const COVERAGE_WORDS: u32 = (MAX_SEGMENTS + 31u) / 32u;
