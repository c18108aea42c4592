//! A shader with everything that it imports, and what each name in it refers to.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use super::items::{Item, ItemKind};
use super::module::{Module, relevant_defines};
use super::references::Reference;
use super::scan::Scan;
use crate::compiler::Cache;
use crate::{Defines, Diagnostic, Import, Location, SourceFile, Sources, did_you_mean};

/// The longest chain of imports. Loading recurses along it.
const MAX_IMPORT_DEPTH: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ItemId {
    pub module: usize,
    pub item: usize,
}

type Links = Vec<(Reference, ItemId)>;

#[derive(Debug)]
pub struct Unit {
    /// Each comes after those that it imports; the shader itself is last.
    pub modules: Vec<Arc<Module>>,
    pub digest: u64,
    /// By module and item, its references to other items.
    links: Vec<Vec<Links>>,
}

/// What loading keeps from one build to the next.
#[derive(Default)]
pub struct Loader {
    scans: Cache<Result<Arc<Scan>, Diagnostic>>,
    modules: Cache<Result<Arc<Prepared>, Diagnostic>>,
    units: Cache<Result<Arc<Unit>, Diagnostic>>,
}

/// A module, and the first token that uses each of its imports.
struct Prepared {
    module: Arc<Module>,
    imports: BTreeMap<Import, usize>,
}

/// The modules of one unit, as they are found.
struct Walk<'a> {
    sources: &'a mut dyn Sources,
    defines: Defines,
    chain: Vec<String>,
    indices: HashMap<String, usize>,
    modules: Vec<Arc<Module>>,
    imports: Vec<BTreeMap<Import, usize>>,
}

impl Loader {
    pub fn sweep(&mut self) {
        self.scans.sweep();
        self.modules.sweep();
        self.units.sweep();
    }

    pub fn scan(&mut self, file: &Arc<SourceFile>) -> Result<Arc<Scan>, Diagnostic> {
        self.scans.get(file.digest, || Scan::new(file).map(Arc::new)).clone()
    }

    pub fn load(
        &mut self,
        sources: &mut dyn Sources,
        root: &Arc<SourceFile>,
        defines: &Defines,
    ) -> Result<Arc<Unit>, Diagnostic> {
        let mut all = self.scan(root)?.defines.clone();
        all.extend(defines.clone());
        let mut walk = Walk {
            sources,
            defines: all,
            chain: Vec::new(),
            indices: HashMap::new(),
            modules: Vec::new(),
            imports: Vec::new(),
        };
        self.visit(&mut walk, root)?;
        let digests: Vec<_> = walk.modules.iter().map(|module| module.digest).collect();
        let digest = crate::digest(&(digests, &walk.imports));
        let resolve = || Unit::resolve(walk.modules, &walk.imports, digest).map(Arc::new);
        self.units.get(digest, resolve).clone()
    }

    fn visit(&mut self, walk: &mut Walk, file: &Arc<SourceFile>) -> Result<usize, Diagnostic> {
        let scan = self.scan(file)?;
        let is_unset = |define: &&String| !walk.defines.contains_key(*define);
        if let Some(define) = scan.defines.keys().find(is_unset) {
            let at = scan.code.find(&format!("define {define}")).unwrap_or_default();
            return Err(Diagnostic::error("`#define` works only in the shader that a pass names")
                .at(Location::new(file, at..at + "define".len())));
        }
        let defines = relevant_defines(&scan, &walk.defines);
        let digest = crate::digest(&(file.digest, &defines));
        let prepare = || Module::new(&scan, &defines, digest).map(Prepared::new).map(Arc::new);
        let prepared = self.modules.get(digest, prepare).clone()?;
        let module = &prepared.module;

        walk.chain.push(file.name.clone());
        let mut found = BTreeMap::new();
        for (import, &token) in &prepared.imports {
            let fail =
                |message| Diagnostic::error(message).at(locate_import(module, import, token));
            if *import == Import::Module(scan.module.clone()) {
                continue;
            }
            let Some(next) = walk.sources.shader(import, Some(file)).map_err(fail)? else {
                let guess = match import {
                    Import::Module(path) => did_you_mean(path, walk.sources.modules()),
                    Import::File(_) => String::new(),
                };
                return Err(fail(format!("cannot find the {import}{guess}")));
            };
            if let Some(start) = walk.chain.iter().position(|name| *name == next.name) {
                let cycle = walk.chain[start..].join(" imports ");
                return Err(fail(format!("import cycle: {cycle} imports {}", next.name)));
            }
            if walk.chain.len() > MAX_IMPORT_DEPTH {
                return Err(fail(format!("imports are nested over {MAX_IMPORT_DEPTH} deep")));
            }
            let index = match walk.indices.get(&next.name) {
                Some(&index) => index,
                None => self.visit(walk, &next)?,
            };
            found.insert(import.clone(), index);
        }
        walk.chain.pop();
        walk.indices.insert(file.name.clone(), walk.modules.len());
        walk.modules.push(module.clone());
        walk.imports.push(found);
        Ok(walk.modules.len() - 1)
    }
}

impl Prepared {
    fn new(module: Module) -> Self {
        let mut imports = BTreeMap::new();
        for item in &module.items {
            let replaced = item.name.filter(|_| item.kind == ItemKind::Replacement);
            for token in item.references.iter().map(|reference| reference.token).chain(replaced) {
                if let Some((import, _)) = imported(&module, token) {
                    imports.entry(import.clone()).or_insert(token);
                }
            }
        }
        Self { module: Arc::new(module), imports }
    }
}

/// What an import makes of the token, unless the module declares that name itself.
fn imported(module: &Module, token: usize) -> Option<&(Import, String)> {
    let import = module.tokens[token].import.as_deref()?;
    (!module.by_name.contains_key(module.text(token))).then_some(import)
}

/// The `#import` that brings in the token's module, or else the token itself.
fn locate_import(module: &Module, import: &Import, token: usize) -> Location {
    let (Import::Module(path) | Import::File(path)) = import;
    let scan = &module.scan;
    let written = module.text(token).split("::").next().unwrap_or_default();
    let line = scan.imports.iter().find_map(|span| {
        let text = &scan.code[span.clone()];
        let named = text.split(|c: char| !c.is_alphanumeric() && c != '_').any(|w| w == written);
        let last = path.rsplit("::").next().unwrap_or(path);
        let needle = [path.as_str(), last].into_iter().find(|needle| text.contains(needle))?;
        let start = span.start + "#import".len();
        let at = start + scan.code.get(start..span.end)?.find(needle)?;
        named.then(|| Location::new(&scan.file, at..at + needle.len()))
    });
    line.unwrap_or_else(|| module.locate(token))
}

impl Unit {
    fn resolve(
        modules: Vec<Arc<Module>>,
        imports: &[BTreeMap<Import, usize>],
        digest: u64,
    ) -> Result<Self, Diagnostic> {
        let target = |index: usize, token: usize| -> Result<Option<ItemId>, Diagnostic> {
            let module = &modules[index];
            let Some((import, name)) = imported(module, token) else {
                let item = module.by_name.get(module.text(token));
                return Ok(item.map(|&item| ItemId { module: index, item }));
            };
            let home = imports[index].get(import).copied().unwrap_or(index);
            let item = modules[home].by_name.get(name).ok_or_else(|| {
                let guess = did_you_mean(name, modules[home].by_name.keys());
                Diagnostic::error(format!("the {import} has no `{name}`{guess}"))
                    .at(module.locate(token))
            })?;
            Ok(Some(ItemId { module: home, item: *item }))
        };

        // For each virtual function: itself, then its replacements. Each calls the one before.
        let mut chains: HashMap<ItemId, Vec<ItemId>> = HashMap::new();
        for (index, module) in modules.iter().enumerate() {
            for (item, declared) in module.items.iter().enumerate() {
                let Some(name) = declared.name.filter(|_| declared.kind == ItemKind::Replacement)
                else {
                    continue;
                };
                let is_virtual = |id: &ItemId| {
                    let home = &modules[id.module];
                    home.text(home.items[id.item].keyword) == "virtual"
                };
                let base = target(index, name)?.filter(is_virtual).ok_or_else(|| {
                    Diagnostic::error(format!("`{}` is not a `virtual fn`", module.text(name)))
                        .at(module.locate(name))
                })?;
                chains
                    .entry(base)
                    .or_insert_with(|| vec![base])
                    .push(ItemId { module: index, item });
            }
        }
        let redirect = |from: ItemId, to: ItemId| match chains.get(&to) {
            Some(chain) => {
                let own = chain.iter().position(|&id| id == from).unwrap_or(chain.len());
                chain[own.saturating_sub(1)]
            }
            None => to,
        };

        let mut links = Vec::new();
        for (index, module) in modules.iter().enumerate() {
            let mut of_module = Vec::new();
            for (item, declared) in module.items.iter().enumerate() {
                let from = ItemId { module: index, item };
                let mut of_item = Links::new();
                for &reference in &declared.references {
                    let to = target(index, reference.token)?;
                    of_item.extend(to.map(|to| (reference, redirect(from, to))));
                }
                of_module.push(of_item);
            }
            links.push(of_module);
        }
        Ok(Self { modules, digest, links })
    }

    pub fn root(&self) -> usize {
        self.modules.len() - 1
    }

    pub fn item(&self, id: ItemId) -> &Item {
        &self.modules[id.module].items[id.item]
    }

    pub fn links(&self, id: ItemId) -> &Links {
        &self.links[id.module][id.item]
    }

    pub fn items_of(&self, module: usize) -> impl Iterator<Item = ItemId> + use<> {
        (0..self.modules[module].items.len()).map(move |item| ItemId { module, item })
    }

    pub fn items(&self) -> impl Iterator<Item = ItemId> + '_ {
        (0..self.modules.len()).flat_map(|module| self.items_of(module))
    }

    /// The name that the author gave the item.
    pub fn name(&self, id: ItemId) -> &str {
        let name = self.item(id).name.map_or("", |token| self.modules[id.module].text(token));
        name.rsplit("::").next().unwrap_or(name)
    }

    pub fn linked_name(&self, id: ItemId) -> String {
        let again = if self.item(id).kind == ItemKind::Replacement { "_override" } else { "" };
        format!("{}{again}{}", self.name(id), self.modules[id.module].suffix)
    }

    pub fn locate(&self, id: ItemId) -> Location {
        let item = self.item(id);
        self.modules[id.module].locate(item.name.unwrap_or(item.keyword))
    }

    /// `module::NAME`, as presets have it.
    pub fn key(&self, id: ItemId) -> String {
        let scan = &self.modules[id.module].scan;
        let declaration = scan.declaration(self.locate(id).span.start);
        format!("{}::{}", scan.module, declaration.map_or(self.name(id), |d| &d.key))
    }

    /// `roots` and all that they refer to along the links that `follow` accepts, each item after
    /// those that it refers to.
    pub fn reach(
        &self,
        roots: impl IntoIterator<Item = ItemId>,
        mut follow: impl FnMut(ItemId, &Reference, ItemId) -> bool,
    ) -> Vec<ItemId> {
        let mut seen = HashSet::new();
        let mut order = Vec::new();
        for root in roots {
            let mut stack = Vec::from_iter(seen.insert(root).then_some((root, 0)));
            while let Some((id, next)) = stack.pop() {
                let Some((reference, to)) = self.links(id).get(next) else {
                    order.push(id);
                    continue;
                };
                stack.push((id, next + 1));
                if follow(id, reference, *to) && seen.insert(*to) {
                    stack.push((*to, 0));
                }
            }
        }
        order
    }

    pub fn reach_all(&self, roots: impl IntoIterator<Item = ItemId>) -> Vec<ItemId> {
        self.reach(roots, |_, _, _| true)
    }
}
