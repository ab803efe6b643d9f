//! Routines, their parameters, and lazies.

use std::sync::OnceLock;

use primed_value::{Value, with_stack};

use super::facts::{Facts, Input};
use super::{Compiler, Form};
use crate::ir::{Bank, Kind, LazyId, NodeId, RoutineId, Site, Slot, Var};
use crate::machine::{Code, Fault, Frame, Machine, Place};

#[derive(Clone, Copy)]
enum Argument<'s> {
    Now(Code<'s>),
    Later(&'s Code<'s>),
}

/// How to make the frame of one call.
#[derive(Clone, Copy)]
pub(crate) struct Entry<'s> {
    arguments: &'s [Argument<'s>],
    parent: Frame,
    frame_size: u32,
    name: &'s str,
    pub site: &'s Site<'s>,
}

impl<'s> Entry<'s> {
    #[inline(always)]
    pub fn call<T, E: From<Fault>>(
        &self,
        machine: &mut Machine<'s>,
        body: impl FnOnce(&mut Machine<'s>) -> Result<T, E>,
    ) -> Result<T, E> {
        machine.with_frame(self.frame_size, self.name, self.site, |machine, base| {
            machine.slots[base] = Value::count(machine.frame(self.parent));
            for (slot, argument) in (base + 1..).zip(self.arguments) {
                match argument {
                    Argument::Now(code) => machine.slots[slot] = code.run(machine)?,
                    Argument::Later(code) => machine.defer(slot, code),
                }
            }
            machine.in_frame(base, body)
        })
    }
}

impl<'s> Compiler<'_, 's> {
    pub(super) fn call(&mut self, routine: RoutineId, args: &[NodeId], node: NodeId, form: Form) -> Code<'s> {
        let entry = self.entry(routine, args, node);
        let body = self.compiled.code.routines.get(&(routine, form)).copied().unwrap_or_else(|| {
            let body = &*self.arena.alloc(OnceLock::new());
            self.compiled.code.routines.insert((routine, form), body);
            let code = self.compile_apart(self.program[routine].body, form);
            body.get_or_init(|| code);
            body
        });
        self.code(move |machine| {
            entry.call(machine, |machine| body.wait().run(machine).map_err(|_| machine.pass(entry.site)))
        })
    }

    pub(super) fn entry(&mut self, id: RoutineId, args: &[NodeId], node: NodeId) -> Entry<'s> {
        let routine = &self.program[id];
        let strict = self.strict_params(id);
        let may_reorder = self.shortcuts.specialise && !self.facts(node).has_effects;
        let arguments = self.slice(args.iter().zip(strict), |this, (&arg, is_strict)| match this.value(arg) {
            code if is_strict && may_reorder || this.is_evaluated(arg) => Argument::Now(code),
            code => Argument::Later(this.arena.alloc(code)),
        });
        Entry {
            arguments,
            parent: self.frame(routine.depth - 1, node),
            frame_size: routine.frame_size.get(),
            name: routine.name,
            site: self.site(node),
        }
    }

    fn is_evaluated(&self, node: NodeId) -> bool {
        matches!(self.program[node].kind, Kind::Const(_) | Kind::Local(_) | Kind::Var(Var { bank: Bank::CURRENT, .. }))
    }

    /// The parameters that every call that returns has read. Evaluating those first makes calls fit for memoising.
    fn strict_params(&mut self, id: RoutineId) -> Vec<bool> {
        if let Some(known) = self.compiled.strict_params.get(&id) {
            return known.clone();
        }
        let routine = &self.program[id];
        self.compiled.strict_params.insert(id, vec![false; routine.params as usize]);
        let mut assumed = vec![true; routine.params as usize];
        loop {
            let slots = (1..=routine.params).map(|index| Slot { depth: routine.depth, index });
            let shown: Vec<_> = slots.map(|slot| self.surely_reads(routine.body, slot, (id, &assumed))).collect();
            if shown == assumed {
                self.compiled.strict_params.insert(id, assumed);
                return shown;
            }
            assumed = shown;
        }
    }

    fn surely_reads(&mut self, node: NodeId, slot: Slot, assumed: (RoutineId, &[bool])) -> bool {
        let program = self.program;
        let kind = &program[node].kind;
        if !self.facts(node).inputs.contains(&Input::Local(slot)) {
            return matches!(kind, Kind::Fail(_));
        }
        let strict = match kind {
            Kind::Call(routine, _) if *routine == assumed.0 => assumed.1.to_vec(),
            Kind::Call(routine, _) => self.strict_params(*routine),
            _ => Vec::new(),
        };
        let mut reads = |node: NodeId| with_stack(|| self.surely_reads(node, slot, assumed));
        match kind {
            Kind::Param(_) => true,
            Kind::Lazy(lazy) => reads(program[*lazy].body),
            Kind::Scope(_, first) | Kind::Shared(first) | Kind::Not(first) => reads(*first),
            Kind::Except(base, updates) => {
                reads(*base) || updates.iter().flat_map(|update| &update.path).any(|&key| reads(key))
            }
            Kind::And(all) | Kind::Each(all) | Kind::Or(all) => reads(all[0]),
            Kind::Native(_, args, _) => args.iter().any(|&arg| reads(arg)),
            Kind::If(condition, then, otherwise) => reads(*condition) || reads(*then) && reads(*otherwise),
            Kind::Bind(_, bounds, _) => bounds.iter().any(|bound| reads(bound.set)),
            Kind::Select { bound, key, body } => reads(bound.set) || reads(*key) || reads(*body),
            Kind::Satisfies { bound, key, .. } => reads(bound.set) || reads(*key),
            Kind::Call(_, args) => args.iter().zip(strict).any(|(&arg, is_strict)| is_strict && reads(arg)),
            _ => false,
        }
    }

    pub(super) fn parameter(&mut self, slot: Slot, node: NodeId) -> Code<'s> {
        let place = self.place(slot, node);
        self.code(move |machine| machine.parameter(place)).unless_in(place)
    }

    pub(super) fn lazy(&mut self, id: LazyId, node: NodeId) -> Code<'s> {
        let lazy = &self.program[id];
        if lazy.uses == 1 {
            return self.value(lazy.body);
        }
        let (body, place) = (self.compile_apart(lazy.body, Form::Value), self.place(lazy.slot, node));
        let code = self.code(move |machine| match machine.read(place) {
            marker @ (Value::NONE | Value::DEFERRED) => machine.in_frame(machine.frame(place.frame), |machine| {
                let value = body.run(machine)?;
                if marker == Value::NONE {
                    machine.write(place.index, value);
                }
                Ok(value)
            }),
            value => Ok(value),
        });
        if self.is_volatile(id) { code } else { code.unless_in(place) }
    }

    /// What entering a scope writes to the slots of its lazies: `NONE` to keep a value once it is known, or
    /// `DEFERRED` never to keep one, as when an action may assign what it reads.
    pub(super) fn resets(&mut self, lazies: &[LazyId], in_action: bool) -> &'s [(u32, Value)] {
        let program = self.program;
        self.slice(lazies.iter().filter(|&&lazy| program[lazy].uses > 1), |this, &lazy| {
            (program[lazy].slot.index, if in_action && this.is_volatile(lazy) { Value::DEFERRED } else { Value::NONE })
        })
    }

    fn is_volatile(&mut self, lazy: LazyId) -> bool {
        let facts = self.facts(self.program[lazy].body);
        facts.vars().any(|var| var.bank != Bank::CURRENT) || facts.has_effects && !self.program[lazy].is_argument
    }

    /// Whether a node may evaluate such an argument as [`Self::may_be_forced`] means, which must then not be skipped.
    pub(super) fn reads_forced_argument(&mut self, facts: &Facts) -> bool {
        facts.inputs.iter().any(|input| matches!(input, Input::Lazy(lazy) if self.may_be_forced(*lazy)))
    }

    /// Whether an argument could be evaluated before it is used as an action, and so stop branching, as in TLC.
    pub(super) fn may_be_forced(&mut self, id: LazyId) -> bool {
        let lazy = &self.program[id];
        lazy.is_argument && lazy.uses > 1 && self.facts(lazy.body).branches
    }

    pub(super) fn is_forced(
        &mut self,
        id: LazyId,
        node: NodeId,
    ) -> impl Fn(&Machine<'s>) -> bool + Copy + Sync + use<'s> {
        let place: Option<Place> = self.may_be_forced(id).then(|| self.place(self.program[id].slot, node));
        move |machine| place.is_some_and(|place| machine.read(place).as_bool().is_some())
    }
}
