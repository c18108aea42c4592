//! Declarations and all that they reach as one text, for people to read.

use std::collections::{BTreeSet, HashMap};

use super::items::ItemKind;
use super::lex::{Kind, lex};
use super::link::{Brackets, Initializers, Linked, Spelling};
use super::references::Context;
use super::unit::{ItemId, Unit};
use crate::export::{FRAME, MATERIAL};

const LINE_WIDTH: usize = 100;

/// Each item's own name, or where that would mean something else too, one with its module's before it.
pub fn readable_names(unit: &Unit, items: &[ItemId]) -> HashMap<ItemId, String> {
    // The names that are built in, and those that a local would hide.
    let (mut taken, mut hidden) = (BTreeSet::new(), BTreeSet::new());
    let mut spelt = BTreeSet::new();
    for &id in items {
        let (module, item) = (&unit.modules[id.module], unit.item(id));
        let linked: BTreeSet<_> = unit.links(id).iter().map(|(it, _)| it.token).collect();
        let unlinked = item.references.iter().filter(|it| !linked.contains(&it.token));
        taken.extend(unlinked.map(|it| module.text(it.token).to_owned()));
        let is_local = |&at: &usize| {
            module.tokens[at].kind == Kind::Name
                && !linked.contains(&at)
                && Some(at) != item.name
                && module.text(at.wrapping_sub(1)) != "."
        };
        let locals: BTreeSet<_> = item
            .tokens
            .clone()
            .filter(is_local)
            .filter(|_| item.is_function())
            .map(|at| module.text(at))
            .collect();
        let is_hidden = |&&(reference, to): &&(super::references::Reference, ItemId)| {
            module.text(reference.token) != unit.name(to) && locals.contains(unit.name(to))
        };
        hidden.extend(unit.links(id).iter().filter(is_hidden).map(|&(_, to)| to));
        spelt.extend(locals);
    }
    let name = |&id: &ItemId| {
        let bare = match unit.key(id).as_str() {
            "halflight::frame::frame" => FRAME,
            "halflight::mesh::material" => MATERIAL,
            _ => unit.name(id),
        };
        if !hidden.contains(&id) && taken.insert(bare.to_owned()) {
            return (id, bare.to_owned());
        }
        let module = unit.modules[id.module].scan.module.rsplit("::").next().unwrap_or_default();
        let stem = format!("{module}_{bare}").replace(|c: char| !c.is_alphanumeric(), "_");
        let stem = stem.trim_start_matches(|c: char| !c.is_alphabetic());
        let mut tries =
            (1..).map(|nth| if nth == 1 { stem.to_owned() } else { format!("{stem}_{nth}") });
        (
            id,
            tries
                .find(|name| !spelt.contains(name.as_str()) && taken.insert(name.clone()))
                .unwrap_or_default(),
        )
    };
    // Resources bind by name, so they choose first; then the shader's own.
    let mut order: Vec<_> =
        items.iter().rev().filter(|&&id| unit.item(id).name.is_some()).collect();
    order.sort_by_key(|&&id| !matches!(unit.item(id).kind, ItemKind::Uniform | ItemKind::Variable));
    order.into_iter().map(name).collect()
}

/// `text` as lines that each begin with `marker`.
pub fn wrapped(marker: &str, text: &str) -> String {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_whitespace() {
        match lines.last_mut().filter(|line| line.len() + word.len() < LINE_WIDTH) {
            Some(line) => line.extend([" ", word]),
            None => lines.push(format!("{marker} {word}")),
        }
    }
    lines.into_iter().map(|line| line + "\n").collect()
}

/// The layout and the comments within a declaration are the author's.
pub struct Composer<'a> {
    pub unit: &'a Unit,
    /// In order.
    pub items: &'a [ItemId],
    /// Those that stay entry points.
    pub entries: &'a [ItemId],
    pub names: &'a HashMap<ItemId, String>,
    /// The resources that get another group and binding.
    pub slots: &'a HashMap<ItemId, [u32; 2]>,
}

impl Composer<'_> {
    /// `tail` is linked text to end with, and `respell` may replace each use of an item.
    pub fn write(
        &self,
        initializers: &Initializers,
        tail: &str,
        respell: impl Fn(Context, ItemId) -> Option<String>,
    ) -> String {
        let unit = self.unit;
        let mut linked = Linked::new(unit);
        linked.keeps_layout = true;
        for items in self.items.chunk_by(|a, b| a.module == b.module) {
            let module = &unit.modules[items[0].module];
            linked.push(&format!("\n{}", wrapped("//", &module.scan.module)));
            for &id in items {
                let comment =
                    wrapped("///", &module.scan.comment(module.span(&unit.item(id).tokens)));
                if unit.item(id).is_constant() && !comment.is_empty() {
                    linked.push(comment.trim_end());
                }
                linked.slot = self.slots.get(&id).copied();
                linked.item(
                    unit,
                    id,
                    initializers.get(&id),
                    self.entries.contains(&id),
                    Brackets::new(),
                    |reference, to| respell(reference.context, to).map(Spelling::Name),
                );
                if linked.text.ends_with('}') {
                    linked.push("");
                }
            }
        }
        linked.push(tail);
        let names: HashMap<_, _> =
            self.names.iter().map(|(&id, name)| (unit.linked_name(id), name)).collect();
        let (mut text, mut copied) = (String::new(), 0);
        let (code, _) = super::lex::blank_comments(&linked.text);
        for lexeme in lex(&code) {
            if let Some(name) = names.get(&code[lexeme.span.clone()]) {
                text.extend([&linked.text[copied..lexeme.span.start], name]);
                copied = lexeme.span.end;
            }
        }
        (text + &linked.text[copied..]).trim().to_owned() + "\n"
    }
}

pub fn composed(unit: &Unit, entry: ItemId, initializers: &Initializers) -> String {
    let mut items = unit.reach_all([entry]);
    items.sort_unstable();
    let (names, slots) = (&readable_names(unit, &items), &HashMap::new());
    Composer { unit, items: &items, entries: &[entry], names, slots }.write(
        initializers,
        "",
        |_, _| None,
    )
}
