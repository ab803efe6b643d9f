//! A trace as what each step changed, down to the field.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use crate::{Action, Behaviour, Fields, Value};

/// A line for each variable, entry or field that differs.
pub fn changes(before: &Fields, after: &Fields) -> Vec<String> {
    let mut lines = Vec::new();
    for (name, new) in after {
        match before.iter().find(|old| old.0 == *name) {
            Some((_, old)) => compare(name, old, new, &mut lines),
            None => lines.push(format!("{name} = {new}")),
        }
    }
    lines
}

fn compare(path: &str, old: &Value, new: &Value, lines: &mut Vec<String>) {
    match (old, new) {
        _ if old == new => {}
        (Value::Record(old), Value::Record(new)) if have_same_keys(old, new) => {
            for ((key, old), (_, new)) in old.iter().zip(new.iter()) {
                compare(&format!("{path}.{key}"), old, new, lines);
            }
        }
        (Value::Function(old), Value::Function(new)) if have_same_keys(old, new) => {
            for ((key, old), (_, new)) in old.iter().zip(new.iter()) {
                compare(&format!("{path}[{key}]"), old, new, lines);
            }
        }
        (Value::Sequence(old), Value::Sequence(new)) if old.len() == new.len() => {
            for ((key, old), new) in (1..).zip(old.iter()).zip(new.iter()) {
                compare(&format!("{path}[{key}]"), old, new, lines);
            }
        }
        (Value::Sequence(old), Value::Sequence(new)) if !old.is_empty() && new.starts_with(old) => {
            lines.push(format!("{path} gains {} at its end", Value::Sequence(new[old.len()..].into())));
        }
        (Value::Sequence(old), Value::Sequence(new)) if !new.is_empty() && old.ends_with(new) => {
            lines.push(format!("{path} loses {} at its start", Value::Sequence(old[..old.len() - new.len()].into())));
        }
        (Value::Set(old), Value::Set(new)) => {
            for (verb, from, other) in [("loses", old, new), ("gains", new, old)] {
                let other: BTreeSet<_> = other.iter().collect();
                let only: Vec<_> = from.iter().filter(|element| !other.contains(element)).cloned().collect();
                lines.extend((!only.is_empty()).then(|| format!("{path} {verb} {}", Value::Set(only.into()))));
            }
        }
        _ if let (Some(old), Some(new)) = (entries(old), entries(new)) => compare_domains(path, old, new, lines),
        _ => lines.push(format!("{path}: {old} → {new}")),
    }
}

/// Of a function, which is written as a sequence if it is empty.
fn entries(value: &Value) -> Option<&[(Value, Value)]> {
    match value {
        Value::Function(pairs) => Some(pairs),
        Value::Sequence(items) if items.is_empty() => Some(&[]),
        _ => None,
    }
}

/// Functions whose keys differ, such as two bags of messages.
fn compare_domains(path: &str, old: &[(Value, Value)], new: &[(Value, Value)], lines: &mut Vec<String>) {
    let [before, after] = [old, new].map(|pairs| pairs.iter().map(|(key, it)| (key, it)).collect::<BTreeMap<_, _>>());
    for (verb, from, other) in [("loses", old, &after), ("gains", new, &before)] {
        let only: Vec<_> = from.iter().filter(|pair| !other.contains_key(&pair.0)).cloned().collect();
        lines.extend((!only.is_empty()).then(|| format!("{path} {verb} {}", Value::Function(only.into()))));
    }
    for (key, old, new) in new.iter().filter_map(|(key, new)| Some((key, *before.get(key)?, new))) {
        compare(&format!("{path}[{key}]"), old, new, lines);
    }
}

fn have_same_keys<K: PartialEq>(old: &[(K, Value)], new: &[(K, Value)]) -> bool {
    old.iter().map(|pair| &pair.0).eq(new.iter().map(|pair| &pair.0))
}

/// Its name, with its arguments; and then the action inside it.
impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if let Some(inner) = self.inner.as_ref().filter(|inner| inner.name == self.name) {
            return inner.fmt(f);
        }
        let arguments: Vec<_> = self.arguments.iter().map(|argument| argument.1.to_string()).collect();
        f.write_str(&self.name)?;
        if !arguments.is_empty() {
            write!(f, "({})", arguments.join(", "))?;
        }
        self.inner.iter().try_for_each(|inner| write!(f, " > {inner}"))
    }
}

impl Behaviour {
    /// The first state whole, and then only the [`changes`] of each step.
    pub fn compact(&self) -> String {
        let (mut text, width) = (String::new(), self.states.len().to_string().len() + 2);
        let mut add = |number: &str, title: &str, lines: Vec<String>| {
            text += &format!("{number:>width$}  {title}\n");
            text.extend(lines.iter().map(|line| format!("{:width$}    {line}\n", "")));
        };
        let Some(first) = self.states.first() else { return String::new() };
        add("1", "Initial state", changes(&Fields::new(), first.shown()));
        for (from, action, to) in self.steps() {
            let lines = changes(self.states[from].shown(), self.states[to].shown());
            match (action, to > from) {
                (Some(action), true) => add(&(to + 1).to_string(), &action.to_string(), lines),
                (None, true) => add(&(to + 1).to_string(), "Stuttering", lines),
                (Some(action), false) => add("↺", &format!("{action}, back to state {}", to + 1), lines),
                (None, false) => add("↺", "Nothing more happens", lines),
            }
        }
        text
    }
}
