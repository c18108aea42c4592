//! What the comment on a constant says about its widget.

use crate::{Scalar, Shape, did_you_mean};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Range {
    pub min: f64,
    pub max: f64,
    pub logarithmic: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Widget {
    /// Whatever suits the type.
    #[default]
    Plain,
    /// The stored numbers are sRGB-encoded if `srgb`, and linear otherwise.
    Color {
        srgb: bool,
    },
    Direction,
    /// The names of the values 0, 1, 2 and so on.
    Choices(Vec<String>),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Hints {
    /// The comment without its annotations.
    pub doc: String,
    pub range: Option<Range>,
    pub widget: Widget,
    pub unit: Option<String>,
    pub fixed: bool,

    /// What a uniform's field starts at, as `--set` would take it.
    pub(crate) default: Option<String>,
    /// By a struct's linked name and a field's, the hints of the fields within the value.
    pub(crate) fields: std::collections::BTreeMap<(String, String), Hints>,
}

const ANNOTATIONS: [&str; 7] =
    ["range", "color", "direction", "unit", "choices", "fixed", "default"];

impl Hints {
    /// Those of a part of a value of this `shape`: a field's own, or else the whole's.
    pub fn of_part(&self, shape: &Shape, part: &crate::Field) -> Self {
        let Shape::Struct { name, .. } = shape else { return self.clone() };
        match self.fields.get(&(name.clone(), part.name.clone())) {
            Some(own) => {
                Self { range: own.range.or(self.range), fields: self.fields.clone(), ..own.clone() }
            }
            None => self.clone(),
        }
    }

    /// Reads a comment's text. Also returns what is wrong with its annotations.
    pub(crate) fn parse(comment: &str) -> (Self, Vec<String>) {
        let mut hints = Self::default();
        let mut faults = Vec::new();
        let mut doc = String::new();
        let mut rest = comment;
        while let Some((before, after)) = rest.split_once('@') {
            doc.push_str(before);
            let (name, tail) =
                after.split_at(after.find(|c: char| !c.is_alphanumeric()).unwrap_or(after.len()));
            let starts_word = doc.chars().next_back().is_none_or(char::is_whitespace);
            if !starts_word || !ANNOTATIONS.contains(&name) {
                let guess = did_you_mean(name, ANNOTATIONS);
                if starts_word && !guess.is_empty() {
                    faults.push(format!("`@{name}` is not an annotation{guess}"));
                }
                doc.push('@');
                rest = after;
                continue;
            }
            let call = tail.strip_prefix('(').and_then(|inside| inside.split_once(')'));
            let (arguments, tail) = call.unwrap_or(("", tail));
            faults.extend(hints.annotate(name, arguments).err());
            rest = tail;
        }
        doc.push_str(rest);
        hints.doc = doc.split_whitespace().collect::<Vec<_>>().join(" ");
        (hints, faults)
    }

    fn annotate(&mut self, name: &str, arguments: &str) -> Result<(), String> {
        let list: Vec<_> = arguments.split(',').map(str::trim).filter(|a| !a.is_empty()).collect();
        match (name, list.as_slice()) {
            ("range", [min, max, scale @ ..]) if matches!(scale, [] | ["log"]) => {
                let number = |text: &str| text.parse::<f64>().ok().filter(|n| n.is_finite());
                let ends = number(min).zip(number(max)).filter(|(min, max)| min < max);
                let (min, max) = ends.ok_or_else(|| {
                    format!("`@range({arguments})` needs two numbers, the smaller first")
                })?;
                self.range = Some(Range { min, max, logarithmic: !scale.is_empty() });
            }
            ("color", [] | ["linear"]) => self.widget = Widget::Color { srgb: false },
            ("color", ["srgb"]) => self.widget = Widget::Color { srgb: true },
            ("direction", []) => self.widget = Widget::Direction,
            ("unit", [unit]) => self.unit = Some((*unit).to_owned()),
            ("choices", [_, ..]) => {
                self.widget = Widget::Choices(list.iter().map(|&name| name.to_owned()).collect());
            }
            ("fixed", []) => self.fixed = true,
            ("default", [_, ..]) => self.default = Some(arguments.to_owned()),
            _ => {
                let form = match name {
                    "range" => "`@range(0, 2)` or `@range(0.001, 10, log)`",
                    "color" => "`@color` or `@color(srgb)`",
                    "unit" => "`@unit(m)`",
                    "choices" => "`@choices(first, second)`",
                    "default" => "`@default(1, 0.5, 0)`",
                    _ => "the bare name",
                };
                return Err(format!("`@{name}({arguments})` is not understood; write {form}"));
            }
        }
        Ok(())
    }

    /// The slider's ends: the annotated ones, or a guess from the value in the source.
    pub fn range_for(&self, shape: &Shape, default: &[f64]) -> Option<Range> {
        let linear = |min, max| Some(Range { min, max, logarithmic: false });
        let scalar = shape.scalar().filter(|&scalar| scalar != Scalar::Bool);
        match (&self.widget, scalar) {
            _ if self.range.is_some() => self.range,
            (_, None) => None,
            (Widget::Color { .. }, _) => linear(0.0, 1.0),
            (Widget::Direction, _) => linear(-1.0, 1.0),
            (Widget::Choices(names), _) => linear(0.0, names.len() as f64 - 1.0),
            (Widget::Plain, Some(scalar)) => {
                let largest = default.iter().fold(0.0, |most: f64, n| most.max(n.abs()));
                let end = match scalar.is_float() {
                    true if largest == 0.0 || (0.1..=0.5).contains(&largest) => 1.0,
                    true => round_up(2.0 * largest),
                    false => round_up(2.0 * largest).max(10.0),
                };
                let end = end.min(scalar.limits().1);
                linear(if default.iter().any(|&n| n < 0.0) { -end } else { 0.0 }, end)
            }
        }
    }
}

/// The least of 1, 2 and 5 times a power of ten that is not below `number`.
fn round_up(number: f64) -> f64 {
    if number == 0.0 {
        return 0.0;
    }
    let exponent = number.log10().floor();
    let steps = [1, 2, 5, 10].map(|step| format!("{step}e{exponent}").parse().unwrap_or(number));
    // The margin keeps an f32's last digit from reaching the next step.
    steps.into_iter().find(|&step| step >= number * (1.0 - 1e-6)).unwrap_or(number)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn annotations_leave_the_doc_and_other_at_signs_stay() {
        let (hints, faults) =
            Hints::parse("Ask a@range.org. @range(0.001, 10, log) @unit(m) Tall.");
        assert_eq!(hints.doc, "Ask a@range.org. Tall.");
        assert_eq!(hints.range, Some(Range { min: 0.001, max: 10.0, logarithmic: true }));
        assert_eq!(hints.unit.as_deref(), Some("m"));
        assert!(faults.is_empty());
    }

    #[test]
    fn mistakes_are_named() {
        assert!(Hints::parse("@range(2, 1)").1[0].contains("smaller first"));
        assert!(Hints::parse("@colour").1[0].contains("did you mean `color`"));
        assert!(Hints::parse("@range(0, 1").1[0].contains("@range(0, 2)"));
    }

    #[test]
    fn a_guessed_range_holds_the_default_with_room_to_grow() {
        let guess = |scalar, value: f64| {
            let range = Hints::default().range_for(&Shape::Scalar(scalar), &[value]).unwrap();
            (range.min, range.max)
        };
        assert_eq!(guess(Scalar::F32, 0.35), (0.0, 1.0));
        assert_eq!(guess(Scalar::F32, 22.0), (0.0, 50.0));
        assert_eq!(guess(Scalar::F32, -0.004), (-0.01, 0.01));
        assert_eq!(guess(Scalar::U32, 0.0), (0.0, 10.0));
        assert_eq!(guess(Scalar::I32, 64.0), (0.0, 200.0));
    }
}
