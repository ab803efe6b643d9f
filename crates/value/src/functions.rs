//! Explicit functions: tuples, sequences and records too.

use crate::heap::{Cached, RECENT_POSITIONS_LOG, cache_index};
use crate::node::flags;
use crate::sets::{IRREGULAR_ITEMS, SCAN_LEN, decode_place, inserted};
use crate::{Heap, Items, Kind, Node, Result, Value};

impl<'s> Heap<'s> {
    #[inline(always)]
    pub fn pair(&mut self, first: Value, second: Value) -> Value {
        self.recall(Cached::Pair, first, second).unwrap_or_else(|| {
            let pair = self.make(Kind::Tuple, Value::NONE, &[first, second]);
            self.remember(Cached::Pair, first, second, pair)
        })
    }

    /// The function on a set of strings that has these values, in the order of the set.
    #[inline(always)]
    pub fn record_on(&mut self, fields: Value, values: &[Value]) -> Value {
        self.make(Kind::Function, fields, values)
    }

    #[inline(always)]
    pub fn tuple(&mut self, items: &[Value]) -> Result<Value> {
        Self::check_len(items.len())?;
        Ok(self.make(Kind::Tuple, Value::NONE, items))
    }

    /// The function on an explicit set that has these values, in the order of the set.
    #[inline]
    pub fn function(&mut self, domain: Value, values: &[Value]) -> Value {
        let keys = self.at(domain).items;
        debug_assert_eq!(keys.len(), values.len());
        if is_one_to_n(keys) {
            return self.make(Kind::Tuple, Value::NONE, values);
        }
        let form = self.at(domain).extra();
        let domain =
            if form == Value::NONE || self.at(form).is(Kind::Interval) { domain } else { self.without_form(domain) };
        self.make(Kind::Function, domain, values)
    }

    /// The function with these settled keys and their values. Of equal keys the first stays.
    pub fn function_of_pairs(&mut self, pairs: &mut Vec<(Value, Value)>) -> Result<Value> {
        let mut clash = None;
        pairs.sort_by(|a, b| self.order(a.0, b.0, &mut clash));
        self.refuse(clash)?;
        pairs.dedup_by(|a, b| self.hash(a.0) == self.hash(b.0));
        Self::check_len(pairs.len())?;
        let (keys, values): (Items, Items) = pairs.iter().copied().unzip();
        let domain = self.sorted_set(&keys);
        Ok(self.function(domain, &values))
    }

    pub fn record(&mut self, fields: &[(&str, Value)]) -> Result<Value> {
        let named = fields.iter().map(|&(name, value)| Ok((self.store().string(name)?, value)));
        self.function_of_pairs(&mut named.collect::<Result<_>>()?)
    }

    #[inline(always)]
    pub fn explicit_function(&self, value: Value) -> Option<Node<'s>> {
        self.node(value).filter(|node| node.is_explicit_function())
    }

    /// The key of an explicit function's item.
    #[inline(always)]
    pub fn key(&self, function: Node<'s>, index: usize) -> Value {
        if function.is(Kind::Tuple) { Value::count(index + 1) } else { self.at(function.extra()).items[index] }
    }

    #[inline]
    pub fn domain_of(&mut self, function: Node<'s>) -> Result<Value> {
        if function.is(Kind::Tuple) {
            self.interval(Value::count(1), Value::count(function.items.len()))
        } else {
            Ok(function.extra())
        }
    }

    /// Where an explicit function holds this key's value, if the handles show it. `None` decides nothing.
    #[inline(always)]
    pub fn quick_position(&self, function: Node<'s>, key: Value) -> Option<usize> {
        if !function.is_explicit_function() {
            return None;
        }
        // A look-up has no loop whose end could be mispredicted. All tuples count as having one domain.
        let [domain, known, index] =
            self.recent_positions[cache_index(function.extra(), key, RECENT_POSITIONS_LOG)].get();
        let index = if (domain == function.extra()) & (known == key) {
            index.0 as usize
        } else {
            self.find_position(function.extra(), key)?
        };
        (index < function.items.len()).then_some(index)
    }

    #[inline(never)]
    fn find_position(&self, domain: Value, key: Value) -> Option<usize> {
        let index = match self.at(domain) {
            _ if domain == Value::NONE => usize::try_from(key.as_small_int()? - 1).ok()?,
            keys if keys.items.len() <= SCAN_LEN => keys.scan(key)?,
            _ => self.distant_position(domain, key)?,
        };
        self.recent_positions[cache_index(domain, key, RECENT_POSITIONS_LOG)].set([domain, key, Value(index as u32)]);
        Some(index)
    }

    fn distant_position(&self, domain: Value, key: Value) -> Option<usize> {
        let keys = self.at(domain).items;
        if let (Some(first), Some(number)) = (keys[0].as_small_int(), key.as_small_int()) {
            let guess = number.wrapping_sub(first) as usize;
            if keys.get(guess) == Some(&key) {
                return Some(guess);
            }
        }
        decode_place(self.recall(Cached::Search, domain, key)?.as_count()).ok()
    }

    /// `function[key]`, if the handles show it.
    #[inline(always)]
    pub fn quick_apply(&self, function: Value, key: Value) -> Option<Value> {
        let node = self.node(function)?;
        node.items.get(self.quick_position(node, key)?).copied()
    }

    /// Where an explicit function holds the value of a settled key.
    pub(crate) fn position(&mut self, function: Node<'s>, key: Value) -> Result<Option<usize>> {
        if let Some(index) = self.quick_position(function, key) {
            return Ok(Some(index));
        }
        let domain = self.domain_of(function)?;
        if self.plain_elements(domain).is_some() {
            return Ok(self.search(domain, key)?.ok());
        }
        if function.is(Kind::Tuple) && !key.is_untyped_model_value() {
            self.expect_int(key)?;
        }
        Ok(None)
    }

    /// An explicit function with one item replaced.
    #[inline(always)]
    pub fn replace(&mut self, function: Value, index: usize, value: Value) -> Value {
        if self.at(function).items[index] == value { function } else { self.replace_all(function, &[(index, value)]) }
    }

    /// An explicit function with the items at some different positions replaced.
    #[inline(always)]
    pub fn replace_all(&mut self, function: Value, changes: &[(usize, Value)]) -> Value {
        let node = self.at(function);
        let (mut hash, mut is_plain) = (node.header.hash, !node.has(IRREGULAR_ITEMS));
        for &(index, value) in changes {
            let key = if node.is(Kind::Tuple) { index as u64 } else { self.hash(self.at(node.extra()).items[index]) };
            hash = hash
                .wrapping_add(self.hasher.entry(key, self.hash(value)))
                .wrapping_sub(self.hasher.entry(key, self.hash(node.items[index])));
            is_plain &= self.is_plain(value);
        }
        let known = if is_plain { self.find_plain(hash, node.extra()) } else { None };
        known.unwrap_or_else(|| self.copy_with(function, hash, changes))
    }

    #[inline(never)]
    fn copy_with(&mut self, function: Value, hash: u64, changes: &[(usize, Value)]) -> Value {
        let node = self.at(function);
        let mut items = Items::from_slice(node.items);
        changes.iter().for_each(|&(index, value)| items[index] = value);
        self.make_hashed(hash, node.kind(), node.extra(), &items, 0)
    }

    /// `function @@ (key :> value)`, for a settled key.
    fn extend(&mut self, function: Value, node: Node<'s>, key: Value, value: Value) -> Result<Value> {
        if node.is(Kind::Tuple) || node.has(flags::UNSETTLED) {
            let mut pairs = self.pairs(node);
            pairs.push((key, value));
            return self.function_of_pairs(&mut pairs);
        }
        let (domain, Err(gap)) = self.insert(node.extra(), key)? else { return Ok(function) };
        if is_one_to_n(self.at(domain).items) {
            return self.tuple(&inserted(node.items, gap, value));
        }
        let hash = node.header.hash.wrapping_add(self.hasher.entry(self.hash(key), self.hash(value)));
        let known =
            if !node.has(IRREGULAR_ITEMS) && self.is_plain(value) { self.find_plain(hash, domain) } else { None };
        Ok(known
            .unwrap_or_else(|| self.make_hashed(hash, Kind::Function, domain, &inserted(node.items, gap, value), 0)))
    }

    /// `left @@ right`, for explicit functions.
    pub fn merge(&mut self, left: Value, right: Value) -> Result<Value> {
        if let Some(known) = self.recall(Cached::Merge, left, right) {
            return Ok(known);
        }
        let (a, b) = (self.at(left), self.at(right));
        let merged = if let &[only] = b.items {
            self.extend(left, a, self.key(b, 0), only)?
        } else {
            let mut pairs = self.pairs(a);
            pairs.extend(self.pairs(b));
            self.function_of_pairs(&mut pairs)?
        };
        Ok(self.remember(Cached::Merge, left, right, merged))
    }

    /// The keys and values of an explicit function.
    pub fn pairs(&self, function: Node<'s>) -> Vec<(Value, Value)> {
        function.items.iter().enumerate().map(|(index, &value)| (self.key(function, index), value)).collect()
    }

    #[inline]
    pub fn append(&mut self, sequence: Node<'s>, item: Value) -> Result<Value> {
        let len = sequence.items.len();
        Self::check_len(len + 1)?;
        let hash = sequence.header.hash.wrapping_add(self.hasher.entry(len as u64, self.hash(item)));
        let is_plain = !sequence.has(IRREGULAR_ITEMS) && self.is_plain(item);
        let known = if is_plain { self.find_plain(hash, Value::NONE) } else { None };
        let build = || self.make_hashed(hash, Kind::Tuple, Value::NONE, &inserted(sequence.items, len, item), 0);
        Ok(known.unwrap_or_else(build))
    }

    /// All but the first item of a tuple that has one.
    #[inline]
    pub fn tail(&mut self, sequence: Value) -> Value {
        self.recall(Cached::Tail, sequence, sequence).unwrap_or_else(|| {
            let tail = self.make(Kind::Tuple, Value::NONE, &self.at(sequence).items[1..]);
            self.remember(Cached::Tail, sequence, sequence, tail)
        })
    }

    /// One tuple after another.
    pub fn concat(&mut self, left: Value, right: Value) -> Result<Value> {
        if let Some(known) = self.recall(Cached::Concat, left, right) {
            return Ok(known);
        }
        let mut items = Items::from_slice(self.at(left).items);
        items.extend_from_slice(self.at(right).items);
        let joined = self.tuple(&items)?;
        Ok(self.remember(Cached::Concat, left, right, joined))
    }
}

/// Whether these sorted keys make a function a tuple.
#[inline]
pub(crate) fn is_one_to_n(keys: &[Value]) -> bool {
    keys.first().is_none_or(|&first| first == Value::count(1) && keys[keys.len() - 1] == Value::count(keys.len()))
}
