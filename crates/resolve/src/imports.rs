//! Finds the modules that a module instantiates, anywhere in its text.

use primed_syntax::ast::{
    Bindings, Bound, Citation, Cited, Definition, DefinitionKind, Expr, ExprKind, Hypothesis, Instance, Key, Module,
    Name, Proof, SelectorKind, StepKind, Unit,
};

use crate::with_stack;

/// The name after each INSTANCE in text order, leaving out those of nested modules.
pub(crate) fn instantiated_modules(module: &Module) -> Vec<Name> {
    let mut finder = Finder(Vec::new());
    finder.units(&module.units);
    finder.0.sort_by_key(|name| name.span);
    finder.0
}

struct Finder(Vec<Name>);

impl Finder {
    fn units(&mut self, units: &[Unit]) {
        for unit in units {
            match unit {
                Unit::Variables(_) | Unit::Constants(_) | Unit::Recursive(_) | Unit::Module(_) => {}
                Unit::Definition(definition) => self.definition(definition),
                Unit::Instance { instance, .. } => self.instance(instance),
                Unit::Assumption(assumption) => self.expr(&assumption.body),
                Unit::Theorem(theorem) => {
                    self.expr(&theorem.body);
                    self.proof(theorem.proof.as_ref());
                }
                Unit::Use(citation) | Unit::Hide(citation) => self.citation(citation),
            }
        }
    }

    fn definition(&mut self, definition: &Definition) {
        match &definition.kind {
            DefinitionKind::Operator { body, .. } => self.expr(body),
            DefinitionKind::Function { bounds, body } => self.exprs(sets(bounds).chain([body])),
            DefinitionKind::Instance { instance, .. } => self.instance(instance),
        }
    }

    fn instance(&mut self, instance: &Instance) {
        self.0.push(instance.module.clone());
        self.exprs(instance.substitutions.iter().map(|(_, value)| value));
    }

    fn citation(&mut self, citation: &Citation) {
        for cited in &citation.facts {
            if let Cited::Expr(fact) = cited {
                self.expr(fact);
            }
        }
    }

    fn proof(&mut self, proof: Option<&Proof>) {
        match proof {
            None | Some(Proof::Obvious | Proof::Omitted) => {}
            Some(Proof::By(citation)) => self.citation(citation),
            Some(Proof::Steps(steps)) => {
                for step in steps {
                    self.step(&step.kind);
                    with_stack(|| self.proof(step.proof.as_ref()));
                }
            }
        }
    }

    fn step(&mut self, step: &StepKind) {
        if let StepKind::Take(Bindings::Bounded(bounds)) | StepKind::Pick(Bindings::Bounded(bounds), _) = step {
            self.exprs(sets(bounds));
        }
        match step {
            StepKind::Use(citation) | StepKind::Hide(citation) => self.citation(citation),
            StepKind::Instance(instance) => self.instance(instance),
            StepKind::Define(definitions) => definitions.iter().for_each(|definition| self.definition(definition)),
            StepKind::Have(body) | StepKind::Case(body) | StepKind::Pick(_, body) | StepKind::Assert { body, .. } => {
                self.expr(body);
            }
            StepKind::Witness(witnesses) => self.exprs(witnesses),
            StepKind::Take(_) | StepKind::Qed => {}
        }
    }

    fn exprs<'a>(&mut self, exprs: impl IntoIterator<Item = &'a Expr>) {
        exprs.into_iter().for_each(|expr| self.expr(expr));
    }

    fn expr(&mut self, expr: &Expr) {
        with_stack(|| match &expr.kind {
            ExprKind::Int(_) | ExprKind::HugeInt(_) | ExprKind::Decimal(_) | ExprKind::String(_) => {}
            ExprKind::Name(_, items)
            | ExprKind::Operation(_, items)
            | ExprKind::Product(items)
            | ExprKind::Bullets(_, items)
            | ExprKind::Set(items)
            | ExprKind::Tuple(items) => self.exprs(items),
            ExprKind::Path(selectors) => {
                for selector in selectors {
                    if let SelectorKind::Name(_, args) | SelectorKind::Arguments(args) = &selector.kind {
                        self.exprs(args);
                    }
                }
            }
            ExprKind::Parenthesized(body)
            | ExprKind::Label { body, .. }
            | ExprKind::Lambda(_, body)
            | ExprKind::Unbounded { body, .. }
            | ExprKind::Field(body, _) => self.expr(body),
            ExprKind::Bounded(_, bounds, body) => self.exprs(sets(bounds).chain([&**body])),
            ExprKind::Record(fields) | ExprKind::RecordSet(fields) => self.exprs(fields.iter().map(|field| &field.1)),
            ExprKind::FunctionSet(left, right) | ExprKind::Subscripted { action: left, subscript: right, .. } => {
                self.exprs([&**left, right]);
            }
            ExprKind::Index(function, args) => self.exprs(args.iter().chain([&**function])),
            ExprKind::Except(function, updates) => {
                self.exprs(updates.iter().map(|update| &update.value).chain([&**function]));
                for key in updates.iter().flat_map(|update| &update.path) {
                    if let Key::Index(args, _) = key {
                        self.exprs(args);
                    }
                }
            }
            ExprKind::If { condition, then, otherwise } => self.exprs([&**condition, then, otherwise]),
            ExprKind::Case { arms, other } => {
                self.exprs(arms.iter().flat_map(|(guard, value)| [guard, value]).chain(other.as_deref()));
            }
            ExprKind::Let(units, body) => {
                self.units(units);
                self.expr(body);
            }
            ExprKind::AssumeProve(sequent) => {
                self.exprs(sequent.hypotheses.iter().filter_map(|hypothesis| match hypothesis {
                    Hypothesis::Fact(fact) => Some(fact),
                    Hypothesis::New { set, .. } => set.as_ref(),
                }));
                self.expr(&sequent.goal);
            }
        });
    }
}

fn sets(bounds: &[Bound]) -> impl Iterator<Item = &Expr> {
    bounds.iter().map(|bound| &bound.set)
}
