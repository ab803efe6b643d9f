//! `primed test`

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use primed::{ExitStatus, Folders, Options, Suite, TestResult};

use crate::arguments::{Search, Workers};
use crate::files::libraries;
use crate::terminal::{refuse, say, tally};

#[derive(Args)]
pub struct TestArguments {
    /// Folders to search, or single specs or configurations
    #[arg(value_name = "PATH", default_value = ".")]
    paths: Vec<PathBuf>,
    /// Write the results as JUnit XML too
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Stop each model after this long, such as 90s or 5m
    #[arg(long, value_name = "TIME", value_parser = crate::tlc_flags::duration)]
    time_limit: Option<Duration>,
    /// Threads to use; the output is the same for any number
    #[arg(long, value_name = "N|auto", default_value = "auto")]
    workers: Workers,
    #[command(flatten)]
    search: Search,
}

pub fn run(arguments: &TestArguments) -> Result<ExitStatus, ExitStatus> {
    let defaults = Options::default();
    let suite = Suite {
        paths: arguments.paths.clone(),
        folders: Folders(libraries(&arguments.search)),
        options: Options { workers: arguments.workers.0.unwrap_or(defaults.workers), ..defaults },
        time_limit: arguments.time_limit,
    };
    let results = suite.run_with(tally("models")).map_err(refuse)?;
    results.iter().for_each(|result| say(&text(result)));
    let met = results.iter().filter(|result| result.outcome.is_met()).count();
    say(&format!("\n{met} as expected, {} not.\n", results.len() - met));
    if let Some(path) = &arguments.junit {
        let written = std::fs::write(path, primed::junit(&results));
        written.map_err(|error| refuse(format!("cannot write {}: {error}", path.display())))?;
    }
    Ok(if met == results.len() { ExitStatus::Success } else { ExitStatus::Unmet })
}

fn text(TestResult { config, outcome, .. }: &TestResult) -> String {
    if outcome.is_met() {
        return format!("ok      {}\n", config.display());
    }
    let details: String = outcome.details().split_inclusive('\n').flat_map(|line| ["        ", line]).collect();
    format!("FAILED  {}: {}\n{details}", config.display(), outcome.summary())
}
