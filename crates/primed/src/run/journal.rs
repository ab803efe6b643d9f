//! Passes events to the reporter, and keeps what the report needs of them.

use std::ops::ControlFlow;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use primed_report::{Behaviour, Counts, Error, Event, ExitStatus, Timestamp};
use primed_syntax::{Diagnostic, Sources};
use web_time::Instant;

use super::inputs::Inputs;
use crate::{Checked, Gap, Report, Reporter, Step, Transition};

pub struct Journal<'r> {
    /// Evaluation speaks from whichever thread it is on.
    inner: Mutex<Inner<'r>>,
    /// The codes of the warnings that count as errors.
    escalated: Vec<u16>,
    start: Instant,
    pub inputs: Inputs,
}

struct Inner<'r> {
    reporter: &'r mut dyn Reporter,
    report: Report,
    /// Whether the report has the trace of its failure, so that any more are of later ones.
    has_trace: bool,
    /// Whether a warning was an error, so that the search must stop and cannot pass.
    is_halted: bool,
    is_muted: bool,
}

impl<'r> Journal<'r> {
    pub fn new(reporter: &'r mut dyn Reporter, escalated: &[u16]) -> Self {
        let inner = Mutex::new(Inner {
            reporter,
            report: Report::default(),
            has_trace: false,
            is_halted: false,
            is_muted: false,
        });
        Self { inner, escalated: escalated.to_vec(), start: Instant::now(), inputs: Inputs::default() }
    }

    fn lock(&self) -> MutexGuard<'_, Inner<'r>> {
        self.inner.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn say(&self, event: Event) {
        let Inner { reporter, report, has_trace, is_halted, is_muted: false } = &mut *self.lock() else { return };
        let event = match event {
            Event::Warning(warning) if self.escalated.contains(&warning.coded_text().0) => {
                *is_halted = true;
                Event::Error(Error::Escalated(warning.into()))
            }
            Event::Incomplete { .. } if *is_halted => return,
            event => event,
        };
        reporter.event(&event);
        match event {
            Event::Warning(warning) if !report.warnings.contains(&warning) => report.warnings.push(warning),
            Event::Caveat { text } | Event::Incomplete { reason: text } => report.caveats.push(text),
            Event::Error(error) if report.failure.is_none() => {
                (report.status, report.failure) = (error.exit_status(), Some(error))
            }
            Event::Stuttering { .. } | Event::BackToState { .. } | Event::TraceState { .. } if *has_trace => {}
            Event::Stuttering { number } => report.loop_to = Some(number - 2),
            Event::BackToState { number, .. } => report.loop_to = Some(number - 1),
            Event::TraceState { label, state, .. } => report.trace.push(Step { label, state }),
            _ => {}
        }
    }

    /// The exploration is complete. Says whether the run is a pass, which it is not after any violation.
    pub fn pass(&self) -> bool {
        let report = &mut self.lock().report;
        if report.failure.is_none() {
            report.status = ExitStatus::Success;
        }
        report.failure.is_none()
    }

    /// The run goes on after a violation. The report keeps the first, unless it is forgiven.
    pub fn go_on(&self, is_forgiven: bool) {
        let Inner { report, has_trace, .. } = &mut *self.lock();
        *has_trace = !is_forgiven;
        if is_forgiven {
            (report.status, report.failure, report.trace) = (ExitStatus::Incomplete, None, Vec::new());
            report.behaviour = Behaviour::default();
        }
    }

    pub fn count(&self, counts: Counts) {
        self.lock().report.counts = counts;
    }

    /// Adds to the behaviour of the first failure.
    pub fn record(&self, add: impl FnOnce(&mut Behaviour)) {
        let inner = &mut *self.lock();
        if !inner.has_trace {
            add(&mut inner.report.behaviour);
        }
    }

    /// `None` if there is no trace.
    pub fn with_behaviour<T>(&self, look: impl FnOnce(&Behaviour) -> T) -> Option<T> {
        Some(&self.lock().report.behaviour).filter(|behaviour| !behaviour.states.is_empty()).map(look)
    }

    /// Whether the report has the trace of an earlier failure.
    pub fn has_trace(&self) -> bool {
        self.lock().has_trace
    }

    pub fn show_behaviour(&self) {
        let Inner { reporter, report, .. } = &mut *self.lock();
        reporter.behaviour(&report.behaviour);
    }

    /// Drops all that is said, for work that is being done again.
    pub fn set_muted(&self, is_muted: bool) {
        self.lock().is_muted = is_muted;
    }

    /// Ends a run whose search cannot say how far it came.
    pub fn abandon(&self, reason: String) {
        let counts = {
            let report = &mut self.lock().report;
            report.status = report.failure.as_ref().map_or(ExitStatus::Incomplete, Error::exit_status);
            report.counts
        };
        [Event::Incomplete { reason }, Event::Totals { counts }].into_iter().for_each(|event| self.say(event));
    }

    pub fn failed_status(&self) -> Option<ExitStatus> {
        self.lock().report.failure.as_ref().map(Error::exit_status)
    }

    pub fn work_folder(&self, folder: &crate::WorkFolder) {
        self.lock().reporter.work_folder(folder);
    }

    pub fn leave_checkpoint(&self, folder: Option<std::path::PathBuf>) {
        self.lock().report.checkpoint = folder;
    }

    pub fn is_halted(&self) -> bool {
        self.lock().is_halted
    }

    pub fn fail(&self, error: Error) {
        self.say(Event::Error(error));
    }

    pub fn diagnose(&self, diagnostic: Diagnostic, sources: &Sources) {
        let Inner { reporter, report, is_muted: false, .. } = &mut *self.lock() else { return };
        reporter.diagnostic(&diagnostic, sources);
        report.diagnostics.push(diagnostic);
    }

    pub fn has_diagnosed(&self, is_it: impl Fn(&Diagnostic) -> bool) -> bool {
        self.lock().report.diagnostics.iter().any(is_it)
    }

    pub fn cover(&self, checked: Checked, gaps: Vec<Gap>) {
        let report = &mut self.lock().report;
        report.checked = Some(checked);
        report.gaps.extend(gaps);
    }

    pub fn find(&self, gaps: impl Iterator<Item = Gap>) {
        self.lock().report.gaps.extend(gaps);
    }

    pub fn finding_count(&self) -> usize {
        self.lock().report.finding_count()
    }

    pub fn has_passed(&self) -> bool {
        self.lock().report.status == ExitStatus::Success
    }

    pub fn progress(&self, counts: &Counts) -> ControlFlow<String> {
        let inner = &mut *self.lock();
        inner.report.counts = *counts;
        if inner.is_halted { ControlFlow::Break(String::new()) } else { inner.reporter.progress(counts) }
    }

    pub fn follows_transitions(&self) -> bool {
        self.lock().reporter.follows_transitions()
    }

    pub fn transition(&self, transition: Transition<'_>) -> ControlFlow<String> {
        self.lock().reporter.transition(transition)
    }

    pub fn elapsed(&self) -> Duration {
        self.start.elapsed()
    }

    pub fn finish(self, sources: Sources) -> Report {
        self.say(Event::Finished { elapsed: self.elapsed(), at: timestamp() });
        Report { sources, ..self.inner.into_inner().unwrap_or_else(PoisonError::into_inner).report }
    }
}

pub fn timestamp() -> Timestamp {
    let now = jiff::Zoned::now();
    let [month, day, hour, minute, second] =
        [now.month(), now.day(), now.hour(), now.minute(), now.second()].map(i8::unsigned_abs);
    Timestamp { year: now.year().unsigned_abs(), month, day, hour, minute, second }
}

/// A diagnostic as a sentence, and a line that says where.
pub fn located(diagnostic: &Diagnostic, sources: &Sources) -> String {
    let mut letters = diagnostic.message.chars();
    let sentence: String =
        letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).chain(['.']).collect();
    let Some(span) = diagnostic.span.map(|span| sources.origin(span)) else { return sentence };
    let position = sources.position(span.file, span.start);
    format!("{sentence}\nAt line {}, column {} of {}.", position.line, position.column, sources.file(span.file).name)
}
