//! The files that `-dumpTrace` writes.

use std::collections::BTreeSet;
use std::fmt::{self, Display};
use std::io::{self, Write};
use std::str::FromStr;

use itertools::Itertools;
use serde::Serialize;
use serde_json::{Value as Json, json};

use crate::behaviour::location_record;
use crate::json::{Form, In, Items};
use crate::value::{quoted, record};
use crate::{Action, Behaviour, Fields, Location, Snapshot, Value};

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
        let mut module = |body: fmt::Arguments| write!(out, "---- MODULE {name} ----\n{body}\n====\n");
        match self {
            Self::Tlc => write_json(out, &OwnFile { format: OWN_FORMAT, version: OWN_VERSION, trace: behaviour }),
            Self::Json => write_json(out, &tlc_json(behaviour)),
            Self::Itf => write_json(out, &itf(behaviour, root)),
            Self::Dot => dot(out, behaviour),
            Self::Tla => module(format_args!(
                "LOCAL INSTANCE TLC\n\nCounterExample ==\n    [action |-> {{{}}}, state |-> {{{}}}]",
                numbered_steps(behaviour).format(", "),
                numbered_states(behaviour).format(", "),
            )),
            Self::Plain => {
                module(format_args!("LOCAL INSTANCE TLC\n\nTrace ==\n    {}", sequence(behaviour, Snapshot::shown)))
            }
            Self::Spec => module(format_args!("{}{}", preamble(behaviour, root), trace_spec(behaviour))),
            Self::Actions => module(format_args!("{}{}", preamble(behaviour, root), action_constraint(behaviour))),
        }
    }
}

fn write_json(out: &mut impl Write, content: &impl Serialize) -> io::Result<()> {
    Ok(serde_json::to_writer(out, content)?)
}

#[derive(Serialize)]
struct OwnFile<'b> {
    format: &'static str,
    version: u32,
    trace: &'b Behaviour,
}

fn tlc_json(behaviour: &Behaviour) -> impl Serialize {
    #[derive(Serialize)]
    struct File<'b, A, S> {
        counterexample: CounterExample<A, S>,
        vars: Vec<&'b str>,
    }
    #[derive(Serialize)]
    struct CounterExample<A, S> {
        action: A,
        state: S,
    }
    let action = Items(|| numbered_steps(behaviour).map(|step| In(Form::Tlc, step)));
    let state = Items(|| numbered_states(behaviour).map(|state| In(Form::Tlc, state)));
    File { counterexample: CounterExample { action, state }, vars: behaviour.names() }
}

/// The field `state` of the record that TLC calls `CounterExample`.
fn numbered_states(behaviour: &Behaviour) -> impl Iterator<Item = Value> {
    (0..behaviour.states.len()).map(|index| numbered_state(behaviour, index))
}

/// Its field `action`.
fn numbered_steps(behaviour: &Behaviour) -> impl Iterator<Item = Value> {
    behaviour.steps().map(|(from, action, to)| {
        Value::Sequence([numbered_state(behaviour, from), action_record(action), numbered_state(behaviour, to)].into())
    })
}

fn numbered_state(behaviour: &Behaviour, index: usize) -> Value {
    Value::Sequence([Value::Int(index as i64 + 1), Value::Record(behaviour.states[index].shown()[..].into())].into())
}

/// Of a record for each state.
fn sequence(behaviour: &Behaviour, fields: fn(&Snapshot) -> &Fields) -> impl Display {
    fmt::from_fn(move |f| write!(f, "<<{}>>", behaviour.states.iter().map(|state| record(fields(state))).format(", ")))
}

fn action_record(action: Option<&Action>) -> Value {
    let location = Location { module: "--TLA+ BUILTINS--".into(), ..Location::default() };
    let stuttering = Action { name: "UnnamedAction".into(), arguments: Vec::new(), location, inner: None };
    let Action { name, arguments, location, .. } = action.unwrap_or(&stuttering);
    let mut fields = vec![("name", Value::String(name.clone())), ("location", location_record(location))];
    if !arguments.is_empty() {
        let parameters = arguments.iter().map(|argument| Value::String(argument.0.clone())).collect();
        fields.extend([("context", Value::Record(arguments[..].into())), ("parameters", Value::Sequence(parameters))]);
    }
    Value::record(fields)
}

fn itf(behaviour: &Behaviour, root: &str) -> impl Serialize {
    #[derive(Serialize)]
    struct File<'b, S> {
        #[serde(rename = "#meta")]
        meta: Json,
        vars: Vec<&'b str>,
        states: S,
        #[serde(skip_serializing_if = "Option::is_none")]
        r#loop: Option<usize>,
    }
    #[derive(Serialize)]
    struct State<V> {
        #[serde(flatten)]
        variables: V,
        #[serde(rename = "#meta")]
        meta: Json,
    }
    let states = || {
        behaviour.states.iter().enumerate().map(|(index, state)| State {
            variables: Form::Itf.object(state.shown()),
            meta: state
                .action
                .as_ref()
                .map_or(json!({"index": index}), |it| json!({"index": index, "action": it.name})),
        })
    };
    File {
        meta: json!({"format": "ITF", "source": format!("{root}.tla")}),
        vars: behaviour.names(),
        states: Items(states),
        r#loop: behaviour.lasso.as_ref().map(|lasso| lasso.to),
    }
}

fn dot(out: &mut impl Write, behaviour: &Behaviour) -> io::Result<()> {
    writeln!(out, "digraph Trace {{")?;
    for (index, state) in behaviour.states.iter().enumerate() {
        let label: String = state.shown().iter().map(|(name, value)| format!("{name} = {value}\n")).collect();
        writeln!(out, "  {} [label={}];", index + 1, quoted(&label))?;
    }
    for (from, action, to) in behaviour.steps() {
        let name = action.map_or("Stuttering", |action| &action.name);
        writeln!(out, "  {} -> {} [label={}];", from + 1, to + 1, quoted(name))?;
    }
    writeln!(out, "}}")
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
    let names: Vec<_> = behaviour.states.iter().take(1).flat_map(|state| &state.variables).map(|it| &*it.0).collect();
    let assign = |prime: &str, index: &str| -> String {
        names.iter().map(|name| format!("    /\\ {name}{prime} = Trace[{index}].{name}\n")).collect()
    };
    let (level, variables) = ("TLCGet(\"level\")", names.join(", "));
    format!(
        "Trace ==\n    {}\n\n_init ==\n{}\n_next ==\n    /\\ {level} + 1 \\in DOMAIN Trace\n{}\n\
         _terminating == UNCHANGED <<{variables}>>\n\n_spec == _init /\\ [][_next \\/ _terminating]_<<{variables}>>",
        sequence(behaviour, |state| &state.variables),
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
