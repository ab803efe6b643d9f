//! How much memory a search may use, and what it keeps on disk.

mod folder;
mod manifest;
mod memory;

use std::path::PathBuf;
use std::time::Duration;

pub use self::folder::WorkFolder;
pub(crate) use self::manifest::{Checkpoint, Ties};
pub use self::memory::{MemoryGauge, memory_limit};

/// Only a breadth-first search uses the disk. None of this changes its report.
#[derive(Clone, Debug, Default)]
pub struct Storage {
    /// In bytes. It is never more than a share of [`memory_limit`], which is also the default.
    pub memory: Option<usize>,
    /// Where to make the run's own folder, if it needs one. The default is the system's place for temporary files.
    pub folder: Option<PathBuf>,
    /// The most time between two checkpoints. Without it there are none.
    pub checkpoints: Option<Duration>,
    /// The folder of a checkpoint to go on from, or the folder that holds that one.
    pub recover: Option<PathBuf>,
}

impl Storage {
    /// The bytes that a search plans with.
    pub fn budget(&self) -> usize {
        self.memory.unwrap_or(usize::MAX).min(memory_limit() / 10 * 7)
    }

    /// A process that holds more must end, or the system may end it.
    pub fn ceiling(&self) -> usize {
        self.memory.map_or(usize::MAX, |memory| memory.saturating_add(memory / 10)).min(memory_limit() / 10 * 9)
    }

    /// Why a run that needs more memory than it may have is incomplete, and what to do.
    pub fn shortage(&self) -> String {
        let (most, remedy) = match self.memory.filter(|&memory| memory == self.budget()) {
            Some(memory) => (memory, "Allow more with --memory"),
            None => (self.ceiling(), "Run it where there is more"),
        };
        format!(
            "memory ran out at {} MiB, with what cannot go to disk. {remedy}, or make the model smaller.",
            most >> 20
        )
    }

    /// For each of so many checks that run side by side.
    #[must_use]
    pub fn divided(&self, checks: usize) -> Self {
        Self { memory: Some(self.budget() / checks.max(1)), ..self.clone() }
    }
}
