//! What compiled code runs on: one thread's variables, frames and caches.
//!
//! All values that code can name lie in one array of slots: the `banks` of variables, then the `frames`. Compiled code
//! is shared and never changes, so all that evaluation changes is in a [`Machine`], or else in its [`Runtime`].

mod banks;
mod closure;
mod code;
mod digest;
mod failure;
mod frames;
mod layout;
mod memo;
mod runtime;
mod suspicion;

use std::sync::Arc;

use primed_value::{Heap, Host, Value};
use rustc_hash::FxHashSet;

pub(crate) use self::closure::Closure;
pub(crate) use self::code::{
    Act, Callback, Code, Done, Eval, Fault, Flow, Frame, Halt, Place, Shape, Test, any_is, proceed,
};
pub(crate) use self::digest::{ACTIONS_PER_WORD, BLOCK, Digest, Guard, Screen, Sieve, SieveLoop, Variable};
use self::failure::Failure;
pub(crate) use self::layout::{Bit, Layout};
pub(crate) use self::memo::{Memo, Rows};
pub(crate) use self::runtime::Runtime;
pub(crate) use self::suspicion::Suspicion;
use crate::Shortcuts;
use crate::ir::Bank;
use crate::natives::Situation;

/// What compiled code expects of a machine.
#[derive(Clone, Default)]
pub(crate) struct Needs {
    pub tables: usize,
    pub sieves: usize,
    /// Each with its slot.
    pub constants: indexmap::IndexMap<Value, u32, rustc_hash::FxBuildHasher>,
}

impl Needs {
    pub fn new_table(&mut self) -> usize {
        self.tables += 1;
        self.tables - 1
    }
}

pub(crate) struct Machine<'s> {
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
    /// Where the next frame will start.
    top: usize,
    /// How many calls are in progress.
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
    /// A bit for each bank that ENABLED or `\cdot` is building.
    banks_in_use: u8,
    is_speculating: bool,
    /// The addresses of the sites that have warned, which spares them the runtime's lock.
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
}

impl<'s> Host<'s> for Machine<'s> {
    #[inline(always)]
    fn heap(&mut self) -> &mut Heap<'s> {
        &mut self.heap
    }

    fn invoke(&mut self, items: &[Value], argument: Value) -> primed_value::Result<Value> {
        let closure = self.runtime.closure(items[0]);
        // The heap keeps what it learns from this.
        let (before, result) = (self.suspicion.count, closure.invoke(self, &items[1..], argument));
        self.suspicion.last_if_raised(before);
        Ok(result?)
    }
}
