//! Saves a run's trace in the formats that were asked for.

use std::fs::{self, File};
use std::io::{BufWriter, Write};

use primed_report::{Behaviour, Error, Event, ExitStatus};

use super::journal::Journal;
use crate::Check;

/// As in TLC, a run without a trace writes nothing.
pub fn write(check: &Check, journal: &Journal<'_>) {
    for (format, path) in &check.options.trace_files {
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        let save = |behaviour: &Behaviour| {
            path.parent().map_or(Ok(()), fs::create_dir_all)?;
            let mut out = BufWriter::new(File::create(path)?);
            format.write(&mut out, behaviour, &name, check.spec.module_name())?;
            out.flush()
        };
        let Some(saved) = journal.with_behaviour(save) else { return };
        match saved {
            Ok(()) => journal.say(Event::TraceWritten { path: path.display().to_string() }),
            Err(error) => journal.fail(Error::Other {
                reason: format!("The trace cannot be written to {}: {error}", path.display()),
                status: ExitStatus::Other,
            }),
        }
    }
}
