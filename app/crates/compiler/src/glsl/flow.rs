//! Respells what naga's reader gets wrong or WGSL lacks: `&&` and `||` that skip their right side,
//! a `case` that falls through, `continue` in a `do`, variables with no value or length, and a division
//! by a literal zero.

use std::collections::BTreeSet;

use super::sampling::is_value_type;
use super::words::{Word, closing, split_at_commas, text};

/// A float variable that holds 0, and that naga cannot fold.
pub const ZERO: &str = "halflight_zero";
/// A `switch` that would grow by more words than this is left as it is, and refused.
const MAX_COPIED: usize = 1 << 16;

pub fn hide_zero_divisors(words: &mut [Word]) {
    for at in 1..words.len() {
        let is_zero = words[at].text.contains('.')
            && words[at].text.trim_end_matches(['f', 'F']).parse() == Ok(0.0);
        if is_zero && text(words, at - 1) == "/" {
            words[at].text = ZERO.into();
        }
    }
}

/// Gives `float a[] = …` and `float[] a = …` the length of their value.
pub fn with_lengths(words: &[Word]) -> Vec<Word> {
    let length = |at: usize| {
        let equals = (at + 2..at + 4)
            .find(|&at| text(words, at) == "=")
            .filter(|_| text(words, at + 1) == "]")?;
        let open = (equals..equals + 6).find(|&at| matches!(text(words, at), "(" | "{"))?;
        let values = split_at_commas(words.get(open + 1..closing(words, open))?);
        Some(values.iter().filter(|value| !value.is_empty()).count())
    };
    let filled =
        |(at, word): (usize, &Word)| match (&*word.text == "[").then(|| length(at)).flatten() {
            Some(length) => word.becomes(&format!("[{length}")),
            None => vec![word.clone()],
        };
    words.iter().enumerate().flat_map(filled).collect()
}

fn is_assignment(word: &str) -> bool {
    word.ends_with('=') && !matches!(word, "==" | "!=" | "<=" | ">=")
}

/// A word; or a bracket, all that it holds, and its partner.
type Term = Vec<Word>;

/// `own` are the shader's functions, any of which may have an effect.
pub fn respell(words: &[Word], own: &BTreeSet<String>, in_function: bool) -> Vec<Word> {
    let (mut terms, mut at) = (Vec::<Term>::new(), 0);
    while at < words.len() {
        let end = if matches!(text(words, at), "(" | "[" | "{") { closing(words, at) } else { at };
        let mut term = vec![words[at].clone()];
        if end > at {
            let is_switch =
                terms.len().checked_sub(2).is_some_and(|at| text(&terms[at], 0) == "switch");
            let is_body = text(words, at) == "{" && text(words, at.wrapping_sub(1)) == ")";
            let is_struct = text(words, at.wrapping_sub(2)) == "struct";
            let inside = respell(&words[at + 1..end], own, (in_function || is_body) && !is_struct);
            term.extend(if is_switch { without_falling_through(inside) } else { inside });
            term.push(words[end].clone());
        }
        terms.push(term);
        at = end + 1;
    }
    if in_function {
        start_at_zero(&mut terms);
        test_after_continue(&mut terms);
        terms.retain(|term| !term.is_empty());
    }
    let (mut output, mut start) = (Vec::with_capacity(words.len()), 0);
    for at in 0..=terms.len() {
        let first = |at: usize| terms.get(at).map_or(";", |term| text(term, 0));
        let is_header =
            first(at) == "(" && at > 0 && matches!(first(at - 1), "if" | "for" | "while");
        if is_header
            || is_assignment(first(at))
            || matches!(first(at), ";" | "," | "?" | ":" | "{" | "return" | "else" | "do")
        {
            output.extend(lazily(&terms[start..at], &["||", "^^", "&&"], own));
            output.extend(terms.get(at).into_iter().flatten().cloned());
            start = at + 1;
        }
    }
    output
}

/// naga sets a variable with no value to zero once, and WebGL each time that it is declared.
fn start_at_zero(terms: &mut [Term]) {
    let mut declared = None;
    for at in 0..terms.len() {
        let [before, this, after] =
            [at.wrapping_sub(1), at, at + 1].map(|at| terms.get(at).map(|term| term[0].clone()));
        let (Some(before), Some(this), Some(after)) = (before, this, after) else { continue };
        let follows_type = is_value_type(&before.text) && this.is_name();
        declared = if follows_type {
            Some(before.text.clone())
        } else {
            declared.filter(|_| &*this.text != ";")
        };
        if let Some(ty) = declared
            .as_ref()
            .filter(|_| (follows_type || &*before.text == ",") && matches!(&*after.text, "," | ";"))
        {
            terms[at].extend(this.becomes(&format!("= {ty}(0)")));
        }
    }
}

/// naga's `continue` in a `do` skips the condition, so such a loop becomes a `for`.
fn test_after_continue(terms: &mut [Term]) {
    for at in 0..terms.len().saturating_sub(4) {
        let [keyword, body, end, condition, _] = &mut terms[at..at + 5] else { continue };
        if [&*keyword, body, end].map(|term| text(term, 0)) == ["do", "{", "while"]
            && body.iter().any(|word| &*word.text == "continue")
        {
            let head = keyword[0]
                .becomes("for (bool halflight_is_first = true; halflight_is_first ? true :");
            *keyword =
                [head, condition.clone(), end[0].becomes("; halflight_is_first = false)")].concat();
            (*end, *condition) = Default::default();
            terms[at + 4].clear();
        }
    }
}

/// An expression whose loosest operators are `operators`, with `?:` where skipping a side matters.
fn lazily(terms: &[Term], operators: &[&str], own: &BTreeSet<String>) -> Vec<Word> {
    let Some((&operator, tighter)) = operators.split_first() else { return terms.concat() };
    let mut sides =
        terms.split(|term| text(term, 0) == operator).map(|side| lazily(side, tighter, own));
    let mut left = sides.next().unwrap_or_default();
    for (right, word) in
        sides.zip(terms.iter().map(|term| &term[0]).filter(|word| &*word.text == operator))
    {
        let has_effect = |it: &Word| {
            own.contains(&*it.text) || is_assignment(&it.text) || matches!(&*it.text, "++" | "--")
        };
        let [open, middle, end] = match operator {
            "&&" if right.iter().any(has_effect) => ["((", ") ? (", ") : false)"],
            "||" if right.iter().any(has_effect) => ["((", ") ? true : (", "))"],
            _ => ["", operator, ""],
        };
        left.splice(0..0, word.becomes(open));
        left.extend([word.becomes(middle), right, word.becomes(end)].concat());
    }
    left
}

/// Whether the last statement is a jump.
fn ends_in_jump(body: &[Word]) -> bool {
    let (mut start, mut at) = (0, 0);
    while at < body.len() {
        let end = if matches!(text(body, at), "(" | "{") { closing(body, at) } else { at };
        at = end + 1;
        start = if at < body.len() && matches!(text(body, end), ";" | "}") { at } else { start };
    }
    match text(body, start) {
        "{" => ends_in_jump(body.get(start + 1..body.len() - 1).unwrap_or_default()),
        first => matches!(first, "break" | "continue" | "return" | "discard"),
    }
}

/// The inside of a `switch`, in which each case has a copy of those that it runs on into.
fn without_falling_through(inside: Vec<Word>) -> Vec<Word> {
    let (mut labels, mut at) = (Vec::new(), 0);
    while at < inside.len() {
        labels.extend(matches!(text(&inside, at), "case" | "default").then_some(at));
        at = if text(&inside, at) == "{" { closing(&inside, at) } else { at } + 1;
    }
    let ends = labels.iter().skip(1).copied().chain([inside.len()]);
    let split = |(&start, end): (&usize, usize)| {
        let case = &inside[start..end];
        case.split_at(
            case.iter().position(|word| &*word.text == ":").map_or(case.len(), |colon| colon + 1),
        )
    };
    let cases: Vec<_> = labels.iter().zip(ends).map(split).collect();
    let mut output = inside[..labels.first().copied().unwrap_or(inside.len())].to_vec();
    for (index, &(label, body)) in cases.iter().enumerate() {
        output.extend([label, body].concat());
        if body.is_empty() || ends_in_jump(body) {
            continue;
        }
        for (_, next) in &cases[index + 1..] {
            output.extend([&label[0].becomes("{"), *next, &label[0].becomes("}")].concat());
            if output.len() > inside.len() + MAX_COPIED {
                return inside;
            } else if ends_in_jump(next) {
                break;
            }
        }
        output.extend(label[0].becomes("break;"));
    }
    output
}
