//! Large, deep and arbitrary input.

use primed_syntax::ast::ExprKind;
use primed_syntax::{FileId, MAX_EXPRESSION_DEPTH, MAX_FILE_BYTES, Sources, parse_config, parse_modules};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::{first_body, in_module, parse, try_parse};

fn nest(open: &str, close: &str, depth: usize) -> String {
    format!("{}1{}", open.repeat(depth), close.repeat(depth))
}

#[test]
fn long_modules_lists_and_chains_are_routine() {
    assert_eq!(parse(&"A == /\\ x' = f[x]\n".repeat(50_000)).units.len(), 50_000);
    let literal = parse(&format!("A == {{{}b}}", "a, ".repeat(9_999)));
    assert!(matches!(&first_body(&literal).kind, ExprKind::Set(items) if items.len() == 10_000));
    for chain in [nest("", " + 1", 100_000), nest("~", "", 100_000), nest("", ".a'", 100_000)] {
        assert_eq!(parse(&format!("A == {chain}")).units.len(), 1);
    }
}

#[test]
fn nesting_is_limited_but_never_overflows() {
    let forms = [("(", ")"), ("{", "}"), ("[", " -> 1]"), ("<< ", " >>"), ("F(", ")"), ("LET a == ", " IN a")];
    for (open, close) in forms {
        let attempt = |depth| try_parse(&in_module(&format!("A == {}", nest(open, close, depth))));
        assert!(attempt(MAX_EXPRESSION_DEPTH - 1).is_ok(), "{open}");
        assert_eq!(attempt(MAX_EXPRESSION_DEPTH).err().unwrap().code, "nested-too-deeply");
    }
    let steps: String = (1..200).map(|level| format!("<{level}> P ")).collect();
    for body in [nest("---- MODULE N ---- ", " ====", 200), format!("THEOREM P {steps}")] {
        assert_eq!(try_parse(&in_module(&body)).unwrap_err().code, "nested-too-deeply");
    }
    let sets = format!("CONSTANT S = {}", nest("{", "}", 200));
    assert_eq!(parse_config(FileId(0), &sets).unwrap_err().code, "nested-too-deeply");
    assert!(parse(&nest("(* ", " *)", 100_000)).units.is_empty());
}

#[test]
fn a_huge_file_is_refused() {
    assert_eq!(try_parse(&" ".repeat(MAX_FILE_BYTES + 1)).unwrap_err().code, "file-too-large");
}

const FRAGMENTS: &str = r#"( ) [ ] ]_ { } << >> >>_ , : :: ! . == = - ~ ' /\ \/ \in [] x 1 "s" " \ (* *) \* _ @ é LET IN IF
    CASE -> |-> <- WF_ LOCAL ASSUME PROVE NEW THEOREM BY <1>a <+> QED INSTANCE EXCEPT CONSTANT INIT ---- MODULE ===="#;

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 5_000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_error_has_a_place_in_the_file(
        opening in prop::sample::select(&["", "A == ", "THEOREM P ", "CONSTANT N = "][..]),
        words in prop::collection::vec(prop::sample::select(FRAGMENTS.split_whitespace().collect::<Vec<_>>()), 0..12),
    ) {
        let body = opening.to_owned() + &words.join(" ");
        let text = format!("---- MODULE M ----\n{body}");
        let mut sources = Sources::default();
        let module = parse_modules(sources.add("M.tla", &*text), &text).err();
        let config = parse_config(sources.add("M.cfg", &*body), &body).err();
        for error in module.into_iter().chain(config) {
            let (first, last) = sources.range(error.span.unwrap());
            prop_assert!(first <= last);
        }
    }
}
