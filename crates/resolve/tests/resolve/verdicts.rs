//! What is accepted, what is rejected, and the advice given.

use primed_resolve::Level;

use crate::{codes, def, resolve, spec};

#[test]
fn each_case_draws_its_codes() {
    for case in include_str!("verdicts.txt").split("\n## ").skip(1) {
        let (heading, body) = case.split_once('\n').unwrap();
        let (title, expected) = heading.rsplit_once(':').unwrap();
        let expected: Vec<_> = expected.split_whitespace().collect();
        let result = resolve(&format!("EXTENDS Integers\nCONSTANT c\nVARIABLE v\n{body}"), &[]);
        assert_eq!(codes(&result), expected, "{title}: {:#?}", result.as_ref().err());
        assert_eq!(result.is_ok(), expected.iter().all(|&code| code == "duplicate-name"), "{title}");
    }
}

#[test]
fn an_unknown_name_comes_with_advice() {
    let files = [("Other", "LOCAL Hidden == 1\nShown == 2")];
    for (body, advice) in [
        ("VARIABLE counter\nA == countr", "did you mean `counter`?"),
        ("A == true", "did you mean `TRUE`?"),
        ("A == Len(<<>>)", "it comes from a standard module: add `EXTENDS Sequences` after the module's first line"),
        ("EXTENDS Naturals\nA == -1", "add `Integers` to the EXTENDS list"),
        ("A == B\nB == 1", "a name must come before its uses: move `B` up"),
        ("A(n) == A(n)", "to use `A` in its own definition, declare it RECURSIVE first"),
        ("EXTENDS Other\nA == Hidden", "module `Other` has it, but as LOCAL"),
        ("I == INSTANCE Other\nA == I!Shwon", "did you mean `I!Shown`?"),
        ("EXTENDS Sequence", "did you mean `Sequences`?"),
    ] {
        assert_eq!(resolve(body, &files).unwrap_err()[0].help.as_deref(), Some(advice), "{body}");
    }
}

#[test]
fn a_long_chain_of_operators_needs_no_deep_stack() {
    let spec = spec(&format!("EXTENDS Naturals\nVARIABLE v\nA == v{}", " + 1".repeat(30_000)), &[]);
    assert_eq!(spec[spec[def(&spec, "A")].body].level, Level::State);
}

#[test]
fn a_part_named_twice_is_checked_once() {
    let doublings: String = (0..200).map(|n| format!("D{} == <<D{n}!:, D{n}!: >>\n", n + 1)).collect();
    let spec = spec(&format!("VARIABLE v\nD0 == v'\n{doublings}"), &[]);
    assert_eq!(spec[spec[def(&spec, "D200")].body].level, Level::Action);
}
