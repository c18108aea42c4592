//! Adds the projectiles' point and beam lights, each over the part of the screen that it can reach.

#import cables::state::Moment
#import halflight::depth::world_position
#import halflight::frame::frame
#import halflight::gbuffer::decode_normal
#import halflight::light::{Light, nearest_to_ray, reflected}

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

/// A strip of four vertices around the light's box, or over the screen if the camera is too close.
@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Varyings {
    let lamp = moment.lights[instance];
    let start = (frame.view_from_world * vec4f(lamp.start, 1.0)).xyz;
    let end = (frame.view_from_world * vec4f(lamp.end, 1.0)).xyz;
    let low = min(start, end) - lamp.radius;
    let high = max(start, end) + lamp.radius;

    let is_high = vec2u(index & 1u, index >> 1u) == vec2u(1u);
    var corner = select(vec2f(-1.0), vec2f(1.0), is_high);
    if high.z < -frame.camera_near {
        let near = frame.clip_from_view * vec4f(select(low.xy, high.xy, is_high), high.z, 1.0);
        let far = frame.clip_from_view * vec4f(select(low.xy, high.xy, is_high), low.z, 1.0);
        corner *= max(corner * near.xy / near.w, corner * far.xy / far.w);
    }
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
    return vec4f(lit + halo(lamp, ray, distance(world, frame.camera_position)), 0.0);
}

/// The projectile itself, seen along a `ray` that is blocked after `range`.
fn halo(lamp: Light, ray: vec3f, range: f32) -> vec3f {
    let offset = nearest_to_ray(lamp, frame.camera_position, ray) - frame.camera_position;
    let ahead = dot(offset, ray);
    let miss = distance(offset, ray * ahead);
    let core = PROJECTILE_SIZE * PROJECTILE_SIZE;
    let glow = core / (core + 3.0 * miss * miss + 1e-6);
    let window = saturate(1.0 - miss / max(0.5 * lamp.radius, 1e-3));
    return lamp.color * glow * (0.2 + glow) * window * saturate(range - ahead) * saturate(ahead);
}
