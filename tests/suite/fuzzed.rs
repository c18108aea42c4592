//! What the fuzzers found.

use crate::harness::{Live, shader};
use crate::support::{Sandbox, assert_holds};

#[test]
fn a_constant_whose_numbers_do_not_fit_its_type_is_an_error_and_no_slider() {
    let declarations = "struct Lamp { tint: vec4f }\nconst T = Lamp(vec3f(1.0));";
    let sandbox = Sandbox::new(&[("a.wgsl", &shader(declarations, "T.tint"))]);
    let status = Live::open(&sandbox, "a.wgsl").session.settle();
    assert_holds(&status.diagnostics().next().unwrap().message, &["vec3<f32>", "vec4<f32>"]);
    assert_eq!(status.outline.constants, []);
}
