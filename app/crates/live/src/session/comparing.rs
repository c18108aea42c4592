//! The builder's work on a second set of values, shown beside the first.

use halflight_compiler::{Catalogue, Mode};
use halflight_plan::{Request, SceneSwitch};

use super::builder::Builder;
use super::tuning::Tuning;
use super::{Notice, player};

/// What the present values are compared with.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reference {
    /// `None` for the scene's own values.
    Preset(Option<String>),
    /// The values before the last change.
    Before,
}

/// As the panel lists it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Contrast {
    pub title: String,
    /// Each name, with the reference's value and the present one.
    pub differences: Vec<[String; 3]>,
}

pub struct Rival {
    title: String,
    tuning: Tuning,
    /// The files and the size have changed since it was built.
    pub is_outdated: bool,
    catalogue: Catalogue,
    switches: Vec<SceneSwitch>,
}

impl Builder {
    pub(super) fn compare_with(&mut self, reference: Option<Reference>) {
        let chosen = match reference {
            None => None,
            Some(Reference::Before) => Some(("Before".to_owned(), self.history.before().clone())),
            Some(Reference::Preset(None)) => Some(("No preset".to_owned(), Tuning::default())),
            Some(Reference::Preset(Some(name))) => self
                .or_notice(self.workspace.scene.presets.load(&name))
                .map(|preset| (name, Tuning::new(None, &preset))),
        };
        self.rival = chosen.map(|(title, tuning)| Rival {
            title,
            tuning,
            is_outdated: true,
            catalogue: Catalogue::default(),
            switches: Vec::new(),
        });
        self.tell(player::Message::Rival(None));
    }

    /// Builds the reference if it must be. It goes before the main build, which then decides what
    /// is watched.
    pub(super) fn build_rival(&mut self) {
        let base = self.request(Mode::Live, true);
        let Some(rival) = self.rival.as_mut().filter(|rival| rival.is_outdated) else { return };
        let is_first = rival.catalogue.constants.is_empty();
        let Tuning { mut settings, defines, assets, passes, .. } = rival.tuning.clone();
        settings.iter_mut().for_each(|setting| setting.over = None);
        let mut build = self.workspace.build_aside(&Request {
            settings,
            defines,
            assets,
            pass_modes: passes,
            probe: None,
            ..base
        });
        (rival.is_outdated, rival.switches) = (false, build.switches);
        rival.catalogue = build.catalogue.unwrap_or_else(|| std::mem::take(&mut rival.catalogue));
        match build.plan.take().map(|plan| self.pipelines.prepare(plan)) {
            Some(Ok(prepared)) => self.tell(player::Message::Rival(Some(prepared))),
            Some(Err(error)) => self.shared.notify(Notice::failed(&[error.into()])),
            None if is_first => self.shared.notify(Notice::failed(&build.diagnostics)),
            None => {}
        }
    }

    pub(super) fn contrast(&self) -> Option<Contrast> {
        let (rival, outline) = (self.rival.as_ref()?, &self.outline);
        let mut differences = Vec::new();
        for ours in outline.constants.iter().filter(|constant| constant.is_editable()) {
            let theirs = rival.catalogue.get(&ours.key).filter(|theirs| theirs.value != ours.value);
            differences.extend(theirs.map(|theirs| {
                [
                    ours.name.clone(),
                    theirs.shape.to_json(&theirs.value).to_string(),
                    ours.shape.to_json(&ours.value).to_string(),
                ]
            }));
        }
        for ours in &outline.switches {
            let theirs = rival
                .switches
                .iter()
                .find(|theirs| theirs.name == ours.name && theirs.value != ours.value);
            differences.extend(theirs.map(|theirs| {
                [
                    ours.name.clone(),
                    serde_json::json!(theirs.value).to_string(),
                    serde_json::json!(ours.value).to_string(),
                ]
            }));
        }
        let assets = [&rival.tuning.assets, &self.history.current.assets];
        let names: std::collections::BTreeSet<_> = assets
            .iter()
            .flat_map(|assets| assets.keys())
            .filter(|&name| assets[0].get(name) != assets[1].get(name))
            .collect();
        let file = |side: usize, name| {
            assets[side]
                .get(name)
                .map_or("the scene's", |path| path.rsplit('/').next().unwrap_or(path))
                .to_owned()
        };
        differences
            .extend(names.into_iter().map(|name| [name.clone(), file(0, name), file(1, name)]));
        Some(Contrast { title: rival.title.clone(), differences })
    }
}
