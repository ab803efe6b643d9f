mod naive;
mod random;
mod toy;

use self::toy::{Toy, always, eventually, leads_to, not, strong, weak};
use crate::Formula::{self, And, Const, Or, State, Step};
use crate::{ActionId, CheckId, Ending, Event, Fault, Options, Outcome, Stage, Verdict, search};

fn run(toy: &Toy, events: &mut Vec<Event>) -> Outcome<u32, u32> {
    search(toy, &Options { workers: 3, ..Options::default() }, events)
}

fn failure(toy: &Toy) -> Option<(Fault<u32>, Vec<u32>)> {
    let Verdict::Failed(failure) = run(toy, &mut Vec::new()).verdict else { return None };
    Some((failure.fault, failure.trace.steps.iter().map(|step| step.state[0]).collect()))
}

fn violates(check: u32, ending: Ending) -> Fault<u32> {
    Fault::Temporal { checks: vec![CheckId(check)], ending }
}

fn back(step: usize, action: u32) -> Ending {
    Ending::Back { step, action: ActionId(action) }
}

fn keeps_moving() -> Vec<Formula> {
    vec![always(eventually(Step(0)))]
}

fn table(rows: &'static [&'static [u32]]) -> impl Fn(u32) -> Vec<u32> {
    |state| rows[state as usize].to_vec()
}

#[test]
fn a_lasso_takes_the_short_way_in_and_the_short_way_round() {
    let next = table(&[&[1, 3], &[2], &[3], &[4, 6], &[5], &[3], &[7, 3], &[]]);
    let toy = Toy::new(next, keeps_moving(), vec![leads_to(State(0), State(7))]);
    assert_eq!(failure(&toy), Some((violates(0, back(1, 1)), vec![0, 3, 6])));
}

#[test]
fn stuttering_is_preferred_to_a_nearer_cycle() {
    let toy = Toy::new(table(&[&[1], &[0, 2], &[]]), vec![weak(not(State(2)), Step(0))], vec![eventually(State(9))]);
    assert_eq!(failure(&toy), Some((violates(0, Ending::Stuttering), vec![0, 1, 2])));
}

#[test]
fn a_finite_counterexample_and_a_safety_fault_come_in_search_order() {
    let property = always(Or(vec![not(State(1)), always(not(State(3)))]));
    let toy = |unsafe_state| Toy {
        unsafe_state: Some(unsafe_state),
        ..Toy::new(table(&[&[1, 2], &[3], &[4], &[5], &[6], &[], &[]]), Vec::new(), vec![property.clone()])
    };
    assert_eq!(failure(&toy(6)), Some((violates(0, Ending::Finite), vec![0, 1, 3])));
    assert!(matches!(failure(&toy(5)), Some((Fault::Violation { stage: Stage::Invariant, .. }, _))));
}

#[test]
fn a_lasso_is_found_in_an_endless_graph() {
    let next = |state| if state == 1 { vec![0, 2, 3] } else { vec![2 * state + 1, 2 * state] };
    let mut events = Vec::new();
    let outcome = run(&Toy::new(next, keeps_moving(), vec![eventually(State(2))]), &mut events);
    assert!(matches!(outcome.verdict, Verdict::Failed(failure) if failure.fault == violates(0, back(0, 0))));
    let started = Event::TemporalCheckStarted { is_final: false, counts: outcome.counts };
    assert!(events.ends_with(&[started, Event::TemporalCheckDone]));
}

#[test]
fn a_very_long_cycle_needs_no_stack() {
    const LENGTH: u32 = 200_000;
    let toy = Toy::new(|state| vec![(state + 1) % LENGTH], keeps_moving(), vec![eventually(always(not(State(1))))]);
    assert_eq!(failure(&toy), Some((violates(0, back(0, 0)), (0..LENGTH).collect())));
}

/// State 0 is a free lock, and state `n` is process `n` holding it. Step atom `n` is a step to state `n`.
fn lock(count: u32, fair: impl Fn(u32) -> Formula) -> Toy {
    let processes = move || 1..=count;
    let fairness = processes().map(fair).chain([weak(not(State(0)), Step(0))]).collect();
    let properties = processes().map(|process| leads_to(State(0), State(process))).collect();
    Toy {
        step_atoms: Box::new(|from, to| u128::from(from != to) << to),
        ..Toy::new(move |state| if state == 0 { processes().collect() } else { vec![0] }, fairness, properties)
    }
}

#[test]
fn many_fair_processes_do_not_multiply() {
    assert_eq!(failure(&lock(99, |process| strong(State(0), Step(process)))), None);
    assert_eq!(failure(&lock(24, |process| leads_to(State(0), Step(process)))), None);
    let one_weak = lock(99, |process| if process == 70 { weak } else { strong }(State(0), Step(process)));
    let (fault, states) = failure(&one_weak).unwrap();
    assert_eq!((fault, states.len()), (violates(69, back(0, 0)), 2 * 98));
}

#[test]
fn a_monitor_follows_many_stages() {
    let in_turn = (1..=40).rev().fold(Const(true), |rest, state| eventually(And(vec![State(state), rest])));
    let toy = Toy::new(|state| vec![state + 1], Vec::new(), vec![not(in_turn)]);
    assert_eq!(failure(&toy), Some((violates(0, Ending::Finite), (0..=40).collect())));
}

#[test]
fn an_error_in_a_label_has_the_trace_to_its_state() {
    let toy = Toy {
        state_atoms: Box::new(|state| (state != 2).then_some(0)),
        ..Toy::new(|state| vec![state + 1], Vec::new(), vec![eventually(State(0))])
    };
    assert_eq!(failure(&toy), Some((Fault::Error { stage: Stage::Label, error: 2 }, vec![0, 1, 2])));
}

#[test]
fn a_lasso_that_plain_labels_do_not_confirm_is_an_internal_error() {
    let toy = Toy { mislabelled: 1, ..Toy::new(|_| Vec::new(), Vec::new(), vec![eventually(State(0))]) };
    assert_eq!(failure(&toy), Some((Fault::Unconfirmed, vec![0])));
}

#[test]
fn under_a_view_a_cycle_closes_on_a_fingerprint() {
    let toy = |next: fn(u32) -> Vec<u32>| Toy {
        view: Box::new(|state| state % 10),
        ..Toy::new(next, keeps_moving(), vec![eventually(State(9))])
    };
    assert_eq!(failure(&toy(|state| vec![state + 10])), Some((violates(0, back(0, 0)), vec![0])));
    // State 12 stands for state 2, but leads nowhere.
    let unsound = Toy {
        temporal: crate::Temporal {
            fairness: vec![eventually(State(1)), keeps_moving().remove(0)],
            ..toy(|_| vec![]).temporal
        },
        ..toy(|state| match state {
            0 => vec![2, 1],
            1 => vec![12],
            2 => vec![3],
            3 => vec![2],
            _ => vec![],
        })
    };
    assert_eq!(failure(&unsound), Some((violates(0, back(2, 0)), vec![0, 1, 2, 3])));
}

#[test]
fn a_tautology_is_one_by_its_constants_alone() {
    let is_tautology = |fairness, properties| Toy::new(|_| Vec::new(), fairness, properties).temporal.is_tautology();
    assert!(is_tautology(vec![], vec![And(vec![]), Or(vec![not(eventually(State(0))), Const(true)])]));
    assert!(is_tautology(vec![Or(vec![])], vec![eventually(State(0))]));
    assert!(!is_tautology(vec![], vec![Const(true), eventually(State(0))]));
    assert!(!is_tautology(vec![], vec![always(eventually(Const(true)))]));
    assert!(!is_tautology(vec![], vec![]));
}
