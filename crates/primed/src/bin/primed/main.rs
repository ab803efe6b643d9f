//! The `primed` command.

mod arguments;
mod modes;
mod terminal;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use primed::{Check, ExitStatus, Folders, Options, Schedule, Severity, Source, Style};

use crate::arguments::{Arguments, CheckArguments, Command, LivenessCheck, ParseArguments, Search};
use crate::terminal::{Terminal, complain, show};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    let status = match Arguments::from_command_line() {
        Ok(Arguments { command: Some(Command::Parse(arguments)), .. }) => parse(&arguments),
        Ok(Arguments { check, .. }) => self::check(&check),
        Err(status) => Err(status),
    };
    ExitCode::from(status.unwrap_or_else(|early| early).code())
}

fn check(arguments: &CheckArguments) -> Result<ExitStatus, ExitStatus> {
    let path = with_extension(arguments.spec.as_deref().ok_or(ExitStatus::Refused)?, "tla");
    let config = match &arguments.config {
        Some(config) if config.extension().is_some_and(|extension| extension == "tla") => config.clone(),
        Some(config) => with_extension(config, "cfg"),
        None => path.with_extension("cfg"),
    };
    // Like TLC, look beside the spec for a configuration that is not found from here.
    let config = Some(path.with_file_name("").join(&config))
        .filter(|beside| !config.exists() && beside.exists())
        .unwrap_or(config);
    let defaults = Options::default();
    let check = Check {
        spec: read_spec(&path)?,
        config: primed::read(&config)
            .map_err(|error| format!("cannot read the configuration file {}: {error}", config.display())),
        modules: Vec::new(),
        folders: folders(&path, &arguments.search),
        options: Options {
            workers: arguments.workers.0.unwrap_or(defaults.workers),
            check_deadlock: !arguments.deadlock,
            as_tlc: arguments.as_tlc,
            liveness: match arguments.lncheck {
                LivenessCheck::Default => Schedule::Periodic,
                LivenessCheck::Final => Schedule::Final,
                LivenessCheck::Off => Schedule::Off,
            },
            modes: arguments.modes.modes(),
            ..defaults
        },
    };
    Ok(check.run_with(&mut Terminal::new(Style::default())).status)
}

fn parse(arguments: &ParseArguments) -> Result<ExitStatus, ExitStatus> {
    let path = with_extension(&arguments.spec, "tla");
    let mut folders = folders(&path, &arguments.search);
    let (diagnostics, sources) = primed::parse(&read_spec(&path)?, (!arguments.syntax_only).then_some(&mut folders));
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

/// `Spec` and `Spec.tla` are the same file, and so are `Spec.v2` and `Spec.v2.tla`.
fn with_extension(path: &Path, extension: &str) -> PathBuf {
    if path.extension().is_some_and(|known| known == extension) {
        path.to_owned()
    } else {
        path.with_added_extension(extension)
    }
}

fn folders(spec: &Path, search: &Search) -> Folders {
    let listed = std::env::var_os("TLA_PATH").unwrap_or_default();
    let listed = std::env::split_paths(&listed).filter(|folder| !folder.as_os_str().is_empty());
    Folders([spec.with_file_name("")].into_iter().chain(search.include.iter().cloned()).chain(listed).collect())
}
