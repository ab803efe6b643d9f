//! The `primed` command.

mod arguments;
mod compare;
mod init;
mod java;
mod model;
mod modes;
mod mutate;
mod questions;
mod reach;
mod repl;
mod stopping;
mod terminal;
mod test;
mod tlc_flags;
mod translate;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use primed::{Check, ExitStatus, Failure, Folders, Modules, Options, Report, Schedule, Severity, Source};

use crate::arguments::{Arguments, CheckArguments, Command, LivenessCheck, ParseArguments, Search};
use crate::stopping::Stoppable;
use crate::terminal::{Terminal, complain, refuse, show};

fn main() -> ExitCode {
    let words: Vec<_> = std::env::args_os().collect();
    ExitCode::from(match words.split_first() {
        Some((program, words)) if java::is_called(program) => java::run(words),
        _ => run(words).code(),
    })
}

/// The first word is the program's name.
fn run(words: Vec<OsString>) -> ExitStatus {
    let status = Arguments::read(words).and_then(|arguments| match arguments.command {
        Some(Command::Parse(arguments)) => parse(&arguments),
        Some(Command::Init(arguments)) => init::run(&arguments),
        Some(Command::Mutate(arguments)) => mutate::run(&arguments),
        Some(Command::Test(arguments)) => test::run(&arguments),
        Some(Command::Compare(arguments)) => compare::run(&arguments),
        Some(Command::Eval(arguments)) => repl::eval(&arguments),
        Some(Command::Repl(arguments)) => repl::repl(&arguments),
        Some(Command::Translate(arguments)) => translate::run(&arguments),
        Some(Command::Replay(arguments)) => check(&arguments.into_check()),
        Some(Command::SetupJava { dir }) => java::setup(&dir).map(|()| ExitStatus::Success).map_err(refuse),
        None => check(&arguments.check),
    });
    status.unwrap_or_else(|early| early)
}

fn check(arguments: &CheckArguments) -> Result<ExitStatus, ExitStatus> {
    let mut path = with_extension(arguments.spec.as_deref().ok_or(ExitStatus::Refused)?, "tla");
    if arguments.output.tool {
        // Editors link to the paths that they are told.
        path = std::path::absolute(&path).unwrap_or(path);
    }
    let mut terminal = Terminal::new(&arguments.output).map_err(refuse)?;
    let spec = read_spec(&path).map_err(|status| {
        let failure = Failure::Other { reason: format!("{} cannot be read.", path.display()), status };
        terminal.finish(&Report { status, failure: Some(failure), ..Report::default() })
    })?;
    let defaults = Options::default();
    let mut check = Check {
        spec,
        config: read_config(&path, arguments.config.as_deref()),
        modules: Vec::new(),
        folders: folders(&path, &arguments.search),
        options: Options {
            workers: arguments.workers.0.unwrap_or(defaults.workers),
            check_deadlock: !arguments.deadlock,
            as_tlc: arguments.as_tlc,
            is_strict: arguments.strict,
            liveness: match arguments.lncheck {
                LivenessCheck::Default => Schedule::Periodic,
                LivenessCheck::Final => Schedule::Final,
                LivenessCheck::Off => Schedule::Off,
            },
            modes: arguments.modes.modes(),
            seed: arguments.modes.seed.unwrap_or(0).cast_unsigned(),
            ..defaults
        },
    };
    arguments.reach.apply(&mut check.options);
    arguments.output.apply(&mut check.options).map_err(refuse)?;
    arguments.bounds.apply(&mut check.options).map_err(refuse)?;
    arguments.questions.apply(&mut check.options).map_err(refuse)?;
    let mut reporter = Stoppable::new(terminal, arguments.bounds.time_limit);
    let report = check.run_with(&mut reporter);
    Ok(reporter.terminal().finish(&report))
}

fn parse(arguments: &ParseArguments) -> Result<ExitStatus, ExitStatus> {
    let path = with_extension(&arguments.spec, "tla");
    let mut modules = Modules::new(&[], &folders(&path, &arguments.search));
    let (diagnostics, sources) = primed::parse(&read_spec(&path)?, (!arguments.syntax_only).then_some(&mut modules));
    diagnostics.iter().for_each(|diagnostic| show(diagnostic, &sources));
    let has_errors = diagnostics.iter().any(|diagnostic| diagnostic.severity == Severity::Error);
    Ok(if has_errors { ExitStatus::SpecInvalid } else { ExitStatus::Success })
}

fn read_spec(path: &Path) -> Result<Source, ExitStatus> {
    primed::read(path).map_err(|error| {
        complain(&format!("Error: cannot read {}: {error}\n", path.display()));
        ExitStatus::SpecInvalid
    })
}

fn read_config(spec: &Path, config: Option<&Path>) -> Result<Source, String> {
    let config = match config {
        Some(config) if config.extension().is_some_and(|extension| extension == "tla") => config.to_owned(),
        Some(config) => with_extension(config, "cfg"),
        None => spec.with_extension("cfg"),
    };
    // Like TLC, look beside the spec for a configuration that is not found from here.
    let config = Some(spec.with_file_name("").join(&config))
        .filter(|beside| !config.exists() && beside.exists())
        .unwrap_or(config);
    primed::read(&config).map_err(|error| format!("cannot read the configuration file {}: {error}", config.display()))
}

/// `Spec` and `Spec.tla` are the same file, and so are `Spec.v2` and `Spec.v2.tla`.
fn with_extension(path: &Path, extension: &str) -> PathBuf {
    if path.extension().is_some_and(|known| known == extension) {
        path.to_owned()
    } else {
        path.with_added_extension(extension)
    }
}

fn folders(spec: &Path, search: &Search) -> Folders {
    Folders([spec.with_file_name("")].into_iter().chain(libraries(search)).collect())
}

fn libraries(search: &Search) -> Vec<PathBuf> {
    let listed = std::env::var_os("TLA_PATH").unwrap_or_default();
    let listed = std::env::split_paths(&listed).filter(|folder| !folder.as_os_str().is_empty());
    search.include.iter().cloned().chain(listed).collect()
}
