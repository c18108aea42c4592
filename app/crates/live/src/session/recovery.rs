//! What the builder does so that neither a lost device nor a crash costs more than a moment.

use std::fs::{File, TryLockError};
use std::path::{Path, PathBuf};

use halflight_project::{Scene, replace_file};
use halflight_renderer::{Gpu, Pipelines, describe};

use super::builder::Builder;
use super::{Cue, Notice, player};

/// A driver's cache only grows, so past this it starts again.
const MAX_STORED_BYTES: usize = 256 << 20;

/// A file that is there, and locked, while a scene is open. One that is there and free was left by a
/// run that died.
pub struct OpenMark {
    path: PathBuf,
    /// Each workbench that has the scene open has its own, and keeps its unsaved values under it.
    pub name: String,
    /// Whether the last run under that name died.
    has_died: bool,
    _lock: File,
}

impl OpenMark {
    /// Takes the first name that no other workbench holds.
    pub fn set(folder: &Path, scene: &Scene) -> Option<Self> {
        let (folder, identity) =
            (folder.join("open"), halflight_compiler::digest(&scene.presets.folder));
        std::fs::create_dir_all(&folder).ok()?;
        (1..).find_map(|nth| {
            let name = format!("{identity:016x}-{nth}");
            let path = folder.join(&name);
            let has_died = path.exists();
            match File::create(&path) {
                Ok(file) if matches!(file.try_lock(), Err(TryLockError::WouldBlock)) => None,
                file => Some(file.ok().map(|_lock| Self { path, name, has_died, _lock })),
            }
        })?
    }
}

impl Drop for OpenMark {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            // If it stays, the scene only opens paused once.
            let _ = std::fs::remove_file(&self.path);
        }
    }
}

/// With the driver's cache from the last run, if there is a `folder` to keep that in.
pub fn pipelines(gpu: &Gpu, folder: Option<&PathBuf>) -> Pipelines {
    let read =
        |folder: &PathBuf, name: &str| std::fs::read(folder.join("pipelines").join(name)).ok();
    folder.map_or_else(
        || Pipelines::new(gpu),
        |folder| {
            Pipelines::with_stored(gpu, |name| {
                read(folder, name).filter(|it| it.len() < MAX_STORED_BYTES)
            })
        },
    )
}

impl Builder {
    pub(super) fn pause_after_a_crash(&mut self) {
        if self.mark.as_ref().is_some_and(|mark| mark.has_died) {
            self.tell(player::Message::Cue(Cue::Play(false)));
            self.shared.notify(Notice::Failed(
                "The last run died while this scene was open, so it is paused".to_owned(),
            ));
        }
    }

    pub(super) fn store_pipelines(&mut self) {
        if let Some((folder, (name, bytes))) =
            self.options.state_folder.as_ref().zip(self.pipelines.to_store())
        {
            // Without it, the next start only takes longer.
            let _ = replace_file(&folder.join("pipelines").join(name), &bytes);
        }
    }

    /// If the device is lost, opens another. Files and values are not the device's, and stay.
    pub(super) fn renew_device(&mut self) {
        if !self.gpu.is_lost() {
            return;
        }
        let Some(gpu) = self.or_notice(
            Gpu::new(Some(&describe(&self.gpu.info)))
                .or_else(|_| Gpu::new(None))
                .map_err(Into::into),
        ) else {
            return;
        };
        self.pipelines = pipelines(&gpu, self.options.state_folder.as_ref());
        (self.verified, self.latest) = (None, None);
        self.rival.iter_mut().for_each(|rival| rival.is_outdated = true);
        self.tell(player::Message::Device(Box::new(gpu.clone())));
        self.gpu = gpu;
    }
}
