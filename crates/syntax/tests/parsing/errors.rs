//! What is refused, where, and in which words.

use crate::{in_module, try_parse};

/// `«` and `»` mark where the error must point. Its message or its help must hold `words`.
#[track_caller]
fn check(marked: &str, words: &str) {
    let text = in_module(&marked.replace(['«', '»'], ""));
    let error = try_parse(&text).unwrap_err();
    let (start, end) = error.span.map(|span| (span.start as usize, span.end as usize)).unwrap();
    assert_eq!(format!("{}«{}»{}", &text[..start], &text[start..end], &text[end..]), in_module(marked), "{error}");
    let said = format!("{error}\n{}", error.help.as_deref().unwrap_or_default());
    assert!(said.contains(words), "{said}");
}

#[test]
fn one_equals_sign_for_two() {
    check("VARIABLE x\nInit «=» x = 0", "the definition of `Init` needs `==`");
    check("A == 1\nF(x, y) «=» x", "definitions use `==`");
    check("A == LET b «=» 1 IN b", "definitions use `==`");
    check("A == 1\nf[x \\in S] «=» x", "definitions use `==`");
}

#[test]
fn two_equals_signs_for_one() {
    for body in ["A == «x ==» 0", "A == IF «x ==» 1 THEN 1 ELSE 2", r"A == x = 1 /\ «y' ==» 2", "A == x + 1 «==» 2"]
    {
        check(body, "comparisons use `=`");
    }
    check("A == x = 1 /\\ «f[1] ==» 2", "comparisons use `=`");
}

#[test]
fn misaligned_bullets() {
    check("A == \\/ a /\\ b\n      «\\/» c", r"this `\/` is in column 7, but the list is in column 6");
    check("A == \\/ a\n    «\\/» b /\\ c", "column 5, but the list is in column 6");
    check("A == /\\ (a\n     «)»", "column 6");
    check("A == /\\ a +\n  «b»", "right of its bullet");
    check("A == /\\ IF a THEN b\n     «ELSE» c", "right of its bullet");
}

#[test]
fn overlapping_precedence() {
    check(r"A == a /\ b «\/» c", r"`/\` and `\/` need parentheses");
    check("A == a = b «=» c", "parentheses");
    check("A == a + b «%» c", "parentheses");
    check(r"A == SUBSET S «\X» T", "parentheses");
    check("A == 2 * «-»1", "(-1)");
    check("A == UNCHANGED x«'»", "parentheses");
    check("A == a * «here» :: b + c", "label");
}

#[test]
fn habits_of_other_languages() {
    check("A == x «!»= 1", "`#` or `/=`");
    check("A == «!»x", "`~`");
    check("A == 1«;»", "semicolons");
    check("A == {1, «}»", "comma");
    check("A == F(«)»", "no parentheses");
    check("A == IF a THEN b\n«B ==» 1", "ELSE");
    check("A == «“»a”", "plain quotes");
}

#[test]
fn unfinished_text() {
    check("A == «(*» a (* b *)", "never closed");
    check("A == «\"abc»", "does not end on its line");
    check(r#"A == "a«\»qb""#, "escape");
    check("A == (1 + 2\n«B ==» 1", "expected `)`");
    check("A == 1 + «*» 2", "expected an expression");
    assert_eq!(try_parse("---- MODULE M ----\nA == 1").unwrap_err().code, "unclosed-module");
    assert_eq!(try_parse("A == 1").unwrap_err().code, "no-module");
}

#[test]
fn statements_out_of_place() {
    check("VARIABLE x\n«EXTENDS» Naturals", "right after its first line");
    check("LOCAL «VARIABLE» x", "after LOCAL");
    check("VARIABLE «STATE»", "the keyword `STATE`");
}

#[test]
fn proofs_out_of_order() {
    check("THEOREM P\n<1>1. Q\n<2>1. R\n«<1>» QED", "level 2");
    check("THEOREM P\n<1> HAVE Q «OBVIOUS»\n<1> QED", "takes none");
    check("THEOREM P BY «<1>a»", "inside the proof");
}
