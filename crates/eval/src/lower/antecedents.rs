//! For each implication that a check asserts, a predicate that is true where its left side holds.
//!
//! Only conjunctions, `\A`, `[]`, `[A]_v` and the right sides of implications are entered. The predicate for
//! `\A x \in S : A => (B => C)` is `\E x \in S : A`, and that for the inner implication is `\E x \in S : A /\ B`.

use primed_resolve::{self as resolve, Builtin, ExprId, ExprKind, Level};
use primed_value::with_stack;

use super::{Context, Lowerer, Mode, Term};
use crate::ir::{Binder, Kind, NodeId, RoutineId};

/// Definitions that use one another twice over could otherwise take exponential time.
const MOST_VISITS: u32 = 5000;

pub(crate) struct Antecedent {
    /// The whole `=>` or `~>`.
    pub implication: ExprId,
    /// The nearest implication whose left side is part of the predicate.
    pub within: Option<ExprId>,
    pub node: NodeId,
}

#[derive(Default)]
pub(crate) struct Antecedents {
    /// An implication comes before those within it.
    pub found: Vec<Antecedent>,
    /// The expressions that were not entered.
    pub passed_over: Vec<ExprId>,
    visits: u32,
}

impl<'s> Lowerer<'s> {
    pub fn lower_antecedents(&mut self, check: &Term<'s>, mode: Mode, all: &mut Antecedents) {
        self.visit(check, Context { mode, routine: RoutineId::ROOT, loops: 0, within: None }, all);
    }

    fn visit(&mut self, term: &Term<'s>, at: Context<'s>, all: &mut Antecedents) {
        all.visits += 1;
        if all.visits > MOST_VISITS {
            return all.passed_over.push(term.expr);
        }
        if let Some(inner) = self.unfold(term) {
            return with_stack(|| self.visit(&inner, at, all));
        }
        match (&self.spec[term.expr].kind, self.as_builtin(term)) {
            (ExprKind::Bounded(resolve::Binder::Forall, bounds, body), _) => {
                let ((bounds, params), first) = (self.lower_bounds(bounds, &term.env, at), all.found.len());
                let inner = Term { expr: *body, env: self.bind(&term.env, at.routine, params) };
                with_stack(|| self.visit(&inner, at.in_loop(), all));
                for inner in &mut all.found[first..] {
                    inner.node = self.add(Kind::Bind(Binder::Exists, bounds.clone(), inner.node), term.expr, at);
                }
            }
            (_, Some((Builtin::And | Builtin::Always, parts))) => {
                parts.iter().for_each(|&expr| with_stack(|| self.visit(&term.at(expr), at, all)));
            }
            (_, Some((Builtin::BoxAction, &[action, _]))) => with_stack(|| self.visit(&term.at(action), at, all)),
            (_, Some((Builtin::Implies | Builtin::LeadsTo, &[left, right]))) => {
                with_stack(|| self.visit_implication(term, left, &term.at(right), at, all));
            }
            _ => all.passed_over.push(term.expr),
        }
    }

    fn visit_implication(
        &mut self,
        whole: &Term<'s>,
        left: ExprId,
        right: &Term<'s>,
        at: Context<'s>,
        all: &mut Antecedents,
    ) {
        let level = self.level(left, &whole.env);
        if level > if at.mode == Mode::ACTION { Level::Action } else { Level::State } {
            return all.passed_over.push(whole.expr);
        }
        all.passed_over.push(left);
        let guard = self.lower(left, &whole.env, at);
        let node = self.add(Kind::Shared(guard), left, at);
        all.found.push(Antecedent { implication: whole.expr, within: None, node });
        // The right side of a temporal implication speaks of other states than the left.
        if level > Level::Constant && self.level(whole.expr, &whole.env) == Level::Temporal {
            return all.passed_over.push(right.expr);
        }
        let first = all.found.len();
        self.visit(right, at, all);
        for inner in &mut all.found[first..] {
            let guard = self.add(Kind::Shared(guard), left, at);
            inner.node = self.add(Kind::And(vec![guard, inner.node]), whole.expr, at);
            inner.within.get_or_insert(whole.expr);
        }
    }
}
