//! Splits WGSL, with naga_oil's additions, into words and punctuation.

use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// An identifier, keyword or whole import path: `a::b`, `"file.wgsl"::b`.
    Name,
    Number,
    /// A word that holds a define: `#N`, `#{N}u`.
    Define,
    /// One character. Operators of two or three are runs of these with no gap.
    Punctuation,
}

#[derive(Clone, Debug)]
pub struct Lexeme {
    pub kind: Kind,
    pub span: Range<usize>,
}

/// `text` with comments and carriage returns turned into spaces, every other byte in its place.
/// Also gives the offset of a block comment that never ends.
pub fn blank_comments(text: &str) -> (String, Option<usize>) {
    let mut code = String::with_capacity(text.len());
    let mut opened = Vec::new();
    let (mut in_line_comment, mut in_quotes) = (false, false);
    let mut chars = text.char_indices().peekable();
    while let Some((at, c)) = chars.next() {
        let pair = (c, chars.peek().map(|&(_, next)| next));
        let in_code = !in_line_comment && opened.is_empty();
        match pair {
            ('\n', _) => {
                (in_line_comment, in_quotes) = (false, false);
                code.push('\n');
            }
            ('/', Some('/')) if in_code && !in_quotes => {
                in_line_comment = true;
                code.push(' ');
            }
            ('/', Some('*')) if !in_line_comment && !in_quotes => {
                opened.push(at);
                chars.next();
                code.push_str("  ");
            }
            ('*', Some('/')) if !opened.is_empty() => {
                opened.pop();
                chars.next();
                code.push_str("  ");
            }
            _ if in_code && c != '\r' => {
                in_quotes ^= c == '"';
                code.push(c);
            }
            _ => code.extend(std::iter::repeat_n(' ', c.len_utf8())),
        }
    }
    (code, opened.first().copied())
}

fn is_space(c: char) -> bool {
    // WGSL's blank space: Unicode's Pattern_White_Space.
    matches!(c, ' ' | '\t'..='\r' | '\u{85}' | '\u{200e}' | '\u{200f}' | '\u{2028}' | '\u{2029}')
}

/// Outside ASCII, naga decides what an identifier may hold.
fn is_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_' || (!c.is_ascii() && !is_space(c))
}

/// The lexemes of `code`, which holds no comments.
pub fn lex(code: &str) -> impl Iterator<Item = Lexeme> + '_ {
    let mut at = 0;
    std::iter::from_fn(move || {
        let start = at + code[at..].find(|c| !is_space(c))?;
        let (kind, length) = first_lexeme(&code[start..]);
        at = start + length;
        Some(Lexeme { kind, span: start..at })
    })
}

fn first_lexeme(code: &str) -> (Kind, usize) {
    let bytes = code.as_bytes();
    let digit_at = |at: usize| bytes.get(at).is_some_and(u8::is_ascii_digit);
    let is_number = digit_at(0) || (bytes[0] == b'.' && digit_at(1));
    let exponent = if code.starts_with("0x") || code.starts_with("0X") { b'p' } else { b'e' };
    let mut kind = if is_number { Kind::Number } else { Kind::Name };
    let mut at = 0;
    while let Some(c) = code[at..].chars().next() {
        let rest = &code[at..];
        let through = |end: char| {
            let stop = rest[1..].find([end, '\n']).filter(|&i| rest[1 + i..].starts_with(end));
            stop.map(|i| i + 2)
        };
        let step = match c {
            '#' => {
                kind = Kind::Define;
                if rest.starts_with("#{") { through('}').or(Some(1)) } else { Some(1) }
            }
            '"' if !is_number => through('"'),
            ':' if !is_number && at > 0 && rest.starts_with("::") => Some(2),
            '.' if is_number || (kind == Kind::Define && digit_at(at + 1)) => Some(1),
            '+' | '-' if is_number && bytes[at - 1].to_ascii_lowercase() == exponent => Some(1),
            _ => is_word(c).then_some(c.len_utf8()),
        };
        let Some(step) = step else { break };
        at += step;
    }
    if at == 0 { (Kind::Punctuation, 1) } else { (kind, at) }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn words(text: &str) -> Vec<String> {
        let (code, _) = blank_comments(text);
        lex(&code).map(|lexeme| text[lexeme.span].to_owned()).collect()
    }

    #[test]
    fn paths_numbers_and_defines_are_single_words() {
        assert_eq!(
            words(r#"a::b(1.5e-3, 0xe-1, "x//y.wgsl"::c, #{N}u).x"#).join(" "),
            r#"a::b ( 1.5e-3 , 0xe - 1 , "x//y.wgsl"::c , #{N}u ) . x"#
        );
    }

    #[test]
    fn comments_nest_and_keep_offsets() {
        assert_eq!(words("a /* é /* */ // */ b // c /*\r\nd"), ["a", "b", "d"]);
        assert_eq!(blank_comments("a /* /* */").1, Some(2));
    }
}
