//! How a budget of memory is divided.
//!
//! The shares are fixed, because an allocator does not give back to one use what another has freed.

/// For the program, its stacks, the compiled model and one batch.
const RESERVE: usize = 64 << 20;
const LEAST_PARCEL: usize = 4096;
const MOST_PARCEL: usize = 16 << 20;
/// However small the budget, a liveness graph's nodes may take this much.
const LEAST_FOR_NODES: usize = 32 << 20;

/// In bytes.
#[derive(Clone, Copy, Debug)]
pub struct Shares {
    /// For what the model's words refer to. The caller sees to it, with [`Audience::wants_pause`](crate::Audience).
    pub values: usize,
    /// For the caches of all workers together. Likewise for the caller.
    pub caches: usize,
    pub(crate) seen: usize,
    /// For each of the two levels in the queue.
    pub(crate) level: usize,
    pub(crate) trail: usize,
    /// For batches that wait for the archive.
    pub(crate) window: usize,
    /// For the liveness graph and the search for cycles. Edges get what the nodes leave.
    pub(crate) graph: usize,
    pub(crate) nodes: usize,
    /// For the successors of one batch, and the values that it makes.
    pub(crate) batch: usize,
    /// For the blocks that are read back from each tape.
    pub(crate) blocks: usize,
    pub(crate) parcel: usize,
}

impl Shares {
    pub fn new(budget: usize, has_graph: bool) -> Self {
        let percent = |share: usize| (budget - RESERVE.min(budget / 2)) / 100 * share;
        // A graph numbers all fingerprints, so the seen set need only hold the recent ones.
        let [values, seen, window, graph] = if has_graph { [12, 5, 0, 62] } else { [17, 38, 14, 0] }.map(percent);
        Self {
            values,
            caches: percent(6),
            seen,
            level: percent(4),
            trail: percent(2),
            window,
            graph,
            nodes: graph.max(LEAST_FOR_NODES),
            batch: budget / 8,
            blocks: percent(if has_graph { 4 } else { 1 }),
            parcel: (budget / 256).clamp(budget.clamp(128, LEAST_PARCEL), MOST_PARCEL),
        }
    }

    /// How many states may be generated between two looks at the shares.
    pub(crate) fn states_per_look(&self) -> u64 {
        (self.parcel as u64 >> 8).min(1024)
    }
}
