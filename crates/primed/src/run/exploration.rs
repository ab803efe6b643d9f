//! Explores a model in the way that the modes ask for, and shows what they ask to see.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::ops::ControlFlow::{self, Break, Continue};
use std::path::Path;
use std::time::Duration;

use primed_eval::inspect::Inspector;
use primed_eval::{self as eval, Model, Workspace};
use primed_report::{DEFAULT_WIDTH, Error, Event, ExitStatus, ModeEvent, State, write_behaviour};
use primed_search::{
    self as search, Arrival, Audience, Counts, Coverage, Failure, Interest, Leg, Model as _, Observer, Outcome,
    Position, Shortage, Step, Strategy, Verdict,
};
use primed_syntax::config::Config;
use primed_syntax::{Diagnostic, Severity};
use primed_value::Value;

use super::conclusion::{self, Closing};
use super::dump::Dumper;
use super::growth::Growth;
use super::journal::timestamp;
use super::keeper::Keeper;
use super::narrator::Narrator;
use super::watch::{self, Watch};
use super::{coverage, replay, vacuity};
use crate::Options;

/// Actions that leave a variable out are reported once the search has generated so many states, or at its end. A search
/// that fails on one sooner then need not report it twice.
const STATES_BEFORE_WARNINGS: u64 = 10_000;

/// The line that says what kind of run this is.
pub fn announcement(options: &Options, cores: usize) -> Event {
    let workers = options.workers;
    match options.modes.strategy {
        Strategy::BreadthFirst => Event::Mode { workers, cores },
        Strategy::DepthFirst | Strategy::Deepening { .. } => Event::OfMode(ModeEvent::DepthFirst),
        Strategy::Simulation(it) => {
            Event::OfMode(ModeEvent::Simulation { seed: it.seed.cast_signed(), workers, cores })
        }
    }
}

/// It outlives a model: a long simulation goes on with a new one whenever the store of values is full.
pub struct Exploration<'a, 'r> {
    narrator: &'a Narrator<'a, 'r>,
    options: &'a Options,
    config: &'a Config,
    watch: Watch<'a, 'r>,
    next_coverage: Duration,
    /// With earlier models. The initial states are counted by the present one.
    earlier: Earlier,
    growth: Growth,
    held_warnings: Vec<Diagnostic>,
    pub keeper: Keeper<'a, 'r>,
    has_restarted: bool,
}

#[derive(Default)]
struct Earlier {
    generated: u64,
    behaviours: u64,
    coverage: Coverage,
}

impl<'a, 'r> Exploration<'a, 'r> {
    pub fn new(
        narrator: &'a Narrator<'a, 'r>,
        options: &'a Options,
        config: &'a Config,
        keeper: Keeper<'a, 'r>,
    ) -> Self {
        let (watch, next_coverage) =
            (Watch::new(narrator.journal, options.progress_interval), options.modes.coverage.unwrap_or_default());
        Self {
            narrator,
            options,
            config,
            watch,
            next_coverage,
            earlier: Earlier::default(),
            growth: Growth::default(),
            held_warnings: Vec::new(),
            keeper,
            has_restarted: false,
        }
    }

    /// Whether the initial states have been announced before.
    fn has_begun(&self) -> bool {
        self.earlier.behaviours > 0 || self.has_restarted
    }

    pub fn is_on_first_model(&self) -> bool {
        !self.has_begun() && !self.keeper.is_between_models()
    }

    /// Continues if it needs a new model in a new workspace.
    pub fn run<'s>(
        &mut self,
        workspace: &Workspace,
        model: &Model<'s>,
        inspector: &mut Inspector<'s>,
    ) -> ControlFlow<()> {
        let settings = self.settings(model);
        if self.is_on_first_model() {
            let adviser = self.narrator.adviser();
            adviser.contradictions(model.actions()).into_iter().for_each(|warning| self.narrator.diagnose(warning));
            self.held_warnings = adviser.incomplete_actions(model.actions());
        }
        let mut show =
            Show { exploration: self, workspace, model, inspector, dumper: None, is_full: false, has_failed: false };
        show.start_dump()?;
        let mut outcome = match &show.exploration.options.replay {
            Some(trace) => {
                let (outcome, obstacle) = replay::search(model, trace, &settings, &mut show);
                let watch = &mut show.exploration.watch;
                watch.interruption = obstacle.or(watch.interruption.take());
                outcome
            }
            None if settings.strategy == Strategy::BreadthFirst => match show.travel(&settings) {
                Continue(outcome) => outcome,
                Break(next) => return next,
            },
            None => search::search_before(model, &settings, &mut show),
        };
        let _ = show.dumper.take().map_or(Continue(()), |dumper| show.dumped(dumper.finish()));
        if show.has_failed && !matches!(outcome.verdict, Verdict::Failed(_)) {
            return Break(());
        }
        if let Verdict::Failed(Failure { fault: search::Fault::Error { error, .. }, .. }) = &outcome.verdict
            && error.diagnostic.code == eval::SYMMETRY_FAILS
        {
            let warning = Diagnostic { severity: Severity::Warning, ..error.diagnostic.clone() };
            self.narrator
                .diagnose(warning.with_help("the search starts again without it; `--as-tlc` keeps it, as TLC does"));
            (self.keeper.is_symmetry_false, self.has_restarted) = (true, true);
            return Continue(());
        }
        if show.is_full {
            self.earlier.generated += outcome.counts.generated - outcome.coverage.initial().generated;
            self.earlier.behaviours += outcome.behaviours;
            self.earlier.coverage.absorb(&mut outcome.coverage);
            return Continue(());
        }
        if matches!(outcome.verdict, Verdict::Incomplete) {
            self.growth.warn(self.narrator);
        }
        let has_verdict = !matches!(outcome.verdict, Verdict::Incomplete);
        let extent = vacuity::Extent::of(&outcome);
        self.conclude((model, inspector), settings.strategy, outcome);
        if has_verdict {
            self.keeper.conclude();
        }
        self.release_warnings();
        if self.narrator.journal.has_passed() {
            if let (Some(view), hidden @ [_, ..]) = (&self.config.view, model.hidden_influences()) {
                let message = format!(
                    "the pass holds only under this VIEW: it hides {}, which can affect what is checked",
                    hidden.join(", ")
                );
                self.narrator.diagnose(Diagnostic::warning("view-hides", view.span, message));
            }
            vacuity::record(self.narrator, model, inspector, extent);
        }
        Break(())
    }

    fn release_warnings(&mut self) {
        for warning in self.held_warnings.drain(..) {
            if !self.narrator.journal.has_diagnosed(|it| (it.code, it.span) == (warning.code, warning.span)) {
                self.narrator.diagnose(warning);
            }
        }
    }

    fn settings(&self, model: &Model<'_>) -> search::Options {
        let (options, journal) = (self.options, self.narrator.journal);
        let mut strategy = options.modes.strategy.for_model(model);
        if strategy != options.modes.strategy && self.is_on_first_model() {
            let message = "the search is breadth first, since it checks temporal properties";
            journal.diagnose(Diagnostic::warning("breadth-first", None, message), self.narrator.sources);
        }
        match &mut strategy {
            Strategy::Simulation(simulation) => {
                simulation.first = simulation.first.saturating_add(self.earlier.behaviours);
                simulation.count -= self.earlier.behaviours;
            }
            _ if self.keeper.is_resuming() => {}
            _ => journal.say(Event::ComputingInitialStates),
        }
        search::Options {
            workers: options.workers,
            check_deadlock: options.check_deadlock && self.config.check_deadlock != Some(false),
            liveness: options.liveness,
            strategy,
            continues: options.modes.continues,
            counts_by_action: options.modes.coverage.is_some(),
        }
    }

    fn conclude<'s>(
        &mut self,
        (model, inspector): (&Model<'s>, &mut Inspector<'s>),
        strategy: Strategy,
        mut outcome: Outcome<Value, eval::Error>,
    ) {
        outcome.counts.generated += self.earlier.generated;
        let counts @ primed_report::Counts { generated, distinct, .. } = watch::counts(&outcome.counts);
        let (mut interruption, at) = (self.watch.interruption.take(), timestamp());
        let mut summary = Vec::from_iter(self.coverage(model, &outcome.coverage));
        match strategy {
            Strategy::BreadthFirst | Strategy::DepthFirst => {
                summary.extend([Event::Progress { counts, rates: None, at }, Event::Totals { counts }]);
            }
            Strategy::Deepening { last_level } => {
                interruption.get_or_insert_with(|| format!("there may be states beyond level {last_level}."));
                let totals = Event::OfMode(ModeEvent::DeepeningTotals { generated, distinct });
                summary.extend([Event::Progress { counts, rates: None, at }, totals]);
            }
            Strategy::Simulation(_) if outcome.behaviours == 0 && matches!(outcome.verdict, Verdict::Complete) => {
                let reason = "No state satisfies the initial predicate and the constraints.".into();
                return self.narrator.journal.fail(Error::Other { reason, status: ExitStatus::SpecEvaluation });
            }
            Strategy::Simulation(simulation) => {
                let (behaviours, seed) = (self.earlier.behaviours + outcome.behaviours, simulation.seed.cast_signed());
                let aril = simulation.first - self.earlier.behaviours;
                let progress = ModeEvent::SimulationProgress { generated, behaviours, at };
                summary.extend([progress, ModeEvent::SimulationTotals { generated, seed, aril }].map(Event::OfMode));
            }
        }
        let behaviour = self.earlier.behaviours + outcome.behaviours;
        let position = Position { behaviour, ..Position::new(counts.depth, outcome.counts) };
        let closing = Closing { summary, interruption, is_simulation: self.is_simulation(), position };
        conclusion::conclude(self.narrator, (model, inspector), outcome, &closing);
    }

    fn coverage(&self, model: &Model<'_>, so_far: &Coverage) -> Option<Event> {
        self.options.modes.coverage.map(|_| coverage::event(self.narrator, model, &self.earlier.coverage, so_far))
    }

    fn is_simulation(&self) -> bool {
        matches!(self.options.modes.strategy, Strategy::Simulation(_))
    }
}

/// Follows the search of one model.
struct Show<'e, 'a, 'r, 's> {
    exploration: &'e mut Exploration<'a, 'r>,
    workspace: &'e Workspace,
    model: &'e Model<'s>,
    inspector: &'e mut Inspector<'s>,
    dumper: Option<Dumper<'e, 's>>,
    is_full: bool,
    /// Whether a file could not be written.
    has_failed: bool,
}

impl Show<'_, '_, '_, '_> {
    /// Runs a breadth-first search through its pauses. Breaks with what [`Exploration::run`] gives, if it has no outcome.
    fn travel(&mut self, settings: &search::Options) -> ControlFlow<ControlFlow<()>, Outcome<Value, eval::Error>> {
        let (workspace, model) = (self.workspace, self.model);
        let Some(mut expedition) = self.exploration.keeper.expedition(workspace, model, settings) else {
            return Break(Break(()));
        };
        self.exploration.watch.start_from(&expedition.counts());
        let (outcome, shortage) = loop {
            let leg;
            (expedition, leg) = expedition.advance(model, model, settings, self);
            let keeper = &mut self.exploration.keeper;
            match leg {
                Leg::Paused => match keeper.use_pause(workspace, model, expedition) {
                    (Some(same), Ok(())) => expedition = same,
                    (Some(stuck), Err(error)) => break (stuck.outcome_so_far(), Some(Shortage::Shelf(error))),
                    (None, _) => return Break(Continue(())),
                },
                Leg::Stopped(outcome, shortage) => {
                    keeper.keep(model, &mut expedition);
                    break (outcome, shortage);
                }
                Leg::Over(outcome, shortage) => break (outcome, shortage),
            }
        };
        let Exploration { keeper, watch, .. } = &mut *self.exploration;
        keeper.await_checkpoint();
        watch.interruption = shortage.map(|shortage| keeper.describe(&shortage)).or(watch.interruption.take());
        Continue(outcome)
    }

    fn start_dump(&mut self) -> ControlFlow<()> {
        let Exploration { narrator, options, config, .. } = *self.exploration;
        let Some(dump) = options.modes.dump.as_ref().filter(|_| !self.exploration.is_simulation()) else {
            return Continue(());
        };
        let mut worker = self.model.worker();
        let actions: Vec<_> = self.model.actions().iter().map(|action| narrator.label(&mut worker, action)).collect();
        let created = Dumper::create(dump, self.model, &actions, config.alias.is_some());
        let result = created.map(|dumper| self.dumper = Some(dumper));
        self.dumped(result)
    }

    fn dumped(&mut self, result: io::Result<()>) -> ControlFlow<()> {
        self.exploration.options.modes.dump.as_ref().map_or(Continue(()), |dump| self.written(&dump.path, result))
    }

    fn written(&mut self, path: &Path, result: io::Result<()>) -> ControlFlow<()> {
        let Err(error) = result else { return Continue(()) };
        let reason = format!("Cannot write {}: {error}.", path.display());
        self.exploration.narrator.journal.fail(Error::Other { reason, status: ExitStatus::Other });
        (self.dumper, self.has_failed) = (None, true);
        Break(())
    }

    fn write_behaviour(&self, path: &Path, steps: &[Step<Value>]) -> io::Result<()> {
        let (model, mut worker) = (self.model, self.model.worker());
        let describe = |step: &Step<Value>| {
            let action = step.action.map(|action| model.action(action)).or(model.initial_label())?;
            let texts = step.state.iter().map(|&value| worker.text(value));
            let state: State = model.variables().iter().copied().zip(texts).collect();
            Some((self.exploration.narrator.label(&mut worker, action), state))
        };
        let steps: Vec<_> = steps.iter().filter_map(describe).collect();
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        let mut out = BufWriter::new(File::create(path)?);
        write_behaviour(&mut out, &path.file_name().unwrap_or_default().to_string_lossy(), &steps, DEFAULT_WIDTH)?;
        out.flush()
    }
}

impl Observer for Show<'_, '_, '_, '_> {
    fn event(&mut self, event: search::Event) {
        let exploration = &mut *self.exploration;
        match event {
            search::Event::Simulated { behaviours } => {
                // Registers and the like would not survive a change of model.
                self.is_full = behaviours > 0
                    && !self.model.has_effects()
                    && self.workspace.bytes_used()
                        > exploration.options.modes.simulation_store.min(exploration.options.storage.budget() / 3);
                let behaviours = exploration.earlier.behaviours + behaviours;
                exploration.watch.event(search::Event::Simulated { behaviours });
            }
            _ if exploration.has_begun() => {}
            search::Event::InitialStatesDone { generated, distinct } if exploration.is_simulation() => {
                exploration.watch.event(search::Event::InitialProgress { generated });
                exploration.watch.event(search::Event::InitialStatesDone { generated: distinct, distinct });
            }
            _ => exploration.watch.event(event),
        }
    }

    fn progress(&mut self, counts: &Counts) -> ControlFlow<()> {
        if self.is_full {
            return Break(());
        }
        if !self.exploration.held_warnings.is_empty() && counts.generated >= STATES_BEFORE_WARNINGS {
            self.exploration.release_warnings();
        }
        let Exploration { watch, keeper, earlier, .. } = &mut *self.exploration;
        let flow = watch.progress(&Counts { generated: counts.generated.saturating_add(earlier.generated), ..*counts });
        keeper.tick(watch.time);
        flow
    }

    fn now(&self) -> Option<Duration> {
        self.exploration.watch.now()
    }
}

impl Audience<Value, eval::Error> for Show<'_, '_, '_, '_> {
    fn interest(&self) -> Interest {
        let modes = &self.exploration.options.modes;
        match &modes.dump {
            _ if self.exploration.is_simulation() => {
                modes.behaviour_files.as_ref().map_or(Interest::Nothing, |_| Interest::States)
            }
            _ if self.exploration.narrator.journal.follows_transitions() => Interest::Steps,
            Some(dump) => dump.dot.map_or(Interest::States, |_| Interest::Steps),
            None => Interest::Nothing,
        }
    }

    fn arrival(&mut self, arrival: Arrival<'_, Value>) -> ControlFlow<()> {
        let transition = crate::Transition {
            from: arrival.from.map(|(number, _)| number),
            action: arrival.from.and_then(|(_, action)| self.model.action(action).name.as_deref()),
            fingerprint: arrival.fingerprint,
            is_new: arrival.welcome == search::Welcome::New,
        };
        let Exploration { narrator, watch, .. } = &mut *self.exploration;
        narrator.journal.transition(transition).map_break(|reason| watch.interruption = Some(reason))?;
        let result = self.dumper.as_mut().map_or(Ok(()), |dumper| dumper.add(arrival));
        self.dumped(result)
    }

    fn behaviour(&mut self, number: u64, steps: &[Step<Value>]) -> ControlFlow<()> {
        let Some(prefix) = &self.exploration.options.modes.behaviour_files else { return Continue(()) };
        // TLC's name has the number of the worker, and then the behaviour's.
        let mut path = prefix.clone().into_os_string();
        path.push(format!("_0_{number}"));
        let result = self.write_behaviour(path.as_ref(), steps);
        self.written(path.as_ref(), result)
    }

    fn violation(&mut self, failure: Failure<Value, eval::Error>) {
        let Exploration { narrator, options, .. } = *self.exploration;
        let closing = Closing {
            summary: Vec::new(),
            interruption: None,
            is_simulation: self.exploration.is_simulation(),
            position: Position::default(),
        };
        conclusion::tell(narrator, (self.model, self.inspector), failure, &closing);
        narrator.journal.go_on(options.as_tlc);
    }

    fn wants_pause(&self) -> bool {
        self.exploration.keeper.wants_pause(self.workspace)
    }

    fn wants_sample(&self, counts: &Counts) -> bool {
        self.exploration.growth.is_due(counts.distinct)
    }

    fn sample(&mut self, counts: &Counts, states: &[&[Value]]) {
        self.exploration.growth.sample(self.exploration.narrator, self.model, counts.distinct, states);
    }

    fn coverage(&mut self, so_far: &Coverage) {
        let exploration = &mut *self.exploration;
        let Some(period) = exploration.options.modes.coverage.filter(|period| !period.is_zero()) else { return };
        let (journal, now) = (exploration.narrator.journal, exploration.narrator.journal.elapsed());
        if now >= exploration.next_coverage {
            exploration.next_coverage = now + period;
            exploration.coverage(self.model, so_far).into_iter().for_each(|event| journal.say(event));
        }
    }
}
