//! The language's own operators on values.

use primed_value::{Items, Kind, Result, Value, symbolic};

use super::{Native, native};
use crate::machine::Machine;

pub(crate) static EQUAL: Native = native!("=", |m, a, b| symbolic::equal(m, a, b).map(Value::bool)).predicate().cost(1);
pub(crate) static NOT_EQUAL: Native =
    native!("#", |m, a, b| Ok(Value::bool(!symbolic::equal(m, a, b)?))).predicate().cost(1);
pub(crate) static EQUIV: Native =
    native!("<=>", |m, a, b| Ok(Value::bool(m.heap.expect_bool(a)? == m.heap.expect_bool(b)?))).predicate().cost(1);
pub(crate) static IN: Native =
    native!("\\in", |m, element, set| symbolic::contains(m, set, element).map(Value::bool)).predicate().cost(4);
pub(crate) static NOT_IN: Native =
    native!("\\notin", |m, element, set| Ok(Value::bool(!symbolic::contains(m, set, element)?))).predicate().cost(4);
pub(crate) static SUBSETEQ: Native =
    native!("\\subseteq", |m, a, b| symbolic::is_subset(m, a, b).map(Value::bool)).predicate();

/// Whether the very handles of one explicit set are in another. It never fails.
pub(crate) static IS_AMONG: Native = native!("\\subseteq", |m, set, universe| {
    let [elements, all] = [set, universe].map(|set| m.heap.plain_elements(set));
    Ok(Value::bool(
        elements.zip(all).is_some_and(|(elements, all)| elements.iter().all(|element| all.contains(element))),
    ))
})
.predicate();

/// A constant that tells the members of a symmetry set apart. It is never folded.
pub(crate) static ASYMMETRIC: Native = Native::new("", 1, |super::Parts { arena, args, site, .. }| {
    let constant = args[0];
    crate::machine::Code::new(arena, move |machine| {
        machine.suspicion.raise((site.span, "singles out some members"));
        constant.run(machine)
    })
})
.cost(1);

pub(crate) static CUP: Native = native!("\\cup", |m, a, b| symbolic::cup(m, a, b)).constructor();
pub(crate) static CAP: Native = native!("\\cap", |m, a, b| symbolic::cap(m, a, b)).constructor();
pub(crate) static MINUS: Native = native!("\\", |m, a, b| symbolic::minus(m, a, b)).constructor();
/// `S \cup {e}`
pub(crate) static INSERT: Native = native!("\\cup", |m, set, element| symbolic::insert(m, set, element));
/// `S \ {e}`
pub(crate) static REMOVE: Native = native!("\\", |m, set, element| symbolic::remove(m, set, element));
pub(crate) static UNION: Native = native!("UNION", |m, sets| symbolic::union(m, sets)).constructor();

pub(crate) static BOOLEAN: Native = native!("BOOLEAN", |m| Ok(m.heap.sorted_set(&[Value::FALSE, Value::TRUE])));
pub(crate) static STRING: Native = native!("STRING", |m| described(m, Kind::Strings, &[]));
pub(crate) static POWERSET: Native = native!("SUBSET", |m, set| described(m, Kind::Powerset, &[set])).constructor();
pub(crate) static FUNCTION_SET: Native =
    native!("->", |m, domain, range| described(m, Kind::FunctionSet, &[domain, range])).constructor();
pub(crate) static PRODUCT: Native = native!("\\X", |m, ..factors| described(m, Kind::Product, factors)).constructor();
/// The set of field names, then a set for each, in the names' order.
pub(crate) static RECORD_SET: Native =
    native!(":", |m, ..parts| Ok(m.heap.symbolic(Kind::RecordSet, parts[0], &parts[1..]))).constructor();

pub(crate) static SET: Native = native!("{}", |m, ..elements| seal_all(m, elements)
    .and_then(|()| m.heap.set(&mut Items::from_slice(elements))))
.constructor()
.cost(9);
pub(crate) static TUPLE: Native = native!("<<>>", |m, ..items| {
    seal_all(m, items)?;
    if let [first, second] = *items { Ok(m.heap.pair(first, second)) } else { m.heap.tuple(items) }
})
.constructor();
/// The set of field names, then a value for each, in the names' order.
pub(crate) static RECORD: Native = native!("|->", |m, ..parts| {
    seal_all(m, &mut parts[1..])?;
    Ok(m.heap.record_on(parts[0], &parts[1..]))
})
.constructor()
.cost(9);

pub(crate) static INDEX: Native = native!("[]", |m, function, key| symbolic::apply(m, function, key)).cost(1);
pub(crate) static DOMAIN: Native = native!("DOMAIN", |m, function| symbolic::domain(m, function)).cost(2);

pub(super) fn described(machine: &mut Machine<'_>, kind: Kind, parts: &[Value]) -> Result<Value> {
    Ok(machine.heap.symbolic(kind, Value::NONE, parts))
}

#[inline(always)]
fn seal_all(machine: &mut Machine<'_>, items: &mut [Value]) -> Result<()> {
    for item in items {
        *item = symbolic::seal(machine, *item)?;
    }
    Ok(())
}
