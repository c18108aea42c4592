//! The sun's shadows: a map of the models under any of four conventions, and the terrain's own.
#define_import_path cables::sun

#import cables::air::to_sun
#import cables::land::{GRID_CELLS, terrain_grid}
#import halflight::heightfield::grid_from_plan
#import halflight::shadow::{bias, opengl, pcf, recoil, reversed, webgpu}

/// Off, there is no shadow pass and nothing is looked up.
const HAVE_SHADOWS: bool = true;
/// They all give the same picture. @choices(recoil, webgpu, opengl, reversed)
const SHADOW_CONVENTION: u32 = 0u;
/// Casts with projection · view alone, which under Recoil's convention is off by half the map.
const BARE_PRODUCT: bool = false;
/// The shadow map's side. @range(128, 4096) @unit(texels)
const SHADOW_MAP_SIZE: u32 = 2048u;
/// How far from the camera's target models cast shadows. @range(30, 800) @unit(units)
const SHADOW_RADIUS: f32 = 190.0;
/// How far a receiver is moved toward the sun, on a slope of 45°. @range(0, 8) @unit(texels)
const SLOPE_BIAS: f32 = 1.0;
/// How far a receiver is moved off its surface, in grazing light. @range(0, 8) @unit(texels)
const NORMAL_BIAS: f32 = 1.5;
/// The height over which the terrain's shadow fades. @range(0.1, 10) @unit(units)
const TERRAIN_PENUMBRA: f32 = 2.0;

/// Recoil's `SHADOW_CONVENTION`. @fixed
const RECOIL: u32 = 0u;
/// OpenGL's `SHADOW_CONVENTION`. @fixed
const OPENGL: u32 = 2u;
/// The `SHADOW_CONVENTION` of reversed Z. @fixed
const REVERSED: u32 = 3u;

/// The matrix that a convention hands to its shaders, for a map around `center`: Recoil's scaled
/// view, or the others' `clip_from_world`.
fn shadow_matrix(center: vec3f) -> mat4x4f {
    // A low sun sees the ground foreshortened, so the map can be that much less tall.
    let half_size = SHADOW_RADIUS * vec3f(1.0, min(abs(to_sun().y) + 0.12, 1.0), 2.0);
    let texel = 2.0 * half_size.xy / f32(SHADOW_MAP_SIZE);
    let view = webgpu::snap_to_texels(webgpu::light_view(to_sun(), center), texel);
    if SHADOW_CONVENTION == RECOIL {
        return recoil::scaled_view(view, half_size);
    } else if SHADOW_CONVENTION == OPENGL {
        return opengl::orthographic(half_size) * view;
    } else if SHADOW_CONVENTION == REVERSED {
        return reversed::reverse_depth(webgpu::orthographic(half_size)) * view;
    }
    return webgpu::orthographic(half_size) * view;
}

/// Where the shadow pass draws a world point.
fn shadow_clip(matrix: mat4x4f, world: vec3f) -> vec4f {
    if SHADOW_CONVENTION == RECOIL && BARE_PRODUCT {
        return recoil::bare_product_clip(matrix, recoil::cube_projection(), world);
    } else if SHADOW_CONVENTION == RECOIL {
        return recoil::cast_clip(matrix, recoil::cube_projection(), world);
    } else if SHADOW_CONVENTION == OPENGL {
        return opengl::to_webgpu_clip(opengl::cast_clip(matrix, world));
    }
    return webgpu::cast_clip(matrix, world);
}

/// Where a world point is looked up in the map: uv from the first row, and depth.
fn shadow_coords(matrix: mat4x4f, world: vec3f) -> vec3f {
    if SHADOW_CONVENTION == RECOIL {
        return recoil::flip_row(recoil::receive_coords(matrix, world));
    } else if SHADOW_CONVENTION == OPENGL {
        return opengl::receive_coords(matrix, world);
    }
    return webgpu::receive_coords(matrix, world);
}

/// The share of the sun that models let through to `world`.
fn past_models(map: texture_2d<f32>, matrix: mat4x4f, world: vec3f) -> f32 {
    if !HAVE_SHADOWS {
        return 1.0;
    }
    let depth_sign = select(1.0, -1.0, SHADOW_CONVENTION == REVERSED);
    return pcf::soft_signed(map, shadow_coords(matrix, world), depth_sign);
}

/// The share of the sun at a `height`, where the terrain's shadow reaches up to `shade`.
fn over_terrain_shade(height: f32, shade: f32) -> f32 {
    return select(1.0, smoothstep(-1.0, 0.5, (height - shade) / TERRAIN_PENUMBRA), HAVE_SHADOWS);
}

/// The shadow coefficient on a model. `normal` is the one of its triangle, which is what the map
/// holds. The terrain is not in the map, so only models need a bias.
fn shadow_on_model(
    map: texture_2d<f32>,
    matrix: mat4x4f,
    relief: texture_2d<f32>,
    bilinear: sampler,
    world: vec3f,
    normal: vec3f,
) -> f32 {
    if !HAVE_SHADOWS {
        return 1.0;
    }
    let texel = 2.0 * SHADOW_RADIUS / f32(SHADOW_MAP_SIZE);
    let offset = bias::slope_scaled(normal, to_sun(), SLOPE_BIAS * texel, 4.0)
        + bias::normal_offset(normal, to_sun(), NORMAL_BIAS * texel);
    let uv = (grid_from_plan(terrain_grid(), world.xz) + 0.5) / f32(GRID_CELLS + 1u);
    let shade = textureSampleLevel(relief, bilinear, uv, 0.0).z;
    return past_models(map, matrix, world + offset) * over_terrain_shade(world.y, shade);
}
