//! The trace formats that are TLA+. Each function gives the body of a module.

use std::collections::BTreeSet;
use std::fmt::{self, Display};

use itertools::Itertools;

use super::counterexample::{numbered_states, numbered_steps};
use crate::value::record;
use crate::{Action, Behaviour, Fields, Snapshot, Value};

pub(super) fn counterexample(behaviour: &Behaviour) -> impl Display {
    fmt::from_fn(move |f| {
        let (steps, states) = (numbered_steps(behaviour).format(", "), numbered_states(behaviour).format(", "));
        write!(f, "LOCAL INSTANCE TLC\n\nCounterExample ==\n    [action |-> {{{steps}}}, state |-> {{{states}}}]")
    })
}

pub(super) fn plain(behaviour: &Behaviour) -> impl Display {
    fmt::from_fn(move |f| write!(f, "LOCAL INSTANCE TLC\n\nTrace ==\n    {}", sequence(behaviour, Snapshot::shown)))
}

/// Of a record for each state.
fn sequence(behaviour: &Behaviour, fields: fn(&Snapshot) -> &Fields) -> impl Display {
    fmt::from_fn(move |f| write!(f, "<<{}>>", behaviour.states.iter().map(|state| record(fields(state))).format(", ")))
}

/// Extends the checked module, and declares the model values that the trace mentions.
fn preamble(behaviour: &Behaviour, root: &str) -> String {
    fn collect<'v>(value: &'v Value, names: &mut BTreeSet<&'v str>) {
        match value {
            Value::ModelValue(name) => drop(names.insert(name)),
            Value::Set(items) | Value::Sequence(items) => items.iter().for_each(|item| collect(item, names)),
            Value::Record(fields) => fields.iter().for_each(|field| collect(&field.1, names)),
            Value::Function(pairs) => pairs.iter().flat_map(|(key, it)| [key, it]).for_each(|it| collect(it, names)),
            _ => {}
        }
    }
    let mut names = BTreeSet::new();
    let arguments = behaviour.steps().filter_map(|step| step.1).flat_map(|action| &action.arguments);
    let variables = behaviour.states.iter().flat_map(|state| &state.variables);
    variables.chain(arguments).for_each(|field| collect(&field.1, &mut names));
    let note = match Vec::from_iter(names).join(", ") {
        names if names.is_empty() => names,
        names => format!("\\* Model values to declare as constants, unless {root} does: {names}\n"),
    };
    format!("EXTENDS {root}, Integers, TLC\n{note}\n")
}

pub(super) fn spec(behaviour: &Behaviour, root: &str) -> String {
    let names: Vec<_> = behaviour.states.iter().take(1).flat_map(|state| &state.variables).map(|it| &*it.0).collect();
    let assign = |prime: &str, index: &str| -> String {
        names.iter().map(|name| format!("    /\\ {name}{prime} = Trace[{index}].{name}\n")).collect()
    };
    let (level, variables) = ("TLCGet(\"level\")", names.join(", "));
    format!(
        "{}Trace ==\n    {}\n\n_init ==\n{}\n_next ==\n    /\\ {level} + 1 \\in DOMAIN Trace\n{}\n\
         _terminating == UNCHANGED <<{variables}>>\n\n_spec == _init /\\ [][_next \\/ _terminating]_<<{variables}>>",
        preamble(behaviour, root),
        sequence(behaviour, |state| &state.variables),
        assign("", "1"),
        assign("'", &format!("{level} + 1")),
    )
}

pub(super) fn action_constraint(behaviour: &Behaviour, root: &str) -> String {
    let disjunct = |(from, action, _): (usize, Option<&Action>, usize)| {
        let Action { name, arguments, .. } = action?;
        let values: Vec<_> = arguments.iter().map(|argument| argument.1.to_string()).collect();
        let call = if values.is_empty() { name.clone() } else { format!("{name}({})", values.join(", ")) };
        Some(format!("    \\/ _idx = {} /\\ {call}\n", from + 1))
    };
    let disjuncts: Vec<_> = behaviour.steps().filter_map(disjunct).collect();
    format!(
        "{}_length == {}\n\n_next(_idx) ==\n{}\n_actionConstraint == _next(TLCGet(\"level\"))",
        preamble(behaviour, root),
        disjuncts.len(),
        if disjuncts.is_empty() { "    FALSE\n".into() } else { disjuncts.concat() },
    )
}
