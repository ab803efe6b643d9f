//! The flags that name a model, for the commands that check one in their own way.

use std::path::PathBuf;

use clap::Args;
use primed::{Check, ExitStatus, Options, Source};

use crate::arguments::{Search, Workers};
use crate::files::{folders, read_config, read_spec, with_extension};

#[derive(Args)]
pub struct ModelArguments {
    /// The root module; `.tla` is optional
    spec: PathBuf,
    /// The configuration [default: the spec's name with .cfg]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Threads to use; the output is the same for any number
    #[arg(long, value_name = "N|auto", default_value = "auto")]
    workers: Workers,
    /// Do NOT check for deadlock
    #[arg(long)]
    deadlock: bool,
    #[command(flatten)]
    search: Search,
}

impl ModelArguments {
    pub fn check(&self) -> Result<Check, ExitStatus> {
        read_spec(&self.path()).map(|spec| self.check_of(spec))
    }

    pub fn path(&self) -> PathBuf {
        with_extension(&self.spec, "tla")
    }

    pub fn check_of(&self, spec: Source) -> Check {
        let (path, defaults) = (self.path(), Options::default());
        let workers = self.workers.0.unwrap_or(defaults.workers);
        Check {
            spec,
            config: read_config(&path, self.config.as_deref()),
            modules: Vec::new(),
            folders: folders(&path, &self.search),
            options: Options { workers, check_deadlock: !self.deadlock, ..defaults },
        }
    }
}
