//! Names and places the parts of a model, for a spec that asks about them.

use primed_resolve::{DefId, Symbol};
use primed_syntax::config::{Config, Name};

use super::builder::Builder;
use super::formulas::{Check, Formulas, Part};
use super::{ActionLabel, CheckName};
use crate::natives::reflection::{Landmark, Landmarks};

type Groups = Vec<(&'static str, Vec<Landmark>)>;

impl<'s> Builder<'s> {
    pub(super) fn landmark_groups(&self, config: &Config, formulas: &Formulas<'s>) -> Groups {
        let spec = self.spec;
        let at =
            |name: Option<&String>, span| Landmark { name: name.cloned(), span: Some(span), arguments: Vec::new() };
        let name_of = |def: Option<DefId>| def.map(|def| &spec[def].name);
        let parts = |parts: &[Part<'s>]| parts.iter().map(|it| at(name_of(it.def), spec[it.term.expr].span)).collect();
        let check = |Check { name, part }: &Check<'s>| {
            let name = if let CheckName::Name(name) = name { Some(name) } else { name_of(part.def) };
            at(name, spec[part.term.expr].span)
        };
        let definition = |name: &Name| match spec[spec.root].scope.get(&name.text)? {
            &Symbol::Def(def) => Some(at(Some(&name.text), spec[def].span)),
            _ => None,
        };
        vec![
            ("inits", parts(&formulas.initial)),
            ("temporals", parts(&formulas.fairness)),
            ("invariants", formulas.invariants.iter().map(check).collect()),
            ("impliedinits", formulas.initial_properties.iter().map(check).collect()),
            ("impliedactions", formulas.action_properties.iter().map(check).collect()),
            ("impliedtemporals", formulas.temporal_properties.iter().map(check).collect()),
            ("variables", spec.variables.iter().map(|&it| at(Some(&spec[it].name), spec[it].span)).collect()),
            ("constraints", config.constraints.iter().filter_map(definition).collect()),
            ("actionconstraints", config.action_constraints.iter().filter_map(definition).collect()),
        ]
    }

    pub(super) fn publish_landmarks(&self, groups: Groups, labels: &[ActionLabel]) {
        let (spec, machine) = (self.spec, &self.lowerer.machine);
        let action = |label: &ActionLabel| Landmark {
            name: label.name.clone(),
            span: Some(spec[label.location].span),
            arguments: label.arguments.clone(),
        };
        let names = spec.variables.iter().filter_map(|&decl| machine.heap.store().string(&spec[decl].name).ok());
        let landmarks = Landmarks { variables: names.collect(), actions: labels.iter().map(action).collect(), groups };
        machine.runtime.landmarks.get_or_init(|| landmarks);
    }
}
