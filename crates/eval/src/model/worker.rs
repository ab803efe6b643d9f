//! One thread's evaluation of a model, as the search asks for it.

use std::cell::Cell;
use std::ops::ControlFlow;

use primed_search::{ActionId, CheckId, Sink, Successor, Upcoming};
use primed_syntax::Diagnostic;
use primed_value::Value;

use super::identity::Identity;
use super::labelling::Expansion;
use super::orbits::Question;
use super::{Constraint, Model, Occasion};
use crate::compile::Next;
use crate::ir::{Bank, Step, Var};
use crate::machine::{Done, Eval, Flow, Halt, Machine, Test, any_is};
use crate::natives::{history, text_of};
use crate::{Error, ErrorKind};

/// Stands for the initial predicate where an action's number would be.
const INITIAL: u32 = u32::MAX;

/// One thread's means of evaluating a [`Model`].
pub struct Worker<'m, 's> {
    pub(super) model: &'m Model<'s>,
    pub(super) machine: Machine<'s>,
    pub(super) identity: Identity<'s>,
    /// Evaluates the images of a state, to verify a symmetry.
    pub(super) mirror: Option<Box<Self>>,
    pub(super) expansion: Expansion,
}

impl<'m, 's> Worker<'m, 's> {
    pub(super) fn new(model: &'m Model<'s>) -> Self {
        Self {
            model,
            machine: model.machine(),
            identity: model.identity.clone(),
            mirror: None,
            expansion: Expansion::default(),
        }
    }

    /// Gets ready to run Next, or some of its actions.
    #[inline(always)]
    fn start_from(&mut self, state: &[Value]) -> Result<&'m Next<'s>, Error> {
        let Some(next) = &self.model.next else {
            return Err(Error::configuration("no-next", None, "the configuration gives no next-state action"));
        };
        self.machine.load(Bank::CURRENT, state);
        self.model.digests.next.load(&mut self.machine);
        if self.model.keeps_paths {
            history::depart(&mut self.machine).map_err(|error| Error::evaluation(&error, None))?;
        }
        Ok(next)
    }

    /// Runs an action from the state in the current bank.
    #[inline]
    fn produce(
        &mut self,
        act: impl FnOnce(&mut Machine<'s>, Done<'_, 's>) -> Flow,
        action_constraints: &[Test<'s>],
        sink: &mut impl Sink<Value>,
    ) -> Result<(), Error> {
        let Self { model, machine, identity, expansion, .. } = self;
        expansion.actions.clear();
        expansion.states.clear();
        machine.begin(Step { from: Bank::CURRENT, to: Bank::NEXT });
        identity.begin(machine);
        (machine.generated, machine.repeats) = (0, 0);
        let mut cut_short = None;
        let flow = act(machine, &mut |machine| -> Flow {
            machine.generated += 1;
            if !machine.is_complete(Bank::NEXT) {
                cut_short = Some(model.incomplete(machine));
                return Err(Halt::Stopped);
            }
            let is_admitted =
                model.admits(machine).and_then(|admits| Ok(admits && !any_is::<false>(action_constraints, machine)?));
            let Ok(is_admitted) = is_admitted else {
                cut_short = Some(constraint_error(machine));
                return Err(Halt::Stopped);
            };
            model.sightings.note_successor(machine.action, is_admitted);
            if model.keeps_paths
                && is_admitted
                && let Err(error) = history::arrive(machine)
            {
                cut_short = Some(Error::evaluation(&error, None));
                return Err(Halt::Stopped);
            }
            let fingerprint = identity.fingerprint(machine)?;
            if machine.repeats > 0 {
                sink.repeat(std::mem::take(&mut machine.repeats));
            }
            if model.reads_successors && machine.action != INITIAL {
                expansion.actions.push(machine.action);
                expansion.states.extend_from_slice(machine.state(Bank::NEXT));
            }
            let successor = Successor {
                action: ActionId(machine.action),
                state: machine.state(Bank::NEXT),
                fingerprint,
                is_admitted,
            };
            if sink.accept(successor).is_break() { Err(Halt::Stopped) } else { Ok(()) }
        });
        // A state that cannot be judged still counts.
        machine.repeats += u64::from(cut_short.is_some());
        if machine.repeats > 0 {
            sink.repeat(machine.repeats);
        }
        if model.reads_successors {
            expansion.is_whole = flow.is_ok() && machine.action != INITIAL;
            machine.state(Bank::CURRENT).clone_into(&mut expansion.from);
        }
        match flow {
            Err(Halt::Failed) => Err(machine.take_error()),
            _ => cut_short.map_or(Ok(()), Err),
        }
    }

    #[inline(always)]
    fn check_invariants(&mut self, checks: &[(CheckId, Test<'s>)], state: &[Value]) -> Result<Option<CheckId>, Error> {
        self.machine.load(Bank::CURRENT, state);
        self.model.digests.invariants.load(&mut self.machine);
        self.verified(checks, Question::Invariants, [state, &[]]).inspect(|_| self.watch(Occasion::State))
    }

    /// A violation is real whatever the symmetry.
    #[inline]
    fn verified(
        &mut self,
        checks: &[(CheckId, Test<'s>)],
        question: Question,
        states: [&[Value]; 2],
    ) -> Result<Option<CheckId>, Error> {
        let violated = self.first_violated(checks)?;
        if violated.is_none() {
            self.verify_symmetry(question, states)?;
        }
        Ok(violated)
    }

    #[inline]
    fn first_violated(&mut self, checks: &[(CheckId, Test<'s>)]) -> Result<Option<CheckId>, Error> {
        for (check, test) in checks {
            match test.holds(&mut self.machine) {
                Ok(true) => {}
                Ok(false) => return Ok(Some(*check)),
                Err(_) => {
                    let mut error = self.machine.take_error();
                    error.check = Some(*check);
                    return Err(error);
                }
            }
        }
        Ok(None)
    }
}

impl<'s> Model<'s> {
    #[inline(always)]
    fn admits(&self, machine: &mut Machine<'s>) -> Eval<bool> {
        for Constraint { test, reads } in &self.constraints {
            // Every state that is expanded satisfies the constraints.
            let is_kept = reads.is_some_and(|bit| machine.changed[bit.word as usize] & bit.mask == 0)
                && machine.action != INITIAL;
            if !is_kept && !test.holds(machine)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    #[cold]
    fn incomplete(&self, machine: &mut Machine<'s>) -> Error {
        let text = |index| {
            let var = Var { bank: Bank::NEXT, index };
            (!machine.is_open(self.layout.bit(var)))
                .then(|| text_of(machine, machine.slots[self.layout.slot(var) as usize]))
        };
        let values: Vec<_> = (0..self.layout.variables as u32).map(text).collect();
        let missing: Vec<_> =
            self.names.iter().zip(&values).filter(|pair| pair.1.is_none()).map(|pair| *pair.0).collect();
        let action = (machine.action != INITIAL).then_some(ActionId(machine.action));
        let (span, names) = (action.map(|action| self.action(action).span), missing.join(", "));
        let diagnostic = match action {
            Some(_) => Diagnostic::error("unassigned", span, format!("this action gives no next value to {names}")),
            None => Diagnostic::error("unassigned", span, format!("the initial predicate gives no value to {names}")),
        };
        Error::new(ErrorKind::Incomplete { action, values }, diagnostic)
    }
}

/// The error of a constraint, with the state that it failed on.
#[cold]
fn constraint_error(machine: &mut Machine<'_>) -> Error {
    let mut error = machine.take_error();
    error.successor =
        (machine.action != INITIAL).then(|| (ActionId(machine.action), machine.state(Bank::NEXT).to_vec()));
    error
}

/// Notes whether a successor within the constraints has passed.
struct Admissions<'a, S> {
    sink: &'a mut S,
    has_admitted: &'a Cell<bool>,
}

impl<S: Sink<Value>> Sink<Value> for Admissions<'_, S> {
    #[inline]
    fn accept(&mut self, successor: Successor<'_, Value>) -> ControlFlow<()> {
        self.has_admitted.update(|earlier| earlier | successor.is_admitted);
        self.sink.accept(successor)
    }

    #[inline]
    fn repeat(&mut self, count: u64) {
        self.sink.repeat(count);
    }
}

impl<'s> primed_search::Worker for Worker<'_, 's> {
    type Word = Value;
    type Error = Error;

    #[inline(always)]
    fn stand_at(&mut self, level: u32, occasion: u64) {
        self.machine.situation.move_to(level, occasion);
    }

    fn initial_states(&mut self, sink: &mut impl Sink<Value>) -> Result<(), Error> {
        let Some(initial) = self.model.initial else { return Ok(()) };
        self.machine.load(Bank::CURRENT, &vec![Value::FALSE; self.model.layout.variables]);
        self.machine.action = INITIAL;
        self.machine.situation.move_to(0, 0);
        let result = self.produce(|machine, done| initial.run(machine, done), &[], sink);
        // A replay may stop early.
        let mut effects = self.machine.effects();
        effects.initial_states = effects.initial_states.max(self.machine.generated);
        result
    }

    fn successors(&mut self, from: &[Value], sink: &mut impl Sink<Value>) -> Result<(), Error> {
        let next = self.start_from(from)?;
        self.produce(|machine, done| next.all.run(machine, done), &self.model.action_constraints, sink)?;
        self.verify_symmetry(Question::Successors, [from, &[]])
    }

    fn successors_of_first(
        &mut self,
        from: &[Value],
        actions: impl Iterator<Item = ActionId>,
        sink: &mut impl Sink<Value>,
    ) -> Result<(), Error> {
        let (next, has_admitted) = (self.start_from(from)?, &Cell::new(false));
        let act = |machine: &mut Machine<'s>, done: Done<'_, 's>| {
            for action in actions.take_while(|_| !has_admitted.get()) {
                next.run_one(action.0 as usize, machine, done)?;
            }
            Ok(())
        };
        let result = self.produce(act, &self.model.action_constraints, &mut Admissions { sink, has_admitted });
        self.expansion.is_whole = false;
        result
    }

    #[inline]
    fn anticipate(&mut self, state: &[Value], upcoming: Upcoming) {
        let digests = &self.model.digests;
        let digest = match upcoming {
            Upcoming::Successors => &digests.next,
            Upcoming::Invariants => &digests.invariants,
        };
        digest.prefetch(&self.machine, state);
        state.iter().for_each(|&value| self.machine.heap.prefetch(value));
    }

    fn check_state(&mut self, state: &[Value]) -> Result<Option<CheckId>, Error> {
        self.check_invariants(&self.model.invariants, state)
    }

    fn check_seen_state(&mut self, state: &[Value]) -> Result<Option<CheckId>, Error> {
        self.check_invariants(&self.model.hidden_invariants, state)
    }

    fn check_initial(&mut self, state: &[Value]) -> Result<Option<CheckId>, Error> {
        self.machine.load(Bank::CURRENT, state);
        self.verified(&self.model.initial_properties, Question::InitialProperties, [state, &[]])
    }

    fn check_step(&mut self, from: &[Value], to: &[Value]) -> Result<Option<CheckId>, Error> {
        self.machine.load(Bank::CURRENT, from);
        self.machine.load(Bank::NEXT, to);
        self.model.digests.action_properties.load(&mut self.machine);
        self.verified(&self.model.action_properties, Question::Step, [from, to]).inspect(|_| self.watch(Occasion::Step))
    }

    fn label(
        &mut self,
        state: &[Value],
        targets: &[&[Value]],
        bits: &mut [u64],
        steps: &mut [u64],
    ) -> Result<(), Error> {
        self.label_atoms(state, targets, bits, steps, false).inspect(|()| self.watch(Occasion::Behaviour))
    }

    fn label_plainly(
        &mut self,
        state: &[Value],
        targets: &[&[Value]],
        bits: &mut [u64],
        steps: &mut [u64],
    ) -> Result<(), Error> {
        self.label_atoms(state, targets, bits, steps, true)
    }
}
