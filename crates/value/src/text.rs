//! A value as TLC writes it, on one line.

use std::fmt::{self, Write};

use crate::store::MAX_TEXT_BYTES;
use crate::symbolic::size_bound;
use crate::{Heap, Kind, Node, Value, View, with_stack};

/// How much of a value an error message shows.
const BRIEF_BYTES: usize = 200;
/// TLC lists a function set, record set or product with fewer elements than this.
const LISTED_PRODUCT: usize = 2000;
/// Likewise for SUBSET.
const LISTED_POWERSET: usize = 1 << 7;

/// A buffer that refuses to grow past a limit.
struct Bounded {
    text: String,
    limit: usize,
}

impl Write for Bounded {
    fn write_str(&mut self, piece: &str) -> fmt::Result {
        if self.text.len() > self.limit {
            return Err(fmt::Error);
        }
        self.text.push_str(piece);
        Ok(())
    }
}

impl<'s> Heap<'s> {
    pub fn show(&self, value: Value) -> String {
        self.show_within(value, MAX_TEXT_BYTES)
    }

    /// The start of a long value.
    pub fn brief(&self, value: Value) -> String {
        self.show_within(value, BRIEF_BYTES)
    }

    /// A value with its kind, for a message: `the string "a"`.
    pub fn describe(&self, value: Value) -> String {
        let kind = match self.view(value) {
            View::Bool(_) => "Boolean",
            View::Int(_) => "integer",
            View::String(_) => "string",
            View::ModelValue(_) => "model value",
            View::Tuple(_) => "sequence",
            View::Function { keys, .. } if self.are_field_names(keys) => "record",
            _ if self.kind(value).is_some_and(Kind::is_function) => "function",
            _ => "set",
        };
        format!("the {kind} {}", self.brief(value))
    }

    fn show_within(&self, value: Value, limit: usize) -> String {
        let mut out = Bounded { text: String::new(), limit };
        if self.write(value, &mut out).is_err() {
            out.text.push_str(" ...");
        }
        out.text
    }

    fn write(&self, value: Value, out: &mut Bounded) -> fmt::Result {
        match self.view(value) {
            View::Bool(truth) => out.write_str(if truth { "TRUE" } else { "FALSE" }),
            View::Int(number) => write!(out, "{number}"),
            View::String(text) => write_quoted(&text, out),
            View::ModelValue(name) => out.write_str(&name),
            View::Set(elements) => match self.printed_form(self.at(value)) {
                Some(form) => self.write_symbolic(form, out),
                None => self.write_list(["{", ", ", "}"], elements, out),
            },
            View::Tuple(items) => self.write_list(["<<", ", ", ">>"], items, out),
            View::Function { keys, values } if self.are_field_names(keys) => {
                self.write_fields(keys, " |-> ", values, out)
            }
            View::Function { keys, values } => write_joined(["(", " @@ ", ")"], keys.len(), out, |index, out| {
                self.write(keys[index], out)?;
                out.write_str(" :> ")?;
                self.write(values[index], out)
            }),
            View::Symbolic => self.write_symbolic(self.at(value), out),
        }
    }

    /// The description that an explicit set prints as.
    fn printed_form(&self, set: Node<'s>) -> Option<Node<'s>> {
        let form = Some(set.extra()).filter(|&form| form != Value::NONE).map(|form| self.at(form))?;
        let least = match form.kind() {
            Kind::Interval => 0,
            Kind::Powerset => LISTED_POWERSET,
            _ => LISTED_PRODUCT,
        };
        (set.items.len() >= least).then_some(form)
    }

    /// Whether TLC shows a symbolic set by its elements, so that it should be made explicit before it is shown.
    pub fn prints_explicitly(&self, value: Value) -> bool {
        let is_small = |limit: usize| size_bound(self, value).is_some_and(|size| size < limit as u64);
        match self.kind(value) {
            Some(Kind::Interval) => false,
            Some(Kind::Powerset) => is_small(LISTED_POWERSET),
            Some(Kind::FunctionSet | Kind::RecordSet | Kind::Product) => is_small(LISTED_PRODUCT),
            _ => true,
        }
    }

    fn write_symbolic(&self, node: Node<'s>, out: &mut Bounded) -> fmt::Result {
        let is_written_interval = |set| {
            self.node(set).is_some_and(|set| {
                set.is(Kind::Interval) || set.is(Kind::Set) && self.at(set.extra()).is(Kind::Interval)
            })
        };
        let frame = match node.kind() {
            Kind::Interval => ["", "..", ""],
            Kind::Powerset if is_written_interval(node.items[0]) => ["SUBSET (", "", ")"],
            Kind::Powerset => ["SUBSET ", "", ""],
            Kind::FunctionSet => ["[", " -> ", "]"],
            Kind::RecordSet => return self.write_fields(self.at(node.extra()).items, ": ", node.items, out),
            Kind::Product => ["(", " \\X ", ")"],
            Kind::Cup => ["", " \\cup ", ""],
            Kind::Cap => ["", " \\cap ", ""],
            Kind::Minus => ["", " \\ ", ""],
            Kind::Union => ["UNION(", "", ")"],
            Kind::Seq => ["Seq(", "", ")"],
            Kind::Nat => ["Nat", "", ""],
            Kind::Int => ["Int", "", ""],
            Kind::Real => ["Real", "", ""],
            Kind::Strings => ["STRING", "", ""],
            Kind::Any => ["ANY", "", ""],
            Kind::Filter => return self.write_list(["{x \\in ", "", " : ...}"], &[node.extra()], out),
            Kind::Lambda => return self.write_list(["[x \\in ", "", " |-> ...]"], &[node.extra()], out),
            Kind::Patched => return self.write_list(["[", "", " EXCEPT ...]"], &node.items[..1], out),
            Kind::Listed | Kind::WideInt | Kind::Set | Kind::Tuple | Kind::Function => ["{", ", ", "}"],
        };
        self.write_list(frame, node.items, out)
    }

    fn write_list(&self, frame: [&str; 3], items: &[Value], out: &mut Bounded) -> fmt::Result {
        write_joined(frame, items.len(), out, |index, out| self.write(items[index], out))
    }

    fn write_fields(&self, names: &[Value], arrow: &str, values: &[Value], out: &mut Bounded) -> fmt::Result {
        write_joined(["[", ", ", "]"], names.len(), out, |index, out| {
            write!(out, "{}{arrow}", self.store().text(names[index]))?;
            self.write(values[index], out)
        })
    }

    pub fn are_field_names(&self, keys: &[Value]) -> bool {
        keys.iter().all(|&key| key.is_string() && is_name(&self.store().text(key)))
    }
}

fn is_name(text: &str) -> bool {
    text.chars().all(|letter| letter.is_alphanumeric() || letter == '_')
        && text.chars().any(char::is_alphabetic)
        && !text.starts_with("WF_")
        && !text.starts_with("SF_")
}

fn write_joined(
    [open, separator, close]: [&str; 3],
    count: usize,
    out: &mut Bounded,
    write_item: impl Fn(usize, &mut Bounded) -> fmt::Result,
) -> fmt::Result {
    out.write_str(open)?;
    with_stack(|| {
        (0..count).try_for_each(|index| {
            out.write_str(if index == 0 { "" } else { separator })?;
            write_item(index, out)
        })
    })?;
    out.write_str(close)
}

fn write_quoted(text: &str, out: &mut Bounded) -> fmt::Result {
    out.write_char('"')?;
    for letter in text.chars() {
        match letter {
            '"' | '\\' => write!(out, "\\{letter}"),
            '\t' => out.write_str("\\t"),
            '\n' => out.write_str("\\n"),
            '\r' => out.write_str("\\r"),
            '\x0c' => out.write_str("\\f"),
            _ => out.write_char(letter),
        }?;
    }
    out.write_char('"')
}
