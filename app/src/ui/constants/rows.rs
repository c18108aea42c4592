//! Which rows the panel has, given the search and what is folded.

use std::collections::BTreeSet;

use halflight_compiler::{Constant, Hints, Shape};
use halflight_live::Outline;
use halflight_plan::SceneSwitch;

#[derive(Default)]
pub struct Filter {
    pub search: String,
    pub changed_only: bool,
}

/// A constant, or a component, column, element or field of one.
pub struct Part {
    /// Tells it from every other row.
    pub path: String,
    pub label: String,
    pub shape: Shape,
    pub hints: Hints,
    /// Where its numbers begin among the constant's.
    pub offset: usize,
    pub depth: usize,
    /// `None` if it has no parts of its own.
    pub is_open: Option<bool>,
}

pub enum Row<'a> {
    Heading { title: &'a str, count: usize, is_open: bool },
    Value(&'a Constant, Box<Part>),
    Switch(&'a SceneSwitch),
    Leftover(&'a str),
}

impl Filter {
    /// Every word of the search must be in one of the texts.
    fn accepts(&self, texts: &[&str], is_changed: bool) -> bool {
        let is_found = |word: &str| {
            texts.iter().any(|text| text.to_lowercase().contains(&word.to_lowercase()))
        };
        (is_changed || !self.changed_only) && self.search.split_whitespace().all(is_found)
    }
}

pub fn list<'a>(outline: &'a Outline, filter: &Filter, toggled: &BTreeSet<String>) -> Vec<Row<'a>> {
    let mut rows = Vec::new();
    // A search looks inside folded groups too.
    let heading = |rows: &mut Vec<Row<'a>>, title: &'a str, count: usize| {
        let is_open = !toggled.contains(title) || !filter.search.is_empty();
        rows.extend((count > 0).then_some(Row::Heading { title, count, is_open }));
        is_open
    };
    let values = |rows: &mut Vec<Row<'a>>, title: &'a str, constants: &[&'a Constant]| {
        for &constant in constants.iter().filter({
            let is_open = heading(rows, title, constants.len());
            move |_| is_open
        }) {
            let part = Part {
                path: format!("{title}/{}", constant.key),
                label: constant.name.clone(),
                shape: constant.shape.clone(),
                hints: constant.hints.clone(),
                offset: 0,
                depth: 0,
                is_open: None,
            };
            add(rows, constant, part, toggled);
        }
    };

    let shown: Vec<_> = outline
        .constants
        .iter()
        .map(|constant| &**constant)
        .filter(|c| filter.accepts(&[&c.key, &c.hints.doc], c.is_changed()))
        .collect();
    let pinned: Vec<_> =
        shown.iter().copied().filter(|constant| outline.pins.contains(&constant.key)).collect();
    values(&mut rows, "Pinned", &pinned);
    if heading(&mut rows, "Left over", outline.leftovers.len()) {
        rows.extend(outline.leftovers.iter().map(|name| Row::Leftover(name)));
    }
    let switches: Vec<_> = outline
        .switches
        .iter()
        .filter(|switch| filter.accepts(&[&switch.name], switch.value != switch.default))
        .collect();
    if heading(&mut rows, "Defines", switches.len()) {
        rows.extend(switches.into_iter().map(Row::Switch));
    }
    for module in shown.chunk_by(|a, b| a.module == b.module) {
        values(&mut rows, &module[0].module, module);
    }
    rows
}

fn add<'a>(
    rows: &mut Vec<Row<'a>>,
    constant: &'a Constant,
    mut part: Part,
    toggled: &BTreeSet<String>,
) {
    part.is_open = (!matches!(part.shape, Shape::Scalar(_))).then(|| toggled.contains(&part.path));
    let mut children = Vec::new();
    let mut offset = part.offset;
    for (index, field) in if part.is_open == Some(true) { part.shape.parts() } else { Vec::new() }
        .into_iter()
        .enumerate()
    {
        let hints = part.hints.of_part(&part.shape, &field);
        let label = match part.shape {
            Shape::Vector(..) => "xyzw"[index..=index].to_owned(),
            Shape::Struct { .. } => field.name,
            _ => format!("[{index}]"),
        };
        let count = field.shape.count();
        children.push(Part {
            path: format!("{}/{label}", part.path),
            label,
            shape: field.shape,
            hints,
            offset,
            depth: part.depth + 1,
            is_open: None,
        });
        offset += count;
    }
    rows.push(Row::Value(constant, Box::new(part)));
    children.into_iter().for_each(|child| add(rows, constant, child, toggled));
}

#[cfg(test)]
mod tests {
    use halflight_compiler::{Location, Origin, Scalar, SourceFile};

    use super::*;

    fn constant(key: &str, shape: Shape, value: f64) -> Constant {
        let (module, name) = key.split_once("::").unwrap();
        let numbers = |number| vec![number; shape.count()];
        Constant {
            key: key.into(),
            name: name.into(),
            module: module.into(),
            origin: Origin::Source { initializer: None },
            hints: Hints::default(),
            location: Location::new(&SourceFile::new("a", "a", true, ""), 0..0),
            line: 1,
            source: numbers(0.0),
            default: numbers(0.0),
            value: numbers(value),
            shape,
        }
    }

    #[test]
    fn pins_search_and_folding_choose_the_rows() {
        let scalar = || Shape::Scalar(Scalar::F32);
        let constants = [
            constant("sky::SUN_SIZE", scalar(), 0.0),
            constant("sky::TINT", Shape::Vector(Scalar::F32, 2), 1.0),
            constant("sea::WAVE_SIZE", scalar(), 0.0),
        ];
        let outline = Outline {
            constants: constants.map(Into::into).into(),
            pins: ["sea::WAVE_SIZE".to_owned()].into(),
            ..Outline::default()
        };
        let labels = |search: &str, changed_only, toggled: &[&str]| {
            let filter = Filter { search: search.into(), changed_only };
            let label = |row| match row {
                Row::Heading { title, .. } => format!("#{title}"),
                Row::Value(_, part) => format!("{}@{}", part.label, part.offset),
                _ => unreachable!(),
            };
            list(&outline, &filter, &toggled.iter().map(|&name| name.to_owned()).collect())
                .into_iter()
                .map(label)
                .collect::<Vec<_>>()
                .join(" ")
        };
        assert_eq!(labels("", false, &["sea"]), "#Pinned WAVE_SIZE@0 #sky SUN_SIZE@0 TINT@0 #sea");
        assert_eq!(labels("size SKY", false, &["sky"]), "#sky SUN_SIZE@0");
        assert_eq!(labels("", true, &["sky/sky::TINT"]), "#sky TINT@0 x@0 y@1");
    }
}
