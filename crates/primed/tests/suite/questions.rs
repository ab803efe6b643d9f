//! Replay, `--always-reachable` and `--inductive`. TLC has none of them, so the answers come from reasoning.

use std::path::Path;

use serde_json::{Value as Json, json};

use crate::cli::{Output, Project};
use crate::harness::module;

fn project() -> Project {
    let (project, examples) = (Project::new(), Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples"));
    for folder in ["questions", "lost-update", "election"] {
        for entry in std::fs::read_dir(examples.join(folder)).unwrap().map(Result::unwrap) {
            project.write(entry.file_name().to_str().unwrap(), std::fs::read(entry.path()).unwrap());
        }
    }
    project
}

fn with_spec(body: &str, config: &str) -> Project {
    let project = Project::new();
    project.write("S.tla", module("S", body));
    project.write("S.cfg", format!("INIT Init NEXT Next {config}"));
    project
}

#[track_caller]
fn expect(Output { status, stdout, stderr }: Output, expected: i32, texts: &[&str]) {
    let all = stdout + &stderr;
    assert!(status == expected && texts.iter().all(|text| all.contains(text)), "status {status}\n{all}");
}

fn report(project: &Project, arguments: &str) -> Json {
    serde_json::from_str(&project.run(&format!("{arguments} --json")).stdout).unwrap()
}

fn replay(log: &str) -> Output {
    let project = project();
    project.write("log", log);
    project.run("replay log Pool")
}

#[test]
fn a_goal_stays_reachable_or_has_a_state_of_no_return() {
    let project = project();
    expect(project.run("Pool --always-reachable holders={}"), 0, &["from each of 12 states"]);
    let report = report(&project, "Pool --always-reachable free>0");
    assert_eq!((&report["status"], &report["failure"]["violated"]), (&json!(13), &json!(["free>0"])));
    assert_eq!(report["trace"]["states"].as_array().unwrap().len(), 5);
    assert_eq!(report["trace"]["states"][4]["variables"], json!({"free": 0, "holders": {"#set": []}}));
    expect(project.run("Pool --always-reachable free"), 76, &[]);
    expect(project.run("Pool --always-reachable free>0 -simulate"), 1, &["do not go with"]);
}

#[test]
fn a_constraint_leaves_the_answer_open_unless_a_trap_lies_within_it() {
    let body = "VARIABLE n\nInit == n = 1\nLow == n < 4\nNext == n > 0 /\\ ";
    let climbing = with_spec(&format!("{body}n' = (n % 9) + 1"), "CONSTRAINT Low");
    expect(climbing.run("S --always-reachable n=1"), 152, &["within the constraints"]);
    expect(climbing.run("S --always-reachable n=4"), 0, &["Only the states within the constraints"]);
    let falling = with_spec(&format!("{body}n' \\in {{n + 1, IF n = 3 THEN 0 ELSE n}}"), "CONSTRAINT Low");
    expect(falling.run("S --always-reachable n=1"), 13, &["from state 4", "n = 0"]);
}

#[test]
fn reductions_do_not_change_what_is_reachable() {
    let config = "CONSTANTS a = a b = b SYMMETRY Both";
    let body = "CONSTANTS a, b\nVARIABLE x\nT == INSTANCE TLC\nBoth == T!Permutations({a, b})
Init == x \\in {a, b}\nNext == x' = x";
    expect(with_spec(body, config).run("S --always-reachable x=a"), 13, &["x = b"]);
    let body = "VARIABLES x, h\nInit == x = 0 /\\ h = 0\nSeen == x\nNext == ";
    let delayed = with_spec(&format!("{body}h' = 1 /\\ x' = h"), "VIEW Seen");
    expect(delayed.run("S --always-reachable x=1"), 0, &[]);
    let endless = with_spec(&format!("{body}h' = h + 1 /\\ x' = 1 - x"), "VIEW Seen");
    expect(endless.run("S --always-reachable x=1"), 0, &["only under the VIEW"]);
    expect(endless.run("S --always-reachable x=2"), 152, &["under the VIEW"]);
}

#[test]
fn an_invariant_is_inductive_or_a_step_breaks_it() {
    let project = project();
    expect(project.run("Pool --inductive Accounted"), 0, &["every step from its 12 states"]);
    expect(project.run("Pool --inductive TypeOK"), 12, &["State 2: <Return(", "`free \\in 0..Size` is false"]);
    assert_eq!(report(&project, "Pool --inductive TypeOK")["trace"]["states"][1]["variables"]["free"], 3);
    expect(project.run("Pool --inductive TypeOK/\\free<2"), 12, &["an initial state violates it"]);
    expect(project.run("Pool --inductive free=2"), 75, &["does not bound holders", "type invariant first"]);
    expect(project.run("Pool --inductive free>=0"), 75, &["type invariant first"]);
}

#[test]
fn a_log_is_followed_through_all_states_that_fit_it() {
    let project = project();
    expect(project.run("replay good.jsonl Pool"), 0, &["steps, 4 in all"]);
    expect(project.run("replay overdrawn.jsonl Pool"), 12, &["step 3", "line 3", "`free > 0` is false"]);
    assert_eq!(report(&project, "replay overdrawn.jsonl Pool")["diagnostics"][0]["code"], "refused");
    expect(replay("\u{feff}{\"free\": 2, \"time\": 1}\r\n\r\n{\"free\": 1}\r\n"), 0, &["were ignored: time"]);
    expect(replay(r#"{"action": "Borrow", "free": 0}"#), 12, &["free = 1, where the trace has 0"]);
    expect(replay(r#"{"action": "Return", "free": 2}"#), 12, &["`c \\in holders` is false"]);
    expect(replay(r#"{"action": "Borrow", "args": ["dee"]}"#), 12, &["never takes"]);
    expect(replay(r#"{"free": 1}"#), 12, &["no initial state fits line 1"]);
    expect(replay(&format!("{}{{\"free\": 0}}", "{\"free\": 2}\n".repeat(70))), 12, &["step 70", "last 50"]);
}

#[test]
fn a_malformed_log_is_refused_at_its_line() {
    let lines = [
        (r#"{"free": }"#, "line 2: it is not JSON"),
        ("[1]", "line 2: expected a JSON object"),
        (r#"{"action": 3}"#, "line 2: `action` must be"),
        (r#"{"action": "Borow"}"#, "line 2: the spec has no action `Borow`; did you mean `Borrow`"),
        (r#"{"action": "Borrow", "args": []}"#, "line 2: `args` does not fit"),
        (r#"{"state": {"fre": 1}}"#, "line 2: the spec has no variable `fre`"),
        (r#"{"event": "Borrow"}"#, "line 2: it has none of the variables"),
    ];
    lines.into_iter().for_each(|(line, text)| expect(replay(&format!("{{\"free\": 2}}\n{line}\n")), 1, &[text]));
    expect(replay("\n"), 1, &["it is empty"]);
}

#[test]
fn saved_counterexamples_replay_in_each_format() {
    let project = project();
    project.write("Guarded.tla", module("Guarded", "VARIABLE n\nInit == n = 0\nNext == n < 1 /\\ n' = n + 1"));
    for format in ["tlc", "json", "itf"] {
        for spec in ["LostUpdate", "ElectionStalls", "Counter"] {
            project.run(&format!("{spec} -dumpTrace {format} saved"));
            expect(project.run(&format!("replay saved {spec}")), 0, &["is a behavior"]);
        }
        expect(project.run("replay saved Guarded -config Counter"), 12, &["step 2", "`n < 1` is false"]);
    }
}

#[test]
fn an_action_that_next_is_not_split_into_is_matched_by_name_and_arguments() {
    let body = "VARIABLE s\nInit == s = {1, 2}\nTake(m) == s' = s \\ {m}\nDouble(m) == m = 2 /\\ s' = s \\cup {4}
Either(a, b) == a \\/ b\nNext == \\E m \\in s : m > 0 /\\ Either(Take(m), Double(m))";
    let project = with_spec(body, "");
    let replay = |steps: &[(&str, u32)]| {
        let lines = steps.iter().map(|(action, m)| format!("{}\n", json!({"action": action, "args": [m]})));
        project.write("log", lines.collect::<String>());
        project.run("replay log S")
    };
    expect(replay(&[("Double", 2), ("Take", 4), ("Take", 1)]), 0, &["3 in all"]);
    expect(replay(&[("Double", 1)]), 12, &["line 1", "no step from this state"]);
    expect(replay(&[("Take", 2), ("Take", 2)]), 12, &["line 2"]);
    expect(replay(&[("Take", 2), ("Double", 2)]), 12, &["line 2"]);
}

#[test]
fn an_inner_action_is_found_under_tuples_conditions_and_definitions() {
    let body = r"VARIABLE s  Init == s = {<<1, 2>>, <<3, 4>>}
Drop(a, b) == s' = s \ {<<a, b>>}
Swap(a, b) == s' = {<<b, a>>}
Handle(a, b) == CASE a = 1 -> Drop(a, b) [] OTHER -> LET c == b IN Swap(a, c)
Next == \E <<a, b>> \in s : IF a < 4 THEN Handle(a, b) ELSE Drop(a, b)";
    let project = with_spec(body, "");
    let replay = |log: &str| {
        project.write("log", log);
        project.run("replay log S")
    };
    let swap = r#"{"action": "Swap", "args": {"b": 4}}"#;
    expect(replay(&format!(r#"{swap} {{"action": "Drop", "args": [4, 3], "s": []}}"#)), 0, &["2 in all"]);
    expect(replay(r#"{"action": "Swap", "args": [1, 2]}"#), 12, &["steps are Handle(1, 2), Handle(3, 4)"]);
    expect(replay(r#"{"action": "Swap", "s": [[3, 4]]}"#), 12, &["Handle(3, 4) comes closest"]);
    expect(replay(r#"{"action": "Swap", "args": [3]}"#), 1, &["does not fit the action `Swap(a, b)`"]);
}

#[test]
fn a_trace_names_the_action_inside_an_unsplit_one() {
    let body = r"VARIABLE s  Init == s = {1, 2}
Take(m) == m = 2 /\ s' = s \ {m}
Keep(m) == UNCHANGED s
Either(m) == Take(m) \/ Keep(m)
Next == \E m \in s : Either(m)
Whole == 2 \in s";
    let action = &report(&with_spec(body, "INVARIANT Whole"), "S")["trace"]["states"][1]["action"];
    let names = json!([action["name"], action["inner"]["name"], action["inner"]["arguments"]]);
    assert_eq!(names, json!(["Next", "Take", {"m": 2}]));
}

#[test]
fn a_log_may_be_an_array_or_spread_over_lines_or_come_from_a_pipe() {
    expect(replay("[\n{\"free\": 2},\n{\n\"free\": 0\n}\n]"), 12, &["to line 3, is refused"]);
    expect(replay("{\n\"free\": 2\n}\n{\n\"free\": 1\n}\n"), 0, &["1 in all"]);
    expect(replay(r#"{"free": null}"#), 12, &["a model value is logged as its name"]);
    expect(replay(r#"{"action": "Borrow", "args": ["dee"]}"#), 12, &["it has Borrow(ann)"]);
    let project = project();
    let log = std::fs::File::open(project.0.path().join("good.jsonl")).unwrap();
    expect(crate::cli::output(project.command("replay - Pool").stdin(log)), 0, &["4 in all"]);
    expect(project.run("replay Pool.tla good.jsonl"), 1, &["the trace comes before the spec"]);
}

#[test]
fn a_strict_question_fails_on_a_qualified_yes() {
    let body = "VARIABLE n\nInit == n = 1\nLow == n < 4\nNext == n' = (n % 9) + 1";
    expect(with_spec(body, "INVARIANT Low").run("S --always-reachable n=4 --strict"), 0, &[]);
    expect(with_spec(body, "CONSTRAINT Low").run("S --always-reachable n=4 --strict"), 154, &["qualified-answer"]);
    expect(with_spec(body, "").run("S --inductive n\\in(1..9) --strict"), 0, &[]);
    let unborn = with_spec(&body.replace("n = 1", "n \\in {}"), "");
    expect(unborn.run("S --inductive n\\in(1..9)"), 0, &["No state satisfies the initial predicate"]);
    expect(unborn.run("S --inductive n\\in(1..9) --strict"), 154, &[]);
}

#[test]
fn a_mistake_in_an_expression_is_shown_as_it_was_typed() {
    for flag in ["--always-reachable", "--inductive", "-inv"] {
        expect(project().run(&format!("Pool {flag} 0<fre")), 150, &["the command line:1:3", "0<fre"]);
        expect(project().run(&format!("Pool {flag} 0<")), 150, &["the command line:1:3"]);
    }
}
