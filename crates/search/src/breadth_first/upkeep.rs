//! Moves each part of the search between memory and the shelf, as its share requires.

use std::io;
use std::ops::ControlFlow::{self, Break, Continue};

use super::expedition::Past;
use super::{Cut, Search};
use crate::queue::Queue;
use crate::{Model, Shortage};

impl<M: Model> Search<'_, '_, M> {
    pub(super) fn attempt(&mut self, result: io::Result<()>) -> ControlFlow<()> {
        let Err(error) = result else { return Continue(()) };
        (self.cut, self.shortage) = (Cut::Final, Some(Shortage::Shelf(error)));
        Break(())
    }

    /// No chunk may await review.
    #[inline]
    pub(super) fn keep_up(&mut self) -> ControlFlow<()> {
        if self.findings.ledger.generated < self.next_upkeep {
            return Continue(());
        }
        self.spill_committed()?;
        let emptied = self.empty_full_tables();
        self.attempt(emptied)
    }

    /// All but the seen set, which may hold states that are not committed yet.
    pub(super) fn spill_committed(&mut self) -> ControlFlow<()> {
        let spilled = self.spill();
        self.attempt(spilled)
    }

    fn spill(&mut self) -> io::Result<()> {
        let findings = &mut self.findings;
        let (Some(depot), Some(packer)) = (&findings.depot, self.packer) else { return Ok(()) };
        self.next_upkeep = findings.ledger.generated.saturating_add(depot.shares.states_per_look());
        if findings.ledger.next_level.resident_bytes() > depot.shares.level {
            findings.ledger.next_level.shelve(depot, packer)?;
        }
        findings.ledger.trail.spill_over(depot.shares.trail)?;
        if let Past::Archive(archive) = &mut findings.past {
            archive.spill_log()?;
        }
        self.liveness.iter_mut().try_for_each(|liveness| liveness.chart.spill())?;
        depot.take_failure()
    }

    fn empty_full_tables(&mut self) -> io::Result<()> {
        match &mut self.findings.past {
            _ if !self.findings.seen.is_full() => {}
            Past::Archive(archive) => archive.absorb(&mut self.findings.seen)?,
            past => {
                *past = Past::Chart;
                self.findings.seen.clear();
            }
        }
        Ok(())
    }

    /// Makes sure that the first so many states of the queue are in memory.
    #[inline]
    pub(super) fn load(&mut self, queue: &mut Queue<M::Word>, count: usize) -> ControlFlow<()> {
        let (Some(depot), Some(packer)) = (&self.findings.depot, self.packer) else { return Continue(()) };
        let loaded = queue.load(count, depot, packer);
        self.attempt(loaded)
    }

    /// Finds the new candidates of the filled chunks that are only new to the seen set's tables.
    #[inline]
    pub(super) fn consult_past(&mut self) -> ControlFlow<()> {
        let chunks = &mut self.chunks[..self.filled];
        match (&self.findings.past, &self.liveness) {
            (Past::Archive(archive), _) if !archive.is_empty() => {
                chunks.iter_mut().for_each(|chunk| chunk.learn_fates());
                let struck = archive.strike(chunks);
                return self.attempt(struck);
            }
            (Past::Chart, Some(liveness)) => chunks.iter_mut().for_each(|chunk| liveness.chart.strike(chunk)),
            _ => {}
        }
        Continue(())
    }
}
