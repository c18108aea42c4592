//! Values that replace the ones in the source.

use serde_json::Value as Json;

use crate::{Hints, Location, Scalar, Shape, Widget, did_you_mean};

/// Who set a value, which decides what happens when it does not fit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layer {
    /// The scene's manifest. It is part of what a value resets to.
    Manifest,
    /// The manifest around a lone shader: the same, but a misfit is passed over.
    Host,
    /// A preset or flag given to a command: a misfit is an error.
    Command,
    /// The window: a misfit is a leftover, which is reported and kept.
    Window,
}

impl Layer {
    pub(crate) fn is_default(self) -> bool {
        matches!(self, Self::Manifest | Self::Host)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Given {
    Json(Json),
    /// As typed after `--set NAME=`.
    Text(String),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Setting {
    /// A key, or a bare name that only one constant has.
    pub name: String,
    pub value: Given,
    pub layer: Layer,
    /// The file and line that the value came from, if any.
    pub location: Option<Location>,
    /// The source's value when this was set. Once the source has another, that one wins.
    pub over: Option<Vec<f64>>,
}

impl Setting {
    pub fn new(name: &str, value: Given, layer: Layer) -> Self {
        Self { name: name.to_owned(), value, layer, location: None, over: None }
    }
}

impl Given {
    /// As a preset holds it, where there is no constant to read it by.
    pub fn to_json(&self) -> Json {
        match self {
            Self::Json(json) => json.clone(),
            Self::Text(text) => serde_json::from_str(text)
                .or_else(|_| serde_json::from_str(&format!("[{text}]")))
                .unwrap_or_else(|_| text.as_str().into()),
        }
    }

    pub(crate) fn read(&self, shape: &Shape, hints: &Hints) -> Result<Vec<f64>, String> {
        let json = match self {
            Self::Json(json) => json.clone(),
            Self::Text(text) => text_to_json(text.trim(), shape)?,
        };
        match (&json, &hints.widget) {
            (Json::String(name), Widget::Choices(names)) => {
                let index = names.iter().position(|known| known == name).ok_or_else(|| {
                    format!(
                        "`{name}` is not one of {}{}",
                        names.join(", "),
                        did_you_mean(name, names)
                    )
                })?;
                shape.read_json(&index.into())
            }
            _ => shape.read_json(&json),
        }
    }
}

fn text_to_json(text: &str, shape: &Shape) -> Result<Json, String> {
    if text.starts_with(['[', '{']) {
        return serde_json::from_str(text)
            .map_err(|error| format!("`{text}` is not JSON: {error}"));
    }
    let word = |word: &str| {
        let word = word.trim();
        let number = word.parse::<f64>().ok().filter(|number| number.is_finite());
        let whole = word
            .strip_prefix("0x")
            .map_or_else(|| word.parse(), |digits| i64::from_str_radix(digits, 16));
        match (word.parse::<bool>(), whole, number) {
            (Ok(flag), ..) => Json::Bool(flag),
            (_, Ok(whole), _) => whole.into(),
            (.., Some(number)) => number.into(),
            _ => word.into(),
        }
    };
    match shape {
        Shape::Scalar(scalar) if text.contains(',') => Err(match scalar {
            Scalar::F32 | Scalar::F16 => format!(
                "`{text}` has a comma, but this is one number; write decimals with a point: {}",
                text.replacen(',', ".", 1)
            ),
            _ => format!("`{text}` has a comma, but this is one {shape}"),
        }),
        Shape::Scalar(_) => Ok(word(text)),
        _ => Ok(text.split(',').map(word).collect()),
    }
}
