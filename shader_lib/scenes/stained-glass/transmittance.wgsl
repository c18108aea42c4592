//! The share of each light that reaches the chapel at each pixel. This is the technique's result
//! by itself: look at `sun_transmittance` and `projector_transmittance` under either path.

#import halflight::frame::frame
#import halflight::shadow::projector
#import stained_glass::{seen, shadows}

@fragment
fn from_sun(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let texel = vec2i(pixel.xy);
    let facing = seen::facing_at(texel);
    let sun = shadows::lights.sun;
    var passed = vec3f(0.0);
    if seen::depth_at(texel) < 1.0 && dot(facing, sun.to_light) > 0.0 {
        passed = shadows::sun_on_surface(sun, seen::world_at(texel), facing);
    }
    return vec4f(passed, 1.0);
}

@fragment
fn from_projector(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let texel = vec2i(pixel.xy);
    let world = seen::world_at(texel);
    let facing = seen::facing_at(texel);
    let lamp = shadows::lights.projectors[frame.pass_index];
    var passed = vec3f(0.0);
    if projector::reaches(lamp, world) && dot(facing, lamp.position - world) > 0.0 {
        passed = shadows::projector_on_surface(frame.pass_index, lamp, world, facing);
    }
    return vec4f(passed, 1.0);
}
