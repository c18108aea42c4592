//! Outlines around models, found in two depth buffers: one of the models, one of the terrain.
//! Depth grows away from the camera.
#define_import_path halflight::outline

#import halflight::depth::view_depth

/// How much of `texel` an outline covers, in 0..1. The line lies outside the model, `width` texels
/// wide. Between two models depth must jump by `gap` times the distance for each texel of width.
fn outline_cover(
    models: texture_2d<f32>,
    terrain: texture_2d<f32>,
    view_from_clip: mat4x4f,
    texel: vec2i,
    width: i32,
    gap: f32,
) -> f32 {
    let model = textureLoad(models, texel, 0).r;
    let ground = textureLoad(terrain, texel, 0).r;
    // A model lying on the ground is about as deep as the ground beside it, and still counts.
    let margin = 1.0 + select(2.0, -1.0, model < ground) * gap * f32(width);
    let limit = view_depth(view_from_clip, min(model, ground)) * margin;
    let sides = is_nearer(models, terrain, view_from_clip, texel + vec2i(width, 0), limit)
        + is_nearer(models, terrain, view_from_clip, texel - vec2i(width, 0), limit)
        + is_nearer(models, terrain, view_from_clip, texel + vec2i(0, width), limit)
        + is_nearer(models, terrain, view_from_clip, texel - vec2i(0, width), limit);
    // A corner of a staircase has two such sides. Darkening it more smooths the line.
    return saturate(0.65 * sides);
}

/// 1 if a model shows at `texel` and is nearer than `limit`, in world units.
fn is_nearer(
    models: texture_2d<f32>,
    terrain: texture_2d<f32>,
    view_from_clip: mat4x4f,
    texel: vec2i,
    limit: f32,
) -> f32 {
    let at = clamp(texel, vec2i(0), vec2i(textureDimensions(models)) - 1);
    let model = textureLoad(models, at, 0).r;
    return f32(model < textureLoad(terrain, at, 0).r && view_depth(view_from_clip, model) < limit);
}
