//! What can be asked of a spec in place of its configuration's checks.

use std::sync::Arc;

use primed_report::Recording;

/// The name under which a question's expression joins the root module.
pub(crate) const SUBJECT: &str = "_question";

/// Expressions are in the scope of the root module.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Question {
    /// Can a state that satisfies this be reached from every reachable state?
    AlwaysReachable(String),
    /// Does this hold initially, and after every step from any state that satisfies it?
    Inductive(String),
    /// Is this run a behaviour of the spec?
    Replay(Arc<Recording>),
}

impl Question {
    pub(crate) fn expression(&self) -> Option<&str> {
        match self {
            Self::AlwaysReachable(text) | Self::Inductive(text) => Some(text.trim()),
            Self::Replay(_) => None,
        }
    }
}
