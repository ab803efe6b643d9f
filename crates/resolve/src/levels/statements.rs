//! The level rules of assumptions, proofs and INSTANCE statements.

use std::rc::Rc;

use primed_syntax::Diagnostic;

use super::facts::{Fact, Profile};
use super::{Checker, noun};
use crate::notes::{Instantiation, ProofForm, Statement, StepKeyword};
use crate::{ExprId, ExprKind, Level, ModuleId, Symbol, with_stack};

/// What a module requires of any INSTANCE of it.
pub(super) struct ModuleProfile {
    /// It has no variables, and all its definitions and theorems are constant, so anything may replace a constant.
    pub is_constant: bool,
    constraints: Profile,
}

impl Checker<'_> {
    pub(super) fn check_modules(&mut self) {
        for (module, statements) in self.spec.modules.iter().zip(&self.notes.statements) {
            let mut profile = Profile::of(Level::Constant);
            for extended in &module.extends {
                profile.include(&self.statement_profiles[extended.0 as usize]);
            }
            for statement in statements {
                let own = self.statement(statement);
                match statement {
                    Statement::Definition(_) => continue,
                    Statement::Claim { .. } => profile.level = profile.level.max(own.level),
                    _ => {}
                }
                profile.include_facts(&own, Fact::is_constraint);
            }
            self.statement_profiles.push(profile.tidy());
        }
        for instantiation in &self.notes.let_instances {
            self.instance(instantiation);
        }
    }

    fn statement(&mut self, statement: &Statement) -> Profile {
        match statement {
            Statement::Definition(def) => self.summary(*def).outer.clone(),
            Statement::Citation(fact) => self.profile(*fact),
            Statement::Instance(instantiation) => self.instance(instantiation),
            Statement::Assumption(body) => self.assumption(*body),
            Statement::Claim { claim, proof } => {
                let mut profile = Profile::clone(&self.shared_profile(*claim));
                for step in proof {
                    profile.include(&with_stack(|| self.statement(step)));
                }
                if self.level(*claim) == Level::Temporal {
                    self.check_temporal_proof(proof);
                }
                profile.tidy()
            }
        }
    }

    fn assumption(&mut self, body: ExprId) -> Profile {
        let profile = Profile::clone(&self.shared_profile(body));
        if profile.level > Level::Constant {
            let message = format!("an assumption must be about constants only, but this is {}", noun(profile.level));
            let error = Diagnostic::error("assumption-level", self.spec[body].span, message);
            self.report(error.with_help("to check a claim about variables, define it and name it as an INVARIANT"));
        }
        profile
    }

    fn check_temporal_proof(&mut self, proof: &[Statement]) {
        use StepKeyword::{Case, Have, Qed, Take, Witness};
        for step in proof {
            let Statement::Claim { claim, proof } = step else { continue };
            let Some(ProofForm::Step { keyword, .. }) = self.notes.proof_forms.get(claim) else { continue };
            if matches!(keyword, Take | Witness | Have | Case) {
                self.check_limit(*claim, Level::Constant, |_| "such a step towards a temporal goal".to_owned());
            }
            if matches!(keyword, Case | Qed) {
                with_stack(|| self.check_temporal_proof(proof));
            }
        }
    }

    fn instance(&mut self, Instantiation { module, params, replacements, .. }: &Instantiation) -> Profile {
        let substitution = self.replacing(*module, replacements);
        for &(decl, value) in replacements {
            if let ExprKind::Operator(operator) = self.spec[value].kind
                && (0..self.spec[decl].arity as u32).any(|position| self.is_sensitive(operator, position))
            {
                let (operator, constant) = (self.name(operator), &self.spec[decl].name);
                let message =
                    format!("`{operator}` looks at more than its argument's value, so it cannot replace `{constant}`");
                let error = Diagnostic::error("non-leibniz-substitution", self.spec[value].span, message);
                self.report(
                    error.with_help("a constant operator cannot prime its argument, or put it under `[]` or ENABLED"),
                );
            }
        }
        let required = self.module_profile(*module);
        let mut result = self.instantiate(&required.constraints, *module, &substitution);
        substitution.profiles().for_each(|value| result.include_facts(value, Fact::is_constraint));
        result.forget(params);
        result
    }

    pub(super) fn module_profile(&mut self, module: ModuleId) -> Rc<ModuleProfile> {
        if let Some(profile) = self.module_profiles.get(&module) {
            return profile.clone();
        }
        let mut whole = self.statement_profiles[module.0 as usize].clone();
        let mut own_levels = Vec::new();
        for &symbol in self.spec[module].scope.values() {
            match symbol {
                Symbol::Decl(decl) => {
                    whole.level = whole.level.max(self.declared_level(decl));
                    own_levels.push(self.within_own_level(decl));
                }
                Symbol::Def(def) if !self.notes.named_facts.contains(&def) => {
                    let summary = self.summary(def);
                    whole.level = whole.level.max(summary.outer.level);
                    whole.include_facts(&summary.outer, Fact::is_constraint);
                }
                _ => {}
            }
        }
        let is_constant = std::mem::replace(&mut whole.level, Level::Constant) == Level::Constant;
        if !is_constant {
            whole.facts.extend(own_levels);
        }
        let profile = Rc::new(ModuleProfile { is_constant, constraints: whole.tidy() });
        self.module_profiles.insert(module, profile.clone());
        profile
    }
}
