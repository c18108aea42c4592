// Copies texels from one texture to another, whatever their formats. The text is completed with
// the types `Source` and `Texel`, the function `load`, and a fragment entry point.

struct Parameters {
    // Source texels for each target texel.
    scale: vec3f,
    // The target's slice, where the source is 3D.
    slice: f32,
    // Added to the target's coordinates.
    offset: vec2f,
    // What the values are multiplied by.
    gain: f32,
}

@group(0) @binding(0) var source: Source;
@group(0) @binding(1) var<uniform> parameters: Parameters;

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(f32(index & 1u) * 4.0 - 1.0, f32(index >> 1u) * 4.0 - 1.0, 0.0, 1.0);
}

fn source_point(position: vec2f) -> vec3f {
    return vec3f(position + parameters.offset, parameters.slice + 0.5) * parameters.scale;
}

fn nearest(position: vec2f) -> Texel {
    return load(vec3i(source_point(position)));
}

// The mean of the 2×2×2 texels about the point: the next mip.
fn average(position: vec2f) -> vec4f {
    var sum = vec4f();
    for (var i = 0u; i < 8u; i++) {
        let corner = vec3f(vec3u(i, i >> 1u, i >> 2u) & vec3u(1u)) * 0.5 - 0.25;
        sum += vec4f(load(vec3i(source_point(position) + corner * parameters.scale)));
    }
    return sum / 8.0;
}

fn decode_srgb(c: vec4f) -> vec4f {
    let curve = pow((max(c.rgb, vec3f()) + 0.055) / 1.055, vec3f(2.4));
    return vec4f(select(curve, c.rgb / 12.92, c.rgb <= vec3f(0.04045)), c.a);
}

// Rounds here rather than in the target's store, so that adapters agree. NaN shows as black.
fn to_bytes(c: vec4f) -> vec4f {
    return round(255.0 * select(vec4f(), min(c, vec4f(1.0)), c > vec4f())) / 255.0;
}

fn encode_srgb(linear: vec4f) -> vec4f {
    let c = select(vec4f(), min(linear, vec4f(1.0)), linear > vec4f());
    let curve = 1.055 * pow(c.rgb, vec3f(1.0 / 2.4)) - 0.055;
    return to_bytes(vec4f(select(curve, c.rgb * 12.92, c.rgb <= vec3f(0.0031308)), c.a));
}
