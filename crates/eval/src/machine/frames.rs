//! The frames of calls: bound names, parameters, and the limits on recursion.

use primed_value::{Value, with_stack};

use super::{Code, Eval, Fault, Frame, Machine, Place};
use crate::ir::Site;

/// Calls may nest this deep: five times the deepest recursion that is promised to work.
const MOST_CALLS: u32 = 250_000;

const CALLS_PER_CHECK: u32 = 256;

/// A recursion whose arguments grow fills memory long before it is too deep. This is as the store counts, which adds
/// half to the values for their index.
const MOST_BYTES_PER_RECURSION: u64 = 12 << 30;

impl<'s> Machine<'s> {
    #[inline(always)]
    pub fn frame(&self, frame: Frame) -> usize {
        match frame {
            Frame::Own => self.base,
            Frame::Root => 0,
            Frame::Outer(hops) => (0..hops).fold(self.base, |base, _| self.slots[base].as_count()),
        }
    }

    #[inline(always)]
    pub fn read(&self, place: Place) -> Value {
        self.slots[self.frame(place.frame) + place.index as usize]
    }

    /// Writes a slot of the running code's own frame.
    #[inline(always)]
    pub fn write(&mut self, index: u32, value: Value) {
        self.slots[self.base + index as usize] = value;
    }

    #[inline(always)]
    pub fn in_frame<T>(&mut self, base: usize, run: impl FnOnce(&mut Self) -> T) -> T {
        let caller = std::mem::replace(&mut self.base, base);
        let result = run(self);
        self.base = caller;
        result
    }

    /// Gives `run` the base of a new frame, which is not entered yet. An endless recursion is blamed on `name`.
    #[inline(always)]
    pub fn with_frame<T, E: From<Fault>>(
        &mut self,
        size: u32,
        name: &str,
        site: &'s Site<'s>,
        run: impl FnOnce(&mut Self, usize) -> Result<T, E>,
    ) -> Result<T, E> {
        if self.depth % CALLS_PER_CHECK == MOST_CALLS % CALLS_PER_CHECK {
            self.check_recursion(name, site)?;
        }
        let base = self.top;
        self.top += size as usize;
        if self.slots.len() < self.top {
            self.slots.resize(2 * self.top, Value::NONE);
        }
        self.depth += 1;
        let result = with_stack(|| run(self, base));
        self.depth -= 1;
        self.top = base;
        result
    }

    #[cold]
    fn check_recursion(&mut self, name: &str, site: &'s Site<'s>) -> Result<(), Fault> {
        let (store, depth) = (self.heap.store(), self.depth);
        if depth < CALLS_PER_CHECK {
            self.bytes_before_recursion = store.bytes_used();
        }
        let most_bytes = MOST_BYTES_PER_RECURSION.min(store.most_bytes() as u64);
        let excess = if depth == MOST_CALLS {
            format!("is over {MOST_CALLS} calls deep")
        } else if store.bytes_used().saturating_sub(self.bytes_before_recursion) as u64 > most_bytes {
            format!("has built over {} MiB of values in {depth} nested calls", (most_bytes >> 20) * 2 / 3)
        } else {
            return Ok(());
        };
        let message = format!("the recursion of `{name}` {excess}, and may never end");
        Err(self.fail(primed_value::Error::new("endless-recursion", message), site))
    }

    /// Leaves a parameter to be evaluated, in the running frame, when it is first read.
    #[inline]
    pub fn defer(&mut self, slot: usize, code: &'s Code<'s>) {
        if self.thunks.len() <= slot {
            self.thunks.resize(self.slots.len(), None);
        }
        self.slots[slot] = Value::NONE;
        self.thunks[slot] = Some((code, self.base));
    }

    #[inline(always)]
    pub fn parameter(&mut self, place: Place) -> Eval<Value> {
        let slot = self.frame(place.frame) + place.index as usize;
        match self.slots[slot] {
            Value::NONE => self.force(slot),
            value => Ok(value),
        }
    }

    #[inline(never)]
    fn force(&mut self, slot: usize) -> Eval<Value> {
        let (code, base) = self.thunks[slot].expect("a deferred parameter has a thunk");
        let value = with_stack(|| self.in_frame(base, |this| code.run(this)))?;
        self.slots[slot] = value;
        Ok(value)
    }
}
