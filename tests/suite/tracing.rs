//! The values behind one pixel, vertex or invocation, against ones worked out on paper.

use halflight_live::inspect::{Lens, Trace};
use halflight_live::{Command, Cue, Status};
use halflight_plan::{Probe, Shown, Subject};
use serde_json::{Value as Json, json};

use crate::harness::{Live, scene};
use crate::support::{Sandbox, assert_holds, assert_near};

const SUMS: &str = "struct Span { ends: vec2i, is_long: bool }
fn twice(x: f32) -> f32 {
    let doubled = 2.0 * x;
    return doubled;
}
fn total(step: f32, count: u32, tally: ptr<function, i32>) -> f32 {
    var sum = 0.0;
    for (var i = 0u; i < count; i++) {
        sum += twice(step + f32(i));
    }
    let same = sum;
    let three = 3;
    var span = Span(vec2i(1, -2), count > 1u && step > 0.0);
    span.ends.y *= three;
    let pointer = &sum;
    *tally += 1;
    return *pointer;
}
fn unused() -> f32 { return 1.0; }";

const MAIN: &str = "#import sums::{total, unused}
const STEP = 0.5;
@fragment fn main(@location(0) uv: vec2f) -> @location(0) vec4f {
    var tally = 7;
    let first = total(STEP, u32(uv.x * 4.0), &tally);
    let second = total(10.0, 1u, &tally);
    if uv.x > 5.0 { return vec4f(unused()); }
    return vec4f(first, second, f32(tally), 1.0);
}";

fn sums() -> Sandbox {
    Sandbox::new(&[("sums.wgsl", SUMS), ("a.wgsl", MAIN)])
}

/// Each entry of a trace as its line, name and values.
fn entries(trace: &Json) -> Json {
    trace
        .as_array()
        .unwrap()
        .iter()
        .map(|it| json!([it["line"], it["name"], it["values"]]))
        .collect()
}

#[test]
fn every_value_of_an_imported_function_is_there_for_each_call_and_iteration() {
    let sandbox = sums();
    let probe = |function| {
        sandbox.json(&["probe", "a.wgsl", "3,0", "--size=4x1", "--json", "--trace", function])
    };
    let json = probe("total");
    assert_eq!(json["value"], json!([9.0, 20.0, 9.0, 1.0]));
    let span = |is_long| json!({ "ends": [1, -2], "is_long": is_long });
    let expected = json!([
        [6, "step", [0.5, 10.0]],
        [6, "count", [3, 1]],
        [6, "tally", [7, 8]],
        [7, "sum", [0.0, 0.0]],
        [8, "i", [0, 1, 2, 0]],
        [9, "sum", [1.0, 4.0, 9.0, 20.0]],
        [11, "same", [9.0, 20.0]],
        [12, "three", [3, 3]],
        [13, "span", [span(true), span(false)]],
        [14, "span.ends.y", [-6, -6]],
        [16, "*tally", [8, 9]],
        [17, "return", [9.0, 20.0]],
    ]);
    assert_eq!(entries(&json["trace"]), expected);
    assert_eq!(json["trace"][0]["file"], "sums.wgsl");
    assert_eq!(
        json["invocations"][0]["functions"],
        json!(["sums::twice", "sums::total", "a::main"])
    );
    assert_eq!(
        entries(&probe("sums::twice")["trace"])[1],
        json!([3, "doubled", [1.0, 3.0, 5.0, 20.0]])
    );
    assert_eq!(probe("unused")["trace"][0]["values"], json!([]));
    assert_eq!(
        (sandbox.read("sums.wgsl"), sandbox.read("a.wgsl")),
        (SUMS.to_owned(), MAIN.to_owned())
    );
    let text = sandbox.ok(&["probe", "a.wgsl", "3,0", "--size=4x1", "--trace=total"]);
    assert_holds(&text, &["[9.0, 20.0, 9.0, 1.0]", "9  sum = 1.0; 4.0; 9.0; 20.0"]);
}

#[test]
fn a_wrong_probe_names_what_is_wrong() {
    let sandbox = sums();
    let fails = |more: &[&str]| sandbox.fails(&[&["probe", "a.wgsl", "--size=4x1"], more].concat());
    assert_holds(&fails(&["4,0"]), &["4,0", "outside", "4×1"]);
    assert_holds(&fails(&["0,0", "--trace=totl"]), &["`totl`", "did you mean `total`"]);
    assert_holds(&fails(&["0,0", "--pass=b"]), &["no pass `b`"]);
    assert_holds(&fails(&["0,0", "--invocation=1"]), &["has no compute shader"]);
    assert_holds(
        &fails(&["0,0", "--trace=total", "--show=sam", "-o=s.png"]),
        &["did you mean `same`"],
    );
    assert_eq!(sandbox.run(&["probe", "a.wgsl", "1.5,2"]).status, 2);
}

/// Three squares over the whole target, at depths 0.5, 0.25 and 0.75. The second is discarded.
fn overdrawn() -> Sandbox {
    scene(
        "[textures]\nc.format = 'rgba16float'\nz.format = 'depth32float'
        [[passes]]\ncolor = 'c'\ndepth = 'z'\ndraw = { vertices = 3, instances = 3 }",
        "struct Out { @builtin(position) at: vec4f, @location(0) @interpolate(flat) which: u32 }
        @vertex fn place(@builtin(vertex_index) corner: u32, @builtin(instance_index) which: u32) -> Out {
            let xy = vec2f(f32(corner & 1u), f32(corner >> 1u)) * 4.0 - 1.0;
            return Out(vec4f(xy, array(0.5, 0.25, 0.75)[which], 1.0), which);
        }
        fn cut(which: u32) { if which == 1u { discard; } }
        @fragment fn paint(in: Out) -> @location(0) vec4f {
            let shade = f32(in.which) + in.at.x;
            cut(in.which);
            return vec4f(shade);
        }",
    )
}

#[test]
fn each_fragment_at_a_pixel_is_shown_with_what_became_of_it() {
    let json = overdrawn().json(&["probe", ".", "2,1", "--size=4x4", "--json", "--trace=paint"]);
    assert_eq!(json["value"][0], 2.5);
    let fragment = |it: &Json| {
        json!([
            it["depth"],
            it["discarded"]["line"],
            it["hidden"],
            it["trace"][1]["values"],
            it["trace"][2]["values"].as_array().unwrap().len()
        ])
    };
    let mut fragments: Vec<_> =
        json["invocations"].as_array().unwrap().iter().map(fragment).collect();
    fragments.sort_by_key(Json::to_string);
    assert_eq!(
        fragments,
        [
            json!([0.25, 7, false, [3.5], 0]),
            json!([0.5, null, false, [2.5], 1]),
            json!([0.75, null, true, [4.5], 1])
        ]
    );
}

#[test]
fn a_shown_value_is_that_of_the_fragment_that_is_seen() {
    let sandbox = overdrawn();
    sandbox.ok(&[
        "probe",
        ".",
        "0,0",
        "--size=4x1",
        "--trace=paint",
        "--show=shade",
        "-o=shade.png",
    ]);
    let ramp = |at: f32| halflight_live::inspect::ramp(at / 3.0);
    assert_eq!(
        crate::support::read_png(&sandbox.path("shade.png")).texels,
        [0.0, 1.0, 2.0, 3.0].map(ramp)
    );
    let outcome = sandbox.run(&[
        "probe",
        ".",
        "0,0",
        "--size=4x1",
        "--trace=paint",
        "--show=in.at",
        "-o=at.png",
    ]);
    assert_holds(&outcome.stderr, &["range is 0.5 to 3.5"]);
}

#[test]
fn a_line_chooses_among_the_places_that_set_a_shown_name() {
    let source = "fn grow(x: f32) -> f32 {\nvar y = x;\ny *= 10.0;\nreturn y;\n}";
    let sandbox = Sandbox::new(&[("a.wgsl", &crate::harness::shader(source, "grow(pixel.x)"))]);
    let show = |name: &str| {
        sandbox
            .run(&[
                "probe",
                "a.wgsl",
                "0,0",
                "--size=2x1",
                "--trace=grow",
                "-o=y.png",
                "--show",
                name,
            ])
            .stderr
    };
    assert_holds(&show("y"), &["of line 3", "among 2, 3", "range is 5 to 15"]);
    assert_holds(&show("y:2"), &["range is 0.5 to 1.5"]);
    assert_holds(&show("y:4"), &["line 4 does not set `y`"]);
}

#[test]
fn one_vertex_and_one_invocation_are_traced() {
    let json = overdrawn().json(&["probe", ".", "0,0", "--size=4x4", "--json", "--vertex=2,1"]);
    let trace = entries(&json["trace"]);
    assert_eq!(
        (&trace[2], &trace[3][2][0]["at"]),
        (&json!([4, "xy", [[-1.0, 3.0]]]), &json!([-1.0, 3.0, 0.25, 1.0]))
    );

    let sandbox = scene(
        "buffers.squares = { count = 16, history = false }\n[[passes]]\ndispatch.threads = 16\nrepeat.count = 2",
        "@group(0) @binding(0) var<storage, read_write> squares: array<u32>;
        @compute @workgroup_size(8) fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
            let at = 8u * group.x + lane;
            squares[at] += at * at + frame.pass_index;
        }",
    );
    let json = sandbox.json(&[
        "probe",
        ".",
        "11,2",
        "--target=squares",
        "--json",
        "--invocation=11",
        "--run=1",
    ]);
    assert_eq!(json["value"], json!({ "[11]": 243, "[12]": 289 }));
    let trace = entries(&json["trace"]);
    assert_eq!(
        (&trace[2], &trace[3]),
        (&json!([4, "at", [11]]), &json!([5, "squares[at]", [243]]))
    );
}

#[test]
fn the_first_nan_is_found_even_where_it_reaches_no_target() {
    let sandbox = sums();
    assert_holds(
        &sandbox.ok(&["probe", "a.wgsl", "3,0", "--size=4x1", "--nan"]),
        &["No value is NaN"],
    );
    sandbox.edit("sums.wgsl", "2.0 * x", "sqrt(x - 1.0)");
    sandbox.edit("a.wgsl", "vec4f(first,", "vec4f(select(0.0, 1.0, first > 0.0),");
    let json = sandbox.json(&["probe", "a.wgsl", "3,0", "--size=4x1", "--nan", "--json"]);
    assert_eq!(json["target"]["nan"], 0);
    assert_eq!(
        json["first_nan"],
        json!({ "name": "doubled", "function": "sums::twice", "file": "sums.wgsl", "line": 3 })
    );
    assert_eq!(json["trace"][1]["values"][0], "NaN");
}

#[test]
fn a_trace_says_when_it_has_run_out_of_room() {
    let source = crate::harness::shader(
        "fn long() -> f32 { var s = 0.0; for (var i = 0; i < 20000; i++) { s += 1.0; } return s; }",
        "long()",
    );
    let json = Sandbox::new(&[("a.wgsl", &source)]).json(&[
        "probe",
        "a.wgsl",
        "0,0",
        "--size=1x1",
        "--json",
        "--trace=long",
    ]);
    assert_eq!(
        (&json["cut_short"], &json["value"][0], &json["trace"][2]["values"][9999]),
        (&json!(true), &json!(20000.0), &json!(10000.0))
    );
}

fn traced(status: &Status) -> &Trace {
    status.trace.as_deref().unwrap().as_ref().unwrap()
}

/// What the traced function's first call returned.
fn returned(status: &Status) -> f64 {
    let trace = traced(status);
    let is_return = |site: usize| trace.probed.map.sites[site].name == "return";
    trace.record.invocations[0].visits.iter().find(|visit| is_return(visit.site)).unwrap().numbers
        [0]
}

#[test]
fn a_live_trace_reads_a_table_that_has_sliders() {
    let table = "const T = array(1.0, 2.0, 3.0);\nfn pick(at: f32) -> f32 { return T[u32(at)]; }";
    let sandbox = Sandbox::new(&[("a.wgsl", &crate::harness::shader(table, "pick(3.0 * uv.x)"))]);
    let mut live = Live::open(&sandbox, "a.wgsl");
    let (subject, function) = (Subject::Pixel([0.5; 2]), Some("pick".into()));
    let probe = Probe { subject, pass: None, function, run: None, shown: None };
    assert_eq!(returned(&live.send(Command::Probe(Some(probe)))), 2.0);
    assert_eq!(returned(&live.set("a::T", &[1.0, 7.0, 3.0])), 7.0);
}

#[test]
fn a_live_trace_follows_clicks_and_sliders_with_no_compile_and_saves_with_one() {
    let sandbox = sums();
    let mut live = Live::open(&sandbox, "a.wgsl");
    let plain = live.session.status().picture;
    let probe = |u: f64, shown| {
        Command::Probe(Some(Probe {
            subject: Subject::Pixel([u, 0.5]),
            pass: None,
            function: Some("total".into()),
            run: None,
            shown,
        }))
    };
    let status = live.send(probe(0.99, None));
    assert_eq!((returned(&status), &status.picture), (9.0, &plain));
    let pipelines = live.pipelines();
    assert_eq!(returned(&live.send(probe(0.6, None))), 4.0);
    assert_eq!(returned(&live.set("a::STEP", &[1.0])), 6.0);
    live.session.cue(Cue::Lens(Some(Lens::default())));
    let second_sum = Shown { path: "sum".into(), place: Some(1), visit: Some(1) };
    let look = live.send(probe(0.6, Some(second_sum))).look.unwrap();
    assert_eq!((look.at([0, 0]), look.at([7, 0])), (None, Some(vec![6.0])));
    assert_near(&look.range, &[6.0, 20.0], 0.0);
    assert_eq!(live.pipelines(), pipelines);

    sandbox.edit("sums.wgsl", "fn twice", "// A new first line.\nfn twice");
    sandbox.edit("sums.wgsl", "2.0 * x", "x * x");
    let status = live.until(|status| {
        status.trace.as_deref().is_some_and(Result::is_ok) && returned(status) == 5.0
    });
    assert_eq!(traced(&status).sites()[0].1.location.line(), 7);
    sandbox.write("a.wgsl", crate::harness::shader("", "0.5"));
    let status = live.until(|status| status.trace.as_deref().is_some_and(Result::is_err));
    assert!(!status.is_stale());
    assert_holds(&status.trace.unwrap().as_ref().as_ref().unwrap_err().message, &["`total`"]);
    assert!(live.send(Command::Probe(None)).trace.is_none());
}
