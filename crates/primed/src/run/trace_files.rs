//! Saves a run's trace in the formats that were asked for.

use std::fs;

use primed_report::{Error, Event, ExitStatus};

use super::journal::Journal;
use crate::Check;

/// As in TLC, a run without a trace writes nothing.
pub fn write(check: &Check, journal: &Journal<'_>) {
    for (format, path) in &check.options.trace_files {
        let behaviour = journal.behaviour();
        if behaviour.states.is_empty() {
            return;
        }
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        let text = format.write(&behaviour, &name, check.spec.module_name());
        match path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(path, text)) {
            Ok(()) => journal.say(Event::TraceWritten { path: path.display().to_string() }),
            Err(error) => journal.fail(Error::Other {
                reason: format!("The trace cannot be written to {}: {error}", path.display()),
                status: ExitStatus::Other,
            }),
        }
    }
}
