//! Where modules come from, and in which order.

use crate::{codes, module, resolve, resolve_text, spec};

#[test]
fn what_is_extended_is_read_before_what_is_instantiated() {
    let files = [("A", "EXTENDS C\nINSTANCE E"), ("B", ""), ("C", ""), ("D", "EXTENDS F"), ("E", ""), ("F", "")];
    let resolved = resolve("EXTENDS A, B\nX == LET I == INSTANCE D IN 1", &files).unwrap();
    let read: Vec<_> = resolved.load_order.iter().map(|(name, _)| name).collect();
    assert_eq!(read, ["Root", "A", "B", "C", "D", "F", "E"]);
    let checked: Vec<_> = resolved.spec.modules.iter().map(|module| &module.name).collect();
    assert_eq!(checked, ["C", "E", "A", "B", "F", "D", "Root"]);
}

#[test]
fn a_file_wins_over_the_library_and_both_over_the_rest_of_the_root_file() {
    let bundled = ["Bags", "Naturals", "Extra"].map(|name| module(name, &format!("Bundled{name} == 1"))).concat();
    let text = module("Root", "EXTENDS Bags, Naturals, Extra") + &bundled;
    let spec = resolve_text(&text, &[("Bags", "Mine == 1")]).unwrap().spec;
    let has = |name| spec[spec.root].scope.contains_key(name);
    assert_eq!(["Mine", "Nat", "BundledExtra"].map(has), [true; 3]);
    assert_eq!(["EmptyBag", "BundledBags", "BundledNaturals"].map(has), [false; 3]);
}

#[test]
fn a_nested_module_is_inherited() {
    let spec = spec("EXTENDS Outer\nINSTANCE Inner", &[("Outer", &module("Inner", "A == 1"))]);
    assert!(spec[spec.root].scope.contains_key("A"));
}

#[test]
fn every_module_that_fails_to_load_is_reported() {
    let result = resolve("EXTENDS Missing, Unreadable, Loop", &[("Loop", "INSTANCE Root")]);
    assert_eq!(codes(&result), ["unknown-module", "unreadable-module", "circular-modules"]);
    assert_eq!(codes(&resolve_text(&module("Other", ""), &[])), ["module-name"]);
}

#[test]
fn extended_modules_may_clash() {
    let files = [("A", "X == 1"), ("B", "X(p) == 2"), ("C", "CONSTANT X")];
    assert_eq!(codes(&resolve("EXTENDS A, B", &files)), ["duplicate-name"]);
    assert_eq!(codes(&resolve("EXTENDS A, C", &files)), ["name-taken"]);
}

#[test]
fn the_library_resolves_together_and_keeps_its_imports_local() {
    let resolved = resolve("EXTENDS Reals, Sequences, FiniteSets, Bags, TLC", &[]).unwrap();
    assert_eq!(resolved.warnings, []);
    assert_eq!(resolved.spec[resolved.spec.root].scope.len(), 12 + 2 + 3 + 8 + 2 + 13 + 14);
    assert_eq!(codes(&resolve("EXTENDS TLC\nA == 1 + 1", &[])), ["unknown-name"]);
}

#[test]
fn assumptions_are_inherited_but_not_instantiated() {
    let files = [("A", "ASSUME First == TRUE"), ("B", "ASSUME Other == TRUE")];
    let spec = spec("EXTENDS A\nINSTANCE B\nAXIOM Last == TRUE", &files);
    let found: Vec<_> = spec[spec.root].assumptions.iter().map(|it| (it.name.as_deref(), it.is_axiom)).collect();
    assert_eq!(found, [(Some("First"), false), (Some("Last"), true)]);
}

#[test]
fn a_later_module_that_does_not_parse_is_reported_if_it_is_used() {
    let with_root = |body| resolve_text(&(module("Root", body) + &module("Later", "A == (1")), &[]);
    assert_eq!(codes(&with_root("EXTENDS Later")), ["syntax"]);
    assert!(with_root("").is_ok());
}
