//! What gives a variable its value: `x' = e`, `x' \in S`, `x' \subseteq S` and UNCHANGED.
//!
//! Each assigns a variable that is still open, and tests one that is not.

use primed_value::{Kind as ValueKind, Value, symbolic};

use super::action::Around;
use super::{Compiler, at};
use crate::ir::{Kind, NodeId, Site, Var};
use crate::machine::{Act, Bit, Done, Eval, Flow, Machine, proceed};
use crate::natives::language;
use crate::notice::Warning;

#[derive(Clone, Copy)]
struct Assignment<'s> {
    slot: u32,
    bit: Bit,
    site: &'s Site<'s>,
    next: Option<Act<'s>>,
}

impl<'s> Assignment<'s> {
    #[inline(always)]
    fn assign(&self, machine: &mut Machine<'s>, value: Value, done: Done<'_, 's>) -> Flow {
        let value = at!(machine, self.site, symbolic::settle(machine, value));
        let old = std::mem::replace(&mut machine.slots[self.slot as usize], value);
        let changed = machine.changed[self.bit.word as usize];
        machine.changed[self.bit.word as usize] = changed | if value == old { 0 } else { self.bit.mask };
        machine.open[self.bit.word as usize] &= !self.bit.mask;
        let flow = proceed(self.next, machine, done);
        machine.changed[self.bit.word as usize] = changed;
        machine.open[self.bit.word as usize] |= self.bit.mask;
        machine.slots[self.slot as usize] = old;
        flow
    }

    /// `on_conflict` runs if the variable has another value already.
    #[inline(always)]
    fn equate(
        &self,
        machine: &mut Machine<'s>,
        value: Value,
        done: Done<'_, 's>,
        on_conflict: impl FnOnce(&mut Machine<'s>) -> Flow,
    ) -> Flow {
        if machine.is_open(self.bit) {
            self.assign(machine, value, done)
        } else if self.is_equal(machine, value)? {
            proceed(self.next, machine, done)
        } else {
            on_conflict(machine)
        }
    }

    #[inline(never)]
    fn is_equal(&self, machine: &mut Machine<'s>, value: Value) -> Eval<bool> {
        Ok(at!(machine, self.site, symbolic::equal(machine, machine.slots[self.slot as usize], value)))
    }

    fn choose(&self, machine: &mut Machine<'s>, set: Value, done: Done<'_, 's>) -> Flow {
        if !machine.is_open(self.bit) {
            let is_member =
                at!(machine, self.site, symbolic::contains(machine, set, machine.slots[self.slot as usize]));
            return if is_member { proceed(self.next, machine, done) } else { Ok(()) };
        }
        let mut cursor = at!(machine, self.site, symbolic::produced(machine, set));
        while let Some(element) = cursor.next(&mut machine.heap) {
            self.assign(machine, element, done)?;
        }
        Ok(())
    }
}

impl<'s> Compiler<'_, 's> {
    pub(super) fn assignable(&self, node: NodeId, around: &Around<'s>) -> Option<Var> {
        if let Kind::Var(var) = self.program[node].kind
            && var.bank == around.target.bank
        {
            Some(var)
        } else {
            None
        }
    }

    fn assignment_to(&self, var: Var, node: NodeId, next: Option<Act<'s>>) -> Assignment<'s> {
        Assignment { slot: self.layout.slot(var), bit: self.layout.bit(var), site: self.site(node), next }
    }

    pub(super) fn assignment(&mut self, node: NodeId, around: &Around<'s>) -> Act<'s> {
        let Kind::Native(native, args, _) = &self.program[node].kind else { unreachable!("nothing else assigns") };
        let var = self.assignable(args[0], around).expect("its facts say that it assigns");
        let (assignment, right) = (self.assignment_to(var, node, around.next), self.value(args[1]));
        if *native == &language::EQUAL {
            return self.new_act(move |machine, done| {
                let value = right.run(machine)?;
                assignment.equate(machine, value, done, |_| Ok(()))
            });
        }
        let is_subset = *native == &language::SUBSETEQ;
        self.new_act(move |machine, done| {
            let set = right.run(machine)?;
            let set = if is_subset { machine.heap.symbolic(ValueKind::Powerset, Value::NONE, &[set]) } else { set };
            assignment.choose(machine, set, done)
        })
    }

    pub(super) fn unchanged(&mut self, pairs: &[(NodeId, NodeId)], around: &Around<'s>) -> Act<'s> {
        let one_by_one = pairs.iter().rfold(around.next, |next, &pair| Some(self.unchanged_part(pair, next, around)));
        let one_by_one = one_by_one.expect("its facts say that it assigns");
        let bits = self.kept(pairs, around).map(|vars| self.layout.bits(vars));
        let (Some(&[Bit { word, mask }]), next, true) = (bits.as_deref(), around.next, self.shortcuts.specialise)
        else {
            return one_by_one;
        };
        self.new_act(move |machine, done| {
            if machine.open[word as usize] & mask != mask {
                return one_by_one.run(machine, done);
            }
            machine.open[word as usize] &= !mask;
            let flow = proceed(next, machine, done);
            machine.open[word as usize] |= mask;
            flow
        })
    }

    /// The variables, if all that keeping them takes is to close them: an open one holds its old value already.
    pub(super) fn kept(&self, pairs: &[(NodeId, NodeId)], around: &Around<'s>) -> Option<Vec<Var>> {
        let kept = |&(before, after): &(NodeId, NodeId)| {
            let var = self.assignable(after, around)?;
            let old = Var { bank: around.target.from?, index: var.index };
            matches!(self.program[before].kind, Kind::Var(read) if read == old).then_some(var)
        };
        pairs.iter().map(kept).collect()
    }

    fn unchanged_part(
        &mut self,
        (before, after): (NodeId, NodeId),
        next: Option<Act<'s>>,
        around: &Around<'s>,
    ) -> Act<'s> {
        let (old, site) = (self.value(before), self.site(before));
        let Some(var) = self.assignable(after, around) else {
            let new = self.value(after);
            return self.new_act(move |machine, done| {
                let (old, new) = (old.run(machine)?, new.run(machine)?);
                if at!(machine, site, symbolic::equal(machine, old, new)) {
                    proceed(next, machine, done)
                } else {
                    Ok(())
                }
            });
        };
        let (assignment, name, warns) =
            (self.assignment_to(var, before, next), self.names[var.index as usize], around.target.counts);
        self.new_act(move |machine, done| {
            let value = old.run(machine)?;
            assignment.equate(machine, value, done, |machine| {
                if warns {
                    machine
                        .warn(site, || Warning::UnchangedButChanged { variable: name.to_owned(), span: site.span })?;
                }
                Ok(())
            })
        })
    }
}
