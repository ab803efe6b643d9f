//! What all threads share: the nodes, the index that finds a node by its hash, and the ranked texts.

use std::io;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError, RwLock};

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use crate::arena::Arena;
use crate::hash::Hasher;
use crate::{Error, Result, Value};

const SHARDS: usize = 32;
const FIRST_TABLE_SLOTS: usize = 32;
/// A model value's handle has room for ranks below this; a string's has more.
const MODEL_RANKS: usize = 1 << 19;
const STRING_RANKS: usize = 1 << 27;

#[derive(Clone, Copy, Debug)]
pub struct StoreOptions {
    /// Changes every hash, and nothing else.
    pub seed: u64,
    /// The most elements that enumerating a symbolic set may give.
    pub max_set_size: usize,
}

impl Default for StoreOptions {
    fn default() -> Self {
        Self { seed: 0, max_set_size: 1_000_000 }
    }
}

/// Holds each set, function and text once. Threads use it through a [`crate::Heap`] each.
pub struct Store {
    pub(crate) arena: Arena,
    pub(crate) hasher: Hasher,
    pub(crate) max_set_size: usize,
    shards: Box<[Shard]>,
    /// Strings and model values sort by their place here.
    texts: RwLock<IndexSet<Arc<str>, FxBuildHasher>>,
    is_concurrent: AtomicBool,
}

impl Store {
    pub fn new(options: StoreOptions) -> io::Result<Self> {
        Ok(Self {
            arena: Arena::new()?,
            hasher: Hasher::new(options.seed),
            max_set_size: options.max_set_size.min(crate::MAX_LEN),
            shards: (0..SHARDS).map(|_| Shard::default()).collect(),
            texts: RwLock::default(),
            is_concurrent: AtomicBool::new(false),
        })
    }

    pub fn bytes_used(&self) -> usize {
        self.arena.bytes_used()
    }

    /// While threads run side by side, a new text would get a rank by chance, so it is refused with
    /// [`Error::NEEDS_ORDER`].
    pub fn set_concurrent(&self, is_concurrent: bool) {
        self.is_concurrent.store(is_concurrent, Ordering::Relaxed);
    }

    /// Fails with [`Error::NEEDS_ORDER`] while threads run side by side.
    pub fn require_order(&self) -> Result<()> {
        if self.is_concurrent.load(Ordering::Relaxed) {
            return Err(Error::new(Error::NEEDS_ORDER, "this must be evaluated in search order"));
        }
        Ok(())
    }

    /// A text that is new ranks after all others.
    pub fn string(&self, text: &str) -> Result<Value> {
        self.rank(text, STRING_RANKS).map(Value::string)
    }

    /// A name such as `A_x` has the type `A`.
    pub fn model_value(&self, name: &str) -> Result<Value> {
        let kind = match name.as_bytes() {
            [kind, b'_', _, ..] => Some(*kind),
            _ => None,
        };
        Ok(Value::model(self.rank(name, MODEL_RANKS)?, kind))
    }

    /// The text of a string, or the name of a model value.
    pub fn text(&self, value: Value) -> Arc<str> {
        self.texts.read().unwrap_or_else(PoisonError::into_inner)[value.rank()].clone()
    }

    fn rank(&self, text: &str, limit: usize) -> Result<u32> {
        let known = self.texts.read().unwrap_or_else(PoisonError::into_inner).get_index_of(text);
        let rank = match known {
            Some(rank) => rank,
            None => {
                self.require_order()?;
                self.texts.write().unwrap_or_else(PoisonError::into_inner).insert_full(text.into()).0
            }
        };
        if rank >= limit {
            return Err(Error::new("too-many-strings", format!("more than {limit} different strings were made")));
        }
        Ok(rank as u32)
    }

    #[inline]
    pub(crate) fn shard(&self, hash: u64) -> &Shard {
        &self.shards[(hash >> 24) as usize % SHARDS]
    }
}

/// Open-addressed tables of nodes: read without a lock, written under one.
///
/// A table that fills up is copied to the next, and stays for the readers that are still in it. They may miss a new
/// node there, so a miss counts only under the lock.
#[derive(Default)]
pub(crate) struct Shard {
    /// A slot holds the upper half of a hash, then a handle.
    tables: [OnceLock<Box<[AtomicU64]>>; 24],
    current: AtomicUsize,
    count: WriterLine,
}

/// Keeps the lock off the cache lines that readers use.
#[derive(Default)]
#[repr(align(64))]
struct WriterLine(Mutex<usize>);

impl Shard {
    #[inline]
    pub fn find(&self, hash: u64, matches: impl Fn(Value) -> bool) -> Option<Value> {
        probe(self.tables[self.current.load(Ordering::Acquire)].get()?, hash, matches).ok()
    }

    pub fn find_or_add(&self, hash: u64, matches: impl Fn(Value) -> bool, make: impl FnOnce() -> Value) -> Value {
        let mut count = self.count.0.lock().unwrap_or_else(PoisonError::into_inner);
        let current = self.current.load(Ordering::Relaxed);
        let table = self.tables[current].get_or_init(|| empty_table(FIRST_TABLE_SLOTS));
        probe(table, hash, matches).unwrap_or_else(|free| {
            let value = make();
            free.store(hash >> 32 << 32 | u64::from(value.0), Ordering::Release);
            *count += 1;
            if *count > table.len() / 8 * 5 {
                self.tables[current + 1].get_or_init(|| grown(table));
                self.current.store(current + 1, Ordering::Release);
            }
            value
        })
    }
}

/// The node, or the free slot where it belongs.
#[inline]
fn probe(table: &[AtomicU64], hash: u64, matches: impl Fn(Value) -> bool) -> std::result::Result<Value, &AtomicU64> {
    let mut index = (hash >> 32) as usize;
    loop {
        let slot = &table[index & (table.len() - 1)];
        match slot.load(Ordering::Acquire) {
            0 => return Err(slot),
            entry if (entry ^ hash) >> 32 == 0 && matches(Value(entry as u32)) => return Ok(Value(entry as u32)),
            _ => index += 1,
        }
    }
}

fn empty_table(slots: usize) -> Box<[AtomicU64]> {
    (0..slots).map(|_| AtomicU64::new(0)).collect()
}

fn grown(table: &[AtomicU64]) -> Box<[AtomicU64]> {
    let larger = empty_table(table.len() * if table.len() < 1 << 13 { 4 } else { 2 });
    for entry in table.iter().map(|slot| slot.load(Ordering::Relaxed)).filter(|&entry| entry != 0) {
        if let Err(free) = probe(&larger, entry, |_| false) {
            free.store(entry, Ordering::Relaxed);
        }
    }
    larger
}
