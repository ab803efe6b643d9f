//! States, and the labels of the steps between them.

use std::fmt;

use crate::wrap;

/// A range of source text. Lines and columns count from 1, and the end is inclusive.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Location {
    pub module: String,
    pub line: u32,
    pub column: u32,
    pub end_line: u32,
    pub end_column: u32,
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { module, line, column, end_line, end_column } = self;
        write!(f, "line {line}, col {column} to line {end_line}, col {end_column} of module {module}")
    }
}

/// What led to a state of a trace.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Label {
    Initial,
    /// `name` includes any instance, as in `I!Next`. `arguments` are the one-line texts of values.
    Action {
        name: String,
        arguments: Vec<String>,
        location: Location,
    },
}

impl fmt::Display for Label {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Initial => write!(f, "<Initial predicate>"),
            Self::Action { name, arguments, location } if arguments.is_empty() => write!(f, "<{name} {location}>"),
            Self::Action { name, arguments, location } => write!(f, "<{name}({}) {location}>", arguments.join(",")),
        }
    }
}

/// Variables, or the fields of an ALIAS, in the order in which they are printed.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct State {
    /// Each name with its value's one-line text, or `None` if it was not assigned. A VIEW's value has no name.
    pub variables: Vec<(String, Option<String>)>,
}

impl<N: Into<String>, V: Into<String>> FromIterator<(N, V)> for State {
    fn from_iter<I: IntoIterator<Item = (N, V)>>(variables: I) -> Self {
        Self { variables: variables.into_iter().map(|(name, value)| (name.into(), Some(value.into()))).collect() }
    }
}

impl State {
    /// A conjunction, with each variable's last line ended.
    pub fn text(&self, width: usize) -> String {
        self.changes(&Self::default(), width)
    }

    /// Only the lines that `previous` does not have.
    pub(crate) fn changes(&self, previous: &Self, width: usize) -> String {
        let bullet = if self.variables.len() == 1 { "" } else { "/\\ " };
        let line = |(name, value): &(String, Option<String>)| {
            let value = wrap(value.as_deref().unwrap_or("null"), width);
            if name.is_empty() { format!("{value}\n") } else { format!("{bullet}{name} = {value}\n") }
        };
        self.variables.iter().filter(|variable| !previous.variables.contains(variable)).map(line).collect()
    }
}
