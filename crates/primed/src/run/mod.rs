//! One run, from text to report.

mod conclusion;
mod coverage;
mod doubt;
mod dump;
mod explanation;
mod exploration;
pub mod explorer;
mod growth;
mod inputs;
mod journal;
mod keeper;
mod matching;
mod narrator;
pub mod prepared;
mod questions;
mod replay;
pub mod session;
mod ties;
mod trace_files;
mod typed;
mod vacuity;
mod watch;
mod world;

use std::num::NonZero;
use std::ops::ControlFlow::{self, Break};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use primed_eval::Workspace;
use primed_eval::inspect::Inspector;
use primed_report::{Error, Event, ExitStatus};
use primed_resolve::{Resolved, Spec};
use primed_search::Shares;
use primed_syntax::config::Config;
use primed_syntax::{Diagnostic, Severity, Sources, config_errors, parse_config, parse_embedded_config};

use primed_value::StoreIsFull;

use self::exploration::Exploration;
use self::journal::{Journal, timestamp};
use self::keeper::Keeper;
use self::narrator::Narrator;
use crate::advice::{Adviser, without_repeats};
use crate::algorithms::{self, Reading, Trust};
use crate::modules::Modules;
use crate::{Check, Report, Reporter, Source, Strategy, findings};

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
    let Some(keeper) = Keeper::new(&narrator, check) else { return };
    let mut exploration = Exploration::new(&narrator, &check.options, &config, keeper);
    while explore(check, &config, &narrator, &mut exploration).is_continue() {}
}

/// Parses the spec and the configuration, and reports what is wrong with either.
fn read(check: &Check, sources: &mut Sources, journal: &Journal<'_>) -> Option<(Resolved, Config)> {
    read_in_doubt(check, sources, journal, || false)
}

/// Likewise. `trusts_algorithm` is asked if nothing tells whether an algorithm or its translation was changed.
fn read_in_doubt(
    check: &Check,
    sources: &mut Sources,
    journal: &Journal<'_>,
    trusts_algorithm: impl FnOnce() -> bool,
) -> Option<(Resolved, Config)> {
    let spec = Source { name: check.spec.name.clone(), text: check.options.amendments.spec_text(&check.spec) };
    let mut modules = Modules::new(&check.modules, &check.folders);
    journal.say(Event::ParsingStarted);
    let (before, trust) = (sources.clone(), if check.options.as_tlc { Trust::Translation } else { Trust::Evidence });
    let mut reading = algorithms::read(sources, &spec, &mut modules, trust);
    if reading.has_doubt && trusts_algorithm() {
        *sources = before;
        reading = algorithms::read(sources, &spec, &mut modules, Trust::Algorithm);
    }
    let Reading { root, resolved, checksums, notes, .. } = reading;
    check.options.amendments.set_origins(&check.spec, root, sources);
    let resolved = resolved.and_then(|resolved| {
        let escalated = resolved.warnings.iter().filter(|it| findings::is_listed(it, &check.options.escalated));
        let errors: Vec<_> = escalated.map(|it| Diagnostic { severity: Severity::Error, ..it.clone() }).collect();
        if errors.is_empty() { Ok(resolved) } else { Err(errors) }
    });
    findings::events(&resolved, root, sources).into_iter().chain(checksums).for_each(|event| journal.say(event));
    let diagnostics = resolved.as_ref().map_or_else(|errors| errors, |resolved| &resolved.warnings);
    without_repeats(diagnostics).into_iter().for_each(|diagnostic| journal.diagnose(diagnostic, sources));
    journal.say(Event::ParsingFinished);
    notes.into_iter().for_each(|note| journal.diagnose(note, sources));
    journal.say(Event::Starting { at: timestamp() });
    let Ok(resolved) = resolved else {
        journal.fail(Error::SpecInvalid);
        syntax_errors(check, sources).into_iter().for_each(|error| journal.diagnose(error, sources));
        return None;
    };
    let scope = &resolved.spec[resolved.spec.root].scope;
    let amended = configuration(check, sources).and_then(|mut config| {
        check.options.amendments.amend(&mut config, sources, |name| scope.contains_key(name)).map(|()| config)
    });
    match amended {
        Ok(config) => Some((resolved, config)),
        Err(diagnostic) => {
            journal.fail(Error::Other { reason: journal::located(&diagnostic, sources), status: ExitStatus::Other });
            let mut errors = syntax_errors(check, sources);
            if errors.is_empty() {
                let adviser = Adviser { spec: &resolved.spec, sources, config: &Config::default() };
                // Where another configuration was asked for, the usual one may be there already.
                let usual = Path::new(&check.spec.name).with_extension("cfg");
                let lacks_usual = check.config.as_ref().is_err_and(|why| why.contains(&*usual.to_string_lossy()));
                errors.push(if lacks_usual { adviser.without_configuration(diagnostic) } else { diagnostic });
            }
            errors.into_iter().for_each(|error| journal.diagnose(error, sources));
            None
        }
    }
}

/// All those of a configuration that has a file of its own.
fn syntax_errors(check: &Check, sources: &mut Sources) -> Vec<Diagnostic> {
    let source = check.config.iter().filter(|source| !source.name.ends_with(".tla"));
    source.flat_map(|source| config_errors(sources.add(&*source.name, &*source.text), &source.text)).collect()
}

fn configuration(check: &Check, sources: &mut Sources) -> Result<Config, Diagnostic> {
    let source = check.config.as_ref().map_err(|reason| Diagnostic::error("no-configuration", None, reason))?;
    let file = sources.add(&*source.name, &*source.text);
    if !source.name.ends_with(".tla") {
        return parse_config(file, &source.text);
    }
    let name = source.module_name();
    parse_embedded_config(file, &source.text, name)?.ok_or_else(|| {
        Diagnostic::error("no-configuration", None, format!("{} has no `---- CONFIG {name} ----` block", source.name))
    })
}

/// Continues if the exploration goes on with a new model.
fn explore(
    check: &Check,
    config: &Config,
    narrator: &Narrator<'_, '_>,
    exploration: &mut Exploration<'_, '_>,
) -> ControlFlow<()> {
    let (options, journal) = (&check.options, narrator.journal);
    let Some(workspace) = workspace(narrator) else { return Break(()) };
    let settings = evaluation_settings(options);
    let config = Config {
        symmetry: config.symmetry.clone().filter(|_| !exploration.keeper.is_symmetry_false),
        ..config.clone()
    };
    exploration.keeper.prepare(&workspace);
    journal.set_muted(exploration.keeper.is_between_models());
    let compiled =
        journal.inputs.while_compiling(|| Inspector::compile(&workspace, narrator.spec, &config, &settings, narrator));
    journal.set_muted(false);
    let (mut model, mut inspector) = match compiled {
        Ok(compiled) => compiled,
        Err(error) => {
            narrator.error(&error);
            return Break(());
        }
    };
    model.limit_caches(Shares::new(options.storage.budget(), false).caches / options.workers.max(1));
    if exploration.is_on_first_model()
        && let Err(assumption) = model.check_assumptions()
    {
        explanation::Explainer { narrator, model: &model, inspector: &mut inspector }.assumption(&assumption);
        return Break(());
    }
    if journal.is_halted() {
        return Break(());
    }
    exploration.run(&workspace, &model, &mut inspector)
}

fn workspace(narrator: &Narrator<'_, '_>) -> Option<Workspace> {
    let failure = |error| Error::Other { reason: format!("cannot reserve memory: {error}"), status: ExitStatus::Other };
    Workspace::new(narrator.options.store).map_err(|error| narrator.journal.fail(failure(error))).ok()
}

fn evaluation_settings(options: &crate::Options) -> primed_eval::Options {
    let seed =
        if let Strategy::Simulation(simulation) = options.modes.strategy { simulation.seed } else { options.seed };
    primed_eval::Options { shortcuts: options.shortcuts, seed, as_tlc: options.as_tlc }
}
