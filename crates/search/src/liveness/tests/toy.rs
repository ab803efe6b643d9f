//! A model whose states are numbers, given by closures, and shorthand for formulas.

use crate::{ActionId, CheckId, Formula, Model, Sink, Successor, Temporal, Worker};

type Rule<T> = Box<dyn Fn(u32) -> T + Sync>;

pub struct Toy {
    pub initial: Vec<u32>,
    /// The action of a step is its place in this list.
    pub next: Rule<Vec<u32>>,
    pub is_admitted: Rule<bool>,
    pub view: Rule<u32>,
    /// `None` is an error.
    pub state_atoms: Rule<Option<u128>>,
    pub step_atoms: Box<dyn Fn(u32, u32) -> u128 + Sync>,
    /// State atoms that `label` gets wrong, and `label_plainly` right.
    pub mislabelled: u128,
    pub unsafe_state: Option<u32>,
    pub has_effects: bool,
    pub temporal: Temporal,
}

impl Toy {
    /// Starts at 0. State atom `n` is "at `n`", and step atom 0 is "moves".
    pub fn new(
        next: impl Fn(u32) -> Vec<u32> + Sync + 'static,
        fairness: Vec<Formula>,
        properties: Vec<Formula>,
    ) -> Self {
        Self {
            initial: vec![0],
            next: Box::new(next),
            is_admitted: Box::new(|_| true),
            view: Box::new(|state| state),
            state_atoms: Box::new(|state| Some(1u128.checked_shl(state).unwrap_or(0))),
            step_atoms: Box::new(|from, to| u128::from(from != to)),
            mislabelled: 0,
            unsafe_state: None,
            has_effects: false,
            temporal: Temporal {
                state_atoms: 128,
                step_atoms: 128,
                fairness,
                properties: (0..).map(CheckId).zip(properties).collect(),
            },
        }
    }

    fn produce(&self, states: &[u32], sink: &mut impl Sink<u32>) -> Result<(), u32> {
        let _ = (0..).zip(states).try_for_each(|(action, &state)| {
            sink.accept(Successor {
                action: ActionId(action),
                state: &[state],
                fingerprint: fastrand::Rng::with_seed((self.view)(state).into()).u64(..),
                is_admitted: (self.is_admitted)(state),
            })
        });
        Ok(())
    }
}

fn spread(atoms: u128, words: &mut [u64]) {
    assert!(words.iter().all(|&word| word == 0));
    words.iter_mut().enumerate().for_each(|(index, word)| *word = (atoms >> (64 * index)) as u64);
}

impl Model for Toy {
    type Word = u32;
    type Error = u32;
    type Worker<'m> = &'m Toy;

    fn width(&self) -> usize {
        1
    }

    fn worker(&self) -> &Toy {
        self
    }

    fn has_effects(&self) -> bool {
        self.has_effects
    }

    fn checks_steps(&self) -> bool {
        false
    }

    fn temporal(&self) -> Option<&Temporal> {
        Some(&self.temporal)
    }
}

impl Worker for &Toy {
    type Word = u32;
    type Error = u32;

    fn initial_states(&mut self, sink: &mut impl Sink<u32>) -> Result<(), u32> {
        self.produce(&self.initial, sink)
    }

    fn successors(&mut self, from: &[u32], sink: &mut impl Sink<u32>) -> Result<(), u32> {
        self.produce(&(self.next)(from[0]), sink)
    }

    fn check_state(&mut self, state: &[u32]) -> Result<Option<CheckId>, u32> {
        Ok((self.unsafe_state == Some(state[0])).then_some(CheckId(u32::MAX)))
    }

    fn check_initial(&mut self, _state: &[u32]) -> Result<Option<CheckId>, u32> {
        Ok(None)
    }

    fn check_step(&mut self, _from: &[u32], _to: &[u32]) -> Result<Option<CheckId>, u32> {
        Ok(None)
    }

    fn label(&mut self, state: &[u32], targets: &[&[u32]], bits: &mut [u64], steps: &mut [u64]) -> Result<(), u32> {
        for (index, target) in targets.iter().enumerate() {
            assert!(*target != state && (self.is_admitted)(target[0]) && !targets[..index].contains(target));
        }
        self.label_plainly(state, targets, bits, steps)?;
        bits[0] ^= self.mislabelled as u64;
        Ok(())
    }

    fn label_plainly(
        &mut self,
        state: &[u32],
        targets: &[&[u32]],
        bits: &mut [u64],
        steps: &mut [u64],
    ) -> Result<(), u32> {
        spread((self.state_atoms)(state[0]).ok_or(state[0])?, bits);
        let rows = steps.chunks_mut(self.temporal.step_atoms.div_ceil(64));
        for (row, target) in rows.zip([&state].into_iter().chain(targets)) {
            spread((self.step_atoms)(state[0], target[0]), row);
        }
        Ok(())
    }
}

pub fn not(body: Formula) -> Formula {
    Formula::Not(Box::new(body))
}

pub fn always(body: Formula) -> Formula {
    Formula::Always(Box::new(body))
}

pub fn eventually(body: Formula) -> Formula {
    Formula::Eventually(Box::new(body))
}

pub fn leads_to(cause: Formula, effect: Formula) -> Formula {
    always(Formula::Or(vec![not(cause), eventually(effect)]))
}

pub fn weak(enabled: Formula, taken: Formula) -> Formula {
    always(eventually(Formula::Or(vec![not(enabled), taken])))
}

pub fn strong(enabled: Formula, taken: Formula) -> Formula {
    Formula::Or(vec![eventually(always(not(enabled))), always(eventually(taken))])
}
