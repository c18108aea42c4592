//! What the camera sees of the chapel at a pixel, from the G-buffer.
#define_import_path stained_glass::seen

#import halflight::brdf::Finish
#import halflight::depth::world_position
#import halflight::frame::frame
#import halflight::gbuffer::decode_normal

@group(3) @binding(0) var chapel_albedo: texture_2d<f32>;
@group(3) @binding(1) var chapel_normal: texture_2d<f32>;
@group(3) @binding(2) var chapel_facing: texture_2d<f32>;
@group(3) @binding(3) var chapel_depth: texture_2d<f32>;

/// The texel of the G-buffer at `uv`, for passes of another size.
fn texel_at(uv: vec2f) -> vec2i {
    let size = vec2i(textureDimensions(chapel_depth));
    return clamp(vec2i(uv * vec2f(size)), vec2i(0), size - 1);
}

fn depth_at(texel: vec2i) -> f32 {
    return textureLoad(chapel_depth, texel, 0).r;
}

fn world_at(texel: vec2i) -> vec3f {
    let uv = (vec2f(texel) + 0.5) / vec2f(textureDimensions(chapel_depth));
    return world_position(frame.world_from_clip, uv, depth_at(texel));
}

fn facing_at(texel: vec2i) -> vec3f {
    return decode_normal(textureLoad(chapel_facing, texel, 0).xyz);
}

fn normal_at(texel: vec2i) -> vec3f {
    return decode_normal(textureLoad(chapel_normal, texel, 0).xyz);
}

fn finish_at(texel: vec2i) -> Finish {
    let albedo = textureLoad(chapel_albedo, texel, 0);
    return Finish(albedo.rgb, albedo.a, textureLoad(chapel_normal, texel, 0).a);
}
