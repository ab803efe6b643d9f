//! The shape of expressions.

use crate::shape::shape;
use crate::{first_body, in_module, parse, try_parse};

#[track_caller]
fn check(expression: &str, expected: &str) {
    assert_eq!(shape(first_body(&parse(&format!("Op ==\n{expression}")))), expected, "{expression}");
}

#[test]
fn tighter_operators_group_first() {
    check("a + b * c ^ d", "(+ a (* b (^ c d)))");
    check("a - b - c", "(- (- a b) c)");
    check("a + b - c", "(+ a (- b c))");
    check(r"a = 1 /\ b => c", r"(=> (\land (= a 1) b) c)");
    check("1 :> a @@ 2 :> b", "(@@ (:> 1 a) (:> 2 b))");
    check(r"x \in 1..n + 1", r"(\in x (.. 1 (+ n 1)))");
}

#[test]
fn prefix_operators_have_precedence_too() {
    check("-a + b", "(+ (-. a) b)");
    check("-a * b", "(-. (* a b))");
    check("a - -b", "(- a (-. b))");
    check(r"~a = b /\ c", r"(\land (\lnot (= a b)) c)");
    check(r"DOMAIN f \cup S", r"(\union (DOMAIN f) S)");
    check("[]<>P ~> Q", "(~> ([] (<> P)) Q)");
}

#[test]
fn suffixes_apply_from_left_to_right() {
    check("f[a, b].c'[d]", "(index (' (index f a b).c) d)");
    check("-f[x]'", "(-. (' (index f x)))");
    check("r.IF.DOMAIN", "r.IF.DOMAIN");
}

#[test]
fn a_product_is_flat_unless_parenthesized() {
    check(r"A \X B \times C", "(product A B C)");
    check(r"(A \X B) \X C", "(product (product A B) C)");
}

#[test]
fn synonyms_are_folded() {
    check(r"a # b <=> c =< d", r"(\equiv (/= a b) (\leq c d))");
    check("∀ x ∈ S ∩ T : ¬⟨x⟩ ≠ y", r"(Forall x:(\intersect S T) (\lnot (/= (tuple x) y)))");
    check(r"a (+) b \circ c", r"(\oplus a (\o b c))");
}

#[test]
fn bullets_group_by_column() {
    check("\\/ /\\ a\n   /\\ b\n\\/ c", "(Or (And a b) c)");
    check("/\\ a \\/ b\n/\\ c => d", r"(And (\lor a b) (=> c d))");
    check("∧ ∨ a\n  ∨ b\n∧ c", "(And (Or a b) c)");
}

#[test]
fn a_bullet_out_of_line_is_an_infix_operator() {
    check("/\\ a\n /\\ b", r"(And (\land a b))");
    check(" /\\ a\n/\\ b", r"(\land (And a) b)");
    check("/\\ a\n\\/ b", r"(\lor (And a) b)");
}

#[test]
fn an_operator_takes_the_whole_list_unless_it_is_indented() {
    check("/\\ a\n/\\ b\n=> c", "(=> (And a b) c)");
    check("/\\ a\n/\\ b\n => c", "(And a (=> b c))");
}

#[test]
fn a_bullet_ends_the_open_forms_of_the_item_before() {
    check("/\\ \\E x \\in S : P\n/\\ Q", "(And (Exists x:S P) Q)");
    check("/\\ IF a THEN /\\ b\n             /\\ c\n   ELSE d\n/\\ e", "(And (if a (And b c) d) e)");
    check("/\\ LET a == 1\n       b == 2 IN c\n/\\ d", "(And (let:2 c) d)");
}

#[test]
fn a_tab_reaches_the_next_multiple_of_eight() {
    check("\t/\\ a\n        /\\ b\n   \t/\\ c", "(And a b c)");
    check("\t/\\ a\n    /\\ b", r"(\land (And a) b)");
}

#[test]
fn open_forms_reach_as_far_as_they_can() {
    check("1 + IF a THEN b ELSE c + d", "(+ 1 (if a b (+ c d)))");
    check(r"\A x, y \in S, <<p, q>> \in T : a /\ b", r"(Forall x,y:S <p,q>:T (\land a b))");
    check("CHOOSE x : P", "(Choose x P)");
    check(r"\EE x, y : P", "(TemporalExists x,y P)");
    check("CASE a -> 1 [] b -> CASE c -> 2 [] OTHER -> 3", "(case a 1 b (case c 2 3))");
}

#[test]
fn braces_and_brackets_are_told_apart() {
    check(r"{x \in S : P}", "(Filter x:S P)");
    check(r"{<<x, y>> : x \in S, y \in T}", "(Map x:S y:T (tuple x y))");
    check(r"{x \in S, {}}", r"(set (\in x S) (set))");
    check(r"[x \in S |-> [a |-> 1]]", "(Function x:S (record a:1))");
    check("[S -> [a : T]]", "(-> S (records a:T))");
    check("[f EXCEPT ![1, 2].a = @ + 1, !.b = 0]", "(except f (at 1 2).a=(+ @ 1) .b=0)");
}

#[test]
fn subscripts_are_split_from_actions() {
    check("[][A]_<<x, y>>", "([] (BoxAction A (tuple x y)))");
    check("<<A>>_I!vars", "(AngleAction A I!vars)");
    check("WF_vars(A(1))", "(WeakFair (A 1) vars)");
    check("SF_I!v(A)", "(StrongFair A I!v)");
    check("WF_v(1)(A)", "(WeakFair A (v 1))");
}

#[test]
fn operators_can_be_arguments() {
    check(r"F(+, \cup, -., LAMBDA x, y : x)", r"(F + \union -. (lambda x,y x))");
    check("I(1)!+(a, b)", "(I 1)!(+ a b)");
}

#[test]
fn labels_and_subexpression_names() {
    check(r"a /\ here(x) :: b = c", r"(\land a (here[x]:: (= b c)))");
    check("Op!2!<<!>>!:!@!(a)", "Op!Operand(2)!Left!Right!Colon!At!(arguments a)");
}

#[test]
fn literals() {
    check(r"<<\b101, \o17, \hFf, 007, 1.50, 2147483647>>", "(tuple 5 15 255 7 1.50 2147483647)");
    check("2147483648", "huge:2147483648");
    check(r#""a\"\\\n\t (* é""#, r#""a\"\\\n\t (* é""#);
    check("2PC + _a", "(+ 2PC _a)");
}

#[test]
fn comments_nest() {
    check("(* a (* \"b *) \\* *) 1 \\* (* c\n + (**) 2", "(+ 1 2)");
}

#[test]
fn line_endings_and_a_byte_order_mark_change_nothing() {
    let clean = in_module("Op == \\/ /\\ a \\* примечание\n\t /\\ b\n      \\/ c");
    for text in [clean.replace('\n', "\r\n"), clean.replace('\n', "\r"), format!("\u{FEFF}{clean}"), clean] {
        assert_eq!(shape(first_body(&try_parse(&text).unwrap())), "(Or (And a b) c)", "{text:?}");
    }
}
