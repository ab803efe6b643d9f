//! Simulation, depth-first search, going on after a violation, coverage and dumps.

use std::fs;
use std::ops::ControlFlow;
use std::process::Command;
use std::time::Duration;

use primed::{Check, Counts, DotOptions, Dump, Reporter, Simulation, Strategy};
use tempfile::TempDir;

use crate::harness::{Outcome, model, module, run};

const CLIMB: &str = r#"VARIABLES x, y
Init == x \in {0, 1} /\ y = "a\"b&"
Up(n) == x < 3 /\ x' = x + n /\ (y = y \/ TRUE) /\ UNCHANGED y
Never == x > 10 /\ UNCHANGED <<x, y>>
Next == \/ \E n \in 1..2 : Up(n)
        \/ Never
        \/ x >= 3 /\ x' = 0 /\ y' = y
Low == x < 4
Even == x # 1 /\ x # 3
NotThree == x # 3
Rises == [][x' > x]_x"#;

const DRIFT: &str = r"VARIABLES x, seen
Init == x = 0 /\ seen = {}
Move(n) == x % 7 # n /\ \E d \in 1..3 : x' = (x * 5 + n + d) % 1009 /\ seen' = seen \cup {x}
Next == \E n \in 0..5 : Move(n)
Rare == ~({17, 400} \subseteq seen /\ x % 5 = 0)";

const RING: &str = r"VARIABLE x
Next == x' = (x + 1) % 3
Unfair == x = 0 /\ [][Next]_x
Fair == Unfair /\ WF_x(Next)
Returns == []<>(x = 0)
Settles == <>[](x = 0)";

fn with(strategy: Strategy, body: &str, config: &str) -> Check {
    let start = if config.starts_with("SPEC") { "" } else { "INIT Init NEXT Next" };
    let mut check = model(body, &format!("{start} {config}"));
    check.options.modes.strategy = strategy;
    check
}

fn simulation(seed: u64, count: u64, depth: u64) -> Strategy {
    Strategy::Simulation(Simulation { seed, first: 0, count, depth })
}

fn status(outcome: &Outcome) -> u8 {
    outcome.report.status.code()
}

fn lines<'a>(text: &'a str, start: &str) -> Vec<&'a str> {
    text.lines().filter(|line| line.starts_with(start)).collect()
}

#[test]
fn coverage_counts_the_instances_of_an_action_together() {
    let mut check = with(Strategy::BreadthFirst, CLIMB, "CONSTRAINT Low");
    check.options.modes.coverage = Some(Duration::from_secs(60));
    assert_eq!(
        lines(&run(&check).stdout, "<"),
        [
            "<Init line 4, col 1 to line 4, col 4 of module Test>: 2:2",
            "<Up line 5, col 1 to line 5, col 5 of module Test>: 2:12",
            "<Never line 6, col 1 to line 6, col 5 of module Test>: 0:0",
            "<Next line 7, col 1 to line 7, col 4 of module Test (9 12 9 37)>: 0:1",
        ]
    );
}

#[test]
fn a_run_that_goes_on_after_violations_fails_unless_it_is_as_tlc() {
    for strategy in [Strategy::BreadthFirst, Strategy::DepthFirst] {
        let mut check = with(strategy, CLIMB, "INVARIANT NotThree PROPERTY Rises");
        check.options.modes.continues = true;
        let outcome = run(&check);
        assert_eq!((status(&outcome), outcome.report.counts.distinct, outcome.report.trace.len()), (12, 5, 2));
        assert_eq!(lines(&outcome.stdout, "Error: Invariant NotThree").len(), 1);
        assert_eq!(lines(&outcome.stdout, "Error: Action property").len(), 2);
        assert!(!outcome.stdout.contains("No error"));
        check.options.as_tlc = true;
        assert_eq!(status(&run(&check)), 0);
    }
}

#[test]
fn a_seed_gives_one_violation_at_any_worker_count() {
    let [first, second] = [1, 2].map(|seed| run(&with(simulation(seed, 100_000, 40), DRIFT, "INVARIANT Rare")));
    assert_eq!([status(&first), status(&second)], [12, 12]);
    assert!(first.report.counts.generated.max(second.report.counts.generated) > 10_000, "threads took part");
    assert_ne!(first.report.trace, second.report.trace);
    assert!(first.stdout.contains("State 1: <Init line 4,") && first.stdout.contains("using seed 1 and aril 0"));
}

#[test]
fn a_step_generates_the_successors_of_one_action() {
    let outcome = run(&with(simulation(3, 200, 10), DRIFT, ""));
    assert_eq!((status(&outcome), outcome.report.counts.generated), (0, 1 + 200 * 10 * 3));
}

#[test]
fn a_new_store_changes_nothing() {
    let mut check = with(simulation(1, 100_000, 40), DRIFT, "INVARIANT Rare");
    check.options.modes.coverage = Some(Duration::ZERO);
    let expected = run(&check).stdout;
    check.options.modes.simulation_store = 1 << 17;
    assert_eq!(run(&check).stdout, expected);
}

#[test]
fn a_simulation_makes_every_kind_of_check() {
    let statuses = ["INVARIANT Even", "INVARIANT Low CONSTRAINT Low", "PROPERTY Rises", "CONSTRAINT Low"]
        .map(|config| status(&run(&with(simulation(1, 50, 20), CLIMB, config))));
    assert_eq!(statuses, [12, 12, 13, 0]);
    let stuck = "VARIABLE x\nInit == x = 0\nNext == x < 2 /\\ x' = x + 1\nNone == FALSE /\\ x = 0";
    assert_eq!(status(&run(&with(simulation(1, 1, 9), stuck, ""))), 11);
    assert_eq!(status(&run(&with(simulation(1, 1, 9), stuck, "CONSTRAINT None"))), 75);
}

#[test]
fn a_simulation_finds_only_fair_lassos() {
    let outcome = |depth, config| run(&with(simulation(1, 2, depth), RING, config));
    assert_eq!(status(&outcome(10, "SPECIFICATION Fair PROPERTY Returns")), 0);
    assert_eq!(status(&outcome(2, "SPECIFICATION Fair PROPERTY Settles")), 0);
    let cycle = outcome(3, "SPECIFICATION Fair PROPERTY Settles");
    assert_eq!((status(&cycle), cycle.report.trace.len(), cycle.report.loop_to), (13, 3, Some(0)));
    assert!(outcome(10, "SPECIFICATION Unfair PROPERTY Returns").stdout.contains("State 3: Stuttering"));
}

#[test]
fn an_endless_behaviour_can_be_stopped() {
    struct Impatient;
    impl Reporter for Impatient {
        fn progress(&mut self, _: &Counts) -> ControlFlow<String> {
            ControlFlow::Break("enough.".into())
        }
    }
    let check = with(simulation(1, u64::MAX, u64::MAX), "VARIABLE x\nInit == x = 0\nNext == x' = x", "");
    assert_eq!(check.run_with(&mut Impatient).status.code(), 152);
}

#[test]
fn depth_first_order_follows_the_newest_state() {
    let tree = "VARIABLE s\nInit == s = <<>>\nNext == \\E b \\in 0..1 : s' = Append(s, b)\nShort == Len(s) < 40";
    let report = run(&with(Strategy::DepthFirst, tree, "INVARIANT Short")).report;
    assert_eq!((report.status.code(), report.trace.len(), report.counts.distinct), (12, 41, 80));
}

#[test]
fn deepening_finds_all_states_or_says_that_it_may_not_have() {
    let grid = r"VARIABLE x
Init == x = 0
Next == \E d \in {1, 7, 30} : x' = (x + d) % 101
Avoids == x # 50";
    let [whole, shortest] =
        ["", "INVARIANT Avoids"].map(|config| run(&with(Strategy::BreadthFirst, grid, config)).report);
    let deepen = |last_level, config| run(&with(Strategy::Deepening { last_level }, grid, config)).report;
    let deep = deepen(whole.counts.depth + 1, "");
    assert_eq!((deep.status.code(), deep.counts.distinct, deep.counts.depth), (0, 101, whole.counts.depth));
    assert_eq!(deepen(whole.counts.depth - 1, "").status.code(), 152);
    assert_eq!(deepen(100, "INVARIANT Avoids").trace.len(), shortest.trace.len());
}

#[test]
fn depth_first_search_does_not_skip_liveness() {
    let outcome = run(&with(Strategy::DepthFirst, RING, "SPECIFICATION Fair PROPERTY Settles"));
    assert!(status(&outcome) == 13 && outcome.stderr.contains("breadth first"));
}

#[test]
fn dumps_hold_each_state_and_keep_text_as_text() {
    let folder = TempDir::new().unwrap();
    let dumped = |dot| {
        let (mut check, path) = (with(Strategy::BreadthFirst, CLIMB, "CONSTRAINT Low"), folder.path().join("out"));
        check.options.modes.dump = Some(Dump { path: path.clone(), dot, snapshot: None });
        assert_eq!(check.run().status.code(), 0);
        fs::read_to_string(path).unwrap()
    };
    let state = |x| format!("State {}:\n/\\ x = {x}\n/\\ y = \"a\\\"b&\"\n\n", x + 1);
    assert_eq!(dumped(None), (0..4).map(state).collect::<String>());

    let options = DotOptions { labels_actions: true, is_strict: true, ..DotOptions::default() };
    let graph = dumped(Some(options));
    assert!(graph.contains(r#"[label="/\\ x = 0\n/\\ y = \"a\\\"b&amp;\"",style = filled]"#), "{graph}");
    assert_eq!([" -> ", "Up(2)", "x = 4", "rank ="].map(|text| graph.matches(text).count()), [6, 2, 0, 2]);
    let graph = dumped(Some(DotOptions { shows_refused: true, ..options }));
    assert_eq!([" -> ", "lightyellow"].map(|text| graph.matches(text).count()), [7, 1]);
}

#[test]
fn flags_are_spelled_as_tlc_spells_them() {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("Test.tla"), module("Test", CLIMB)).unwrap();
    fs::write(folder.path().join("Test.cfg"), "INIT Init NEXT Next").unwrap();
    let primed = |arguments: &str| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_primed"));
        let output = command.args(arguments.split(' ')).current_dir(&folder).output().unwrap();
        (output.status.code().unwrap(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
    };
    for (arguments, status, text) in [
        ("-simulate num=2,file=runs/t,stats=full -seed -5 -aril 3 -depth 4 Test", 0, "seed -5 and aril 3"),
        ("-generate num=1 Test", 0, "Running Random Simulation"),
        ("-simulate Test -deadlock -config Missing", 255, "Running Random Simulation"),
        ("-simulate num=none Test", 1, "`num` must be"),
        ("-dfid 9 -continue -coverage 1 Test", 0, "Starting level 2"),
        ("-dump states Test", 0, "No error"),
        ("-dump dot,colorize,snapshot graph Test", 0, "No error"),
        ("-dump class,Writer Test", 1, "Java class"),
        ("-dump Test.tla/states Test", 255, "Cannot write"),
    ] {
        let (code, output) = primed(arguments);
        assert!(code == status && output.contains(text), "{arguments}: {code}\n{output}");
    }
    let read = |name| fs::read_to_string(folder.path().join(name)).unwrap();
    assert!(read("runs/t_0_4").contains("STATE_5 ==") && read("states.dump").contains("State 5:"));
    assert_eq!(read("graph.dot"), read("graph_snapshot.dot"));
}

#[test]
fn a_simulation_checks_a_state_again_at_a_later_level() {
    let body = "VARIABLE x\nInit == x = 0\nNext == x' = 1 - x\nEarly == TLCGet(\"level\") < 6";
    let report = run(&with(simulation(1, 1, 10), body, "INVARIANT Early")).report;
    assert_eq!((report.status.code(), report.trace.len()), (12, 6));
}
