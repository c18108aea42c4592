//! The pass that draws a landscape's mesh, for a manifest to name. It gives depth only, and
//! `halflight::landscape::passes::surface` shades each pixel once from that.
#define_import_path halflight::landscape::passes::mesh

#import halflight::frame::frame
#import halflight::heightfield::plan_from_grid
#import halflight::landscape::shape::{RELIEF_DETAIL, terrain_grid}

@group(0) @binding(1) var heights: texture_2d<f32>;

/// Each instance is one row of cells, as a strip.
@vertex
fn vertex(
    @builtin(vertex_index) index: u32,
    @builtin(instance_index) row: u32,
) -> @builtin(position) vec4f {
    let corner = vec2u(index / 2u, row + index % 2u);
    let plan = plan_from_grid(terrain_grid(1u), vec2f(corner));
    let height = textureLoad(heights, corner * RELIEF_DETAIL, 0).r;
    return frame.clip_from_world * vec4f(plan.x, height, plan.y, 1.0);
}
