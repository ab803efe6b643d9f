//! Recursion that is deep, and recursion that never ends.

use crate::expressions::evaluate;
use crate::harness::{model, run};

const DEPTH: &str = "RECURSIVE Depth(_)\nDepth(n) == IF n = 0 THEN 0 ELSE 1 + Depth(n - 1)";

#[test]
fn an_operator_recurses_50_000_deep() {
    assert_eq!(evaluate(DEPTH, "Depth(50000)"), "50000");
}

#[test]
fn a_function_recurses_50_000_deep() {
    assert_eq!(evaluate(r"depth[n \in Nat] == IF n = 0 THEN 0 ELSE 1 + depth[n - 1]", "depth[50000]"), "50000");
}

#[test]
fn an_argument_accumulates_50_000_deep() {
    let count = "RECURSIVE Count(_, _)\nCount(n, total) == IF n = 0 THEN total ELSE Count(n - 1, total + 2)";
    assert_eq!(evaluate(count, "Count(50000, 0)"), "100000");
}

#[test]
fn an_action_recurses_50_000_deep() {
    let body = format!("{DEPTH}\nVARIABLE x\nInit == x \\in 1..8\nNext == x' = Depth(50000 + (x % 10)) - 49990");
    assert_eq!(run(&model(&body, "INIT Init NEXT Next")).report.counts.distinct, 16);
}

#[test]
fn endless_recursion_names_the_operator() {
    for (definition, next) in [
        ("RECURSIVE Forever(_)\nForever(n) == 1 + Forever(n + 1)", "x' = Forever(x)"),
        (r"Forever[n \in Nat] == 1 + Forever[n + 1]", "x' = Forever[x]"),
        ("RECURSIVE Forever(_)\nForever(n) == n < 0 \\/ Forever(n + 1)", "Forever(x) /\\ x' = x"),
    ] {
        let body = format!("VARIABLE x\n{definition}\nInit == x = 0\nNext == {next}");
        let outcome = run(&model(&body, "INIT Init NEXT Next"));
        let error = outcome.error().expect("it is an error");
        assert!(error.message.contains("Forever"), "{}", outcome.stderr);
        assert_eq!(outcome.report.status.code(), 75);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn endless_recursion_that_fills_memory_names_the_operator() {
    let project = crate::cli::Project::new();
    let body =
        "RECURSIVE Grow(_)\nGrow(s) == IF Len(s) < 0 THEN s ELSE Grow(s \\o <<1, 2, 3, 4>>)\nASSUME Grow(<<>>) = <<>>";
    project.write("A.tla", crate::harness::module("A", body));
    project.write("A.cfg", "");
    let mut limited = std::process::Command::new("sh");
    limited.args(["-c", "ulimit -v 2000000 && exec \"$0\" A", env!("CARGO_BIN_EXE_primed")]).current_dir(&project.0);
    let output = crate::cli::output(&mut limited);
    for output in [output, project.run("A --memory 512M")] {
        assert!(output.stderr.contains("the recursion of `Grow` has built over"), "{output:?}");
    }
}
