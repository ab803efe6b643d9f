//! Checks every model under a folder against what its configuration says to expect.

mod expectation;
mod junit;

use std::ops::ControlFlow::{self, Break, Continue};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use itertools::Itertools;
use primed_syntax::{FileId, parse_embedded_config};
use rayon::prelude::*;
use walkdir::WalkDir;

pub use self::expectation::Expectation;
pub use self::junit::junit;
use crate::check::parallel;
use crate::{Check, Counts, Folders, Options, Report, Reporter, Severity, read, render};

/// Models to test, and how.
#[derive(Clone, Debug, Default)]
pub struct Suite {
    /// Folders, or single specs or configurations.
    pub paths: Vec<PathBuf>,
    /// Where to look for modules, after each spec's own folder.
    pub folders: Folders,
    /// The workers are shared among the models.
    pub options: Options,
    /// For each model.
    pub time_limit: Option<Duration>,
}

#[derive(Clone, Debug)]
pub struct TestResult {
    pub config: PathBuf,
    pub outcome: TestOutcome,
    pub elapsed: Duration,
}

#[derive(Clone, Debug)]
pub enum TestOutcome {
    Met,
    /// Each miss is what was expected, and what happened.
    Missed {
        misses: Vec<(Expectation, Expectation)>,
        report: Box<Report>,
    },
    /// Why the model could not be tested.
    Invalid(String),
}

impl TestOutcome {
    pub fn is_met(&self) -> bool {
        matches!(self, Self::Met)
    }

    /// What is wrong, on one line.
    pub fn summary(&self) -> String {
        match self {
            Self::Met => String::new(),
            Self::Missed { misses, .. } => {
                misses.iter().map(|(expected, actual)| format!("expected `{expected}`, got `{actual}`")).join("; ")
            }
            Self::Invalid(reason) => reason.clone(),
        }
    }

    /// The errors of a run that went otherwise, and why it is incomplete if it is.
    pub fn details(&self) -> String {
        let Self::Missed { report, .. } = self else { return String::new() };
        let errors = report.diagnostics.iter().filter(|it| it.severity == Severity::Error);
        let failure = report.failure.iter().map(|failure| failure.coded_text().1);
        let rendered = errors.map(|error| render(error, &report.sources, false));
        failure.chain(report.caveats.clone()).chain(rendered).map(|text| format!("{}\n", text.trim_end())).collect()
    }
}

impl Suite {
    /// The results are in the order of the paths.
    ///
    /// # Errors
    /// If a path cannot be read, or has no model.
    pub fn run(&self) -> Result<Vec<TestResult>, String> {
        self.run_with(|_| {})
    }

    /// Likewise, and calls `on_tested` after each model with the number of all.
    ///
    /// # Errors
    /// If a path cannot be read, or has no model.
    pub fn run_with(&self, on_tested: impl Fn(usize) + Sync) -> Result<Vec<TestResult>, String> {
        let configs: Vec<_> = self.paths.iter().map(|path| configurations(path)).flatten_ok().try_collect()?;
        let count = configs.len();
        let workers = (self.options.workers / count.max(1)).max(1);
        let storage = self.options.storage.divided(self.options.workers.min(count));
        let options = Options { workers, storage, ..self.options.clone() };
        let result = |config: PathBuf| {
            let start = Instant::now();
            let outcome = self.test(&config, &options).unwrap_or_else(TestOutcome::Invalid);
            on_tested(count);
            TestResult { config, outcome, elapsed: start.elapsed() }
        };
        Ok(parallel(self.options.workers, || configs.into_par_iter().with_max_len(1).map(result).collect()))
    }

    fn test(&self, path: &Path, options: &Options) -> Result<TestOutcome, String> {
        let read = |path: &Path| read(path).map_err(|error| format!("cannot read {}: {error}", path.display()));
        let config = read(path)?;
        let expected = expectation::expectations(&config.text)?;
        let spec = match expectation::module(&config.text) {
            _ if path.with_extension("tla").exists() => path.with_extension("tla"),
            Some(module) => path.with_file_name(format!("{}.tla", module.trim_end_matches(".tla"))),
            None => return Err(r"no spec has its name; name one in a comment, as `\* module: Name`".into()),
        };
        let check = Check {
            spec: read(&spec)?,
            config: Ok(config),
            modules: Vec::new(),
            folders: Folders([spec.with_file_name("")].into_iter().chain(self.folders.0.clone()).collect()),
            options: options.clone(),
        };
        let report = check.run_with(&mut Deadline(self.time_limit.and_then(|it| Instant::now().checked_add(it))));
        let misses: Vec<_> =
            expected.into_iter().filter_map(|it| it.miss(&report).map(|actual| (it, actual))).collect();
        Ok(if misses.is_empty() { TestOutcome::Met } else { TestOutcome::Missed { misses, report: report.into() } })
    }
}

/// Hidden files and folders are left out.
fn configurations(root: &Path) -> Result<Vec<PathBuf>, String> {
    let beside = root.with_extension("cfg");
    if root.extension().is_some_and(|extension| extension == "tla") && beside.exists() {
        return Ok(vec![beside]);
    }
    let entries = WalkDir::new(root).follow_links(true).sort_by_file_name().into_iter();
    let visible = entries.filter_entry(|it| it.depth() == 0 || !it.file_name().to_string_lossy().starts_with('.'));
    let files = visible.filter_ok(|entry| entry.file_type().is_file()).map_ok(walkdir::DirEntry::into_path);
    let found: Vec<_> = files.filter_ok(|path| is_configuration(path)).try_collect().map_err(|it| it.to_string())?;
    if found.is_empty() { Err(format!("there is no .cfg file in {}", root.display())) } else { Ok(found) }
}

fn is_configuration(path: &Path) -> bool {
    match path.extension().and_then(|extension| extension.to_str()) {
        Some("cfg") => true,
        Some("tla") => read(path)
            .is_ok_and(|spec| !matches!(parse_embedded_config(FileId(0), &spec.text, spec.module_name()), Ok(None))),
        _ => false,
    }
}

struct Deadline(Option<Instant>);

impl Reporter for Deadline {
    fn progress(&mut self, _: &Counts) -> ControlFlow<String> {
        let is_late = self.0.is_some_and(|deadline| Instant::now() >= deadline);
        if is_late { Break("The time limit was reached.".into()) } else { Continue(()) }
    }
}
