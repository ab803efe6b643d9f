//! The forms that open with `(`, `{`, `[` or `<<`.

use super::Parsed;
use super::cursor::Parser;
use crate::ast::{Binder, Bound, Expr, ExprKind, Key, Name, Subscripted, Update};
use crate::operators::Operator;
use crate::token::{Keyword, Kind};
use crate::{Diagnostic, Span};

impl Parser<'_> {
    /// The form that opens here, if one does.
    pub fn bracketed(&mut self) -> Option<Parsed<Expr>> {
        let contents = match self.kind() {
            Kind::OpenParen => Self::parentheses,
            Kind::OpenBrace => Self::braces,
            Kind::OpenBracket => Self::square_brackets,
            Kind::OpenAngle => Self::angles,
            _ => return None,
        };
        let open = self.advance();
        Some(contents(self, open).map(|kind| self.node(open, kind)))
    }

    fn parentheses(&mut self, open: Span) -> Parsed<ExprKind> {
        let inner = self.boxed_expression()?;
        self.expect_after(open, Kind::CloseParen, "`)`")?;
        Ok(ExprKind::Parenthesized(inner))
    }

    fn angles(&mut self, open: Span) -> Parsed<ExprKind> {
        let mut items = if self.is(Kind::CloseAngle) { Vec::new() } else { self.list(Self::expression)? };
        if items.len() == 1 && self.eat(Kind::CloseAngleSub) {
            return self.subscripted(Subscripted::AngleAction, items.remove(0));
        }
        self.expect_after(open, Kind::CloseAngle, "`,` or `>>`")?;
        Ok(ExprKind::Tuple(items))
    }

    fn subscripted(&mut self, form: Subscripted, action: Expr) -> Parsed<ExprKind> {
        Ok(ExprKind::Subscripted { form, action: Box::new(action), subscript: Box::new(self.subscript()?) })
    }

    fn braces(&mut self, open: Span) -> Parsed<ExprKind> {
        let kind = if self.is(Kind::CloseBrace) {
            ExprKind::Set(Vec::new())
        } else if self.starts_bound() {
            self.filter()?
        } else {
            let first = self.expression()?;
            if self.is(Kind::Colon) { self.map(first)? } else { self.elements(first)? }
        };
        let expected = if matches!(kind, ExprKind::Set(_)) { "`,` or `}`" } else { "`}`" };
        self.expect_after(open, Kind::CloseBrace, expected)?;
        Ok(kind)
    }

    /// `x \in S : P`. Without the colon, `x \in S` is a set's first element, and as in SANY all that follows the `\in`
    /// is its right operand.
    fn filter(&mut self) -> Parsed<ExprKind> {
        const ONE_BOUND: &str = r"a filter binds one name or tuple, as in `{<<x, y>> \in S \X T : P}`";
        let start = self.span();
        let (names, is_tuple) = self.pattern()?;
        let pattern = self.since(start);
        let symbol = self.expect(Kind::In, r"`\in`").map_err(|error| error.with_help(ONE_BOUND))?;
        let set = self.expression()?;
        if self.eat(Kind::Colon) {
            let bounds = vec![Bound { names, is_tuple, set }];
            return Ok(ExprKind::Bounded(Binder::Filter, bounds, self.boxed_expression()?));
        }
        let mut parts: Vec<_> =
            names.into_iter().map(|name| Expr { span: name.span, kind: ExprKind::Name(name, Vec::new()) }).collect();
        let element = if is_tuple { Expr { kind: ExprKind::Tuple(parts), span: pattern } } else { parts.remove(0) };
        let membership = ExprKind::Operation(Name { text: r"\in".to_owned(), span: symbol }, vec![element, set]);
        let elements = self.elements(self.node(start, membership))?;
        if self.is(Kind::Colon) { Err(self.unexpected("`,` or `}`").with_help(ONE_BOUND)) } else { Ok(elements) }
    }

    fn map(&mut self, body: Expr) -> Parsed<ExprKind> {
        if matches!(&body.kind, ExprKind::Operation(name, _) if name.text == r"\in") {
            return Err(Diagnostic::error("syntax", body.span, r"only a name or a tuple can come before this `\in`")
                .with_help("to collect the truth values of the test, put it in parentheses"));
        }
        self.advance();
        Ok(ExprKind::Bounded(Binder::Map, self.list(Self::bound)?, Box::new(body)))
    }

    fn elements(&mut self, first: Expr) -> Parsed<ExprKind> {
        let mut elements = vec![first];
        while self.eat(Kind::Comma) {
            elements.push(self.expression()?);
        }
        Ok(ExprKind::Set(elements))
    }

    fn square_brackets(&mut self, open: Span) -> Parsed<ExprKind> {
        let kind = if self.starts_bound() {
            let bounds = self.list(Self::bound)?;
            self.expect_after(open, Kind::MapsTo, "`|->`")?;
            ExprKind::Bounded(Binder::Function, bounds, self.boxed_expression()?)
        } else if self.is_word() && self.kind_ahead(1) == Kind::MapsTo {
            ExprKind::Record(self.fields(Kind::MapsTo, "`|->`")?)
        } else if self.is(Kind::Identifier) && self.kind_ahead(1) == Kind::Colon {
            ExprKind::RecordSet(self.fields(Kind::Colon, "`:`")?)
        } else {
            let first = self.expression()?;
            if self.eat(Kind::CloseBracketSub) {
                return self.subscripted(Subscripted::BoxAction, first);
            } else if self.eat(Keyword::Except) {
                ExprKind::Except(Box::new(first), self.list(Self::update)?)
            } else {
                self.expect_after(open, Kind::Arrow, "EXCEPT, `->`, `|->` or `]_`")?;
                ExprKind::FunctionSet(Box::new(first), self.boxed_expression()?)
            }
        };
        self.expect_after(open, Kind::CloseBracket, "`]`")?;
        Ok(kind)
    }

    fn fields(&mut self, sign: Kind, expected: &str) -> Parsed<Vec<(Name, Expr)>> {
        let first = self.at;
        self.list(|parser| {
            // SANY lets only the first field be a reserved word.
            let name = if parser.at == first { parser.name_or_keyword("a field name")? } else { parser.name()? };
            parser.expect(sign, expected)?;
            Ok((name, parser.expression()?))
        })
    }

    fn update(&mut self) -> Parsed<Update> {
        let start = self.expect(Kind::Bang, "`!`, as in `![i] = e` or `!.field = e`")?;
        let mut path = vec![self.key()?];
        while matches!(self.kind(), Kind::Dot | Kind::OpenBracket) {
            path.push(self.key()?);
        }
        self.expect(Kind::Equals, "`=`")?;
        Ok(Update { path, value: self.expression()?, span: self.since(start) })
    }

    fn key(&mut self) -> Parsed<Key> {
        if self.eat(Kind::Dot) {
            if self.spelling() == "@" {
                return Err(self.unexpected("a field name"));
            }
            return self.name_or_keyword("a field name").map(Key::Field);
        }
        let open = self.expect(Kind::OpenBracket, "`[` or `.`")?;
        Ok(Key::Index(self.indices(open)?, self.since(open)))
    }

    /// The `[a, b]` of `f[a, b]`.
    pub fn function_arguments(&mut self) -> Parsed<Vec<Expr>> {
        let open = self.advance();
        if self.starts_bound() {
            return Err(Diagnostic::error("syntax", open, "this reads as the start of a function, not of an argument")
                .with_help(r"an operator or a `==` may be missing; an argument `x \in S` needs parentheses"));
        }
        let arguments = self.indices(open)?;
        self.last_operator = Some(Operator::INDEX);
        Ok(arguments)
    }

    fn indices(&mut self, open: Span) -> Parsed<Vec<Expr>> {
        let indices = self.list(Self::expression)?;
        self.expect_after(open, Kind::CloseBracket, "`,` or `]`")?;
        Ok(indices)
    }
}
