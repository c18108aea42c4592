//! Writes tuned values into the `const` lines that they belong to.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::PathBuf;

use halflight_compiler::{Constant, Diagnostic, Origin, rewrite_value};
use halflight_project::{Rewrite, Scene, display};

use crate::{Failure, Job, Options, Workspace};

/// A file's bytes, and runs of them with their new text.
type Edited = (Vec<u8>, Vec<(Range<usize>, String)>);

/// All the files that change, none of them written yet.
pub struct Application {
    pub rewrites: Vec<Rewrite>,
    /// About presets that could not be read, and so keep no old value.
    pub warnings: Vec<Diagnostic>,
}

impl Application {
    /// Fails, naming each, if any of `constants` cannot be written. `preset` is the one that the
    /// values came from, which needs no old value kept.
    pub fn new(
        workspace: &Workspace,
        constants: &[&Constant],
        preset: Option<&str>,
    ) -> Result<Self, Failure> {
        let mut files: BTreeMap<PathBuf, Edited> = BTreeMap::new();
        let mut refusals = Vec::new();
        for constant in constants {
            let file = &constant.location.file;
            let on_disk = workspace
                .snapshot
                .on_disk(file)
                .filter(|(path, _)| workspace.scene.project.holds(path));
            let edits = match on_disk {
                _ if constant.origin == Origin::Uniform => {
                    Err("it is a uniform's field, which has no value in the source".to_owned())
                }
                _ if constant.default != constant.source => Err("the manifest sets it".to_owned()),
                None => Err(format!("{} is not one of the project's own files", file.name)),
                Some(on_disk) => {
                    rewrite_value(constant, &constant.value).map(|edits| (on_disk, edits))
                }
            };
            match edits {
                Ok(((path, bytes), edits)) => {
                    let mark = bytes.len() - file.text.len();
                    let shifted = edits
                        .into_iter()
                        .map(|(span, text)| (span.start + mark..span.end + mark, text));
                    files
                        .entry(path)
                        .or_insert_with(|| (bytes.to_vec(), Vec::new()))
                        .1
                        .extend(shifted);
                }
                Err(why) => refusals.push(
                    Diagnostic::error(format!("`{}` cannot be written: {why}", constant.key))
                        .at(constant.location.clone()),
                ),
            }
        }
        if !refusals.is_empty() {
            return Err(Failure(refusals));
        }
        let rewrite = |(path, (old, mut edits)): (PathBuf, Edited)| {
            let mut new = old.clone();
            edits.sort_by_key(|(span, _)| std::cmp::Reverse(span.start));
            edits.into_iter().for_each(|(span, text)| _ = new.splice(span, text.into_bytes()));
            Rewrite { path, old: Some(old), new }
        };
        let mut application =
            Self { rewrites: files.into_iter().map(rewrite).collect(), warnings: Vec::new() };

        let scene = &workspace.scene;
        application.pin(scene, constants, preset)?;
        let others = scene
            .project
            .scenes()
            .into_values()
            .filter_map(|manifest| Scene::at(&manifest, &[]).ok());
        for other in others.filter(|other| {
            other.presets.folder != scene.presets.folder && !other.presets.names().is_empty()
        }) {
            let catalogue = Job::new(other.clone(), &Options::default())?
                .build(None)
                .catalogue
                .unwrap_or_default();
            let is_shared = |constant: &&Constant| {
                catalogue.get(&constant.key).is_some_and(|theirs| {
                    theirs.location.file.name == constant.location.file.name
                        && theirs.default == theirs.source
                })
            };
            application.pin(
                &other,
                &constants.iter().copied().filter(is_shared).collect::<Vec<_>>(),
                None,
            )?;
        }
        Ok(application)
    }

    /// Gives the old values to those of a scene's presets that relied on them.
    fn pin(
        &mut self,
        scene: &Scene,
        constants: &[&Constant],
        except: Option<&str>,
    ) -> Result<(), Diagnostic> {
        let except = except.map(|name| scene.presets.locate(name)).transpose()?;
        for name in scene.presets.names() {
            let path = scene.presets.path(&name)?;
            let mut preset = match scene.presets.read(&name) {
                Ok(preset) => preset,
                Err(error) => {
                    self.warnings.push(
                        Diagnostic { severity: halflight_compiler::Severity::Warning, ..error }
                            .note("this preset is left as it is, and may change its look"),
                    );
                    continue;
                }
            };
            let relied_on = constants
                .iter()
                .filter(|constant| !preset.constants.keys().any(|name| constant.answers_to(name)));
            let pins: Vec<_> = relied_on
                .map(|constant| (constant.key.clone(), constant.shape.to_json(&constant.source)))
                .collect();
            if !pins.is_empty() && Some(&path) != except.as_ref() {
                preset.constants.extend(pins);
                self.rewrites.push(Rewrite {
                    old: std::fs::read(&path).ok(),
                    new: preset.to_text().into_bytes(),
                    path,
                });
            }
        }
        Ok(())
    }

    /// As a unified diff.
    pub fn diff(&self) -> String {
        let of_file = |rewrite: &Rewrite| {
            crate::capture::text_diff(
                &display(&rewrite.path),
                rewrite.old.as_deref().unwrap_or_default(),
                &rewrite.new,
            )
        };
        self.rewrites.iter().map(of_file).collect()
    }
}
