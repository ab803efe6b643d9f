//! Equality, membership and inclusion.

use super::enumerate::{members, set_node};
use super::{Host, all, cached_test, force, function_node, settle, size_bound, sorted};
use crate::heap::Cached;
use crate::{Heap, Kind, Node, Result, Value, with_stack};

#[inline(always)]
pub fn equal<'s>(host: &mut impl Host<'s>, left: Value, right: Value) -> Result<bool> {
    if (left == right) | left.is_plainly_comparable(right) {
        Ok(left == right)
    } else {
        equal_content(host, left, right)
    }
}

#[inline(never)]
fn equal_content<'s>(host: &mut impl Host<'s>, left: Value, right: Value) -> Result<bool> {
    let heap = host.heap();
    if !heap.is_settled(left) || !heap.is_settled(right) {
        return equal_unsettled(host, left, right);
    }
    if let (Some(a), Some(b)) = (heap.node(left), heap.node(right))
        && a.items.len() != b.items.len()
        && a.kind() == b.kind()
    {
        return Ok(false);
    }
    cached_test(host, (Cached::Equal, left, right), |host| Ok(host.heap().compare(left, right)?.is_eq()))
}

#[cold]
fn equal_unsettled<'s>(host: &mut impl Host<'s>, left: Value, right: Value) -> Result<bool> {
    let (Some(a), Some(b)) = (host.heap().node(left), host.heap().node(right)) else {
        return Err(host.heap().incomparable(left, right));
    };
    let by_parts = |host: &mut _| {
        let pairs = a.items.iter().zip(b.items);
        Ok(a.items.len() == b.items.len() && a.extra() == b.extra() && all(pairs, |(&x, &y)| equal(host, x, y))?)
    };
    let is_inhabited = |host: &mut _, set| size_bound(Host::heap(host), set) != Some(0);
    match (a.kind(), b.kind()) {
        (Kind::Interval, Kind::Interval) | (Kind::Powerset, Kind::Powerset) | (Kind::Seq, Kind::Seq) => by_parts(host),
        (Kind::Nat, Kind::Int) | (Kind::Int, Kind::Nat) => Ok(false),
        (Kind::Tuple, Kind::Tuple) => by_parts(host),
        (Kind::Function, Kind::Function) if a.extra() == b.extra() => by_parts(host),
        (kind, other) => match settle(host, left).and_then(|left| Ok((left, settle(host, right)?))) {
            Ok((left, right)) => equal(host, left, right),
            Err(error) => {
                let is_product = matches!(kind, Kind::FunctionSet | Kind::RecordSet | Kind::Product) && kind == other;
                let is_unlisted = matches!(error.code(), "not-enumerable" | "too-large");
                let has_telling_parts = is_product && is_inhabited(host, left) && is_inhabited(host, right);
                if is_unlisted && has_telling_parts { by_parts(host) } else { Err(error) }
            }
        },
    }
}

#[inline(always)]
pub fn contains<'s>(host: &mut impl Host<'s>, set: Value, element: Value) -> Result<bool> {
    let heap = host.heap();
    match heap.node(set).and_then(|node| heap.quick_contains(node, element)) {
        Some(is_member) => Ok(is_member),
        None => contains_slowly(host, set, element),
    }
}

#[inline(never)]
fn contains_slowly<'s>(host: &mut impl Host<'s>, set: Value, element: Value) -> Result<bool> {
    let heap = host.heap();
    if heap.plain_elements(set).is_some() && heap.is_settled(element) {
        return Ok(heap.search(set, element)?.is_ok());
    }
    let node = set_node(heap, set)?;
    match node.kind() {
        Kind::Nat | Kind::Int | Kind::Real | Kind::Interval => match heap.as_int(element) {
            Some(number) if node.is(Kind::Interval) => {
                Ok((heap.expect_int(node.items[0])?..=heap.expect_int(node.items[1])?).contains(&number))
            }
            Some(number) => Ok(number >= 0 || !node.is(Kind::Nat)),
            None => stranger(heap, set, element),
        },
        Kind::Strings if element.is_string() => Ok(true),
        Kind::Strings => stranger(heap, set, element),
        Kind::Any => Ok(true),
        _ => cached_test(host, (Cached::Contains, set, element), |host| {
            with_stack(|| contains_by_parts(host, set, node, element))
        }),
    }
}

/// The answer for an element of another kind than the set's.
fn stranger(heap: &Heap<'_>, set: Value, element: Value) -> Result<bool> {
    if element.is_untyped_model_value() {
        return Ok(false);
    }
    let message = format!("cannot tell whether {} is in {}", heap.describe(element), heap.brief(set));
    Err(crate::Error::new("incomparable", message))
}

fn contains_by_parts<'s>(host: &mut impl Host<'s>, set: Value, node: Node<'s>, element: Value) -> Result<bool> {
    let parts = node.items;
    let kind = host.heap().kind(element);
    match node.kind() {
        Kind::Set | Kind::Listed => contains_among(host, parts, element),
        Kind::Powerset if kind.is_some_and(Kind::is_set) => is_subset(host, element, parts[0]),
        Kind::Powerset => Err(host.heap().wrong_kind("a set, to test whether it is in a SUBSET", element)),
        Kind::Cup => Ok(contains(host, parts[0], element)? || contains(host, parts[1], element)?),
        Kind::Cap => Ok(contains(host, parts[0], element)? && contains(host, parts[1], element)?),
        Kind::Minus => Ok(contains(host, parts[0], element)? && !contains(host, parts[1], element)?),
        Kind::Union => Ok(!all(members(host, node)?, |&member| Ok(!contains(host, member, element)?))?),
        Kind::Filter => Ok(contains(host, node.extra(), element)?
            && host.invoke(parts, element).and_then(|truth| host.heap().expect_bool(truth))?),
        _ if kind.is_some_and(Kind::is_function) => {
            let function = force(host, element)?;
            contains_function(host, set, node, function)
        }
        _ => stranger(host.heap(), set, element),
    }
}

/// One match is enough, even if other elements cannot be compared.
fn contains_among<'s>(host: &mut impl Host<'s>, elements: &[Value], element: Value) -> Result<bool> {
    let mut answer = Ok(false);
    for &candidate in elements {
        match equal(host, element, candidate) {
            Ok(true) => return Ok(true),
            Ok(false) => {}
            Err(error) => answer = answer.and(Err(error)),
        }
    }
    answer
}

/// Membership in `[S -> T]`, a set of records, a product or `Seq(S)`.
fn contains_function<'s>(host: &mut impl Host<'s>, set: Value, node: Node<'s>, element: Value) -> Result<bool> {
    let function = function_node(host, element)?;
    let heap = host.heap();
    let is_record = function.items.is_empty() || heap.key(function, function.items.len() - 1).is_string();
    let each_in_its_own =
        |host: &mut _| all(node.items.iter().zip(function.items), |(&set, &item)| contains(host, set, item));
    match node.kind() {
        Kind::FunctionSet => {
            let domain = heap.domain_of(function)?;
            Ok(equal(host, domain, node.items[0])? && all(function.items, |&item| contains(host, node.items[1], item))?)
        }
        Kind::Seq => Ok(function.is(Kind::Tuple) && all(function.items, |&item| contains(host, node.items[0], item))?),
        Kind::Product if function.is(Kind::Tuple) => {
            Ok(function.items.len() == node.items.len() && each_in_its_own(host)?)
        }
        Kind::Product if !is_record => Ok(false),
        Kind::RecordSet if is_record => Ok(function.extra() == node.extra() && each_in_its_own(host)?),
        _ => stranger(heap, set, element),
    }
}

#[inline]
pub fn is_subset<'s>(host: &mut impl Host<'s>, left: Value, right: Value) -> Result<bool> {
    cached_test(host, (Cached::Subset, left, right), |host| is_subset_afresh(host, left, right))
}

#[inline(never)]
fn is_subset_afresh<'s>(host: &mut impl Host<'s>, left: Value, right: Value) -> Result<bool> {
    let heap = host.heap();
    if let (Some(a), Some(b)) = (heap.node(left), heap.node(right)) {
        if a.is(Kind::Powerset) && b.is(Kind::Powerset) {
            return is_subset(host, a.items[0], b.items[0]);
        }
        if a.is(Kind::Interval) && b.is(Kind::Interval) {
            return all(a.items, |&end| contains(host, right, end));
        }
    }
    let mut cursor = sorted(host, left)?;
    while let Some(element) = cursor.next(host.heap()) {
        if !contains(host, right, element)? {
            return Ok(false);
        }
    }
    Ok(true)
}
