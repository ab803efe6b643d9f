//! The requests of a session, once its module is compiled.

use primed_eval::inspect::{Moment, Move, Subject};
use primed_eval::{self as eval, Worker};
use primed_report::{Action, Snapshot};
use primed_resolve::Symbol;
use primed_search::{ActionId, Model as _};
use primed_syntax::Diagnostic;
use primed_value::Value;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{MOST_MOVES, QUESTION, StepKey};
use crate::run::explanation::Explainer;
use crate::run::typed;

/// The compiled spec, in the session's present state.
pub struct View<'a, 'r, 's> {
    pub explainer: Explainer<'a, 'r, 's>,
    pub path: Vec<Move>,
    /// Only reads values.
    pub(super) worker: Worker<'a, 's>,
    pub(super) digests: FxHashMap<Value, u64>,
}

impl<'a, 'r, 's> View<'a, 'r, 's> {
    pub(super) fn new(explainer: Explainer<'a, 'r, 's>) -> Self {
        Self { worker: explainer.model.worker(), explainer, path: Vec::new(), digests: FxHashMap::default() }
    }

    /// Of the question, as text.
    pub fn value(&mut self) -> Result<String, eval::Error> {
        self.answer().map(|value| self.explainer.inspector.text(value))
    }

    pub fn answer(&mut self) -> Result<Value, eval::Error> {
        let Explainer { narrator, inspector, .. } = &mut self.explainer;
        let Some(&Symbol::Def(def)) = narrator.spec[narrator.spec.root].scope.get(QUESTION) else {
            unreachable!("it was defined")
        };
        inspector.value(Subject::Expression(narrator.spec[def].body))
    }

    pub fn moves(&mut self) -> Result<Vec<Move>, eval::Error> {
        let Explainer { model, inspector, .. } = &mut self.explainer;
        inspector.mute(model);
        inspector.moves(model, MOST_MOVES)
    }

    pub fn only_initial_state(&mut self) -> Option<StepKey> {
        let [only] = &self.moves().ok()?[..] else { return None };
        Some(self.key(only))
    }

    pub fn take(&mut self, index: usize) -> Result<Option<StepKey>, eval::Error> {
        let Some(step) = self.moves()?.into_iter().nth(index) else { return Ok(None) };
        let (explainer, level) = (&mut self.explainer, self.path.len() as u32 + 1);
        explainer.inspector.stand_at(Moment { state: Some(step.state.clone()), next: None, level });
        let (violated, narrator) = (explainer.inspector.violated(explainer.model), explainer.narrator);
        if let Ok(Some(check)) = violated.inspect_err(|error| drop(narrator.explain(error)))
            && let Some(diagnostic) = explainer.violation(check, "in this state")
        {
            narrator.journal.diagnose(diagnostic, narrator.sources);
        }
        Ok(Some(self.key(&step)))
    }

    /// The actions that take none of these moves.
    pub fn disabled(&self, moves: &[Move]) -> Vec<ActionId> {
        let all = (0..self.explainer.model.actions().len() as u32).map(ActionId);
        // A list that was cut short says nothing of later actions.
        let last = moves.get(MOST_MOVES - 1).and_then(|it| it.action).unwrap_or(ActionId(u32::MAX));
        let enabled: FxHashSet<_> = moves.iter().filter_map(|it| it.action).collect();
        all.filter(|action| !self.path.is_empty() && *action < last && !enabled.contains(action)).collect()
    }

    pub fn blocked(&mut self) -> Result<bool, eval::Error> {
        let moves = self.moves()?;
        let (disabled, explainer) = (self.disabled(&moves), &mut self.explainer);
        if disabled.is_empty() {
            return Ok(false);
        }
        let diagnostic =
            explainer.blocked(&disabled, Diagnostic::error("disabled", None, "these actions cannot run here"));
        explainer.narrator.journal.diagnose(diagnostic, explainer.narrator.sources);
        Ok(true)
    }

    pub fn snapshots(&mut self, moves: &[Move]) -> Vec<Snapshot> {
        moves.iter().map(|step| self.snapshot(step)).collect()
    }

    pub fn snapshot(&mut self, step: &Move) -> Snapshot {
        let names = self.explainer.model.variables().iter().map(|&name| name.to_owned());
        let variables: Vec<_> = names.zip(step.state.iter().copied()).collect();
        Snapshot { action: self.action(step), variables: typed::fields(&mut self.worker, &variables), alias: None }
    }

    pub fn typed(&mut self, value: Value) -> primed_report::Value {
        typed::value(&mut self.worker, value)
    }

    pub fn action(&mut self, step: &Move) -> Option<Action> {
        let Explainer { narrator, model, .. } = self.explainer;
        step.action.map(|action| narrator.action(&mut self.worker, model.action(action)))
    }
}
