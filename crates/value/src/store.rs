//! What all threads share: the nodes, the index that finds a node by its hash, and the ranked texts.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, PoisonError, RwLock};

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use crate::arena::Arena;
use crate::hash::Hasher;
use crate::index::{Index, Shards};
use crate::{Error, Result, Value};

/// A model value's handle has room for ranks below this; a string's has more.
const MODEL_RANKS: usize = 1 << 19;
const STRING_RANKS: usize = 1 << 27;

/// The most bytes in a string. The text of a value is cut short after as many.
pub(crate) const MAX_TEXT_BYTES: usize = 64 << 20;

#[derive(Clone, Copy, Debug)]
pub struct StoreOptions {
    /// Changes every hash, and nothing else.
    pub seed: u64,
    /// The most elements that enumerating a symbolic set may give.
    pub max_set_size: usize,
    /// About how much memory the store can count on. Nothing here enforces it.
    pub most_bytes: usize,
}

impl Default for StoreOptions {
    fn default() -> Self {
        Self { seed: 0, max_set_size: 1_000_000, most_bytes: usize::MAX }
    }
}

/// Holds each set, function and text once. Threads use it through a [`crate::Heap`] each.
pub struct Store {
    pub(crate) arena: Arena,
    pub(crate) hasher: Hasher,
    pub(crate) max_set_size: usize,
    most_bytes: usize,
    shards: Shards,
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
            most_bytes: options.most_bytes,
            shards: Shards::new(),
            texts: RwLock::default(),
            is_concurrent: AtomicBool::new(false),
        })
    }

    /// The bytes of the nodes, and half as many again for their index.
    pub fn bytes_used(&self) -> usize {
        self.arena.bytes_used() / 2 * 3
    }

    /// How many bytes of nodes there is room for.
    pub fn most_bytes(&self) -> usize {
        self.arena.most_bytes().min(self.most_bytes)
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
        self.shards.index()
    }
}
