//! Functions and BagsExt.

use primed_value::{Error, Items, Kind, Result, Value, symbolic};

use super::{add, fold_set, range};
use crate::machine::{Callback, Machine};
use crate::natives::{Exposure, Native, native};

pub(crate) static OVERRIDES: [Native; 4] = [
    native!("IsInjective", |m, f| is_injective(m, f).map(Value::bool)).predicate().cost(20),
    native!("AntiFunction", |m, f| inverse(m, f)).exposure(Exposure::All).cost(80),
    native!("FoldFunction", |m, base, f; op| fold_values(m, op, base, f)).exposure(Exposure::All),
    native!("FoldFunctionOnSet", |m, base, f, keys; op| {
        if !m.heap.kind(f).is_some_and(Kind::is_function) {
            return Err(m.heap.wrong_kind("a function", f));
        }
        fold_set(m, keys, base, |m, total, key| {
            let value = symbolic::apply(m, f, key)?;
            Ok(op.call(m, &[value, total])?)
        })
    })
    .exposure(Exposure::All)
    .cost(12),
];

pub(crate) static SHORTCUTS: [Native; 3] = [
    native!("Range", |m, f| range(m, f)).cost(35),
    native!("SumFunction", |m, f| {
        symbolic::function_node(m, f)?.items.iter().try_fold(Value::count(0), |total, &term| add(m, total, term))
    })
    .cost(8),
    native!("SumFunctionOnSet", |m, f, keys| fold_set(m, keys, Value::count(0), |m, total, key| {
        let term = symbolic::apply(m, f, key)?;
        add(m, total, term)
    }))
    .cost(20),
];

pub(crate) static BAGS: [Native; 1] = [native!("FoldBag", |m, base, bag; op| {
    let (bag, mut total) = (symbolic::function_node(m, bag)?, base);
    for (index, &copies) in bag.items.iter().enumerate() {
        let count = m.heap.as_int(copies).filter(|&count| count > 0);
        let element = m.heap.key(bag, index);
        for _ in 0..count.ok_or_else(|| m.heap.wrong_kind("a positive number of copies", copies))? {
            total = op.call(m, &[total, element])?;
        }
    }
    Ok(total)
})
.exposure(Exposure::All)
.cost(15)];

#[inline]
pub(super) fn fold_values<'s>(machine: &mut Machine<'s>, op: &Callback<'s>, base: Value, f: Value) -> Result<Value> {
    let values = symbolic::function_node(machine, f)?.items;
    Ok(values.iter().try_fold(base, |total, &value| op.call(machine, &[value, total]))?)
}

fn is_injective(machine: &mut Machine<'_>, f: Value) -> Result<bool> {
    /// Up to here, comparing all pairs is quicker than building a set.
    const FEW: usize = 24;
    // TLC takes `[a: S, b: T]` for the record of its sets.
    let values = match machine.heap.node_of(Kind::RecordSet, f) {
        Some(record_set) => record_set.items,
        None => symbolic::function_node(machine, f)?.items,
    };
    if values.len() > FEW {
        let range = machine.heap.set(&mut Items::from_slice(values))?;
        return Ok(symbolic::cardinality(machine, range)? == values.len() as u64);
    }
    for (index, &value) in values.iter().enumerate() {
        if super::subsequences::position(machine, &values[index + 1..], value)?.is_some() {
            return Ok(false);
        }
    }
    Ok(true)
}

fn inverse(machine: &mut Machine<'_>, f: Value) -> Result<Value> {
    let f = symbolic::settle(machine, f)?;
    if !is_injective(machine, f)? {
        let message = format!("{} has no inverse: two keys have the same value", machine.heap.brief(f));
        return Err(Error::new("undefined", message));
    }
    let node = symbolic::function_node(machine, f)?;
    let mut pairs = machine.heap.pairs(node).into_iter().map(|(key, value)| (value, key)).collect();
    machine.heap.function_of_pairs(&mut pairs)
}
