//! What a pass says it covered. Each finding is seen to appear, and not to appear in a spec that is nearly the same.

use primed::{Check, Schedule};

use crate::cli::Project;
use crate::harness::{model, module, run};

/// `x` counts from 0 to 3 and stays there.
const COUNTER: &str = "VARIABLE x\nInit == x = 0\nUp == x < 3 /\\ x' = x + 1\n";
const PLAIN: &str = "INIT Init NEXT Next CHECK_DEADLOCK FALSE\n";
const FAIR: &str = "SPECIFICATION Spec PROPERTY Live CHECK_DEADLOCK FALSE\n";

fn counter(definitions: &str, config: &str) -> Check {
    model(&format!("{COUNTER}{definitions}"), config)
}

/// Each finding's code and the text that it points to.
fn findings(check: &Check) -> Vec<String> {
    let outcome = run(check);
    let report = outcome.report;
    assert_eq!(report.status.code(), 0, "{}{}", outcome.stdout, outcome.stderr);
    report.gaps.iter().map(|gap| format!("{} {}", gap.kind.code(), report.sources.text(gap.span.unwrap()))).collect()
}

fn of_next(definitions: &str, config: &str) -> Vec<String> {
    findings(&counter(definitions, &format!("{PLAIN}{config}")))
}

fn of_check(keyword: &str, formula: &str, more: &str) -> Vec<String> {
    of_next(&format!("Next == Up\nLow == x < 2\nP == {formula}"), &format!("{keyword} P {more}"))
        .into_iter()
        .filter(|finding| finding != "not-checked Low")
        .collect()
}

fn of_liveness(fairness: &str, property: &str, more: &str) -> Vec<String> {
    let definitions = format!("Spec == Init /\\ [][Up]_x /\\ {fairness}\nLive == {property}\nBound(n) == x < n");
    let (name, bound) = more.split_once(' ').unwrap_or_default();
    let (definition, line) =
        if more.is_empty() { Default::default() } else { (format!("\nC == {bound}"), format!("{name} C")) };
    findings(&counter(&(definitions + &definition), &format!("{FAIR}{line}")))
}

const NONE: [&str; 0] = [];

#[test]
fn an_action_that_never_ran() {
    assert_eq!(of_next("Reset == x = 4 /\\ x' = 0\nNext == Up \\/ Reset", ""), ["never-ran Reset"]);
    assert_eq!(of_next("Reset == x = 3 /\\ x' = 0\nNext == Up \\/ Reset", ""), NONE);
    assert_eq!(of_next("Next == Up \\/ (x > 5 /\\ x' = 0)", ""), ["never-ran x > 5 /\\ x' = 0"]);
}

#[test]
fn the_instances_of_an_action_count_together() {
    let jump = |next: &str| of_next(&format!("Jump(n) == x = n /\\ x' = 0\nNext == Up \\/ {next}"), "");
    assert_eq!(jump(r"\E n \in 3..9 : Jump(n)"), NONE);
    assert_eq!(jump(r"\E n \in 4..9 : Jump(n)"), ["never-ran Jump"]);
    assert_eq!(jump(r"\E m \in 0..1 : \E n \in 1..m : Jump(n)"), NONE);
    assert_eq!(jump(r"Jump(7) \/ (x > 0 /\ Jump(2))"), NONE);
}

#[test]
fn what_happens_outside_the_constraints_has_happened() {
    assert_eq!(of_next("Far == x' = 9\nNext == Up \\/ Far\nLow == x < 5", "CONSTRAINT Low"), NONE);
    assert_eq!(of_check("INVARIANT", "x = 2 => x > 0", "CONSTRAINT Low"), NONE);
    assert_eq!(of_check("INVARIANT", "x = 3 => x > 0", "CONSTRAINT Low"), ["never-held x = 3"]);
}

#[test]
fn an_implication_whose_left_side_never_held() {
    for (formula, expected) in [
        ("x = 4 => FALSE", &["never-held x = 4"][..]),
        ("x = 3 => TRUE", &[]),
        (r"\A n \in 3..9 : x = n => n = 3", &[]),
        (r"\A n \in 4..9 : x = n => n = 3", &["never-held x = n"]),
        (r"\A n \in 4..x : n > 0 => FALSE", &["never-held n > 0"]),
        ("x = 7 => (x = 8 => FALSE)", &["never-held x = 7"]),
        ("x > 0 => (3 \\div x = 0 => FALSE)", &["never-held 3 \\div x = 0"]),
        (r"LET Q(n) == x = n => TRUE IN Q(8) /\ Q(2)", &[]),
        (r"LET Q(n) == x = n => TRUE IN Q(8) /\ (Q(2) \/ x = 1)", &[]),
    ] {
        assert_eq!(of_check("INVARIANT", formula, ""), expected, "{formula}");
    }
    assert_eq!(of_check("PROPERTY", "[][x' < x => x' = 0]_x", ""), ["never-held x' < x"]);
    assert_eq!(of_check("PROPERTY", "[][x' = 3 => x = 2]_x", ""), NONE);
}

#[test]
fn watching_repeats_no_effect() {
    let check = counter("Next == Up\nP == (PrintT(x) /\\ x = 9) => FALSE", &format!("{PLAIN}INVARIANT P"));
    assert_eq!(run(&check).printed, ["0", "1", "2", "3"]);
}

#[test]
fn a_leads_to_whose_left_side_never_held() {
    assert_eq!(of_liveness("WF_x(Up)", "x = 4 ~> x = 0", ""), ["never-held x = 4"]);
    assert_eq!(of_liveness("WF_x(Up)", "[](x = 4 => <>(x = 0))", ""), ["never-held x = 4"]);
    assert_eq!(of_liveness("WF_x(Up)", r"\A n \in 2..9 : x = n ~> x = 3", ""), NONE);
}

#[test]
fn no_fair_behaviour() {
    assert_eq!(of_liveness("[]<>(x = 1) /\\ WF_x(Up)", "<>(x = 9)", ""), ["no-fair-behaviour Spec"]);
    assert_eq!(of_liveness("<>(x = 7)", "<>(x = 9)", ""), ["no-fair-behaviour Spec"]);
    assert_eq!(of_liveness("WF_x(Up)", "<>(x = 9)", "CONSTRAINT Bound(2)"), ["no-fair-behaviour Spec"]);
    assert_eq!(of_liveness("<>(x = 3)", "<>(x = 2)", ""), NONE);
    assert_eq!(of_liveness("WF_x(Up)", "<>(x = 3)", ""), NONE);
}

#[test]
fn liveness_under_a_constraint_that_excludes_something() {
    assert_eq!(of_liveness("[]<>(x = 1)", "<>(x = 1)", "CONSTRAINT Bound(2)"), ["liveness-under-constraint C"]);
    assert_eq!(of_liveness("[]<>(x = 1)", "<>(x = 1)", "CONSTRAINT Bound(9)"), NONE);
}

#[test]
fn a_property_that_was_skipped_is_not_said_to_be_checked() {
    let mut check = counter("Spec == Init /\\ [][Up]_x /\\ WF_x(Up)\nLive == x = 1 ~> x = 3", FAIR);
    assert_eq!(run(&check).report.coverage_text(), "Checked: property Live.\n");
    check.options.liveness = Schedule::Off;
    assert_eq!(run(&check).report.coverage_text(), "Checked: only that evaluation meets no error.\n");
}

#[test]
fn no_initial_state_is_the_only_finding_about_the_search() {
    let check = model("VARIABLE x\nInit == x \\in {}\nNext == x' = x", PLAIN);
    assert_eq!(findings(&check), ["no-initial-state x \\in {}"]);
    assert_eq!(findings(&model("ASSUME 1 < 2", "")), NONE);
}

#[test]
fn an_invariant_that_is_not_listed() {
    let definitions = "Next == Up\nSmall == x < 4\nWhole == x >= 0\nBoth == Small /\\ Whole\nDouble == 2 * x";
    assert_eq!(of_next(definitions, "INVARIANT Small"), ["not-checked Both"]);
    assert_eq!(of_next(definitions, "INVARIANT Small Whole"), NONE);
    assert_eq!(of_next(definitions, "INVARIANT Both"), NONE);
    assert_eq!(of_next("Next == Up\nInv == x < 4 /\\ x >= 0\nA == Inv!1\nB == Inv!2", "INVARIANT A B"), NONE);
    assert_eq!(of_next("Next == Up\nLEMMA Plain == x = x", ""), NONE);
}

#[test]
fn a_false_assumption_of_an_instantiated_module() {
    let with = |size: u8| {
        let check = counter(&format!("Next == Up\nI == INSTANCE Inner WITH N <- {size}"), PLAIN);
        findings(&check.with_module("Inner", module("Inner", "CONSTANT N\nASSUME N > 1\nTwice == 2 * N")))
    };
    assert_eq!(with(1), ["false-assumption N > 1"]);
    assert_eq!(with(2), NONE);
}

#[test]
fn strict_fails_a_pass_that_has_findings() {
    let project = Project::new();
    project.write("Gap.cfg", format!("{PLAIN}INVARIANT Small"));
    let write = |last: u8| {
        let body = format!("{COUNTER}Reset == x = {last} /\\ x' = 0\nNext == Up \\/ Reset\nSmall == x < 4");
        project.write("Gap.tla", module("Gap", &body));
    };
    write(3);
    let output = project.run("--strict Gap");
    assert_eq!((output.status, &*output.stderr), (0, "Checked: invariant Small.\n"));

    write(4);
    let output = project.run("Gap");
    let told = "Checked: invariant Small.\n  never-ran: Gap.tla:6:1: the action `Reset` never ran\n";
    assert_eq!((output.status, &*output.stderr), (0, told));
    let output = project.run("--strict --json Gap");
    let json: serde_json::Value = serde_json::from_str(&output.stdout).unwrap();
    assert_eq!((output.status, json["verdict"].as_str()), (154, Some("findings")));
    assert_eq!(json["findings"][0]["code"], "never-ran");
    assert_eq!(json["checked"]["invariants"][0], "Small");
}

#[test]
fn a_view_that_hides_something_counts_as_a_finding() {
    let mut report = run(&counter("Next == Up", PLAIN)).report;
    report.diagnostics.push(primed::Diagnostic::warning("beyond-tlc", None, "another warning"));
    assert_eq!(report.finding_count(), 0);
    report.diagnostics.push(primed::Diagnostic::warning("view-hides", None, "holds only under this VIEW"));
    assert_eq!(report.finding_count(), 1);
}
