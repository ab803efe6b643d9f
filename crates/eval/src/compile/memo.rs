//! Which expressions are memoised, and on what.

use primed_value::Value;

use super::Compiler;
use super::facts::{Facts, Input, Key};
use crate::ir::{Bank, Kind, NodeId};
use crate::machine::{Bit, Code, Eval, Frame, Machine, Place, Rows};

const MOST_KEYS: usize = 12;

/// One word of a memo's key: a slot's value, or that of a function there at a key.
#[derive(Clone, Copy)]
struct Probe {
    place: Place,
    key: Option<Place>,
}

#[derive(Clone, Copy)]
struct Memoised<'s, const N: usize> {
    probes: [Probe; N],
    /// Variables that must have values, or their slots would mislead.
    assigned: &'s [Bit],
    table: usize,
    /// The work of a hit, in sixteenths of a unit.
    look_up: u32,
    code: Code<'s>,
}

impl<'s, const N: usize> Memoised<'s, N> {
    /// `PLAIN` promises that each probe is just a slot of the root's frame.
    #[inline(always)]
    fn run<const PLAIN: bool>(&self, machine: &mut Machine<'s>) -> Eval<Value> {
        if machine.memos[self.table].is_resting() || self.assigned.iter().any(|&bit| machine.is_open(bit)) {
            return self.code.run(machine);
        }
        // `Value::NONE` stands for what cannot be had without evaluating anything.
        machine.heap.add_work(self.look_up / 16);
        let mut key = [Value::NONE; N];
        for (word, probe) in key.iter_mut().zip(&self.probes) {
            *word = if PLAIN { machine.slots[probe.place.index as usize] } else { machine.read(probe.place) };
            if let (false, Some(key)) = (PLAIN, probe.key) {
                let key = Some(machine.read(key)).filter(|&key| key != Value::NONE);
                *word = key.and_then(|key| machine.heap.quick_apply(*word, key)).unwrap_or(Value::NONE);
            }
        }
        let table = &mut machine.memos[self.table];
        match table.find(&key, N + 1).map(|start| table.words[start]) {
            Some(known) if known != Value::NONE && !table.is_sample_due() => Ok(known),
            _ => self.miss(machine, key),
        }
    }

    #[inline(never)]
    fn miss(&self, machine: &mut Machine<'s>, key: [Value; N]) -> Eval<Value> {
        let (before, suspicions) = (machine.heap.work, machine.suspicion.count);
        let result = self.code.run(machine)?;
        if !key.contains(&Value::NONE) && machine.suspicion.count == suspicions {
            let table = &mut machine.memos[self.table];
            let gain = table.note_work(machine.heap.work.wrapping_sub(before), self.look_up).div_ceil(self.look_up);
            let start = table.claim(&key, Rows { stride: N + 1, gain }, &mut machine.memo_budget);
            table.words[start] = result;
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
        let probes: Vec<_> = keys(&facts).filter_map(|&input| self.probe(input, node)).collect();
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
        let is_costly = facts.cost >= 2 * look_up_cost(facts) || keys(facts).count() == 0 && facts.cost > 6;
        self.shortcuts.memoise
            && is_costly
            && !facts.has_effects
            && !is_reference
            && !is_covered
            && keys(facts).count() <= MOST_KEYS
            && !self.reads_forced_argument(facts)
    }

    fn probe(&mut self, input: Input, node: NodeId) -> Option<Probe> {
        let root = |index| Place { frame: Frame::Root, index };
        let (place, key) = match input {
            Input::Var(var) => (root(self.layout.slot(var)), None),
            Input::Entry(var, Key::Const(bits)) => {
                (root(self.layout.slot(var)), Some(root(self.constant_slot(bytemuck::cast(bits)))))
            }
            Input::Entry(var, Key::Local(slot)) => (root(self.layout.slot(var)), Some(self.place(slot, node))),
            Input::Local(slot) => (self.place(slot, node), None),
            Input::Lazy(_) => return None,
        };
        Some(Probe { place, key })
    }

    fn with_table<const N: usize>(&mut self, probes: &[Probe], facts: &Facts, code: Code<'s>) -> Code<'s> {
        let padding = Probe { place: Place { frame: Frame::Root, index: self.constant_slot(Value::TRUE) }, key: None };
        let memoised = Memoised::<N> {
            probes: std::array::from_fn(|index| probes.get(index).copied().unwrap_or(padding)),
            assigned: self
                .arena
                .alloc_slice_copy(&self.layout.bits(facts.vars().filter(|var| var.bank != Bank::CURRENT))),
            table: self.new_table(),
            look_up: 20 + 3 * N as u32 + 12 * probes.iter().filter(|probe| probe.key.is_some()).count() as u32,
            code,
        };
        if probes.iter().all(|probe| probe.place.frame == Frame::Root && probe.key.is_none()) {
            self.code(move |machine| memoised.run::<true>(machine))
        } else {
            self.code(move |machine| memoised.run::<false>(machine))
        }
    }
}
