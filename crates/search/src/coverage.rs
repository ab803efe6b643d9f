//! How many states each action has produced.

use std::ops::ControlFlow::{self, Break, Continue};

use crate::{ActionId, Sink, Successor};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Yield {
    pub generated: u64,
    /// Those that were new. A simulation remembers no states, and leaves this 0.
    pub distinct: u64,
}

/// What produced a state: the initial predicate or an action. Three bytes fit in a candidate's padding.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Origin([u8; 3]);

impl Origin {
    pub const INITIAL: Self = Self([0; 3]);

    #[inline(always)]
    pub fn new(action: ActionId, is_initial: bool) -> Self {
        let [low, middle, high, beyond] = if is_initial { 0 } else { action.0 + 1 }.to_le_bytes();
        debug_assert_eq!(beyond, 0, "a model has under 2^24 actions");
        Self([low, middle, high])
    }

    /// Of repeats that come before any state of an expansion.
    #[inline]
    pub fn first(is_initial: bool) -> Self {
        Self::new(ActionId(0), is_initial)
    }

    #[inline(always)]
    fn index(self) -> usize {
        u32::from_le_bytes([self.0[0], self.0[1], self.0[2], 0]) as usize
    }

    #[inline]
    pub fn action(self) -> Option<ActionId> {
        (self.index() as u32).checked_sub(1).map(ActionId)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Coverage {
    yields: Vec<Yield>,
    /// Those whose yield is not zero, so that a small batch costs little however many actions there are.
    origins: Vec<Origin>,
}

impl Coverage {
    pub fn initial(&self) -> Yield {
        self.get(Origin::INITIAL)
    }

    pub fn of(&self, action: ActionId) -> Yield {
        self.get(Origin::new(action, false))
    }

    /// Of the initial predicate, then of each action.
    pub(crate) fn yields(&self) -> &[Yield] {
        &self.yields
    }

    pub(crate) fn of_yields(yields: &[Yield]) -> Self {
        let origins = [Origin::INITIAL].into_iter().chain((0..).map(|action| Origin::new(ActionId(action), false)));
        let origins = origins.zip(yields).filter(|pair| *pair.1 != Yield::default()).map(|pair| pair.0).collect();
        Self { yields: yields.to_vec(), origins }
    }

    fn get(&self, origin: Origin) -> Yield {
        self.yields.get(origin.index()).copied().unwrap_or_default()
    }

    #[inline(always)]
    pub(crate) fn add(&mut self, origin: Origin, generated: u64, distinct: u64) {
        match self.yields.get_mut(origin.index()) {
            Some(known) if known.generated | known.distinct != 0 => {
                known.generated = known.generated.saturating_add(generated);
                known.distinct += distinct;
            }
            _ => self.add_first(origin, Yield { generated, distinct }),
        }
    }

    #[inline(never)]
    fn add_first(&mut self, origin: Origin, first: Yield) {
        self.yields.resize(self.yields.len().max(origin.index() + 1), Yield::default());
        self.yields[origin.index()] = first;
        self.origins.push(origin);
    }

    /// Moves all of `other` here.
    pub fn absorb(&mut self, other: &mut Self) {
        for origin in other.origins.drain(..) {
            let Yield { generated, distinct } = std::mem::take(&mut other.yields[origin.index()]);
            self.add(origin, generated, distinct);
        }
    }

    pub(crate) fn clear(&mut self) {
        self.origins.drain(..).for_each(|origin| self.yields[origin.index()] = Yield::default());
    }
}

impl PartialEq for Coverage {
    fn eq(&self, other: &Self) -> bool {
        self.origins.iter().chain(&other.origins).all(|&origin| self.get(origin) == other.get(origin))
    }
}

/// Counts a stretch of the generated states again, by action.
pub(crate) struct Recount<'a> {
    pub coverage: &'a mut Coverage,
    pub is_initial: bool,
    /// Of the last state, which its repeats share.
    pub origin: Origin,
    pub to_skip: u64,
    pub to_count: u64,
}

impl<W> Sink<W> for Recount<'_> {
    fn accept(&mut self, successor: Successor<'_, W>) -> ControlFlow<()> {
        self.origin = Origin::new(successor.action, self.is_initial);
        Sink::<W>::repeat(self, 1);
        if self.to_count == 0 { Break(()) } else { Continue(()) }
    }

    fn repeat(&mut self, count: u64) {
        let skipped = count.min(self.to_skip);
        let counted = (count - skipped).min(self.to_count);
        (self.to_skip, self.to_count) = (self.to_skip - skipped, self.to_count - counted);
        self.coverage.add(self.origin, counted, 0);
    }
}
