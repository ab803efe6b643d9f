//! TLC's search rules, written as plainly as possible: one successor at a time, with whole paths kept in memory.

use std::collections::{HashSet, VecDeque};
use std::ops::ControlFlow::{self, Break, Continue};

use super::graph::{Error, Graph};
use crate::coverage::Origin;
use crate::*;

/// The steps to a state, with their fingerprints.
type Path = Vec<(Step<u32>, u64)>;

struct Naive<'a> {
    graph: &'a Graph,
    events: &'a mut Vec<Event>,
    seen: HashSet<u64>,
    queue: VecDeque<Path>,
    current: Path,
    counts: Counts,
    outdegrees: Vec<u32>,
    coverage: Coverage,
    origin: Origin,
    fault: Option<(Fault<Error>, Option<Vec<u32>>)>,
}

pub fn search(graph: &Graph, check_deadlock: bool, events: &mut Vec<Event>) -> Outcome<u32, Error> {
    let (seen, queue, current, counts, outdegrees, coverage, origin) = Default::default();
    let mut naive = Naive { graph, events, seen, queue, current, counts, outdegrees, coverage, origin, fault: None };
    naive.expand(false);
    if naive.fault.is_none() {
        let Counts { generated, distinct, .. } = naive.counts;
        naive.events.push(Event::InitialStatesDone { generated, distinct });
    }
    while naive.fault.is_none()
        && let Some(path) = naive.queue.pop_front()
    {
        naive.current = path;
        naive.outdegrees.push(0);
        naive.expand(check_deadlock);
    }
    let log = graph.take_log();
    let verdict = naive.fault.take().map_or(Verdict::Complete, |(fault, culprit)| {
        Verdict::Failed(Failure { fault, trace: trace(graph, &naive.current, culprit) })
    });
    *graph.log.lock().unwrap() = log;
    let counts = Counts { queued: naive.queue.len() as u64, ..naive.counts };
    Outcome {
        verdict,
        counts,
        outdegree: statistics(naive.outdegrees),
        coverage: naive.coverage,
        behaviours: 0,
        is_unfair: false,
    }
}

impl Naive<'_> {
    fn observe(&self, levels_down: u32) {
        let Counts { generated, distinct, depth, .. } = self.counts;
        let (level, queued) = (self.current.len() as u32 + levels_down, self.queue.len() as u64);
        self.graph.observe(&Position { level, depth, generated, distinct, queued, behaviour: 0 });
    }

    fn expand(&mut self, check_deadlock: bool) {
        let (mut worker, before) = (self.graph, self.counts.generated);
        self.observe(0);
        let (stage, result) = match self.current.last().cloned() {
            Some((step, _)) => (Stage::Successors, worker.successors(&step.state, self)),
            None => (Stage::InitialStates, worker.initial_states(self)),
        };
        if let Err(error) = result {
            self.fault = Some((Fault::Error { stage, error }, None));
        } else if check_deadlock && self.counts.generated == before {
            self.fault = Some((Fault::Deadlock, None));
        }
    }

    fn check(&mut self, stage: Stage, state: &[u32]) -> ControlFlow<()> {
        self.observe(u32::from(stage != Stage::Step));
        let result = match stage {
            Stage::Step => self.graph.check_step(&self.current.last().unwrap().0.state, state),
            Stage::InitialProperty => self.graph.check_initial(state),
            _ => self.graph.check_state(state),
        };
        let fault = match result {
            Ok(None) => return Continue(()),
            Ok(Some(check)) => Fault::Violation { stage, check },
            Err(error) => Fault::Error { stage, error },
        };
        self.fault = Some((fault, Some(state.to_vec())));
        Break(())
    }
}

impl Sink<u32> for Naive<'_> {
    fn accept(&mut self, successor: Successor<'_, u32>) -> ControlFlow<()> {
        self.origin = Origin::new(successor.action, self.current.is_empty());
        self.repeat(1);
        let is_new = successor.is_admitted && self.seen.insert(successor.fingerprint);
        let is_unseen = is_new || !successor.is_admitted;
        let mut path = None;
        if is_new {
            let action = (!self.current.is_empty()).then_some(successor.action);
            let step = (Step { action, state: successor.state.to_vec() }, successor.fingerprint);
            path = Some([&self.current[..], &[step]].concat());
            self.counts.distinct += 1;
            self.coverage.add(self.origin, 0, 1);
            self.counts.depth = self.current.len() as u32 + 1;
            self.outdegrees.last_mut().into_iter().for_each(|outdegree| *outdegree += 1);
        }
        if self.current.is_empty() {
            self.queue.extend(path);
            if is_unseen {
                self.check(Stage::InitialInvariant, successor.state)?;
                self.check(Stage::InitialProperty, successor.state)?;
            }
        } else {
            if is_unseen {
                self.check(Stage::Invariant, successor.state)?;
            }
            if self.graph.checks_steps {
                self.check(Stage::Step, successor.state)?;
            }
            self.queue.extend(path);
        }
        self.observe(0);
        Continue(())
    }

    fn repeat(&mut self, count: u64) {
        self.coverage.add(self.origin, count, 0);
        for _ in 0..count {
            let generated = self.counts.generated;
            if self.current.is_empty() && generated > 1 && generated.is_power_of_two() {
                self.events.push(Event::InitialProgress { generated });
            }
            self.counts.generated += 1;
        }
        self.counts.depth = self.counts.depth.max(1);
        self.observe(0);
    }
}

/// Everything that a state leads to, up to an error.
fn produced(mut graph: &Graph, from: Option<&Step<u32>>) -> Path {
    struct All(Path, bool);
    impl Sink<u32> for All {
        fn accept(&mut self, successor: Successor<'_, u32>) -> ControlFlow<()> {
            let step = Step { action: self.1.then_some(successor.action), state: successor.state.to_vec() };
            self.0.push((step, successor.fingerprint));
            Continue(())
        }

        fn repeat(&mut self, _count: u64) {}
    }
    let mut all = All(Vec::new(), from.is_some());
    let _ = match from {
        Some(from) => graph.successors(&from.state, &mut all),
        None => graph.initial_states(&mut all),
    };
    all.0
}

fn trace(graph: &Graph, path: &Path, culprit: Option<Vec<u32>>) -> Trace<u32> {
    let replayed = path.iter().try_fold(Vec::new(), |mut steps, (_, fingerprint)| {
        steps.push(produced(graph, steps.last()).into_iter().find(|found| found.1 == *fingerprint)?.0);
        Some(steps)
    });
    let taken: Vec<_> = path.iter().map(|(step, _)| step.clone()).collect();
    let last = taken.last().cloned();
    let mut trace = match replayed {
        Some(steps) if path.len() > 1 => Trace { steps, is_whole: true },
        None if graph.has_effects => {
            Trace { steps: vec![Step { action: None, ..last.clone().unwrap() }], is_whole: false }
        }
        _ => Trace { steps: taken, is_whole: true },
    };
    if let Some(culprit) = culprit {
        trace
            .steps
            .extend(produced(graph, last.as_ref()).into_iter().map(|found| found.0).find(|step| step.state == culprit));
    }
    trace
}

fn statistics(mut samples: Vec<u32>) -> Option<Outdegree> {
    samples.iter_mut().for_each(|sample| *sample = (*sample).min(31));
    samples.sort_unstable();
    Some(Outdegree {
        minimum: *samples.first()?,
        maximum: *samples.last()?,
        mean: (f64::from(samples.iter().sum::<u32>()) / samples.len() as f64).round() as u32,
        percentile_95: samples[(samples.len() as f64 * 0.95) as usize],
    })
}
