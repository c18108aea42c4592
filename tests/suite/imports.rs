//! Finding modules, the WGSL that must survive being imported, and where errors point.

use crate::harness::shader;
use crate::support::{Sandbox, assert_holds};

fn first(sandbox: &Sandbox, arguments: &[&str]) -> [f32; 4] {
    sandbox.values(&[arguments, &["--size", "1x1"]].concat()).at(0, 0)
}

/// The file, line and column of the first diagnostic, and its message.
fn error(sandbox: &Sandbox, scene: &str) -> (String, String) {
    let outcome = sandbox.run(&["check", scene, "--json"]);
    assert_eq!(outcome.status, 1, "{}", outcome.stdout);
    let found =
        &serde_json::from_str::<serde_json::Value>(&outcome.stdout).unwrap()["diagnostics"][0];
    assert!(
        !outcome.stdout.contains("_hl") && !outcome.stdout.contains("naga_oil"),
        "{}",
        outcome.stdout
    );
    (
        format!("{}:{}:{}", found["file"].as_str().unwrap(), found["line"], found["column"]),
        found["message"].as_str().unwrap().to_owned(),
    )
}

const AWKWARD: &str = "\
const HALF = 0.5;
const COUNT = 3;
override GAIN: f32 = 2.0;
override UNSET: f32;
@id(7) override GUESSED = 4;
alias V = vec3f;
struct Pair { p1: f32, p2: V, frame: f32 }
fn pair() -> Pair { return Pair(HALF, V(GAIN), 1.0); }
fn min(a: f32, b: f32) -> f32 { return a + b; }
";

#[test]
fn ordinary_wgsl_crosses_modules_however_it_is_saved() {
    let main = shader(
        "#import halflight::frame::frame\n#import lib::{HALF, COUNT, GAIN, UNSET, GUESSED, V, pair}\n#import lib\n\
         struct Own { frame: f32 }\nvar<private> sums: array<u32, COUNT>;\n\
         fn local() -> f32 { let lib = Own(HALF); let pair = lib.frame; return pair + frame.time; }",
        "HALF * f32(COUNT * 1u + sums[2]), pair().p2.x + V(GAIN).y + UNSET, lib::min(min(1.0, 2.0), pair().p1), local() * f32(GUESSED)",
    );
    let as_saved: [fn(&str) -> String; 4] = [
        str::to_owned,
        |text| format!("\u{feff}{text}"),
        |text| text.replace('\n', " // é \"\r\n"),
        |text| text.replace(' ', "\t").trim_end().to_owned(),
    ];
    for save in as_saved {
        let sandbox =
            Sandbox::new(&[("ä b/main.WGSL", &save(&main)), ("ä b/lib.wgsl", &save(AWKWARD))]);
        assert_eq!(first(&sandbox, &["ä b/main.WGSL"]), [1.5, 4.0, 1.5, 2.0]);
        assert_eq!(
            first(
                &sandbox,
                &["ä b/main.WGSL", "--set", "UNSET=1", "--set", "HALF=1", "--set", "GUESSED=1"]
            ),
            [3.0, 5.0, 2.0, 1.0]
        );
    }
}

#[test]
fn enable_may_stand_anywhere_and_virtual_functions_can_be_replaced() {
    let sandbox = Sandbox::new(&[
        (
            "half.wgsl",
            "#define_import_path half\nenable f16;\nconst H: f16 = 0.5h;\nfn fetch() -> f32 { return f32(H); }",
        ),
        ("a.wgsl", &shader("#import half::fetch", "fetch()")),
        (
            "base.wgsl",
            "virtual fn tone() -> f32 { return 1.0; }\nfn use_tone() -> f32 { return tone(); }",
        ),
        (
            "b.wgsl",
            &shader(
                "#import base\noverride fn base::tone() -> f32 { return base::tone() + 2.0; }",
                "base::use_tone()",
            ),
        ),
    ]);
    sandbox.ok(&["check", "a.wgsl", "--set", "H=0.25"]);
    assert_eq!(first(&sandbox, &["b.wgsl"])[0], 3.0);
}

#[test]
fn modules_are_found_in_order_by_path_quote_or_declared_name() {
    let value = |number: u32| format!("fn fetch() -> f32 {{ return {number}.0; }}");
    let sandbox = Sandbox::new(&[
        (".git/HEAD", ""),
        ("halflight.toml", "lib = 'roots'\ndefines.EXTRA = 10"),
        (
            "s/main.wgsl",
            &shader(
                "#import noise::perlin\n#import \"sub/q.wgsl\" as quoted\n#import odd::name",
                "perlin::fetch(), quoted::fetch(), name::fetch(), #{EXTRA}.0",
            ),
        ),
        (
            "s/sub/q.wgsl",
            "#import \"../../up.wgsl\" as up\nfn fetch() -> f32 { return up::fetch(); }",
        ),
        ("s/broken and unused.wgsl", "#define_import_path nothing\nfn {"),
        ("up.wgsl", &value(5)),
        ("roots/any/where.wgsl", &format!("#define_import_path odd::name\n{}", value(7))),
        ("roots/noise/perlin.wgsl", &value(1)),
        ("flag/noise/perlin.wgsl", &value(2)),
    ]);
    assert_eq!(first(&sandbox, &["s/main.wgsl"]), [1.0, 5.0, 7.0, 10.0]);
    assert_eq!(
        first(&sandbox, &["s/main.wgsl", "--lib", "flag", "--define", "EXTRA=4"]),
        [2.0, 5.0, 7.0, 4.0]
    );
    sandbox.write("s/noise/perlin.wgsl", value(3));
    assert_eq!(first(&sandbox, &["s/main.wgsl", "--lib", "flag"])[0], 3.0);

    // A project above the repository's root is not this scene's.
    sandbox.write("s/.git/HEAD", "");
    assert_holds(&sandbox.fails(&["check", "s/main.wgsl"]), &["EXTRA"]);
}

#[test]
fn errors_point_at_the_authors_line_and_character() {
    let main = shader("#import util::{first, second}", "first() + second()");
    let util = "fn first() -> f32 { return 1.0; }\n\nfn second() -> f32 {\n    /* é */ return first() + 2.0;\n}\n";
    let cases = [
        ("util.wgsl", "+ 2.0", "+ frist()", "util.wgsl:4:30", "did you mean `first`"),
        ("util.wgsl", "+ 2.0;", "+ 2.0", "util.wgsl:5:1", "expected `;`"),
        ("util.wgsl", "1.0; }", "1.0;", "util.wgsl:3:4", "expected"),
        (
            "util.wgsl",
            "\n\n",
            "\nfn f(v: vec2f) {\n  g(v); }\nfn g(x: f32) {}",
            "util.wgsl:3:3",
            "argument 1 of `g` must be `f32`, not `vec2<f32>`",
        ),
        (
            "util.wgsl",
            "\n\n",
            "\nfn f(v: vec2f) { var x = 1.0;\n  x = v; }",
            "util.wgsl:3:3",
            "`vec2<f32>` cannot be assigned to `f32`",
        ),
        (
            "util.wgsl",
            "\n\n",
            "\nfn f(v: vec2f) -> f32 {\n  return v; }",
            "util.wgsl:3:3",
            "must return `f32` here, not `vec2<f32>`",
        ),
        (
            "util.wgsl",
            "\n\n",
            "\nfn f(v: vec2f, w: vec3f) {\n  let a = v + w; }",
            "util.wgsl:3:11",
            "cannot be added",
        ),
        ("main.wgsl", "    return", "_ =", "main.wgsl:2:14", "on every path"),
        ("util.wgsl", "\n\n", "\n#ifdef A\n#elif B\n#endif\n", "util.wgsl:3:1", "#else ifdef"),
        ("util.wgsl", "+ 2.0", "+ 2u", "util.wgsl:4:20", ""),
        (
            "util.wgsl",
            "\n\n",
            "\nfn unused() { let a = nope; }\n",
            "util.wgsl:2:23",
            "`nope` is not defined",
        ),
        ("util.wgsl", "\n\n", "\nnot wgsl\n", "util.wgsl:2:1", "expected global item"),
        ("util.wgsl", "\n\n", "\n#ifdef A\n", "util.wgsl:2:1", "no `#endif`"),
        ("util.wgsl", "\n\n", "\n  /* open\n", "util.wgsl:2:3", "never ends"),
        (
            "util.wgsl",
            "\n\n",
            "\nconst A = main::B;\n",
            "util.wgsl:2:11",
            "main.wgsl imports util.wgsl imports main.wgsl",
        ),
        (
            "main.wgsl",
            "+ second()",
            "+ second() + third",
            "main.wgsl:3:39",
            "`third` is not defined",
        ),
        ("main.wgsl", "+ second()", "+ second(1.0)", "main.wgsl:3:28", ""),
        ("main.wgsl", "+ second()", "+ util::secnod()", "main.wgsl:3:28", "did you mean `second`"),
        ("main.wgsl", "util::", "utli::", "main.wgsl:1:9", "did you mean `util`"),
    ];
    for (file, old, new, place, message) in cases {
        for windows in [false, true] {
            let sandbox = Sandbox::new(&[("main.wgsl", &main), ("util.wgsl", util)]);
            sandbox.edit(file, old, new);
            if windows {
                sandbox
                    .write(file, format!("\u{feff}{}", sandbox.read(file).replace('\n', "\r\n")));
            }
            let found = error(&sandbox, "main.wgsl");
            assert!(found.0 == place && found.1.contains(message), "`{new}` gave {found:?}");
        }
    }
}

#[test]
fn text_in_another_encoding_is_named() {
    let sandbox = Sandbox::new(&[]);
    sandbox.write("a.wgsl", b"// caf\xe9\n");
    assert_holds(&sandbox.fails(&["check", "a.wgsl"]), &["a.wgsl is not UTF-8"]);
}

#[test]
fn a_named_vector_can_be_part_of_another() {
    let declarations = "const P = vec2f(1, 2);\nconst Z = vec4f(vec3f(), 4.0);
        fn f() -> vec4f { let a = P; let none = vec3f(); var v = vec4f(vec2f(), a); return vec4f(a, a) + vec4f(none, 1.0) + v; }";
    let sandbox = Sandbox::new(&[("a.wgsl", &shader(declarations, "f() + Z"))]);
    assert_eq!(first(&sandbox, &["a.wgsl"]), [1.0, 2.0, 2.0, 9.0]);
}
