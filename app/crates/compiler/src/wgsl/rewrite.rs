//! Puts a new value into a constant's declaration, changing its numbers and nothing else.

use std::ops::Range;

use super::lex::{Kind, blank_comments, lex};
use crate::{Constant, Origin, Scalar};

/// The edits to the constant's file that give it `value`: each a run of bytes and its new text.
/// Fails, with the reason, unless the source spells the value out as literals.
pub fn rewrite_value(
    constant: &Constant,
    value: &[f64],
) -> Result<Vec<(Range<usize>, String)>, String> {
    let Origin::Source { initializer: Some(span) } = &constant.origin else {
        return Err("it has no literal value in a shader".to_owned());
    };
    let (code, _) = blank_comments(&constant.location.file.text[span.clone()]);
    let literals = literals(&code).ok_or("its value is computed, not a literal")?;
    let scalars = constant.shape.scalars();
    let spell = |index: usize, written: &str| spell_like(written, scalars[index].0, value[index]);
    let edit = |at: &Range<usize>, text| (span.start + at.start..span.start + at.end, text);
    match literals.as_slice() {
        _ if literals.len() == value.len() => {
            let changed = (0..value.len()).filter(|&i| value[i] != constant.source[i]);
            Ok(changed.map(|i| edit(&literals[i], spell(i, &code[literals[i].clone()]))).collect())
        }
        // `vec3f(0.5)` fills every component with one number.
        [only]
            if matches!(constant.shape, crate::Shape::Vector(..))
                && code.matches('(').count() == 1 =>
        {
            let count =
                if value.iter().all(|&number| number == value[0]) { 1 } else { value.len() };
            let parts: Vec<_> = (0..count).map(|i| spell(i, &code[only.clone()])).collect();
            Ok(vec![edit(only, parts.join(", "))])
        }
        _ => Err("its source does not spell out each of its numbers".to_owned()),
    }
}

/// The literals of an initializer that holds only constructors and literals, each with its sign.
fn literals(code: &str) -> Option<Vec<Range<usize>>> {
    let mut found = Vec::new();
    let (mut sign, mut angles) = (None, 0);
    let mut follows_literal = false;
    for lexeme in lex(code) {
        let word = &code[lexeme.span.clone()];
        let is_literal = lexeme.kind == Kind::Number || matches!(word, "true" | "false");
        match word {
            "<" if !follows_literal => angles += 1,
            ">" if angles > 0 => angles -= 1,
            _ if angles > 0 => continue,
            _ if is_literal => {
                found.push(sign.take().unwrap_or(lexeme.span.start)..lexeme.span.end)
            }
            _ if sign.is_some() => return None,
            "-" if !follows_literal => sign = Some(lexeme.span.start),
            "(" | ")" | "," => {}
            _ if lexeme.kind == Kind::Name && is_constructor(word) => {}
            _ => return None,
        }
        follows_literal = is_literal || word == ")";
    }
    Some(found)
}

/// A constant expression calls only types and built-in functions, so any other name is a type.
fn is_constructor(name: &str) -> bool {
    let is_type = ["vec", "mat"].iter().any(|prefix| {
        name.strip_prefix(prefix).is_some_and(|rest| rest.starts_with(['2', '3', '4']))
    });
    is_type
        || matches!(name, "array" | "f32" | "f16" | "i32" | "u32" | "bool")
        || !naga::keywords::wgsl::BUILTIN_IDENTIFIER_SET.contains(name)
}

/// `number` in the manner of the literal that it replaces: the same base and type suffix.
fn spell_like(written: &str, scalar: Scalar, number: f64) -> String {
    let digits = written.trim_start_matches(['-', ' ']).to_ascii_lowercase();
    let is_hex = digits.starts_with("0x");
    let suffixes: &[char] =
        if is_hex && !digits.contains('p') { &['i', 'u'] } else { &['i', 'u', 'f', 'h'] };
    let suffix = digits.chars().next_back().filter(|last| suffixes.contains(last));
    let literal = match scalar {
        Scalar::Bool => return scalar.literal(number),
        Scalar::I32 | Scalar::U32 if is_hex && number >= 0.0 => format!("0x{:X}", number as u32),
        _ => scalar.literal(number),
    };
    // `vec2f(1i, 2i)` converts integers: the suffix cannot stay on a float.
    let suffix = suffix.filter(|suffix| scalar.is_float() == matches!(suffix, 'f' | 'h'));
    format!("{literal}{}", suffix.map(String::from).unwrap_or_default())
}
