//! A module's doc comments.

use std::sync::Arc;

use super::items::ItemKind;
use super::module::Module;
use super::scan::Scan;
use crate::{Defines, Diagnostic, Hints, Location, SourceFile};

#[derive(Clone, Debug, PartialEq)]
pub struct ModuleDoc {
    /// Its import path.
    pub path: String,
    /// Its `//!` lines.
    pub summary: String,
    /// The defines that it tests.
    pub defines: Vec<String>,
    /// The functions, structs and constants that have a `///` comment, with no define set.
    pub items: Vec<ItemDoc>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ItemDoc {
    pub name: String,
    /// A function without its body, a struct with its fields' comments, or a constant.
    pub declaration: String,
    pub doc: String,
    pub is_function: bool,
    pub location: Location,
}

/// The longest value of a constant that its declaration shows.
const LONGEST_VALUE: usize = 80;

pub fn document(file: &Arc<SourceFile>) -> Result<ModuleDoc, Diagnostic> {
    let scan = Arc::new(Scan::new(file)?);
    let module = Module::new(&scan, &Defines::new(), 0)?;
    let mut items = Vec::new();
    for item in &module.items {
        let span = module.span(&item.tokens);
        let above = file.text[..span.start].trim_end().lines().next_back().unwrap_or_default();
        let Some(name) = item.name.filter(|_| above.trim_start().starts_with("///")) else {
            continue;
        };
        let value = item.initializer.as_ref().map(|tokens| module.span(tokens));
        let declaration = match (item.kind, value) {
            _ if item.is_function() => {
                let body = item
                    .tokens
                    .clone()
                    .find(|&at| module.text(at) == "{")
                    .unwrap_or(item.tokens.end);
                file.text[module.span(&(item.tokens.start..body))].to_owned()
            }
            (ItemKind::Const, Some(value)) if value.len() > LONGEST_VALUE => {
                format!("{}…;", &file.text[span.start..value.start])
            }
            _ => file.text[span.clone()].to_owned(),
        };
        items.push(ItemDoc {
            name: module.text(name).to_owned(),
            declaration,
            doc: Hints::parse(&scan.comment(span)).0.doc,
            is_function: item.is_function(),
            location: module.locate(name),
        });
    }
    let summary = file.text.lines().filter_map(|line| line.strip_prefix("//!")).map(str::trim);
    Ok(ModuleDoc {
        path: scan.module.clone(),
        summary: summary.collect::<Vec<_>>().join(" "),
        defines: scan.mentions.keys().cloned().collect(),
        items,
    })
}

impl ModuleDoc {
    /// The line that imports one of its items, or else the module.
    pub fn import_line(&self, item: Option<&ItemDoc>) -> String {
        item.map_or(format!("#import {}", self.path), |item| {
            format!("#import {}::{}", self.path, item.name)
        })
    }
}
