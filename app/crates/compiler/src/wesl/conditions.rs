//! `@if`, `@elif` and `@else`: what each stands before, and whether that stays.

use std::collections::HashMap;
use std::ops::Range;

use super::Words;
use crate::wgsl::lex::Kind;
use crate::{Define, Defines, Diagnostic};

const MAX_DEPTH: usize = 200;

/// All positions are indices of words.
pub struct Conditional {
    /// The attribute.
    pub head: Range<usize>,
    /// What is in its brackets. Empty for `@else`.
    pub test: Range<usize>,
    /// The declaration, statement, member or parameter, with all its attributes.
    pub node: Range<usize>,
    /// The brace that it opens with, if it is a block. Such a block is no scope of its own.
    pub block: Option<usize>,
    /// The conditional that it is an alternative to.
    before: Option<usize>,
}

impl Conditional {
    /// Its conditions, as the key of a constant has them.
    pub fn spell(&self, words: &Words, all: &[Self]) -> Vec<String> {
        let text = |it: &Self| it.test.clone().map(|at| words.text(at)).collect::<String>();
        let earlier = std::iter::successors(self.before, |&index| all[index].before);
        let mut spelt: Vec<_> = earlier.map(|index| format!("!{}", text(&all[index]))).collect();
        spelt.reverse();
        spelt.extend(Some(text(self)).filter(|own| !own.is_empty()));
        spelt
    }
}

fn after_attribute(words: &Words, at: usize) -> usize {
    let has_arguments = words.text(at + 2) == "(" && words.text(at + 1) != "else";
    if has_arguments { words.after(at + 2) } else { at + 2 }
}

/// The word after the node that begins at `start`. One `in_list` ends with its comma.
fn node_end(words: &Words, start: usize, in_list: bool) -> usize {
    let first = words.text(start);
    let ends_in_block = matches!(
        first,
        "{" | "fn"
            | "struct"
            | "if"
            | "for"
            | "while"
            | "loop"
            | "switch"
            | "continuing"
            | "case"
            | "default"
    );
    let (mut at, mut angles) = (start, 0);
    loop {
        let next = words.after(at);
        match words.text(at) {
            "" | ")" | "]" | "}" => return at,
            "<" => angles += 1,
            ">" => angles -= 1,
            "," if in_list && angles == 0 => return next,
            ";" => return next,
            "{" if first == "struct" && words.text(next) == ";" => {}
            "{" if ends_in_block && words.text(next) != "else" => return next,
            _ => {}
        }
        at = next;
    }
}

/// In the order of the file.
pub fn find(words: &Words) -> Result<Vec<Conditional>, Diagnostic> {
    let (mut found, mut by_end) = (Vec::<Conditional>::new(), HashMap::new());
    // For each open bracket, whether it holds parameters or members.
    let mut lists = Vec::new();
    let mut at = 0;
    while at < words.lexemes.len() {
        let (start, mut heads) = (at, Vec::new());
        while words.text(at) == "@" {
            let end = after_attribute(words, at);
            heads.extend(matches!(words.text(at + 1), "if" | "elif" | "else").then_some(at..end));
            at = end;
        }
        if let Some(second) = heads.get(1) {
            return Err(
                words.error(second.start + 1, "one thing takes one condition; join them with `&&`")
            );
        }
        if let Some(head) = heads.pop() {
            let (name, named) = (words.text(head.start + 1), head.start + 1);
            let test = if name == "else" { 0..0 } else { head.start + 3..head.end - 1 };
            let before = by_end.remove(&start).filter(|_| name != "if");
            if name != "else" && test.is_empty() {
                return Err(words.error(named, format!("`@{name}` needs a condition in brackets")));
            }
            if name != "if" && before.is_none() {
                return Err(words.error(named, format!("`@{name}` does not follow an `@if`")));
            }
            let end = node_end(words, at, lists.last() == Some(&true)).min(words.lexemes.len());
            by_end.extend((name != "else").then_some((end, found.len())));
            let block = (words.text(at) == "{").then_some(at);
            found.push(Conditional { head, test, node: start..end, block, before });
        }
        match words.text(at) {
            "(" | "[" => lists.push(true),
            "{" => lists.push(words.text(at.wrapping_sub(2)) == "struct"),
            ")" | "]" | "}" => _ = lists.pop(),
            _ => {}
        }
        at += 1;
    }
    Ok(found)
}

/// For each word, whether it stays.
pub fn apply(
    words: &Words,
    all: &[Conditional],
    defines: &Defines,
) -> Result<Vec<bool>, Diagnostic> {
    let mut is_kept = vec![true; words.lexemes.len()];
    // For each conditional, whether it or an earlier alternative holds.
    let mut is_settled = Vec::with_capacity(all.len());
    for Conditional { head, test, node, block, before } in all {
        let holds = test.is_empty() || Test { words, defines, at: test.start }.whole(test.end)?;
        let was_settled = before.is_some_and(|index| is_settled[index]);
        is_settled.push(holds || was_settled);
        if !is_kept[head.start] {
            continue;
        }
        let dropped = if holds && !was_settled { head } else { node };
        is_kept[dropped.start..dropped.end.min(words.lexemes.len())].fill(false);
        block.iter().flat_map(|&open| [open, words.ends[open]]).for_each(|at| is_kept[at] = false);
    }
    Ok(is_kept)
}

struct Test<'a> {
    words: &'a Words<'a>,
    defines: &'a Defines,
    at: usize,
}

impl Test<'_> {
    fn whole(&mut self, end: usize) -> Result<bool, Diagnostic> {
        let value = self.any(0)?;
        if self.at == end { Ok(value) } else { Err(self.unexpected()) }
    }

    fn unexpected(&self) -> Diagnostic {
        let message = format!("`{}` was not expected in this condition", self.words.text(self.at));
        self.words
            .error(self.at, message)
            .note("it is made of features, `!`, `&&`, `||` and brackets")
    }

    fn takes(&mut self, operator: &[&str]) -> bool {
        let is_next = operator.iter().zip(self.at..).all(|(&text, at)| self.words.text(at) == text);
        self.at += if is_next { operator.len() } else { 0 };
        is_next
    }

    fn any(&mut self, depth: usize) -> Result<bool, Diagnostic> {
        let (mut any, mut all) = (false, self.operand(depth)?);
        loop {
            if self.takes(&["&", "&"]) {
                all &= self.operand(depth)?;
            } else if self.takes(&["|", "|"]) {
                (any, all) = (any || all, self.operand(depth)?);
            } else {
                return Ok(any || all);
            }
        }
    }

    fn operand(&mut self, depth: usize) -> Result<bool, Diagnostic> {
        if depth > MAX_DEPTH {
            return Err(self
                .words
                .error(self.at, format!("this condition is nested over {MAX_DEPTH} deep")));
        }
        if self.takes(&["!"]) {
            return self.operand(depth + 1).map(|value| !value);
        }
        if self.takes(&["("]) {
            let value = self.any(depth + 1)?;
            return if self.takes(&[")"]) { Ok(value) } else { Err(self.unexpected()) };
        }
        if self.words.lexemes.get(self.at).is_none_or(|lexeme| lexeme.kind != Kind::Name) {
            return Err(self.unexpected());
        }
        let name = self.words.text(self.at);
        self.at += 1;
        let is_set = |define: &Define| *define != Define::Flag(false);
        Ok(name.parse().unwrap_or_else(|_| self.defines.get(name).is_some_and(is_set)))
    }
}
