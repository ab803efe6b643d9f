//! TLC's flags for output and storage, JSON output, and runs that are cut short.

use std::fs;

use serde_json::{Value as Json, json};

use crate::cli::Project;
use crate::harness::module;

/// `Ring` counts round for ever, and keeps values of every kind. Each configuration is named after what it checks.
pub fn ring() -> Project {
    let project = Project::new();
    let body = r#"CONSTANT P
VARIABLES n, kinds
Init == n = 0 /\ kinds = [p \in P |-> <<{"a\"b"}, [ok |-> TRUE]>>]
Turn(p) == n' \in {(n + 1) % 3, n} /\ UNCHANGED kinds
Next == \E p \in P : Turn(p)
Spec == Init /\ [][Next]_<<n, kinds>> /\ WF_n(Next)
Small == n < 2
Rests == <>[](n = 0)
Parity == n % 4
Twice == [twice |-> 2 * n]
Same == Permutations(P)"#;
    project.write("Ring.tla", module("Ring", body));
    for (name, checks) in [
        ("Ring", ""),
        ("Safe", "INVARIANT Small"),
        ("Live", "PROPERTY Rests"),
        ("View", "INVARIANT Small VIEW Parity"),
        ("Alias", "INVARIANT Small ALIAS Twice"),
        ("Same", "SYMMETRY Same"),
    ] {
        project.write(&format!("{name}.cfg"), format!("CONSTANT P = {{a}} SPECIFICATION Spec {checks}"));
    }
    project
}

pub fn read(project: &Project, name: &str) -> String {
    fs::read_to_string(project.0.path().join(name)).unwrap()
}

#[test]
fn flags_for_storage_change_nothing() {
    let flags = "-modelcheck -cleanup -gzip -metadir m -checkpoint 0 -fpbits 1 -fpmem 0.5 -NOTE -nogeneratespecte \
                 -generateSpecTE nomonolith -teSpecOutDir o -fp 99";
    let project = ring();
    assert_eq!(project.run(&format!("{flags} -config Safe Ring")), project.run("-config Safe Ring"));
}

#[test]
fn what_cannot_be_honoured_is_refused_by_name() {
    let project = ring();
    for (flags, named) in [
        ("-debugger nosuspend,port=1", "-debugger is not supported"),
        ("-dumpTrace xml f", "`xml`"),
        ("-loadTrace tlc Ring.tla", "not JSON"),
        ("--time-limit soon", "time-limit"),
    ] {
        let output = project.run(&format!("Ring {flags}"));
        assert_eq!((output.status, output.stderr.contains(named)), (1, true), "{output:?}");
    }
}

#[test]
fn a_trace_shows_only_changes_or_the_view() {
    let project = ring();
    assert_eq!(project.run("-config Safe Ring").stdout.matches("kinds =").count(), 3);
    let changes = project.run("-difftrace -config Safe Ring").stdout;
    assert_eq!((changes.matches("kinds =").count(), changes.matches("/\\ n =").count()), (1, 3));
    assert!(project.run("-view -config View Ring").stdout.contains("of module Ring>\n2\n"));
}

#[test]
fn a_warning_can_be_hidden_or_made_an_error() {
    let project = ring();
    let warning = "The set P has been defined to be a symmetry set";
    let run = |flags: &str| project.run(&format!("{flags} -config Same Ring"));
    assert!(run("").stdout.contains(&format!("Warning: {warning}")));
    assert!(!run("-nowarning").stdout.contains(warning) && !run("-suppressMessages 1,2300").stdout.contains(warning));
    let failed = run("-messagesAsErrors 2300");
    assert!(failed.status == 255 && failed.stdout.contains(&format!("Error: {warning}")), "{failed:?}");
    assert!(!failed.stdout.contains("No error"));
}

#[test]
fn printing_can_be_terse_or_go_to_a_file() {
    let project = Project::new();
    project.write("Say.tla", module("Say", "ASSUME PrintT(SUBSET {1})"));
    project.write("Say.cfg", "");
    assert!(project.run("-terse Say").stdout.contains("\nSUBSET {1}\n"));
    assert!(!project.run("-userFile said Say").stdout.contains("{1}"));
    assert_eq!(read(&project, "said"), "{{}, {1}}\n");
}

#[test]
fn the_size_of_a_set_can_be_bounded() {
    let project = Project::new();
    project.write("Counter.tla", module("Counter", "VARIABLE n\nInit == n = [1..2 -> 1..5]\nNext == UNCHANGED n"));
    assert_eq!(project.run("Counter").status, 0);
    assert_ne!(project.run("-maxSetSize 10 Counter").status, 0);
}

#[test]
fn a_pass_says_that_liveness_was_left_out() {
    let project = ring();
    let output = project.run("-lncheck off -nowarning -config Live Ring");
    assert_eq!((output.status, output.stdout.contains("NOT checked")), (0, true));
    assert!(!project.run("-lncheck off Ring").stdout.contains("NOT checked"));
}

#[test]
fn json_has_the_verdict_the_counts_and_typed_values() {
    let project = ring();
    let run = |arguments: &str| serde_json::from_str::<Json>(&project.run(arguments).stdout).unwrap();
    let report = run("--json -config Safe Ring");
    assert_eq!(json!([report["verdict"], report["status"]]), json!(["violation", 12]));
    assert_eq!(json!([report["failure"]["violated"], report["counts"]["distinct"]]), json!([["Small"], 3]));
    let last = &report["trace"]["states"][2];
    assert_eq!(last["action"]["arguments"], json!({"p": {"#model": "a"}}));
    let kinds = json!({"#map": [[{"#model": "a"}, [{"#set": ["a\"b"]}, {"ok": true}]]]});
    assert_eq!(last["variables"], json!({"n": 2, "kinds": kinds}));
    assert_eq!(run("--json Ring")["verdict"], "pass");
    assert_eq!(run("--json Absent")["status"], 150);

    project.write("Ring.tla", module("Ring", "Broken == Missing"));
    let diagnostic = &run("--json Ring")["diagnostics"][0];
    assert_eq!(json!([diagnostic["code"], diagnostic["location"]["beginLine"]]), json!(["unknown-name", 3]));
}

fn endless(init: &str) -> Project {
    let project = Project::new();
    project.write("Counter.tla", module("Counter", &format!("VARIABLE n\nInit == {init}\nNext == n' = n + 1")));
    project
}

#[test]
fn a_time_limit_ends_an_endless_search_or_evaluation() {
    for init in ["n = 0", r"n = 0 /\ \A i, j, k \in 1..100000 : i + j + k > n"] {
        let output = endless(init).run("--time-limit 100ms Counter");
        assert!(output.status == 152 && output.stdout.contains("incomplete: the time limit"), "{output:?}");
        assert!(!output.stdout.contains("No error"));
    }
}

#[cfg(unix)]
#[test]
fn an_interrupt_leaves_the_search_incomplete() {
    use std::io::{BufRead, BufReader};
    use std::process::{Command, Stdio};

    let project = endless("n = 0");
    let mut child = project.command("Counter").stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    lines.find(|line| line.starts_with("Computing"));
    Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
    let rest: String = lines.collect();
    assert_eq!(child.wait().unwrap().code(), Some(152));
    assert!(rest.contains("incomplete: it was interrupted") && !rest.contains("No error"), "{rest}");
}
