//! `primed mutate`

use primed::{Catcher, Change, Check, Fate, Mutation, mutate};

use crate::cli::Project;
use crate::examples::example;
use crate::harness::{model, module};

fn mutated(check: &Check) -> Mutation {
    mutate(check, Some(100)).unwrap()
}

fn fate(mutation: &Mutation, change: Change, text: &str) -> Fate {
    let mut mutants = mutation.mutants.iter();
    mutants.find(|it| it.change == change && it.text == text).unwrap_or_else(|| panic!("{mutation:#?}")).fate.clone()
}

fn caught(names: &[&str]) -> Fate {
    Fate::Caught(names.iter().map(|&name| Catcher::Property(name.into())).collect())
}

#[test]
fn a_weakened_invariant_lets_a_mutant_survive() {
    let mut check = example("two-phase-commit/TwoPhaseCommit");
    let guard = r#"outcome = "committed" => heard = Shards"#;
    assert_eq!(fate(&mutate(&check, None).unwrap(), Change::DropGuard, guard), caught(&["AllOrNothing"]));

    check.spec.text = check.spec.text.replace("AllOrNothing == ", r"AllOrNothing == heard # Shards \/ ");
    check.options.check_deadlock = false;
    assert_eq!(fate(&mutate(&check, None).unwrap(), Change::DropGuard, guard), Fate::Survived);
}

#[test]
fn the_result_is_the_same_for_any_number_of_workers() {
    let mut check = example("lost-update/LostUpdateFixed");
    let [one, four] = [1, 4].map(|workers| {
        check.options.workers = workers;
        mutated(&check).mutants
    });
    assert_eq!(one, four);
}

#[test]
fn mutants_that_no_check_decides_are_not_caught() {
    let body = r#"VARIABLES n, s
Init == n = 0 /\ s = <<"b", "a">>
Count == n < 3 /\ n # 7 - 1 /\ n' = n + 1 /\ UNCHANGED s
Take == s # <<>> /\ s' = Tail(s) /\ UNCHANGED n
Next == Count \/ Take
Short == Len(s) < 3"#;
    let mutation = mutated(&model(body, "INIT Init NEXT Next INVARIANT Short CHECK_DEADLOCK FALSE"));
    assert_eq!(fate(&mutation, Change::DropGuard, "n # 7 - 1"), Fate::Equivalent);
    assert_eq!(fate(&mutation, Change::SwapArithmetic("-"), "n + 1"), Fate::OutOfBudget);
    assert_eq!(fate(&mutation, Change::ShiftComparison("<="), "n < 3"), Fate::Survived);
    assert!(matches!(fate(&mutation, Change::DropGuard, "s # <<>>"), Fate::Failed(_)));
    assert_eq!(mutation.idle, ["Short"]);
}

#[test]
fn the_same_states_by_other_steps_are_not_equivalent() {
    let body = r"VARIABLE n  Init == n = 0  Next == \E m \in 0..2 : m = (n + 1) % 3 /\ n' = m";
    let mutation = mutated(&model(body, "INIT Init NEXT Next"));
    assert_eq!(fate(&mutation, Change::DropGuard, "m = (n + 1) % 3"), Fate::Survived);
    assert_eq!(fate(&mutation, Change::SwapArithmetic("-"), "n + 1"), Fate::Survived);
}

#[test]
fn a_check_that_another_hides_gets_its_turn_and_is_never_mutated() {
    let body = r"VARIABLE n  Init == n = 0
Top == 1 + 2
Next == n < Top /\ n' = n + 1
First == n \in 0..Top
Second == n <= 3";
    let mutation = mutated(&model(body, "INIT Init NEXT Next INVARIANTS First Second CHECK_DEADLOCK FALSE"));
    assert_eq!(fate(&mutation, Change::DropGuard, "n < Top"), caught(&["First", "Second"]));
    assert_eq!((mutation.idle.len(), mutation.shared), (0, 1));
    assert!(mutation.mutants.iter().all(|mutant| mutant.line != 4));
}

#[test]
fn fairness_is_removed_and_weakened() {
    let body = r"VARIABLE n  Init == n = 0
Next == n = 0 /\ n' = 1
Spec == Init /\ [][Next]_n /\ SF_n(Next)
Ends == <>(n = 1) /\ [][n' > n]_n";
    let mutation = mutated(&model(body, "SPECIFICATION Spec PROPERTY Ends CHECK_DEADLOCK FALSE"));
    assert_eq!(fate(&mutation, Change::RemoveFairness, "SF_n(Next)"), caught(&["Ends"]));
    assert_eq!(fate(&mutation, Change::WeakenFairness, "SF_n(Next)"), Fate::Survived);
}

#[test]
fn a_mutant_writes_no_file() {
    let project = Project::new();
    let body = r#"EXTENDS Naturals, Json
VARIABLE n  Init == n = 0
Next == (n = 0 /\ n' = 0) \/ (n = 1 /\ n' = 0 /\ JsonSerialize("out.json", <<n>>))"#;
    project.write("Writer.tla", module("Writer", body));
    project.write("Writer.cfg", "INIT Init NEXT Next");
    assert!(project.run("mutate Writer").stdout.contains("2 failed to evaluate"));
    assert!(!project.0.path().join("out.json").exists());
}

#[test]
fn the_command_fails_on_a_survivor_and_on_a_spec_that_does_not_pass() {
    let project = Project::new();
    let body = "VARIABLE n  Init == n = 0\nNext == n < 3 /\\ n' = n + 1\nTight == n \\in 0..3\nLoose == n < 9
Spec == Init /\\ [][Next]_n /\\ WF_n(Next)\nEnds == <>(n = 3)";
    project.write("Up.tla", module("Up", body));
    project.write("Up.cfg", "SPECIFICATION Spec INVARIANT Tight PROPERTY Ends");
    project.write("Loose.cfg", "SPECIFICATION Spec INVARIANT Loose");
    assert_eq!(project.run("mutate Up --deadlock").status, 0);
    let loose = project.run("mutate Up --deadlock --config Loose");
    assert_eq!(loose.status, 2);
    assert!(loose.stdout.contains("Survived:\n  Up.tla:4:9: use <= in `n < 3`\n"), "{}", loose.stdout);
    assert_eq!(project.run("mutate Up").status, 11);
}

#[test]
fn a_condition_is_fixed_either_way() {
    let body = r"VARIABLE n  Init == n = 0  Next == n' = IF n < 2 THEN n + 1 ELSE n  Small == n < 3";
    let mutation = mutated(&model(body, "INIT Init NEXT Next INVARIANT Small"));
    assert_eq!(fate(&mutation, Change::FixCondition(true), "n < 2"), caught(&["Small"]));
    assert_eq!(fate(&mutation, Change::StartOtherwise, "0"), Fate::Equivalent);
    assert_eq!(fate(&mutation, Change::FixCondition(false), "n < 2"), Fate::Survived);
}

#[test]
fn initial_values_and_conditions_are_changed() {
    let body = r"VARIABLES f, k
Init == f = [i \in 1..2 |-> [n |-> 7, on |-> FALSE]] /\ k \in 0..5 /\ k < 3
Spec == Init /\ [][UNCHANGED <<f, k>>]_<<f, k>>
Fine == f[1].n = 7 /\ k # 4";
    let mutation = mutated(&model(body, "SPECIFICATION Spec INVARIANT Fine"));
    assert_eq!(fate(&mutation, Change::StartOtherwise, "7"), caught(&["Fine"]));
    assert_eq!(fate(&mutation, Change::StartOtherwise, "FALSE"), Fate::Survived);
    assert_eq!(fate(&mutation, Change::DropGuard, "k < 3"), caught(&["Fine"]));
    assert_eq!(mutation.mutants.len(), 4, "{mutation:#?}");
}

#[test]
fn a_recursion_is_changed_only_where_that_cannot_keep_it_from_ending() {
    let body = r"VARIABLE n  Init == n \in {0}
RECURSIVE Sum(_)
Sum(k) == IF k <= 0 THEN 0 ELSE k + Sum(k - 1)
twice[k \in Nat] == IF k < 1 THEN 0 ELSE 2 + twice[k - 1]
Next == n' \in {Sum(3), twice[3]}
Known == n \in {0, 6}";
    let mutation = mutated(&model(body, "INIT Init NEXT Next INVARIANT Known"));
    let texts: Vec<_> = mutation.mutants.iter().map(|it| &*it.text).collect();
    assert_eq!(texts, ["k + Sum(k - 1)", "2 + twice[k - 1]", r"n' \in {Sum(3), twice[3]}"]);
    assert_eq!(fate(&mutation, Change::SwapArithmetic("-"), texts[0]), caught(&["Known"]));
}
