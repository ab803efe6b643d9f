//! `primed eval` and `primed repl`.

mod editor;

use std::path::{Path, PathBuf};

use clap::Args;
use primed::{Behaviour, ExitStatus, Options, Reply, Session, changes};

use self::editor::Editor;
use crate::arguments::Search;
use crate::files::{folders, read_spec, with_extension};
use crate::reach::Reach;
use crate::terminal::{complain, refuse, say, show};

const MOST_LISTED: usize = 50;
const HELP: &str = "\
1 + 1         Evaluate an expression, in the present state if there is one
F(x) == ...   Define something, or define it anew
EXTENDS M     Bring a module into scope
:steps        List the steps that are possible, or the initial states
:take N       Take one of them
:back         Undo a step
:why          Show the guards that block the other actions
:state        Show the present state
:trace        Show the steps that led here
:quit         Leave; so does Ctrl-D
An unfinished input goes on in the next line. An empty line ends a bulleted list.
";

#[derive(Args)]
pub struct Scope {
    /// The spec's configuration [default: its name with .cfg, if there is such a file]
    #[arg(long, value_name = "FILE", requires = "spec")]
    config: Option<PathBuf>,
    #[command(flatten)]
    search: Search,
    #[command(flatten)]
    reach: Reach,
}

#[derive(Args)]
pub struct EvalArguments {
    /// A TLA+ expression
    #[arg(value_name = "EXPR", allow_hyphen_values = true)]
    expression: String,
    /// A module whose definitions it may use
    spec: Option<PathBuf>,
    #[command(flatten)]
    scope: Scope,
}

#[derive(Args)]
pub struct ReplArguments {
    /// A module to explore; `.tla` is optional
    spec: Option<PathBuf>,
    #[command(flatten)]
    scope: Scope,
}

pub fn eval(arguments: &EvalArguments) -> Result<ExitStatus, ExitStatus> {
    let mut session = open(arguments.spec.as_deref(), &arguments.scope)?;
    match told(session.enter(&arguments.expression)).ok_or(ExitStatus::SpecEvaluation)? {
        Some(value) => say(&format!("{value}\n")),
        None => return Err(refuse("this is not an expression; definitions go in a LET".into())),
    }
    Ok(ExitStatus::Success)
}

/// Fails at the end if its input came from a pipe, and some of it failed.
pub fn repl(arguments: &ReplArguments) -> Result<ExitStatus, ExitStatus> {
    let mut session = open(arguments.spec.as_deref(), &arguments.scope)?;
    let mut editor = Editor::new().map_err(|error| refuse(format!("cannot use the terminal: {error}")))?;
    if editor.is_interactive() {
        say("Enter a TLA+ expression or definition, or :help.\n");
        editor.complete_from(session.names());
    }
    let mut has_failed = false;
    while let Some(input) = editor.read(session.depth()) {
        let done = match input.trim().strip_prefix(':').map(|line| line.split_once(' ').unwrap_or((line, ""))) {
            Some(("q" | "quit" | "exit", _)) => break,
            Some((name, argument)) => command(&mut session, name, argument.trim()),
            None if matches!(input.trim(), "help" | "quit" | "exit")
                && !session.names().iter().any(|name| name == input.trim()) =>
            {
                fail("commands begin with a colon, as `:help` and `:quit` do")
            }
            None => told(session.enter(&input)).map(|value| match value {
                Some(value) => say(&format!("{value}\n")),
                None if editor.is_interactive() => editor.complete_from(session.names()),
                None => {}
            }),
        };
        has_failed |= done.is_none();
    }
    Ok(if has_failed && !editor.is_interactive() { ExitStatus::SpecEvaluation } else { ExitStatus::Success })
}

fn open(spec: Option<&Path>, scope: &Scope) -> Result<Session, ExitStatus> {
    let path = spec.map(|spec| with_extension(spec, "tla"));
    let spec = path.as_ref().map(|path| {
        let beside = Some(path.with_extension("cfg")).filter(|config| config.exists());
        let config = scope.config.as_ref().map(|config| with_extension(config, "cfg")).or(beside);
        Ok::<_, ExitStatus>((read_spec(path)?.name, config.as_deref().map(read_spec).transpose()?))
    });
    let mut options = Options::default();
    scope.reach.apply(&mut options);
    let folders = folders(&path.clone().unwrap_or_default(), &scope.search);
    told(Session::open(spec.transpose()?, folders, options)).ok_or(ExitStatus::SpecInvalid)
}

/// `None` if it fails.
fn command(session: &mut Session, name: &str, argument: &str) -> Option<()> {
    match name {
        "h" | "help" => say(HELP),
        "s" | "steps" => steps(session)?,
        "t" | "take" => {
            let index = argument.parse().ok().and_then(|number: usize| number.checked_sub(1));
            let reply = session.take(index.unwrap_or(usize::MAX));
            if reply.answer == Some(true) {
                last_step(&told(session.behaviour())?);
            }
            told(reply)?.then_some(()).or_else(|| fail("`:take` needs one of the numbers that `:steps` lists"))?;
        }
        "b" | "back" => session.back().then_some(()).or_else(|| fail("there is no step to undo"))?,
        "why" | "state" | "trace" if session.depth() == 0 => fail("there is no state yet; see `:steps`")?,
        "why" if !told(session.blocked())? => say("Every action can run.\n"),
        "why" => {}
        "state" => say(&lines("", changes(&Vec::new(), &told(session.behaviour())?.states.last()?.variables))),
        "trace" => say(&told(session.behaviour())?.compact()),
        _ => fail(&format!("there is no command `:{name}`; see `:help`"))?,
    }
    Some(())
}

fn steps(session: &Session) -> Option<()> {
    let (present, moves) = told(session.moves())?;
    let before = present.map(|state| state.variables).unwrap_or_default();
    for (number, step) in (1..).zip(&moves).take(MOST_LISTED) {
        let name = step.action.as_ref().map_or("Initial state".into(), ToString::to_string);
        say(&format!("{number:>3}  {name}\n{}", lines("       ", changes(&before, &step.variables))));
    }
    match moves.len() {
        0 => say("No step is possible.\n"),
        count if count > MOST_LISTED => say(&format!("and {} more, which `:take` accepts too\n", count - MOST_LISTED)),
        _ => {}
    }
    Some(())
}

fn last_step(behaviour: &Behaviour) {
    let mut states = behaviour.states.iter().rev().map(|state| state.variables.clone());
    let (after, before) = (states.next().unwrap_or_default(), states.next().unwrap_or_default());
    say(&lines("", changes(&before, &after)));
}

fn lines(indent: &str, lines: Vec<String>) -> String {
    lines.iter().map(|line| format!("{indent}{line}\n")).collect()
}

/// Shows all that a reply has but its answer.
fn told<T>(reply: Reply<T>) -> Option<T> {
    say(&lines("", reply.printed));
    reply.diagnostics.iter().for_each(|diagnostic| show(diagnostic, &reply.sources));
    reply.answer
}

fn fail(reason: &str) -> Option<()> {
    complain(&format!("Error: {reason}\n"));
    None
}
