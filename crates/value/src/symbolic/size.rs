//! How many elements a set has, told from its description where possible.

use super::enumerate::{members, not_enumerable, set_node};
use super::{Host, all, elements};
use crate::{Error, Heap, Kind, Result, Value, with_stack};

/// No fewer than the elements of a set, found without enumerating it; `None` if it cannot be enumerated.
pub fn size_bound(heap: &Heap<'_>, set: Value) -> Option<u64> {
    let node = heap.node(set)?;
    let part = |index: usize| with_stack(|| size_bound(heap, node.items[index]));
    match node.kind() {
        Kind::Set | Kind::Listed => Some(node.items.len() as u64),
        Kind::Interval => Some(u64::from(heap.as_int(node.items[1])?.abs_diff(heap.as_int(node.items[0])?)) + 1),
        Kind::Powerset => Some(power(2, part(0)?)),
        Kind::FunctionSet if part(0)? == 0 => Some(1),
        Kind::FunctionSet => {
            // A domain that turns out to be empty has one function, even to the empty set.
            let has_keys = matches!(heap.kind(node.items[0]), Some(Kind::Set | Kind::Interval | Kind::Powerset));
            Some(power(part(1)?, part(0)?).max(u64::from(!has_keys)))
        }
        Kind::RecordSet | Kind::Product => {
            let factors: Vec<_> = (0..node.items.len()).map(part).collect();
            if factors.contains(&Some(0)) {
                return Some(0);
            }
            factors.into_iter().try_fold(1u64, |product, factor| Some(product.saturating_mul(factor?)))
        }
        Kind::Cup => Some(part(0)?.saturating_add(part(1)?)),
        Kind::Cap => part(0).or_else(|| part(1)),
        Kind::Minus => part(0),
        Kind::Filter => size_bound(heap, node.extra()),
        Kind::Union => match heap.node_of(Kind::Set, node.items[0]) {
            Some(members) => members
                .items
                .iter()
                .try_fold(0u64, |sum, &member| Some(sum.saturating_add(with_stack(|| size_bound(heap, member))?))),
            None => heap
                .node_of(Kind::Powerset, node.items[0])
                .map_or(part(0).map(|_| u64::MAX), |all| size_bound(heap, all.items[0])),
        },
        _ => None,
    }
}

fn power(base: u64, exponent: u64) -> u64 {
    base.saturating_pow(exponent.min(64) as u32)
}

/// The number of elements, up to `u64::MAX`.
pub fn cardinality<'s>(host: &mut impl Host<'s>, set: Value) -> Result<u64> {
    let node = set_node(host.heap(), set)?;
    let bound = size_bound(host.heap(), set).ok_or_else(|| not_enumerable(host.heap(), set))?;
    let mut part = |index: usize| cardinality(host, node.items[index]);
    Ok(match node.kind() {
        _ if bound == 0 => 0,
        Kind::Interval => bound,
        Kind::Powerset => power(2, part(0)?),
        Kind::FunctionSet => match part(0)? {
            0 => 1,
            keys => power(part(1)?, keys),
        },
        Kind::RecordSet | Kind::Product => {
            (0..node.items.len()).try_fold(1u64, |product, index| Ok(product.saturating_mul(part(index)?)))?
        }
        _ => elements(host, set)?.len() as u64,
    })
}

/// Fails where the description does not show the answer.
pub fn is_finite<'s>(host: &mut impl Host<'s>, set: Value) -> Result<bool> {
    let node = set_node(host.heap(), set)?;
    if size_bound(host.heap(), set).is_some() {
        return Ok(true);
    }
    let is_empty = |host: &mut _, part| size_bound(Host::heap(host), part) == Some(0);
    match node.kind() {
        Kind::Nat | Kind::Int | Kind::Real | Kind::Strings => Ok(false),
        Kind::Seq => Ok(is_empty(host, node.items[0])),
        Kind::FunctionSet if size_bound(host.heap(), node.items[1]).is_some_and(|size| size <= 1) => Ok(true),
        Kind::Powerset | Kind::FunctionSet | Kind::RecordSet | Kind::Product | Kind::Cup => {
            all(node.items, |&part| is_finite(host, part))
        }
        Kind::Union => all(members(host, node)?, |&member| is_finite(host, member)),
        Kind::Minus if is_finite(host, node.items[1])? => is_finite(host, node.items[0]),
        _ => Err(Error::new("not-enumerable", format!("cannot tell whether {} is finite", host.heap().brief(set)))),
    }
}
