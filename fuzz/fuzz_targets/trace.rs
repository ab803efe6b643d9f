//! Saved traces in each format that can be loaded, and logs.
#![no_main]

use primed_report::{Recording, SavedState, SavedTrace, TraceFormat, Value};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for format in [TraceFormat::Tlc, TraceFormat::Json, TraceFormat::Itf] {
        if let Ok(trace) = SavedTrace::read(format, bytes) {
            assert!(trace.loop_to.unwrap_or(0) < trace.states.len());
            trace.states.iter().for_each(compare);
        }
    }
    if let Ok(recording) = Recording::read(bytes) {
        assert!(!recording.entries.is_empty());
        recording.entries.iter().for_each(|entry| compare(&entry.state));
    }
});

/// Asks what a replay asks of a state, with values of every kind.
fn compare(state: &SavedState) {
    let (one, name) = (Value::Int(1), Value::ModelValue("a".into()));
    let fields = vec![("p".to_owned(), name.clone())];
    let mut values = vec![
        Value::Set([one.clone(), name.clone()].into()),
        Value::Sequence([Value::Bool(true)].into()),
        Value::Function([(name.clone(), one.clone())].into()),
        Value::Record(fields.clone().into()),
        Value::Text("Nat".into()),
        one,
        name,
    ];
    for variable in state.names().take(8) {
        values.extend(state.get(variable).cloned());
        values.iter().for_each(|value| _ = state.allows(variable, value));
    }
    state.action.iter().for_each(|action| _ = (action.allows(&fields), action.to_string()));
}
