//! What evaluation has to say on the way.

use primed_syntax::Span;

/// Receives notices, in the same order at any number of workers.
pub trait Listener: Sync {
    fn notice(&self, notice: Notice);

    /// Whether a printed set such as `SUBSET S` is shown as that, and not by its elements.
    fn is_terse(&self) -> bool {
        false
    }

    fn world(&self) -> &dyn crate::World;
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Notice {
    /// The values of a `Print` or a `PrintT`, as text.
    Print(Vec<String>),
    /// Each is given once.
    Warning(Warning),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Warning {
    /// An EXCEPT names a key outside the domain of this function.
    ExceptOutsideDomain(Span),
    /// An action changes a variable and also says that it is UNCHANGED.
    UnchangedButChanged { variable: String, span: Span },
    /// The `v` of the spec's `[][Next]_v` leaves this variable out.
    SubscriptMisses(String),
    /// That `v` holds a literal.
    SubscriptUnknown,
    /// A PROPERTY that speaks only of initial states.
    StateLevelProperty(String),
    /// An INVARIANT that is TRUE whatever the state.
    ConstantInvariant(String),
    /// The SYMMETRY permutes these sets of under two elements, each with the constant that it replaces.
    SmallSymmetrySets(Vec<(Span, Option<String>)>),
    /// A SYMMETRY is used although there are temporal properties, as TLC does.
    LivenessWithSymmetry,
    /// This SYMMETRY is not used, since it could hide violations of the temporal properties.
    SymmetryIgnored(Span),
    /// The one PROPERTY is itself the spec's fairness condition.
    PropertyIsFairness { property: (String, Span), specification: (String, Span) },
}
