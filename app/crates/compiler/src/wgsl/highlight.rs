//! What each run of a shader's text is, for an editor to colour.

use std::ops::Range;

use super::lex::{Kind, blank_comments, lex};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    Plain,
    Comment,
    Keyword,
    Type,
    Function,
    Number,
    /// An attribute or a preprocessor directive.
    Directive,
}

/// A built-in type, or a name that is written as a struct's is.
fn is_type(word: &str) -> bool {
    let is_sized = |start| {
        word.strip_prefix(start).is_some_and(|rest: &str| rest.starts_with(['2', '3', '4']))
    };
    let is_camel_case = word.starts_with(char::is_uppercase) && word.contains(char::is_lowercase);
    let plain = [
        "array",
        "atomic",
        "bool",
        "f16",
        "f32",
        "i32",
        "ptr",
        "sampler",
        "sampler_comparison",
        "u32",
        "float",
        "int",
        "uint",
        "void",
        "sampler2D",
        "samplerCube",
        "sampler2DShadow",
    ];
    is_sized("vec")
        || is_sized("mat")
        || word.starts_with("texture_")
        || plain.contains(&word)
        || is_camel_case
}

/// Runs that cover all of `text`, in order.
pub fn highlight(text: &str) -> Vec<(Range<usize>, Syntax)> {
    let (code, _) = blank_comments(text);
    let (mut runs, mut end, mut last) = (Vec::new(), 0, "");
    // Between two words there is nothing but space and comments.
    for lexeme in lex(&code) {
        let word = &code[lexeme.span.clone()];
        let syntax = match lexeme.kind {
            Kind::Number => Syntax::Number,
            Kind::Define => Syntax::Directive,
            _ if word == "@" || last == "@" => Syntax::Directive,
            Kind::Punctuation => Syntax::Plain,
            _ if is_type(word) => Syntax::Type,
            _ if naga::keywords::wgsl::RESERVED_SET.contains(word) => Syntax::Keyword,
            _ if code[lexeme.span.end..].starts_with('(') => Syntax::Function,
            _ => Syntax::Plain,
        };
        runs.extend([(end..lexeme.span.start, Syntax::Comment), (lexeme.span.clone(), syntax)]);
        (end, last) = (lexeme.span.end, word);
    }
    runs.push((end..text.len(), Syntax::Comment));
    runs.retain(|(span, _)| !span.is_empty());
    runs
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_of_word_is_told_apart_and_nothing_is_left_out() {
        let text =
            "#import a::b\n@fragment fn f(é: vec2f) -> Out { return mix(1.5e3, N); } // fn é";
        let runs = highlight(text);
        assert_eq!(runs.iter().map(|(span, _)| &text[span.clone()]).collect::<String>(), text);
        let of = |syntax| {
            let words = runs
                .iter()
                .filter(|run| run.1 == syntax)
                .map(|(span, _)| text[span.clone()].trim());
            words.filter(|word| !word.is_empty()).collect::<Vec<_>>()
        };
        assert_eq!(of(Syntax::Directive), ["#import", "@", "fragment"]);
        assert_eq!(of(Syntax::Keyword), ["fn", "return"]);
        assert_eq!(of(Syntax::Type), ["vec2f", "Out"]);
        assert_eq!(of(Syntax::Function), ["f", "mix"]);
        assert_eq!((of(Syntax::Number), of(Syntax::Comment)), (vec!["1.5e3"], vec!["// fn é"]));
    }
}
