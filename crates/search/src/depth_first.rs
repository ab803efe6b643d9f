//! Depth-first search on one thread, whole or by iterative deepening.
//!
//! The newest state is expanded first, so the states that wait are all successors of states on the present path, and
//! that path is the trace of any fault.

use std::ops::ControlFlow::{self, Break, Continue};

use rustc_hash::FxHashMap;

use crate::checks::{Checks, Fate};
use crate::coverage::Origin;
use crate::path::{Path, Stop};
use crate::seen::Seen;
use crate::{
    Arrival, Audience, Counts, Coverage, Event, Failure, Fault, Model, Options, Outcome, Position, Sink, Stage,
    Successor, Verdict, Worker,
};

/// The audience is told of progress whenever so many more states have arrived.
const ARRIVALS_PER_PROGRESS: u64 = 64;

pub(crate) fn search<M: Model>(
    model: &M,
    options: &Options,
    last_level: Option<u32>,
    audience: &mut dyn Audience<M::Word, M::Error>,
) -> Outcome<M::Word, M::Error> {
    let mut dive = Dive {
        model,
        options,
        audience,
        checker: model.worker(),
        memory: match last_level {
            None => Memory::Whole(Seen::for_workers(1)),
            Some(_) => Memory::Deepening { visits: FxHashMap::default(), limit: 1 },
        },
        path: Path::new(model.width()),
        waiting: Path::new(model.width()),
        places: Vec::new(),
        parent: 0,
        origin: Origin::INITIAL,
        arrivals: 0,
        counts: Counts::default(),
        coverage: Coverage::default(),
        verdict: None,
    };
    let is_complete = dive.explore(&mut model.worker(), last_level).is_continue();
    let verdict = dive.verdict.unwrap_or(if is_complete { Verdict::Complete } else { Verdict::Incomplete });
    Outcome::new(verdict, dive.counts, dive.coverage)
}

enum Memory {
    Whole(Seen),
    /// States of level `limit` are checked, but not expanded.
    Deepening {
        visits: FxHashMap<u64, Visit>,
        limit: u32,
    },
}

struct Visit {
    number: u64,
    /// The lowest at which the state was met.
    level: u32,
    /// Of the last round that met it there.
    limit: u32,
}

impl Memory {
    /// The state's fate, and its number if it is to be expanded. A new state gets `number`.
    fn meet(&mut self, fingerprint: u64, level: u32, number: u64) -> (Fate, Option<u64>) {
        match self {
            Self::Whole(seen) => {
                if seen.shard_mut(fingerprint).insert(fingerprint) {
                    (Fate::New, Some(number))
                } else {
                    (Fate::Seen, None)
                }
            }
            Self::Deepening { visits, limit } => {
                let visit = visits.entry(fingerprint).or_insert(Visit { number, level, limit: 0 });
                let fate = if visit.number == number { Fate::New } else { Fate::Seen };
                let is_due = level < visit.level || level == visit.level && visit.limit < *limit;
                if is_due {
                    (visit.level, visit.limit) = (level, *limit);
                }
                // Initial states wait for the first round.
                let has_room = level < *limit || level == 1;
                (fate, (is_due && has_room).then_some(visit.number))
            }
        }
    }
}

/// Of a state that waits.
struct Place {
    level: u32,
    number: u64,
}

struct Dive<'m, 'a, M: Model> {
    model: &'m M,
    options: &'a Options,
    audience: &'a mut dyn Audience<M::Word, M::Error>,
    /// Checks each state while another worker is still producing them.
    checker: M::Worker<'m>,
    memory: Memory,
    path: Path<M::Word>,
    /// A stack, with an entry in `places` for each of its states.
    waiting: Path<M::Word>,
    places: Vec<Place>,
    /// The number of the last state of the path.
    parent: u64,
    origin: Origin,
    arrivals: u64,
    counts: Counts,
    coverage: Coverage,
    /// Set when the search is over before its end.
    verdict: Option<Verdict<M::Word, M::Error>>,
}

impl<'m, M: Model> Dive<'m, '_, M> {
    fn explore(&mut self, worker: &mut M::Worker<'m>, last_level: Option<u32>) -> ControlFlow<()> {
        self.expand(worker)?;
        let Counts { generated, distinct, .. } = self.counts;
        self.audience.event(Event::InitialStatesDone { generated, distinct });
        let Some(last_level) = last_level else { return self.descend(worker) };
        let initial = std::mem::replace(&mut self.waiting, Path::new(self.model.width()));
        for level in 2..=last_level {
            let before = self.counts;
            self.audience.event(Event::LevelStarted { level, counts: before });
            if let Memory::Deepening { limit, .. } = &mut self.memory {
                *limit = level;
            }
            initial.stops().for_each(|stop| self.waiting.push(stop));
            self.places = (1..=distinct).map(|number| Place { level: 1, number }).collect();
            self.descend(worker)?;
            if self.counts.distinct == before.distinct {
                return Continue(());
            }
        }
        Break(())
    }

    /// Until no state waits.
    fn descend(&mut self, worker: &mut M::Worker<'m>) -> ControlFlow<()> {
        while let Some(Place { level, number }) = self.places.pop() {
            self.path.truncate(level as usize - 1);
            self.path.push(self.waiting.get(self.places.len()));
            self.waiting.truncate(self.places.len());
            (self.parent, self.counts.queued) = (number, self.places.len() as u64);
            self.expand(worker)?;
        }
        Continue(())
    }

    /// The last state of the path, or else the initial predicate.
    fn expand(&mut self, worker: &mut M::Worker<'m>) -> ControlFlow<()> {
        let (from, arrivals) = (self.path.last().map(|stop| stop.state.to_vec()), self.arrivals);
        self.origin = Origin::first(from.is_none());
        self.tell_position();
        worker.stand_at(self.path.len() as u32, 0);
        let (stage, result) = match &from {
            None => (Stage::InitialStates, worker.initial_states(self)),
            Some(from) => (Stage::Successors, worker.successors(from, self)),
        };
        let fault = match result {
            _ if self.verdict.is_some() => return Break(()),
            Err(error) => Fault::Error { stage, error },
            Ok(()) if from.is_some() && self.arrivals == arrivals && self.options.check_deadlock => Fault::Deadlock,
            Ok(()) if self.model.has_exited() => {
                self.verdict = Some(Verdict::Complete);
                return Break(());
            }
            Ok(()) => return Continue(()),
        };
        self.verdict = Some(Verdict::Failed(self.path.failure(fault, None)));
        Break(())
    }

    fn position(&self) -> Option<Position> {
        self.model.has_effects().then(|| Position::new(self.path.len() as u32, self.counts))
    }

    fn tell_position(&self) {
        if let Some(position) = self.position() {
            self.model.observe(&position);
        }
    }

    /// Breaks with a failure, or without one at the audience's wish.
    fn receive(&mut self, successor: Successor<'_, M::Word>) -> ControlFlow<Option<Failure<M::Word, M::Error>>> {
        let Successor { action, state, fingerprint, is_admitted } = successor;
        let level = self.path.len() as u32 + 1;
        let checks = Checks {
            model: self.model,
            position: self.position(),
            continues: self.options.continues,
            level: level - 1,
            occasion: 0,
        };
        let (fate, due) = if is_admitted {
            self.memory.meet(fingerprint, level, self.counts.distinct + 1)
        } else {
            (Fate::Refused, None)
        };
        let is_new = fate == Fate::New;
        self.origin = Origin::new(action, level == 1);
        self.arrivals += 1;
        self.count(1, is_new.into());
        self.counts.depth = self.counts.depth.max(if is_new { level } else { 1 });

        let stop = Stop { action: self.origin.action(), fingerprint, state };
        let from = stop.action.map(|action| (self.parent, action));
        self.audience.arrival(Arrival { from, state, fingerprint, welcome: fate.welcome() }).map_break(|()| None)?;
        let Self { path, audience, checker, .. } = self;
        let tolerate = &mut |fault| audience.violation(path.failure(fault, Some(stop)));
        if let Err(fault) = checks.run(checker, path.last().map(|last| last.state), state, fate, tolerate) {
            return Break(Some(path.failure(fault, Some(stop))));
        }
        if let Some(number) = due {
            self.waiting.push(stop);
            self.places.push(Place { level, number });
            self.counts.queued += 1;
        }
        self.tell_position();
        if self.arrivals.is_multiple_of(ARRIVALS_PER_PROGRESS) {
            self.audience.coverage(&self.coverage);
            self.audience.progress(&self.counts).map_break(|()| None)?;
        }
        Continue(())
    }

    fn count(&mut self, generated: u64, distinct: u64) {
        self.counts.generated = self.counts.generated.saturating_add(generated);
        self.counts.distinct += distinct;
        self.coverage.add(self.origin, generated, distinct);
    }
}

impl<M: Model> Sink<M::Word> for Dive<'_, '_, M> {
    fn accept(&mut self, successor: Successor<'_, M::Word>) -> ControlFlow<()> {
        self.receive(successor)
            .map_break(|failure| self.verdict = Some(failure.map_or(Verdict::Incomplete, Verdict::Failed)))
    }

    fn repeat(&mut self, count: u64) {
        self.count(count, 0);
    }
}
