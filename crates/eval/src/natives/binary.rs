//! TLC's binary form of a value: a tag, then big-endian numbers and the parts. A value that is not a number or a truth
//! value gets an index as it starts, by which later parts may refer to it.

use std::io::{Read, Write};

use flate2::{Compression, read::GzDecoder, write::GzEncoder};
use primed_value::{Error, Heap, Items, Result, Value, View, symbolic, with_stack};

use crate::machine::Machine;

const BOOLEAN: u8 = 0;
const INTEGER: u8 = 1;
const STRING: u8 = 3;
const RECORD: u8 = 4;
const SET: u8 = 5;
const TUPLE: u8 = 7;
const FUNCTION: u8 = 9;
const INTERVAL: u8 = 23;
const REFERENCE: u8 = 26;
/// Not TLC's, which writes a number that means nothing to another run.
const NAMED_MODEL_VALUE: u8 = 127;

pub(crate) fn encode(machine: &mut Machine<'_>, value: Value, is_compressed: bool) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    write(machine, value, &mut bytes)?;
    if !is_compressed {
        return Ok(bytes);
    }
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(&bytes).and_then(|()| encoder.finish()).map_err(|error| Error::new("io", error.to_string()))
}

fn write(machine: &mut Machine<'_>, value: Value, out: &mut Vec<u8>) -> Result<()> {
    let value = symbolic::settle(machine, value)?;
    let wide = |number: usize| (number as i32).to_be_bytes().to_vec();
    let narrow = |number: usize| match i16::try_from(number) {
        Ok(short) => short.to_be_bytes().to_vec(),
        Err(_) => wide(number.wrapping_neg()),
    };
    // Two numbers of TLC's own come first.
    let text = |text: &str| [&[0xff; 8][..], &wide(text.len()), text.as_bytes()].concat();
    // TLC is told to sort sets and functions itself: by a negative length, and by the 2.
    let (tag, head, parts) = match machine.heap.view(value) {
        View::Bool(truth) => (BOOLEAN, vec![truth.into()], Vec::new()),
        View::Int(number) => (INTEGER, number.to_be_bytes().to_vec(), Vec::new()),
        View::String(name) => (STRING, text(&name), Vec::new()),
        View::ModelValue(name) => (NAMED_MODEL_VALUE, text(&name), Vec::new()),
        View::Set(items) => (SET, wide(items.len().wrapping_neg()), items.to_vec()),
        View::Tuple(items) => (TUPLE, narrow(items.len()), items.to_vec()),
        View::Function { keys, values } => {
            let parts = keys.iter().zip(values).flat_map(|(&key, &value)| [key, value]).collect();
            (FUNCTION, [narrow(keys.len()), vec![2]].concat(), parts)
        }
        View::Symbolic => return Err(machine.heap.wrong_kind("a finite value", value)),
    };
    out.push(tag);
    out.extend(head);
    parts.into_iter().try_for_each(|part| with_stack(|| write(machine, part, out)))
}

pub(crate) fn decode(heap: &mut Heap<'_>, bytes: &[u8], is_compressed: bool) -> std::result::Result<Value, String> {
    let mut plain = Vec::new();
    if is_compressed {
        GzDecoder::new(bytes).read_to_end(&mut plain).map_err(|error| error.to_string())?;
    }
    let bytes = if is_compressed { &plain } else { bytes };
    Reader { heap, bytes, indexed: Vec::new() }.value().map_err(|error| error.to_string())
}

struct Reader<'a, 's> {
    heap: &'a mut Heap<'s>,
    bytes: &'a [u8],
    indexed: Vec<Option<Value>>,
}

fn damaged() -> Error {
    Error::new("malformed-file", "it is damaged, or holds a model value that TLC wrote")
}

impl Reader<'_, '_> {
    fn take<const N: usize>(&mut self) -> Result<[u8; N]> {
        self.bytes.split_off(..N).and_then(|bytes| bytes.try_into().ok()).ok_or_else(damaged)
    }

    fn int(&mut self) -> Result<i32> {
        self.take().map(i32::from_be_bytes)
    }

    fn wide(&mut self) -> Result<usize> {
        self.int().map(|number| number.unsigned_abs() as usize)
    }

    fn narrow(&mut self) -> Result<usize> {
        match self.bytes.first() {
            Some(0x80..) => self.wide(),
            _ => self.take().map(|bytes| u16::from_be_bytes(bytes).into()),
        }
    }

    fn text(&mut self) -> Result<String> {
        let length = self.take::<8>().and_then(|_| self.wide())?;
        Ok(String::from_utf8_lossy(self.bytes.split_off(..length).ok_or_else(damaged)?).into_owned())
    }

    fn values(&mut self, count: usize) -> Result<Items> {
        (0..count).map(|_| with_stack(|| self.value())).collect()
    }

    fn value(&mut self) -> Result<Value> {
        match self.take::<1>()?[0] {
            BOOLEAN => Ok(Value::bool(self.take()? != [0])),
            INTEGER => self.int().map(|number| self.heap.int(number)),
            INTERVAL => {
                let [low, high] = [self.int()?, self.int()?].map(|end| self.heap.int(end));
                self.heap.interval(low, high)
            }
            REFERENCE => self.narrow().and_then(|index| self.indexed.get(index).copied().flatten().ok_or_else(damaged)),
            tag => {
                let index = self.indexed.len();
                self.indexed.push(None);
                self.compound(tag).inspect(|&value| self.indexed[index] = Some(value))
            }
        }
    }

    fn compound(&mut self, tag: u8) -> Result<Value> {
        let count = match tag {
            STRING => return self.heap.store().string(&self.text()?),
            NAMED_MODEL_VALUE => return self.heap.store().model_value(&self.text()?),
            SET | RECORD => self.wide()?,
            TUPLE | FUNCTION => self.narrow()?,
            _ => return Err(damaged()),
        };
        let mut pairs = match tag {
            SET => return self.values(count).and_then(|mut items| self.heap.set(&mut items)),
            TUPLE => return self.values(count).and_then(|items| self.heap.tuple(&items)),
            FUNCTION if self.take()? == [0] => {
                let (keys, values) = (self.int()?..=self.int()?, self.values(count)?);
                keys.map(|key| self.heap.int(key)).zip(values).collect()
            }
            _ => self.values(2 * count)?.chunks(2).map(|pair| (pair[0], pair[1])).collect(),
        };
        self.heap.function_of_pairs(&mut pairs)
    }
}
