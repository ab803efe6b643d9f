//! Saving a trace, and replaying it.

use serde_json::{Value as Json, json};

use crate::cli::Project;
use crate::flags::{read, ring};

fn trace(stdout: &str) -> Vec<&str> {
    let starts = ["Error", "State", "Back", "/\\", "twice"];
    stdout.lines().filter(|line| starts.iter().any(|start| line.starts_with(start))).collect()
}

#[test]
fn a_replay_gives_the_same_failure() {
    let project = ring();
    for (config, format, status) in
        [("Safe", "tlc", 12), ("Safe", "json", 12), ("Live", "tlc", 13), ("Live", "JSON", 13), ("Alias", "tlc", 12)]
    {
        let saved = project.run(&format!("-config {config} -dumptrace {format} out/t Ring"));
        assert!(saved.stdout.contains("\n\"CounterExample written: out/t\"\n"));
        let replayed = project.run(&format!("-config {config} -fp 3 -LOADTRACE {format} out/t Ring"));
        assert_eq!((replayed.status, trace(&replayed.stdout)), (status, trace(&saved.stdout)), "{config} {format}");
    }
}

#[test]
fn a_replay_checks_only_the_trace_and_says_where_the_spec_leaves_it() {
    let project = ring();
    project.run("-config Safe -dumpTrace tlc t Ring");
    let unfinished = project.run("-config Live -loadTrace tlc t Ring");
    assert_eq!((unfinished.status, unfinished.stdout.contains("Only the steps of the loaded trace")), (0, true));

    project.write("Ring.tla", read(&project, "Ring.tla").replace("% 3", "% 2"));
    let fixed = project.run("-config Safe -loadTrace tlc t Ring");
    assert!(fixed.status == 152 && fixed.stdout.contains("no step from state 2"), "{fixed:?}");
}

#[test]
fn json_formats_show_a_lasso() {
    let project = ring();
    project.run("-config Live -dumpTrace json j -dumpTrace itf i Ring");
    let [tlc, itf] = ["j", "i"].map(|name| serde_json::from_str::<Json>(&read(&project, name)).unwrap());
    let back = &tlc["counterexample"]["action"][2];
    assert_eq!(back[1]["context"], json!({"p": "a"}));
    assert_eq!(back[2], json!([1, {"n": 0, "kinds": {"a": [["a\"b"], {"ok": true}]}}]));
    assert_eq!(json!([itf["loop"], itf["states"][1]["n"]]), json!([0, {"#bigint": "1"}]));
}

#[test]
fn saved_modules_can_be_checked() {
    let project = ring();
    project.write("Ring.tla", read(&project, "Ring.tla").replace("CONSTANT P", "CONSTANT P, a"));
    let constants = "CONSTANT P = {a} a = a INVARIANT Small";
    project.write("Safe.cfg", format!("{constants} SPECIFICATION Spec"));
    project.run("-config Safe -dumpTrace tlcTESpec T.tla -dumpTrace tlcaction A.tla Ring");
    project.write("T.cfg", format!("{constants} SPECIFICATION _spec"));
    project.write("A.cfg", format!("{constants} SPECIFICATION Spec ACTION_CONSTRAINT _actionConstraint"));
    assert_eq!((project.run("T").status, project.run("A").status), (12, 12));

    project.run("-config Small -dumpTrace tla C.tla -dumpTrace tlcplain P.tla -dumpTrace dot d Counter");
    assert_eq!((project.run("parse C").status, project.run("parse P").status), (0, 0));
    assert!(read(&project, "P.tla").contains("<<[n |-> 0], [n |-> 1], [n |-> 2]>>"));
    assert!(read(&project, "d").contains("2 -> 3 [label=\"Next\"]"));
}

#[test]
fn a_pass_writes_no_trace() {
    let project = ring();
    assert_eq!(project.run("-dumpTrace json t Ring").status, 0);
    assert!(!project.0.path().join("t").exists());
}

/// The files in `traces` stand for those that users have kept. A new version of a format gets a new file.
#[test]
fn kept_traces_are_still_written_and_still_load() {
    let project = ring();
    for (format, kept) in [
        ("tlc", include_str!("traces/lasso.v1.json")),
        ("json", include_str!("traces/lasso.tlc.json")),
        ("itf", include_str!("traces/lasso.itf.json")),
    ] {
        project.run(&format!("-config Live -dumpTrace {format} new Ring"));
        assert_eq!(read(&project, "new"), kept, "{format}");
        project.write("kept", kept);
        assert_eq!(project.run(&format!("-config Live -loadTrace {format} kept Ring")).status, 13, "{format}");
        assert_eq!(project.run("replay kept Ring").status, 0, "{format}");
    }
    project.write("kept", include_str!("traces/turns.jsonl"));
    assert_eq!(project.run("replay kept Ring").status, 0);
}

#[test]
fn the_formats_that_are_only_written_stay_as_they_are() {
    let project = ring();
    let written = ["dot", "tla", "tlcplain", "tlcTESpec", "tlcaction"].map(|format| {
        project.run(&format!("-config Safe -dumpTrace {format} Saved Ring"));
        format!("# {format}\n{}", read(&project, "Saved"))
    });
    insta::assert_snapshot!(written.join("\n"));
}

#[test]
fn a_later_version_is_refused_by_name() {
    let project = ring();
    project.write("later", include_str!("traces/lasso.v1.json").replace("\"version\":1", "\"version\":2"));
    for command in ["-loadTrace tlc later Ring", "replay later Ring"] {
        let output = project.run(command);
        assert!(output.status == 1 && output.stderr.contains("later: it is `primed-trace` version 2"), "{output:?}");
    }
}

#[test]
fn deeply_nested_sets_are_compared_with_a_log() {
    let project = ring();
    let body = "VARIABLE x\nRECURSIVE Nest(_)\nNest(n) == IF n = 0 THEN <<1, 2>> ELSE {Nest(n - 1)}";
    project.write("Deep.tla", crate::harness::module("Deep", &format!("{body}\nInit == x = Nest(38)\nNext == x' = x")));
    project.write("Deep.cfg", "INIT Init NEXT Next");
    for (pair, status) in [("1, 2", 0), ("2, 1", 1)] {
        project.write("log", format!("{{\"x\": {}{pair}{}}}", "[".repeat(39), "]".repeat(39)));
        assert_eq!(project.run("replay log Deep").status.min(1), status);
    }
}

#[test]
fn a_damaged_trace_is_refused_with_the_cause() {
    let project = ring();
    project.write("kept", include_str!("traces/lasso.tlc.json").replace("\"name\":", "\"nom\":"));
    assert!(project.run("-loadTrace json kept Ring").stderr.contains("missing field `name`"));
    project.write("kept", include_str!("traces/lasso.v1.json"));
    assert!(project.run("-loadTrace json kept Ring").stderr.contains("saved in the format `tlc`"));
}

#[test]
fn a_loaded_trace_is_checked_in_the_states_that_a_view_takes_for_one() {
    let project = Project::new();
    let body = "VARIABLES n, hidden\nInit == n = 0 /\\ hidden = 0\nNext == n < 2 /\\ n' = n + 1 /\\ hidden' \\in 0..1
        Shown == n\nInv == hidden = 0\nShort == n < 1\nOnlyN == [n |-> n]";
    project.write("Viewed.tla", crate::harness::module("Viewed", body));
    project.write("Save.cfg", "INIT Init NEXT Next INVARIANT Short ALIAS OnlyN");
    project.write("Load.cfg", "INIT Init NEXT Next INVARIANT Inv VIEW Shown");
    assert_eq!(project.run("Viewed -config Save -dumpTrace json trace.json").status, 12);
    assert_eq!(project.run("Viewed -config Load -loadTrace json trace.json").status, 12);
}
