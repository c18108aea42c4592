// Pillars in dunes: a raymarcher of the size that people paste into a shader tool.

const HORIZON: f32 = 18.0;
const SHINE: f32 = 40.0;
const TO_LIGHT: vec3f = vec3f(-0.48, 0.64, 0.6);

fn scramble(cell: vec3f) -> f32 {
    let turned = fract(cell * vec3f(0.1379, 0.2713, 0.3191));
    return fract(dot(turned, turned.yzx + 19.7) * (turned.x + turned.z + 7.3));
}

fn layer(cell: vec3f, share: vec2f) -> f32 {
    let near = mix(scramble(cell), scramble(cell + vec3f(1.0, 0.0, 0.0)), share.x);
    let far = mix(scramble(cell + vec3f(0.0, 1.0, 0.0)), scramble(cell + vec3f(1.0, 1.0, 0.0)), share.x);
    return mix(near, far, share.y);
}

fn noise(at: vec3f) -> f32 {
    let share = smoothstep(vec3f(), vec3f(1.0), fract(at));
    return mix(layer(floor(at), share.xy), layer(floor(at) + vec3f(0.0, 0.0, 1.0), share.xy), share.z);
}

fn octaves(at: vec3f) -> f32 {
    var sum = 0.0;
    for (var octave = 1; octave <= 3; octave++) {
        let scale = f32(1 << u32(octave));
        sum += noise(at.zxy * 0.5 * scale + scale) / scale;
    }
    return sum;
}

fn gap(at: vec3f) -> f32 {
    let rough = octaves(at);
    let within = (fract(at.xz / 3.0) - 0.5) * 3.0;
    let pillar = max(length(within) - 0.2 - 0.2 * rough, at.y - 1.2);
    let orb = distance(vec3f(within, at.y), vec3f(0.0, 0.0, 1.5)) - 0.3;
    return min(at.y + 0.7 * rough, min(pillar, orb));
}

fn reach(start: vec3f, direction: vec3f) -> f32 {
    var along = 0.05;
    for (var i = 0; i < 60 && along < HORIZON; i++) {
        let next = gap(start + along * direction);
        if next < 0.003 * along {
            break;
        }
        along += next;
    }
    return along;
}

fn facing(at: vec3f) -> vec3f {
    let nudge = vec2f(0.005, 0.0);
    return normalize(vec3f(gap(at + nudge.xyy), gap(at + nudge.yxy), gap(at + nudge.yyx)) - gap(at));
}

fn sunlight(at: vec3f) -> f32 {
    var open = 1.0;
    for (var along = 0.1; along < 3.5 && open > 0.0; along += 0.2) {
        open = min(open, 6.0 * gap(at + along * TO_LIGHT) / along);
    }
    return saturate(open);
}

fn openness(at: vec3f, normal: vec3f) -> f32 {
    var open = 0.0;
    for (var i = 1; i <= 3; i++) {
        open += gap(at + 0.12 * f32(i) * normal) / (0.36 * f32(i));
    }
    return saturate(open);
}

fn scene(at: vec2f) -> vec3f {
    let eye = vec3f(0.0, 1.4, 0.0);
    let direction = normalize(vec3f(at.x + 0.5, at.y - 0.4, 2.0));
    let haze = mix(vec3f(0.4, 0.5, 0.8), vec3f(0.9, 0.8, 0.7), octaves(3.0 * direction));
    let along = reach(eye, direction);
    if along >= HORIZON {
        return haze;
    }
    let hit = eye + along * direction;
    let normal = facing(hit);
    let sand = mix(vec3f(0.5, 0.3, 0.15), vec3f(0.7, 0.6, 0.4), octaves(5.0 * hit));
    let glint = pow(saturate(dot(reflect(direction, normal), TO_LIGHT)), SHINE);
    let lit = sand * 0.2 * openness(hit, normal) + (sand * saturate(dot(normal, TO_LIGHT)) + glint) * sunlight(hit);
    return mix(lit, haze, along / HORIZON);
}
