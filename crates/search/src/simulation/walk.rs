//! One random behaviour.
//!
//! As in TLC, a step tries the actions in a random order until one has a successor within the constraints. All that
//! these actions generate is checked, and one of the last one's successors is taken.

use std::ops::ControlFlow::{self, Break, Continue};

use fastrand::Rng;

use super::dice::{Shuffler, mix};
use crate::checks::{Checks, Fate};
use crate::coverage::Origin;
use crate::liveness::{Plan, check_path};
use crate::path::{Path, Stop};
use crate::seen::Seen;
use crate::{
    Coverage, Failure, Fault, Model, Options, Position, Simulation, Sink, Stage, Step, Successor, Verdict, Worker,
};

const STEPS_PER_HEARTBEAT: u64 = 1 << 14;

/// What all behaviours share.
pub(super) struct Course<'m, M: Model> {
    pub model: &'m M,
    pub options: &'m Options,
    pub simulation: Simulation,
    pub plan: Option<&'m Plan<'m>>,
    pub shuffler: Shuffler,
    /// The distinct initial states within the constraints.
    pub initial: Path<M::Word>,
    pub keeps_behaviours: bool,
}

/// What some consecutive behaviours add to a simulation.
pub(super) struct Log<W, E> {
    /// Known only on one thread, which is where a model can ask for it.
    pub generated_before: u64,
    pub generated: u64,
    pub depth: u32,
    pub behaviours: u64,
    pub coverage: Coverage,
    pub findings: Vec<Finding<W, E>>,
    pub ending: Option<Verdict<W, E>>,
}

pub(super) enum Finding<W, E> {
    Violation(Failure<W, E>),
    Behaviour(u64, Vec<Step<W>>),
}

impl<W, E> Default for Log<W, E> {
    fn default() -> Self {
        let (coverage, findings) = Default::default();
        Self { generated_before: 0, generated: 0, depth: 0, behaviours: 0, coverage, findings, ending: None }
    }
}

impl<W, E> Log<W, E> {
    fn fail(&mut self, failure: Failure<W, E>) -> ControlFlow<()> {
        self.ending.get_or_insert(Verdict::Failed(failure));
        Break(())
    }
}

/// What a thread keeps from one behaviour to the next.
pub(crate) struct Walker<'m, M: Model + 'm> {
    producer: M::Worker<'m>,
    /// Checks each state while the producer is still at work.
    checker: M::Worker<'m>,
    path: Path<M::Word>,
    /// At most one state: the best successor so far.
    chosen: Path<M::Word>,
}

impl<'m, M: Model> Walker<'m, M> {
    pub fn new(model: &'m M) -> Self {
        Self {
            producer: model.worker(),
            checker: model.worker(),
            path: Path::new(model.width()),
            chosen: Path::new(model.width()),
        }
    }
}

impl<'m, M: Model> Course<'m, M> {
    pub fn initial_states(
        &self,
        Walker { producer, checker, path, .. }: &mut Walker<'m, M>,
        log: &mut Log<M::Word, M::Error>,
    ) -> Path<M::Word> {
        let mut states = Path::new(self.model.width());
        let mut seen = Seen::for_workers(1);
        let keep = |stop: Stop<M::Word>| {
            if seen.shard_mut(stop.fingerprint).insert(stop.fingerprint) {
                states.push(stop);
            }
        };
        let mut judge = self.judge(checker, path, log, 0, 0, keep);
        if let Err(error) = producer.initial_states(&mut judge) {
            let _ = log.fail(path.failure(Fault::Error { stage: Stage::InitialStates, error }, None));
        }
        states
    }

    /// Breaks if it leaves an ending in the log. During a long behaviour, `heartbeat` is told how many states the log
    /// has generated, and may stop it.
    pub fn walk(
        &self,
        Walker { producer, checker, path, chosen }: &mut Walker<'m, M>,
        number: u64,
        log: &mut Log<M::Word, M::Error>,
        heartbeat: &mut dyn FnMut(u64) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let mut rng = Rng::with_seed(mix(self.simulation.seed, number));
        log.behaviours += 1;
        path.truncate(0);
        path.push(self.initial.get(rng.u64(..self.initial.len() as u64) as usize));
        for level in 1..=self.simulation.depth {
            if level.is_multiple_of(STEPS_PER_HEARTBEAT) {
                heartbeat(log.generated).map_break(|()| log.ending = Some(Verdict::Incomplete))?;
            }
            // The successor with the lowest ticket wins, so each distinct one is as likely.
            let (draw, mut lowest) = (rng.u64(..), u64::MAX);
            chosen.truncate(0);
            let choose = |stop: Stop<M::Word>| {
                let ticket = mix(draw, stop.fingerprint);
                if ticket <= lowest {
                    lowest = ticket;
                    chosen.truncate(0);
                    chosen.push(stop);
                }
            };
            let from = path.get(path.len() - 1).state;
            let mut judge = self.judge(checker, path, log, number + 1, level, choose);
            producer.stand_at(judge.checks.level, judge.checks.occasion);
            let result = producer.successors_of_first(from, self.shuffler.shuffle(&mut rng), &mut judge);
            match (result, chosen.last()) {
                _ if log.ending.is_some() => return Break(()),
                (Err(error), _) => {
                    return log.fail(path.failure(Fault::Error { stage: Stage::Successors, error }, None));
                }
                (Ok(()), _) if self.model.has_exited() => {
                    log.ending = Some(Verdict::Complete);
                    return Break(());
                }
                (Ok(()), None) if self.options.check_deadlock => return log.fail(path.failure(Fault::Deadlock, None)),
                (Ok(()), None) => break,
                // A trace leaves out stuttering.
                (Ok(()), Some(stop)) if stop.state == from => {}
                (Ok(()), Some(stop)) => path.push(stop),
            }
        }
        log.depth = log.depth.max(path.len() as u32);
        if let Some(failure) = self.plan.and_then(|plan| check_path::<M>(plan, producer, path)) {
            return log.fail(failure);
        }
        if self.keeps_behaviours {
            log.findings.push(Finding::Behaviour(number, path.steps()));
        }
        Continue(())
    }

    #[inline]
    fn judge<'a, K>(
        &self,
        checker: &'a mut M::Worker<'m>,
        path: &'a Path<M::Word>,
        log: &'a mut Log<M::Word, M::Error>,
        behaviour: u64,
        level: u64,
        keep: K,
    ) -> Judge<'a, 'm, M, K> {
        let level = level.min(u64::from(u32::MAX - 1)) as u32;
        let position =
            self.model.has_effects().then(|| Position { level, depth: level, behaviour, ..Position::default() });
        let checks = Checks {
            model: self.model,
            position,
            continues: self.options.continues,
            level,
            occasion: behaviour << 32 | u64::from(level),
        };
        let mut judge = Judge { checks, checker, path, log, origin: Origin::first(level == 0), keep };
        judge.tell_position();
        judge
    }
}

/// Counts and checks the successors of a path's last state, and hands on those within the constraints.
struct Judge<'a, 'm, M: Model, K> {
    checks: Checks<'m, M>,
    checker: &'a mut M::Worker<'m>,
    path: &'a Path<M::Word>,
    log: &'a mut Log<M::Word, M::Error>,
    origin: Origin,
    keep: K,
}

impl<M: Model, K> Judge<'_, '_, M, K> {
    #[inline]
    fn tell_position(&mut self) {
        if let Some(position) = &mut self.checks.position {
            position.generated = self.log.generated_before.saturating_add(self.log.generated);
            self.checks.model.observe(position);
        }
    }

    #[inline]
    fn count(&mut self, count: u64) {
        self.log.generated = self.log.generated.saturating_add(count);
        self.log.coverage.add(self.origin, count, 0);
    }
}

impl<M: Model, K: FnMut(Stop<M::Word>)> Sink<M::Word> for Judge<'_, '_, M, K> {
    #[inline]
    fn accept(&mut self, successor: Successor<'_, M::Word>) -> ControlFlow<()> {
        let Successor { action, state, fingerprint, is_admitted } = successor;
        let (path, from) = (self.path, self.path.last().map(|last| last.state));
        self.origin = Origin::new(action, from.is_none());
        self.count(1);
        let stop = Stop { action: self.origin.action(), fingerprint, state };
        let findings = &mut self.log.findings;
        let tolerate = &mut |fault| findings.push(Finding::Violation(path.failure(fault, Some(stop))));
        // Like a state outside the constraints, each is checked on every arrival: a check may read the level.
        match self.checks.run(self.checker, from, state, Fate::Refused, tolerate) {
            // As in TLC, so that a smoke test may start from states that the properties do not.
            Ok(()) | Err(Fault::Violation { stage: Stage::InitialProperty, .. }) => {}
            Err(fault) => return self.log.fail(path.failure(fault, Some(stop))),
        }
        if is_admitted {
            (self.keep)(stop);
        }
        self.tell_position();
        Continue(())
    }

    #[inline]
    fn repeat(&mut self, count: u64) {
        self.count(count);
    }
}
