//! The part of the picture that does not move: the sky, and the chapel under the fill light.

#import halflight::frame::frame
#import halflight::shadow::interleave
#import stained_glass::fill::fill_light
#import stained_glass::lights::{SUN_COLOR, to_sun}
#import stained_glass::seen

/// How far a corner's darkness reaches. @range(0.1, 3) @unit(m)
const OCCLUSION_RADIUS: f32 = 0.9;
/// How dark corners get. @range(0, 6)
const OCCLUSION_STRENGTH: f32 = 2.6;
/// The sky, which is what shows through the windows. @color
const SKY_COLOR: vec3f = vec3f(0.46, 0.56, 0.8);

@group(0) @binding(1) var openness: texture_2d<f32>;
@group(0) @binding(2) var chapel_emission: texture_2d<f32>;

/// How much of the fill light gets to a point, from what stands around it on the screen.
@fragment
fn occlude(@builtin(position) pixel: vec4f, @location(0) uv: vec2f) -> @location(0) vec4f {
    let world = seen::world_at(seen::texel_at(uv));
    let facing = seen::facing_at(seen::texel_at(uv));
    let gap = distance(world, frame.camera_position);
    let reach = 0.5 * OCCLUSION_RADIUS / gap * vec2f(frame.clip_from_view[0].x, frame.clip_from_view[1].y);
    let phase = interleave::phase(vec2u(pixel.xy));
    var hidden = 0.0;
    for (var tap = 0.0; tap < 8.0; tap += 1.0) {
        // The golden angle spreads the taps of all 16 phases over a disc.
        let angle = 2.39996 * 16.0 * (tap + phase);
        let at = uv + reach * vec2f(cos(angle), sin(angle)) * (tap + phase) / 8.0;
        let offset = (seen::world_at(seen::texel_at(at)) - world) / OCCLUSION_RADIUS;
        let rise = dot(offset, facing) / (length(offset) + 0.02);
        hidden += saturate(rise - 0.1) * saturate(1.5 - length(offset)) / 8.0;
    }
    return vec4f(vec3f(exp(-OCCLUSION_STRENGTH * hidden)), gap);
}

@fragment
fn light(@builtin(position) pixel: vec4f, @location(0) uv: vec2f) -> @location(0) vec4f {
    let texel = vec2i(pixel.xy);
    let world = seen::world_at(texel);
    let to_eye = normalize(frame.camera_position - world);
    if seen::depth_at(texel) == 1.0 {
        return vec4f(sky(-to_eye), 1.0);
    }
    let open = interleave::enlarge(openness, uv, distance(world, frame.camera_position));
    let filled = fill_light(seen::finish_at(texel), world, seen::normal_at(texel), to_eye);
    return vec4f(filled * open + textureLoad(chapel_emission, texel, 0).rgb, 1.0);
}

fn sky(direction: vec3f) -> vec3f {
    let halo = exp(8.0 * (dot(direction, to_sun()) - 1.0));
    let above = mix(vec3f(0.7), SKY_COLOR, sqrt(saturate(direction.y))) + 0.6 * SUN_COLOR * halo;
    return above * mix(0.3, 1.0, smoothstep(-0.15, 0.0, direction.y));
}
