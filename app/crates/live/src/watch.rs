//! Notices when files have been saved.
//!
//! A save is acted on the moment that it is known to be complete: when the writer closes the file,
//! or renames it into place. Only a change that nothing completes, such as a file that is deleted
//! or held open, waits, and then for [`GRACE`].

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::time::{Duration, Instant};

use halflight_project::WatchList;
use notify::event::{AccessKind, AccessMode, CreateKind, ModifyKind, RenameMode};
use notify::{Event, EventKind, RecursiveMode, Watcher as _};

const GRACE: Duration = Duration::from_millis(150);
/// How often the files are read again where the system cannot watch them.
const POLL: Duration = Duration::from_millis(250);
/// Whether the system says when a writer has closed a file.
const REPORTS_CLOSE: bool = cfg!(target_os = "linux");

pub(crate) type FileEvent = notify::Result<Event>;

pub(crate) struct Watcher {
    inner: Option<notify::RecommendedWatcher>,
    list: WatchList,
    watched: BTreeSet<PathBuf>,
    /// When each changed path is to be read.
    due: BTreeMap<PathBuf, Instant>,
    /// Set while some folder cannot be watched.
    next_poll: Option<Instant>,
    /// When each folder that has lost a file is to be watched afresh. The removal of the folder
    /// itself is not reported while any process is in it.
    in_doubt: BTreeMap<PathBuf, Instant>,
}

impl Watcher {
    /// `send` must get each event to [`Self::note`].
    pub fn new(send: impl Fn(FileEvent) + Send + 'static) -> Self {
        let filter = move |event: FileEvent| {
            let is_read = |event: &Event| matches!(event.kind, EventKind::Access(kind) if kind != AccessKind::Close(AccessMode::Write));
            if !event.as_ref().is_ok_and(is_read) {
                send(event);
            }
        };
        Self {
            inner: notify::recommended_watcher(filter).ok(),
            list: WatchList::default(),
            watched: BTreeSet::new(),
            due: BTreeMap::new(),
            next_poll: None,
            in_doubt: BTreeMap::new(),
        }
    }

    pub fn follow(&mut self, list: WatchList) {
        let nearest =
            |path: &Path| path.ancestors().find(|folder| folder.is_dir()).map(Path::to_owned);
        let parents: BTreeSet<_> = list
            .files
            .iter()
            .filter_map(|file| file.parent())
            .chain(list.folders.iter().map(PathBuf::as_path))
            .collect();
        let wanted: BTreeSet<_> = parents.into_iter().filter_map(nearest).collect();
        self.watched.clone().difference(&wanted).for_each(|folder| self.unwatch(folder));
        let mut is_blind = false;
        for folder in wanted.difference(&self.watched.clone()) {
            if self
                .inner
                .as_mut()
                .is_some_and(|inner| inner.watch(folder, RecursiveMode::NonRecursive).is_ok())
            {
                self.watched.insert(folder.clone());
                // A file may have changed between being read and being watched.
                let inside = list.files.iter().filter(|file| file.starts_with(folder));
                inside
                    .for_each(|file| _ = self.due.entry(file.clone()).or_insert_with(Instant::now));
            } else {
                is_blind = true;
            }
        }
        self.next_poll = is_blind.then(|| self.next_poll.unwrap_or_else(|| Instant::now() + POLL));
        self.list = list;
    }

    fn unwatch(&mut self, folder: &Path) {
        if let (true, Some(inner)) = (self.watched.remove(folder), &mut self.inner) {
            // It fails where the folder is gone, and then the watch is gone too.
            let _ = inner.unwatch(folder);
        }
    }

    pub fn note(&mut self, event: FileEvent) {
        let now = Instant::now();
        let Some(event) = event.ok().filter(|event| !event.need_rescan()) else {
            return self.due.extend(self.list.files.iter().map(|file| (file.clone(), now)));
        };
        for (index, path) in event.paths.into_iter().enumerate() {
            let is_gone = match event.kind {
                EventKind::Modify(ModifyKind::Name(RenameMode::Both)) => index == 0,
                EventKind::Modify(ModifyKind::Name(mode)) => {
                    mode != RenameMode::To && !path.exists() || mode == RenameMode::From
                }
                kind => kind.is_remove(),
            };
            let is_complete = match event.kind {
                EventKind::Access(_)
                | EventKind::Create(CreateKind::Folder)
                | EventKind::Modify(ModifyKind::Name(_)) => true,
                _ => !REPORTS_CLOSE,
            };
            if is_gone {
                // A watch follows the folder, not its name.
                let below: Vec<_> = self
                    .watched
                    .iter()
                    .filter(|folder| folder.starts_with(&path))
                    .cloned()
                    .collect();
                below.iter().for_each(|folder| self.unwatch(folder));
            }
            if let Some(folder) = path.parent().filter(|_| event.kind.is_remove()) {
                self.in_doubt.insert(folder.to_owned(), now + GRACE);
            }
            self.due.insert(path, if is_complete && !is_gone { now } else { now + GRACE });
        }
    }

    /// When [`Self::take_due`] will next give something.
    pub fn deadline(&self) -> Option<Instant> {
        self.due.values().chain(self.in_doubt.values()).copied().chain(self.next_poll).min()
    }

    /// Whether one of the files is in the middle of being saved.
    pub fn is_save_under_way(&self) -> bool {
        self.due.iter().any(|(path, due)| *due > Instant::now() && self.list.files.contains(path))
    }

    pub fn take_due(&mut self) -> BTreeSet<PathBuf> {
        let doubted = Vec::from_iter(self.in_doubt.extract_if(.., |_, due| *due <= Instant::now()));
        if !doubted.is_empty() {
            doubted.iter().for_each(|(folder, _)| self.unwatch(folder));
            let list = std::mem::take(&mut self.list);
            self.follow(list);
        }
        let now = Instant::now();
        let mut paths: BTreeSet<_> =
            self.due.extract_if(.., |_, due| *due <= now).map(|(path, _)| path).collect();
        if self.next_poll.take_if(|poll| *poll <= now).is_some() {
            paths.extend(self.list.files.iter().cloned());
            self.next_poll = Some(now + POLL);
        }
        paths
    }
}

/// Waits for the next message until `deadline`, then takes all that are there.
pub(crate) fn receive<T>(receiver: &mpsc::Receiver<T>, deadline: Option<Instant>) -> Vec<T> {
    let first = match deadline {
        Some(deadline) => {
            receiver.recv_timeout(deadline.saturating_duration_since(Instant::now())).ok()
        }
        None => receiver.recv().ok(),
    };
    first.into_iter().chain(receiver.try_iter()).collect()
}

/// Lets a command wait for a save.
pub struct Changes {
    watcher: Watcher,
    events: mpsc::Receiver<FileEvent>,
}

impl Default for Changes {
    fn default() -> Self {
        let (sender, events) = mpsc::channel();
        Self { watcher: Watcher::new(move |event| drop(sender.send(event))), events }
    }
}

impl Changes {
    /// The paths in or beside `list` that have been saved, as soon as there are any.
    pub(crate) fn wait(&mut self, list: WatchList) -> BTreeSet<PathBuf> {
        self.watcher.follow(list);
        loop {
            receive(&self.events, self.watcher.deadline())
                .into_iter()
                .for_each(|event| self.watcher.note(event));
            let due = self.watcher.take_due();
            if !due.is_empty() {
                return due;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn where_no_folder_can_be_watched_the_files_are_read_again_and_again() {
        let file = std::env::temp_dir().join("a.wgsl");
        let mut watcher = Watcher { inner: None, ..Watcher::new(drop) };
        watcher.follow(WatchList { files: [file.clone()].into(), ..WatchList::default() });
        for _ in 0..2 {
            assert!(watcher.take_due().is_empty());
            std::thread::sleep(
                watcher.deadline().unwrap().saturating_duration_since(Instant::now()),
            );
            assert_eq!(watcher.take_due(), [file.clone()].into());
        }
    }
}
