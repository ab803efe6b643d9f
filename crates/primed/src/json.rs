//! A report as the one object that `--json` prints. `docs/formats.md` describes it.

use primed_report::{Counts, Error, ExitStatus};
use primed_syntax::{Diagnostic, Severity, Sources, Span};
use serde::ser::{Serialize, SerializeMap, Serializer};
use serde_json::{Value as Json, json};

use crate::sany::place;
use crate::{Checked, Gap, Report};

const VERSION: u32 = 1;

/// The trace may be long, so it is written as it goes.
impl Serialize for Report {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let mut map = out.serialize_map(None)?;
        for (name, value) in self.json_without_trace().as_object().into_iter().flatten() {
            if name == "trace" && !self.behaviour.states.is_empty() {
                map.serialize_entry(name, &self.behaviour)?;
            } else {
                map.serialize_entry(name, value)?;
            }
        }
        map.end()
    }
}

impl Report {
    pub fn json(&self) -> Json {
        json!(self)
    }

    fn json_without_trace(&self) -> Json {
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
            "checkpoint": self.checkpoint.as_ref().map(|folder| folder.to_string_lossy()),
            "checked": self.checked.as_ref().map(checked),
            "findings": self.gaps.iter().map(|it| gap(it, &self.sources)).collect::<Json>(),
            "counts": {"generated": generated, "distinct": distinct, "queued": queued, "depth": depth},
            "trace": null,
            "warnings": warnings.collect::<Json>(),
            "diagnostics": self.diagnostics.iter().map(|it| diagnostic(it, &self.sources)).collect::<Json>(),
        })
    }
}

fn verdict(status: ExitStatus) -> &'static str {
    match status {
        ExitStatus::Success => "pass",
        ExitStatus::Findings => "findings",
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

fn checked(Checked { invariants, properties, postconditions, deadlock, assumptions }: &Checked) -> Json {
    json!({
        "invariants": invariants,
        "properties": properties,
        "postconditions": postconditions,
        "deadlock": deadlock,
        "assumptions": assumptions,
    })
}

fn gap(gap: &Gap, sources: &Sources) -> Json {
    json!({"code": gap.kind.code(), "message": gap.message, "location": gap.span.map(|span| location(span, sources))})
}

fn location(span: Span, sources: &Sources) -> Json {
    let place = place(span, sources);
    json!({
        "file": sources.file(span.file).name,
        "beginLine": place.line,
        "beginColumn": place.column,
        "endLine": place.end_line,
        "endColumn": place.end_column,
    })
}

fn diagnostic(diagnostic: &Diagnostic, sources: &Sources) -> Json {
    let location = |span| location(span, sources);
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
