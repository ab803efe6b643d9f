//! Errors as people see them on standard error.

use insta::assert_snapshot;

use crate::harness::{model, module, run};

const CONFIG: &str = "INIT Init NEXT Next";

#[test]
fn a_missing_extends() {
    assert_snapshot!(run(&model("EXTENDS Naturals\nSize == Len(<<>>)", "")).stderr);
}

#[test]
fn an_evaluation_error_shows_the_definitions_that_led_there() {
    let body = "EXTENDS Ledger
VARIABLE account
Init == account = 3
Audit == Balance(account) > 0
Next == Audit /\\ UNCHANGED account";
    let check = model(body, CONFIG).with_module("Ledger", module("Ledger", "Balance(id) == <<10, 20>>[id]"));
    assert_snapshot!(run(&check).stderr);
}

#[test]
fn a_variable_that_an_action_leaves_open() {
    assert_snapshot!(run(&model("VARIABLES x, y\nInit == x = 0 /\\ y = 0\nNext == x' = 1", CONFIG)).stderr);
}

#[test]
fn a_misspelled_invariant() {
    let body = "VARIABLE x\nInit == x = 0\nNext == x' = x\nTypeOK == x = 0";
    assert_snapshot!(run(&model(body, "INIT Init NEXT Next\nINVARIANT TypeOk")).stderr);
}
