//! A SYMMETRY or a VIEW must not hide a violation in silence.

use crate::harness::{Outcome, model, run};

const SYMMETRIC: &str = "CONSTANT N = {a, b, c} INIT Init NEXT Next INVARIANT Inv SYMMETRY Perms CHECK_DEADLOCK FALSE";

fn has(outcome: &Outcome, code: &str) -> bool {
    outcome.report.diagnostics.iter().any(|diagnostic| diagnostic.code == code)
}

/// The outcome by default, and the exit status under `--as-tlc`.
fn both(body: &str, config: &str) -> (Outcome, i32) {
    let mut check = model(body, config);
    let outcome = run(&check);
    check.options.as_tlc = true;
    let as_tlc = run(&check);
    assert!(!has(&as_tlc, "symmetry-fails") && !has(&as_tlc, "view-hides"));
    (outcome, as_tlc.report.status.code().into())
}

fn owner(next: &str, invariant: &str) -> String {
    format!(
        "CONSTANT N\nVARIABLES owner, n\nPerms == Permutations(N)\nFirst == CHOOSE m \\in N : TRUE\n\
         Last == CHOOSE m \\in N : m # First /\\ m # (CHOOSE k \\in N : k # First)\n\
         Init == owner \\in N /\\ n = 0\nNext == n < 2 /\\ UNCHANGED owner /\\ {next}\nInv == {invariant}"
    )
}

#[test]
fn a_false_symmetry_is_dropped_and_the_violation_found() {
    let broken = [
        owner("n' = n + 1", "n = 2 => owner # Last"),
        owner("n' = IF owner = Last THEN 5 ELSE 1", "n < 5"),
        owner("n' = IF ToString(owner) = \"c\" THEN 5 ELSE 1", "n < 5"),
        owner("n' = IF owner = (CHOOSE m \\in {k \\in N : n >= 0} : TRUE) THEN 1 ELSE 5", "n < 5"),
        owner(
            "LET S == INSTANCE SequencesExt \
             IN n' = S!FoldSeq(LAMBDA item, before : item, 0, [m \\in N |-> IF m = owner THEN 5 ELSE 1])",
            "n < 5",
        ),
    ];
    for body in broken {
        let (outcome, as_tlc) = both(&body, SYMMETRIC);
        assert_eq!((outcome.report.status.code(), as_tlc), (12, 0), "{body}");
        assert!(has(&outcome, "symmetry-fails"), "{body}");
    }
}

#[test]
fn a_true_symmetry_is_kept_though_a_choice_has_several_witnesses() {
    let body = owner("n' = n + Cardinality({CHOOSE m \\in N : m # owner, owner})", "n < 5");
    let (outcome, _) = both(&body, SYMMETRIC);
    assert!(!has(&outcome, "symmetry-fails"));
    assert!(outcome.stdout.contains(" 2 distinct states found"), "{}", outcome.stdout);
}

const VIEWED: &str = "INIT Init NEXT Next VIEW Shown INVARIANT Inv CHECK_DEADLOCK FALSE";

fn counter(guard: &str, invariant: &str) -> String {
    format!(
        "VARIABLES x, steps\nShown == x\nInit == x = 0 /\\ steps = 0\n\
         Next == {guard} /\\ x' = 1 - x /\\ steps' = steps + 1\nInv == {invariant}"
    )
}

#[test]
fn an_invariant_on_what_a_view_hides_is_checked_on_every_successor() {
    let (outcome, as_tlc) = both(&counter("TRUE", "steps < 2"), VIEWED);
    assert_eq!((outcome.report.status.code(), as_tlc, outcome.report.trace.len()), (12, 0, 3));
}

#[test]
fn a_pass_is_qualified_only_if_the_view_hides_what_matters() {
    for (guard, invariant, matters) in
        [("TRUE", "x < 2", false), ("steps < 9", "x < 2", true), ("TRUE", "steps < 9", true)]
    {
        let (outcome, _) = both(&counter(guard, invariant), VIEWED);
        assert_eq!((outcome.report.status.code(), has(&outcome, "view-hides")), (0, matters), "{guard}, {invariant}");
    }
}

#[test]
fn a_lasso_among_the_states_that_a_view_kept_is_replayed_at_their_levels() {
    let body = "VARIABLE x\nShown == x % 10\n\
                Next == \\/ x = 0 /\\ x' \\in {1, 2}\n        \\/ x = 1 /\\ x' = 12\n        \
                \\/ x = 2 /\\ TLCGet(\"level\") > 1 /\\ x' = 3\n        \\/ x = 3 /\\ x' = 2\n\
                Spec == x = 0 /\\ [][Next]_x /\\ []<><<TRUE>>_x\nProp == x = 1 ~> x = 9";
    let outcome = run(&model(body, "SPECIFICATION Spec PROPERTY Prop VIEW Shown CHECK_DEADLOCK FALSE"));
    assert!(outcome.stdout.contains("Back to state 3"), "{}", outcome.stdout);
}
