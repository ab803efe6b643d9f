//! A beginner's mistakes, each with the message that it gets.

use std::ops::ControlFlow;

use insta::assert_snapshot;
use primed::{Check, Counts, Reporter, render};

use crate::cli::Project;
use crate::harness::{model, module, run};

const CONFIG: &str = "INIT Init\nNEXT Next\nCHECK_DEADLOCK FALSE\n";

/// Around the variables, the two formulas, and any definitions that come before them.
fn spec(variables: &str, definitions: &str, init: &str, next: &str, config: &str) -> Check {
    let body = format!("VARIABLES {variables}\n{definitions}\nInit == {init}\nNext == {next}");
    model(&body, &format!("{CONFIG}{config}"))
}

fn counter(definitions: &str, config: &str) -> Check {
    spec("x", definitions, "x = 0", "x' = 1 - x", config)
}

fn step(variable: &str, value: &str, next: &str) -> Check {
    spec(variable, "", &format!("{variable} = {value}"), next, "")
}

fn pair(definitions: &str, next: &str) -> Check {
    spec("x, y", definitions, "x = 0 /\\ y = 0", next, "")
}

macro_rules! mistakes {
    ($($name:ident: $status:literal, $check:expr;)+) => {$(
        #[test]
        fn $name() {
            let outcome = run(&$check);
            assert_eq!(outcome.report.status.code(), $status, "{}", outcome.stderr);
            assert_snapshot!(stringify!($name), outcome.stderr, stringify!($name));
        }
    )+};
}

fn algorithm(statement: &str) -> Check {
    let body = format!(
        "(* --algorithm A\nprocess p \\in {{1}} variable mine = 0; begin\nL: {statement};\nend process; end algorithm; *)"
    );
    model(&body, "SPECIFICATION Spec")
}

mistakes! {
    a_process_indexes_its_own_variable: 75, algorithm("mine := mine[self]");
    an_assignment_to_a_misspelt_variable: 150, algorithm("mien := 1");
    an_assignment_for_a_comparison: 150, algorithm("await mine := 1");
    a_space_before_algorithm: 151, model("(* -- algorithm A begin skip end algorithm *)", "SPECIFICATION Spec");
    and_as_in_c: 150, counter("Small == (x < 2) && (x > 0)", "");
    an_arrow_before_a_number: 151, counter("CONSTANT N", "CONSTANT N <- 3");
    a_number_for_a_set: 75, spec("x", "CONSTANT S", r"x = [i \in S |-> 0]", "x' = x", "CONSTANT S = 2");
    two_actions_leave_a_variable_out: 75, pair("Inc == x' = x + 1\nReset == x = 3 /\\ y' = 0", r"Inc \/ Reset");
    a_branch_leaves_a_variable_out: 75, pair("", r"x' = 1 /\ IF x = 1 THEN y' = 1 ELSE TRUE");
    an_invariant_under_property: 0, counter("Small == x < 1", "PROPERTY Small");
    a_property_under_invariant: 151, counter("Safe == [](x < 2)", "INVARIANT Safe");
    values_that_tlc_refuses: 0, counter("CONSTANTS S, N", "CONSTANTS S = 1..3 N = -1");
    missing_constants_and_unknown_names: 151, counter(
        "CONSTANTS Nodes, Limit\nTypeOK == \\A n \\in Nodes : x < Limit",
        "CONSTANT limit = 3\nINVARIANT TypeOk\nPROPERTIE TypeOK",
    );
    no_configuration: 255, Check {
        config: Err("cannot read the configuration file Test.cfg".into()),
        ..counter("CONSTANT N\nSmall == x < N", "")
    };
    true_in_lower_case: 0, counter("CONSTANT Lossy", "CONSTANT Lossy = True");
    no_extends_and_a_use_too_early: 150,
        Check::new("Test", "---- MODULE Test ----\nVARIABLE x\nNext == Inc\nInc == x' = x + 1 + 1\n====", "");
    errors_in_both_files: 150, counter("Small == z < 2", "INVARIENT Small");
    equals_for_defines: 150, counter("Small = x < 2", "");
    defines_for_equals: 150, step("x", "0", "IF x == 0 THEN x' = 1 ELSE x' = 0");
    misaligned_bullets: 150, step("x", "0", "\\/ x = 0 /\\ x' = 1\n       \\/ x = 1 /\\ x' = 0");
    a_disjunction_without_parentheses: 75, spec("x, b", "", r"x = 1 /\ b = FALSE", "/\\ x' = x\n        /\\ b' = b \\/ x = 1", "");
    a_next_value_is_read_too_early: 75, step("x", "0", r"x' > x /\ x' \in 0..3");
    an_entry_is_assigned: 75, step("f", "<<0, 0>>", "f'[1] = 1");
    none_is_compared_with_a_number: 75, step("x", "\"none\"", r"x # 1 /\ x' = 1");
    none_in_arithmetic: 75, step("x", "\"none\"", "x' = x + 1");
    index_zero: 75, step("q", "<<1, 2>>", "q' = <<q[0]>>");
    head_of_an_empty_sequence: 75, step("q", "<<>>", "q' = <<Head(q)>>");
    nat_in_init: 75, spec("x", "", r"x \in Nat", "x' = x", "");
    an_unbounded_choose: 75, spec("x", r"None == CHOOSE v : v \notin 1..3", "x = None", "x' = x", "");
    an_arrow_for_maps_to: 75, step("f", "[1..2 -> 0]", "f' = f");
    an_arrow_after_a_bound: 150, step("f", r"[i \in 1..2 -> 0]", "f' = f");
    changed_and_unchanged: 0, pair("vars == <<x, y>>\nInc == x' = x + 1 /\\ UNCHANGED vars", "Inc");
    unchanged_and_changed: 0, pair("", r"UNCHANGED <<x, y>> /\ x' = x + 1");
    a_misspelt_field_is_updated: 0, step("r", "[count |-> 0]", "r' = [r EXCEPT !.cuont = 1]");
    a_misspelt_field_is_read: 75, step("r", "[count |-> 0]", "r' = [count |-> r.cuont]");
    misspelt_keywords: 255, counter("CONSTANT N", "CONSTANT N = 1\nINVARIENT Small\nPROPERTIE Live");
    a_module_with_another_name: 150, Check::new("Test", module("Tset", ""), "");
}

#[test]
fn a_correct_spec_gets_no_warning() {
    for check in [
        pair("Keep(v) == UNCHANGED v\nSet(v) == v' = 1", r"Set(x) /\ Keep(y)"),
        pair("Is(v) == v = 1", r"Is(x') /\ y' = y"),
        pair("vars == <<x, y>>\nIdle == x = 0", r"Idle /\ x' = x /\ UNCHANGED vars"),
        pair("Inc == x' = 1 /\\ y' = y", r"Inc \/ (x = 5 /\ Assert(FALSE, 0))"),
        spec("x, y", "CONSTANT Op(_)\nKeep(n) == y' = y", r"x = 0 /\ y = 0", r"x' = 1 /\ Op(1)", "CONSTANT Op <- Keep"),
        counter("Small == x < 2\nOther == x < 3", "INVARIANT Small"),
    ] {
        let outcome = run(&check);
        assert_eq!((outcome.report.status.code(), &*outcome.stderr), (0, ""), "{}", check.spec.text);
    }
}

/// What is said of a search that is stopped once it is large.
fn stopped(check: &Check) -> String {
    struct Impatient;
    impl Reporter for Impatient {
        fn progress(&mut self, counts: &Counts) -> ControlFlow<String> {
            if counts.distinct < 100_000 { ControlFlow::Continue(()) } else { ControlFlow::Break(String::new()) }
        }
    }
    let report = check.run_with(&mut Impatient);
    report.diagnostics.iter().map(|diagnostic| render(diagnostic, &report.sources, false)).collect()
}

#[test]
fn a_counter_without_a_bound() {
    let stderr = stopped(&pair("", r"x' = 1 - x /\ y' = y + 1"));
    // How far the search got depends on the clock.
    let (before, after) = stderr.split_once(" of ").unwrap();
    assert_snapshot!(format!("{before} of N{}", after.trim_start_matches(char::is_numeric)));
}

#[test]
fn a_counter_on_its_way_to_a_bound_gets_no_warning() {
    assert_eq!(stopped(&step("x", "0", r"x < 2000000000 /\ x' = x + 1")), "");
}

#[test]
fn init_writes_a_configuration_that_runs_and_never_overwrites_one() {
    let project = Project::new();
    let body = r"CONSTANTS Nodes, Limit, Lossy, Nil
VARIABLE owner
None == CHOOSE n : n \notin Nodes
Init == owner = None
Next == Lossy /\ Limit > 0 /\ owner' \in Nodes \cup {Nil}
Spec == Init /\ [][Next]_owner
Taken == owner # None
TypeOK == owner \in Nodes \cup {None, Nil}
Live == <>Taken";
    project.write("Lock.tla", module("Lock", body));
    assert_snapshot!(project.run("init Lock").stdout);
    assert_eq!(project.run("Lock").status, 0);
    assert_eq!((project.run("init Counter").status, project.run("Counter").status), (1, 11));
}
