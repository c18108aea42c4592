//! What Halflight tells a shader about the frame. Its fields are filled by name.
#define_import_path halflight::frame

/// What Halflight tells each pass: the time, sizes, the mouse and the camera.
struct Frame {
    /// In seconds.
    time: f32,
    /// Seconds from one frame to the next.
    delta_time: f32,
    /// The frame's number: time × frames per second, rounded.
    index: u32,
    /// 1 for the left button, 2 for the right and 4 for the middle, added up.
    mouse_buttons: u32,
    /// The viewport's size, in pixels.
    resolution: vec2f,
    /// The size of what this pass draws to or covers, in texels.
    target_size: vec2f,
    /// In pixels from the viewport's top left.
    mouse: vec2f,
    /// Where the left button last went down.
    mouse_click: vec2f,
    /// Where the pointer last was with the left button down.
    mouse_drag: vec2f,
    /// Which run of a repeated pass this is, and of how many.
    pass_index: u32,
    pass_count: u32,
    camera_near: f32,
    camera_far: f32,
    camera_position: vec3f,
    camera_target: vec3f,
    view_from_world: mat4x4f,
    world_from_view: mat4x4f,
    clip_from_view: mat4x4f,
    view_from_clip: mat4x4f,
    clip_from_world: mat4x4f,
    world_from_clip: mat4x4f,
}

@group(0) @binding(0) var<uniform> frame: Frame;
