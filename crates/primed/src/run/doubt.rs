//! A PlusCal translation without checksums that differs from its algorithm.
//!
//! Either may be the one that the user changed, and a violation in either must not be missed. So the algorithm is tried
//! first, in silence. If it fails, it is what the run checks; otherwise the run checks the file, as TLC does.

use std::ops::ControlFlow;

use primed_report::{Counts, ExitStatus};
use primed_syntax::Sources;

use super::journal::Journal;
use crate::{Check, Modes, Options, Permissions, Reporter, Storage, Strategy};

/// The trial gives up after about so many states, since an edit may be what keeps the model finite.
const MOST_STATES: u64 = 10_000_000;

pub fn algorithm_fails(check: &Check, journal: &Journal<'_>) -> bool {
    let options = &check.options;
    if options.modes.strategy != Strategy::BreadthFirst
        || options.amendments.question.is_some()
        || options.storage.recover.is_some()
    {
        return false;
    }
    let trial = check.clone().with_options(Options {
        permissions: Permissions { write_nothing: true, ..Permissions::default() },
        storage: Storage { checkpoints: None, ..options.storage.clone() },
        modes: Modes::default(),
        ..options.clone()
    });
    let (mut silent, mut sources) = (Silent(journal), Sources::default());
    let journal = Journal::new(&mut silent, &[]);
    if let Some((resolved, config)) = super::read_in_doubt(&trial, &mut sources, &journal, || true) {
        super::verify(&trial, &resolved.spec, config, &sources, &journal);
    }
    use ExitStatus::*;
    matches!(journal.finish(sources).status, Deadlock | SafetyViolated | PropertyViolated | AssertionFailed)
}

/// Passes on only what lets the user follow the trial and stop it.
struct Silent<'a, 'r>(&'a Journal<'r>);

impl Reporter for Silent<'_, '_> {
    fn progress(&mut self, counts: &Counts) -> ControlFlow<String> {
        if counts.distinct > MOST_STATES { ControlFlow::Break(String::new()) } else { self.0.progress(counts) }
    }
}
