//! Follows a shader's imports, in whichever language, and keeps what it has read.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use super::items::ItemKind;
use super::module::{Module, relevant_defines};
use super::scan::Scan;
use super::unit::{Imports, Unit, imported};
use crate::compiler::Cache;
use crate::glsl::{self, Setup, Translated};
use crate::{Defines, Diagnostic, Import, Language, Location, SourceFile, Sources, did_you_mean};

/// The longest chain of imports. Loading recurses along it.
const MAX_IMPORT_DEPTH: usize = 200;

/// What loading keeps from one build to the next.
#[derive(Default)]
pub struct Loader {
    scans: Cache<Result<Arc<Scan>, Diagnostic>>,
    modules: Cache<Result<Arc<Prepared>, Diagnostic>>,
    units: Cache<Result<Arc<Unit>, Diagnostic>>,
    translations: Cache<Option<Translated>>,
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
    finished: HashSet<String>,
    modules: Vec<Arc<Module>>,
    /// For each of those, the name of each import's file.
    imports: Vec<BTreeMap<Import, Result<String, Diagnostic>>>,
}

impl Loader {
    pub fn sweep(&mut self) {
        self.scans.sweep();
        self.modules.sweep();
        self.units.sweep();
        self.translations.sweep();
    }

    pub fn scan(&mut self, file: &Arc<SourceFile>) -> Result<Arc<Scan>, Diagnostic> {
        self.scans.get(file.digest, || Scan::new(file).map(Arc::new)).clone()
    }

    pub fn load(
        &mut self,
        sources: &mut dyn Sources,
        root: &Arc<SourceFile>,
        defines: &Defines,
        setup: &Setup,
    ) -> Result<Arc<Unit>, Diagnostic> {
        if root.is_glsl() {
            let kept = self.translations.get(setup.digest(root, defines), || None);
            let current = kept.take().filter(|translated| translated.is_current(sources));
            let current =
                current.map_or_else(|| glsl::translate(sources, root, defines, setup), Ok)?;
            return Ok(kept.insert(current).unit.clone());
        }
        let mut all = self.scan(root)?.defines.clone();
        all.extend(defines.clone());
        let mut walk = Walk {
            sources,
            defines: all,
            chain: Vec::new(),
            finished: HashSet::new(),
            modules: Vec::new(),
            imports: Vec::new(),
        };
        self.visit(&mut walk, root)?;
        let Walk { modules, imports, .. } = walk;
        let digests: Vec<_> = modules.iter().map(|module| module.digest).collect();
        let found = imports
            .iter()
            .flat_map(BTreeMap::values)
            .map(|it| it.as_ref().map_err(Diagnostic::to_string));
        let digest = crate::digest(&(digests, Vec::from_iter(found)));
        let resolve = || {
            let indices: BTreeMap<_, _> =
                modules.iter().map(|it| it.scan.file.name.clone()).zip(0..).collect();
            let index = |name| {
                indices
                    .get(&name)
                    .copied()
                    .ok_or_else(|| Diagnostic::error(format!("{name} has errors")))
            };
            let of_module = |found: BTreeMap<_, Result<_, _>>| {
                found.into_iter().map(|(import, name)| (import, name.and_then(index))).collect()
            };
            let imports: Vec<Imports> = imports.into_iter().map(of_module).collect();
            Unit::resolve(modules, &imports, digest).map(Arc::new)
        };
        self.units.get(digest, resolve).clone()
    }

    fn visit(&mut self, walk: &mut Walk, file: &Arc<SourceFile>) -> Result<(), Diagnostic> {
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

        let (depth, mut found) = (walk.chain.len(), BTreeMap::new());
        walk.chain.push(file.name.clone());
        for (import, &token) in &prepared.imports {
            let name = self.follow(walk, &prepared.module, import, token);
            // In WESL, an import that fails is an error only where it is used.
            let name = if file.language() == Language::Wesl { name } else { Ok(name?) };
            walk.chain.truncate(depth + 1);
            found.insert(import.clone(), name);
        }
        walk.chain.pop();
        walk.finished.insert(file.name.clone());
        walk.modules.push(prepared.module.clone());
        walk.imports.push(found);
        Ok(())
    }

    /// Gives the name of the import's file.
    fn follow(
        &mut self,
        walk: &mut Walk,
        module: &Module,
        import: &Import,
        token: usize,
    ) -> Result<String, Diagnostic> {
        let file = &module.scan.file;
        let fail = |message| Diagnostic::error(message).at(locate_import(module, import, token));
        if *import == Import::Module(module.scan.module.clone()) {
            return Ok(file.name.clone());
        }
        let Some(next) = walk.sources.shader(import, Some(file)).map_err(fail)? else {
            return Err(fail(match import {
                Import::Module(path) if path == crate::wesl::CONSTANTS => {
                    super::module::unset(imported(module, token).map_or("", |(_, name)| name))
                }
                Import::Module(path) => {
                    let guess =
                        did_you_mean(path.trim_start_matches("package::"), walk.sources.modules());
                    format!("cannot find the {import}{guess}")
                }
                Import::File(_) => format!("cannot find the {import}"),
            }));
        };
        if next.is_glsl() {
            return Err(fail(format!("{} is GLSL, which only GLSL can include", next.name)));
        }
        match walk.chain.iter().position(|name| *name == next.name) {
            Some(_) if file.language() == Language::Wesl => {}
            Some(start) => {
                let cycle = walk.chain[start..].join(" imports ");
                return Err(fail(format!("import cycle: {cycle} imports {}", next.name)));
            }
            None if walk.chain.len() > MAX_IMPORT_DEPTH => {
                return Err(fail(format!("imports are nested over {MAX_IMPORT_DEPTH} deep")));
            }
            None if walk.finished.contains(&next.name) => {}
            None => self.visit(walk, &next)?,
        }
        Ok(next.name.clone())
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
