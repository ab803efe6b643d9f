//! FiniteSetsExt.

use itertools::Itertools;
use primed_value::{Error, Items, Kind, MAX_LEN, Result, Value, symbolic};

use super::numbers::binomial;
use super::{add, fold_set, too_large};
use crate::machine::Machine;
use crate::natives::{Exposure, Native, integer, native};

pub(crate) static OVERRIDES: [Native; 3] = [
    native!("FoldSet", |m, base, set; op| fold_set(m, set, base, |m, total, element| {
        Ok(op.call(m, &[element, total])?)
    }))
    .exposure(Exposure::All),
    native!("Quantify", |m, set; test| {
        let (mut cursor, mut count) = (symbolic::sorted(m, set)?, 0_u64);
        while let Some(element) = cursor.next(&mut m.heap) {
            count += u64::from(test.holds(m, &[element])?);
        }
        integer(m, count)
    }),
    native!("kSubset", |m, size, set| subsets_of_size(m, size, set)).cost(300),
];

pub(crate) static SHORTCUTS: [Native; 4] = [
    native!("Min", |m, set| bounds(m, set, "Min").map(|(least, _)| least)).cost(3),
    native!("Max", |m, set| bounds(m, set, "Max").map(|(_, greatest)| greatest)).cost(3),
    native!("SumSet", |m, set| fold_set(m, set, Value::count(0), add)).cost(10),
    native!("MapThenSumSet", |m, set; op| {
        let (mut cursor, mut total) = (symbolic::sorted(m, set)?, Value::count(0));
        while let Some(element) = cursor.next(&mut m.heap) {
            let term = op.call(m, &[element])?;
            total = add(m, total, term)?;
        }
        Ok(total)
    }),
];

/// The least and the greatest of a set of integers.
#[inline]
fn bounds(machine: &mut Machine<'_>, set: Value, operator: &str) -> Result<(Value, Value)> {
    let ascending = match machine.heap.node_of(Kind::Interval, set) {
        Some(interval) => interval.items,
        None => symbolic::elements(machine, set)?,
    };
    match (ascending.first(), ascending.last()) {
        (Some(&least), Some(&greatest)) if machine.heap.expect_int(least)? <= machine.heap.expect_int(greatest)? => {
            Ok((least, greatest))
        }
        _ => Err(Error::new("no-witness", format!("{operator} of the empty set is undefined"))),
    }
}

fn subsets_of_size(machine: &mut Machine<'_>, size: Value, set: Value) -> Result<Value> {
    let (size, elements) = (machine.heap.expect_int(size)?, symbolic::elements(machine, set)?);
    let Ok(size) = u32::try_from(size) else { return Ok(machine.heap.empty_set()) };
    match binomial(elements.len() as u32, size) {
        Some(0) => return Ok(machine.heap.empty_set()),
        Some(count) if count as usize <= MAX_LEN => {}
        _ => return Err(too_large("subsets of this size")),
    }
    // Combinations of ascending elements come in ascending order.
    let combinations = elements.iter().copied().combinations(size as usize);
    let subsets: Items = combinations.map(|chosen| machine.heap.sorted_set(&chosen)).collect();
    Ok(machine.heap.sorted_set(&subsets))
}
