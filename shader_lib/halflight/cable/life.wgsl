//! How much of a cable exists at a given moment.
#define_import_path halflight::cable::life

#import halflight::cable::types::Cable

/// How fast a new cable grows from its start. @range(10, 1000, log) @unit(units/s)
const GROWTH_RATE: f32 = 250.0;
/// How fast a dying cable vanishes from its start. @range(10, 1000, log) @unit(units/s)
const WITHER_RATE: f32 = 400.0;

/// The least and the greatest distance from the cable's start that exist at `time`, in seconds.
fn living_stretch(cable: Cable, time: f32) -> vec2f {
    var age = time - cable.appear;
    if cable.period > 0.0 {
        age -= floor(age / cable.period) * cable.period;
    }
    let lifetime = cable.wither - cable.appear;
    let is_withering = lifetime > 0.0 && age > lifetime;
    // Before withering the bound lies well behind the start, so that rounding cannot nibble it.
    return vec2f(select(-1e6, WITHER_RATE * (age - lifetime), is_withering), GROWTH_RATE * age);
}

/// Whether the point at the distance `along` from the start lies in a `living_stretch`.
fn exists(stretch: vec2f, along: f32) -> bool {
    return along >= stretch.x && along <= stretch.y;
}
