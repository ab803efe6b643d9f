//! Parent links, from which the path to any state can be replayed.
//!
//! States are numbered in search order, so their parents never descend. A link is two variable-length integers: the
//! rise from the previous state's parent, and a mark that picks the state out of its parent's successors.

use std::io;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::storage::{Depot, Parcel, Tape};

/// Distinct states count from 1, in search order.
pub(crate) type StateId = u64;

/// The parent of the initial states.
pub(crate) const ROOT: StateId = 0;

const LEAST_LINKS_PER_SIGNPOST: u64 = 128;

/// The links of consecutive states.
#[derive(Default)]
pub(crate) struct Links {
    /// Without the first link's rise, which depends on what comes before.
    bytes: Vec<u8>,
    count: u64,
    first_parent: StateId,
    last_parent: StateId,
}

impl Links {
    #[inline]
    pub fn push(&mut self, parent: StateId, mark: u64) {
        if self.count == 0 {
            self.first_parent = parent;
        } else {
            write_integer(&mut self.bytes, parent - self.last_parent);
        }
        write_integer(&mut self.bytes, mark);
        self.last_parent = parent;
        self.count += 1;
    }

    pub fn clear(&mut self) {
        self.bytes.clear();
        self.count = 0;
    }
}

/// A place from which links can be decoded: just after the link of `state`.
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable, Serialize, Deserialize)]
#[repr(C)]
struct Signpost {
    state: StateId,
    parent: StateId,
    offset: u64,
}

pub(crate) struct Trail {
    bytes: Tape<u8>,
    /// These stay in memory.
    signposts: Tape<Signpost>,
    end: Signpost,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct SavedTrail {
    bytes: Vec<Parcel>,
    signposts: Vec<Parcel>,
    end: Signpost,
}

impl Trail {
    pub fn new(depot: Option<Arc<Depot>>) -> Self {
        Self { bytes: Tape::new(depot.clone()), signposts: Tape::new(depot), end: Signpost::default() }
    }

    pub fn append(&mut self, links: &Links) {
        if links.count == 0 {
            return;
        }
        if self.signposts.tail.last().is_none_or(|last| self.end.state - last.state >= LEAST_LINKS_PER_SIGNPOST) {
            self.signposts.tail.push(self.end);
        }
        write_integer(&mut self.bytes.tail, links.first_parent - self.end.parent);
        self.bytes.tail.extend_from_slice(&links.bytes);
        let offset = self.bytes.len() as u64;
        self.end = Signpost { state: self.end.state + links.count, parent: links.last_parent, offset };
    }

    pub fn spill_over(&mut self, most_bytes: usize) -> io::Result<()> {
        self.bytes.spill_over(most_bytes)
    }

    pub fn save(&mut self) -> io::Result<SavedTrail> {
        Ok(SavedTrail { bytes: self.bytes.save()?, signposts: self.signposts.save()?, end: self.end })
    }

    pub fn restore(depot: &Arc<Depot>, saved: &SavedTrail) -> io::Result<Self> {
        let [bytes, signposts] = [&saved.bytes, &saved.signposts];
        let mut trail =
            Self { bytes: Tape::restore(depot, bytes), signposts: Tape::restore(depot, signposts), end: saved.end };
        trail.signposts.load().map(|()| trail)
    }

    /// The marks that lead from the root to the state.
    pub fn path_to(&self, mut state: StateId) -> Vec<u64> {
        let mut marks = Vec::new();
        while state != ROOT {
            let (parent, mark) = self.link(state);
            marks.push(mark);
            state = parent;
        }
        marks.reverse();
        marks
    }

    pub fn parent(&self, state: StateId) -> StateId {
        self.link(state).0
    }

    fn link(&self, state: StateId) -> (StateId, u64) {
        let signposts = &self.signposts.tail;
        let next = signposts.partition_point(|signpost| signpost.state < state);
        let (signpost, end) = (signposts[next - 1], signposts.get(next).unwrap_or(&self.end).offset);
        let bytes = self.bytes.get(signpost.offset as usize..end as usize);
        let mut bytes = bytes.iter();
        (signpost.state..state)
            .fold((signpost.parent, 0), |(parent, _), _| (parent + read_integer(&mut bytes), read_integer(&mut bytes)))
    }
}

/// LEB128: seven bits a byte, lowest first, with the top bit set on all bytes but the last.
#[inline]
fn write_integer(bytes: &mut Vec<u8>, mut integer: u64) {
    while integer >= 0x80 {
        bytes.push(integer as u8 | 0x80);
        integer >>= 7;
    }
    bytes.push(integer as u8);
}

fn read_integer(bytes: &mut std::slice::Iter<u8>) -> u64 {
    let mut integer = 0;
    for (index, &byte) in bytes.enumerate() {
        integer |= u64::from(byte & 0x7f) << (7 * index);
        if byte < 0x80 {
            break;
        }
    }
    integer
}
