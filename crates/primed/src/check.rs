//! What to check, and how.

use std::num::NonZero;
use std::path::PathBuf;
use std::time::Duration;

use primed_eval::Shortcuts;
use primed_resolve::{Loader, resolve};
use primed_search::Schedule;
use primed_syntax::config::Config;
use primed_syntax::{Diagnostic, Sources, parse_modules};

use crate::advice::{Adviser, without_repeats};
use crate::algorithms::Trust;
use crate::{Event, Folders, Report, Reporter, SavedTrace, StoreOptions, TraceFormat};

/// A file's text, and what messages call it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Source {
    pub name: String,
    pub text: String,
}

impl Source {
    /// The module that a file of this name must hold.
    pub(crate) fn module_name(&self) -> &str {
        module_name(&self.name)
    }
}

pub(crate) fn module_name(path: &str) -> &str {
    let file = path.rsplit(std::path::is_separator).next().unwrap_or_default();
    file.strip_suffix(".tla").unwrap_or(file)
}

#[derive(Clone, Debug)]
pub struct Options {
    /// The most threads to use. The report is the same for any number.
    pub workers: usize,
    /// Whether a state without successors is a failure. The configuration can turn that off too.
    pub check_deadlock: bool,
    /// Gives TLC's verdict even where TLC passes a spec that is wrong.
    pub as_tlc: bool,
    /// Fails a pass that has findings: see [`Report::finding_count`].
    pub is_strict: bool,
    pub store: StoreOptions,
    pub storage: crate::Storage,
    /// Checks only the steps of this trace.
    pub replay: Option<SavedTrace>,
    /// Where to save the trace of a failure.
    pub trace_files: Vec<(TraceFormat, PathBuf)>,
    /// Prints a trace's states through the configuration's VIEW.
    pub shows_view: bool,
    /// Prints sets such as `SUBSET S` without listing their elements.
    pub is_terse: bool,
    /// TLC's codes of the warnings that end a run as errors.
    pub escalated: Vec<u16>,
    pub progress_interval: Duration,
    /// When temporal properties are checked.
    pub liveness: Schedule,
    pub shortcuts: Shortcuts,
    pub modes: crate::Modes,
    pub amendments: crate::Amendments,
    pub permissions: crate::Permissions,
    /// What `TLCGet("-Dname")` gives, by name.
    pub properties: Vec<(String, String)>,
    /// For operators that draw at random. A simulation has a seed of its own.
    pub seed: u64,
}

impl Default for Options {
    /// Uses all cores.
    fn default() -> Self {
        let workers = std::thread::available_parallelism().map_or(1, NonZero::get);
        Self {
            workers,
            check_deadlock: true,
            as_tlc: false,
            is_strict: false,
            store: StoreOptions::default(),
            storage: crate::Storage::default(),
            replay: None,
            trace_files: Vec::new(),
            shows_view: false,
            is_terse: false,
            escalated: Vec::new(),
            progress_interval: Duration::from_secs(60),
            liveness: Schedule::default(),
            shortcuts: Shortcuts::default(),
            modes: crate::Modes::default(),
            amendments: crate::Amendments::default(),
            permissions: crate::Permissions::default(),
            properties: Vec::new(),
            seed: 0,
        }
    }
}

/// A spec with its configuration, ready to be checked.
#[derive(Clone, Debug)]
pub struct Check {
    /// The root module.
    pub spec: Source,
    /// The configuration, or why it cannot be had. A `.tla` file gives its `CONFIG` block.
    pub config: Result<Source, String>,
    /// Other modules, each a name and a text.
    pub modules: Vec<(String, String)>,
    /// Where modules that are not given are looked for, before the built-in ones.
    pub folders: Folders,
    pub options: Options,
}

impl Check {
    /// Of the module `name`.
    pub fn new(name: &str, spec: impl Into<String>, config: impl Into<String>) -> Self {
        Self {
            spec: Source { name: format!("{name}.tla"), text: spec.into() },
            config: Ok(Source { name: format!("{name}.cfg"), text: config.into() }),
            modules: Vec::new(),
            folders: Folders::default(),
            options: Options::default(),
        }
    }

    /// Adds a module that the spec extends or instantiates.
    #[must_use]
    pub fn with_module(mut self, name: &str, text: impl Into<String>) -> Self {
        self.modules.push((name.to_owned(), text.into()));
        self
    }

    #[must_use]
    pub fn with_options(self, options: Options) -> Self {
        Self { options, ..self }
    }

    pub fn run(&self) -> Report {
        self.run_with(&mut ())
    }

    pub fn run_with(&self, reporter: &mut dyn Reporter) -> Report {
        on_large_stack(|| crate::run::run(self, reporter))
    }
}

/// Reads a module as SANY does. With no loader, checks only its syntax.
///
/// Gives the errors and warnings, and the files that they refer to.
pub fn parse(spec: &Source, loader: Option<&mut (dyn Loader + Send)>) -> (Vec<Diagnostic>, Sources) {
    on_large_stack(|| {
        let mut sources = Sources::default();
        let root = sources.add(&*spec.name, &*spec.text);
        let diagnostics = match loader {
            None => parse_modules(root, &spec.text).err().into_iter().collect(),
            Some(loader) => resolve(&mut sources, root, spec.module_name(), loader)
                .map_or_else(|errors| errors, |resolved| resolved.warnings),
        };
        (without_repeats(&diagnostics), sources)
    })
}

/// The text of a first configuration for a module, or else the module's errors and the files that they refer to.
pub fn starter_config(spec: &Source, loader: &mut (dyn Loader + Send)) -> Result<String, (Vec<Diagnostic>, Sources)> {
    on_large_stack(|| {
        let mut sources = Sources::default();
        match crate::algorithms::read(&mut sources, spec, loader, Trust::Evidence).resolved {
            Ok(it) => Ok(Adviser { spec: &it.spec, sources: &sources, config: &Config::default() }.starter()),
            Err(errors) => Err((without_repeats(&errors), sources)),
        }
    })
}

/// What SANY says as it reads a module, errors and warnings included.
pub fn parser_events(spec: &Source, loader: &mut (dyn Loader + Send)) -> Vec<Event> {
    on_large_stack(|| {
        let mut sources = Sources::default();
        let reading = crate::algorithms::read(&mut sources, spec, loader, Trust::Translation);
        crate::sany::events(&reading.resolved, reading.root, &sources).into_iter().chain(reading.checksums).collect()
    })
}

/// Evaluation recurses as deeply as a spec does.
#[cfg(not(target_family = "wasm"))]
pub(crate) fn on_large_stack<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    let mut work = Some(work);
    let mut run = || work.take().expect("it runs once")();
    let outcome = std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(primed_search::STACK_BYTES).spawn_scoped(scope, &mut run);
        Some(thread.ok()?.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    });
    // Under a tight limit on threads or address space, the stack that there is must do.
    outcome.unwrap_or_else(run)
}

/// A browser's worker can start no thread.
#[cfg(target_family = "wasm")]
pub(crate) fn on_large_stack<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    stacker::grow(32 << 20, work)
}

/// Gives the parallel iterators of `work` so many threads.
pub(crate) fn parallel<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().expect("threads can be started").install(work)
}
