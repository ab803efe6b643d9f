//! The runs that `primed replay` reads: logs, ITF files and saved counterexamples.

use serde_json::{Map, Value as Json};

use crate::trace_file::OWN_FORMAT;
use crate::{SavedAction, SavedState, SavedTrace, TraceFormat};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Recording {
    /// Never empty. A loop is followed once, back to its first state.
    pub entries: Vec<Entry>,
    /// A log's actions must be taken. Those of a trace only guide an explanation, as a fix may rename them.
    pub is_log: bool,
    pub has_loop: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    /// The line of a log, or the state of a trace, from 1.
    pub number: usize,
    pub state: SavedState,
    /// The fields that a log's line has under `state`, which must all be variables.
    pub declared: Vec<String>,
}

impl Recording {
    /// Tells the format by the content. Fails with the reason.
    pub fn read(bytes: &[u8]) -> Result<Self, String> {
        let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
        let saved = |format| SavedTrace::read(format, bytes).map(Self::of_trace);
        match serde_json::Deserializer::from_slice(bytes).into_iter::<Json>().next() {
            Some(Ok(json)) if json["format"] == OWN_FORMAT => saved(TraceFormat::Tlc),
            Some(Ok(json)) if json["counterexample"].is_object() => saved(TraceFormat::Json),
            Some(Ok(json)) if json["states"].is_array() && json["vars"].is_array() => saved(TraceFormat::Itf),
            // The fault may be far into a document, or the file may be TLC's binary one.
            Some(Err(_)) => saved(TraceFormat::Tlc),
            _ => Self::of_log(bytes),
        }
    }

    fn of_trace(SavedTrace { states, loop_to }: SavedTrace) -> Self {
        let entry = |(index, state): (usize, SavedState)| Entry { number: index + 1, state, declared: Vec::new() };
        let back = loop_to.map(|to| entry((to, SavedState { action: None, ..states[to].clone() })));
        let entries = states.into_iter().enumerate().map(entry).chain(back).collect();
        Self { entries, is_log: false, has_loop: loop_to.is_some() }
    }

    fn of_log(bytes: &[u8]) -> Result<Self, String> {
        let lines = bytes.split(|&byte| byte == b'\n').zip(1..).filter(|(line, _)| !line.trim_ascii().is_empty());
        let entry = |(line, number)| Entry::of_line(line, number).map_err(|reason| format!("line {number}: {reason}"));
        let entries = lines.map(entry).collect::<Result<Vec<_>, _>>()?;
        if entries.is_empty() { Err("it is empty".into()) } else { Ok(Self { entries, is_log: true, has_loop: false }) }
    }
}

impl Entry {
    fn of_line(line: &[u8], number: usize) -> Result<Self, String> {
        let json = serde_json::from_slice(line).map_err(|error| {
            let text = error.to_string();
            let problem = text.split(" at line ").next().unwrap_or_default();
            format!("it is not JSON: {problem} at column {}", error.column())
        })?;
        let Json::Object(mut fields) = json else { return Err("expected a JSON object".into()) };
        let mut take = |name| fields.shift_remove(name).unwrap_or_default();
        let action = match (take("action"), take("args")) {
            (Json::Null, Json::Null) => None,
            (Json::String(name), arguments @ (Json::Null | Json::Array(_) | Json::Object(_))) => {
                Some(SavedAction { name, arguments })
            }
            (Json::String(_), _) => return Err("`args` must be an array or an object".into()),
            _ => return Err("`action` must be an action's name".into()),
        };
        let state = match take("state") {
            Json::Null => Map::new(),
            Json::Object(state) => state,
            _ => return Err("`state` must be an object, with a field for each variable that is known".into()),
        };
        let declared = state.keys().cloned().collect();
        Ok(Self { number, state: SavedState::lossy(state.into_iter().chain(fields), action), declared })
    }
}
