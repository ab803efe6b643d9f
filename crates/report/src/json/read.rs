//! Reads any JSON as a value. Tags are heeded; otherwise an array is a sequence, and an object a record.

use std::fmt;

use serde::de::{Deserialize, Deserializer, Error, MapAccess, SeqAccess, Visitor};

use crate::Value;

/// JSON that stands for no value of TLA+ is kept as its text.
const NULL: &str = "null";

impl Value {
    /// Whether it was read from JSON's `null`.
    pub fn is_null(&self) -> bool {
        matches!(self, Self::Text(text) if text == NULL)
    }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        input.deserialize_any(Reader)
    }
}

struct Reader;

impl<'de> Visitor<'de> for Reader {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a value")
    }

    fn visit_unit<E: Error>(self) -> Result<Value, E> {
        Ok(Value::Text(NULL.into()))
    }

    fn visit_bool<E: Error>(self, truth: bool) -> Result<Value, E> {
        Ok(Value::Bool(truth))
    }

    fn visit_i64<E: Error>(self, number: i64) -> Result<Value, E> {
        Ok(Value::Int(number))
    }

    fn visit_u64<E: Error>(self, number: u64) -> Result<Value, E> {
        Ok(number.try_into().map_or_else(|_| Value::Text(number.to_string()), Value::Int))
    }

    fn visit_f64<E: Error>(self, number: f64) -> Result<Value, E> {
        // Many languages write a whole number as `2.0`.
        let is_whole = f64::from(number as i32) == number;
        Ok(if is_whole { Value::Int(number as i64) } else { Value::Text(format!("{number:?}")) })
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Value, E> {
        Ok(Value::String(text.into()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Value, A::Error> {
        Ok(Value::Sequence(all(|| items.next_element())?.into()))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Value, A::Error> {
        let fields = all(|| entries.next_entry::<String, Value>())?;
        Ok(match <[_; 1]>::try_from(fields) {
            Ok([(name, content)]) => tagged(name, content),
            Err(fields) => Value::Record(fields.into()),
        })
    }
}

fn all<T, E>(mut next: impl FnMut() -> Result<Option<T>, E>) -> Result<Vec<T>, E> {
    std::iter::from_fn(|| next().transpose()).collect()
}

/// An object with one field.
fn tagged(name: String, content: Value) -> Value {
    let pair = |item: &Value| match item {
        Value::Sequence(parts) if let [key, value] = &**parts => Some((key.clone(), value.clone())),
        _ => None,
    };
    match (name.as_str(), content) {
        ("#bigint", Value::String(digits)) => digits.parse().map_or(Value::Text(digits), Value::Int),
        ("#model", Value::String(name)) => Value::ModelValue(name),
        ("#unserializable", Value::String(text)) => Value::Text(text),
        ("#set", Value::Sequence(elements)) => Value::Set(elements),
        // Unlike a plain array, it cannot stand for a set.
        ("#tup", Value::Sequence(items)) => Value::Function((1..).map(Value::Int).zip(items.iter().cloned()).collect()),
        ("#map", Value::Sequence(items)) if let Some(pairs) = items.iter().map(pair).collect() => {
            Value::Function(pairs)
        }
        (_, content) => Value::Record([(name, content)].into()),
    }
}
