//! Finding one sequence or string in another.

use primed_value::{Error, Heap, Items, Result, Store, Value, symbolic};

use crate::machine::Machine;
use crate::natives::sequence;

#[inline]
pub(super) fn position(machine: &mut Machine<'_>, items: &[Value], wanted: Value) -> Result<Option<usize>> {
    for (position, &item) in items.iter().enumerate() {
        if symbolic::equal(machine, item, wanted)? {
            return Ok(Some(position));
        }
    }
    Ok(None)
}

/// How many items at the start of the two are equal.
#[inline]
fn common_length(machine: &mut Machine<'_>, left: &[Value], right: &[Value]) -> Result<usize> {
    for (length, (&a, &b)) in left.iter().zip(right).enumerate() {
        if !symbolic::equal(machine, a, b)? {
            return Ok(length);
        }
    }
    Ok(left.len().min(right.len()))
}

#[inline]
fn starts_with(machine: &mut Machine<'_>, items: &[Value], start: &[Value]) -> Result<bool> {
    Ok(start.len() <= items.len() && common_length(machine, start, items)? == start.len())
}

#[inline]
pub(super) fn is_prefix(machine: &mut Machine<'_>, start: Value, s: Value) -> Result<bool> {
    if start.is_string() {
        return Ok(machine.heap.expect_string(s)?.starts_with(&*machine.heap.expect_string(start)?));
    }
    let (start, items) = (sequence(machine, start)?.items, sequence(machine, s)?.items);
    starts_with(machine, items, start)
}

pub(super) fn longest_common_prefix(machine: &mut Machine<'_>, set: Value) -> Result<Value> {
    let Some((&first, others)) = symbolic::elements(machine, set)?.split_first() else {
        return Err(Error::new("no-witness", "the empty set has no longest common prefix"));
    };
    if first.is_string() {
        let mut prefix = machine.heap.expect_string(first)?.to_string();
        for &other in others {
            let other = machine.heap.expect_string(other)?;
            prefix = prefix.chars().zip(other.chars()).map_while(|(a, b)| (a == b).then_some(a)).collect();
        }
        return machine.heap.store().string(&prefix);
    }
    let mut prefix = sequence(machine, first)?.items;
    for &other in others {
        let other = sequence(machine, other)?.items;
        prefix = &prefix[..common_length(machine, prefix, other)?];
    }
    machine.heap.tuple(prefix)
}

/// Replaces up to `most` occurrences, from the left. An empty `old` occurs before each item, and in an empty `s`.
pub(super) fn replace(machine: &mut Machine<'_>, s: Value, old: Value, new: Value, most: usize) -> Result<Value> {
    if s.is_string() {
        let heap = &machine.heap;
        let (text, old, new) = (heap.expect_string(s)?, heap.expect_string(old)?, heap.expect_string(new)?);
        let most = text.matches(&*old).take(most.min(text.chars().count().max(1))).count();
        Store::check_text_len(most.saturating_mul(new.len()))?;
        return heap.store().string(&text.replacen(&*old, &new, most));
    }
    let (mut rest, old) = (sequence(machine, s)?.items, sequence(machine, old)?.items);
    let mut result = Items::new();
    let mut left = most.min(rest.len().max(1));
    while left > 0 && rest.len() >= old.len() {
        let is_match = starts_with(machine, rest, old)?;
        if is_match {
            result.extend_from_slice(sequence(machine, new)?.items);
            Heap::check_len(result.len())?;
            (rest, left) = (&rest[old.len()..], left - 1);
        }
        if let Some((&item, after)) = rest.split_first().filter(|_| !is_match || old.is_empty()) {
            result.push(item);
            rest = after;
        }
    }
    result.extend_from_slice(rest);
    machine.heap.tuple(&result)
}
