//! The steps of a build, and what is kept between builds.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use naga::ShaderStage;

use crate::catalogue::{Bound, Catalogue, Listings, Supplied};
use crate::program::History;
use crate::trace::Tracing;
use crate::wgsl::evaluate::Evaluator;
use crate::wgsl::link::Linked;
use crate::wgsl::load::Loader;
use crate::wgsl::unit::{ItemId, Unit};
use crate::{
    Defines, Diagnostic, Location, Mode, Program, Setting, SourceFile, Sources, in_parallel, ir,
};

/// Results by digest. An entry goes once a whole successful build has not asked for it.
pub(crate) struct Cache<T>(HashMap<u64, (T, bool)>);

impl<T> Default for Cache<T> {
    fn default() -> Self {
        Self(HashMap::new())
    }
}

impl<T> Cache<T> {
    pub fn get(&mut self, key: u64, make: impl FnOnce() -> T) -> &mut T {
        let (value, used) = self.0.entry(key).or_insert_with(|| (make(), true));
        *used = true;
        value
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn holds(&self, key: u64) -> bool {
        self.0.contains_key(&key)
    }

    pub fn sweep(&mut self) {
        self.0.retain(|_, (_, used)| std::mem::take(used));
    }
}

/// A file with its imports, under one set of defines.
#[derive(Clone, Debug)]
pub struct Shader {
    pub(crate) unit: Arc<Unit>,
    /// Stays the same while the files are edited.
    identity: u64,
}

/// An entry point of a [`Shader`].
#[derive(Clone, Debug)]
pub struct Entry {
    pub name: String,
    pub stage: ShaderStage,
    pub location: Location,
    pub(crate) id: ItemId,
}

/// A define that a shader tests.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Switch {
    /// Whether its value matters, and not just whether it is defined.
    pub has_value: bool,
    /// What a `#define` in the shader makes it.
    pub in_source: Option<crate::Define>,
}

impl Shader {
    pub fn file(&self) -> &Arc<SourceFile> {
        &self.unit.modules[self.unit.root()].scan.file
    }

    /// The shader and all that it imports.
    pub fn files(&self) -> impl Iterator<Item = &Arc<SourceFile>> {
        self.unit.modules.iter().map(|module| &module.scan.file)
    }

    /// The files that declare something called `name`.
    pub fn files_declaring<'a>(
        &'a self,
        name: &'a str,
    ) -> impl Iterator<Item = &'a Arc<SourceFile>> {
        self.unit
            .modules
            .iter()
            .filter(move |module| module.by_name.contains_key(name))
            .map(|module| &module.scan.file)
    }

    pub fn entries(&self) -> Vec<Entry> {
        let unit = &self.unit;
        let entry = |id| {
            let stage = unit.item(id).stage?;
            Some(Entry { name: unit.name(id).to_owned(), stage, location: unit.locate(id), id })
        };
        unit.items_of(unit.root()).filter_map(entry).collect()
    }

    fn reached_functions(&self, entry: &Entry) -> impl Iterator<Item = ItemId> {
        let others = self.unit.reach_all([entry.id]).into_iter().filter(|&id| id != entry.id);
        let mut functions: Vec<_> =
            others.chain([entry.id]).filter(|&id| self.unit.item(id).is_function()).collect();
        if self.file().is_glsl() {
            // Only the author's, of which `main` is the one that the entry point is placed at.
            functions.retain(|&id| {
                id != entry.id
                    && !self.unit.name(id).starts_with("halflight_")
                    && !self.unit.locate(id).span.is_empty()
            });
            functions.sort_by_key(|&id| self.unit.locate(id) == entry.location);
        }
        functions.into_iter()
    }

    /// The keys of the functions that an entry point can reach, and last its own.
    pub fn functions(&self, entry: &Entry) -> Vec<String> {
        self.reached_functions(entry).map(|id| self.unit.key(id)).collect()
    }

    /// An entry point and all that it reaches as one text, with the catalogue's values.
    pub fn composed(&self, entry: &Entry, catalogue: &Catalogue) -> String {
        crate::wgsl::composed::composed(&self.unit, entry.id, &catalogue.bound(self).initializers)
    }

    fn history_key(&self, entry: &Entry, mode: Mode, tracing: Option<&Tracing>) -> u64 {
        crate::digest(&(self.identity, &entry.name, mode, tracing))
    }

    /// Whether both are one shader under the same defines.
    pub fn is_same(&self, other: &Self) -> bool {
        self.unit.digest == other.unit.digest
    }

    /// Of GLSL: the location of each output, by its name.
    pub fn outputs(&self) -> Option<&BTreeMap<String, u32>> {
        self.unit.outputs.as_ref()
    }

    /// The head of each conditional branch in it and its imports, and whether it was taken.
    pub fn branches(&self) -> impl Iterator<Item = (Location, bool)> {
        self.unit.modules.iter().flat_map(|module| {
            module
                .branches
                .iter()
                .map(|(head, is_taken)| (Location::new(&module.scan.file, head.clone()), *is_taken))
        })
    }

    pub fn switches(&self) -> BTreeMap<String, Switch> {
        let own = &self.unit.modules[self.unit.root()].scan.defines;
        let mut switches = BTreeMap::new();
        for (name, &has_value) in self.unit.modules.iter().flat_map(|module| &module.scan.mentions)
        {
            let unseen = Switch { has_value, in_source: own.get(name).copied() };
            switches.entry(name.clone()).or_insert(unseen).has_value |= has_value;
        }
        switches
    }
}

/// Builds shaders. A build is [`Self::load`] for each shader, [`Self::catalogue`] once, then
/// [`Self::check`] and [`Self::program`], and at last [`Self::sweep`].
#[derive(Default)]
pub struct Compiler {
    pub(crate) loader: Loader,
    pub(crate) evaluator: Evaluator,
    pub(crate) listings: Listings,
    pub(crate) gathered: Cache<Arc<crate::catalogue::Gathered>>,
    pub(crate) bounds: Cache<Result<Arc<Bound>, Diagnostic>>,
    checks: Cache<Result<(), Diagnostic>>,
    histories: Cache<History>,
}

impl Compiler {
    pub fn load(
        &mut self,
        sources: &mut dyn Sources,
        file: &Arc<SourceFile>,
        defines: &Defines,
        setup: &crate::Setup,
    ) -> Result<Shader, Diagnostic> {
        let unit = self.loader.load(sources, file, defines, setup)?;
        Ok(Shader { unit, identity: crate::digest(&(&file.name, defines, setup.stage)) })
    }

    /// Lists the values that `shaders` reach, or that are `named` elsewhere, and applies `settings`
    /// to them in order.
    pub fn catalogue(
        &mut self,
        sources: &mut dyn Sources,
        shaders: &[Shader],
        named: &[String],
        supplied: &Supplied,
        settings: &[Setting],
    ) -> Result<Catalogue, Diagnostic> {
        Catalogue::new(self, sources, shaders, named, supplied, settings)
    }

    /// Parses and validates all of a shader and its imports with the values compiled in, reached
    /// or not. The errors that an author should see come from here.
    pub fn check(&mut self, shader: &Shader, catalogue: &Catalogue) -> Result<(), Diagnostic> {
        let bound = catalogue.bound(shader);
        self.checks.get(bound.digest, || check(bound)).clone()
    }

    /// Does the work of [`Self::program`], and if asked that of [`Self::check`], for many entry
    /// points side by side. Those calls then find it done.
    pub fn prepare<'a>(
        &mut self,
        entries: impl Iterator<Item = (&'a Shader, &'a Entry)>,
        catalogue: &Catalogue,
        mode: Mode,
        checks: bool,
    ) {
        let (mut unchecked, mut outdated) = (BTreeMap::new(), BTreeMap::new());
        for (shader, entry) in entries {
            let (bound, key) = (catalogue.bound(shader), shader.history_key(entry, mode, None));
            unchecked.extend(
                (checks && !self.checks.holds(bound.digest)).then_some((bound.digest, bound)),
            );
            let history = self.histories.get(key, History::default);
            if history.without_linking(bound, mode).is_none() && !outdated.contains_key(&key) {
                outdated.insert(key, (bound, entry.id, std::mem::take(history)));
            }
        }
        let checked = in_parallel(Vec::from_iter(unchecked), |(key, bound)| (key, check(bound)));
        let is_sound = checked.iter().all(|(_, result)| result.is_ok());
        checked.into_iter().for_each(|(key, result)| _ = self.checks.get(key, || result));
        let compiled =
            in_parallel(Vec::from_iter(outdated), |(key, (bound, entry, mut history))| {
                // One that fails is tried again by `program`, which says why.
                let _ = is_sound.then(|| history.compile(bound, entry, mode, None));
                (key, history)
            });
        compiled
            .into_iter()
            .for_each(|(key, history)| *self.histories.get(key, History::default) = history);
    }

    pub fn program(
        &mut self,
        shader: &Shader,
        entry: &Entry,
        catalogue: &Catalogue,
        mode: Mode,
        tracing: Option<&Tracing>,
    ) -> Result<Arc<Program>, Diagnostic> {
        let key = shader.history_key(entry, mode, tracing);
        let tracing = tracing.map(|Tracing { function, outlet }| {
            let id = shader.reached_functions(entry).find(|&id| shader.unit.key(id) == *function);
            Tracing { function: shader.unit.linked_name(id.unwrap_or(entry.id)), outlet: *outlet }
        });
        let program = self.histories.get(key, History::default).compile(
            catalogue.bound(shader),
            entry.id,
            mode,
            tracing.as_ref(),
        );
        program.map_err(|error| self.check(shader, catalogue).err().unwrap_or(error))
    }

    /// Forgets the files that were not loaded since the last such call.
    pub fn forget_other_files(&mut self) {
        self.loader.sweep();
    }

    /// Forgets all else that was not used since the last sweep. It is for after a build that
    /// succeeded, since one that failed stops before it comes to everything.
    pub fn sweep(&mut self) {
        self.listings.sweep();
        self.gathered.sweep();
        self.bounds.sweep();
        self.histories.sweep();
        // A build that checks nothing says nothing about which checks are still of use.
        if self.checks.0.values().any(|(_, used)| *used) {
            self.checks.sweep();
        }
        self.evaluator.sweep();
    }
}

fn check(bound: &Bound) -> Result<(), Diagnostic> {
    let unit = &bound.unit;
    let mut linked = Linked::new(unit);
    let items: Vec<_> = unit.items().collect();
    linked.items(unit, &items, &bound.initializers, |id| id.module == unit.root());
    let mut module = linked.parse()?;
    ir::renumber(&mut module, 0);
    linked.validate(&module).map(drop)
}
