//! The files that `-loadTrace` reads.

use serde_json::Value as Json;

use crate::trace_file::{OWN_FORMAT, OWN_VERSION};
use crate::{TraceFormat, Value};

/// The states that a replay must go through.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SavedTrace {
    /// Never empty.
    pub states: Vec<SavedState>,
    /// The state that follows the last.
    pub loop_to: Option<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SavedState(Vec<(String, Saved)>);

#[derive(Clone, Debug, PartialEq, Eq)]
enum Saved {
    Exact(Value),
    Lossy(Json),
}

impl SavedState {
    pub fn has(&self, variable: &str) -> bool {
        self.0.iter().any(|field| field.0 == variable)
    }

    /// A variable that was not saved may have any value.
    pub fn allows(&self, variable: &str, value: &Value) -> bool {
        self.0.iter().find(|field| field.0 == variable).is_none_or(|field| match &field.1 {
            Saved::Exact(saved) => *saved == value.sorted(),
            Saved::Lossy(saved) => value.fits_tlc_json(saved),
        })
    }

    fn read(fields: &Json, read: impl Fn(&Json) -> Option<Saved>) -> Option<Self> {
        fields.as_object()?.iter().map(|(name, it)| Some((name.clone(), read(it)?))).collect::<Option<_>>().map(Self)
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
            _ => return Err("only the formats `tlc` and `json` can be loaded".into()),
        };
        let is_sound = |trace: &Self| trace.loop_to.unwrap_or(0) < trace.states.len();
        trace.filter(is_sound).ok_or_else(|| "it does not hold a trace in that format".into())
    }

    fn from_own_json(json: &Json) -> Option<Self> {
        let (mut states, mut loop_to) = (Vec::new(), None);
        for (index, saved) in json["states"].as_array()?.iter().enumerate() {
            let state = SavedState::read(&saved["variables"], |it| Some(Saved::Exact(Value::from_json(it)?.sorted())))?;
            // No action takes a stuttering step, and every state may.
            if !saved["action"].is_null() || states.last() != Some(&state) {
                states.push(state);
            }
            if json["loop"]["to"] == index {
                loop_to = Some(states.len() - 1);
            }
        }
        (loop_to.is_some() || json["loop"].is_null()).then_some(Self { states, loop_to })
    }

    fn from_tlc_json(json: &Json) -> Option<Self> {
        let mut numbered: Vec<_> = json["state"].as_array()?.iter().collect();
        numbered.sort_by_key(|state| state[0].as_u64());
        let states = numbered.iter().map(|state| SavedState::read(&state[1], |it| Some(Saved::Lossy(it.clone()))));
        let back = |step: &Json| step[2][0].as_u64().filter(|&to| Some(to) <= step[0][0].as_u64())?.checked_sub(1);
        let loop_to = json["action"].as_array()?.iter().find_map(back).map(|to| to as usize);
        Some(Self { states: states.collect::<Option<_>>()?, loop_to })
    }
}
