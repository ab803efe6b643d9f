//! What all threads share: the nodes, the index that finds a node by its hash, and the ranked texts.

use std::io;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, RwLock};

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

/// The most bytes in a string. The text of a value is cut short after as many.
pub const MAX_TEXT_BYTES: usize = 64 << 20;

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
            shards: (0..SHARDS).map(|_| Shard::new()).collect(),
            texts: RwLock::default(),
            is_concurrent: AtomicBool::new(false),
        })
    }

    /// By nodes, and about by their index.
    pub fn bytes_used(&self) -> usize {
        self.arena.bytes_used() / 2 * 3
    }

    /// What it has room for.
    pub fn most_bytes(&self) -> usize {
        self.arena.most_bytes()
    }

    /// All strings and names of model values, in their order.
    pub fn texts(&self) -> Vec<String> {
        self.texts.read().unwrap_or_else(PoisonError::into_inner).iter().map(|text| text.to_string()).collect()
    }

    /// Gives a new store the order of an earlier one.
    pub fn add_texts(&self, texts: &[String]) {
        self.texts
            .write()
            .unwrap_or_else(PoisonError::into_inner)
            .extend(texts.iter().map(|text| text.as_str().into()));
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
        Self::check_text_len(text.len())?;
        self.rank(text, STRING_RANKS).map(Value::string)
    }

    /// Fails if no string can have so many bytes.
    pub fn check_text_len(bytes: usize) -> Result<()> {
        if bytes > MAX_TEXT_BYTES {
            return Err(Error::new(
                "too-large",
                format!("a string cannot be longer than {} MiB", MAX_TEXT_BYTES >> 20),
            ));
        }
        Ok(())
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

    pub(crate) fn index(&self) -> Index<'_> {
        Index { shards: &self.shards, tables: std::array::from_fn(|shard| self.shards[shard].lock().table.clone()) }
    }
}

/// Open-addressed. A slot holds the upper half of a hash, then a handle.
type Table = Arc<[AtomicU64]>;

/// Aligned, so that each lock has a cache line to itself.
#[repr(align(64))]
struct Shard(Mutex<Filling>);

struct Filling {
    table: Table,
    count: usize,
}

impl Shard {
    fn new() -> Self {
        Self(Mutex::new(Filling { table: empty_table(FIRST_TABLE_SLOTS), count: 0 }))
    }

    fn lock(&self) -> MutexGuard<'_, Filling> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// One thread's hold on the tables that find a node by its hash: read without a lock, written under one.
///
/// A table that fills up is replaced by a larger copy, and lasts while some thread still reads it. That thread may miss
/// a new node, so a miss counts only under the lock.
pub(crate) struct Index<'s> {
    shards: &'s [Shard],
    tables: [Table; SHARDS],
}

impl Index<'_> {
    #[inline]
    pub fn find(&self, hash: u64, matches: impl Fn(Value) -> bool) -> Option<Value> {
        probe(&self.tables[shard_of(hash)], hash, matches).ok()
    }

    pub fn find_or_add(&mut self, hash: u64, matches: impl Fn(Value) -> bool, make: impl FnOnce() -> Value) -> Value {
        let Filling { table, count } = &mut *self.shards[shard_of(hash)].lock();
        let value = probe(table, hash, matches).unwrap_or_else(|free| {
            let value = make();
            free.store(hash >> 32 << 32 | u64::from(value.0), Ordering::Release);
            *count += 1;
            value
        });
        if *count > table.len() / 4 * 3 {
            *table = grown(table);
        }
        if !Arc::ptr_eq(&self.tables[shard_of(hash)], table) {
            self.tables[shard_of(hash)] = table.clone();
        }
        value
    }
}

#[inline]
fn shard_of(hash: u64) -> usize {
    (hash >> 24) as usize % SHARDS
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

fn empty_table(slots: usize) -> Table {
    (0..slots).map(|_| AtomicU64::new(0)).collect()
}

fn grown(table: &[AtomicU64]) -> Table {
    let larger = empty_table(table.len() * if table.len() < 1 << 13 { 4 } else { 2 });
    for entry in table.iter().map(|slot| slot.load(Ordering::Relaxed)).filter(|&entry| entry != 0) {
        if let Err(free) = probe(&larger, entry, |_| false) {
            free.store(entry, Ordering::Relaxed);
        }
    }
    larger
}
