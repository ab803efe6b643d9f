//! What is known about an expression's level before its parameters have values.

use crate::{Level, Symbol};

/// A claim about a parameter or a declaration, which matters once something replaces it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fact {
    /// The expression's level is at least that of the symbol.
    Weighs(Symbol),
    Occurs(Symbol),
    /// It lies under a prime or the like, so replacing it by an equal value can change the result.
    Sensitive(Symbol),
    AtMost(Symbol, Level),
    /// The operator is given an argument of this level at this position.
    Accepts(Symbol, u32, Level),
    /// The operator is given, at this position, an argument in which the second symbol weighs.
    Passes(Symbol, u32, Symbol),
}

impl Fact {
    pub fn mentions(self, is_meant: impl Fn(Symbol) -> bool) -> bool {
        match self {
            Self::Weighs(it) | Self::Occurs(it) | Self::Sensitive(it) | Self::AtMost(it, _) | Self::Accepts(it, ..) => {
                is_meant(it)
            }
            Self::Passes(operator, _, argument) => is_meant(operator) || is_meant(argument),
        }
    }

    /// Whether it limits what may replace a symbol.
    pub fn is_constraint(self) -> bool {
        matches!(self, Self::AtMost(..) | Self::Accepts(..) | Self::Passes(..))
    }
}

/// An expression's level when every parameter is a constant, and how that changes when one is not.
#[derive(Clone, Debug)]
pub(super) struct Profile {
    pub level: Level,
    pub facts: Vec<Fact>,
}

impl Profile {
    pub const fn of(level: Level) -> Self {
        Self { level, facts: Vec::new() }
    }

    pub fn weighing(&self) -> impl Iterator<Item = Symbol> {
        self.facts.iter().filter_map(|fact| if let Fact::Weighs(symbol) = fact { Some(*symbol) } else { None })
    }

    pub fn occurring(&self) -> impl Iterator<Item = Symbol> {
        self.facts.iter().filter_map(|fact| if let Fact::Occurs(symbol) = fact { Some(*symbol) } else { None })
    }

    /// Takes in a part whose level counts towards the whole.
    pub fn include(&mut self, part: &Self) {
        self.level = self.level.max(part.level);
        self.facts.extend(&part.facts);
    }

    pub fn include_facts(&mut self, part: &Self, is_kept: impl Fn(Fact) -> bool) {
        self.facts.extend(part.facts.iter().filter(|&&fact| is_kept(fact)));
    }

    /// Takes in a part whose level does not count towards the whole.
    pub fn include_weightless(&mut self, part: &Self) {
        self.include_facts(part, |fact| !matches!(fact, Fact::Weighs(_)));
    }

    /// Records that `part` must stay within `limit`, whatever replaces its symbols.
    pub fn limit(&mut self, part: &Self, limit: Level) {
        self.facts.extend(part.weighing().map(|symbol| Fact::AtMost(symbol, limit)));
    }

    pub fn mark_sensitive(&mut self, part: &Self) {
        self.facts.extend(part.occurring().map(Fact::Sensitive));
    }

    /// Records that `argument` goes to an operator that is not known yet.
    pub fn pass(&mut self, operator: Symbol, position: u32, argument: &Self) {
        self.facts.push(Fact::Accepts(operator, position, argument.level));
        self.facts.extend(argument.weighing().map(|symbol| Fact::Passes(operator, position, symbol)));
    }

    pub fn forget(&mut self, names: &[crate::ParamId]) {
        self.facts.retain(|fact| !fact.mentions(|it| matches!(it, Symbol::Param(param) if names.contains(&param))));
    }

    /// Drops the repeats, which would otherwise grow with the size of the expression.
    pub fn tidy(mut self) -> Self {
        self.facts.sort();
        self.facts.dedup();
        self
    }
}
