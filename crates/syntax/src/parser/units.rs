//! Modules and their statements.

use super::Parsed;
use super::cursor::Parser;
use crate::MAX_BLOCK_DEPTH;
use crate::ast::{Assumption, Declaration, Definition, DefinitionKind, Expr, Instance, Module, Name, Theorem, Unit};
use crate::operators::Fixity;
use crate::token::{Keyword, Kind};

impl Parser<'_> {
    /// A top-level module has depth 1.
    pub fn module(&mut self, depth: usize) -> Parsed<Module> {
        let start = self.advance();
        if depth > MAX_BLOCK_DEPTH {
            return Err(crate::too_deep(start, "modules", MAX_BLOCK_DEPTH));
        }
        let name = self.module_name()?;
        self.expect(Kind::Separator, "`----` after the module's name")?;
        let extends = if self.eat(Keyword::Extends) { self.list(Self::module_name)? } else { Vec::new() };
        let mut units = Vec::new();
        while !self.eat(Kind::ModuleEnd) {
            if !self.eat(Kind::Separator) {
                self.lists.clear();
                units.push(crate::with_stack(|| self.unit(depth))?);
            }
        }
        Ok(Module { name, extends, units, span: self.since(start) })
    }

    fn module_name(&mut self) -> Parsed<Name> {
        self.name_or_keyword("the name of a module")
    }

    fn unit(&mut self, depth: usize) -> Parsed<Unit> {
        Ok(match self.kind() {
            _ if self.starts_definition() => Unit::Definition(self.definition()?),
            _ if self.eat(Keyword::Variable) => Unit::Variables(self.list(Self::name)?),
            _ if self.eat(Keyword::Constant) => Unit::Constants(self.list(Self::declaration)?),
            _ if self.eat(Keyword::Recursive) => Unit::Recursive(self.list(Self::declaration)?),
            Kind::Keyword(Keyword::Local | Keyword::Instance) => {
                let is_local = self.eat(Keyword::Local);
                if !self.is(Keyword::Instance) {
                    return Err(self.not_a_statement("a definition or INSTANCE after LOCAL"));
                }
                Unit::Instance { is_local, instance: self.instance()? }
            }
            Kind::Keyword(Keyword::Assume | Keyword::Assumption | Keyword::Axiom) => {
                Unit::Assumption(self.assumption()?)
            }
            Kind::Keyword(Keyword::Theorem | Keyword::Lemma) => Unit::Theorem(self.theorem()?),
            Kind::Keyword(Keyword::Use) if self.kind_ahead(1) == Keyword::Only.into() => {
                return Err(self.error("USE ONLY can only be a step of a proof"));
            }
            Kind::Keyword(Keyword::Use) => Unit::Use(self.citation()?),
            Kind::Keyword(Keyword::Hide) => Unit::Hide(self.citation()?),
            Kind::ModuleStart => Unit::Module(self.module(depth + 1)?),
            _ => return Err(self.not_a_statement("an operator, a definition, a declaration or `====`")),
        })
    }

    /// `x`, `F(_, _)`, `~ _`, `_ + _` or `_ ^+`.
    pub fn declaration(&mut self) -> Parsed<Declaration> {
        let start = self.span();
        let (name, arity) = if self.is(Kind::Identifier) {
            (self.name()?, self.placeholders()?)
        } else if self.operator().is_some_and(|operator| operator.fixity == Fixity::Prefix) {
            let name = self.operator_name()?;
            self.placeholder()?;
            (name, 1)
        } else {
            self.expect(Kind::Underscore, "a name")?;
            let operator = self.operator().filter(|operator| operator.fixity != Fixity::Prefix);
            let is_infix = operator.ok_or_else(|| self.unexpected("an infix or postfix operator"))?.is_infix();
            let name = self.operator_name()?;
            if is_infix {
                self.placeholder()?;
            }
            (name, 1 + usize::from(is_infix))
        };
        Ok(Declaration { name, arity, span: self.since(start) })
    }

    fn placeholders(&mut self) -> Parsed<usize> {
        if !self.is(Kind::OpenParen) {
            return Ok(0);
        }
        let open = self.advance();
        let arity = self.list(Self::placeholder)?.len();
        self.expect_after(open, Kind::CloseParen, "`,` or `)`")?;
        Ok(arity)
    }

    fn placeholder(&mut self) -> Parsed<()> {
        self.expect(Kind::Underscore, "`_` in place of an argument").map(drop)
    }

    pub fn starts_definition(&self) -> bool {
        self.kind_ahead(usize::from(self.is(Keyword::Local))) == Kind::DefinitionStart
    }

    pub fn definition(&mut self) -> Parsed<Definition> {
        let start = self.span();
        let is_local = self.eat(Keyword::Local);
        self.enter_definition();
        let (name, kind) = match self.kind_ahead(1) {
            Kind::OpenBracket => (self.name()?, self.function_definition()?),
            Kind::OpenParen | Kind::Defines => (self.name()?, self.named_definition()?),
            _ => self.symbol_definition()?,
        };
        Ok(Definition { is_local, name, kind, span: self.since(start) })
    }

    fn function_definition(&mut self) -> Parsed<DefinitionKind> {
        let open = self.advance();
        let bounds = self.list(Self::bound)?;
        self.expect_after(open, Kind::CloseBracket, "`,` or `]`")?;
        self.expect(Kind::Defines, "`==`")?;
        Ok(DefinitionKind::Function { bounds, body: self.expression()? })
    }

    fn named_definition(&mut self) -> Parsed<DefinitionKind> {
        let mut params = Vec::new();
        if self.is(Kind::OpenParen) {
            let open = self.advance();
            if self.is(Kind::CloseParen) {
                return Err(self.unexpected("a name").with_help("an operator without parameters has no parentheses"));
            }
            params = self.list(Self::declaration)?;
            self.expect_after(open, Kind::CloseParen, "`,` or `)`")?;
        }
        self.expect(Kind::Defines, "`==`")?;
        Ok(if self.is(Keyword::Instance) {
            DefinitionKind::Instance { params, instance: self.instance()? }
        } else {
            DefinitionKind::Operator { params, body: self.expression()? }
        })
    }

    /// `~ a == ...`, `a + b == ...` or `a ^+ == ...`
    fn symbol_definition(&mut self) -> Parsed<(Name, DefinitionKind)> {
        let mut operands = Vec::new();
        if self.is(Kind::Identifier) {
            operands.push(self.name()?);
        }
        let name = self.operator_name()?;
        if self.is(Kind::Identifier) {
            operands.push(self.name()?);
        }
        self.expect(Kind::Defines, "`==`")?;
        let params = operands.into_iter().map(|name| Declaration { span: name.span, name, arity: 0 }).collect();
        Ok((name, DefinitionKind::Operator { params, body: self.expression()? }))
    }

    pub fn instance(&mut self) -> Parsed<Instance> {
        let start = self.advance();
        let module = self.module_name()?;
        let substitutions = if self.eat(Keyword::With) { self.list(Self::substitution)? } else { Vec::new() };
        Ok(Instance { module, substitutions, span: self.since(start) })
    }

    fn substitution(&mut self) -> Parsed<(Name, Expr)> {
        let name = self.name_or_operator()?;
        self.expect(Kind::LeftArrow, "`<-`")?;
        Ok((name, self.argument()?))
    }

    fn assumption(&mut self) -> Parsed<Assumption> {
        let is_axiom = self.is(Keyword::Axiom);
        let start = self.advance();
        Ok(Assumption { name: self.statement_name()?, body: self.expression()?, is_axiom, span: self.since(start) })
    }

    fn theorem(&mut self) -> Parsed<Theorem> {
        let start = self.advance();
        let (name, body) = (self.statement_name()?, self.assertion()?);
        Ok(Theorem { name, body, proof: self.optional_proof()?, span: self.since(start) })
    }

    /// The `Name ==` of an assumption or a theorem.
    fn statement_name(&mut self) -> Parsed<Option<Name>> {
        if self.kind_ahead(1) != Kind::Defines || !self.enter_definition() {
            return Ok(None);
        }
        let name = self.name()?;
        self.advance();
        Ok(Some(name))
    }
}
