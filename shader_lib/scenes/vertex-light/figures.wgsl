//! Draws the model twice: lit at each vertex from the table, and at each pixel by Lambert's law.

#import halflight::frame::frame
#import halflight::mesh::{base_color, is_cut_out}
#import halflight::vertex_light::axes::{file_from_world, turn_vector, world_from_file}
#import halflight::vertex_light::directions::directions_or_nearest
#import halflight::vertex_light::vertex_light
#import knights::stage::{LAMP_COLOR, LAMP_INTENSITY, Moment, SKY_LIGHT, figure_origin}

/// The table's light is raised to this power. The games multiplied sRGB colours by it, which 2.2
/// matches; 1 takes it as linear. @range(1, 3)
const LIGHT_GAMMA: f32 = 2.2;
/// Off, the figures are plain grey, and show the light alone.
const SHOW_SKIN: bool = true;

@group(0) @binding(1) var<uniform> moment: Moment;
@group(0) @binding(2) var light_table: texture_2d<f32>;

struct Vertex {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
    @location(3) uv_second: vec2f,
    @location(4) color: vec4f,
    @location(5) directions: vec3f,
}

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) uvs: vec4f,
    @location(1) color: vec4f,
    @location(2) normal: vec3f,
    @location(3) light: f32,
    @location(4) @interpolate(flat) figure: u32,
}

fn turned(vector: vec3f) -> vec3f {
    return world_from_file(turn_vector(file_from_world(vector), moment.angles));
}

fn placed(position: vec3f, figure: u32) -> vec4f {
    return vec4f(figure_origin(figure) + turned(position), 1.0);
}

@vertex
fn cast_shadow(
    @location(0) position: vec3f,
    @builtin(instance_index) figure: u32,
) -> @builtin(position) vec4f {
    return moment.shadow_matrix * placed(position, figure);
}

@vertex
fn vertex(in: Vertex, @builtin(instance_index) figure: u32) -> Varyings {
    let directions = directions_or_nearest(in.directions, file_from_world(in.normal));
    let light = vertex_light(light_table, directions, moment.angles, moment.offset);
    let clip = frame.clip_from_world * placed(in.position, figure);
    return Varyings(clip, vec4f(in.uv, in.uv_second), in.color, turned(in.normal), light, figure);
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    let skin = base_color(in.uvs.xy, in.uvs.zw, in.color);
    if is_cut_out(skin.a) {
        discard;
    }
    let lamp = LAMP_COLOR * LAMP_INTENSITY;
    let from_table = lamp * pow(max(in.light, 1e-6), LIGHT_GAMMA);
    let facing = dot(in.normal, moment.to_lamp) / max(length(in.normal), 1e-6);
    let lambert = lamp * saturate(facing) + SKY_LIGHT;
    let albedo = select(vec3f(0.45), skin.rgb, SHOW_SKIN);
    return vec4f(albedo * select(lambert, from_table, in.figure == 0u), 1.0);
}
