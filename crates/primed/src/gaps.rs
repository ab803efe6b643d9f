//! What a pass covered, and the findings that make it mean less than it seems to.

use primed_syntax::{Severity, Span};

use crate::Report;

/// The codes of the warnings that count as findings.
const COUNTED_WARNINGS: [&str; 1] = ["view-hides"];
/// Text shows this many findings of one kind.
const MOST_SHOWN: usize = 5;

/// What a pass says was checked.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Checked {
    pub invariants: Vec<String>,
    pub properties: Vec<String>,
    pub postconditions: Vec<String>,
    pub deadlock: bool,
    pub assumptions: usize,
}

/// A finding about a pass: something that it does not cover.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Gap {
    pub kind: GapKind,
    pub message: String,
    pub span: Option<Span>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum GapKind {
    NoInitialState,
    NoFairBehaviour,
    LivenessUnderConstraint,
    FalseAssumption,
    UncheckedInvariant,
    IdleAction,
    IdleImplication,
    QualifiedAnswer,
}

impl Gap {
    pub fn new(kind: GapKind, span: impl Into<Option<Span>>, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), span: span.into() }
    }
}

impl GapKind {
    pub fn code(self) -> &'static str {
        match self {
            Self::NoInitialState => "no-initial-state",
            Self::NoFairBehaviour => "no-fair-behaviour",
            Self::LivenessUnderConstraint => "liveness-under-constraint",
            Self::FalseAssumption => "false-assumption",
            Self::UncheckedInvariant => "not-checked",
            Self::IdleAction => "never-ran",
            Self::IdleImplication => "never-held",
            Self::QualifiedAnswer => "qualified-answer",
        }
    }
}

impl Checked {
    fn text(&self) -> String {
        let named = |one: &str, several: &str, names: &[String]| {
            (!names.is_empty())
                .then(|| format!("{} {}", if names.len() == 1 { one } else { several }, names.join(", ")))
        };
        let plural = if self.assumptions == 1 { "" } else { "s" };
        let parts = [
            named("invariant", "invariants", &self.invariants),
            named("property", "properties", &self.properties),
            named("postcondition", "postconditions", &self.postconditions),
            self.deadlock.then(|| "no deadlock".into()),
            (self.assumptions > 0).then(|| format!("{} assumption{plural}", self.assumptions)),
        ];
        let parts: Vec<_> = parts.into_iter().flatten().collect();
        if parts.is_empty() { "only that evaluation meets no error".into() } else { parts.join("; ") }
    }
}

impl Report {
    /// How many findings a strict check fails on: the gaps, and the warnings that limit a pass.
    pub fn finding_count(&self) -> usize {
        let warnings = self.diagnostics.iter().filter(|it| it.severity == Severity::Warning);
        self.gaps.len() + warnings.filter(|it| COUNTED_WARNINGS.contains(&it.code)).count()
    }

    /// A line for what was checked and one for each gap. Empty unless the search passed.
    pub fn coverage_text(&self) -> String {
        let mut lines = Vec::from_iter(self.checked.as_ref().map(|checked| format!("Checked: {}.\n", checked.text())));
        for alike in self.gaps.chunk_by(|left, right| left.kind == right.kind) {
            let (code, (shown, rest)) = (alike[0].kind.code(), alike.split_at(alike.len().min(MOST_SHOWN)));
            lines.extend(shown.iter().map(|gap| format!("  {code}: {}{}\n", self.prefix(gap.span), gap.message)));
            lines
                .extend((!rest.is_empty()).then(|| format!("  {code}: and {} more, which --json lists\n", rest.len())));
        }
        lines.concat()
    }

    fn prefix(&self, span: Option<Span>) -> String {
        let Some(span) = span else { return String::new() };
        let start = self.sources.position(span.file, span.start);
        format!("{}:{}:{}: ", self.sources.file(span.file).name, start.line, start.column)
    }
}
