//! What to check, and how.

use std::num::NonZero;

use primed_eval::Shortcuts;
use primed_resolve::{Loader, resolve};
use primed_search::Schedule;
use primed_syntax::{Diagnostic, Sources, parse_modules};

use crate::{Folders, Report, Reporter};

/// A file's text, and what messages call it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Source {
    pub name: String,
    pub text: String,
}

impl Source {
    /// The module that a file of this name must hold.
    pub(crate) fn module_name(&self) -> &str {
        let file = self.name.rsplit(std::path::is_separator).next().unwrap_or_default();
        file.strip_suffix(".tla").unwrap_or(file)
    }
}

#[derive(Clone, Debug)]
pub struct Options {
    /// The most threads to use. The report is the same for any number.
    pub workers: usize,
    /// Whether a state without successors is a failure. The configuration can turn that off too.
    pub check_deadlock: bool,
    /// Gives TLC's verdict even where TLC passes a spec that is wrong.
    pub as_tlc: bool,
    /// When temporal properties are checked.
    pub liveness: Schedule,
    pub shortcuts: Shortcuts,
    pub modes: crate::Modes,
}

impl Default for Options {
    /// Uses all cores.
    fn default() -> Self {
        let workers = std::thread::available_parallelism().map_or(1, NonZero::get);
        Self {
            workers,
            check_deadlock: true,
            as_tlc: false,
            liveness: Schedule::default(),
            shortcuts: Shortcuts::default(),
            modes: crate::Modes::default(),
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
        (diagnostics, sources)
    })
}

/// Evaluation recurses as deeply as a spec does.
fn on_large_stack<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(primed_search::STACK_BYTES).spawn_scoped(scope, work);
        thread.expect("a thread can be started").join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}
