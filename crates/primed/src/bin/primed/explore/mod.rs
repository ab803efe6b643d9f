//! `primed explore`, and `--html`.

mod guard;
mod server;

use std::path::Path;

use clap::Args;
use primed::{Check, ExitStatus, Explorer, Report};

use self::server::Server;
use crate::model::ModelArguments;
use crate::reach::Reach;
use crate::terminal::{complain, refuse, say};

#[derive(Args)]
pub struct ExploreArguments {
    #[command(flatten)]
    model: ModelArguments,
    /// The port to serve on, at 127.0.0.1 [default: any free one]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Print the address, and open no browser
    #[arg(long)]
    no_open: bool,
    #[command(flatten)]
    reach: Reach,
}

impl ExploreArguments {
    /// As its files are now.
    fn check(&self) -> Result<Check, String> {
        let path = self.model.path();
        let spec = primed::read(&path).map_err(|error| format!("cannot read {}: {error}", path.display()))?;
        let mut check = self.model.check_of(spec);
        self.reach.apply(&mut check.options);
        Ok(check)
    }
}

pub fn run(arguments: &ExploreArguments) -> Result<ExitStatus, ExitStatus> {
    let (name, load) = (arguments.model.check()?.spec.name, || arguments.check());
    let server = Server::bind(arguments.port.unwrap_or(0), &load).map_err(refuse)?;
    say(&format!("Exploring {name} at {}\nPress Ctrl-C to stop.\n", server.address()));
    if !arguments.no_open && open::that_detached(server.address()).is_err() {
        complain("No browser could be started: open that address yourself.\n");
    }
    server.serve();
    Ok(ExitStatus::Success)
}

/// Where `--html` writes, if it is given.
pub struct HtmlFile<'p>(pub Option<&'p Path>);

impl HtmlFile<'_> {
    /// A run that is killed leaves a page that says so, and not an earlier run's.
    pub fn begin(&self, check: &Check) -> Result<(), ExitStatus> {
        self.write(check, &Report { caveats: vec!["the run did not finish.".into()], ..Report::default() })
    }

    /// Gives the status to exit with.
    pub fn finish(&self, check: &Check, report: &Report, status: ExitStatus) -> ExitStatus {
        self.write(check, report).err().filter(|_| status == ExitStatus::Success).unwrap_or(status)
    }

    fn write(&self, check: &Check, report: &Report) -> Result<(), ExitStatus> {
        let Some(path) = self.0 else { return Ok(()) };
        if path.extension().is_some_and(|extension| extension == "tla" || extension == "cfg") {
            return Err(refuse(format!("--html would overwrite {}: give it a file of its own", path.display())));
        }
        let written = std::fs::write(path, Explorer(check).html(report));
        written.map_err(|error| refuse(format!("cannot write {}: {error}", path.display())))
    }
}
