//! The library works without Halflight.

use std::collections::HashMap;

use halflight_live::library::MODULES;
use naga::valid::Capabilities;
use naga_oil::compose::{Composer, ImportDefinition, NagaModuleDescriptor, ShaderDefValue};

use crate::support::{Sandbox, assert_holds};

/// No define, and then each that any module tests.
fn defines() -> Vec<Option<&'static String>> {
    let tested: std::collections::BTreeSet<_> =
        MODULES.iter().flat_map(|module| &module.defines).collect();
    [None].into_iter().chain(tested.into_iter().map(Some)).collect()
}

/// Whether a module, or one that it imports, tests a define.
fn tests(path: &str, define: &String) -> bool {
    let (_, source) = halflight_shader_lib::modules().find(|(known, _)| known == path).unwrap();
    MODULES.iter().any(|module| module.path == path && module.defines.contains(define))
        || naga_oil::compose::get_preprocessor_data(source)
            .1
            .iter()
            .any(|it| tests(&it.import, define))
}

#[test]
fn every_module_passes_a_stock_composer_alone_and_under_each_of_its_defines() {
    let mut composer =
        Composer::default().with_capabilities(Capabilities::default() | Capabilities::RAY_QUERY);
    halflight_shader_lib::add_to(&mut composer).unwrap();
    assert!(MODULES.len() > 10 && defines().len() > 1);
    for (path, source) in halflight_shader_lib::modules() {
        assert!(composer.contains_module(&path), "{path} declares another import path");
        let module = MODULES.iter().find(|module| module.path == path).unwrap();
        let items = module.items.iter().map(|item| item.name.clone()).collect();
        let import = [ImportDefinition { import: path.clone(), items }];
        for define in
            defines().into_iter().filter(|define| define.is_none_or(|name| tests(&path, name)))
        {
            let shader_defs =
                HashMap::from_iter(define.map(|name| (name.clone(), ShaderDefValue::Bool(true))));
            // As a shader, all of it is validated; as an import, all of its names are.
            for (source, additional_imports) in [(source, &[][..]), ("", &import)] {
                let shader_defs = shader_defs.clone();
                let descriptor = NagaModuleDescriptor {
                    source,
                    file_path: &path,
                    additional_imports,
                    shader_defs,
                    ..Default::default()
                };
                if let Err(error) = composer.make_naga_module(descriptor) {
                    panic!("{path} under {define:?}: {}", error.emit_to_string(&composer));
                }
            }
        }
    }
}

#[test]
fn every_module_and_scene_checks_with_no_warning_but_of_the_g_buffer_s_size() {
    let sandbox = Sandbox::new(&[]);
    let scenes = sandbox.json(&["list", "--json"]);
    let scenes = scenes.as_array().unwrap().iter().map(|scene| scene["name"].as_str().unwrap());
    let modules = || MODULES.iter().map(|module| module.path.as_str());
    let check = |call: Vec<&str>| {
        assert_eq!(
            sandbox.json(&[&["check", "--json"], &call[..]].concat())["diagnostics"],
            serde_json::json!([])
        )
    };
    check(modules().collect());
    for scene in scenes {
        let found = sandbox.json(&["check", "--json", scene]);
        let messages = found["diagnostics"].as_array().unwrap().iter().map(|it| &it["message"]);
        let (size, others): (Vec<_>, Vec<_>) = messages
            .partition(|it| it.as_str().unwrap().contains("needs 40 bytes of colour targets"));
        let passes = [("cables", 2), ("outpost", 6)].into_iter().find(|it| it.0 == scene);
        assert_eq!((size.len(), others), (passes.map_or(0, |it| it.1), vec![]), "{scene}");
    }
    for define in defines().into_iter().flatten() {
        let own = MODULES
            .iter()
            .filter(|module| module.defines.contains(define))
            .map(|module| module.path.as_str());
        let own: Vec<_> = own.collect();
        for value in [true, false] {
            check([&["--define", &format!("{define}={value}")], &own[..]].concat());
        }
    }
}

#[test]
fn every_module_says_what_it_is_and_the_command_finds_it() {
    for module in MODULES.iter() {
        assert!(!module.summary.is_empty() && !module.items.is_empty(), "{}", module.path);
    }
    let sandbox = Sandbox::new(&[]);
    let found = sandbox.ok(&["library", "tonemap", "REINHARD"]);
    assert_holds(
        &found,
        &[
            "## `halflight::tonemap`",
            "fn reinhard(radiance: vec3f) -> vec3f\n",
            "never quite white",
        ],
    );
    assert!(!found.contains("fn expose"));
    assert_holds(
        &sandbox.fails(&["library", "zebra"]),
        &["nothing in the library matches `zebra`"],
    );
}
