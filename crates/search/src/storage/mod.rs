//! Keeps a breadth-first search within a budget of memory, by putting what it has found on a [`Shelf`].
//!
//! All that leaves memory goes in *parcels*, which are written once and never changed. So a checkpoint is only a list of
//! parcels and a few counters, and each one writes just what is new since the last.
//!
//! | What | Leaves memory | Comes back |
//! |---|---|---|
//! | The queue | In parcels that a [`Packer`] makes independent of the model's memory | In order |
//! | Fingerprints | In the sorted runs of the [`archive`] | In order, once for many batches |
//! | Parent links | On a [`Tape`] | Only those of a trace |
//! | The liveness graph's edges | On a [`Tape`] | A block at a time, as the search for cycles needs them |

pub(crate) mod archive;
mod shares;
mod tape;

use std::io;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};
use serde::{Deserialize, Serialize};

pub use self::shares::Shares;
pub(crate) use self::tape::Tape;

/// Bytes that a [`Shelf`] holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Parcel {
    pub number: u64,
    pub bytes: usize,
}

/// Somewhere larger than memory.
pub trait Shelf: Send + Sync {
    fn put(&self, bytes: &[u8]) -> io::Result<Parcel>;

    /// Fills the buffer with the parcel's bytes from `offset` on.
    fn read(&self, parcel: Parcel, offset: usize, buffer: &mut [u8]) -> io::Result<()>;

    /// The search has no more use for the parcel. An earlier [`Snapshot`](crate::Snapshot) may.
    fn discard(&self, parcel: Parcel);
}

/// Turns states into words that mean the same to any model of the same spec, and back.
pub trait Packer<W>: Sync {
    /// Takes the first of so many states, and more until it has about `most_words`. Also says how many it took.
    fn pack(&self, states: &[W], count: usize, most_words: usize) -> (Vec<u32>, usize);

    /// The states, end to end. `None` if the words did not come from [`Packer::pack`].
    fn unpack(&self, words: &[u32]) -> Option<Vec<W>>;

    /// By all that the model's words refer to.
    fn bytes_used(&self) -> usize {
        0
    }
}

/// Why a search could not go on.
#[derive(Debug)]
pub enum Shortage {
    /// What cannot leave memory has filled the budget.
    Memory,
    Shelf(io::Error),
}

/// What all the parts of one search that use a shelf have in common.
pub(crate) struct Depot {
    pub shelf: Arc<dyn Shelf>,
    pub shares: Shares,
    pub threads: usize,
    pool: OnceLock<Option<ThreadPool>>,
    /// The first error at a place that could not pass it on. Whatever was computed since is void.
    failure: Mutex<Option<io::Error>>,
}

impl Depot {
    pub fn new(shelf: Arc<dyn Shelf>, shares: Shares, threads: usize) -> Self {
        Self { shelf, shares, threads, pool: OnceLock::new(), failure: Mutex::default() }
    }

    pub fn note_failure(&self, error: io::Error) {
        self.failure.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert(error);
    }

    pub fn take_failure(&self) -> io::Result<()> {
        self.failure.lock().unwrap_or_else(PoisonError::into_inner).take().map_or(Ok(()), Err)
    }

    /// Works on the items with all the search's threads.
    pub fn map<T: Send, R: Send>(&self, items: Vec<T>, work: impl Fn(T) -> R + Sync) -> Vec<R> {
        let start = || ThreadPoolBuilder::new().num_threads(self.threads).build().ok();
        match (self.threads > 1 && items.len() > 1).then(|| self.pool.get_or_init(start)) {
            Some(Some(pool)) => pool.install(|| items.into_par_iter().map(&work).collect()),
            _ => items.into_iter().map(work).collect(),
        }
    }

    pub fn get<T: bytemuck::Pod>(&self, parcel: Parcel) -> io::Result<Vec<T>> {
        let mut items = bytemuck::zeroed_vec(parcel.bytes / size_of::<T>());
        self.shelf.read(parcel, 0, bytemuck::cast_slice_mut(&mut items)).map(|()| items)
    }
}
