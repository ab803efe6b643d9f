//! Answers a [`Question`]. Each compiles the spec under a configuration of its own, which has none of the user's checks.

mod graph;
mod inductive;
mod reachable;
mod refusal;
mod script;
mod tracking;

use primed_eval::inspect::{Inspector, Muted};
use primed_eval::{self as eval, Listener, Model, Workspace};
use primed_report::{Error, Event, ExitStatus};
use primed_resolve::Symbol;
use primed_search::{self as search, Counts, Failure, Fault, Position, Stage, Step, Trace};
use primed_syntax::config::{Config, Name};
use primed_value::Value;

use super::conclusion::{self, Closing};
use super::narrator::Narrator;
use super::watch::{self, Watch};
use crate::question::{Question, SUBJECT};
use crate::{Gap, GapKind};

pub fn answer(question: &Question, narrator: &Narrator<'_, '_>) {
    let Some(workspace) = super::workspace(narrator) else { return };
    let asker = Asker { narrator, workspace: &workspace, muted: &Muted(narrator) };
    // `None` is a failure that has been told.
    let _: Option<()> = match question {
        Question::AlwaysReachable(text) => reachable::answer(asker, text.trim()),
        Question::Inductive(text) => inductive::answer(asker, text.trim()),
        Question::Replay(recording) => tracking::answer(asker, recording),
    };
}

/// What the questions share. Their models live in one workspace, so a state of one is a state of all.
#[derive(Clone, Copy)]
struct Asker<'s, 'r> {
    narrator: &'s Narrator<'s, 'r>,
    workspace: &'s Workspace,
    muted: &'s dyn Listener,
}

struct Compiled<'s> {
    model: Model<'s>,
    inspector: Inspector<'s>,
}

impl<'s, 'r> Asker<'s, 'r> {
    /// The spec's behaviours, with nothing to check, bound or reduce them.
    fn bare_config(self) -> Config {
        let Config { overrides, init, next, specification, alias, .. } = self.narrator.config.clone();
        Config { overrides, init, next, specification, alias, ..Config::default() }
    }

    /// The definition that the question's text names, or else the one that was made of it.
    fn subject(self, text: &str) -> Option<Name> {
        let spec = self.narrator.spec;
        let name = [text, SUBJECT].into_iter().find_map(|name| match spec[spec.root].scope.get(name)? {
            &Symbol::Def(def) => Some(Name { text: name.into(), span: spec[def].span }),
            _ => None,
        });
        name.or_else(|| self.give_up(format!("`{text}` is not an expression."), ExitStatus::Refused))
    }

    /// The first model of a question.
    fn compile(self, config: &Config) -> Option<Compiled<'s>> {
        let mut compiled = self.compile_for(config, self.narrator)?;
        let Compiled { model, inspector } = &mut compiled;
        let mut explainer = super::explanation::Explainer { narrator: self.narrator, model, inspector };
        model.check_assumptions().inspect_err(|assumption| explainer.assumption(assumption)).ok()?;
        (!self.narrator.journal.is_halted()).then_some(compiled)
    }

    /// A further model, which would only repeat what the first prints and warns of.
    fn compile_again(self, config: &Config) -> Option<Compiled<'s>> {
        self.compile_for(config, self.muted)
    }

    fn compile_for(self, config: &Config, listener: &'s dyn Listener) -> Option<Compiled<'s>> {
        let settings = super::evaluation_settings(self.narrator.options);
        let compiled = Inspector::compile(self.workspace, self.narrator.spec, config, &settings, listener);
        let (model, inspector) = compiled.inspect_err(|error| self.narrator.error(error)).ok()?;
        Some(Compiled { model, inspector })
    }

    fn watch(self) -> Watch<'s, 'r> {
        Watch::new(self.narrator.journal, self.narrator.options.progress_interval)
    }

    fn search_settings(self) -> search::Options {
        search::Options { workers: self.narrator.options.workers, ..search::Options::default() }
    }

    fn closing(self, counts: &Counts) -> Closing {
        let counts = watch::counts(counts);
        self.narrator.journal.count(counts);
        let summary = vec![Event::Totals { counts }];
        Closing { summary, interruption: None, is_simulation: false, position: Position::default() }
    }

    fn summarise(self, counts: &Counts) {
        conclusion::summarise(self.narrator, &self.closing(counts));
    }

    /// A strict run fails on the `caveats`.
    fn yes(self, text: String, caveats: impl IntoIterator<Item = String>, counts: &Counts) -> Option<()> {
        let journal = self.narrator.journal;
        journal.pass().then(|| journal.say(Event::Answer { text }))?;
        let Config { invariants, properties, .. } = self.narrator.config;
        let unchecked = (!invariants.is_empty() || !properties.is_empty())
            .then(|| "The configuration's invariants and properties were not checked.".into());
        let caveats = Vec::from_iter(caveats);
        journal.find(
            caveats
                .iter()
                .map(|text| Gap::new(GapKind::QualifiedAnswer, None, text))
                .filter(|_| self.narrator.options.is_strict),
        );
        caveats.into_iter().chain(unchecked).for_each(|text| journal.say(Event::Caveat { text }));
        self.summarise(counts);
        Some(())
    }

    /// `why` is an error, or says that the answer is open.
    fn no(self, model: &Model<'s>, why: Event, steps: &[Step<Value>], counts: &Counts) {
        self.narrator.journal.say(why);
        conclusion::show(self.narrator, model, steps, &self.closing(counts));
    }

    fn stopped<T>(self, reason: Option<String>, counts: &Counts) -> Option<T> {
        let reason = reason.unwrap_or_else(|| "the spec ended the run.".into());
        self.narrator.journal.say(Event::Incomplete { reason });
        self.summarise(counts);
        None
    }

    /// Tells of a failure as a plain check would.
    fn failed<T>(self, on: &mut Compiled<'s>, failure: Failure<Value, eval::Error>, counts: &Counts) -> Option<T> {
        conclusion::tell(self.narrator, (&on.model, &mut on.inspector), failure, &self.closing(counts));
        None
    }

    fn give_up<T>(self, reason: String, status: ExitStatus) -> Option<T> {
        self.narrator.journal.fail(Error::Other { reason, status });
        None
    }
}

fn error_after(steps: Vec<Step<Value>>, stage: Stage, error: eval::Error) -> Failure<Value, eval::Error> {
    Failure { fault: Fault::Error { stage, error }, trace: Trace { steps, is_whole: true } }
}

fn refuted(subject: Option<&str>, reason: String, status: ExitStatus) -> Event {
    Event::Error(Error::Refuted { names: Vec::from_iter(subject.map(str::to_owned)), reason, status })
}
