//! The files that `-dumpTrace` writes.

mod counterexample;
mod json;
mod modules;

use std::fmt::Display;
use std::io::{self, Write};
use std::str::FromStr;

use crate::{Behaviour, Dot};

pub(crate) const OWN_FORMAT: &str = "primed-trace";
pub(crate) const OWN_VERSION: u32 = 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TraceFormat {
    /// primed's own, under the name of TLC's own.
    Tlc,
    Json,
    Itf,
    Dot,
    /// A module that defines `CounterExample`.
    Tla,
    /// A module that defines `Trace`.
    Plain,
    /// A module whose one behaviour is the trace.
    Spec,
    /// A module with an action constraint that admits the trace's actions in order.
    Actions,
}

impl FromStr for TraceFormat {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        Ok(match &*name.to_ascii_lowercase() {
            "tlc" => Self::Tlc,
            "json" => Self::Json,
            "itf" => Self::Itf,
            "dot" => Self::Dot,
            "tla" => Self::Tla,
            "tlcplain" => Self::Plain,
            "tlctespec" => Self::Spec,
            "tlcaction" => Self::Actions,
            _ => {
                return Err(format!("`{name}` is none of tlc, json, itf, dot, tla, tlcplain, tlcTESpec and tlcaction"));
            }
        })
    }
}

impl TraceFormat {
    /// If the file is a module, it is called `name`, and may extend the checked module `root`.
    pub fn write(self, out: &mut impl Write, behaviour: &Behaviour, name: &str, root: &str) -> io::Result<()> {
        let mut module = |body: &dyn Display| write!(out, "---- MODULE {name} ----\n{body}\n====\n");
        match self {
            Self::Tlc => Ok(serde_json::to_writer(out, &json::own(behaviour))?),
            Self::Json => Ok(serde_json::to_writer(out, &json::tlc(behaviour))?),
            Self::Itf => Ok(serde_json::to_writer(out, &json::itf(behaviour, root))?),
            Self::Dot => dot(out, behaviour),
            Self::Tla => module(&modules::counterexample(behaviour)),
            Self::Plain => module(&modules::plain(behaviour)),
            Self::Spec => module(&modules::spec(behaviour, root)),
            Self::Actions => module(&modules::action_constraint(behaviour, root)),
        }
    }
}

fn dot(out: &mut impl Write, behaviour: &Behaviour) -> io::Result<()> {
    writeln!(out, "digraph Trace {{")?;
    for (index, state) in behaviour.states.iter().enumerate() {
        let label: String = state.shown().iter().map(|(name, value)| format!("{name} = {value}\n")).collect();
        writeln!(out, "  {} [label=\"{}\"];", index + 1, Dot::escaped(&label))?;
    }
    for (from, action, to) in behaviour.steps() {
        let name = action.map_or("Stuttering", |action| &action.name);
        writeln!(out, "  {} -> {} [label=\"{}\"];", from + 1, to + 1, Dot::escaped(name))?;
    }
    writeln!(out, "}}")
}
