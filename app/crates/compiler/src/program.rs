//! One entry point, compiled: the code for a pipeline and the values that it reads.

use std::collections::HashMap;
use std::sync::Arc;

use naga::ShaderStage;

use crate::catalogue::Bound;
use crate::ir::instrument::instrument;
use crate::ir::lift::{self, Outline, Sites};
use crate::ir::{self, guard, reflect};
use crate::trace::{self, Tracing};
use crate::wgsl::link::Linked;
use crate::wgsl::live::{EntryText, Reads, link_entry};
use crate::wgsl::unit::{ItemId, Unit};
use crate::{Binding, Diagnostic, Location, Scalar, Varying};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Mode {
    /// Values are compiled in, as they would be in an engine.
    Baked,
    /// Values are read from a buffer, so that changing one needs no new pipeline.
    Live,
}

/// What a pipeline is made from.
#[derive(Debug)]
pub struct Code {
    /// Equal for code that compiles to the same pipeline stage.
    pub key: u64,
    /// Valid, with one entry point. Its bindings are all in [`Self::group`].
    pub module: naga::Module,
    pub stage: ShaderStage,
    pub bindings: Vec<Binding>,
    pub inputs: Vec<Varying>,
    pub outputs: Vec<Varying>,
    pub workgroup_size: [u32; 3],
}

impl Code {
    /// Each stage of a pipeline has a bind group of its own.
    pub fn group(&self) -> u32 {
        group(self.stage)
    }

    /// Whether a fragment entry gives its own depth.
    pub fn writes_depth(&self) -> bool {
        let is_depth = |binding: &Option<_>| {
            *binding == Some(naga::Binding::BuiltIn(naga::BuiltIn::FragDepth))
        };
        self.module.entry_points[0].function.result.as_ref().is_some_and(|result| {
            match &self.module.types[result.ty].inner {
                naga::TypeInner::Struct { members, .. } => {
                    members.iter().any(|it| is_depth(&it.binding))
                }
                _ => is_depth(&result.binding),
            }
        })
    }

    /// The type of the entry point's `let` of this name, if it is one that values can have.
    pub fn type_of(&self, name: &str) -> Option<crate::Shape> {
        let info =
            naga::valid::Validator::new(Default::default(), naga::valid::Capabilities::all())
                .validate(&self.module)
                .ok()?;
        let (&handle, _) = self.module.entry_points[0]
            .function
            .named_expressions
            .iter()
            .find(|(_, known)| *known == name)?;
        let mut module = self.module.clone();
        let ty = match info.get_entry_point(0)[handle].ty.clone() {
            naga::proc::TypeResolution::Handle(ty) => ty,
            naga::proc::TypeResolution::Value(inner) => {
                module.types.insert(naga::Type { name: None, inner }, naga::Span::UNDEFINED)
            }
        };
        crate::Shape::from_naga(&module, ty)
    }
}

fn group(stage: ShaderStage) -> u32 {
    u32::from(stage == ShaderStage::Fragment)
}

#[derive(Clone, Debug)]
pub struct Program {
    pub code: Arc<Code>,
    /// The contents of [`crate::BindingKind::Words`]. [`crate::loop_header`] gives the first row.
    pub words: Vec<u32>,
    /// Where each loop begins.
    pub loops: Vec<Option<Location>>,
    /// For each of the code's bindings: the variable's key, and where it is declared.
    pub variables: Vec<Option<(String, Location)>>,
    /// The entry point's name in the source.
    pub location: Location,
    /// What its record means, if it is traced.
    pub trace: Option<Arc<trace::Map>>,
}

struct Parsed {
    text: u64,
    module: naga::Module,
    outline: Outline,
    loops: Vec<naga::Span>,
    /// If it is traced: the linked names of its functions, and their sites.
    traced: Option<(Vec<String>, Vec<trace::Site<naga::Span>>)>,
}

impl Parsed {
    /// `tracing` has the function by its linked name.
    fn new(linked: &Linked, tracing: Option<&Tracing>) -> Result<Self, Diagnostic> {
        let mut module = linked.parse()?;
        let traced = tracing.map(|it| instrument(&mut module, linked, &it.function, it.outlet));
        let (outline, loops) = (Outline::new(&module), guard::loops(&mut module));
        Ok(Self { text: crate::digest(&linked.text), module, outline, loops, traced })
    }

    fn trace_map(&self, unit: &Unit, linked: &Linked, recorded: &str) -> Option<trace::Map> {
        let (names, sites) = self.traced.as_ref()?;
        let known: HashMap<_, _> = unit
            .items()
            .filter(|&id| unit.item(id).is_function())
            .map(|id| (unit.linked_name(id), id))
            .collect();
        let function = |name: &String| {
            let id = *known.get(name)?;
            let module = &unit.modules[id.module];
            let extent = Location::new(&module.scan.file, module.span(&unit.item(id).tokens));
            Some(trace::Function { key: unit.key(id), location: unit.locate(id), extent })
        };
        let functions: Vec<_> = names.iter().map(function).collect::<Option<_>>()?;
        let place = |site: &trace::Site<naga::Span>| {
            let trace::Site { name, kind, function, location, shape, leaves } = site.clone();
            let location =
                linked.locate(location).unwrap_or_else(|| functions[function].location.clone());
            trace::Site { name, kind, function, location, shape, leaves }
        };
        let sites = sites.iter().map(place).collect();
        Some(trace::Map {
            function: names.iter().position(|name| name == recorded)?,
            functions,
            sites,
        })
    }
}

/// What is kept about an entry point from one build to the next.
#[derive(Default)]
pub(crate) struct History {
    parsed: Option<Parsed>,
    /// The literals that are known to change.
    sites: Sites,
    code: Option<Arc<Code>>,
    /// With the digest of the sources and values that it was made from.
    program: Option<(u64, Arc<Program>)>,
    /// What its text reads, with the digest of all that the text was made from.
    reads: Option<(Reads, u64)>,
}

/// Of all that a text with these reads is made from.
fn text_inputs(bound: &Bound, reads: &Reads) -> u64 {
    let held = reads.held.iter().map(|id| bound.initializers.get(id));
    crate::digest(&(bound.unit.digest, Vec::from_iter(held)))
}

impl History {
    /// The program, if no more has changed than values that it reads from its buffer.
    pub fn without_linking(&mut self, bound: &Bound, mode: Mode) -> Option<Arc<Program>> {
        let (from, program) = self.program.as_mut()?;
        if *from != bound.digest {
            let (reads, _) = self
                .reads
                .as_ref()
                .filter(|(reads, inputs)| text_inputs(bound, reads) == *inputs)?;
            let words = reads.words(&bound.values);
            if mode == Mode::Live && !program.words.starts_with(&words) {
                Arc::make_mut(program).words[..words.len()].copy_from_slice(&words);
            }
            *from = bound.digest;
        }
        Some(program.clone())
    }

    pub fn compile(
        &mut self,
        bound: &Bound,
        entry: ItemId,
        mode: Mode,
        tracing: Option<&Tracing>,
    ) -> Result<Arc<Program>, Diagnostic> {
        if let Some(program) = self.without_linking(bound, mode) {
            return Ok(program);
        }
        let program = match mode {
            Mode::Baked => self.build(bound, entry, mode, false, tracing),
            // A run-time value in place of a constant can change an expression's type: in
            // `mask & (1 << SHIFT)` the 1 is no longer abstract. Lifting alone still works there.
            Mode::Live => self
                .build(bound, entry, mode, true, tracing)
                .or_else(|_| self.build(bound, entry, mode, false, tracing)),
        };
        let program = Arc::new(program?);
        self.program = Some((bound.digest, program.clone()));
        Ok(program)
    }

    fn build(
        &mut self,
        bound: &Bound,
        entry: ItemId,
        mode: Mode,
        direct: bool,
        tracing: Option<&Tracing>,
    ) -> Result<Program, Diagnostic> {
        let unit = &bound.unit;
        let values = (mode == Mode::Live).then_some(&bound.values);
        let mut initializers = bound.initializers.clone();
        // `vec3(0.5)` and `vec3(0.5, 0.6, 0.5)` must give code of the same form.
        for (&id, value) in values.into_iter().flatten() {
            if bound.editable.contains(&id) && value.shape.count() > 1 {
                let spell = || value.shape.expression(&value.numbers, !value.is_abstract);
                initializers.entry(id).or_insert_with(spell);
            }
        }
        let EntryText { linked, mut words, mut folded, reads } =
            link_entry(unit, entry, &initializers, values, direct, tracing.is_some());

        let mut sites = self.sites.clone();
        let fresh = match &self.parsed {
            Some(last) if last.text == crate::digest(&linked.text) => None,
            _ => Some(Parsed::new(&linked, tracing)?),
        };
        if let Some(fresh) = fresh.as_ref().filter(|_| mode == Mode::Live) {
            match self.parsed.as_ref().filter(|last| last.outline.digest == fresh.outline.digest) {
                Some(last) => sites.extend(fresh.outline.differences(&last.outline)),
                None => {
                    fresh.outline.retain_known(&mut sites);
                    folded.retain(|id| bound.editable.contains(id));
                    let parse = |changed: &[ItemId], nudge: Nudge| {
                        let mut initializers = initializers.clone();
                        initializers.extend(changed.iter().map(|&id| (id, nudge.apply(bound, id))));
                        let text = link_entry(
                            unit,
                            entry,
                            &initializers,
                            values,
                            direct,
                            tracing.is_some(),
                        );
                        let outline = Parsed::new(&text.linked, tracing).ok()?.outline;
                        (outline.digest == fresh.outline.digest)
                            .then(|| fresh.outline.differences(&outline))
                    };
                    find_sites(&folded, &parse, &mut sites);
                }
            }
        }
        let parsed =
            fresh.as_ref().or(self.parsed.as_ref()).expect("one of the two was just chosen");

        let (places, key) = parsed.outline.place(&sites, &mut words);
        words.resize(words.len().next_multiple_of(4), 0);
        let key = crate::digest(&(key, words.len(), mode));
        let code = match self.code.clone().filter(|code| code.key == key) {
            Some(code) => code,
            None => Arc::new(finish(parsed, &linked, &places, words.len(), (key, mode))?),
        };
        let loops = parsed.loops.iter().map(|&span| {
            let start = span.to_range().map_or(0, |range| range.start as u32);
            linked.locate(naga::Span::new(start, start + 1))
        });
        let variable = |binding: &Binding| {
            let suffix = binding.linked_name.strip_prefix(&binding.name)?;
            let module = unit.modules.iter().position(|module| module.suffix == suffix)?;
            let id = ItemId { module, item: *unit.modules[module].by_name.get(&binding.name)? };
            Some((unit.key(id), unit.locate(id)))
        };
        let program = Program {
            loops: loops.collect(),
            variables: code.bindings.iter().map(variable).collect(),
            location: unit.locate(entry),
            trace: tracing
                .and_then(|it| parsed.trace_map(unit, &linked, &it.function))
                .map(Arc::new),
            code: code.clone(),
            words,
        };
        self.parsed = fresh.or(self.parsed.take());
        self.sites = sites;
        let inputs = text_inputs(bound, &reads);
        self.reads = Some((reads, inputs));
        self.code = Some(code);
        Ok(program)
    }
}

/// A trial change to a constant. The large ones get past thresholds such as `max(A, 0.5)`.
#[derive(Clone, Copy)]
enum Nudge {
    Slightly,
    FarUp,
    FarDown,
}

impl Nudge {
    fn apply(self, bound: &Bound, id: ItemId) -> String {
        let value = &bound.values[&id];
        // Each number moves by its own amount, so that no difference of two stays the same.
        let amount = |index: usize| 1.0 + (crate::digest(&(id, index)) % 97) as f64 / 97.0;
        let nudge = |(index, ((scalar, _), &number)): (usize, ((Scalar, usize), &f64))| {
            let step = match (self, scalar.is_float()) {
                _ if scalar == Scalar::Bool => return 1.0 - number,
                (Self::Slightly, true) => (number.abs() + 1e-3) * 0.01 * amount(index),
                (Self::Slightly, false) => {
                    if number > 1.0 {
                        -1.0
                    } else {
                        1.0
                    }
                }
                (Self::FarUp, _) => (number.abs() + 1.0) * 4.0 * amount(index),
                (Self::FarDown, true) => -(number.abs() + 1.0) * 4.0 * amount(index),
                (Self::FarDown, false) => -number,
            };
            let (least, greatest) = scalar.limits();
            scalar.round(number + step).clamp(least, greatest)
        };
        let numbers: Vec<_> =
            value.shape.scalars().into_iter().zip(&value.numbers).enumerate().map(nudge).collect();
        value.shape.expression(&numbers, !value.is_abstract)
    }
}

/// Adds the literals that follow `constants`, so that the first drag of one needs no pipeline. One
/// that this misses is caught when it first changes.
fn find_sites(
    constants: &[ItemId],
    parse: &impl Fn(&[ItemId], Nudge) -> Option<Sites>,
    sites: &mut Sites,
) {
    let mut groups = Vec::from_iter(Some(constants).filter(|all| !all.is_empty()));
    while let Some(group) = groups.pop() {
        if let Some(found) = parse(group, Nudge::Slightly) {
            sites.extend(found);
            let far =
                [Nudge::FarUp, Nudge::FarDown].into_iter().filter_map(|far| parse(group, far));
            sites.extend(far.flatten());
        } else if group.len() > 1 {
            // One of them changes the code's form, or fails to compile. Keep the others.
            groups.extend(<[_; 2]>::from(group.split_at(group.len() / 2)));
        }
    }
}

fn finish(
    parsed: &Parsed,
    linked: &Linked,
    places: &[Option<u32>],
    words: usize,
    (key, mode): (u64, Mode),
) -> Result<Code, Diagnostic> {
    let mut module = parsed.module.clone();
    lift::lift(&mut module, places);
    if !parsed.loops.is_empty() {
        if mode == Mode::Live {
            ir::rolling::keep_rolled(&mut module);
        }
        guard::guard(&mut module);
    }
    ir::repair::repair(&mut module);
    ir::call_fill(&mut module);
    ir::size_words(&mut module, words);
    naga::compact::compact(&mut module, naga::compact::KeepUnused::No);
    let entry = &module.entry_points[0];
    let (stage, workgroup_size) = (entry.stage, entry.workgroup_size);
    ir::renumber(&mut module, group(stage));
    let info = linked.validate(&module)?;
    let (inputs, outputs) = reflect::varyings(&module, &module.entry_points[0].function);
    let bindings = reflect::bindings(&module, &info);
    Ok(Code { key, module, stage, bindings, inputs, outputs, workgroup_size })
}
