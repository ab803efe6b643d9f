//! What is wrong with a user's file, and where.

use crate::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Error,
    Warning,
}

/// A message about the source, which every later stage lowers its own errors to.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Diagnostic {
    pub severity: Severity,
    /// A stable name for the kind of mistake, such as `unknown-name`.
    pub code: &'static str,
    pub message: String,
    pub span: Option<Span>,
    /// Other places that matter, each with the reason.
    pub related: Vec<(Span, String)>,
    pub help: Option<String>,
}

impl Diagnostic {
    pub fn error(code: &'static str, span: impl Into<Option<Span>>, message: impl Into<String>) -> Self {
        let (span, message) = (span.into(), message.into());
        Self { severity: Severity::Error, code, message, span, related: Vec::new(), help: None }
    }

    pub fn warning(code: &'static str, span: impl Into<Option<Span>>, message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(code, span, message) }
    }

    /// With each of its places moved, as by [`Sources::origin`](crate::Sources::origin).
    #[must_use]
    pub fn relocated(&self, place: impl Fn(Span) -> Span) -> Self {
        let related = self.related.iter().map(|(span, reason)| (place(*span), reason.clone())).collect();
        Self { span: self.span.map(&place), related, ..self.clone() }
    }

    #[must_use]
    pub fn with_help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    #[must_use]
    pub fn with_related(mut self, span: Span, reason: impl Into<String>) -> Self {
        self.related.push((span, reason.into()));
        self
    }
}

/// Comparing two names takes the product of their lengths.
const LONGEST_COMPARED: usize = 200;

/// Advice that names the candidate closest to a misspelt name, if one is close enough.
pub fn did_you_mean<'a>(name: &str, candidates: impl Iterator<Item = &'a str>) -> Option<String> {
    if name.len() > LONGEST_COMPARED {
        return None;
    }
    let (lowercase, allowed) = (name.to_lowercase(), name.chars().count() / 3);
    let (distance, closest) = candidates
        .filter(|candidate| *candidate != name && candidate.len().abs_diff(name.len()) <= allowed)
        .map(|candidate| (strsim::osa_distance(&lowercase, &candidate.to_lowercase()), candidate))
        .min()?;
    (distance <= allowed).then(|| format!("did you mean `{closest}`?"))
}
