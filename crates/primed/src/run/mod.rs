//! One run, from text to report: [`reading`], then [`exploration`] or one of the [`questions`], then the [`conclusion`].
//!
//! All of them speak through the [`narrator`], which turns the evaluator's terms into events, and the [`journal`], which
//! passes those on and keeps the report. A [`session`] and the [`explorer`] use the same parts, without a search.

mod conclusion;
mod doubt;
mod explanation;
mod exploration;
pub mod explorer;
mod inputs;
mod journal;
mod matching;
mod narrator;
pub mod prepared;
mod questions;
mod reading;
mod replay;
pub mod session;
mod trace_files;
mod typed;
mod vacuity;
mod watch;
mod world;

use std::num::NonZero;
use std::panic::{AssertUnwindSafe, catch_unwind};

use primed_eval::Workspace;
use primed_report::{Error, Event, ExitStatus};
use primed_resolve::Spec;
use primed_syntax::Sources;
use primed_syntax::config::Config;
use primed_value::{StoreIsFull, StoreOptions};

use self::journal::Journal;
use self::narrator::Narrator;
use self::reading::{read, read_in_doubt};
use crate::{Check, Options, Report, Reporter, Strategy};

/// However small the budget, one evaluation may build this many bytes of values.
const LEAST_STORE: usize = 96 << 20;

pub fn run(check: &Check, reporter: &mut dyn Reporter) -> Report {
    let (journal, mut sources) = (Journal::new(reporter, &check.options.escalated), Sources::default());
    let cores = std::thread::available_parallelism().map_or(1, NonZero::get);
    journal.say(Event::Banner { version: env!("CARGO_PKG_VERSION").into() });
    journal.say(exploration::announcement(&check.options, cores));
    if let Some((resolved, config)) =
        read_in_doubt(check, &mut sources, &journal, || doubt::algorithm_fails(check, &journal))
    {
        verify(check, &resolved.spec, config, &sources, &journal);
    }
    trace_files::write(check, &journal);
    if check.options.is_strict {
        vacuity::enforce(&journal);
    }
    journal.finish(sources)
}

/// A panic on any thread ends the run with an error.
fn verify(check: &Check, spec: &Spec, config: Config, sources: &Sources, journal: &Journal<'_>) {
    let Err(panic) = catch_unwind(AssertUnwindSafe(|| examine(check, spec, config, sources, journal))) else { return };
    journal.set_muted(false);
    if panic.is::<StoreIsFull>() {
        let reason =
            "memory ran out: the values that are in use at once do not fit in the store. Make the model smaller.";
        return journal.abandon(reason.into());
    }
    let message =
        panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied()).unwrap_or("a panic");
    journal.fail(Error::Other {
        reason: format!("This is a fault of primed, and says nothing about the spec: {message}"),
        status: ExitStatus::Other,
    });
}

fn examine(check: &Check, spec: &Spec, mut config: Config, sources: &Sources, journal: &Journal<'_>) {
    if let Strategy::Simulation(_) = check.options.modes.strategy {
        // They only say which states a search need not tell apart.
        (config.symmetry, config.view) = (None, None);
    }
    let narrator = Narrator { spec, sources, journal, options: &check.options, config: &config };
    narrator.warn_of_omissions();
    narrator.adviser().doubtful_values().into_iter().for_each(|warning| narrator.diagnose(warning));
    if let Some(question) = &check.options.amendments.question {
        return questions::answer(question, &narrator);
    }
    exploration::explore(check, &narrator);
}

fn workspace(narrator: &Narrator<'_, '_>) -> Option<Workspace> {
    let failure = |error| Error::Other { reason: format!("cannot reserve memory: {error}"), status: ExitStatus::Other };
    let Options { store, storage, .. } = narrator.options;
    let most_bytes = store.most_bytes.min(storage.ceiling().max(LEAST_STORE));
    Workspace::new(StoreOptions { most_bytes, ..*store }).map_err(|error| narrator.journal.fail(failure(error))).ok()
}

fn evaluation_settings(options: &Options) -> primed_eval::Options {
    let seed =
        if let Strategy::Simulation(simulation) = options.modes.strategy { simulation.seed } else { options.seed };
    primed_eval::Options { shortcuts: options.shortcuts, seed, as_tlc: options.as_tlc }
}
