//! What simulation, depth-first search, coverage and checkpoints add to a run's output.

use crate::message::{Message, Severity};
use crate::text::workers_on_cores;
use crate::{Location, Style, Timestamp};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ModeEvent {
    /// In place of [`Event::Mode`](crate::Event::Mode).
    Simulation {
        seed: i64,
        workers: usize,
        cores: usize,
    },
    /// In place of [`Event::Mode`](crate::Event::Mode).
    DepthFirst,
    SimulationProgress {
        generated: u64,
        behaviours: u64,
        at: Timestamp,
    },
    SimulationTotals {
        generated: u64,
        seed: i64,
        aril: u64,
    },
    LevelStarted {
        level: u32,
        generated: u64,
        distinct: u64,
    },
    DeepeningTotals {
        generated: u64,
        distinct: u64,
    },
    Coverage {
        initial: Option<Covered>,
        actions: Vec<Covered>,
        at: Timestamp,
    },
    CheckpointStarted {
        folder: String,
    },
    /// It is safely on the disk.
    CheckpointDone {
        at: Timestamp,
    },
    RecoveryStarted {
        folder: String,
    },
    RecoveryDone {
        distinct: u64,
        queued: u64,
    },
}

/// The states that the initial predicate, or all instances of one action, produced.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Covered {
    pub name: String,
    /// Of the name in its definition.
    pub location: Location,
    /// Where the action is, if it is only a part of that definition.
    pub part: Option<Location>,
    pub distinct: u64,
    pub generated: u64,
}

impl ModeEvent {
    pub(crate) fn messages(&self, style: &Style) -> Vec<Message> {
        let (code, text) = match *self {
            Self::Simulation { seed, workers, cores } => {
                (2188, format!("Running Random Simulation with seed {seed} with {}.", workers_on_cores(workers, cores)))
            }
            Self::DepthFirst => (2187, "Running depth-first search Model-Checking with 1 worker.".into()),
            Self::SimulationProgress { generated, behaviours, at } if style.is_tool => {
                let unknown = "-1 distinct states found, -1 states left on queue";
                (2209, format!("Progress({behaviours}) at {at}: {generated} states generated, {unknown}."))
            }
            Self::SimulationProgress { generated, behaviours, .. } => {
                (2209, format!("Progress: {generated} states checked, {behaviours} traces generated."))
            }
            Self::SimulationTotals { generated, seed, aril } => (
                2210,
                format!("The number of states generated: {generated}\nSimulation using seed {seed} and aril {aril}"),
            ),
            Self::LevelStarted { level, generated, distinct } => (
                2205,
                format!("Starting level {level}: {generated} states generated, {distinct} distinct states found."),
            ),
            Self::DeepeningTotals { generated, distinct } => {
                (2204, format!("{generated} states generated, {distinct} distinct states found."))
            }
            Self::CheckpointStarted { ref folder } => (2195, format!("Checkpointing of run {folder}")),
            Self::CheckpointDone { at } => (2196, format!("Checkpointing completed at ({at})")),
            Self::RecoveryStarted { ref folder } => (2197, format!("Starting recovery from checkpoint {folder}")),
            Self::RecoveryDone { distinct, queued } => {
                (2198, format!("Recovery completed. {distinct} states examined. {queued} states on queue."))
            }
            Self::Coverage { ref initial, ref actions, at } => {
                let heading = Severity::Plain.message(2201, format!("The coverage statistics at {at}"));
                let lines = initial.iter().map(|it| it.message(2773)).chain(actions.iter().map(|it| it.message(2772)));
                let ending = Severity::Plain.message(2202, "End of statistics.");
                return [heading].into_iter().chain(lines).chain([ending]).collect();
            }
        };
        vec![Severity::Plain.message(code, text)]
    }
}

impl Covered {
    fn message(&self, code: u16) -> Message {
        let Self { name, location, part, distinct, generated } = self;
        let part = part.as_ref().map_or(String::new(), |Location { line, column, end_line, end_column, .. }| {
            format!(" ({line} {column} {end_line} {end_column})")
        });
        Severity::Plain.message(code, format!("<{name} {location}{part}>: {distinct}:{generated}"))
    }
}
