//! The values of constants. TLC has only atoms and sets.

use super::{Parsed, Parser, VALUES};
use crate::config::Literal;
use crate::token::{Kind, numeral_value, unquote};
use crate::{Diagnostic, MAX_BLOCK_DEPTH};

impl Parser<'_> {
    pub(super) fn values(&mut self, depth: usize, closer: Kind, expected: &str) -> Parsed<Vec<Literal>> {
        let mut values = vec![self.value(depth)?];
        while self.eat(Kind::Comma) {
            values.push(self.value(depth)?);
        }
        self.expect(closer, expected).map_err(|error| error.with_help(VALUES))?;
        Ok(values)
    }

    pub(super) fn value(&mut self, depth: usize) -> Parsed<Literal> {
        let mut value = self.maplet(depth)?;
        while let Literal::Function(pairs) = &mut value
            && self.eat_operator("@@")
        {
            let span = self.span();
            let Literal::Function(more) = self.maplet(depth)? else {
                return Err(Diagnostic::error("not-a-function", span, "`@@` needs a function here"));
            };
            pairs.extend(more);
        }
        Ok(value)
    }

    fn maplet(&mut self, depth: usize) -> Parsed<Literal> {
        let key = self.interval(depth)?;
        Ok(if self.eat_operator(":>") { Literal::Function(vec![(key, self.interval(depth)?)]) } else { key })
    }

    fn interval(&mut self, depth: usize) -> Parsed<Literal> {
        let (span, low) = (self.span(), self.operand(depth)?);
        if !self.eat_operator("..") {
            return Ok(low);
        }
        let high = self.operand(depth)?;
        let number = |bound: &Literal| match bound {
            Literal::Int(number) => Some(*number),
            Literal::ModelValue(name) => self.numbers.iter().rfind(|known| known.0 == *name).map(|known| known.1),
            _ => None,
        };
        number(&low).zip(number(&high)).map(|(low, high)| Literal::Interval(low, high)).ok_or_else(|| {
            let message = "the ends of an interval must be numbers, or constants that were given numbers above";
            Diagnostic::error("not-a-number", span, message)
        })
    }

    /// Leaves an operator that starts the next entry, as in `.. <- Range`.
    fn eat_operator(&mut self, symbol: &str) -> bool {
        let is_next = self.spelling() == symbol && !matches!(self.ahead(1), Some(Kind::LeftArrow | Kind::Equals));
        self.at += usize::from(is_next);
        is_next
    }

    fn operand(&mut self, depth: usize) -> Parsed<Literal> {
        if let Some(value) = self.boolean() {
            return Ok(Literal::Bool(value));
        }
        match self.token().kind {
            Kind::Number => self.integer(),
            Kind::Minus if self.tokens[self.at + 1].kind == Kind::Number => self.integer(),
            // TLC leaves the escapes of these strings as they are.
            Kind::String => Ok(Literal::String(unquote(&self.take("a value")?.text).to_owned())),
            Kind::OpenBrace | Kind::OpenAngle | Kind::OpenBracket | Kind::OpenParen => self.bracketed(depth),
            _ => Ok(Literal::ModelValue(self.take("a value")?.text)),
        }
    }

    fn bracketed(&mut self, depth: usize) -> Parsed<Literal> {
        if depth == MAX_BLOCK_DEPTH {
            return Err(crate::too_deep(self.span(), "values", MAX_BLOCK_DEPTH));
        }
        let (opener, depth) = (self.token().kind, depth + 1);
        self.at += 1;
        match opener {
            Kind::OpenBrace if self.eat(Kind::CloseBrace) => Ok(Literal::Set(Vec::new())),
            Kind::OpenBrace => self.values(depth, Kind::CloseBrace, "`,` or `}`").map(Literal::Set),
            Kind::OpenAngle if self.eat(Kind::CloseAngle) => Ok(Literal::Tuple(Vec::new())),
            Kind::OpenAngle => self.values(depth, Kind::CloseAngle, "`,` or `>>`").map(Literal::Tuple),
            Kind::OpenBracket => self.fields(depth).map_err(|error| error.with_help(VALUES)),
            _ => self.value(depth).and_then(|value| self.expect(Kind::CloseParen, "`)`").map(|()| value)),
        }
    }

    fn fields(&mut self, depth: usize) -> Parsed<Literal> {
        let mut fields = Vec::new();
        while fields.is_empty() || self.eat(Kind::Comma) {
            let name = Literal::String(self.take("the name of a field")?.text);
            self.expect(Kind::MapsTo, "`|->`")?;
            fields.push((name, self.value(depth)?));
        }
        self.expect(Kind::CloseBracket, "`,` or `]`").map(|()| Literal::Function(fields))
    }

    pub(super) fn boolean(&mut self) -> Option<bool> {
        let value = match self.spelling() {
            "TRUE" => true,
            "FALSE" => false,
            _ => return None,
        };
        self.at += 1;
        Some(value)
    }

    fn integer(&mut self) -> Parsed<Literal> {
        let sign = if self.eat(Kind::Minus) { -1 } else { 1 };
        let numeral = self.take("a number")?;
        let value = numeral_value(&numeral.text).and_then(|value| (sign * value).try_into().ok());
        value
            .map(Literal::Int)
            .ok_or_else(|| Diagnostic::error("number-too-large", numeral.span, "this number does not fit in 32 bits"))
    }
}
