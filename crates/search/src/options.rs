//! The kinds of search, and the way into each.

use crate::audience::Onlooker;
use crate::liveness::Plan;
use crate::{Audience, Model, Observer, Outcome, Schedule, breadth_first, depth_first, simulation};

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// The most threads to use, counting the calling one.
    pub workers: usize,
    pub check_deadlock: bool,
    pub liveness: Schedule,
    pub strategy: Strategy,
    /// Hands violations of invariants and action properties to the audience, and goes on. The verdict ignores them.
    pub continues: bool,
    /// Without it, a breadth-first search leaves the generated states out of its [`Coverage`](crate::Coverage), and is a
    /// few percent faster where successors are cheapest.
    pub counts_by_action: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Strategy {
    #[default]
    BreadthFirst,
    /// Expands the newest state first, on one thread.
    DepthFirst,
    /// Depth first to level 2, then to level 3, and so on. Incomplete if the last level still has new states.
    Deepening {
        last_level: u32,
    },
    Simulation(Simulation),
}

/// Random behaviours, each of which depends only on the seed and its number. The model's fingerprints must tell all
/// states apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Simulation {
    pub seed: u64,
    /// The number of the first behaviour.
    pub first: u64,
    /// How many behaviours to try.
    pub count: u64,
    /// The most steps in a behaviour.
    pub depth: u64,
}

impl Strategy {
    /// Only breadth-first search records the graph, so it stands in for a depth-first one that would need it.
    pub fn for_model(self, model: &impl Model) -> Self {
        match self {
            Self::DepthFirst | Self::Deepening { .. } if model.temporal().is_some() => Self::BreadthFirst,
            _ => self,
        }
    }
}

/// Explores the model, up to its first fault.
///
/// The calling thread does its share of evaluation: see [`STACK_BYTES`](crate::STACK_BYTES).
///
/// # Panics
/// If a worker does, on any thread.
pub fn search<M: Model>(model: &M, options: &Options, observer: &mut dyn Observer) -> Outcome<M::Word, M::Error> {
    search_before(model, options, &mut Onlooker(observer))
}

/// [`search`], before an audience.
pub fn search_before<M: Model>(
    model: &M,
    options: &Options,
    audience: &mut dyn Audience<M::Word, M::Error>,
) -> Outcome<M::Word, M::Error> {
    match options.strategy.for_model(model) {
        Strategy::BreadthFirst => breadth_first::search(model, options, audience),
        Strategy::DepthFirst => depth_first::search(model, options, None, audience),
        Strategy::Deepening { last_level } => depth_first::search(model, options, Some(last_level), audience),
        Strategy::Simulation(plan) => simulation::simulate(model, options, plan, audience),
    }
}

impl Options {
    /// Whether a breadth-first search records the graph.
    pub fn keeps_graph(&self, model: &impl Model) -> bool {
        self.plan(model).is_some()
    }

    pub(crate) fn plan<'m>(&self, model: &'m impl Model) -> Option<Plan<'m>> {
        model.temporal().and_then(|temporal| Plan::new(temporal, self.liveness))
    }
    pub(crate) fn threads(&self, model: &impl Model) -> usize {
        if model.has_effects() { 1 } else { self.workers.clamp(1, rayon::max_num_threads()) }
    }
}
