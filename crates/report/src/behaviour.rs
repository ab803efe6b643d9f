//! A trace with typed values.

use serde::ser::{Serialize, SerializeMap, Serializer};

use crate::json::Form;
use crate::{Fields, Location, Value};

/// It is serialised in primed's own form, which loses nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize)]
pub struct Behaviour {
    pub states: Vec<Snapshot>,
    /// How it goes on for ever, if it does.
    #[serde(rename = "loop")]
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
    /// The named action inside this one that took the step, where Next is not split as far as that.
    pub inner: Option<Box<Action>>,
}

/// The step from the last state to `states[to]`.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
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
    pub fn json(&self) -> serde_json::Value {
        serde_json::json!(self)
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

impl Serialize for Snapshot {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let mut map = out.serialize_map(None)?;
        map.serialize_entry("action", &self.action)?;
        map.serialize_entry("variables", &Form::Own.object(&self.variables))?;
        map.serialize_entry("alias", &self.alias.as_ref().map(|alias| Form::Own.object(alias)))?;
        map.end()
    }
}

impl Serialize for Action {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let mut map = out.serialize_map(None)?;
        map.serialize_entry("name", &self.name)?;
        map.serialize_entry("arguments", &Form::Own.object(&self.arguments))?;
        map.serialize_entry("location", &location_record(&self.location))?;
        self.inner.iter().try_for_each(|inner| map.serialize_entry("inner", inner))?;
        map.end()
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
