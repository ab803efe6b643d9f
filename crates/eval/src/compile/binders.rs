//! Loops: quantifiers, CHOOSE, and the constructors of sets and functions.

use std::ops::ControlFlow::{self, Break, Continue};

use primed_value::{Error, Heap, Items, Kind, MAX_LEN, Value, symbolic};
use smallvec::SmallVec;

use super::facts::Input;
use super::sifting::Sifting;
use super::{Compiler, at};
use crate::ir::{Bank, Binder, Bound, NodeId, RoutineId, Site};
use crate::machine::{Closure, Code, Eval, Fault, Machine, Shape, Test};

/// A function or filter over a larger symbolic set stays symbolic until its elements are needed.
const LARGEST_EAGER: u64 = 1 << 16;
/// When `{e : x \in S}` has gathered this many elements, it drops the repeats, and fails if too many are left.
const MOST_UNSORTED: usize = MAX_LEN + MAX_LEN / 4;

/// The bounds of a binder.
#[derive(Clone, Copy)]
pub(crate) struct Ranges<'s> {
    /// It varies fastest.
    first: Range<'s>,
    others: &'s [Range<'s>],
}

#[derive(Clone, Copy)]
struct Range<'s> {
    set: Code<'s>,
    shape: Shape<'s>,
    site: &'s Site<'s>,
    sifting: Option<Sifting<'s>>,
}

impl<'s> Ranges<'s> {
    /// Binds each choice of elements, and visits it with the first bound's element. Says whether a visit broke off.
    #[inline(always)]
    pub fn each<E: From<Fault>>(
        &self,
        machine: &mut Machine<'s>,
        mut visit: impl FnMut(&mut Machine<'s>, Value) -> Result<ControlFlow<()>, E>,
    ) -> Result<bool, E> {
        let first = self.first.set.run(machine)?;
        if self.others.is_empty() {
            self.first.each(machine, first, &mut visit)
        } else {
            self.each_nested(machine, first, &mut visit)
        }
    }

    pub fn first_set(&self, machine: &mut Machine<'s>) -> Eval<Value> {
        self.first.set.run(machine)
    }

    /// For a binder with one bound, whose set is known.
    #[inline(always)]
    pub fn each_of(
        &self,
        machine: &mut Machine<'s>,
        set: Value,
        mut visit: impl FnMut(&mut Machine<'s>, Value) -> Eval<ControlFlow<()>>,
    ) -> Eval<bool> {
        self.first.each(machine, set, &mut visit)
    }

    #[inline(never)]
    fn each_nested<E: From<Fault>>(
        &self,
        machine: &mut Machine<'s>,
        first: Value,
        visit: &mut impl FnMut(&mut Machine<'s>, Value) -> Result<ControlFlow<()>, E>,
    ) -> Result<bool, E> {
        let mut wheels = SmallVec::<[(&[Value], usize); 4]>::new();
        for range in self.others {
            let set = range.set.run(machine)?;
            wheels.push((at!(machine, range.site, symbolic::elements(machine, set)), 0));
        }
        if wheels.iter().any(|wheel| wheel.0.is_empty()) {
            at!(machine, self.first.site, symbolic::sorted(machine, first));
            return Ok(false);
        }
        loop {
            for (range, &(elements, position)) in self.others.iter().zip(&wheels) {
                range.shape.bind(machine, elements[position])?;
            }
            if self.first.each(machine, first, visit)? {
                return Ok(true);
            }
            let Some(turning) = wheels.iter().position(|&(elements, position)| position + 1 < elements.len()) else {
                return Ok(false);
            };
            wheels[turning].1 += 1;
            wheels[..turning].iter_mut().for_each(|wheel| wheel.1 = 0);
        }
    }
}

impl<'s> Range<'s> {
    #[inline(always)]
    fn each<E: From<Fault>>(
        &self,
        machine: &mut Machine<'s>,
        set: Value,
        visit: &mut impl FnMut(&mut Machine<'s>, Value) -> Result<ControlFlow<()>, E>,
    ) -> Result<bool, E> {
        if let Some(sifting @ Sifting { number, bit, .. }) = self.sifting
            && let Some(elements) = sifting.elements(machine)
        {
            for first in (0..elements.len()).step_by(32) {
                let mut wanted = machine.sifted[number].wanted_by(bit, first);
                while wanted != 0 {
                    let element = elements[first + wanted.trailing_zeros() as usize];
                    wanted &= wanted - 1;
                    self.shape.bind(machine, element)?;
                    if visit(machine, element)?.is_break() {
                        return Ok(true);
                    }
                }
            }
            return Ok(false);
        }
        let mut cursor = at!(machine, self.site, symbolic::sorted(machine, set));
        while let Some(element) = cursor.next(&mut machine.heap) {
            self.shape.bind(machine, element)?;
            if visit(machine, element)?.is_break() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The set, or its elements in the order that TLC would find them in.
    fn filter(&self, machine: &mut Machine<'s>, set: Value, test: &Test<'s>) -> Eval<Value> {
        if let Some(elements) = machine.heap.plain_elements(set).filter(|elements| elements.len() <= 32) {
            let sifted = self.sifting.filter(|sifting| sifting.elements(machine).is_some());
            let mut wanted = match sifted {
                Some(Sifting { number, bit, .. }) => machine.sifted[number].wanted_by(bit, 0),
                None => ((1_u64 << elements.len()) - 1) as u32,
            };
            // Without branches, since the answers are hard to predict.
            let mut chosen = 0;
            while wanted != 0 {
                let position = wanted.trailing_zeros();
                wanted &= wanted - 1;
                self.shape.bind(machine, elements[position as usize])?;
                chosen |= u32::from(test.holds(machine)?) << position;
            }
            return Ok(machine.heap.subset(set, chosen));
        }
        let mut kept = Items::new();
        let mut keep = |machine: &mut Machine<'s>, element| {
            if test.holds(machine)? {
                kept.push(element);
                at!(machine, self.site, Heap::check_len(kept.len()));
            }
            Eval::Ok(Continue(()))
        };
        if machine.heap.plain_elements(set).is_some() {
            self.each(machine, set, &mut keep)?;
        } else {
            let mut cursor = at!(machine, self.site, symbolic::produced(machine, set));
            while let Some(element) = cursor.next(&mut machine.heap) {
                self.shape.bind(machine, element).and_then(|()| keep(machine, element)).map(drop)?;
            }
        }
        let is_sorted = machine.heap.kind(set) <= Some(Kind::Product);
        Ok(if is_sorted {
            machine.heap.sorted_set(&kept)
        } else {
            machine.heap.symbolic(Kind::Listed, Value::NONE, &kept)
        })
    }

    fn function(&self, machine: &mut Machine<'s>, domain: Value, body: &Code<'s>) -> Eval<Value> {
        let domain = at!(machine, self.site, symbolic::settle(machine, domain));
        let mut values = Items::new();
        for &key in at!(machine, self.site, symbolic::elements(machine, domain)) {
            self.shape.bind(machine, key)?;
            let value = body.run(machine)?;
            values.push(at!(machine, self.site, symbolic::seal(machine, value)));
        }
        Ok(machine.heap.function(domain, &values))
    }
}

impl<'s> Compiler<'_, 's> {
    pub(super) fn ranges(&mut self, bounds: &[Bound], node: NodeId) -> Ranges<'s> {
        let all = self.slice(bounds, |this, bound| Range {
            set: this.value(bound.set),
            shape: this.shape(&bound.pattern, node),
            site: this.site(bound.set),
            sifting: None,
        });
        Ranges { first: all[0], others: &all[1..] }
    }

    /// Skips the elements for which the body is known to be without consequence.
    pub(super) fn sifted_ranges(&mut self, binder: Binder, bounds: &[Bound], body: NodeId, node: NodeId) -> Ranges<'s> {
        let mut ranges = self.ranges(bounds, node);
        if matches!(binder, Binder::Forall | Binder::Exists | Binder::Choose | Binder::Filter) {
            ranges.first.sifting = self.sifting(binder, bounds, body);
        }
        ranges
    }

    pub(super) fn binder(&mut self, binder: Binder, bounds: &[Bound], body_node: NodeId, node: NodeId) -> Code<'s> {
        let (ranges, body, site) =
            (self.sifted_ranges(binder, bounds, body_node, node), self.test(body_node), self.site(node));
        let range = ranges.first;
        match binder {
            Binder::Forall => self.code(move |machine| {
                Ok(Value::bool(!ranges.each(machine, |machine, _| until::<false>(&body, machine))?))
            }),
            Binder::Exists => self.code(move |machine| {
                Ok(Value::bool(ranges.each(machine, |machine, _| until::<true>(&body, machine))?))
            }),
            Binder::Choose => self.code(move |machine| {
                let (set, mut last) = (range.set.run(machine)?, Value::NONE);
                let is_found = range.each(machine, set, &mut |machine, element| {
                    last = element;
                    until::<true>(&body, machine)
                })?;
                if is_found { Ok(last) } else { Err(no_witness(machine, set, site)) }
            }),
            Binder::Map => self.code(move |machine| {
                let mut elements = Items::new();
                ranges.each(machine, |machine, _| {
                    let element = body.code.run(machine)?;
                    elements.push(at!(machine, site, symbolic::seal(machine, element)));
                    if elements.len() == MOST_UNSORTED {
                        at!(machine, site, machine.heap.set(&mut elements));
                    }
                    Eval::Ok(Continue(()))
                })?;
                Ok(at!(machine, site, machine.heap.set(&mut elements)))
            }),
            Binder::Filter => {
                self.eager_or_symbolic(Kind::Filter, &bounds[0], body_node, node, range, move |machine, set| {
                    range.filter(machine, set, &body)
                })
            }
            Binder::Function => {
                self.eager_or_symbolic(Kind::Lambda, &bounds[0], body_node, node, range, move |machine, domain| {
                    range.function(machine, domain, &body.code)
                })
            }
            Binder::RecursiveFunction => {
                let symbolic = self.symbolic(Kind::Lambda, &bounds[0], body_node, node);
                self.code(move |machine| range.set.run(machine).and_then(|domain| symbolic(machine, domain)))
            }
        }
    }

    /// Over a symbolic set TLC evaluates nothing until it must, so there a failure is put off too.
    fn eager_or_symbolic(
        &mut self,
        kind: Kind,
        bound: &Bound,
        body: NodeId,
        node: NodeId,
        range: Range<'s>,
        eager: impl Fn(&mut Machine<'s>, Value) -> Eval<Value> + Copy + Sync + 's,
    ) -> Code<'s> {
        let symbolic = self.symbolic(kind, bound, body, node);
        self.code(move |machine| {
            let set = range.set.run(machine)?;
            if machine.heap.kind(set).is_none_or(|kind| kind <= Kind::Interval) {
                return eager(machine, set);
            }
            if symbolic::size_bound(&machine.heap, set).is_some_and(|size| size <= LARGEST_EAGER) {
                let result = eager(machine, set);
                if result.is_ok() || !machine.may_recover() {
                    return result;
                }
            }
            symbolic(machine, set)
        })
    }

    /// Code that makes a symbolic value of the body, given its set.
    fn symbolic(
        &mut self,
        kind: Kind,
        bound: &Bound,
        body: NodeId,
        node: NodeId,
    ) -> impl Fn(&mut Machine<'s>, Value) -> Eval<Value> + Copy + Sync + use<'s> {
        let (program, layout, own) = (self.program, self.layout, bound.pattern.slots());
        let (mut variables, mut locals, mut lazies) = (Vec::new(), Vec::new(), Vec::new());
        for &input in &self.facts(body).inputs {
            match input {
                Input::Var(var) | Input::Entry(var, _) => {
                    variables.push((layout.slot(var), (var.bank != Bank::CURRENT).then(|| layout.bit(var))))
                }
                Input::Local(slot) if own.contains(&slot) => {}
                Input::Local(slot) => locals.push((slot, self.place(slot, node))),
                Input::Lazy(lazy) => lazies.push(program[lazy].slot),
            }
        }
        variables.dedup();
        let routines = std::iter::successors(Some(program[node].routine), |&routine| Some(program[routine].parent));
        let mut frames: Vec<_> = routines
            .take_while(|&routine| routine != RoutineId::ROOT)
            .map(|routine| program[routine].frame_size.get())
            .collect();
        frames.reverse();
        let closure = &*self.arena.alloc(Closure {
            variables: self.arena.alloc_slice_copy(&variables),
            locals: self.arena.alloc_slice_copy(&locals),
            lazies: self.arena.alloc_slice_copy(&lazies),
            frames: self.arena.alloc_slice_copy(&frames),
            shape: self.shape(&bound.pattern, node),
            body: self.value(body),
            site: self.site(node),
        });
        let number = self.runtime.register(closure);
        move |machine, set| {
            let items = closure.capture(machine, number)?;
            Ok(machine.heap.symbolic(kind, set, &items))
        }
    }
}

#[inline(always)]
fn until<'s, const TRUTH: bool>(test: &Test<'s>, machine: &mut Machine<'s>) -> Eval<ControlFlow<()>> {
    Ok(if test.holds(machine)? == TRUTH { Break(()) } else { Continue(()) })
}

#[cold]
pub(super) fn no_witness<'s>(machine: &mut Machine<'s>, set: Value, site: &'s Site<'s>) -> Fault {
    let message = format!("no element of {} satisfies this CHOOSE", machine.heap.brief(set));
    machine.fail(Error::new("no-witness", message), site)
}
