//! Reads a TOML file into a type, and finds the line of any of its keys.

use std::sync::Arc;

use halflight_compiler::{Diagnostic, Location, SourceFile, did_you_mean};
use serde::de::DeserializeOwned;
use toml::de::{DeTable, DeValue};

/// Reads a file whose format is at version `newest`.
pub fn parse<T: DeserializeOwned>(file: &Arc<SourceFile>, newest: i64) -> Result<T, Diagnostic> {
    let fail = |error: toml::de::Error| {
        let location = error.span().map(|span| Location::new(file, span));
        Diagnostic::error(explain(error.message())).at(location)
    };
    let table: toml::Table = toml::from_str(&file.text).map_err(fail)?;
    if let Some(version) = table.get("version") {
        check_version(version.as_integer(), newest)
            .map_err(|message| Diagnostic::error(message).at(locate(file, &["version"])))?;
    }
    toml::from_str(&file.text).map_err(fail)
}

/// Refuses a format version that this release does not read.
pub fn check_version(version: Option<i64>, newest: i64) -> Result<(), String> {
    match version {
        Some(version) if (1..=newest).contains(&version) => Ok(()),
        Some(version) if version > newest => Err(format!(
            "this file has format version {version}, and this Halflight reads up to {newest}; update Halflight"
        )),
        _ => Err(format!("`version` must be a whole number from 1 to {newest}")),
    }
}

/// serde's message, with a suggestion where it is about a misspelt key or choice.
pub fn explain(message: &str) -> String {
    let message =
        message.replace("unknown field", "unknown key").replace("missing field", "missing key");
    let message = message.replace("unknown variant", "unknown value");
    let mut quoted = message.split('`').skip(1).step_by(2);
    match quoted.next().filter(|_| message.starts_with("unknown")) {
        Some(typed) => match (did_you_mean(typed, quoted), message.split_once(", expected")) {
            (guess, Some((head, _))) if !guess.is_empty() => format!("{head}{guess}"),
            _ => message,
        },
        None => message,
    }
}

/// Where the value at `path` is written. Numbers in the path index arrays. Where the path leads
/// nowhere, this is the last thing on it that exists.
pub fn locate(file: &Arc<SourceFile>, path: &[impl AsRef<str>]) -> Option<Location> {
    locator(file)(&Vec::from_iter(path.iter().map(AsRef::as_ref)))
}

/// [`locate`], for many paths in one file.
pub fn locator(file: &Arc<SourceFile>) -> impl Fn(&[&str]) -> Option<Location> {
    let root = DeTable::parse(&file.text).ok().map(|table| DeValue::Table(table.into_inner()));
    move |path| find(root.as_ref()?, path).map(|span| Location::new(file, span))
}

fn find(mut value: &DeValue, path: &[&str]) -> Option<std::ops::Range<usize>> {
    let mut span = None;
    for &step in path {
        let next = match (value, step.parse::<usize>()) {
            (DeValue::Array(_), Ok(index)) => value.get(index),
            (DeValue::Table(_), _) => value.get(step),
            _ => None,
        };
        // A shorthand leaves out a level: `color = "a"` for `color = [{ texture = "a" }]`.
        if let Some(next) = next {
            (value, span) = (next.get_ref(), Some(next.span()));
        }
    }
    span
}
