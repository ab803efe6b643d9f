//! A trace as the record that TLC calls `CounterExample`.

use crate::behaviour::location_record;
use crate::{Action, Behaviour, Location, Value};

/// The field `state`.
pub(super) fn numbered_states(behaviour: &Behaviour) -> impl Iterator<Item = Value> {
    (0..behaviour.states.len()).map(|index| numbered_state(behaviour, index))
}

/// The field `action`.
pub(super) fn numbered_steps(behaviour: &Behaviour) -> impl Iterator<Item = Value> {
    behaviour.steps().map(|(from, action, to)| {
        Value::Sequence([numbered_state(behaviour, from), action_record(action), numbered_state(behaviour, to)].into())
    })
}

fn numbered_state(behaviour: &Behaviour, index: usize) -> Value {
    Value::Sequence([Value::Int(index as i64 + 1), Value::Record(behaviour.states[index].shown()[..].into())].into())
}

fn action_record(action: Option<&Action>) -> Value {
    let location = Location { module: "--TLA+ BUILTINS--".into(), ..Location::default() };
    let stuttering = Action { name: "UnnamedAction".into(), arguments: Vec::new(), location, inner: None };
    let Action { name, arguments, location, .. } = action.unwrap_or(&stuttering);
    let mut fields = vec![("name", Value::String(name.clone())), ("location", location_record(location))];
    if !arguments.is_empty() {
        let parameters = arguments.iter().map(|argument| Value::String(argument.0.clone())).collect();
        fields.extend([("context", Value::Record(arguments[..].into())), ("parameters", Value::Sequence(parameters))]);
    }
    Value::record(fields)
}
