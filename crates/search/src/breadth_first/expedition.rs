//! All that a breadth-first search has found, apart from the model that found it.

use std::io;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Search;
use crate::ledger::{Ledger, SavedLedger};
use crate::liveness::{Chart, SavedChart};
use crate::pace::Tuning;
use crate::queue::{Queue, SavedQueue};
use crate::seen::Seen;
use crate::storage::Depot;
use crate::storage::archive::{Archive, SavedArchive};
use crate::{Audience, Counts, Model, Options, Outcome, Packer, Shares, Shelf, Shortage, Verdict};

/// A breadth-first search that keeps within a budget of memory, and that can pause.
///
/// Its outcome is that of [`search`](crate::search), whatever the budget and wherever it pauses. In a pause it can be
/// [saved](Expedition::save), or [made ready](Expedition::leave_model) for a new model of the same spec.
pub struct Expedition<W> {
    pub(super) findings: Findings<W>,
    pub(super) queue: Queue<W>,
    pub(crate) tuning: Tuning,
}

/// What the search works on, apart from the queue that it takes its batches from.
pub(super) struct Findings<W> {
    /// Without one, all stays in memory.
    pub depot: Option<Arc<Depot>>,
    pub ledger: Ledger<W>,
    pub seen: Seen,
    pub past: Past,
    /// While a search runs, its liveness check has this.
    pub chart: Option<Chart>,
    pub has_initial_states: bool,
}

/// Where the fingerprints are that the seen set no longer holds.
pub(super) enum Past {
    /// It holds them all.
    Nowhere,
    Archive(Archive),
    /// The chart numbers every state.
    Chart,
}

/// How a stretch of an [`Expedition`] ended.
pub enum Leg<W, E> {
    /// At the audience's wish. It can advance again.
    Paused,
    /// It is incomplete, and can no longer advance, but can be saved.
    Stopped(Outcome<W, E>, Option<Shortage>),
    /// With a shortage, it is incomplete.
    Over(Outcome<W, E>, Option<Shortage>),
}

/// An [`Expedition`], as counters and parcels.
#[derive(Serialize, Deserialize)]
pub struct Snapshot {
    ledger: SavedLedger,
    queue: SavedQueue,
    archive: SavedArchive,
    chart: Option<SavedChart>,
}

impl<W: Copy + Eq + Send + Sync> Expedition<W> {
    pub fn new(model: &impl Model<Word = W>, options: &Options, shelf: Arc<dyn Shelf>, budget: usize) -> Self {
        let (has_graph, threads) = (options.keeps_graph(model), options.threads(model));
        let depot = Arc::new(Depot::new(shelf, Shares::new(budget, has_graph), threads));
        let past = if has_graph { Past::Nowhere } else { Past::Archive(Archive::new(depot.clone())) };
        Self::with(model, Seen::within(threads, depot.shares.seen), past, Some(depot))
    }

    pub(crate) fn in_memory(model: &impl Model<Word = W>, options: &Options) -> Self {
        Self::with(model, Seen::for_workers(options.threads(model)), Past::Nowhere, None)
    }

    fn with(model: &impl Model<Word = W>, seen: Seen, past: Past, depot: Option<Arc<Depot>>) -> Self {
        let (ledger, queue) = (Ledger::new(model.width(), depot.clone()), Queue::new(model.width()));
        let findings = Findings { depot, ledger, seen, past, chart: None, has_initial_states: false };
        Self { findings, queue, tuning: Tuning::default() }
    }

    pub fn counts(&self) -> Counts {
        self.findings.ledger.counts()
    }

    /// Of a search that has paused, and is not to go on.
    pub fn outcome_so_far<E>(&self) -> Outcome<W, E> {
        Outcome::new(Verdict::Incomplete, self.counts(), self.findings.ledger.coverage.clone())
    }

    /// Searches until the end, or until the audience [wants a pause](Audience::wants_pause).
    ///
    /// # Panics
    /// If a worker does, on any thread.
    pub fn advance<M: Model<Word = W>>(
        self,
        model: &M,
        packer: &dyn Packer<W>,
        options: &Options,
        audience: &mut dyn Audience<W, M::Error>,
    ) -> (Self, Leg<W, M::Error>) {
        Search::run(model, Some(packer), options, self, audience)
    }

    /// Without a packer there is no pause.
    pub(crate) fn finish<M: Model<Word = W>>(
        self,
        model: &M,
        options: &Options,
        audience: &mut dyn Audience<W, M::Error>,
    ) -> Outcome<W, M::Error> {
        match Search::run(model, None, options, self, audience).1 {
            Leg::Stopped(outcome, _) | Leg::Over(outcome, _) => outcome,
            Leg::Paused => unreachable!("only a search with a packer pauses"),
        }
    }

    fn depot(&self) -> Arc<Depot> {
        self.findings.depot.clone().expect("only a search with a shelf is handed out")
    }

    /// Shelves the queue, after which nothing refers to the model's memory.
    pub fn leave_model(&mut self, packer: &dyn Packer<W>) -> io::Result<()> {
        let depot = self.depot();
        self.queue.shelve(&depot, packer)?;
        self.findings.ledger.next_level.shelve(&depot, packer)
    }

    /// Leaves on the shelf just the parcels that the snapshot names. If it fails, the search is none the worse.
    pub fn save(&mut self, packer: &dyn Packer<W>) -> io::Result<Snapshot> {
        self.leave_model(packer)?;
        let Findings { ledger, seen, past, chart, .. } = &mut self.findings;
        Ok(Snapshot {
            ledger: ledger.save()?,
            queue: self.queue.save(),
            archive: if let Past::Archive(archive) = past { archive.save(seen)? } else { SavedArchive::default() },
            chart: chart.as_mut().map(Chart::save).transpose()?,
        })
    }

    /// Takes a new expedition to where an earlier one stood. The budget and the number of workers may differ.
    pub fn restore(&mut self, saved: &Snapshot) -> io::Result<()> {
        let (depot, findings) = (self.depot(), &mut self.findings);
        findings.ledger.restore(&depot, &saved.ledger)?;
        self.queue.restore(&saved.queue);
        findings.chart = saved.chart.as_ref().map(|chart| Chart::restore(&depot, chart)).transpose()?;
        findings.past = match findings.chart {
            Some(_) => Past::Chart,
            None => Past::Archive(Archive::restore(&depot, &saved.archive, &mut findings.seen)?),
        };
        findings.has_initial_states = true;
        Ok(())
    }
}
