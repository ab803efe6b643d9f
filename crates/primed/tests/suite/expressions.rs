//! Constant expressions. A file holds definitions, a line `--- cases`, and then a case a line:
//!
//! ```text
//! 1 + 1  ==>  2
//! Head(<<>>)  ==>  error CODE
//! ```

use crate::harness::{assert_cases, model, run, topics};

topics!("expressions": bags, definitions, drawing, functions, graphs, infinite, integers, logic, printing, provers, sequences,
    sequences_ext, sets, sets_ext, tlc, tooling);

fn check_file(text: &str) {
    let (definitions, cases) = text.split_once("--- cases\n").expect("the file has a `--- cases` line");
    assert_cases(cases.lines().filter(|line| !line.is_empty() && !line.starts_with(r"\*")).map(|line| {
        let (expression, expected) = line.split_once("  ==>  ").expect("a case has an arrow");
        (expression.into(), expected.into(), evaluate(definitions, expression))
    }));
}

/// The text of a value, or `error` and a code.
pub fn evaluate(definitions: &str, expression: &str) -> String {
    let outcome = run(&model(&format!("{definitions}\nASSUME PrintT({expression})"), ""));
    outcome.error().map_or_else(|| outcome.printed.join("\n"), |error| format!("error {}", error.code))
}
