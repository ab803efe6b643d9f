//! Checks temporal properties on the graph that the search explores.
//!
//! A counterexample is a behaviour that satisfies the fairness conditions and the negation of a property. A finite
//! graph that has one has a *lasso*: a path from an initial state into a cycle.
//!
//! 1. [`plan`] splits the negated properties into branches. Of each, the `[]<>` and `<>[]` parts become a
//!    [`condition`] on the [`marks`] that a cycle's edges carry, and only the rest needs a [`tableau`].
//! 2. [`record`] labels each state as it is expanded, and its edges join the [`graph`] in search order.
//! 3. [`check`] looks for [`components`] that meet a branch's condition, in the graph or in its [`product`] with the
//!    tableau, and picks a short [`lasso`]. Meanwhile the [`monitor`] watches for a path that is enough by itself.
//! 4. [`confirm`] replays the lasso and evaluates the original formulas on it.
//!
//! A state that is not yet explored has no edges, so a lasso in a partial graph is a lasso of the whole.

mod alphabet;
mod chart;
mod check;
mod components;
mod condition;
mod confirm;
mod graph;
mod lasso;
mod marks;
mod monitor;
mod normal;
mod numbering;
mod plan;
mod product;
mod record;
mod tableau;
#[cfg(test)]
mod tests;
mod walked;

use std::ops::ControlFlow::Continue;
use std::sync::Arc;

pub(crate) use self::chart::{Chart, SavedChart};
use self::graph::Node;
pub(crate) use self::lasso::Lasso;
use self::monitor::Monitor;

pub(crate) use self::plan::Plan;
pub(crate) use self::record::{Recorder, Rows};
pub(crate) use self::walked::check_path;
use crate::chunk::Chunk;
use crate::crew::Crew;
use crate::replay::Replay;
use crate::storage::Depot;
use crate::trail::{StateId, Trail};
use crate::{Failure, Model};

/// Each check is on a graph so many times the last, so all before the last cost a third as much as it.
const GROWTH_BETWEEN_CHECKS: u64 = 4;

/// A path that refutes a property by itself, and the counts just after the expansion that completed it.
pub(crate) struct Refutation {
    pub lasso: Lasso,
    pub expanded: StateId,
    pub generated: u64,
    pub distinct: u64,
}

pub(crate) struct Liveness<'p> {
    pub plan: &'p Plan<'p>,
    pub chart: Chart,
    monitor: Option<Monitor<'p>>,
}

impl<'p> Liveness<'p> {
    pub fn new(plan: &'p Plan<'p>, first_check: u64, depot: Option<Arc<Depot>>) -> Self {
        Self::resume(plan, Chart::new(plan.alphabet.words(), first_check, depot))
    }

    /// No path in the chart refutes a property by itself.
    pub fn resume(plan: &'p Plan<'p>, chart: Chart) -> Self {
        let mut monitor = plan.finite.as_ref().map(|branch| Monitor::new(&branch.tableau));
        if let Some(monitor) = &mut monitor {
            while monitor.watched() < chart.graph.len() && !monitor.watch_next(&chart.graph) {}
        }
        Self { plan, chart, monitor }
    }

    /// Adds chunks that were just committed, with the help of the crew if given.
    pub fn absorb<M: Model>(&mut self, chunks: &mut [Chunk<M::Word, M::Error>], crew: Option<&mut Crew<M>>) {
        chunks.iter().for_each(|chunk| self.chart.numbering.extend(chunk.new_fingerprints()));
        let resolve = |chunk: &mut Chunk<_, _>| chunk.rows.resolve(&self.chart.numbering, self.plan.alphabet.words());
        if let Some(crew) = crew {
            crew.share(chunks, |_, _, chunk| {
                resolve(chunk);
                Continue(())
            });
        } else {
            chunks.iter_mut().for_each(resolve);
        }
        chunks.iter().for_each(|chunk| chunk.rows.append_to(&mut self.chart.graph));
    }

    /// All states so far are the initial ones.
    pub fn close_initial_states(&mut self) {
        self.chart.graph.initial = self.chart.numbering.len();
    }

    /// Shows the monitor the states of the chunks that were just absorbed, as far as the state `last`. So many states
    /// were `generated` before those chunks.
    pub fn watch<W, E>(&mut self, chunks: &[Chunk<W, E>], mut generated: u64, last: StateId) -> Option<Refutation> {
        let (monitor, branch) = self.monitor.as_mut().zip(self.plan.finite.as_ref())?;
        for chunk in chunks {
            for generated_in_chunk in chunk.rows.generated() {
                if StateId::from(monitor.watched()) >= last {
                    return None;
                }
                if monitor.watch_next(&self.chart.graph) {
                    self.chart.graph.truncate(monitor.watched());
                    return Some(Refutation {
                        lasso: check::finite_lasso(&self.chart.graph, branch),
                        expanded: self.chart.graph.len().into(),
                        generated: generated.saturating_add(generated_in_chunk),
                        distinct: self.chart.graph.known().into(),
                    });
                }
            }
            generated = generated.saturating_add(chunk.generated);
        }
        None
    }

    pub fn is_worth_sharing(&self, least_nodes: usize, threads: usize) -> bool {
        self.chart.graph.len() as usize >= least_nodes && self.chart.has_room_for(threads)
    }

    pub fn is_check_due(&self) -> bool {
        u64::from(self.chart.graph.len()) >= self.chart.next_check
    }

    /// A lasso among the explored states, for the first branch that has one.
    pub fn check<M: Model>(&mut self, crew: Option<&mut Crew<M>>) -> Option<Lasso> {
        self.chart.next_check = u64::from(self.chart.graph.len()) * GROWTH_BETWEEN_CHECKS;
        check::first_lasso(&self.chart.graph, self.plan, crew)
    }

    pub fn has_fair_behaviour(&self) -> bool {
        check::has_fair_behaviour(&self.chart.graph, self.plan)
    }

    pub fn explain<M: Model>(&self, lasso: &Lasso, replay: Replay<M>, trail: &Trail) -> Failure<M::Word, M::Error> {
        confirm::Witness::new(self.plan, replay, trail, self.chart.numbering.fingerprints_from(0)).explain(lasso)
    }
}

fn node_of(state: StateId) -> Node {
    graph::node_at(state as usize - 1)
}
