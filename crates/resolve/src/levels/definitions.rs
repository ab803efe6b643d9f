//! The profiles of definitions, recursive ones included.

use std::rc::Rc;

use primed_syntax::Diagnostic;

use super::Checker;
use super::facts::{Fact, Profile};
use crate::{DefId, Level, Symbol};

/// The profile of a definition's body, in two parts.
#[derive(Clone)]
pub(super) struct Summary {
    /// What holds whatever the arguments are.
    pub outer: Profile,
    /// The facts about its own parameters.
    pub own: Vec<Fact>,
}

impl Checker<'_> {
    pub(super) fn summary(&mut self, def: DefId) -> Rc<Summary> {
        let section = self.notes.section_of.get(&def);
        if let Some(&section) = section.filter(|section| !self.section_floors.contains_key(section)) {
            self.solve(section);
        }
        if let Some(summary) = &self.summaries[def.0 as usize] {
            return summary.clone();
        }
        if self.spec[def].is_recursive {
            // Inside its own definition a function counts as a constant, like a parameter.
            self.store(def, Summary { outer: Profile::of(Level::Constant), own: Vec::new() });
        }
        if let Some((defs, _)) = &mut self.provisional {
            defs.push(def);
        }
        let mut body = Profile::clone(&self.shared_profile(self.spec[def].body));
        if let Some(section) = section {
            body.include(&self.section_floors[section]);
        }
        self.store(def, self.summarise(def, body))
    }

    fn store(&mut self, def: DefId, summary: Summary) -> Rc<Summary> {
        self.summaries[def.0 as usize].insert(Rc::new(summary)).clone()
    }

    fn summarise(&self, def: DefId, Profile { level, facts }: Profile) -> Summary {
        let params = &self.spec[def].params;
        let is_own = |symbol| matches!(symbol, Symbol::Param(param) if params.contains(&param));
        let (mut own, facts): (Vec<_>, _) = facts.into_iter().partition(|fact| fact.mentions(is_own));
        // No limit by itself, but INSTANCE tightens the limits that there are.
        own.extend(params.iter().map(|&param| Fact::AtMost(Symbol::Param(param), Level::Temporal)));
        Summary { outer: Profile { level, facts }, own }
    }

    /// Works out operators that may call each other, in two rounds. The first starts from the guess that each is a
    /// constant operator, and the second from the highest level that the first found.
    fn solve(&mut self, section: usize) {
        let operators = &self.notes.sections[section];
        self.section_floors.insert(section, Profile::of(Level::Constant));
        let outer = self.provisional.replace(Default::default());
        for &def in operators {
            let params = self.spec[def].params.iter().map(|&param| Symbol::Param(param));
            let own = params.flat_map(|it| [Fact::Weighs(it), Fact::AtMost(it, Level::Action)]).collect();
            self.store(def, Summary { outer: Profile::of(Level::Constant), own });
        }
        let mut common = Profile::of(Level::Constant);
        for &def in operators {
            let summary = self.refine(def);
            self.check_unprimed_params(def);
            common.level = common.level.max(summary.outer.level);
            common.include_facts(&summary.outer, |fact| matches!(fact, Fact::Weighs(_) | Fact::Occurs(_)));
        }
        let common = common.tidy();
        let (defs, exprs) = self.provisional.take().unwrap_or_default();
        defs.iter().for_each(|def| self.summaries[def.0 as usize] = None);
        exprs.iter().for_each(|expr| _ = self.shared.remove(expr));
        for &def in operators {
            self.widen(def, &common);
        }
        self.section_floors.insert(section, common);
        for &def in operators {
            self.refine(def);
        }
        self.provisional = outer;
    }

    fn refine(&mut self, def: DefId) -> Rc<Summary> {
        let body = self.shared_profile(self.spec[def].body);
        self.widen(def, &body)
    }

    /// Adds `more` to what is known of a recursive operator.
    fn widen(&mut self, def: DefId, more: &Profile) -> Rc<Summary> {
        let Summary { outer: mut known, own } = Summary::clone(&self.summary(def));
        known.facts.extend(own);
        known.include(more);
        self.store(def, self.summarise(def, known.tidy()))
    }

    fn check_unprimed_params(&mut self, def: DefId) {
        for (position, &param) in (0..).zip(&self.spec[def].params) {
            if self.operand_limit(Symbol::Def(def), position).is_some_and(|limit| limit < Level::Action) {
                let (operator, param) = (&self.spec[def].name, &self.spec[param]);
                let message = format!("the recursive operator `{operator}` primes its parameter `{}`", param.name);
                let error = Diagnostic::error("recursive-primed", param.span, message);
                self.report(error.with_help("pass the primed value as an argument of its own"));
            }
        }
    }

    /// The highest level that an operator takes at a position, or `None` if it is itself a parameter.
    pub(super) fn operand_limit(&mut self, operator: Symbol, position: u32) -> Option<Level> {
        match operator {
            Symbol::Builtin(builtin) => Some(builtin.operand_limit(position as usize)),
            Symbol::Def(def) => {
                let param = Symbol::Param(*self.spec[def].params.get(position as usize)?);
                let limit = |fact: &Fact| match *fact {
                    Fact::AtMost(symbol, limit) if symbol == param => Some(limit),
                    _ => None,
                };
                self.summary(def).own.iter().filter_map(limit).min()
            }
            Symbol::Decl(_) | Symbol::Param(_) => None,
        }
    }

    /// Whether an operator can tell two equal arguments at a position apart, as a prime can.
    pub(super) fn is_sensitive(&mut self, operator: Symbol, position: u32) -> bool {
        match operator {
            Symbol::Builtin(builtin) => builtin.fixed_level().is_some(),
            Symbol::Def(def) => (self.spec[def].params.get(position as usize))
                .is_some_and(|&param| self.summary(def).own.contains(&Fact::Sensitive(Symbol::Param(param)))),
            Symbol::Decl(_) | Symbol::Param(_) => false,
        }
    }
}
