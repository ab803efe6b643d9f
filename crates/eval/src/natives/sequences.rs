//! Sequences. As in TLC, a string counts as one for `Len`, `\o`, `Tail` and `SubSeq`.

use primed_value::{Error, Items, Kind, Result, Value, symbolic};

use super::language::described;
use super::{Native, Purity, native, sequence};
use crate::machine::Machine;

pub(crate) static SEQUENCES: [Native; 8] = [
    native!("Seq", |m, set| described(m, Kind::Seq, &[set])).constructor(),
    native!("Len", |m, s| Ok(Value::count(if s.is_string() {
        units(m, s).len()
    } else {
        sequence(m, s)?.items.len()
    })))
    .cost(1),
    native!("Head", |m, s| sequence(m, s)?.items.first().copied().ok_or_else(|| empty("Head"))).cost(1),
    native!("Tail", |m, s| tail(m, s)).purity(Purity::MayBuildString),
    native!("Append", |m, s, item| {
        let (node, item) = (sequence(m, s)?, symbolic::seal(m, item)?);
        m.heap.append(node, item)
    }),
    native!("\\o", |m, s, t| concat(m, s, t)).purity(Purity::MayBuildString),
    native!("SubSeq", |m, s, from, to| subsequence(m, s, from, to)).purity(Purity::MayBuildString).cost(12),
    native!("SelectSeq", |m, s; test| {
        let mut kept = Items::new();
        for &item in sequence(m, s)?.items {
            kept.extend(test.holds(m, &[item])?.then_some(item));
        }
        m.heap.tuple(&kept)
    })
    .cost(20),
];

/// Java counts a string's length in these.
fn units(machine: &Machine<'_>, string: Value) -> Vec<u16> {
    machine.heap.store().text(string).encode_utf16().collect()
}

#[cold]
fn empty(operator: &str) -> Error {
    Error::new("empty-sequence", format!("{operator} of the empty sequence is undefined"))
}

fn explicit(machine: &mut Machine<'_>, s: Value) -> Result<Value> {
    sequence(machine, s)?;
    symbolic::force(machine, s)
}

fn tail(machine: &mut Machine<'_>, s: Value) -> Result<Value> {
    if s.is_string() {
        let units = units(machine, s);
        return machine.heap.store().string(&String::from_utf16_lossy(units.get(1..).ok_or_else(|| empty("Tail"))?));
    }
    if sequence(machine, s)?.items.is_empty() {
        return Err(empty("Tail"));
    }
    let s = symbolic::force(machine, s)?;
    Ok(machine.heap.tail(s))
}

pub(super) fn concat(machine: &mut Machine<'_>, s: Value, t: Value) -> Result<Value> {
    if s.is_string() {
        let heap = &machine.heap;
        return heap.store().string(&[heap.expect_string(s)?, heap.expect_string(t)?].concat());
    }
    let (s, t) = (explicit(machine, s)?, explicit(machine, t)?);
    machine.heap.concat(s, t)
}

fn subsequence(machine: &mut Machine<'_>, s: Value, from: Value, to: Value) -> Result<Value> {
    let (from, to) = (machine.heap.expect_int(from)?, machine.heap.expect_int(to)?);
    let range = |len: usize| match (from, to) {
        _ if from > to => Ok(0..0),
        (1.., _) if to as usize <= len => Ok(from as usize - 1..to as usize),
        _ => {
            Err(Error::new("outside-domain", format!("SubSeq cannot take {from}..{to} of a sequence of length {len}")))
        }
    };
    if s.is_string() {
        let units = units(machine, s);
        return machine.heap.store().string(&String::from_utf16_lossy(&units[range(units.len())?]));
    }
    let items = sequence(machine, s)?.items;
    machine.heap.tuple(&items[range(items.len())?])
}
