//! A scene with its files and all that has been compiled from them.

use std::sync::Arc;

use halflight_compiler::{Compiler, SourceFile};
use halflight_plan::{Build, Request};
use halflight_project::{Scene, Snapshot, WatchList};

pub struct Workspace {
    pub scene: Scene,
    pub snapshot: Snapshot,
    compiler: Compiler,
    /// For a second set of values, so that neither build spoils the other's caches.
    aside: Compiler,
}

/// A panic, in naga or naga_oil or here, fails the build. Nothing that the compiler kept is trusted then.
fn guarded(compiler: &mut Compiler, build: impl FnOnce(&mut Compiler) -> Build) -> Build {
    halflight_compiler::survive(|| build(compiler)).unwrap_or_else(|error| {
        *compiler = Compiler::default();
        Build::failed(error)
    })
}

impl Workspace {
    pub fn new(scene: Scene) -> Self {
        Self {
            snapshot: Snapshot::new(&scene),
            scene,
            compiler: Compiler::default(),
            aside: Compiler::default(),
        }
    }

    pub fn build(&mut self, request: &Request) -> Build {
        self.build_with(request, None)
    }

    pub(crate) fn build_with(
        &mut self,
        request: &Request,
        epilogue: Option<Arc<SourceFile>>,
    ) -> Build {
        let mut source = match self.snapshot.begin(&request.assets) {
            Ok(source) => source,
            Err(error) => return Build::failed(error),
        };
        source.epilogue = epilogue;
        let build = guarded(&mut self.compiler, |compiler| {
            halflight_plan::build(compiler, &mut self.snapshot, &source, request)
        });
        if build.plan.is_some() {
            self.snapshot.drop_unused();
        }
        build
    }

    pub(crate) fn build_aside(&mut self, request: &Request) -> Build {
        let source = self.snapshot.begin(&request.assets);
        source.map_or_else(Build::failed, |source| {
            guarded(&mut self.aside, |compiler| {
                halflight_plan::build(compiler, &mut self.snapshot, &source, request)
            })
        })
    }

    /// Compiles one file by itself.
    pub(crate) fn check_module(&mut self, file: &Arc<SourceFile>, request: &Request) -> Build {
        guarded(&mut self.compiler, |compiler| {
            halflight_plan::check_module(compiler, &mut self.snapshot, file, request)
        })
    }

    /// The scene's files, and the project's own.
    pub(crate) fn watch_list(&self) -> WatchList {
        let mut list = self.snapshot.watch_list();
        list.files.extend(self.scene.project.marker.clone());
        list
    }
}
