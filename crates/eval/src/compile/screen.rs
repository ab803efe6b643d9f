//! Ruling out actions, and elements of loops, ahead of time.
//!
//! Only the guards that TLC would evaluate first count, and one that fails rules nothing out. So skipping hides no error.

use std::sync::OnceLock;

use primed_value::{Value, with_stack};

use super::action::Target;
use super::digest::{DraftSieve, only_variable};
use super::facts::{Facts, Input, Key};
use super::next::{Alternative, Next};
use super::{Compiler, Form};
use crate::ir::{Bank, Binder, Bound, Kind, NodeId, Pattern, RoutineId, Slot, Var};
use crate::machine::{ACTIONS_PER_WORD, Act, Code, Guard, Machine, Sieve};
use crate::natives::language;

/// Shared code is taken apart into no more than this, since it can stand for exponentially many.
const MOST_DISJUNCTS: usize = 10_000;

/// A guard that may cost more is evaluated only where TLC would evaluate it.
const COSTLIEST_GUARD: u32 = 60;

/// A loop's share of a sieve.
#[derive(Clone, Copy)]
pub struct Sifting<'s> {
    pub sieve: &'s OnceLock<Sieve<'s>>,
    pub number: usize,
    pub bit: u32,
    /// The loop's set, if that is a constant which is only expected to be the variable's domain.
    pub domain: Option<Value>,
}

impl<'s> Sifting<'s> {
    /// The loop's elements, or none of them if it wants none. Gives nothing if the sieve does not apply.
    #[inline(always)]
    pub fn elements(&self, machine: &mut Machine<'s>) -> Option<&'s [Value]> {
        self.sieve.wait().elements(machine, (self.number, self.bit), self.domain)
    }
}

impl<'s> Compiler<'_, 's> {
    /// The disjuncts of Next, in order. Each notes its number in the machine.
    pub fn actions(&mut self, actions: &[(NodeId, &'s [(u32, Value)])]) -> Next<'s> {
        let (mut alternatives, mut compiled) = (Vec::new(), rustc_hash::FxHashMap::default());
        for (action, &(node, arguments)) in (0..).zip(actions) {
            for node in self.disjuncts(node) {
                let (guards, whole, rest) = compiled.entry(node).or_insert_with(|| self.screened(node, arguments));
                for &(guard, var, verdict) in &*guards {
                    let facts = self.facts(guard);
                    let guard = Guard { bit: alternatives.len() as u32, setup: self.setup(&facts, arguments), verdict };
                    self.add_guard(var, only_key(&facts, arguments), guard);
                }
                alternatives.push(Alternative { action, arguments, whole: *whole, rest: *rest });
            }
        }
        let alternatives = &*self.arena.alloc_slice_copy(&alternatives);
        self.draft.iter_mut().for_each(|draft| draft.verdict_words = alternatives.len().div_ceil(ACTIONS_PER_WORD));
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

    /// An action's leading guards with their variables and verdicts, then its code with and without them.
    fn screened(
        &mut self,
        node: NodeId,
        arguments: &[(u32, Value)],
    ) -> (Vec<(NodeId, Var, Code<'s>)>, Act<'s>, Act<'s>) {
        let mut guards = Vec::new();
        if self.shortcuts.screen {
            self.leading_guards(node, arguments, &mut guards);
        }
        let rest = self.action(node, Target::SUCCESSORS);
        self.assumed.clear();
        if guards.is_empty() {
            return (Vec::new(), rest, rest);
        }
        self.without_digest(|this| {
            let shortcuts = std::mem::replace(&mut this.shortcuts.count_guards, false);
            let whole = this.action(node, Target::SUCCESSORS);
            this.shortcuts.count_guards = shortcuts;
            (
                guards.into_iter().map(|(guard, var)| (guard, var, this.verdict_of_guard(guard, true))).collect(),
                whole,
                rest,
            )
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

    fn may_speculate(&mut self, facts: &Facts) -> bool {
        facts.cost <= COSTLIEST_GUARD
            && !facts.has_effects
            && !facts.may_build_strings
            && !self.reads_forced_argument(facts)
    }

    /// What the slots that a guard reads must hold, when it is run out of its place.
    fn setup(&self, facts: &Facts, arguments: &[(u32, Value)]) -> &'s [(u32, Value)] {
        let lazies = facts.inputs.iter().filter_map(|input| {
            if let Input::Lazy(lazy) = input { Some((self.program[*lazy].slot.index, Value::NONE)) } else { None }
        });
        self.arena.alloc_slice_copy(&lazies.chain(arguments.iter().copied()).collect::<Vec<_>>())
    }

    /// With `as_action`, fails wherever taking each way through the guard would.
    fn verdict_of_guard(&mut self, node: NodeId, as_action: bool) -> Code<'s> {
        if !(as_action && self.facts(node).branches) {
            return self.value(node);
        }
        let count = self.compile(node, Form::Count);
        self.code(move |machine| Ok(Value::bool(count.run(machine)?.as_count() > 0)))
    }

    /// Enters a loop in the sieve for its set, if its body starts by looking at the element alone.
    pub(super) fn sifting(&mut self, binder: Binder, bounds: &[Bound], body: NodeId) -> Option<Sifting<'s>> {
        let program = self.program;
        let [Bound { pattern: Pattern::Name(name), set }] = *bounds else { return None };
        if !self.shortcuts.screen || self.draft.is_none() || program[body].routine != RoutineId::ROOT {
            return None;
        }
        // Quantifiers over constant sets are unrolled instead.
        let domain = program.constant(set).filter(|_| binder == Binder::Filter);
        let indexed = |input: &Input| match *input {
            Input::Entry(var, key) if key == Key::Local(name) => Some((var, true)),
            _ => None,
        };
        let source = if domain.is_some() { self.facts(body).inputs.iter().find_map(indexed) } else { self.source(set) };
        let source = source.filter(|source| source.0.bank == Bank::CURRENT)?;
        let is_known = |input| {
            input == Input::Local(name)
                || source.1 && input == Input::Entry(source.0, Key::Local(name))
                || matches!(input, Input::Lazy(_))
        };
        let (skipped, mut read) = (binder == Binder::Forall, Facts::default());
        let verdict = self.without_digest(|this| this.verdict(body, skipped, &is_known, &mut read))?;
        let (setup, arena, needs) = (self.setup(&read, &[]), self.arena, &mut self.compiled.needs);
        let sieves = &mut self.draft.as_mut()?.sieves;
        let index =
            sieves.iter().position(|sieve| sieve.source == source && sieve.loops.len() < 32).unwrap_or_else(|| {
                sieves.push(DraftSieve {
                    source,
                    number: needs.sieves,
                    loops: Vec::new(),
                    finished: arena.alloc(OnceLock::new()),
                });
                needs.sieves += 1;
                sieves.len() - 1
            });
        let DraftSieve { number, loops, finished, .. } = &mut sieves[index];
        let bit = loops.len() as u32;
        loops.push((name.index, skipped, Guard { bit, setup, verdict }));
        Some(Sifting { sieve: finished, number: *number, bit, domain })
    }

    /// The variable that a set is, or is the domain of.
    fn source(&self, set: NodeId) -> Option<(Var, bool)> {
        match &self.program[set].kind {
            Kind::Var(var) => Some((*var, false)),
            Kind::Native(native, args, _) if *native == &language::DOMAIN => {
                self.source(args[0]).filter(|source| !source.1).map(|(var, _)| (var, true))
            }
            Kind::Shared(body) => self.source(*body),
            Kind::Lazy(lazy) => self.source(self.program[*lazy].body),
            _ => None,
        }
    }

    /// Code that gives the node's value where the known inputs decide it, and `DEFERRED` elsewhere. Nothing if it
    /// could never give `wanted`.
    fn verdict(
        &mut self,
        node: NodeId,
        wanted: bool,
        is_known: &impl Fn(Input) -> bool,
        read: &mut Facts,
    ) -> Option<Code<'s>> {
        let (program, facts) = (self.program, self.facts(node));
        if facts.inputs.iter().all(|&input| is_known(input)) && self.may_speculate(&facts) {
            read.inputs.extend(&facts.inputs);
            return (program.constant(node) != Some(Value::bool(!wanted))).then(|| self.verdict_of_guard(node, true));
        }
        let mut part = |this: &mut Self, node, wanted| with_stack(|| this.verdict(node, wanted, is_known, read));
        match &program[node].kind {
            Kind::Scope(_, body) | Kind::Shared(body) => part(self, *body, wanted),
            Kind::Not(operand) => {
                let operand = part(self, *operand, !wanted)?;
                Some(self.code(move |machine| {
                    Ok(operand.run(machine)?.as_bool().map_or(Value::DEFERRED, |truth| Value::bool(!truth)))
                }))
            }
            Kind::If(condition, then, otherwise) => {
                let condition = part(self, *condition, false)?;
                let arms = [part(self, *otherwise, wanted), part(self, *then, wanted)];
                arms[0].or(arms[1])?;
                Some(self.code(move |machine| {
                    match condition.run(machine)?.as_bool().and_then(|truth| arms[usize::from(truth)]) {
                        Some(arm) => arm.run(machine),
                        None => Ok(Value::DEFERRED),
                    }
                }))
            }
            kind @ (Kind::And(all) | Kind::Or(all)) => {
                // A true disjunct decides nothing about the errors of those after it, in an action.
                let decisive = Value::bool(matches!(kind, Kind::Or(_)));
                let parts: Vec<_> = all.iter().map_while(|&operand| part(self, operand, wanted)).collect();
                let is_whole = parts.len() == all.len();
                if parts.is_empty() || !is_whole && decisive != Value::bool(wanted) {
                    return None;
                }
                let (parts, may_decide) = (&*self.arena.alloc_slice_copy(&parts), decisive == Value::FALSE || wanted);
                Some(self.code(move |machine| {
                    for part in parts {
                        match part.run(machine)? {
                            truth if truth == decisive && may_decide => return Ok(truth),
                            truth if truth == decisive || truth.as_bool().is_none() => return Ok(Value::DEFERRED),
                            _ => {}
                        }
                    }
                    Ok(if is_whole { Value::bool(decisive == Value::FALSE) } else { Value::DEFERRED })
                }))
            }
            _ => None,
        }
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
