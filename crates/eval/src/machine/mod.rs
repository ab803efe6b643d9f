//! What compiled code runs on: one thread's variables, frames and caches.

mod closure;
mod code;
mod digest;
mod layout;
mod memo;
mod suspicion;

use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError, RwLock};

use primed_value::{Heap, Host, Store, Value, with_stack};
use rustc_hash::FxHashSet;

pub use self::closure::Closure;
pub use self::code::{Act, Callback, Code, Done, Eval, Fault, Flow, Frame, Halt, Place, Shape, Test, proceed};
pub use self::digest::{ACTIONS_PER_WORD, BLOCK, Digest, Guard, Screen, Sieve, Variable};
pub use self::layout::{Bit, Layout};
pub use self::memo::{Memo, Rows};
pub use self::suspicion::Suspicion;
use crate::ir::{Bank, Site, Step};
use crate::natives::reflection::Landmarks;
use crate::natives::{Effects, NOT_ALLOWED, Situation};
use crate::notice::{Listener, Notice, Warning};
use crate::{Error, ErrorKind, Shortcuts};

/// Calls may nest this deep: five times the deepest recursion that is promised to work.
const MOST_CALLS: u32 = 250_000;
const CALLS_PER_CHECK: u32 = 256;
/// A recursion whose arguments grow fills memory long before it is too deep. This is as the store counts, which adds
/// half to the values for their index.
const MOST_BYTES_PER_RECURSION: u64 = 12 << 30;
/// An error names this many of the definitions that led to it.
const LONGEST_CHAIN: usize = 40;
/// The code of an error that stands for the machine's own [`Failure`], while it passes through the value crate.
const IN_MACHINE: &str = "in-machine";

/// What the machines of one model share.
pub struct Runtime<'s> {
    pub store: &'s Store,
    pub listener: &'s dyn Listener,
    pub effects: Mutex<Effects>,
    pub landmarks: Arc<OnceLock<Landmarks>>,
    /// For operators that draw at random.
    pub seed: u64,
    closures: RwLock<Vec<&'s Closure<'s>>>,
    warned: Mutex<FxHashSet<Warning>>,
}

impl<'s> Runtime<'s> {
    pub fn new(store: &'s Store, listener: &'s dyn Listener, seed: u64) -> Self {
        let (effects, landmarks, closures, warned) = Default::default();
        Self { store, listener, effects, landmarks, seed, closures, warned }
    }

    /// Runs the same code, but has its own listener and its own copy of the registers.
    pub fn fork(&self, listener: &'s dyn Listener) -> Self {
        Self {
            effects: Mutex::new(self.effects.lock().unwrap_or_else(PoisonError::into_inner).copy()),
            landmarks: self.landmarks.clone(),
            closures: RwLock::new(self.closures.read().unwrap_or_else(PoisonError::into_inner).clone()),
            ..Self::new(self.store, listener, self.seed)
        }
    }

    pub fn warned(&self) -> MutexGuard<'_, FxHashSet<Warning>> {
        self.warned.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Each warning is given once, and only in search order.
    pub fn warn(&self, warning: Warning) -> primed_value::Result<()> {
        let mut warned = self.warned();
        if !warned.contains(&warning) {
            self.store.require_order()?;
            warned.insert(warning.clone());
            self.listener.notice(Notice::Warning(warning));
        }
        Ok(())
    }
}

/// What compiled code expects of a machine.
#[derive(Clone, Default)]
pub struct Needs {
    pub tables: usize,
    pub sieves: usize,
    /// Each with its slot.
    pub constants: indexmap::IndexMap<Value, u32, rustc_hash::FxBuildHasher>,
}

/// An error on its way up.
struct Failure<'s> {
    error: primed_value::Error,
    /// Where it happened, then where each routine or shared definition around that was used.
    sites: Vec<&'s Site<'s>>,
}

pub struct Machine<'s> {
    pub heap: Heap<'s>,
    /// The banks of variables, then the root's frame, then the frames of calls.
    ///
    /// In a bank under construction, a variable that is still open holds its value in the bank that the step is from.
    pub slots: Vec<Value>,
    /// One bit for each variable of each bank that has no value yet.
    pub open: Vec<u64>,
    /// Likewise, for each variable that was assigned another value than it held.
    pub changed: Vec<u64>,
    /// Where the frame of the running code starts.
    pub base: usize,
    top: usize,
    depth: u32,
    /// What the store held when the running recursion was first checked.
    bytes_before_recursion: usize,
    /// Beside each slot of a parameter that is not evaluated yet: its code, and the frame to run it in.
    thunks: Vec<Option<(&'s Code<'s>, usize)>>,
    pub memos: Vec<Memo>,
    /// Words that the memo tables may still grow by.
    pub memo_budget: usize,
    /// For the table of each variable of a digest, where the row of its present value starts.
    rows: Vec<usize>,
    /// Which actions the digest rules out.
    pub verdicts: Vec<u32>,
    pub sifted: Vec<digest::Sifted>,
    /// How many of the constants are in their slots.
    constants: usize,
    /// The states that this expansion has produced, repeats too.
    pub generated: u64,
    /// Repeats that the search has not been told of yet.
    pub repeats: u64,
    /// The action that is running.
    pub action: u32,
    pub situation: Situation,
    pub suspicion: Suspicion,
    pub layout: Layout,
    pub shortcuts: Shortcuts,
    pub runtime: Arc<Runtime<'s>>,
    failure: Option<Failure<'s>>,
    banks_in_use: u8,
    is_speculating: bool,
    warned_at: FxHashSet<usize>,
}

impl<'s> Machine<'s> {
    pub fn new(runtime: Arc<Runtime<'s>>, layout: Layout, shortcuts: Shortcuts) -> Self {
        Self {
            heap: Heap::new(runtime.store),
            slots: vec![Value::NONE; layout.reserved_slots() as usize],
            open: vec![0; layout.words() * Bank::COUNT],
            changed: vec![0; layout.words() * Bank::COUNT],
            base: 0,
            top: layout.reserved_slots() as usize,
            depth: 0,
            bytes_before_recursion: 0,
            thunks: Vec::new(),
            memos: Vec::new(),
            memo_budget: memo::BUDGET_WORDS,
            rows: Vec::new(),
            verdicts: Vec::new(),
            sifted: Vec::new(),
            constants: 0,
            generated: 0,
            repeats: 0,
            action: 0,
            situation: Situation::default(),
            layout,
            shortcuts,
            runtime,
            suspicion: Suspicion::default(),
            failure: None,
            banks_in_use: 0,
            is_speculating: false,
            warned_at: FxHashSet::default(),
        }
    }

    /// Makes room for code with this root frame and these needs.
    pub fn reserve(&mut self, root_frame: u32, needs: &Needs) {
        self.top = root_frame as usize;
        self.slots.resize(self.slots.len().max(self.top), Value::NONE);
        self.memos.resize_with(needs.tables, Memo::default);
        self.rows.resize(needs.tables, 0);
        self.sifted.resize_with(needs.sieves, Default::default);
        for (&value, &slot) in &needs.constants[std::mem::replace(&mut self.constants, needs.constants.len())..] {
            self.slots[slot as usize] = value;
        }
    }

    /// Runs code whose arguments are the first slots of its frame, as [`Self::speculate`] does.
    pub fn speculate_on(&mut self, code: Code<'s>, args: &[Value], site: &'s Site<'s>) -> Option<Value> {
        let result = self.with_frame(args.len() as u32, ("", site), |this, base| {
            this.slots[base..][..args.len()].copy_from_slice(args);
            this.in_frame(base, |this| this.speculate(code)).ok_or(Fault)
        });
        result.ok()
    }

    #[cold]
    #[inline(never)]
    pub fn fail(&mut self, error: primed_value::Error, site: &'s Site<'s>) -> Fault {
        if error.code() == IN_MACHINE {
            return self.pass(site);
        }
        self.failure = Some(Failure { error, sites: vec![site] });
        Fault
    }

    /// Notes that the failure came through the use of a definition.
    #[cold]
    pub fn pass(&mut self, site: &'s Site<'s>) -> Fault {
        if let Some(failure) = self.failure.as_mut().filter(|failure| failure.sites.len() < LONGEST_CHAIN) {
            failure.sites.push(site);
        }
        Fault
    }

    /// Whether the failure is the spec's own, so that other code may be tried in its place.
    pub fn may_recover(&self) -> bool {
        self.failure
            .as_ref()
            .is_none_or(|failure| !matches!(failure.error.code(), primed_value::Error::NEEDS_ORDER | NOT_ALLOWED))
    }

    /// The error behind the last [`Fault`].
    pub fn take_error(&mut self) -> Error {
        let Failure { error, sites } = self.failure.take().expect("a fault leaves a failure");
        let mut reported = Error::evaluation(&error, sites[0].span);
        if error.code() == crate::natives::ASSERTION {
            reported.kind = ErrorKind::Assertion(error.to_string());
            reported.diagnostic.message = format!("an assertion failed: {error}");
        }
        for (index, site) in sites.iter().enumerate() {
            let uses = std::iter::successors(site.within, |inner| inner.site?.within);
            let outer = sites.get(index + 1).map(|outer| outer.span);
            let chain = uses.map(|used| (used.name.to_owned(), used.site.map(|site| site.span).or(outer)));
            reported.chain.extend(chain);
        }
        reported.chain.dedup();
        reported.chain.truncate(LONGEST_CHAIN);
        reported
    }

    /// Runs code that TLC might never reach: whatever it would have to say makes it fail instead.
    pub fn speculate(&mut self, code: Code<'s>) -> Option<Value> {
        let was_speculating = std::mem::replace(&mut self.is_speculating, true);
        let value = code.run(self).ok();
        self.is_speculating = was_speculating;
        value
    }

    #[cold]
    pub fn warn(&mut self, site: &'s Site<'s>, warning: impl FnOnce() -> Warning) -> Eval<()> {
        let key = std::ptr::from_ref(site).addr();
        if self.warned_at.contains(&key) {
            return Ok(());
        }
        if self.is_speculating {
            return Err(self.fail(primed_value::Error::new("speculation", "a warning is due"), site));
        }
        self.runtime.warn(warning()).map_err(|error| self.fail(error, site))?;
        self.warned_at.insert(key);
        Ok(())
    }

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

    /// Gives `run` the base of a new frame, which is not entered yet.
    #[inline(always)]
    pub fn with_frame<T, E: From<Fault>>(
        &mut self,
        size: u32,
        (name, site): (&str, &'s Site<'s>),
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

    #[inline(always)]
    pub fn is_open(&self, bit: Bit) -> bool {
        self.open[bit.word as usize] & bit.mask != 0
    }

    /// Whether all the spec's variables have values in this bank.
    #[inline(always)]
    pub fn is_complete(&self, bank: Bank) -> bool {
        match self.layout.words() {
            1 => self.open[usize::from(bank.0)] & self.layout.first_spec_bits == 0,
            _ => self.layout.spec_bits(bank).all(|bit| !self.is_open(bit)),
        }
    }

    /// Starts a bank with every variable open.
    #[inline]
    pub fn begin(&mut self, Step { from, to }: Step) {
        self.slots.copy_within(self.layout.slots(from), self.layout.slots(to).start);
        self.set_open(to, u64::MAX);
    }

    /// Builds a bank for the length of `run`. Code further up may be building the same one.
    #[inline]
    pub fn with_step<T>(&mut self, step: Step, run: impl FnOnce(&mut Self) -> T) -> T {
        let bit = 1 << step.to.0;
        let (slots, words) = (self.layout.slots(step.to), self.layout.words_of(step.to));
        let saved = (self.banks_in_use & bit != 0)
            .then(|| (self.slots[slots.clone()].to_vec(), self.open[words.clone()].to_vec()));
        let in_use = self.banks_in_use;
        self.banks_in_use |= bit;
        self.begin(step);
        let result = run(self);
        self.banks_in_use = in_use;
        if let Some((values, open)) = saved {
            self.slots[slots].copy_from_slice(&values);
            self.open[words].copy_from_slice(&open);
        }
        result
    }

    /// Fills a bank with a whole state.
    #[inline]
    pub fn load(&mut self, bank: Bank, state: &[Value]) {
        let start = self.layout.slots(bank).start;
        self.slots[start..start + state.len()].copy_from_slice(state);
        self.set_open(bank, 0);
    }

    #[inline(always)]
    fn set_open(&mut self, bank: Bank, bits: u64) {
        match self.layout.words() {
            1 => self.open[usize::from(bank.0)] = bits,
            _ => self.open[self.layout.words_of(bank)].fill(bits),
        }
    }

    /// The spec's variables in a bank.
    #[inline]
    pub fn state(&self, bank: Bank) -> &[Value] {
        &self.slots[self.layout.slots(bank).start..][..self.layout.variables]
    }
}

impl<'s> Host<'s> for Machine<'s> {
    #[inline(always)]
    fn heap(&mut self) -> &mut Heap<'s> {
        &mut self.heap
    }

    fn invoke(&mut self, items: &[Value], argument: Value) -> primed_value::Result<Value> {
        let closure = self.runtime.closures.read().unwrap_or_else(PoisonError::into_inner)[items[0].as_count()];
        // The heap keeps what it learns from this.
        let (before, result) = (self.suspicion.count, closure.invoke(self, &items[1..], argument));
        self.suspicion.last_if_raised(before);
        Ok(result?)
    }
}

impl From<Fault> for primed_value::Error {
    fn from(_: Fault) -> Self {
        Self::new(IN_MACHINE, "")
    }
}
