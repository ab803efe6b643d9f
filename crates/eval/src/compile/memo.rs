//! Which expressions are memoised, and on what.

use primed_value::Value;

use super::Compiler;
use super::facts::{Facts, Input, Key};
use crate::ir::{Bank, Kind, NodeId};
use crate::machine::{Bit, Code, Eval, Frame, Machine, Place};

const MOST_KEYS: usize = 12;

/// One word of a memo's key.
#[derive(Clone, Copy)]
enum Probe {
    Global(u32),
    Local(Place),
    /// A variable at a constant key.
    Entry(u32, Value),
    EntryAt(u32, Place),
    Padding,
}

impl Probe {
    /// `DEFERRED` if it cannot be had without evaluating anything.
    #[inline(always)]
    fn read(self, machine: &Machine<'_>) -> Value {
        let entry =
            |slot: u32, key| machine.heap.quick_apply(machine.slots[slot as usize], key).unwrap_or(Value::DEFERRED);
        match self {
            Self::Global(slot) => machine.slots[slot as usize],
            Self::Local(place) => machine.read(place),
            Self::Entry(slot, key) => entry(slot, key),
            Self::EntryAt(slot, place) => entry(slot, machine.read(place)),
            Self::Padding => Value::TRUE,
        }
    }
}

#[derive(Clone, Copy)]
struct Memoised<'s, const N: usize> {
    probes: [Probe; N],
    /// Variables that must have values, or their slots would mislead.
    assigned: &'s [Bit],
    table: usize,
    gain: u32,
    code: Code<'s>,
}

impl<'s, const N: usize> Memoised<'s, N> {
    #[inline(always)]
    fn run(&self, machine: &mut Machine<'s>) -> Eval<Value> {
        if machine.memos[self.table].is_resting() || self.assigned.iter().any(|&bit| machine.is_open(bit)) {
            return self.code.run(machine);
        }
        let key: [Value; N] = std::array::from_fn(|index| self.probes[index].read(machine));
        match machine.memos[self.table].get(&key) {
            Some(known) => Ok(known),
            None => self.miss(machine, &key),
        }
    }

    #[inline(never)]
    fn miss(&self, machine: &mut Machine<'s>, key: &[Value; N]) -> Eval<Value> {
        let result = self.code.run(machine)?;
        if !key.contains(&Value::DEFERRED) {
            machine.memos[self.table].put(key, result, self.gain, &mut machine.memo_budget);
        }
        Ok(result)
    }
}

fn keys(facts: &Facts) -> impl Iterator<Item = &Input> {
    facts.inputs.iter().filter(|input| !matches!(input, Input::Lazy(_)))
}

/// Of a hit, in the units of [`Facts::cost`].
fn look_up_cost(facts: &Facts) -> u32 {
    5 + keys(facts).map(|input| if let Input::Entry(..) = input { 3 } else { 1 }).sum::<u32>()
}

impl<'s> Compiler<'_, 's> {
    pub(super) fn memoised(&mut self, node: NodeId, compile: impl FnOnce(&mut Self) -> Code<'s>) -> Code<'s> {
        let facts = self.facts(node);
        if !self.is_worth_memoising(node, &facts) {
            return compile(self);
        }
        let enclosing = self.enclosing.replace(facts.clone());
        let code = compile(self);
        self.enclosing = enclosing;
        let probes: Vec<_> = keys(&facts).map(|&input| self.probe(input, node)).collect();
        match probes.len() {
            0 | 1 => self.with_table::<1>(&probes, &facts, code),
            2 => self.with_table::<2>(&probes, &facts, code),
            3 => self.with_table::<3>(&probes, &facts, code),
            4 => self.with_table::<4>(&probes, &facts, code),
            5 => self.with_table::<5>(&probes, &facts, code),
            6 | 7 => self.with_table::<7>(&probes, &facts, code),
            _ => self.with_table::<MOST_KEYS>(&probes, &facts, code),
        }
    }

    fn is_worth_memoising(&mut self, node: NodeId, facts: &Facts) -> bool {
        // These leave it to the node that they stand for.
        let is_reference = matches!(self.program[node].kind, Kind::Lazy(_) | Kind::Shared(_) | Kind::Call(..));
        // With all the key of the memo around it, it could only hit where that one does.
        let is_covered = self.enclosing.as_ref().is_some_and(|outer| {
            keys(outer).all(|input| facts.inputs.contains(input))
                && keys(outer).count() + usize::from(keys(facts).count() == 0) > 0
        });
        let is_costly = facts.cost >= 3 * look_up_cost(facts) || keys(facts).count() == 0 && facts.cost > 6;
        self.shortcuts.memoise
            && is_costly
            && !facts.has_effects
            && !is_reference
            && !is_covered
            && keys(facts).count() <= MOST_KEYS
            && !facts.inputs.iter().any(|input| matches!(input, Input::Lazy(lazy) if self.may_be_forced(*lazy)))
    }

    fn probe(&self, input: Input, node: NodeId) -> Probe {
        match input {
            Input::Var(var) => Probe::Global(self.layout.slot(var)),
            Input::Entry(var, Key::Const(bits)) => Probe::Entry(self.layout.slot(var), bytemuck::cast(bits)),
            Input::Entry(var, Key::Local(slot)) => Probe::EntryAt(self.layout.slot(var), self.place(slot, node)),
            Input::Local(slot) => match self.place(slot, node) {
                Place { frame: Frame::Root, index } => Probe::Global(index),
                place => Probe::Local(place),
            },
            Input::Lazy(_) => Probe::Padding,
        }
    }

    fn with_table<const N: usize>(&mut self, probes: &[Probe], facts: &Facts, code: Code<'s>) -> Code<'s> {
        let memoised = Memoised::<N> {
            probes: std::array::from_fn(|index| probes.get(index).copied().unwrap_or(Probe::Padding)),
            assigned: self
                .arena
                .alloc_slice_copy(&self.layout.bits(facts.vars().filter(|var| var.bank != Bank::CURRENT))),
            table: self.compiled.memos,
            gain: (facts.cost / look_up_cost(facts)).min(64),
            code,
        };
        self.compiled.memos += 1;
        self.code(move |machine| memoised.run(machine))
    }
}
