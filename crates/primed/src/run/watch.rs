//! Follows the search with a clock.

use std::ops::ControlFlow;
use std::time::Duration;

use primed_report::{Counts, Event, ModeEvent, Rates};
use primed_search::{self as search, Observer};

use super::journal::{Journal, timestamp};

const TICK: Duration = Duration::from_millis(50);
/// TLC's first progress line comes after this long.
const FIRST_PROGRESS: Duration = Duration::from_secs(3);
const MINUTE: Duration = Duration::from_secs(60);

pub struct Watch<'j, 'r> {
    journal: &'j Journal<'r>,
    next_tick: Duration,
    next_line: Duration,
    interval: Duration,
    last_line: (Duration, Counts),
    /// How many are finished, in a simulation.
    behaviours: Option<u64>,
    /// At the last call for progress.
    pub time: Duration,
    /// Why the reporter stopped the search.
    pub interruption: Option<String>,
}

impl<'j, 'r> Watch<'j, 'r> {
    pub fn new(journal: &'j Journal<'r>, interval: Duration) -> Self {
        Self {
            journal,
            next_tick: TICK,
            next_line: FIRST_PROGRESS.min(interval),
            interval,
            last_line: Default::default(),
            behaviours: None,
            time: Duration::ZERO,
            interruption: None,
        }
    }

    /// Rates leave out what was found before the run began.
    pub fn start_from(&mut self, so_far: &search::Counts) {
        if self.time.is_zero() {
            self.last_line.1 = counts(so_far);
        }
    }

    fn say_progress(&mut self, now: Duration, counts: Counts) {
        let (then, before) = std::mem::replace(&mut self.last_line, (now, counts));
        let rate = |count: u64| (count as f64 * MINUTE.div_duration_f64(now - then)) as u64;
        let rates = Rates {
            generated: rate(counts.generated - before.generated),
            distinct: rate(counts.distinct - before.distinct),
        };
        let (generated, at) = (counts.generated, timestamp());
        self.journal.say(match self.behaviours {
            Some(behaviours) => Event::OfMode(ModeEvent::SimulationProgress { generated, behaviours, at }),
            None => Event::Progress { counts, rates: Some(rates), at },
        });
        self.next_line = now.saturating_add(self.interval);
    }
}

pub fn counts(&search::Counts { generated, distinct, queued, depth }: &search::Counts) -> Counts {
    Counts { generated, distinct, queued, depth }
}

impl Observer for Watch<'_, '_> {
    fn event(&mut self, event: search::Event) {
        self.journal.say(match event {
            search::Event::InitialProgress { generated } => Event::InitialProgress { generated },
            search::Event::InitialStatesDone { generated, distinct } => {
                Event::InitialStatesDone { generated, distinct, at: timestamp() }
            }
            search::Event::TemporalCheckStarted { is_final, counts } => {
                Event::TemporalCheckStarted { is_final, states: counts.distinct, at: timestamp() }
            }
            search::Event::LevelStarted { level, counts: search::Counts { generated, distinct, .. } } => {
                Event::OfMode(ModeEvent::LevelStarted { level, generated, distinct })
            }
            search::Event::Simulated { behaviours } => return self.behaviours = Some(behaviours),
            search::Event::TemporalCheckDone => Event::TemporalCheckDone { at: timestamp() },
        });
    }

    fn progress(&mut self, so_far: &search::Counts) -> ControlFlow<()> {
        let now = self.journal.elapsed();
        self.time = now;
        if now < self.next_tick {
            return ControlFlow::Continue(());
        }
        self.next_tick = now + TICK;
        if now >= self.next_line {
            self.say_progress(now, counts(so_far));
        }
        self.journal.progress(&counts(so_far)).map_break(|reason| self.interruption = Some(reason))
    }

    fn now(&self) -> Option<Duration> {
        Some(self.journal.elapsed())
    }
}
