//! Values that hold code: functions and filters over sets that cannot be listed.
//!
//! Such a value holds all that its code reads, so it stays right after the frames that made it are gone.

use primed_value::{Items, Value};

use super::{Bit, Code, Eval, Machine, Place, Shape};
use crate::ir::{Site, Slot};

pub(crate) struct Closure<'s> {
    /// Each variable that the code reads: its slot, and its bit unless it always has a value.
    pub variables: &'s [(u32, Option<Bit>)],
    /// Each bound name or parameter that it reads, and how to reach that from where the value is made.
    pub locals: &'s [(Slot, Place)],
    /// Lazies that it uses, which must be evaluated afresh.
    pub lazies: &'s [Slot],
    /// The sizes of the frames around the code, outermost first, without the root's.
    pub frames: &'s [u32],
    pub shape: Shape<'s>,
    pub body: Code<'s>,
    pub site: &'s Site<'s>,
}

impl<'s> Closure<'s> {
    /// The items of the value: the closure's number, then what it reads.
    pub fn capture(&self, machine: &mut Machine<'s>, number: Value) -> Eval<Items> {
        let mut items = Items::from_slice(&[number]);
        for &(slot, bit) in self.variables {
            let is_open = bit.is_some_and(|bit| machine.is_open(bit));
            items.push(if is_open { Value::DEFERRED } else { machine.slots[slot as usize] });
        }
        for &(_, place) in self.locals {
            items.push(machine.parameter(place)?);
        }
        Ok(items)
    }

    pub(super) fn invoke(&self, machine: &mut Machine<'s>, captured: &[Value], argument: Value) -> Eval<Value> {
        machine.with_frame(self.frames.iter().sum(), "a function", self.site, |machine, mut next| {
            let mut bases = vec![0];
            for &size in self.frames {
                machine.slots[next] = Value::count(bases[bases.len() - 1]);
                bases.push(next);
                next += size as usize;
            }
            let slot_of = |slot: &Slot| bases[usize::from(slot.depth)] + slot.index as usize;
            let variables = self.variables.iter().map(|&(slot, _)| slot as usize);
            let slots = variables.chain(self.locals.iter().map(|local| &local.0).chain(self.lazies).map(slot_of));
            let values = captured.iter().copied().chain(std::iter::repeat(Value::NONE));
            let saved: Vec<_> = slots
                .zip(values)
                .map(|(slot, value)| (slot, std::mem::replace(&mut machine.slots[slot], value)))
                .collect();
            let open = machine.open.clone();
            for (&(_, bit), &value) in self.variables.iter().zip(captured) {
                let Some(bit) = bit else { continue };
                let word = &mut machine.open[bit.word as usize];
                *word = if value == Value::DEFERRED { *word | bit.mask } else { *word & !bit.mask };
            }
            let result = machine.in_frame(bases[bases.len() - 1], |machine| {
                self.shape.bind(machine, argument)?;
                self.body.run(machine)
            });
            machine.open = open;
            saved.into_iter().for_each(|(slot, value)| machine.slots[slot] = value);
            result
        })
    }
}
