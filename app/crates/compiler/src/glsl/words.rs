//! GLSL's tokens, each with its place in the author's files.

use std::ops::Range;
use std::sync::Arc;

use crate::{Location, SourceFile};

const OPERATORS: [&str; 22] = [
    "<<=", ">>=", "##", "++", "--", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "^^", "+=",
    "-=", "*=", "/=", "%=", "&=", "|=", "^=",
];

/// A run of bytes in one of a shader's files.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Place {
    pub file: usize,
    pub span: Range<usize>,
}

impl Place {
    pub fn locate(&self, files: &[Arc<SourceFile>]) -> Location {
        Location::new(&files[self.file], self.span.clone())
    }

    /// From its start to the end of `last`, if that is further on in the same file.
    pub fn through(&self, last: &Self) -> Self {
        let end =
            if last.file == self.file { last.span.end.max(self.span.end) } else { self.span.end };
        Self { file: self.file, span: self.span.start..end }
    }
}

#[derive(Clone, Debug)]
pub struct Word {
    pub text: Arc<str>,
    /// What a macro gives has the place of the macro's use. `None` for what no author wrote.
    pub place: Option<Place>,
    pub starts_line: bool,
    /// The index of the numeric `#define` that it stands for.
    pub number: Option<usize>,
}

impl Word {
    pub fn is_name(&self) -> bool {
        self.text.starts_with(|c: char| c.is_alphabetic() || c == '_')
    }

    pub fn is_number(&self) -> bool {
        self.text.trim_start_matches('.').starts_with(|c: char| c.is_ascii_digit())
    }

    /// Other words in its place.
    pub fn becomes(&self, text: &str) -> Vec<Self> {
        let words = words(text, None).into_iter();
        words.map(|word| Self { place: self.place.clone(), ..word }).collect()
    }
}

/// The text of the word at an index, or nothing past either end.
pub fn text(words: &[Word], at: usize) -> &str {
    words.get(at).map_or("", |word| &word.text)
}

/// The bracket that closes the one at `open`, or the last word.
pub fn closing(words: &[Word], open: usize) -> usize {
    let mut depth = 0;
    let closes = |&at: &usize| {
        depth += depth_change(text(words, at));
        depth <= 0
    };
    (open..words.len()).find(closes).unwrap_or(words.len().saturating_sub(1))
}

fn depth_change(text: &str) -> i32 {
    i32::from(matches!(text, "(" | "[" | "{")) - i32::from(matches!(text, ")" | "]" | "}"))
}

/// The runs between the commas that are in no bracket.
pub fn split_at_commas(words: &[Word]) -> Vec<&[Word]> {
    let mut depth = 0;
    let runs = words.split(|word| {
        depth += depth_change(&word.text);
        depth == 0 && &*word.text == ","
    });
    runs.collect()
}

/// All that the words cover, if any of them was written by an author.
pub fn place_of(words: &[Word]) -> Option<Place> {
    let mut places = words.iter().filter_map(|word| word.place.as_ref());
    let first = places.next()?;
    Some(first.through(places.next_back().unwrap_or(first)))
}

/// Splits a text. Comments do not nest, and a backslash joins two lines.
pub fn words(source: &str, file: Option<usize>) -> Vec<Word> {
    let (mut found, mut at, mut starts_line) = (Vec::new(), 0, true);
    while let Some(first) = source[at..].chars().next() {
        let rest = &source[at..];
        let joined = ["\\\n", "\\\r\n"].into_iter().find(|end| rest.starts_with(end));
        let gap = match first {
            '/' if rest.starts_with("//") => rest.find('\n').unwrap_or(rest.len()),
            '/' if rest.starts_with("/*") => rest[2..].find("*/").map_or(rest.len(), |end| end + 4),
            _ if first.is_whitespace() => first.len_utf8(),
            _ => joined.map_or(0, str::len),
        };
        starts_line |= first == '\n';
        let length = if gap > 0 { gap } else { word_length(rest, first) };
        if gap == 0 {
            let place = file.map(|file| Place { file, span: at..at + length });
            found.push(Word { text: rest[..length].into(), place, starts_line, number: None });
            starts_line = false;
        }
        at += length;
    }
    found
}

fn word_length(rest: &str, first: char) -> usize {
    let is_number =
        rest.strip_prefix('.').unwrap_or(rest).starts_with(|c: char| c.is_ascii_digit());
    let has_exponent = is_number && !rest.starts_with("0x") && !rest.starts_with("0X");
    let mut last = ' ';
    let ends = |c: char| {
        let is_sign = matches!(c, '+' | '-') && has_exponent && matches!(last, 'e' | 'E');
        last = c;
        !(c.is_ascii_alphanumeric() || c == '_' || is_number && c == '.' || is_sign)
    };
    match rest.find(ends).unwrap_or(rest.len()) {
        0 => OPERATORS
            .iter()
            .find(|it| rest.starts_with(**it))
            .map_or(first.len_utf8(), |it| it.len()),
        length => length,
    }
}
