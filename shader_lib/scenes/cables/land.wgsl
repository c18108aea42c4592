//! The terrain's shape: rolling ground, a mesa with a cliff, and hills on the horizon.
#define_import_path cables::land

#import halflight::heightfield::Grid
#import halflight::noise::fractal_noise

/// The height of the rolling ground. @range(0, 30) @unit(units)
const HILL_HEIGHT: f32 = 4.0;
/// The distance from one rise to the next. @range(10, 200) @unit(units)
const HILL_SIZE: f32 = 70.0;
/// How far the mesa stands above the plain. @range(0, 120) @unit(units)
const CLIFF_HEIGHT: f32 = 23.0;
/// The distance in plan from the cliff's foot to its lip. @range(0.5, 60) @unit(units)
const CLIFF_WIDTH: f32 = 17.0;
/// The mesa's middle, as world x and z. @range(-300, 300)
const MESA_CENTER: vec2f = vec2f(150.0, -120.0);
/// From the mesa's middle to its cliff. @range(0, 250) @unit(units)
const MESA_RADIUS: f32 = 140.0;
/// The height of the hills on the horizon. @range(0, 600) @unit(units)
const MOUNTAIN_HEIGHT: f32 = 260.0;

/// Cells along one side of the terrain's mesh. @fixed
const GRID_CELLS: u32 = 208u;

/// Cells are 2.5 units wide out to 120 from the origin, and the rim is about 3,000 away.
fn terrain_grid() -> Grid {
    return Grid(2.5, f32(GRID_CELLS / 2u), 48.0, 0.08);
}

fn land_height(plan: vec2f) -> f32 {
    let rolling = HILL_HEIGHT * fractal_noise(plan / HILL_SIZE + 3.3, 256, 3u, 0.4).x;

    let ragged = 17.0 * fractal_noise(plan / 44.0, 256, 4u, 0.5).x;
    let inside = (MESA_RADIUS + ragged - distance(plan, MESA_CENTER)) / CLIFF_WIDTH;
    // A skirt of scree takes a fifth of the height, and the face takes the rest.
    let mesa = 0.2 * smoothstep(-1.6, 0.2, inside) + 0.8 * smoothstep(-0.5, 0.5, inside);

    let peaks = saturate(0.4 + 0.8 * fractal_noise(plan / 520.0 + 7.0, 256, 4u, 0.5).x);
    let remoteness = smoothstep(250.0, 2200.0, length(plan));
    return rolling + CLIFF_HEIGHT * mesa + MOUNTAIN_HEIGHT * peaks * peaks * remoteness;
}
