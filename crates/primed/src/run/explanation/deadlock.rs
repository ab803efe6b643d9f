//! What blocks each action.

use indexmap::IndexMap;
use itertools::Itertools;
use primed_eval::inspect::Reason;
use primed_search::ActionId;
use primed_syntax::{Diagnostic, Span};

use super::{Explainer, wording};

const MOST_GUARDS: usize = 24;
/// Of one action, this many instances are examined.
const MOST_INSTANCES: usize = 12;
const MOST_NAMES: usize = 3;

/// The instances of an action that one guard blocks.
pub struct Blocked {
    pub actions: Vec<ActionId>,
    /// That of the first.
    pub reason: Reason,
}

impl Explainer<'_, '_, '_> {
    pub(super) fn deadlock(&mut self, state: usize) -> Diagnostic {
        let all: Vec<_> = (0..self.model.actions().len() as u32).map(ActionId).collect();
        let diagnostic = Diagnostic::error("deadlock", None, format!("no action can run in state {state}"));
        let mut diagnostic = self.blocked(&all, diagnostic);
        diagnostic.help.get_or_insert_default().push_str(
            "\nIf the system is meant to end here, add `CHECK_DEADLOCK FALSE` to the configuration, or give the \
             next-state action a disjunct that leaves all variables UNCHANGED once the work is done.",
        );
        diagnostic
    }

    /// Adds the guards that block these actions, none of which can run where the inspector stands.
    pub fn blocked(&mut self, actions: &[ActionId], mut diagnostic: Diagnostic) -> Diagnostic {
        let (guards, unexamined) = self.guards(actions);
        let mut lines = Vec::new();
        for Blocked { actions, reason } in guards.values().take(MOST_GUARDS) {
            let mut names: Vec<_> = actions.iter().map(|&action| self.action(action)).unique().collect();
            let line = wording::joined(self.sentence(reason), &self.facts(reason));
            lines.push(format!("- {}: {line}", names.remove(0)));
            if !names.is_empty() {
                lines.push(format!("  (likewise {})", wording::listed(names, MOST_NAMES)));
            }
            let name = self.model.action(actions[0]).name.as_deref().unwrap_or("the action");
            wording::mark(&mut diagnostic, reason.span, format!("blocks {name}"));
        }
        lines.extend(wording::remainder(guards.len(), MOST_GUARDS));
        lines.extend((unexamined > 0).then(|| format!("- {unexamined} more instances of actions were not examined")));
        diagnostic.with_help(format!("what blocks each action:\n{}", lines.join("\n")))
    }

    /// By action and guard, in the spec's order. Also counts the instances that were left out.
    pub fn guards(&mut self, actions: &[ActionId]) -> (IndexMap<(Span, Span), Blocked>, usize) {
        let mut instances = IndexMap::<Span, Vec<ActionId>>::new();
        actions.iter().for_each(|&action| instances.entry(self.model.action(action).span).or_default().push(action));
        let (mut guards, mut examined) = (IndexMap::<_, Blocked>::new(), 0);
        // Every action has its turn before any has a second.
        let turns =
            (0..MOST_INSTANCES).flat_map(|turn| instances.iter().map(move |(span, all)| (*span, all.get(turn))));
        for (span, &action) in turns.filter_map(|(span, action)| Some((span, action?))) {
            let Some(reasons) = self.inspector.why_disabled(action) else { break };
            for reason in reasons {
                guards
                    .entry((span, reason.span))
                    .or_insert(Blocked { actions: Vec::new(), reason })
                    .actions
                    .push(action);
            }
            examined += 1;
        }
        guards.sort_by_cached_key(|(action, _), _| instances.get_index_of(action));
        (guards, actions.len() - examined)
    }
}
