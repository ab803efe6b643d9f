//! The forms that reach as far right as they can (quantifiers, CHOOSE, IF, CASE and LET), and bound names.

use super::Parsed;
use super::cursor::Parser;
use crate::Span;
use crate::ast::{Binder, Bindings, Bound, Expr, ExprKind, Name, Unit};
use crate::token::{Keyword, Kind};

impl Parser<'_> {
    pub fn starts_open_form(&self) -> bool {
        matches!(
            self.kind(),
            Kind::Forall
                | Kind::Exists
                | Kind::TemporalForall
                | Kind::TemporalExists
                | Kind::Keyword(Keyword::Choose | Keyword::If | Keyword::Case | Keyword::Let)
        )
    }

    pub fn open_form(&mut self) -> Parsed<Expr> {
        let opener = self.kind();
        let start = self.advance();
        let kind = match opener {
            Kind::Forall => self.quantifier(start, Binder::Forall),
            Kind::Exists => self.quantifier(start, Binder::Exists),
            Kind::TemporalForall => self.quantifier(start, Binder::TemporalForall),
            Kind::TemporalExists => self.quantifier(start, Binder::TemporalExists),
            Kind::Keyword(Keyword::Choose) => self.choose(start),
            Kind::Keyword(Keyword::If) => self.conditional(start),
            Kind::Keyword(Keyword::Case) => self.case(),
            _ => self.let_in(start),
        }?;
        Ok(self.node(start, kind))
    }

    fn quantifier(&mut self, start: Span, binder: Binder) -> Parsed<ExprKind> {
        let bindings = match binder {
            Binder::Forall | Binder::Exists => self.bindings()?,
            _ => Bindings::Unbounded(self.list(Self::name)?),
        };
        self.expect_after(start, Kind::Colon, "`:`")?;
        let body = self.boxed_expression()?;
        Ok(match bindings {
            Bindings::Bounded(bounds) => ExprKind::Bounded(binder, bounds, body),
            Bindings::Unbounded(names) => ExprKind::Unbounded { binder, names, body },
        })
    }

    fn choose(&mut self, start: Span) -> Parsed<ExprKind> {
        let (names, is_tuple) = self.pattern()?;
        let set = if self.eat(Kind::In) { Some(self.expression()?) } else { None };
        self.expect_after(start, Kind::Colon, if set.is_some() { "`:`" } else { r"`\in` or `:`" })?;
        let body = self.boxed_expression()?;
        Ok(match set {
            Some(set) => ExprKind::Bounded(Binder::Choose, vec![Bound { names, is_tuple, set }], body),
            None => ExprKind::Unbounded { binder: Binder::Choose, names, body },
        })
    }

    fn conditional(&mut self, start: Span) -> Parsed<ExprKind> {
        let condition = self.boxed_expression()?;
        self.expect_after(start, Keyword::Then, "THEN")?;
        let then = self.boxed_expression()?;
        self.expect_after(start, Keyword::Else, "the ELSE that every IF needs")?;
        Ok(ExprKind::If { condition, then, otherwise: self.boxed_expression()? })
    }

    fn case(&mut self) -> Parsed<ExprKind> {
        let mut arms = Vec::new();
        loop {
            let condition = self.expression()?;
            self.expect(Kind::Arrow, "`->`")?;
            arms.push((condition, self.expression()?));
            if !self.eat(Kind::Square) {
                return Ok(ExprKind::Case { arms, other: None });
            }
            if self.eat(Keyword::Other) {
                self.expect(Kind::Arrow, "`->`")?;
                return Ok(ExprKind::Case { arms, other: Some(self.boxed_expression()?) });
            }
        }
    }

    fn let_in(&mut self, start: Span) -> Parsed<ExprKind> {
        let mut units = Vec::new();
        while units.is_empty() || !self.eat(Keyword::In) {
            units.push(if self.eat(Keyword::Recursive) {
                Unit::Recursive(self.list(Self::declaration)?)
            } else if self.starts_definition() {
                Unit::Definition(self.definition()?)
            } else {
                let expected = if units.is_empty() { "a definition" } else { "IN or another definition" };
                return Err(self.not_a_statement(expected).with_related(start, "this `LET` is unfinished"));
            });
        }
        Ok(ExprKind::Let(units, self.boxed_expression()?))
    }

    /// `x, y` or `x \in S, y \in T`.
    pub fn bindings(&mut self) -> Parsed<Bindings> {
        if self.is(Kind::OpenAngle) || self.starts_bound() {
            self.list(Self::bound).map(Bindings::Bounded)
        } else {
            self.list(Self::name).map(Bindings::Unbounded)
        }
    }

    /// Whether `x, y \in` or `<<...>> \in` comes next.
    pub fn starts_bound(&self) -> bool {
        if self.is(Kind::OpenAngle) {
            let close = self.layout.partners[self.at] - self.at;
            return self.kind_ahead(close) == Kind::CloseAngle && self.kind_ahead(close + 1) == Kind::In;
        }
        let mut ahead = 0;
        while self.kind_ahead(ahead) == Kind::Identifier && self.kind_ahead(ahead + 1) == Kind::Comma {
            ahead += 2;
        }
        self.kind_ahead(ahead) == Kind::Identifier && self.kind_ahead(ahead + 1) == Kind::In
    }

    pub fn bound(&mut self) -> Parsed<Bound> {
        let (names, is_tuple) =
            if self.is(Kind::OpenAngle) { self.pattern()? } else { (self.list(Self::name)?, false) };
        self.expect(Kind::In, r"`\in`")?;
        Ok(Bound { names, is_tuple, set: self.expression()? })
    }

    /// `x` or `<<x, y>>`, and whether it is the tuple.
    pub fn pattern(&mut self) -> Parsed<(Vec<Name>, bool)> {
        if !self.is(Kind::OpenAngle) {
            return Ok((vec![self.name()?], false));
        }
        let open = self.advance();
        let names = if self.is(Kind::CloseAngle) { Vec::new() } else { self.list(Self::name)? };
        self.expect_after(open, Kind::CloseAngle, "`,` or `>>`")?;
        Ok((names, true))
    }
}
