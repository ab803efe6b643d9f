//! Next as compiled code: all its actions, or one at a time.

use primed_value::Value;

use crate::machine::{ACTIONS_PER_WORD, Act, Done, Flow, Machine};

/// One of Next's actions, or a disjunct of one.
#[derive(Clone, Copy)]
pub(super) struct Alternative<'s> {
    pub action: u32,
    pub arguments: &'s [(u32, Value)],
    pub whole: Act<'s>,
    /// Without the guards that a verdict covers.
    pub rest: Act<'s>,
}

impl<'s> Alternative<'s> {
    #[inline(always)]
    pub fn run(&self, machine: &mut Machine<'s>, is_unsure: bool, done: Done<'_, 's>) -> Flow {
        machine.action = self.action;
        self.arguments.iter().for_each(|&(index, value)| machine.write(index, value));
        if is_unsure { self.whole } else { self.rest }.run(machine, done)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Next<'s> {
    pub all: Act<'s>,
    pub(super) alternatives: &'s [Alternative<'s>],
    /// Where each action's alternatives start, and then where the last one's end.
    pub(super) bounds: &'s [usize],
}

impl<'s> Next<'s> {
    #[inline(always)]
    pub fn run_one(&self, action: usize, machine: &mut Machine<'s>, done: Done<'_, 's>) -> Flow {
        for index in self.bounds[action]..self.bounds[action + 1] {
            let verdict = machine.verdicts[index / ACTIONS_PER_WORD] >> (index % ACTIONS_PER_WORD);
            let (is_refuted, is_unsure) = (verdict & 1 != 0, verdict >> ACTIONS_PER_WORD & 1 != 0);
            if is_unsure || !is_refuted {
                self.alternatives[index].run(machine, is_unsure, done)?;
            }
        }
        Ok(())
    }
}
