//! The requests of a session, once its module is compiled.

use primed_eval as eval;
use primed_eval::inspect::{Inspector, Moment, Move, Subject};
use primed_report::Snapshot;
use primed_resolve::Symbol;
use primed_search::{ActionId, Model as _};
use primed_syntax::Diagnostic;

use super::{MOST_MOVES, QUESTION};
use crate::run::explanation::Explainer;
use crate::run::typed;

/// A step's action, and the hashes of its state. Unlike its place in a list, they do not depend on the order of strings.
pub type StepKey = (Option<ActionId>, Vec<u64>);

/// The compiled spec, in the session's present state.
pub struct View<'a, 'r, 's> {
    pub explainer: Explainer<'a, 'r, 's>,
    pub path: &'a [Move],
}

impl View<'_, '_, '_> {
    pub fn value(&mut self) -> Result<String, eval::Error> {
        let Explainer { narrator, inspector, .. } = &mut self.explainer;
        let Some(&Symbol::Def(def)) = narrator.spec[narrator.spec.root].scope.get(QUESTION) else {
            unreachable!("it was defined")
        };
        inspector.value(Subject::Expression(narrator.spec[def].body)).map(|value| inspector.text(value))
    }

    pub fn moves(&mut self) -> Result<Vec<Move>, eval::Error> {
        let Explainer { model, inspector, .. } = &mut self.explainer;
        inspector.mute(model);
        inspector.moves(model, MOST_MOVES)
    }

    pub fn only_initial_state(&mut self) -> Option<StepKey> {
        let [only] = &self.moves().ok()?[..] else { return None };
        Some(identity(self.explainer.inspector, only))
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
        Ok(Some(identity(explainer.inspector, &step)))
    }

    pub fn blocked(&mut self) -> Result<bool, eval::Error> {
        let (moves, explainer) = (self.moves()?, &mut self.explainer);
        let all = (0..explainer.model.actions().len() as u32).map(ActionId);
        // A list that was cut short says nothing of later actions.
        let last = moves.get(MOST_MOVES - 1).and_then(|it| it.action).unwrap_or(ActionId(u32::MAX));
        let is_disabled = |action: &ActionId| *action < last && moves.iter().all(|it| it.action != Some(*action));
        let disabled: Vec<_> = all.filter(is_disabled).collect();
        if self.path.is_empty() || disabled.is_empty() {
            return Ok(false);
        }
        let diagnostic =
            explainer.blocked(&disabled, Diagnostic::error("disabled", None, "these actions cannot run here"));
        explainer.narrator.journal.diagnose(diagnostic, explainer.narrator.sources);
        Ok(true)
    }

    pub fn snapshots(&self, moves: &[Move]) -> Vec<Snapshot> {
        let Explainer { narrator, model, .. } = self.explainer;
        let mut worker = model.worker();
        let snapshot = |step: &Move| {
            let variables: Vec<_> =
                model.variables().iter().map(|&name| name.to_owned()).zip(step.state.clone()).collect();
            let action = step.action.map(|action| narrator.action(&mut worker, model.action(action)));
            Snapshot { action, variables: typed::fields(&mut worker, &variables), alias: None }
        };
        moves.iter().map(snapshot).collect()
    }
}

pub fn identity(inspector: &Inspector<'_>, step: &Move) -> StepKey {
    (step.action, step.state.iter().map(|&value| inspector.heap().hash(value)).collect())
}
