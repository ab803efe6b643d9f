//! Binds the names in a recording to the actions and variables of a model.

use std::rc::Rc;

use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;
use primed_eval::Model;
use primed_eval::inspect::Inspector;
use primed_report::{Action, Entry, Recording, SavedAction};
use primed_resolve::{DefId, Level, Symbol};
use primed_search::{ActionId, Model as _};
use primed_syntax::did_you_mean;
use rustc_hash::FxHashMap;

use crate::run::narrator::Narrator;

/// An entry, in the model's terms.
pub struct Cue<'a> {
    pub entry: &'a Entry,
    pub is_initial: bool,
    /// The instances of the action that it names, if it names one of the spec's.
    pub actions: Option<Rc<[ActionId]>>,
    /// The action that it names, if Next is not split as far as that. `actions` are then those that use it.
    pub inner: Option<DefId>,
}

pub struct Script<'a> {
    pub cues: Vec<Cue<'a>>,
    /// What the recording says that cannot be compared.
    pub caveats: IndexSet<String>,
}

struct Binder<'a, 'r, 's> {
    narrator: &'a Narrator<'a, 'r>,
    model: &'a Model<'s>,
    inspector: &'a Inspector<'s>,
    by_name: IndexMap<String, Vec<(ActionId, Action)>>,
    bound: FxHashMap<String, Rc<[ActionId]>>,
}

/// `line 3` or `state 3`.
pub fn place(recording: &Recording, entry: &Entry) -> String {
    format!("{} {}", if recording.is_log { "line" } else { "state" }, entry.number)
}

impl<'a> Script<'a> {
    /// Fails with the place and the reason.
    pub fn bind<'s>(
        recording: &'a Recording,
        narrator: &Narrator<'_, '_>,
        (model, inspector): (&Model<'s>, &Inspector<'s>),
    ) -> Result<Self, String> {
        let (mut by_name, mut worker) = (IndexMap::<_, Vec<_>>::new(), model.worker());
        for (label, id) in model.actions().iter().zip(0..) {
            let action = narrator.action(&mut worker, label);
            by_name.entry(action.name.clone()).or_default().push((ActionId(id), action));
        }
        let mut binder = Binder { narrator, model, inspector, by_name, bound: FxHashMap::default() };
        let cue = |(index, entry)| {
            let cue = binder.cue(entry, index == 0, recording.is_log);
            cue.map_err(|reason| format!("{}: {reason}", place(recording, entry)))
        };
        let cues = recording.entries.iter().enumerate().map(cue).collect::<Result<_, _>>()?;
        let names = recording.entries.iter().flat_map(|entry| entry.state.names());
        let strangers = names.filter(|name| !model.variables().contains(name)).unique().join(", ");
        let ignored = format!("These fields are not variables, and were ignored: {strangers}.");
        Ok(Self { cues, caveats: IndexSet::from_iter((!strangers.is_empty()).then_some(ignored)) })
    }
}

impl Binder<'_, '_, '_> {
    fn cue<'e>(&mut self, entry: &'e Entry, is_first: bool, is_log: bool) -> Result<Cue<'e>, String> {
        let (variables, action) = (self.model.variables(), entry.state.action.as_ref());
        if let Some(name) = entry.declared.iter().find(|name| !variables.contains(&name.as_str())) {
            return Err(unknown("variable", name, variables));
        }
        if action.filter(|_| is_log).is_none() && !variables.iter().any(|name| entry.state.get(name).is_some()) {
            return Err(format!("it has none of the variables {}, and no `action` to take", variables.join(", ")));
        }
        let initial = self.model.initial_label().and_then(|label| label.name.as_deref());
        let names_a_step = action.is_some_and(|it| it.name != "Init" && Some(it.name.as_str()) != initial);
        let is_initial = is_first && !(is_log && names_a_step);
        let actions = match action.filter(|_| !is_initial) {
            Some(action) if is_log => Some(self.instances(action)?),
            action => action.filter(|it| self.by_name.contains_key(&it.name)).and_then(|it| self.instances(it).ok()),
        };
        let unsplit = action.filter(|it| actions.is_some() && !self.by_name.contains_key(&it.name));
        let inner = unsplit.and_then(|it| self.definition(&it.name));
        if let Some((action, def)) = unsplit.zip(inner).filter(|_| is_log) {
            let spec = self.narrator.spec;
            let parameters: Vec<_> = spec[def].params.iter().map(|&param| spec[param].name.as_str()).collect();
            fit_parameters(action, &parameters)?;
        }
        Ok(Cue { entry, is_initial, actions, inner })
    }

    fn instances(&mut self, action: &SavedAction) -> Result<Rc<[ActionId]>, String> {
        let is_split = self.by_name.contains_key(&action.name);
        let key = if is_split { action.to_string() } else { action.name.clone() };
        if let Some(known) = self.bound.get(&key) {
            return Ok(known.clone());
        }
        let found: Rc<[_]> = match self.by_name.get(&action.name) {
            Some(all) => {
                let fit = |(_, own): &(_, Action)| {
                    fit_parameters(action, &own.arguments.iter().map(|it| it.0.as_str()).collect::<Vec<_>>())
                };
                all.iter().map(fit).find_or_first(Result::is_ok).transpose()?;
                all.iter().filter(|it| action.allows(&it.1.arguments)).map(|it| it.0).collect()
            }
            None => self.enclosing(&action.name)?,
        };
        self.bound.insert(key, found.clone());
        Ok(found)
    }

    fn definition(&self, name: &str) -> Option<DefId> {
        let spec = self.narrator.spec;
        let &Symbol::Def(def) = spec[spec.root].scope.get(name)? else { return None };
        (spec[spec[def].body].level == Level::Action).then_some(def)
    }

    /// Next is not split below a conjunction, or below an `\E` over a set that changes.
    fn enclosing(&self, name: &str) -> Result<Rc<[ActionId]>, String> {
        let def = self.definition(name);
        let users =
            self.model.actions().iter().positions(|it| def.is_some_and(|def| self.inspector.uses(it.location, def)));
        let found: Rc<[_]> = users.map(|id| ActionId(id as u32)).collect();
        if found.is_empty() {
            return Err(unknown("action", name, &self.by_name.keys().map(String::as_str).collect::<Vec<_>>()));
        }
        Ok(found)
    }
}

fn fit_parameters(action: &SavedAction, parameters: &[&str]) -> Result<(), String> {
    let misfit = || format!("`args` does not fit the action `{}({})`", action.name, parameters.join(", "));
    action.has_shape_of(parameters).then_some(()).ok_or_else(misfit)
}

fn unknown(kind: &str, name: &str, known: &[&str]) -> String {
    let advice = did_you_mean(name, known.iter().copied()).unwrap_or_else(|| format!("it has {}", known.join(", ")));
    format!("the spec has no {kind} `{name}`; {advice}")
}
