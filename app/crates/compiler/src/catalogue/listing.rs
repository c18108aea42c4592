//! The values that one shader reaches, as its source gives them.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use super::{Constant, Origin, Supplied};
use crate::wgsl::evaluate::{Evaluator, Values};
use crate::wgsl::items::{ItemKind, after_attribute};
use crate::wgsl::link::Initializers;
use crate::wgsl::references::Context;
use crate::wgsl::unit::{ItemId, Unit};
use crate::{Diagnostic, Given, Hints, Location, Shape};

#[derive(Debug)]
pub(crate) struct Listing {
    pub unit: Arc<Unit>,
    /// The constants and uniforms that the shader's own declarations lead to.
    pub reached: Vec<ItemId>,
    pub initializers: Initializers,
    pub values: Values,
    pub entries: Vec<(ItemId, Arc<Constant>)>,
    pub warnings: Vec<Diagnostic>,
    /// By file, the last offset whose line was asked for, and that line.
    lines: HashMap<String, (usize, usize)>,
}

impl Listing {
    pub fn new(
        evaluator: &mut Evaluator,
        unit: &Arc<Unit>,
        named: &[String],
        supplied: &Supplied,
    ) -> Result<Self, Diagnostic> {
        let bare: BTreeSet<_> = named.iter().filter_map(|name| name.rsplit("::").next()).collect();
        let is_named = |&id: &ItemId| unit.item(id).is_constant() && bare.contains(unit.name(id));
        let mut reached =
            unit.reach_all(unit.items_of(unit.root()).chain(unit.items().filter(is_named)));
        reached
            .retain(|&id| unit.item(id).is_constant() || unit.item(id).kind == ItemKind::Uniform);
        reached.sort_unstable();
        let initializers = evaluator.override_initializers(unit)?;
        let values = evaluator.evaluate(unit, &reached, &initializers)?;
        let mut listing = Self {
            unit: unit.clone(),
            reached: reached.clone(),
            initializers,
            values: values.clone(),
            entries: Vec::new(),
            warnings: Vec::new(),
            lines: HashMap::new(),
        };
        for id in reached {
            let Some(value) = values.get(&id) else { continue };
            let (module, item) = (&unit.modules[id.module], unit.item(id));
            let place = (unit.locate(id), module.scan.comment(module.span(&item.tokens)));
            if item.kind == ItemKind::Uniform {
                listing.add_uniform(id, "", &value.shape, place, supplied);
                continue;
            }
            // A constant in the type, such as a table's length, does not make the value derived.
            let is_derived = unit.links(id).iter().any(|(reference, to)| {
                unit.item(*to).is_constant() && reference.context != Context::Structural
            });
            let origin = match is_derived {
                true => Origin::Derived,
                false => Origin::Source {
                    initializer: item.initializer.as_ref().map(|i| module.span(i)),
                },
            };
            listing.add(id, "", &value.shape, origin, value.numbers.clone(), place);
        }
        Ok(listing)
    }

    /// Lists the part of a uniform at `path`: a struct field by field, anything else whole.
    fn add_uniform(
        &mut self,
        id: ItemId,
        path: &str,
        shape: &Shape,
        place: (Location, String),
        supplied: &Supplied,
    ) {
        let unit = self.unit.clone();
        if [unit.key(id).as_str(), unit.name(id)]
            .iter()
            .any(|name| supplied.contains(&format!("{name}{path}")))
        {
            return;
        }
        let Shape::Struct { name, fields } = shape else {
            return self.add(id, path, shape, Origin::Uniform, shape.neutral(), place);
        };
        let declaration =
            unit.reach_all([id]).into_iter().find(|&item| unit.linked_name(item) == *name);
        let mut members = declaration.map(|item| members(&unit, item)).unwrap_or_default();
        for field in fields {
            let place = members.remove(&field.name).unwrap_or_else(|| place.clone());
            self.add_uniform(id, &format!("{path}.{}", field.name), &field.shape, place, supplied);
        }
    }

    fn add(
        &mut self,
        id: ItemId,
        path: &str,
        shape: &Shape,
        origin: Origin,
        mut source: Vec<f64>,
        (location, comment): (Location, String),
    ) {
        let (mut hints, mut faults) = Hints::parse(&comment);

        hints.fixed |= self.unit.modules[id.module].fixed.contains(self.unit.name(id));
        let types = if shape.scalar().is_none() { self.unit.reach_all([id]) } else { Vec::new() };
        for ty in types.into_iter().filter(|&ty| self.unit.item(ty).kind == ItemKind::Struct) {
            let field = |(name, (_, comment)): (_, (_, String))| {
                ((self.unit.linked_name(ty), name), Hints::parse(&comment).0)
            };
            hints.fields.extend(members(&self.unit, ty).into_iter().map(field));
        }
        if let Some(text) = hints.default.clone().filter(|_| origin == Origin::Uniform) {
            match Given::Text(text).read(shape, &hints) {
                Ok(numbers) => source = numbers,
                Err(why) => faults.push(format!("`@default`: {why}")),
            }
        }
        self.warnings.extend(
            faults.into_iter().map(|fault| Diagnostic::warning(fault).at(location.clone())),
        );
        let constant = Constant {
            key: format!("{}{path}", self.unit.key(id)),
            name: format!("{}{path}", self.unit.name(id)),
            module: self.unit.modules[id.module].scan.module.clone(),
            shape: shape.clone(),
            origin,
            hints,
            line: self.line_of(&location),
            location,
            default: source.clone(),
            value: source.clone(),
            source,
        };
        self.entries.push((id, Arc::new(constant)));
    }

    /// Counts on from the last constant, so that a long file is read once.
    fn line_of(&mut self, location: &Location) -> usize {
        let (offset, line) = self.lines.entry(location.file.name.clone()).or_insert((0, 1));
        *line = match location.file.text.get(*offset..location.span.start) {
            Some(between) => *line + between.matches('\n').count(),
            None => location.line(),
        };
        *offset = location.span.start;
        *line
    }
}

/// Each member of a struct: where its name is, and its comment.
fn members(unit: &Unit, id: ItemId) -> HashMap<String, (Location, String)> {
    let (module, item) = (&unit.modules[id.module], unit.item(id));
    let mut members = HashMap::new();
    let last = item.tokens.end - 1;
    let mut start = item.keyword + 3;
    while start < last {
        let mut name = start;
        while module.text(name) == "@" {
            name = after_attribute(module, name);
        }
        let mut end = name;
        while end < last && module.text(end) != "," {
            end = if module.text(end) == "<" { module.closing(end) } else { end } + 1;
        }
        if name < end {
            let comment = module.scan.comment(module.span(&(start..end)));
            members.insert(module.text(name).to_owned(), (module.locate(name), comment));
        }
        start = end + 1;
    }
    members
}
