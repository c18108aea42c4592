//! An entry point and all that it reaches as one text, for people to read.

use super::lex::lex;
use super::link::{Initializers, Linked};
use super::unit::{ItemId, Unit};

/// Imported names begin with their module's path. The layout and the comments within a declaration
/// are the author's.
pub fn composed(unit: &Unit, entry: ItemId, initializers: &Initializers) -> String {
    let mut items = unit.reach_all([entry]);
    items.sort_unstable();
    let mut linked = Linked::new(unit);
    linked.keeps_layout = true;
    for items in items.chunk_by(|a, b| a.module == b.module) {
        linked.push(&format!("\n// {}\n", unit.modules[items[0].module].scan.module));
        for &id in items {
            linked.items(unit, &[id], initializers, |id| id == entry);
            if linked.text.ends_with('}') {
                linked.push("");
            }
        }
    }
    let (mut text, mut copied) = (String::new(), 0);
    for lexeme in lex(&linked.text) {
        let word = &linked.text[lexeme.span.clone()];
        let mut modules = unit.modules.iter().enumerate();
        let Some((index, module, name)) =
            modules.find_map(|(at, it)| Some((at, it, word.strip_suffix(&it.suffix)?)))
        else {
            continue;
        };
        text += &linked.text[copied..lexeme.span.start];
        if index != unit.root() {
            let path = module.scan.module.replace("::", "_");
            text.extend(
                path.chars().map(|c| if c.is_alphanumeric() { c } else { '_' }).chain(['_']),
            );
        }
        text += name;
        copied = lexeme.span.end;
    }
    (text + &linked.text[copied..]).trim().to_owned() + "\n"
}
