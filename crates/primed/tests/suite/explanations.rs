//! Why a check failed, as people see it on standard error.

use insta::assert_snapshot;

use crate::cli::Project;
use crate::harness::{model, module, run};

const STEPS: &str = "INIT Init NEXT Next";

fn explained(body: &str, config: &str) -> String {
    run(&model(body, config)).stderr
}

/// Of an invariant that the one initial state violates.
fn advice(state: &str, invariant: &str) -> String {
    let body = format!("VARIABLE x\nInit == x = {state}\nNext == UNCHANGED x\nInv == {invariant}");
    let outcome = run(&model(&body, &format!("{STEPS} INVARIANT Inv")));
    format!("{invariant}\n{}\n", outcome.explanation().and_then(|it| it.help.as_ref()).expect("an explanation"))
}

const LOCK: &str = r#"CONSTANT Procs
VARIABLES pc, lock
vars == <<pc, lock>>
Init == pc = [p \in Procs |-> "idle"] /\ lock = {}
Look(p) == pc[p] = "idle" /\ lock = {} /\ pc' = [pc EXCEPT ![p] = "ready"] /\ UNCHANGED lock
Enter(p) == pc[p] = "ready" /\ pc' = [pc EXCEPT ![p] = "inside"] /\ lock' = lock \cup {p}
Leave(p) == pc[p] = "inside" /\ pc' = [pc EXCEPT ![p] = "idle"] /\ lock' = lock \ {p}
Next == \E p \in Procs : Look(p) \/ Enter(p) \/ Leave(p)
Spec == Init /\ [][Next]_vars /\ WF_vars(Next)
Exclusion == \A p, q \in Procs : p # q => ~(pc[p] = "inside" /\ pc[q] = "inside")
Safe == /\ lock \subseteq Procs
        /\ Exclusion
Served == \A p \in Procs : []<>(pc[p] = "inside")"#;

#[test]
fn an_invariant_names_its_false_conjunct_and_the_values() {
    assert_snapshot!(explained(LOCK, "CONSTANT Procs = {a, b} SPECIFICATION Spec INVARIANT Safe"));
}

#[test]
fn a_type_invariant_names_the_part_that_does_not_fit() {
    assert_snapshot!(
        [
            advice("<<[n |-> 1], [n |-> -1]>>", r"x \in [1..2 -> [n : Nat]]"),
            advice("<<1, 2>>", r"x \in [1..3 -> Nat]"),
            advice("[cuont |-> 1]", r"x \in [count : Nat]"),
            advice("<<{1}, {2, 7}>>", r"x \in Seq(SUBSET (1..3))"),
            advice("{[to |-> 1], [to |-> 9]}", r"x \subseteq [to : 1..3]"),
            advice("<<1, 5>>", r"x \in (1..2) \X (1..2)"),
            advice("7", r"x \in 1..3"),
        ]
        .join("\n")
    );
}

#[test]
fn each_form_of_formula_is_followed() {
    assert_snapshot!(
        [
            advice("<<1, 2>>", "LET sum == x[1] + x[2] IN sum < Len(x)"),
            advice("3", "IF x > 5 THEN x = 6 ELSE x = 0"),
            advice("3", "CASE x = 1 -> TRUE [] x = 3 -> x % 2 = 0"),
            advice("{1, 2}", r"~\E n \in x : n > 1"),
            advice("{1, 2}", r"\E n \in x : n > 2"),
            advice("{}", r"\E n \in x : TRUE"),
            advice("{<<1, 1>>, <<2, 3>>}", r"\A <<m, n>> \in x : m = n"),
            advice("3", r"x = 1 \/ (x > 2 /\ x < 3)"),
            advice("{1, 2}", r"Cardinality({n \in x : n > 0}) <= 1"),
            advice("3", "ENABLED (x' = x + 1 /\\ x' < 4)"),
            advice("3", r"~(x > 1 /\ \E n \in 1..5 : n = x)"),
            advice("<<>>", r"x # <<>> /\ Head(x) = 1"),
        ]
        .join("\n")
    );
}

#[test]
fn an_action_property_of_another_module() {
    let clock = "VARIABLE t\nTick == t' = t + 1\nReset == t = 9 /\\ t' = 0\nSpec == t = 0 /\\ [][Tick \\/ Reset]_t";
    let body =
        "VARIABLE n\nInit == n = 0\nNext == n' = n + 2\nClock == INSTANCE Clock WITH t <- n\nRefines == Clock!Spec";
    let check = model(body, &format!("{STEPS} PROPERTY Refines")).with_module("Clock", module("Clock", clock));
    assert_snapshot!(run(&check).stderr);
}

#[test]
fn a_spec_that_simply_finishes() {
    assert_snapshot!(explained("VARIABLE x\nInit == x = 0\nNext == x < 2 /\\ x' = x + 1", STEPS));
}

#[test]
fn a_deadlock_names_the_guard_of_each_action() {
    let body = r#"VARIABLES stock, mail
Init == stock = [s \in 1..5 |-> 0] /\ mail = {}
Sell(s) == /\ stock[s] > 0
           /\ stock' = [stock EXCEPT ![s] = @ - 1] /\ UNCHANGED mail
Read == \E m \in mail : mail' = mail \ {m} /\ UNCHANGED stock
Order == /\ mail' = mail \cup {"order"}
         /\ Cardinality(mail') > 1
         /\ UNCHANGED stock
Count == \E s \in DOMAIN stock : stock[s] = s /\ UNCHANGED <<stock, mail>>
Next == (\E s \in 1..5 : Sell(s)) \/ Read \/ Order \/ Count"#;
    assert_snapshot!(explained(body, STEPS));
}

const COUNTER: &str = "VARIABLE x
Init == x = 0
Next == x < 2 /\\ x' = x + 1
Spec == Init /\\ [][Next]_x
Fair == Spec /\\ WF_x(Next)
Live == <>(x = 3)";

#[test]
fn liveness_without_fairness() {
    let body = COUNTER.replace("x < 2", "x < 9").replace("x = 3", "x = 9");
    let configs = ["SPECIFICATION Spec", STEPS].map(|it| format!("{it} PROPERTY Live CHECK_DEADLOCK FALSE"));
    assert_snapshot!(configs.map(|config| explained(&body, &config)).join("\n"));
}

#[test]
fn a_system_that_has_ended_is_not_told_to_be_fair() {
    assert_snapshot!(explained(COUNTER, "SPECIFICATION Fair PROPERTY Live CHECK_DEADLOCK FALSE"));
}

#[test]
fn a_starved_process() {
    assert_snapshot!(explained(LOCK, "CONSTANT Procs = {a, b} SPECIFICATION Spec PROPERTY Served"));
}

#[test]
fn the_suggested_fairness_makes_the_property_hold() {
    let body = "VARIABLES on, done
vars == <<on, done>>
Init == on = FALSE /\\ done = FALSE
Flip == on' = ~on /\\ UNCHANGED done
Finish == on /\\ done' = TRUE /\\ UNCHANGED on
Live == on ~> done
Spec == Init /\\ [][Flip \\/ Finish]_vars /\\ WF_vars(Flip) /\\ WF_vars(Finish)";
    let config = "SPECIFICATION Spec PROPERTY Live";
    assert_snapshot!(explained(body, config));
    assert_eq!(run(&model(&format!("{body} /\\ SF_vars(Finish)"), config)).report.failure, None);
}

#[test]
fn effects_are_not_repeated() {
    let body =
        "VARIABLE x\nInit == x = 0\nNext == PrintT(\"step\") /\\ x < 0 /\\ x' = 1\nInv == PrintT(\"check\") /\\ x > 0";
    for (checks, printed, code) in [("", "\"step\"", "deadlock"), ("INVARIANT Inv", "\"check\"", "violated")] {
        let outcome = run(&model(body, &format!("{STEPS} {checks}")));
        assert_eq!(outcome.explanation().map(|it| it.code), Some(code));
        assert_eq!(outcome.printed, [printed]);
    }
}

#[test]
fn json_has_the_explanation_and_standard_output_does_not() {
    let project = Project::new();
    let json: serde_json::Value = serde_json::from_str(&project.run("--json -config Small Counter").stdout).unwrap();
    assert_eq!(json["diagnostics"][0]["help"], "`n < 2` is false\n  n = 2");
    let plain = project.run("-config Small Counter");
    assert!(plain.stderr.contains("`n < 2` is false") && !plain.stdout.contains("n < 2"));
    assert!(!plain.stderr.contains("What each step changed"));
}

#[test]
fn a_compact_trace_shows_only_what_changed() {
    let body = "VARIABLES r, q
Init == r = [a |-> <<0, 0>>, s |-> {1}] /\\ q = <<1>>
Put(n) == Len(q) = 1 /\\ q' = Append(q, n) /\\ r' = [r EXCEPT !.a[2] = n, !.s = {n}]
Get == Len(q) = 2 /\\ q' = Tail(q) /\\ UNCHANGED r
Spec == Init /\\ [][Put(5) \\/ Get]_<<r, q>> /\\ WF_q(Put(5) \\/ Get)
Live == <>(q = <<>>)";
    assert_snapshot!(run(&model(body, "SPECIFICATION Spec PROPERTY Live")).report.behaviour.compact());
}

#[test]
fn a_false_assumption_is_explained() {
    let body = "CONSTANT N\nFits(n) == n * n < 10\nASSUME N > 0 /\\ \\A n \\in 1..N : Fits(n)";
    let outcome = run(&model(body, "CONSTANT N = 5"));
    let explanation = outcome.explanation().expect("there is one");
    assert_eq!((outcome.report.status.code(), &*explanation.message), (10, "this assumption is false"));
    assert_eq!(explanation.help.as_deref(), Some("in Fits, for n = 4, `n * n < 10` is false\n  n * n = 16"));
}
