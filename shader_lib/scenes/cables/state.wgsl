//! What `animate.wgsl` works out once a frame for the passes after it.
#define_import_path cables::state

#import halflight::light::Light

/// The rows of `PROJECTILES`. @fixed
const LIGHT_COUNT: u32 = 4u;

struct Moment {
    /// See `cables::sun::shadow_matrix`.
    sun_matrix: mat4x4f,
    world_from_unit: mat4x4f,
    /// See `cables::vision::swing_at`.
    swing: f32,
    lights: array<Light, LIGHT_COUNT>,
}
