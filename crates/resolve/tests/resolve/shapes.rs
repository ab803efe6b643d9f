//! The expressions and definitions that come out.

use primed_resolve::{ExprId, ExprKind, Level, Spec, Symbol};

use crate::{def, spec};

fn name(spec: &Spec, symbol: Symbol) -> String {
    match symbol {
        Symbol::Decl(decl) => spec[decl].name.clone(),
        Symbol::Def(def) => spec[def].name.clone(),
        Symbol::Param(param) => spec[param].name.clone(),
        Symbol::Builtin(builtin) => format!("{builtin:?}"),
    }
}

fn list<T>(items: &[T], show: impl Fn(&T) -> String) -> String {
    items.iter().map(show).collect::<Vec<_>>().join(", ")
}

fn show(spec: &Spec, expr: ExprId) -> String {
    let part = |expr: &ExprId| show(spec, *expr);
    match &spec[expr].kind {
        ExprKind::Int(value) => value.to_string(),
        ExprKind::String(text) => format!("{text:?}"),
        ExprKind::Apply(symbol, args) if args.is_empty() => name(spec, *symbol),
        ExprKind::Apply(symbol, args) => format!("{}({})", name(spec, *symbol), list(args, part)),
        ExprKind::Operator(symbol) => format!("&{}", name(spec, *symbol)),
        ExprKind::Let(defs, body) => {
            let params = |params| list(params, |&param| name(spec, Symbol::Param(param)));
            let defs = list(defs, |&it| {
                format!("{}({}) == {}", spec[it].name, params(&spec[it].params), part(&spec[it].body))
            });
            format!("LET [{defs}] {}", part(body))
        }
        ExprKind::Instance { replacements, body } => {
            let replacements = list(replacements, |(decl, value)| format!("{} <- {}", spec[*decl].name, part(value)));
            format!("WITH [{replacements}] {}", part(body))
        }
        ExprKind::Except(function, updates) => {
            let updates = list(updates, |update| format!("[{}] = {}", list(&update.path, part), part(&update.value)));
            format!("{} EXCEPT {updates}", part(function))
        }
        other => panic!("no notation for {other:?}"),
    }
}

const MODULES: &[(&str, &str)] = &[("M", "EXTENDS Naturals\nCONSTANT k\nVARIABLE v\nOp(q) == <<k, q>>")];

#[track_caller]
fn check(definitions: &str, expected: &str) {
    let spec = spec(&format!("VARIABLE v\n{definitions}"), MODULES);
    assert_eq!(show(&spec, spec[def(&spec, "A")].body), expected);
}

#[test]
fn notation_becomes_applications() {
    check("A == v[1, 2]", "Index(v, Tuple(1, 2))");
    check("A == WF_v((TRUE))", "WeakFair(True, v)");
    check(r"A == v \X v \X v", "Product(v, v, v)");
    check("A == [v EXCEPT !.f[1, 2] = @]", r#"v EXCEPT ["f", Tuple(1, 2)] = @"#);
    check("Use(F(_)) == F(1)\nA == Use(LAMBDA x : x)", "Use(&LAMBDA)");
}

#[test]
fn a_subexpression_name_carries_what_its_part_needs() {
    check("Op == <<1, v>>\nA == Op!2", "LET [] v");
    check("Op == WF_v(TRUE)\nA == Op!1", "LET [] v");
    check(
        "Op(p) == \\E x \\in v : LET d == p IN l(x) :: <<d, x>>\nA == Op(1)!l(2)",
        "LET [LAMBDA(p, x) == LET [d() == p] Tuple(d, x)] LAMBDA(1, 2)",
    );
    check("Op == LET d(x) == x IN 1\nA == Op!:!d(2)", "LET [LAMBDA(_) == LET [d(x) == x] d(_)] LAMBDA(2)");
    check(
        "I(p) == INSTANCE M WITH k <- p\nA == I(1)!Op(2)!1",
        "LET [LAMBDA(p, q) == WITH [k <- p, v <- v] k] LAMBDA(1, 2)",
    );
}

#[test]
fn an_instance_wraps_the_very_body() {
    let spec = spec("VARIABLE v\nI(p) == INSTANCE M WITH k <- p", MODULES);
    let wrapper = &spec[def(&spec, "I!Op")];
    assert_eq!(list(&wrapper.params, |&param| spec[param].name.clone()), "p, q");
    assert_eq!(show(&spec, wrapper.body), "WITH [k <- p, v <- v] Tuple(k, q)");
    let original = &spec[wrapper.instance_of.unwrap()];
    assert!(matches!(spec[wrapper.body].kind, ExprKind::Instance { body, .. } if body == original.body));
}

#[test]
fn what_cannot_depend_on_a_substitution_is_not_wrapped() {
    let spec = spec("VARIABLE v\nINSTANCE M WITH k <- 1\nN == INSTANCE Naturals", MODULES);
    let plus = &spec[def(&spec, "+")];
    assert_eq!((&*spec[plus.module].name, plus.instance_of), ("Naturals", None));
    assert_eq!(spec[def(&spec, "N!+")].body, plus.body);
}

#[test]
fn a_function_is_recursive_if_it_mentions_itself() {
    let spec = spec("f[x \\in {}] == f[x]\ng[x \\in {}] == f[x]", &[]);
    assert_eq!(["f", "g"].map(|name| spec[def(&spec, name)].is_recursive), [true, false]);
}

#[test]
fn levels_follow_arguments() {
    let body = "VARIABLE v\nP(x) == <<x>>\nA == P(1)\nB == P(v)\nC == P(v')\nD == []B\nE == ENABLED C";
    let spec = spec(body, &[]);
    let levels = ["P", "A", "B", "C", "D", "E"].map(|name| spec[spec[def(&spec, name)].body].level);
    assert_eq!(levels, [Level::Constant, Level::Constant, Level::State, Level::Action, Level::Temporal, Level::State]);
}
