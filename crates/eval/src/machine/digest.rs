//! What is known of a state as soon as it is loaded, from earlier states in which a variable had the same value.
//!
//! Most variables take far fewer values than there are states, and most of a spec reads one variable at a time. So a
//! table for each variable keeps, for each recent value:
//!
//! - *cells*, the results of expressions that read nothing else. Loading copies them to slots, where reading one costs
//!   no call; a cell that is still empty is evaluated when it is first needed.
//! - *verdicts*, a bit for each action that the variable's guards rule out.
//!
//! A set of messages may be new in nearly every state, but its elements are not. So a *sieve* keeps, for each recent
//! element, a bit for each loop over the set that has any use for it.

use primed_value::{Kind, Value};

use super::memo::Rows;
use super::{Code, Machine};
use crate::ir::Bank;

/// Cells come in blocks of neighbouring slots.
pub(crate) const BLOCK: usize = 8;

/// Beyond any table, even with a cell's offset added.
const NO_ROW: usize = usize::MAX / 2;

/// All of the above for one purpose, such as finding successors or checking invariants.
#[derive(Clone, Copy, Default)]
pub(crate) struct Digest<'s> {
    pub variables: &'s [Variable<'s>],
    /// The words that hold a bit for each action.
    pub verdict_words: usize,
}

#[derive(Clone, Copy)]
pub(crate) struct Variable<'s> {
    pub slot: u32,
    pub table: usize,
    /// The first slot of each block.
    pub blocks: &'s [u32],
    pub screens: &'s [Screen<'s>],
}

/// The guards that read just a variable, or just one entry of it.
#[derive(Clone, Copy)]
pub(crate) struct Screen<'s> {
    /// The key, and a table of the verdicts for that entry's values.
    pub entry: Option<(Value, usize)>,
    /// Those of one action follow one another.
    pub guards: &'s [Guard<'s>],
}

#[derive(Clone, Copy)]
pub(crate) struct Guard<'s> {
    /// Of its action or its loop.
    pub bit: u32,
    /// What its slots must hold first.
    pub setup: &'s [(u32, Value)],
    /// TRUE or FALSE where that is certain.
    pub verdict: Code<'s>,
}

impl<'s> Guard<'s> {
    fn judge(&self, machine: &mut Machine<'s>) -> Option<bool> {
        self.setup.iter().for_each(|&(slot, value)| machine.slots[slot as usize] = value);
        let before = machine.suspicion.count;
        let verdict = machine.in_frame(0, |machine| machine.speculate(self.verdict))?.as_bool();
        // A guard under suspicion is left to be evaluated in its place.
        verdict.filter(|_| machine.suspicion.count == before)
    }
}

/// A verdict word holds two bits for each of this many actions: ruled out, and to be run with all its guards.
pub(crate) const ACTIONS_PER_WORD: usize = 16;

impl<'s> Digest<'s> {
    /// Says that this state will be loaded soon.
    #[inline]
    pub fn prefetch(&self, machine: &Machine<'s>, state: &[Value]) {
        let first = machine.layout.slots(Bank::CURRENT).start;
        for variable in self.variables {
            machine.memos[variable.table]
                .prefetch(state[variable.slot as usize - first], variable.stride(self.verdict_words));
        }
    }

    /// For the state in the current bank.
    #[inline]
    pub fn load(&self, machine: &mut Machine<'s>) {
        machine.verdicts.clear();
        machine.verdicts.resize(self.verdict_words, 0);
        for variable in self.variables {
            let words = if variable.screens.is_empty() { 0 } else { self.verdict_words };
            let (key, stride) = ([machine.slots[variable.slot as usize]], variable.stride(self.verdict_words));
            let table = &mut machine.memos[variable.table];
            let is_resting = table.is_resting();
            let Some(start) = (!is_resting).then(|| table.find(&key, stride)).flatten() else {
                variable.begin_row(machine, (!is_resting).then_some(stride), words);
                continue;
            };
            let (cells, verdicts) = table.words[start..start + stride - 1].split_at(BLOCK * variable.blocks.len());
            for (&block, cells) in variable.blocks.iter().zip(cells.as_chunks::<BLOCK>().0) {
                machine.slots[block as usize..][..BLOCK].copy_from_slice(cells);
            }
            merge(&mut machine.verdicts, verdicts);
            machine.rows[variable.table] = start;
        }
    }
}

#[inline(always)]
fn merge(verdicts: &mut [u32], more: &[Value]) {
    verdicts.iter_mut().zip(more).for_each(|(word, more)| *word |= more.bits());
}

type Verdicts = smallvec::SmallVec<[u32; 16]>;

impl<'s> Variable<'s> {
    #[inline(always)]
    fn stride(&self, verdict_words: usize) -> usize {
        1 + BLOCK * self.blocks.len() + if self.screens.is_empty() { 0 } else { verdict_words }
    }

    /// Without a stride, nothing is kept beyond this state.
    #[inline(never)]
    fn begin_row(&self, machine: &mut Machine<'s>, stride: Option<usize>, words: usize) {
        self.blocks.iter().for_each(|&block| machine.slots[block as usize..][..BLOCK].fill(Value::NONE));
        let value = machine.slots[self.slot as usize];
        let start = stride.map(|stride| {
            let table = &mut machine.memos[self.table];
            let start = table.claim(&[value], Rows { stride, gain: 8 }, &mut machine.memo_budget);
            table.words[start..start + stride - 1].fill(Value::NONE);
            start
        });
        machine.rows[self.table] = start.unwrap_or(NO_ROW);
        if words == 0 {
            return;
        }
        let mut verdicts = Verdicts::from_elem(0, words);
        self.screens.iter().for_each(|screen| screen.judge(machine, value, &mut verdicts));
        merge(&mut machine.verdicts, bytemuck::cast_slice(&verdicts));
        if let Some(start) = start {
            machine.memos[self.table].words[start + BLOCK * self.blocks.len()..][..words]
                .copy_from_slice(bytemuck::cast_slice(&verdicts));
        }
    }
}

impl<'s> Screen<'s> {
    #[inline]
    fn judge(&self, machine: &mut Machine<'s>, variable: Value, verdicts: &mut [u32]) {
        let Some((entry, table)) =
            self.entry.and_then(|(key, table)| Some((machine.heap.quick_apply(variable, key)?, table)))
        else {
            return self.evaluate(machine, verdicts);
        };
        let stride = 1 + verdicts.len();
        let start = machine.memos[table].find(&[entry], stride).unwrap_or_else(|| {
            let mut own = Verdicts::from_elem(0, verdicts.len());
            self.evaluate(machine, &mut own);
            let start = machine.memos[table].claim(&[entry], Rows { stride, gain: u32::MAX }, &mut machine.memo_budget);
            machine.memos[table].words[start..][..own.len()].copy_from_slice(bytemuck::cast_slice(&own));
            start
        });
        merge(verdicts, &machine.memos[table].words[start..]);
    }

    #[inline(never)]
    fn evaluate(&self, machine: &mut Machine<'s>, verdicts: &mut [u32]) {
        let mut decided = None;
        for guard in self.guards {
            if decided == Some(guard.bit) {
                continue;
            }
            let (word, shift) = (guard.bit as usize / ACTIONS_PER_WORD, guard.bit as usize % ACTIONS_PER_WORD);
            match guard.judge(machine) {
                Some(true) => continue,
                Some(false) => verdicts[word] |= 1 << shift,
                None => verdicts[word] |= 1 << (shift + ACTIONS_PER_WORD),
            }
            decided = Some(guard.bit);
        }
    }
}

impl Machine<'_> {
    /// Keeps a cell's value, in its slot and in the row of its variable's value.
    #[inline]
    pub fn fill_cell(&mut self, slot: u32, table: usize, offset: usize, value: Value) {
        self.slots[slot as usize] = value;
        if let Some(word) = self.memos[table].words.get_mut(self.rows[table] + offset) {
            *word = value;
        }
    }
}

/// The loops over one variable, or over its domain, each with a verdict on whether it can skip an element.
pub(crate) struct Sieve<'s> {
    pub slot: u32,
    pub is_domain: bool,
    pub table: usize,
    pub loops: &'s [SieveLoop<'s>],
}

#[derive(Clone, Copy)]
pub(crate) struct SieveLoop<'s> {
    /// The slot of its bound name.
    pub name: u32,
    /// The guard's verdict for which it skips an element.
    pub skipped: bool,
    pub guard: Guard<'s>,
}

/// One machine's result of a sieve for the set that it saw last.
#[derive(Clone, Default)]
pub(crate) struct Sifted {
    source: Value,
    /// For each element, the loops that want it; and those that want any.
    wanted: Vec<u32>,
    any: u32,
}

impl Sifted {
    /// Of the 32 elements from this one on, those that a loop wants.
    #[inline(always)]
    pub fn wanted_by(&self, bit: u32, first: usize) -> u32 {
        self.wanted[first..].iter().take(32).rev().fold(0, |bits, wanted| bits << 1 | wanted >> bit & 1)
    }
}

impl<'s> Sieve<'s> {
    /// The elements, or none of them if this loop wants none. Gives nothing unless the variable is an ordinary set or
    /// function, with the expected domain.
    #[inline(always)]
    pub fn elements(
        &self,
        machine: &mut Machine<'s>,
        number: usize,
        bit: u32,
        expected: Option<Value>,
    ) -> Option<&'s [Value]> {
        let source = machine.slots[self.slot as usize];
        let (set, values) = match self.is_domain {
            true => machine.heap.node_of(Kind::Function, source).map(|function| (function.extra(), function.items))?,
            false => (source, &[][..]),
        };
        let elements = machine.heap.plain_elements(set).filter(|_| expected.is_none_or(|expected| expected == set))?;
        if machine.sifted[number].source != source {
            let sifted = std::mem::take(&mut machine.sifted[number]);
            machine.sifted[number] = self.sift(machine, Sifted { source, ..sifted }, elements, values);
        }
        Some(if machine.sifted[number].any >> bit & 1 == 0 { &[] } else { elements })
    }

    #[inline(never)]
    fn sift(&self, machine: &mut Machine<'s>, mut sifted: Sifted, elements: &[Value], values: &[Value]) -> Sifted {
        sifted.wanted.clear();
        sifted.wanted.extend(elements.iter().enumerate().map(|(index, &element)| {
            let key = [element, values.get(index).copied().unwrap_or(element)];
            match machine.memos[self.table].find(&key, 3) {
                Some(start) => machine.memos[self.table].words[start].bits(),
                None => self.judge(machine, &key),
            }
        }));
        sifted.any = sifted.wanted.iter().fold(0, |any, wanted| any | wanted);
        sifted
    }

    #[inline(never)]
    fn judge(&self, machine: &mut Machine<'s>, key: &[Value; 2]) -> u32 {
        let mut wanted = 0;
        for SieveLoop { name, skipped, guard } in self.loops {
            machine.slots[*name as usize] = key[0];
            wanted |= u32::from(guard.judge(machine) != Some(*skipped)) << guard.bit;
        }
        let start = machine.memos[self.table].claim(key, Rows { stride: 3, gain: u32::MAX }, &mut machine.memo_budget);
        machine.memos[self.table].words[start] = bytemuck::cast(wanted);
        wanted
    }
}
