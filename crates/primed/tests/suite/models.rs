//! Whole models. A file holds a heading, and then cases like this:
//!
//! ```text
//! === what the case shows
//! the body of the module Test
//! --- module Other
//! the body of another module, if any
//! --- config
//! the configuration, if it is not the usual one
//! --- expect
//! exit 0
//! the lines of standard output that are not routine
//! ```
//!
//! `--- expect, unlike TLC` marks a model that TLC refuses or gets wrong. An error's code, and which of the error statuses
//! it gets, are primed's own.

use primed::{Check, ExitStatus, Failure};

use crate::harness::{Outcome, assert_cases, model, module, run, topics};

topics!("models": assignment, caching, checks, configuration, counts, failures, instances, liveness, tooling, traces);

const USUAL_CONFIG: &str = "INIT Init NEXT Next CHECK_DEADLOCK FALSE";

/// How the lines begin that say nothing about a particular model.
const ROUTINE: [&str; 11] = [
    "Parsing file",
    "Semantic processing",
    "Implied-temporal",
    "Computing initial",
    "Computed ",
    "Model checking completed",
    "  Estimates",
    "  because two",
    "  calculated",
    "The average",
    "Error: The behavior up to",
];

fn check_file(text: &str) {
    assert_cases(text.split("\n=== ").skip(1).map(|case| {
        let (name, case) = first_line(case);
        let (sources, expected) = case.split_once("\n--- expect").expect("a case has an `--- expect` line");
        (name.into(), first_line(expected).1.trim_end().into(), summary(&run(&check(sources))))
    }));
}

fn check(sources: &str) -> Check {
    let mut parts = sources.split("\n--- ");
    let body = parts.next().unwrap();
    let parts: Vec<_> = parts.map(first_line).collect();
    let config = parts.iter().find(|part| part.0 == "config").map_or(USUAL_CONFIG, |part| part.1);
    let modules = parts.iter().filter_map(|(heading, body)| Some((heading.strip_prefix("module ")?, body)));
    modules.fold(model(body, config), |check, (name, body)| check.with_module(name, module(name, body)))
}

fn first_line(text: &str) -> (&str, &str) {
    text.split_once('\n').unwrap_or((text, ""))
}

/// As much of an outcome as must equal TLC's: neither the wording of an error, nor which lasso is shown.
fn summary(outcome: &Outcome) -> String {
    let report = &outcome.report;
    let mut lines =
        outcome.stdout.lines().filter(|line| !line.is_empty() && !ROUTINE.iter().any(|start| line.starts_with(start)));
    let details = match (outcome.error(), &report.failure) {
        (Some(error), _) if report.status != ExitStatus::AssertionFailed && !is_false_assumption(outcome) => {
            format!("error {} after {} states", error.code, report.trace.len())
        }
        (_, Some(Failure::TemporalPropertiesViolated { .. })) => {
            lines.find(|line| line.starts_with("Error: ")).unwrap_or_default().into()
        }
        (_, Some(Failure::AssertionFailed { value })) => format!("{value} after {} states", report.trace.len()),
        _ => lines.collect::<Vec<_>>().join("\n"),
    };
    format!("exit {}\n{details}", report.status.code())
}

fn is_false_assumption(outcome: &Outcome) -> bool {
    matches!(outcome.report.failure, Some(Failure::AssumptionFalse { .. }))
}
