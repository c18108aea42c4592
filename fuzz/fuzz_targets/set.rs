//! `--set NAME=VALUE`, against a constant of each shape. A value that is taken must fit a preset.
#![no_main]

use std::cell::RefCell;

use halflight_compiler::{Compiler, Define, Given, Layer, Setting, SourceFile};

thread_local!(static COMPILER: RefCell<Compiler> = RefCell::default());

fn set(compiler: &mut Compiler, text: &str) {
    drop(Define::parse_named(text));
    let Some((name, value)) = text.split_once('=') else { return };
    let given = Given::Text(value.to_owned());
    given.to_json();
    let file = SourceFile::new("a.wgsl", "a", true, include_str!("../seeds/constants/shapes.wgsl"));
    let settings = [Setting::new(name, given, Layer::Command)];
    if let Ok((_, catalogue)) = halflight_fuzz::constants(compiler, &file, &settings) {
        for constant in catalogue.constants.iter().filter(|constant| constant.is_editable()) {
            let stored = Given::Json(constant.shape.to_json(&constant.value));
            assert_eq!(constant.read(&stored).as_ref(), Ok(&constant.value));
        }
    }
    compiler.sweep();
}

libfuzzer_sys::fuzz_target!(|text: &str| COMPILER.with_borrow_mut(|compiler| set(compiler, text)));
