//! Which checks are due on a generated state, and in what order. Every strategy uses these.

use crate::{CheckId, Fault, Model, Position, Stage, Welcome, Worker};

/// What a search makes of a generated state.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Fate {
    /// Not seen before its batch, but another state of the batch may be the first with its fingerprint.
    Unsettled,
    New,
    Seen,
    /// Outside the constraints.
    Refused,
}

impl Fate {
    pub fn welcome(self) -> Welcome {
        match self {
            Self::New => Welcome::New,
            Self::Seen | Self::Unsettled => Welcome::Seen,
            Self::Refused => Welcome::Refused,
        }
    }
}

pub(crate) struct Checks<'a, M: Model> {
    pub model: &'a M,
    /// Where the search stood before the state was generated. Given if the model has effects.
    pub position: Option<Position>,
    pub continues: bool,
    /// Of the state that the steps are from.
    pub level: u32,
    /// As in [`Worker::stand_at`].
    pub occasion: u64,
}

/// The violations that a search goes on from.
pub(crate) type Tolerate<'a, E> = &'a mut dyn FnMut(Fault<E>);

impl<M: Model> Checks<'_, M> {
    /// `from` is missing for an initial state.
    #[inline(always)]
    pub fn run(
        &self,
        worker: &mut M::Worker<'_>,
        from: Option<&[M::Word]>,
        state: &[M::Word],
        fate: Fate,
        tolerate: Tolerate<M::Error>,
    ) -> Result<(), Fault<M::Error>> {
        worker.stand_at(self.level + 1, self.occasion);
        let Some(from) = from else {
            if fate != Fate::Seen {
                self.check(Stage::InitialInvariant, fate, tolerate, || worker.check_state(state))?;
                self.check(Stage::InitialProperty, fate, tolerate, || worker.check_initial(state))?;
            } else if self.model.checks_seen_states() {
                self.check(Stage::InitialInvariant, fate, tolerate, || worker.check_seen_state(state))?;
            }
            return Ok(());
        };
        if fate != Fate::Seen {
            self.check(Stage::Invariant, fate, tolerate, || worker.check_state(state))?;
        } else if self.model.checks_seen_states() {
            self.check(Stage::Invariant, fate, tolerate, || worker.check_seen_state(state))?;
        }
        if self.model.checks_steps() {
            worker.stand_at(self.level, self.occasion);
            self.check(Stage::Step, fate, tolerate, || worker.check_step(from, state))?;
        }
        Ok(())
    }

    #[inline(always)]
    fn check(
        &self,
        stage: Stage,
        fate: Fate,
        tolerate: Tolerate<M::Error>,
        evaluate: impl FnOnce() -> Result<Option<CheckId>, M::Error>,
    ) -> Result<(), Fault<M::Error>> {
        if let Some(position) = self.position {
            self.model.observe(&position_at_check(position, stage, fate));
        }
        match evaluate() {
            Ok(None) => {}
            Ok(Some(check)) if self.continues && stage != Stage::InitialProperty => {
                tolerate(Fault::Violation { stage, check })
            }
            Ok(Some(check)) => return Err(Fault::Violation { stage, check }),
            Err(error) => return Err(Fault::Error { stage, error }),
        }
        Ok(())
    }
}

/// A new state is distinct before it is checked, but only an initial one is queued by then.
fn position_at_check(before: Position, stage: Stage, fate: Fate) -> Position {
    let is_new = fate == Fate::New;
    Position {
        level: before.level + u32::from(stage != Stage::Step),
        depth: before.depth.max(before.level + u32::from(is_new)).max(1),
        generated: before.generated.saturating_add(1),
        distinct: before.distinct + u64::from(is_new),
        queued: before.queued + u64::from(is_new && before.level == 0),
        ..before
    }
}
