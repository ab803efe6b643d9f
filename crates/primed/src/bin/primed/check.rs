//! `primed check`, which is also what a spec's name alone asks for.

use std::path::Path;

use primed::{Check, ExitStatus, Failure, Options, Report, Schedule, Source};

use crate::arguments::{CheckArguments, LivenessCheck};
use crate::explore::HtmlFile;
use crate::files::{folders, read_config, read_spec, with_extension};
use crate::stopping::Stoppable;
use crate::terminal::{Terminal, refuse};

pub fn run(arguments: &CheckArguments) -> Result<ExitStatus, ExitStatus> {
    let mut path = with_extension(arguments.spec.as_deref().ok_or(ExitStatus::Refused)?, "tla");
    if arguments.output.tool {
        // Editors link to the paths that they are told.
        path = std::path::absolute(&path).unwrap_or(path);
    }
    let mut terminal = Terminal::new(&arguments.output).map_err(refuse)?;
    let html = HtmlFile(arguments.output.html.as_deref());
    let spec = read_spec(&path).map_err(|status| {
        let failure = Failure::Other { reason: format!("{} cannot be read.", path.display()), status };
        let report = Report { status, failure: Some(failure), ..Report::default() };
        let unread = Check::new(&path.file_stem().unwrap_or_default().to_string_lossy(), "", "");
        html.finish(&unread, &report, terminal.finish(&report))
    })?;
    let check = assemble(arguments, &path, spec).map_err(refuse)?;
    html.begin(&check)?;
    let mut reporter = Stoppable::new(terminal, arguments.bounds.time_limit, &check.options.storage);
    let report = check.run_with(&mut reporter);
    let status = reporter.terminal().finish(&report);
    Ok(html.finish(&check, &report, status))
}

fn assemble(arguments: &CheckArguments, path: &Path, spec: Source) -> Result<Check, String> {
    let defaults = Options::default();
    let mut check = Check {
        spec,
        config: read_config(path, arguments.config.as_deref()),
        modules: Vec::new(),
        folders: folders(path, &arguments.search),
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
    arguments.output.apply(&mut check.options)?;
    arguments.bounds.apply(&mut check.options)?;
    arguments.questions.apply(&mut check.options)?;
    Ok(check)
}
