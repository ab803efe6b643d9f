//! The way to the state at hand, for the strategies that follow one path at a time and so need no replay.

use crate::{ActionId, Failure, Fault, Step};

pub(crate) struct Path<W> {
    width: usize,
    /// The action that led to each state, and its fingerprint.
    marks: Vec<(Option<ActionId>, u64)>,
    words: Vec<W>,
}

/// A state of a path, or one that might join it.
#[derive(Clone, Copy)]
pub(crate) struct Stop<'a, W> {
    pub action: Option<ActionId>,
    pub fingerprint: u64,
    pub state: &'a [W],
}

impl<W: Copy> Path<W> {
    pub fn new(width: usize) -> Self {
        Self { width, marks: Vec::new(), words: Vec::new() }
    }

    pub fn len(&self) -> usize {
        self.marks.len()
    }

    #[inline]
    pub fn push(&mut self, stop: Stop<W>) {
        self.marks.push((stop.action, stop.fingerprint));
        self.words.extend_from_slice(stop.state);
    }

    #[inline]
    pub fn truncate(&mut self, len: usize) {
        self.marks.truncate(len);
        self.words.truncate(len * self.width);
    }

    #[inline]
    pub fn get(&self, index: usize) -> Stop<'_, W> {
        let (action, fingerprint) = self.marks[index];
        Stop { action, fingerprint, state: &self.words[index * self.width..][..self.width] }
    }

    #[inline]
    pub fn last(&self) -> Option<Stop<'_, W>> {
        self.len().checked_sub(1).map(|index| self.get(index))
    }

    pub fn stops(&self) -> impl Iterator<Item = Stop<'_, W>> {
        (0..self.len()).map(|index| self.get(index))
    }

    pub fn steps(&self) -> Vec<Step<W>> {
        self.stops().map(Stop::step).collect()
    }

    /// A fault at the end of the path, or in `culprit`, which follows it.
    #[cold]
    pub fn failure<E>(&self, fault: Fault<E>, culprit: Option<Stop<W>>) -> Failure<W, E> {
        let mut steps = self.steps();
        steps.extend(culprit.map(Stop::step));
        Failure::whole(fault, steps)
    }
}

impl<W: Copy> Stop<'_, W> {
    pub fn step(self) -> Step<W> {
        Step { action: self.action, state: self.state.to_vec() }
    }
}
