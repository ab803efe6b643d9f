//! Files, statements and proofs.

use primed_syntax::ast::{Cited, DefinitionKind, Proof, Step, StepKind, Unit};
use primed_syntax::{FileId, parse_modules};

use crate::shape::shape;
use crate::{in_module, parse};

#[test]
fn text_around_modules_is_ignored_and_later_mistakes_wait() {
    let text = "a \" ; ------- (*\n---- MODULE A ----\n---- MODULE Inner ----\n====\n----\n====\n? (*\n\
                ---- MODULE Bad ----\nx == ;\n====\n---- MODULE B ----\nEXTENDS A, C\n====\n\"";
    let file = parse_modules(FileId(0), text).unwrap();
    let [a, b] = [&file.modules[0].module, &file.modules[1].module];
    assert_eq!((file.modules.len(), &*a.name.text, &*b.name.text, b.extends.len()), (2, "A", "B", 2));
    assert!(matches!(&a.units[..], [Unit::Module(inner)] if inner.name.text == "Inner"));
    assert!(matches!(&file.broken[..], [(name, error)] if name == "Bad" && error.code == "stray-character"));
}

#[test]
fn token_texts_come_once_each_and_strings_keep_their_quotes() {
    let file = parse_modules(FileId(0), &in_module("b == (* c *) a + \"d\" # b")).unwrap();
    assert_eq!(file.modules[0].token_texts, ["---- MODULE", "M", "----", "b", "==", "a", "+", "\"d\"", "#", "===="]);
}

#[test]
fn a_definition_ends_where_the_next_starts() {
    let module = parse(
        r"A == x  a (+) b == y  -. a == z  a ^+ == w  LOCAL F(G(_), _ + _) == v  f[n \in S] == u
          I(p) == INSTANCE N WITH Op <- ~  B == 1",
    );
    let heads = module.units.iter().map(|unit| {
        let Unit::Definition(definition) = unit else { panic!("{unit:?}") };
        let arities = match &definition.kind {
            DefinitionKind::Operator { params, .. } | DefinitionKind::Instance { params, .. } => &params[..],
            DefinitionKind::Function { .. } => &[],
        };
        let arities: Vec<_> = arities.iter().map(|param| param.arity).collect();
        format!("{}{}{arities:?}", if definition.is_local { "LOCAL " } else { "" }, definition.name.text)
    });
    let expected = ["A[]", r"\oplus[0, 0]", "-.[0]", "^+[0]", "LOCAL F[1, 2]", "f[]", "I[0]", "B[]"];
    assert_eq!(heads.collect::<Vec<_>>(), expected);
}

#[test]
fn assumptions_may_be_named() {
    let module = parse("ASSUME Positive == N > 0  AXIOM N");
    let [Unit::Assumption(named), Unit::Assumption(axiom)] = &module.units[..] else { panic!("{module:?}") };
    assert_eq!((&*named.name.as_ref().unwrap().text, named.is_axiom), ("Positive", false));
    assert_eq!((&axiom.name, axiom.is_axiom), (&None, true));
}

fn outline(proof: Option<&Proof>) -> String {
    let step = |step: &Step| {
        let unnamed = if matches!(step.kind, StepKind::Qed) { "QED" } else { "step" };
        step.name.as_ref().map_or(unnamed, |name| &name.text).to_owned() + &outline(step.proof.as_ref())
    };
    let cited = |cited: &Cited| match cited {
        Cited::Module(name) => name.text.clone(),
        Cited::Expr(expr) => shape(expr),
    };
    let parts: Vec<_> = match proof {
        Some(Proof::Steps(steps)) => steps.iter().map(step).collect(),
        Some(Proof::By(citation)) => citation.facts.iter().chain(&citation.definitions).map(cited).collect(),
        Some(other) => vec![format!("{other:?}")],
        None => return String::new(),
    };
    format!("[{}]", parts.join(" "))
}

#[test]
fn steps_nest_by_level() {
    let module = parse(
        r"THEOREM T == ASSUME NEW x \in S, VARIABLE v, fact :: ASSUME A PROVE B PROVE P
          <1>a. SUFFICES Q
            <+>b. PICK y : R OBVIOUS
            <*> DEFINE D == 1
            <2> QED BY <*>b, <1>a!1, MODULE M DEF D
          <1>. QED PROOF OMITTED",
    );
    let [Unit::Theorem(theorem)] = &module.units[..] else { panic!("{module:?}") };
    assert_eq!(shape(&theorem.body), "(assume:3 P)");
    let expected = "[<1>a[<2>b[Obvious] step QED[<2>b <1>a!Operand(1) M D]] QED[Omitted]]";
    assert_eq!(outline(theorem.proof.as_ref()), expected);
}
