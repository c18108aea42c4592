//! The vertex stage of a pass that covers its targets.
#define_import_path halflight::fullscreen

/// What `vertex` gives. A fragment entry may take this, or either member.
struct Fullscreen {
    @builtin(position) position: vec4f,
    /// From (0, 0) at the top left to (1, 1) at the bottom right.
    @location(0) uv: vec2f,
}

/// One triangle that holds the whole target. Draw three vertices.
@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Fullscreen {
    let uv = vec2f(f32(index >> 1u), f32(index & 1u)) * 2.0;
    return Fullscreen(vec4f(2.0 * uv.x - 1.0, 1.0 - 2.0 * uv.y, 0.0, 1.0), uv);
}
