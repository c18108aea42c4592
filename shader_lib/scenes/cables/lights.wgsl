//! Adds the projectiles' point and beam lights, each over the part of the screen that it can reach.

#import cables::state::Moment
#import halflight::depth::world_position
#import halflight::frame::frame
#import halflight::gbuffer::decode_normal
#import halflight::light::{Light, halo, reflected, screen_corner}

/// The radius of a projectile's bright core; 0 hides it. @range(0, 4) @unit(units)
const PROJECTILE_SIZE: f32 = 0.55;

@group(0) @binding(1) var<uniform> moment: Moment;
@group(0) @binding(2) var terrain_albedo: texture_2d<f32>;
@group(0) @binding(3) var terrain_normal: texture_2d<f32>;
@group(0) @binding(4) var terrain_depth: texture_2d<f32>;
@group(0) @binding(5) var normtex: texture_2d<f32>;
@group(0) @binding(6) var difftex: texture_2d<f32>;
@group(0) @binding(7) var spectex: texture_2d<f32>;
@group(0) @binding(8) var model_depth: texture_2d<f32>;

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) @interpolate(flat) start_and_radius: vec4f,
    @location(1) @interpolate(flat) end: vec3f,
    @location(2) @interpolate(flat) color: vec3f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Varyings {
    let lamp = moment.lights[instance];
    let corner =
        screen_corner(lamp, frame.view_from_world, frame.clip_from_view, frame.camera_near, index);
    return Varyings(vec4f(corner, 0.0, 1.0), vec4f(lamp.start, lamp.radius), lamp.end, lamp.color);
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    let lamp = Light(in.start_and_radius.xyz, in.start_and_radius.w, in.end, in.color);
    let texel = vec2i(in.clip.xy);
    let ground = textureLoad(terrain_depth, texel, 0).r;
    let model = textureLoad(model_depth, texel, 0).r;

    var normal = textureLoad(terrain_normal, texel, 0).xyz;
    var albedo = textureLoad(terrain_albedo, texel, 0).rgb;
    var specular = vec2f(0.0);
    if model < ground {
        normal = textureLoad(normtex, texel, 0).xyz;
        albedo = textureLoad(difftex, texel, 0).rgb;
        specular = textureLoad(spectex, texel, 0).xy;
    }
    let uv = in.clip.xy / frame.target_size;
    let world = world_position(frame.world_from_clip, uv, min(model, ground));
    let ray = normalize(world - frame.camera_position);
    let lit = reflected(lamp, world, decode_normal(normal), -ray, albedo, specular);
    let range = distance(world, frame.camera_position);
    return vec4f(lit + halo(lamp, PROJECTILE_SIZE, frame.camera_position, ray, range), 0.0);
}
