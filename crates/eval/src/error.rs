//! Why a model cannot be built or evaluated.

use primed_syntax::{Diagnostic, Span};

/// A mistake in the spec or its configuration.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}", .0.diagnostic)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Details {
    pub kind: ErrorKind,
    pub diagnostic: Diagnostic,
    /// The definitions that led there, innermost first, each with the place where it was used.
    pub chain: Vec<(String, Option<Span>)>,
    /// The check that was being evaluated.
    pub check: Option<primed_search::CheckId>,
    /// The state that a constraint was being evaluated on, and the action that gave it.
    pub successor: Option<(primed_search::ActionId, Vec<primed_value::Value>)>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// The configuration does not fit the spec.
    Configuration,
    Evaluation,
    /// A temporal property that nothing could violate.
    Tautology,
    /// The second argument of a failed `Assert`, as text.
    Assertion(String),
    /// An action or the initial predicate left variables without a value. Holds every variable's text, if it has one.
    Incomplete {
        action: Option<primed_search::ActionId>,
        values: Vec<Option<String>>,
    },
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, diagnostic: Diagnostic) -> Self {
        Self(Box::new(Details { kind, diagnostic, chain: Vec::new(), check: None, successor: None }))
    }

    pub(crate) fn configuration(code: &'static str, span: impl Into<Option<Span>>, message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Configuration, Diagnostic::error(code, span, message))
    }

    pub(crate) fn tautology(span: Span) -> Self {
        Self::new(
            ErrorKind::Tautology,
            Diagnostic::error("tautology", span, "this property holds whatever the spec does"),
        )
    }

    pub(crate) fn evaluation(error: &primed_value::Error, span: impl Into<Option<Span>>) -> Self {
        Self::new(ErrorKind::Evaluation, Diagnostic::error(error.code(), span, error.to_string()))
    }

    #[must_use]
    pub(crate) fn with_help(mut self, help: impl Into<String>) -> Self {
        self.0.diagnostic.help = Some(help.into());
        self
    }
}

impl std::ops::Deref for Error {
    type Target = Details;

    fn deref(&self) -> &Details {
        &self.0
    }
}

impl std::ops::DerefMut for Error {
    fn deref_mut(&mut self) -> &mut Details {
        &mut self.0
    }
}
