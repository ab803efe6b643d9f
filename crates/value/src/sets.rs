//! Explicit sets.

use std::cmp::Ordering;

use crate::heap::Cached;
use crate::node::flags;
use crate::order::Clash;
use crate::{Heap, Items, Kind, Node, Result, Value};

/// A symbolic set with at most this many elements is made explicit as soon as that is convenient.
pub(crate) const SMALL_SET: u64 = 4096;
/// Up to this length, comparing every handle beats a binary search.
pub(crate) const SCAN_LEN: usize = 32;
/// Items with these flags cannot be told apart by their handles.
pub(crate) const IRREGULAR_ITEMS: u32 = flags::ITEM_FORM | flags::UNSETTLED;

/// Where an element is, or where it would go.
pub(crate) type Place = std::result::Result<usize, usize>;

/// As a cache keeps it.
#[inline]
fn encode_place(place: Place) -> usize {
    place.map_or_else(|gap| 2 * gap + 1, |found| 2 * found)
}

#[inline]
pub(crate) fn decode_place(code: usize) -> Place {
    if code.is_multiple_of(2) { Ok(code / 2) } else { Err(code / 2) }
}

impl<'s> Heap<'s> {
    pub fn empty_set(&self) -> Value {
        self.empty_set
    }

    /// The elements of an explicit, settled set.
    #[inline(always)]
    pub fn plain_elements(&self, set: Value) -> Option<&'s [Value]> {
        self.node(set).filter(|node| node.is_without(Kind::Set, flags::UNSETTLED)).map(|node| node.items)
    }

    /// The set of these elements, which may repeat and be in any order. Of equal ones the first stays.
    ///
    /// Elements that cannot be compared are no error yet, since `1 \in {1, "a"}` is TRUE to TLC.
    pub fn set(&mut self, elements: &mut Items) -> Result<Value> {
        if elements.len() <= SCAN_LEN {
            remove_repeats(elements);
            let (hash, is_plain) = self.content_hash(Kind::Set, Value::NONE, elements);
            if let Some(known) = is_plain.then(|| self.find_plain(hash, Value::NONE)).flatten() {
                return Ok(known);
            }
        }
        let clash = self.sort(elements);
        Self::check_len(elements.len())?;
        let (hash, _) = self.content_hash(Kind::Set, Value::NONE, elements);
        Ok(self.make_hashed(hash, Kind::Set, Value::NONE, elements, clash.map_or(0, |_| flags::UNSETTLED)))
    }

    pub(crate) fn sort(&self, elements: &mut Items) -> Clash {
        let mut clash = None;
        elements.sort_by(|&a, &b| self.order(a, b, &mut clash));
        elements.dedup_by(|a, b| self.hash(*a) == self.hash(*b));
        clash
    }

    /// The set of some of a set's elements, in their order there.
    #[inline]
    pub fn sorted_set(&mut self, elements: &[Value]) -> Value {
        if elements.is_empty() { self.empty_set } else { self.make(Kind::Set, Value::NONE, elements) }
    }

    /// The elements of an explicit set whose bits are set in `chosen`.
    #[inline]
    pub fn subset(&mut self, set: Value, chosen: u32) -> Value {
        self.recall(Cached::Part, set, Value(chosen)).unwrap_or_else(|| {
            let elements = self.at(set).items;
            let positions = std::iter::successors(Some(chosen), |bits| Some(bits & bits.wrapping_sub(1)))
                .take_while(|&bits| bits != 0);
            let subset =
                self.sorted_set(&positions.map(|bits| elements[bits.trailing_zeros() as usize]).collect::<Items>());
            self.remember(Cached::Part, set, Value(chosen), subset)
        })
    }

    #[inline]
    pub fn interval(&mut self, low: Value, high: Value) -> Result<Value> {
        match self.recall(Cached::Interval, low, high) {
            Some(known) => Ok(known),
            None => self.new_interval(low, high),
        }
    }

    fn new_interval(&mut self, low: Value, high: Value) -> Result<Value> {
        let (first, last) = (self.expect_int(low)?, self.expect_int(high)?);
        let interval = if first > last {
            self.empty_set
        } else {
            let symbolic = self.symbolic(Kind::Interval, Value::NONE, &[low, high]);
            if u64::from(last.abs_diff(first)) < SMALL_SET {
                let elements: Items = (first..=last).map(|number| self.int(number)).collect();
                self.make(Kind::Set, symbolic, &elements)
            } else {
                symbolic
            }
        };
        Ok(self.remember(Cached::Interval, low, high, interval))
    }

    /// Membership, where the handles alone decide it.
    #[inline(always)]
    pub(crate) fn quick_contains(&self, set: Node<'s>, element: Value) -> Option<bool> {
        if !set.is_without(Kind::Set, flags::UNSETTLED) || set.items.len() > SCAN_LEN {
            return None;
        }
        // Without branches, since the answer is hard to predict. Model values sort first, so the last element shows
        // the kind of all others.
        let is_member = set.holds(element);
        let last = set.cells.as_flattened()[set.items.len().saturating_sub(1)];
        (is_member | element.is_like(last) | element.is_untyped_model_value() | set.items.is_empty())
            .then_some(is_member)
    }

    /// Looks for a settled element in an explicit, settled set.
    #[inline]
    pub(crate) fn search(&mut self, set: Value, element: Value) -> Result<Place> {
        let code = match self.recall(Cached::Search, set, element) {
            Some(code) => code.as_count(),
            None => self.search_afresh(set, element)?,
        };
        Ok(decode_place(code))
    }

    fn search_afresh(&mut self, set: Value, element: Value) -> Result<usize> {
        let node = self.at(set);
        let scanned = if node.items.len() <= 4 * SCAN_LEN { node.scan(element) } else { None };
        let mut clash = None;
        let place = scanned
            .map_or_else(|| node.items.binary_search_by(|&item| self.order(element, item, &mut clash).reverse()), Ok);
        self.refuse(clash)?;
        let code = encode_place(place);
        self.remember(Cached::Search, set, element, Value::count(code));
        Ok(code)
    }

    /// `set \cup {element}`, if both are ordinary and the result is known already.
    #[inline(always)]
    pub(crate) fn quick_insert(&mut self, set: Value, element: Value) -> Option<Value> {
        let node = self.node(set).filter(|node| node.is_without(Kind::Set, flags::FORM | flags::UNSETTLED))?;
        if node.items.len() <= 2 * SCAN_LEN && node.holds(element) {
            return Some(set);
        }
        let hash = node.header.hash.wrapping_add(self.hasher.element(self.hash(element)));
        if self.is_plain(element) { self.find_plain(hash, Value::NONE) } else { None }
    }

    /// `set \cup {element}` for an explicit set, both settled. Also says where the element is or went.
    pub(crate) fn insert(&mut self, set: Value, element: Value) -> Result<(Value, Place)> {
        let node = self.at(set);
        let place = self.search(set, element)?;
        let Err(gap) = place else { return Ok((self.without_form(set), place)) };
        Self::check_len(node.items.len() + 1)?;
        let hash = node.header.hash.wrapping_add(self.hasher.element(self.hash(element)));
        let is_plain = !node.has(IRREGULAR_ITEMS) && self.is_plain(element);
        let known = if is_plain { self.find_plain(hash, Value::NONE) } else { None };
        let build = || self.make_hashed(hash, Kind::Set, Value::NONE, &inserted(node.items, gap, element), 0);
        Ok((known.unwrap_or_else(build), place))
    }

    /// `set \ {element}`, if both are ordinary and the handles decide it.
    #[inline]
    pub(crate) fn quick_remove(&mut self, set: Value, element: Value) -> Option<Value> {
        let node = self.node(set).filter(|node| node.is_without(Kind::Set, IRREGULAR_ITEMS))?;
        let Some(index) = node.scan(element) else {
            return self.quick_contains(node, element).map(|_| self.without_form(set));
        };
        let hash = node.header.hash.wrapping_sub(self.hasher.element(self.hash(element)));
        Some(self.find_plain(hash, Value::NONE).unwrap_or_else(|| {
            let mut rest = Items::from_slice(node.items);
            rest.remove(index);
            self.make_hashed(hash, Kind::Set, Value::NONE, &rest, 0)
        }))
    }

    /// The same explicit set, printed element by element.
    #[inline]
    pub(crate) fn without_form(&mut self, set: Value) -> Value {
        let node = self.at(set);
        if node.extra() == Value::NONE { set } else { self.sorted_set(node.items) }
    }

    /// The union of two explicit sets.
    pub(crate) fn merge_sets(&mut self, left: Node<'s>, right: Node<'s>) -> Result<Value> {
        let mut merged = Items::with_capacity(left.items.len() + right.items.len());
        let (mut a, mut b, mut clash) = (left.items, right.items, None);
        while let (Some(&x), Some(&y)) = (a.first(), b.first()) {
            let ordering = self.order(x, y, &mut clash);
            merged.push(if ordering == Ordering::Greater { y } else { x });
            a = &a[usize::from(ordering.is_le())..];
            b = &b[usize::from(ordering.is_ge())..];
        }
        merged.extend_from_slice(a);
        merged.extend_from_slice(b);
        if left.has(flags::UNSETTLED) || right.has(flags::UNSETTLED) {
            return self.set(&mut merged);
        }
        self.refuse(clash)?;
        Self::check_len(merged.len())?;
        Ok(self.sorted_set(&merged))
    }
}

pub(crate) fn inserted(items: &[Value], gap: usize, item: Value) -> Items {
    let mut longer = Items::with_capacity(items.len() + 1);
    longer.extend_from_slice(&items[..gap]);
    longer.push(item);
    longer.extend_from_slice(&items[gap..]);
    longer
}

#[inline]
fn remove_repeats(elements: &mut Items) {
    let all = elements.as_mut_slice();
    let mut kept = 0;
    for index in 0..all.len() {
        let element = all[index];
        let is_new = all[..kept].iter().fold(true, |is_new, &earlier| is_new & (earlier != element));
        all[kept] = element;
        kept += usize::from(is_new);
    }
    elements.truncate(kept);
}
