//! The light that gets past the casters: from the maps, or with `RAYS` from rays.
#define_import_path stained_glass::shadows

#import halflight::shadow::{atlas, cascades, projector}
#import stained_glass::lights::{ATLAS_COLUMNS, CASCADE_COUNT, Lights}

@group(2) @binding(0) var<uniform> lights: Lights;
@group(2) @binding(1) var slides: texture_2d_array<f32>;
@group(2) @binding(2) var bilinear: sampler;

/// A projector's light at a point, through its slide but before any shadow.
fn projected(index: u32, lamp: projector::Projector, world: vec3f) -> vec3f {
    let uv = projector::slide_coords(lamp, world).xy;
    return projector::irradiance(lamp, world) * textureSampleLevel(slides, bilinear, uv, index, 0.0).rgb;
}

#ifdef RAYS

#import halflight::shadow::traced

fn sun_on_surface(sun: cascades::Cascades, world: vec3f, normal: vec3f) -> vec3f {
    return traced::transmittance(world, normal, sun.to_light, 1e4);
}

fn sun_in_air(sun: cascades::Cascades, world: vec3f) -> vec3f {
    return sun_on_surface(sun, world, vec3f(0.0));
}

/// The ray ends where the projector's maps begin, just short of the lens.
fn projector_on_surface(index: u32, lamp: projector::Projector, world: vec3f, normal: vec3f) -> vec3f {
    let gap = max(distance(lamp.position, world) - projector::LENS_CLEARANCE * lamp.range, 0.0);
    return traced::transmittance(world, normal, projector::to_lens(lamp, world), gap);
}

fn projector_in_air(index: u32, lamp: projector::Projector, world: vec3f) -> vec3f {
    return projector_on_surface(index, lamp, world, vec3f(0.0));
}

#else

@group(2) @binding(3) var shadow_depth: texture_2d<f32>;
@group(2) @binding(4) var translucency_depth: texture_2d<f32>;
@group(2) @binding(5) var translucency_color: texture_2d<f32>;

fn sun_on_surface(sun: cascades::Cascades, world: vec3f, normal: vec3f) -> vec3f {
    return cascades::on_surface(
        shadow_depth, translucency_depth, translucency_color, ATLAS_COLUMNS, sun, world, normal,
    );
}

fn sun_in_air(sun: cascades::Cascades, world: vec3f) -> vec3f {
    return cascades::in_air(
        shadow_depth, translucency_depth, translucency_color, ATLAS_COLUMNS, sun, world,
    );
}

fn projector_on_surface(index: u32, lamp: projector::Projector, world: vec3f, normal: vec3f) -> vec3f {
    return projector::on_surface(
        shadow_depth, translucency_depth, translucency_color, projector_tile(index), lamp, world, normal,
    );
}

fn projector_in_air(index: u32, lamp: projector::Projector, world: vec3f) -> vec3f {
    let coords = projector::slide_coords(lamp, world);
    return atlas::hard(shadow_depth, translucency_depth, translucency_color, projector_tile(index), coords);
}

fn projector_tile(index: u32) -> atlas::Tile {
    return atlas::tile_of(shadow_depth, ATLAS_COLUMNS, CASCADE_COUNT + index);
}

#endif
