//! Ruling out the elements of a loop ahead of time, by what its body says of an element alone.
//!
//! As in `screen`, only the tests that TLC would evaluate first count, and one that fails rules nothing out.

use std::sync::OnceLock;

use primed_value::{Value, with_stack};

use super::digest::{DraftSieve, Source};
use super::facts::{Facts, Input, Key};
use super::{Compiler, Form};
use crate::ir::{Bank, Binder, Bound, Kind, NodeId, Pattern, RoutineId};
use crate::machine::{Code, Guard, Machine, Sieve, SieveLoop};
use crate::natives::language;

/// A loop's share of a sieve.
#[derive(Clone, Copy)]
pub(crate) struct Sifting<'s> {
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
        self.sieve.wait().elements(machine, self.number, self.bit, self.domain)
    }
}

impl<'s> Compiler<'_, 's> {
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
            Input::Entry(var, key) if key == Key::Local(name) => Some(Source { var, is_domain: true }),
            _ => None,
        };
        let source = if domain.is_some() { self.facts(body).inputs.iter().find_map(indexed) } else { self.source(set) };
        let source = source.filter(|source| source.var.bank == Bank::CURRENT)?;
        let is_known = |input| {
            input == Input::Local(name)
                || source.is_domain && input == Input::Entry(source.var, Key::Local(name))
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
        loops.push(SieveLoop { name: name.index, skipped, guard: Guard { bit, setup, verdict } });
        Some(Sifting { sieve: finished, number: *number, bit, domain })
    }

    fn source(&self, set: NodeId) -> Option<Source> {
        match &self.program[set].kind {
            Kind::Var(var) => Some(Source { var: *var, is_domain: false }),
            Kind::Native(native, args, _) if *native == &language::DOMAIN => {
                self.source(args[0]).filter(|inner| !inner.is_domain).map(|inner| Source { is_domain: true, ..inner })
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
            return (program.constant(node) != Some(Value::bool(!wanted))).then(|| self.verdict_of_guard(node));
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

    /// Fails wherever taking each way through the guard would.
    pub(super) fn verdict_of_guard(&mut self, node: NodeId) -> Code<'s> {
        if !self.facts(node).branches {
            return self.value(node);
        }
        let count = self.compile(node, Form::Count);
        self.code(move |machine| Ok(Value::bool(count.run(machine)?.as_count() > 0)))
    }
}
