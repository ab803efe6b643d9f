//! Breaks a value's one-line text over several lines, where TLC would.
//!
//! Like TLC, this works from the text alone, and leaves a value on one line if any part of it is outside a small
//! grammar: names with `_`, strings with `\"`, intervals with a negative bound, and most unexpanded sets.

use std::borrow::Cow;

/// TLC's line width.
pub const DEFAULT_WIDTH: usize = 80;

/// Deeper values stay on one line, which bounds the recursion.
const MOST_NESTING: usize = 500;
/// So do longer ones, which bounds the memory.
const LONGEST_WRAPPED: usize = 16 << 20;
/// How far a value is indented below its key.
const HANGING_INDENT: usize = 4;
const SUBSET: &str = "SUBSET ";

struct Brackets {
    open: &'static str,
    close: &'static str,
    separator: &'static str,
    /// What stands between a key and its value, if the items are pairs.
    arrow: Option<&'static str>,
}

const BRACKETS: [Brackets; 4] = [
    Brackets { open: "{", close: "}", separator: ",", arrow: None },
    Brackets { open: "<<", close: ">>", separator: ",", arrow: None },
    Brackets { open: "[", close: "]", separator: ",", arrow: Some(" |->") },
    Brackets { open: "(", close: ")", separator: " @@", arrow: Some(" :>") },
];

/// Lays the value out in lines of `width`. Whatever precedes it on its first line is not allowed for.
pub fn wrap(flat: &str, width: usize) -> Cow<'_, str> {
    if flat.len() <= width || flat.len() > LONGEST_WRAPPED {
        return flat.into();
    }
    let mut reader = Reader { rest: flat, columns: 0 };
    match reader.value(0) {
        Some(value) if reader.rest.is_empty() => {
            let mut lines = String::new();
            lay_out(&value, Frame { width, indent: 0, trailer: 0 }, &mut lines);
            lines.into()
        }
        _ => flat.into(),
    }
}

struct Value<'a> {
    flat: &'a str,
    columns: usize,
    shape: Shape<'a>,
}

enum Shape<'a> {
    Atom,
    Subset(Box<Value<'a>>),
    Bracketed(&'static Brackets, Vec<Item<'a>>),
}

struct Item<'a> {
    key: Option<Value<'a>>,
    value: Value<'a>,
}

struct Reader<'a> {
    rest: &'a str,
    /// Read so far, in UTF-16 units, which is how TLC measures text.
    columns: usize,
}

impl<'a> Reader<'a> {
    /// Fails if there are no bytes to take.
    fn advance(&mut self, bytes: usize) -> Option<()> {
        let (taken, rest) = self.rest.split_at(bytes);
        self.rest = rest;
        self.columns += taken.encode_utf16().count();
        (bytes > 0).then_some(())
    }

    fn take(&mut self, token: &str) -> Option<()> {
        self.advance(if self.rest.starts_with(token) { token.len() } else { 0 })
    }

    fn take_while(&mut self, accepts: impl Fn(char) -> bool) -> Option<()> {
        self.advance(self.rest.len() - self.rest.trim_start_matches(accepts).len())
    }

    fn take_spaced(&mut self, token: &str) -> Option<()> {
        self.take(token)?;
        self.take(" ")
    }

    fn value(&mut self, nesting: usize) -> Option<Value<'a>> {
        let Self { rest: start, columns } = *self;
        let shape = if nesting > MOST_NESTING {
            return None;
        } else if let Some(brackets) = BRACKETS.iter().find(|brackets| self.take(brackets.open).is_some()) {
            Shape::Bracketed(brackets, self.items(brackets, nesting + 1)?)
        } else if self.take(SUBSET).is_some() {
            Shape::Subset(Box::new(self.value(nesting + 1)?))
        } else {
            self.atom()?;
            Shape::Atom
        };
        Some(Value { flat: &start[..start.len() - self.rest.len()], columns: self.columns - columns, shape })
    }

    fn items(&mut self, brackets: &Brackets, nesting: usize) -> Option<Vec<Item<'a>>> {
        let mut items = Vec::new();
        while self.take(brackets.close).is_none() {
            if !items.is_empty() {
                self.take_spaced(brackets.separator)?;
            }
            let mut key = None;
            if let Some(arrow) = brackets.arrow {
                key = Some(self.value(nesting)?);
                self.take_spaced(arrow)?;
            }
            items.push(Item { key, value: self.value(nesting)? });
        }
        Some(items)
    }

    fn atom(&mut self) -> Option<()> {
        let is_digit = |character: char| character.is_ascii_digit();
        if let Some(string) = self.rest.strip_prefix('"') {
            self.advance(string.find('"')? + 2)
        } else if self.take("-").is_some() {
            self.take_while(is_digit)
        } else if self.rest.trim_start_matches(is_digit).starts_with("..") {
            self.take_while(is_digit)?;
            self.take("..")?;
            self.take_while(is_digit)
        } else {
            self.take_while(char::is_alphanumeric)
        }
    }
}

/// The room that a value is given.
#[derive(Clone, Copy)]
struct Frame {
    width: usize,
    indent: usize,
    /// How much text will follow the value on its last line.
    trailer: usize,
}

impl Frame {
    fn fits(self, columns: usize) -> bool {
        columns + self.trailer <= self.width
    }

    fn indented(self, by: usize) -> Self {
        Self { width: self.width.saturating_sub(by), indent: self.indent + by, ..self }
    }

    fn trailed(self, trailer: usize) -> Self {
        Self { trailer, ..self }
    }

    fn new_line(self, out: &mut String) {
        out.push('\n');
        out.extend(std::iter::repeat_n(' ', self.indent));
    }
}

fn lay_out(value: &Value, frame: Frame, out: &mut String) {
    match &value.shape {
        Shape::Subset(base) if !frame.fits(value.columns) => {
            let width = frame.width.saturating_sub(SUBSET.len());
            out.push_str(SUBSET);
            lay_out(base, Frame { width, indent: frame.indent + 1, trailer: frame.trailer + 1 }, out);
            out.push(' ');
        }
        Shape::Bracketed(brackets, items) if !frame.fits(value.columns) => {
            let padded = brackets.open.len() + 1;
            out.extend([brackets.open, " "]);
            lay_out_items(items, brackets, frame.indented(padded).trailed(frame.trailer + padded), out);
            out.extend([" ", brackets.close]);
        }
        _ => out.push_str(value.flat),
    }
}

/// `inside` is the frame of the last item.
fn lay_out_items(items: &[Item], brackets: &Brackets, inside: Frame, out: &mut String) {
    for (index, Item { key, value }) in items.iter().enumerate() {
        let is_last = index + 1 == items.len();
        let frame = if is_last { inside } else { inside.trailed(brackets.separator.len()) };
        match key.as_ref().zip(brackets.arrow) {
            None => lay_out(value, frame, out),
            Some((key, arrow)) if frame.fits(key.columns + arrow.len() + 1 + value.columns) => {
                out.extend([key.flat, arrow, " ", value.flat]);
            }
            Some((key, arrow)) => {
                if key.columns + arrow.len() <= frame.width {
                    out.push_str(key.flat);
                } else {
                    lay_out(key, inside.trailed(inside.trailer + arrow.len()), out);
                }
                out.push_str(arrow);
                let below = frame.indented(HANGING_INDENT);
                below.new_line(out);
                lay_out(value, below, out);
            }
        }
        if !is_last {
            out.push_str(brackets.separator);
            inside.new_line(out);
        }
    }
}
