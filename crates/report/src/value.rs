//! Values that outlive the run that made them, and their forms in TLA+ and in JSON.

use std::fmt;

use serde_json::{Value as Json, json};

/// Named values, in the order in which they are printed.
pub type Fields = Vec<(String, Value)>;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Value {
    Bool(bool),
    Int(i64),
    String(String),
    ModelValue(String),
    Set(Vec<Value>),
    /// Also a tuple, and the empty function.
    Sequence(Vec<Value>),
    Record(Fields),
    Function(Vec<(Value, Value)>),
    /// The TLA+ text of a value that cannot be listed, such as `Nat`, or that lies below [`Value::MOST_NESTING`].
    Text(String),
}

impl Value {
    /// Keeps a trace within the nesting that JSON readers accept.
    pub const MOST_NESTING: usize = 40;

    pub(crate) fn record<'n>(fields: impl IntoIterator<Item = (&'n str, Value)>) -> Self {
        Self::Record(fields.into_iter().map(|(name, value)| (name.to_owned(), value)).collect())
    }

    /// The same value in an order that does not depend on the spec that it came from.
    pub(crate) fn sorted(&self) -> Self {
        fn sort<T: Ord>(items: impl Iterator<Item = T>) -> Vec<T> {
            let mut items: Vec<_> = items.collect();
            items.sort();
            items
        }
        match self {
            Self::Set(elements) => Self::Set(sort(elements.iter().map(Self::sorted))),
            Self::Sequence(items) => Self::Sequence(items.iter().map(Self::sorted).collect()),
            Self::Record(fields) => Self::Record(sort(fields.iter().map(|(name, it)| (name.clone(), it.sorted())))),
            Self::Function(pairs) => Self::Function(sort(pairs.iter().map(|(key, it)| (key.sorted(), it.sorted())))),
            atom => atom.clone(),
        }
    }

    /// primed's own JSON, which [`Value::from_json`] reads back.
    pub fn json(&self) -> Json {
        match self {
            Self::ModelValue(name) => json!({"#model": name}),
            _ => self.tagged(Self::json),
        }
    }

    pub(crate) fn itf(&self) -> Json {
        match self {
            Self::Int(number) => json!({"#bigint": number.to_string()}),
            _ => self.tagged(Self::itf),
        }
    }

    /// TLC's JSON, in which a set looks like a sequence, and a function like a record.
    pub(crate) fn tlc_json(&self) -> Json {
        match self {
            Self::Set(elements) => elements.iter().map(Self::tlc_json).collect(),
            Self::Function(pairs) => pairs.iter().map(|(key, value)| (key.as_key(), value.tlc_json())).collect(),
            Self::Text(text) => json!(text),
            _ => self.tagged(Self::tlc_json),
        }
    }

    /// What the three forms share.
    fn tagged(&self, part: fn(&Self) -> Json) -> Json {
        match self {
            Self::Bool(truth) => json!(truth),
            Self::Int(number) => json!(number),
            Self::String(text) | Self::ModelValue(text) => json!(text),
            Self::Set(elements) => json!({"#set": elements.iter().map(part).collect::<Json>()}),
            Self::Sequence(items) => items.iter().map(part).collect(),
            Self::Record(fields) => object(fields, part),
            Self::Function(pairs) => {
                json!({"#map": pairs.iter().map(|(key, value)| json!([part(key), part(value)])).collect::<Json>()})
            }
            Self::Text(text) => json!({"#unserializable": text}),
        }
    }

    fn as_key(&self) -> String {
        if let Self::String(text) = self { text.clone() } else { self.to_string() }
    }

    pub fn from_json(json: &Json) -> Option<Self> {
        let list = |items: &Json| items.as_array()?.iter().map(Self::from_json).collect::<Option<Vec<_>>>();
        let pair = |pair: &Json| <[Self; 2]>::try_from(list(pair)?).ok().map(Into::into);
        Some(match json {
            Json::Null => return None,
            Json::Bool(truth) => Self::Bool(*truth),
            Json::Number(number) => Self::Int(number.as_i64()?),
            Json::String(text) => Self::String(text.clone()),
            Json::Array(_) => Self::Sequence(list(json)?),
            Json::Object(fields) => match fields.iter().next().map(|(tag, content)| (tag.as_str(), content)) {
                Some(("#model", name)) => Self::ModelValue(name.as_str()?.into()),
                Some(("#unserializable", text)) => Self::Text(text.as_str()?.into()),
                Some(("#set", elements)) => Self::Set(list(elements)?),
                Some(("#map", pairs)) => Self::Function(pairs.as_array()?.iter().map(pair).collect::<Option<_>>()?),
                _ => Self::Record(
                    fields
                        .iter()
                        .map(|(name, it)| Some((name.clone(), Self::from_json(it)?)))
                        .collect::<Option<_>>()?,
                ),
            },
        })
    }

    /// Whether `json` may stand for this value: in TLC's form, ITF's or primed's. A set's elements may come in any order.
    pub(crate) fn fits_json(&self, json: &Json) -> bool {
        let field_fits = |name: &str, value: &Self| json.get(name).is_some_and(|field| value.fits_json(field));
        if let Some((tag, content)) = json.as_object().filter(|it| it.len() == 1).and_then(|it| it.iter().next())
            && let Some(fits) = self.fits_tagged(tag, content)
        {
            return fits;
        }
        match (self, json) {
            (Self::String(own) | Self::ModelValue(own), Json::String(text)) => own == text,
            (Self::Sequence(own), Json::Object(fields)) => {
                own.len() == fields.len() && own.iter().zip(1..).all(|(own, key)| field_fits(&key.to_string(), own))
            }
            (Self::Set(elements), Json::Array(items)) => {
                elements.len() == items.len()
                    && elements.iter().all(|element| items.iter().any(|item| element.fits_json(item)))
                    && items.iter().all(|item| elements.iter().any(|element| element.fits_json(item)))
            }
            (Self::Sequence(own), Json::Array(items)) => {
                own.len() == items.len() && own.iter().zip(items).all(|(own, item)| own.fits_json(item))
            }
            (Self::Record(own), Json::Object(fields)) => {
                own.len() == fields.len() && own.iter().all(|(name, value)| field_fits(name, value))
            }
            (Self::Function(own), Json::Object(fields)) => {
                own.len() == fields.len() && own.iter().all(|(key, value)| field_fits(&key.as_key(), value))
            }
            _ => self.tlc_json() == *json,
        }
    }

    /// `None` if that is no tag.
    fn fits_tagged(&self, tag: &str, content: &Json) -> Option<bool> {
        Some(match tag {
            "#bigint" => {
                matches!(self, Self::Int(number) if content.as_str().is_some_and(|it| it.parse() == Ok(*number)))
            }
            "#model" => matches!(self, Self::ModelValue(name) if content == name),
            "#unserializable" => matches!(self, Self::Text(text) if content == text),
            "#set" => matches!(self, Self::Set(_)) && self.fits_json(content),
            "#tup" => matches!(self, Self::Sequence(_)) && self.fits_json(content),
            "#map" => {
                let pairs: Vec<_> = match self.clone() {
                    Self::Sequence(items) => (1..).map(Self::Int).zip(items).collect(),
                    Self::Record(fields) => fields.into_iter().map(|(name, it)| (Self::String(name), it)).collect(),
                    Self::Function(pairs) => pairs,
                    _ => return Some(false),
                };
                Self::Set(pairs.into_iter().map(|(key, it)| Self::Sequence(vec![key, it])).collect()).fits_json(content)
            }
            _ => return None,
        })
    }
}

pub(crate) fn object(fields: &Fields, part: fn(&Value) -> Json) -> Json {
    fields.iter().map(|(name, value)| (name.clone(), part(value))).collect()
}

/// As a TLA+ expression, on one line.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (open, separator, close, parts): (_, _, _, Vec<_>) = match self {
            Self::Bool(truth) => return f.write_str(if *truth { "TRUE" } else { "FALSE" }),
            Self::Int(number) => return write!(f, "{number}"),
            Self::String(text) => return f.write_str(&quoted(text)),
            Self::ModelValue(text) | Self::Text(text) => return f.write_str(text),
            Self::Set(elements) => ("{", ", ", "}", elements.iter().map(Self::to_string).collect()),
            Self::Sequence(items) => ("<<", ", ", ">>", items.iter().map(Self::to_string).collect()),
            Self::Record(fields) => {
                ("[", ", ", "]", fields.iter().map(|(name, it)| format!("{name} |-> {it}")).collect())
            }
            Self::Function(pairs) => {
                ("(", " @@ ", ")", pairs.iter().map(|(key, it)| format!("{key} :> {it}")).collect())
            }
        };
        write!(f, "{open}{}{close}", parts.join(separator))
    }
}

/// A string literal of TLA+, which is one of DOT too.
pub(crate) fn quoted(text: &str) -> String {
    let escapes = [('\\', "\\\\"), ('"', "\\\""), ('\n', "\\n"), ('\t', "\\t"), ('\r', "\\r"), ('\x0c', "\\f")];
    format!("\"{}\"", escapes.iter().fold(text.to_owned(), |text, (letter, escape)| text.replace(*letter, escape)))
}
