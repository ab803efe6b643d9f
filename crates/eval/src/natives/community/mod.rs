//! The Community Modules that have no effects, and Apalache's.
//!
//! Each has up to two tables. `OVERRIDES` are the operators that TLC has in Java, with TLC's results wherever the
//! definition leaves a choice. `SHORTCUTS` are only faster than their definitions, so a user's own copy of the module
//! keeps its meaning.

mod apalache;
mod drawing;
mod finite_sets;
mod functions;
mod graphs;
mod numbers;
mod sequences;
mod statistics;
mod subsequences;
mod vector_clocks;

use primed_value::{Items, Result, Value, symbolic};

use super::{Native, integer, too_large};
use crate::machine::Machine;

pub(crate) fn overrides(module: &str) -> &'static [Native] {
    match module {
        "Functions" => &functions::OVERRIDES,
        "FiniteSetsExt" => &finite_sets::OVERRIDES,
        "SequencesExt" => &sequences::OVERRIDES,
        "BagsExt" => &functions::BAGS,
        "Bitwise" => &numbers::BITWISE,
        "Combinatorics" => &numbers::COMBINATORICS,
        "DyadicRationals" => &numbers::DYADIC_RATIONALS,
        "Graphs" => &graphs::DIRECTED,
        "UndirectedGraphs" => &graphs::UNDIRECTED,
        "SVG" => &drawing::SVG,
        "GraphViz" => &drawing::GRAPH_VIZ,
        "Statistics" => &statistics::OVERRIDES,
        "VectorClocks" => &vector_clocks::OVERRIDES,
        _ => &[],
    }
}

pub(crate) fn shortcuts(module: &str) -> &'static [Native] {
    match module {
        "Functions" => &functions::SHORTCUTS,
        "FiniteSetsExt" => &finite_sets::SHORTCUTS,
        "SequencesExt" => &sequences::SHORTCUTS,
        "Relation" => &graphs::RELATION_SHORTCUTS,
        "Apalache" => &apalache::SHORTCUTS,
        _ => &[],
    }
}

/// Folds over a set in the order in which TLC produces its elements.
#[inline(always)]
fn fold_set<'s, T>(
    machine: &mut Machine<'s>,
    set: Value,
    mut total: T,
    mut step: impl FnMut(&mut Machine<'s>, T, Value) -> Result<T>,
) -> Result<T> {
    let mut cursor = symbolic::produced(machine, set)?;
    while let Some(element) = cursor.next(&mut machine.heap) {
        total = step(machine, total, element)?;
    }
    Ok(total)
}

#[inline(always)]
fn add(machine: &mut Machine<'_>, total: Value, term: Value) -> Result<Value> {
    let sum = i64::from(machine.heap.expect_int(total)?) + i64::from(machine.heap.expect_int(term)?);
    integer(machine, sum)
}

/// The set of a function's values.
fn range(machine: &mut Machine<'_>, function: Value) -> Result<Value> {
    let values = symbolic::function_node(machine, function)?.items;
    machine.heap.set(&mut Items::from_slice(values))
}

/// The set of the sequences that `all` gives.
fn set_of_tuples<T: AsRef<[Value]>>(machine: &mut Machine<'_>, all: impl Iterator<Item = T>) -> Result<Value> {
    let mut tuples = all.map(|items| machine.heap.tuple(items.as_ref())).collect::<Result<Items>>()?;
    machine.heap.set(&mut tuples)
}

fn field(machine: &mut Machine<'_>, record: Value, name: &str) -> Result<Value> {
    let name = machine.heap.store().string(name)?;
    symbolic::apply(machine, record, name)
}

fn int_field(machine: &mut Machine<'_>, record: Value, name: &str) -> Result<i32> {
    field(machine, record, name).and_then(|value| machine.heap.expect_int(value))
}
