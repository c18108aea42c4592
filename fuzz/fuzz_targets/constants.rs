//! A shader's constants and annotations. A first line of `//glsl` or `//wesl` chooses the language.
#![no_main]

use halflight_compiler::{Compiler, SourceFile, document, highlight, rewrite_value};

fn read(text: &str) {
    let extension = text.get(2..6).filter(|word| ["glsl", "wesl"].contains(word));
    let file = SourceFile::new(&format!("a.{}", extension.unwrap_or("wgsl")), "a", true, text);
    highlight(&file.text);
    drop(document(&file));
    let diagnostics = match halflight_fuzz::constants(&mut Compiler::default(), &file, &[]) {
        Ok((_, catalogue)) => {
            for constant in &catalogue.constants {
                assert_eq!(constant.value.len(), constant.shape.count());
                constant.to_json();
                let edits = rewrite_value(constant, &constant.shape.neutral()).unwrap_or_default();
                assert!(edits.into_iter().all(|(span, _)| file.text.get(span).is_some()));
            }
            catalogue.diagnostics
        }
        Err(error) => vec![error],
    };
    for diagnostic in diagnostics {
        diagnostic.to_json();
        assert!(!diagnostic.to_string().is_empty());
    }
}

libfuzzer_sys::fuzz_target!(
    init: halflight_fuzz::allow_caught_panics_of_dependencies(),
    |text: &str| read(text)
);
