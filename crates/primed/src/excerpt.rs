//! The part of a file that a diagnostic shows, which is small however long the file, its lines or the places are.

use std::collections::BTreeSet;
use std::ops::Range;

use miette::{MietteError, MietteSpanContents, SourceCode, SourceSpan, SpanContents};
use primed_syntax::{Sources, Span};

/// A longer place is marked only this far.
const MOST_LINES: u32 = 40;
/// Places are shown together if no more lines than this lie between their surroundings.
const BRIDGED_LINES: u32 = 10;
/// In bytes. A longer line is shown only around the ends of its places.
const LONGEST_LINE: usize = 400;
const MARGIN: usize = 40;
const ELLIPSIS: &str = " … ";

#[derive(Debug)]
pub struct Excerpt {
    name: String,
    text: String,
    /// For each of its lines, the number in the file.
    numbers: Vec<u32>,
    /// In order.
    pieces: Vec<Piece>,
    /// Where each place lies in `text`, and how many characters come before it on its line in the file.
    places: Vec<(Range<usize>, usize)>,
}

/// Bytes of the file, and where the excerpt has them.
#[derive(Debug)]
struct Piece {
    source: Range<usize>,
    start: usize,
}

impl Excerpt {
    /// Around places in one file, of which there is at least one.
    pub fn new(spans: &[Span], sources: &Sources) -> Self {
        let (id, file) = (spans[0].file, sources.file(spans[0].file));
        let (mut numbers, mut places) = (BTreeSet::new(), Vec::new());
        for span in spans {
            let first = sources.position(id, span.start).line;
            let last = sources.position(id, span.end).line.min(first + MOST_LINES - 1);
            let [first_line, last_line] = [first, last].map(|it| sources.line(id, it).expect("it has a position"));
            let (start, end) = (span.start as usize, last_line.end.min(span.end as usize));
            numbers.extend(first.max(2) - 1..=last + 1 + BRIDGED_LINES);
            places.push((start..end.max(start), file.text[first_line.start..start].chars().count()));
        }
        let marks: BTreeSet<_> = places.iter().flat_map(|(place, _)| [place.start, place.end]).collect();
        let (name, text) = (file.name.clone(), String::new());
        let mut excerpt = Self { name, text, numbers: Vec::new(), pieces: Vec::new(), places: Vec::new() };
        for (number, line) in numbers.into_iter().filter_map(|number| Some((number, sources.line(id, number)?))) {
            excerpt.text.extend((!excerpt.numbers.is_empty()).then_some('\n'));
            excerpt.numbers.push(number);
            excerpt.add_line(&file.text, line, &marks);
        }
        excerpt.places =
            places.into_iter().map(|(it, column)| (excerpt.moved(it.start)..excerpt.moved(it.end), column)).collect();
        excerpt
    }

    /// Where the place at this index lies in the excerpt.
    pub fn place(&self, index: usize) -> Range<usize> {
        self.places[index].0.clone()
    }

    fn add_line(&mut self, text: &str, line: Range<usize>, marks: &BTreeSet<usize>) {
        let margin = if line.len() > LONGEST_LINE { MARGIN } else { LONGEST_LINE };
        let mut copied = line.start;
        for &mark in std::iter::once(&line.start).chain(marks.range(line.start..=line.end)) {
            let start = text.floor_char_boundary(mark.saturating_sub(margin)).max(copied);
            self.text.extend((start > copied).then_some(ELLIPSIS));
            copied = text.floor_char_boundary(line.end.min(mark + margin));
            self.pieces.push(Piece { source: start..copied, start: self.text.len() });
            // A terminal would obey a control character. Its stand-in takes as many bytes.
            for letter in text[start..copied].chars() {
                let is_shown = !letter.is_control() || letter == '\t';
                self.text.push(if is_shown {
                    letter
                } else if letter.is_ascii() {
                    '?'
                } else {
                    '¿'
                });
            }
        }
        self.text.extend((copied < line.end).then_some(ELLIPSIS));
    }

    fn moved(&self, offset: usize) -> usize {
        let Piece { source, start } = &self.pieces[self.pieces.partition_point(|it| it.source.start <= offset) - 1];
        start + offset.min(source.end) - source.start
    }
}

impl SourceCode for Excerpt {
    fn read_span<'a>(
        &'a self,
        span: &SourceSpan,
        lines_before: usize,
        lines_after: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        let part = self.text.read_span(span, lines_before, lines_after)?;
        let own = self.places.iter().find(|place| place.0.start == part.span().offset());
        let (line, column) = (self.numbers[part.line()] as usize - 1, own.map_or(part.column(), |place| place.1));
        // miette joins two parts if the first one's count of lines reaches the second.
        let reach = part.data().split_inclusive(|&byte| byte == b'\n').count() + BRIDGED_LINES as usize;
        Ok(Box::new(MietteSpanContents::new_named(self.name.clone(), part.data(), *part.span(), line, column, reach)))
    }
}
