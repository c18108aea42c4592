//! A scene with its files and all that has been compiled from them.

use std::sync::Arc;

use halflight_compiler::SourceFile;
use halflight_plan::{Build, Memory, Request};
use halflight_project::{Scene, Snapshot, WatchList};

pub struct Workspace {
    pub scene: Scene,
    pub snapshot: Snapshot,
    memory: Memory,
    /// For a second set of values, so that neither build spoils the other's caches.
    aside: Memory,
}

/// A panic, in naga or naga_oil or here, fails the build. Nothing that was kept is trusted then.
fn guarded(memory: &mut Memory, build: impl FnOnce(&mut Memory) -> Build) -> Build {
    halflight_compiler::survive(|| build(memory)).unwrap_or_else(|error| {
        *memory = Memory::default();
        Build::failed(error)
    })
}

impl Workspace {
    pub fn new(scene: Scene) -> Self {
        Self {
            snapshot: Snapshot::new(&scene),
            scene,
            memory: Memory::default(),
            aside: Memory::default(),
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
        let build = guarded(&mut self.memory, |memory| {
            halflight_plan::build(memory, &mut self.snapshot, &source, request)
        });
        if build.plan.is_some() {
            self.snapshot.drop_unused();
        }
        build
    }

    pub(crate) fn build_aside(&mut self, request: &Request) -> Build {
        let source = self.snapshot.begin(&request.assets);
        source.map_or_else(Build::failed, |source| {
            guarded(&mut self.aside, |memory| {
                halflight_plan::build(memory, &mut self.snapshot, &source, request)
            })
        })
    }

    /// Compiles one file by itself.
    pub(crate) fn check_module(&mut self, file: &Arc<SourceFile>, request: &Request) -> Build {
        guarded(&mut self.memory, |memory| {
            halflight_plan::check_module(memory, &mut self.snapshot, file, request)
        })
    }

    /// The scene's files, and the project's own.
    pub(crate) fn watch_list(&self) -> WatchList {
        let mut list = self.snapshot.watch_list();
        list.files.extend(self.scene.project.marker.clone());
        list
    }
}
