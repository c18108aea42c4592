//! Lights the terrain's G-buffer, and starts the frame's colour and depth with it and the sky.

#import cables::air::{ambient, sunlight, through_haze, to_sun}
#import cables::state::Moment
#import cables::sun::past_models
#import cables::vision::{dim_unseen, line_of_sight}
#import halflight::depth::world_position
#import halflight::frame::frame
#import halflight::gbuffer::decode_normal

/// The faint line that marks the rim of sight. @color
const SIGHT_RIM_COLOR: vec3f = vec3f(0.012, 0.07, 0.1);

@group(0) @binding(1) var<uniform> moment: Moment;
@group(0) @binding(2) var terrain_albedo: texture_2d<f32>;
@group(0) @binding(3) var terrain_normal: texture_2d<f32>;
@group(0) @binding(4) var terrain_depth: texture_2d<f32>;
@group(0) @binding(5) var shadow_depth: texture_2d<f32>;
@group(0) @binding(6) var sky: texture_2d<f32>;

struct Output {
    @location(0) color: vec4f,
    @builtin(frag_depth) depth: f32,
}

@fragment
fn fragment(@builtin(position) pixel: vec4f, @location(0) uv: vec2f) -> Output {
    let texel = vec2i(pixel.xy);
    let depth = textureLoad(terrain_depth, texel, 0).r;
    if depth >= 1.0 {
        return Output(textureLoad(sky, texel, 0), depth);
    }
    let albedo = textureLoad(terrain_albedo, texel, 0);
    let packed = textureLoad(terrain_normal, texel, 0);
    let normal = decode_normal(packed.xyz);
    let world = world_position(frame.world_from_clip, uv, depth);

    let shadow = packed.a * past_models(shadow_depth, moment.sun_matrix, world);
    let light = sunlight() * shadow * saturate(dot(normal, to_sun())) + ambient(normal) * albedo.a;
    let los = line_of_sight(world.xz, moment.swing);
    let rim = SIGHT_RIM_COLOR * saturate(1.0 - abs(los - 0.12) / 0.1);
    let lit = dim_unseen(albedo.rgb * light, los) + rim;
    return Output(vec4f(through_haze(lit, world - frame.camera_position), 1.0), depth);
}
