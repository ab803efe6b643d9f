//! A trace with typed values.

use serde_json::{Value as Json, json};

use crate::value::object;
use crate::{Fields, Location, Value};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Behaviour {
    pub states: Vec<Snapshot>,
    /// How it goes on for ever, if it does.
    pub lasso: Option<Lasso>,
}

/// A state, and what led to it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Snapshot {
    /// `None` for the first state, and after a stuttering step.
    pub action: Option<Action>,
    pub variables: Fields,
    /// What an ALIAS shows in place of the variables.
    pub alias: Option<Fields>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Action {
    pub name: String,
    pub arguments: Fields,
    pub location: Location,
}

/// The step from the last state to `states[to]`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Lasso {
    pub to: usize,
    /// `None` if the last state stutters.
    pub action: Option<Action>,
}

impl Snapshot {
    pub fn shown(&self) -> &Fields {
        self.alias.as_ref().unwrap_or(&self.variables)
    }
}

impl Behaviour {
    /// primed's own JSON, which loses nothing.
    pub fn json(&self) -> Json {
        let state = |state: &Snapshot| {
            json!({
                "action": state.action.as_ref().map(Action::json),
                "variables": object(&state.variables, Value::json),
                "alias": state.alias.as_ref().map(|alias| object(alias, Value::json)),
            })
        };
        let lasso = |lasso: &Lasso| json!({"to": lasso.to, "action": lasso.action.as_ref().map(Action::json)});
        json!({"states": self.states.iter().map(state).collect::<Json>(), "loop": self.lasso.as_ref().map(lasso)})
    }

    /// Each step, as the indices of its two states and its action.
    pub(crate) fn steps(&self) -> impl Iterator<Item = (usize, Option<&Action>, usize)> {
        let forward = self.states.iter().enumerate().skip(1).map(|(to, state)| (to - 1, state.action.as_ref(), to));
        let last = self.states.len().saturating_sub(1);
        forward.chain(self.lasso.iter().map(move |lasso| (last, lasso.action.as_ref(), lasso.to)))
    }

    /// The names that its states show.
    pub(crate) fn names(&self) -> Vec<&str> {
        let mut names = Vec::new();
        for (name, _) in self.states.iter().flat_map(Snapshot::shown) {
            if !names.contains(&name.as_str()) {
                names.push(name);
            }
        }
        names
    }
}

impl Action {
    fn json(&self) -> Json {
        json!({
            "name": self.name,
            "arguments": object(&self.arguments, Value::json),
            "location": location_record(&self.location).json(),
        })
    }
}

pub(crate) fn location_record(location: &Location) -> Value {
    Value::record([
        ("beginLine", Value::Int(location.line.into())),
        ("beginColumn", Value::Int(location.column.into())),
        ("endLine", Value::Int(location.end_line.into())),
        ("endColumn", Value::Int(location.end_column.into())),
        ("module", Value::String(location.module.clone())),
    ])
}
