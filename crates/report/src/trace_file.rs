//! The files that `-dumpTrace` writes.

use std::collections::BTreeSet;
use std::str::FromStr;

use serde_json::{Value as Json, json};

use crate::behaviour::location_record;
use crate::value::{object, quoted};
use crate::{Action, Behaviour, Location, Value};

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
    /// The text of a file. If that is a module, it is called `name`, and may extend the checked module `root`.
    pub fn write(self, behaviour: &Behaviour, name: &str, root: &str) -> String {
        let module = |body: String| format!("---- MODULE {name} ----\n{body}\n====\n");
        match self {
            Self::Tlc => json!({"format": OWN_FORMAT, "version": OWN_VERSION, "trace": behaviour.json()}).to_string(),
            Self::Json => {
                json!({"counterexample": counterexample(behaviour).tlc_json(), "vars": behaviour.names()}).to_string()
            }
            Self::Itf => itf(behaviour, root).to_string(),
            Self::Dot => dot(behaviour),
            Self::Tla => module(format!("LOCAL INSTANCE TLC\n\nCounterExample ==\n    {}", counterexample(behaviour))),
            Self::Plain => {
                let states = behaviour.states.iter().map(|state| Value::Record(state.shown().clone()));
                module(format!("LOCAL INSTANCE TLC\n\nTrace ==\n    {}", Value::Sequence(states.collect())))
            }
            Self::Spec => module(preamble(behaviour, root) + &trace_spec(behaviour)),
            Self::Actions => module(preamble(behaviour, root) + &action_constraint(behaviour)),
        }
    }
}

/// The record that TLC calls `CounterExample`.
fn counterexample(behaviour: &Behaviour) -> Value {
    let state = |index: usize| {
        Value::Sequence(vec![Value::Int(index as i64 + 1), Value::Record(behaviour.states[index].shown().clone())])
    };
    let step = |(from, action, to)| Value::Sequence(vec![state(from), action_record(action), state(to)]);
    Value::record([
        ("action", Value::Set(behaviour.steps().map(step).collect())),
        ("state", Value::Set((0..behaviour.states.len()).map(state).collect())),
    ])
}

fn action_record(action: Option<&Action>) -> Value {
    let location = Location { module: "--TLA+ BUILTINS--".into(), ..Location::default() };
    let stuttering = Action { name: "UnnamedAction".into(), arguments: Vec::new(), location };
    let Action { name, arguments, location } = action.unwrap_or(&stuttering);
    let mut fields = vec![("name", Value::String(name.clone())), ("location", location_record(location))];
    if !arguments.is_empty() {
        let parameters = arguments.iter().map(|argument| Value::String(argument.0.clone())).collect();
        fields.extend([("context", Value::Record(arguments.clone())), ("parameters", Value::Sequence(parameters))]);
    }
    Value::record(fields)
}

fn itf(behaviour: &Behaviour, root: &str) -> Json {
    let states = behaviour.states.iter().enumerate().map(|(index, state)| {
        let mut fields = object(state.shown(), Value::itf);
        fields["#meta"] = json!({"index": index});
        if let Some(action) = &state.action {
            fields["#meta"]["action"] = json!(action.name);
        }
        fields
    });
    let meta = json!({"format": "ITF", "source": format!("{root}.tla")});
    let mut trace = json!({"#meta": meta, "vars": behaviour.names(), "states": states.collect::<Json>()});
    if let Some(lasso) = &behaviour.lasso {
        trace["loop"] = json!(lasso.to);
    }
    trace
}

fn dot(behaviour: &Behaviour) -> String {
    let nodes = behaviour.states.iter().enumerate().map(|(index, state)| {
        let label: String = state.shown().iter().map(|(name, value)| format!("{name} = {value}\n")).collect();
        format!("  {} [label={}];\n", index + 1, quoted(&label))
    });
    let edges = behaviour.steps().map(|(from, action, to)| {
        let name = action.map_or("Stuttering", |action| &action.name);
        format!("  {} -> {} [label={}];\n", from + 1, to + 1, quoted(name))
    });
    format!("digraph Trace {{\n{}}}\n", nodes.chain(edges).collect::<String>())
}

/// Extends the checked module, and declares the model values that the trace mentions.
fn preamble(behaviour: &Behaviour, root: &str) -> String {
    fn collect<'v>(value: &'v Value, names: &mut BTreeSet<&'v str>) {
        match value {
            Value::ModelValue(name) => drop(names.insert(name)),
            Value::Set(items) | Value::Sequence(items) => items.iter().for_each(|item| collect(item, names)),
            Value::Record(fields) => fields.iter().for_each(|field| collect(&field.1, names)),
            Value::Function(pairs) => pairs.iter().flat_map(|(key, it)| [key, it]).for_each(|it| collect(it, names)),
            _ => {}
        }
    }
    let mut names = BTreeSet::new();
    let arguments = behaviour.steps().filter_map(|step| step.1).flat_map(|action| &action.arguments);
    let variables = behaviour.states.iter().flat_map(|state| &state.variables);
    variables.chain(arguments).for_each(|field| collect(&field.1, &mut names));
    let note = match Vec::from_iter(names).join(", ") {
        names if names.is_empty() => names,
        names => format!("\\* Model values to declare as constants, unless {root} does: {names}\n"),
    };
    format!("EXTENDS {root}, Integers, TLC\n{note}\n")
}

fn trace_spec(behaviour: &Behaviour) -> String {
    let states = behaviour.states.iter().map(|state| Value::Record(state.variables.clone()));
    let names: Vec<_> = behaviour.states.iter().take(1).flat_map(|state| &state.variables).map(|it| &*it.0).collect();
    let assign = |prime: &str, index: &str| -> String {
        names.iter().map(|name| format!("    /\\ {name}{prime} = Trace[{index}].{name}\n")).collect()
    };
    let (level, variables) = ("TLCGet(\"level\")", names.join(", "));
    format!(
        "Trace ==\n    {}\n\n_init ==\n{}\n_next ==\n    /\\ {level} + 1 \\in DOMAIN Trace\n{}\n\
         _terminating == UNCHANGED <<{variables}>>\n\n_spec == _init /\\ [][_next \\/ _terminating]_<<{variables}>>",
        Value::Sequence(states.collect()),
        assign("", "1"),
        assign("'", &format!("{level} + 1")),
    )
}

fn action_constraint(behaviour: &Behaviour) -> String {
    let disjunct = |(from, action, _): (usize, Option<&Action>, usize)| {
        let Action { name, arguments, .. } = action?;
        let values: Vec<_> = arguments.iter().map(|argument| argument.1.to_string()).collect();
        let call = if values.is_empty() { name.clone() } else { format!("{name}({})", values.join(", ")) };
        Some(format!("    \\/ _idx = {} /\\ {call}\n", from + 1))
    };
    let disjuncts: Vec<_> = behaviour.steps().filter_map(disjunct).collect();
    format!(
        "_length == {}\n\n_next(_idx) ==\n{}\n_actionConstraint == _next(TLCGet(\"level\"))",
        disjuncts.len(),
        if disjuncts.is_empty() { "    FALSE\n".into() } else { disjuncts.concat() },
    )
}
