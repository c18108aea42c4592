//! Point and beam lights, and the highlight that they share with the sun. All is in world space,
//! and directions are unit vectors.
#define_import_path halflight::light

/// A glowing line from `start` to `end`. With both in one place it is a point light.
struct Light {
    start: vec3f,
    /// The distance at which its light has faded to nothing.
    radius: f32,
    end: vec3f,
    color: vec3f,
}

/// Blinn's (1977) highlight times n·l, scaled so that a sharper one is brighter.
/// A `gloss` of 0..1 gives an exponent of 2..512.
fn highlight(normal: vec3f, to_light: vec3f, to_eye: vec3f, gloss: f32) -> f32 {
    let exponent = exp2(1.0 + 8.0 * gloss);
    let halfway = (to_light + to_eye) / max(length(to_light + to_eye), 1e-4);
    let lobe = pow(max(dot(normal, halfway), 1e-4), exponent);
    return lobe * (exponent + 8.0) / 8.0 * saturate(dot(normal, to_light));
}

/// The point of a light that is nearest to `world`, which stands for the whole of it.
fn nearest_point(lamp: Light, world: vec3f) -> vec3f {
    let axis = lamp.end - lamp.start;
    return lamp.start + axis * saturate(dot(world - lamp.start, axis) / max(dot(axis, axis), 1e-6));
}

/// From 1 at the light to 0 at `radius`, which it meets with no visible rim.
fn falloff(gap: f32, radius: f32) -> f32 {
    let x = saturate(gap / max(radius, 1e-4));
    return (1.0 - x * x) * (1.0 - x * x) / (1.0 + 8.0 * x * x);
}

/// The light that a surface sends to the eye. `specular` is its highlight's strength and gloss.
fn reflected(
    lamp: Light,
    world: vec3f,
    normal: vec3f,
    to_eye: vec3f,
    albedo: vec3f,
    specular: vec2f,
) -> vec3f {
    let offset = nearest_point(lamp, world) - world;
    let gap = max(length(offset), 1e-4);
    let to_light = offset / gap;
    let shine = specular.x * highlight(normal, to_light, to_eye, specular.y);
    let scattered = albedo * saturate(dot(normal, to_light));
    return lamp.color * falloff(gap, lamp.radius) * (scattered + shine);
}

/// The point of a light that a ray from `eye` passes closest to, for drawing the light itself.
fn nearest_to_ray(lamp: Light, eye: vec3f, ray: vec3f) -> vec3f {
    let axis = lamp.end - lamp.start;
    let across = axis - ray * dot(axis, ray);
    let share = dot(eye - lamp.start, across) / max(dot(across, across), 1e-6);
    return lamp.start + axis * saturate(share);
}

/// The light itself, with a bright core of radius `size`, along a `ray` that ends after `range`.
fn halo(lamp: Light, size: f32, eye: vec3f, ray: vec3f, range: f32) -> vec3f {
    let offset = nearest_to_ray(lamp, eye, ray) - eye;
    let ahead = dot(offset, ray);
    let miss = distance(offset, ray * ahead);
    let core = size * size;
    let glow = core / (core + 3.0 * miss * miss + 1e-6);
    let window = saturate(1.0 - miss / max(0.5 * lamp.radius, 1e-3));
    return lamp.color * glow * (0.2 + glow) * window * saturate(range - ahead) * saturate(ahead);
}

/// The x and y in clip space of one of a strip of four vertices around all that a light reaches.
/// If that comes nearer than `camera_near`, the strip covers the screen.
fn screen_corner(
    lamp: Light,
    view_from_world: mat4x4f,
    clip_from_view: mat4x4f,
    camera_near: f32,
    index: u32,
) -> vec2f {
    let start = (view_from_world * vec4f(lamp.start, 1.0)).xyz;
    let end = (view_from_world * vec4f(lamp.end, 1.0)).xyz;
    let low = min(start, end) - lamp.radius;
    let high = max(start, end) + lamp.radius;

    let is_high = vec2u(index & 1u, index >> 1u) == vec2u(1u);
    var corner = select(vec2f(-1.0), vec2f(1.0), is_high);
    if high.z < -camera_near {
        let near = clip_from_view * vec4f(select(low.xy, high.xy, is_high), high.z, 1.0);
        let far = clip_from_view * vec4f(select(low.xy, high.xy, is_high), low.z, 1.0);
        corner *= max(corner * near.xy / near.w, corner * far.xy / far.w);
    }
    return corner;
}
