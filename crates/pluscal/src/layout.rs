//! Text that is written left to right, and remembers where its pieces came from.

use std::ops::Range;

use primed_syntax::Span;

use crate::expr::Expr;

/// From places in a translation to places in its algorithm.
#[derive(Clone, Debug, Default)]
pub struct SourceMap {
    tokens: Vec<(Range<usize>, Span)>,
    /// Statements, declarations and actions. They nest.
    regions: Vec<(Range<usize>, Span)>,
}

impl SourceMap {
    /// The part of the algorithm that these bytes of the translation stand for.
    pub fn origin(&self, range: &Range<usize>) -> Option<Span> {
        let holds = |outer: &Range<usize>| outer.start <= range.start && range.end <= outer.end;
        let region = self.regions.iter().filter(|it| holds(&it.0)).min_by_key(|it| it.0.len()).map(|it| it.1);
        let token_at = |offset| self.tokens.iter().find(|it| it.0.contains(&offset)).map(|it| it.1);
        let (Some(first), Some(last)) = (token_at(range.start), token_at(range.end.saturating_sub(1))) else {
            return region;
        };
        // A macro's argument is written far from the statement that it ends up in.
        let is_inside = |span: Span| region.is_some_and(|it| it.start <= span.start && span.end <= it.end);
        let is_one_piece = first.start <= last.start && is_inside(first) == is_inside(last);
        if is_one_piece { Some(first.to(last)) } else { region }
    }
}

#[derive(Default)]
pub struct Page {
    pub text: String,
    pub map: SourceMap,
    column: usize,
}

impl Page {
    pub fn column(&self) -> usize {
        self.column
    }

    /// Text without line breaks.
    pub fn put(&mut self, text: &str) -> &mut Self {
        self.text.push_str(text);
        self.column += text.chars().count();
        self
    }

    /// Ends the line, and starts the next in `column`.
    pub fn line(&mut self, column: usize) -> &mut Self {
        self.text.push('\n');
        self.column = 0;
        self.pad(column)
    }

    pub fn end_paragraph(&mut self) {
        self.line(0).line(0);
    }

    fn pad(&mut self, count: usize) -> &mut Self {
        self.text.extend(std::iter::repeat_n(' ', count));
        self.column += count;
        self
    }

    pub fn token(&mut self, text: &str, origin: Option<Span>) -> &mut Self {
        let start = self.text.len();
        self.map.tokens.extend(origin.filter(|it| it.end > 0).map(|origin| (start..start + text.len(), origin)));
        self.put(text)
    }

    /// With the current column as its left margin.
    pub fn expression(&mut self, expression: &Expr) -> &mut Self {
        let margin = self.column;
        for (index, line) in expression.lines.iter().enumerate() {
            if index > 0 {
                self.line(margin);
            }
            for token in line {
                self.pad((margin + token.column).saturating_sub(self.column)).token(&token.text, token.origin);
            }
        }
        self
    }

    /// Records that the text from the offset `start` on stands for `origin`.
    pub fn attribute(&mut self, start: usize, origin: Span) {
        self.map.regions.push((start..self.text.len(), origin));
    }
}
