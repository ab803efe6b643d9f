//! The first stage of a run: from text to a resolved spec and its configuration.

use std::path::Path;

use primed_report::{Error, Event, ExitStatus};
use primed_resolve::{Resolved, Spec};
use primed_syntax::config::Config;
use primed_syntax::{Diagnostic, Severity, Sources, config_errors, parse_config, parse_embedded_config};

use super::journal::{Journal, located, timestamp};
use crate::advice::{Adviser, without_repeats};
use crate::algorithms::{self, Reading, Trust};
use crate::modules::Modules;
use crate::{Check, Source, sany};

/// Parses the spec and the configuration, and reports what is wrong with either.
pub fn read(check: &Check, sources: &mut Sources, journal: &Journal<'_>) -> Option<(Resolved, Config)> {
    read_in_doubt(check, sources, journal, || false)
}

/// Likewise. `trusts_algorithm` is asked if nothing tells whether an algorithm or its translation was changed.
pub fn read_in_doubt(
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
        let escalated = resolved.warnings.iter().filter(|it| sany::is_listed(it, &check.options.escalated));
        let errors: Vec<_> = escalated.map(|it| Diagnostic { severity: Severity::Error, ..it.clone() }).collect();
        if errors.is_empty() { Ok(resolved) } else { Err(errors) }
    });
    sany::events(&resolved, root, sources).into_iter().chain(checksums).for_each(|event| journal.say(event));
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
    let config = read_configuration(check, &resolved.spec, sources, journal)?;
    Some((resolved, config))
}

fn read_configuration(check: &Check, spec: &Spec, sources: &mut Sources, journal: &Journal<'_>) -> Option<Config> {
    let is_declared = |name: &str| spec[spec.root].scope.contains_key(name);
    let amended = configuration(check, sources)
        .and_then(|mut config| check.options.amendments.amend(&mut config, sources, is_declared).map(|()| config));
    let diagnostic = match amended {
        Ok(config) => return Some(config),
        Err(diagnostic) => diagnostic,
    };
    journal.fail(Error::Other { reason: located(&diagnostic, sources), status: ExitStatus::Other });
    let mut errors = syntax_errors(check, sources);
    if errors.is_empty() {
        let adviser = Adviser { spec, sources, config: &Config::default() };
        // Where another configuration was asked for, the usual one may be there already.
        let usual = Path::new(&check.spec.name).with_extension("cfg");
        let lacks_usual = check.config.as_ref().is_err_and(|why| why.contains(&*usual.to_string_lossy()));
        errors.push(if lacks_usual { adviser.without_configuration(diagnostic) } else { diagnostic });
    }
    errors.into_iter().for_each(|error| journal.diagnose(error, sources));
    None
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
