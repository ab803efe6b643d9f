//! The command line.

use std::ffi::OsString;
use std::num::NonZero;
use std::path::PathBuf;
use std::str::FromStr;

use clap::{Args, CommandFactory, FromArgMatches, Parser, Subcommand};
use primed::ExitStatus;

use crate::files::with_extension;
use crate::help::with_help;
use crate::terminal::refuse;
use crate::tlc_flags::{Bounds, Output, respell, with_ignored};

/// Checks a TLA+ spec, and prints what TLC would.
///
/// A flag may have one dash, as TLC spells it, or two. Those that tune TLC's internals are accepted and ignored.
#[derive(Parser)]
#[command(version, args_conflicts_with_subcommands = true, subcommand_negates_reqs = true, args_override_self = true)]
#[command(arg_required_else_help = true)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub check: CheckArguments,
}

#[derive(Subcommand)]
pub enum Command {
    /// Check a spec; this word may be left out
    #[command(args_override_self = true)]
    Check(Box<CheckArguments>),
    /// Check modules' syntax, names and levels
    Parse(ParseArguments),
    /// Write a first configuration beside a spec that has none
    Init(crate::init::InitArguments),
    /// Break a spec in small ways, and show which of them no check catches
    Mutate(crate::mutate::MutateArguments),
    /// Check every model under a folder against the expectations in its configuration
    Test(crate::test::TestArguments),
    /// Set primed's verdict, counts and trace beside TLC's
    Compare(crate::compare::CompareArguments),
    /// Step through a spec, check it and see its states, in a browser
    Explore(crate::explore::ExploreArguments),
    /// Print the value of an expression
    Eval(crate::repl::EvalArguments),
    /// Evaluate expressions, and step through a spec, interactively
    Repl(crate::repl::ReplArguments),
    /// Write the TLA+ translation of a PlusCal algorithm into its module
    Translate(crate::translate::Arguments),
    /// Say whether a saved trace or a log is a behaviour of a spec
    Replay(Box<crate::questions::ReplayArguments>),
    /// Create DIR/bin/java, through which tools that start TLC use primed
    SetupJava {
        /// The folder that tools will take for Java's home
        #[arg(value_hint = clap::ValueHint::DirPath)]
        dir: PathBuf,
    },
    /// Print a script that completes primed's commands and flags
    Completions {
        /// The shell that will read it
        shell: clap_complete::Shell,
    },
}

#[derive(Args)]
pub struct CheckArguments {
    /// The root module; `.tla` is optional
    #[arg(required = true)]
    pub spec: Option<PathBuf>,
    /// The configuration [default: the spec's name with .cfg]
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
    /// Threads to use; the output is the same for any number
    #[arg(long, value_name = "N|auto", default_value = "auto")]
    pub workers: Workers,
    /// Do NOT check for deadlock
    #[arg(long)]
    pub deadlock: bool,
    /// When to check temporal properties: as the search goes, only at its end, or never
    #[arg(long, value_name = "WHEN", default_value = "default", ignore_case = true)]
    pub lncheck: LivenessCheck,
    /// Give TLC's verdict even where TLC passes a spec that is wrong
    #[arg(long)]
    pub as_tlc: bool,
    /// Fail a pass that has findings, such as an action that never ran; exit 154
    #[arg(long)]
    pub strict: bool,
    #[command(flatten)]
    pub search: Search,
    #[command(flatten)]
    pub modes: crate::modes::ModeArguments,
    #[command(flatten)]
    pub bounds: Bounds,
    #[command(flatten)]
    pub storage: crate::storage::StorageArguments,
    #[command(flatten)]
    pub reach: crate::reach::Reach,
    #[command(flatten)]
    pub output: Output,
    #[command(flatten)]
    pub questions: crate::questions::Questions,
}

#[derive(Args)]
pub struct ParseArguments {
    /// The modules; `.tla` is optional
    #[arg(value_name = "SPEC", required = true)]
    pub specs: Vec<PathBuf>,
    /// Check only each file's own syntax
    #[arg(long)]
    pub syntax_only: bool,
    #[command(flatten)]
    pub search: Search,
}

#[derive(Args)]
pub struct Search {
    /// Look for modules in this folder or jar, after the spec's folder and before those in $TLA_PATH
    #[arg(short = 'I', long, value_name = "DIR")]
    pub include: Vec<PathBuf>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum LivenessCheck {
    #[value(alias = "seq")]
    Default,
    #[value(alias = "seqfinal")]
    Final,
    Off,
}

/// `None` for all cores.
#[derive(Clone, Copy)]
pub struct Workers(pub Option<usize>);

impl FromStr for Workers {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        if text.eq_ignore_ascii_case("auto") {
            return Ok(Self(None));
        }
        text.parse()
            .map(|count: NonZero<usize>| Self(Some(count.get())))
            .map_err(|_| "expected a positive number or `auto`")
    }
}

impl Arguments {
    /// Prints the help, or what is wrong, and gives the status to exit with.
    pub fn read(words: Vec<OsString>) -> Result<Self, ExitStatus> {
        let command = with_ignored(with_help(Self::command())).mut_subcommand("check", with_ignored);
        if let Some(reason) = misspelt_command(&command, &words) {
            return Err(refuse(reason));
        }
        let words = crate::modes::bind_optional_values(respell(&command, words).map_err(refuse)?);
        command.try_get_matches_from(words).and_then(|matches| Self::from_arg_matches(&matches)).map_err(|error| {
            // With nowhere to write, the status still says it.
            let _ = error.print();
            if error.use_stderr() { ExitStatus::Refused } else { ExitStatus::Success }
        })
    }
}

/// A first word that is no command would be taken for a spec.
fn misspelt_command(command: &clap::Command, words: &[OsString]) -> Option<String> {
    let word = words.get(1)?.to_str().filter(|word| !word.starts_with('-') && !word.contains('.'))?;
    if command.find_subcommand(word).is_some() || with_extension(word.as_ref(), "tla").exists() {
        return None;
    }
    let advice = primed_syntax::did_you_mean(word, command.get_subcommands().map(clap::Command::get_name))?;
    Some(format!("there is no command `{word}`, and no file {word}.tla; {advice}"))
}
