//! Statements and their labels.

use super::Parser;
use super::expressions::ENDS_EXPRESSION;
use crate::ast::{AfterCall, Assignment, Block, Kind, Name, Place, Statement};
use crate::expr::Expr;
use crate::{MAX_DEPTH, Result, error};

impl Parser<'_> {
    /// At least one.
    pub(super) fn statements(&mut self) -> Result<Block> {
        let mut statements = self.labelled()?;
        while !matches!(self.peek(), "end" | "else" | "elsif" | "or" | "}" | "") {
            statements.extend(self.labelled()?);
        }
        Ok(statements.into())
    }

    /// What a compound statement governs.
    fn branch(&mut self) -> Result<Block> {
        if self.has_braces { self.labelled().map(Block::from) } else { self.statements() }
    }

    /// A statement, or several in braces.
    fn labelled(&mut self) -> Result<Vec<Statement>> {
        let label = self.label()?;
        let mut statements = if self.has_braces && self.eat("{") {
            let block = self.nested(Self::statements)?;
            self.expect("}")?;
            self.semicolon()?;
            block.head
        } else {
            vec![self.statement(Self::kind)?]
        };
        if let Some(label) = label
            && let Some(second) = statements[0].label.replace(label)
        {
            return Err(error("pluscal-label", second.place.span, "this statement already has a label"));
        }
        Ok(statements)
    }

    fn label(&mut self) -> Result<Option<Name>> {
        if self.ahead(1).text != ":" || ENDS_EXPRESSION.contains(&self.peek()) {
            return Ok(None);
        }
        let label = self.word("a label")?;
        if self.is_in_macro {
            return Err(error("pluscal-label", label.place.span, "a macro cannot hold a label; a procedure can"));
        }
        if matches!(&*label.text, "Done" | "Error") {
            return Err(error("pluscal-label", label.place.span, format!("the label `{}` is reserved", label.text)));
        }
        self.expect(":")?;
        self.uses.labels.push(label.text.clone());
        self.uses.label_fairness |= matches!(self.peek(), "+" | "-");
        if self.eat("+") {
            self.liveness.strong.push(label.text.clone());
        } else if self.eat("-") {
            self.liveness.unfair.push(label.text.clone());
        }
        Ok(Some(label))
    }

    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth == MAX_DEPTH {
            return Err(error("pluscal-too-large", self.previous().span, "the statements are nested too deeply"));
        }
        self.depth += 1;
        let result = read(self);
        self.depth -= 1;
        result
    }

    fn statement(&mut self, read: fn(&mut Self) -> Result<Kind>) -> Result<Statement> {
        let (start, first) = (self.at, self.ahead(0));
        let kind = self.nested(read)?;
        let last = self.lexemes[start..self.at].iter().rfind(|lexeme| lexeme.text != ";").unwrap_or(first);
        // Translations place a `with` at the token before its variable.
        let shown = if self.has_braces && first.text == "with" { &self.lexemes[start + 1] } else { first };
        Ok(Statement::new(Place { span: first.place.span.to(last.place.span), ..shown.place }, kind))
    }

    fn kind(&mut self) -> Result<Kind> {
        let keyword = self.peek();
        if !ENDS_EXPRESSION.contains(&keyword) && !matches!(keyword, "await" | "when") {
            let kind = match self.ahead(1).text {
                "(" => Kind::MacroCall(self.name("a statement")?, self.list(Self::expression)?),
                _ => self.assignments()?,
            };
            return self.semicolon().map(|()| kind);
        }
        self.at += 1;
        let kind = match keyword {
            "if" => self.conditional()?,
            "either" => self.either()?,
            "while" => Kind::While(self.test("do")?, self.branch()?),
            "with" => self.punctuation("(").and_then(|()| self.with())?,
            "await" | "when" => Kind::Await(self.expression()?),
            "print" => Kind::Print(self.expression()?),
            "assert" => Kind::Assert(self.expression()?),
            "skip" => Kind::Skip,
            "return" => Kind::Return,
            "goto" => Kind::Goto(self.target()?),
            "call" => return self.call(),
            _ => {
                self.at -= 1;
                return Err(self.expected("a statement"));
            }
        };
        if matches!(keyword, "if" | "either" | "while" | "with") {
            if self.has_braces {
                return Ok(kind);
            }
            self.close(keyword)?;
        }
        self.semicolon().map(|()| kind)
    }

    /// `(test)`, or `test keyword`.
    fn test(&mut self, keyword: &str) -> Result<Expr> {
        self.punctuation("(")?;
        let test = self.expression()?;
        self.expect(if self.has_braces { ")" } else { keyword })?;
        Ok(test)
    }

    fn conditional(&mut self) -> Result<Kind> {
        let (test, then) = (self.test("then")?, self.branch()?);
        let otherwise = if !self.has_braces && self.peek() == "elsif" {
            vec![self.statement(|parser| parser.expect("elsif").and_then(|()| parser.conditional()))?].into()
        } else if self.eat("else") && self.peek() != "end" {
            self.branch()?
        } else {
            Block::default()
        };
        Ok(Kind::If(test, [then, otherwise]))
    }

    fn either(&mut self) -> Result<Kind> {
        let mut branches = vec![self.branch()?];
        while self.eat("or") {
            branches.push(self.branch()?);
        }
        if branches.len() == 1 { Err(self.expected("`or`")) } else { Ok(Kind::Either(branches)) }
    }

    /// Each variable after the first is a `with` of its own.
    fn with(&mut self) -> Result<Kind> {
        let binding = self.binding("a variable")?;
        let end = if self.has_braces { ")" } else { "do" };
        if self.peek() != end {
            self.separator()?;
        }
        let body = if self.eat(end) { self.branch()? } else { vec![self.statement(Self::with)?].into() };
        Ok(Kind::With(binding, body))
    }

    fn assignments(&mut self) -> Result<Kind> {
        let mut assignments = Vec::new();
        while assignments.is_empty() || self.eat("||") || self.eat("‖") {
            let (variable, path) = (self.name("a statement")?, self.optional_expression()?);
            if !self.eat(":=") && !self.eat("≔") {
                let equals = path.tokens().find(|token| token.text == "=").and_then(|token| token.origin);
                let slip = |span| error("pluscal-syntax", span, "an assignment is written `:=`, not `=`");
                return Err(equals.map_or_else(|| self.expected("`:=`"), slip));
            }
            let value = self.expression()?;
            if matches!(self.peek(), ":=" | "≔") {
                let help = "a `;` may be missing before this assignment";
                return Err(Box::new(self.expected("`;`").with_help(help)));
            }
            assignments.push(Assignment { variable, path, value });
        }
        Ok(Kind::Assign(assignments))
    }

    fn target(&mut self) -> Result<Name> {
        let label = self.word("a label")?;
        self.uses.goto = true;
        self.uses.goto_done |= label.text == "Done";
        Ok(label)
    }

    /// A `return` or a `goto` right after a call is part of it.
    fn call(&mut self) -> Result<Kind> {
        let (callee, arguments) = (self.name("a procedure")?, self.list(Self::expression)?);
        self.semicolon()?;
        if !self.liveness.callees.contains(&callee.text) {
            self.liveness.callees.push(callee.text.clone());
        }
        let after = if self.eat("return") {
            AfterCall::Return
        } else if self.eat("goto") {
            AfterCall::Goto(self.word("a label")?)
        } else {
            return Ok(Kind::Call(callee, arguments, AfterCall::Continue));
        };
        self.semicolon().map(|()| Kind::Call(callee, arguments, after))
    }
}
