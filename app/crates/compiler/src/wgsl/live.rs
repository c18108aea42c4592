//! Links one entry point so that typed constants are read from a buffer.
//!
//! Wherever WGSL allows a run-time value, a use of a typed constant becomes a use of a private
//! variable that is filled on entry. The text then does not depend on the constant's value, and a
//! new value needs no parsing. Every other use is left to be folded into a literal, which
//! [`crate::ir::lift`] can still make live.

use std::collections::{BTreeMap, BTreeSet};

use super::evaluate::Values;
use super::link::{Brackets, Initializers, Linked, Spelling};
use super::references::{Context, Reference};
use super::unit::{ItemId, Unit};
use crate::ir::{FILL_FUNCTION, HEADER_WORDS, SUPPORT};
use crate::{Scalar, Shape};

/// Typed constants may take this many words; the rest of the buffer is for lifted literals.
const MAX_DIRECT_WORDS: usize = 12 * 1024;

/// How a use reads the buffer.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Access {
    Whole,
    /// One element of a table, so that the table is not copied for each invocation.
    Element,
}

pub struct EntryText {
    pub linked: Linked,
    /// The buffer's contents, from its start.
    pub words: Vec<u32>,
    /// The constants whose values are in the text and do not shape the compiled code.
    pub folded: Vec<ItemId>,
    pub reads: Reads,
}

/// Which constants a text reads from the buffer, and which it holds itself.
pub struct Reads {
    buffered: BTreeSet<(ItemId, Access)>,
    pub held: Vec<ItemId>,
}

impl Reads {
    /// The buffer's contents, from its start.
    pub fn words(&self, values: &Values) -> Vec<u32> {
        let mut words = vec![0; HEADER_WORDS];
        for (id, access) in &self.buffered {
            append(&values[id].shape, &values[id].numbers, *access, &mut words);
        }
        words
    }
}

/// Links `entry`. With no `values`, every constant stays a constant.
pub fn link_entry(
    unit: &Unit,
    entry: ItemId,
    initializers: &Initializers,
    values: Option<&Values>,
    direct: bool,
    is_traced: bool,
) -> EntryText {
    let typed = |id: ItemId| {
        values?.get(&id).filter(|value| !value.is_abstract && unit.item(id).is_constant())
    };
    let mut reads = BTreeSet::new();
    let mut room = if direct { MAX_DIRECT_WORDS } else { 0 };
    let access = |from: ItemId, reference: &Reference, to: ItemId| {
        let value = typed(to).filter(|_| reference.context == Context::Runtime)?;
        let indexed = unit.modules[from.module].text(reference.token + 1) == "[";
        let is_table = matches!(value.shape, Shape::Array { .. });
        Some((to, if is_table && indexed { Access::Element } else { Access::Whole }))
    };
    let mut structural = Vec::new();
    let mut items = unit.reach([entry], |from, reference, to| {
        if reference.context == Context::Structural {
            structural.push(to);
        }
        let Some((read, value)) = access(from, reference, to).zip(typed(to)) else { return true };
        if !reads.contains(&read) {
            let Some(left) = room.checked_sub(words_for(&value.shape, read.1)) else { return true };
            room = left;
            reads.insert(read);
        }
        false
    });

    // A constant that is read from the buffer still needs the structs in its type.
    let kept: BTreeSet<_> = items.iter().copied().collect();
    let of_reads = unit.reach_all(reads.iter().map(|&(id, _)| id));
    let types = of_reads.into_iter().filter(|&id| !unit.item(id).is_constant());
    let structs = types.filter(|&id| unit.item(id).kind == super::items::ItemKind::Struct);
    items.extend(unit.reach_all(structs).into_iter().filter(|id| !kept.contains(id)));

    let mut linked = Linked::new(unit);
    linked.push(SUPPORT);
    if is_traced {
        linked.push(crate::ir::instrument::SUPPORT);
        linked.traced = super::marks::Marks::new(unit, &items);
    }
    let mut words = vec![0; HEADER_WORDS];
    let mut names = BTreeMap::new();
    let mut fill = String::new();
    for &(id, access) in &reads {
        let Some(value) = typed(id) else { continue };
        let name = format!("{}_live{}", unit.linked_name(id), names.len());
        let (declaration, statement) =
            reader(&name, &value.shape, &value.numbers, access, &mut words);
        linked.push(&declaration);
        fill += &statement;
        names.insert((id, access), name);
    }
    linked.push(&format!("fn {FILL_FUNCTION}() {{ {fill} }}"));

    for &id in &items {
        let brackets = values
            .filter(|_| direct)
            .map(|values| open_indices(unit, id, values))
            .unwrap_or_default();
        linked.item(unit, id, initializers.get(&id), id == entry, brackets, |reference, to| {
            match access(id, reference, to).and_then(|read| names.get(&read).zip(Some(read.1))) {
                Some((name, Access::Whole)) => Some(Spelling::Name(name.clone())),
                Some((name, Access::Element)) => Some(Spelling::Indexed(name.clone())),
                // A conversion makes naga fold the use into a literal of the function's own.
                None => {
                    let value = typed(to).filter(|value| value.shape.scalar().is_some())?;
                    let converted = format!("{}({})", value.shape.wgsl(), unit.linked_name(to));
                    unit.item(id).is_function().then_some(Spelling::Name(converted))
                }
            }
        });
    }
    let structural: BTreeSet<_> = unit.reach_all(structural).into_iter().collect();
    items.retain(|&id| unit.item(id).is_constant());
    let folded = items.iter().copied().filter(|id| !structural.contains(id)).collect();
    EntryText { linked, words, folded, reads: Reads { buffered: reads, held: items } }
}

/// naga builds a constant index into the code. Passing each index that holds an abstract constant
/// through a call keeps it a literal, which can be lifted.
fn open_indices(unit: &Unit, id: ItemId, values: &Values) -> Brackets {
    let module = &unit.modules[id.module];
    let mut brackets = Brackets::new();
    for (reference, to) in unit.links(id) {
        if reference.context != Context::Runtime
            || !values.get(to).is_some_and(|value| value.is_abstract)
        {
            continue;
        }
        let statement = (0..reference.token)
            .rev()
            .take_while(|&at| !matches!(module.text(at), ";" | "{" | "}"));
        let mut opens =
            statement.filter(|&at| module.text(at) == "[").map(|at| (at, module.closing(at)));
        if let Some((open, close)) = opens.find(|&(_, close)| close > reference.token) {
            brackets.extend([(open, "[halflight_index(i32("), (close, "))]")]);
        }
    }
    brackets
}

fn words_for(shape: &Shape, access: Access) -> usize {
    match (shape, access) {
        (Shape::Array { element, length, .. }, Access::Element) => {
            element.count().next_multiple_of(4) * length + 3
        }
        _ => shape.count(),
    }
}

/// Gives where the value begins. A table's elements each begin on a row of four words, so that
/// only the row is chosen at run time.
fn append(shape: &Shape, numbers: &[f64], access: Access, words: &mut Vec<u32>) -> usize {
    let (element, alignment) = match (shape, access) {
        (Shape::Array { element, .. }, Access::Element) => (&**element, 4),
        _ => (shape, 1),
    };
    let (start, scalars) = (words.len().next_multiple_of(alignment), element.scalars());
    for numbers in numbers.chunks(scalars.len().max(1)) {
        words.resize(words.len().next_multiple_of(alignment), 0);
        words.extend(scalars.iter().zip(numbers).map(|((scalar, _), &number)| scalar.word(number)));
    }
    start
}

/// Appends a value to `words`. Returns the declaration that reads it, and what runs on entry.
fn reader(
    name: &str,
    shape: &Shape,
    numbers: &[f64],
    access: Access,
    words: &mut Vec<u32>,
) -> (String, String) {
    let start = append(shape, numbers, access, words);
    let load = |shape: &Shape, row: &str, mut at: usize| {
        shape.construct(true, &mut |scalar| {
            let word = format!("halflight_words[{row}{}u][{}]", at / 4, at % 4);
            at += 1;
            match scalar {
                Scalar::Bool => format!("({word} != 0u)"),
                Scalar::U32 => word,
                Scalar::I32 => format!("bitcast<i32>({word})"),
                Scalar::F32 => format!("bitcast<f32>({word})"),
                Scalar::F16 => format!("f16(bitcast<f32>({word}))"),
            }
        })
    };
    if let (Shape::Array { element, length, .. }, Access::Element) = (shape, access) {
        let row = format!("min(i, {}u) * {}u", length - 1, element.count().div_ceil(4));
        let value = load(element, "row + ", start);
        let ty = element.wgsl();
        return (
            format!("fn {name}(i: u32) -> {ty} {{ let row = {row}; return {value}; }}"),
            String::new(),
        );
    }
    let statement = format!("{name} = {};", load(shape, "", start));
    (format!("var<private> {name}: {};", shape.wgsl()), statement)
}

/// Whether a linked name is of a variable or function that stands in for a live constant. An
/// author's name ends in its module's suffix.
pub fn is_stand_in(name: &str) -> bool {
    name.rsplit_once("_live").is_some_and(|(_, number)| number.parse::<usize>().is_ok())
}
