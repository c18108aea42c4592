//! Draws the pylons and the unit, in the same three variants as the cables.

#import cables::air::{ambient, sunlight, through_haze, to_sun}
#import cables::land::terrain_grid
#import cables::models::{PART_COUNT, PYLONS, PYLON_COUNT, PYLON_PARTS, Part, UNIT_PARTS}
#import cables::owners::owner_glow
#import cables::state::Moment
#import cables::sun::{shadow_clip, shadow_on_model}
#import cables::vision::{dim_unseen, line_of_sight}
#import halflight::cable::types::{ENEMY, OWN}
#import halflight::frame::frame
#import halflight::gbuffer::{GBuffer, Surface, encode_surface}
#import halflight::heightfield::ground_point
#import halflight::light::highlight
#import halflight::prism::prism_vertex

/// The plating of the pylons and the unit. @color
const ARMOUR_COLOR: vec3f = vec3f(0.2, 0.215, 0.24);
/// Their footings, fins, tracks and guns. @color
const FRAME_COLOR: vec3f = vec3f(0.075, 0.082, 0.1);
/// The glow of crystals and light strips. @range(0, 8)
const LAMP_INTENSITY: f32 = 3.5;
/// The `Part.finish` of plating. @fixed
const ARMOUR: u32 = 0u;
/// The `Part.finish` that glows. @fixed
const LAMP: u32 = 2u;
/// What `misctex` holds on a pylon or the unit. @fixed
const PROP_MATERIAL: u32 = 2u;

@group(0) @binding(1) var<uniform> moment: Moment;
@group(0) @binding(2) var heights: texture_2d<f32>;
@group(0) @binding(3) var shadow_depth: texture_2d<f32>;
@group(0) @binding(4) var relief: texture_2d<f32>;
@group(0) @binding(5) var bilinear: sampler;

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) world: vec3f,
    @location(1) normal: vec3f,
    /// From 0 at the part's base to 1 at its top.
    @location(2) rise: f32,
    @location(3) @interpolate(flat) finish: u32,
    @location(4) @interpolate(flat) owner: u32,
}

fn pylon_pose(model: u32) -> mat4x4f {
    let size = vec2f(PYLONS[model].size, 0.0);
    let origin = ground_point(heights, terrain_grid(), PYLONS[model].position);
    return mat4x4f(size.xyyy, size.yxyy, size.yyxy, vec4f(origin, 1.0));
}

/// An instance is one part. The pylons come first, and then the unit.
@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Varyings {
    let model = instance / PART_COUNT;
    var part = UNIT_PARTS[instance % PART_COUNT];
    var pose = moment.world_from_unit;
    var owner = OWN;
    if model < PYLON_COUNT {
        part = PYLON_PARTS[instance % PART_COUNT];
        pose = pylon_pose(model);
        owner = PYLONS[model].owner;
    }
    let corner = prism_vertex(index, part.sides, part.taper);
    let tilt = vec2f(cos(radians(part.tilt)), sin(radians(part.tilt)));
    let turn = mat3x3f(vec3f(1.0, 0.0, 0.0), vec3f(0.0, tilt), vec3f(0.0, -tilt.y, tilt.x));
    let world = (pose * vec4f(part.base + turn * (corner.position * part.size), 1.0)).xyz;
    let normal = (pose * vec4f(turn * (corner.normal / part.size), 0.0)).xyz;
#ifdef SHADOW_PASS
    let clip = shadow_clip(moment.sun_matrix, world);
#else
    let clip = frame.clip_from_world * vec4f(world, 1.0);
#endif
    return Varyings(clip, world, normal, corner.position.y, part.finish, owner);
}

fn surface_of(in: Varyings, los: f32) -> Surface {
    let normal = normalize(in.normal);
    let paint = select(FRAME_COLOR, ARMOUR_COLOR, in.finish == ARMOUR) * mix(0.7, 1.1, in.rise);
    // An enemy pylon out of sight does not show whether it has power.
    let power = select(1.0, los, in.owner == ENEMY) * f32(in.finish == LAMP);
    let facet = 0.6 + 0.4 * dot(normal, to_sun());
    let glow = owner_glow(in.owner) * LAMP_INTENSITY * power * facet;
    return Surface(normal, paint, vec2f(0.06, 0.45), glow, PROP_MATERIAL);
}

#ifdef DEFERRED_PASS

@fragment
fn fragment(in: Varyings) -> GBuffer {
    return encode_surface(surface_of(in, line_of_sight(in.world.xz, moment.swing)));
}

#else

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    let los = line_of_sight(in.world.xz, moment.swing);
    let surface = surface_of(in, los);
    let normal = surface.normal;
    let offset = in.world - frame.camera_position;
    let matrix = moment.sun_matrix;
    let shadow = shadow_on_model(shadow_depth, matrix, relief, bilinear, in.world, normal);
    let shine = highlight(normal, to_sun(), -normalize(offset), surface.specular.y);
    let direct = surface.albedo * saturate(dot(normal, to_sun())) + surface.specular.x * shine;
    let lit = direct * sunlight() * shadow + surface.albedo * ambient(normal);
    return vec4f(through_haze(dim_unseen(lit, los), offset) + surface.emission, 1.0);
}

#endif
