//! The value of an `#if`'s expression, once its macros are expanded.

use super::words::{Word, text};

/// From the loosest to the tightest.
const LEVELS: [&[&str]; 10] = [
    &["||"],
    &["&&"],
    &["|"],
    &["^"],
    &["&"],
    &["==", "!="],
    &["<", ">", "<=", ">="],
    &["<<", ">>"],
    &["+", "-"],
    &["*", "/", "%"],
];
const MAX_DEPTH: usize = 200;

/// A name that is left is 0, as it is in C.
pub fn evaluate(words: &[Word]) -> Result<i64, String> {
    if words.len() > MAX_DEPTH * MAX_DEPTH
        || words.iter().filter(|it| matches!(&*it.text, "(" | "!" | "-" | "~" | "+")).count()
            > MAX_DEPTH
    {
        return Err("this condition is too long".to_owned());
    }
    let mut at = 0;
    let value = binary(words, &mut at, 0)?;
    words.get(at).map_or(Ok(value), |word| {
        Err(format!("`{}` was not expected in this condition", word.text))
    })
}

fn binary(words: &[Word], at: &mut usize, level: usize) -> Result<i64, String> {
    let Some(operators) = LEVELS.get(level) else { return operand(words, at) };
    let mut a = binary(words, at, level + 1)?;
    while let Some(&operator) = operators.iter().find(|&&operator| operator == text(words, *at)) {
        *at += 1;
        let b = binary(words, at, level + 1)?;
        a = match operator {
            "||" => i64::from(a != 0 || b != 0),
            "&&" => i64::from(a != 0 && b != 0),
            "|" => a | b,
            "^" => a ^ b,
            "&" => a & b,
            "==" => i64::from(a == b),
            "!=" => i64::from(a != b),
            "<" => i64::from(a < b),
            ">" => i64::from(a > b),
            "<=" => i64::from(a <= b),
            ">=" => i64::from(a >= b),
            "<<" => a.wrapping_shl(b as u32),
            ">>" => a.wrapping_shr(b as u32),
            "+" => a.wrapping_add(b),
            "-" => a.wrapping_sub(b),
            "*" => a.wrapping_mul(b),
            "/" => a.checked_div(b).unwrap_or_default(),
            _ => a.checked_rem(b).unwrap_or_default(),
        };
    }
    Ok(a)
}

fn operand(words: &[Word], at: &mut usize) -> Result<i64, String> {
    let word = words.get(*at).ok_or("this condition ends too soon")?;
    *at += 1;
    match &*word.text {
        "!" => operand(words, at).map(|value| i64::from(value == 0)),
        "-" => operand(words, at).map(i64::wrapping_neg),
        "~" => operand(words, at).map(|value| !value),
        "+" => operand(words, at),
        "(" => {
            let value = binary(words, at, 0)?;
            *at += 1;
            if text(words, *at - 1) == ")" {
                Ok(value)
            } else {
                Err("a `(` in this condition is never closed".to_owned())
            }
        }
        name if word.is_name() => Ok(i64::from(name == "true")),
        number => {
            let digits = number.trim_end_matches(['u', 'U']);
            let parsed = digits
                .strip_prefix("0x")
                .map_or_else(|| digits.parse(), |hex| i64::from_str_radix(hex, 16));
            parsed
                .map_err(|_| format!("a condition takes whole numbers, and `{number}` is not one"))
        }
    }
}
