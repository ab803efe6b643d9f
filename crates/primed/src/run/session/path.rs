//! Finds a path again in a model that has been compiled anew, perhaps from another text.

use std::hash::{DefaultHasher, Hash, Hasher};

use itertools::Itertools;
use primed_eval as eval;
use primed_eval::inspect::{Moment, Move};
use primed_report::{Action, Snapshot};

use super::{MOST_MOVES, View};
use crate::run::typed;

/// A step is looked for among so many, in turn. One that was chosen is early, but a counterexample's may be anywhere.
const SEARCHED: [usize; 3] = [256, MOST_MOVES, 1_000_000];

/// A step, by content alone. Handles and their hashes depend on the order in which a spec's strings were met.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StepKey {
    /// With its arguments. Empty for an initial state.
    pub action: String,
    pub state: u64,
}

/// What a step must have in common with its key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Likeness {
    SameState,
    /// After an edit: the same state, or else the same action, if that has only one step.
    SameStateOrAction,
}

impl StepKey {
    pub fn of(Snapshot { action, variables, .. }: &Snapshot) -> Self {
        let state = state_digest(variables.iter().map(|(name, value)| (&**name, digest(value.sorted()))));
        Self { action: action.iter().map(|action| Action { inner: None, ..action.clone() }).join(""), state }
    }
}

fn digest(content: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    content.hash(&mut hasher);
    hasher.finish()
}

fn state_digest<'n>(variables: impl Iterator<Item = (&'n str, u64)>) -> u64 {
    variables.map(digest).fold(0, u64::wrapping_add)
}

impl<'s> View<'_, '_, 's> {
    pub fn key(&mut self, step: &Move) -> StepKey {
        StepKey { action: self.action(step).iter().join(""), state: self.digest(step) }
    }

    /// Of the step's state. Steps from one state share most of their values, so each is digested once.
    pub fn digest(&mut self, step: &Move) -> u64 {
        let Self { explainer, worker, digests, .. } = self;
        let mut of = |&it| *digests.entry(it).or_insert_with(|| digest(typed::value(worker, it).sorted()));
        state_digest(explainer.model.variables().iter().copied().zip(step.state.iter().map(&mut of)))
    }

    /// Goes as far as it can, and leaves the inspector there. A spec that does not repeat itself gets less far.
    pub(super) fn follow(&mut self, keys: &[StepKey], likeness: Likeness) -> Result<(), eval::Error> {
        let mut stepper = self.explainer.inspector.worker(self.explainer.model);
        for key in keys {
            let step = match self.find(&mut stepper, key, likeness) {
                Ok(Some(step)) => step,
                Err(error) if likeness == Likeness::SameState => return Err(error),
                _ => break,
            };
            self.path.push(step);
            self.stand_in(self.path.len() - 1, false);
        }
        Ok(())
    }

    /// Puts the inspector in a state of the path, with or without the one that follows it.
    pub fn stand_in(&mut self, index: usize, sees_next: bool) {
        let state = |index: usize| self.path.get(index).map(|step| step.state.clone());
        let moment =
            Moment { state: state(index), next: state(index + 1).filter(|_| sees_next), level: index as u32 + 1 };
        self.explainer.inspector.stand_at(moment);
    }

    fn find(
        &mut self,
        stepper: &mut eval::Worker<'_, 's>,
        key: &StepKey,
        likeness: Likeness,
    ) -> Result<Option<Move>, eval::Error> {
        let mut moves = Vec::new();
        for most in SEARCHED {
            moves = self.explainer.inspector.moves_by(stepper, most)?;
            if let Some(step) = moves.iter().find(|step| self.digest(step) == key.state && self.key(step) == *key) {
                return Ok(Some(step.clone()));
            }
            if moves.len() < most {
                break;
            }
        }
        if let Some(step) = moves.iter().find(|step| self.digest(step) == key.state) {
            return Ok(Some(step.clone()));
        }
        let named = moves.into_iter().filter(|step| self.key(step).action == key.action);
        Ok(named.exactly_one().ok().filter(|_| likeness == Likeness::SameStateOrAction))
    }
}
