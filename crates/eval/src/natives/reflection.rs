//! The parts of a model, as the records that `TLCGet("spec")`, `TLCGet("action")` and `CounterExample` hold.

use primed_search::ActionId;
use primed_syntax::Span;
use primed_value::{Error, Result, Value};

use crate::machine::Machine;

#[derive(Clone, Default)]
pub(crate) struct Landmark {
    pub name: Option<String>,
    pub span: Option<Span>,
    pub arguments: Vec<(String, Value)>,
}

/// Made only for a spec that may ask.
#[derive(Default)]
pub(crate) struct Landmarks {
    pub variables: Vec<Value>,
    pub actions: Vec<Landmark>,
    /// The other fields of `TLCGet("spec")`.
    pub groups: Vec<(&'static str, Vec<Landmark>)>,
}

impl Landmark {
    pub fn record(&self, machine: &mut Machine<'_>) -> Result<Value> {
        let (module, place) = self.span.map_or(("Unknown".into(), [0; 4]), |span| machine.world().locate(span));
        let names = ["beginLine", "beginColumn", "endLine", "endColumn"];
        let mut location: Vec<_> = names.into_iter().zip(place.map(|number| machine.count(number.into()))).collect();
        location.push(("module", machine.string(&module)?));
        let name = machine.string(self.name.as_deref().unwrap_or("UnnamedAction"))?;
        let mut fields = vec![("name", name), ("location", machine.heap.record(&location)?)];
        if !self.arguments.is_empty() {
            let context: Vec<_> = self.arguments.iter().map(|(name, value)| (name.as_str(), *value)).collect();
            let parameters = context.iter().map(|pair| machine.string(pair.0)).collect::<Result<Vec<_>>>()?;
            fields.extend([
                ("context", machine.heap.record(&context)?),
                ("parameters", machine.heap.tuple(&parameters)?),
            ]);
        }
        machine.heap.record(&fields)
    }
}

pub(crate) fn with_landmarks<T>(
    machine: &mut Machine<'_>,
    work: impl FnOnce(&mut Machine<'_>, &Landmarks) -> Result<T>,
) -> Result<T> {
    let runtime = machine.runtime.clone();
    let too_early = || Error::new("unknown-register", "the parts of the spec are not known at this point");
    work(machine, runtime.landmarks.get().ok_or_else(too_early)?)
}

pub(super) fn spec(machine: &mut Machine<'_>) -> Result<Value> {
    with_landmarks(machine, |machine, Landmarks { actions, groups, .. }| {
        let groups = groups.iter().map(|(field, group)| (*field, group)).chain([("actions", actions)]);
        let field = |(field, group): (_, &Vec<Landmark>)| Ok((field, machine.set_of(group, |m, it| it.record(m))?));
        let fields = groups.map(field).collect::<Result<Vec<_>>>()?;
        machine.heap.record(&fields)
    })
}

/// `None` is the initial predicate.
pub(crate) fn action(machine: &mut Machine<'_>, action: Option<ActionId>) -> Result<Value> {
    with_landmarks(machine, |machine, landmarks| {
        let initial = || landmarks.groups.iter().find(|group| group.0 == "inits")?.1.first();
        let found = action.and_then(|action| landmarks.actions.get(action.0 as usize)).or_else(initial);
        found.unwrap_or(&Landmark::default()).record(machine)
    })
}

/// States do not keep the action that led to them, so outside a trace only the running one is known.
pub(super) fn current_action(machine: &mut Machine<'_>, is_primed: bool) -> Result<Value> {
    match machine.situation.told {
        Some((_, actions)) => action(machine, actions[usize::from(is_primed)]),
        None if is_primed => action(machine, Some(ActionId(machine.action))),
        None => Landmark::default().record(machine),
    }
}
