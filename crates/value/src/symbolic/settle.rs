//! Making symbolic values explicit.

use super::enumerate::{not_enumerable, too_many};
use super::{Host, apply, cached, cardinality, domain, elements, produced, size_bound};
use crate::heap::Cached;
use crate::sets::SMALL_SET;
use crate::{Heap, Items, Kind, Result, Value, with_stack};

/// The value with its outermost set or function explicit.
#[inline]
pub fn force<'s>(host: &mut impl Host<'s>, value: Value) -> Result<Value> {
    if host.heap().is_settled(value) || !host.heap().at(value).kind().is_symbolic() {
        return Ok(value);
    }
    cached(host, (Cached::Force, value, value), |host| with_stack(|| expand(host, value)))
}

fn expand<'s>(host: &mut impl Host<'s>, value: Value) -> Result<Value> {
    let kind = host.heap().at(value).kind();
    if kind.is_function() {
        let domain = domain(host, value)?;
        let domain = settle(host, domain)?;
        let values =
            elements(host, domain)?.iter().map(|&key| apply(host, value, key).and_then(|item| seal(host, item)));
        let values = values.collect::<Result<Items>>()?;
        return Ok(host.heap().function(domain, &values));
    }
    let is_product = matches!(kind, Kind::FunctionSet | Kind::RecordSet | Kind::Product);
    let keeps_form = is_product || matches!(kind, Kind::Interval | Kind::Powerset);
    // As in TLC, the limit on sets is only for products.
    let limit = if is_product { host.heap().store().max_set_size } else { crate::MAX_LEN };
    if size_bound(host.heap(), value).is_none() {
        return Err(not_enumerable(host.heap(), value));
    }
    if keeps_form && cardinality(host, value)? > limit as u64 {
        return Err(too_many(host.heap(), value, limit));
    }
    let (mut items, mut cursor) = (Items::new(), produced(host, value)?);
    while let Some(element) = cursor.next(host.heap()) {
        items.push(element);
    }
    if keeps_form && !items.is_empty() {
        Ok(host.heap().make(Kind::Set, value, &items))
    } else {
        host.heap().set(&mut items)
    }
}

/// The value as it goes into a set or a function: explicit, unless it is large or infinite.
#[inline(always)]
pub fn seal<'s>(host: &mut impl Host<'s>, value: Value) -> Result<Value> {
    if host.heap().is_settled(value) { Ok(value) } else { seal_unsettled(host, value) }
}

#[inline(never)]
fn seal_unsettled<'s>(host: &mut impl Host<'s>, value: Value) -> Result<Value> {
    let extent = if host.heap().at(value).kind().is_function() { domain(host, value)? } else { value };
    if size_bound(host.heap(), extent).is_some_and(|size| size <= SMALL_SET) { force(host, value) } else { Ok(value) }
}

/// The value explicit all the way down, as it must be to be hashed or compared.
#[inline(always)]
pub fn settle<'s>(host: &mut impl Host<'s>, value: Value) -> Result<Value> {
    if host.heap().is_settled(value) { Ok(value) } else { settle_unsettled(host, value) }
}

#[inline(never)]
fn settle_unsettled<'s>(host: &mut impl Host<'s>, value: Value) -> Result<Value> {
    let value = force(host, value)?;
    if host.heap().is_settled(value) {
        return Ok(value);
    }
    let node = host.heap().at(value);
    let mut items = with_stack(|| node.items.iter().map(|&item| settle(host, item)).collect::<Result<Items>>())?;
    if node.is(Kind::Set) {
        return sorted_or_refused(host.heap(), &mut items);
    }
    if node.is(Kind::Tuple) {
        return host.heap().tuple(&items);
    }
    let keys = host.heap().at(node.extra()).items;
    let pairs = keys.iter().zip(items).map(|(&key, item)| Ok((settle(host, key)?, item)));
    let mut pairs = pairs.collect::<Result<_>>()?;
    host.heap().function_of_pairs(&mut pairs)
}

pub(super) fn sorted_or_refused(heap: &mut Heap<'_>, items: &mut Items) -> Result<Value> {
    let clash = heap.sort(items);
    heap.refuse(clash)?;
    Ok(heap.sorted_set(items))
}
