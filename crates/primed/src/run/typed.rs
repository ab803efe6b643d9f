//! Copies values out of the store, for a report that outlives it.

use primed_eval::Worker;
use primed_report::{Fields, Value};
use primed_resolve::{Def, Spec};
use primed_value::View;

pub fn fields(worker: &mut Worker<'_, '_>, fields: &[(String, primed_value::Value)]) -> Fields {
    fields.iter().map(|(name, it)| (name.clone(), value(worker, *it))).collect()
}

pub fn arguments(worker: &mut Worker<'_, '_>, spec: &Spec, def: &Def, values: &[primed_value::Value]) -> Fields {
    def.params.iter().zip(values).map(|(&param, &it)| (spec[param].name.clone(), value(worker, it))).collect()
}

pub fn value(worker: &mut Worker<'_, '_>, handle: primed_value::Value) -> Value {
    nested(worker, handle, 0)
}

fn nested(worker: &mut Worker<'_, '_>, handle: primed_value::Value, nesting: usize) -> Value {
    let handle = worker.listed(handle);
    let view = worker.view(handle);
    let is_record = matches!(view, View::Function { keys, .. } if worker.are_field_names(keys));
    let mut list = |items: &[_]| items.iter().map(|&item| nested(worker, item, nesting + 1)).collect::<Vec<_>>();
    match view {
        View::Bool(truth) => Value::Bool(truth),
        View::Int(number) => Value::Int(number.into()),
        View::String(text) => Value::String(text.to_string()),
        View::ModelValue(name) => Value::ModelValue(name.to_string()),
        View::Symbolic => Value::Text(worker.text(handle)),
        _ if nesting == Value::MOST_NESTING => Value::Text(worker.text(handle)),
        View::Set(elements) => Value::Set(list(elements)),
        View::Tuple(items) => Value::Sequence(list(items)),
        View::Function { keys, values } => {
            let pairs = list(keys).into_iter().zip(list(values));
            let field = |(key, value)| if let Value::String(name) = key { Some((name, value)) } else { None };
            if is_record { Value::Record(pairs.filter_map(field).collect()) } else { Value::Function(pairs.collect()) }
        }
    }
}
