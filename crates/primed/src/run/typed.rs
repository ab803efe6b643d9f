//! Copies values out of the store, for a report that outlives it.

use primed_eval::Worker;
use primed_report::{Fields, Value};
use primed_resolve::{Def, Spec};
use primed_value::{Value as Handle, View};
use rustc_hash::FxHashMap;

/// What is shared is repeated when it is written out, so a larger value is kept only as its text.
const MOST_PARTS: usize = 1 << 22;

/// Its copies share their parts, as the originals do. Otherwise a trace with a growing log would have every entry once
/// for each state.
#[derive(Default)]
pub struct Copier {
    /// By how deeply they are nested, too. Here and below, each comes with its number of parts.
    copies: FxHashMap<(Handle, usize), (Value, usize)>,
    outlines: FxHashMap<Handle, (u64, usize)>,
}

pub fn value(worker: &mut Worker<'_, '_>, handle: Handle) -> Value {
    Copier::default().value(worker, handle)
}

pub fn fields(worker: &mut Worker<'_, '_>, fields: &[(String, Handle)]) -> Fields {
    Copier::default().fields(worker, fields)
}

pub fn arguments(worker: &mut Worker<'_, '_>, spec: &Spec, def: &Def, values: &[Handle]) -> Fields {
    def.params.iter().zip(values).map(|(&param, &it)| (spec[param].name.clone(), value(worker, it))).collect()
}

impl Copier {
    pub fn value(&mut self, worker: &mut Worker<'_, '_>, handle: Handle) -> Value {
        self.nested(worker, handle, 0, &mut { MOST_PARTS }).unwrap_or_else(|| Value::Text(worker.text(handle)))
    }

    pub fn fields(&mut self, worker: &mut Worker<'_, '_>, fields: &[(String, Handle)]) -> Fields {
        fields.iter().map(|(name, it)| (name.clone(), self.value(worker, *it))).collect()
    }

    /// That of the value's copy. It is quick where only a few parts are new, as they alone are copied.
    pub fn outline(&mut self, worker: &mut Worker<'_, '_>, handle: Handle) -> u64 {
        self.outline_by_parts(worker, handle).unwrap_or_else(|| self.value(worker, handle).outline())
    }

    fn outline_by_parts(&mut self, worker: &mut Worker<'_, '_>, handle: Handle) -> Option<u64> {
        let listed = worker.listed(handle);
        let (keys, parts) = match worker.view(listed) {
            View::Set(parts) | View::Tuple(parts) => (&[][..], parts),
            View::Function { keys, values } => (keys, values),
            _ => return None,
        };
        let mut room = MOST_PARTS - 1;
        let outlines = keys.iter().chain(parts).map(|&part| {
            if let Some(&(outline, size)) = self.outlines.get(&part) {
                room = room.checked_sub(size)?;
                return Some(outline);
            }
            let before = room;
            let outline = self.nested(worker, part, 1, &mut room)?.outline();
            self.outlines.insert(part, (outline, before - room));
            Some(outline)
        });
        Some(Value::outline_of_parts(outlines.collect::<Option<Vec<_>>>()?.into_iter().skip(keys.len())))
    }

    /// `None` if it has more parts than there is `room` for.
    fn nested(
        &mut self,
        worker: &mut Worker<'_, '_>,
        handle: Handle,
        nesting: usize,
        room: &mut usize,
    ) -> Option<Value> {
        let (handle, before) = (worker.listed(handle), *room);
        let view = worker.view(handle);
        let is_atom = matches!(view, View::Bool(_) | View::Int(_) | View::String(_) | View::ModelValue(_));
        if !is_atom && let Some((copy, size)) = self.copies.get(&(handle, nesting)) {
            *room = room.checked_sub(*size)?;
            return Some(copy.clone());
        }
        let is_record = matches!(view, View::Function { keys, .. } if worker.are_field_names(keys));
        let mut list = |items: &[_]| {
            items.iter().map(|&item| self.nested(worker, item, nesting + 1, room)).collect::<Option<Vec<_>>>()
        };
        let copy = match view {
            View::Bool(truth) => Value::Bool(truth),
            View::Int(number) => Value::Int(number.into()),
            View::String(text) => Value::String(text.to_string()),
            View::ModelValue(name) => Value::ModelValue(name.to_string()),
            View::Symbolic => Value::Text(worker.text(handle)),
            _ if nesting == Value::MOST_NESTING => Value::Text(worker.text(handle)),
            View::Set(elements) => Value::Set(list(elements)?.into()),
            View::Tuple(items) => Value::Sequence(list(items)?.into()),
            View::Function { keys, values } => {
                let pairs = list(keys)?.into_iter().zip(list(values)?);
                let field = |(key, value)| if let Value::String(name) = key { Some((name, value)) } else { None };
                if is_record {
                    Value::Record(pairs.filter_map(field).collect())
                } else {
                    Value::Function(pairs.collect())
                }
            }
        };
        let bytes = if let Value::String(text) | Value::Text(text) = &copy { text.len() } else { 0 };
        *room = room.checked_sub(1 + bytes / size_of::<Value>())?;
        if !is_atom {
            self.copies.insert((handle, nesting), (copy.clone(), before - *room));
        }
        Some(copy)
    }
}
