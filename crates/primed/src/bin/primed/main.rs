//! The `primed` command.

mod allocator;
mod arguments;
mod compare;
mod explore;
mod files;
mod help;
mod init;
mod java;
mod model;
mod modes;
mod mutate;
mod original;
mod questions;
mod reach;
mod repl;
mod stopping;
mod storage;
mod terminal;
mod test;
mod tlc_flags;
mod translate;

use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;

use clap::CommandFactory;
use primed::{Check, ExitStatus, Failure, Modules, Options, Report, Schedule, Severity};

use crate::arguments::{Arguments, CheckArguments, Command, LivenessCheck, ParseArguments};
use crate::files::{folders, libraries, read_config, read_spec, with_extension};
use crate::stopping::Stoppable;
use crate::terminal::{Terminal, refuse, show};

fn main() -> ExitCode {
    let words: Vec<_> = std::env::args_os().collect();
    ExitCode::from(match words.split_first() {
        Some((program, words)) if java::is_called(program) => java::run(words),
        _ => run(words).code(),
    })
}

/// The first word is the program's name.
fn run(words: Vec<OsString>) -> ExitStatus {
    let arguments = Arguments::read(words);
    if arguments.as_ref().is_ok_and(|arguments| !matches!(arguments.command, None | Some(Command::Replay(_)))) {
        stopping::guard_memory();
    }
    let status = arguments.and_then(|arguments| match arguments.command {
        Some(Command::Check(arguments)) => check(&arguments),
        Some(Command::Parse(arguments)) => Ok(parse_all(&arguments)),
        Some(Command::Init(arguments)) => init::run(&arguments),
        Some(Command::Mutate(arguments)) => mutate::run(&arguments),
        Some(Command::Test(arguments)) => test::run(&arguments),
        Some(Command::Compare(arguments)) => compare::run(&arguments),
        Some(Command::Explore(arguments)) => explore::run(&arguments),
        Some(Command::Eval(arguments)) => repl::eval(&arguments),
        Some(Command::Repl(arguments)) => repl::repl(&arguments),
        Some(Command::Translate(arguments)) => translate::run(&arguments),
        Some(Command::Replay(arguments)) => check(&arguments.into_check().map_err(refuse)?),
        Some(Command::SetupJava { dir }) => java::setup(&dir).map(|()| ExitStatus::Success).map_err(refuse),
        Some(Command::Completions { shell }) => {
            help::completions(shell, help::with_help(Arguments::command()));
            Ok(ExitStatus::Success)
        }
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
    let html = explore::HtmlFile(arguments.output.html.as_deref());
    let spec = read_spec(&path).map_err(|status| {
        let failure = Failure::Other { reason: format!("{} cannot be read.", path.display()), status };
        let report = Report { status, failure: Some(failure), ..Report::default() };
        let unread = Check::new(&path.file_stem().unwrap_or_default().to_string_lossy(), "", "");
        html.finish(&unread, &report, terminal.finish(&report))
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
            storage: arguments.storage.storage(arguments.bounds.time_limit.is_some()),
            seed: arguments.modes.seed.unwrap_or(0).cast_unsigned(),
            ..defaults
        },
    };
    arguments.reach.apply(&mut check.options);
    arguments.output.apply(&mut check.options).map_err(refuse)?;
    arguments.bounds.apply(&mut check.options).map_err(refuse)?;
    arguments.questions.apply(&mut check.options).map_err(refuse)?;
    html.begin(&check)?;
    let mut reporter = Stoppable::new(terminal, arguments.bounds.time_limit, &check.options.storage);
    let report = check.run_with(&mut reporter);
    let status = reporter.terminal().finish(&report);
    Ok(html.finish(&check, &report, status))
}

fn parse_all(arguments: &ParseArguments) -> ExitStatus {
    let failures = arguments.specs.iter().filter(|spec| parse(spec, arguments) != Ok(ExitStatus::Success));
    if failures.count() > 0 { ExitStatus::SpecInvalid } else { ExitStatus::Success }
}

fn parse(spec: &Path, arguments: &ParseArguments) -> Result<ExitStatus, ExitStatus> {
    let path = with_extension(spec, "tla");
    let mut modules = Modules::new(&[], &folders(&path, &arguments.search));
    let (diagnostics, sources) = primed::parse(&read_spec(&path)?, (!arguments.syntax_only).then_some(&mut modules));
    diagnostics.iter().for_each(|diagnostic| show(diagnostic, &sources));
    let has_errors = diagnostics.iter().any(|diagnostic| diagnostic.severity == Severity::Error);
    Ok(if has_errors { ExitStatus::SpecInvalid } else { ExitStatus::Success })
}
