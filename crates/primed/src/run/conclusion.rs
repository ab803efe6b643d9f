//! Tells how a search ended.

use primed_eval::inspect::Inspector;
use primed_eval::{self as eval, ErrorKind, Model, Worker};
use primed_report::{Action, Error, Event, ExitStatus, Label, Lasso, Snapshot, State, Warning};
use primed_resolve::Symbol;
use primed_search::{
    ActionId, CheckId, Ending, Failure, Fault, Model as _, Outcome, Outdegree, Position, Stage, Step, Verdict,
};
use primed_syntax::Diagnostic;
use primed_syntax::config::Config;
use primed_value::Value;

use super::explanation::Explainer;
use super::narrator::Narrator;
use super::typed::Copier;
use super::watch;
use crate::{Options, Schedule};

/// What the end of a run takes from its mode.
pub struct Closing {
    /// The counts.
    pub summary: Vec<Event>,
    /// Why the search is incomplete, if it is.
    pub interruption: Option<String>,
    pub is_simulation: bool,
    /// For postconditions to see.
    pub position: Position,
}

pub fn conclude<'s>(
    narrator: &Narrator<'_, '_>,
    (model, inspector): (&Model<'s>, &mut Inspector<'s>),
    outcome: Outcome<Value, eval::Error>,
    closing: &Closing,
) {
    let (journal, counts) = (narrator.journal, watch::counts(&outcome.counts));
    journal.count(counts);
    match outcome.verdict {
        Verdict::Complete => {
            if model.has_exited() {
                let message = "the spec ended the run with `TLCSet(\"exit\", TRUE)`, so there may be states that were not checked";
                journal.diagnose(Diagnostic::warning("exited", None, message), narrator.sources);
            }
            if let Err(unmet) = model.check_postconditions(closing.position, &[], None) {
                narrator.postcondition(unmet);
                return summarise(narrator, closing);
            }
            // TLC never says that a simulation has found no error.
            if journal.pass() && !closing.is_simulation {
                journal.say(Event::Success { counts });
            }
            caveats(narrator.options, model).for_each(|text| journal.say(Event::Caveat { text: text.into() }));
            summarise(narrator, closing);
            if let Some(Outdegree { mean, minimum, maximum, percentile_95 }) = outcome.outdegree {
                journal.say(Event::Outdegree { mean, minimum, maximum, percentile_95 });
            }
        }
        Verdict::Incomplete => {
            journal.say(Event::Incomplete { reason: closing.interruption.clone().unwrap_or_default() });
            summarise(narrator, closing);
        }
        Verdict::Failed(failure) => tell(narrator, (model, inspector), failure, closing),
    }
}

/// What a complete search has left unchecked.
fn caveats(options: &Options, model: &Model<'_>) -> impl Iterator<Item = &'static str> {
    let skips_liveness = options.liveness == Schedule::Off && model.temporal().is_some();
    let liveness = skips_liveness.then_some("The temporal properties were NOT checked, because of -lncheck off.");
    liveness.into_iter().chain(options.replay.as_ref().map(|_| "Only the steps of the loaded trace were checked."))
}

pub fn tell<'s>(
    narrator: &Narrator<'_, '_>,
    (model, inspector): (&Model<'s>, &mut Inspector<'s>),
    Failure { fault, mut trace }: Failure<Value, eval::Error>,
    closing: &Closing,
) {
    if let Fault::Error { error, .. } = &fault {
        trace.steps.extend(error.successor.clone().map(|(action, state)| Step { action: Some(action), state }));
    }
    let (config, after_last) = (narrator.config, trace.steps.len().saturating_sub(1));
    Telling {
        narrator,
        model,
        config,
        worker: model.worker(),
        copier: Copier::default(),
        steps: &trace.steps,
        after_last,
        closing,
    }
    .fault(&fault);
    // A run that goes on may have any number of failures, and only the first is explained.
    if narrator.journal.has_trace() {
        return;
    }
    let mut explainer = Explainer { narrator, model, inspector };
    explainer
        .name_inner_actions(&trace.steps, if let Fault::Temporal { ending, .. } = fault { Some(ending) } else { None });
    narrator.journal.show_behaviour();
    if let Some(explanation) = explainer.fault(&fault, &trace.steps) {
        narrator.journal.diagnose(explanation, narrator.sources);
    }
}

/// The trace and the summary of a failure that has been named.
pub fn show(narrator: &Narrator<'_, '_>, model: &Model<'_>, steps: &[Step<Value>], closing: &Closing) {
    if let Some(after_last) = steps.len().checked_sub(1) {
        Telling {
            narrator,
            model,
            config: narrator.config,
            worker: model.worker(),
            copier: Copier::default(),
            steps,
            after_last,
            closing,
        }
        .trace();
    }
    summarise(narrator, closing);
    narrator.journal.show_behaviour();
}

pub fn summarise(narrator: &Narrator<'_, '_>, closing: &Closing) {
    closing.summary.iter().for_each(|event| narrator.journal.say(event.clone()));
}

struct Telling<'a, 'r, 's> {
    narrator: &'a Narrator<'a, 'r>,
    model: &'a Model<'s>,
    config: &'a Config,
    worker: Worker<'a, 's>,
    copier: Copier,
    steps: &'a [Step<Value>],
    /// The state that an ALIAS sees after the last.
    after_last: usize,
    closing: &'a Closing,
}

impl Telling<'_, '_, '_> {
    fn fault(mut self, fault: &Fault<eval::Error>) {
        let journal = self.narrator.journal;
        let violation = match *fault {
            Fault::Error { stage, ref error } => return self.error(stage, error),
            Fault::Violation { stage: Stage::InitialInvariant, check } => {
                journal.fail(Error::InitialInvariantViolated { name: self.name(check), state: self.state(0) });
                return self.postconditions(None);
            }
            Fault::Violation { stage: Stage::InitialProperty, check } => {
                journal.fail(Error::InitialPropertyViolated { name: self.name(check), state: self.state(0) });
                return self.postconditions(None);
            }
            Fault::Violation { stage: Stage::Step, check } => Error::ActionPropertyViolated { name: self.name(check) },
            Fault::Violation { check, .. } => Error::InvariantViolated { name: self.name(check) },
            Fault::Deadlock => Error::Deadlock,
            Fault::Temporal { ref checks, ending } => return self.counterexample(checks, ending),
            Fault::Unconfirmed => {
                let reason =
                    "Internal error: primed found a counterexample to a temporal property, but could not confirm it."
                        .into();
                Error::Other { reason, status: ExitStatus::Other }
            }
        };
        journal.fail(violation);
        self.trace();
        self.postconditions(None);
        summarise(self.narrator, self.closing);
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
        summarise(narrator, self.closing);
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
        summarise(self.narrator, self.closing);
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
                self.record_lasso(step, Some(action));
                journal.say(Event::BackToState { number: step + 1, label: self.label(Some(action)) })
            }
            Ending::Stuttering => {
                self.record_lasso(self.after_last, None);
                journal.say(Event::Stuttering { number: self.steps.len() + 1 });
                self.missing_fairness().into_iter().for_each(|warning| journal.say(Event::Warning(warning)));
            }
        }
        self.postconditions(match ending {
            Ending::Finite => None,
            Ending::Back { step, action } => Some((Some(action), step)),
            Ending::Stuttering => Some((self.steps[self.after_last].action, self.after_last)),
        });
        summarise(self.narrator, self.closing);
    }

    /// They see the counterexample, which `back` closes. The run has failed whatever they say.
    fn postconditions(&self, back: Option<(Option<ActionId>, usize)>) {
        if let Err(unmet) = self.model.check_postconditions(self.closing.position, self.steps, back) {
            self.narrator.postcondition(unmet);
        }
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
        let (step, shown) = (&self.steps[index], self.worker.describe_step(self.steps, index, self.after_last));
        self.record_state(index, &shown);
        let viewed = self.narrator.options.shows_view.then(|| self.worker.viewed(&step.state)).flatten();
        viewed.unwrap_or(shown).into_iter().map(|(name, value)| (name, self.worker.text(value))).collect()
    }

    fn record_state(&mut self, index: usize, shown: &[(String, Value)]) {
        let step = &self.steps[index];
        let names = self.model.variables().iter().map(|&name| name.to_owned());
        let variables: Vec<_> = names.zip(step.state.iter().copied()).collect();
        let snapshot = Snapshot {
            action: self.action(step.action),
            variables: self.copier.fields(&mut self.worker, &variables),
            alias: (shown != variables).then(|| self.copier.fields(&mut self.worker, shown)),
        };
        self.narrator.journal.record(|behaviour| behaviour.states.push(snapshot));
    }

    fn record_lasso(&mut self, to: usize, action: Option<ActionId>) {
        let lasso = Lasso { to, action: self.action(action) };
        self.narrator.journal.record(|behaviour| behaviour.lasso = Some(lasso));
    }

    fn action(&mut self, action: Option<ActionId>) -> Option<Action> {
        Some(self.narrator.action(&mut self.worker, self.model.action(action?)))
    }

    fn label(&mut self, action: Option<ActionId>) -> Label {
        // In a simulation, TLC names the initial predicate.
        let initial = self.model.initial_label().filter(|label| self.closing.is_simulation && label.name.is_some());
        let action = action.map(|action| self.model.action(action)).or(initial);
        action.map_or(Label::Initial, |action| self.narrator.label(&mut self.worker, action))
    }

    fn name(&self, check: CheckId) -> String {
        self.narrator.check_name(self.model.check_name(check))
    }
}
