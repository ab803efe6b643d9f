//! The files that `-loadTrace` reads.

use std::collections::HashMap;
use std::fmt;

use itertools::Itertools;
use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::value::RawValue;

use crate::trace_file::{OWN_FORMAT, OWN_VERSION};
use crate::{Fields, TraceFormat, Value};

/// The states that a replay must go through.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SavedTrace {
    /// Never empty.
    pub states: Vec<SavedState>,
    /// The state that follows the last.
    pub loop_to: Option<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SavedState {
    pub(crate) fields: Fields,
    /// Whether its format tells all kinds of value apart.
    pub(crate) is_exact: bool,
    /// What is said to have led here.
    pub action: Option<SavedAction>,
}

#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
pub struct SavedAction {
    pub name: String,
    /// A sequence of all, or a record with some by parameter.
    #[serde(alias = "context")]
    pub arguments: Option<Value>,
}

impl SavedAction {
    /// Whether its arguments are for these parameters.
    pub fn has_shape_of(&self, parameters: &[&str]) -> bool {
        match &self.arguments {
            Some(Value::Sequence(given)) => given.len() == parameters.len(),
            Some(Value::Record(given)) => given.iter().all(|given| parameters.contains(&given.0.as_str())),
            _ => true,
        }
    }

    pub fn allows(&self, own: &Fields) -> bool {
        match &self.arguments {
            Some(Value::Sequence(given)) => {
                given.len() == own.len() && own.iter().zip(given.iter()).all(|(own, given)| own.1.fits(given))
            }
            Some(Value::Record(given)) => given.iter().all(|it| field(own, &it.0).is_some_and(|own| own.fits(&it.1))),
            _ => true,
        }
    }
}

impl fmt::Display for SavedAction {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let arguments = match &self.arguments {
            Some(Value::Sequence(given)) => given.iter().join(", "),
            Some(Value::Record(given)) => given.iter().map(|(name, value)| format!("{name} = {value}")).join(", "),
            _ => String::new(),
        };
        if arguments.is_empty() { f.write_str(&self.name) } else { write!(f, "{}({arguments})", self.name) }
    }
}

fn field<'f>(fields: &'f [(String, Value)], name: &str) -> Option<&'f Value> {
    fields.iter().find(|field| field.0 == name).map(|field| &field.1)
}

impl SavedState {
    /// What was saved of a variable.
    pub fn get(&self, variable: &str) -> Option<&Value> {
        field(&self.fields, variable)
    }

    /// A variable that was not saved may have any value.
    pub fn allows(&self, variable: &str, value: &Value) -> bool {
        self.get(variable).is_none_or(|saved| {
            value.fits(saved) && (!self.is_exact || value == saved || value.sorted() == saved.sorted())
        })
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.fields.iter().map(|field| field.0.as_str())
    }

    fn new(variables: Value, is_exact: bool, action: Option<SavedAction>) -> Option<Self> {
        let Value::Record(fields) = variables else { return None };
        Some(Self { fields: fields.to_vec(), is_exact, action })
    }
}

impl SavedTrace {
    /// Fails with the reason.
    pub fn read(format: TraceFormat, bytes: &[u8]) -> Result<Self, String> {
        Document::read(as_text(bytes)?)?.trace(format)
    }
}

pub(crate) fn as_text(bytes: &[u8]) -> Result<&str, String> {
    // Only this byte of gzip's mark survives being read as text.
    if bytes.starts_with(b"\x1f") {
        return Err("it is in TLC's binary encoding; have TLC write it with `-dumpTrace json`".into());
    }
    let text = str::from_utf8(bytes).map_err(|error| format!("it is not UTF-8 from byte {}", error.valid_up_to()))?;
    Ok(text.trim_start_matches('\u{feff}'))
}

/// A JSON object whose fields are still text.
pub(crate) struct Document<'t>(HashMap<String, &'t RawValue>);

impl<'t> Document<'t> {
    pub fn read(text: &'t str) -> Result<Self, String> {
        let problem = |error: serde_json::Error| {
            format!("it is not {}: {error}", if error.is_data() { "a saved trace" } else { "JSON" })
        };
        serde_json::from_str(text).map(Self).map_err(problem)
    }

    pub fn format(&self) -> Option<TraceFormat> {
        let opens = |name, bracket| self.0.get(name).is_some_and(|part| part.get().starts_with(bracket));
        if self.part::<String>("format").is_some_and(|format| format == OWN_FORMAT) {
            Some(TraceFormat::Tlc)
        } else if opens("counterexample", '{') {
            Some(TraceFormat::Json)
        } else {
            (opens("states", '[') && opens("vars", '[')).then_some(TraceFormat::Itf)
        }
    }

    pub fn trace(&self, format: TraceFormat) -> Result<SavedTrace, String> {
        let trace = match format {
            TraceFormat::Json | TraceFormat::Itf if self.format() == Some(TraceFormat::Tlc) => {
                return Err("it was saved in the format `tlc`".into());
            }
            TraceFormat::Json => self.content("counterexample")?.and_then(TlcTrace::saved),
            TraceFormat::Tlc if self.format() != Some(format) => None,
            TraceFormat::Tlc if self.part("version") == Some(OWN_VERSION) => {
                self.content("trace")?.and_then(OwnTrace::saved)
            }
            TraceFormat::Tlc => {
                let version = self.0.get("version").map_or("none", |part| part.get());
                return Err(format!(
                    "it is `{OWN_FORMAT}` version {version}, and this primed reads version {OWN_VERSION}"
                ));
            }
            TraceFormat::Itf => self.itf(),
            _ => return Err("only the formats `tlc`, `json` and `itf` can be loaded".into()),
        };
        let is_sound = |trace: &SavedTrace| trace.loop_to.unwrap_or(0) < trace.states.len();
        trace.filter(is_sound).ok_or_else(|| "it does not hold a trace in that format".into())
    }

    fn part<T: DeserializeOwned>(&self, name: &str) -> Option<T> {
        serde_json::from_str(self.0.get(name)?.get()).ok()
    }

    /// A part that holds the trace, if there is one, or what is wrong with it.
    fn content<T: DeserializeOwned>(&self, name: &str) -> Result<Option<T>, String> {
        let content = self.0.get(name).map(|part| serde_json::from_str(part.get()));
        content.transpose().map_err(|error| format!("{error} of its field `{name}`"))
    }

    fn itf(&self) -> Option<SavedTrace> {
        let state = |state: Value| {
            let mut state = SavedState::new(state, false, None)?;
            let noted = if let Some(Value::Record(meta)) = state.get("#meta") { field(meta, "action") } else { None };
            if let Some(Value::String(name)) = noted.or(state.get("mbt::actionTaken")) {
                state.action = Some(SavedAction { name: name.clone(), arguments: None });
            }
            state.fields.retain(|field| field.0 != "#meta");
            Some(state)
        };
        let states = self.part::<Vec<Value>>("states")?.into_iter().map(state).collect::<Option<_>>()?;
        Some(SavedTrace { states, loop_to: if self.0.contains_key("loop") { self.part("loop")? } else { None } })
    }
}

#[derive(Deserialize)]
struct OwnTrace {
    states: Vec<OwnState>,
    r#loop: Option<OwnLoop>,
}

#[derive(Deserialize)]
struct OwnState {
    action: Option<SavedAction>,
    variables: Value,
}

#[derive(Deserialize)]
struct OwnLoop {
    to: usize,
}

impl OwnTrace {
    fn saved(self) -> Option<SavedTrace> {
        let (mut states, mut loop_to) = (Vec::<SavedState>::new(), None);
        for (index, OwnState { action, variables }) in self.states.into_iter().enumerate() {
            let state = SavedState::new(variables, true, action)?;
            // No action takes a stuttering step, and every state may.
            if state.action.is_some() || states.last().is_none_or(|last| last.fields != state.fields) {
                states.push(state);
            }
            if self.r#loop.as_ref().is_some_and(|it| it.to == index) {
                loop_to = Some(states.len() - 1);
            }
        }
        (loop_to.is_some() == self.r#loop.is_some()).then_some(SavedTrace { states, loop_to })
    }
}

/// States are numbered from 1.
#[derive(Deserialize)]
struct TlcTrace {
    state: Vec<(usize, Value)>,
    action: Vec<(TlcEnd, SavedAction, TlcEnd)>,
}

/// A step repeats the states at its two ends.
type TlcEnd = (usize, IgnoredAny);

impl TlcTrace {
    fn saved(mut self) -> Option<SavedTrace> {
        let (forward, back): (Vec<_>, Vec<_>) = self.action.into_iter().partition(|(from, _, to)| from.0 < to.0);
        let mut actions: HashMap<_, _> = forward.into_iter().map(|(_, action, to)| (to.0, action)).collect();
        self.state.sort_by_key(|state| state.0);
        let state = |(number, variables)| SavedState::new(variables, false, actions.remove(&number));
        let loop_to = back.iter().find_map(|(_, _, to)| to.0.checked_sub(1));
        Some(SavedTrace { states: self.state.into_iter().map(state).collect::<Option<_>>()?, loop_to })
    }
}
