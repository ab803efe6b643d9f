//! The flags and the command that ask a question in place of the configuration's checks.

use std::io;
use std::path::{Path, PathBuf};

use clap::Args;
use primed::{Options, Question, Recording, Strategy};

use crate::arguments::CheckArguments;

#[derive(Args)]
#[command(next_help_heading = "Questions")]
pub struct Questions {
    /// Ask whether, from every reachable state, one that satisfies EXPR can still be reached
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true, conflicts_with = "inductive")]
    always_reachable: Option<String>,
    /// Ask whether EXPR holds initially, and after every step from any state that satisfies it
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true)]
    inductive: Option<String>,
    #[arg(skip)]
    replay: Option<PathBuf>,
}

#[derive(Args)]
pub struct ReplayArguments {
    /// A saved counterexample, an ITF file or a log in JSON; `-` for standard input
    #[arg(conflicts_with_all = ["always_reachable", "inductive"])]
    trace: PathBuf,
    #[command(flatten)]
    check: CheckArguments,
}

impl ReplayArguments {
    pub fn into_check(mut self) -> Result<CheckArguments, String> {
        if self.trace.extension().is_some_and(|extension| extension == "tla") {
            return Err(format!("the trace comes before the spec: `primed replay TRACE {}`", self.trace.display()));
        }
        self.check.questions.replay = Some(self.trace);
        Ok(self.check)
    }
}

impl Questions {
    /// The other options must be set by now.
    pub fn apply(&self, options: &mut Options) -> Result<(), String> {
        let replay = self.replay.as_ref().map(|path| {
            let read = read(path).map_err(|error| error.to_string());
            let read = read.and_then(|bytes| Recording::read(primed::decode(&bytes).as_bytes()));
            read.map_err(|reason| format!("cannot replay {}: {reason}", path.display()))
        });
        options.amendments.question = (replay.transpose()?.map(|recording| Question::Replay(recording.into())))
            .or(self.always_reachable.clone().map(Question::AlwaysReachable))
            .or(self.inductive.clone().map(Question::Inductive));
        let Options { modes, amendments, .. } = &*options;
        let clashes = [
            (modes.strategy != Strategy::BreadthFirst, "-simulate, -dfid or -depth-first"),
            (modes.continues || modes.dump.is_some() || modes.coverage.is_some(), "-continue, -dump or -coverage"),
            (!amendments.invariants.is_empty() || amendments.level_limit.is_some(), "-inv or -invlevel"),
            (!amendments.postconditions.is_empty(), "-postCondition"),
            (options.replay.is_some(), "-loadTrace"),
        ];
        match clashes.iter().find(|clash| clash.0 && amendments.question.is_some()) {
            Some((_, flags)) => Err(format!("replay, --always-reachable and --inductive do not go with {flags}")),
            None => Ok(()),
        }
    }
}

fn read(path: &Path) -> io::Result<Vec<u8>> {
    if path == "-" { primed::read_stream(io::stdin()) } else { primed::read_data(path) }
}
