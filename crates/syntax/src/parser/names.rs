//! Names, and references to them: `Op(a)`, `I!Op`, `Op!1!<<`, and the subscripts of actions.

use super::Parsed;
use super::cursor::Parser;
use crate::ast::{Expr, ExprKind, Name, Selector, SelectorKind, Subscripted};
use crate::token::{Keyword, Kind, numeral_value};
use crate::{Diagnostic, Span};

impl Parser<'_> {
    pub fn name(&mut self) -> Parsed<Name> {
        if self.is(Kind::Identifier) { Ok(self.take_name()) } else { Err(self.unexpected("a name")) }
    }

    /// The name of a field or a module, which may be a reserved word.
    pub fn name_or_keyword(&mut self, expected: &str) -> Parsed<Name> {
        if self.is_word() { Ok(self.take_name()) } else { Err(self.unexpected(expected)) }
    }

    pub fn is_word(&self) -> bool {
        match self.kind() {
            Kind::Identifier | Kind::Keyword(_) | Kind::Underscore => true,
            Kind::Operator => self.spelling().starts_with(|first: char| first.is_ascii_uppercase()),
            _ => false,
        }
    }

    fn take_name(&mut self) -> Name {
        Name { text: self.spelling().to_owned(), span: self.advance() }
    }

    pub fn operator_name(&mut self) -> Parsed<Name> {
        let operator = self.operator().ok_or_else(|| self.unexpected("a name or an operator symbol"))?;
        Ok(Name { text: operator.name.to_owned(), span: self.pass_operator() })
    }

    pub fn name_or_operator(&mut self) -> Parsed<Name> {
        if self.is(Kind::Identifier) { self.name() } else { self.operator_name() }
    }

    pub fn pass_operator(&mut self) -> Span {
        self.last_operator = self.operator();
        self.advance()
    }

    /// A name with its arguments, and any selectors after it.
    pub fn reference(&mut self) -> Parsed<Expr> {
        let operand_follows = matches!(self.kind_ahead(1), Kind::Identifier | Kind::Number | Kind::String);
        let name = match self.kind() {
            Kind::Step => self.step_reference()?,
            _ if self.operator().is_some() && operand_follows => return Err(self.unexpected("an expression")),
            _ => self.name_or_operator()?,
        };
        let start = name.span;
        let arguments = self.optional_arguments()?;
        if !self.is(Kind::Bang) || self.is_not_equal() {
            return Ok(self.node(start, ExprKind::Name(name, arguments)));
        }
        let mut path = vec![Selector { kind: SelectorKind::Name(name, arguments), span: self.since(start) }];
        while self.eat(Kind::Bang) {
            path.push(self.selector()?);
        }
        Ok(self.node(start, ExprKind::Path(path)))
    }

    fn selector(&mut self) -> Parsed<Selector> {
        let start = self.span();
        let position = match self.kind() {
            Kind::OpenAngle => Some(SelectorKind::Left),
            Kind::CloseAngle => Some(SelectorKind::Right),
            Kind::Colon => Some(SelectorKind::Colon),
            Kind::Identifier if self.spelling() == "@" => Some(SelectorKind::At),
            Kind::Number => {
                let number = numeral_value(self.spelling()).and_then(|number| number.try_into().ok());
                Some(SelectorKind::Operand(number.unwrap_or(usize::MAX)))
            }
            _ => None,
        };
        let kind = match position {
            Some(kind) => return Ok(Selector { kind, span: self.advance() }),
            None if self.is(Kind::OpenParen) => SelectorKind::Arguments(self.optional_arguments()?),
            None => SelectorKind::Name(self.name_or_operator()?, self.optional_arguments()?),
        };
        Ok(Selector { kind, span: self.since(start) })
    }

    fn optional_arguments(&mut self) -> Parsed<Vec<Expr>> {
        if !self.is(Kind::OpenParen) {
            return Ok(Vec::new());
        }
        let open = self.advance();
        if self.is(Kind::CloseParen) {
            return Err(self.unexpected("an argument").with_help("an operator without arguments has no parentheses"));
        }
        let arguments = self.list(Self::argument)?;
        self.expect_after(open, Kind::CloseParen, "`,` or `)`")?;
        Ok(arguments)
    }

    /// An expression, a LAMBDA or an operator symbol.
    pub fn argument(&mut self) -> Parsed<Expr> {
        let start = self.span();
        let kind = if self.operator().is_some() && ends_argument(self.kind_ahead(1)) {
            if matches!(self.spelling(), r"\X" | r"\times") {
                return Err(self.error(format!("`{}` is no operator that can be passed on", self.spelling())));
            }
            ExprKind::Name(self.operator_name()?, Vec::new())
        } else if self.eat(Keyword::Lambda) {
            let params = self.list(Self::name)?;
            self.expect_after(start, Kind::Colon, "`,` or `:`")?;
            ExprKind::Lambda(params, self.boxed_expression()?)
        } else {
            return self.expression();
        };
        Ok(self.node(start, kind))
    }

    /// The `v` of `[A]_v`.
    pub fn subscript(&mut self) -> Parsed<Expr> {
        if self.is(Kind::Identifier) {
            return self.reference();
        }
        self.nested(|parser| {
            parser.bracketed().unwrap_or_else(|| Err(parser.unexpected("a subscript, such as `vars` or `<<x, y>>`")))
        })
    }

    /// `WF_v(A)` or `SF_v(A)`.
    pub fn fairness(&mut self) -> Parsed<Expr> {
        let form = if self.is(Keyword::WeakFair) { Subscripted::WeakFair } else { Subscripted::StrongFair };
        let start = self.advance();
        let mut subscript = self.subscript()?;
        let action = if self.is(Kind::OpenParen) {
            let open = self.advance();
            let action = self.expression()?;
            self.expect_after(open, Kind::CloseParen, "`)`")?;
            action
        } else {
            take_only_argument(&mut subscript).ok_or_else(|| {
                let message = "a fairness condition needs a subscript and one action, as in `WF_vars(Next)`";
                Diagnostic::error("syntax", self.since(start), message)
            })?
        };
        Ok(self.node(start, ExprKind::Subscripted { form, action: Box::new(action), subscript: Box::new(subscript) }))
    }
}

fn ends_argument(kind: Kind) -> bool {
    use Keyword::{Assume, Assumption, Axiom, Constant, Instance, Local, Recursive, Theorem, Variable};
    match kind {
        Kind::Comma | Kind::CloseParen | Kind::DefinitionStart => true,
        Kind::ModuleStart | Kind::ModuleEnd | Kind::Separator => true,
        Kind::Keyword(keyword) => {
            matches!(
                keyword,
                Assume | Assumption | Axiom | Constant | Instance | Local | Recursive | Theorem | Variable
            )
        }
        _ => false,
    }
}

/// In `WF_v(A)`, the action is first read as an argument of the subscript.
fn take_only_argument(reference: &mut Expr) -> Option<Expr> {
    let (name, arguments) = match &mut reference.kind {
        ExprKind::Name(name, arguments) => (name, arguments),
        ExprKind::Path(path) => {
            let Selector { kind: SelectorKind::Name(name, arguments), span } = path.last_mut()? else { return None };
            *span = name.span;
            (name, arguments)
        }
        _ => return None,
    };
    reference.span = reference.span.to(name.span);
    arguments.pop().filter(|_| arguments.is_empty())
}
