//! Hands a command to a real Java.

use std::env;
use std::ffi::OsString;
use std::io;
use std::path::PathBuf;
use std::process::Command;

/// The launchers that a command has been through, so that two copies of primed cannot pass it back and forth.
const LAUNCHERS: &str = "PRIMED_LAUNCHERS";

/// Takes the first `java` of `JAVA_HOME` and `PATH` that is not primed. Gives its exit status.
pub fn run(words: &[OsString]) -> Result<u8, String> {
    let own = env::current_exe().and_then(|path| path.canonicalize());
    let own = own.map_err(|error| format!("primed cannot tell it from itself: {error}"))?;
    let launchers: Vec<_> = env::var_os(LAUNCHERS).iter().flat_map(env::split_paths).chain([own]).collect();
    let home = env::var_os("JAVA_HOME").map(|home| PathBuf::from(home).join("bin"));
    let at_home = which::which_in_global("java", home).into_iter().flatten();
    let java = at_home
        .chain(which::which_all_global("java").into_iter().flatten())
        .find(|java| java.canonicalize().is_ok_and(|java| !launchers.contains(&java)))
        .ok_or("there is none in JAVA_HOME or on the PATH")?;
    let launchers = env::join_paths(launchers).map_err(|error| error.to_string())?;
    replace_process(Command::new(&java).args(words).env(LAUNCHERS, launchers))
        .map_err(|error| format!("{} does not start: {error}", java.display()))
}

/// Signals then reach Java itself.
#[cfg(unix)]
fn replace_process(command: &mut Command) -> io::Result<u8> {
    Err(std::os::unix::process::CommandExt::exec(command))
}

#[cfg(not(unix))]
fn replace_process(command: &mut Command) -> io::Result<u8> {
    Ok(command.status()?.code().and_then(|code| code.try_into().ok()).unwrap_or(u8::MAX))
}
