//! Finds the file that an import means.

use std::sync::Arc;

use halflight_compiler::{Import, SourceFile, Sources, declared_import_path};

use super::Snapshot;
use crate::paths::sibling;
use crate::root::{Index, Root, package};

/// How many entries of a folder tree are searched for a `#define_import_path`: at first, and when
/// an import is found nowhere else.
const QUICK_SEARCH: usize = 2_000;
const FULL_SEARCH: usize = 200_000;

impl Snapshot {
    fn index(&mut self, root: usize, budget: usize) -> &Index {
        let kept = self.indexes[root]
            .take()
            .filter(|(index, searched)| index.is_complete || *searched >= budget);
        &self.indexes[root]
            .insert(kept.unwrap_or_else(|| (self.roots[root].index(budget), budget)))
            .0
    }

    fn declaring(
        &mut self,
        root: usize,
        module: &str,
        budget: usize,
    ) -> Result<Option<Arc<SourceFile>>, String> {
        let index = self.index(root, budget);
        let (declared, path) =
            (index.declared.get(module).cloned(), index.placed.get(module).cloned());
        let Some(found) = declared.clone().or(path) else { return Ok(None) };
        self.has_searched = true;
        let file = self.text(&(root, found))?;
        Ok(file.filter(|file| {
            declared.is_none() || declared_import_path(&file.text).as_deref() == Some(module)
        }))
    }

    fn module(&mut self, module: &str) -> Result<Option<Arc<SourceFile>>, String> {
        let found = self.found.get(module).cloned().map_or_else(|| self.search(module), Ok)?;
        self.found.insert(module.to_owned(), found.clone());
        Ok(found)
    }

    fn search(&mut self, module: &str) -> Result<Option<Arc<SourceFile>>, String> {
        let [path, wesl] =
            ["wgsl", "wesl"].map(|extension| format!("{}.{extension}", module.replace("::", "/")));
        for budget in [QUICK_SEARCH, FULL_SEARCH] {
            for root in 0..self.roots.len() {
                let found = self.text(&(root, path.clone())).transpose();
                let found =
                    found.or_else(|| self.text(&(root, wesl.clone())).transpose()).transpose()?;
                let Some(file) = found
                    .map_or_else(|| self.declaring(root, module, budget), |file| Ok(Some(file)))?
                else {
                    continue;
                };
                if matches!(self.roots[root], Root::Disk(_))
                    && halflight_shader_lib::file(&path).is_some()
                {
                    self.replaced.insert(module.to_owned(), file.name.clone());
                }
                return Ok(Some(file));
            }
        }
        self.has_searched = true;
        Ok(None)
    }
}

impl Sources for Snapshot {
    fn shader(
        &mut self,
        import: &Import,
        importer: Option<&SourceFile>,
    ) -> Result<Option<Arc<SourceFile>>, String> {
        let home = importer.and_then(|importer| self.homes.get(&importer.name));
        let path = match import {
            Import::Module(module) => {
                // WESL's `package` is the importer's crate, or else any of the roots.

                let rest =
                    module.strip_prefix("package::").or((module == "package").then_some(module));
                let within = |rest| {
                    package(&home.map(|(root, path)| self.roots[*root].place(path))?)
                        .map(|(name, ..)| format!("{name}::{rest}"))
                };
                let in_crate =
                    rest.and_then(within).map(|module| self.module(&module)).transpose()?.flatten();
                return in_crate
                    .map_or_else(|| self.module(rest.unwrap_or(module)), |file| Ok(Some(file)));
            }
            Import::File(path) => path,
        };
        let beside = home.map(|(root, importer)| (*root, sibling(importer, path)));
        for key in beside
            .into_iter()
            .chain((0..self.roots.len()).map(|root| (root, sibling("file", path))))
        {
            if let Some(file) = self.text(&key)? {
                return Ok(Some(file));
            }
        }
        Ok(None)
    }

    fn modules(&mut self) -> Vec<String> {
        let roots = 0..self.roots.len();
        let of_root = |root| {
            let index = self.index(root, QUICK_SEARCH);
            index.placed.keys().chain(index.declared.keys()).cloned().collect::<Vec<_>>()
        };
        roots.flat_map(of_root).collect()
    }
}
