//! Compares the search with a naive one, on random graphs.

mod graph;
mod reference;
pub mod shelves;

use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::atomic::Ordering::SeqCst;
use std::time::Duration;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use self::graph::Graph;
use self::shelves::{search_with, travel};
use crate::pace::Tuning;
use crate::{Counts, Event, Fault, Observer, Options, Outcome, Stage, Verdict, search};

impl Observer for Vec<Event> {
    fn event(&mut self, event: Event) {
        self.push(event);
    }
}

fn options(workers: usize) -> Options {
    Options { workers, counts_by_action: true, ..Options::default() }
}

/// Shares every batch of two states or more.
fn eager() -> Tuning {
    Tuning { warm_up: Duration::ZERO, wide_batch: 2, ..Tuning::default() }
}

/// One in how many; 0 is never.
fn rarity() -> impl Strategy<Value = u64> {
    prop_oneof![3 => Just(0), 1 => 2..40u64, 2 => 40..3000u64]
}

prop_compose! {
    fn graphs()(
        seed: u64,
        (states, initial, degree) in (1..1500u32, prop_oneof![0..4u32, 0..200u32], prop_oneof![4 => 1..8u32, 1 => 30..70u32]),
        (width, view) in (prop_oneof![1 => Just(0), 9 => 1..40usize], prop_oneof![3 => Just(1), 1 => 2..4u32]),
        (refusals, dead_ends, violations, errors, disorders) in (rarity(), rarity(), rarity(), rarity(), rarity()),
        (checks_steps, has_effects) in (any::<bool>(), prop::bool::weighted(0.2)),
    ) -> Graph {
        let states = if width == 0 { 1 } else { states };
        Graph {
            seed, states, initial, degree, width, view, refusals, dead_ends, violations, errors, disorders,
            checks_steps, has_effects, ..Graph::default()
        }
    }
}

prop_compose! {
    fn tunings()(
        (least_batch, batch_yield, most_chunk) in (1..100usize, 1..2000u64, 1..20usize),
        (initial_chunk, burst, wide_batch) in (1..20u64, prop_oneof![1..10u64, Just(1000)], 2..20usize),
    ) -> Tuning {
        Tuning { least_batch, batch_yield, most_chunk, initial_chunk, burst, wide_batch, ..eager() }
    }
}

proptest! {
    #![proptest_config(Config { cases: 600, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_worker_count_matches_the_naive_search(graph in graphs(), tuning in tunings(), check_deadlock: bool) {
        let mut expected_events = Vec::new();
        let expected = reference::search(&graph, check_deadlock, &mut expected_events);
        let expected_log = graph.take_log();
        for workers in [1, 4] {
            let mut events = Vec::new();
            let outcome = search_with(&graph, &Options { check_deadlock, ..options(workers) }, tuning, &mut events);
            prop_assert_eq!(&outcome, &expected);
            prop_assert_eq!(&events, &expected_events);
            // A replay's evaluations follow those of the search.
            prop_assert!(graph.take_log().starts_with(&expected_log));
        }
    }

    #[test]
    fn neither_a_small_budget_nor_a_pause_changes_the_outcome(graph in graphs(), tuning in tunings(), check_deadlock: bool, seed: u64) {
        let mut expected_events = Vec::new();
        let expected = reference::search(&graph, check_deadlock, &mut expected_events);
        let journey = travel(&graph, &Options { check_deadlock, ..options(1) }, tuning, seed, None);
        prop_assert_eq!(&journey.outcome, &expected);
        prop_assert_eq!(&journey.events, &expected_events);
    }

    #[test]
    fn a_shelf_that_fails_leaves_the_search_incomplete(graph in graphs(), tuning in tunings(), seed: u64, lifetime in 0..200u64) {
        let journey = travel(&graph, &options(1), tuning, seed, Some(lifetime));
        match journey.shortage {
            Some(_) => prop_assert_eq!(journey.outcome.verdict, Verdict::Incomplete),
            None => prop_assert_eq!(journey.outcome, reference::search(&graph, false, &mut Vec::new())),
        }
    }
}

#[test]
fn a_graph_that_needs_large_tables_matches_the_naive_search() {
    let graph = Graph { states: 150_000, initial: 3000, ..Graph::default() };
    let expected = reference::search(&graph, false, &mut Vec::new());
    assert!(expected.counts.distinct > 100_000);
    for workers in [1, 3] {
        assert_eq!(search(&graph, &options(workers), &mut ()), expected);
        assert_eq!(travel(&graph, &options(1), Tuning::default(), workers as u64, None).outcome, expected);
    }
}

#[test]
fn a_small_search_makes_one_worker_and_a_large_one_keeps_one_a_thread() {
    let small = Graph { states: 300, ..Graph::default() };
    search(&small, &options(8), &mut ());
    assert_eq!((small.workers.load(SeqCst), small.concurrent_phases.load(SeqCst)), (1, 0));

    let large = Graph { states: 50_000, ..Graph::default() };
    search(&large, &options(3), &mut ());
    assert!(large.workers.load(SeqCst) <= 3 && large.concurrent_phases.load(SeqCst) > 0);
}

#[test]
fn endless_expansions_stop_at_a_violation() {
    let stage = |graph| match search_with(&graph, &options(2), Tuning { burst: 1000, ..eager() }, &mut ()).verdict {
        Verdict::Failed(failure) => match failure.fault {
            Fault::Violation { stage, .. } => stage,
            fault => panic!("{fault:?}"),
        },
        verdict => panic!("{verdict:?}"),
    };
    let huge = || Graph { states: u32::MAX, violations: 20_000, ..Graph::default() };
    assert_eq!(stage(Graph { initial: 2, degree: u32::MAX, ..huge() }), Stage::Invariant);
    assert!(matches!(stage(Graph { initial: u32::MAX, ..huge() }), Stage::InitialInvariant | Stage::InitialProperty));
}

#[test]
fn an_observer_can_stop_the_search() {
    struct Impatient;
    impl Observer for Impatient {
        fn progress(&mut self, counts: &Counts) -> ControlFlow<()> {
            if counts.distinct > 5000 { Break(()) } else { Continue(()) }
        }
    }
    for initial in [1, u32::MAX] {
        let graph = Graph { states: u32::MAX, initial, ..Graph::default() };
        let Outcome { verdict, counts, .. } = search(&graph, &options(2), &mut Impatient);
        assert_eq!(verdict, Verdict::Incomplete);
        assert!(counts.distinct > 5000 && counts.queued > 0);
    }
}

#[test]
#[should_panic(expected = "a helper's worker broke")]
fn a_panic_on_another_thread_ends_the_search() {
    let graph = Graph { states: u32::MAX, panics_on_helpers: true, ..Graph::default() };
    search_with(&graph, &options(4), eager(), &mut ());
}
