//! The states of one level that wait to be expanded, in blocks that are freed as they are consumed.

use std::collections::VecDeque;

use crate::trail::{ROOT, StateId};

/// Shorter runs of states are copied into a shared block instead of becoming one.
const LEAST_OWN_WORDS: usize = 512;
const MOST_SHARED_WORDS: usize = 8192;
const SAMPLED_STATES: usize = 32;

/// States laid end to end. They are counted because a state may have no words.
pub(crate) struct Block<W> {
    words: Vec<W>,
    count: usize,
}

impl<W> Default for Block<W> {
    fn default() -> Self {
        Self { words: Vec::new(), count: 0 }
    }
}

impl<W: Copy> Block<W> {
    pub fn count(&self) -> usize {
        self.count
    }

    pub fn reserve(&mut self, words: usize) {
        self.words.reserve_exact(words);
    }

    #[inline]
    pub fn push(&mut self, state: &[W]) {
        self.words.extend_from_slice(state);
        self.count += 1;
    }

    pub fn clear(&mut self) {
        self.words.clear();
        self.count = 0;
    }
}

/// Neighbours in the queue, which one thread expands.
#[derive(Clone, Copy)]
pub(crate) struct Parents<'q, W> {
    first: StateId,
    pub count: u32,
    width: usize,
    words: &'q [W],
}

impl<'q, W> Parents<'q, W> {
    /// The stand-in whose successors are the initial states.
    pub fn root() -> Self {
        Self { first: ROOT, count: 1, width: 0, words: &[] }
    }

    pub fn is_root(&self) -> bool {
        self.first == ROOT
    }

    pub fn id(&self, index: u32) -> StateId {
        self.first + u64::from(index)
    }

    #[inline]
    pub fn state(&self, index: u32) -> &'q [W] {
        &self.words[index as usize * self.width..][..self.width]
    }
}

pub(crate) struct Queue<W> {
    width: usize,
    blocks: VecDeque<Block<W>>,
    /// How many states of the front block are consumed.
    consumed: usize,
    len: usize,
}

impl<W: Copy> Queue<W> {
    pub fn new(width: usize) -> Self {
        Self { width, blocks: VecDeque::new(), consumed: 0, len: 0 }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    /// Leaves `states` empty.
    pub fn append(&mut self, states: &mut Block<W>) {
        self.len += states.count;
        match self.blocks.back_mut() {
            _ if states.count == 0 => {}
            Some(last) if states.words.len() < LEAST_OWN_WORDS && last.words.len() < MOST_SHARED_WORDS => {
                last.words.extend_from_slice(&states.words);
                last.count += states.count;
                states.clear();
            }
            _ => self.blocks.push_back(std::mem::take(states)),
        }
    }

    /// The first `count` states, numbered from `first`, in runs of at most `grain`.
    pub fn front(&self, mut first: StateId, mut count: usize, grain: usize) -> Vec<Parents<'_, W>> {
        let mut runs = Vec::new();
        let mut start = self.consumed;
        for block in &self.blocks {
            while start < block.count && count > 0 {
                let taken = grain.min(count).min(block.count - start);
                let words = &block.words[start * self.width..][..taken * self.width];
                runs.push(Parents { first, count: taken as u32, width: self.width, words });
                first += taken as u64;
                start += taken;
                count -= taken;
            }
            if count == 0 {
                break;
            }
            start = 0;
        }
        runs
    }

    /// Evenly spaced states, the first and the last among them.
    pub fn sample(&self) -> Vec<&[W]> {
        let runs = self.front(1, self.len, self.len.div_ceil(SAMPLED_STATES));
        let firsts = runs.iter().step_by(runs.len().div_ceil(SAMPLED_STATES).max(1)).map(|run| run.state(0));
        firsts.chain(runs.last().map(|run| run.state(run.count - 1))).collect()
    }

    pub fn consume(&mut self, count: usize) {
        self.len -= count;
        self.consumed += count;
        while let Some(block) = self.blocks.pop_front_if(|block| block.count <= self.consumed) {
            self.consumed -= block.count;
        }
    }
}
