//! Blurs the 16 phases of an interleaved pass together.

#import halflight::shadow::interleave

@group(0) @binding(0) var source: texture_2d<f32>;

@fragment
fn gather(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    return interleave::gather(source, vec2i(pixel.xy));
}
