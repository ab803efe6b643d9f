//! Files, commands and their permissions, chance, and the flags that add to a model.

use std::fs;

use crate::cli::{Output, Project, output};
use crate::harness::module;

const EXTENDS: &str = "EXTENDS Integers, Sequences, TLC, Json, IOUtils, CSV";

/// Checks an assumption in `work`, beside which there are a temporary folder and a folder `outside`.
fn assume(project: &Project, assumption: &str, flags: &str) -> Output {
    project.write("work/Test.tla", module("Test", &format!("{EXTENDS}\nASSUME {assumption}")));
    ["work/Test.cfg", "temp/empty", "outside/empty"].into_iter().for_each(|file| project.write(file, ""));
    let (root, mut command) = (project.0.path(), project.command(&format!("Test {flags}")));
    command.envs(["TMPDIR", "TMP", "TEMP"].map(|name| (name, root.join("temp"))));
    output(command.current_dir(root.join("work")).env("GREETING", "hello"))
}

#[track_caller]
fn holds(project: &Project, assumption: &str, flags: &str) {
    let output = assume(project, assumption, flags);
    assert_eq!(output.status, 0, "{output:?}");
}

#[test]
fn values_come_back_from_files() {
    let (project, value) = (Project::new(), r#"[a |-> <<1, -2>>, b |-> "x\n", c |-> TRUE]"#);
    let text = r#"[format |-> "TXT", charset |-> "UTF-8", openOptions |-> <<"CREATE", "APPEND">>]"#;
    for trip in [
        r#"JsonSerialize("new/v.json", v) /\ JsonDeserialize("new/v.json") = v"#,
        r#"\A n \in 1..2 : ndJsonSerialize("v", <<v, n>>) /\ ndJsonDeserialize("v") = <<v, n>>"#,
        r#"\A z \in BOOLEAN : IOSerialize({v}, "../temp/v", z) /\ IODeserialize("../temp/v", z) = {v}"#,
        r#"(\A s \in 1..2 : Serialize(ToString(s), "t", text).exitValue = 0) /\ Deserialize("t", text).stdout = "12""#,
        r#"CSVRecords("c") = 0 /\ CSVWrite("%2$s;%1$s", <<1, 2>>, "c") /\ CSVRead(<<"p">>, ";", "c") = <<[p |-> "2"]>>"#,
        r#"IOEnv.GREETING = "hello" /\ TLCGet("-Dkey") = "value""#,
    ] {
        holds(&project, &format!("LET v == {value} text == {text} IN {trip}"), "--property key=value");
    }
}

#[test]
fn a_log_is_read_as_people_save_it_and_a_bad_line_is_named() {
    let project = Project::new();
    project.write("work/log", "\u{FEFF}{\"n\": 1}\r\n\r\n{\"n\": 2}\r\n");
    holds(&project, r#"ndJsonDeserialize("log") = <<[n |-> 1], [n |-> 2]>>"#, "");
    project.write("work/log", "1\n2\n[null]\n");
    assert!(assume(&project, r#"ndJsonDeserialize("log") = <<>>"#, "").stdout.contains("at line 3 column"));
}

fn needs_permission_to_write(project: &Project, path: &str) {
    let (write, written) = (format!(r#"JsonSerialize("{path}", <<>>)"#), project.0.path().join("outside/file"));
    let refused = assume(project, &write, "");
    assert!(refused.status == 10 && refused.stdout.contains("--allow-write"), "{path}: {refused:?}");
    assert!(!written.exists(), "{path}");
    holds(project, &write, "--allow-write");
    fs::remove_file(written).unwrap();
}

#[test]
fn writing_elsewhere_needs_permission() {
    let project = Project::new();
    needs_permission_to_write(&project, "../outside/file");
    needs_permission_to_write(&project, "missing/../../outside/file");
}

#[cfg(unix)]
#[test]
fn a_link_does_not_lead_out() {
    let project = Project::new();
    project.write("work/empty", "");
    for (link, target, path) in [("folder", "../outside", "folder/file"), ("link", "../outside/file", "link")] {
        std::os::unix::fs::symlink(target, project.0.path().join("work").join(link)).unwrap();
        needs_permission_to_write(&project, path);
    }
}

#[cfg(unix)]
#[test]
fn commands_need_permission() {
    let project = Project::new();
    let run = r#"IOEnvExecTemplate([A |-> 1], <<"sh", "-c", "echo $A %s | tee ran">>, <<"b">>).stdout = "1 b\n""#;
    assert!(assume(&project, run, "").stdout.contains("--allow-exec"));
    assert!(!project.0.path().join("work/ran").exists());
    holds(&project, run, "--allow-exec");
}

#[test]
fn the_seed_decides_what_is_drawn() {
    let project = Project::new();
    let body = "VARIABLE n\nInit == n = 0\nNext == TLCGet(\"level\") < 4 /\\ n' = RandomElement(1..99999)";
    project.write("Counter.tla", module("Counter", body));
    let drawn = |flags: &str| -> Vec<String> {
        let stdout = project.run(&format!("Counter {flags}")).stdout;
        stdout.lines().filter(|line| line.starts_with("n = ")).map(Into::into).collect()
    };
    assert_eq!(drawn("-seed 1").len(), 4);
    assert_eq!(drawn("-seed 1 -workers 1"), drawn("-seed 1 -workers 3"));
    assert_ne!(drawn("-seed 1"), drawn("-seed 2"));
}

#[test]
fn a_spec_may_end_the_run() {
    let project = Project::new();
    project.write(
        "Counter.tla",
        module("Counter", "VARIABLE n\nInit == n = 0\nNext == n' = n + 1 /\\ TLCSet(\"exit\", n = 5)"),
    );
    for flags in ["", "-simulate", "--depth-first"] {
        let output = project.run(&format!("Counter {flags}"));
        assert!(output.status == 0 && output.stderr.contains("the spec ended the run"), "{flags}: {output:?}");
    }
}

#[test]
fn flags_add_checks() {
    let project = Project::new();
    project.write("After.tla", module("After", "Shallow == TLCGet(\"diameter\") < 2"));
    for (flags, status, words) in [
        ("-inv n<2", 12, "Invariant _inv is violated"),
        ("-inv m<2", 150, "Parsing or semantic analysis failed"),
        ("-invlevel 2", 12, "2 distinct states found"),
        ("-postCondition After!Shallow", 10, "Postcondition _postCondition"),
    ] {
        let output = project.run(&format!("Counter -deadlock {flags}"));
        assert!(output.status == status && output.stdout.contains(words), "{flags}: {output:?}");
    }
}

#[test]
fn a_flag_replaces_a_constant() {
    let project = Project::new();
    project.write("Sized.tla", module("Sized", "CONSTANT N\nTwo == 2\nASSUME N = 5"));
    project.write("Sized.cfg", "CONSTANT N <- Two");
    assert_eq!([project.run("Sized").status, project.run("Sized -c N=5").status], [10, 0]);
    assert!(project.run("Sized -c M=5").stderr.contains("no constant `M`"));
}

#[test]
fn a_java_override_gets_a_warning() {
    let project = Project::new();
    assert!(!project.run("Counter").stderr.contains("is not run"));
    project.write("Counter.class", "");
    assert!(project.run("Counter").stderr.contains("Counter.class is not run"));
}
