//! The Randomization module, and TLC's `RandomElement`.

use indexmap::IndexSet;
use primed_value::{Error, Items, Kind, Result, Value, symbolic};
use rustc_hash::FxBuildHasher;

use super::{Native, Purity, native, natural};
use crate::machine::Machine;

/// A set this many times larger than its sample is drawn from until the sample is full, rather than shuffled.
const SPARSE: u64 = 4;
const LARGEST_SAMPLE: u64 = 1 << 24;

pub(crate) static RANDOMIZATION: [Native; 2] = [
    native!("RandomSubset", |m, size, set| random_subset(m, size, set)).purity(Purity::Chance),
    native!("RandomSetOfSubsets", |m, draws, mean, set| random_subsets(m, draws, mean, set)).purity(Purity::Chance),
];

fn affordable(size: u64) -> Result<usize> {
    let too_large = || Error::new("too-large", format!("a sample of {size} elements is too large"));
    (size <= LARGEST_SAMPLE).then_some(size as usize).ok_or_else(too_large)
}

fn random_subset(machine: &mut Machine<'_>, size: Value, set: Value) -> Result<Value> {
    let (size, total) = (u64::from(natural(machine, size)?), symbolic::cardinality(machine, set)?);
    let wanted = affordable(size.min(total))?;
    if total <= SPARSE * size {
        let mut elements = symbolic::elements(machine, set)?.to_vec();
        machine.random().shuffle(&mut elements);
        return machine.heap.set(&mut Items::from_slice(&elements[..wanted]));
    }
    let mut sample = IndexSet::with_hasher(FxBuildHasher);
    while sample.len() < wanted {
        sample.insert(random_element(machine, set)?);
    }
    machine.heap.set(&mut sample.into_iter().collect())
}

fn random_subsets(machine: &mut Machine<'_>, draws: Value, mean: Value, set: Value) -> Result<Value> {
    let (draws, mean, elements) =
        (u64::from(natural(machine, draws)?), u64::from(natural(machine, mean)?), symbolic::elements(machine, set)?);
    let size = elements.len() as u64;
    if mean > size || size < 32 && draws > 1 << size {
        let message = format!("a set of {size} elements has no {draws} subsets with about {mean} elements each");
        return Err(Error::new("no-witness", message));
    }
    machine.set_of(0..affordable(draws)?, |machine, _| Ok(toss(machine, elements, mean, size)))
}

/// Keeps each element so many `times` out of so many.
fn toss(machine: &mut Machine<'_>, elements: &[Value], times: u64, out_of: u64) -> Value {
    let random = machine.random();
    let kept: Items = elements.iter().copied().filter(|_| random.u64(..out_of) < times).collect();
    machine.heap.sorted_set(&kept)
}

/// Draws from a set of functions, records or subsets part by part, so that it may be huge.
pub(super) fn random_element(machine: &mut Machine<'_>, set: Value) -> Result<Value> {
    let draw_each = |machine: &mut Machine<'_>, sets: &[Value]| {
        sets.iter().map(|&set| random_element(machine, set)).collect::<Result<Items>>()
    };
    match machine.heap.node(set).map(|node| (node.kind(), node)) {
        Some((Kind::FunctionSet, node)) => {
            let domain = symbolic::settle(machine, node.items[0])?;
            let ranges = vec![node.items[1]; symbolic::elements(machine, domain)?.len()];
            draw_each(machine, &ranges).map(|values| machine.heap.function(domain, &values))
        }
        Some((Kind::RecordSet, node)) => {
            draw_each(machine, node.items).map(|values| machine.heap.function(node.extra(), &values))
        }
        Some((Kind::Product, node)) => draw_each(machine, node.items).and_then(|items| machine.heap.tuple(&items)),
        Some((Kind::Powerset, node)) => symbolic::elements(machine, node.items[0]).map(|all| toss(machine, all, 1, 2)),
        Some((Kind::Interval, node)) => {
            let range = machine.heap.expect_int(node.items[0])?..=machine.heap.expect_int(node.items[1])?;
            let number = machine.random().i32(range);
            Ok(machine.heap.int(number))
        }
        _ => {
            let elements = symbolic::elements(machine, set)?;
            let element = machine.random().choice(elements).copied();
            element.ok_or_else(|| Error::new("no-witness", "the empty set has no random element"))
        }
    }
}
