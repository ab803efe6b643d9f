//! Splits the search for a counterexample into branches that can be checked apart.

use super::alphabet::{Alphabet, Propositions};
use super::condition::Condition;
use super::marks::{Mark, MarkSet};
use super::normal::{Horizon, cases, has_steps, is_limit, is_proposition, join, normal, operands};
use super::tableau::Tableau;
use crate::Formula::{self, Always, Const, Eventually};
use crate::{Schedule, Temporal};

pub(crate) struct Plan<'t> {
    pub(super) temporal: &'t Temporal,
    pub(super) alphabet: Alphabet,
    /// The limits among the fairness conditions.
    pub(super) fairness: Condition,
    /// All the fairness conditions, if some are not limits.
    pub(super) fair: Option<Branch>,
    /// In the order of the properties.
    pub(super) branches: Vec<Branch>,
    /// The counterexamples that a finite path settles. No path settles weak or strong fairness.
    pub(super) finite: Option<Branch>,
}

/// One way to be fair and violate a property.
pub(super) struct Branch {
    pub condition: Condition,
    /// For all that is not a limit.
    pub tableau: Tableau,
    pub shape: Shape,
}

/// The common tableaux, which can be decided on the graph itself.
pub(super) enum Shape {
    Trivial,
    /// `P /\ []Q` or `<>(P /\ []Q)`, with `P` about a state: how `<>` and `~>` fail.
    Trap {
        is_initial: bool,
        not_p: Option<Mark>,
        not_q: MarkSet,
    },
    General,
}

impl<'t> Plan<'t> {
    /// `None` if there is nothing to look for.
    pub fn new(temporal: &'t Temporal, schedule: Schedule) -> Option<Self> {
        let fair = |horizon| join(true, temporal.fairness.iter().map(|formula| normal(formula, true, horizon)));
        let violations = |horizon| temporal.properties.iter().map(move |(_, formula)| normal(formula, false, horizon));
        let finite = join(true, [fair(Horizon::Finite), join(false, violations(Horizon::Finite))]);
        if temporal.properties.is_empty() || (schedule == Schedule::Off && finite == Const(false)) {
            return None;
        }
        let propositions = &mut Propositions::default();
        let mut fairness = Condition::default();
        let fair_rest = take_limits(fair(Horizon::Endless), &mut fairness, propositions);
        let branch = |case| {
            let mut condition = fairness.clone();
            let rest = take_limits(case, &mut condition, propositions);
            Branch::new(condition, join(true, [fair_rest.clone(), rest]), propositions)
        };
        let branches = violations(Horizon::Endless).flat_map(cases).map(branch).collect();
        let finite = (finite != Const(false)).then(|| Branch::new(Condition::default(), finite, propositions));
        let fair = (fair_rest != Const(true)).then(|| Branch::new(fairness.clone(), fair_rest, propositions));
        let alphabet = Alphabet::new(std::mem::take(propositions), temporal);
        Some(Self { temporal, alphabet, fairness, fair, branches, finite })
    }
}

/// Adds the conjuncts that are limits to the condition, and returns the others.
fn take_limits(formula: Formula, condition: &mut Condition, propositions: &mut Propositions) -> Formula {
    let (limits, rest): (Vec<_>, Vec<_>) = operands(true, formula).into_iter().partition(is_limit);
    limits.iter().for_each(|limit| condition.add_limit(limit, propositions));
    join(true, rest)
}

impl Branch {
    fn new(mut condition: Condition, rest: Formula, propositions: &mut Propositions) -> Self {
        let tableau = Tableau::new(&rest, propositions);
        let shape = match rest {
            Const(true) => Shape::Trivial,
            Eventually(body) => trap(false, *body, propositions),
            rest => trap(true, rest, propositions),
        };
        if let Shape::Trap { not_q, .. } = &shape {
            condition.banned.add(not_q);
        }
        Self { condition, tableau, shape }
    }
}

fn trap(is_initial: bool, formula: Formula, propositions: &mut Propositions) -> Shape {
    let mut not_q = MarkSet::default();
    let mut at_entry = Vec::new();
    for part in operands(true, formula) {
        match part {
            Always(q) if is_proposition(&q) => not_q.add(&MarkSet::of(propositions.breach(&q))),
            _ if is_proposition(&part) && !has_steps(&part) => at_entry.push(part),
            _ => return Shape::General,
        }
    }
    let not_p = (!at_entry.is_empty()).then(|| propositions.breach(&join(true, at_entry)));
    Shape::Trap { is_initial, not_p, not_q }
}
