//! Ends a run early: on Ctrl-C or SIGTERM, at its time limit, or before it runs out of memory.
//!
//! The search is asked to stop between batches. One evaluation can outlast any patience and any memory, so a thread
//! watches the run, and ends the process if it must. The last checkpoint then stands.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::{Duration, Instant};
use std::{process, thread};

use primed::{Counts, Diagnostic, Event, ExitStatus, MemoryGauge, Reporter, Sources, Storage, WorkFolder};
use signal_hook::consts::{SIGINT, SIGTERM};

use crate::allocator;
use crate::terminal::{Terminal, complain};

const TICK: Duration = Duration::from_millis(20);
/// A signal ends the run within a second.
const GRACE_AFTER_SIGNAL: Duration = Duration::from_millis(700);
const GRACE_AFTER_LIMIT: Duration = Duration::from_secs(2);

/// A terminal whose run can be stopped from outside.
#[derive(Clone)]
pub struct Stoppable {
    terminal: Arc<Mutex<Terminal>>,
    /// Why the run must stop, and when it is given up on.
    order: Arc<OnceLock<(String, Instant)>>,
    folder: Arc<OnceLock<WorkFolder>>,
}

impl Stoppable {
    pub fn new(terminal: Terminal, time_limit: Option<Duration>, storage: &Storage) -> Self {
        let stoppable =
            Self { terminal: Arc::new(Mutex::new(terminal)), order: Arc::default(), folder: Arc::default() };
        let (watcher, storage, is_signalled) = (stoppable.clone(), storage.clone(), Arc::new(AtomicBool::new(false)));
        let flag = is_signalled.clone();
        // Without the thread or a handler, a signal ends the process, which is no pass either.
        if thread::Builder::new().spawn(move || watcher.watch(&flag, time_limit, &storage)).is_ok() {
            for signal in [SIGINT, SIGTERM].into_iter().chain(hang_up()) {
                let _ = signal_hook::flag::register(signal, is_signalled.clone());
            }
        }
        stoppable
    }

    pub fn terminal(&self) -> MutexGuard<'_, Terminal> {
        self.terminal.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn watch(&self, is_signalled: &AtomicBool, time_limit: Option<Duration>, storage: &Storage) {
        let (start, mut gauge) = (Instant::now(), std::cell::LazyCell::new(MemoryGauge::default));
        let mut last_resort = None;
        loop {
            thread::sleep(TICK);
            let now = Instant::now();
            if is_signalled.load(Relaxed) {
                self.order.get_or_init(|| ("it was interrupted.".into(), now + GRACE_AFTER_SIGNAL));
                last_resort.get_or_insert_with(|| thread::spawn(exit_regardless));
            } else if let Some(limit) = time_limit.filter(|&limit| now - start >= limit) {
                self.order
                    .get_or_init(|| (format!("the time limit of {limit:?} was reached."), now + GRACE_AFTER_LIMIT));
            }
            if allocator::has_failed() || gauge.is_over(storage.ceiling()) {
                self.abandon(&storage.shortage());
            } else if let Some((reason, _)) = self.order.get().filter(|order| now >= order.1) {
                self.abandon(reason);
            }
        }
    }

    /// Returns only if the search is over already.
    fn abandon(&self, reason: &str) {
        // The lock is kept to the end, so that the run prints nothing more.
        let mut terminal = self.terminal();
        if let Some(status) = terminal.abandon(reason, || self.folder.get().and_then(WorkFolder::seal)) {
            self.folder.get().map(WorkFolder::close);
            process::exit(status.code().into());
        }
    }
}

/// Only while there is a terminal to lose: `nohup` leaves none, and wants the signal ignored.
fn hang_up() -> Option<std::ffi::c_int> {
    #[cfg(unix)]
    if std::io::IsTerminal::is_terminal(&std::io::stderr()) {
        return Some(signal_hook::consts::SIGHUP);
    }
    None
}

/// For the commands that have no counts to give.
pub fn guard_memory() {
    let _ = thread::Builder::new().spawn(|| {
        thread::sleep(TICK);
        let (storage, mut gauge) = (Storage::default(), MemoryGauge::default());
        while !gauge.is_over(storage.ceiling()) {
            thread::sleep(5 * TICK);
        }
        complain(&format!("Error: {}\n", storage.shortage()));
        process::exit(ExitStatus::Incomplete.code().into());
    });
}

/// Output that nobody reads can block any thread that prints.
fn exit_regardless() {
    thread::sleep(4 * GRACE_AFTER_SIGNAL);
    process::exit(ExitStatus::Incomplete.code().into());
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

    fn work_folder(&mut self, folder: &WorkFolder) {
        self.folder.get_or_init(|| folder.clone());
    }

    fn progress(&mut self, counts: &Counts) -> ControlFlow<String> {
        self.terminal().progress(counts)?;
        self.order.get().map_or(ControlFlow::Continue(()), |order| ControlFlow::Break(order.0.clone()))
    }
}
