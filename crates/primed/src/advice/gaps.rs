//! Puts what a search never saw into the terms of the spec's text.

use primed_eval::{ActionLabel, Implication, Model, Occasion};
use primed_resolve::{Builtin, DefId, ExprId, ExprKind, Level};
use primed_search::ActionId;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Adviser;
use crate::{Gap, GapKind};

impl Adviser<'_> {
    pub fn unchecked_invariants(self) -> Vec<Gap> {
        let mut unlisted = self.unlisted_invariants();
        let listed = self.config.invariants.iter().chain(&self.config.properties);
        let bodies = listed.filter_map(|name| self.definition_named(&name.text)).map(|def| self.spec[def].body);
        let checked: FxHashSet<_> = self.claims(bodies).map(|expr| self.sources.text(self.spec[expr].span)).collect();
        // A conjunction of what is checked is checked.
        let is_checked = |expr: ExprId| checked.contains(self.sources.text(self.spec[expr].span));
        unlisted.retain(|&def| !self.claims([self.spec[def].body]).all(is_checked));
        let gap = |def: DefId| {
            let message = format!("`{}` looks like an invariant, but is not listed", self.spec[def].name);
            Gap::new(GapKind::UncheckedInvariant, self.name_span(def), message)
        };
        unlisted.into_iter().map(gap).collect()
    }

    /// The conjuncts, through definitions without parameters, and `[]` before a state predicate.
    fn claims(self, roots: impl IntoIterator<Item = ExprId>) -> impl Iterator<Item = ExprId> {
        let (mut pending, mut seen, mut found) = (Vec::from_iter(roots), FxHashSet::default(), Vec::new());
        while let Some(expr) = pending.pop() {
            match (self.builtin(expr), self.used_definition(expr)) {
                _ if !seen.insert(expr) => {}
                (Some((Builtin::And, parts)), _) => pending.extend(parts),
                (Some((Builtin::Always, &[body])), _) if self.spec[body].level == Level::State => pending.push(body),
                (_, Some(def)) if self.spec[def].params.is_empty() => pending.push(self.spec[def].body),
                _ if let ExprKind::Let(defs, body) = &self.spec[expr].kind
                    && defs.is_empty() =>
                {
                    pending.push(*body)
                }
                _ => found.push(expr),
            }
        }
        found.into_iter()
    }

    /// An action has run if any of its instances has.
    pub fn idle_actions(self, model: &Model<'_>) -> Vec<Gap> {
        let (ran, idle): (Vec<_>, Vec<_>) =
            model.actions().iter().zip(0..).partition(|&(_, number)| model.has_run(ActionId(number)));
        let ran: FxHashSet<_> = ran.into_iter().map(|(action, _)| action.location).collect();
        let mut seen = ran.clone();
        let idle: Vec<_> = idle.into_iter().map(|it| it.0).filter(|action| seen.insert(action.location)).collect();
        if idle.is_empty() {
            return Vec::new();
        }
        // It may have run as a part of another action.
        let used: FxHashSet<_> = self.reach(ran.iter().copied(), |_| true).into_iter().collect();
        let may_run = |expr: ExprId| {
            let is_replaced = |def: DefId| self.is_overridden(&self.spec[def].name);
            ran.contains(&expr)
                || self.spec[expr].level == Level::Action && self.used_definition(expr).is_some_and(is_replaced)
        };
        let mut known = FxHashMap::default();
        let mut is_idle = |def: DefId| {
            let body = self.spec[def].body;
            *known.entry(def).or_insert_with(|| !used.contains(&body) && !self.parts(body).into_iter().any(may_run))
        };
        let gap = |action: &ActionLabel| {
            let (span, message) = match action.def.map(|def| (def, &self.spec[def].name)) {
                Some((def, name)) if is_idle(def) => (self.name_span(def), format!("the action `{name}` never ran")),
                Some((_, name)) => (action.span, format!("this case of `{name}` never ran")),
                None => (action.span, "this action never ran".into()),
            };
            Gap::new(GapKind::IdleAction, span, message)
        };
        // A `\E` is left whole where its set is empty, though its body may have run where it is not.
        let is_split_elsewhere = |expr: ExprId| match self.spec[expr].kind {
            ExprKind::Bounded(_, _, body) => self.parts(body).iter().any(|part| ran.contains(part)),
            _ => false,
        };
        let mut told = FxHashSet::default();
        let gaps =
            idle.into_iter().filter(|it| !used.contains(&it.location) && !is_split_elsewhere(it.location)).map(gap);
        gaps.filter(|gap| told.insert(gap.span)).collect()
    }

    pub fn idle_implications(self, model: &Model<'_>, mut idle: Vec<Implication>) -> Vec<Gap> {
        if !idle.is_empty() {
            // It may have held in a use that was not watched.
            let unwatched = self.reach(model.unwatched().iter().copied(), |_| true);
            idle.retain(|it| !unwatched.contains(&it.expr));
        }
        let gap = |Implication { expr, occasion, is_nested, .. }| {
            let (operator, &[left, _]) = self.builtin(expr)? else { return None };
            let operator = if operator == Builtin::LeadsTo { "~>" } else { "=>" };
            let owner = self.definition_around(self.spec[expr].span).map(|def| format!(" in `{}`", def.name));
            let place = if occasion == Occasion::Step { "step" } else { "state" };
            let condition = if is_nested { " where the conditions before it did" } else { "" };
            let message =
                format!("the left side of `{operator}`{} held in no {place}{condition}", owner.unwrap_or_default());
            Some(Gap::new(GapKind::IdleImplication, self.spec[left].span, message))
        };
        idle.into_iter().filter_map(gap).collect()
    }

    /// Whether it is free of recursion, and of the sets that grow exponentially.
    pub fn is_cheap(self, expr: ExprId) -> bool {
        let is_vast = |set: ExprId| {
            let is_power = |part| matches!(self.builtin(part), Some((Builtin::Powerset | Builtin::FunctionSet, _)));
            self.parts(set).into_iter().any(is_power)
        };
        !self.parts(expr).into_iter().any(|part| match &self.spec[part].kind {
            ExprKind::Bounded(_, bounds, _) => bounds.iter().any(|bound| is_vast(bound.set)),
            _ => self.used_definition(part).is_some_and(|def| self.spec[def].is_recursive),
        })
    }
}
