//! `\A` as an action, whose body may assign variables.

use std::ops::ControlFlow;

use primed_value::{Value, with_stack};

use super::Compiler;
use super::action::Around;
use super::reentry::preserving;
use crate::ir::{Bank, Bound, NodeId};
use crate::machine::{Act, Done, Flow, Halt, Machine, Test, proceed};

impl<'s> Compiler<'_, 's> {
    pub(super) fn forall(&mut self, bounds: &[Bound], body: NodeId, node: NodeId, around: &Around<'s>) -> Act<'s> {
        let names: Vec<_> = bounds.iter().flat_map(|bound| bound.pattern.slots()).map(|slot| slot.index).collect();
        let mut live = Vec::new();
        self.live_slots(node, around.target, &mut live);
        let ranges = self.ranges(bounds, node);
        let forall = Forall {
            names: self.arena.alloc_slice_copy(&names),
            live: self.arena.alloc_slice_copy(&live),
            body: self.nested(|this| this.act(body, &around.after_anything())),
            test: self.test(body),
            complete: around.target.counts.then_some(around.target.bank),
            next: around.next,
        };
        self.new_act(move |machine, done| {
            let mut bindings = Vec::new();
            ranges.each(machine, |machine, _| {
                bindings.extend(forall.names.iter().map(|&index| machine.slots[machine.base + index as usize]));
                Ok::<_, Halt>(ControlFlow::Continue(()))
            })?;
            match bindings.split_at_checked(forall.names.len()) {
                Some((first, others)) => forall.run(machine, first, others, done),
                None => proceed(forall.next, machine, done),
            }
        })
    }
}

/// As in TLC, a conjunction of the first binding, and then the others in reverse.
#[derive(Clone, Copy)]
struct Forall<'s> {
    /// The slots of the bound names. A binding is a value for each.
    names: &'s [u32],
    /// The slots that a later binding overwrites while an earlier one still needs them.
    live: &'s [u32],
    body: Act<'s>,
    test: Test<'s>,
    /// Once this bank is complete, the remaining bindings are only tested.
    complete: Option<Bank>,
    next: Option<Act<'s>>,
}

impl<'s> Forall<'s> {
    fn bind(&self, machine: &mut Machine<'s>, binding: &[Value]) {
        self.names.iter().zip(binding).for_each(|(&index, &value)| machine.write(index, value));
    }

    fn run(&self, machine: &mut Machine<'s>, binding: &[Value], others: &[Value], done: Done<'_, 's>) -> Flow {
        self.bind(machine, binding);
        self.body.run(machine, &mut |machine| {
            preserving(self.live, machine, |machine| with_stack(|| self.resume(machine, others, done)))
        })
    }

    fn resume(&self, machine: &mut Machine<'s>, others: &[Value], done: Done<'_, 's>) -> Flow {
        if !others.is_empty() && !self.complete.is_some_and(|bank| machine.is_complete(bank)) {
            let (others, last) = others.split_at(others.len() - self.names.len());
            return self.run(machine, last, others, done);
        }
        for binding in others.rchunks(self.names.len()) {
            self.bind(machine, binding);
            if !self.test.holds(machine)? {
                return Ok(());
            }
        }
        proceed(self.next, machine, done)
    }
}
