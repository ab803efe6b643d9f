//! Notices a variable that keeps growing, from a few states of a few levels of the search.

use std::time::Duration;

use primed_eval::{Model, Worker};
use primed_search::Model as _;
use primed_syntax::Diagnostic;
use primed_value::{Value, View};

use crate::run::narrator::Narrator;

/// The first sample waits for this many distinct states, and each later one for a quarter more.
const FIRST_SAMPLE: u64 = 10_000;
/// A search that ends sooner needs no advice.
const PATIENCE: Duration = Duration::from_secs(3);
/// A variable is growing if so many of the last eight samples saw it larger than ever.
const LEAST_RISES: u32 = 5;
/// Smaller sizes are common in finite models.
const LEAST_SIZE: u32 = 12;
/// How many parts of a value are looked at.
const MOST_PARTS: usize = 256;

#[derive(Default)]
pub struct Growth {
    /// How many distinct states there were at the last sample.
    sampled_at: u64,
    trends: Vec<Trend>,
    has_warned: bool,
}

#[derive(Clone, Copy, Default)]
struct Trend {
    largest: Size,
    /// A bit for each of the last samples, the latest lowest: whether it raised `largest`.
    rises: u8,
}

/// An integer without its sign, or the length of a sequence.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Size {
    amount: u32,
    is_length: bool,
}

impl Growth {
    pub fn is_due(&self, distinct: u64) -> bool {
        distinct >= FIRST_SAMPLE.max(self.sampled_at + self.sampled_at / 4) && !self.has_warned
    }

    pub fn sample(&mut self, narrator: &Narrator<'_, '_>, model: &Model<'_>, distinct: u64, states: &[&[Value]]) {
        let worker = model.worker();
        self.sampled_at = distinct;
        self.trends.resize(model.width(), Trend::default());
        for (index, trend) in self.trends.iter_mut().enumerate() {
            let largest = states.iter().map(|state| size(&worker, state[index])).max().unwrap_or_default();
            trend.rises = trend.rises << 1 | u8::from(largest > trend.largest);
            trend.largest = trend.largest.max(largest);
        }
        if narrator.journal.elapsed() >= PATIENCE {
            self.warn(narrator);
        }
    }

    /// Of the largest variable that is growing, if there is one; and only once.
    pub fn warn(&mut self, narrator: &Narrator<'_, '_>) {
        let is_growing = |trend: &Trend| trend.rises.count_ones() >= LEAST_RISES && trend.rises & 0b11 != 0;
        let growing = self.trends.iter().zip(&narrator.spec.variables).filter(|pair| is_growing(pair.0));
        let Some((trend, &variable)) = growing.max_by_key(|pair| pair.0.largest) else { return };
        let (Size { amount, is_length }, variable) = (trend.largest, &narrator.spec[variable]);
        // Below a number that the spec names, it may only be on its way to a bound.
        if self.has_warned || amount < LEAST_SIZE || amount / 2 <= narrator.adviser().largest_number() {
            return;
        }
        self.has_warned = true;
        let (name, measure) = (&variable.name, if is_length { "a length" } else { "a magnitude" });
        let message =
            format!("`{name}` has reached {measure} of {amount} and is still growing, so the search may never end");
        let help = "if nothing bounds it, add a guard to the action that raises it, or list a bound under CONSTRAINT";
        narrator.diagnose(Diagnostic::warning("keeps-growing", variable.span, message).with_help(help));
    }
}

/// The largest size in a value. The sizes of sets do not count: a set of bounded elements is bounded.
fn size(worker: &Worker<'_, '_>, value: Value) -> Size {
    let (mut pending, mut largest) = (vec![value], Size::default());
    for _ in 0..MOST_PARTS {
        let Some(part) = pending.pop() else { break };
        let (amount, is_length, inner) = match worker.view(part) {
            View::Int(number) => (number.unsigned_abs(), false, &[][..]),
            View::Tuple(items) => (items.len() as u32, true, items),
            View::Set(items) | View::Function { values: items, .. } => (0, false, items),
            _ => continue,
        };
        largest = largest.max(Size { amount, is_length });
        pending.extend(&inner[inner.len().saturating_sub(MOST_PARTS)..]);
    }
    largest
}
