//! Names the steps that TLC's trace only calls `Next`.

use primed_eval::inspect::Moment;
use primed_report::Action;
use primed_search::{ActionId, Ending, Model as _, Step};
use primed_value::Value;

use super::Explainer;
use crate::run::typed;

impl Explainer<'_, '_, '_> {
    /// Adds to the behaviour that was recorded for these steps.
    pub fn name_inner_actions(&mut self, steps: &[Step<Value>], ending: Option<Ending>) {
        self.inspector.mute(self.model);
        let mut reader = self.model.worker();
        let mut inner = |from: usize, action: Option<ActionId>, to: usize| {
            let [state, next] = [from, to].map(|index| Some(steps[index].state.clone()));
            self.inspector.stand_at(Moment { state, next, level: from as u32 + 1 });
            self.inner_action(&mut reader, action?).map(Box::new)
        };
        let forward: Vec<_> = (1..steps.len()).map(|to| inner(to - 1, steps[to].action, to)).collect();
        let back = match ending {
            Some(Ending::Back { step, action }) => inner(steps.len() - 1, Some(action), step),
            _ => None,
        };
        self.narrator.journal.record(|behaviour| {
            let forward = behaviour.states.iter_mut().skip(1).map(|state| &mut state.action).zip(forward);
            for (action, inner) in forward.chain(behaviour.lasso.iter_mut().map(|it| &mut it.action).zip([back])) {
                if let Some(action) = action {
                    action.inner = inner;
                }
            }
        });
    }

    /// Of the step that the inspector stands in.
    pub fn inner_action(&mut self, reader: &mut primed_eval::Worker<'_, '_>, outer: ActionId) -> Option<Action> {
        let (def, values) = self.inspector.inner_action(outer)?;
        let def = &self.narrator.spec[def];
        Some(Action {
            name: def.name.clone(),
            arguments: typed::arguments(reader, self.narrator.spec, def, &values),
            location: self.narrator.location_of(def.body),
            inner: None,
        })
    }
}
