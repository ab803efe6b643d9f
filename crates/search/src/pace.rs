//! How much of the queue to take at once, and whether to share it between threads.

use std::time::Duration;

/// For a search without a clock.
const GUESSED_TIME_PER_STATE: Duration = Duration::from_micros(2);
/// Every so often a narrow batch is left to one thread, to learn what a state costs now.
const SHARED_BATCHES_PER_MEASUREMENT: u32 = 64;
/// Enough for threads to finish together even if states differ widely in cost.
const CHUNKS_PER_THREAD: usize = 16;
const LEAST_CHUNK_TIME: Duration = Duration::from_micros(25);

/// Sizes that affect only speed. Tests shrink them to reach every path with small graphs.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tuning {
    pub least_batch: usize,
    /// About how many states a full batch generates.
    pub batch_yield: u64,
    pub most_chunk: usize,
    /// How many initial states make a chunk.
    pub initial_chunk: u64,
    /// How many successors of one state are produced before any is checked.
    pub burst: u64,
    /// How much work is done before threads are started.
    pub warm_up: Duration,
    /// How long a batch must take to be worth sharing.
    pub least_shared: Duration,
    /// A batch of this many states is worth sharing however cheap they were before.
    pub wide_batch: usize,
    /// How many states are explored before the first search for cycles: about as many as in TLC, so that a model with a
    /// safety fault too reports the same one. Unlike the rest, this can change which fault is found.
    pub first_temporal_check: u64,
}

impl Default for Tuning {
    fn default() -> Self {
        Self {
            least_batch: 512,
            batch_yield: 1 << 18,
            most_chunk: 1024,
            initial_chunk: 64,
            burst: 1 << 20,
            warm_up: Duration::from_millis(2),
            least_shared: Duration::from_micros(200),
            wide_batch: 4096,
            first_temporal_check: 1 << 15,
        }
    }
}

impl Tuning {
    /// Batches grow with the search, which bounds the work done beyond a fault. They depend on neither the clock nor
    /// the worker count, because they decide how expansions and checks interleave, and a model may notice that.
    pub fn batch_size(&self, left_in_level: usize, expanded: u64, generated: u64) -> usize {
        let outdegree = (generated / expanded.max(1)).max(4);
        let most = ((expanded / 4).min(self.batch_yield / outdegree) as usize).max(self.least_batch);
        left_in_level.div_ceil(left_in_level.div_ceil(most))
    }

    /// How many chunks of initial states make a batch.
    pub fn initial_chunks(&self, generated: u64) -> usize {
        let states = (generated / 4).min(self.batch_yield / 8).max(self.least_batch as u64);
        states.div_ceil(self.initial_chunk) as usize
    }
}

/// Learns what a state costs from the batches that run on one thread.
#[derive(Default)]
pub(crate) struct Pace {
    worked: Duration,
    time_per_state: Duration,
    shared_in_a_row: u32,
}

impl Pace {
    pub fn is_worth_sharing(&self, states: usize, tuning: &Tuning) -> bool {
        let expected = self.time_per_state.saturating_mul(states as u32);
        let is_slow = expected >= tuning.least_shared && self.shared_in_a_row < SHARED_BATCHES_PER_MEASUREMENT;
        states > 1 && self.worked.saturating_add(expected) >= tuning.warm_up && (is_slow || states >= tuning.wide_batch)
    }

    /// Cheap states come in larger chunks, as each chunk costs a few cache lines passed between cores.
    pub fn chunk_size(&self, batch: usize, threads: usize, tuning: &Tuning) -> usize {
        let worthwhile = LEAST_CHUNK_TIME.as_nanos() / self.time_per_state.as_nanos().max(1);
        batch.div_ceil(threads * CHUNKS_PER_THREAD).max(worthwhile as usize).min(tuning.most_chunk)
    }

    pub fn record_shared(&mut self) {
        self.shared_in_a_row = self.shared_in_a_row.saturating_add(1);
    }

    pub fn record_alone(&mut self, states: usize, start: Option<Duration>, end: Option<Duration>) {
        let states = states.max(1) as u32;
        let taken = start.zip(end).map_or(GUESSED_TIME_PER_STATE * states, |(start, end)| end.saturating_sub(start));
        self.worked = self.worked.saturating_add(taken);
        self.time_per_state = taken / states;
        self.shared_in_a_row = 0;
    }
}

/// Cuts batches into parts that fit their share of memory, by what the last part took.
pub(crate) struct Throttle {
    share: usize,
    pub most_parents: usize,
    /// Of the part in hand.
    pub bytes: usize,
}

impl Throttle {
    /// Until it knows better, it takes a state's successors to need this much.
    const FIRST_GUESS: usize = 256 << 10;
    /// Fewer would not be worth a look at the seen set.
    const LEAST_CANDIDATES: usize = 512;

    pub fn new(share: usize) -> Self {
        Self { share, most_parents: (share / Self::FIRST_GUESS).max(16), bytes: 0 }
    }

    /// How many candidates of so many bytes each of so many chunks may hold, in case a part takes far more than the last.
    pub fn most_candidates(&self, bytes: usize, chunks: usize) -> usize {
        (self.share / bytes / chunks.div_ceil(4)).max(Self::LEAST_CANDIDATES)
    }

    /// A part of so many parents is done, and has made so many bytes of values.
    pub fn learn(&mut self, parents: usize, values: usize) {
        let bytes = std::mem::take(&mut self.bytes) + values;
        let fitting = (parents as f64 * self.share as f64 / (2 * bytes + 1) as f64) as usize;
        self.most_parents = fitting.clamp(1, self.most_parents.max(parents.saturating_mul(4)));
    }
}
