//! Guesses what a spec's definitions are for, from their levels, shapes and uses.

use primed_eval::children;
use primed_resolve::{Binder, Builtin, DefId, ExprId, ExprKind, Level, Symbol};
use primed_syntax::Span;
use rustc_hash::FxHashSet;

use super::Adviser;

impl Adviser<'_> {
    /// The state predicates that look like invariants, and that nothing in the configuration checks or uses.
    pub fn unlisted_invariants(self) -> Vec<DefId> {
        let predicates = self.formulas(Level::State).filter(|&def| self.is_predicate(self.spec[def].body));
        let predicates = predicates.filter(|&def| !self.is_theorem(def) && !self.is_named_like(def, "constraint"));
        let (initial, mut found): (Vec<_>, Vec<_>) = predicates.partition(|&def| self.is_named_like(def, "init"));
        if found.is_empty() {
            return found;
        }
        // What an action, a liveness property or another predicate uses is a helper.
        let users = self.spec[self.spec.root].scope.values().filter_map(|symbol| match *symbol {
            Symbol::Def(def) if self.spec[self.spec[def].body].level >= Level::Action => Some(def),
            _ => None,
        });
        let users = users.filter(|&def| !self.claims_invariance(self.spec[def].body));
        let listed = self.listed_names().filter_map(|name| self.definition_named(&name.text));
        let roots = users.chain(listed).chain(initial).map(|def| self.spec[def].body);
        let inner = found.iter().flat_map(|&def| children(self.spec, self.spec[def].body));
        let used: FxHashSet<_> = self.reach(roots.chain(inner), |_| true).into_iter().collect();
        found.retain(|&def| !used.contains(&self.spec[def].body));
        found
    }

    /// The user's definitions without parameters that the root module sees, in text order.
    pub(super) fn formulas(self, level: Level) -> impl Iterator<Item = DefId> {
        self.spec[self.spec.root].scope.values().filter_map(move |symbol| {
            let &Symbol::Def(id) = symbol else { return None };
            let def = &self.spec[id];
            let is_own = !self.spec[def.module].is_built_in && !def.name.contains('!');
            (is_own && def.params.is_empty() && self.spec[def.body].level == level).then_some(id)
        })
    }

    pub(super) fn is_named_like(self, def: DefId, word: &str) -> bool {
        self.spec[def].name.to_lowercase().contains(word)
    }

    /// The name at the start of a definition, or all of it if it starts otherwise.
    pub(super) fn name_span(self, def: DefId) -> Span {
        let (name, span) = (&self.spec[def].name, self.spec[def].span);
        if self.sources.text(span).starts_with(name) {
            Span { end: span.start + name.len() as u32, ..span }
        } else {
            span
        }
    }

    /// Whether it has the form `Init /\ [][Next]_v`, perhaps through other definitions.
    pub(super) fn is_specification(self, def: DefId) -> bool {
        let is_spine = |expr: ExprId| match self.builtin(expr) {
            Some((builtin, _)) => matches!(builtin, Builtin::And | Builtin::Always | Builtin::BoxAction),
            None => self.spec[expr].level == Level::Temporal,
        };
        let spine = self.reach([self.spec[def].body], is_spine);
        let operands = spine.iter().filter_map(|&expr| self.builtin(expr));
        let starts = |operands: &[ExprId]| operands.iter().any(|&operand| self.spec[operand].level == Level::State);
        operands.clone().any(|(builtin, _)| builtin == Builtin::BoxAction)
            && operands.clone().any(|(builtin, operands)| builtin == Builtin::And && starts(operands))
    }

    fn is_theorem(self, def: DefId) -> bool {
        let text = self.sources.text(self.spec[self.spec[def].instance_of.unwrap_or(def)].span);
        matches!(text.split_whitespace().next(), Some("THEOREM" | "LEMMA" | "PROPOSITION" | "COROLLARY"))
    }

    /// `[]P` or `Spec => []P`.
    fn claims_invariance(self, expr: ExprId) -> bool {
        let claim = if let Some((Builtin::Implies, &[_, claim])) = self.builtin(expr) { claim } else { expr };
        matches!(self.builtin(claim), Some((Builtin::Always, &[body])) if self.spec[body].level == Level::State)
    }

    fn is_predicate(self, mut expr: ExprId) -> bool {
        use Builtin::{And, Enabled, Equal, Equiv, If, Implies, In, Not, NotEqual, NotIn, Or, Subseteq};
        loop {
            expr = match &self.spec[expr].kind {
                ExprKind::Let(_, body) | ExprKind::Instance { body, .. } => *body,
                ExprKind::Apply(Symbol::Builtin(If), operands) => operands[1],
                ExprKind::Apply(Symbol::Builtin(it), _) => {
                    return matches!(
                        it,
                        And | Or | Not | Implies | Equiv | Equal | NotEqual | In | NotIn | Subseteq | Enabled
                    );
                }
                ExprKind::Apply(Symbol::Def(def), _) if is_comparison(&self.spec[*def].name) => return true,
                ExprKind::Apply(Symbol::Def(def), _) if !self.spec[*def].is_recursive => self.spec[*def].body,
                kind => return matches!(kind, ExprKind::Bounded(Binder::Forall | Binder::Exists, ..)),
            };
        }
    }
}

pub(super) fn is_comparison(operator: &str) -> bool {
    matches!(operator, "<" | ">" | r"\leq" | r"\geq" | "<=" | "=<" | ">=")
}
