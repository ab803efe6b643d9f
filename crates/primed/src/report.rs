//! What a run found, and how to follow one as it goes.

use std::ops::ControlFlow;

use primed_report::{Behaviour, Counts, Error, Event, ExitStatus, Label, State, Warning};
use primed_syntax::{Diagnostic, Sources};

use crate::{Checked, Gap};

#[derive(Clone, Debug)]
pub struct Report {
    /// What TLC would exit with. Only [`ExitStatus::Success`] is a pass.
    pub status: ExitStatus,
    /// The violation or the error that ended the run.
    pub failure: Option<Error>,
    pub counts: Counts,
    /// A shortest behaviour that leads to the failure.
    pub trace: Vec<Step>,
    /// If the behaviour goes on for ever, the step of the trace that follows the last: the last itself, if it stutters.
    pub loop_to: Option<usize>,
    /// The trace with typed values. It also has the state of a failure in an initial state.
    pub behaviour: Behaviour,
    /// What a pass does not cover, or why the search is incomplete.
    pub caveats: Vec<String>,
    /// The folder of the checkpoint that an incomplete search has left.
    pub checkpoint: Option<std::path::PathBuf>,
    /// What was checked, if the search passed.
    pub checked: Option<Checked>,
    /// The findings about a pass, those of one kind together.
    pub gaps: Vec<Gap>,
    /// TLC's warnings, each once.
    pub warnings: Vec<Warning>,
    /// Errors and warnings about the source.
    pub diagnostics: Vec<Diagnostic>,
    /// The files that the diagnostics refer to.
    pub sources: Sources,
}

impl Default for Report {
    /// Of a run that has found nothing yet, and so is no pass.
    fn default() -> Self {
        Self {
            status: ExitStatus::Incomplete,
            failure: None,
            counts: Counts::default(),
            trace: Vec::new(),
            loop_to: None,
            behaviour: Behaviour::default(),
            caveats: Vec::new(),
            checkpoint: None,
            checked: None,
            gaps: Vec::new(),
            warnings: Vec::new(),
            diagnostics: Vec::new(),
            sources: Sources::default(),
        }
    }
}

/// A state of a trace, and what led to it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Step {
    pub label: Label,
    pub state: State,
}

/// A state that a search has generated, and how.
#[derive(Clone, Copy, Debug)]
pub struct Transition<'a> {
    /// The number of the state before, unless this one is initial. New states count from 1.
    pub from: Option<u64>,
    pub action: Option<&'a str>,
    pub fingerprint: u64,
    pub is_new: bool,
}

/// Follows a run. `()` ignores it.
pub trait Reporter: Send {
    /// What TLC would print: see [`Printer`](crate::Printer).
    fn event(&mut self, _event: &Event) {}

    /// See [`render`](crate::render).
    fn diagnostic(&mut self, _diagnostic: &Diagnostic, _sources: &Sources) {}

    /// The trace of the first failure, after its events and before the diagnostic that explains it.
    fn behaviour(&mut self, _behaviour: &Behaviour) {}

    /// Where the search will put what it keeps on disk. Whoever ends the process early should close it.
    fn work_folder(&mut self, _folder: &crate::WorkFolder) {}

    /// Whether to be told of every [transition](Reporter::transition) of a search, which slows it.
    fn follows_transitions(&self) -> bool {
        false
    }

    /// Called in search order. Breaking leaves the search incomplete, for the given reason.
    fn transition(&mut self, _transition: Transition<'_>) -> ControlFlow<String> {
        ControlFlow::Continue(())
    }

    /// Called several times a second during a long search. Breaking leaves the search incomplete, for the given reason.
    fn progress(&mut self, _counts: &Counts) -> ControlFlow<String> {
        ControlFlow::Continue(())
    }
}

impl Reporter for () {}
