//! The older method's last step, once for each layer: its blockers mask the glow of the layers
//! below, and its own glow goes on top.

#import halflight::frame::frame

@group(0) @binding(1) var glow_planes: texture_2d_array<f32>;
@group(0) @binding(2) var blocker_planes: texture_2d_array<f32>;

/// Both planes began transparent, so their alpha is premultiplied, as is the result's.
@fragment
fn mask_layer(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let glows = textureLoad(glow_planes, vec2i(pixel.xy), frame.pass_index, 0);
    let blockers = textureLoad(blocker_planes, vec2i(pixel.xy), frame.pass_index, 0);
    return glows + (1.0 - glows.a) * blockers;
}
