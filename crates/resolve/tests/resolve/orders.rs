//! The orders of variables and strings. The expected ones are what TLC prints.

use crate::spec;

fn variables(definitions: usize) -> String {
    let definitions: String = (0..definitions).map(|n| format!("D{n} == 1\n")).collect();
    let spec = spec(&format!("EXTENDS TLC\nVARIABLES pc, queue, Aa, BB, owner, count, x\n{definitions}"), &[]);
    spec.variables.iter().map(|&variable| &*spec[variable].name).collect::<Vec<_>>().join(" ")
}

#[test]
fn variables_come_in_hash_order() {
    assert_eq!(variables(2), "Aa BB owner x pc count queue");
}

#[test]
fn unrelated_definitions_reorder_variables() {
    assert_eq!(variables(202), "x count queue pc Aa BB owner");
}

#[test]
fn symbols_outrank_tokens_which_outrank_literals() {
    let body = r#"EXTENDS TLC
        Init == 0
        A == {"late", "Init", "val", "+", "1", "0"} \cup {"body" : q \in {"set"}}"#;
    let expected = ["+", "Init", "0", "val", "1", "late", "set", "body"];
    let mut order = spec(body, &[]).string_order;
    order.retain(|text| expected.contains(&&**text));
    assert_eq!(order, expected);
}
