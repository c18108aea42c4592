struct Lamp {
    /// @color(srgb)
    tint: vec3f,
    /// @range(0.01, 10, log) @unit(m)
    reach: f32,
}
struct Knobs {
    /// @default(1, 0.5)
    pair: vec2f,
}
@group(0) @binding(0) var<uniform> knobs: Knobs;
/// @range(0, 2)
const F: f32 = 0.5;
const A = 3;
const U = 0xFFu;
const B = true;
/// @choices(hybrid, map, tap)
const C: i32 = 1;
/// @direction
const V = vec3f(0.0, 1.0, -2e3);
const M = mat2x2f(1.0, 0.0, 0.0, 1.0);
const T = array<Lamp, 2>(Lamp(vec3f(1.0), 2.0), Lamp());
const D = F * 2.0 + f32(A); // @fixed
override O: f32 = 1.0;
#ifdef NEVER
const N = #{NEVER};
#endif

@fragment
fn main() -> @location(0) vec4f {
    return vec4f(V * T[C].tint * f32(U), (M * knobs.pair).x + select(D, O, B));
}
