//! Actions whose code may run again before its first run is over.
//!
//! All that follows an action runs inside it, once for each way through. If that uses the same body again, it overwrites
//! the bound names and lazies that the first use needs for its other ways. So those slots are put back afterwards.

use primed_value::{Items, with_stack};

use super::Compiler;
use super::action::{Around, Target};
use crate::ir::{Kind, NodeId};
use crate::machine::{Act, Flow, Machine, proceed};

/// Within one action, shared bodies are compiled for their place this many times, and from then on once for all places.
const MOST_COPIES: u32 = 10_000;

impl<'s> Compiler<'_, 's> {
    /// The slots that a node, run as an action, may need again after what follows it has run.
    pub(super) fn live_slots(&mut self, node: NodeId, target: Target, slots: &mut Vec<u32>) {
        if self.is_plain_guard(node, target) {
            return;
        }
        let program = self.program;
        match &program[node].kind {
            Kind::Bind(_, bounds, _) => {
                slots.extend(bounds.iter().flat_map(|bound| bound.pattern.slots()).map(|slot| slot.index))
            }
            Kind::Select { bound, .. } => slots.extend(bound.pattern.slots().iter().map(|slot| slot.index)),
            Kind::Scope(lazies, _) => slots
                .extend(lazies.iter().filter(|&&lazy| program[lazy].uses > 1).map(|&lazy| program[lazy].slot.index)),
            Kind::Lazy(lazy) if program[*lazy].uses == 1 => self.live_slots(program[*lazy].body, target, slots),
            Kind::Shared(_) | Kind::Native(..) | Kind::Call(..) => return,
            _ => {}
        }
        program.children(node).into_iter().for_each(|child| with_stack(|| self.live_slots(child, target, slots)));
    }

    /// A body that several nodes use, so that what follows one use may run it again, and overwrite its slots.
    pub(super) fn reentrant(&mut self, body: NodeId, user: NodeId, around: &Around<'s>) -> Act<'s> {
        let mut slots = Vec::new();
        self.live_slots(body, around.target, &mut slots);
        let (routine, next) = (self.program[body].routine, around.next);
        self.copies += 1;
        let may_copy = self.copies <= MOST_COPIES;
        if may_copy && routine == self.program[user].routine && (slots.is_empty() || next.is_none() && !self.is_nested)
        {
            return self.act(body, around);
        }
        let (slots, frame) = (&*self.arena.alloc_slice_copy(&slots), self.frame(self.program[routine].depth, user));
        let body = if may_copy {
            self.nested(|this| this.act(body, &around.then(None)))
        } else {
            self.for_all_users(body, around)
        };
        self.new_act(move |machine, done| {
            let own = machine.base;
            let mut resume = |machine: &mut Machine<'s>| {
                preserving(slots, machine, |machine| machine.in_frame(own, |machine| proceed(next, machine, done)))
            };
            machine.in_frame(machine.frame(frame), |machine| body.run(machine, &mut resume))
        })
    }

    /// Compiles a shared body once, relying on nothing around it.
    fn for_all_users(&mut self, body: NodeId, around: &Around<'s>) -> Act<'s> {
        if let Some(&known) = self.compiled.code.shared_actions.get(&(body, around.target)) {
            return known;
        }
        let assumed = std::mem::take(&mut self.assumed);
        let act = self.nested(|this| this.act(body, &around.after_anything()));
        self.assumed = assumed;
        *self.compiled.code.shared_actions.entry((body, around.target)).or_insert(act)
    }
}

pub(super) fn preserving<'s>(
    slots: &[u32],
    machine: &mut Machine<'s>,
    run: impl FnOnce(&mut Machine<'s>) -> Flow,
) -> Flow {
    let saved: Items = slots.iter().map(|&index| machine.slots[machine.base + index as usize]).collect();
    let flow = run(machine);
    slots.iter().zip(saved).for_each(|(&index, value)| machine.write(index, value));
    flow
}
