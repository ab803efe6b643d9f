//! The copies of the variables that a step reads and builds.
//!
//! A variable of a bank under construction is *open* until the action gives it a value.

use primed_value::Value;

use super::{Bit, Machine};
use crate::ir::{Bank, Step};

impl Machine<'_> {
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
