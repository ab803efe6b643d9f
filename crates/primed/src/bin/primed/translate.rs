//! `primed translate`: PlusCal to TLA+, in the module's own file.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use primed::{Diagnostic, ExitStatus, Sources};
use primed_pluscal::{Document, Options, Translation};

use crate::files::with_extension;
use crate::original::Original;
use crate::terminal::{complain, printed, refuse, show};

pub const NO_ALGORITHM: &str = "no-algorithm";

#[derive(clap::Args)]
#[group(id = "translate")]
pub struct Arguments {
    /// The module; `.tla` is optional
    #[arg(value_name = "SPEC")]
    file: PathBuf,
    /// Print the translated module, and leave the file alone
    #[arg(long, conflicts_with = "check")]
    stdout: bool,
    /// Change nothing; exit 1 if translating would change the file
    #[arg(long)]
    check: bool,
    /// Options as in `PlusCal options (...)`, such as "wf, lineWidth 100"
    #[arg(long, value_name = "LIST", default_value = "", hide_default_value = true)]
    options: String,
}

pub fn run(arguments: &Arguments) -> Result<ExitStatus, ExitStatus> {
    let mut options = Options::default();
    options.read(arguments.options.split(',').flat_map(str::split_whitespace)).map_err(refuse)?;
    let path = with_extension(&arguments.file, "tla");
    let original = Original::read(&path).map_err(|reason| {
        complain(&format!("Error: {reason}\n"));
        ExitStatus::SpecInvalid
    })?;
    let mut sources = Sources::default();
    let (translated, translation) = translate(&mut sources, &path, &original.text, &options).map_err(|error| {
        show(&error, &sources);
        ExitStatus::SpecInvalid
    })?;
    translation.warnings.iter().for_each(|warning| show(warning, &sources));
    if translation.options.reports_labels {
        translation.added_labels.iter().for_each(|it| complain(&format!("Added {} at {}\n", it.name, it.place)));
    }
    let translated = original.edited(&translated);
    if arguments.stdout {
        printed(io::stdout().write_all(&translated))?;
    } else if translated != original.bytes && arguments.check {
        return Err(refuse(format!("the translation is not current; run `primed translate {}`", path.display())));
    } else if translated != original.bytes {
        replace(&path, &translated).map_err(refuse)?;
    }
    Ok(ExitStatus::Success)
}

/// Gives the whole new text of the module.
pub fn translate(
    sources: &mut Sources,
    path: &Path,
    text: &str,
    options: &Options,
) -> Result<(String, Translation), Box<Diagnostic>> {
    let document = Document::find(sources.add(path.display().to_string(), text), text).ok_or_else(|| {
        Diagnostic::error(NO_ALGORITHM, None, format!("{} has no PlusCal algorithm", path.display()))
            .with_help("an algorithm stands in a comment, and begins with `--algorithm` or `--fair algorithm`")
    })?;
    let translation = document.translate(options)?;
    Ok((document.with(&translation)?, translation))
}

/// A reader sees all of the old text or all of the new. A symbolic link stays one.
pub fn replace(path: &Path, bytes: &[u8]) -> Result<(), String> {
    let write = || {
        let target = fs::canonicalize(path)?;
        let permissions = fs::metadata(&target)?.permissions();
        if permissions.readonly() {
            return Err(io::ErrorKind::PermissionDenied.into());
        }
        let mut new = tempfile::NamedTempFile::new_in(target.with_file_name(""))?;
        new.write_all(bytes)?;
        new.as_file().set_permissions(permissions)?;
        new.as_file().sync_all()?;
        new.persist(&target).map(drop).map_err(io::Error::from)
    };
    write().map_err(|error: io::Error| format!("cannot write {}: {error}", path.display()))
}
