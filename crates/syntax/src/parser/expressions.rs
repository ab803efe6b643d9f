//! Operators and their precedence, bulleted lists, and labels.

use super::Parsed;
use super::cursor::Parser;
use crate::Diagnostic;
use crate::ast::{Expr, ExprKind, Junction, Name};
use crate::operators::{Fixity, Operator};
use crate::token::{Keyword, Kind, Token, numeral_value, unescape, unquote};

/// An operator that waits for its right operand.
struct Pending {
    /// Absent for a prefix operator.
    left: Option<Expr>,
    operator: &'static Operator,
    token: Token,
}

impl Parser<'_> {
    pub fn expression(&mut self) -> Parsed<Expr> {
        self.nested(Self::operations)
    }

    pub fn boxed_expression(&mut self) -> Parsed<Box<Expr>> {
        self.expression().map(Box::new)
    }

    pub fn starts_expression(&self) -> bool {
        match self.kind() {
            Kind::Identifier | Kind::Number | Kind::String => true,
            Kind::OpenParen | Kind::OpenBracket | Kind::OpenBrace | Kind::OpenAngle => true,
            Kind::Keyword(Keyword::WeakFair | Keyword::StrongFair) => true,
            Kind::Step => self.is_step_reference(),
            _ => self.operator().is_some() || self.starts_open_form(),
        }
    }

    /// Operands and the operators between them. A chain takes no recursion, however long it is.
    fn operations(&mut self) -> Parsed<Expr> {
        let mut pending = Vec::new();
        let last = loop {
            self.prefixes(&mut pending)?;
            if self.starts_open_form() {
                break self.open_form()?;
            }
            let operand = self.operand()?;
            let operand = self.suffixes(operand, pending.last())?;
            match self.operator() {
                _ if !self.is_inside_item() => break operand,
                Some(operator) if operator.is_infix() => self.infix(operand, operator, &mut pending)?,
                _ if self.is(Kind::DoubleColon) => break self.label(&operand, pending.last())?,
                _ => break operand,
            }
        };
        Ok(pending.into_iter().rev().fold(last, |right, waiting| self.apply(waiting, right)))
    }

    /// Reads any prefix operators, and makes sure that an operand follows.
    fn prefixes(&mut self, pending: &mut Vec<Pending>) -> Parsed<()> {
        loop {
            if !self.starts_expression() || !self.is_inside_item() {
                return Err(self.missing_expression());
            }
            let token = self.token();
            let operator = match token.kind {
                Kind::Minus => Operator::spelled("-."),
                // Spelled `-.`, it is the operator's name.
                _ => token.operator.filter(|operator| operator.fixity == Fixity::Prefix && operator.name != "-."),
            };
            let Some(operator) = operator else { return Ok(()) };
            if let Some(before) = pending.last()
                && token.kind == Kind::Minus
                && before.operator.binds_tighter_than(operator)
            {
                let help = "put the negated operand in parentheses, as in `2 * (-1)`";
                return Err(self.conflict(before.token, token).with_help(help));
            }
            self.pass_operator();
            pending.push(Pending { left: None, operator, token });
        }
    }

    fn missing_expression(&self) -> Diagnostic {
        let is_misplaced = self.starts_expression() && !matches!(self.kind(), Kind::And | Kind::Or);
        self.outside_item().filter(|_| is_misplaced).unwrap_or_else(|| self.unexpected("an expression"))
    }

    fn infix(&mut self, mut left: Expr, operator: &'static Operator, pending: &mut Vec<Pending>) -> Parsed<()> {
        let token = self.token();
        while let Some(before) = pending.pop_if(|before| !operator.binds_tighter_than(before.operator)) {
            let is_chain = operator.fixity == Fixity::LeftInfix && before.operator == operator;
            if !is_chain && !before.operator.binds_tighter_than(operator) {
                return Err(self.conflict(before.token, token));
            }
            left = self.apply(before, left);
        }
        self.pass_operator();
        pending.push(Pending { left: Some(left), operator, token });
        Ok(())
    }

    fn apply(&self, Pending { left, operator, token }: Pending, right: Expr) -> Expr {
        let symbol = token.span(self.file);
        let span = left.as_ref().map_or(symbol, |left| left.span).to(right.span);
        let name = || Name { text: operator.name.to_owned(), span: symbol };
        let kind = match left {
            None => ExprKind::Operation(name(), vec![right]),
            Some(mut left) if operator.name == r"\times" => {
                let mut factors = match &mut left.kind {
                    ExprKind::Product(factors) => std::mem::take(factors),
                    _ => vec![left],
                };
                factors.push(right);
                ExprKind::Product(factors)
            }
            Some(left) => ExprKind::Operation(name(), vec![left, right]),
        };
        Expr { kind, span }
    }

    /// Applies any `'`, `.field` and `[index]` that follow.
    fn suffixes(&mut self, mut operand: Expr, before: Option<&Pending>) -> Parsed<Expr> {
        while self.is_inside_item() {
            let start = operand.span;
            let kind = match (self.kind(), self.operator()) {
                (Kind::Dot, _) => {
                    self.advance();
                    ExprKind::Field(Box::new(operand), self.name_or_keyword("a field name")?)
                }
                (Kind::OpenBracket, _) => ExprKind::Index(Box::new(operand), self.function_arguments()?),
                (_, Some(operator)) if operator.fixity == Fixity::Postfix => {
                    if let Some(before) = before.filter(|before| !operator.binds_tighter_than(before.operator)) {
                        return Err(self.conflict(before.token, self.token()));
                    }
                    ExprKind::Operation(self.operator_name()?, vec![operand])
                }
                _ => break,
            };
            operand = self.node(start, kind);
        }
        Ok(operand)
    }

    fn operand(&mut self) -> Parsed<Expr> {
        match self.kind() {
            Kind::And => self.bullets(Junction::And),
            Kind::Or => self.bullets(Junction::Or),
            Kind::Number => Ok(self.number()),
            Kind::String => {
                let kind = ExprKind::String(unescape(unquote(self.spelling())));
                Ok(Expr { kind, span: self.advance() })
            }
            Kind::Keyword(Keyword::WeakFair | Keyword::StrongFair) => self.fairness(),
            _ => self.bracketed().unwrap_or_else(|| self.reference()),
        }
    }

    fn number(&mut self) -> Expr {
        let whole = self.spelling();
        let start = self.advance();
        let kind = if self.is(Kind::Dot) && self.kind_ahead(1) == Kind::Number {
            self.advance();
            let fraction = self.spelling();
            self.advance();
            ExprKind::Decimal(format!("{whole}.{fraction}"))
        } else {
            let value = numeral_value(whole).and_then(|value| value.try_into().ok());
            value.map_or_else(|| ExprKind::HugeInt(whole.to_owned()), ExprKind::Int)
        };
        self.node(start, kind)
    }

    fn bullets(&mut self, junction: Junction) -> Parsed<Expr> {
        let (first, outer) = (self.token(), self.bullet);
        self.lists.push(first);
        let mut items = Vec::new();
        while self.is(first.kind) && self.token().column == first.column {
            let bullet = self.token();
            self.advance();
            self.bullet = Some(bullet);
            items.push(self.expression()?);
            self.bullet = outer;
        }
        Ok(self.node(first.span(self.file), ExprKind::Bullets(junction, items)))
    }

    /// The rest of `head :: body`.
    fn label(&mut self, head: &Expr, before: Option<&Pending>) -> Parsed<Expr> {
        let (name, params) = label_head(head).ok_or_else(|| self.error("`::` must follow a label, such as `a(x)`"))?;
        self.advance();
        let body = self.boxed_expression()?;
        let ends_in_operator = matches!(&body.kind, ExprKind::Operation(name, _) if name.span.start > body.span.start);
        if let (Some(before), Some(last)) = (before.and_then(|before| before.token.operator), self.last_operator)
            && ends_in_operator
            && !last.binds_tighter_than(before)
        {
            let message = "this label changes how the expression around it is grouped";
            return Err(Diagnostic::error("syntax", head.span, message)
                .with_help("put the label and what it names in parentheses"));
        }
        Ok(self.node(head.span, ExprKind::Label { name, params, body }))
    }
}

fn label_head(head: &Expr) -> Option<(Name, Vec<Name>)> {
    let ExprKind::Name(name, arguments) = &head.kind else { return None };
    let params = arguments.iter().map(|argument| match &argument.kind {
        ExprKind::Name(param, arguments) if arguments.is_empty() => Some(param.clone()),
        _ => None,
    });
    Some((name.clone(), params.collect::<Option<_>>()?))
}
