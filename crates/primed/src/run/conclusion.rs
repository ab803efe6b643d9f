//! Tells how a search ended.

use primed_eval::{self as eval, ErrorKind, Model, Worker};
use primed_report::{Counts, Error, Event, ExitStatus, Label, State, Warning};
use primed_resolve::Symbol;
use primed_search::{ActionId, CheckId, Ending, Failure, Fault, Model as _, Outcome, Outdegree, Stage, Step, Verdict};
use primed_syntax::config::Config;
use primed_value::Value;

use super::journal::timestamp;
use super::narrator::Narrator;
use super::watch;

pub fn conclude(
    narrator: &Narrator<'_, '_>,
    (model, config): (&Model<'_>, &Config),
    outcome: Outcome<Value, eval::Error>,
    interruption: Option<String>,
) {
    let (journal, counts) = (narrator.journal, watch::counts(&outcome.counts));
    match outcome.verdict {
        Verdict::Complete => {
            journal.say(Event::Success { counts });
            summarise(narrator, counts);
            if let Some(Outdegree { mean, minimum, maximum, percentile_95 }) = outcome.outdegree {
                journal.say(Event::Outdegree { mean, minimum, maximum, percentile_95 });
            }
        }
        Verdict::Incomplete => {
            journal.say(Event::Incomplete { reason: interruption.unwrap_or_default() });
            summarise(narrator, counts);
        }
        Verdict::Failed(Failure { fault, mut trace }) => {
            if let Fault::Error { error, .. } = &fault {
                trace.steps.extend(error.successor.clone().map(|(action, state)| Step { action: Some(action), state }));
            }
            Telling {
                narrator,
                model,
                config,
                worker: model.worker(),
                steps: &trace.steps,
                after_last: trace.steps.len().saturating_sub(1),
                counts,
            }
            .fault(fault);
        }
    }
}

fn summarise(narrator: &Narrator<'_, '_>, counts: Counts) {
    narrator.journal.say(Event::Progress { counts, rates: None, at: timestamp() });
    narrator.journal.say(Event::Totals { counts });
}

struct Telling<'a, 'r, 's> {
    narrator: &'a Narrator<'a, 'r>,
    model: &'a Model<'s>,
    config: &'a Config,
    worker: Worker<'a, 's>,
    steps: &'a [Step<Value>],
    /// The state that an ALIAS sees after the last.
    after_last: usize,
    counts: Counts,
}

impl Telling<'_, '_, '_> {
    fn fault(mut self, fault: Fault<eval::Error>) {
        let journal = self.narrator.journal;
        let violation = match fault {
            Fault::Error { stage, error } => return self.error(stage, &error),
            Fault::Violation { stage: Stage::InitialInvariant, check } => {
                return journal.fail(Error::InitialInvariantViolated { name: self.name(check), state: self.state(0) });
            }
            Fault::Violation { stage: Stage::InitialProperty, check } => {
                return journal.fail(Error::InitialPropertyViolated { name: self.name(check), state: self.state(0) });
            }
            Fault::Violation { stage: Stage::Step, check } => Error::ActionPropertyViolated { name: self.name(check) },
            Fault::Violation { check, .. } => Error::InvariantViolated { name: self.name(check) },
            Fault::Deadlock => Error::Deadlock,
            Fault::Temporal { checks, ending } => return self.counterexample(&checks, ending),
            Fault::Unconfirmed => {
                let reason =
                    "Internal error: primed found a counterexample to a temporal property, but could not confirm it."
                        .into();
                Error::Other { reason, status: ExitStatus::Other }
            }
        };
        journal.fail(violation);
        self.trace();
        summarise(self.narrator, self.counts);
    }

    fn error(mut self, stage: Stage, error: &eval::Error) {
        let (narrator, journal) = (self.narrator, self.narrator.journal);
        if let ErrorKind::Incomplete { action, values } = &error.kind {
            narrator.explain(error);
            return self.incomplete(*action, values);
        }
        match (stage, error.check.map(|check| self.name(check))) {
            (Stage::InitialInvariant | Stage::InitialProperty, _) => {
                journal.fail(Error::InitialStateFailed { reason: narrator.explain(error), state: self.state(0) });
            }
            (Stage::Invariant, Some(name)) => {
                journal.fail(Error::InvariantFailed { name, reason: narrator.explain(error) })
            }
            (Stage::Step, Some(name)) => {
                journal.fail(Error::ActionPropertyFailed { name, reason: narrator.explain(error) })
            }
            _ if error.kind == ErrorKind::Configuration => return journal.fail(Error::NoActions),
            _ => narrator.error(error),
        }
        if !matches!(stage, Stage::InitialStates | Stage::InitialInvariant | Stage::InitialProperty) {
            self.trace();
        }
        narrator.expression_stack(error);
        summarise(narrator, self.counts);
    }

    fn incomplete(mut self, action: Option<ActionId>, values: &[Option<String>]) {
        let journal = self.narrator.journal;
        let state = State {
            variables: self.model.variables().iter().map(|&name| name.to_owned()).zip(values.iter().cloned()).collect(),
        };
        let Some(action) = action else { return journal.fail(Error::InitialStateIncomplete { state }) };
        let mut unassigned: Vec<_> =
            state.variables.iter().filter(|variable| variable.1.is_none()).map(|variable| variable.0.clone()).collect();
        unassigned.sort();
        let name = self.model.action(action).name.clone().filter(|_| self.model.actions().len() > 1);
        journal.fail(Error::SuccessorIncomplete { action: name, unassigned });
        self.trace();
        journal.say(Event::TraceState { number: self.steps.len() + 1, label: self.label(Some(action)), state });
        summarise(self.narrator, self.counts);
    }

    fn counterexample(mut self, checks: &[CheckId], ending: Ending) {
        let journal = self.narrator.journal;
        let names = checks.iter().map(|&check| self.name(check)).collect();
        journal.fail(Error::TemporalPropertiesViolated { names, is_finite: ending.is_finite() });
        journal.say(Event::CounterexampleHeading);
        if let Ending::Back { step, .. } = ending {
            self.after_last = step;
        }
        self.states();
        match ending {
            Ending::Finite => {}
            Ending::Back { step, action } => {
                journal.say(Event::BackToState { number: step + 1, label: self.label(Some(action)) })
            }
            Ending::Stuttering => {
                journal.say(Event::Stuttering { number: self.steps.len() + 1 });
                self.missing_fairness().into_iter().for_each(|warning| journal.say(Event::Warning(warning)));
            }
        }
        summarise(self.narrator, self.counts);
    }

    fn missing_fairness(&self) -> Option<Warning> {
        let Some(name) = &self.config.specification else { return Some(Warning::StutteringWithoutSpecification) };
        let spec = self.narrator.spec;
        let (&Symbol::Def(def), false) = (spec[spec.root].scope.get(&name.text)?, self.model.has_fairness()) else {
            return None;
        };
        Some(Warning::StutteringWithoutFairness {
            specification: name.text.clone(),
            location: self.narrator.location(spec[def].span),
        })
    }

    fn trace(&mut self) {
        self.narrator.journal.say(Event::TraceHeading);
        self.states();
    }

    fn states(&mut self) {
        for (index, step) in self.steps.iter().enumerate() {
            let (label, state) = (self.label(step.action), self.state(index));
            self.narrator.journal.say(Event::TraceState { number: index + 1, label, state });
        }
    }

    fn state(&mut self, index: usize) -> State {
        let (step, next) = (&self.steps[index], self.steps.get(index + 1).unwrap_or(&self.steps[self.after_last]));
        self.worker
            .describe(&step.state, &next.state)
            .into_iter()
            .map(|(name, value)| (name, self.worker.text(value)))
            .collect()
    }

    fn label(&mut self, action: Option<ActionId>) -> Label {
        let Some(action) = action.map(|action| self.model.action(action)) else { return Label::Initial };
        Label::Action {
            name: action.name.clone().unwrap_or_else(|| "Action".into()),
            arguments: action.arguments.iter().map(|argument| self.worker.text(argument.1)).collect(),
            location: self.narrator.location_of(action.location),
        }
    }

    fn name(&self, check: CheckId) -> String {
        self.narrator.check_name(self.model.check_name(check))
    }
}
