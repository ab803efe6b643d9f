//! `primed init`

use std::fs::File;
use std::io::{ErrorKind, Write};
use std::path::PathBuf;

use clap::Args;
use primed::{ExitStatus, Modules};

use crate::arguments::Search;
use crate::files::{folders, read_spec, with_extension};
use crate::terminal::{refuse, say, show};

#[derive(Args)]
pub struct InitArguments {
    /// The root module; `.tla` is optional
    spec: PathBuf,
    #[command(flatten)]
    search: Search,
}

pub fn run(arguments: &InitArguments) -> Result<ExitStatus, ExitStatus> {
    let spec = with_extension(&arguments.spec, "tla");
    let mut modules = Modules::new(&[], &folders(&spec, &arguments.search));
    let text = primed::starter_config(&read_spec(&spec)?, &mut modules).map_err(|(errors, sources)| {
        errors.iter().for_each(|error| show(error, &sources));
        ExitStatus::SpecInvalid
    })?;
    let path = spec.with_extension("cfg");
    File::create_new(&path).and_then(|mut file| file.write_all(text.as_bytes())).map_err(|error| {
        refuse(match error.kind() {
            ErrorKind::AlreadyExists => format!("{} exists already, and is left as it is", path.display()),
            _ => format!("cannot write {}: {error}", path.display()),
        })
    })?;
    say(&format!("Wrote {}:\n{text}", path.display()));
    Ok(ExitStatus::Success)
}
