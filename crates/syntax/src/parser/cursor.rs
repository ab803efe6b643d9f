//! The parser's state, and moving through tokens.

use super::Parsed;
use super::layout::Layout;
use crate::ast::{Expr, ExprKind};
use crate::operators::Operator;
use crate::token::{Kind, Token};
use crate::{Diagnostic, FileId, MAX_EXPRESSION_DEPTH, Span};

pub(super) struct Parser<'a> {
    pub file: FileId,
    pub text: &'a str,
    /// The last is an `End`, which is never passed.
    pub tokens: &'a [Token],
    pub layout: Layout,
    /// The index of the next token.
    pub at: usize,
    depth: usize,
    /// The bullet of the innermost list item. Every token of the item must lie to its right.
    pub bullet: Option<Token>,
    /// The first bullet of each list so far in this statement, for advice.
    pub lists: Vec<Token>,
    /// The first token that a list item needed although it lay too far left.
    pub misplaced: Option<Diagnostic>,
    /// The operator read last, by which SANY judges whether a label changes how an expression groups.
    pub last_operator: Option<&'static Operator>,
    /// The level of each open proof, once its first step has set it.
    pub proof_levels: Vec<Option<u32>>,
}

impl<'a> Parser<'a> {
    pub fn new(file: FileId, text: &'a str, tokens: &'a [Token]) -> Self {
        Self {
            file,
            text,
            tokens,
            layout: Layout::of(tokens),
            at: 0,
            depth: 0,
            bullet: None,
            lists: Vec::new(),
            misplaced: None,
            last_operator: None,
            proof_levels: Vec::new(),
        }
    }

    pub fn kind(&self) -> Kind {
        self.layout.kinds[self.at]
    }

    pub fn kind_ahead(&self, distance: usize) -> Kind {
        self.layout.kinds.get(self.at + distance).copied().unwrap_or(Kind::End)
    }

    pub fn is(&self, kind: impl Into<Kind>) -> bool {
        self.kind() == kind.into()
    }

    pub fn token(&self) -> Token {
        self.tokens[self.at]
    }

    pub fn operator(&self) -> Option<&'static Operator> {
        self.token().operator.filter(|_| !self.is(Kind::DefinitionStart))
    }

    pub fn spelling(&self) -> &'a str {
        self.token().text(self.text)
    }

    pub fn span(&self) -> Span {
        self.token().span(self.file)
    }

    /// From `start` to the end of the token read last.
    pub fn since(&self, start: Span) -> Span {
        Span { end: self.tokens[self.at - 1].end, ..start }
    }

    pub fn node(&self, start: Span, kind: ExprKind) -> Expr {
        Expr { kind, span: self.since(start) }
    }

    /// Whether the next token lies far enough right to belong to the innermost list item.
    pub fn is_inside_item(&self) -> bool {
        self.bullet.is_none_or(|bullet| self.token().column > bullet.column)
    }

    pub fn advance(&mut self) -> Span {
        if !self.is_inside_item() && self.misplaced.is_none() {
            self.misplaced = self.outside_item();
        }
        let span = self.span();
        self.at = (self.at + 1).min(self.tokens.len() - 1);
        span
    }

    pub fn eat(&mut self, kind: impl Into<Kind>) -> bool {
        let is_next = self.is(kind);
        if is_next {
            self.advance();
        }
        is_next
    }

    pub fn expect(&mut self, kind: impl Into<Kind>, expected: &str) -> Parsed<Span> {
        if self.is(kind) { Ok(self.advance()) } else { Err(self.unexpected(expected)) }
    }

    /// Like `expect`, for a token that an earlier one calls for.
    pub fn expect_after(&mut self, opener: Span, kind: impl Into<Kind>, expected: &str) -> Parsed<Span> {
        self.expect(kind, expected).map_err(|error| {
            let opening = &self.text[opener.start as usize..opener.end as usize];
            error.with_related(opener, format!("this `{opening}` is unfinished"))
        })
    }

    /// Uncovers the first token of a definition, and says whether one starts here.
    pub fn enter_definition(&mut self) -> bool {
        let starts_here = self.is(Kind::DefinitionStart);
        self.layout.kinds[self.at] = self.token().kind;
        starts_here
    }

    /// One item or more, with commas between them.
    pub fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.eat(Kind::Comma) {
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// Reads something that may lie inside another of its kind.
    pub fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth == MAX_EXPRESSION_DEPTH {
            return Err(crate::too_deep(self.span(), "expressions", MAX_EXPRESSION_DEPTH));
        }
        self.depth += 1;
        let result = crate::with_stack(|| read(self));
        self.depth -= 1;
        result
    }
}
