//! Actions: each node is compiled together with all that follows it, and runs that once for each way through.

use std::ops::ControlFlow;
use std::sync::OnceLock;

use primed_value::{Value, with_stack};

use super::straight::Effect;
use super::{Compiler, Form};
use crate::ir::{Bank, Binder, Kind, NodeId, RoutineId, Step, Var};
use crate::machine::{Act, Done, Flow, Machine, any_is, proceed};

/// What an action is run for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Target {
    /// The bank that it assigns.
    pub(super) bank: Bank,
    /// The bank whose values the open variables hold.
    pub(super) from: Option<Bank>,
    /// Whether each way through counts, or it only matters that there is one.
    pub(super) counts: bool,
}

impl Target {
    pub const INITIAL_STATES: Self = Self { bank: Bank::NEXT, from: None, counts: true };
    pub const SUCCESSORS: Self = Self { bank: Bank::NEXT, from: Some(Bank::CURRENT), counts: true };

    pub(super) fn any_way(step: Step) -> Self {
        Self { bank: step.to, from: Some(step.from), counts: false }
    }
}

/// What comes before and after a node.
#[derive(Clone)]
pub(super) struct Around<'s> {
    pub target: Target,
    /// For each of the spec's variables, whether it may have been assigned already.
    assigned: Vec<bool>,
    pub next: Option<Act<'s>>,
}

impl<'s> Around<'s> {
    pub(super) fn then(&self, next: Option<Act<'s>>) -> Self {
        Self { next, ..self.clone() }
    }

    pub fn is_surely_open(&self, var: Var) -> bool {
        self.assigned.get(var.index as usize) == Some(&false)
    }

    pub(super) fn after_anything(&self) -> Self {
        Self { target: self.target, assigned: vec![true; self.assigned.len()], next: None }
    }
}

impl<'s> Compiler<'_, 's> {
    pub fn action(&mut self, node: NodeId, target: Target) -> Act<'s> {
        self.copies = 0;
        self.act(node, &Around { target, assigned: vec![false; self.layout.variables], next: None })
    }

    pub(super) fn new_act(&self, run: impl Fn(&mut Machine<'s>, Done<'_, 's>) -> Flow + Copy + Sync + 's) -> Act<'s> {
        Act::new(self.arena, run)
    }

    /// Whether it does no more than let the rest run once, or not.
    pub(super) fn is_plain_guard(&mut self, node: NodeId, target: Target) -> bool {
        let facts = self.facts(node);
        !(facts.may_assign(target.bank) || facts.branches && target.counts)
    }

    pub(super) fn act(&mut self, node: NodeId, around: &Around<'s>) -> Act<'s> {
        if self.is_plain_guard(node, around.target) {
            return self.guards(&[node], around.next);
        }
        let facts = self.facts(node);
        if facts.may_assign(around.target.bank) || !self.shortcuts.count_guards {
            return with_stack(|| self.branching(node, around));
        }
        let count = self.compile(node, Form::Count);
        let one_by_one = self.with_every_way(|this| with_stack(|| this.branching(node, around)));
        let next = around.next;
        self.new_act(move |machine, done| match count.run(machine).map(Value::as_count) {
            Ok(0) => Ok(()),
            Ok(1) => proceed(next, machine, done),
            Ok(ways) => {
                let before = machine.generated;
                proceed(next, machine, done)?;
                let repeats = (machine.generated - before).saturating_mul(ways as u64 - 1);
                machine.generated += repeats;
                machine.repeats += repeats;
                Ok(())
            }
            // The states that TLC finds before it meets the error may hold a violation.
            Err(_) => one_by_one.run(machine, done),
        })
    }

    fn guards(&mut self, nodes: &[NodeId], next: Option<Act<'s>>) -> Act<'s> {
        let nodes: Vec<_> = nodes.iter().copied().filter(|node| !self.assumed.contains(node)).collect();
        match *self.tests(&nodes) {
            [] if let Some(next) = next => next,
            [test] => self
                .new_act(move |machine, done| if test.holds(machine)? { proceed(next, machine, done) } else { Ok(()) }),
            ref tests => {
                self.new_act(
                    move |machine, done| {
                        if any_is::<false>(tests, machine)? { Ok(()) } else { proceed(next, machine, done) }
                    },
                )
            }
        }
    }

    fn branching(&mut self, node: NodeId, around: &Around<'s>) -> Act<'s> {
        let program = self.program;
        match &program[node].kind {
            Kind::And(all) => self.conjuncts(all, around),
            Kind::Each(all) => {
                self.conjuncts(&all[..1].iter().chain(all[1..].iter().rev()).copied().collect::<Vec<_>>(), around)
            }
            Kind::Or(all) => {
                let all = self.slice(all, |this, &disjunct| this.act(disjunct, around));
                self.new_act(move |machine, done| all.iter().try_for_each(|disjunct| disjunct.run(machine, done)))
            }
            Kind::If(condition, then, otherwise) => {
                let (condition, then, otherwise) =
                    (self.test(*condition), self.act(*then, around), self.act(*otherwise, around));
                self.new_act(move |machine, done| {
                    if condition.holds(machine)? { then } else { otherwise }.run(machine, done)
                })
            }
            Kind::Bind(Binder::Forall, bounds, body) => self.forall(bounds, *body, node, around),
            Kind::Bind(_, bounds, body) => {
                let (ranges, body) = (self.sifted_ranges(Binder::Exists, bounds, *body, node), self.act(*body, around));
                self.new_act(move |machine, done| {
                    ranges.each(machine, |machine, _| body.run(machine, done).map(ControlFlow::Continue)).map(drop)
                })
            }
            Kind::Scope(lazies, body) => {
                let (resets, body) = (self.resets(lazies, true), self.act(*body, around));
                if resets.is_empty() {
                    return body;
                }
                self.new_act(move |machine, done| {
                    resets.iter().for_each(|&(index, marker)| machine.write(index, marker));
                    body.run(machine, done)
                })
            }
            Kind::Select { bound, key, body } => {
                let (select, body) = (self.selector(bound, *key, node), self.act(*body, around));
                self.new_act(move |machine, done| {
                    select(machine)?;
                    body.run(machine, done)
                })
            }
            Kind::Shared(body) => self.reentrant(*body, node, around),
            Kind::Lazy(lazy) if program[*lazy].uses == 1 => self.act(program[*lazy].body, around),
            Kind::Lazy(lazy) => {
                let (body, is_forced) =
                    (self.reentrant(program[*lazy].body, node, around), self.is_forced(*lazy, node));
                let known = self.guards(&[node], around.next);
                self.new_act(move |machine, done| if is_forced(machine) { known } else { body }.run(machine, done))
            }
            Kind::Call(routine, args) => self.call_action(*routine, args, node, around),
            Kind::Compose(step, first, second) => self.compose(*step, *first, *second, around),
            Kind::Unchanged(pairs) => self.unchanged(pairs, around),
            _ => self.assignment(node, around),
        }
    }

    /// What comes before each conjunct.
    fn befores(&mut self, nodes: &[NodeId], around: &Around<'s>) -> Vec<Around<'s>> {
        let (bank, mut so_far, mut befores) = (around.target.bank, around.clone(), Vec::new());
        for &node in nodes {
            befores.push(so_far.clone());
            let facts = self.facts(node);
            for var in facts.vars().filter(|var| var.bank == bank && facts.may_assign(bank)) {
                if let Some(assigned) = so_far.assigned.get_mut(var.index as usize) {
                    *assigned = true;
                }
            }
        }
        befores
    }

    /// Compiles from the last to the first, since each holds the code of those after it. Neighbours that can be fused
    /// are taken together.
    fn conjuncts(&mut self, nodes: &[NodeId], around: &Around<'s>) -> Act<'s> {
        let (target, befores) = (around.target, self.befores(nodes, around));
        let (mut next, mut end) = (around.next, nodes.len());
        while end > 0 {
            let effects =
                (0..end).rev().map_while(|index| Some((nodes[index], self.effect(nodes[index], &befores[index])?)));
            let mut run: Vec<_> = effects.collect();
            if run.len() > 1 && run.iter().any(|(_, effect)| !matches!(effect, Effect::Guard)) {
                run.reverse();
                (next, end) = (Some(self.straight(&run, target, next)), end - run.len());
                continue;
            }
            let guards = nodes[..end].iter().rev().take_while(|&&node| self.is_plain_guard(node, target)).count();
            let start = end - guards.max(1);
            next = Some(match guards {
                0 if start > 0 => self.later_conjunct(nodes[start], &befores[start].then(next)),
                0 => self.act(nodes[start], &befores[start].then(next)),
                _ => self.guards(&nodes[start..end], next),
            });
            end = start;
        }
        next.expect("a conjunction has a conjunct")
    }

    /// A conjunct after the first. Once every variable has a value, TLC only tests it.
    fn later_conjunct(&mut self, node: NodeId, around: &Around<'s>) -> Act<'s> {
        let (act, bank) = (self.act(node, around), around.target.bank);
        if !around.target.counts || around.assigned.contains(&false) || !self.facts(node).branches {
            return act;
        }
        let test = self.guards(&[node], around.next);
        self.new_act(move |machine, done| if machine.is_complete(bank) { test } else { act }.run(machine, done))
    }

    /// Compiles code whose end is not the end of the whole action.
    pub(super) fn nested<T>(&mut self, compile: impl FnOnce(&mut Self) -> T) -> T {
        let was_nested = std::mem::replace(&mut self.is_nested, true);
        let result = compile(self);
        self.is_nested = was_nested;
        result
    }

    fn call_action(&mut self, routine: RoutineId, args: &[NodeId], node: NodeId, around: &Around<'s>) -> Act<'s> {
        let (entry, next, key) = (self.entry(routine, args, node), around.next, (routine, around.target));
        let body = self.compiled.code.action_routines.get(&key).copied().unwrap_or_else(|| {
            let body = &*self.arena.alloc(OnceLock::new());
            self.compiled.code.action_routines.insert(key, body);
            let act = self.nested(|this| this.act(this.program[routine].body, &around.after_anything()));
            body.get_or_init(|| act);
            body
        });
        self.new_act(move |machine, done| {
            let caller = machine.base;
            let mut resume = |machine: &mut Machine<'s>| {
                with_stack(|| machine.in_frame(caller, |machine| proceed(next, machine, done)))
            };
            entry.call(machine, |machine| body.wait().run(machine, &mut resume))
        })
    }

    fn compose(&mut self, step: Step, first: NodeId, second: NodeId, around: &Around<'s>) -> Act<'s> {
        let last = around.target.bank;
        let target = Target { counts: around.target.counts, ..Target::any_way(step) };
        let (first, second) = (
            self.nested(|this| this.act(first, &Around { target, ..around.after_anything() })),
            self.act(second, around),
        );
        self.new_act(move |machine, done| {
            let mut go_on = |machine: &mut Machine<'s>| {
                // TLC counts the states in between too, but only those before the last of several actions.
                let counted = u64::from(target.counts && last == Bank::NEXT);
                machine.generated += counted;
                machine.repeats += counted;
                second.run(machine, done)
            };
            machine.with_step(step, |machine| {
                // As in TLC, a variable that has its next value already keeps its old one in between.
                for (between, last) in machine.layout.words_of(step.to).zip(machine.layout.words_of(last)) {
                    machine.open[between] = machine.open[last];
                }
                first.run(machine, &mut go_on)
            })
        })
    }
}
