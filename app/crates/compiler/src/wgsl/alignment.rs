//! Carries a member's `@align` out to the structs that hold its struct.
//!
//! In WGSL a struct is aligned as its most aligned member. naga 30 forgets `@align` once the struct
//! is done, and would put it at the wrong offset within another.

use std::collections::HashMap;

use super::items::ItemKind;
use super::unit::{ItemId, Unit};

/// By the token of a member's name, the `@align` that it must be given.
pub fn missing(unit: &Unit, id: ItemId) -> HashMap<usize, u32> {
    let (module, item) = (&unit.modules[id.module], unit.item(id));
    let mut found = HashMap::new();
    let is_type = |id: ItemId| matches!(unit.item(id).kind, ItemKind::Struct | ItemKind::Alias);
    for (reference, to) in
        unit.links(id).iter().filter(|(_, to)| item.kind == ItemKind::Struct && is_type(*to))
    {
        let Some(colon) = (item.keyword..reference.token).rfind(|&at| module.text(at) == ":")
        else {
            continue;
        };
        let attributes =
            (item.keyword..colon).rev().take_while(|&at| !matches!(module.text(at), "," | "{"));
        if attributes.map(|at| module.text(at)).any(|word| word == "align") {
            continue;
        }
        let (mut asked, mut natural) = (0, 4);
        for inner in unit.reach([*to], |_, _, to| is_type(to)) {
            let text = |at| unit.modules[inner.module].text(at);
            for at in unit.item(inner).tokens.clone() {
                if (text(at), text(at + 1)) == ("@", "align") {
                    asked =
                        asked.max(text(at + 3).trim_end_matches(['u', 'i']).parse().unwrap_or(0));
                }
                natural =
                    natural.max(if text(at).starts_with("vec") || text(at).starts_with("mat") {
                        16
                    } else {
                        0
                    });
            }
        }
        // An `@align` below the type's own is an error, and `natural` is at least that.
        found.extend((asked >= natural).then_some((colon - 1, asked)));
    }
    found
}
