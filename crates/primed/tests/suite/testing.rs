//! `primed test`

use std::fs;

use crate::cli::{Output, Project};

/// Tests one configuration of `Counter`, which deadlocks in its fourth state.
fn tested(config: &str) -> Output {
    let project = Project::new();
    project.write("Counter.cfg", format!("{config}\nINIT Init NEXT Next\n"));
    project.run("test Counter.cfg")
}

#[test]
fn each_expectation_is_met_or_missed() {
    for (checks, met, missed) in [
        ("", "deadlocks", "passes"),
        ("", "exits with 11", "fails an assertion"),
        ("INVARIANT Small", "violates Small", "violates Other"),
        ("CHECK_DEADLOCK FALSE", "passes", "deadlocks"),
        ("CHECK_DEADLOCK FALSE", "4 distinct states", "5 distinct states"),
        ("CHECK_DEADLOCK FALSE", "4 states generated; depth 4", "4 states generated; depth 3"),
        ("", "deadlocks; 4 distinct states", "4 distinct states"),
        ("INVARIANT Unknown", "exits with 151", "violates Unknown"),
    ] {
        let statuses = [met, missed].map(|expectation| tested(&format!("\\* expect: {expectation}\n{checks}")).status);
        assert_eq!(statuses, [0, 2], "{met}, {missed}");
    }
    assert!(tested(r"\* expect: passes").stdout.starts_with("FAILED  Counter.cfg: expected `passes`, got `deadlocks`"));
    assert_eq!(tested("\u{feff}(* Expect:\tdeadlocks *)\r\n\\* expect it to be quick\r").status, 0);
}

#[test]
fn nothing_passes_silently() {
    for (config, reason) in [
        ("", "it has no expectation"),
        (r"\* expect: dedlocks", "line 1: `dedlocks` is not an expectation"),
        (r"\* expect:", "line 1: `` is not an expectation"),
        ("\\* expect: deadlocks\n\\* expcet: depth 9", "line 2: an expectation starts with `expect:`"),
        ("\\* expect: deadlocks\n\\* expect depth 9", "line 2: an expectation starts with `expect:`"),
    ] {
        let output = tested(config);
        assert!(output.status == 2 && output.stdout.contains(reason), "{output:?}");
    }
    let project = Project::new();
    project.write("empty/notes.txt", "");
    assert_eq!(["test empty", "test missing"].map(|command| project.run(command).status), [1, 1]);
}

#[test]
fn a_folder_is_summed_up_and_written_as_junit() {
    let project = Project::new();
    project.write("Counter.cfg", "\\* expect: violates <b>&\u{1}\nINIT Init NEXT Next");
    project.write("Small.cfg", "\\* module: Counter\n\\* expect: violates Small\nINIT Init NEXT Next INVARIANT Small");
    project.write("deep/Orphan.cfg", r"\* expect: passes");
    let output = project.run("test --junit out.xml");
    assert!(output.status == 2 && output.stdout.ends_with("\n1 as expected, 2 not.\n"), "{output:?}");
    let xml = fs::read_to_string(project.0.path().join("out.xml")).unwrap();
    for part in [r#"tests="3""#, r#"failures="1""#, r#"errors="1""#, "violates &lt;b&gt;&amp;`"] {
        assert!(xml.contains(part), "{xml}");
    }
}

#[test]
fn a_model_without_end_is_stopped_at_the_time_limit() {
    let project = Project::new();
    project.write("Up.tla", crate::harness::module("Up", "VARIABLE n  Init == n = 0  Next == n' = n + 1"));
    project.write("Up.cfg", "\\* expect: passes\nINIT Init NEXT Next");
    let output = project.run("test Up.tla --time-limit 0.01");
    assert!(output.status == 2 && output.stdout.contains("The time limit was reached"), "{output:?}");
}
