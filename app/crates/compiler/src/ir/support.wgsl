// Linked into every program. Calls to these functions are added to the IR, and the ones that
// nothing calls are dropped.

// Row 0 is the header: the loop budget, the tag of this stage's reports, and the number 2.
// The values of live constants follow. The array is cut to the rows in use.
alias HalflightWords = array<vec4u, 4096>;
@group(0) @binding(0) var<uniform> halflight_words: HalflightWords;
// Zero until a loop of this frame overruns.
@group(0) @binding(0) var<storage, read_write> halflight_report: atomic<u32>;

// The iterations that this invocation may still run.
var<private> halflight_left: i32;
// The loop to blame so far: how many iterations it took, and its number.
var<private> halflight_suspect: vec2i;

fn halflight_u32(at: u32) -> u32 { return halflight_words[at / 4u][at % 4u]; }
fn halflight_i32(at: u32) -> i32 { return bitcast<i32>(halflight_u32(at)); }
fn halflight_f32(at: u32) -> f32 { return bitcast<f32>(halflight_u32(at)); }
fn halflight_bool(at: u32) -> bool { return halflight_u32(at) != 0u; }
fn halflight_index(index: i32) -> i32 { return index; }

// A helper invocation may read anything from an atomic, so only a tagged word counts.
fn halflight_reported() -> bool {
    return atomicLoad(&halflight_report) >> 29u == halflight_words[0].y >> 29u;
}

// Once one invocation has overrun, the others get no budget, and the frame ends quickly.
fn halflight_start() { halflight_left = select(i32(halflight_words[0].x), -1, halflight_reported()); }

fn halflight_enter() -> i32 { return halflight_left; }

fn halflight_spent() -> bool {
    halflight_left -= 1;
    return halflight_left < 0;
}

// False once an iteration has been counted, which a driver cannot tell.
fn halflight_never() -> bool { return halflight_left == 0x7fffffff; }

// An outer loop takes the blame from an inner one only if that ran under half of its iterations.
fn halflight_leave(number: i32, before: i32) {
    let taken = before - halflight_left;
    if taken >> 1u >= halflight_suspect.x { halflight_suspect = vec2i(taken, number); }
}

fn halflight_finish() {
    // Some drivers count iterations themselves, and past their limit run every loop just once.
    // This loop must run twice.
    var runs = 0u;
    for (var i = 0u; i < halflight_words[0].z; i++) { runs = runs * 2u + 1u; }
    let cut_off = runs != 3u;
    if (halflight_left < 0 || cut_off) && !halflight_reported() {
        let by_driver = u32(halflight_left >= 0) << 28u;
        atomicStore(&halflight_report, halflight_words[0].y | by_driver | u32(halflight_suspect.y));
    }
}
