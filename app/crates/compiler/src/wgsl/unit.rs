//! A shader with everything that it imports, and what each name in it refers to.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use super::items::{Item, ItemKind};
use super::module::Module;
use super::references::Reference;
use crate::{Diagnostic, Import, Language, Location, did_you_mean};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ItemId {
    pub module: usize,
    pub item: usize,
}

type Links = Vec<(Reference, ItemId)>;
/// The module of each of one module's imports, or why there is none.
pub type Imports = BTreeMap<Import, Result<usize, Diagnostic>>;

#[derive(Debug)]
pub struct Unit {
    /// Each comes after those that it imports, short of a cycle; the shader itself is last.
    pub modules: Vec<Arc<Module>>,
    pub digest: u64,
    /// By module and item, its references to other items.
    links: Vec<Vec<Links>>,
    /// What imported WESL modules declare and nothing uses, which WESL leaves unchecked.
    dormant: HashSet<ItemId>,
    /// Of GLSL: the location of each output by its name.
    pub outputs: Option<BTreeMap<String, u32>>,
}

/// What an import makes of the token, unless the module declares that name itself.
pub fn imported(module: &Module, token: usize) -> Option<&(Import, String)> {
    let import = module.tokens[token].import.as_deref()?;
    (!module.by_name.contains_key(module.text(token))).then_some(import)
}

impl Unit {
    pub fn resolve(
        modules: Vec<Arc<Module>>,
        imports: &[Imports],
        digest: u64,
    ) -> Result<Self, Diagnostic> {
        let target = |index: usize, token: usize| -> Result<Option<ItemId>, Diagnostic> {
            let module = &modules[index];
            let Some((import, name)) = imported(module, token) else {
                let item = module.by_name.get(module.text(token));
                return Ok(item.map(|&item| ItemId { module: index, item }));
            };
            let home = imports[index][import].clone()?;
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

        let is_lazy = |index: usize| {
            index + 1 < modules.len() && modules[index].scan.file.language() == Language::Wesl
        };
        let (mut links, mut faults, mut lazy) = (Vec::new(), HashMap::new(), HashSet::new());
        for (index, module) in modules.iter().enumerate() {
            let mut of_module = Vec::new();
            for (item, declared) in module.items.iter().enumerate() {
                let from = ItemId { module: index, item };
                let mut of_item = Links::new();
                lazy.extend(is_lazy(index).then_some(from));
                for &reference in &declared.references {
                    match target(index, reference.token) {
                        Ok(to) => of_item.extend(to.map(|to| (reference, redirect(from, to)))),
                        Err(error) if is_lazy(index) => _ = faults.entry(from).or_insert(error),
                        Err(error) => return Err(error),
                    }
                }
                of_module.push(of_item);
            }
            links.push(of_module);
        }
        let mut unit = Self { modules, digest, links, dormant: lazy, outputs: None };
        if !unit.dormant.is_empty() {
            let used = unit.reach_all(unit.items());
            used.iter().find_map(|id| faults.remove(id)).map_or(Ok(()), Err)?;
            used.iter().for_each(|id| _ = unit.dormant.remove(id));
        }
        Ok(unit)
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
        let all = (0..self.modules.len()).flat_map(|module| self.items_of(module));
        all.filter(|id| !self.dormant.contains(id) || self.item(*id).kind == ItemKind::Directive)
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
