//! TLC's warnings.

use crate::message::{Message, Severity};
use crate::text::listed;
use crate::{Location, wrap};

const READ_ON_FAIRNESS: &str =
    "(compare Chapter 8, page 87ff of Specifying Systems at https://lamport.azurewebsites.net/tla/book.html).";

/// The variants are in the order in which TLC can give them. Up to `LivenessWithConstraints`, they come after
/// [`Event::Starting`](crate::Event::Starting) and before any ASSUME is checked.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Warning {
    /// The `v` of the specification's `[][Next]_v` cannot be taken apart into variables.
    SubscriptUnknown,
    /// The `v` of the specification's `[][Next]_v` leaves a variable out. One warning for each.
    SubscriptMissesVariable {
        variable: String,
    },
    /// A PROPERTY is a state predicate, and so is checked only on initial states.
    StateLevelProperty {
        name: String,
    },
    /// A PROPERTY is the specification's own fairness condition. The locations are of the two whole definitions.
    PropertyIsFairness {
        property: String,
        location: Location,
        specification: String,
        specification_location: Location,
    },
    /// An INVARIANT mentions no variable, and has this value.
    ConstantInvariant {
        name: String,
        value: bool,
    },
    /// SYMMETRY permutes these sets, each of which has under two elements.
    SmallSymmetrySets {
        names: Vec<String>,
    },
    LivenessWithSymmetry,
    LivenessWithConstraints,
    /// Evaluation met `UNCHANGED` on a variable that already had another value. The location is of that variable
    /// within the `UNCHANGED`.
    UnchangedVariableChanged {
        variable: String,
        location: Location,
    },
    /// An EXCEPT's first key is outside the domain. The location is of the function to the left of `EXCEPT`.
    ExceptOutsideDomain {
        location: Location,
    },
    /// An EXCEPT on a tuple has this key, which is not an integer.
    TupleKeyNotInteger {
        key: String,
    },
    /// An EXCEPT on a record has this key, which is not a string.
    RecordKeyNotString {
        key: String,
    },
    /// Follows a counterexample that ends in stuttering, if the SPECIFICATION has no fairness condition.
    StutteringWithoutFairness {
        specification: String,
        location: Location,
    },
    /// Follows a counterexample that ends in stuttering, if the configuration has INIT and NEXT.
    StutteringWithoutSpecification,
}

impl Warning {
    /// TLC's message code, and the text.
    pub fn coded_text(&self) -> (u16, String) {
        self.message(crate::DEFAULT_WIDTH).into_coded_text()
    }

    pub(crate) fn message(&self, width: usize) -> Message {
        let warning = |code, text: &str| Severity::Warning.message(code, text);
        match self {
            Self::SubscriptUnknown => warning(
                2139,
                "TLC could not determine if the subscript of the next-state relation contains\n\
                 all state variables. Proceed with fingers crossed.",
            ),
            Self::SubscriptMissesVariable { variable } => warning(
                2140,
                &format!(
                    "The subscript of the next-state relation specified by the specification\n\
                     does not seem to contain the state variable {variable}"
                ),
            ),
            Self::StateLevelProperty { name } => warning(2255, &state_level_property(name)),
            Self::PropertyIsFairness { property, location, specification, specification_location } => warning(
                2258,
                &format!(
                    "Implied-temporal checking is a tautology.\n\
                     The temporal formula {property} at {location} equals\n\
                     the fairness constraints of the behavior specification {specification} at \
                     {specification_location}.\n\
                     Therefore, checking whether {specification} => {property} using TLC will never result in a \
                     violation of {property}."
                ),
            ),
            Self::ConstantInvariant { name, value } => warning(2149, &constant_invariant(name, *value)),
            Self::SmallSymmetrySets { names } => warning(2300, &small_symmetry_sets(names)),
            Self::LivenessWithSymmetry => warning(
                2279,
                "Declaring symmetry during liveness checking is dangerous. It might cause TLC to miss violations of \
                 the stated liveness properties. Please check liveness without symmetry defined.",
            ),
            Self::LivenessWithConstraints => warning(
                2284,
                "Declaring state or action constraints during liveness checking is dangerous: Please read section \
                 14.3.5 on page 247 of Specifying Systems (https://lamport.azurewebsites.net/tla/book.html) and \
                 optionally the discussion at https://discuss.tlapl.us/msg00994.html for more details.",
            ),
            Self::UnchangedVariableChanged { variable, location } => warning(
                2143,
                &format!("The variable {variable} was changed while it is specified as UNCHANGED at\n{location}"),
            ),
            Self::ExceptOutsideDomain { location } => {
                warning(2144, &format!("The EXCEPT was applied to non-existing fields of the value at\n{location}"))
            }
            Self::TupleKeyNotInteger { key } => {
                warning(2141, &format!("Tuple field name {} is not an integer.", wrap(key, width)))
            }
            Self::RecordKeyNotString { key } => {
                warning(2142, &format!("Record field name {} is not a string.", wrap(key, width)))
            }
            Self::StutteringWithoutFairness { specification, location } => warning(
                2259,
                &format!(
                    "The stuttering counterexample above may be caused by the absence of a fairness constraint in the \
                     behavior specification {specification} defined at {location}. To rule out such counterexamples, \
                     conjoin a suitable fairness constraint to {specification} {READ_ON_FAIRNESS}"
                ),
            ),
            Self::StutteringWithoutSpecification => warning(
                2257,
                &format!(
                    "The stuttering counterexample above may be caused by the absence of a behavior specification \
                     (SPECIFICATION). Only INIT and NEXT have been provided, so TLC permits infinite stuttering. To \
                     rule out such counterexamples, use SPECIFICATION Spec, with Spec asserting a suitable fairness \
                     constraint {READ_ON_FAIRNESS}"
                ),
            ),
        }
    }
}

fn state_level_property(name: &str) -> String {
    format!(
        "The formula {name} is a state-level formula, but it was used as a PROPERTY (or PROPERTIES), where a temporal \
         formula is typically expected. State-level formulas used as PROPERTY or PROPERTIES are only checked in the \
         initial state. To verify that the formula {name} holds in all states of every behavior, use INVARIANT {name} \
         instead. Alternatively, applying the \"always\" temporal operator ([]) to the state-level formula {name} \
         changes it into a temporal formula, asserting that {name} holds in all states of every behavior. See \
         https://explain.tlapl.us/invariants-and-properties for additional details."
    )
}

fn constant_invariant(name: &str, value: bool) -> String {
    let value = if value { "TRUE" } else { "FALSE" };
    format!(
        "The invariant {name} is a constant-level formula (i.e., it contains no variables, primes, or temporal \
         operators) and evaluates to {value}. To assert constant-level formulas in your spec, use ASSUME ConstInv. If \
         you optionally want to give the assumption a name, write ASSUME YourAssumption == ConstInv instead. See \
         https://explain.tlapl.us/assumptions-and-invariants for additional details."
    )
}

fn small_symmetry_sets(names: &[String]) -> String {
    let (sets, have, contain) = if names.len() > 1 { ("sets", "have", "contain") } else { ("set", "has", "contains") };
    let names = listed(names, ", and ");
    format!("The {sets} {names} {have} been defined to be a symmetry set but {contain} less than two elements.")
}
