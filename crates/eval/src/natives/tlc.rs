//! The TLC module.

use primed_resolve::Level;
use primed_value::{Error, Items, Kind, Result, Value, symbolic, with_stack};

use super::language::described;
use super::randomization::random_element;
use super::{Exposure, Native, Purity, integer, native, registers, sequence};
use crate::machine::{Callback, Machine};
use crate::notice::Notice;

/// The code of a failed `Assert`, whose message is the text of its second argument.
pub(crate) const ASSERTION: &str = "assertion";

pub(crate) static TLC: [Native; 14] = [
    native!("Print", |m, text, result| print(m, &[text, result]).map(|()| result)).purity(Purity::Effects),
    native!("PrintT", |m, text| print(m, &[text]).map(|()| Value::TRUE)).purity(Purity::Effects),
    native!("Assert", |m, holds, text| if holds == Value::TRUE {
        Ok(holds)
    } else {
        Err(Error::new(ASSERTION, text_of(m, text)))
    })
    .cost(1),
    native!("ToString", |m, value| m.heap.store().string(&checked_text(m, value)?))
        .exposure(Exposure::All)
        .purity(Purity::BuildsString)
        .cost(200),
    native!("JavaTime", |m| integer(m, m.world().unix_seconds() & 0x7fff_ffff)).purity(Purity::Effects),
    native!("TLCGet", |m, key| registers::get(m, &[key])).purity(Purity::Effects).level(Level::State),
    native!("TLCSet", |m, key, value| registers::set(m, key, value)).purity(Purity::Effects),
    native!("TLCEval", |m, value| symbolic::seal(m, value)),
    native!(":>", |m, key, value| {
        let (key, value) = (symbolic::settle(m, key)?, symbolic::seal(m, value)?);
        let domain = m.heap.sorted_set(&[key]);
        Ok(m.heap.function(domain, &[value]))
    })
    .cost(10),
    native!("@@", |m, f, g| {
        symbolic::function_node(m, f).and(symbolic::function_node(m, g))?;
        let (f, g) = (symbolic::force(m, f)?, symbolic::force(m, g)?);
        m.heap.merge(f, g)
    })
    .cost(12),
    native!("Permutations", |m, set| permutations(m, set)).cost(500),
    native!("SortSeq", |m, s; precedes| {
        let mut items = Items::from_slice(sequence(m, s)?.items);
        sort(m, &mut items, precedes)?;
        m.heap.tuple(&items)
    })
    .cost(50),
    native!("RandomElement", |m, set| random_element(m, set)).purity(Purity::Chance),
    native!("Any", |m| described(m, Kind::Any, &[])),
];

/// A value as TLC prints it, which lists symbolic sets unless they are large.
pub(crate) fn text_of(machine: &mut Machine<'_>, value: Value) -> String {
    let listed = as_printed(machine, value);
    machine.heap.show(listed)
}

/// Fails if listing the value fails for a reason other than its size.
pub(super) fn checked_text(machine: &mut Machine<'_>, value: Value) -> Result<String> {
    match machine.heap.prints_explicitly(value).then(|| symbolic::settle(machine, value)) {
        Some(Ok(settled)) => Ok(machine.heap.show(settled)),
        Some(Err(error)) if !matches!(error.code(), "not-enumerable" | "too-large") => Err(error),
        _ => Ok(text_of(machine, value)),
    }
}

fn as_printed(machine: &mut Machine<'_>, value: Value) -> Value {
    let explicit = if machine.heap.prints_explicitly(value) { symbolic::force(machine, value).ok() } else { None };
    let value = explicit.unwrap_or(value);
    match machine.heap.node(value) {
        Some(node) if node.kind().is_symbolic() && !node.kind().is_function() && !node.is(Kind::Filter) => {
            let parts: Items = with_stack(|| node.items.iter().map(|&part| as_printed(machine, part)).collect());
            machine.heap.symbolic(node.kind(), node.extra(), &parts)
        }
        _ => value,
    }
}

fn print(machine: &mut Machine<'_>, values: &[Value]) -> Result<()> {
    let is_terse = machine.runtime.listener.is_terse();
    let text = |&value| if is_terse { Ok(machine.heap.show(value)) } else { checked_text(machine, value) };
    let texts = values.iter().map(text).collect::<Result<_>>()?;
    machine.runtime.listener.notice(Notice::Print(texts));
    Ok(())
}

fn permutations(machine: &mut Machine<'_>, set: Value) -> Result<Value> {
    let set = symbolic::settle(machine, set)?;
    let elements = symbolic::elements(machine, set)?;
    if elements.len() > 10 {
        return Err(Error::new("too-large", format!("a set of {} elements has too many permutations", elements.len())));
    }
    let mut all = itertools::Itertools::permutations(elements.iter().copied(), elements.len())
        .map(|images| machine.heap.function(set, &images))
        .collect();
    machine.heap.set(&mut all)
}

/// Inserts each item behind the last one that it does not precede. An operator need not be a total order, so which
/// algorithm sorts is part of the result.
fn sort<'s>(machine: &mut Machine<'s>, items: &mut [Value], precedes: &Callback<'s>) -> Result<()> {
    for sorted in 1..items.len() {
        let mut place = sorted;
        while place > 0 && precedes.holds(machine, &[items[sorted], items[place - 1]])? {
            place -= 1;
        }
        items[place..=sorted].rotate_right(1);
    }
    Ok(())
}
