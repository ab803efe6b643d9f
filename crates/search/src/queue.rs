//! The states of one level that wait to be expanded, in blocks that are freed as they are consumed.
//!
//! A block is in memory, on the shelf, or both.

use std::collections::VecDeque;
use std::io;

use serde::{Deserialize, Serialize};

use crate::storage::{Depot, Packer, Parcel};
use crate::trail::{ROOT, StateId};

/// Shorter runs of states are copied into a shared block instead of becoming one.
const LEAST_OWN_WORDS: usize = 512;
const MOST_SHARED_WORDS: usize = 8192;
const SAMPLED_STATES: usize = 32;
/// The most parcels that are unpacked before they are needed, to keep threads busy.
const MOST_READ_AHEAD: usize = 3;

/// States laid end to end. They are counted because a state may have no words.
pub(crate) struct Block<W> {
    /// Empty while they are only in the parcel.
    words: Vec<W>,
    count: usize,
    parcel: Option<Parcel>,
}

impl<W> Default for Block<W> {
    fn default() -> Self {
        Self { words: Vec::new(), count: 0, parcel: None }
    }
}

impl<W: Copy> Block<W> {
    fn shelved(parcel: Parcel, count: usize) -> Self {
        Self { words: Vec::new(), count, parcel: Some(parcel) }
    }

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
    resident_words: usize,
    loaded: Loaded,
}

/// The blocks at the front of a queue that are known to be in memory.
#[derive(Default)]
struct Loaded {
    blocks: usize,
    states: usize,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct SavedQueue {
    /// Each with its number of states.
    parcels: Vec<(Parcel, usize)>,
    consumed: usize,
}

impl<W: Copy + Send + Sync> Queue<W> {
    pub fn new(width: usize) -> Self {
        Self { width, blocks: VecDeque::new(), consumed: 0, len: 0, resident_words: 0, loaded: Loaded::default() }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    /// Leaves `states` empty.
    pub fn append(&mut self, states: &mut Block<W>) {
        self.len += states.count;
        self.resident_words += states.words.len();
        match self.blocks.back_mut() {
            _ if states.count == 0 => {}
            Some(last @ Block { parcel: None, .. })
                if states.words.len() < LEAST_OWN_WORDS && last.words.len() < MOST_SHARED_WORDS =>
            {
                last.words.extend_from_slice(&states.words);
                last.count += states.count;
                states.clear();
            }
            _ => self.blocks.push_back(std::mem::take(states)),
        }
    }

    /// The `count` states after the first `skipped`, numbered from `first`, in runs of at most `grain`. They must
    /// be loaded.
    pub fn front(&self, skipped: usize, mut first: StateId, mut count: usize, grain: usize) -> Vec<Parents<'_, W>> {
        let mut runs = Vec::new();
        let mut start = self.consumed + skipped;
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
            start -= block.count;
        }
        runs
    }

    /// Evenly spaced among the states at the front that are in memory, with the first and the last of those.
    pub fn sample(&self) -> Vec<&[W]> {
        let count = self.blocks.iter().take_while(|block| self.is_loaded(block)).map(Block::count).sum::<usize>();
        let runs = self.front(0, 1, count - self.consumed, count.div_ceil(SAMPLED_STATES));
        let firsts = runs.iter().step_by(runs.len().div_ceil(SAMPLED_STATES).max(1)).map(|run| run.state(0));
        firsts.chain(runs.last().map(|run| run.state(run.count - 1))).collect()
    }

    pub fn consume(&mut self, count: usize, depot: Option<&Depot>) {
        self.len -= count;
        self.consumed += count;
        while let Some(block) = self.blocks.pop_front_if(|block| block.count <= self.consumed) {
            self.consumed -= block.count;
            self.resident_words -= block.words.len();
            self.loaded.blocks = self.loaded.blocks.saturating_sub(1);
            self.loaded.states = self.loaded.states.saturating_sub(block.count);
            if let Some((depot, parcel)) = depot.zip(block.parcel) {
                depot.shelf.discard(parcel);
            }
        }
    }

    pub fn resident_bytes(&self) -> usize {
        self.resident_words * size_of::<W>()
    }

    fn is_loaded(&self, block: &Block<W>) -> bool {
        block.words.len() == block.count * self.width
    }

    /// Brings the first `count` states into memory. Nothing is appended to a queue that is being taken from.
    #[inline]
    pub fn load(&mut self, count: usize, depot: &Depot, packer: &dyn Packer<W>) -> io::Result<()> {
        while self.loaded.states < self.consumed + count {
            if !self.is_loaded(&self.blocks[self.loaded.blocks]) {
                self.unpack_next(depot, packer)?;
            }
            self.loaded.states += self.blocks[self.loaded.blocks].count;
            self.loaded.blocks += 1;
        }
        Ok(())
    }

    fn unpack_next(&mut self, depot: &Depot, packer: &dyn Packer<W>) -> io::Result<()> {
        let width = self.width;
        let blocks = self.blocks.range_mut(self.loaded.blocks..).take(depot.threads.min(1 + MOST_READ_AHEAD));
        let shelved = blocks.filter(|block| block.words.is_empty()).filter_map(|block| Some((block.parcel?, block)));
        let unpacked = depot.map(shelved.collect(), |(parcel, block)| {
            let words = packer.unpack(&depot.get(parcel)?).filter(|words| words.len() == block.count * width);
            block.words = words.ok_or_else(|| io::Error::new(io::ErrorKind::InvalidData, "the queue is damaged"))?;
            Ok::<_, io::Error>(block.words.len())
        });
        unpacked.into_iter().try_for_each(|words| words.map(|words| self.resident_words += words))
    }

    /// Takes all states out of memory. If it fails, the queue is as it was.
    pub fn shelve(&mut self, depot: &Depot, packer: &dyn Packer<W>) -> io::Result<()> {
        let (width, most_words) = (self.width, depot.shares.parcel / size_of::<u32>());
        let mut words = 0;
        let groups = self.blocks.make_contiguous().chunk_by(|last, next| {
            words += last.words.len();
            let is_joined = last.parcel.is_none() && next.parcel.is_none() && words < most_words / 2;
            words = if is_joined { words } else { 0 };
            is_joined
        });
        let shelved = depot.map(groups.collect(), |group| {
            let mut blocks = Vec::new();
            (pack(group, width, depot, packer, &mut blocks), blocks, group[0].parcel.is_none())
        });
        let (mut blocks, mut made, mut result) = (VecDeque::new(), Vec::new(), Ok(()));
        for (packed, group, is_new) in shelved {
            made.extend(group.iter().filter_map(|block| block.parcel).filter(|_| is_new));
            blocks.extend(group);
            result = result.and(packed);
        }
        result.inspect_err(|_| made.into_iter().for_each(|parcel| depot.shelf.discard(parcel)))?;
        (self.blocks, self.resident_words, self.loaded) = (blocks, 0, Loaded::default());
        self.consume(0, Some(depot));
        Ok(())
    }

    /// The queue must be shelved.
    pub fn save(&self) -> SavedQueue {
        let parcels = self.blocks.iter().map(|block| (block.parcel.expect("the queue is shelved"), block.count));
        SavedQueue { parcels: parcels.collect(), consumed: self.consumed }
    }

    /// The queue must be new.
    pub fn restore(&mut self, SavedQueue { parcels, consumed }: &SavedQueue) {
        self.blocks = parcels.iter().map(|&(parcel, count)| Block::shelved(parcel, count)).collect();
        (self.consumed, self.len) = (*consumed, self.blocks.iter().map(Block::count).sum::<usize>() - consumed);
    }
}

/// Adds shelved blocks with the states of a group, which is one shelved block or else has none.
fn pack<W: Copy>(
    group: &[Block<W>],
    width: usize,
    depot: &Depot,
    packer: &dyn Packer<W>,
    shelved: &mut Vec<Block<W>>,
) -> io::Result<()> {
    if let Some(parcel) = group[0].parcel {
        shelved.push(Block::shelved(parcel, group[0].count));
        return Ok(());
    }
    let words = group.iter().map(|block| &block.words[..]).collect::<Vec<_>>().concat();
    let mut left: usize = group.iter().map(Block::count).sum();
    while left > 0 {
        let states = &words[words.len() - left * width..];
        let (packed, count) = packer.pack(states, left, depot.shares.parcel / size_of::<u32>());
        shelved.push(Block::shelved(depot.shelf.put(bytemuck::cast_slice(&packed))?, count));
        left -= count;
    }
    Ok(())
}
