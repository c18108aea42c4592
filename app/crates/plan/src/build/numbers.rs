//! The manifest's numbers, which may be expressions over the scene's constants.

use std::ops::RangeInclusive;

use halflight_compiler::{Catalogue, Diagnostic, Scalar, Shape, evaluate_expression};

use super::{Context, Place};
use crate::manifest::{Many, Number};

/// The keys whose strings are names of files, resources or choices rather than expressions.
const NOT_EXPRESSIONS: [&str; 15] = [
    "name",
    "prelude",
    "shader",
    "defines",
    "vertex",
    "fragment",
    "compute",
    "file",
    "texture",
    "output",
    "mesh",
    "format",
    "animation",
    "attributes",
    "uniforms",
];

/// Calls `visit` with each string that may be an expression.
fn each_expression(table: &mut toml::Table, visit: &mut impl FnMut(&mut String)) {
    let may_hold = |(key, value): &(&String, &mut toml::Value)| {
        value.is_table() && *key != "uniforms" || !NOT_EXPRESSIONS.contains(&key.as_str())
    };
    let mut pending: Vec<_> = table.iter_mut().filter(may_hold).map(|(_, value)| value).collect();
    while let Some(value) = pending.pop() {
        match value {
            toml::Value::String(text) => visit(text),
            toml::Value::Array(list) => pending.extend(list),
            toml::Value::Table(table) => {
                pending.extend(table.iter_mut().filter(may_hold).map(|(_, value)| value))
            }
            _ => {}
        }
    }
}

/// The names in the manifest that may be constants. Such a constant counts as reached.
pub fn names(manifest: &str) -> Vec<String> {
    let mut names = Vec::new();
    each_expression(&mut manifest.parse().unwrap_or_default(), &mut |text| {
        names.extend(text.split(|c: char| !c.is_alphanumeric() && c != '_').map(str::to_owned));
    });
    names.sort_unstable();
    names.dedup();
    names
}

/// Puts each constant's value in the place of its name.
pub fn write_in_constants(manifest: &mut toml::Table, catalogue: &Catalogue, plan: &crate::Plan) {
    each_expression(manifest, &mut |text| {
        let is_resource = plan.resource(text.trim_end_matches(super::resources::PREVIOUS)).is_ok();
        let spans: Vec<_> = halflight_compiler::names_in(text).filter(|_| !is_resource).collect();
        for span in spans.into_iter().rev() {
            let name = Some(&text[span.clone()])
                .filter(|name| !matches!(*name, "index" | "width" | "height"));
            if let Some(constant) = name.and_then(|name| catalogue.find(name).ok()) {
                let value = constant.shape.expression(&constant.value, false);
                text.replace_range(
                    span,
                    &if value.starts_with('-') { format!("({value})") } else { value },
                );
            }
        }
    });
}

/// Evaluates the numbers at one place of the manifest.
#[derive(Clone)]
pub struct Numbers<'a> {
    pub context: &'a Context<'a>,
    pub place: Place<'a>,
    /// What `index` stands for, within a pass.
    pub index: Option<u32>,
}

impl Numbers<'_> {
    pub fn at(&self, key: impl ToString) -> Self {
        Self { context: self.context, place: self.place.at(key), index: self.index }
    }

    pub fn real(&self, number: &Number) -> Result<f64, Diagnostic> {
        let whole = |number: u32| Ok((Shape::Scalar(Scalar::U32), vec![number.into()]));
        let lookup = |name: &str| match (name, self.index) {
            ("index", Some(index)) => whole(index),
            ("width", _) => whole(self.context.request.size[0]),
            ("height", _) => whole(self.context.request.size[1]),
            _ => self.context.catalogue.find(name).map(|c| (c.shape.clone(), c.value.clone())),
        };
        match number {
            Number::Flag(flag) => Ok(f64::from(*flag)),
            Number::Literal(number) if number.is_finite() => Ok(*number),
            Number::Literal(_) => Err(self.place.error("expected a finite number")),
            Number::Expression(text) => {
                evaluate_expression(text, lookup).map_err(|why| self.place.error(why))
            }
        }
    }

    pub fn whole(&self, number: &Number, range: RangeInclusive<u32>) -> Result<u32, Diagnostic> {
        let value = self.real(number)?;
        let key = self
            .place
            .path
            .iter()
            .rfind(|key| key.parse::<usize>().is_err())
            .map_or("", String::as_str);
        self.place.require(value.fract() == 0.0, || {
            format!("`{key}` must be a whole number, not {value}")
        })?;
        let (least, most) = (*range.start(), *range.end());
        self.place.require(value >= least.into(), || {
            format!("`{key}` must be at least {least}, not {value}")
        })?;
        self.place.require(value <= most.into(), || {
            format!("`{key}` is {value}, which is over the limit of {most}")
        })?;
        Ok(value as u32)
    }

    pub fn real_or(
        &self,
        key: &str,
        number: &Option<Number>,
        default: f64,
    ) -> Result<f64, Diagnostic> {
        number.as_ref().map_or(Ok(default), |number| self.at(key).real(number))
    }

    pub fn whole_or(
        &self,
        key: &str,
        number: &Option<Number>,
        range: RangeInclusive<u32>,
        default: u32,
    ) -> Result<u32, Diagnostic> {
        number.as_ref().map_or(Ok(default), |number| self.at(key).whole(number, range))
    }

    /// A list of one of the allowed `lengths`.
    pub fn wholes(
        &self,
        Many(list): &Many<Number>,
        lengths: &[usize],
        range: RangeInclusive<u32>,
    ) -> Result<Vec<u32>, Diagnostic> {
        self.check_length(list, lengths)?;
        list.iter().enumerate().map(|(i, number)| self.at(i).whole(number, range.clone())).collect()
    }

    /// One number fills every component; a short list leaves the rest of `default`.
    pub fn vector<const N: usize>(
        &self,
        key: &str,
        list: &Option<Many<Number>>,
        default: [f64; N],
    ) -> Result<[f64; N], Diagnostic> {
        let Some(Many(list)) = list else { return Ok(default) };
        let numbers = self.at(key);
        numbers.check_length(list, &Vec::from_iter(1..=N))?;
        let given: Vec<_> = list
            .iter()
            .enumerate()
            .map(|(i, n)| numbers.at(i).real(n))
            .collect::<Result<_, _>>()?;
        Ok(std::array::from_fn(|i| {
            given.get(if given.len() == 1 { 0 } else { i }).copied().unwrap_or(default[i])
        }))
    }

    fn check_length(&self, list: &[Number], lengths: &[usize]) -> Result<(), Diagnostic> {
        self.place.require(lengths.contains(&list.len()), || {
            let lengths: Vec<_> = lengths.iter().map(usize::to_string).collect();
            format!("expected {} numbers, not {}", lengths.join(" or "), list.len())
        })
    }
}
