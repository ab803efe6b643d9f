//! `primed parse`.

use std::path::Path;

use primed::{ExitStatus, Modules, Severity};

use crate::arguments::ParseArguments;
use crate::files::{folders, read_spec, with_extension};
use crate::terminal::show;

pub fn run(arguments: &ParseArguments) -> ExitStatus {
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
