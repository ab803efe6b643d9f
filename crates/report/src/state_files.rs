//! The files that list states as TLA+: those of `-dump`, and a simulated behaviour.

use std::io::{self, Write};

use crate::{DEFAULT_WIDTH, Label, State};

/// A variable's part of a state's text. `value` is on one line.
pub fn conjunct(name: &str, value: String, is_alone: bool) -> String {
    let bullet = if is_alone { "" } else { "/\\ " };
    format!("{bullet}{}", State::from_iter([(name, value)]).text(DEFAULT_WIDTH))
}

pub fn write_listed_state(out: &mut impl Write, number: u64, text: &str) -> io::Result<()> {
    writeln!(out, "State {number}:\n{text}")
}

/// A module with a definition for each state.
pub fn write_behaviour(out: &mut impl Write, name: &str, steps: &[(Label, State)], width: usize) -> io::Result<()> {
    writeln!(out, "---------------- MODULE {name} -----------------")?;
    for (index, (label, state)) in steps.iter().enumerate() {
        writeln!(out, "\\* {label}\nSTATE_{} == \n{}\n", index + 1, state.text(width))?;
    }
    writeln!(out, "=================================================")
}
