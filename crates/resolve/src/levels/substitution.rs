//! Replacing parameters by arguments, or declarations by an INSTANCE's expressions, in a profile's facts.

use std::rc::Rc;

use primed_syntax::Diagnostic;
use rustc_hash::FxHashMap;

use super::facts::{Fact, Profile};
use super::{Checker, noun};
use crate::{DeclId, DefId, ExprId, ExprKind, Level, ModuleId, Symbol};

pub(super) struct Substitution {
    values: FxHashMap<Symbol, (ExprId, Rc<Profile>)>,
    owner: Owner,
}

/// Whose symbols are replaced.
#[derive(Clone, Copy)]
enum Owner {
    Operator(DefId),
    Module(ModuleId),
}

impl Substitution {
    pub fn profiles(&self) -> impl Iterator<Item = &Profile> {
        self.values.values().map(|(_, profile)| &**profile)
    }
}

impl Checker<'_> {
    pub(super) fn apply_definition(&mut self, def: DefId, args: &[ExprId]) -> Profile {
        let summary = self.summary(def);
        let mut result = summary.outer.clone();
        let params = self.spec[def].params.iter().map(|&param| Symbol::Param(param));
        let values = params.zip(args).map(|(param, &arg)| (param, (arg, Rc::new(self.profile(arg))))).collect();
        let substitution = Substitution { values, owner: Owner::Operator(def) };
        substitution.profiles().for_each(|arg| result.include_weightless(arg));
        summary.own.iter().for_each(|&fact| self.substitute(fact, &substitution, &mut result));
        result
    }

    pub(super) fn replacing(&mut self, module: ModuleId, replacements: &[(DeclId, ExprId)]) -> Substitution {
        let value = |&(decl, value): &(DeclId, ExprId)| (Symbol::Decl(decl), (value, self.shared_profile(value)));
        Substitution { values: replacements.iter().map(value).collect(), owner: Owner::Module(module) }
    }

    /// The profile of a part of `module`, as an INSTANCE sees it.
    pub(super) fn instantiate(&mut self, part: &Profile, module: ModuleId, substitution: &Substitution) -> Profile {
        let is_constant = self.module_profile(module).is_constant;
        let mut result = Profile::of(part.level);
        for &fact in &part.facts {
            let fact = match fact {
                Fact::AtMost(Symbol::Decl(decl), _) if !is_constant => self.within_own_level(decl),
                _ => fact,
            };
            self.substitute(fact, substitution, &mut result);
        }
        result
    }

    /// In a module with variables, a constant must stay a constant, and a variable a state function.
    pub(super) fn within_own_level(&self, decl: DeclId) -> Fact {
        Fact::AtMost(Symbol::Decl(decl), self.declared_level(decl))
    }

    pub(super) fn declared_level(&self, decl: DeclId) -> Level {
        if self.spec[decl].is_variable { Level::State } else { Level::Constant }
    }

    /// Adds to `result` what `fact` becomes, and reports it if it becomes false.
    fn substitute(&mut self, fact: Fact, substitution: &Substitution, result: &mut Profile) {
        let value = |symbol| substitution.values.get(&symbol);
        match fact {
            Fact::Weighs(symbol) if let Some((_, value)) = value(symbol) => {
                result.level = result.level.max(value.level);
                result.facts.extend(value.weighing().map(Fact::Weighs));
            }
            Fact::Occurs(symbol) if let Some((_, value)) = value(symbol) => {
                result.include_facts(value, |fact| matches!(fact, Fact::Occurs(_) | Fact::Sensitive(_)));
            }
            Fact::Sensitive(symbol) if let Some((_, value)) = value(symbol) => result.mark_sensitive(value),
            Fact::AtMost(symbol, limit) if let Some((expr, value)) = value(symbol) => {
                self.check_limit(*expr, limit, |this| this.describe(symbol, substitution.owner));
                result.limit(value, limit);
            }
            Fact::Accepts(symbol, position, level)
                if let Some((expr, operator)) = self.operator(symbol, substitution) =>
            {
                match self.operand_limit(operator, position) {
                    None => result.facts.push(Fact::Accepts(operator, position, level)),
                    Some(limit) if limit < level => {
                        let place = self.describe(symbol, substitution.owner);
                        let (level, limit) = (noun(level), noun(limit));
                        let message = format!("{place} is applied to {level}, but this takes at most {limit}");
                        self.report(Diagnostic::error("operator-level", self.spec[expr].span, message));
                    }
                    Some(_) => {}
                }
            }
            Fact::Passes(symbol, position, argument) => {
                let operator = self.operator(symbol, substitution).map_or(symbol, |(_, operator)| operator);
                match (self.operand_limit(operator, position), value(argument)) {
                    (Some(limit), _) => {
                        self.substitute(Fact::AtMost(argument, limit), substitution, result);
                        if self.is_sensitive(operator, position) {
                            self.substitute(Fact::Sensitive(argument), substitution, result);
                        }
                    }
                    (None, Some((_, value))) => result.pass(operator, position, value),
                    (None, None) => result.facts.push(Fact::Passes(operator, position, argument)),
                }
            }
            _ => result.facts.push(fact),
        }
    }

    /// The operator that replaces `symbol`, and where it is written.
    fn operator(&self, symbol: Symbol, substitution: &Substitution) -> Option<(ExprId, Symbol)> {
        let &(expr, _) = substitution.values.get(&symbol)?;
        if let ExprKind::Operator(operator) = self.spec[expr].kind { Some((expr, operator)) } else { None }
    }

    fn describe(&self, symbol: Symbol, owner: Owner) -> String {
        let name = self.name(symbol);
        match owner {
            Owner::Operator(def) => format!("the parameter `{name}` of `{}`", self.spec[def].name),
            Owner::Module(module) => format!("`{name}` of module `{}`", self.spec[module].name),
        }
    }
}
