//! The same shaders through a stock naga_oil `Composer`, for comparison.

use std::sync::Arc;

use halflight_compiler::SourceFile;
use halflight_plan::Build;
use naga_oil::compose::{ComposableModuleDescriptor, Composer, NagaModuleDescriptor};

/// Each pass's shaders, each after the modules that it imports.
pub struct Shaders(Vec<Vec<Arc<SourceFile>>>);

impl Shaders {
    pub fn of(build: &Build) -> Self {
        Self(build.shaders.iter().map(|shader| shader.files().cloned().collect()).collect())
    }

    /// One composer serves all shaders, and each is composed with no defines only: less work than
    /// the scene needs, so the comparison favours this side.
    pub fn compose(&self) {
        let mut composer = Composer::default();
        let mut added = std::collections::HashSet::new();
        for (_, modules) in self.0.iter().filter_map(|files| files.split_last()) {
            for module in modules.iter().filter(|module| added.insert(&module.name)) {
                let as_name = halflight_compiler::declared_import_path(&module.text)
                    .or(Some(module.module.clone()));
                composer
                    .add_composable_module(ComposableModuleDescriptor {
                        source: &module.text,
                        file_path: &module.name,
                        as_name,
                        ..Default::default()
                    })
                    .unwrap();
            }
        }
        for root in
            self.0.iter().filter_map(|files| files.last()).filter(|root| added.insert(&root.name))
        {
            if let Err(error) = composer.make_naga_module(NagaModuleDescriptor {
                source: &root.text,
                file_path: &root.name,
                ..Default::default()
            }) {
                panic!("{}", error.emit_to_string(&composer));
            }
        }
    }
}
