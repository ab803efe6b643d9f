//! The runs that `primed replay` reads: logs, ITF files and saved counterexamples.

use serde_json::value::RawValue;

use crate::saved_trace::{Document, as_text};
use crate::{SavedAction, SavedState, SavedTrace, Value};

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
        let text = as_text(bytes)?;
        match Document::read(text).ok().and_then(|document| Some((document.format()?, document))) {
            Some((format, document)) => document.trace(format).map(Self::of_trace),
            None => Self::of_log(text),
        }
    }

    fn of_trace(SavedTrace { states, loop_to }: SavedTrace) -> Self {
        let entry = |(index, state): (usize, SavedState)| Entry { number: index + 1, state, declared: Vec::new() };
        let back = loop_to.map(|to| entry((to, SavedState { action: None, ..states[to].clone() })));
        let entries = states.into_iter().enumerate().map(entry).chain(back).collect();
        Self { entries, is_log: false, has_loop: loop_to.is_some() }
    }

    fn of_log(text: &str) -> Result<Self, String> {
        let (mut number, mut counted) = (1, 0);
        let entry = |piece: &RawValue| {
            let start = piece.get().as_ptr().addr() - text.as_ptr().addr();
            number += text[std::mem::replace(&mut counted, start)..start].matches('\n').count();
            Entry::read(piece, number).map_err(|reason| format!("line {number}: {reason}"))
        };
        let entries = pieces(text)?.into_iter().map(entry).collect::<Result<Vec<_>, _>>()?;
        if entries.is_empty() { Err("it is empty".into()) } else { Ok(Self { entries, is_log: true, has_loop: false }) }
    }
}

/// The values that follow one another in the text, or the items of its one array.
fn pieces(text: &str) -> Result<Vec<&RawValue>, String> {
    let all: Result<Vec<&RawValue>, _> = serde_json::Deserializer::from_str(text).into_iter().collect();
    let all = all.map_err(|error| {
        let problem = error.to_string();
        let problem = problem.split(" at line ").next().unwrap_or_default();
        format!("line {}: it is not JSON: {problem} at column {}", error.line(), error.column())
    })?;
    Ok(if let [only] = all[..] { serde_json::from_str(only.get()).unwrap_or(all) } else { all })
}

impl Entry {
    fn read(piece: &RawValue, number: usize) -> Result<Self, String> {
        let value = serde_json::from_str(piece.get()).map_err(|error| error.to_string())?;
        let Value::Record(fields) = value else { return Err("expected a JSON object".into()) };
        let mut fields = fields.to_vec();
        let mut take = |name| fields.extract_if(.., |field| field.0 == name).last().filter(|field| !field.1.is_null());
        let [action, arguments, state] = ["action", "args", "state"].map(|name| take(name).map(|field| field.1));
        let action = match (action, arguments) {
            (None, None) => None,
            (Some(Value::String(name)), arguments @ (None | Some(Value::Sequence(_) | Value::Record(_)))) => {
                Some(SavedAction { name, arguments })
            }
            (Some(Value::String(_)), _) => return Err("`args` must be an array or an object".into()),
            (None, _) => return Err("it has `args`, but no field `action` with the action's name".into()),
            _ => return Err("`action` must be an action's name".into()),
        };
        let mut state = match state {
            None => Vec::new(),
            Some(Value::Record(state)) => state.to_vec(),
            _ => return Err("`state` must be an object, with a field for each variable that is known".into()),
        };
        let declared = state.iter().map(|field| field.0.clone()).collect();
        state.append(&mut fields);
        Ok(Self { number, state: SavedState { fields: state, is_exact: false, action }, declared })
    }
}
