//! The three ways to write a value.

use std::borrow::Borrow;

use serde::{Serialize, Serializer};

use crate::Value;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    /// primed's own, which loses nothing.
    Own,
    Itf,
    /// TLC's, in which a set looks like a sequence, and a function like a record.
    Tlc,
}

/// A value in a form.
pub struct In<V>(pub Form, pub V);

/// An array of what the function's iterator yields.
pub struct Items<F>(pub F);

/// An object of the pairs that the function's iterator yields.
struct Entries<F>(pub F);

impl Form {
    pub fn object(self, fields: &[(String, Value)]) -> impl Serialize {
        Entries(move || fields.iter().map(move |(name, value)| (name, In(self, value))))
    }
}

impl<F: Fn() -> I, I: Iterator<Item: Serialize>> Serialize for Items<F> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_seq(self.0())
    }
}

impl<F: Fn() -> I, I: Iterator<Item = (K, V)>, K: Serialize, V: Serialize> Serialize for Entries<F> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_map(self.0())
    }
}

impl<V: Borrow<Value>> Serialize for In<V> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let form = self.0;
        match (self.1.borrow(), form) {
            (Value::Bool(truth), _) => out.serialize_bool(*truth),
            (Value::Int(number), Form::Itf) => out.collect_map([("#bigint", format_args!("{number}"))]),
            (Value::Int(number), _) => out.serialize_i64(*number),
            (Value::ModelValue(name), Form::Own) => out.collect_map([("#model", name)]),
            (Value::Text(text), Form::Own | Form::Itf) => out.collect_map([("#unserializable", text)]),
            (Value::String(text) | Value::ModelValue(text) | Value::Text(text), _) => out.serialize_str(text),
            (Value::Set(elements), Form::Own | Form::Itf) => {
                out.collect_map([("#set", Items(|| elements.iter().map(|element| In(form, element))))])
            }
            (Value::Set(items) | Value::Sequence(items), _) => out.collect_seq(items.iter().map(|item| In(form, item))),
            (Value::Record(fields), _) => form.object(fields).serialize(out),
            (Value::Function(pairs), Form::Tlc) => {
                out.collect_map(pairs.iter().map(|(key, value)| (key.as_key(), In(form, value))))
            }
            (Value::Function(pairs), _) => {
                let pairs = || pairs.iter().map(|(key, value)| [In(form, key), In(form, value)]);
                out.collect_map([("#map", Items(pairs))])
            }
        }
    }
}

impl Value {
    /// In primed's own form.
    pub fn json(&self) -> serde_json::Value {
        serde_json::json!(self)
    }
}

/// In primed's own form.
impl Serialize for Value {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        In(Form::Own, self).serialize(out)
    }
}
