//! The assumptions of instantiated modules, which a check leaves alone.

use primed_resolve::{ExprId, ExprKind, Symbol};
use rustc_hash::FxHashSet;

use super::{Inspector, Moment};
use crate::lower::{Env, Term};

impl Inspector<'_> {
    /// Those that are false under an INSTANCE without parameters, among those that `is_cheap` accepts. Each comes
    /// with the INSTANCE.
    pub fn false_instance_assumptions(&mut self, is_cheap: impl Fn(ExprId) -> bool) -> Vec<(ExprId, ExprId)> {
        let (spec, mut seen, mut found) = (self.builder.spec, FxHashSet::default(), Vec::new());
        self.stand_at(Moment::default());
        for symbol in spec[spec.root].scope.values() {
            let &Symbol::Def(def) = symbol else { continue };
            let (instance, Some(original)) = (spec[def].body, spec[def].instance_of) else { continue };
            let ExprKind::Instance { replacements, .. } = &spec[instance].kind else { continue };
            if spec[def].params.len() != spec[original].params.len() {
                continue;
            }
            for assumption in spec[spec[original].module].assumptions.iter().filter(|it| !it.is_axiom) {
                if seen.insert((spec[instance].span, assumption.body)) && is_cheap(assumption.body) {
                    let env = self.builder.lowerer.enter_instance(replacements, &Env::default(), None);
                    if self.truth(&Term { expr: assumption.body, env }) == Some(false) {
                        found.push((assumption.body, instance));
                    }
                }
            }
        }
        found
    }
}
