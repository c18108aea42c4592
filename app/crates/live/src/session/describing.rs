//! Puts what a build found into the outline that the window shows.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use halflight_compiler::SourceFile;
use halflight_plan::{Build, Plan, ResourceKind};

use super::builder::{Builder, REST};
use super::{Notice, Source, Target};

impl Builder {
    /// The lists of files are made anew only if the build `has_read` any, or may have.
    pub(super) fn describe(
        &mut self,
        build: Build,
        plan: Option<&Plan>,
        conflicts: &[PathBuf],
        has_read: bool,
        is_verified: bool,
    ) {
        if plan.is_some() || self.composing.is_none() {
            self.outline.composed =
                self.composing.as_ref().and_then(|pass| composed(&build, plan?, pass));
        }
        if let Some(catalogue) = build.catalogue {
            if plan.is_some() && is_verified && !catalogue.superseded.is_empty() {
                self.change(None, |tuning| {
                    catalogue.superseded.iter().for_each(|key| tuning.reset(key))
                });
                let names: Vec<_> =
                    catalogue.superseded.iter().filter_map(|key| key.rsplit("::").next()).collect();
                self.shared.notify(Notice::Undoable(format!(
                    "The file's value took over from the slider: {}",
                    names.join(", ")
                )));
            }
            self.history.current.settle(&catalogue);
            (self.outline.constants, self.outline.leftovers) =
                (catalogue.constants, catalogue.leftovers);
        }
        let has_unsaved = self.has_unsaved();
        let outline = &mut self.outline;
        if plan.is_some() || !build.switches.is_empty() {
            outline.switches = build.switches;
        }
        // The error of a file that is half written is not worth a flicker.
        if plan.is_some() || !self.watcher.is_save_under_way() {
            outline.diagnostics = build.diagnostics;
        } else {
            self.rest = Some(Instant::now() + REST);
        }
        if let Some(plan) = plan {
            outline.passes.clone_from(&plan.passes);

            outline.targets = targets(plan);
            outline.meshes = plan.meshes.iter().map(|mesh| mesh.name.clone()).collect();
            (outline.camera, outline.duration, outline.loop_budget) =
                (Some(plan.camera), plan.duration, plan.loop_budget);
            (outline.is_animated, outline.stand_ins) = (plan.is_animated(), build.stand_ins);
        }
        if has_read {
            outline.files = self.workspace.snapshot.file_names();
            let source = |(file, path): (&Arc<SourceFile>, Option<&PathBuf>)| {
                let has_draft = path.is_some_and(|path| self.drafts.contains_key(path));
                let has_conflict = path.is_some_and(|path| conflicts.contains(path));
                (
                    file.name.clone(),
                    Source { file: file.clone(), path: path.cloned(), has_draft, has_conflict },
                )
            };
            outline.sources = self.workspace.snapshot.texts().map(source).collect();
        }
        outline.replaced_modules.clone_from(self.workspace.snapshot.replaced_modules());
        outline.assets.clone_from(&self.history.current.assets);
        outline.preset.clone_from(&self.history.current.preset);
        outline.has_unsaved = has_unsaved;
        (outline.can_undo, outline.can_redo) = self.history.can_undo_and_redo();
    }
}

fn composed(build: &Build, plan: &Plan, name: &str) -> Option<Arc<SourceFile>> {
    let (pass, catalogue) = (plan.pass(name).ok()?, build.catalogue.as_ref()?);
    let stages = build.shaders.iter().zip(&build.entries).filter(|(_, (of, _))| *of == pass);
    let texts = stages.map(|(shader, (_, entry))| {
        format!("// ===== {:?} stage =====\n\n{}", entry.stage, shader.composed(entry, catalogue))
    });
    Some(SourceFile::new(name, "", false, &texts.collect::<Vec<_>>().join("\n")))
}

fn targets(plan: &Plan) -> Vec<Target> {
    let target = |(index, resource): (usize, &halflight_plan::Resource)| Target {
        name: resource.name.clone(),
        description: match &resource.kind {
            ResourceKind::Texture(texture) => texture.layout.to_string(),
            ResourceKind::Buffer { size } => format!("buffer, {size} bytes"),
        },
        layout: resource.texture().map(|texture| texture.layout),
        is_history: resource.is_history,
        is_output: index == plan.output,
    };
    plan.resources
        .iter()
        .enumerate()
        .filter(|(_, resource)| resource.is_listed())
        .map(target)
        .collect()
}
