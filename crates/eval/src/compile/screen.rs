//! Ruling out actions ahead of time, by the guards that read just one variable.
//!
//! Only the guards that TLC would evaluate first count, and one that fails rules nothing out. So skipping hides no error.

use primed_value::Value;
use rustc_hash::FxHashMap;

use super::Compiler;
use super::action::Target;
use super::digest::only_variable;
use super::facts::{Facts, Input, Key};
use super::next::{Alternative, Next};
use crate::ir::{Kind, NodeId, Slot, Var};
use crate::machine::{ACTIONS_PER_WORD, Act, Code, Guard};

/// Shared code is taken apart into no more than this, since it can stand for exponentially many.
const MOST_DISJUNCTS: usize = 10_000;

/// A guard that may cost more is evaluated only where TLC would evaluate it.
const COSTLIEST_GUARD: u32 = 60;

/// A disjunct of Next, with its leading guards taken out.
struct Screened<'s> {
    guards: Vec<LeadingGuard<'s>>,
    /// Its code with those guards, and without them.
    whole: Act<'s>,
    rest: Act<'s>,
}

struct LeadingGuard<'s> {
    node: NodeId,
    /// The one that it reads.
    var: Var,
    verdict: Code<'s>,
}

impl<'s> Compiler<'_, 's> {
    /// The disjuncts of Next, in order. Each notes its number in the machine.
    pub fn actions(&mut self, actions: &[(NodeId, &'s [(u32, Value)])]) -> Next<'s> {
        let (mut alternatives, mut compiled) = (Vec::new(), FxHashMap::default());
        for (action, &(node, arguments)) in (0..).zip(actions) {
            for node in self.disjuncts(node) {
                let Screened { guards, whole, rest } =
                    compiled.entry(node).or_insert_with(|| self.screened(node, arguments));
                for &LeadingGuard { node, var, verdict } in &*guards {
                    let facts = self.facts(node);
                    let guard = Guard { bit: alternatives.len() as u32, setup: self.setup(&facts, arguments), verdict };
                    self.add_guard(var, only_key(&facts, arguments), guard);
                }
                alternatives.push(Alternative { action, arguments, whole: *whole, rest: *rest });
            }
        }
        let alternatives = &*self.arena.alloc_slice_copy(&alternatives);
        if let Some(draft) = &mut self.draft {
            draft.verdict_words = alternatives.len().div_ceil(ACTIONS_PER_WORD);
        }
        let start = |action| alternatives.partition_point(|alternative| (alternative.action as usize) < action);
        let bounds = self.arena.alloc_slice_fill_with(actions.len() + 1, start);
        let all = self.new_act(move |machine, done| {
            // Four words at a time, so that the loop's end is mispredicted less often.
            for (group, alternatives) in alternatives.chunks(4 * ACTIONS_PER_WORD).enumerate() {
                let words = machine.verdicts[4 * group..].iter().take(4).rev();
                let [refuted, unsure] = words.fold([0u64; 2], |[refuted, unsure], &word| {
                    [refuted << 16 | u64::from(word as u16), unsure << 16 | u64::from(word >> 16)]
                });
                let mut due = (!refuted | unsure) & u64::MAX >> (64 - alternatives.len());
                while due != 0 {
                    let index = due.trailing_zeros();
                    due &= due - 1;
                    alternatives[index as usize].run(machine, unsure >> index & 1 != 0, done)?;
                }
            }
            Ok(())
        });
        Next { all, alternatives, bounds }
    }

    fn disjuncts(&self, node: NodeId) -> Vec<NodeId> {
        let (mut pending, mut found) = (vec![node], Vec::new());
        while let Some(node) = pending.pop() {
            match &self.program[node].kind {
                Kind::Or(all) => pending.extend(all.iter().rev()),
                Kind::And(all) if all.len() == 1 => pending.push(all[0]),
                Kind::Shared(body) if found.len() < MOST_DISJUNCTS => pending.push(*body),
                _ => found.push(node),
            }
        }
        found
    }

    fn screened(&mut self, node: NodeId, arguments: &[(u32, Value)]) -> Screened<'s> {
        let mut guards = Vec::new();
        if self.shortcuts.screen {
            self.leading_guards(node, arguments, &mut guards);
        }
        let rest = self.action(node, Target::SUCCESSORS);
        self.assumed.clear();
        if guards.is_empty() {
            return Screened { guards: Vec::new(), whole: rest, rest };
        }
        self.without_digest(|this| {
            let whole = this.with_every_way(|this| this.action(node, Target::SUCCESSORS));
            let guard = |(node, var)| LeadingGuard { node, var, verdict: this.verdict_of_guard(node) };
            Screened { guards: guards.into_iter().map(guard).collect(), whole, rest }
        })
    }

    /// Collects them in order, and assumes them. Says whether the node has nothing else.
    fn leading_guards(&mut self, node: NodeId, arguments: &[(u32, Value)], guards: &mut Vec<(NodeId, Var)>) -> bool {
        let program = self.program;
        let is_whole = match &program[node].kind {
            Kind::And(all) => all.iter().all(|&conjunct| self.leading_guards(conjunct, arguments, guards)),
            Kind::Scope(_, body) | Kind::Shared(body) => self.leading_guards(*body, arguments, guards),
            _ => {
                let facts = self.facts(node);
                let var = only_variable(
                    &facts,
                    |input| matches!(input, Input::Local(slot) if argument(slot, arguments).is_some()),
                );
                let var = var.filter(|_| !facts.branches && self.may_speculate(&facts));
                guards.extend(var.map(|var| (node, var)));
                var.is_some()
            }
        };
        if is_whole {
            self.assumed.insert(node);
        }
        is_whole
    }

    pub(super) fn may_speculate(&mut self, facts: &Facts) -> bool {
        facts.cost <= COSTLIEST_GUARD
            && !facts.has_effects
            && !facts.may_build_strings
            && !self.reads_forced_argument(facts)
    }

    /// What the slots that a guard reads must hold, when it is run out of its place.
    pub(super) fn setup(&self, facts: &Facts, arguments: &[(u32, Value)]) -> &'s [(u32, Value)] {
        let lazies = facts.inputs.iter().filter_map(|input| {
            if let Input::Lazy(lazy) = input { Some((self.program[*lazy].slot.index, Value::NONE)) } else { None }
        });
        self.arena.alloc_slice_copy(&lazies.chain(arguments.iter().copied()).collect::<Vec<_>>())
    }
}

fn argument(slot: Slot, arguments: &[(u32, Value)]) -> Option<Value> {
    arguments.iter().find(|argument| argument.0 == slot.index).map(|argument| argument.1)
}

/// The one key at which a guard reads its variable.
fn only_key(facts: &Facts, arguments: &[(u32, Value)]) -> Option<Value> {
    let mut reads = facts.inputs.iter().filter(|input| input.var().is_some());
    match (reads.next()?, reads.next()) {
        (Input::Entry(_, Key::Const(bits)), None) => Some(bytemuck::cast(*bits)),
        (Input::Entry(_, Key::Local(slot)), None) => argument(*slot, arguments),
        _ => None,
    }
}
