//! Compares the checker with the naive procedure, on random graphs and formulas.

use std::time::Duration;

use fastrand::Rng;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::naive::{Paths, finitely, is_satisfiable, temporal_parts};
use super::toy::{Toy, always, eventually, leads_to, not, strong, weak};
use crate::Formula::{self, And, Const, Or, State, Step};
use crate::pace::Tuning;
use crate::tests::shelves::{search_with, travel};
use crate::{Counts, Ending, Failure, Fault, Options, Schedule, Verdict};

/// Spread over both words of a toy's atoms.
const ATOMS: [u32; 4] = [0, 5, 63, 70];
const MOST_TEMPORAL_PARTS: usize = 9;

fn atom(rng: &mut Rng) -> u32 {
    ATOMS[rng.usize(..ATOMS.len())]
}

fn proposition(rng: &mut Rng) -> Formula {
    match rng.u8(..24) {
        0 => Const(rng.bool()),
        1..=3 => not(proposition(rng)),
        4..=5 => And(vec![proposition(rng), proposition(rng)]),
        6..=7 => Or(vec![proposition(rng), proposition(rng)]),
        8..=10 => Step(atom(rng)),
        _ => State(atom(rng)),
    }
}

fn formula(rng: &mut Rng, depth: u32) -> Formula {
    let part = |rng: &mut Rng| if depth == 0 || rng.u8(..3) == 0 { proposition(rng) } else { formula(rng, depth - 1) };
    match rng.u8(..12) {
        0 => not(part(rng)),
        1 => And((0..rng.u8(..4)).map(|_| part(rng)).collect()),
        2 | 3 => Or((0..rng.u8(..4)).map(|_| part(rng)).collect()),
        4 | 5 => always(part(rng)),
        6 => eventually(part(rng)),
        7 => always(eventually(part(rng))),
        8 => eventually(always(part(rng))),
        9 => strong(proposition(rng), proposition(rng)),
        _ => leads_to(part(rng), part(rng)),
    }
}

fn fairness(rng: &mut Rng) -> Formula {
    match rng.u8(..8) {
        0..=2 => weak(State(atom(rng)), Step(atom(rng))),
        3..=4 => strong(State(atom(rng)), Step(atom(rng))),
        5 => Or(vec![eventually(always(proposition(rng))), eventually(always(proposition(rng)))]),
        _ => formula(rng, 1),
    }
}

fn violation(toy: &Toy, property: &Formula) -> Formula {
    And(toy.temporal.fairness.iter().cloned().chain([not(property.clone())]).collect())
}

fn toy(rng: &mut Rng) -> Toy {
    let size = rng.u32(1..9);
    let states = |rng: &mut Rng, least| (0..rng.u8(least..4)).map(|_| rng.u32(..size)).collect::<Vec<_>>();
    let next: Vec<_> = (0..size).map(|_| states(rng, 0)).collect();
    let state_atoms: Vec<_> = (0..size).map(|_| rng.u128(..)).collect();
    let step_atoms: Vec<_> = (0..size * size).map(|_| rng.u128(..)).collect();
    // Mostly, step atoms are like `<<A>>_v`.
    let at_rest = if rng.u8(..4) == 0 { u128::MAX } else { 0 };
    let refused = rng.u32(..4 * size);
    let mut toy = Toy {
        initial: states(rng, 1),
        is_admitted: Box::new(move |state| state != refused),
        state_atoms: Box::new(move |state| Some(state_atoms[state as usize])),
        step_atoms: Box::new(move |from, to| {
            step_atoms[(from * size + to) as usize] & if from == to { at_rest } else { u128::MAX }
        }),
        has_effects: rng.u8(..8) == 0,
        ..Toy::new(move |state| next[state as usize].clone(), Vec::new(), Vec::new())
    };
    let is_small = |formula: Formula| {
        let mut parts = Vec::new();
        temporal_parts(&formula, &mut parts);
        parts.len() <= MOST_TEMPORAL_PARTS
    };
    while toy.temporal.properties.is_empty() {
        toy.temporal.fairness = (0..rng.u8(..4)).map(|_| fairness(rng)).collect();
        // Lack of progress would hide most other ways to fail.
        toy.temporal.fairness.extend(rng.bool().then(|| always(eventually(Step(atom(rng))))));
        let properties = (0..rng.u8(1..5)).map(|_| (crate::CheckId(rng.u32(..3)), formula(rng, 2)));
        toy.temporal.properties = properties.filter(|(_, property)| is_small(violation(&toy, property))).collect();
    }
    toy
}

/// The admitted states in search order, and the counts after each is expanded.
fn explore(toy: &Toy) -> (Vec<u32>, Vec<Counts>) {
    let (mut order, mut levels, mut counts, mut generated) = (Vec::new(), Vec::<u32>::new(), Vec::new(), 0);
    for expanded in 0.. {
        let (level, successors) = match expanded {
            0 => (0, toy.initial.clone()),
            _ if expanded > order.len() => break,
            _ => (levels[expanded - 1], (toy.next)(order[expanded - 1])),
        };
        for state in successors {
            generated += 1;
            if (toy.is_admitted)(state) && !order.contains(&state) {
                order.push(state);
                levels.push(level + 1);
            }
        }
        let (distinct, depth) = (order.len() as u64, levels.last().copied().unwrap_or(1));
        counts.push(Counts { generated, distinct, queued: distinct - expanded as u64, depth });
    }
    (order, counts.split_off(1))
}

fn paths_among(toy: &Toy, states: &[u32]) -> Paths {
    let positions = || 0..states.len();
    let is_step = |&(from, to): &(usize, usize)| from == to || (toy.next)(states[from]).contains(&states[to]);
    Paths {
        states: states.to_vec(),
        initial: positions().filter(|&position| toy.initial.contains(&states[position])).collect(),
        steps: positions().flat_map(|from| positions().map(move |to| (from, to))).filter(is_step).collect(),
    }
}

/// Asserts that the trace is a behaviour, is fair, and violates just the properties that it is said to.
fn audit(toy: &Toy, failure: &Failure<u32, u32>) -> Ending {
    let Fault::Temporal { checks, ending } = &failure.fault else { panic!("{failure:?}") };
    let steps = &failure.trace.steps;
    let states: Vec<_> = steps.iter().map(|step| step.state[0]).collect();
    let last = states.len() - 1;
    let (back_to, back) = if let Ending::Back { step, action } = *ending { (step, Some(action)) } else { (last, None) };
    let moves: Vec<_> = (0..last).map(|from| (from, from + 1)).chain([(last, back_to)]).collect();
    assert!(toy.initial.contains(&states[0]) && states.iter().all(|&state| (toy.is_admitted)(state)));
    for (&(from, to), action) in moves.iter().zip(steps[1..].iter().map(|step| step.action).chain([back])) {
        assert_eq!(action.map_or(states[from], |action| (toy.next)(states[from])[action.0 as usize]), states[to]);
    }
    let lasso = Paths { states, initial: vec![0], steps: moves };
    let is_violated = |(_, property): &&(_, Formula)| is_satisfiable(toy, &lasso, &violation(toy, property));
    let violated: Vec<_> = toy.temporal.properties.iter().filter(is_violated).map(|(check, _)| *check).collect();
    assert!(!checks.is_empty() && checks.iter().all(|check| violated.contains(check)));
    assert!(violated.iter().all(|check| checks.iter().filter(|other| *other == check).count() == 1));
    *ending
}

fn compare(seed: u64) {
    let rng = &mut Rng::with_seed(seed);
    let toy = toy(rng);
    let violations: Vec<_> = toy.temporal.properties.iter().map(|(_, property)| violation(&toy, property)).collect();
    let (order, counts) = explore(&toy);
    let is_refuted = |last: &usize| {
        let paths = paths_among(&toy, &order[..=*last]);
        violations.iter().any(|violation| is_satisfiable(&toy, &paths, &finitely(violation, true)))
    };
    let refuted_at = (0..order.len()).find(is_refuted);
    let is_violated = violations.iter().any(|violation| is_satisfiable(&toy, &paths_among(&toy, &order), violation));

    let tuning = Tuning {
        least_batch: rng.usize(1..6),
        most_chunk: rng.usize(1..3),
        initial_chunk: rng.u64(1..3),
        burst: if rng.u8(..4) == 0 { 2 } else { 1000 },
        warm_up: Duration::ZERO,
        wide_batch: 2,
        first_temporal_check: rng.u64(1..4),
        ..Tuning::default()
    };
    for liveness in [Schedule::Periodic, Schedule::Final, Schedule::Off] {
        let run = |workers| {
            let mut events = Vec::new();
            (search_with(&toy, &Options { workers, liveness, ..Options::default() }, tuning, &mut events), events)
        };
        let alone = run(1);
        assert_eq!(alone, run(4));
        let journey = travel(&toy, &Options { liveness, ..Options::default() }, tuning, seed, None);
        assert_eq!((&journey.outcome, &journey.events), (&alone.0, &alone.1));
        let ending = if let Verdict::Failed(failure) = &alone.0.verdict { Some(audit(&toy, failure)) } else { None };
        assert_eq!(ending.is_some(), if liveness == Schedule::Off { refuted_at.is_some() } else { is_violated });
        let is_finite = ending.is_some_and(Ending::is_finite);
        if is_finite || liveness != Schedule::Periodic {
            assert_eq!(is_finite.then_some(alone.0.counts), refuted_at.map(|last| counts[last]));
        }
    }
}

proptest! {
    #![proptest_config(Config {
        rng_seed: RngSeed::Fixed(1), failure_persistence: None, max_shrink_iters: 0, ..Config::default()
    })]

    /// `PROPTEST_CASES` sets how many rounds.
    #[test]
    fn any_worker_count_agrees_with_the_naive_procedure(seeds: [u64; 4]) {
        seeds.into_iter().for_each(compare);
    }
}
