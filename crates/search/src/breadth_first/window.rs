//! Expands many batches before it finishes any, so that one pass over the archive serves them all.
//!
//! The batches are then finished one by one. They are expanded as if beside other threads, so
//! whatever must happen in search order ends the window.

use std::ops::ControlFlow::{self, Continue};

use super::Search;
use super::expedition::Past;
use crate::Model;
use crate::chunk::Chunk;
use crate::queue::Queue;
use crate::storage::archive::BYTES_PER_DOUBT;

struct Batch {
    /// How many states it expands, and the most in one run.
    size: usize,
    grain: usize,
    /// How many of the window's chunks are its own.
    chunks: usize,
}

struct Window<W, E> {
    batches: Vec<Batch>,
    /// Of all batches, in order.
    chunks: Vec<Chunk<W, E>>,
}

impl<M: Model> Search<'_, '_, M> {
    /// Says whether it explored anything. If not, the next batch must be explored by itself.
    pub(super) fn explore_window(&mut self, queue: &mut Queue<M::Word>) -> ControlFlow<(), bool> {
        let ledger = &self.findings.ledger;
        let is_due = matches!(&self.findings.past, Past::Archive(archive) if !archive.is_empty())
            && !self.has_effects
            && self.tuning.batch_size(queue.len(), ledger.expanded, ledger.generated).min(self.throttle.most_parents)
                < queue.len();
        if !is_due {
            return Continue(false);
        }
        let is_shared = self.crew.muster();
        let Window { batches, mut chunks } = self.look_ahead(queue)?;
        if let Past::Archive(archive) = &self.findings.past {
            let struck = archive.strike(&mut chunks);
            self.attempt(struck)?;
        }
        let (mut chunks, working) = (chunks.into_iter(), std::mem::take(&mut self.chunks));
        for batch in &batches {
            (self.chunks, self.filled) = (chunks.by_ref().take(batch.chunks).collect(), batch.chunks);
            let expanded = self.findings.ledger.expanded;
            self.finish_settled_batch(&queue.front(0, expanded + 1, batch.size, batch.grain), is_shared)?;
            self.consume(queue, expanded, batch.size);
            self.spill_committed()?;
            self.report_progress()?;
        }
        (self.chunks, self.next_upkeep) = (working, 0);
        Continue(!batches.is_empty())
    }

    /// Expands and settles batches of this level until their share of memory is used.
    fn look_ahead(&mut self, queue: &mut Queue<M::Word>) -> ControlFlow<(), Window<M::Word, M::Error>> {
        let mut window = Window { batches: Vec::new(), chunks: Vec::new() };
        let share = self.findings.depot.as_ref().map_or(0, |depot| depot.shares.window);
        let (mut expanded, mut generated) = (self.findings.ledger.expanded, self.findings.ledger.generated);
        let (mut taken, mut bytes, width) = (0, 0, self.model.width());
        while taken < queue.len() {
            let size = self.tuning.batch_size(queue.len() - taken, expanded, generated).min(self.throttle.most_parents);
            let grain = self.pace.chunk_size(size, self.crew.size(), &self.tuning);
            self.load(queue, taken + size)?;
            let values = self.value_bytes();
            if !self.try_expand_together(&queue.front(taken, expanded + 1, size, grain)) {
                break;
            }
            let (first, filled) = (window.chunks.len(), std::mem::take(&mut self.filled));
            self.throttle.bytes = self.chunks[..filled].iter().map(Chunk::bytes).sum();
            self.throttle.learn(size, self.value_bytes() - values);
            window.chunks.resize_with(first + filled, Chunk::default);
            let keeps_seen = self.rules(false, 1).keeps_seen;
            let mut moves: Vec<_> = self.chunks.iter_mut().zip(&mut window.chunks[first..]).collect();

            self.crew.share(&mut moves, |_, _, (working, waiting)| {
                **waiting = working.condensed(width, keeps_seen);
                Continue(())
            });
            for chunk in &window.chunks[first..] {
                generated = generated.saturating_add(chunk.generated);
                bytes += chunk.bytes() + chunk.candidates.len() * BYTES_PER_DOUBT;
            }
            window.batches.push(Batch { size, grain, chunks: filled });
            taken += size;
            expanded += size as u64;
            bytes += size * width * size_of::<M::Word>();
            self.report_progress()?;
            let is_halted = window.chunks.last().is_some_and(|chunk| chunk.halt.is_some());
            if is_halted || bytes > share || self.findings.seen.is_full() || self.audience.wants_pause() {
                break;
            }
        }
        Continue(window)
    }
}
