//! The outpost's coloured shadows. It is small and stays put, so one tile of an atlas holds it all.
#define_import_path outpost::shadows

#import halflight::shadow::{atlas, pcf, webgpu}

/// The side of the shadow maps. @range(256, 4096) @unit(texels)
const SHADOW_MAP_SIZE: u32 = 1152u;
/// How far from the terrace's middle the maps reach. @range(40, 200) @unit(units)
const SHADOW_REACH: f32 = 98.0;

@group(2) @binding(0) var shadow_depth: texture_2d<f32>;
@group(2) @binding(1) var translucency_depth: texture_2d<f32>;
@group(2) @binding(2) var translucency_color: texture_2d<f32>;

fn whole_map() -> atlas::Tile {
    return atlas::tile_of(shadow_depth, 1u, 0u);
}

/// The share of each colour of the first light that passes the outpost, to a surface on the site.
fn passed_to_surface(
    light_from_site: mat4x4f,
    point: vec3f,
    normal: vec3f,
    to_light: vec3f,
) -> vec3f {
    let texel = 2.0 * SHADOW_REACH / f32(SHADOW_MAP_SIZE);
    let lifted = point + texel * atlas::receiver_offset(normal, to_light);
    let coords = webgpu::receive_coords(light_from_site, lifted);
    let passed =
        atlas::filtered(shadow_depth, translucency_depth, translucency_color, whole_map(), coords);
    return select(passed, vec3f(1.0), pcf::is_outside(coords));
}

/// The same, to a point in the air.
fn passed_to_air(light_from_site: mat4x4f, point: vec3f) -> vec3f {
    let coords = webgpu::receive_coords(light_from_site, point);
    return atlas::hard(shadow_depth, translucency_depth, translucency_color, whole_map(), coords);
}
