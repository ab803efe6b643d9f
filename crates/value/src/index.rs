//! Finds a node by its hash, so that each value is stored once. Tables are read without a lock, and written under one.
//!
//! A table that fills up is replaced by a larger copy, and lasts while some thread still reads it. That thread may miss
//! a new node, so a miss counts only under the lock.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::Value;

const SHARDS: usize = 32;
const FIRST_TABLE_SLOTS: usize = 32;

/// The tables as they are now.
pub(crate) struct Shards(Box<[Shard]>);

impl Shards {
    pub fn new() -> Self {
        Self((0..SHARDS).map(|_| Shard::new()).collect())
    }

    pub fn index(&self) -> Index<'_> {
        Index { shards: &self.0, tables: std::array::from_fn(|shard| self.0[shard].lock().table.clone()) }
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

/// The tables as one thread last saw them.
pub(crate) struct Index<'s> {
    shards: &'s [Shard],
    tables: [Table; SHARDS],
}

impl Index<'_> {
    /// `None` does not show that there is no such node.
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
