//! The Json module.

use std::fmt;

use primed_value::{Heap, Items, Result, Store, Value, View, symbolic, with_stack};
use serde::de::{self, DeserializeSeed, MapAccess, SeqAccess, Visitor};

use super::effects::without_bom;
use super::{Exposure, Native, Purity, native, sequence};
use crate::WriteMode;
use crate::machine::Machine;

const NEW_FILE: WriteMode = WriteMode { create_folders: true, ..WriteMode::REPLACE };

pub(crate) static JSON: [Native; 7] = [
    native!("ToJson", |m, value| text(m, value).and_then(|text| m.string(&text)))
        .exposure(Exposure::All)
        .purity(Purity::BuildsString)
        .cost(400),
    native!("ToJsonArray", |m, value| array(m, value)).exposure(Exposure::All).purity(Purity::BuildsString).cost(400),
    native!("ToJsonObject", |m, value| object(m, value)).exposure(Exposure::All).purity(Purity::BuildsString).cost(400),
    native!("JsonSerialize", |m, file, value| {
        let function = symbolic::function_node(m, value)?;
        if !function.is(primed_value::Kind::Tuple) {
            m.fields(value)?;
        }
        text(m, value).and_then(|text| m.write_file(file, text.as_bytes(), NEW_FILE))
    })
    .purity(Purity::Effects),
    native!("ndJsonSerialize", |m, file, values| {
        lines(m, values).and_then(|text| m.write_file(file, text.as_bytes(), NEW_FILE))
    })
    .purity(Purity::Effects),
    native!("JsonDeserialize", |m, file| m.parse_file(file, "JSON", |m, bytes| {
        parse(&mut m.heap, without_bom(bytes)).map_err(|error| error.to_string())
    }))
    .purity(Purity::Situated),
    native!("ndJsonDeserialize", |m, file| m.parse_file(file, "lines of JSON", parse_lines)).purity(Purity::Situated),
];

pub(crate) static FUNCTION_TO_JSON: Native =
    native!("ToJsonObject", |m, value| array(m, value)).exposure(Exposure::All).purity(Purity::BuildsString).cost(400);

fn array(machine: &mut Machine<'_>, value: Value) -> Result<Value> {
    if !machine.heap.kind(value).is_some_and(|kind| kind.is_set() || kind.is_function()) {
        return Err(machine.heap.wrong_kind("a set or a function", value));
    }
    text(machine, value).and_then(|text| machine.string(&text))
}

/// A sequence's keys count from 0.
fn object(machine: &mut Machine<'_>, value: Value) -> Result<Value> {
    let (node, mut out) = (symbolic::function_node(machine, value)?, String::new());
    if node.is(primed_value::Kind::Tuple) {
        write_object(machine, (0..).map(Value::count), node.items, &mut out)?;
    } else {
        write(machine, value, &mut out)?;
    }
    machine.string(&out)
}

fn text(machine: &mut Machine<'_>, value: Value) -> Result<String> {
    let mut out = String::new();
    write(machine, value, &mut out).map(|()| out)
}

pub(super) fn lines(machine: &mut Machine<'_>, values: Value) -> Result<String> {
    sequence(machine, values)?.items.iter().map(|&value| Ok(text(machine, value)? + "\n")).collect()
}

fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

fn write(machine: &mut Machine<'_>, value: Value, out: &mut String) -> Result<()> {
    Store::check_text_len(out.len())?;
    let value = symbolic::settle(machine, value)?;
    match machine.heap.view(value) {
        View::Bool(truth) => *out += &truth.to_string(),
        View::Int(number) => *out += &number.to_string(),
        View::String(text) | View::ModelValue(text) => *out += &quoted(&text),
        View::Set(items) | View::Tuple(items) => {
            out.push('[');
            for (index, &item) in items.iter().enumerate() {
                out.extend((index > 0).then_some(','));
                with_stack(|| write(machine, item, out))?;
            }
            out.push(']');
        }
        View::Function { keys, values } => write_object(machine, keys.iter().copied(), values, out)?,
        View::Symbolic => return Err(machine.heap.wrong_kind("a finite value", value)),
    }
    Ok(())
}

fn write_object(
    machine: &mut Machine<'_>,
    keys: impl Iterator<Item = Value>,
    values: &[Value],
    out: &mut String,
) -> Result<()> {
    out.push('{');
    for (index, (&value, key)) in values.iter().zip(keys).enumerate() {
        out.extend((index > 0).then_some(','));
        *out += &(quoted(&machine.unquoted(key)?) + ":");
        with_stack(|| write(machine, value, out))?;
    }
    out.push('}');
    Ok(())
}

fn parse(heap: &mut Heap<'_>, bytes: &[u8]) -> serde_json::Result<Value> {
    let mut reader = serde_json::Deserializer::from_slice(bytes);
    let value = Builder(heap).deserialize(&mut reader)?;
    reader.end().map(|()| value)
}

fn parse_lines(machine: &mut Machine<'_>, bytes: &[u8]) -> std::result::Result<Value, String> {
    let mut values = Vec::new();
    for (number, line) in (1..).zip(without_bom(bytes).split(|&byte| byte == b'\n')) {
        if !line.trim_ascii().is_empty() {
            let located = |error: serde_json::Error| error.to_string().replace(" line 1 ", &format!(" line {number} "));
            values.push(parse(&mut machine.heap, line).map_err(located)?);
        }
    }
    machine.heap.tuple(&values).map_err(|error| error.to_string())
}

/// Builds values as the text is read. As in TLC, a number loses its fraction and all but its low 32 bits, so that a
/// log may hold timestamps.
struct Builder<'a, 's>(&'a mut Heap<'s>);

type Built<E> = std::result::Result<Value, E>;

impl<'de> DeserializeSeed<'de> for Builder<'_, '_> {
    type Value = Value;

    fn deserialize<D: de::Deserializer<'de>>(self, reader: D) -> Built<D::Error> {
        reader.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Builder<'_, '_> {
    type Value = Value;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a value that TLA+ has")
    }

    fn visit_bool<E>(self, truth: bool) -> Built<E> {
        Ok(Value::bool(truth))
    }

    fn visit_i64<E>(self, number: i64) -> Built<E> {
        Ok(self.0.int(number as i32))
    }

    fn visit_u64<E>(self, number: u64) -> Built<E> {
        Ok(self.0.int(number as i32))
    }

    fn visit_f64<E>(self, number: f64) -> Built<E> {
        Ok(self.0.int(number as i128 as i32))
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Built<E> {
        self.0.store().string(text).map_err(E::custom)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut array: A) -> Built<A::Error> {
        let mut items = Items::new();
        while let Some(item) = array.next_element_seed(Builder(self.0))? {
            items.push(item);
        }
        self.0.tuple(&items).map_err(de::Error::custom)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut object: A) -> Built<A::Error> {
        let mut pairs = Vec::new();
        while let Some(key) = object.next_key_seed(Builder(self.0))? {
            pairs.push((key, object.next_value_seed(Builder(self.0))?));
        }
        // Of equal keys, the last counts.
        pairs.reverse();
        self.0.function_of_pairs(&mut pairs).map_err(de::Error::custom)
    }
}
