//! Rebuilds the trace to a fault by running the model again along the parent links.

use std::ops::ControlFlow::{self, Break, Continue};

use crate::ledger::Scene;
use crate::seen::stored_form;
use crate::trail::Trail;
use crate::{Failure, Model, Position, Sink, Step, Successor, Trace, Worker};

pub(crate) struct Replay<'a, 'm, M: Model + 'm> {
    pub model: &'m M,
    pub worker: &'a mut M::Worker<'m>,
    /// Where the search stopped.
    pub position: Position,
}

impl<M: Model> Replay<'_, '_, M> {
    pub fn explain(mut self, scene: Scene<M::Word, M::Error>, trail: &Trail) -> Failure<M::Word, M::Error> {
        let Scene { fault, parent, culprit } = scene;
        let unlabelled = |state| Step { action: None, state };
        let Some((id, parent)) = parent else {
            return Failure::whole(fault, Vec::from_iter(culprit.map(unlabelled)));
        };
        let marks = trail.path_to(id);
        let path = if marks.len() == 1 { Some(vec![unlabelled(parent.clone())]) } else { self.path(&marks) };
        let mut trace =
            Trace { is_whole: path.is_some(), steps: path.unwrap_or_else(|| vec![unlabelled(parent.clone())]) };
        if let Some(culprit) = culprit {
            let found = self.find(Some(&parent), marks.len(), Wanted::State(&culprit));
            trace.is_whole &= found.is_some();
            trace.steps.push(found.map_or(unlabelled(culprit), |found| found.step));
        }
        Failure { fault, trace }
    }

    /// TLC shows the first successor with the right fingerprint, even one that the constraints refused. Under a view,
    /// that one may lead nowhere; the path that the search really took is shown then.
    fn path(&mut self, marks: &[u64]) -> Option<Vec<Step<M::Word>>> {
        let path = if self.model.has_effects() {
            self.follow(marks.iter().copied().map(Wanted::Fingerprint))?
        } else {
            let taken = self.follow(marks.iter().copied().map(Wanted::Ordinal))?;
            self.follow(taken.iter().map(|found| Wanted::Fingerprint(found.fingerprint))).unwrap_or(taken)
        };
        Some(path.into_iter().map(|found| found.step).collect())
    }

    fn follow<'w>(&mut self, path: impl Iterator<Item = Wanted<'w, M::Word>>) -> Option<Vec<Found<M::Word>>>
    where
        M::Word: 'w,
    {
        let mut steps: Vec<Found<M::Word>> = Vec::new();
        for (level, wanted) in path.enumerate() {
            let found = self.find(steps.last().map(|last| &*last.step.state), level, wanted)?;
            steps.push(found);
        }
        Some(steps)
    }

    /// Looks among the successors of `from`, or else among the initial states.
    fn find(&mut self, from: Option<&[M::Word]>, level: usize, wanted: Wanted<M::Word>) -> Option<Found<M::Word>> {
        let mut finder = Finder { wanted, is_initial: from.is_none(), ordinal: 0, found: None };
        self.produce(from, level, &mut finder);
        finder.found
    }

    /// The admitted successors of `from` with this fingerprint, or else the first such initial state.
    pub fn arrivals(&mut self, from: Option<&[M::Word]>, level: usize, fingerprint: u64) -> Vec<Step<M::Word>> {
        let mut arrivals = Arrivals { fingerprint, is_initial: from.is_none(), steps: Vec::new() };
        self.produce(from, level, &mut arrivals);
        arrivals.steps
    }

    fn produce(&mut self, from: Option<&[M::Word]>, level: usize, sink: &mut impl Sink<M::Word>) {
        if self.model.has_effects() {
            self.model.observe(&Position { level: level as u32, ..self.position });
        }
        self.worker.stand_at(level as u32, 0);
        // An error means that the model did not repeat itself, which shows as nothing being found.
        let _ = match from {
            Some(from) => self.worker.successors(from, sink),
            None => self.worker.initial_states(sink),
        };
    }
}

enum Wanted<'w, W> {
    Ordinal(u64),
    Fingerprint(u64),
    State(&'w [W]),
}

struct Found<W> {
    step: Step<W>,
    fingerprint: u64,
}

struct Finder<'w, W> {
    wanted: Wanted<'w, W>,
    is_initial: bool,
    ordinal: u64,
    found: Option<Found<W>>,
}

impl<W: Copy + Eq> Sink<W> for Finder<'_, W> {
    fn accept(&mut self, Successor { action, state, fingerprint, .. }: Successor<'_, W>) -> ControlFlow<()> {
        self.repeat(1);
        let is_wanted = match self.wanted {
            Wanted::Ordinal(wanted) => self.ordinal == wanted,
            Wanted::Fingerprint(wanted) => fingerprint == wanted,
            Wanted::State(wanted) => state == wanted,
        };
        if !is_wanted {
            return Continue(());
        }
        let step = Step { action: (!self.is_initial).then_some(action), state: state.to_vec() };
        self.found = Some(Found { step, fingerprint });
        Break(())
    }

    fn repeat(&mut self, count: u64) {
        self.ordinal = self.ordinal.saturating_add(count);
    }
}

struct Arrivals<W> {
    /// In its stored form.
    fingerprint: u64,
    is_initial: bool,
    steps: Vec<Step<W>>,
}

impl<W: Copy> Sink<W> for Arrivals<W> {
    fn accept(&mut self, Successor { action, state, fingerprint, is_admitted }: Successor<'_, W>) -> ControlFlow<()> {
        if is_admitted && stored_form(fingerprint) == self.fingerprint {
            self.steps.push(Step { action: (!self.is_initial).then_some(action), state: state.to_vec() });
        }
        if self.is_initial && !self.steps.is_empty() { Break(()) } else { Continue(()) }
    }

    fn repeat(&mut self, _count: u64) {}
}
