//! TLA+ expressions, kept as tokens in columns.
//!
//! The columns of `/\` and `\/` carry meaning, so a line must move when the text above it does. Each line hangs from an
//! anchor: the nearest token above that starts at or before the line's own first column.

use primed_syntax::Span;

#[derive(Clone, Debug)]
pub struct Token {
    /// A string has its quotes.
    pub text: String,
    pub column: usize,
    /// `None` for what the translator wrote.
    pub origin: Option<Span>,
}

impl Token {
    pub fn end(&self) -> usize {
        self.column + self.text.chars().count()
    }
}

/// Only inner lines can be empty.
#[derive(Clone, Debug, Default)]
pub struct Expr {
    pub lines: Vec<Vec<Token>>,
}

impl Expr {
    /// One line of tokens that touch. A piece that is all spaces is a gap.
    pub fn of<'p>(pieces: impl IntoIterator<Item = &'p str>) -> Self {
        let (mut line, mut column) = (Vec::new(), 0);
        for piece in pieces {
            if !piece.trim().is_empty() {
                line.push(Token { text: piece.to_owned(), column, origin: None });
            }
            column += piece.chars().count();
        }
        Self { lines: vec![line] }
    }

    pub fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }

    pub fn tokens(&self) -> impl Iterator<Item = &Token> {
        self.lines.iter().flatten()
    }

    pub fn is(&self, texts: &[&str]) -> bool {
        self.lines.len() == 1 && self.tokens().map(|token| &*token.text).eq(texts.iter().copied())
    }

    fn is_one_token(&self) -> bool {
        matches!(&self.lines[..], [line] if line.len() == 1)
    }

    /// Moved as far left as it goes.
    #[must_use]
    pub fn flush_left(mut self) -> Self {
        let blank = self.lines.iter().take_while(|line| line.is_empty()).count();
        self.lines.drain(..blank);
        let margin = self.tokens().map(|token| token.column).min().unwrap_or(0);
        self.lines.iter_mut().flatten().for_each(|token| token.column -= margin);
        self
    }

    /// With `next` after its last token, `gap` columns on.
    #[must_use]
    pub fn then(mut self, gap: usize, next: &Self) -> Self {
        if self.is_empty() {
            return next.clone();
        }
        self.hang(self.end() + gap, next);
        self
    }

    #[must_use]
    pub fn bracketed(&self) -> Self {
        let mut inner = self.clone();
        inner.lines.iter_mut().flatten().for_each(|token| token.column += 1);
        if let Some(first) = inner.lines.first_mut() {
            first.insert(0, Token { text: "[".into(), column: 0, origin: None });
        }
        inner.then(0, &Self::of(["]"]))
    }

    pub fn texts(&self) -> Vec<String> {
        let text = |line: &Vec<Token>| {
            let mut end = 0;
            let spaced = |token: &Token| {
                let gap = token.column.saturating_sub(std::mem::replace(&mut end, token.end()));
                " ".repeat(gap) + &token.text
            };
            line.iter().map(spaced).collect()
        };
        self.lines.iter().map(text).collect()
    }

    /// With each token that `replacement` knows replaced, unless it names a field. A replacement of several tokens is
    /// put in parentheses if `protects` and it is not the whole expression.
    #[must_use]
    pub fn substituted(&self, protects: bool, mut replacement: impl FnMut(&Token) -> Option<Self>) -> Self {
        let flush = self.clone().flush_left();
        let mut replaceable = flush.replaceable().into_iter();
        let mut result = Self::default();
        // How far each token has moved.
        let mut moves: Vec<Vec<isize>> = Vec::new();
        for (line, anchor) in flush.lines.iter().zip(flush.anchors()) {
            let mut shift = anchor.map_or(0, |(line, index)| moves[line][index]);
            let mut moved = Vec::new();
            result.lines.push(Vec::new());
            for token in line {
                let column = token.column.saturating_add_signed(shift);
                moved.push(shift);
                match replaceable.next().filter(|&may| may).and_then(|_| replacement(token)) {
                    None => result.push(Token { column, ..token.clone() }),
                    Some(new) if flush.is_one_token() => return new.flush_left(),
                    Some(new) if protects && !new.is_one_token() => {
                        result.push(Token { text: "(".into(), column, origin: token.origin });
                        result.hang(column + 1, &new.flush_left());
                        result.push(Token { text: ")".into(), column: result.end(), origin: token.origin });
                    }
                    Some(new) => result.hang(column, &new.flush_left()),
                }
                shift = result.end().cast_signed() - token.end().cast_signed();
            }
            moves.push(moved);
        }
        result
    }

    fn end(&self) -> usize {
        self.lines.last().and_then(|line| line.last()).map_or(0, Token::end)
    }

    fn push(&mut self, token: Token) {
        if let Some(line) = self.lines.last_mut() {
            line.push(token);
        }
    }

    /// Continues the last line with `next`, moved right by `shift` as far as its lines hang from its first.
    fn hang(&mut self, shift: usize, next: &Self) {
        let mut shifts = Vec::new();
        for (line, anchor) in next.lines.iter().zip(next.anchors()) {
            let shift = if shifts.is_empty() { shift } else { anchor.map_or(0, |(line, _)| shifts[line]) };
            if !shifts.is_empty() {
                self.lines.push(Vec::new());
            }
            shifts.push(shift);
            line.iter().for_each(|token| self.push(Token { column: token.column + shift, ..token.clone() }));
        }
    }

    /// For each line, the line and the index of its anchor.
    fn anchors(&self) -> Vec<Option<(usize, usize)>> {
        let mut above: Vec<usize> = Vec::new();
        let anchor = |(number, line): (usize, &Vec<Token>)| {
            let column = line.first()?.column;
            while above.pop_if(|&mut it| self.lines[it][0].column > column).is_some() {}
            let index = |line: usize| self.lines[line].iter().take_while(|token| token.column <= column).count() - 1;
            let anchor = above.last().map(|&line| (line, index(line)));
            above.push(number);
            anchor
        };
        self.lines.iter().enumerate().map(anchor).collect()
    }

    /// For each token, whether it is no field's name, as in `r.name`, `[name |-> 1]` or `[name : S]`.
    fn replaceable(&self) -> Vec<bool> {
        let texts: Vec<_> = self.tokens().map(|token| &*token.text).collect();
        let is_field = |at: usize| {
            at > 0
                && (texts[at - 1] == "."
                    || matches!(texts[at - 1], "[" | ",") && matches!(texts.get(at + 1), Some(&(":" | "|->" | "↦"))))
        };
        (0..texts.len()).map(|at| !is_field(at)).collect()
    }
}
