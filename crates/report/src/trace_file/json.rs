//! The trace formats that are JSON.

use serde::Serialize;
use serde_json::{Value as Json, json};

use super::counterexample::{numbered_states, numbered_steps};
use super::{OWN_FORMAT, OWN_VERSION};
use crate::Behaviour;
use crate::json::{Form, In, Items};

pub(super) fn own(behaviour: &Behaviour) -> impl Serialize {
    #[derive(Serialize)]
    struct File<'b> {
        format: &'static str,
        version: u32,
        trace: &'b Behaviour,
    }
    File { format: OWN_FORMAT, version: OWN_VERSION, trace: behaviour }
}

pub(super) fn tlc(behaviour: &Behaviour) -> impl Serialize {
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

pub(super) fn itf(behaviour: &Behaviour, root: &str) -> impl Serialize {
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
