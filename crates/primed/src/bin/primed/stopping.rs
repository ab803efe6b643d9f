//! Ends a run early, on Ctrl-C or at its time limit.
//!
//! The search is asked to stop between batches. One evaluation can outlast any patience, so after a grace period the
//! process ends by itself.

use std::ops::ControlFlow;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Duration;
use std::{process, thread};

use primed::{Counts, Diagnostic, Event, ExitStatus, Reporter, Sources};

use crate::terminal::Terminal;

const GRACE: Duration = Duration::from_secs(2);

/// A terminal whose run can be stopped from outside.
#[derive(Clone)]
pub struct Stoppable {
    terminal: Arc<Mutex<Terminal>>,
    reason: Arc<OnceLock<String>>,
}

impl Stoppable {
    pub fn new(terminal: Terminal, time_limit: Option<Duration>) -> Self {
        let stoppable = Self { terminal: Arc::new(Mutex::new(terminal)), reason: Arc::default() };
        let interrupted = stoppable.clone();
        // If the handler cannot be set, the signal ends the process, which is no pass either.
        let _ = ctrlc::set_handler(move || {
            if interrupted.reason.get().is_some() {
                process::exit(ExitStatus::Incomplete.code().into());
            }
            interrupted.stop_after(Duration::ZERO, "it was interrupted.".into());
        });
        if let Some(limit) = time_limit {
            stoppable.stop_after(limit, format!("the time limit of {limit:?} was reached."));
        }
        stoppable
    }

    pub fn terminal(&self) -> MutexGuard<'_, Terminal> {
        self.terminal.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn stop_after(&self, delay: Duration, reason: String) {
        let stoppable = self.clone();
        thread::spawn(move || {
            thread::sleep(delay);
            let reason = stoppable.reason.get_or_init(|| reason);
            thread::sleep(GRACE);
            // The lock is kept to the end, so that the run prints nothing more.
            let mut terminal = stoppable.terminal();
            if let Some(status) = terminal.abandon(reason) {
                process::exit(status.code().into());
            }
        });
    }
}

impl Reporter for Stoppable {
    fn event(&mut self, event: &Event) {
        self.terminal().event(event);
    }

    fn diagnostic(&mut self, diagnostic: &Diagnostic, sources: &Sources) {
        self.terminal().diagnostic(diagnostic, sources);
    }

    fn behaviour(&mut self, behaviour: &primed::Behaviour) {
        self.terminal().behaviour(behaviour);
    }

    fn progress(&mut self, counts: &Counts) -> ControlFlow<String> {
        self.terminal().progress(counts)?;
        self.reason.get().cloned().map_or(ControlFlow::Continue(()), ControlFlow::Break)
    }
}
