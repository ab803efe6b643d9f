//! Values that outlive the run that made them.

use std::fmt;
use std::sync::Arc;

use itertools::Itertools;

/// Named values, in the order in which they are printed.
pub type Fields = Vec<(String, Value)>;

/// The states of a trace share the parts that they have in common.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Value {
    Bool(bool),
    Int(i64),
    String(String),
    ModelValue(String),
    Set(Arc<[Value]>),
    /// Also a tuple, and the empty function.
    Sequence(Arc<[Value]>),
    Record(Arc<[(String, Value)]>),
    Function(Arc<[(Value, Value)]>),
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
    pub fn sorted(&self) -> Self {
        fn sort<T: Ord>(items: impl Iterator<Item = T>) -> Arc<[T]> {
            items.sorted().collect()
        }
        match self {
            Self::Set(elements) => Self::Set(sort(elements.iter().map(Self::sorted))),
            Self::Sequence(items) => Self::Sequence(items.iter().map(Self::sorted).collect()),
            Self::Record(fields) => Self::Record(sort(fields.iter().map(|(name, it)| (name.clone(), it.sorted())))),
            Self::Function(pairs) => Self::Function(sort(pairs.iter().map(|(key, it)| (key.sorted(), it.sorted())))),
            atom => atom.clone(),
        }
    }

    /// As the name of a field.
    pub(crate) fn as_key(&self) -> String {
        if let Self::String(text) = self { text.clone() } else { self.to_string() }
    }
}

/// As a TLA+ expression, on one line.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Bool(truth) => f.write_str(if *truth { "TRUE" } else { "FALSE" }),
            Self::Int(number) => write!(f, "{number}"),
            Self::String(text) => write!(f, "{}", quoted(text)),
            Self::ModelValue(text) | Self::Text(text) => f.write_str(text),
            Self::Set(elements) => write!(f, "{{{}}}", elements.iter().format(", ")),
            Self::Sequence(items) => write!(f, "<<{}>>", items.iter().format(", ")),
            Self::Record(fields) => write!(f, "{}", record(fields)),
            Self::Function(pairs) => {
                write!(f, "({})", pairs.iter().format_with(" @@ ", |(key, it), f| f(&format_args!("{key} :> {it}"))))
            }
        }
    }
}

pub(crate) fn record(fields: &[(String, Value)]) -> impl fmt::Display {
    fmt::from_fn(move |f| {
        write!(f, "[{}]", fields.iter().format_with(", ", |(name, it), f| f(&format_args!("{name} |-> {it}"))))
    })
}

/// A string literal of TLA+.
pub(crate) fn quoted(text: &str) -> impl fmt::Display {
    const PLAIN: [char; 6] = ['\\', '"', '\n', '\t', '\r', '\x0c'];
    const ESCAPED: [char; 6] = ['\\', '"', 'n', 't', 'r', 'f'];
    fmt::from_fn(move |f| {
        f.write_str("\"")?;
        for piece in text.split_inclusive(PLAIN) {
            match PLAIN.iter().position(|&letter| piece.ends_with(letter)) {
                Some(index) => write!(f, "{}\\{}", &piece[..piece.len() - 1], ESCAPED[index])?,
                None => f.write_str(piece)?,
            }
        }
        f.write_str("\"")
    })
}
