//! A report as the one object that `--json` prints. `docs/formats.md` describes it.

use primed_report::{Counts, Error, ExitStatus};
use primed_syntax::{Diagnostic, Severity, Sources, Span};
use serde_json::{Value as Json, json};

use crate::Report;
use crate::findings::place;

const VERSION: u32 = 1;

impl Report {
    pub fn json(&self) -> Json {
        let Counts { generated, distinct, queued, depth } = self.counts;
        let warnings = self.warnings.iter().map(|warning| {
            let (code, text) = warning.coded_text();
            json!({"code": code, "message": text})
        });
        json!({
            "format": "primed-report",
            "version": VERSION,
            "verdict": verdict(self.status),
            "status": self.status.code(),
            "failure": self.failure.as_ref().map(failure),
            "caveats": self.caveats,
            "counts": {"generated": generated, "distinct": distinct, "queued": queued, "depth": depth},
            "trace": (!self.behaviour.states.is_empty()).then(|| self.behaviour.json()),
            "warnings": warnings.collect::<Json>(),
            "diagnostics": self.diagnostics.iter().map(|it| diagnostic(it, &self.sources)).collect::<Json>(),
        })
    }
}

fn verdict(status: ExitStatus) -> &'static str {
    match status {
        ExitStatus::Success => "pass",
        ExitStatus::Incomplete => "incomplete",
        ExitStatus::AssumptionViolated
        | ExitStatus::Deadlock
        | ExitStatus::SafetyViolated
        | ExitStatus::PropertyViolated
        | ExitStatus::AssertionFailed => "violation",
        _ => "error",
    }
}

fn failure(error: &Error) -> Json {
    let (code, text) = error.coded_text();
    json!({"code": code, "message": text.trim_end(), "violated": error.violated()})
}

fn diagnostic(diagnostic: &Diagnostic, sources: &Sources) -> Json {
    let location = |span: Span| {
        let span = sources.origin(span);
        let place = place(span, sources);
        json!({
            "file": sources.file(span.file).name,
            "beginLine": place.line,
            "beginColumn": place.column,
            "endLine": place.end_line,
            "endColumn": place.end_column,
        })
    };
    let related = diagnostic.related.iter().map(|(span, why)| json!({"message": why, "location": location(*span)}));
    json!({
        "severity": if diagnostic.severity == Severity::Error { "error" } else { "warning" },
        "code": diagnostic.code,
        "message": diagnostic.message,
        "help": diagnostic.help,
        "location": diagnostic.span.map(location),
        "related": related.collect::<Json>(),
    })
}
