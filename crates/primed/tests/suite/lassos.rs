//! The counterexamples of temporal properties, on graphs that have only one shortest.

use primed::ExitStatus;

use crate::harness::{model, run};

fn counterexample(fairness: &str, property: &str) -> String {
    let body = format!(
        "VARIABLE x
Next == x' = IF x = 2 THEN 1 ELSE x + 1
Spec == x = 0 /\\ [][Next]_x /\\ {fairness}
Prop == {property}"
    );
    let stdout = run(&model(&body, "SPECIFICATION Spec PROPERTY Prop")).stdout;
    let lines = stdout.lines().skip_while(|line| !line.starts_with("State 1:"));
    let lines = lines.take_while(|line| !line.contains("states generated")).filter(|line| !line.is_empty());
    lines.map(|line| line.split(" line ").next().unwrap()).collect::<Vec<_>>().join("; ")
}

#[test]
fn a_lasso_goes_back_to_a_state() {
    assert_eq!(
        counterexample("WF_x(Next)", "[]<>(x = 0)"),
        "State 1: <Initial predicate>; x = 0; State 2: <Next; x = 1; State 3: <Next; x = 2; Back to state 2: <Next"
    );
}

#[test]
fn a_lasso_stutters() {
    assert_eq!(
        counterexample(r"WF_x(x = 0 /\ Next)", "<>(x = 2)"),
        "State 1: <Initial predicate>; x = 0; State 2: <Next; x = 1; State 3: Stuttering"
    );
}

/// Two nodes may pass the token between them for ever, and starve the third.
#[test]
fn symmetry_is_set_aside_unless_tlc_is_asked_for() {
    let body = r"CONSTANT Nodes
VARIABLE holder
Next == holder' \in Nodes \ {holder}
Spec == holder \in Nodes /\ [][Next]_holder /\ WF_holder(Next)
Prop == \A n \in Nodes : []<>(holder = n)
Symmetric == Permutations(Nodes)";
    let mut check = model(body, "CONSTANT Nodes = {a, b, c} SPECIFICATION Spec PROPERTY Prop SYMMETRY Symmetric");
    let outcome = run(&check);
    assert_eq!((outcome.report.status, outcome.report.counts.distinct), (ExitStatus::PropertyViolated, 3));
    assert!(outcome.stderr.contains("SYMMETRY"), "{}", outcome.stderr);

    check.options.as_tlc = true;
    assert_eq!(run(&check).report.counts.distinct, 1);
}
