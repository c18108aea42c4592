//! Works out constants' types and values, and the layout of uniforms, with naga's own evaluator.

use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::Arc;

use naga::{Expression, Handle, Literal};

use super::items::ItemKind;
use super::link::{Initializers, Linked};
use super::unit::{ItemId, Unit};
use crate::compiler::Cache;
use crate::{Diagnostic, Shape};

#[derive(Debug, PartialEq)]
pub struct Evaluated {
    /// For an abstract constant, the type that it takes where nothing asks for another.
    pub shape: Shape,
    /// Empty for a uniform.
    pub numbers: Vec<f64>,
    pub is_abstract: bool,
}

/// Has no entry for a constant of a type that a [`Shape`] cannot describe.
pub type Values = HashMap<ItemId, Arc<Evaluated>>;

/// Keeps each result under a digest of the declaration and of all that it depends on.
#[derive(Default)]
pub struct Evaluator(Cache<Option<Arc<Evaluated>>>, usize);

impl Evaluator {
    /// A build asks only for the values of the shaders that changed, so the rest are kept for a while.
    pub fn sweep(&mut self) {
        if self.0.len() > self.1 + 1024 {
            self.0.sweep();
            self.1 = 2 * self.0.len();
        }
    }

    /// What makes each `override` of the unit a `const`: a value where it has none, and a concrete
    /// type where it names none.
    pub fn override_initializers(&mut self, unit: &Unit) -> Result<Initializers, Diagnostic> {
        let is_override = |id: &ItemId| unit.item(*id).kind == ItemKind::Override;
        let mut initializers = Initializers::new();
        for id in unit.reach_all(unit.items().filter(is_override)).into_iter().filter(is_override) {
            let (module, item) = (&unit.modules[id.module], unit.item(id));
            let is_typed = item.name.is_some_and(|name| module.text(name + 1) == ":");
            if item.initializer.is_none() {
                let ty = unit.links(id).last().map_or(item.tokens.end - 2, |(r, _)| r.token);
                let zero = if module.text(ty) == "bool" { "false" } else { "0" };
                initializers.insert(id, zero.to_owned());
            } else if !is_typed
                && let Some(value) = self.evaluate(unit, &[id], &initializers)?.get(&id)
                && value.is_abstract
            {
                initializers.insert(id, value.shape.expression(&value.numbers, true));
            }
        }
        Ok(initializers)
    }

    /// Evaluates the constants and uniforms in `wanted`, parsing only those that have changed.
    pub fn evaluate(
        &mut self,
        unit: &Unit,
        wanted: &[ItemId],
        initializers: &Initializers,
    ) -> Result<Values, Diagnostic> {
        let mut digests = HashMap::new();
        for id in unit.reach_all(wanted.iter().copied()) {
            let used: Vec<_> =
                unit.links(id).iter().map(|(_, to)| digests.get(to).copied()).collect();
            let own =
                (unit.item(id).digest, &unit.modules[id.module].suffix, initializers.get(&id));
            digests.insert(id, crate::digest(&(own, used)));
        }
        let fresh: Vec<_> =
            wanted.iter().copied().filter(|id| !self.0.holds(digests[id])).collect();
        let mut parsed = parse_values(unit, &fresh, initializers)?;
        let value =
            |&id: &ItemId| Some((id, self.0.get(digests[&id], || parsed.remove(&id)).clone()?));
        Ok(wanted.iter().filter_map(value).collect())
    }
}

fn parse_values(
    unit: &Unit,
    wanted: &[ItemId],
    initializers: &Initializers,
) -> Result<Values, Diagnostic> {
    let mut values = Values::new();
    if wanted.is_empty() {
        return Ok(values);
    }
    let link = |roots: &[ItemId]| {
        let mut linked = Linked::new(unit);
        linked.items(unit, &unit.reach_all(roots.iter().copied()), initializers, |_| false);
        linked
    };
    let mut abstracts: HashMap<_, _> =
        wanted.iter().map(|&id| (unit.linked_name(id), id)).collect();
    let module = link(wanted).parse()?;
    let constants = module.constants.iter().map(|(_, c)| (&c.name, c.ty, Some(c.init)));
    let variables = module.global_variables.iter().map(|(_, v)| (&v.name, v.ty, None));
    for (name, ty, init) in constants.chain(variables) {
        if let Some(id) = name.as_ref().and_then(|name| abstracts.remove(name)) {
            values.extend(read(&module, ty, init, false).map(|value| (id, value)));
        }
    }

    // naga drops abstract constants, but a variable that one initialises has its value.
    let mut probe = |ids: &[ItemId], conversion: &str| {
        let mut linked = link(ids);
        for (index, &id) in ids.iter().enumerate() {
            linked
                .push(&format!("var<private> p{index} = {conversion}({});", unit.linked_name(id)));
        }
        let Ok(module) = linked.parse() else { return false };
        for (_, variable) in module.global_variables.iter() {
            let index = variable.name.as_ref().and_then(|name| name[1..].parse::<usize>().ok());
            let value = read(&module, variable.ty, variable.init, true);
            values.extend(index.map(|index| ids[index]).zip(value));
        }
        true
    };
    let abstracts: Vec<_> = abstracts.into_values().collect();
    if !abstracts.is_empty() && !probe(&abstracts, "") {
        // One is too large for an i32, as a hash's multiplier or a mask often is.
        for id in abstracts {
            let _ = probe(&[id], "") || probe(&[id], "u32");
        }
    }
    Ok(values)
}

fn read(
    module: &naga::Module,
    ty: Handle<naga::Type>,
    init: Option<Handle<Expression>>,
    is_abstract: bool,
) -> Option<Arc<Evaluated>> {
    let shape = Shape::from_naga(module, ty)?;
    let mut numbers = Vec::new();
    if let Some(init) = init {
        flatten(module, init, &mut numbers)?;
        // Only validation, which comes later, notices a constructor's argument of the wrong type.
        if numbers.len() != shape.count() {
            return None;
        }
    }
    Some(Arc::new(Evaluated { shape, numbers, is_abstract }))
}

fn flatten(module: &naga::Module, value: Handle<Expression>, numbers: &mut Vec<f64>) -> Option<()> {
    match &module.global_expressions[value] {
        Expression::Literal(literal) => numbers.push(match *literal {
            Literal::Bool(flag) => flag.into(),
            Literal::I32(number) => number.into(),
            Literal::U32(number) => number.into(),
            Literal::F32(number) => number.into(),
            Literal::F16(number) => number.into(),
            _ => return None,
        }),
        Expression::Constant(constant) => {
            flatten(module, module.constants[*constant].init, numbers)?
        }
        Expression::ZeroValue(ty) => {
            numbers.resize(numbers.len() + Shape::from_naga(module, *ty)?.count(), 0.0);
        }
        Expression::Splat { size, value } => {
            (0..*size as usize).try_for_each(|_| flatten(module, *value, numbers))?;
        }
        Expression::Compose { components, .. } => {
            components.iter().try_for_each(|&component| flatten(module, component, numbers))?;
        }
        _ => return None,
    }
    Some(())
}

/// Where an expression has names that are not members, `true` or `false`.
pub fn names_in(expression: &str) -> impl Iterator<Item = std::ops::Range<usize>> {
    let names = super::lex::lex(expression)
        .filter(|word| word.kind == super::lex::Kind::Name)
        .map(|word| word.span);
    names.filter(|span| {
        !expression[..span.start].trim_end().ends_with('.')
            && expression[span.clone()].parse::<bool>().is_err()
    })
}

/// Evaluates a constant expression that gives one number or boolean. `lookup` gives the type and
/// value of each name in it that is not a call. Numbers enter untyped, so `u32` and `i32` mix.
pub fn evaluate_expression(
    expression: &str,
    mut lookup: impl FnMut(&str) -> Result<(Shape, Vec<f64>), String>,
) -> Result<f64, String> {
    if let Ok(number) = expression.trim().parse::<u32>() {
        return Ok(number.into());
    }
    let mut text = String::new();
    let mut copied = 0;
    for span in names_in(expression) {
        let name = &expression[span.clone()];
        if expression[span.end..].trim_start().starts_with('(') {
            continue;
        }
        let (shape, numbers) = lookup(name)?;
        if let (Shape::Scalar(_), true) = (&shape, name == expression.trim()) {
            return Ok(numbers[0]);
        }
        text +=
            &format!("{}({})", &expression[copied..span.start], shape.expression(&numbers, false));
        copied = span.end;
    }
    text += &expression[copied..];
    // Each build evaluates a manifest's few expressions again, mostly with the same values.
    thread_local!(static KNOWN: RefCell<HashMap<String, f64>> = RefCell::default());
    if let Some(number) = KNOWN.with_borrow(|known| known.get(&text).copied()) {
        return Ok(number);
    }
    let module = naga::front::wgsl::parse_str(&format!("var<private> v = {text};"))
        .map_err(|error| format!("in `{expression}`: {}", error.message()))?;
    let value =
        module.global_variables.iter().next().and_then(|(_, v)| read(&module, v.ty, v.init, true));
    match value.as_ref().map(|value| value.numbers.as_slice()) {
        Some(&[number]) => KNOWN.with_borrow_mut(|known| {
            if known.len() > 4096 {
                known.clear();
            }
            known.insert(text, number);
            Ok(number)
        }),
        _ => Err(format!("`{expression}` is not one number")),
    }
}
