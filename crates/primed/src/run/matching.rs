//! Compares states with one that was saved, for both `-loadTrace` and `primed replay`.

use primed_eval::{Model, Worker};
use primed_report::SavedState;
use primed_value::Value;
use rustc_hash::FxHashMap;

use super::typed::Copier;

pub struct Matcher<'a> {
    wanted: &'a SavedState,
    /// The saved variables, each with its position and the outline of its value.
    variables: Vec<(usize, &'a str, u64)>,
    copier: Copier,
    /// The successors of a state share most of their values.
    verdicts: FxHashMap<(usize, Value), bool>,
}

impl<'a> Matcher<'a> {
    pub fn new(model: &'a Model<'_>, wanted: &'a SavedState) -> Self {
        let names = model.variables().iter().enumerate();
        let variables = names.filter_map(|(at, &name)| Some((at, name, wanted.get(name)?.outline())));
        Self { wanted, variables: variables.collect(), copier: Copier::default(), verdicts: FxHashMap::default() }
    }

    pub fn fits(&mut self, reader: &mut Worker<'_, '_>, state: &[Value]) -> bool {
        self.misfits(reader, state).next().is_none()
    }

    /// The positions of the variables whose values are ruled out.
    pub fn misfits(&mut self, reader: &mut Worker<'_, '_>, state: &[Value]) -> impl Iterator<Item = usize> {
        let Self { wanted, variables, copier, verdicts } = self;
        variables.iter().filter_map(move |&(at, name, outline)| {
            let fits = *verdicts.entry((at, state[at])).or_insert_with(|| {
                copier.outline(reader, state[at]) == outline && wanted.allows(name, &copier.value(reader, state[at]))
            });
            (!fits).then_some(at)
        })
    }
}
