//! Compiled code: closures in an arena, which all threads share.

use bumpalo::Bump;
use primed_value::{Kind, Value};

use super::{Layout, Machine};
use crate::ir::Site;

/// Evaluation failed. The machine holds the reason, so that a result stays in registers.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Fault;

pub(crate) type Eval<T> = Result<T, Fault>;

/// Why an action gives no more states.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Halt {
    Failed,
    /// The receiver has had enough.
    Stopped,
}

impl From<Fault> for Halt {
    fn from(_: Fault) -> Self {
        Self::Failed
    }
}

pub(crate) type Flow = Result<(), Halt>;

/// Called for each way through an action.
pub(crate) type Done<'a, 's> = &'a mut dyn FnMut(&mut Machine<'s>) -> Flow;

/// An action with all that follows it.
#[derive(Clone, Copy)]
pub(crate) struct Act<'s>(&'s (dyn Fn(&mut Machine<'s>, Done<'_, 's>) -> Flow + Sync));

impl<'s> Act<'s> {
    /// The arena runs no destructors, hence `Copy`.
    pub fn new(arena: &'s Bump, run: impl Fn(&mut Machine<'s>, Done<'_, 's>) -> Flow + Copy + Sync + 's) -> Self {
        Self(arena.alloc(run))
    }

    #[inline(always)]
    pub fn run(self, machine: &mut Machine<'s>, done: Done<'_, 's>) -> Flow {
        (self.0)(machine, done)
    }
}

#[inline(always)]
pub(crate) fn proceed<'s>(next: Option<Act<'s>>, machine: &mut Machine<'s>, done: Done<'_, 's>) -> Flow {
    match next {
        Some(act) => act.run(machine, done),
        None => done(machine),
    }
}

/// An expression: a slot that may hold its value, and what to run if that is empty.
///
/// So a constant, a variable, a bound name, and a lazy or a cell that is known cost no call.
#[derive(Clone, Copy)]
pub(crate) struct Code<'s> {
    slot: u32,
    /// All ones if the slot is counted from the running frame.
    frame_mask: u32,
    /// Gives `Value::NONE` for a fault, which takes fewer instructions than a `Result`.
    run: &'s (dyn Fn(&mut Machine<'s>) -> Value + Sync),
}

impl<'s> Code<'s> {
    /// The arena runs no destructors, hence `Copy`.
    pub fn new(arena: &'s Bump, run: impl Fn(&mut Machine<'s>) -> Eval<Value> + Copy + Sync + 's) -> Self {
        Self::kept_in(Layout::EMPTY_SLOT, arena, run)
    }

    pub fn kept_in(
        slot: u32,
        arena: &'s Bump,
        run: impl Fn(&mut Machine<'s>) -> Eval<Value> + Copy + Sync + 's,
    ) -> Self {
        Self {
            slot,
            frame_mask: 0,
            run: arena.alloc(move |machine: &mut Machine<'s>| run(machine).unwrap_or(Value::NONE)),
        }
    }

    /// A slot that always has a value.
    pub fn slot(slot: u32) -> Self {
        Self { slot, frame_mask: 0, run: &|_| unreachable!("the slot has a value") }
    }

    /// Looks in this place first, if that takes no more than an addition.
    pub fn unless_in(self, Place { frame, index }: Place) -> Self {
        match frame {
            Frame::Root => Self { slot: index, frame_mask: 0, ..self },
            Frame::Own => Self { slot: index, frame_mask: u32::MAX, ..self },
            Frame::Outer(_) => self,
        }
    }

    #[inline(always)]
    pub fn run(&self, machine: &mut Machine<'s>) -> Eval<Value> {
        let mut value = machine.slots[(machine.base as u32 & self.frame_mask).wrapping_add(self.slot) as usize];
        if value == Value::NONE {
            machine.heap.add_work(1);
            value = (self.run)(machine);
            if value == Value::NONE {
                return Err(Fault);
            }
        }
        Ok(value)
    }
}

/// An expression that must be TRUE or FALSE.
#[derive(Clone, Copy)]
pub(crate) struct Test<'s> {
    pub code: Code<'s>,
    pub site: &'s Site<'s>,
}

impl<'s> Test<'s> {
    #[inline(always)]
    pub fn holds(&self, machine: &mut Machine<'s>) -> Eval<bool> {
        let value = self.code.run(machine)?;
        value.as_bool().ok_or_else(|| self.not_boolean(machine, value))
    }

    #[cold]
    #[inline(never)]
    fn not_boolean(&self, machine: &mut Machine<'s>, found: Value) -> Fault {
        machine.fail(machine.heap.wrong_kind("TRUE or FALSE", found), self.site)
    }
}

/// Evaluates the tests in order, up to the first that has this truth.
#[inline(always)]
pub(crate) fn any_is<'s, const TRUTH: bool>(tests: &[Test<'s>], machine: &mut Machine<'s>) -> Eval<bool> {
    for test in tests {
        if test.holds(machine)? == TRUTH {
            return Ok(true);
        }
    }
    Ok(false)
}

/// A frame, seen from the running one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Frame {
    Own,
    Root,
    /// This many links away.
    Outer(u16),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Place {
    pub frame: Frame,
    pub index: u32,
}

/// The slots of the running frame that a binder's names stand for.
#[derive(Clone, Copy)]
pub(crate) enum Shape<'s> {
    Name(u32),
    Tuple(&'s [Shape<'s>], &'s Site<'s>),
}

impl<'s> Shape<'s> {
    #[inline(always)]
    pub fn bind(&self, machine: &mut Machine<'s>, value: Value) -> Eval<()> {
        match *self {
            Self::Name(index) => {
                machine.write(index, value);
                Ok(())
            }
            Self::Tuple(parts, site) => bind_tuple(parts, site, machine, value),
        }
    }
}

fn bind_tuple<'s>(parts: &[Shape<'s>], site: &'s Site<'s>, machine: &mut Machine<'s>, value: Value) -> Eval<()> {
    match machine.heap.node_of(Kind::Tuple, value).filter(|tuple| tuple.items.len() == parts.len()) {
        Some(tuple) => parts.iter().zip(tuple.items).try_for_each(|(part, &item)| part.bind(machine, item)),
        None => Err(machine.fail(machine.heap.wrong_kind(&format!("a tuple of {}", parts.len()), value), site)),
    }
}

/// An operator that was given to a native one.
#[derive(Clone, Copy)]
pub(crate) struct Callback<'s> {
    pub params: &'s [u32],
    pub body: Code<'s>,
}

impl<'s> Callback<'s> {
    #[inline]
    pub fn call(&self, machine: &mut Machine<'s>, args: &[Value]) -> Eval<Value> {
        self.params.iter().zip(args).for_each(|(&index, &arg)| machine.write(index, arg));
        self.body.run(machine)
    }

    #[inline]
    pub fn holds(&self, machine: &mut Machine<'s>, args: &[Value]) -> primed_value::Result<bool> {
        let truth = self.call(machine, args)?;
        machine.heap.expect_bool(truth)
    }
}
