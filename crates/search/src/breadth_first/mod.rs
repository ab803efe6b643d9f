//! The search loop: level by level and batch by batch, to a verdict or a pause.

mod batch;
mod expedition;
mod upkeep;
mod window;

use std::ops::ControlFlow::{self, Break, Continue};

use self::expedition::Findings;
pub use self::expedition::{Expedition, Leg, Snapshot};
use crate::chunk::Chunk;
use crate::crew::Crew;
use crate::ledger::Scene;
use crate::liveness::{Lasso, Liveness};
use crate::pace::{Pace, Throttle, Tuning};
use crate::queue::{Parents, Queue};
use crate::replay::Replay;
use crate::trail::StateId;
use crate::{Audience, Event, Failure, Interest, Model, Options, Outcome, Packer, Schedule, Shortage, Verdict};

/// In memory, and without a pause.
pub(crate) fn search<M: Model>(
    model: &M,
    options: &Options,
    audience: &mut dyn Audience<M::Word, M::Error>,
) -> Outcome<M::Word, M::Error> {
    Expedition::in_memory(model, options).finish(model, options, audience)
}

/// How far a search that broke can be taken up again.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Cut {
    /// It can simply go on.
    Pause,
    /// The ledger is whole, but the seen set may be ahead of it.
    Stop,
    /// It cannot.
    Final,
}

type Progress<M> = (Expedition<<M as Model>::Word>, Leg<<M as Model>::Word, <M as Model>::Error>);

/// Its methods break when the search is over: at a fault, which is left in `scene` or `lasso`, at a `shortage`,
/// or at the audience's wish.
struct Search<'m, 'o, M: Model> {
    model: &'m M,
    audience: &'o mut dyn Audience<M::Word, M::Error>,
    interest: Interest,
    continues: bool,
    counts_by_action: bool,
    has_effects: bool,
    check_deadlock: bool,
    tuning: Tuning,
    pace: Pace,
    throttle: Throttle,
    crew: Crew<'m, M>,
    findings: Findings<M::Word>,
    packer: Option<&'m dyn Packer<M::Word>>,
    /// How many states will have been generated when memory is next looked at.
    next_upkeep: u64,
    cut: Cut,
    shortage: Option<Shortage>,
    /// The first `filled` await review. The rest are kept for their memory.
    chunks: Vec<Chunk<M::Word, M::Error>>,
    filled: usize,
    /// The next count of initial states to announce.
    next_milestone: u64,
    scene: Option<Scene<M::Word, M::Error>>,
    schedule: Schedule,
    liveness: Option<Liveness<'o>>,
    /// If there is a scene too, it came later in search order.
    lasso: Option<Lasso>,
}

impl<M: Model> Search<'_, '_, M> {
    fn run(
        model: &M,
        packer: Option<&dyn Packer<M::Word>>,
        options: &Options,
        Expedition { mut findings, mut queue, tuning }: Expedition<M::Word>,
        audience: &mut dyn Audience<M::Word, M::Error>,
    ) -> Progress<M> {
        let plan = options.plan(model);
        let liveness = plan.as_ref().map(|plan| match findings.chart.take() {
            Some(chart) => Liveness::resume(plan, chart),
            None => Liveness::new(plan, tuning.first_temporal_check, findings.depot.clone()),
        });
        let mut search = Search {
            model,
            interest: audience.interest(),
            continues: options.continues,
            counts_by_action: options.counts_by_action,
            audience,
            has_effects: model.has_effects(),
            check_deadlock: options.check_deadlock,
            tuning,
            pace: Pace::default(),
            throttle: Throttle::new(findings.depot.as_ref().map_or(usize::MAX, |depot| depot.shares.batch)),
            crew: Crew::new(model, options.threads(model)),
            next_upkeep: if findings.depot.is_some() { 0 } else { u64::MAX },
            findings,
            packer,
            cut: Cut::Final,
            shortage: None,
            chunks: Vec::new(),
            filled: 0,
            next_milestone: 2,
            scene: None,
            schedule: options.liveness,
            liveness,
            lasso: None,
        };
        let is_complete = search.explore(&mut queue).is_continue();
        let leg = match search.cut {
            Cut::Pause => Leg::Paused,
            Cut::Stop => Leg::Stopped(search.conclude(false), search.shortage.take()),
            Cut::Final => Leg::Over(search.conclude(is_complete), search.shortage.take()),
        };
        let findings = Findings { chart: search.liveness.map(|liveness| liveness.chart), ..search.findings };
        (Expedition { findings, queue, tuning }, leg)
    }

    fn explore(&mut self, queue: &mut Queue<M::Word>) -> ControlFlow<()> {
        if !self.findings.has_initial_states {
            self.explore_initial_states()?;
        }
        while self.findings.ledger.counts().queued > 0 && !self.model.has_exited() {
            self.keep_up()?;
            self.report_progress()?;
            if let Some(liveness) = &self.liveness {
                if liveness.chart.is_too_large() {
                    (self.cut, self.shortage) = (Cut::Stop, Some(Shortage::Memory));
                    return Break(());
                }
                if self.schedule == Schedule::Periodic
                    && self.findings.ledger.is_between_batches()
                    && liveness.is_check_due()
                {
                    self.check_temporal(false)?;
                }
            }
            if queue.len() == 0 {
                self.descend(queue)?;
            }
            if !self.explore_window(queue)? {
                self.explore_batch(queue)?;
            }
            // After a batch, so that every leg gets on.
            if self.packer.is_some() && self.audience.wants_pause() && !self.model.has_exited() {
                self.cut = Cut::Pause;
                return Break(());
            }
        }
        if self.schedule == Schedule::Off { Continue(()) } else { self.check_temporal(true) }
    }

    fn explore_initial_states(&mut self) -> ControlFlow<()> {
        let root = [Parents::root()];
        self.expand_alone(&root)?;
        self.finish_initial_batch(&root)?;
        let counts = self.findings.ledger.counts();
        self.audience.event(Event::InitialStatesDone { generated: counts.generated, distinct: counts.distinct });
        self.liveness.iter_mut().for_each(Liveness::close_initial_states);
        self.findings.has_initial_states = true;
        Continue(())
    }

    /// The ledger must stand between two batches.
    fn report_progress(&mut self) -> ControlFlow<()> {
        self.audience.coverage(&self.findings.ledger.coverage);
        self.audience.progress(&self.findings.ledger.counts()).map_break(|()| self.cut = Cut::Stop)
    }

    fn descend(&mut self, queue: &mut Queue<M::Word>) -> ControlFlow<()> {
        self.findings.ledger.descend(queue);
        let counts = self.findings.ledger.counts();
        if self.audience.wants_sample(&counts) {
            self.load(queue, 1)?;
            self.audience.sample(&counts, &queue.sample());
        }
        Continue(())
    }

    /// Takes a finished batch off the queue, before which so many states were `expanded`.
    fn consume(&mut self, queue: &mut Queue<M::Word>, expanded: StateId, size: usize) {
        self.findings.ledger.expanded = expanded + size as u64;
        queue.consume(size, self.findings.depot.as_deref());
    }

    fn check_temporal(&mut self, is_final: bool) -> ControlFlow<()> {
        let Some(liveness) = &mut self.liveness else { return Continue(()) };
        self.audience.event(Event::TemporalCheckStarted { is_final, counts: self.findings.ledger.counts() });
        let is_shared = liveness.is_worth_sharing(self.tuning.wide_batch, self.crew.size()) && self.crew.muster();
        self.lasso = liveness.check(is_shared.then_some(&mut self.crew));
        self.audience.event(Event::TemporalCheckDone);
        if self.lasso.is_some() { Break(()) } else { Continue(()) }
    }

    fn conclude(&mut self, is_complete: bool) -> Outcome<M::Word, M::Error> {
        let mut verdict = match self.failure() {
            Some(failure) => Verdict::Failed(failure),
            None if is_complete => Verdict::Complete,
            None => Verdict::Incomplete,
        };
        let is_unfair = matches!(verdict, Verdict::Complete)
            && self.schedule != Schedule::Off
            && self.liveness.as_ref().is_some_and(|liveness| !liveness.has_fair_behaviour());

        // What was read from a shelf that failed proves nothing.
        let reads = self.findings.depot.as_ref().map_or(Ok(()), |depot| depot.take_failure());
        if self.attempt(reads).is_break() {
            verdict = Verdict::Incomplete;
        }

        let ledger = &self.findings.ledger;
        let is_rewound = self.lasso.as_ref().is_some_and(|lasso| lasso.is_finite);
        let outdegree = if is_rewound { None } else { ledger.outdegree() };
        Outcome { outdegree, is_unfair, ..Outcome::new(verdict, ledger.counts(), ledger.coverage.clone()) }
    }

    /// The fault that ended the search, with its trace replayed.
    fn failure(&mut self) -> Option<Failure<M::Word, M::Error>> {
        let (worker, ledger) = (&mut self.crew.lead.kit().worker, &self.findings.ledger);
        let replay = Replay { model: self.model, worker, position: ledger.position() };
        match (&self.liveness, &self.lasso) {
            (Some(liveness), Some(lasso)) => Some(liveness.explain(lasso, replay, &ledger.trail)),
            _ => self.scene.take().map(|scene| replay.explain(scene, &ledger.trail)),
        }
    }
}
