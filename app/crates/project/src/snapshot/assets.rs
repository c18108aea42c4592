//! A snapshot's images and models, each decoded once.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use halflight_compiler::{Diagnostic, digest};
use halflight_plan::Files;
use halflight_plan::asset::{Image, Model};
use halflight_plan::manifest::BuiltInShape;

use super::{Key, Mark, Snapshot};
use crate::paths::{common_folder, sibling};
use crate::{images, model};

type Copies = Vec<(PathBuf, Arc<[u8]>)>;

/// Something decoded from files, and which ones.
pub(super) struct Decoded<T> {
    result: Result<Arc<T>, String>,
    pub from: Vec<Key>,
}

impl Snapshot {
    /// An asset and the files that it refers to, under a folder that is named for their contents.
    /// Gives the asset's own place there, and all the files.
    pub fn copy_of_asset(&mut self, asset: &str) -> Result<(PathBuf, Copies), Diagnostic> {
        let keys = match crate::is_model(asset) {
            true => self.model(asset).map(|_| self.models[asset].from.clone()),
            false => self.image(asset).map(|_| self.images[asset].from.clone()),
        };
        let read = |key: Key| Some((self.entry(&key).contents.clone().ok()??, key.1));
        let (contents, paths): (Vec<_>, Vec<_>) =
            keys.map_err(Diagnostic::error)?.into_iter().filter_map(read).unzip();
        let top = common_folder(paths.iter().map(String::as_str)).unwrap_or(Path::new(""));
        let folder = PathBuf::from(format!("assets/{:08x}", digest(&contents) >> 32));
        let inside =
            |path: &str| folder.join(Path::new(path).strip_prefix(top).unwrap_or(Path::new("")));
        Ok((inside(asset), paths.iter().map(|path| inside(path)).zip(contents).collect()))
    }

    /// Decodes the file at `path`, which may ask for others by their paths from its own folder.
    fn decode<T>(
        &mut self,
        path: &str,
        decode: impl FnOnce(&[u8], &mut model::Reader) -> Result<T, String>,
    ) -> Decoded<T> {
        let mut from = Vec::new();
        let root = self.root_of_asset(path);
        let name = self.name(root, path);
        let mut read = |relative: Option<&str>| {
            let key = (root, relative.map_or(path.to_owned(), |relative| sibling(path, relative)));
            let contents = self.entry(&key).contents.clone();
            let missing = format!("{} does not exist", self.name(root, &key.1));
            from.push(key);
            contents?.ok_or(missing)
        };
        let result = read(None).and_then(|bytes| {
            decode(&bytes, &mut |relative| read(Some(relative)))
                .map_err(|why| format!("{name}: {why}"))
        });
        Decoded { result: result.map(Arc::new), from }
    }

    fn reuse<T>(&mut self, decoded: &Decoded<T>) -> Result<Arc<T>, String> {
        decoded.from.iter().for_each(|key| _ = self.entry(key));
        decoded.result.clone()
    }
}

impl Files for Snapshot {
    fn image(&mut self, path: &str) -> Result<Arc<Image>, String> {
        let decoded = self
            .images
            .remove(path)
            .unwrap_or_else(|| self.decode(path, |bytes, _| images::decode(bytes)));
        let image = self.reuse(&decoded);
        self.images.insert(path.to_owned(), decoded);
        image
    }

    fn model(&mut self, path: &str) -> Result<Arc<Model>, String> {
        let decoded = self.models.remove(path).unwrap_or_else(|| {
            self.decode(path, |bytes, read| {
                let mut digests = vec![digest(bytes)];
                let model = model::decode(path, bytes, &mut |path| {
                    read(path).inspect(|bytes| digests.push(digest(bytes)))
                })?;
                Ok(Model { digest: digest(&digests), ..model })
            })
        });
        let model = self.reuse(&decoded);
        self.models.insert(path.to_owned(), decoded);
        model
    }

    fn shape(&mut self, shape: BuiltInShape, segments: u32) -> Arc<Model> {
        let (model, is_used) = self
            .shapes
            .entry((shape, segments))
            .or_insert_with(|| (Arc::new(shape.model(segments)), true));
        *is_used = true;
        model.clone()
    }

    fn mark(&mut self) -> u64 {
        let asked =
            self.entries.iter().filter(|(_, entry)| entry.is_used).map(|(key, _)| key.clone());
        let (replaced, has_searched) = (self.replaced.clone(), self.has_searched);
        self.mark = Mark {
            number: self.mark.number + 1,
            asked: asked.collect(),
            replaced,
            has_searched,
            edited: Some(BTreeSet::new()),
        };
        self.mark.number
    }

    fn edited_since(&self, mark: u64) -> Option<BTreeSet<String>> {
        self.mark.edited.clone().filter(|_| self.mark.number == mark)
    }

    fn ask_again(&mut self) {
        self.entries
            .iter_mut()
            .for_each(|(key, entry)| entry.is_used |= self.mark.asked.contains(key));
        self.replaced.clone_from(&self.mark.replaced);
        self.has_searched = self.mark.has_searched;
    }
}
