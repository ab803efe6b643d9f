//! Specs that are long, deep or exponential. Each would take far too long or too much memory if handled naively.

use itertools::Itertools;
use primed::{Check, Report};

use crate::expressions::evaluate;
use crate::harness::{model, module, run};

const CONFIG: &str = "INIT Init NEXT Next INVARIANT Inv";

fn counter(definitions: &str, invariant: &str) -> Check {
    model(&format!("VARIABLE x\n{definitions}\nInit == x = 0\nNext == x' = (x + 1) % 3\nInv == {invariant}"), CONFIG)
}

/// `D0` is `first`, and each further one is `step`, with `$` for the one before.
fn chain(parameters: &str, first: &str, step: &str, length: usize) -> String {
    let definition = |n| format!("D{}{parameters} == {}\n", n + 1, step.replace('$', &format!("D{n}")));
    format!("D0{parameters} == {first}\n{}", (0..length).map(definition).join(""))
}

fn error_code(report: &Report) -> &'static str {
    report.diagnostics.first().expect("there is an error").code
}

fn rendered(report: &Report) -> String {
    report.diagnostics.iter().map(|diagnostic| primed::render(diagnostic, &report.sources, false)).collect()
}

#[test]
fn a_module_of_50_000_lines_is_checked() {
    let report = counter(&chain("", "x", "$ + 1", 50_000), "D50000 < 50002").run();
    assert_eq!((report.status.code(), report.trace.len()), (12, 3));
}

#[test]
fn long_chains_of_arguments_and_of_let_definitions_are_checked() {
    let arguments = counter(&chain("(a)", "a", "$(a + 1)", 10_000), "D10000(x) < 10002");
    let local = counter("", &format!("LET {} IN D10000 < 10002", chain("", "x", "$ + 1", 10_000)));
    assert_eq!([arguments, local].map(|check| check.run().trace.len()), [3, 3]);
}

#[test]
fn literals_have_10_000_elements() {
    let joined = |item: &str, separator| (1..=10_000).map(|n| item.replace('$', &n.to_string())).join(separator);
    for claim in [
        format!("{{{}}} = 1..10000", joined("$", ", ")),
        format!("<<{}>> = [n \\in 1..10000 |-> n]", joined("$", ", ")),
        format!("[{}].f777 = 777", joined("f$ |-> $", ", ")),
        format!("({}) = [n \\in 1..10000 |-> n]", joined("$ :> $", " @@ ")),
        format!("({}) = [n \\in 1..10000 |-> n]", joined("<<$>>", " \\o ")),
        format!("({}) = 1..10000", joined("{$}", " \\cup ")),
        format!("(CASE {}) = x + 9000", joined("x + 9000 = $ -> $", " [] ")),
    ] {
        assert_eq!(counter("", &claim).run().status.code(), 0, "{}", &claim[..40]);
    }
}

#[test]
fn the_first_pair_for_a_key_wins_in_a_long_chain() {
    let pairs = (0..200).map(|n| format!("{} :> {n}", 1 + n % 3)).join(" @@ ");
    assert_eq!(evaluate("", &pairs), "<<0, 1, 2>>");
}

#[test]
fn a_state_holds_50_000_nested_tuples() {
    let body = "VARIABLE x\nRECURSIVE Nest(_)\nNest(n) == IF n = 0 THEN <<>> ELSE <<Nest(n - 1)>>
Init == x = Nest(49998)\nNext == x' = <<x>>\nInv == x # Nest(49999)";
    let report = model(body, CONFIG).run();
    assert_eq!(report.trace[1].state.text(80).matches("<<").count(), 50_000);
    assert_eq!(report.json()["status"], 12);
}

#[test]
fn what_outgrows_a_set_or_a_string_is_refused() {
    let doubled = |twice: &str| format!("RECURSIVE D(_, _)\nD(s, n) == IF n = 0 THEN s ELSE D({twice}, n - 1)");
    for (definitions, expression) in [
        (String::new(), r"{n \in 1..(9000000 + x) : TRUE}"),
        (String::new(), r"{n : n \in 1..(2000000000 + x)}"),
        (doubled(r"s \o s"), r#"D("ab", 50 + x)"#),
        (doubled("<<s, s>>"), r#"ToString(D("a longer leaf fills the text in fewer steps", 50 + x))"#),
    ] {
        let report = counter(&definitions, &format!("{expression} # {{}}")).run();
        assert_eq!(error_code(&report), "too-large", "{expression}");
    }
}

#[test]
fn a_value_whose_text_is_exponential_is_cut_short() {
    let tree = chain("", &format!("{:?}", "leaf".repeat(50)), "<<$, $>>", 60);
    let report = model(&format!("VARIABLE x\n{tree}Init == x = D60\nNext == x' = x\nInv == Len(x) = 3"), CONFIG).run();
    assert_eq!(report.status.code(), 12);
    assert!(matches!(&report.behaviour.states[0].variables[0].1, primed::Value::Text(text) if text.ends_with(" ...")));
}

#[test]
fn definitions_that_double_are_not_written_out() {
    assert_eq!(counter(&chain("", "x", "($ + $) % 7", 60), "D60 < 7").run().status.code(), 0);
    let branches = chain("", r"\E n \in {1, 2} : x' = (x + n) % 5", "IF x % 2 = 0 THEN $ ELSE $", 60);
    let body = format!("VARIABLES x, y\n{branches}Init == x = 0 /\\ y = 0\nNext == D60 /\\ y' = x'");
    let counts = run(&model(&body, "INIT Init NEXT Next")).report.counts;
    assert_eq!((counts.generated, counts.distinct), (11, 5));
    let subscript = format!("VARIABLE x\n{}Init == x = 0\nNext == UNCHANGED D60", chain("", "x", "<<$, $>>", 60));
    assert_eq!(model(&subscript, "INIT Init NEXT Next").run().status.code(), 0);
}

#[test]
fn a_formula_that_must_be_written_out_is_refused_if_it_doubles() {
    for step in [r"$ /\ $", r"$ \/ $", "$ <=> <>(x = 1)"] {
        let body = format!("VARIABLE x\n{}Init == x = 0\nNext == x' = x", chain("", "<>(x = 0)", step, 60));
        assert_eq!(error_code(&model(&body, "INIT Init NEXT Next PROPERTY D60").run()), "formula-too-large", "{step}");
    }
}

#[test]
fn operator_arguments_that_double_are_refused() {
    let step = "IF a > 0 THEN $(LAMBDA b : F(b) + 1, a) ELSE $(LAMBDA b : F(b) + 2, a)";
    let report = counter(&chain("(F(_), a)", "F(a)", step, 60), "D60(LAMBDA b : b, x) > 0").run();
    assert_eq!(error_code(&report), "formula-too-large");
}

#[test]
fn instances_that_double_are_refused() {
    let check = (1..=60).fold(counter("I == INSTANCE M60", "TRUE"), |check, n| {
        let (name, body) =
            (format!("M{n}"), format!("EXTENDS Naturals\nA == INSTANCE M{0}\nB == INSTANCE M{0}", n - 1));
        check.with_module(&name, module(&name, &body))
    });
    let report = check.with_module("M0", module("M0", "EXTENDS Naturals")).run();
    assert_eq!((error_code(&report), report.diagnostics.len()), ("too-many-instances", 1));
}

#[test]
fn an_error_on_a_long_line_shows_its_surroundings_and_its_column() {
    let text = rendered(&counter(&format!("A == {}missing", "1 + ".repeat(30_000)), "TRUE").run());
    assert!(text.len() < 1000 && text.contains("Test.tla:4:120006") && text.contains("1 + missing"), "{text}");
}

#[test]
fn places_far_apart_are_shown_without_what_lies_between() {
    let text = rendered(&counter(&format!("{0}Twice == 1\n{0}Twice == 2", "\\* filler\n".repeat(5000)), "TRUE").run());
    assert!(text.lines().count() < 30 && text.contains("5004 │ Twice == 1"), "{text}");
    assert!(text.contains("10005 │ Twice == 2"), "{text}");
}

#[test]
fn each_of_5000_errors_is_told() {
    let report = counter(&(0..5000).map(|n| format!("D{n} == Missing{n}")).join("\n"), "TRUE").run();
    assert_eq!(rendered(&report).matches("is not defined").count(), 5000);
}
