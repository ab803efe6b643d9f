//! What a cycle must and must not contain: a limit formula, in terms of marks.
//!
//! `[]<>p` asks for an edge marked `p`, and `<>[]p` for none marked `~p`. Disjunctions are never multiplied out. They
//! stay as choices until a component is at hand, where most are either met or left with one option; that is always so
//! for strong fairness. Only a choice between several `<>[]` is tried option by option, which can take exponential
//! time, as the problem is then NP-complete.

use super::alphabet::Propositions;
use super::marks::MarkSet;
use crate::Formula::{self, Always, And, Eventually, Or};

/// The marks on the edges within a component.
pub(super) struct Census {
    pub on_some: Vec<u32>,
    pub on_all: Vec<u32>,
}

#[derive(Clone, Default)]
pub(super) struct Condition {
    pub required: MarkSet,
    pub banned: MarkSet,
    /// One option of each must hold.
    choices: Vec<Vec<Condition>>,
}

impl Condition {
    pub fn add_limit(&mut self, limit: &Formula, propositions: &mut Propositions) {
        match limit {
            And(parts) => parts.iter().for_each(|part| self.add_limit(part, propositions)),
            Or(parts) => {
                let mut options = vec![Self::default(); parts.len()];
                options.iter_mut().zip(parts).for_each(|(option, part)| option.add_limit(part, propositions));
                self.choices.push(options);
            }
            Always(body) if let Eventually(often) = &**body => {
                self.required.add(&MarkSet::of(propositions.mark(often)));
            }
            Eventually(body) if let Always(lasting) = &**body => {
                self.banned.add(&MarkSet::of(propositions.breach(lasting)));
            }
            _ => unreachable!("not a limit in normal form"),
        }
    }

    /// Whether a cycle with just these marks meets the condition.
    pub fn holds(&self, marks: &[u32]) -> bool {
        self.required.is_within(marks)
            && !self.banned.meets(marks)
            && self.choices.iter().all(|options| is_met(options, marks))
    }

    /// False only if no cycle in the component meets the condition.
    #[inline]
    pub fn is_possible(&self, census: &Census) -> bool {
        self.required.is_within(&census.on_some)
            && !self.banned.meets(&census.on_all)
            && self.choices.iter().all(|options| options.iter().any(|option| option.is_possible(census)))
    }

    /// For a component where the condition is possible but does not hold: conditions, one of which a cycle in it meets
    /// just if it meets this. Each bans some of the component's edges, or has made a choice.
    pub fn narrow(&self, census: &Census) -> Vec<Self> {
        let mut narrow = Self::default();
        narrow.add_possible(self, census);
        if narrow.banned.meets(&census.on_some) {
            return vec![narrow];
        }
        let unmet = narrow.choices.iter().position(|options| !is_met(options, &census.on_some));
        let options = narrow.choices.remove(unmet.expect("the condition does not hold"));
        let choose = |option| {
            let mut chosen = narrow.clone();
            chosen.add_possible(option, census);
            chosen
        };
        options.iter().map(choose).collect()
    }

    /// Conjoins `other` without its impossible options.
    fn add_possible(&mut self, other: &Self, census: &Census) {
        self.required.add(&other.required);
        self.banned.add(&other.banned);
        for options in &other.choices {
            match &options.iter().filter(|option| option.is_possible(census)).collect::<Vec<_>>()[..] {
                [only] => self.add_possible(only, census),
                several => self.choices.push(several.iter().copied().cloned().collect()),
            }
        }
    }

    /// The marks that a cycle should add to those it has `taken`, in a component whose marks meet the condition.
    pub fn wanted(&self, taken: &[u32], available: &[u32]) -> MarkSet {
        let unmet = self.choices.iter().filter(|options| !is_met(options, taken));
        let chosen = unmet.filter_map(|options| options.iter().find(|option| option.holds(available)));
        chosen.fold(self.required.without(taken), |wanted, option| wanted.with(&option.wanted(taken, available)))
    }
}

fn is_met(options: &[Condition], marks: &[u32]) -> bool {
    options.iter().any(|option| option.holds(marks))
}
