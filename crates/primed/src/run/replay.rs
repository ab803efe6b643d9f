//! Searches only along a saved trace.
//!
//! [`Replay`] adds a word to each state: its place in the trace. A successor that the trace does not have is still
//! generated, so that a deadlock is a real one, but it is neither checked nor explored. Fairness is judged by the whole
//! spec, so a counterexample that a replay finds is one of the spec.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering};

use primed_eval::{self as eval, Error};
use primed_report::SavedTrace;
use primed_search::{
    CheckId, Model, Observer, Options, Outcome, Position, Sink, Strategy, Successor, Temporal, Verdict, Worker,
};
use primed_value::Value;

use super::matching::Matcher;

/// The place of a state that is not on the trace.
const ASTRAY: Value = Value::FALSE;
/// Odd and well mixed, to spread places over a fingerprint's bits.
const SPREAD: u64 = 0x9E37_79B9_7F4A_7C15;

/// The search is incomplete if the spec does not allow the whole trace; the second result then says where.
pub fn search(
    model: &eval::Model<'_>,
    trace: &SavedTrace,
    options: &Options,
    observer: &mut dyn Observer,
) -> (Outcome<Value, Error>, Option<String>) {
    let replay = Replay { model, trace, reached: AtomicUsize::new(0) };
    let options = Options { strategy: Strategy::BreadthFirst, continues: false, ..*options };
    let mut outcome = primed_search::search(&replay, &options, observer);
    if let Verdict::Failed(failure) = &mut outcome.verdict {
        failure.trace.steps.iter_mut().for_each(|step| step.state.truncate(model.width()));
    }
    let obstacle = replay.obstacle().filter(|_| matches!(outcome.verdict, Verdict::Complete));
    if obstacle.is_some() {
        outcome.verdict = Verdict::Incomplete;
    }
    (outcome, obstacle)
}

struct Replay<'a, 's> {
    model: &'a eval::Model<'s>,
    trace: &'a SavedTrace,
    /// How many of the trace's states were arrived at, the return to the loop's first included.
    reached: AtomicUsize,
}

impl Replay<'_, '_> {
    /// The place of the trace's state after this many.
    fn place_after(&self, count: usize) -> Option<usize> {
        let length = self.trace.states.len();
        if count < length { Some(count) } else { self.trace.loop_to.filter(|&to| count == length && to + 1 < length) }
    }

    fn obstacle(&self) -> Option<String> {
        let reached = self.reached.load(Ordering::Relaxed);
        let next = self.place_after(reached)? + 1;
        Some(match reached {
            0 => "the loaded trace does not start in an initial state of the spec.".into(),
            _ => format!("the spec has no step from state {reached} of the loaded trace to state {next}."),
        })
    }
}

impl<'s> Model for Replay<'_, 's> {
    type Word = Value;
    type Error = Error;
    type Worker<'m>
        = Follower<'m, 's>
    where
        Self: 'm;

    fn width(&self) -> usize {
        self.model.width() + 1
    }

    fn action_count(&self) -> usize {
        self.model.action_count()
    }

    fn worker(&self) -> Follower<'_, 's> {
        Follower { replay: self, worker: self.model.worker(), reader: self.model.worker() }
    }

    /// Keeps the search on one thread: there is little to share.
    fn has_effects(&self) -> bool {
        true
    }

    fn checks_seen_states(&self) -> bool {
        self.model.checks_seen_states()
    }

    fn checks_steps(&self) -> bool {
        self.model.checks_steps()
    }

    fn temporal(&self) -> Option<&Temporal> {
        self.model.temporal()
    }

    fn observe(&self, position: &Position) {
        self.model.observe(position);
    }
}

struct Follower<'m, 's> {
    replay: &'m Replay<'m, 's>,
    worker: eval::Worker<'m, 's>,
    /// Reads the values of successors while `worker` produces them.
    reader: eval::Worker<'m, 's>,
}

/// The variables of a state, and its place if it has one.
fn split(state: &[Value]) -> (&[Value], Option<usize>) {
    let (place, variables) = state.split_last().expect("a state has a place");
    (variables, place.as_small_int().map(|place| place as usize))
}

fn bare<'a>(states: &[&'a [Value]]) -> Vec<&'a [Value]> {
    states.iter().map(|state| split(state).0).collect()
}

type Checked = Result<Option<CheckId>, Error>;

impl Worker for Follower<'_, '_> {
    type Word = Value;
    type Error = Error;

    fn stand_at(&mut self, level: u32, occasion: u64) {
        self.worker.stand_at(level, occasion);
    }

    fn initial_states(&mut self, sink: &mut impl Sink<Value>) -> Result<(), Error> {
        self.worker.initial_states(&mut Placer::new(self.replay, &mut self.reader, 0, sink))
    }

    fn successors(&mut self, from: &[Value], sink: &mut impl Sink<Value>) -> Result<(), Error> {
        let (variables, Some(place)) = split(from) else { return Ok(()) };
        self.worker.successors(variables, &mut Placer::new(self.replay, &mut self.reader, place + 1, sink))
    }

    fn check_state(&mut self, state: &[Value]) -> Checked {
        let (variables, Some(_)) = split(state) else { return Ok(None) };
        self.worker.check_state(variables)
    }

    fn check_seen_state(&mut self, state: &[Value]) -> Checked {
        let (variables, Some(_)) = split(state) else { return Ok(None) };
        self.worker.check_seen_state(variables)
    }

    fn check_initial(&mut self, state: &[Value]) -> Checked {
        let (variables, Some(_)) = split(state) else { return Ok(None) };
        self.worker.check_initial(variables)
    }

    fn check_step(&mut self, from: &[Value], to: &[Value]) -> Checked {
        let (variables, Some(_)) = split(to) else { return Ok(None) };
        self.worker.check_step(split(from).0, variables)
    }

    /// The shortcuts assume that the targets are all the successors.
    fn label(&mut self, state: &[Value], to: &[&[Value]], bits: &mut [u64], steps: &mut [u64]) -> Result<(), Error> {
        self.worker.label_plainly(split(state).0, &bare(to), bits, steps)
    }
}

/// Gives each successor its place.
struct Placer<'a, 'm, 's, S> {
    replay: &'m Replay<'m, 's>,
    reader: &'a mut eval::Worker<'m, 's>,
    /// How many states of the trace come before the successors.
    before: usize,
    /// Their place, if the trace goes on, and what it asks of them.
    next: Option<(usize, Matcher<'m>)>,
    sink: &'a mut S,
}

impl<'a, 'm, 's, S> Placer<'a, 'm, 's, S> {
    fn new(replay: &'m Replay<'m, 's>, reader: &'a mut eval::Worker<'m, 's>, before: usize, sink: &'a mut S) -> Self {
        let next = replay.place_after(before).map(|at| (at, Matcher::new(replay.model, &replay.trace.states[at])));
        Self { replay, reader, before, next, sink }
    }
}

impl<S: Sink<Value>> Sink<Value> for Placer<'_, '_, '_, S> {
    fn accept(&mut self, successor: Successor<'_, Value>) -> ControlFlow<()> {
        let place = self.next.as_mut().and_then(|(at, it)| it.fits(self.reader, successor.state).then_some(*at));
        if place.is_some() {
            self.replay.reached.fetch_max(self.before + 1, Ordering::Relaxed);
        }
        let word = place.and_then(|place| Value::small_int(place as i32)).unwrap_or(ASTRAY);
        self.sink.accept(Successor {
            state: &[successor.state, &[word]].concat(),
            fingerprint: successor.fingerprint ^ place.map_or(0, |place| SPREAD.wrapping_mul(place as u64 + 1)),
            is_admitted: successor.is_admitted && place.is_some(),
            ..successor
        })
    }

    fn repeat(&mut self, count: u64) {
        self.sink.repeat(count);
    }
}
