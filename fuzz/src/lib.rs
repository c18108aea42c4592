//! What the fuzz targets share.

use std::sync::Arc;

use halflight_compiler::{
    Catalogue, Compiler, Defines, Diagnostic, Import, Setting, Setup, Shader, SourceFile, Sources,
    Supplied,
};

/// libFuzzer stops at any panic. One of a dependency's counts only if nothing catches it.
pub fn allow_caught_panics_of_dependencies() {
    let stop = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if panic.location().is_none_or(|at| !at.file().contains("registry")) {
            stop(panic);
        }
    }));
}

struct NoImports;

impl Sources for NoImports {
    fn shader(
        &mut self,
        _: &Import,
        _: Option<&SourceFile>,
    ) -> Result<Option<Arc<SourceFile>>, String> {
        Ok(None)
    }

    fn modules(&mut self) -> Vec<String> {
        Vec::new()
    }
}

pub fn constants(
    compiler: &mut Compiler,
    file: &Arc<SourceFile>,
    settings: &[Setting],
) -> Result<(Shader, Catalogue), Diagnostic> {
    let shader = compiler.load(&mut NoImports, file, &Defines::new(), &Setup::default())?;
    let shaders = std::slice::from_ref(&shader);
    let catalogue = compiler.catalogue(&mut NoImports, shaders, &[], &Supplied::new(), settings)?;
    Ok((shader, catalogue))
}

/// Reads a model, with a palette beside it, and plays its animations.
pub fn model(name: &str, header: &[u8], rest: &[u8]) {
    let bytes = [header, rest].concat();
    let Ok(model) = halflight_project::decode_model(name, &bytes, &mut |_| Ok([7; 768].into()))
    else {
        return;
    };
    let geometry = &model.primitives[0].geometry;
    assert!(geometry.indices.iter().all(|&index| (index as usize) < geometry.vertices.len()));
    for animation in &model.animations {
        assert!(animation.channels.iter().all(|channel| channel.is_consistent()));
        animation.apply(animation.duration() * 0.7, &mut model.nodes.clone());
    }
    assert_eq!(model.at_rest().len(), geometry.vertices.len());
}
