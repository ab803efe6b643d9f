//! Where the variables lie among a machine's slots.

use std::ops::Range;

use crate::ir::{Bank, Var};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Layout {
    /// The spec's own variables, which make up a state.
    pub variables: usize,
    /// Those of instantiated modules too, which only ENABLED assigns.
    bank_size: usize,
    /// Those of the first word of bits that stand for the spec's own variables.
    pub first_spec_bits: u64,
}

/// Some of the bits that say which variables are open.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Bit {
    pub word: u32,
    pub mask: u64,
}

impl Layout {
    /// Never has a value. The banks follow it.
    pub const EMPTY_SLOT: u32 = 0;

    pub fn new(variables: usize, with_instantiated: usize) -> Self {
        Self { variables, bank_size: with_instantiated, first_spec_bits: !u64::MAX.unbounded_shl(variables as u32) }
    }

    pub fn reserved_slots(self) -> u32 {
        (1 + self.bank_size * Bank::COUNT) as u32
    }

    #[inline(always)]
    pub fn slots(self, bank: Bank) -> Range<usize> {
        let start = 1 + usize::from(bank.0) * self.bank_size;
        start..start + self.bank_size
    }

    pub fn slot(self, var: Var) -> u32 {
        self.slots(var.bank).start as u32 + var.index
    }

    /// Of bits, for each bank.
    #[inline(always)]
    pub fn words(self) -> usize {
        self.bank_size.div_ceil(64)
    }

    #[inline(always)]
    pub fn words_of(self, bank: Bank) -> Range<usize> {
        let start = usize::from(bank.0) * self.words();
        start..start + self.words()
    }

    pub fn bit(self, var: Var) -> Bit {
        Bit { word: self.words_of(var.bank).start as u32 + var.index / 64, mask: 1 << (var.index % 64) }
    }

    /// The bits of several variables, a word at a time.
    pub fn bits(self, vars: impl IntoIterator<Item = Var>) -> Vec<Bit> {
        let mut bits: Vec<Bit> = Vec::new();
        for bit in vars.into_iter().map(|var| self.bit(var)) {
            match bits.iter_mut().find(|known| known.word == bit.word) {
                Some(known) => known.mask |= bit.mask,
                None => bits.push(bit),
            }
        }
        bits
    }

    #[inline(always)]
    pub fn spec_bits(self, bank: Bank) -> impl Iterator<Item = Bit> {
        let first = self.words_of(bank).start;
        (0..self.variables.div_ceil(64)).map(move |word| {
            let spare = (64 * (word + 1)).saturating_sub(self.variables);
            Bit { word: (first + word) as u32, mask: u64::MAX >> spare }
        })
    }
}
