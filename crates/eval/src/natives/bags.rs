//! Bags: functions from elements to their positive counts.

use itertools::Itertools;
use primed_value::{Items, MAX_LEN, Result, Value, symbolic};

use super::{Native, integer, native, too_large};
use crate::machine::Machine;

pub(crate) static BAGS: [Native; 12] = [
    native!("EmptyBag", |m| m.heap.tuple(&[])),
    native!("IsABag", |m, bag| {
        if !m.heap.kind(bag).is_some_and(primed_value::Kind::is_function) {
            return Ok(Value::FALSE);
        }
        let counts = symbolic::function_node(m, bag)?.items;
        Ok(Value::bool(counts.iter().all(|&count| m.heap.as_int(count).is_some_and(|count| count > 0))))
    }),
    native!("BagToSet", |m, bag| symbolic::domain(m, bag)),
    native!("SetToBag", |m, set| {
        let set = symbolic::settle(m, set)?;
        let ones = Items::from_elem(Value::count(1), symbolic::elements(m, set)?.len());
        Ok(m.heap.function(set, &ones))
    })
    .cost(15),
    native!("BagIn", |m, element, bag| Ok(Value::bool(copies(m, element, bag)? > 0))),
    native!("CopiesIn", |m, element, bag| copies(m, element, bag).and_then(|count| integer(m, count))),
    native!("BagCardinality", |m, bag| {
        let total: i64 = entries(m, bag)?.iter().map(|entry| entry.1).sum();
        integer(m, total)
    })
    .cost(25),
    native!("\\oplus", |m, a, b| {
        let all = [entries(m, a)?, entries(m, b)?].concat();
        gather(m, all)
    })
    .cost(100),
    native!("\\ominus", |m, a, b| {
        let less = entries(m, a)?.into_iter().map(|(element, count)| Ok((element, count - copies(m, element, b)?)));
        let rest = less.collect::<Result<Vec<_>>>()?.into_iter().filter(|entry| entry.1 > 0).collect();
        gather(m, rest)
    })
    .cost(100),
    native!("BagUnion", |m, bags| {
        let all = symbolic::elements(m, bags)?.iter().map(|&bag| entries(m, bag)).collect::<Result<Vec<_>>>()?;
        gather(m, all.concat())
    })
    .cost(100),
    native!("\\sqsubseteq", |m, a, b| {
        for (element, count) in entries(m, a)? {
            if count > copies(m, element, b)? {
                return Ok(Value::FALSE);
            }
        }
        Ok(Value::TRUE)
    })
    .cost(50),
    native!("BagOfAll", |m, bag; operator| {
        let mut images = entries(m, bag)?;
        for (element, _) in &mut images {
            let image = operator.call(m, &[*element])?;
            *element = symbolic::settle(m, image)?;
        }
        gather(m, images)
    })
    .cost(100),
];

pub(crate) static SHORTCUTS: [Native; 1] = [native!("SubBag", |m, bag| sub_bags(m, bag)).cost(1000)];

/// Fails at once if there are too many, since a definition is evaluated whether it is used or not.
fn sub_bags(machine: &mut Machine<'_>, bag: Value) -> Result<Value> {
    let bag = symbolic::settle(machine, bag)?;
    let entries = entries(machine, bag)?;
    let choices = || entries.iter().map(|entry| 0..entry.1.max(0) as usize + 1);
    if choices().fold(1, |count, choice| choice.len().saturating_mul(count)) > MAX_LEN {
        return Err(too_large("sub-bags"));
    }
    let mut bags = Items::new();
    for counts in choices().multi_cartesian_product() {
        let present = entries.iter().zip(counts).filter(|(_, count)| *count > 0);
        let mut pairs = present.map(|(entry, count)| (entry.0, Value::count(count))).collect();
        bags.push(machine.heap.function_of_pairs(&mut pairs)?);
    }
    machine.heap.set(&mut bags)
}

fn entries(machine: &mut Machine<'_>, bag: Value) -> Result<Vec<(Value, i64)>> {
    let node = symbolic::function_node(machine, bag)?;
    let heap = &machine.heap;
    heap.pairs(node).into_iter().map(|(element, count)| Ok((element, heap.expect_int(count)?.into()))).collect()
}

fn copies(machine: &mut Machine<'_>, element: Value, bag: Value) -> Result<i64> {
    symbolic::select(machine, bag, element)?.map_or(Ok(0), |count| machine.heap.expect_int(count).map(i64::from))
}

/// The bag in which each element has the sum of its counts.
fn gather(machine: &mut Machine<'_>, entries: Vec<(Value, i64)>) -> Result<Value> {
    let mut totals = indexmap::IndexMap::<_, _, rustc_hash::FxBuildHasher>::default();
    for (element, count) in entries {
        totals.entry(machine.heap.hash(element)).or_insert((element, 0)).1 += count;
    }
    let mut pairs =
        totals.into_values().map(|(element, total)| Ok((element, integer(machine, total)?))).collect::<Result<_>>()?;
    machine.heap.function_of_pairs(&mut pairs)
}
