//! The library works without Halflight.

use naga_oil::compose::{ComposableModuleDescriptor, Composer, NagaModuleDescriptor};

#[test]
fn every_module_passes_a_stock_composer() {
    let mut composer = Composer::default();
    let mut waiting: Vec<_> = halflight_shader_lib::modules().collect();
    assert!(waiting.len() > 10);
    while !waiting.is_empty() {
        let is_ready = |(_, source): &(String, &str)| {
            naga_oil::compose::get_preprocessor_data(source)
                .1
                .iter()
                .all(|import| composer.contains_module(&import.import))
        };
        let (path, source) =
            waiting.remove(waiting.iter().position(is_ready).expect("the imports form no cycle"));
        match composer.add_composable_module(ComposableModuleDescriptor {
            source,
            file_path: &path,
            ..Default::default()
        }) {
            Ok(module) => assert_eq!(module.name, path),
            Err(error) => panic!("{}", error.emit_to_string(&composer)),
        }
        // As a shader, all of it is validated; as an import, all of its names are.
        let names = source.lines().filter_map(|line| {
            line.split_once(' ').filter(|(word, _)| ["fn", "const", "struct"].contains(word))
        });
        let items = names
            .filter_map(|(_, rest)| rest.split([' ', '(', ':']).next().map(str::to_owned))
            .collect();
        let import = [naga_oil::compose::ImportDefinition { import: path.clone(), items }];
        for (source, additional_imports) in [(source, &[][..]), ("", &import)] {
            if let Err(error) = composer.make_naga_module(NagaModuleDescriptor {
                source,
                file_path: &path,
                additional_imports,
                ..Default::default()
            }) {
                panic!("{path}: {}", error.emit_to_string(&composer));
            }
        }
    }
}

#[test]
fn every_module_and_scene_checks_with_no_warning() {
    let sandbox = crate::support::Sandbox::new(&[]);
    let mut names: Vec<_> = halflight_shader_lib::modules().map(|(path, _)| path).collect();
    for scene in sandbox.json(&["list", "--json"]).as_array().unwrap() {
        let name = scene["name"].as_str().unwrap();
        for preset in scene["presets"].as_array().unwrap() {
            sandbox.ok(&["check", name, "--preset", preset.as_str().unwrap()]);
        }
        names.push(name.to_owned());
    }
    let call: Vec<_> =
        ["check", "--json"].into_iter().chain(names.iter().map(String::as_str)).collect();
    assert_eq!(sandbox.json(&call)["diagnostics"], serde_json::json!([]));
}
