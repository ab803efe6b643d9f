//! Runs the search of one model, and shows of it what the modes ask to see.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::ops::ControlFlow::{self, Break, Continue};
use std::path::Path;
use std::time::Duration;

use primed_eval::inspect::Inspector;
use primed_eval::{self as eval, Model, Workspace};
use primed_report::{DEFAULT_WIDTH, Error, ExitStatus, State, write_behaviour};
use primed_search::{
    self as search, Arrival, Audience, Counts, Coverage, Failure, Interest, Leg, Model as _, Observer, Position,
    Shortage, Step, Strategy, Verdict,
};
use primed_value::Value;

use super::dump::Dumper;
use super::{Exploration, Outcome, Sequel};
use crate::run::conclusion::{self, Closing};
use crate::run::replay;

/// Actions that leave a variable out are reported once the search has generated so many states, or at its end. A search
/// that fails on one sooner then need not report it twice.
const STATES_BEFORE_WARNINGS: u64 = 10_000;

pub struct Show<'e, 'a, 'r, 's> {
    exploration: &'e mut Exploration<'a, 'r>,
    workspace: &'e Workspace,
    model: &'e Model<'s>,
    inspector: &'e mut Inspector<'s>,
    dumper: Option<Dumper<'e, 's>>,
    is_full: bool,
    /// Whether a file could not be written.
    has_failed: bool,
}

impl<'e, 'a, 'r, 's> Show<'e, 'a, 'r, 's> {
    pub fn new(
        exploration: &'e mut Exploration<'a, 'r>,
        workspace: &'e Workspace,
        model: &'e Model<'s>,
        inspector: &'e mut Inspector<'s>,
    ) -> Self {
        Self { exploration, workspace, model, inspector, dumper: None, is_full: false, has_failed: false }
    }

    /// Fails if this model leads to no outcome that is worth telling.
    pub fn search(mut self, settings: &search::Options) -> Result<Outcome, Sequel> {
        if self.start_dump().is_break() {
            return Err(Sequel::End);
        }
        let mut outcome = match &self.exploration.options.replay {
            Some(trace) => {
                let (outcome, obstacle) = replay::search(self.model, trace, settings, &mut self);
                let watch = &mut self.exploration.watch;
                watch.interruption = obstacle.or(watch.interruption.take());
                outcome
            }
            None if settings.strategy == Strategy::BreadthFirst => self.travel(settings)?,
            None => search::search_before(self.model, settings, &mut self),
        };
        let _ = self.dumper.take().map_or(Continue(()), |dumper| self.dumped(dumper.finish()));
        match outcome.verdict {
            Verdict::Failed(_) => Ok(outcome),
            _ if self.has_failed => Err(Sequel::End),
            _ if self.is_full => {
                let earlier = &mut self.exploration.earlier;
                earlier.generated += outcome.counts.generated - outcome.coverage.initial().generated;
                earlier.behaviours += outcome.behaviours;
                earlier.coverage.absorb(&mut outcome.coverage);
                Err(Sequel::NewModel)
            }
            _ => Ok(outcome),
        }
    }

    /// Takes a breadth-first search through its pauses.
    fn travel(&mut self, settings: &search::Options) -> Result<Outcome, Sequel> {
        let (workspace, model) = (self.workspace, self.model);
        let mut expedition = self.exploration.keeper.expedition(workspace, model, settings).ok_or(Sequel::End)?;
        self.exploration.watch.start_from(&expedition.counts());
        let (outcome, shortage) = loop {
            let leg;
            (expedition, leg) = expedition.advance(model, model, settings, self);
            let keeper = &mut self.exploration.keeper;
            match leg {
                Leg::Paused => keeper.checkpoint_if_due(model, &mut expedition),
                Leg::Stopped(outcome, shortage) => {
                    keeper.keep(model, &mut expedition);
                    break (outcome, shortage);
                }
                Leg::Over(outcome, shortage) => break (outcome, shortage),
            }
            if keeper.is_store_full(workspace) {
                if let Err(error) = expedition.leave_model(model) {
                    break (expedition.outcome_so_far(), Some(Shortage::Shelf(error)));
                }
                keeper.hold(model, expedition);
                return Err(Sequel::NewModel);
            }
        };
        let Exploration { keeper, watch, .. } = &mut *self.exploration;
        keeper.await_checkpoint();
        watch.interruption = shortage.map(|shortage| keeper.describe(&shortage)).or(watch.interruption.take());
        Ok(outcome)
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
                    && self.model.is_repeatable()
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
