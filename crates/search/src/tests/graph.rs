//! A toy model: a pseudo-random graph with faults sprinkled over it.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};

use crate::{ActionId, CheckId, Model, Position, Sink, Successor, Worker};

#[derive(Clone, Debug, PartialEq)]
pub enum Error {
    At(u32),
    NeedsOrder,
}

/// A state is its number, repeated. The plural fields are rarities: one in so many, or never if 0.
#[derive(Debug)]
pub struct Graph {
    pub seed: u64,
    pub states: u32,
    pub initial: u32,
    pub degree: u32,
    pub width: usize,
    /// So many consecutive states share a fingerprint.
    pub view: u32,
    pub refusals: u64,
    pub dead_ends: u64,
    pub violations: u64,
    pub errors: u64,
    pub disorders: u64,
    pub checks_steps: bool,
    pub has_effects: bool,
    pub panics_on_helpers: bool,
    pub workers: AtomicUsize,
    pub concurrent_phases: AtomicUsize,
    pub is_concurrent: AtomicBool,
    pub position: Mutex<Position>,
    /// With effects: every evaluation, and the position that it saw.
    pub log: Mutex<Vec<(&'static str, u32, Position)>>,
}

impl Default for Graph {
    fn default() -> Self {
        Self {
            seed: 0,
            states: 1,
            initial: 1,
            degree: 5,
            width: 3,
            view: 1,
            refusals: 0,
            dead_ends: 0,
            violations: 0,
            errors: 0,
            disorders: 0,
            checks_steps: false,
            has_effects: false,
            panics_on_helpers: false,
            workers: 0.into(),
            concurrent_phases: 0.into(),
            is_concurrent: false.into(),
            position: Mutex::default(),
            log: Mutex::default(),
        }
    }
}

fn number(state: &[u32]) -> u32 {
    assert!(state.iter().all(|word| *word == state[0]), "a state was torn");
    state.first().copied().unwrap_or(0)
}

impl Graph {
    pub fn take_log(&self) -> Vec<(&'static str, u32, Position)> {
        std::mem::take(&mut self.log.lock().unwrap())
    }

    fn hash(&self, key: impl Hash) -> u64 {
        let mut hasher = DefaultHasher::new();
        (self.seed, key).hash(&mut hasher);
        hasher.finish()
    }

    fn happens(&self, rarity: u64, key: impl Hash) -> bool {
        rarity != 0 && self.hash(key).is_multiple_of(rarity)
    }

    fn evaluate(&self, what: &'static str, from: u32, to: u32) -> Result<(), Error> {
        assert!(!self.panics_on_helpers || rayon::current_thread_index().is_none(), "a helper's worker broke");
        if self.has_effects {
            self.log.lock().unwrap().push((what, to, *self.position.lock().unwrap()));
        }
        if self.is_concurrent.load(SeqCst) && self.happens(self.disorders, ("disorder", what, from, to)) {
            return Err(Error::NeedsOrder);
        }
        if self.happens(self.errors * 4, ("error", what, from, to)) { Err(Error::At(to)) } else { Ok(()) }
    }

    fn check(&self, what: &'static str, from: u32, to: u32) -> Result<Option<CheckId>, Error> {
        self.evaluate(what, from, to)?;
        Ok(self.happens(self.violations, (what, from, to)).then_some(CheckId(to)))
    }

    fn produce(&self, from: u32, count: u32, sink: &mut impl Sink<u32>) -> Result<(), Error> {
        for action in 0..count {
            self.evaluate("action", from, action)?;
            let choice = self.hash((from, action));
            // Half of all steps are short, so that neighbours share successors.
            let to = if choice & 1 == 0 { u64::from(from) + (choice >> 1) % 8 } else { choice >> 1 };
            let to = (to % u64::from(self.states)) as u32;
            let successor = Successor {
                action: ActionId(action),
                state: &vec![to; self.width],
                fingerprint: self.hash(to / self.view),
                is_admitted: !self.happens(self.refusals, ("refusal", from, action)),
            };
            if sink.accept(successor).is_break() {
                break;
            }
            if choice.is_multiple_of(11) {
                sink.repeat(1 + choice % 3);
            }
        }
        Ok(())
    }
}

impl Model for Graph {
    type Word = u32;
    type Error = Error;
    type Worker<'m> = &'m Graph;

    fn width(&self) -> usize {
        self.width
    }

    fn worker(&self) -> &Graph {
        self.workers.fetch_add(1, SeqCst);
        self
    }

    fn has_effects(&self) -> bool {
        self.has_effects
    }

    fn checks_steps(&self) -> bool {
        self.checks_steps
    }

    fn observe(&self, position: &Position) {
        *self.position.lock().unwrap() = *position;
    }

    fn set_concurrent(&self, is_concurrent: bool) {
        self.is_concurrent.store(is_concurrent, SeqCst);
        self.concurrent_phases.fetch_add(usize::from(is_concurrent), SeqCst);
    }

    fn needs_order(&self, error: &Error) -> bool {
        *error == Error::NeedsOrder
    }
}

impl Worker for &Graph {
    type Word = u32;
    type Error = Error;

    fn initial_states(&mut self, sink: &mut impl Sink<u32>) -> Result<(), Error> {
        self.produce(u32::MAX, self.initial, sink)
    }

    fn successors(&mut self, from: &[u32], sink: &mut impl Sink<u32>) -> Result<(), Error> {
        let from = number(from);
        let degree = if self.happens(self.dead_ends, ("dead end", from)) { 0 } else { self.degree };
        self.produce(from, degree, sink)
    }

    fn check_state(&mut self, state: &[u32]) -> Result<Option<CheckId>, Error> {
        self.check("state", 0, number(state))
    }

    fn check_initial(&mut self, state: &[u32]) -> Result<Option<CheckId>, Error> {
        self.check("initial", 0, number(state))
    }

    fn check_step(&mut self, from: &[u32], to: &[u32]) -> Result<Option<CheckId>, Error> {
        self.check("step", number(from), number(to))
    }
}
