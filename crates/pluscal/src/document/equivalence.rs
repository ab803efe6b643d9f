//! Whether two translations say the same, though written by different versions or for a text that has since moved.

use std::ops::Range;

use crate::lexer::{Lexeme, is_name, lexemes};

/// The tokens that matter in a translation, each with its bytes.
pub struct Gist(Vec<(String, Range<usize>)>);

/// Whether a translation without a checksum looks like the work of today's translator and of nobody else: `pc` is its
/// first variable, it has only the translator's comments, and it defines nothing that it does not use.
pub fn looks_untouched(translation: &str, fresh: &str) -> bool {
    const COMMENTS: [&str; 5] = ["Global variables", "Process ", "Procedure ", "define statement", "Allow infinite"];
    let starts_comment = |text: &str| COMMENTS.iter().any(|it| text.trim_start().starts_with(it));
    let variables = translation.split_once("vars == <<").and_then(|it| it.1.split_once(">>")).map_or("", |it| it.0);
    let is_foreign = |line: &str| {
        let defined = line.split_once(" ==").and_then(|it| it.0.split('(').next()).filter(|it| is_name(it));
        line.split("(*").skip(1).any(|comment| !starts_comment(comment))
            || line.contains("\\*") && !line.contains(" changed to ")
            || defined.is_some_and(|name| !fresh.contains(name) && translation.matches(name).nth(1).is_none())
    };
    !variables.is_empty()
        && !variables.split(',').skip(1).any(|name| name.trim() == "pc")
        && !translation.lines().any(is_foreign)
}

impl Gist {
    pub fn of(translation: &str) -> Self {
        let lexemes = lexemes(primed_syntax::FileId::default(), translation, 0, (0, 1));
        let gist = |Lexeme { text, place, .. }: &Lexeme<'_>| {
            let text = match *text {
                "/\\" | "\\/" | "∧" | "∨" => format!("{text}{}", place.column),
                _ if text.starts_with("\"Failure of assertion at line") => "\"Failure\"".into(),
                _ => (*text).into(),
            };
            (text, place.span.start as usize..place.span.end as usize)
        };
        let mut tokens: Vec<_> = lexemes.iter().map(gist).collect();
        for at in 0..lexemes.len() {
            let before = |count: usize| at.checked_sub(count).map_or("", |at| lexemes[at].text);
            if matches!([3, 2, 1].map(before), [.., "VARIABLES"] | [_, "UNCHANGED", "<<"] | ["vars", "==", "<<"]) {
                let commas = lexemes[at..].iter().skip(1).step_by(2).take_while(|it| it.text == ",").count();
                let end = lexemes.len().min(at + 2 * commas + 1);
                tokens[at..end].sort_by(|left, right| left.0.cmp(&right.0));
            }
        }
        // `x' = x` and `UNCHANGED x` are one thing.
        for (at, window) in lexemes.windows(4).enumerate() {
            if matches!([0, 1, 2, 3].map(|at| window[at].text), [name, "'", "=", same] if name == same) {
                tokens[at].0 = "UNCHANGED".into();
                tokens[at + 1..at + 3].iter_mut().for_each(|token| token.0.clear());
            }
        }
        tokens.retain(|token| !token.0.is_empty());
        Self(tokens)
    }

    pub fn agrees_with(&self, other: &Self) -> bool {
        self.0.iter().map(|token| &token.0).eq(other.0.iter().map(|token| &token.0))
    }

    /// The bytes that stand for `range` in a translation that agrees with this one.
    pub fn counterpart(&self, range: &Range<usize>, other: &Self) -> Option<Range<usize>> {
        let pairs = self.0.iter().zip(&other.0);
        let inside = pairs.filter(|(own, _)| own.1.start < range.end && range.start < own.1.end);
        inside.map(|(_, other)| other.1.clone()).reduce(|all, it| all.start.min(it.start)..all.end.max(it.end))
    }
}
