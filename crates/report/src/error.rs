//! The `Error:` line that says why a run failed, and the exit status that goes with it.

use crate::message::{GENERAL, Message, Severity};
use crate::text::listed;
use crate::{Location, State, Warning, wrap};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum ExitStatus {
    Success = 0,
    /// A bad command line, or a feature that is not supported.
    Refused = 1,
    /// A mutant survived, a model went against its expectation, or TLC gave another answer. TLC has no such status.
    Unmet = 2,
    AssumptionViolated = 10,
    Deadlock = 11,
    SafetyViolated = 12,
    PropertyViolated = 13,
    AssertionFailed = 14,
    SpecEvaluation = 75,
    InvariantEvaluation = 76,
    TemporalEvaluation = 77,
    SpecInvalid = 150,
    ConfigInvalid = 151,
    /// The search was cut short. TLC defines this status, but never gives it.
    Incomplete = 152,
    /// A strict check found no violation, but has findings. TLC has no such status.
    Findings = 154,
    /// Among others: a configuration file that is missing or does not parse, an error that a standard module's
    /// operator raises in an action, and a temporal formula of a form that cannot be checked.
    Other = 255,
}

impl ExitStatus {
    pub fn code(self) -> u8 {
        self as u8
    }
}

/// Each variant says what TLC prints between it and [`Event::Finished`](crate::Event::Finished). A *trace* is
/// [`TraceHeading`](crate::Event::TraceHeading) and a [`TraceState`](crate::Event::TraceState) for each state; the
/// *summary* is [`Totals`](crate::Event::Totals). A `reason` is the caller's own wording.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Error {
    /// A module has a syntax or semantic error. Follows `Starting`; nothing follows.
    SpecInvalid,
    /// The location is of the ASSUME's expression. Nothing follows.
    AssumptionFalse { location: Location },
    /// Nothing follows.
    AssumptionFailed { location: Location, reason: String },
    /// The state is shown through the ALIAS. Nothing follows.
    InitialInvariantViolated { name: String, state: State },
    /// The state is shown through the ALIAS. Nothing follows.
    InitialPropertyViolated { name: String, state: State },
    /// The initial predicate left a variable unassigned. Nothing follows.
    InitialStateIncomplete { state: State },
    /// A constraint or a check could not be evaluated on an initial state. The expression stack and the summary follow.
    InitialStateFailed { reason: String, state: State },
    /// There are initial states, but the configuration names no action. Follows `InitialStatesDone`; nothing follows.
    NoActions,
    /// Also for a `[]P` under PROPERTY. The trace and the summary follow.
    InvariantViolated { name: String },
    /// The trace and the summary follow.
    InvariantFailed { name: String, reason: String },
    /// The trace and the summary follow.
    ActionPropertyViolated { name: String },
    /// The trace and the summary follow.
    ActionPropertyFailed { name: String, reason: String },
    /// The trace and the summary follow.
    Deadlock,
    /// `action` is its bare name, or `None` if the next-state relation was not split into several. The variables are in
    /// alphabetical order. The trace, which ends in the partial state, and the summary, which counts it, follow.
    SuccessorIncomplete { action: Option<String>, unassigned: Vec<String> },
    /// `Assert` failed in an action; `value` is its second argument. The trace to the state that was being expanded,
    /// the expression stack and the summary follow.
    AssertionFailed { value: String },
    /// `CounterexampleHeading`, the states, `Stuttering` or `BackToState`, and the summary follow. If a finite prefix
    /// refutes the properties, there is no loop.
    TemporalPropertiesViolated { names: Vec<String>, is_finite: bool },
    /// The negation of the temporal properties cannot be satisfied. Nothing follows.
    TemporalTautology,
    /// Takes the place of `Success`. The summary follows.
    PostconditionFalse { name: String, location: Location },
    /// Likewise.
    PostconditionFailed { name: String, location: Location, reason: String },
    /// The answer to a question that TLC cannot ask is no. The trace and the summary follow.
    Refuted { names: Vec<String>, reason: String, status: ExitStatus },
    /// A warning that `-messagesAsErrors` lists. It ends the run.
    Escalated(Box<Warning>),
    /// Any other error. If it arose in the initial predicate, the expression stack and the summary follow; if in an
    /// action, they follow the trace to the state that was being expanded.
    Other { reason: String, status: ExitStatus },
}

impl Error {
    pub fn exit_status(&self) -> ExitStatus {
        match self {
            Self::SpecInvalid => ExitStatus::SpecInvalid,
            Self::AssumptionFalse { .. }
            | Self::AssumptionFailed { .. }
            | Self::PostconditionFalse { .. }
            | Self::PostconditionFailed { .. } => ExitStatus::AssumptionViolated,
            Self::Deadlock => ExitStatus::Deadlock,
            Self::InitialInvariantViolated { .. }
            | Self::InvariantViolated { .. }
            | Self::TemporalPropertiesViolated { is_finite: true, .. } => ExitStatus::SafetyViolated,
            Self::InitialPropertyViolated { .. }
            | Self::ActionPropertyViolated { .. }
            | Self::TemporalPropertiesViolated { is_finite: false, .. } => ExitStatus::PropertyViolated,
            Self::AssertionFailed { .. } => ExitStatus::AssertionFailed,
            Self::InitialStateFailed { .. }
            | Self::NoActions
            | Self::SuccessorIncomplete { .. }
            | Self::ActionPropertyFailed { .. } => ExitStatus::SpecEvaluation,
            Self::InvariantFailed { .. } => ExitStatus::InvariantEvaluation,
            Self::TemporalTautology => ExitStatus::TemporalEvaluation,
            Self::InitialStateIncomplete { .. } | Self::Escalated(_) => ExitStatus::Other,
            Self::Refuted { status, .. } | Self::Other { status, .. } => *status,
        }
    }

    /// TLC's message code, and the text.
    pub fn coded_text(&self) -> (u16, String) {
        self.message(crate::DEFAULT_WIDTH).into_coded_text()
    }

    /// The names of the invariants or properties that are violated.
    pub fn violated(&self) -> &[String] {
        match self {
            Self::InitialInvariantViolated { name, .. }
            | Self::InitialPropertyViolated { name, .. }
            | Self::InvariantViolated { name }
            | Self::ActionPropertyViolated { name }
            | Self::PostconditionFalse { name, .. } => std::slice::from_ref(name),
            Self::TemporalPropertiesViolated { names, .. } | Self::Refuted { names, .. } => names,
            _ => &[],
        }
    }

    pub(crate) fn message(&self, width: usize) -> Message {
        let in_initial_state = |reason: &str, state: &State| {
            (2102, format!("{reason}\nWhile working on the initial state:\n{}", state.text(width)))
        };
        let (code, text) = match self {
            Self::SpecInvalid => (3002, "Parsing or semantic analysis failed.".into()),
            Self::AssumptionFalse { location } => (2104, format!("Assumption {location} is false.")),
            Self::AssumptionFailed { location, reason } => {
                (2105, format!("Evaluating assumption {location} failed.\n{reason}"))
            }
            Self::InitialInvariantViolated { name, state } => {
                (2107, format!("Invariant {name} is violated by the initial state:\n{}", state.text(width)))
            }
            Self::InitialPropertyViolated { name, state } => {
                (2108, format!("Property {name} is violated by the initial state:\n{}", state.text(width)))
            }
            Self::InitialStateIncomplete { state } => in_initial_state("current state is not a legal state", state),
            Self::InitialStateFailed { reason, state } => in_initial_state(reason, state),
            Self::NoActions => (2115, "No next state actions defined to generate successor states from.".into()),
            Self::InvariantViolated { name } => (2110, format!("Invariant {name} is violated.")),
            Self::InvariantFailed { name, reason } => (2111, format!("Evaluating invariant {name} failed.\n{reason}")),
            Self::ActionPropertyViolated { name } => (2112, format!("Action property {name} is violated.")),
            Self::ActionPropertyFailed { name, reason } => {
                (2113, format!("Evaluating action property {name} failed.\n{reason}"))
            }
            Self::Deadlock => (2114, "Deadlock reached.".into()),
            Self::SuccessorIncomplete { action, unassigned } => (2109, incomplete(action.as_deref(), unassigned)),
            Self::AssertionFailed { value } => {
                let value = wrap(value, width);
                (2132, format!("The first argument of Assert evaluated to FALSE; the second argument was:\n{value}"))
            }
            Self::TemporalPropertiesViolated { names, .. } => (2116, violated_temporal_properties(names)),
            Self::TemporalTautology => {
                (2253, "Temporal formula is a tautology (its negation is unsatisfiable).".into())
            }
            Self::PostconditionFailed { name, location, reason } => {
                (2405, format!("Evaluating postcondition {name} at {location} failed.\n{reason}"))
            }
            Self::PostconditionFalse { name, location } => {
                (2404, format!("Postcondition {name} at {location} is false."))
            }
            Self::Escalated(warning) => warning.coded_text(),
            Self::Refuted { reason, .. } | Self::Other { reason, .. } => (GENERAL, reason.clone()),
        };
        Severity::Error.message(code, text)
    }
}

fn incomplete(action: Option<&str>, unassigned: &[String]) -> String {
    let culprit =
        action.map_or("the next-state action".into(), |name| format!("action {name} of the next-state relation"));
    let variables_are = if unassigned.len() > 1 { "variables are" } else { "variable is" };
    format!(
        "Successor state is not completely specified by {culprit}. The following {variables_are} not defined: {}.\n",
        unassigned.join(", ")
    )
}

fn violated_temporal_properties(names: &[String]) -> String {
    match names {
        [] => "Temporal properties were violated.\n".into(),
        [name] => format!("Temporal property {name} was violated.\n"),
        _ => format!("Temporal properties {} were violated.\n", listed(names, " and ")),
    }
}
