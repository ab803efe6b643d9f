//! Stands in for `java`, for tools that start TLC through one. The program does so when it is called by that name.

mod invocation;
mod pcal;
mod real;
mod sany;
mod setup;

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::Path;

use primed::ExitStatus;

use self::invocation::{Invocation, Request};
pub use self::setup::setup;
use crate::storage::LEAST_MEMORY;
use crate::terminal::{complain, refuse};

/// Gives the exit status.
type Main = fn(&Invocation) -> u8;

/// The classes that primed serves. Any other goes to a real Java.
const CLASSES: [(&str, Main); 4] =
    [("pcal.trans", pcal::run), ("tlc2.TLC", tlc), ("tlc2.REPL", repl), ("tla2sany.SANY", sany::run)];

/// The system properties that stand for a flag with the same value.
const PROPERTIES: [(&str, &str); 3] = [
    ("tlc2.TLC.stopAfter", "--time-limit"),
    ("tlc2.TLC.progressInterval", "--progress-interval"),
    ("tlc2.value.Values.width", "--width"),
];

/// Tools look for a quoted version of 11 or more.
const VERSION: &str =
    concat!("java version \"21\"\nThis is primed ", env!("CARGO_PKG_VERSION"), ", which stands in for Java.\n");

pub fn is_called(program: &OsString) -> bool {
    Path::new(program).file_stem().is_some_and(|name| name == "java")
}

/// Gives the exit status.
pub fn run(words: &[OsString]) -> u8 {
    match invocation::read(words) {
        Request::Version { is_on_stdout: true } => drop(io::stdout().write_all(VERSION.as_bytes())),
        Request::Version { is_on_stdout: false } => complain(VERSION),
        Request::Run(class, invocation) => {
            let served = CLASSES.iter().find(|served| served.0 == class.replace('/', "."));
            return served.map_or_else(|| hand_over(&class, words), |(_, main)| main(&invocation));
        }
        Request::Other => return hand_over("this command", words),
    }
    ExitStatus::Success.code()
}

fn hand_over(what: &str, words: &[OsString]) -> u8 {
    real::run(words).unwrap_or_else(|reason| {
        let served = CLASSES.map(|served| served.0).join(", ");
        refuse(format!("{what} needs a real Java, but {reason}. primed serves only {served}")).code()
    })
}

/// Evaluates its one argument, if it has one.
fn repl(invocation: &Invocation) -> u8 {
    let command = if invocation.arguments.is_empty() { "repl" } else { "eval" };
    let mut words = vec![OsString::from("primed"), command.into()];
    words.extend(invocation.module_path().into_iter().flat_map(|place| ["-I".into(), place.into()]));
    words.extend(invocation.arguments.iter().cloned());
    crate::run(words).code()
}

fn tlc(invocation: &Invocation) -> u8 {
    let mut words = vec![OsString::from("primed"), "--sany-layout".into()];
    for (property, flag) in PROPERTIES {
        // TLC takes a number below 1 to mean the default.
        let value = invocation.property(property).filter(|value| !value.starts_with('-') && *value != "0");
        words.extend(value.map(|value| format!("{flag}={value}").into()));
    }
    if invocation.property("tlc2.tool.queue.IStateQueue").is_some_and(|queue| queue.ends_with("StateDeque")) {
        words.push("--depth-first".into());
    }
    words.extend(invocation.memory.map(|bytes| format!("--memory={}", bytes.max(LEAST_MEMORY)).into()));
    words.extend(invocation.properties.iter().map(|(name, value)| format!("--property={name}={value}").into()));
    words.extend(invocation.arguments.iter().cloned());
    words.extend(invocation.module_path().into_iter().flat_map(|place| ["-I".into(), place.into()]));
    crate::run(words).code()
}
