//! A behaviour that goes on for ever, what it fails to do, and the fairness that would rule it out.

use itertools::Itertools;
use primed_eval::inspect::{Breach, BreachKind, Neglected};
use primed_search::{ActionId, CheckId, Ending, Step};
use primed_syntax::Diagnostic;
use primed_value::Value;

use super::{Explainer, wording};

const MOST_NAMES: usize = 6;
const MOST_NEGLECTED: usize = 6;

impl Explainer<'_, '_, '_> {
    pub(super) fn liveness(&mut self, checks: &[CheckId], steps: &[Step<Value>], ending: Ending) -> Option<Diagnostic> {
        let (start, story) = match ending {
            Ending::Finite => return None,
            Ending::Stuttering => (steps.len() - 1, format!("the system stays in state {} for ever", steps.len())),
            Ending::Back { step, action } => (step, self.cycle(steps, step, action)),
        };
        let mut diagnostic =
            Diagnostic::error("liveness", None, format!("{} fails: {story}", self.check_name(checks[0])));
        let mut lines = Vec::new();
        if let Some(breach) = self.inspector.breach(checks[0], steps, start) {
            lines.push(self.breach(&breach, &mut diagnostic));
        }
        if let Some((neglected, taken)) = self.inspector.neglected(self.model, steps, start) {
            lines.extend(match ending {
                Ending::Stuttering => self.stuttering(&neglected, &taken, &mut diagnostic),
                _ => self.unfair(&neglected, &taken, steps.len() - start, &mut diagnostic),
            });
        }
        diagnostic.help = (!lines.is_empty()).then(|| lines.join("\n"));
        Some(diagnostic)
    }

    fn cycle(&mut self, steps: &[Step<Value>], start: usize, back: ActionId) -> String {
        let actions = steps[start + 1..].iter().filter_map(|step| step.action).chain([back]).unique();
        let names = actions.map(|action| self.action(action)).unique().collect();
        let (first, last, names) = (start + 1, steps.len(), wording::listed(names, MOST_NAMES));
        format!("the system goes round states {first} to {last} for ever, by {names}")
    }

    fn breach(&mut self, breach: &Breach, diagnostic: &mut Diagnostic) -> String {
        let goal = self.quote(breach.span);
        let (sentence, label) = match breach.kind {
            BreachKind::Never => (format!("{goal} never becomes true"), "never true"),
            BreachKind::NeverInLoop => (format!("in the end {goal} stays false"), "stays false"),
            BreachKind::Relapses(state) => {
                (format!("{goal} never becomes true for good: it is false in state {}", state + 1), "does not last")
            }
            BreachKind::Unanswered { premise, state } => {
                let premise = self.quote(premise);
                (format!("{premise} is true in state {}, but {goal} never follows", state + 1), "never follows")
            }
        };
        wording::mark(diagnostic, breach.span, label);
        self.choices(&breach.choices).into_iter().chain([sentence]).join(", ") + "."
    }

    fn stuttering(&mut self, neglected: &[Neglected], taken: &[ActionId], diagnostic: &mut Diagnostic) -> Vec<String> {
        if neglected.is_empty() {
            return vec!["No action can change that state, so fairness would not help: the system has ended.".into()];
        }
        let (Some(next), false) = (self.inspector.next_and_subscript().0, self.model.has_fairness()) else {
            return self.unfair(neglected, taken, 1, diagnostic);
        };
        let names = neglected.iter().map(|it| self.action(it.action)).unique().collect();
        let (names, subscript) = (wording::listed(names, MOST_NAMES), self.subscript());
        let (cause, fix) = match &self.narrator.config.specification {
            Some(name) => {
                let condition = format!("WF_{subscript}({})", self.excerpt(next));
                (format!("`{}` has no fairness", name.text), format!("Add `/\\ {condition}` to `{}`.", name.text))
            }
            None => {
                let name = |name: &Option<primed_syntax::config::Name>| name.iter().map(|it| &it.text).join("");
                let (init, next) = (name(&self.narrator.config.init), name(&self.narrator.config.next));
                let spec = format!("Spec == {init} /\\ [][{next}]_{subscript} /\\ WF_{subscript}({next})");
                let fix = format!("Define `{spec}`, and put `SPECIFICATION Spec` in their place.");
                ("INIT and NEXT give no fairness".into(), fix)
            }
        };
        vec![format!("{names} could run there, but nothing says that the system must go on: {cause}."), fix]
    }

    /// For a loop of `length` states.
    fn unfair(
        &mut self,
        neglected: &[Neglected],
        taken: &[ActionId],
        length: usize,
        diagnostic: &mut Diagnostic,
    ) -> Vec<String> {
        if neglected.is_empty() {
            return vec![
                "Every action that is possible in the loop is taken in it, so fairness to them would not help.".into(),
            ];
        }
        let mut lines =
            vec!["Possible but never taken, each with the fairness that would rule this behaviour out:".into()];
        let mut neglected: Vec<_> = neglected.iter().collect();
        neglected.sort_by_key(|it| it.possible_in.len() < length);
        for Neglected { action, possible_in } in neglected.iter().take(MOST_NEGLECTED) {
            let (when, kind) = match possible_in.len() {
                count if count == length => ("possible all the time".into(), "WF"),
                count => {
                    let states = possible_in.iter().map(|state| (state + 1).to_string()).collect();
                    let noun = if count == 1 { "state" } else { "states" };
                    (
                        format!("possible only in {noun} {}, so WF is too weak", wording::listed(states, MOST_NAMES)),
                        "SF",
                    )
                }
            };
            let (label, subscript) = (self.model.action(*action), self.subscript());
            lines.push(match self.signature(*action, taken) {
                Some(signature) => {
                    let choices = self.choices(&label.arguments).map_or(String::new(), |text| format!(" {text}"));
                    format!("- {}, {when}: `{kind}_{subscript}({signature})`{choices}", self.action(*action))
                }
                None => format!("- {}, {when}: name it A, and add `{kind}_{subscript}(A)`", self.quote(label.span)),
            });
            wording::mark(diagnostic, label.span, "never taken");
        }
        lines.extend(wording::remainder(neglected.len(), MOST_NEGLECTED));
        lines.into_iter().unique().collect()
    }

    /// Such as `Enter(p)`, unless that may also stand for one of the actions that are taken.
    fn signature(&self, action: ActionId, taken: &[ActionId]) -> Option<String> {
        let (spec, label) = (self.narrator.spec, self.model.action(action));
        let definition = &spec[label.def?];
        let is_covered = |other: &ActionId| {
            let other = self.model.action(*other);
            if other.def == label.def {
                other.arguments == label.arguments
            } else {
                other.def.is_some_and(|def| self.inspector.uses(definition.body, def))
            }
        };
        if definition.is_nested || taken.iter().any(is_covered) {
            return None;
        }
        let params = definition.params.iter().map(|&param| &spec[param].name).join(", ");
        Some(if params.is_empty() { definition.name.clone() } else { format!("{}({params})", definition.name) })
    }

    fn subscript(&self) -> String {
        match (self.inspector.next_and_subscript().1, self.model.variables()) {
            (Some(span), _) => self.narrator.sources.text(span).split_whitespace().join(" "),
            (None, [only]) => (*only).into(),
            (None, all) => format!("<<{}>>", all.join(", ")),
        }
    }
}
