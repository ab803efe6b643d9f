//! Takes one batch through the phases that the crate's header describes.

use std::ops::ControlFlow::{self, Break, Continue};

use super::Search;
use super::expedition::Past;
use crate::checks::{Checks, Fate};
use crate::chunk::{Candidate, Chunk, Halt, settle};
use crate::coverage::{Origin, Recount};
use crate::expand::{Collector, Host, Rules};
use crate::liveness::Plan;
use crate::queue::{Parents, Queue};
use crate::replay::Replay;
use crate::review::Review;
use crate::seen::Seen;
use crate::trail::StateId;
use crate::{Arrival, Event, Fault, Interest, Model, Worker};

type Runs<'q, M> = [Parents<'q, <M as Model>::Word>];

impl<'o, M: Model> Search<'_, 'o, M> {
    fn plan(&self) -> Option<&'o Plan<'o>> {
        self.liveness.as_ref().map(|liveness| liveness.plan)
    }

    /// Explores the next batch, or as much of it as fits in memory.
    pub(super) fn explore_batch(&mut self, queue: &mut Queue<M::Word>) -> ControlFlow<()> {
        let ledger = &mut self.findings.ledger;
        let expanded = ledger.expanded;
        if ledger.is_between_batches() {
            // No effect may follow a state that completes a finite counterexample, or that ends the search.
            let size =
                if self.has_effects { 1 } else { self.tuning.batch_size(queue.len(), expanded, ledger.generated) };
            ledger.batch_end = expanded + size as u64;
        }
        let size = ((ledger.batch_end - expanded) as usize).min(self.throttle.most_parents);
        self.load(queue, size)?;
        let values = self.value_bytes();
        self.paced(size, |search, is_shared| {
            let grain = if is_shared { search.pace.chunk_size(size, search.crew.size(), &search.tuning) } else { size };
            let runs = queue.front(0, expanded + 1, size, grain);
            let is_expanded = is_shared && search.try_expand_together(&runs);
            if !is_expanded {
                search.expand_alone(&runs)?;
            }
            search.finish_batch(&runs, is_shared)
        })?;
        self.throttle.learn(size, self.value_bytes() - values);
        self.consume(queue, expanded, size);
        Continue(())
    }

    pub(super) fn value_bytes(&self) -> usize {
        self.packer.map_or(0, |packer| packer.bytes_used())
    }

    /// Tells `work` whether to share a batch of so many states between threads.
    fn paced(&mut self, states: usize, work: impl FnOnce(&mut Self, bool) -> ControlFlow<()>) -> ControlFlow<()> {
        if self.crew.size() == 1 {
            return work(self, false);
        }
        if self.pace.is_worth_sharing(states, &self.tuning) && self.crew.muster() {
            self.pace.record_shared();
            return work(self, true);
        }
        let start = self.audience.now();
        work(self, false)?;
        self.pace.record_alone(states, start, self.audience.now());
        Continue(())
    }

    pub(super) fn rules(&self, is_initial: bool, chunks: usize) -> Rules {
        let candidate_bytes = size_of::<Candidate>() + self.model.width() * size_of::<M::Word>();
        let burst = if is_initial { self.tuning.initial_chunk } else { self.tuning.burst };
        Rules {
            width: self.model.width(),
            check_deadlock: self.check_deadlock,
            counts_by_action: self.counts_by_action,
            keeps_seen: self.model.checks_seen_states()
                || !is_initial && (self.model.checks_steps() || self.interest == Interest::Steps),
            burst: if self.has_effects { 1 } else { burst },
            most_candidates: self.throttle.most_candidates(candidate_bytes, chunks),
            level: self.findings.ledger.level,
        }
    }

    fn make_chunks(&mut self, count: usize) {
        if self.chunks.len() < count {
            self.chunks.resize_with(count, Chunk::default);
        }
    }

    /// Expands and settles a batch on this thread.
    pub(super) fn expand_alone(&mut self, runs: &Runs<M>) -> ControlFlow<()> {
        let mut kit = self.crew.lend();
        let mut flow = Continue(());
        for (run, &parents) in runs.iter().enumerate() {
            self.make_chunks(self.filled + 1);
            let mut chunk = std::mem::take(&mut self.chunks[self.filled]);
            chunk.reset(run);
            let (rules, plan) = (self.rules(parents.is_root(), runs.len()), self.plan());
            let host = Alone { search: self, runs };
            let collector = Collector::new(rules, host, &mut kit.tray, &mut chunk);
            flow = collector.expand(&mut kit.worker, parents, &mut kit.recorder, plan);
            let is_halted = chunk.halt.is_some();
            self.file(&mut chunk);
            if is_halted || flow.is_break() {
                break;
            }
        }
        self.crew.take_back(kit);
        flow
    }

    /// Lines a settled chunk up for review, and leaves an empty one in its place.
    fn file(&mut self, chunk: &mut Chunk<M::Word, M::Error>) {
        let run = chunk.run;
        self.make_chunks(self.filled + 1);
        std::mem::swap(chunk, &mut self.chunks[self.filled]);
        self.filled += 1;
        chunk.reset(run);
    }

    /// Expands and settles a batch on all threads. Has no effect, and returns false, if it must be expanded in order:
    /// because the model says so, or because one state has too many successors to hold unchecked.
    pub(super) fn try_expand_together(&mut self, runs: &Runs<M>) -> bool {
        self.make_chunks(runs.len());
        let (rules, plan, seen) = (self.rules(false, runs.len()), self.plan(), &self.findings.seen);
        let first_break = self.crew.share(&mut self.chunks[..runs.len()], |seat, run, chunk| {
            let kit = seat.kit();
            chunk.reset(run);
            let collector = Collector::new(rules, seen, &mut kit.tray, chunk);
            collector.expand(&mut kit.worker, runs[run], &mut kit.recorder, plan)?;
            chunk.stake_claims(seen.shards.len());
            if chunk.halt.is_some() { Break(()) } else { Continue(()) }
        });
        if first_break.is_some_and(|run| self.chunks[run].halt.as_ref().is_none_or(|halt| self.needs_order(halt))) {
            self.crew.forget_recent();
            return false;
        }
        self.filled = first_break.map_or(runs.len(), |run| run + 1);
        let claims: Vec<_> = self.chunks[..self.filled].iter().map(|chunk| &chunk.claims).collect();
        self.crew.share(&mut self.findings.seen.shards, |_, index, shard| {
            settle(&claims, index, shard);
            Continue(())
        });
        true
    }

    fn needs_order(&self, halt: &Halt<M::Error>) -> bool {
        matches!(&halt.fault, Fault::Error { error, .. } if self.model.needs_order(error))
    }

    /// Reviews and commits the filled chunks.
    fn finish_batch(&mut self, runs: &Runs<M>, is_shared: bool) -> ControlFlow<()> {
        self.throttle.bytes += self.chunks[..self.filled].iter().map(Chunk::bytes).sum::<usize>();
        self.consult_past()?;
        self.finish_settled_batch(runs, is_shared)
    }

    /// Likewise, once it is known for certain which of their states are new.
    pub(super) fn finish_settled_batch(&mut self, runs: &Runs<M>, is_shared: bool) -> ControlFlow<()> {
        let filled = std::mem::take(&mut self.filled);
        let position = self.has_effects.then(|| self.findings.ledger.position());
        let checks = Checks {
            model: self.model,
            position,
            continues: self.continues,
            level: self.findings.ledger.level,
            occasion: 0,
        };
        let review = Review { checks, runs, last_family: self.findings.ledger.last_family };
        let mut reviewed = 0;
        if is_shared {
            let chunks = &mut self.chunks[..filled];
            let first_break = self.crew.share(chunks, |seat, _, chunk| review.run(&mut seat.kit().worker, chunk));
            let needs_order =
                |&index: &usize| self.chunks[index].harvest.halt.iter().any(|halt| self.needs_order(halt));
            reviewed = first_break.filter(needs_order).unwrap_or(filled);
        }
        let (generated, mut committed) = (self.findings.ledger.generated, 0);
        let mut flow = Continue(());
        while committed < filled && flow.is_continue() {
            if committed >= reviewed {
                // The commit meets the same fault.
                let _ = review.run(&mut self.crew.lead.kit().worker, &mut self.chunks[committed]);
            }
            flow = self.commit(committed, runs[self.chunks[committed].run]);
            committed += 1;
        }
        self.extend_graph(committed, generated, is_shared)?;
        flow
    }

    /// Adds a reviewed chunk to the ledger, and shows it to the audience.
    fn commit(&mut self, index: usize, parents: Parents<M::Word>) -> ControlFlow<()> {
        let (chunk, worker) = (&mut self.chunks[index], &mut self.crew.lead.kit().worker);
        let culprit = chunk.harvest.halt.as_ref().and_then(|halt| halt.candidate);
        if let Some(culprit) = culprit.filter(|_| self.counts_by_action && !self.has_effects) {
            recount(worker, chunk, parents, culprit);
        }
        self.scene = self.findings.ledger.commit(chunk, parents).err();
        if let Past::Archive(archive) = &mut self.findings.past {
            archive.note(chunk);
        }
        for halt in std::mem::take(&mut chunk.harvest.tolerated) {
            let ledger = &self.findings.ledger;
            let replay = Replay { model: self.model, worker: &mut *worker, position: ledger.position() };
            self.audience.violation(replay.explain(ledger.scene(halt, chunk, parents), &ledger.trail));
        }
        if self.interest != Interest::Nothing {
            let shown = culprit.map_or(usize::MAX, |culprit| culprit + 1);
            for (index, candidate) in chunk.candidates.iter().enumerate().take(shown) {
                self.audience.arrival(Arrival {
                    from: candidate.origin.action().map(|action| (parents.id(candidate.parent), action)),
                    state: chunk.state(index, self.model.width()),
                    fingerprint: candidate.fingerprint,
                    welcome: candidate.fate.welcome(),
                })?;
            }
        }
        if self.scene.is_some() { Break(()) } else { Continue(()) }
    }

    /// Adds the edges of the chunks that were just committed, before which so many states were `generated`.
    fn extend_graph(&mut self, committed: usize, generated: u64, is_shared: bool) -> ControlFlow<()> {
        let Some(liveness) = &mut self.liveness else { return Continue(()) };
        let chunks = &mut self.chunks[..committed];
        liveness.absorb(chunks, is_shared.then_some(&mut self.crew));
        let last_sound =
            if self.scene.is_some() { self.findings.ledger.expanded.saturating_sub(1) } else { StateId::MAX };
        let Some(refutation) = liveness.watch(chunks, generated, last_sound) else { return Continue(()) };
        self.findings.ledger.rewind(refutation.expanded, refutation.generated, refutation.distinct);
        self.lasso = Some(refutation.lasso);
        Break(())
    }

    pub(super) fn finish_initial_batch(&mut self, root: &Runs<M>) -> ControlFlow<()> {
        let chunks = &self.chunks[..self.filled];
        let states = chunks.iter().map(|chunk| chunk.candidates.len()).sum();
        if self.has_effects {
            // The announcement comes before anything that the state's checks print.
            self.announce_milestones(
                chunks.iter().fold(self.findings.ledger.generated, |sum, chunk| sum + chunk.generated),
            );
        }
        let flow = self.paced(states, |search, is_shared| search.finish_batch(root, is_shared));
        self.announce_milestones(self.findings.ledger.generated);
        flow
    }

    fn announce_milestones(&mut self, generated: u64) {
        while self.next_milestone < generated {
            self.audience.event(Event::InitialProgress { generated: self.next_milestone });
            self.next_milestone = self.next_milestone.saturating_mul(2);
        }
    }

    fn tell_position(&self) {
        if self.has_effects {
            self.model.observe(&self.findings.ledger.position());
        }
    }
}

/// Cuts a chunk's coverage back to the candidate that failed a check.
fn recount<W, E>(
    worker: &mut impl Worker<Word = W, Error = E>,
    chunk: &mut Chunk<W, E>,
    parents: Parents<W>,
    culprit: usize,
) {
    let (last, start, is_initial) = (chunk.candidates[culprit], chunk.start, parents.is_root());
    let coverage = &mut chunk.coverage;
    coverage.clear();
    let (to_skip, to_count) = (start.ordinal, last.generated);
    let sink = &mut Recount { coverage, is_initial, origin: Origin::INITIAL, to_skip, to_count };
    for parent in start.parent..=last.parent {
        sink.origin = Origin::first(is_initial);
        // Any error comes after the culprit.
        let _ = if is_initial { worker.initial_states(sink) } else { worker.successors(parents.state(parent), sink) };
    }
}

/// Hosts a thread that has the search to itself, and so can insert states, and check them in mid-expansion.
struct Alone<'a, 'm, 'o, M: Model> {
    search: &'a mut Search<'m, 'o, M>,
    runs: &'a Runs<'a, M>,
}

impl<M: Model> Host<M::Word, M::Error> for Alone<'_, '_, '_, M> {
    #[inline]
    fn seen(&self) -> &Seen {
        &self.search.findings.seen
    }

    #[inline]
    fn look_up(&mut self, fingerprint: u64) -> Fate {
        if self.search.findings.seen.shard_mut(fingerprint).insert(fingerprint) { Fate::New } else { Fate::Seen }
    }

    #[inline]
    fn before_expanding(&mut self, parent: StateId) {
        self.search.findings.ledger.expanded = parent;
        self.search.tell_position();
    }

    fn drain(&mut self, chunk: &mut Chunk<M::Word, M::Error>) -> ControlFlow<()> {
        let search = &mut *self.search;
        search.file(chunk);
        if !self.runs[chunk.run].is_root() {
            search.finish_batch(self.runs, false)?;
            search.keep_up()?;
        } else if search.has_effects || search.filled >= search.tuning.initial_chunks(search.findings.ledger.generated)
        {
            search.finish_initial_batch(self.runs)?;
            search.keep_up()?;
            search.audience.progress(&search.findings.ledger.counts())?;
        }
        search.tell_position();
        Continue(())
    }
}
