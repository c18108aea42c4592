//! The WGSL that every export starts from: one text, with bare names and bindings that do not clash.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use naga::{Block, Expression, Statement};

use crate::Diagnostic;
use crate::catalogue::Bound;
use crate::wgsl::composed::{Composer, readable_names};
use crate::wgsl::references::Context;
use crate::wgsl::unit::ItemId;

/// What a constant's getter is called, before its number.
const GETTER: &str = "halflight_constant_";

pub struct Text<'a> {
    bound: &'a Bound,
    roots: &'a [ItemId],
    items: Vec<ItemId>,
    pub names: HashMap<ItemId, String>,
    slots: HashMap<ItemId, [u32; 2]>,
}

fn parse(text: &str) -> Result<naga::Module, Diagnostic> {
    let module = crate::survive(|| naga::front::wgsl::parse_str(text))?;
    module.map_err(|error| {
        Diagnostic::error(format!(
            "the exported WGSL does not parse: {}",
            error.emit_to_string(text)
        ))
    })
}

impl<'a> Text<'a> {
    /// A resource keeps the author's binding unless another has it in `taken`.
    pub fn new(
        bound: &'a Bound,
        roots: &'a [ItemId],
        taken: &mut BTreeMap<String, [u32; 2]>,
    ) -> Result<Self, Diagnostic> {
        let unit = &bound.unit;
        let mut items = unit.reach_all(roots.iter().copied());
        items.sort_unstable();
        let mut text = Self {
            bound,
            roots,
            names: readable_names(unit, &items),
            items,
            slots: HashMap::new(),
        };
        let module = text.module()?;
        let written: HashMap<_, _> = module
            .global_variables
            .iter()
            .filter_map(|(_, it)| it.name.as_ref().zip(it.binding))
            .collect();
        // The shader's own come first, and all that can stay come before those that must move.
        let resources =
            text.items.iter().rev().filter_map(|&id| Some((id, *written.get(&text.names[&id])?)));
        let mut resources: Vec<_> =
            resources.map(|(id, it)| (id, [it.group, it.binding])).collect();
        resources.sort_by_key(|(id, _)| (std::cmp::Reverse(id.module), id.item));
        let mut used: BTreeSet<_> = taken.values().copied().collect();
        for may_move in [false, true] {
            for &(id, own @ [group, _]) in &resources {
                let mut free = [own]
                    .into_iter()
                    .chain((0..).map(|binding| [group, binding]).take_while(|_| may_move));
                if !taken.contains_key(&unit.key(id)) {
                    taken.extend(
                        free.find(|&slot| used.insert(slot)).map(|slot| (unit.key(id), slot)),
                    );
                }
            }
        }
        text.slots = resources.iter().map(|&(id, _)| (id, taken[&unit.key(id)])).collect();
        Ok(text)
    }

    /// Each resource's name, by its key.
    pub fn resources(&self) -> BTreeMap<String, String> {
        self.slots.keys().map(|id| (self.bound.unit.key(*id), self.names[id].clone())).collect()
    }

    fn composer(&self) -> Composer<'_> {
        let Self { bound, roots, items, names, slots } = self;
        Composer { unit: &bound.unit, items, entries: roots, names, slots }
    }

    /// The names of its entry points.
    pub fn entries(&self) -> Vec<String> {
        let entries = self.roots.iter().filter(|&&id| self.bound.unit.item(id).stage.is_some());
        entries.map(|id| self.names[id].clone()).collect()
    }

    pub fn wgsl(&self) -> String {
        self.composer().write(&self.bound.initializers, "", |_, _| None)
    }

    pub fn module(&self) -> Result<naga::Module, Diagnostic> {
        parse(&self.wgsl())
    }

    /// naga folds a constant into what is computed from it, and forgets an abstract one. In this
    /// module each run-time use is still the constant, and an abstract one has a type where it can.
    pub fn with_named_constants(&self) -> Result<naga::Module, Diagnostic> {
        let values = &self.bound.values;
        let constants = self
            .items
            .iter()
            .filter(|id| self.bound.unit.item(**id).is_constant() && values.contains_key(id));
        let (mut kept, mut module) = (Vec::new(), self.module()?);
        let constants: Vec<_> = constants.copied().collect();
        let mut groups = vec![&constants[..]];
        while let Some(group) = groups.pop() {
            let tried = [&kept, group].concat();
            match self.through_getters(&tried) {
                Some(better) => (kept, module) = (tried, better),
                None if group.len() > 1 => {
                    groups.extend(<[_; 2]>::from(group.split_at(group.len() / 2)))
                }
                None => {}
            }
        }
        Ok(module)
    }

    /// Parses each use as a call, which naga leaves alone, and then puts the constant in its place.
    fn through_getters(&self, constants: &[ItemId]) -> Option<naga::Module> {
        let (unit, mut initializers, mut getters) =
            (&self.bound.unit, self.bound.initializers.clone(), String::new());
        for (number, id) in constants.iter().enumerate() {
            let value = &self.bound.values[id];
            initializers.extend(
                value.is_abstract.then(|| (*id, value.shape.expression(&value.numbers, true))),
            );
            getters += &format!(
                "fn {GETTER}{number}() -> {} {{ return {}; }}\n",
                value.shape.wgsl(),
                unit.linked_name(*id)
            );
        }
        let numbers: HashMap<_, _> = constants.iter().zip(0..).collect();
        let call = |context, to| {
            numbers
                .get(&to)
                .filter(|_| context == Context::Runtime)
                .map(|number: &usize| format!("{GETTER}{number}()"))
        };
        let mut module = parse(&self.composer().write(&initializers, &getters, call)).ok()?;
        let by_name: HashMap<_, _> =
            module.constants.iter().map(|(handle, it)| (it.name.as_ref(), handle)).collect();
        let constant_of = |(handle, function): (_, &naga::Function)| {
            let number: usize = function.name.as_ref()?.strip_prefix(GETTER)?.parse().ok()?;
            Some((handle, *by_name.get(&Some(&self.names[&constants[number]]))?))
        };
        let getters: HashMap<_, _> = module.functions.iter().filter_map(constant_of).collect();
        for (handle, function) in module.functions.iter_mut() {
            function.name.take_if(|_| getters.contains_key(&handle));
        }
        for function in crate::ir::functions_mut(&mut module) {
            for (_, expression) in function.expressions.iter_mut() {
                if let Expression::CallResult(callee) = expression
                    && let Some(&constant) = getters.get(callee)
                {
                    *expression = Expression::Constant(constant);
                }
            }
            drop_calls(&mut function.body, &|callee| getters.contains_key(&callee));
        }
        super::backends::validate(&module).ok().map(|_| module)
    }
}

fn drop_calls(block: &mut Block, is_dropped: &impl Fn(naga::Handle<naga::Function>) -> bool) {
    for (mut statement, span) in std::mem::take(block).span_into_iter() {
        crate::ir::guard::children_mut(&mut statement)
            .into_iter()
            .for_each(|child| drop_calls(child, is_dropped));
        if !matches!(statement, Statement::Call { function, .. } if is_dropped(function)) {
            block.push(statement, span);
        }
    }
}
