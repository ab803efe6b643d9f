//! Runs the pest grammar. No pest type leaves this file.

use std::ops::Range;

use pest::Parser;
use primed_grammar::pluscal::{Grammar, Rule};
use primed_syntax::{FileId, Span};

use crate::ast::Place;

#[derive(Clone, Copy, Debug)]
pub struct Lexeme<'t> {
    /// Empty at the end of the algorithm's comment.
    pub text: &'t str,
    pub is_stray: bool,
    pub place: Place,
}

pub fn is_name(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
        && text.bytes().any(|byte| !byte.is_ascii_digit())
}

/// The tokens from `start` on, then an empty one. The pair is the offset and the number of the line that holds `start`.
pub fn lexemes(file: FileId, text: &str, start: usize, (line_start, line): (usize, usize)) -> Vec<Lexeme<'_>> {
    let (mut offset, mut line, mut column) = (line_start, line, 0usize);
    let mut lexeme = |range: Range<usize>, is_stray| {
        for (at, character) in text[offset..range.start].char_indices() {
            match character {
                '\r' if text[offset + at..].starts_with("\r\n") => {}
                '\n' | '\r' => (line, column) = (line + 1, 0),
                '\t' => column = (column + 1).next_multiple_of(8),
                '\u{FEFF}' => {}
                _ => column += 1,
            }
        }
        offset = range.start;
        let span = Span { file, start: range.start as u32, end: range.end as u32 };
        Lexeme { text: &text[range], is_stray, place: Place { span, line, column: column + 1, call: None } }
    };
    let pairs = Grammar::parse(Rule::tokens, &text[start..]).into_iter().flatten();
    let mut lexemes: Vec<_> = pairs
        .filter(|pair| pair.as_rule() != Rule::block_comment)
        .map(|pair| lexeme(start + pair.as_span().start()..start + pair.as_span().end(), pair.as_rule() == Rule::stray))
        .collect();
    let end = lexemes.last().map_or(start, |last| last.place.span.end as usize);
    lexemes.push(lexeme(end..end, false));
    lexemes
}

/// Where a marker line has the checksums of the algorithm and of the translation. Either may be waived.
pub fn checksums(line: &str) -> Option<[Option<Range<usize>>; 2]> {
    let start = line.find("\\* BEGIN")?;
    let mut claims = Grammar::parse(Rule::checksums, &line[start..]).ok()?.map(|claim| {
        (claim.as_rule() == Rule::checksum).then(|| start + claim.as_span().start()..start + claim.as_span().end())
    });
    Some([claims.next()?, claims.next()?])
}
