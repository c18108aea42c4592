//! WESL's imports and conditions.

use crate::harness::{Live, shader};
use crate::support::{Sandbox, assert_holds, assert_near};

#[test]
fn every_form_of_import_finds_its_item_and_modules_may_form_a_cycle() {
    let imports =
        "import package::util::{a::{one, two as second}, b};\nimport halflight::color::luminance;";
    let sandbox = Sandbox::new(&[
        (
            "main.wesl",
            &shader(
                imports,
                "one() + second(), b::three(), luminance(vec3f(1.0)), gems::cut::FACETS * constants::COUNT",
            ),
        ),
        (
            "util/a.wesl",
            "import super::b::TWO;\nfn one() -> f32 { return 1.0; }\nfn two() -> f32 { return TWO; }\nfn unused() { package::gone::f(); }",
        ),
        ("util/b.wesl", "const TWO = 2.0;\nfn three() -> f32 { return super::a::one() + TWO; }"),
        ("vendor/gems-1.2.0/src/cut.wesl", "const FACETS = package::util::a::SIDES;"),
        ("vendor/gems-1.2.0/src/util/a.wesl", "const SIDES = 8.0;"),
    ]);
    let flags = ["main.wesl", "--size=1x1", "--define=COUNT=3", "--lib=vendor/gems-1.2.0/src"];
    assert_near(&sandbox.values(&flags).at(0, 0), &[3.0, 3.0, 1.0, 24.0], 1e-6);
    sandbox.ok(&[&["capture", "-o=a.zip"], &flags[..]].concat());
    assert_near(&sandbox.values(&["a.zip", "--set=SIDES=2"]).at(0, 0), &[3.0, 3.0, 1.0, 6.0], 1e-6);
    assert_holds(
        &sandbox.fails(&["check", "main.wesl", flags[3]]),
        &["the define `COUNT` has no value"],
    );
    sandbox.edit("main.wesl", "two as", "unused as");
    assert_holds(
        &sandbox.fails(&[&["check"], &flags[..]].concat()),
        &["util/a.wesl:4:15", "`package::gone`"],
    );
}

const FEATURES: &str = "@if(A && !B) const K: f32 = 0.25;
@elif(B || false) const K: f32 = 0.5;
@else { const K: f32 = 0.0; }
struct S { @if(A) x: array<f32, 2>, y: f32 }
fn f(@if(B) more: f32, s: S) -> f32 {
    @if(B) { let sum = K + more; } @else { let sum = K; }
    @if(A) if s.y > 0.0 { return 9.0; } else { return sum + s.x[1]; }
    return sum;
}
fn g() -> f32 { @if(B) return f(0.25, S()); @else return f(S()); }";

#[test]
fn features_choose_declarations_members_parameters_and_statements() {
    let sandbox = Sandbox::new(&[("a.wesl", &shader(FEATURES, "g()"))]);
    for (defines, expected) in
        [(&[][..], 0.0), (&["--define=A"], 0.25), (&["--define=A", "--define=B"], 0.75)]
    {
        assert_eq!(
            sandbox.values(&[&["a.wesl", "--size=1x1"], defines].concat()).at(0, 0)[0],
            expected
        );
    }
    let mut live = Live::open(&sandbox, "a.wesl");
    let status = live
        .send(halflight_live::Command::Define("B".into(), halflight_compiler::Define::Flag(true)));
    assert_eq!(Vec::from_iter(status.outline.switches.iter().map(|it| &it.name)), ["A", "B"]);
    let (key, pipelines) = (status.outline.constants[0].key.clone(), live.pipelines());
    assert_eq!(key, "a::K[!A&&!B&B||false]");
    live.set(&key, &[0.1]);
    assert_eq!(live.shows(0.35).counts.pipelines, pipelines);

    for (old, new, parts) in [
        ("@elif(B || false)", "@elif(B == 1)", ["a.wesl:2:9", "`=` was not expected"]),
        ("@if(A && !B)", "", ["a.wesl:2:2", "does not follow an `@if`"]),
        ("let sum = K;", "let sum = L;", ["a.wesl:6:54", "`L` is not defined"]),
    ] {
        sandbox.write("a.wesl", shader(&FEATURES.replace(old, new), "g()"));
        assert_holds(&sandbox.fails(&["check", "a.wesl"]), &parts);
    }
}
