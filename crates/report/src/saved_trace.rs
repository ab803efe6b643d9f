//! The files that `-loadTrace` reads.

use std::collections::HashMap;
use std::fmt;

use serde_json::Value as Json;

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
    pub(crate) fields: Vec<(String, Saved)>,
    /// What is said to have led here.
    pub action: Option<SavedAction>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SavedAction {
    pub name: String,
    /// An array of all, an object with some by parameter, or null.
    pub arguments: Json,
}

impl SavedAction {
    fn read(name: &Json, arguments: &Json) -> Option<Self> {
        Some(Self { name: name.as_str()?.into(), arguments: arguments.clone() })
    }

    /// Whether its arguments are for these parameters.
    pub fn has_shape_of(&self, own: &Fields) -> bool {
        match &self.arguments {
            Json::Array(given) => given.len() == own.len(),
            Json::Object(given) => given.keys().all(|name| own.iter().any(|own| own.0 == *name)),
            _ => true,
        }
    }

    pub fn allows(&self, own: &Fields) -> bool {
        let given = |index: usize, name: &str| self.arguments.get(index).or(self.arguments.get(name));
        let fits = |(index, (name, value)): (usize, &(String, Value))| {
            given(index, name).is_none_or(|json| value.fits_json(json))
        };
        self.has_shape_of(own) && own.iter().enumerate().all(fits)
    }
}

impl fmt::Display for SavedAction {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let text = |json: &Json| Value::from_json(json).map_or_else(|| json.to_string(), |value| value.to_string());
        let arguments: Vec<_> = match &self.arguments {
            Json::Array(given) => given.iter().map(text).collect(),
            Json::Object(given) => given.iter().map(|(name, json)| format!("{name} = {}", text(json))).collect(),
            _ => Vec::new(),
        };
        if arguments.is_empty() {
            f.write_str(&self.name)
        } else {
            write!(f, "{}({})", self.name, arguments.join(", "))
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Saved {
    Exact(Value),
    Lossy(Json),
}

impl SavedState {
    pub fn has(&self, variable: &str) -> bool {
        self.fields.iter().any(|field| field.0 == variable)
    }

    /// A variable that was not saved may have any value.
    pub fn allows(&self, variable: &str, value: &Value) -> bool {
        self.fields.iter().find(|field| field.0 == variable).is_none_or(|field| match &field.1 {
            Saved::Exact(saved) => *saved == value.sorted(),
            Saved::Lossy(saved) => value.fits_json(saved),
        })
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.fields.iter().map(|field| field.0.as_str())
    }

    /// What was saved of a variable.
    pub fn text(&self, variable: &str) -> Option<String> {
        Some(match &self.fields.iter().find(|field| field.0 == variable)?.1 {
            Saved::Exact(value) => value.to_string(),
            Saved::Lossy(json) => json.to_string(),
        })
    }

    pub(crate) fn lossy(fields: impl IntoIterator<Item = (String, Json)>, action: Option<SavedAction>) -> Self {
        Self { fields: fields.into_iter().map(|(name, json)| (name, Saved::Lossy(json))).collect(), action }
    }

    fn exact(saved: &Json) -> Option<Self> {
        let field = |(name, it): (&String, _)| Some((name.clone(), Saved::Exact(Value::from_json(it)?.sorted())));
        let fields = saved["variables"].as_object()?.iter().map(field).collect::<Option<_>>()?;
        Some(Self { fields, action: SavedAction::read(&saved["action"]["name"], &saved["action"]["arguments"]) })
    }
}

impl SavedTrace {
    /// Fails with the reason.
    pub fn read(format: TraceFormat, bytes: &[u8]) -> Result<Self, String> {
        if bytes.starts_with(b"\x1f\x8b") {
            return Err("it is in TLC's binary encoding; have TLC write it with `-dumpTrace json`".into());
        }
        let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
        let json: Json = serde_json::from_slice(bytes).map_err(|error| format!("it is not JSON: {error}"))?;
        let trace = match format {
            TraceFormat::Json => Self::from_tlc_json(&json["counterexample"]),
            TraceFormat::Tlc if json["format"] != OWN_FORMAT => None,
            TraceFormat::Tlc if json["version"] == OWN_VERSION => Self::from_own_json(&json["trace"]),
            TraceFormat::Tlc => return Err(format!("it has version {}, and not {OWN_VERSION}", json["version"])),
            TraceFormat::Itf => Self::from_itf(&json),
            _ => return Err("only the formats `tlc`, `json` and `itf` can be loaded".into()),
        };
        let is_sound = |trace: &Self| trace.loop_to.unwrap_or(0) < trace.states.len();
        trace.filter(is_sound).ok_or_else(|| "it does not hold a trace in that format".into())
    }

    fn from_own_json(json: &Json) -> Option<Self> {
        let (mut states, mut loop_to) = (Vec::new(), None);
        for (index, saved) in json["states"].as_array()?.iter().enumerate() {
            let state = SavedState::exact(saved)?;
            // No action takes a stuttering step, and every state may.
            if !saved["action"].is_null() || states.last().is_none_or(|last: &SavedState| last.fields != state.fields) {
                states.push(state);
            }
            if json["loop"]["to"] == index {
                loop_to = Some(states.len() - 1);
            }
        }
        (loop_to.is_some() || json["loop"].is_null()).then_some(Self { states, loop_to })
    }

    fn from_itf(json: &Json) -> Option<Self> {
        let state = |state: &Json| {
            let action = state["#meta"].get("action").unwrap_or(&state["mbt::actionTaken"]);
            let fields = state.as_object()?.clone().into_iter().filter(|field| field.0 != "#meta");
            Some(SavedState::lossy(fields, SavedAction::read(action, &Json::Null)))
        };
        let loop_to = if json["loop"].is_null() { None } else { Some(json["loop"].as_u64()?.try_into().ok()?) };
        Some(Self { states: json["states"].as_array()?.iter().map(state).collect::<Option<_>>()?, loop_to })
    }

    fn from_tlc_json(json: &Json) -> Option<Self> {
        let mut numbered: Vec<_> = json["state"].as_array()?.iter().collect();
        numbered.sort_by_key(|state| state[0].as_u64());
        let steps = json["action"].as_array()?.iter().filter(|step| step[0][0].as_u64() < step[2][0].as_u64());
        let actions: HashMap<_, _> = steps.map(|step| (step[2][0].as_u64(), &step[1])).collect();
        let states = numbered.iter().map(|state| {
            let action = actions.get(&state[0].as_u64()).and_then(|it| SavedAction::read(&it["name"], &it["context"]));
            Some(SavedState::lossy(state[1].as_object()?.clone(), action))
        });
        let back = |step: &Json| step[2][0].as_u64().filter(|&to| Some(to) <= step[0][0].as_u64())?.checked_sub(1);
        let loop_to = json["action"].as_array()?.iter().find_map(back).map(|to| to as usize);
        Some(Self { states: states.collect::<Option<_>>()?, loop_to })
    }
}
