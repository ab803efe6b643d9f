//! Runs the user's TLC on a copy of a model, so that what it writes beside a spec goes with the copy.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{fs, io};

use crate::Check;

/// What TLC printed, and what else is known of its run.
#[derive(Clone, Debug, Default)]
pub struct TlcRun {
    pub output: String,
    pub status: Option<i32>,
    pub elapsed: Option<Duration>,
}

impl TlcRun {
    /// `command` is a program and its first arguments. No shell sees it. It runs in the working folder.
    ///
    /// # Errors
    /// If the copy cannot be made, or the program does not start.
    pub fn start(command: &[String], check: &Check) -> io::Result<Self> {
        let (program, arguments) = command.split_first().ok_or_else(|| io::Error::other("the command is empty"))?;
        let scratch = tempfile::Builder::new().prefix("primed-compare").tempdir()?;
        copy_modules(check, scratch.path())?;
        let spec = scratch.path().join(format!("{}.tla", check.spec.module_name()));
        fs::write(&spec, &check.spec.text)?;
        let source = check.config.as_ref().map_err(|reason| io::Error::other(reason.clone()))?;
        let config = scratch.path().join(Path::new(&source.name).file_name().unwrap_or_default());
        fs::write(&config, &source.text)?;

        let mut tlc = Command::new(program);
        tlc.args(arguments).args((!check.options.check_deadlock).then_some("-deadlock"));
        tlc.arg("-metadir").arg(scratch.path().join("states")).arg("-config").arg(config).arg(spec);
        let start = Instant::now();
        let finished = tlc.stdin(Stdio::null()).output()?;
        let output = String::from_utf8_lossy(&[finished.stdout, finished.stderr].concat()).into_owned();
        Ok(Self { output, status: finished.status.code(), elapsed: Some(start.elapsed()) })
    }
}

/// Those that are looked for first come last, and so stay. A class may override a module's definitions.
fn copy_modules(check: &Check, scratch: &Path) -> io::Result<()> {
    for folder in check.folders.0.iter().rev().map(|folder| Path::new(".").join(folder)).filter(|it| it.is_dir()) {
        for entry in fs::read_dir(folder)? {
            let (name, path) = entry.map(|entry| (entry.file_name(), entry.path()))?;
            if path.is_file() && path.extension().is_some_and(|extension| extension == "tla" || extension == "class") {
                fs::write(scratch.join(name), fs::read(path)?)?;
            }
        }
    }
    check.modules.iter().try_for_each(|(name, text)| fs::write(scratch.join(format!("{name}.tla")), text))
}
