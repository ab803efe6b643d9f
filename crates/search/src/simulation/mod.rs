//! Random behaviours, on all threads.
//!
//! A behaviour depends only on the seed and its number. Threads take bundles of consecutive behaviours, and the bundles
//! are added up in order as far as the first fault, so the outcome is that of one thread.

mod dice;
mod walk;

use std::ops::ControlFlow::{self, Break, Continue};
use std::ops::Range;
use std::time::Duration;

use self::dice::Shuffler;
pub(crate) use self::walk::Walker;
use self::walk::{Course, Finding, Log};
use crate::crew::Crew;
use crate::path::Path;
use crate::{
    Audience, Counts, Coverage, Event, Fault, Interest, Model, Options, Outcome, Schedule, Simulation, Verdict,
};

/// Rounds grow until one takes about this long, or has this many behaviours.
const ROUND_TIME: Duration = Duration::from_millis(20);
const LARGEST_ROUND: u64 = 1 << 16;
const BUNDLES_PER_THREAD: u64 = 16;
/// Threads start once so many states have been generated.
const LEAST_SHARED_STATES: u64 = 2000;

pub(crate) fn simulate<M: Model>(
    model: &M,
    options: &Options,
    simulation: Simulation,
    audience: &mut dyn Audience<M::Word, M::Error>,
) -> Outcome<M::Word, M::Error> {
    let plan = if options.liveness == Schedule::Off { None } else { options.plan(model) };
    let course = Course {
        model,
        options,
        simulation,
        plan: plan.as_ref(),
        shuffler: Shuffler::new(model.action_count()),
        initial: Path::new(model.width()),
        keeps_behaviours: audience.interest() != Interest::Nothing,
    };
    let tally = Tally { audience, counts: Counts::default(), coverage: Coverage::default(), behaviours: 0 };
    let mut simulator = Simulator { course, crew: Crew::new(model, options.threads(model)), tally };
    let verdict = simulator.run().break_value().unwrap_or(Verdict::Complete);
    let Tally { counts, coverage, behaviours, .. } = simulator.tally;
    Outcome { behaviours, ..Outcome::new(verdict, counts, coverage) }
}

type Flow<M> = ControlFlow<Verdict<<M as Model>::Word, <M as Model>::Error>>;

struct Simulator<'m, 'a, M: Model> {
    course: Course<'m, M>,
    crew: Crew<'m, M>,
    tally: Tally<'a, M>,
}

impl<M: Model> Simulator<'_, '_, M> {
    fn run(&mut self) -> Flow<M> {
        let mut log = Log::default();
        self.course.initial = self.course.initial_states(self.crew.lead.walker(), &mut log);
        self.tally.commit(&mut log)?;
        let distinct = self.course.initial.len() as u64;
        self.tally.audience.event(Event::InitialStatesDone { generated: self.tally.counts.generated, distinct });

        let Simulation { first: mut next, count, .. } = self.course.simulation;
        let (end, mut size) = (next.saturating_add(if distinct == 0 { 0 } else { count }), 1);
        while next < end {
            let (round, start) = (next..end.min(next.saturating_add(size)), self.tally.audience.now());
            next = round.end;
            let is_shared = self.tally.counts.generated >= LEAST_SHARED_STATES && self.crew.muster();
            let rest = if is_shared { self.together(round)? } else { round };
            self.alone(rest)?;
            let is_slow = self.tally.audience.now().zip(start).is_some_and(|(now, start)| now - start > ROUND_TIME);
            size = if is_slow { (size / 2).max(self.crew.size() as u64) } else { (2 * size).min(LARGEST_ROUND) };
        }
        Continue(())
    }

    fn alone(&mut self, numbers: Range<u64>) -> Flow<M> {
        let mut log = Log::default();
        for number in numbers {
            let tally = &mut self.tally;
            tally.tell_progress(0).map_break(|()| Verdict::Incomplete)?;
            log.generated_before = tally.counts.generated;
            let heartbeat = &mut |generated| tally.tell_progress(generated);
            let _ = self.course.walk(self.crew.lead.walker(), number, &mut log, heartbeat);
            tally.commit(&mut log)?;
        }
        Continue(())
    }

    /// Gives back the behaviours from the first that must be walked alone: because the model says so, or because it
    /// is so long that the audience must be able to stop it.
    fn together(&mut self, numbers: Range<u64>) -> ControlFlow<Verdict<M::Word, M::Error>, Range<u64>> {
        self.tally.tell_progress(0).map_break(|()| Verdict::Incomplete)?;
        let grain = (numbers.end - numbers.start).div_ceil(BUNDLES_PER_THREAD * self.crew.size() as u64);
        let bundle = |first: u64| (first..numbers.end.min(first.saturating_add(grain)), Log::default());
        let mut bundles: Vec<_> = numbers.clone().step_by(grain as usize).map(bundle).collect();
        let course = &self.course;
        self.crew.share(&mut bundles, |seat, _, (numbers, shared_log)| {
            // Neighbouring logs share cache lines.
            let mut log = Log::default();
            let mut walk = |number| course.walk(seat.walker(), number, &mut log, &mut |_| Break(()));
            let flow = numbers.clone().try_for_each(&mut walk);
            *shared_log = log;
            flow
        });
        for (bundle, mut log) in bundles {
            let is_for_one_thread = match &log.ending {
                Some(Verdict::Failed(failure)) => {
                    matches!(&failure.fault, Fault::Error { error, .. } if course.model.needs_order(error))
                }
                ending => ending.is_some(),
            };
            if is_for_one_thread {
                return Continue(bundle.start..numbers.end);
            }
            self.tally.commit(&mut log)?;
        }
        Continue(numbers.end..numbers.end)
    }
}

/// The sum of the behaviours so far.
struct Tally<'a, M: Model> {
    audience: &'a mut dyn Audience<M::Word, M::Error>,
    counts: Counts,
    coverage: Coverage,
    behaviours: u64,
}

impl<M: Model> Tally<'_, M> {
    /// Leaves the log empty.
    fn commit(&mut self, log: &mut Log<M::Word, M::Error>) -> Flow<M> {
        self.counts.generated = self.counts.generated.saturating_add(std::mem::take(&mut log.generated));
        self.counts.depth = self.counts.depth.max(log.depth);
        self.behaviours += std::mem::take(&mut log.behaviours);
        self.coverage.absorb(&mut log.coverage);
        for finding in log.findings.drain(..) {
            match finding {
                Finding::Violation(failure) => self.audience.violation(failure),
                Finding::Behaviour(number, steps) => {
                    self.audience.behaviour(number, &steps).map_break(|()| Verdict::Incomplete)?
                }
            }
        }
        log.ending.take().map_or(Continue(()), Break)
    }

    /// So many states are generated, but not committed: none between behaviours.
    fn tell_progress(&mut self, pending: u64) -> ControlFlow<()> {
        if pending == 0 {
            self.audience.event(Event::Simulated { behaviours: self.behaviours });
        }
        self.audience.coverage(&self.coverage);
        self.audience.progress(&Counts { generated: self.counts.generated.saturating_add(pending), ..self.counts })
    }
}
