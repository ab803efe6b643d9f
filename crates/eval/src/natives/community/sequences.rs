//! SequencesExt.

use itertools::Itertools;
use primed_value::{Error, Heap, Items, MAX_LEN, Result, Value, symbolic};

use super::functions::fold_values;
use super::subsequences::{is_prefix, longest_common_prefix, position, replace};
use super::{range, set_of_tuples, too_large};
use crate::machine::{Callback, Machine};
use crate::natives::{Exposure, Native, Purity, native, sequence, sequences};

pub(crate) static OVERRIDES: [Native; 20] = [
    native!("SetToSeq", |m, set| symbolic::elements(m, set).and_then(|elements| m.heap.tuple(elements)))
        .exposure(Exposure::All)
        .cost(12),
    native!("SetToSeqs", |m, set| {
        let elements = symbolic::elements(m, set)?;
        let count = (1..=elements.len()).try_fold(1, |count, factor| Some(count * factor).filter(|&it| it <= MAX_LEN));
        count.ok_or_else(|| too_large("orders of this set"))?;
        set_of_tuples(m, elements.iter().copied().permutations(elements.len()))
    })
    .cost(500),
    native!("Contains", |m, s, item| {
        let items = sequence(m, s)?.items;
        Ok(Value::bool(position(m, items, item)?.is_some()))
    })
    .predicate(),
    native!("IsPrefix", |m, s, t| is_prefix(m, s, t).map(Value::bool)).predicate(),
    native!("LongestCommonPrefix", |m, set| longest_common_prefix(m, set)).purity(Purity::MayBuildString).cost(30),
    native!("Suffixes", |m, s| {
        let items = sequence(m, s)?.items;
        set_of_tuples(m, (0..=items.len()).map(|skipped| &items[skipped..]))
    })
    .cost(100),
    native!("AllSubSeqs", |m, s| {
        let items = sequence(m, s)?.items;
        if items.len() > MAX_LEN.ilog2() as usize {
            return Err(too_large("subsequences"));
        }
        set_of_tuples(m, items.iter().copied().powerset())
    })
    .cost(500),
    native!("ReplaceFirstSubSeq", |m, new, old, s| replace(m, s, old, new, 1)).purity(Purity::MayBuildString).cost(40),
    native!("ReplaceAllSubSeqs", |m, new, old, s| replace(m, s, old, new, usize::MAX))
        .purity(Purity::MayBuildString)
        .cost(40),
    native!("FoldSeq", |m, base, s; op| fold_values(m, op, base, s)).exposure(Exposure::Keys),
    native!("FoldLeft", |m, base, s; op| {
        Ok(sequence(m, s)?.items.iter().try_fold(base, |total, &item| op.call(m, &[total, item]))?)
    }),
    native!("FoldRight", |m, s, base; op| {
        Ok(sequence(m, s)?.items.iter().try_rfold(base, |total, &item| op.call(m, &[item, total]))?)
    }),
    native!("FoldLeftDomain", |m, base, s; op| {
        Ok(indexes(m, s)?.try_fold(base, |total, index| op.call(m, &[total, index]))?)
    }),
    native!("FoldRightDomain", |m, s, base; op| {
        Ok(indexes(m, s)?.try_rfold(base, |total, index| op.call(m, &[index, total]))?)
    }),
    native!("SelectInSeq", |m, s; test| {
        let items = sequence(m, s)?.items;
        find(m, items, 0..items.len(), test).map(index_or_zero)
    }),
    native!("SelectLastInSeq", |m, s; test| {
        let items = sequence(m, s)?.items;
        find(m, items, (0..items.len()).rev(), test).map(index_or_zero)
    }),
    native!("SelectInSubSeq", |m, s, from, to; test| {
        let items = sequence(m, s)?.items;
        find(m, items, span(m, items, from, to)?, test).map(index_or_zero)
    }),
    native!("SelectLastInSubSeq", |m, s, from, to; test| {
        let items = sequence(m, s)?.items;
        find(m, items, span(m, items, from, to)?.rev(), test).map(index_or_zero)
    }),
    native!("RemoveFirst", |m, s, item| {
        let items = sequence(m, s)?.items;
        position(m, items, item).and_then(|found| without(m, items, found))
    })
    .cost(15),
    native!("RemoveFirstMatch", |m, s; test| {
        let items = sequence(m, s)?.items;
        find(m, items, 0..items.len(), test).and_then(|found| without(m, items, found))
    })
    .cost(15),
];

pub(crate) static SHORTCUTS: [Native; 3] = [
    native!("ToSet", |m, s| range(m, s)).cost(35),
    native!("Reverse", |m, s| {
        let reversed: Items = sequence(m, s)?.items.iter().rev().copied().collect();
        m.heap.tuple(&reversed)
    })
    .cost(15),
    native!("FlattenSeq", |m, parts| flatten(m, parts)).purity(Purity::MayBuildString).cost(30),
];

#[inline]
fn indexes(machine: &mut Machine<'_>, s: Value) -> Result<impl DoubleEndedIterator<Item = Value> + use<>> {
    Ok((1..=sequence(machine, s)?.items.len()).map(Value::count))
}

/// The positions of the items `from..to`.
fn span(machine: &Machine<'_>, items: &[Value], from: Value, to: Value) -> Result<std::ops::Range<usize>> {
    match (machine.heap.expect_int(from)?, machine.heap.expect_int(to)?) {
        (from, to) if from > to => Ok(0..0),
        (from @ 1.., to) if to as usize <= items.len() => Ok(from as usize - 1..to as usize),
        (from, to) => {
            Err(Error::new("outside-domain", format!("a sequence of length {} has no {from}..{to}", items.len())))
        }
    }
}

/// The first of these positions whose item passes the test.
#[inline]
fn find<'s>(
    machine: &mut Machine<'s>,
    items: &[Value],
    positions: impl Iterator<Item = usize>,
    test: &Callback<'s>,
) -> Result<Option<usize>> {
    for position in positions {
        if test.holds(machine, &[items[position]])? {
            return Ok(Some(position));
        }
    }
    Ok(None)
}

fn index_or_zero(position: Option<usize>) -> Value {
    Value::count(position.map_or(0, |position| position + 1))
}

fn without(machine: &mut Machine<'_>, items: &[Value], position: Option<usize>) -> Result<Value> {
    let mut rest = Items::from_slice(items);
    if let Some(position) = position {
        rest.remove(position);
    }
    machine.heap.tuple(&rest)
}

fn flatten(machine: &mut Machine<'_>, parts: Value) -> Result<Value> {
    if parts.is_string() && machine.heap.expect_string(parts)?.is_empty() {
        return Ok(parts);
    }
    match *sequence(machine, parts)?.items {
        [only] => Ok(only),
        // Each string on the way gets its rank.
        [first, ref rest @ ..] if first.is_string() => {
            rest.iter().try_fold(first, |text, &part| sequences::concat(machine, text, part))
        }
        ref parts => {
            let mut items = Items::new();
            for &part in parts {
                items.extend_from_slice(sequence(machine, part)?.items);
                Heap::check_len(items.len())?;
            }
            machine.heap.tuple(&items)
        }
    }
}
