//! Explores a spec in the way that the modes ask for.
//!
//! That may take several models, each in a new workspace: when the store of values is reclaimed, and when the symmetry
//! proves false.

mod coverage;
mod dump;
mod growth;
mod keeper;
mod show;
mod ties;

use std::time::Duration;

use primed_eval::inspect::Inspector;
use primed_eval::{self as eval, Model, Workspace};
use primed_report::{Error, Event, ExitStatus, ModeEvent};
use primed_search::{self as search, Coverage, Failure, Fault, Position, Shares, Strategy, Verdict};
use primed_syntax::config::Config;
use primed_syntax::{Diagnostic, Severity};
use primed_value::Value;

use self::growth::Growth;
use self::keeper::Keeper;
use self::show::Show;
use super::conclusion::{self, Closing};
use super::explanation::Explainer;
use super::journal::timestamp;
use super::narrator::Narrator;
use super::vacuity;
use super::watch::{self, Watch};
use crate::{Check, Options};

type Outcome = search::Outcome<Value, eval::Error>;

/// What follows the work of one model.
#[derive(PartialEq, Eq)]
enum Sequel {
    End,
    NewModel,
}

pub fn explore(check: &Check, narrator: &Narrator<'_, '_>) {
    let Some(keeper) = Keeper::new(narrator, check) else { return };
    let mut exploration = Exploration::new(narrator, keeper);
    while exploration.run_new_model() == Sequel::NewModel {}
}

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

/// All that outlives a model.
struct Exploration<'a, 'r> {
    narrator: &'a Narrator<'a, 'r>,
    options: &'a Options,
    config: &'a Config,
    watch: Watch<'a, 'r>,
    next_coverage: Duration,
    /// With earlier models. The initial states are counted by the present one.
    earlier: Earlier,
    growth: Growth,
    held_warnings: Vec<Diagnostic>,
    keeper: Keeper<'a, 'r>,
    has_restarted: bool,
}

#[derive(Default)]
struct Earlier {
    generated: u64,
    behaviours: u64,
    coverage: Coverage,
}

impl<'a, 'r> Exploration<'a, 'r> {
    fn new(narrator: &'a Narrator<'a, 'r>, keeper: Keeper<'a, 'r>) -> Self {
        let Narrator { options, config, .. } = *narrator;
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

    fn is_on_first_model(&self) -> bool {
        !self.has_begun() && !self.keeper.is_between_models()
    }

    fn run_new_model(&mut self) -> Sequel {
        let Some(workspace) = super::workspace(self.narrator) else { return Sequel::End };
        let Some((model, mut inspector)) = self.compile(&workspace) else { return Sequel::End };
        if self.is_on_first_model() && !self.admit(&model, &mut inspector) {
            return Sequel::End;
        }
        let settings = self.settings(&model);
        match Show::new(self, &workspace, &model, &mut inspector).search(&settings) {
            Ok(outcome) if self.has_disproved_symmetry(&outcome) => Sequel::NewModel,
            Ok(outcome) => {
                self.finish(&model, &mut inspector, settings.strategy, outcome);
                Sequel::End
            }
            Err(sequel) => sequel,
        }
    }

    /// Only the first model is heard from.
    fn compile<'s>(&self, workspace: &'s Workspace) -> Option<(Model<'s>, Inspector<'s>)>
    where
        'a: 's,
    {
        let (narrator, journal) = (self.narrator, self.narrator.journal);
        let symmetry = self.config.symmetry.clone().filter(|_| !self.keeper.is_symmetry_false);
        let (config, settings) = (Config { symmetry, ..self.config.clone() }, super::evaluation_settings(self.options));
        self.keeper.prepare(workspace);
        journal.set_muted(!self.is_on_first_model());
        let compiled = journal
            .inputs
            .while_compiling(|| Inspector::compile(workspace, narrator.spec, &config, &settings, narrator));
        journal.set_muted(false);
        let (mut model, inspector) = compiled.inspect_err(|error| narrator.error(error)).ok()?;
        model.limit_caches(Shares::new(self.options.storage.budget(), false).caches / self.options.workers.max(1));
        Some((model, inspector))
    }

    /// Checks the assumptions, and gives advice. Says whether there is to be a search.
    fn admit<'s>(&mut self, model: &Model<'s>, inspector: &mut Inspector<'s>) -> bool {
        let narrator = self.narrator;
        if let Err(assumption) = model.check_assumptions() {
            Explainer { narrator, model, inspector }.assumption(&assumption);
            return false;
        }
        if narrator.journal.is_halted() {
            return false;
        }
        narrator.adviser().contradictions(model.actions()).into_iter().for_each(|warning| narrator.diagnose(warning));
        self.held_warnings = narrator.adviser().incomplete_actions(model.actions());
        true
    }

    /// If so, the next model does without it.
    fn has_disproved_symmetry(&mut self, outcome: &Outcome) -> bool {
        let Verdict::Failed(Failure { fault: Fault::Error { error, .. }, .. }) = &outcome.verdict else { return false };
        if error.diagnostic.code != eval::SYMMETRY_FAILS {
            return false;
        }
        let warning = Diagnostic { severity: Severity::Warning, ..error.diagnostic.clone() };
        self.narrator
            .diagnose(warning.with_help("the search starts again without it; `--as-tlc` keeps it, as TLC does"));
        (self.keeper.is_symmetry_false, self.has_restarted) = (true, true);
        true
    }

    fn finish<'s>(&mut self, model: &Model<'s>, inspector: &mut Inspector<'s>, strategy: Strategy, outcome: Outcome) {
        let (is_incomplete, extent) = (matches!(outcome.verdict, Verdict::Incomplete), vacuity::Extent::of(&outcome));
        if is_incomplete {
            self.growth.warn(self.narrator);
        }
        self.conclude((model, inspector), strategy, outcome);
        if !is_incomplete {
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
        mut outcome: Outcome,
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
