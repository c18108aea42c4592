//! The light inside a cable: bubbles that ride the flow, and pulses that run out along twigs.
//! Results are brightnesses of about 0..1, distances are in world units, and time is in seconds.
#define_import_path halflight::cable::glow

#import halflight::hash::random

/// The distance from one bubble to the next. @range(3, 40) @unit(units)
const BUBBLE_SPACING: f32 = 9.0;
/// The radius of the largest bubble, over the cable's half-width. @range(0.05, 1)
const BUBBLE_SIZE: f32 = 0.46;
/// The brightness of the wake behind a bubble. @range(0, 1)
const BUBBLE_WAKE: f32 = 0.14;
/// How fast a pulse runs along a twig. @range(0, 60) @unit(units/s)
const PULSE_SPEED: f32 = 12.0;
/// The distance from one pulse to the next. @range(3, 60) @unit(units)
const PULSE_SPACING: f32 = 12.0;

/// The glow at the distance `along` a trunk of half-width `radius`, and at `u` across it.
fn bubbles(along: f32, u: f32, radius: f32, flow: f32, time: f32) -> f32 {
    let place = (along - flow * time) / BUBBLE_SPACING;
    // Sizes repeat after four bubbles, so that an animation can loop.
    let size = BUBBLE_SIZE * (0.6 + 0.4 * random(u32(i32(floor(place)) & 3)));
    let phase = select(fract(place), 1.0 - fract(place), flow < 0.0);
    let ahead = (phase - 0.75) * BUBBLE_SPACING / (1.5 * radius);
    let ball = saturate(1.0 - (ahead * ahead + u * u) / (size * size));
    let wake = saturate(1.0 - 2.0 * abs(u) / size) * phase * phase * f32(ahead < 0.0);
    return ball * ball + BUBBLE_WAKE * wake * saturate(abs(flow));
}

/// The glow at the distance `outward` from a twig's root, and at `u` across it.
fn pulses(outward: f32, u: f32, time: f32) -> f32 {
    let phase = fract((outward - PULSE_SPEED * time) / PULSE_SPACING);
    let pulse = phase * phase * phase * (1.0 - smoothstep(0.85, 1.0, phase));
    return pulse * (1.0 - smoothstep(0.0, 0.5, abs(u)));
}
