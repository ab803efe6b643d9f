//! Compares states with one that was saved, for both `-loadTrace` and `primed replay`.

use primed_eval::{Model, Worker};
use primed_report::SavedState;
use primed_value::Value;
use rustc_hash::FxHashMap;

use super::typed;

pub struct Matcher<'a> {
    wanted: &'a SavedState,
    /// The saved variables, each with its position.
    variables: Vec<(usize, &'a str)>,
    /// The successors of a state share most of their values.
    verdicts: FxHashMap<(usize, Value), bool>,
}

impl<'a> Matcher<'a> {
    pub fn new(model: &'a Model<'_>, wanted: &'a SavedState) -> Self {
        let variables = model.variables().iter().copied().enumerate().filter(|it| wanted.get(it.1).is_some());
        Self { wanted, variables: variables.collect(), verdicts: FxHashMap::default() }
    }

    pub fn fits(&mut self, reader: &mut Worker<'_, '_>, state: &[Value]) -> bool {
        self.misfits(reader, state).next().is_none()
    }

    /// The positions of the variables whose values are ruled out.
    pub fn misfits(&mut self, reader: &mut Worker<'_, '_>, state: &[Value]) -> impl Iterator<Item = usize> {
        let Self { wanted, variables, verdicts } = self;
        variables.iter().filter_map(move |&(at, name)| {
            let verdict = verdicts.entry((at, state[at]));
            (!*verdict.or_insert_with(|| wanted.allows(name, &typed::value(reader, state[at])))).then_some(at)
        })
    }
}
