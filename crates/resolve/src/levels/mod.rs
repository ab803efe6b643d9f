//! Level checking: constant, state, action or temporal (*Specifying Systems*, section 17.2).
//!
//! Each expression gets a [`Profile`]: its level, and facts about the parameters and declarations in it. Applying an
//! operator and instantiating a module are then one operation, which replaces symbols in those facts and checks
//! the constraints among them. Symbols that nothing ever replaces have no facts, so most profiles are empty.

mod definitions;
mod expressions;
mod facts;
mod statements;
mod substitution;

use std::rc::Rc;

use primed_syntax::{Diagnostic, Span};
use rustc_hash::{FxHashMap, FxHashSet};

use self::definitions::Summary;
use self::facts::Profile;
use self::statements::ModuleProfile;
use crate::notes::Notes;
use crate::{DefId, ExprId, Level, ModuleId, ParamId, Spec, Symbol};

struct Checker<'a> {
    spec: &'a Spec,
    notes: &'a Notes,
    /// Indexed like the spec's expressions.
    levels: Vec<Level>,
    /// Whether each parameter belongs to a definition, rather than only to a quantifier.
    is_replaceable: Vec<bool>,
    summaries: Vec<Option<Rc<Summary>>>,
    /// The profiles of expressions that may have more than one parent.
    shared: FxHashMap<ExprId, Rc<Profile>>,
    /// The profile of what each `@` stands for.
    old_values: FxHashMap<ParamId, Profile>,
    /// For each recursive section begun, the level and the symbols that all its definitions share.
    section_floors: FxHashMap<usize, Profile>,
    /// What has been worked out from guesses about recursive operators.
    provisional: Option<(Vec<DefId>, Vec<ExprId>)>,
    /// For each module checked so far, what its statements and those that it inherits require.
    statement_profiles: Vec<Profile>,
    module_profiles: FxHashMap<ModuleId, Rc<ModuleProfile>>,
    errors: Vec<Diagnostic>,
    reported: FxHashSet<Option<Span>>,
}

/// Gives every expression its level, and returns the errors.
pub(crate) fn check_levels(spec: &mut Spec, notes: &Notes) -> Vec<Diagnostic> {
    let mut is_replaceable = vec![false; spec.params.len()];
    for param in spec.defs.iter().flat_map(|def| &def.params) {
        is_replaceable[param.0 as usize] = true;
    }
    let mut checker = Checker {
        spec,
        notes,
        levels: vec![Level::Constant; spec.exprs.len()],
        is_replaceable,
        summaries: vec![None; spec.defs.len()],
        shared: FxHashMap::default(),
        old_values: FxHashMap::default(),
        section_floors: FxHashMap::default(),
        provisional: None,
        statement_profiles: Vec::new(),
        module_profiles: FxHashMap::default(),
        errors: Vec::new(),
        reported: FxHashSet::default(),
    };
    checker.check_modules();
    let Checker { levels, errors, .. } = checker;
    spec.exprs.iter_mut().zip(levels).for_each(|(expr, level)| expr.level = level);
    errors
}

impl Checker<'_> {
    /// Reports an error, once for each place.
    fn report(&mut self, error: Diagnostic) {
        if self.reported.insert(error.span) {
            self.errors.push(error);
        }
    }

    fn level(&self, expr: ExprId) -> Level {
        self.levels[expr.0 as usize]
    }

    fn name(&self, symbol: Symbol) -> &str {
        match symbol {
            Symbol::Decl(decl) => &self.spec[decl].name,
            Symbol::Def(def) => &self.spec[def].name,
            Symbol::Param(param) => &self.spec[param].name,
            Symbol::Builtin(builtin) => builtin.spelling(),
        }
    }

    /// Reports `expr` if it is above `limit`, the most that `place` allows.
    fn check_limit(&mut self, expr: ExprId, limit: Level, place: impl FnOnce(&Self) -> String) {
        let level = self.level(expr);
        if level <= limit {
            return;
        }
        let message = format!("this is {}, but {} can be at most {}", noun(level), place(self), noun(limit));
        let help = match (level, limit) {
            (Level::Action, Level::State) => "it has a prime or UNCHANGED in it already, and cannot be primed again",
            (Level::Temporal, _) => "a formula with `[]`, `<>`, `~>` or fairness has no value in a state or a step",
            _ => "it depends on a variable",
        };
        self.report(Diagnostic::error("level-too-high", self.spec[expr].span, message).with_help(help));
    }
}

fn noun(level: Level) -> &'static str {
    match level {
        Level::Constant => "a constant",
        Level::State => "a state function",
        Level::Action => "an action",
        Level::Temporal => "a temporal formula",
    }
}
