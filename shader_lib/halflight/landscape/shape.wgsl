//! The shape of a landscape, in metres: hills that water has furrowed, lakes, and mountains in the
//! distance.
#define_import_path halflight::landscape::shape

#import halflight::hash::{hash_cell, random}
#import halflight::heightfield::Grid
#import halflight::noise::{fractal_noise, value_noise}

/// About how high the hills stand. @range(0, 1200) @unit(m)
const HILL_HEIGHT: f32 = 480.0;
/// The distance from one hill to the next. @range(800, 8000, log) @unit(m)
const HILL_SIZE: f32 = 1900.0;
/// How much higher the mountains are. @range(0, 3000) @unit(m)
const MOUNTAIN_HEIGHT: f32 = 1000.0;
/// How deeply gullies cut the slopes. @range(0, 2)
const GULLY_DEPTH: f32 = 0.8;
/// The height of the lakes. @range(0, 300) @unit(m)
const WATER_LEVEL: f32 = 60.0;

/// Cells along one side of the terrain's mesh. @fixed
const GRID_CELLS: u32 = 320u;
/// Texels of `heights` and `relief` along one side of a cell. @fixed
const RELIEF_DETAIL: u32 = 3u;

/// The mesh's grid, with each cell cut into `detail` parts a side. The mesh's cells are 55 m wide
/// out to 3.5 km from the origin, and its rim is about 60 km away.
fn terrain_grid(detail: u32) -> Grid {
    let parts = f32(detail);
    return Grid(55.0 / parts, f32(GRID_CELLS / 2u) * parts, 64.0 * parts, 0.039 / parts);
}

/// The height at a world x and z, without gullies too fine for samples `spacing` metres apart.
fn land_height(plan: vec2f, spacing: f32) -> f32 {
    // The turn hides the noise's grid.
    let turned = mat2x2f(0.8, 0.6, -0.6, 0.8) * plan;
    let hills = fractal_noise(turned / HILL_SIZE + vec2f(5.2, 1.9), 256, 3u, 0.42);
    let ranges = saturate(0.55 + 0.7 * value_noise(turned / 9000.0, 256).x);
    let scale = HILL_HEIGHT + MOUNTAIN_HEIGHT * ranges * smoothstep(7000.0, 22000.0, length(plan));
    let rise = max(0.6 + 0.65 * hills.x, 0.0);

    var height = scale * rise * rise;
    var slope = scale * 1.3 * rise * hills.yz / HILL_SIZE;
    for (var width = 760.0; width > max(40.0, 1.5 * spacing); width *= 0.5) {
        let steepness = length(slope);
        let furrow = furrows(turned / width, vec2f(slope.y, -slope.x) / max(steepness, 0.08));
        let resolved = smoothstep(1.5, 3.0, width / spacing);
        let depth = 0.12 * GULLY_DEPTH * min(steepness + 0.05, 0.45) * resolved;
        height += depth * width * furrow.x;
        slope += depth * furrow.yz;
    }
    return max(height, WATER_LEVEL);
}

/// Waves that vary along `across`, each spreading from a random point, and their two slopes.
fn furrows(point: vec2f, across: vec2f) -> vec3f {
    let fade = smoothstep(vec2f(0.0), vec2f(1.0), fract(point));
    var sum = vec3f(0.0);
    for (var index = 0; index < 4; index++) {
        let corner = vec2i(index & 1, index >> 1u);
        let shift = random(hash_cell(vec2i(floor(point)) + corner));
        let angle = radians(360.0) * (dot(fract(point) - vec2f(corner), across) + shift);
        let weights = mix(1.0 - fade, fade, vec2f(corner));
        sum += weights.x * weights.y * vec3f(cos(angle), -radians(360.0) * sin(angle) * across);
    }
    return sum;
}
