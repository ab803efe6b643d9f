//! One thread's way into the store: reading nodes, making them, and caches of what it did lately.

use std::cell::Cell;

use crate::arena::{Reader, Writer};
use crate::hash::Hasher;
use crate::index::Index;
use crate::node::{Header, flags};
use crate::{Error, Kind, MAX_LEN, Node, Result, Store, Value, View};

const RECENT_NODES: usize = 1 << 16;
const RECENT_RESULTS_LOG: u32 = 14;
pub(crate) const RECENT_POSITIONS_LOG: u32 = 12;
pub(crate) const RECENT_ORDERS_LOG: u32 = 15;

/// An operation whose results are worth remembering.
#[derive(Clone, Copy)]
pub(crate) enum Cached {
    Interval = 1,
    Search,
    Cup,
    Cap,
    Minus,
    Subset,
    Union,
    Contains,
    Force,
    List,
    Apply,
    Merge,
    Tail,
    Concat,
    Equal,
    Permute,
    Part,
    Pair,
}

/// One thread's access to a [`Store`]. Its caches take a megabyte, so keep it for long.
pub struct Heap<'s> {
    store: &'s Store,
    reader: Reader<'s>,
    writer: Writer<'s>,
    index: Index<'s>,
    pub(crate) hasher: Hasher,
    /// Direct-mapped by hash, in front of the store's index. Each has a [`tag`], so that a miss does not read a cold node.
    recent_nodes: Box<[[Value; 2]; RECENT_NODES]>,
    /// Direct-mapped rows of an operation, two operands and the result.
    recent_results: Box<[[Value; 4]; 1 << RECENT_RESULTS_LOG]>,
    /// Direct-mapped by a domain and an atom: the two, and where the atom is in the domain.
    pub(crate) recent_positions: Box<[Cell<[Value; 3]>; 1 << RECENT_POSITIONS_LOG]>,
    /// Direct-mapped pairs of nodes that compare without a clash, the lesser first.
    pub(crate) recent_orders: Box<[Cell<u64>; 1 << RECENT_ORDERS_LOG]>,
    pub(crate) empty_set: Value,
    /// Counts effort, in units of about one simple operator, for deciding what is worth remembering. It wraps.
    pub work: u32,
}

impl<'s> Heap<'s> {
    pub fn new(store: &'s Store) -> Self {
        let mut heap = Self {
            store,
            reader: store.arena.reader(),
            writer: store.arena.writer(),
            index: store.index(),
            hasher: store.hasher,
            recent_nodes: bytemuck::zeroed_box(),
            recent_results: bytemuck::zeroed_box(),
            recent_positions: bytemuck::zeroed_box(),
            recent_orders: bytemuck::zeroed_box(),
            empty_set: Value::NONE,
            work: 0,
        };
        heap.empty_set = heap.make(Kind::Set, Value::NONE, &[]);
        heap
    }

    #[inline(always)]
    pub fn add_work(&mut self, units: u32) {
        self.work = self.work.wrapping_add(units);
    }

    pub fn store(&self) -> &'s Store {
        self.store
    }

    /// The node of a handle that is known to have one.
    #[inline(always)]
    pub(crate) fn at(&self, value: Value) -> Node<'s> {
        self.reader.node(value)
    }

    #[inline(always)]
    pub fn node(&self, value: Value) -> Option<Node<'s>> {
        value.is_node().then(|| self.at(value))
    }

    #[inline(always)]
    pub fn node_of(&self, kind: Kind, value: Value) -> Option<Node<'s>> {
        self.node(value).filter(|node| node.is(kind))
    }

    /// Says that the value will be looked at soon.
    #[inline(always)]
    pub fn prefetch(&self, value: Value) {
        self.reader.prefetch(value);
    }

    #[inline]
    pub fn kind(&self, value: Value) -> Option<Kind> {
        self.node(value).map(Node::kind)
    }

    pub fn view(&self, value: Value) -> View<'s> {
        if let Some(number) = self.as_int(value) {
            return View::Int(number);
        }
        match self.node(value) {
            Some(node) if node.is(Kind::Set) => View::Set(node.items),
            Some(node) if node.is(Kind::Tuple) => View::Tuple(node.items),
            Some(node) if node.is(Kind::Function) => {
                View::Function { keys: self.at(node.extra()).items, values: node.items }
            }
            Some(_) => View::Symbolic,
            None if value.is_string() => View::String(self.store.text(value)),
            None if value.is_model_value() => View::ModelValue(self.store.text(value)),
            None => View::Bool(value == Value::TRUE),
        }
    }

    #[inline]
    pub fn int(&mut self, number: i32) -> Value {
        Value::small_int(number).unwrap_or_else(|| self.wide_int(number))
    }

    #[cold]
    fn wide_int(&mut self, number: i32) -> Value {
        let hash = self.hasher.entry(self.hasher.empty(Kind::WideInt), u64::from(number as u32));
        self.intern(Header::new(hash, Kind::WideInt, 0, Value::NONE, 1), &[Value(number as u32)])
    }

    #[inline]
    pub fn as_int(&self, value: Value) -> Option<i32> {
        value.as_small_int().or_else(|| Some(self.node_of(Kind::WideInt, value)?.items[0].0 as i32))
    }

    #[inline]
    pub fn expect_int(&self, value: Value) -> Result<i32> {
        self.as_int(value).ok_or_else(|| self.wrong_kind("an integer", value))
    }

    #[inline]
    pub fn expect_bool(&self, value: Value) -> Result<bool> {
        value.as_bool().ok_or_else(|| self.wrong_kind("TRUE or FALSE", value))
    }

    pub fn expect_string(&self, value: Value) -> Result<std::sync::Arc<str>> {
        if value.is_string() { Ok(self.store.text(value)) } else { Err(self.wrong_kind("a string", value)) }
    }

    #[cold]
    pub fn wrong_kind(&self, expected: &str, found: Value) -> Error {
        Error::new("wrong-kind", format!("expected {expected}, but found {}", self.describe(found)))
    }

    /// Equal values that are settled have equal hashes, in every run with the same seed.
    #[inline(always)]
    pub fn hash(&self, value: Value) -> u64 {
        if value.is_node() { self.at(value).header.hash } else { u64::from(value.0) }
    }

    /// What the value at one position adds to the fingerprint of a row.
    #[inline(always)]
    pub fn fingerprint_term(&self, position: usize, value: Value) -> u64 {
        self.hashed_term(position, self.hash(value))
    }

    /// Likewise, for the value with this hash.
    #[inline(always)]
    pub fn hashed_term(&self, position: usize, hash: u64) -> u64 {
        self.hasher.entry(position as u64, hash)
    }

    /// The flags that a value passes on to what holds it.
    #[inline(always)]
    pub(crate) fn flags(&self, value: Value) -> u32 {
        match self.node(value) {
            Some(node) => node.header.flags() & !flags::ITEM_FORM,
            None if value.is_model_value() => flags::MODEL_VALUES,
            None => 0,
        }
    }

    #[inline(always)]
    pub(crate) fn has(&self, value: Value, flags: u32) -> bool {
        self.node(value).is_some_and(|node| node.has(flags))
    }

    /// Whether it is explicit all the way down, as a value in a state must be.
    #[inline(always)]
    pub fn is_settled(&self, value: Value) -> bool {
        !self.has(value, flags::UNSETTLED)
    }

    /// Settled, and the only handle for its value that prints as it does.
    #[inline(always)]
    pub(crate) fn is_plain(&self, value: Value) -> bool {
        !self.has(value, flags::UNSETTLED | flags::FORM)
    }

    /// A symbolic value with these parts.
    pub fn symbolic(&mut self, kind: Kind, extra: Value, parts: &[Value]) -> Value {
        debug_assert!(kind.is_symbolic());
        self.make(kind, extra, parts)
    }

    /// Fails if no set or function can have so many elements.
    #[inline]
    pub fn check_len(len: usize) -> Result<()> {
        if len > MAX_LEN {
            return Err(Error::new("too-large", format!("a set or function cannot have over {MAX_LEN} elements")));
        }
        Ok(())
    }

    #[inline(always)]
    pub(crate) fn make(&mut self, kind: Kind, extra: Value, items: &[Value]) -> Value {
        let (hash, is_plain) = self.content_hash(kind, extra, items);
        let known = if is_plain && !kind.is_symbolic() { self.find_plain(hash, extra) } else { None };
        known.unwrap_or_else(|| self.make_hashed(hash, kind, extra, items, 0))
    }

    /// The hash of a node, and whether all its items are plain.
    #[inline(always)]
    pub(crate) fn content_hash(&self, kind: Kind, extra: Value, items: &[Value]) -> (u64, bool) {
        let (mut sum, mut seen_flags) = (self.hasher.empty(kind), 0);
        let mut hash_of = |item: Value| match self.node(item) {
            Some(node) => {
                seen_flags |= node.header.flags();
                node.header.hash
            }
            None => u64::from(item.0),
        };
        match kind {
            Kind::Set => items.iter().for_each(|&item| sum = sum.wrapping_add(self.hasher.element(hash_of(item)))),
            Kind::Function => {
                for (&key, &item) in self.at(extra).items.iter().zip(items) {
                    sum = sum.wrapping_add(self.hasher.entry(self.hash(key), hash_of(item)));
                }
            }
            _ => {
                for (position, &item) in items.iter().enumerate() {
                    sum = sum.wrapping_add(self.hasher.entry(position as u64, hash_of(item)));
                }
                if kind.is_symbolic() {
                    sum = self.hasher.entry(sum, self.hash(extra));
                }
            }
        }
        (sum, seen_flags & (flags::FORM | flags::UNSETTLED) == 0)
    }

    /// Finds or adds a node whose hash is known.
    pub(crate) fn make_hashed(&mut self, hash: u64, kind: Kind, extra: Value, items: &[Value], own: u32) -> Value {
        self.add_work(4 + items.len() as u32 / 4);
        let of_items = items.iter().fold(0, |all, &item| all | self.flags(item));
        let of_extra = match kind {
            Kind::Set if extra != Value::NONE => flags::FORM,
            Kind::Set | Kind::Tuple => 0,
            Kind::Function => self.flags(extra),
            _ => self.flags(extra) | flags::UNSETTLED,
        };
        let item_form = if of_items & flags::FORM == 0 { 0 } else { flags::ITEM_FORM };
        self.intern(Header::new(hash, kind, own | of_items | of_extra | item_form, extra, items.len()), items)
    }

    fn intern(&mut self, header: Header, items: &[Value]) -> Value {
        let reader = self.reader;
        let matches = |candidate| {
            let node = reader.node(candidate);
            node.header.hash == header.hash
                && node.extra() == header.extra
                && node.items.len() == items.len()
                && node.items.iter().zip(items).all(|(a, b)| a == b)
        };
        let [recent_tag, recent] = &mut self.recent_nodes[header.hash as usize % RECENT_NODES];
        if *recent_tag != tag(header.hash) || !matches(*recent) {
            *recent_tag = tag(header.hash);
            *recent = self.index.find_or_add(header.hash, matches, || self.writer.write(header, items));
        }
        *recent
    }

    /// The node with this hash whose items are all plain, if it exists: no need to build it to ask.
    #[inline(always)]
    pub(crate) fn find_plain(&mut self, hash: u64, extra: Value) -> Option<Value> {
        self.add_work(2);
        let [recent_tag, recent] = self.recent_nodes[hash as usize % RECENT_NODES];
        if recent_tag == tag(hash) && is_plain_match(self.at(recent), hash, extra) {
            Some(recent)
        } else {
            self.find_plain_in_store(hash, extra)
        }
    }

    #[inline(never)]
    fn find_plain_in_store(&mut self, hash: u64, extra: Value) -> Option<Value> {
        let found = self.index.find(hash, |candidate| is_plain_match(self.at(candidate), hash, extra))?;
        self.recent_nodes[hash as usize % RECENT_NODES] = [tag(hash), found];
        Some(found)
    }

    #[inline(always)]
    pub(crate) fn recall(&self, operation: Cached, left: Value, right: Value) -> Option<Value> {
        let row = &self.recent_results[result_index(operation, left, right)];
        ((row[0].0 ^ operation as u32) | (row[1].0 ^ left.0) | (row[2].0 ^ right.0) == 0).then_some(row[3])
    }

    #[inline(always)]
    pub(crate) fn remember(&mut self, operation: Cached, left: Value, right: Value, result: Value) -> Value {
        self.add_work(3);
        self.recent_results[result_index(operation, left, right)] = [Value(operation as u32), left, right, result];
        result
    }
}

/// The bits of a hash that do not choose its row.
#[inline(always)]
fn tag(hash: u64) -> Value {
    Value((hash >> 32) as u32)
}

#[inline(always)]
fn is_plain_match(node: Node<'_>, hash: u64, extra: Value) -> bool {
    node.header.hash == hash && node.extra() == extra && !node.has(flags::ITEM_FORM | flags::UNSETTLED)
}

#[inline(always)]
fn result_index(operation: Cached, left: Value, right: Value) -> usize {
    cache_index(left, Value(right.0.wrapping_add((operation as u32) << 26)), RECENT_RESULTS_LOG)
}

#[inline(always)]
pub(crate) fn cache_index(left: Value, right: Value, bits: u32) -> usize {
    ((u64::from(left.0) << 32 | u64::from(right.0)).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - bits)) as usize
}
