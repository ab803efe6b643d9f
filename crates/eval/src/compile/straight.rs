//! A run of conjuncts that neither branch nor read the state under construction, as one piece of code.

use primed_value::{Value, symbolic};

use super::action::{Around, Target};
use super::{Compiler, at};
use crate::ir::{Kind, NodeId, Var};
use crate::machine::{Act, Eval, Machine, Test, proceed};
use crate::natives::language;

/// What one conjunct of such a run does.
pub(crate) enum Effect {
    Guard,
    Assign(Var, NodeId),
    Keep(Vec<Var>),
}

#[derive(Clone, Copy)]
struct Step<'s> {
    expression: Test<'s>,
    /// The slot that gets the value; 0 for a guard.
    slot: u32,
    bit: u64,
}

impl<'s> Compiler<'_, 's> {
    /// Nothing if the conjunct cannot be part of a run.
    pub(super) fn effect(&mut self, node: NodeId, around: &Around<'s>) -> Option<Effect> {
        let (program, target) = (self.program, around.target);
        let is_apart = |this: &mut Self, node| this.facts(node).vars().all(|var| var.bank != target.bank);
        let is_open = |var: &Var| around.is_surely_open(*var);
        match &program[node].kind {
            _ if !self.shortcuts.specialise || self.layout.words() != 1 || target.from.is_none() => None,
            Kind::Native(native, args, _)
                if *native == &language::EQUAL
                    && let Some(var) = self.assignable(args[0], around) =>
            {
                (is_open(&var) && is_apart(self, args[1])).then_some(Effect::Assign(var, args[1]))
            }
            Kind::Unchanged(pairs) => {
                self.kept(pairs, around).filter(|vars| vars.iter().all(is_open)).map(Effect::Keep)
            }
            _ => (self.is_plain_guard(node, target) && is_apart(self, node)).then_some(Effect::Guard),
        }
    }

    pub(super) fn straight(&mut self, run: &[(NodeId, Effect)], target: Target, next: Option<Act<'s>>) -> Act<'s> {
        let (layout, mut closed, mut steps) = (self.layout, 0, Vec::new());
        for (node, effect) in run {
            match effect {
                Effect::Guard if self.assumed.contains(node) => {}
                Effect::Guard => steps.push(Step { expression: self.test(*node), slot: 0, bit: 0 }),
                Effect::Assign(var, value) => steps.push(Step {
                    expression: self.test(*value),
                    slot: layout.slot(*var),
                    bit: layout.bit(*var).mask,
                }),
                Effect::Keep(vars) => closed = vars.iter().fold(closed, |closed, &var| closed | layout.bit(var).mask),
            }
        }
        let (closed, steps) =
            (steps.iter().fold(closed, |closed, step| closed | step.bit), &*self.arena.alloc_slice_copy(&steps));
        let (word, to) = (layout.words_of(target.bank).start, layout.slots(target.bank).start);
        let from = layout.slots(target.from.unwrap_or(target.bank)).start;
        self.new_act(move |machine, done| {
            let mut changed = 0;
            let flow = take_steps(steps, machine, &mut changed).map_err(Into::into).and_then(|is_through| {
                if !is_through {
                    return Ok(());
                }
                machine.open[word] &= !closed;
                machine.changed[word] |= changed;
                let flow = proceed(next, machine, done);
                machine.open[word] |= closed;
                machine.changed[word] &= !changed;
                flow
            });
            while changed != 0 {
                let index = changed.trailing_zeros() as usize;
                changed &= changed - 1;
                machine.slots[to + index] = machine.slots[from + index];
            }
            flow
        })
    }
}

/// Says whether all the guards hold. Notes each variable whose slot it changes.
#[inline(always)]
fn take_steps<'s>(steps: &[Step<'s>], machine: &mut Machine<'s>, changed: &mut u64) -> Eval<bool> {
    for Step { expression, slot, bit } in steps {
        if *slot == 0 {
            if expression.holds(machine)? {
                continue;
            }
            return Ok(false);
        }
        let value = expression.code.run(machine)?;
        let value: Value = at!(machine, expression.site, symbolic::settle(machine, value));
        let old = std::mem::replace(&mut machine.slots[*slot as usize], value);
        *changed |= if old == value { 0 } else { *bit };
    }
    Ok(true)
}
