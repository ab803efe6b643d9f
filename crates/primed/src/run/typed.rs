//! Copies values out of the store, for a report that outlives it.

use primed_eval::Worker;
use primed_report::{Fields, Value};
use primed_resolve::{Def, Spec};
use primed_value::View;

/// The store shares what a copy repeats, so a larger value is kept only as its text.
const MOST_PARTS: usize = 1 << 22;

pub fn fields(worker: &mut Worker<'_, '_>, fields: &[(String, primed_value::Value)]) -> Fields {
    fields.iter().map(|(name, it)| (name.clone(), value(worker, *it))).collect()
}

pub fn arguments(worker: &mut Worker<'_, '_>, spec: &Spec, def: &Def, values: &[primed_value::Value]) -> Fields {
    def.params.iter().zip(values).map(|(&param, &it)| (spec[param].name.clone(), value(worker, it))).collect()
}

pub fn value(worker: &mut Worker<'_, '_>, handle: primed_value::Value) -> Value {
    nested(worker, handle, 0, &mut { MOST_PARTS }).unwrap_or_else(|| Value::Text(worker.text(handle)))
}

/// `None` if it has more parts than there is `room` for.
fn nested(worker: &mut Worker<'_, '_>, handle: primed_value::Value, nesting: usize, room: &mut usize) -> Option<Value> {
    let handle = worker.listed(handle);
    let view = worker.view(handle);
    let is_record = matches!(view, View::Function { keys, .. } if worker.are_field_names(keys));
    let mut list =
        |items: &[_]| items.iter().map(|&item| nested(worker, item, nesting + 1, room)).collect::<Option<Vec<_>>>();
    let value = match view {
        View::Bool(truth) => Value::Bool(truth),
        View::Int(number) => Value::Int(number.into()),
        View::String(text) => Value::String(text.to_string()),
        View::ModelValue(name) => Value::ModelValue(name.to_string()),
        View::Symbolic => Value::Text(worker.text(handle)),
        _ if nesting == Value::MOST_NESTING => Value::Text(worker.text(handle)),
        View::Set(elements) => Value::Set(list(elements)?),
        View::Tuple(items) => Value::Sequence(list(items)?),
        View::Function { keys, values } => {
            let pairs = list(keys)?.into_iter().zip(list(values)?);
            let field = |(key, value)| if let Value::String(name) = key { Some((name, value)) } else { None };
            if is_record { Value::Record(pairs.filter_map(field).collect()) } else { Value::Function(pairs.collect()) }
        }
    };
    let bytes = if let Value::String(text) | Value::Text(text) = &value { text.len() } else { 0 };
    *room = room.checked_sub(1 + bytes / size_of::<Value>())?;
    Some(value)
}
