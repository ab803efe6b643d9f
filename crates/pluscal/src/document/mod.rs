//! A module's text: where its algorithm and its translation are, and how the one is made from the other.

mod equivalence;
mod standing;

use std::ops::Range;

use primed_syntax::{Diagnostic, FileId, Span};

pub use self::standing::Standing;
use crate::layout::SourceMap;
use crate::lexer::{self, Lexeme};
use crate::{AddedLabel, Options, Result, checksum, control, error, generate, labels, macros, names};
use crate::{options, parser};

const ALGORITHM: &str = "--algorithm";
const FAIR: &str = "--fair";

/// The text of a module that holds an algorithm.
pub struct Document<'t> {
    file: FileId,
    text: &'t str,
    /// `--algorithm` or `--fair`.
    keyword: Range<usize>,
    /// The line with `BEGIN TRANSLATION`, with its line ending.
    marker: Option<Range<usize>>,
    /// The lines between the markers.
    body: Option<Range<usize>>,
}

pub struct Translation {
    /// Without the markers. Its lines end with `\n`.
    pub text: String,
    pub added_labels: Vec<AddedLabel>,
    /// Whether it declares the constant `defaultInitValue`.
    pub has_default_value: bool,
    /// With those that the module gives.
    pub options: Options,
    /// About bad options, and about places where the text of `pcal.trans` does not do what the algorithm says.
    pub warnings: Vec<Diagnostic>,
    map: SourceMap,
    algorithm_checksum: String,
    algorithm_end: usize,
}

impl<'t> Document<'t> {
    /// `None` if the text has no algorithm.
    pub fn find(file: FileId, text: &'t str) -> Option<Self> {
        if !text.contains(ALGORITHM) && !text.contains(FAIR) || u32::try_from(text.len()).is_err() {
            return None;
        }
        let marker = lines(text, 0).find(|line| is_marker(&text[line.clone()], "BEGIN"));
        let body = marker.as_ref().and_then(|marker| {
            Some(marker.end..lines(text, marker.end).find(|line| is_marker(&text[line.clone()], "END"))?.start)
        });
        let mut outside = lines(text, 0).filter(|line| !body.as_ref().is_some_and(|body| body.contains(&line.start)));
        let keyword = outside.find_map(|line| {
            let find =
                |word: &str| text[line.clone()].find(word).map(|at| line.start + at..line.start + at + word.len());
            find(ALGORITHM).or_else(|| find(FAIR))
        })?;
        Some(Self { file, text, keyword, marker, body })
    }

    /// Where the algorithm begins.
    pub fn span(&self) -> Span {
        self.span_of(&self.keyword)
    }

    /// Whether the keyword is followed by the start of an algorithm, and is not just mentioned in a comment.
    pub fn is_plausible(&self) -> bool {
        parser::is_plausible(&self.lexemes(), self.is_fair())
    }

    /// The bytes of the translation that the file has, if it has both markers.
    pub fn body(&self) -> Option<Range<usize>> {
        self.body.clone()
    }

    /// The options that the module gives override `options`.
    ///
    /// # Errors
    /// The first mistake in the algorithm.
    pub fn translate(&self, options: &Options) -> Result<Translation> {
        let (mut options, mut warnings) = (options.clone(), Vec::new());
        if let Some((at, words)) = options::statement(self.text)
            && let Err(reason) = options.read(words.split(',').flat_map(str::split_whitespace))
        {
            let warning = Diagnostic::warning("pluscal-option", self.span_of(&(at..at + words.len())), reason);
            warnings.push(warning.with_help("it is ignored, and so are those after it"));
        }
        let mut algorithm = parser::parse(&self.lexemes(), self.is_fair(), &options)?;
        macros::expand(&mut algorithm)?;
        let added_labels = labels::cut_into_steps(&mut algorithm, &options)?;
        let comments = names::make_unique(&mut algorithm, &mut warnings)?;
        let control = control::lower(&mut algorithm, &options)?;
        let page = generate::generate(&algorithm, &control, &options, &comments, &mut warnings)?;
        Ok(Translation {
            text: page.text,
            map: page.map,
            added_labels,
            has_default_value: algorithm.uses.default_value,
            algorithm_checksum: checksum::of_algorithm(&algorithm, &options),
            algorithm_end: algorithm.end,
            options,
            warnings,
        })
    }

    /// The module with `translation` in place of its own, in the module's line endings.
    ///
    /// # Errors
    /// If there is no place for it.
    pub fn with(&self, translation: &Translation) -> Result<String> {
        let text = self.text;
        let first_line = &text[lines(text, 0).next().unwrap_or_default()];
        let ending = ["\r\n", "\r"].into_iter().find(|ending| first_line.ends_with(ending)).unwrap_or("\n");
        let sums = [translation.algorithm_checksum.clone(), checksum::of_translation(&translation.text)];
        let body = translation.text.replace('\n', ending);
        let ended = |text: &str| if text.ends_with(['\n', '\r']) { text.to_owned() } else { format!("{text}{ending}") };
        let Some(marker) = &self.marker else {
            let ((before, after), [pcal, tla]) = (text.split_at(self.after_comment(translation.algorithm_end)?), sums);
            let begin = format!("\\* BEGIN TRANSLATION (chksum(pcal) = \"{pcal}\" /\\ chksum(tla) = \"{tla}\")");
            return Ok(ended(&format!("{}{begin}{ending}{body}\\* END TRANSLATION {ending}{after}", ended(before))));
        };
        let unended = || error("pluscal-markers", self.span_of(marker), "no line with `END TRANSLATION` follows this");
        let after = &text[self.body.as_ref().ok_or_else(unended)?.end..];
        let mut begin = text[marker.clone()].to_owned();
        for (place, sum) in lexer::checksums(&begin).unwrap_or_default().into_iter().zip(sums).rev() {
            place.into_iter().for_each(|place| begin.replace_range(place, &sum));
        }
        Ok(ended(&format!("{}{begin}{body}{after}", &text[..marker.start])))
    }

    fn is_fair(&self) -> bool {
        self.keyword.len() == FAIR.len()
    }

    fn span_of(&self, range: &Range<usize>) -> Span {
        let length = self.text[range.clone()].trim_end().len();
        Span { file: self.file, start: range.start as u32, end: (range.start + length) as u32 }
    }

    /// Lines are numbered as if the file had no translation.
    fn lexemes(&self) -> Vec<Lexeme<'t>> {
        let before = lines(self.text, 0).take_while(|line| line.start <= self.keyword.start);
        let counted = before.filter(|line| !self.body.as_ref().is_some_and(|body| body.contains(&line.start)));
        let line = counted.fold((0, 0), |(_, count), line| (line.start, count + 1));
        lexer::lexemes(self.file, self.text, self.keyword.end, line)
    }

    /// The start of the line after the algorithm's comment.
    fn after_comment(&self, algorithm_end: usize) -> Result<usize> {
        let (mut at, mut depth) = (self.keyword.end, 1usize);
        while depth > 0 {
            match self.text.as_bytes().get(at..at + 2) {
                Some(b"(*") => (at, depth) = (at + 2, depth + 1),
                Some(b"*)") => (at, depth) = (at + 2, depth - 1),
                Some(_) => at += 1,
                None => return Err(error("pluscal-markers", self.span(), "an algorithm must be inside `(*` and `*)`")),
            }
        }
        if at < algorithm_end {
            let message = "this ends the comment in the middle of the algorithm";
            return Err(error("pluscal-markers", self.span_of(&(at - 2..at)), message));
        }
        let line = lines(self.text, at).next().unwrap_or(at..at);
        match self.text[line.clone()].trim() {
            rest if rest.is_empty() || rest.starts_with("\\*") => Ok(line.end),
            _ => Err(error("pluscal-markers", self.span_of(&line), "the algorithm's comment must end its line")),
        }
    }
}

/// The lines from the offset `start` on, each with its ending.
fn lines(text: &str, mut start: usize) -> impl Iterator<Item = Range<usize>> {
    std::iter::from_fn(move || {
        let rest = text.as_bytes().get(start..).filter(|rest| !rest.is_empty())?;
        let ending = rest.iter().position(|byte| matches!(byte, b'\n' | b'\r'));
        let length = ending.map_or(rest.len(), |at| at + 1 + usize::from(rest[at..].starts_with(b"\r\n")));
        start += length;
        Some(start - length..start)
    })
}

fn is_marker(line: &str, word: &str) -> bool {
    line.split_once(word).is_some_and(|(_, rest)| rest.trim_start().starts_with("TRANSLATION"))
}
