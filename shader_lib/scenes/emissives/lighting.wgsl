//! The room's light: darkness, and a pool around each lamp. It knows nothing of the emissives.

/// The light where no lamp reaches; 1 is full light. @range(0, 1)
const AMBIENT_LIGHT: f32 = 0.1;
/// Scales every lamp. @range(0, 3)
const LAMP_INTENSITY: f32 = 1.0;

struct Lamp {
    /// In pixels of the art, from the top left. @range(0, 320)
    center: vec2f,
    /// How far its pool reaches to the side, and up and down. @range(1, 200)
    reach: vec2f,
    /// @color
    color: vec3f,
}

/// Centre, reach and colour.
const LAMPS: array<Lamp, 9> = array<Lamp, 9>(
    Lamp(vec2f(36, 116), vec2f(66, 52), vec3f(1.0, 0.55, 0.24)),
    Lamp(vec2f(28, 34), vec2f(36, 52), vec3f(0.6, 0.42, 0.22)),
    Lamp(vec2f(66, 66), vec2f(36, 32), vec3f(0.6, 0.12, 0.34)),
    Lamp(vec2f(160, 66), vec2f(92, 32), vec3f(0.1, 0.24, 0.3)),
    Lamp(vec2f(254, 58), vec2f(46, 46), vec3f(0.12, 0.5, 0.36)),
    Lamp(vec2f(160, 118), vec2f(92, 54), vec3f(0.02, 0.17, 0.28)),
    Lamp(vec2f(250, 112), vec2f(40, 32), vec3f(0.14, 0.22, 0.5)),
    Lamp(vec2f(290, 132), vec2f(44, 38), vec3f(0.5, 0.16, 0.7)),
    Lamp(vec2f(160, 159), vec2f(220, 24), vec3f(0.36, 0.1, 0.01)),
);

@fragment
fn light(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    var sum = vec3f(AMBIENT_LIGHT);
    for (var index = 0; index < 9; index++) {
        let lamp = LAMPS[index];
        let nearness = saturate(1.0 - length((pixel.xy - lamp.center) / lamp.reach));
        sum += LAMP_INTENSITY * lamp.color * smoothstep(0.0, 1.0, nearness);
    }
    return vec4f(saturate(sum), 1.0);
}
