//! A run's report, with its trace as the stepper would have it.

use std::ops::ControlFlow;

use indexmap::IndexMap;
use primed_report::{Action, Counts, Event, ModeEvent, Snapshot};
use serde_json::{Value as Json, json};

use super::files::Files;
use super::{key_json, stepping};
use crate::check::module_name;
use crate::run::session::{Likeness, Session, StepKey};
use crate::{Check, Report, Reporter};

/// Of what a spec prints, so many lines are kept.
const MOST_PRINTED: usize = 1000;

pub fn describe(check: &Check, report: &Report) -> Json {
    let (files, mut outcome) = (Files::of(&report.sources), report.json());
    let findings = report.gaps.iter().map(|gap| crate::Diagnostic::warning(gap.kind.code(), gap.span, &gap.message));
    let (replayed, states) = (replayed(check, report, &files), &report.behaviour.states);
    outcome["findings"] = files.problems(&findings.collect::<Vec<_>>());
    outcome["diagnostics"] = files.problems(&report.diagnostics);
    outcome["isReplayable"] = replayed.is_some().into();
    outcome["trace"] = replayed.unwrap_or_else(|| states.iter().map(recorded).collect()).into();
    for (index, alias) in states.iter().enumerate().filter_map(|(index, it)| Some((index, it.alias.as_ref()?))) {
        outcome["trace"][index]["alias"] = stepping::variables(alias);
    }
    let lasso = report.behaviour.lasso.as_ref();
    outcome["lasso"] = lasso.map(|it| json!({"to": it.to, "action": it.action.as_ref().map(Action::to_string)})).into();
    outcome
}

/// `None` if the trace is no behaviour that can be stepped through, as when it was drawn at random.
fn replayed(check: &Check, report: &Report, files: &Files<'_>) -> Option<Vec<Json>> {
    let path: Vec<_> = report.behaviour.states.iter().map(StepKey::of).collect();
    let length = Some(path.len()).filter(|&length| length > 0)?;
    // The files on disk may have changed during the run.
    let modules = files.texts.iter().map(|(name, &text)| (module_name(name).to_owned(), text.to_owned())).collect();
    let session = Session::along(&Check { modules, ..check.clone() }, path, Likeness::SameState);
    session.ask(None, |view| Ok(stepping::states(view, 0))).answer.filter(|states| states.len() == length)
}

fn recorded(state: &Snapshot) -> Json {
    let arguments = state.action.iter().flat_map(|action| &action.arguments).map(|argument| argument.1.to_string());
    json!({
        "key": key_json(&StepKey::of(state)),
        "name": state.action.as_ref().map_or("Start", |action| &action.name),
        "arguments": arguments.collect::<Json>(),
        "place": null,
        "isAdmitted": true,
        "variables": stepping::variables(&state.variables),
        "invariants": [],
    })
}

/// Passes on a run's progress, and keeps what its report does not.
pub struct Follower<'p> {
    progress: &'p mut (dyn FnMut(Json) -> ControlFlow<()> + Send),
    printed: Vec<String>,
    /// By action: the steps that it took, and the new states that they led to.
    coverage: IndexMap<String, [u64; 2]>,
}

impl<'p> Follower<'p> {
    pub fn new(progress: &'p mut (dyn FnMut(Json) -> ControlFlow<()> + Send)) -> Self {
        Self { progress, printed: Vec::new(), coverage: IndexMap::new() }
    }

    pub fn add_to(self, mut outcome: Json) -> Json {
        let action = |(name, [steps, states]): (_, [u64; 2])| json!({"name": name, "steps": steps, "states": states});
        outcome["coverage"] = self.coverage.into_iter().map(action).collect();
        outcome["printed"] = self.printed.into();
        outcome
    }
}

impl Reporter for Follower<'_> {
    fn event(&mut self, event: &Event) {
        match event {
            Event::Print { values } if self.printed.len() < MOST_PRINTED => self.printed.push(values.join("  ")),
            Event::OfMode(ModeEvent::Coverage { actions, .. }) => {
                self.coverage.clear();
                for action in actions {
                    let [steps, states] = self.coverage.entry(action.name.clone()).or_default();
                    (*steps, *states) = (steps.saturating_add(action.generated), *states + action.distinct);
                }
            }
            _ => {}
        }
    }

    fn progress(&mut self, &Counts { generated, distinct, queued, depth }: &Counts) -> ControlFlow<String> {
        let counts = json!({"generated": generated, "distinct": distinct, "queued": queued, "depth": depth});
        (self.progress)(counts).map_break(|()| "it was stopped.".into())
    }
}
