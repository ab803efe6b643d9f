//! The files, commands and environment that a spec reaches, within its permissions.

use std::fs::{self, OpenOptions};
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};
use std::process::Command;

use primed_eval::{Execution, WorldError, WriteMode};

/// What a spec may do besides reading. A spec is a stranger's program, so by default it is neither.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Permissions {
    /// Run commands.
    pub execute: bool,
    /// Write outside the working folder, the spec's folder and the temporary folder.
    pub write_anywhere: bool,
    /// Write nowhere, not even in those folders.
    pub write_nothing: bool,
}

impl Permissions {
    pub(crate) fn write(self, spec: &Path, file: &Path, bytes: &[u8], mode: WriteMode) -> Result<(), WorldError> {
        if self.write_nothing {
            return Err(WorldError::Refused("a spec writes no files while it is being mutated".into()));
        }
        let file = if self.write_anywhere { file.to_owned() } else { confined(spec, file)? };
        if let Some(folder) = file.parent().filter(|_| mode.create_folders) {
            fs::create_dir_all(folder)?;
        }
        let WriteMode { append, truncate, create, create_new, .. } = mode;
        let mut options = OpenOptions::new();
        options.write(true).append(append).truncate(truncate).create(create).create_new(create_new);
        Ok(options.open(file)?.write_all(bytes)?)
    }

    pub(crate) fn execute(self, command: &[String], variables: &[(String, String)]) -> Result<Execution, WorldError> {
        if !self.execute {
            return Err(WorldError::Refused("a spec runs commands only with `--allow-exec`".into()));
        }
        let (program, arguments) = command.split_first().ok_or_else(|| io::Error::other("it names no program"))?;
        let output = Command::new(program).args(arguments).envs(variables.iter().cloned()).output()?;
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        Ok(Execution { status: output.status.code().unwrap_or(-1), stdout, stderr })
    }
}

/// Where the file really is, if that is inside a folder that any spec may write in.
fn confined(spec: &Path, file: &Path) -> Result<PathBuf, WorldError> {
    let folders = [".".into(), Path::new(".").join(spec.with_file_name("")), std::env::temp_dir()];
    let is_inside =
        |file: &PathBuf| folders.iter().filter_map(|it| it.canonicalize().ok()).any(|folder| file.starts_with(folder));
    real_path(file).filter(is_inside).ok_or_else(|| {
        let reason = "a spec writes outside the working, spec and temporary folders only with `--allow-write`";
        WorldError::Refused(reason.into())
    })
}

/// Follows links and `..` in a path whose end need not exist. `None` for a link to nothing.
fn real_path(path: &Path) -> Option<PathBuf> {
    let mut real = PathBuf::new();
    for component in std::path::absolute(path).ok()?.components() {
        if component == Component::ParentDir {
            real.pop();
        } else {
            real.push(component);
        }
        if !matches!(component, Component::Prefix(_)) && real.symlink_metadata().is_ok() {
            real = real.canonicalize().ok()?;
        }
    }
    Some(real)
}
