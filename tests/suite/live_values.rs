//! Live values give the picture of a fresh compile, whatever their type, use and stage.

use halflight_live::{Job, Options};
use halflight_project::Scene;
use halflight_renderer::Pipelines;
use proptest::prelude::*;

use crate::harness::{GPU, Live, scene, seeded};

/// A declaration of `C`, where `$` is a fraction and `%` a whole number from 0 to 3, and an `f32`
/// from 0 to 1 that depends on it. `x` is 0 but not a constant.
const KINDS: &[(&str, &str)] = &[
    ("const C: f32 = $;", "C"),
    ("const C = $;", "C"),
    ("const C = $f;", "sqrt(C)"),
    ("override C: f32 = $;", "C"),
    ("override C = $;", "(1.0 - C)"),
    ("const C = %;", "(C * 0.25)"),
    ("const C = %;", "(f32((u32(x) + C) % 3u) / 2.0)"),
    ("const C: i32 = %;", "(f32(-C + 3) / 3.0)"),
    ("const C: u32 = %u;", "(f32(15u & (1 << C)) / 8.0)"),
    ("const C: bool = % > 1;", "f32(C || x > 1.0)"),
    ("const C = vec3($);", "dot(C, vec3(0.5, 0.25, 0.25))"),
    ("const C = vec4f($, $, $, $);", "(C.w * C.zyx.x)"),
    ("const C = vec2<u32>(%, %);", "(f32(C.x * C.y) / 9.0)"),
    ("const C = mat3x2f($, $, $, $, $, $);", "((C * vec3f(0.25, x, 0.5)).y)"),
    ("const C = array($, $, $);", "C[i32(x) + 2]"),
    ("const C = array<vec3f, 2>(vec3f($), vec3f($, $, $));", "(C[u32(x) + 1u].z * C[0].y)"),
    (
        "struct CS { on: bool, k: f32, v: array<i32, 2> } const C = CS(% > 0, $, array(%, %));",
        "select(C.k, f32(C.v[1]) / 3.0, C.on)",
    ),
    (
        "struct CS { a: f32, b: vec4f } const C = array(CS($, vec4f($)), CS($, vec4f($)));",
        "C[1 - i32(x)].b.w",
    ),
    ("const C = $; const CD = 1.0 - C * C;", "CD"),
    ("const C: f32 = $; const CD = vec2f(C, 0.5).yx;", "CD.y"),
    ("const C = %; fn Cf() -> f32 { return f32(array<f32, C + 1>()[C]) + f32(C) / 4.0; }", "Cf()"),
    (
        "const C: i32 = %; fn Cf(k: i32) -> f32 { switch k { case C: { return 1.0; } default: { return 0.25; } } }",
        "Cf(i32(x))",
    ),
    ("const C = %; fn Cf(x: f32) -> f32 { return vec4f(x, 0.25, 0.5, 1.0)[C]; }", "Cf(x)"),
    ("const C: f32 = $; var<private> Cv = C;", "Cv"),
];

/// Statements that set `r` from the value `V`.
const USES: &[&str] = &[
    "r = V;",
    "r = max(V, 0.5);",
    "r = (V * 3.0 + 0.25) / 4.0;",
    "var v = vec2f(V, 0.5); v.y += x; r = v.x * v.y;",
    "for (var i = 0; i < i32(V * 4.0); i++) { var step = 0.25; step += x; r += step; }",
    "if V > 0.4 && x < 1.0 { r = 0.75; } else { r = V; }",
    "r = V * LITERAL;",
];

const MAIN: &str = "#import terms::terms
    @group(0) @binding(0) var<storage, read_write> computed: array<f32, 4>;
    @compute @workgroup_size(1) fn compute(@builtin(local_invocation_index) i: u32) {
        let all = terms(f32(i));
        computed = array(all.x, all.y, all.z, all.w);
    }
    struct Out { @builtin(position) pixel: vec4f, @location(0) @interpolate(flat) terms: vec4f }
    @vertex fn vertex(@builtin(vertex_index) i: u32) -> Out {
        return Out(vec4f(f32(i & 1u) * 4.0 - 1.0, f32(i >> 1u) * 4.0 - 1.0, 0.0, 1.0), terms(f32(i >> 8u)));
    }
    @fragment fn fragment(in: Out) -> @location(0) vec4f {
        let i = u32(in.pixel.x) % 4u;
        return vec4f(computed[i], in.terms[i], terms(floor(in.pixel.x / 99.0))[i], 1.0);
    }";

const MANIFEST: &str = "buffers.computed.history = false\ntextures.c.format = 'rgba32float'
    [[passes]]\ndispatch.workgroups = 1\n[[passes]]\ndraw.vertices = 3\ncolor = 'c'";

#[derive(Clone, Debug)]
struct Term {
    kind: usize,
    usage: usize,
    numbers: [u8; 8],
}

#[derive(Clone, Debug)]
enum Change {
    Drag,
    EditValue,
    EditLiteral,
    EditCode,
    /// Saves the file cut short, and then whole.
    Break,
}

fn source(terms: &[Term], revision: usize) -> String {
    let mut text = format!("/// Revision {revision}\nconst REVISION = {revision};\n");
    for (index, Term { kind, usage, numbers }) in terms.iter().enumerate() {
        let (declaration, value) = KINDS[*kind];
        let mut next = numbers.iter().cycle();
        let spell = |c| match c {
            '$' => format!("{:?}", f64::from(next.next().unwrap() % 17) / 16.0),
            '%' => (next.next().unwrap() % 4).to_string(),
            other => other.to_string(),
        };
        let declaration: String = declaration.chars().map(spell).collect();
        let body = USES[*usage]
            .replace("LITERAL", &format!("{:?}", f64::from(numbers[7] % 9) / 8.0))
            .replace('V', value);
        text += &format!(
            "{declaration}\nfn term{index}(x: f32) -> f32 {{ var r = 0.0; {body} return r; }}\n"
        )
        .replace('C', &format!("C{index}"));
    }
    text + "fn terms(x: f32) -> vec4f { return vec4f(term0(x), term1(x), term2(x), term3(x)) + 0.0 * REVISION; }"
}

fn term() -> impl Strategy<Value = Term> {
    (0..KINDS.len(), 0..USES.len(), any::<[u8; 8]>()).prop_map(|(kind, usage, numbers)| Term {
        kind,
        usage,
        numbers,
    })
}

proptest! {
    #![proptest_config(seeded(30))]

    #[test]
    fn live_values_match_a_fresh_compile(
        mut terms in prop::collection::vec(term(), 4),
        changes in prop::collection::vec((prop_oneof![4 => Just(Change::Drag), 1 => Just(Change::EditValue), 1 => Just(Change::EditLiteral), 1 => Just(Change::EditCode), 1 => Just(Change::Break)], 0..4usize, term()), 5..9),
    ) {
        let sandbox = scene(MANIFEST, MAIN);
        sandbox.write("terms.wgsl", source(&terms, 0));
        let mut live = Live::open(&sandbox, ".");
        let mut pipelines = Pipelines::new(&GPU);
        for (step, (change, index, new)) in changes.iter().enumerate() {
            let term = &mut terms[*index];
            match change {
                Change::Drag => {}
                Change::EditValue => term.numbers[..7].copy_from_slice(&new.numbers[..7]),
                Change::EditLiteral => term.numbers[7] = new.numbers[7],
                Change::EditCode => term.usage = new.usage,
                Change::Break => {
                    let (text, before) = (sandbox.read("terms.wgsl"), live.session.settle().picture);
                    sandbox.write("terms.wgsl", &text[..text.len() * usize::from(new.numbers[0]) / 256]);
                    prop_assert!(live.until(|status| status.is_stale()).picture == before);
                }
            }
            let status = if let Change::Drag = change {
                let (outline, key) = (live.session.status().outline, format!("terms::C{index}"));
                let constant = outline.constants.iter().find(|constant| constant.key == key).unwrap();
                let value = |((scalar, _), &n): ((halflight_compiler::Scalar, _), &u8)| match scalar.is_float() {
                    true => f64::from(n % 17) / 16.0,
                    false => f64::from(n) % (scalar.limits().1.min(3.0) + 1.0),
                };
                live.set(&key, &constant.shape.scalars().into_iter().zip(new.numbers.iter().cycle()).map(value).collect::<Vec<_>>())
            } else {
                sandbox.write("terms.wgsl", source(&terms, step + 1));
                live.until(|status| status.is_stale() && !matches!(change, Change::Break) || status.outline.constants.iter().any(|c| c.hints.doc == format!("Revision {}", step + 1)))
            };
            prop_assert!(!status.is_stale(), "{}", status.diagnostics().next().unwrap());

            let changed = status.outline.constants.iter().filter(|constant| constant.is_changed());
            let values = changed.map(|constant| (constant.key.clone(), constant.shape.to_json(&constant.value).to_string())).collect();
            let options = Options { values, size: Some([8, 8]), ..Options::default() };
            let mut job = Job::new(Scene::at(&sandbox.path("."), &[]).unwrap(), &options).unwrap();
            let mut fresh = job.prepare(&GPU, &mut pipelines).unwrap();
            let output = fresh.target(None).unwrap();
            fresh.render(&job.state, output).unwrap();
            let (baked, shown) = (fresh.renderer.picture(output.into(), false).unwrap().bytes, &status.picture.as_ref().unwrap().bytes);
            prop_assert!(baked.iter().zip(shown).all(|(a, b)| a.abs_diff(*b) <= 1), "step {step}: {:?} live, {:?} baked\n{}", &shown[..16], &baked[..16], sandbox.read("terms.wgsl"));
        }
    }
}
