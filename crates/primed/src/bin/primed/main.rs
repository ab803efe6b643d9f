//! The `primed` command.

mod allocator;
mod arguments;
mod check;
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
mod parse;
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
use std::process::ExitCode;

use clap::CommandFactory;
use primed::ExitStatus;

use crate::arguments::{Arguments, Command};
use crate::terminal::refuse;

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
    if arguments
        .as_ref()
        .is_ok_and(|arguments| !matches!(arguments.command, None | Some(Command::Check(_) | Command::Replay(_))))
    {
        stopping::guard_memory();
    }
    let status = arguments.and_then(|arguments| match arguments.command {
        Some(Command::Check(arguments)) => check::run(&arguments),
        Some(Command::Parse(arguments)) => Ok(parse::run(&arguments)),
        Some(Command::Init(arguments)) => init::run(&arguments),
        Some(Command::Mutate(arguments)) => mutate::run(&arguments),
        Some(Command::Test(arguments)) => test::run(&arguments),
        Some(Command::Compare(arguments)) => compare::run(&arguments),
        Some(Command::Explore(arguments)) => explore::run(&arguments),
        Some(Command::Eval(arguments)) => repl::eval(&arguments),
        Some(Command::Repl(arguments)) => repl::repl(&arguments),
        Some(Command::Translate(arguments)) => translate::run(&arguments),
        Some(Command::Replay(arguments)) => check::run(&arguments.into_check().map_err(refuse)?),
        Some(Command::SetupJava { dir }) => java::setup(&dir).map(|()| ExitStatus::Success).map_err(refuse),
        Some(Command::Completions { shell }) => {
            help::completions(shell, help::with_help(Arguments::command()));
            Ok(ExitStatus::Success)
        }
        None => check::run(&arguments.check),
    });
    status.unwrap_or_else(|early| early)
}
