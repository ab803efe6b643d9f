//! Theorems and proofs. Their names and levels are checked, but nothing checks that they prove anything.

use primed_syntax::ast::{
    self, AssumeProve, Bindings, Citation, Cited, ExprKind as Syntax, Hypothesis, Name, NewKind, Proof, SelectorKind,
    Step, StepKind, Theorem,
};
use primed_syntax::{Diagnostic, Span};

use super::Resolver;
use super::definitions::Made;
use super::labels::Labels;
use super::references::Wanted;
use super::scope::{Binding, Meaning};
use crate::notes::{ProofForm, Sequent, Statement, StepKeyword, bound_names};
use crate::{ExprId, ExprKind, Level, Symbol, with_stack};

/// Where the text being resolved lies among ASSUME/PROVEs.
#[derive(Clone, Copy, Default)]
pub(super) struct SequentState {
    is_inside: bool,
    /// The outermost one, once it has had a NEW.
    pub declaring: Option<ExprId>,
    pub is_after_nested_new: bool,
}

/// A name that no spec can write, visible wherever the hypotheses of a plain ASSUME/PROVE hold.
const UNDER_HYPOTHESES: &str = "ASSUME PROVE";

/// A resolved theorem or step, before its proof.
struct Claim {
    expr: ExprId,
    labels: Labels,
    /// The names that it introduces.
    declared: Vec<Binding>,
    /// Those are for the steps after it, rather than for its own proof.
    declares_for_later: bool,
}

impl Resolver<'_> {
    pub(super) fn theorem(&mut self, Theorem { name, body, proof, span }: &Theorem, made: &mut Made) {
        let claim = self.claim(name.is_some(), false, |this| this.assertion(body, false));
        self.prove(claim, name.as_ref(), *span, proof.as_ref(), made);
    }

    fn claim(&mut self, is_named: bool, declares_for_later: bool, resolve: impl FnOnce(&mut Self) -> ExprId) -> Claim {
        let ((expr, labels), declared) = self.scoped(|this| this.labelling_if(is_named, resolve));
        Claim { expr, labels, declared, declares_for_later }
    }

    fn prove(&mut self, claim: Claim, name: Option<&Name>, span: Span, proof: Option<&Proof>, made: &mut Made) {
        let Claim { expr, labels, mut declared, declares_for_later } = claim;
        self.name_fact(name, span, expr, labels, made);
        self.set_in_scope(expr, !declares_for_later);
        let (proof, _) = self.scoped(|this| {
            if !declares_for_later {
                declared.drain(..).for_each(|binding| this.scope.insert(binding));
            }
            with_stack(|| this.proof(proof))
        });
        self.set_in_scope(expr, declares_for_later);
        declared.into_iter().for_each(|binding| self.scope.insert(binding));
        made.statements.push(Statement::Claim { claim: expr, proof });
    }

    fn set_in_scope(&mut self, claim: ExprId, is_in_scope: bool) {
        if let Some(ProofForm::Sequent(sequent)) = self.notes.proof_forms.get_mut(&claim) {
            sequent.is_in_scope = is_in_scope;
        }
    }

    fn proof(&mut self, proof: Option<&Proof>) -> Vec<Statement> {
        let mut made = Made::nested();
        match proof {
            None | Some(Proof::Obvious | Proof::Omitted) => {}
            Some(Proof::By(citation)) => self.citation(citation, &mut made),
            Some(Proof::Steps(steps)) => {
                let mut right_side = None;
                steps.iter().for_each(|step| self.step(step, &mut right_side, &mut made));
            }
        }
        made.statements
    }

    /// `right_side` is that of the step before, if it was an infix expression. `@ = e` continues from it.
    fn step(&mut self, step: &Step, right_side: &mut Option<ExprId>, made: &mut Made) {
        let (name, span) = (step.name.as_ref(), step.span);
        if let Some(name) = name
            && ["<*>", "<+>"].iter().any(|level| self.sources.text(name.span).starts_with(level))
        {
            self.report(Diagnostic::error(
                "implicit-step-name",
                name.span,
                "a step with a name needs its level in digits",
            ));
        }
        let previous = right_side.take();
        let form = |this: &mut Self, keyword, bindings, operands: &[ast::Expr]| {
            let declares_for_later = matches!(keyword, StepKeyword::Take | StepKeyword::Pick);
            this.claim(name.is_some(), declares_for_later, |this| this.step_form(keyword, bindings, operands, span))
        };
        let one = std::slice::from_ref;
        let claim = match &step.kind {
            StepKind::Use(_) | StepKind::Hide(_) | StepKind::Instance(_) | StepKind::Define(_) => {
                return self.step_without_claim(step, made);
            }
            StepKind::Have(body) => form(self, StepKeyword::Have, None, one(body)),
            StepKind::Case(body) => form(self, StepKeyword::Case, None, one(body)),
            StepKind::Witness(witnesses) => form(self, StepKeyword::Witness, None, witnesses),
            StepKind::Qed => form(self, StepKeyword::Qed, None, &[]),
            StepKind::Pick(bindings, body) => form(self, StepKeyword::Pick, Some(bindings), one(body)),
            StepKind::Take(bindings) => {
                // Unlike those of PICK, these names are visible in the step's own proof too.
                let mut claim = form(self, StepKeyword::Take, Some(bindings), &[]);
                claim.declared.drain(..).for_each(|binding| self.scope.insert(binding));
                claim
            }
            StepKind::Assert { is_suffices, body } if matches!(body.kind, Syntax::AssumeProve(_)) => {
                self.claim(name.is_some(), *is_suffices, |this| this.assertion(body, *is_suffices))
            }
            StepKind::Assert { is_suffices: true, body } => {
                *right_side = previous;
                form(self, StepKeyword::Suffices, None, one(body))
            }
            StepKind::Assert { is_suffices: false, body } => {
                self.claim(name.is_some(), false, |this| this.chained_assertion(body, previous, right_side))
            }
        };
        self.prove(claim, name, span, step.proof.as_ref(), made);
    }

    fn step_without_claim(&mut self, Step { name, kind, .. }: &Step, made: &mut Made) {
        self.labelling_if(name.is_some(), |this| match kind {
            StepKind::Use(citation) => this.citation(citation, made),
            StepKind::Hide(citation) => this.hide(citation, made),
            StepKind::Instance(instance) => this.unnamed_instance(instance, false, made),
            StepKind::Define(definitions) => definitions.iter().for_each(|it| this.definition(it, made)),
            _ => {}
        });
        if let Some(Name { text, span }) = name {
            self.bind(Binding::new(text, Meaning::Step { is_definition: matches!(kind, StepKind::Define(_)) }, *span));
        }
    }

    fn step_form(
        &mut self,
        keyword: StepKeyword,
        bindings: Option<&Bindings>,
        operands: &[ast::Expr],
        span: Span,
    ) -> ExprId {
        let (names, bounds) = match bindings {
            None => (Vec::new(), Vec::new()),
            Some(Bindings::Unbounded(names)) => (self.bind_names(names), Vec::new()),
            Some(Bindings::Bounded(bounds)) => {
                let bounds = self.bind_bounds(bounds);
                (bound_names(&bounds), bounds)
            }
        };
        let operands = operands.iter().map(|operand| self.expr_under(&names, operand)).collect();
        self.add_proof_form(ProofForm::Step { keyword, names, bounds, operands }, span)
    }

    fn add_proof_form(&mut self, form: ProofForm, span: Span) -> ExprId {
        let expr = self.add_expr(ExprKind::Proof, span);
        self.notes.proof_forms.insert(expr, form);
        expr
    }

    fn chained_assertion(
        &mut self,
        body: &ast::Expr,
        previous: Option<ExprId>,
        right_side: &mut Option<ExprId>,
    ) -> ExprId {
        let Syntax::Operation(operator, operands) = &body.kind else { return self.expr(body) };
        let [left, right] = &operands[..] else { return self.expr(body) };
        let expr = if let Some(previous) = previous
            && matches!(&left.kind, Syntax::Name(name, _) if name.text == "@")
            && let Some(symbol) = self.scope.get(&operator.text).and_then(Meaning::symbol)
        {
            let operands = vec![self.alias(previous, left.span), self.expr(right)];
            self.add_expr(ExprKind::Apply(symbol, operands), body.span)
        } else {
            self.expr(body)
        };
        if let ExprKind::Apply(_, operands) = &self.spec[expr].kind {
            *right_side = operands.get(1).copied();
        }
        expr
    }

    /// Leaves the names that an ASSUME/PROVE declares in the current scope.
    fn assertion(&mut self, body: &ast::Expr, is_suffices: bool) -> ExprId {
        match &body.kind {
            Syntax::AssumeProve(sequent) => self.sequent(sequent, is_suffices, body.span),
            _ => self.expr(body),
        }
    }

    pub(super) fn nested_sequent(&mut self, sequent: &AssumeProve, span: Span) -> ExprId {
        self.scoped(|this| this.sequent(sequent, false, span)).0
    }

    fn sequent(&mut self, syntax: &AssumeProve, is_suffices: bool, span: Span) -> ExprId {
        self.check_boxes(syntax, span);
        let expr = self.placeholder(span);
        let outer = self.sequent;
        self.sequent.is_inside = true;
        let mut sequent = Sequent { is_suffices, ..Sequent::default() };
        for (position, hypothesis) in syntax.hypotheses.iter().enumerate() {
            sequent.clauses.push(match hypothesis {
                Hypothesis::Fact(fact) => self.expr(fact),
                Hypothesis::New { kind, declaration, set } => {
                    let clause = self.new_symbol(*kind, declaration, set.as_ref());
                    sequent.first_new.get_or_insert(position);
                    self.sequent.is_after_nested_new = outer.is_inside;
                    self.sequent.declaring = if outer.is_inside { outer.declaring } else { Some(expr) };
                    clause
                }
            });
        }
        sequent.clauses.push(self.expr(&syntax.goal));
        self.sequent = outer;
        self.notes.proof_forms.insert(expr, ProofForm::Sequent(sequent));
        expr
    }

    fn check_boxes(&mut self, sequent: &AssumeProve, span: Span) {
        if sequent.is_boxed_assume != sequent.is_boxed_prove {
            self.report(Diagnostic::error("boxed-assume", span, "`[]ASSUME` and `[]PROVE` go only with each other"));
        }
        match (sequent.is_boxed_assume, self.scope.get(UNDER_HYPOTHESES)) {
            (true, Some(_)) => {
                self.report(Diagnostic::error("boxed-assume", span, "`[]ASSUME` cannot be used under a plain ASSUME"));
            }
            (false, None) => self.bind(Binding::new(UNDER_HYPOTHESES, Meaning::Step { is_definition: false }, span)),
            _ => {}
        }
    }

    fn new_symbol(&mut self, kind: NewKind, declaration: &ast::Declaration, set: Option<&ast::Expr>) -> ExprId {
        let ast::Declaration { name: Name { text, span }, arity, .. } = declaration;
        let set = set.map(|set| self.expr(set));
        let name = self.add_param(text, *arity, *span);
        let level = match kind {
            NewKind::Constant => Level::Constant,
            NewKind::Variable | NewKind::State => Level::State,
            NewKind::Action => Level::Action,
            NewKind::Temporal => Level::Temporal,
        };
        self.notes.new_levels.insert(name, level);
        self.bind(Binding::new(text, Meaning::New(kind, name), *span));
        self.add_proof_form(ProofForm::New { name, set }, declaration.span)
    }

    pub(super) fn citation(&mut self, citation: &Citation, made: &mut Made) {
        made.statements.extend(self.cited_facts(citation).into_iter().map(Statement::Citation));
    }

    pub(super) fn hide(&mut self, citation: &Citation, made: &mut Made) {
        for fact in self.cited_facts(citation) {
            let is_hideable = match &self.spec[fact].kind {
                ExprKind::Apply(Symbol::Def(def), _) => self.notes.named_facts.contains(def),
                ExprKind::Let(..) => self.let_bindings.contains_key(&fact),
                ExprKind::Proof | ExprKind::Int(_) | ExprKind::String(_) => true,
                _ => false,
            };
            if !is_hideable {
                let message = "HIDE takes only the name of a theorem, an assumption or a step";
                self.report(Diagnostic::error("bad-hide", self.spec[fact].span, message));
            }
            made.statements.push(Statement::Citation(fact));
        }
    }

    fn cited_facts(&mut self, Citation { facts, definitions, span, .. }: &Citation) -> Vec<ExprId> {
        if facts.is_empty() && definitions.is_empty() {
            self.report(Diagnostic::error("empty-citation", *span, "this cites no fact and no definition"));
        }
        let facts = facts.iter().filter_map(|fact| self.cited(fact, Wanted::Fact)).collect();
        for definition in definitions {
            self.cited(definition, Wanted::Definition);
        }
        facts
    }

    fn cited(&mut self, cited: &Cited, wanted: Wanted) -> Option<ExprId> {
        match cited {
            Cited::Module(name) => {
                if name.text != self.syntax.name.text {
                    self.find_module(name);
                }
                None
            }
            Cited::Expr(expr) if wanted == Wanted::Definition || is_bare_name(expr) => self.reference(expr, wanted),
            Cited::Expr(expr) => Some(self.expr(expr)),
        }
    }
}

/// A name that does not end in an operator's arguments, and so may be a fact that is not an expression.
fn is_bare_name(expr: &ast::Expr) -> bool {
    match &expr.kind {
        Syntax::Name(_, args) => args.is_empty(),
        Syntax::Path(path) => {
            !path.last().is_some_and(|last| matches!(&last.kind, SelectorKind::Name(_, args) if !args.is_empty()))
        }
        _ => false,
    }
}
