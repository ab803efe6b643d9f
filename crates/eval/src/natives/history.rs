//! TLCExt's `Trace`: the states that lead to the present one. They are kept only for a search that can ask.

use primed_value::{Error, Result, Value, symbolic};
use rustc_hash::FxHashMap;

use super::reflection::with_landmarks;
use super::sequence;
use crate::ir::Bank;
use crate::machine::Machine;

/// States are records here, and paths are sequences of them.
#[derive(Default)]
pub(crate) struct History {
    /// How each admitted state was first reached. A simulation has no use for it.
    pub(super) paths: FxHashMap<Value, Value>,
    /// To the state that was last expanded.
    expanded: Option<Value>,
}

pub(crate) fn record(machine: &mut Machine<'_>, state: &[Value]) -> Result<Value> {
    with_landmarks(machine, |machine, landmarks| {
        machine.heap.function_of_pairs(&mut landmarks.variables.iter().copied().zip(state.iter().copied()).collect())
    })
}

fn record_of(machine: &mut Machine<'_>, bank: Bank) -> Result<Value> {
    if !machine.is_complete(bank) {
        return Err(Error::new("unassigned", "`Trace` needs a state in which every variable has a value"));
    }
    let state = machine.state(bank).to_vec();
    record(machine, &state)
}

/// The path to the current state, or to the next.
pub(super) fn trace(machine: &mut Machine<'_>, is_primed: bool) -> Result<Value> {
    let level = machine.situation.level as usize;
    let path = match machine.situation.told {
        Some((path, _)) => path,
        None if level == 0 => machine.heap.tuple(&[])?,
        None => path_to_current(machine, level)?,
    };
    if !is_primed {
        return Ok(path);
    }
    let (path, next) = (sequence(machine, path)?, record_of(machine, Bank::NEXT)?);
    machine.heap.append(path, next)
}

/// A state that was not noted at this level follows from the path that was last expanded.
fn path_to_current(machine: &mut Machine<'_>, level: usize) -> Result<Value> {
    let state = record_of(machine, Bank::CURRENT)?;
    let (known, expanded) = {
        let history = &machine.effects().history;
        (history.paths.get(&state).copied(), history.expanded)
    };
    if let Some(known) = known
        && symbolic::function_node(machine, known)?.items.len() == level
    {
        return Ok(known);
    }
    let before = expanded.map(|path| sequence(machine, path)).transpose()?.map_or(&[][..], |path| path.items);
    machine.heap.tuple(&[&before[..before.len().min(level - 1)], &[state]].concat())
}

/// Notes that the current state is being expanded.
pub(crate) fn depart(machine: &mut Machine<'_>) -> Result<()> {
    let path = trace(machine, false)?;
    machine.effects().history.expanded = Some(path);
    Ok(())
}

/// Notes that the next state was admitted.
pub(crate) fn arrive(machine: &mut Machine<'_>) -> Result<()> {
    if machine.world().settings().walks.is_none() {
        let (state, path) = (record_of(machine, Bank::NEXT)?, trace(machine, true)?);
        machine.effects().history.paths.entry(state).or_insert(path);
    }
    Ok(())
}
