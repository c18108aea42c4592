//! The values that the user has changed, their undo history, and their copy on disk.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use halflight_compiler::{Catalogue, Defines, Diagnostic, Given, Layer, Setting};
use halflight_project::{Preset, replace_file};
use serde::{Deserialize, Serialize};

use super::drafts::Drafts;
use super::recovery::OpenMark;

const MAX_UNDO: usize = 500;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tuning {
    /// The preset that these began as.
    pub preset: Option<String>,
    pub settings: Vec<Setting>,
    pub defines: Defines,
    pub assets: BTreeMap<String, String>,
    pub passes: halflight_plan::PassModes,
}

impl Tuning {
    pub fn new(name: Option<String>, preset: &Preset) -> Self {
        Self {
            preset: name,
            settings: preset.settings(Layer::Window),
            defines: preset.defines.clone(),
            assets: preset.assets.clone(),
            passes: preset.passes.clone(),
        }
    }

    pub fn reset(&mut self, name: &str) {
        self.settings.retain(|setting| setting.name != name);
    }

    /// Puts each value that fits a constant under that constant's key, as the type holds it, and
    /// notes what the source says just now, so that an edit there can take over.
    pub fn settle(&mut self, catalogue: &Catalogue) {
        let mut seen = BTreeSet::new();
        for mut setting in std::mem::take(&mut self.settings).into_iter().rev() {
            let fits = !catalogue.leftovers.contains(&setting.name);
            if let Some((constant, value)) = catalogue
                .find(&setting.name)
                .ok()
                .filter(|_| fits)
                .and_then(|c| Some((c, c.read(&setting.value).ok()?)))
            {
                setting.name.clone_from(&constant.key);
                setting.value = Given::Json(constant.shape.to_json(&value));
                setting.over.get_or_insert_with(|| constant.source.clone());
            }
            self.settings.extend(seen.insert(setting.name.clone()).then_some(setting));
        }
        self.settings.reverse();
    }

    pub fn to_preset(&self) -> Preset {
        let entry = |setting: &Setting| (setting.name.clone(), setting.value.to_json());
        let constants = self.settings.iter().map(entry).collect();
        Preset {
            constants,
            defines: self.defines.clone(),
            assets: self.assets.clone(),
            passes: self.passes.clone(),
            ..Preset::default()
        }
    }
}

#[derive(Default)]
pub struct History {
    pub current: Tuning,
    undo: Vec<Tuning>,
    redo: Vec<Tuning>,
    gesture: Option<u64>,
}

impl History {
    pub fn new(current: Tuning) -> Self {
        Self { current, ..Self::default() }
    }

    /// Makes a change that can be undone. Those of one `gesture` are undone together.
    pub fn change(&mut self, gesture: Option<u64>, change: impl FnOnce(&mut Tuning)) {
        let before = self.current.clone();
        change(&mut self.current);
        if self.current != before
            && (std::mem::replace(&mut self.gesture, gesture) != gesture || gesture.is_none())
        {
            self.undo.push(before);
            self.undo.drain(..self.undo.len().saturating_sub(MAX_UNDO));
            self.redo.clear();
        }
    }

    /// The values that an undo would bring back.
    pub fn before(&self) -> &Tuning {
        self.undo.last().unwrap_or(&self.current)
    }

    pub fn can_undo_and_redo(&self) -> (bool, bool) {
        (!self.undo.is_empty(), !self.redo.is_empty())
    }

    pub fn go(&mut self, back: bool) {
        let (from, to) =
            if back { (&mut self.undo, &mut self.redo) } else { (&mut self.redo, &mut self.undo) };
        if let Some(mut tuning) = from.pop() {
            // The user has asked for these values, whatever the source has become.
            tuning.settings.iter_mut().for_each(|setting| setting.over = None);
            to.push(std::mem::replace(&mut self.current, tuning));
            self.gesture = None;
        }
    }
}

/// What survives a restart. It is the window's alone: no command reads it.
#[derive(Default, Serialize, Deserialize)]
pub struct Unsaved {
    pub preset: Option<String>,
    /// `None` where they are just the preset's.
    values: Option<Preset>,
    /// By key, what the source said under each value.
    over: BTreeMap<String, Vec<f64>>,
    pub pins: BTreeSet<String>,
    #[serde(default)]
    pub drafts: Drafts,
}

impl Unsaved {
    fn path(folder: &Path, mark: &OpenMark) -> PathBuf {
        folder.join("unsaved").join(format!("{}.json", mark.name))
    }

    pub fn load(folder: &Path, mark: &OpenMark) -> Self {
        std::fs::read(Self::path(folder, mark))
            .ok()
            .and_then(|bytes| serde_json::from_slice(&bytes).ok())
            .unwrap_or_default()
    }

    /// The values that were never saved, if there were any.
    pub fn tuning(&self) -> Option<Tuning> {
        let mut tuning = Tuning::new(self.preset.clone(), self.values.as_ref()?);
        tuning
            .settings
            .iter_mut()
            .for_each(|setting| setting.over = self.over.get(&setting.name).cloned());
        Some(tuning)
    }

    pub fn store(
        folder: &Path,
        mark: &OpenMark,
        unsaved: Option<&Tuning>,
        pins: &BTreeSet<String>,
        drafts: &Drafts,
    ) -> Result<(), Diagnostic> {
        let settings = unsaved.iter().flat_map(|tuning| &tuning.settings);
        let stored = Self {
            preset: unsaved.and_then(|tuning| tuning.preset.clone()),
            values: unsaved.map(Tuning::to_preset),
            over: settings
                .filter_map(|setting| Some((setting.name.clone(), setting.over.clone()?)))
                .collect(),
            pins: pins.clone(),
            drafts: drafts.clone(),
        };
        replace_file(&Self::path(folder, mark), serde_json::json!(stored).to_string().as_bytes())
    }
}
