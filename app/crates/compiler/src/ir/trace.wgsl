// Linked into a traced program. `crate::trace` reads what these functions write.

struct HalflightProbe {
    // The pixel, the vertex and its instance, or the invocation to record.
    at: vec3u,
    // Which run of its pass this is.
    run: u32,
    // The slot whose value every invocation gives back, and at which of its visits.
    shown: u32,
    visit: u32,
}

struct HalflightEnding {
    place: vec4u,
    // The run, and then the sites of the first NaN and of the discard, each plus one.
    outcome: vec4u,
    // A bit for each function that was called.
    called: array<vec4u, 4>,
}

struct HalflightTrace {
    invocations: atomic<u32>,
    notes: atomic<u32>,
    endings: array<HalflightEnding, 64>,
    // Of each note: its invocation in the top 6 bits, and its slot.
    heads: array<u32, 32768>,
    values: array<vec4u, 32768>,
}

@group(0) @binding(0) var<uniform> halflight_probe: HalflightProbe;
@group(0) @binding(0) var<storage, read_write> halflight_trace: HalflightTrace;
@group(0) @binding(0) var halflight_shown: texture_storage_2d<rgba32uint, write>;

// Past the end of `endings` for an invocation that is not recorded.
var<private> halflight_invocation: u32;
var<private> halflight_place: vec4u;
var<private> halflight_first_nan: u32;
var<private> halflight_called: array<vec4u, 4>;
var<private> halflight_visits: u32;
var<private> halflight_value: vec4u;

// Stands after a declaration, until the calls below take its place.
fn halflight_mark(site: u32) {}

fn halflight_begin(at: vec3u, place: vec4u) {
    halflight_place = place;
    halflight_value = vec4u(0x7fc0dead);
    halflight_invocation = 64u;
    if all(at == halflight_probe.at) { halflight_invocation = atomicAdd(&halflight_trace.invocations, 1u); }
}

fn halflight_begin_vertex(vertex: u32, instance: u32) { halflight_begin(vec3u(vertex, instance, 0u), vec4u()); }
fn halflight_begin_fragment(at: vec4f) { halflight_begin(vec3u(vec2u(at.xy), 0u), bitcast<vec4u>(at)); }
fn halflight_begin_compute(at: vec3u) { halflight_begin(at, vec4u(at, 0u)); }

fn halflight_call(function: u32) {
    halflight_called[function / 128u][function / 32u % 4u] |= 1u << (function % 32u);
}

// By its bits, since a driver may take `x != x` to be false.
fn halflight_check(site: u32, floats: vec4u) {
    let is_first = (halflight_first_nan == 0u) & any((floats & vec4u(0x7fffffff)) > vec4u(0x7f800000));
    halflight_first_nan = select(halflight_first_nan, site + 1u, is_first);
}

fn halflight_note(slot: u32, value: vec4u) {
    let is_shown = slot == halflight_probe.shown;
    let is_due = (halflight_visits == halflight_probe.visit) | (halflight_probe.visit == 0xffffffffu);
    halflight_value = select(halflight_value, value, is_shown & is_due);
    halflight_visits += u32(is_shown);
    if halflight_invocation < 64u {
        let at = atomicAdd(&halflight_trace.notes, 1u);
        if at < 32768u {
            halflight_trace.heads[at] = (halflight_invocation << 26u) | slot;
            halflight_trace.values[at] = value;
        }
    }
}

fn halflight_end(discarded: u32) -> vec4u {
    if halflight_invocation < 64u {
        let outcome = vec4u(halflight_probe.run, halflight_first_nan, discarded, 0u);
        halflight_trace.endings[halflight_invocation] = HalflightEnding(halflight_place, outcome, halflight_called);
    }
    return halflight_value;
}

fn halflight_store(value: vec4u) {
    let at = halflight_place.xyz;
    if at.z == halflight_probe.at.z && all(at.xy < textureDimensions(halflight_shown)) {
        textureStore(halflight_shown, at.xy, value);
    }
}
