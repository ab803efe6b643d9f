//! Carries a breadth-first search through its pauses: for a checkpoint, and to reclaim the store of values.
//!
//! The store is reclaimed by leaving it. The queue goes to disk, and the spec is compiled again in a new workspace, just
//! as when a checkpoint is resumed.

use std::io;
use std::path::Path;
use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::Duration;

use primed_eval::{Keepsake, Model, Workspace};
use primed_report::{Error, Event, ExitStatus, ModeEvent};
use primed_search::{self as search, Counts, Expedition, Parcel, Shares, Shelf, Shortage, Snapshot};
use primed_syntax::Diagnostic;
use primed_value::Value;

use super::ties;
use crate::run::journal::timestamp;
use crate::run::narrator::Narrator;
use crate::storage::Checkpoint;
use crate::{Check, WorkFolder};

/// The first checkpoint comes after this long, and each later one when the run is twice as old, or sooner if asked.
const FIRST_CHECKPOINT: Duration = Duration::from_secs(10);
/// A younger run that is stopped is as quickly run again.
const LEAST_WORTH_KEEPING: Duration = Duration::from_secs(2);

/// The codes of the errors that are not the spec's own.
const OUTSIDE_CAUSES: [&str; 4] = ["io", "not-allowed", "malformed-file", "too-large"];

pub struct Keeper<'a, 'r> {
    narrator: &'a Narrator<'a, 'r>,
    check: &'a Check,
    folder: WorkFolder,
    /// Between two models.
    expedition: Option<Expedition<Value>>,
    keepsake: Option<Keepsake>,
    recovered: Option<Snapshot>,
    pub is_symmetry_false: bool,
    /// The most time between two checkpoints, if there are any.
    interval: Option<Duration>,
    next_checkpoint: Duration,
    is_checkpoint_due: bool,
    writing: Option<JoinHandle<io::Result<()>>>,
    keepsake_parcel: Option<Parcel>,
    /// The store is reclaimed when it has more bytes.
    most_values: usize,
    has_warned: bool,
}

impl<'a, 'r> Keeper<'a, 'r> {
    /// `None` if there is a checkpoint to recover, and it is refused.
    pub fn new(narrator: &'a Narrator<'a, 'r>, check: &'a Check) -> Option<Self> {
        let (storage, modes) = (&check.options.storage, &check.options.modes);
        // The file of a dump could not be taken up again.
        let interval = storage.checkpoints.filter(|_| modes.dump.is_none());
        let mut keeper = Self {
            narrator,
            check,
            folder: WorkFolder::new(storage.folder.clone()),
            expedition: None,
            keepsake: None,
            recovered: None,
            is_symmetry_false: false,
            interval,
            next_checkpoint: interval.map_or(Duration::MAX, |interval| interval.min(FIRST_CHECKPOINT)),
            is_checkpoint_due: false,
            writing: None,
            keepsake_parcel: None,
            most_values: usize::MAX,
            has_warned: false,
        };
        if let Some(path) = &storage.recover {
            keeper.recover(path).map_err(|why| keeper.refuse(&why)).ok()?;
        }
        narrator.journal.work_folder(&keeper.folder);
        Some(keeper)
    }

    fn recover(&mut self, path: &Path) -> Result<(), String> {
        let (journal, ties) = (self.narrator.journal, ties::of(self.check, self.narrator));
        journal.say(Event::OfMode(ModeEvent::RecoveryStarted { folder: path.display().to_string() }));
        let checkpoint;
        (self.folder, checkpoint) =
            WorkFolder::recover(path, |it| it.verify_ties(&ties).and_then(|()| journal.inputs.verify(&it.files)))?;
        journal.inputs.set_start(checkpoint.start);
        let Checkpoint { search, keepsake, is_symmetry_false, violation, .. } = checkpoint;
        let mut bytes = vec![0; keepsake.bytes];
        self.folder.read(keepsake, 0, &mut bytes).map_err(|error| error.to_string())?;
        let read = serde_json::from_slice(&bytes).map_err(|error| format!("it is damaged: {error}"))?;
        ties::restore_secrets(self.check, self.narrator, &mut self.keepsake.insert(read).texts);
        (self.recovered, self.keepsake_parcel, self.is_symmetry_false) =
            (Some(search), Some(keepsake), is_symmetry_false);
        if let Some(code) = violation {
            let is_of_property = code == ExitStatus::PropertyViolated.code();
            let status = if is_of_property { ExitStatus::PropertyViolated } else { ExitStatus::SafetyViolated };
            journal.fail(Error::Other { reason: "A violation was found before the checkpoint.".into(), status });
            journal.go_on(false);
        }
        Ok(())
    }

    fn refuse(&self, why: &str) {
        let reason = match (&self.check.options.storage.recover, &self.expedition) {
            (Some(path), None) => format!("Cannot recover from {}: {why}.", path.display()),
            _ => format!("The spec was compiled again to free memory, but {why}."),
        };
        self.narrator.journal.fail(Error::Other { reason, status: ExitStatus::Other });
    }

    /// Whether the next model goes on with a search that this run began.
    pub fn is_between_models(&self) -> bool {
        self.expedition.is_some()
    }

    pub fn is_resuming(&self) -> bool {
        self.keepsake.is_some()
    }

    pub fn prepare(&self, workspace: &Workspace) {
        self.keepsake.iter().for_each(|keepsake| workspace.prepare_for(keepsake));
    }

    /// The search that this model is to start or to go on with. `None` if it cannot.
    pub fn expedition(
        &mut self,
        workspace: &Workspace,
        model: &Model<'_>,
        settings: &search::Options,
    ) -> Option<Expedition<Value>> {
        self.keepsake
            .take()
            .map_or(Ok(()), |keepsake| model.take_over(keepsake))
            .map_err(|why| self.refuse(&why))
            .ok()?;
        let budget = self.check.options.storage.budget();
        // A dump remembers values.
        if model.is_repeatable() && self.check.options.modes.dump.is_none() && !cfg!(target_family = "wasm") {
            let share = Shares::new(budget, settings.keeps_graph(model)).values.min(workspace.most_bytes() / 2);
            self.most_values = workspace.bytes_used() + share.max(workspace.bytes_used());
        }
        let mut expedition = self
            .expedition
            .take()
            .unwrap_or_else(|| Expedition::new(model, settings, Arc::new(self.folder.clone()), budget));
        if let Some(snapshot) = self.recovered.take() {
            expedition.restore(&snapshot).map_err(|error| self.refuse(&error.to_string())).ok()?;
            let Counts { distinct, queued, .. } = expedition.counts();
            self.narrator.journal.say(Event::OfMode(ModeEvent::RecoveryDone { distinct, queued }));
        }
        Some(expedition)
    }

    /// Looks at the clock.
    #[inline]
    pub fn tick(&mut self, now: Duration) {
        if self.writing.as_ref().is_some_and(JoinHandle::is_finished) {
            self.await_checkpoint();
        }
        self.is_checkpoint_due = now >= self.next_checkpoint && self.writing.is_none();
    }

    pub fn wants_pause(&self, workspace: &Workspace) -> bool {
        self.is_checkpoint_due || self.is_store_full(workspace)
    }

    pub fn is_store_full(&self, workspace: &Workspace) -> bool {
        workspace.bytes_used() > self.most_values
    }

    pub fn checkpoint_if_due(&mut self, model: &Model<'_>, expedition: &mut Expedition<Value>) {
        if std::mem::take(&mut self.is_checkpoint_due) {
            self.start_checkpoint(model, expedition);
        }
    }

    /// Until the next model takes over. The expedition has left this one.
    pub fn hold(&mut self, model: &Model<'_>, expedition: Expedition<Value>) {
        (self.expedition, self.keepsake) = (Some(expedition), Some(model.keepsake()));
    }

    /// Leaves a checkpoint of a search that was stopped, if it is worth one.
    pub fn keep(&mut self, model: &Model<'_>, expedition: &mut Expedition<Value>) {
        let storage = &self.check.options.storage;
        let is_wanted = storage.folder.is_some()
            || storage.recover.is_some()
            || self.narrator.journal.elapsed() >= LEAST_WORTH_KEEPING;
        if self.interval.is_some() && is_wanted && !self.narrator.journal.is_halted() {
            self.await_checkpoint();
            self.start_checkpoint(model, expedition);
        }
    }

    fn start_checkpoint(&mut self, model: &Model<'_>, expedition: &mut Expedition<Value>) {
        match self.save(model, expedition) {
            Ok(writing) => self.writing = Some(writing),
            Err(error) => self.end_checkpoint(Err(error)),
        }
    }

    fn save(
        &mut self,
        model: &Model<'_>,
        expedition: &mut Expedition<Value>,
    ) -> io::Result<JoinHandle<io::Result<()>>> {
        let (journal, folder) = (self.narrator.journal, self.folder.path()?.display().to_string());
        journal.say(Event::OfMode(ModeEvent::CheckpointStarted { folder }));
        let search = expedition.save(model)?;
        let mut keepsake = model.keepsake();
        ties::hide_secrets(self.check, self.narrator, &mut keepsake.texts);
        let keepsake = self.folder.put(&serde_json::to_vec(&keepsake)?)?;
        self.keepsake_parcel.replace(keepsake).inspect(|&old| self.folder.discard(old));
        let (ties, files, start) =
            (ties::of(self.check, self.narrator), journal.inputs.checksums(), journal.inputs.start());
        let violation = journal.failed_status().map(ExitStatus::code);
        self.folder.commit(Checkpoint {
            ties,
            files,
            start,
            search,
            keepsake,
            is_symmetry_false: self.is_symmetry_false,
            violation,
        })
    }

    pub fn await_checkpoint(&mut self) {
        if let Some(writing) = self.writing.take() {
            self.end_checkpoint(writing.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
    }

    /// The search goes on without a checkpoint that fails.
    fn end_checkpoint(&mut self, result: io::Result<()>) {
        let journal = self.narrator.journal;
        match result {
            Ok(()) => journal.say(Event::OfMode(ModeEvent::CheckpointDone { at: timestamp() })),
            Err(_) if std::mem::replace(&mut self.has_warned, true) => {}
            Err(error) => {
                let message =
                    format!("no checkpoint could be written in {}: {error}", self.folder.whereabouts().display());
                let help = format!("make room there, {}, or do without by `-checkpoint 0`", self.way_elsewhere());
                self.narrator.diagnose(Diagnostic::warning("no-checkpoint", None, message).with_help(help));
            }
        }
        let now = journal.elapsed();
        self.next_checkpoint = self.interval.map_or(Duration::MAX, |most| now + most.min(now.max(FIRST_CHECKPOINT)));
    }

    /// Why the search is incomplete, and what to do.
    pub fn describe(&self, shortage: &Shortage) -> String {
        match shortage {
            Shortage::Memory => self.check.options.storage.shortage(),
            Shortage::Shelf(error) => {
                let (folder, way) = (self.folder.whereabouts(), self.way_elsewhere());
                let advice = format!("Make room there, {way}, or allow more with --memory.");
                format!("the search has outgrown its memory, and cannot use {}: {error}. {advice}", folder.display())
            }
        }
    }

    fn way_elsewhere(&self) -> &'static str {
        match self.check.options.storage.recover {
            Some(_) => "move the folder and recover it there",
            None => "name another folder with -metadir",
        }
    }

    /// The search has ended by itself. Its checkpoint is of no more use, unless a flag or a file would let it go on.
    pub fn conclude(&mut self) {
        if !self.narrator.journal.has_diagnosed(|it| OUTSIDE_CAUSES.contains(&it.code)) {
            self.folder.withdraw();
        }
    }
}

impl Drop for Keeper<'_, '_> {
    /// After a panic too.
    fn drop(&mut self) {
        self.narrator.journal.leave_checkpoint(self.folder.close());
    }
}
