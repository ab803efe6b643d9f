//! The profiles of expressions, and the rules that keep temporal formulas insensitive to stuttering.

use std::rc::Rc;

use primed_syntax::Diagnostic;

use super::Checker;
use super::facts::{Fact, Profile};
use crate::Level::{self, Action, Constant, Temporal};
use crate::notes::{ProofForm, StepKeyword, bound_names, distinct_sets};
use crate::{Binder, Bound, Builtin, DefId, ExprId, ExprKind, ParamId, Symbol, Update, with_stack};

impl Checker<'_> {
    pub(super) fn profile(&mut self, expr: ExprId) -> Profile {
        let profile = with_stack(|| self.untidy_profile(expr)).tidy();
        self.levels[expr.0 as usize] = profile.level;
        profile
    }

    /// The profile of an expression that INSTANCE or a subexpression name may use more than once.
    pub(super) fn shared_profile(&mut self, expr: ExprId) -> Rc<Profile> {
        if let Some(profile) = self.shared.get(&expr) {
            return profile.clone();
        }
        let profile = Rc::new(self.profile(expr));
        if let Some((_, exprs)) = &mut self.provisional {
            exprs.push(expr);
        }
        self.shared.insert(expr, profile.clone());
        profile
    }

    fn untidy_profile(&mut self, expr: ExprId) -> Profile {
        match &self.spec[expr].kind {
            ExprKind::Int(_) | ExprKind::HugeInt(_) | ExprKind::Decimal(_) | ExprKind::String(_) => {
                Profile::of(Constant)
            }
            ExprKind::Apply(Symbol::Builtin(builtin), args) => self.apply_builtin(*builtin, args, expr),
            ExprKind::Apply(Symbol::Def(def), args) => self.apply_definition(*def, args),
            ExprKind::Apply(symbol, args) => self.apply_unknown(*symbol, args),
            ExprKind::Operator(symbol) => self.symbol_profile(*symbol),
            ExprKind::Bounded(binder, bounds, body) => self.binder(*binder, &bound_names(bounds), bounds, *body),
            ExprKind::Unbounded(binder, names, body) => self.binder(*binder, names, &[], *body),
            ExprKind::Record(fields) => self.parts(fields.iter().map(|field| field.1), Temporal, "a field"),
            ExprKind::RecordSet(fields) => self.parts(fields.iter().map(|field| field.1), Action, "a field's set"),
            ExprKind::Field(record, _) => self.parts([*record], Action, "a record"),
            ExprKind::Except(function, updates) => self.except(*function, updates),
            ExprKind::Case { arms, other } => {
                let parts = arms.iter().flat_map(|&(guard, value)| [guard, value]).chain(*other);
                self.parts(parts, Temporal, "a part of CASE")
            }
            ExprKind::Let(defs, body) => self.let_in(defs, *body),
            ExprKind::Instance { replacements, body } => {
                let module = self.notes.instantiated[&expr];
                let (body, substitution) = (self.shared_profile(*body), self.replacing(module, replacements));
                self.instantiate(&body, module, &substitution)
            }
            ExprKind::Proof => match self.notes.proof_forms.get(&expr) {
                Some(form) => self.proof_form(form),
                None => Profile::of(Constant),
            },
        }
    }

    /// The profile of a construct whose level is the highest among its parts, none of which may be above `limit`.
    fn parts(&mut self, parts: impl IntoIterator<Item = ExprId>, limit: Level, place: &str) -> Profile {
        let mut whole = Profile::of(Constant);
        for part in parts {
            let profile = self.profile(part);
            self.check_limit(part, limit, |_| place.to_owned());
            whole.include(&profile);
            whole.limit(&profile, limit);
        }
        whole
    }

    fn symbol_profile(&mut self, symbol: Symbol) -> Profile {
        let level = match symbol {
            Symbol::Def(def) => return self.summary(def).outer.clone(),
            Symbol::Param(param) if let Some(old_value) = self.old_values.get(&param) => return old_value.clone(),
            Symbol::Param(param) => self.notes.new_levels.get(&param).copied().unwrap_or(Constant),
            Symbol::Decl(decl) => self.declared_level(decl),
            Symbol::Builtin(builtin) => builtin.fixed_level().unwrap_or(Constant),
        };
        let facts =
            if self.is_replaced(symbol) { vec![Fact::Weighs(symbol), Fact::Occurs(symbol)] } else { Vec::new() };
        Profile { level, facts }
    }

    fn is_replaced(&self, symbol: Symbol) -> bool {
        match symbol {
            Symbol::Param(param) => self.is_replaceable[param.0 as usize],
            Symbol::Decl(decl) => self.notes.replaced.contains(&decl),
            Symbol::Def(_) | Symbol::Builtin(_) => false,
        }
    }

    /// Applies a parameter or a declaration.
    fn apply_unknown(&mut self, operator: Symbol, args: &[ExprId]) -> Profile {
        let mut result = self.symbol_profile(operator);
        for (position, &arg) in (0..).zip(args) {
            let arg = self.profile(arg);
            result.include(&arg);
            if self.is_replaced(operator) {
                result.pass(operator, position, &arg);
            }
        }
        result
    }

    fn apply_builtin(&mut self, builtin: Builtin, args: &[ExprId], whole: ExprId) -> Profile {
        let fixed_level = builtin.fixed_level();
        let mut result = Profile::of(fixed_level.unwrap_or(Constant));
        for (position, &arg) in args.iter().enumerate() {
            let (profile, limit) = (self.profile(arg), builtin.operand_limit(position));
            self.check_limit(arg, limit, |_| format!("this operand of `{}`", builtin.spelling()));
            result.limit(&profile, limit);
            if fixed_level.is_some() {
                result.include_weightless(&profile);
                result.mark_sensitive(&profile);
            } else {
                result.include(&profile);
            }
        }
        if result.level == Temporal {
            self.check_stuttering(builtin, args, whole);
        }
        result
    }

    /// A temporal formula may have an action in it only as `[][A]_v`, `<><<A>>_v` or fairness.
    fn check_stuttering(&mut self, builtin: Builtin, args: &[ExprId], whole: ExprId) {
        let Some(&action) = args.iter().find(|&&arg| self.level(arg) == Action) else { return };
        let operator = builtin.spelling();
        let (code, message, help) = match builtin {
            Builtin::Always if !self.may_be(action, Builtin::BoxAction) => (
                "always-action",
                "an action after `[]` must have the form `[A]_v`".to_owned(),
                "write `[][A]_vars`, which also allows steps that change nothing",
            ),
            Builtin::Eventually if !self.may_be(action, Builtin::AngleAction) => (
                "eventually-action",
                "an action after `<>` must have the form `<<A>>_v`".to_owned(),
                "write `<><<A>>_vars`, which asks for a step that changes something",
            ),
            Builtin::LeadsTo | Builtin::WhilePlus => (
                "leads-to-action",
                format!("`{operator}` cannot take an action"),
                "use a state predicate, such as `ENABLED A` or what the action makes true",
            ),
            Builtin::And | Builtin::Or | Builtin::Implies | Builtin::Equiv => (
                "action-beside-temporal",
                format!("`{operator}` cannot join an action to a temporal formula"),
                "make the action temporal, as in `[][A]_vars`",
            ),
            _ => return,
        };
        let error = Diagnostic::error(code, self.spec[whole].span, message).with_help(help);
        self.report(error.with_related(self.spec[action].span, "this is an action"));
    }

    /// Whether `action` has the form, or is behind a label or a LET, where SANY does not look.
    fn may_be(&self, action: ExprId, form: Builtin) -> bool {
        self.notes.labelled.contains(&action)
            || match &self.spec[action].kind {
                ExprKind::Apply(symbol, _) => *symbol == Symbol::Builtin(form),
                ExprKind::Let(defs, _) => !defs.is_empty(),
                _ => false,
            }
    }

    fn binder(&mut self, binder: Binder, names: &[ParamId], bounds: &[Bound], body: ExprId) -> Profile {
        let limit = if matches!(binder, Binder::Choose | Binder::Filter | Binder::Map) { Action } else { Temporal };
        let mut result = self.sets(bounds);
        let body = self.parts([body], limit, "the body of CHOOSE or of a set");
        if let Binder::TemporalForall | Binder::TemporalExists = binder {
            result.level = Temporal;
            result.include_weightless(&body);
            result.mark_sensitive(&body);
        } else {
            result.include(&body);
        }
        result.forget(names);
        if result.level == Temporal && matches!(binder, Binder::Forall | Binder::Exists) {
            for bound in bounds {
                self.check_limit(bound.set, Level::State, |_| "the set of a temporal quantifier".to_owned());
            }
        }
        result
    }

    fn sets(&mut self, bounds: &[Bound]) -> Profile {
        let mut result = Profile::of(Constant);
        for set in distinct_sets(bounds) {
            result.include(&self.profile(set));
            self.check_limit(set, Action, |_| "a set".to_owned());
        }
        result
    }

    fn except(&mut self, function: ExprId, updates: &[Update]) -> Profile {
        let place = "a part of EXCEPT";
        let mut result = self.parts([function], Action, place);
        for update in updates {
            result = result.tidy();
            self.old_values.insert(update.at, result.clone());
            result.include(&self.parts(update.path.iter().copied().chain([update.value]), Action, place));
        }
        result
    }

    fn let_in(&mut self, defs: &[DefId], body: ExprId) -> Profile {
        let mut result = Profile::of(Constant);
        for &def in defs {
            result.include_facts(&self.summary(def).outer, Fact::is_constraint);
        }
        let body = self.shared_profile(body);
        result.level = body.level;
        // SANY loses sight of what is primed inside a LET.
        result.include_facts(&body, |fact| !matches!(fact, Fact::Sensitive(_)));
        result
    }

    fn proof_form(&mut self, form: &ProofForm) -> Profile {
        match form {
            ProofForm::Sequent(sequent) => {
                let mut result = Profile::of(Constant);
                sequent.clauses.iter().for_each(|&clause| result.include(&self.profile(clause)));
                let is_constant = |symbol: &Symbol| matches!(*symbol, Symbol::Decl(it) if !self.spec[it].is_variable);
                let limits: Vec<_> = result.weighing().filter(is_constant).map(|it| Fact::AtMost(it, Action)).collect();
                result.facts.extend(limits);
                result
            }
            ProofForm::New { name, set } => {
                let mut result = self.symbol_profile(Symbol::Param(*name));
                if let Some(set) = *set {
                    result.include(&self.profile(set));
                    self.check_limit(set, Action, |_| "a set".to_owned());
                }
                result
            }
            ProofForm::Step { keyword, names, bounds, operands } => {
                let limit = if *keyword == StepKeyword::Witness { Action } else { Temporal };
                let mut result = self.sets(bounds);
                result.include(&self.parts(operands.iter().copied(), limit, "a witness"));
                result.forget(names);
                if *keyword == StepKeyword::Pick && result.level == Temporal {
                    for bound in bounds {
                        self.check_limit(bound.set, Constant, |_| "the set of a temporal PICK".to_owned());
                    }
                }
                result
            }
        }
    }
}
