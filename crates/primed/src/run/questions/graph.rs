//! The state graph, as an audience of the search sees it, with the states that satisfy a goal.

use std::ops::ControlFlow::{self, Break, Continue};
use std::time::Duration;

use primed_eval::{self as eval, Worker};
use primed_search::{
    self as search, ActionId, Arrival, Audience, Counts, Interest, Observer, Step, Welcome, Worker as _,
};
use primed_value::Value;
use rustc_hash::FxHashMap;

use crate::run::watch::Watch;

/// States are numbered from 0, in the order of a breadth-first search.
#[derive(Default)]
pub struct Graph {
    width: usize,
    words: Vec<Value>,
    parents: Vec<Option<(u32, ActionId)>>,
    /// Each step's target, then its source.
    steps: Vec<(u32, u32)>,
    /// The states that satisfy the goal, or have a successor outside the constraints that does.
    pub goals: Vec<u32>,
    /// The states with a successor that was not explored.
    pub edge: Vec<u32>,
}

impl Graph {
    /// The first state from which none of `targets` can be reached.
    pub fn first_cut_off_from(&self, targets: impl Iterator<Item = u32>) -> Option<u32> {
        let (mut reaches, mut pending) = (vec![false; self.parents.len()], Vec::from_iter(targets));
        pending.iter().for_each(|&target| reaches[target as usize] = true);
        while let Some(state) = pending.pop() {
            let arrivals = &self.steps[self.steps.partition_point(|step| step.0 < state)..];
            let sources = arrivals.iter().take_while(|step| step.0 == state).map(|step| step.1);
            pending.extend(sources.filter(|&source| !std::mem::replace(&mut reaches[source as usize], true)));
        }
        reaches.iter().position(|reaches| !reaches).map(|state| state as u32)
    }

    /// A shortest one.
    pub fn trace_to(&self, state: u32) -> Vec<Step<Value>> {
        let path = std::iter::successors(Some(state as usize), |&state| Some(self.parents[state]?.0 as usize));
        let step = |state: usize| Step {
            action: self.parents[state].map(|parent| parent.1),
            state: self.words[state * self.width..][..self.width].to_vec(),
        };
        let mut steps: Vec<_> = path.map(step).collect();
        steps.reverse();
        steps
    }
}

pub struct Surveyor<'a, 'r, 's> {
    graph: Graph,
    numbers: FxHashMap<u64, u32>,
    /// Its one invariant is the goal.
    judge: Worker<'a, 's>,
    most_states: u32,
    expanding: u32,
    pub watch: Watch<'a, 'r>,
    /// With the trace to the state in which the goal cannot be evaluated.
    pub error: Option<(Vec<Step<Value>>, eval::Error)>,
}

impl<'a, 'r, 's> Surveyor<'a, 'r, 's> {
    pub fn new(judge: Worker<'a, 's>, watch: Watch<'a, 'r>, most_states: u32) -> Self {
        let (graph, numbers) = Default::default();
        Self { graph, numbers, judge, most_states, expanding: 0, watch, error: None }
    }

    pub fn is_full(&self) -> bool {
        self.graph.parents.len() >= self.most_states as usize
    }

    pub fn finish(mut self) -> Graph {
        if self.is_full() {
            self.graph.edge.extend(self.expanding..self.most_states);
        }
        self.graph.steps.sort_unstable();
        self.graph
    }

    fn is_goal(&mut self, from: Option<(u32, ActionId)>, state: &[Value]) -> ControlFlow<(), bool> {
        match self.judge.check_state(state) {
            Ok(violated) => Continue(violated.is_none()),
            Err(error) => {
                let mut steps = from.map_or(Vec::new(), |from| self.graph.trace_to(from.0));
                steps.push(Step { action: from.map(|from| from.1), state: state.to_vec() });
                self.error = Some((steps, error));
                Break(())
            }
        }
    }
}

impl Observer for Surveyor<'_, '_, '_> {
    fn event(&mut self, _event: search::Event) {}

    fn progress(&mut self, counts: &Counts) -> ControlFlow<()> {
        self.watch.progress(counts)
    }

    fn now(&self) -> Option<Duration> {
        self.watch.now()
    }
}

impl Audience<Value, eval::Error> for Surveyor<'_, '_, '_> {
    fn interest(&self) -> Interest {
        Interest::Steps
    }

    fn arrival(&mut self, Arrival { from, state, fingerprint, welcome }: Arrival<'_, Value>) -> ControlFlow<()> {
        if self.is_full() || self.error.is_some() {
            return Break(());
        }
        let from = from.map(|(number, action)| (number as u32 - 1, action));
        self.expanding = from.map_or(0, |from| from.0);
        match (welcome, from) {
            (Welcome::New, _) => {
                let number = self.graph.parents.len() as u32;
                if self.is_goal(from, state)? {
                    self.graph.goals.push(number);
                }
                self.numbers.insert(fingerprint, number);
                self.graph.width = state.len();
                self.graph.words.extend_from_slice(state);
                self.graph.parents.push(from);
                self.graph.steps.extend(from.map(|from| (number, from.0)));
            }
            (Welcome::Seen, Some((source, _))) => match self.numbers.get(&fingerprint) {
                Some(&target) => self.graph.steps.push((target, source)),
                None => self.graph.edge.push(source),
            },
            (Welcome::Refused, Some((source, _))) => {
                if self.is_goal(from, state)? {
                    self.graph.goals.push(source);
                }
                self.graph.edge.push(source);
            }
            (_, None) => {}
        }
        Continue(())
    }
}
