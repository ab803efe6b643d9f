//! The files in `algorithms` hold the translations and the checksums that `pcal.trans` gives them.

use primed_pluscal::{Document, Options, Standing};
use primed_syntax::{Diagnostic, FileId, Span};

const KITCHEN: &str = include_str!("algorithms/Kitchen.tla");
const HALVING: &str = include_str!("algorithms/Halving.tla");
const BLINK: &str = include_str!("algorithms/Blink.tla");

fn document(text: &str) -> Document<'_> {
    Document::find(FileId(0), text).expect("there is an algorithm")
}

fn translated(text: &str) -> Result<String, Box<Diagnostic>> {
    document(text).with(&document(text).translate(&Options::default())?)
}

fn untranslated(text: &str) -> String {
    format!("{}====\n", text.split_once("\\* BEGIN").unwrap().0)
}

fn standing(text: &str) -> Standing {
    document(text).standing(document(text).translate(&Options::default()).ok().as_ref())
}

fn at(text: &str, span: Span) -> &str {
    &text[span.start as usize..span.end as usize]
}

#[test]
fn translations_and_checksums_are_those_of_pcal_trans() {
    for text in [KITCHEN, HALVING, BLINK] {
        assert_eq!(translated(&untranslated(text)).unwrap(), text);
        assert_eq!(translated(text).unwrap(), text);
    }
}

#[test]
fn line_endings_a_byte_order_mark_and_tabs_change_nothing_else() {
    let saved = |text: &str| format!("\u{FEFF}{}", text.replace("\n           or", "\n\t   or").replace('\n', "\r\n"));
    assert_eq!(translated(&saved(&untranslated(KITCHEN))).unwrap(), saved(KITCHEN));
    assert_eq!(standing(&saved(KITCHEN)), Standing::Current);
}

#[test]
fn a_change_is_traced_to_the_algorithm_or_the_translation() {
    let with_marker = |marker: &str| {
        let line = KITCHEN.lines().find(|line| line.starts_with("\\* BEGIN")).unwrap();
        KITCHEN.replace(line, &format!("\\* BEGIN TRANSLATION {marker}")).replacen("rinses < 2", "rinses < 3", 1)
    };
    let edited = KITCHEN.replace("rinses[self] < 2", "rinses[self] < 4");
    for (text, expected) in [
        (untranslated(KITCHEN), Standing::Missing),
        (KITCHEN.replacen("EXTENDS", "\nEXTENDS", 1), Standing::Current),
        (KITCHEN.replacen("rinses < 2", "rinses < 3", 1), Standing::Stale),
        (BLINK.replacen("= FALSE", "= TRUE", 1), Standing::Stale),
        (HALVING.replace("termination, ", ""), Standing::Optioned),
        (edited.replacen("rinses < 2", "rinses < 3", 1), Standing::Edited { has_algorithm_changed: true }),
        (edited, Standing::Edited { has_algorithm_changed: false }),
        (with_marker(""), Standing::Doubtful),
        (with_marker("").replace("\\* END", "Mine == TRUE\n\\* END"), Standing::Different),
        (with_marker("(chksum(pcal) \\in STRING /\\ chksum(tla) \\in STRING)"), Standing::Waived),
    ] {
        assert_eq!(standing(&text), expected, "{text}");
    }
}

#[test]
fn the_translation_maps_back_to_the_algorithm() {
    let origins = document(KITCHEN).origins(document(KITCHEN).translate(&Options::default()).unwrap()).unwrap();
    for (generated, written) in [
        ("rinses[self] + 1", "rinses + 1"),
        ("PrintT(orders')", "print orders"),
        ("fry(self) ==", "fry"),
        ("served \\in {0, 1}", "served \\in {0, 1}"),
    ] {
        let start = KITCHEN.rfind(generated).unwrap() as u32;
        let span = Span { file: FileId(0), start, end: start + generated.len() as u32 };
        assert_eq!(at(KITCHEN, origins(span).unwrap()), written);
    }
}

#[test]
fn each_mistake_has_its_code_and_its_place() {
    for (body, code, place) in [
        ("{ x = 1 }", "syntax", "="),
        ("{ x := (1; }", "syntax", ";"),
        ("{ x := \"open }", "syntax", "\""),
        ("{ a: x := 1; x := 2 }", "missing-label", "x := 2"),
        ("{ a: with (i = 1) { b: skip } }", "label", "b"),
        ("{ a: skip; a: skip }", "duplicate", "a"),
        ("{ goto b }", "unknown-name", "b"),
        ("{ M(1) }", "unknown-name", "M"),
        ("macro M(v) { v := 1 } { M(2) }", "assignment", "2"),
        ("procedure P(v) { return } { call P() }", "arguments", "P"),
        ("{ y := 1 }", "assignment", "y"),
        ("{ return }", "return", "return"),
    ] {
        let text = format!("(* --algorithm a {{ variable x = 0; {body} }} *)\n");
        let error = translated(&text).unwrap_err();
        assert_eq!((error.code, at(&text, error.span.unwrap())), (&*format!("pluscal-{code}"), place), "{body}");
    }
}

#[test]
fn depth_and_size_are_bounded() {
    let nested = |depth| format!("{{ {} x := 1 }}", "if (x) ".repeat(depth));
    let doubling: String = (1..40).map(|n| format!("macro M{n}(v) {{ M{}(v + v) }}\n", n - 1)).collect();
    let outcome = |body: String| translated(&format!("(* --algorithm a {{ variable x = 0; {body} }} *)"));
    assert!(outcome(nested(198)).is_ok());
    assert_eq!(outcome(nested(50_000)).unwrap_err().code, "pluscal-too-large");
    let error = outcome(format!("macro M0(v) {{ x := v }} {doubling} {{ skip }}")).unwrap_err();
    assert_eq!(error.code, "pluscal-too-large");
}

#[test]
fn a_damaged_algorithm_is_translated_or_refused_at_a_place() {
    let mut random = fastrand::Rng::with_seed(1);
    for text in [KITCHEN, HALVING].map(untranslated).iter().cycle().take(2000) {
        let mut words: Vec<_> = text.split_inclusive([' ', '(', ')', ';', '.']).collect();
        let (from, to) = (random.usize(..words.len()), random.usize(..words.len()));
        words[to] = if random.bool() { words[from] } else { "" };
        let damaged = words.concat();
        if Document::find(FileId(0), &damaged).is_some() {
            match translated(&damaged) {
                Ok(result) => assert_eq!(standing(&result), Standing::Current, "{result}"),
                Err(error) => assert!(!at(&damaged, error.span.unwrap()).is_empty(), "{damaged}"),
            }
        }
    }
}

/// The code of each warning, and the text that it points at.
fn warnings(algorithm: &str) -> Vec<String> {
    let text = format!("(* --algorithm a {{ variables x = TRUE, y = TRUE; {algorithm} }} *)");
    let warnings = document(&text).translate(&Options::default()).unwrap().warnings;
    warnings.iter().map(|it| format!("{} {}", it.code, at(&text, it.span.unwrap()))).collect()
}

#[test]
fn a_value_that_loses_its_tail_draws_a_warning() {
    assert_eq!(warnings("{ x := y\n /\\ x }"), [r"pluscal-split-value /\"]);
    assert_eq!(warnings("{ x := y ∨ x }"), ["pluscal-split-value ∨"]);
    assert_eq!(warnings(r"process (p = 1) variable z = x \/ y; { l: skip }"), [r"pluscal-split-value \/"]);
    for whole in [r"y /\ x", "(y\n /\\ x)", "IF y\n /\\ x THEN 1 ELSE 2", "∧ y ∧ x"] {
        assert_eq!(warnings(&format!("{{ x := {whole} }}")), [""; 0], "{whole}");
    }
}

#[test]
fn a_jump_after_a_call_to_a_renamed_label_draws_a_warning() {
    let caller = "procedure f() { r: return } process (p = 1) { l: call f(); goto m; m: skip }";
    assert_eq!(warnings(&format!("{caller} process (q = 2) {{ m: skip }}")), ["pluscal-lost-jump m"]);
    assert_eq!(warnings(&format!("{caller} process (q = 2) {{ n: skip }}")), [""; 0]);
}
