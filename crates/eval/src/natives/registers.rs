//! `TLCGet` and `TLCSet`.
//!
//! Any number of workers gives the result of one, so a spec sees one worker, with one set of registers.

use primed_resolve::Level;
use primed_value::{Error, Result, Value, View, symbolic};

use super::{Native, Purity, integer, native, reflection};
use crate::machine::Machine;

const NAMED: &str = "s:";
/// The register that counts the witnesses of each `_POSSIBLE` predicate.
const WITNESSES: &str = "s:_possible";

// These take a key and whether it is primed, or only a key where there is no state.
static GET: Native = native!("TLCGet", |m, ..all| get(m, all)).purity(Purity::Effects).level(Level::State);
static GET_SITUATION: Native = native!("TLCGet", |m, ..all| get(m, all)).purity(Purity::Situated);
static GET_SETTING: Native = native!("TLCGet", |m, ..all| get(m, all)).purity(Purity::BuildsString).cost(2000);
static GET_LEVEL: Native = native!("TLCGet", |m, ..all| Ok(level(m, all))).purity(Purity::Situated);

/// Counts a witness, and is always TRUE.
pub(crate) static WITNESS: Native =
    native!("_POSSIBLE", |m, name, holds| witness(m, name, holds)).purity(Purity::Effects);

/// The least demanding form of `TLCGet` that serves this key.
pub(crate) fn getter(key: Option<&str>) -> &'static Native {
    match key {
        Some("level") => &GET_LEVEL,
        Some("action") => &GET_SITUATION,
        Some("config" | "spec" | "revision") => &GET_SETTING,
        _ => &GET,
    }
}

#[inline(always)]
fn level(machine: &Machine<'_>, arguments: &[Value]) -> Value {
    let level = arguments.get(1).map_or(0, |&primed| machine.situation.level + u32::from(primed == Value::TRUE));
    Value::count(level as usize)
}

pub(super) fn get(machine: &mut Machine<'_>, arguments: &[Value]) -> Result<Value> {
    let key = arguments[0];
    let unset = |machine: &Machine<'_>| {
        Error::new("unknown-register", format!("TLCGet({}) has no value", machine.heap.brief(key)))
    };
    let stored = machine.effects().registers.get(&key).copied();
    let (View::String(name), None) = (machine.heap.view(key), stored) else {
        return stored.ok_or_else(|| unset(machine));
    };
    if let Some((_, count)) = counts(machine).into_iter().find(|count| count.0 == &*name) {
        // While constants are evaluated, there is no search yet.
        let is_known = machine.runtime.landmarks.get().is_some() || &*name == "duration";
        return if is_known { integer(machine, count) } else { Err(unset(machine)) };
    }
    match &*name {
        "level" => Ok(level(machine, arguments)),
        "action" => reflection::current_action(machine, arguments.get(1) == Some(&Value::TRUE)),
        "spec" => reflection::spec(machine),
        "stats" => statistics(machine),
        "config" => configuration(machine),
        "revision" => revision(machine),
        "all" => all(machine, |name| name.is_none()),
        "all:named" => all(machine, |name| name.is_some_and(|name| name.starts_with(NAMED))),
        _ => match name.strip_prefix("-D") {
            Some(property) => machine.world().property(property).map_or(Ok(key), |value| machine.string(&value)),
            None => Err(unset(machine)),
        },
    }
}

pub(super) fn set(machine: &mut Machine<'_>, key: Value, value: Value) -> Result<Value> {
    let value = match machine.heap.view(key) {
        View::Int(0..) => symbolic::seal(machine, value)?,
        View::String(name) if name.starts_with(NAMED) => symbolic::seal(machine, value)?,
        View::String(name) if name.starts_with("-D") => {
            let text = super::text_of(machine, value);
            machine.string(&text)?
        }
        View::String(name) if matches!(&*name, "exit" | "pause") => {
            machine.effects().has_exited |= &*name == "exit" && value == Value::TRUE;
            return Ok(Value::TRUE);
        }
        _ => {
            let expected = r#"a register: a natural number, or a name that starts with "s:""#;
            return Err(machine.heap.wrong_kind(expected, key));
        }
    };
    machine.effects().registers.insert(key, value);
    Ok(Value::TRUE)
}

fn counts(machine: &Machine<'_>) -> [(&'static str, u64); 5] {
    let position = machine.effects().position;
    // A simulation's diameter is its number of behaviours.
    let diameter = if machine.world().settings().walks.is_some() { position.behaviour } else { position.depth.into() };
    [
        ("queue", position.queued),
        ("distinct", position.distinct),
        ("generated", position.generated),
        ("diameter", diameter),
        ("duration", machine.world().elapsed_seconds()),
    ]
}

fn statistics(machine: &mut Machine<'_>) -> Result<Value> {
    let mut counts = counts(machine).to_vec();
    let (position, initial) = {
        let effects = machine.effects();
        (effects.position, effects.initial_states)
    };
    counts.extend([("initial", if position.level == 0 { position.generated } else { initial }), ("worker", 0)]);
    counts.extend(machine.world().settings().walks.map(|_| ("traces", position.behaviour)));
    let fields: Vec<_> = counts.into_iter().map(|(name, count)| (name, machine.count(count))).collect();
    machine.heap.record(&fields)
}

fn configuration(machine: &mut Machine<'_>) -> Result<Value> {
    let settings = machine.world().settings();
    let mut fields = vec![
        ("mode", machine.string(settings.mode)?),
        ("deadlock", Value::bool(settings.check_deadlock)),
        ("worker", Value::count(1)),
        ("seed", machine.string(&machine.runtime.seed.cast_signed().to_string())?),
        ("install", machine.string("primed")?),
    ];
    match settings.walks {
        None => fields.push(("fingerprint", machine.string("0")?)),
        Some((depth, walks)) => {
            let [depth, walks] = [depth, walks].map(|limit| machine.heap.int(limit.try_into().unwrap_or(-1)));
            let (aril, sched) = (machine.string("0")?, machine.string("random")?);
            fields.extend([("depth", depth), ("traces", walks), ("aril", aril), ("sched", sched)]);
        }
    }
    machine.heap.record(&fields)
}

/// Specs use this to demand a TLC that is recent enough, so its date is later than any release.
fn revision(machine: &mut Machine<'_>) -> Result<Value> {
    let fields = [
        ("count", machine.count(u64::MAX)),
        ("timestamp", machine.count(u64::MAX)),
        ("date", machine.string("2038-01-19T03:14:07.0Z")?),
        ("tag", machine.string(concat!("primed-", env!("CARGO_PKG_VERSION")))?),
        ("calver", machine.string("2038.01.19.031407")?),
    ];
    machine.heap.record(&fields)
}

/// Maps registers to their values in each worker. `is_wanted` is given a register's name, if it has one.
fn all(machine: &mut Machine<'_>, is_wanted: impl Fn(Option<&str>) -> bool) -> Result<Value> {
    let registers = machine.effects().registers.clone();
    let mut pairs = Vec::new();
    for (key, value) in registers {
        if is_wanted(machine.heap.expect_string(key).ok().as_deref()) {
            pairs.push((key, machine.heap.tuple(&[value])?));
        }
    }
    machine.heap.function_of_pairs(&mut pairs)
}

/// Maps the name of each `_POSSIBLE` predicate that was evaluated to how often it held.
pub(crate) fn witnesses(machine: &mut Machine<'_>) -> Result<Value> {
    let key = machine.string(WITNESSES)?;
    let counts = machine.effects().registers.get(&key).copied();
    counts.map_or_else(|| machine.heap.tuple(&[]), Ok)
}

fn witness(machine: &mut Machine<'_>, name: Value, holds: Value) -> Result<Value> {
    let (counts, holds) = (witnesses(machine)?, machine.heap.expect_bool(holds)?);
    let before = symbolic::select(machine, counts, name)?.and_then(|count| machine.heap.as_int(count));
    let count = machine.heap.int(before.unwrap_or(0).saturating_add(holds.into()));
    let update = machine.heap.function_of_pairs(&mut vec![(name, count)])?;
    let (key, counts) = (machine.string(WITNESSES)?, machine.heap.merge(update, counts)?);
    set(machine, key, counts)
}
