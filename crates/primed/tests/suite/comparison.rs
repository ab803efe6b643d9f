//! `primed compare`, with a script in place of TLC.

use crate::cli::{Output, Project};

/// For `Counter` under `Small.cfg`.
const ANSWER: &str = "TLC2 Version 2.20
Running breadth-first search Model-Checking with 1 worker on 64 cores
Error: Invariant Small is violated.
Error: The behavior up to this point is:
State 1: <Initial predicate>
n = 0

State 2: <Next line 5, col 9 to line 6, col 21 of module Counter>
n = 1

State 3: <Next line 5, col 9 to line 6, col 21 of module Counter>
n = 2

3 states generated, 3 distinct states found, 0 states left on queue.
The depth of the complete state graph search is 3.
Finished in 01s at (2020-02-02 02:02:02)
";

fn compared(saved: &str) -> Output {
    let project = Project::new();
    project.write("tlc.out", saved);
    project.run("compare Counter --config Small --saved tlc.out")
}

#[test]
fn each_difference_is_named() {
    assert_eq!(compared(ANSWER).status, 0);
    assert_eq!(compared(&ANSWER.replace('\n', "\r\n")).status, 0);
    for (old, new, aspect) in [
        ("Invariant Small is violated", "Deadlock reached", "verdict"),
        ("3 distinct", "2 distinct", "counts"),
        ("search is 3", "search is 4", "depth"),
        ("n = 1", "n = 5", "state 2"),
        ("n = 2\n", "n = 2\n\nState 4: Stuttering\n", "trace length"),
    ] {
        let output = compared(&ANSWER.replace(old, new));
        assert!(output.status == 2 && output.stdout.contains(&format!("DIFFERENT {aspect}:")), "{output:?}");
    }
}

#[test]
fn only_a_finished_run_of_tlc_is_compared() {
    let own = ANSWER.replace("TLC2 Version", "primed");
    for saved in ["", "Error: Unable to access jarfile", &ANSWER[..ANSWER.find("State 2").unwrap()], &own] {
        assert_eq!(compared(saved).status, 1, "{saved}");
    }
}

#[test]
fn another_loop_is_no_difference() {
    let project = Project::new();
    let body = "VARIABLE n  Spec == n = 0 /\\ [][n' = (n + 1) % 3]_n  Ends == <>(n = 2)";
    project.write("Ring.tla", crate::harness::module("Ring", body));
    project.write("Ring.cfg", "SPECIFICATION Spec PROPERTY Ends");
    let answer = ANSWER.replace("Invariant Small is", "Temporal property Ends was");
    for (generated, status) in [("4 states generated", 0), ("5 states generated", 2)] {
        project.write("tlc.out", answer.replace("3 states generated", generated));
        assert_eq!(project.run("compare Ring --saved tlc.out").status, status);
    }
}

#[cfg(unix)]
#[test]
fn a_command_runs_on_a_copy_that_is_removed() {
    let project = Project::new();
    project.write("tlc.out", ANSWER);
    project.write("tmp/keep", "");
    project.write("my tlc.sh", r#"for spec; do :; done; cp "$spec" "$spec.litter" && cat tlc.out; exit "$1""#);
    let entries = |folder| std::fs::read_dir(project.0.path().join(folder)).unwrap().count();
    let before = [".", "tmp"].map(entries);
    for (tlc, status) in [("sh 'my tlc.sh' 12", 0), ("sh 'my tlc.sh' 0", 2), ("./missing", 1), ("sh 'my", 1)] {
        let mut command = project.command("compare Counter --config Small --tlc");
        let output = crate::cli::output(command.arg(tlc).env("TMPDIR", project.0.path().join("tmp")));
        assert_eq!(output.status, status, "{output:?}");
    }
    assert_eq!([".", "tmp"].map(entries), before);
}
