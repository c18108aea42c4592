//! Adds the sun and the projectors to the chapel.

#import halflight::brdf::reflectance
#import halflight::frame::frame
#import halflight::shadow::projector::to_lens
#import stained_glass::lights::{MAX_RADIANCE, PROJECTOR_COUNT, sunlight}
#import stained_glass::seen
#import stained_glass::shadows::{lights, projected}

@group(0) @binding(1) var ambient: texture_2d<f32>;
@group(0) @binding(2) var sun_transmittance: texture_2d<f32>;
@group(0) @binding(3) var projector_transmittance: texture_2d_array<f32>;

struct Lit {
    @location(0) color: vec4f,
    @builtin(frag_depth) depth: f32,
}

@fragment
fn light(@builtin(position) pixel: vec4f) -> Lit {
    let texel = vec2i(pixel.xy);
    let world = seen::world_at(texel);
    let finish = seen::finish_at(texel);
    let normal = seen::normal_at(texel);
    let to_eye = normalize(frame.camera_position - world);

    let sun = sunlight() * textureLoad(sun_transmittance, texel, 0).rgb;
    var sum = textureLoad(ambient, texel, 0).rgb;
    sum += sun * reflectance(finish, normal, lights.sun.to_light, to_eye);
    for (var index = 0u; index < PROJECTOR_COUNT; index++) {
        let lamp = lights.projectors[index];
        let passed = textureLoad(projector_transmittance, texel, index, 0).rgb;
        let reflected = reflectance(finish, normal, to_lens(lamp, world), to_eye);
        sum += projected(index, lamp, world) * passed * reflected;
    }
    return Lit(vec4f(min(sum, vec3f(MAX_RADIANCE)), 1.0), seen::depth_at(texel));
}
