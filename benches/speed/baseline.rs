//! The plain way to reload: compose the scene with a stock naga_oil `Composer`, and build every pipeline anew.

use std::collections::HashSet;

use halflight_plan::Build;
use naga_oil::compose::{ComposableModuleDescriptor, Composer, NagaModuleDescriptor};

/// One composer serves all shaders, and each file is composed once, with no defines. That is less
/// work than the scene needs, so the comparison favours this side.
pub fn compose(build: &Build) {
    let (mut composer, mut added) = (Composer::non_validating(), HashSet::new());
    for shader in &build.shaders {
        let (root, modules) = (shader.file(), shader.files().filter(|file| *file != shader.file()));
        for module in modules.filter(|module| added.insert((&module.name, false))) {
            let as_name = halflight_compiler::declared_import_path(&module.text)
                .or(Some(module.module.clone()));
            let module = ComposableModuleDescriptor {
                source: &module.text,
                file_path: &module.name,
                as_name,
                ..Default::default()
            };
            composer.add_composable_module(module).unwrap();
        }
        if added.insert((&root.name, true)) {
            let shader = NagaModuleDescriptor {
                source: &root.text,
                file_path: &root.name,
                ..Default::default()
            };
            // One that needs its defines stops early, which favours this side again.
            drop(composer.make_naga_module(shader));
        }
    }
}
