//! The elements of a set, in TLC's orders.

use super::settle::sorted_or_refused;
use super::{Host, all, cached, contains, force, settle, size_bound};
use crate::heap::Cached;
use crate::sets::SMALL_SET;
use crate::{Error, Heap, Items, Kind, Node, Result, Value, with_stack};

/// Gives a set's elements one at a time, without borrowing the heap in between.
pub struct Cursor<'s> {
    ready: std::slice::Iter<'s, Value>,
    generator: Option<Box<Generator<'s>>>,
}

enum Generator<'s> {
    Range(std::ops::RangeInclusive<i32>),
    /// By size, then in dictionary order. `chosen` is the next subset, as positions in `base`.
    Subsets {
        base: &'s [Value],
        chosen: Option<Vec<usize>>,
    },
    /// The last wheel turns fastest. A missing domain makes tuples.
    Odometer {
        domain: Option<Value>,
        wheels: Vec<&'s [Value]>,
        reading: Option<Vec<usize>>,
    },
}

impl<'s> Cursor<'s> {
    #[inline(always)]
    fn over(elements: &'s [Value]) -> Self {
        Self { ready: elements.iter(), generator: None }
    }

    fn generating(generator: Generator<'s>) -> Self {
        Self { ready: [].iter(), generator: Some(Box::new(generator)) }
    }

    #[inline(always)]
    pub fn next(&mut self, heap: &mut Heap<'s>) -> Option<Value> {
        match self.ready.next() {
            Some(&element) => Some(element),
            None => self.generator.as_mut()?.next(heap),
        }
    }
}

impl<'s> Generator<'s> {
    #[inline(never)]
    fn next(&mut self, heap: &mut Heap<'s>) -> Option<Value> {
        match self {
            Self::Range(numbers) => numbers.next().map(|number| heap.int(number)),
            Self::Subsets { base, chosen } => {
                let positions = chosen.as_mut()?;
                let subset = heap.sorted_set(&positions.iter().map(|&position| base[position]).collect::<Items>());
                let size = positions.len();
                match (0..size).rfind(|&index| positions[index] + size - index < base.len()) {
                    Some(index) => {
                        let first = positions[index] + 1;
                        positions.splice(index.., first..first + size - index);
                    }
                    None => *chosen = (size < base.len()).then(|| (0..=size).collect()),
                }
                Some(subset)
            }
            Self::Odometer { domain, wheels, reading } => {
                let digits = reading.as_mut()?;
                let items: Items = wheels.iter().zip(&*digits).map(|(wheel, &digit)| wheel[digit]).collect();
                match (0..digits.len()).rfind(|&index| digits[index] + 1 < wheels[index].len()) {
                    Some(index) => {
                        digits[index] += 1;
                        digits[index + 1..].fill(0);
                    }
                    None => *reading = None,
                }
                Some(match domain {
                    Some(domain) => heap.function(*domain, &items),
                    None => heap.make(Kind::Tuple, Value::NONE, &items),
                })
            }
        }
    }
}

/// The elements in ascending order, all at once.
#[inline(always)]
pub fn elements<'s>(host: &mut impl Host<'s>, set: Value) -> Result<&'s [Value]> {
    match host.heap().plain_elements(set) {
        Some(elements) => Ok(elements),
        None => unsettled_elements(host, set),
    }
}

#[inline(never)]
fn unsettled_elements<'s>(host: &mut impl Host<'s>, set: Value) -> Result<&'s [Value]> {
    set_node(host.heap(), set)?;
    let explicit = force(host, set)?;
    let settled = match settle(host, explicit) {
        Ok(settled) => settled,
        // Infinite sets may be elements, as long as their order never had to be decided.
        Err(error) if error.code() == "not-enumerable" => {
            let mut items = Items::from_slice(host.heap().at(explicit).items);
            sorted_or_refused(host.heap(), &mut items)?
        }
        Err(error) => return Err(error),
    };
    Ok(host.heap().at(settled).items)
}

/// The elements in ascending order, as a quantifier takes them.
#[inline(always)]
pub fn sorted<'s>(host: &mut impl Host<'s>, set: Value) -> Result<Cursor<'s>> {
    match host.heap().plain_elements(set) {
        Some(elements) => Ok(Cursor::over(elements)),
        None => sorted_unsettled(host, set),
    }
}

#[inline(never)]
fn sorted_unsettled<'s>(host: &mut impl Host<'s>, set: Value) -> Result<Cursor<'s>> {
    let heap = host.heap();
    if let Some(known) = heap.recall(Cached::Force, set, set).and_then(|known| heap.plain_elements(known)) {
        return Ok(Cursor::over(known));
    }
    let streams = matches!(set_node(heap, set)?.kind(), Kind::Interval | Kind::Powerset);
    if streams && size_bound(heap, set).is_some_and(|size| size > SMALL_SET) {
        return produced(host, set);
    }
    unsettled_elements(host, set).map(Cursor::over)
}

/// The elements as `x' \in set` takes them: a symbolic union gives one side and then the other, with repeats.
pub fn produced<'s>(host: &mut impl Host<'s>, set: Value) -> Result<Cursor<'s>> {
    let node = set_node(host.heap(), set)?;
    let generator = match node.kind() {
        Kind::Set => return elements(host, set).map(Cursor::over),
        Kind::Listed => return Ok(Cursor::over(node.items)),
        Kind::Cup | Kind::Cap | Kind::Minus | Kind::Union | Kind::Filter => {
            let listed = cached(host, (Cached::List, set, set), |host| with_stack(|| list(host, set)))?;
            return Ok(Cursor::over(host.heap().at(listed).items));
        }
        Kind::Interval => {
            Generator::Range(host.heap().expect_int(node.items[0])?..=host.heap().expect_int(node.items[1])?)
        }
        Kind::Powerset => Generator::Subsets { base: elements(host, node.items[0])?, chosen: Some(Vec::new()) },
        Kind::FunctionSet => {
            let domain = settle(host, node.items[0])?;
            let keys = elements(host, domain)?.len();
            odometer(Some(domain), vec![if keys == 0 { &[] } else { elements(host, node.items[1])? }; keys])
        }
        Kind::RecordSet | Kind::Product if size_bound(host.heap(), set) == Some(0) => return Ok(Cursor::over(&[])),
        Kind::RecordSet | Kind::Product => {
            let wheels = node.items.iter().map(|&factor| elements(host, factor)).collect::<Result<_>>()?;
            odometer(node.is(Kind::RecordSet).then(|| node.extra()), wheels)
        }
        _ => return Err(not_enumerable(host.heap(), set)),
    };
    Ok(Cursor::generating(generator))
}

fn odometer<'s>(domain: Option<Value>, wheels: Vec<&'s [Value]>) -> Generator<'s> {
    let reading = wheels.iter().all(|wheel| !wheel.is_empty()).then(|| vec![0; wheels.len()]);
    Generator::Odometer { domain, wheels, reading }
}

/// Lists a set that is made of other sets' elements.
fn list<'s>(host: &mut impl Host<'s>, set: Value) -> Result<Value> {
    let node = host.heap().at(set);
    let is_enumerable = |host: &mut _, set| size_bound(Host::heap(host), set).is_some();
    let sources: Items = match node.kind() {
        Kind::Cup => node.items.into(),
        Kind::Union => elements(host, node.items[0])?.into(),
        Kind::Filter => [node.extra()][..].into(),
        Kind::Cap if !is_enumerable(host, node.items[0]) => node.items[1..].into(),
        _ => node.items[..1].into(),
    };
    let mut items = Items::new();
    for source in sources {
        let mut cursor = produced(host, source)?;
        while let Some(element) = cursor.next(host.heap()) {
            let is_kept = match node.kind() {
                Kind::Filter => host.invoke(node.items, element).and_then(|truth| host.heap().expect_bool(truth))?,
                Kind::Cap => all(node.items, |&side| Ok(side == source || contains(host, side, element)?))?,
                Kind::Minus => !contains(host, node.items[1], element)?,
                _ => true,
            };
            items.extend(is_kept.then_some(element));
            Heap::check_len(items.len())?;
        }
    }
    Ok(host.heap().symbolic(Kind::Listed, Value::NONE, &items))
}

/// The sets that a symbolic UNION joins, in no particular order.
pub(super) fn members<'s>(host: &mut impl Host<'s>, union: Node<'s>) -> Result<&'s [Value]> {
    let sets = force(host, union.items[0])?;
    Ok(set_node(host.heap(), sets)?.items)
}

#[inline]
pub(super) fn set_node<'s>(heap: &Heap<'s>, set: Value) -> Result<Node<'s>> {
    heap.node(set).filter(|node| node.kind().is_set()).ok_or_else(|| heap.wrong_kind("a set", set))
}

#[cold]
pub(super) fn not_enumerable(heap: &Heap<'_>, set: Value) -> Error {
    Error::new("not-enumerable", format!("cannot list the elements of {}, which may be infinite", heap.brief(set)))
}

#[cold]
pub(super) fn too_many(heap: &Heap<'_>, set: Value, limit: usize) -> Error {
    Error::new("too-large", format!("cannot list the elements of {}: there are over {limit}", heap.brief(set)))
}
