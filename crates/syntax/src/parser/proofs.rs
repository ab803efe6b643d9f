//! Proofs, whose steps nest by their level numbers, and ASSUME/PROVE.

use super::Parsed;
use super::cursor::Parser;
use crate::MAX_BLOCK_DEPTH;
use crate::ast::{AssumeProve, Citation, Cited, Expr, ExprKind, Hypothesis, Name, NewKind, Proof, Step, StepKind};
use crate::token::{Keyword, Kind};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Level {
    Number(u32),
    /// `<*>`
    Same,
    /// `<+>`
    Deeper,
}

/// The level of a step's number, and its name if it has one.
fn split_step(spelling: &str) -> (Level, Option<&str>) {
    let (level, rest) = spelling[1..].split_once('>').unwrap_or_default();
    let level = match level {
        "*" => Level::Same,
        "+" => Level::Deeper,
        digits => Level::Number(digits.parse().unwrap_or(u32::MAX)),
    };
    (level, Some(rest.trim_end_matches('.')).filter(|name| !matches!(*name, "" | "*" | "-")))
}

fn is_assume(kind: Kind) -> bool {
    matches!(kind, Kind::Keyword(Keyword::Assume | Keyword::BoxAssume))
}

impl Parser<'_> {
    /// An expression or an ASSUME/PROVE.
    pub fn assertion(&mut self) -> Parsed<Expr> {
        if is_assume(self.kind()) { self.nested(Self::assume_prove) } else { self.expression() }
    }

    fn assume_prove(&mut self) -> Parsed<Expr> {
        let is_boxed_assume = self.is(Keyword::BoxAssume);
        let start = self.advance();
        let hypotheses = self.list(Self::hypothesis)?;
        let is_boxed_prove = self.eat(Keyword::BoxProve);
        if !is_boxed_prove {
            self.expect_after(start, Keyword::Prove, "`,` or PROVE")?;
        }
        let sequent = AssumeProve { hypotheses, goal: self.expression()?, is_boxed_assume, is_boxed_prove };
        Ok(self.node(start, ExprKind::AssumeProve(Box::new(sequent))))
    }

    fn hypothesis(&mut self) -> Parsed<Hypothesis> {
        if self.kind_ahead(1) == Kind::DoubleColon && is_assume(self.kind_ahead(2)) {
            let name = self.name()?;
            self.advance();
            let (start, body) = (name.span, Box::new(self.assertion()?));
            return Ok(Hypothesis::Fact(self.node(start, ExprKind::Label { name, params: Vec::new(), body })));
        }
        let is_new = self.eat(Keyword::New);
        let kind = match self.kind() {
            _ if self.eat(Keyword::Constant) => NewKind::Constant,
            _ if self.eat(Keyword::Variable) => NewKind::Variable,
            _ if self.eat(Keyword::State) => NewKind::State,
            _ if self.eat(Keyword::Action) => NewKind::Action,
            _ if self.eat(Keyword::Temporal) => NewKind::Temporal,
            _ if is_new => NewKind::Constant,
            _ => return self.assertion().map(Hypothesis::Fact),
        };
        let declaration = self.declaration()?;
        if kind == NewKind::Variable && declaration.arity > 0 {
            return Err(crate::Diagnostic::error("syntax", declaration.span, "a variable takes no arguments"));
        }
        let has_set = kind == NewKind::Constant && declaration.arity == 0 && self.eat(Kind::In);
        Ok(Hypothesis::New { kind, declaration, set: if has_set { Some(self.expression()?) } else { None } })
    }

    fn starts_proof(&self) -> bool {
        match self.kind() {
            Kind::Keyword(Keyword::Proof | Keyword::By | Keyword::Obvious | Keyword::Omitted) => true,
            Kind::Step => match (split_step(self.spelling()).0, self.proof_levels.last()) {
                (_, None) | (Level::Deeper, _) => true,
                (Level::Same, _) => false,
                (Level::Number(level), Some(&current)) => Some(level) > current,
            },
            _ => false,
        }
    }

    pub fn optional_proof(&mut self) -> Parsed<Option<Proof>> {
        if !self.starts_proof() {
            return Ok(None);
        }
        if self.proof_levels.len() == MAX_BLOCK_DEPTH {
            return Err(crate::too_deep(self.span(), "proofs", MAX_BLOCK_DEPTH));
        }
        self.proof_levels.push(None);
        self.eat(Keyword::Proof);
        let proof = match self.kind() {
            Kind::Keyword(Keyword::By) => Proof::By(self.citation()?),
            _ if self.eat(Keyword::Obvious) => Proof::Obvious,
            _ if self.eat(Keyword::Omitted) => Proof::Omitted,
            _ => Proof::Steps(crate::with_stack(|| self.steps())?),
        };
        self.proof_levels.pop();
        Ok(Some(proof))
    }

    fn steps(&mut self) -> Parsed<Vec<Step>> {
        let mut steps: Vec<Step> = Vec::new();
        while !steps.last().is_some_and(|step| matches!(step.kind, StepKind::Qed)) {
            let start = self.span();
            let (name, kind) = (self.step_number()?, self.step_kind()?);
            let is_provable =
                matches!(kind, StepKind::Pick(..) | StepKind::Case(_) | StepKind::Assert { .. } | StepKind::Qed);
            if !is_provable && self.starts_proof() {
                let error = self.error("this starts a proof of a step that takes none");
                return Err(error.with_related(self.since(start), "the step is here"));
            }
            steps.push(Step { name, kind, proof: self.optional_proof()?, span: self.since(start) });
        }
        Ok(steps)
    }

    /// Reads a step's number, checks its level, and gives the step's name.
    fn step_number(&mut self) -> Parsed<Option<Name>> {
        if !self.is(Kind::Step) {
            return Err(self.unexpected("the next step of the proof, whose last step is QED"));
        }
        let (written, name) = split_step(self.spelling());
        let current = self.proof_levels.pop().flatten();
        let lowest = self.proof_levels.last().copied().flatten().map_or(0, |outer| outer.saturating_add(1));
        let level = match (written, current) {
            (Level::Same | Level::Deeper, None) => lowest,
            (Level::Number(level), None) if level >= lowest => level,
            (_, None) => return Err(self.error(format!("a step of this proof needs level {lowest} or more"))),
            (Level::Same, Some(level)) => level,
            (_, Some(level)) if written == Level::Number(level) => level,
            (_, Some(level)) => {
                return Err(self.error(format!("expected a step of level {level}, since that proof has had no QED")));
            }
        };
        self.proof_levels.push(Some(level));
        let span = self.advance();
        Ok(name.map(|name| Name { text: format!("<{level}>{name}"), span }))
    }

    fn step_kind(&mut self) -> Parsed<StepKind> {
        Ok(match self.kind() {
            Kind::Keyword(Keyword::Use) => StepKind::Use(self.citation()?),
            Kind::Keyword(Keyword::Hide) => StepKind::Hide(self.citation()?),
            Kind::Keyword(Keyword::Instance) => StepKind::Instance(self.instance()?),
            Kind::Keyword(Keyword::Define) | Kind::DefinitionStart => self.define_step()?,
            _ if self.eat(Keyword::Qed) => StepKind::Qed,
            _ if self.eat(Keyword::Have) => StepKind::Have(self.expression()?),
            _ if self.eat(Keyword::Take) => StepKind::Take(self.bindings()?),
            _ if self.eat(Keyword::Witness) => StepKind::Witness(self.list(Self::expression)?),
            _ if self.eat(Keyword::Case) => StepKind::Case(self.expression()?),
            _ if self.eat(Keyword::Pick) => {
                let bindings = self.bindings()?;
                self.expect(Kind::Colon, "`:`")?;
                StepKind::Pick(bindings, self.expression()?)
            }
            _ => StepKind::Assert { is_suffices: self.eat(Keyword::Suffices), body: self.assertion()? },
        })
    }

    fn define_step(&mut self) -> Parsed<StepKind> {
        self.eat(Keyword::Define);
        let mut definitions = Vec::new();
        while self.starts_definition() {
            definitions.push(self.definition()?);
        }
        if definitions.is_empty() { Err(self.unexpected("a definition")) } else { Ok(StepKind::Define(definitions)) }
    }

    /// BY, USE or HIDE, and what follows.
    pub fn citation(&mut self) -> Parsed<Citation> {
        let is_hide = self.is(Keyword::Hide);
        let start = self.advance();
        if !is_hide {
            self.eat(Keyword::Only);
        }
        let has_facts = self.is(Keyword::Module) || self.starts_expression();
        let facts = if has_facts { self.list(Self::cited)? } else { Vec::new() };
        let definitions = if self.eat(Keyword::Def) { self.list(Self::cited)? } else { Vec::new() };
        Ok(Citation { facts, definitions, span: self.since(start) })
    }

    fn cited(&mut self) -> Parsed<Cited> {
        if self.eat(Keyword::Module) { self.name().map(Cited::Module) } else { self.expression().map(Cited::Expr) }
    }

    /// Whether the next token, a step's number, could refer to that step.
    pub fn is_step_reference(&self) -> bool {
        split_step(self.spelling()).1.is_some() && !self.spelling().ends_with('.')
    }

    pub fn step_reference(&mut self) -> Parsed<Name> {
        let (written, name) = split_step(self.spelling());
        let current = self.proof_levels.iter().rev().find_map(|&level| level);
        let level = match (written, current) {
            (_, None) => return Err(self.error("a step can only be named inside the proof that it belongs to")),
            (Level::Deeper, _) => return Err(self.error("`<+>` starts a proof, and cannot refer to a step")),
            (Level::Number(level), _) | (Level::Same, Some(level)) => level,
        };
        Ok(Name { text: format!("<{level}>{}", name.unwrap_or_default()), span: self.advance() })
    }
}
