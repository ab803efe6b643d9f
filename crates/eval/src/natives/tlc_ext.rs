//! The TLCExt module. Lowering has a say in some of its operators: see `lower::reflection`.

use primed_resolve::Level;
use primed_value::{Error, Result, Value, symbolic};

use super::{Exposure, Native, Parts, Purity, history, native, sequence};
use crate::machine::{Code, Fault, Machine};

pub(crate) static TLC_EXT: [Native; 11] = [
    Native::new("AssertError", 2, assert_error).predicate(),
    native!("TLCGetOrDefault", |m, key, default| Ok(m.effects().registers.get(&key).copied().unwrap_or(default)))
        .purity(Purity::Effects),
    native!("Trace", |m| history::trace(m, false)).purity(Purity::Effects).level(Level::State),
    native!("CounterExample", |m| counterexample(m)).purity(Purity::Situated).level(Level::State),
    native!("ToTrace", |m, graph| to_trace(m, graph)).cost(200),
    native!("TLCModelValue", |m, name| m.heap.store().model_value(&m.heap.expect_string(name)?))
        .purity(Purity::BuildsString),
    // TLC leaves the argument for a simulation's end, and asks on the terminal whether to take a step.
    Native::new("TLCDefer", 1, |parts| Code::new(parts.arena, |_| Ok(Value::TRUE))).predicate(),
    native!("PickSuccessor", |m, holds| m.heap.expect_bool(holds).map(|_| Value::TRUE)).level(Level::Action),
    native!("TLCCache", |_m, value, _key| Ok(value)),
    native!("TLCFP", |m, value| {
        let value = symbolic::settle(m, value)?;
        Ok(m.heap.int(m.heap.hash(value) as i32))
    })
    .exposure(Exposure::All),
    native!("TLCEvalDefinition", |m, name| {
        let name = m.heap.expect_string(name)?;
        Err(Error::new("unknown-name", format!("`{name}` is not a definition without parameters, named by a constant")))
    })
    .level(Level::State),
];

pub(crate) static NEXT_TRACE: Native = native!("Trace", |m| history::trace(m, true)).purity(Purity::Effects);

/// Of an expression, a number for its place, and a key: evaluates the expression once for each key.
pub(crate) static ONCE: Native = Native::new("TLCEval", 3, once).cost(40);

/// Holds whatever the message, since the wording of errors is not TLC's.
fn assert_error<'s>(parts: Parts<'_, 's>) -> Code<'s> {
    let &[_, failing] = parts.args else { return parts.misapplied() };
    Code::new(parts.arena, move |machine| match failing.run(machine) {
        Ok(_) => Ok(Value::FALSE),
        Err(Fault) if machine.may_recover() => Ok(Value::TRUE),
        Err(fault) => Err(fault),
    })
}

fn once<'s>(parts: Parts<'_, 's>) -> Code<'s> {
    let (&[expression, place, key], site) = (parts.args, parts.site) else { return parts.misapplied() };
    Code::new(parts.arena, move |machine| {
        let (place, key) = (place.run(machine)?, key.run(machine)?);
        let key = (place, symbolic::seal(machine, key).map_err(|error| machine.fail(error, site))?);
        if let Some(&kept) = machine.effects().kept.get(&key) {
            return Ok(kept);
        }
        machine.heap.store().require_order().map_err(|error| machine.fail(error, site))?;
        let value = expression.run(machine)?;
        let value = symbolic::seal(machine, value).map_err(|error| machine.fail(error, site))?;
        machine.effects().kept.insert(key, value);
        Ok(value)
    })
}

fn counterexample(machine: &mut Machine<'_>) -> Result<Value> {
    let (known, nothing) = (machine.situation.counterexample, machine.heap.empty_set());
    known.map_or_else(|| machine.heap.record(&[("action", nothing), ("state", nothing)]), Ok)
}

/// The states are pairs that start with their number, so their set is in order.
fn to_trace(machine: &mut Machine<'_>, graph: Value) -> Result<Value> {
    let pairs = symbolic::apply(machine, graph, machine.string("state")?)?;
    let mut states = Vec::new();
    for &pair in symbolic::elements(machine, pairs)? {
        let &[_, state] = sequence(machine, pair)?.items else {
            return Err(machine.heap.wrong_kind("a counterexample", graph));
        };
        states.push(state);
    }
    machine.heap.tuple(&states)
}
