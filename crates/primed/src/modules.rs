//! Finding and reading users' files.

use std::io;
use std::path::{Path, PathBuf};

use primed_resolve::Loader;

use crate::Source;

/// Reads a file. Bytes that are not UTF-8 do no harm in a comment, and are reported by the parser elsewhere.
pub fn read(path: &Path) -> io::Result<Source> {
    Ok(Source { name: path.display().to_string(), text: String::from_utf8_lossy(&std::fs::read(path)?).into_owned() })
}

/// Looks for `Module.tla` in each folder in turn.
#[derive(Clone, Debug, Default)]
pub struct Folders(pub Vec<PathBuf>);

impl Loader for Folders {
    fn load(&mut self, module: &str) -> Result<Option<(String, String)>, String> {
        let Some(path) = self.0.iter().map(|folder| folder.join(format!("{module}.tla"))).find(|path| path.is_file())
        else {
            return Ok(None);
        };
        let Source { name, text } = read(&path).map_err(|error| format!("cannot read {}: {error}", path.display()))?;
        Ok(Some((name, text)))
    }
}

/// The modules that were given as strings, then those in folders.
pub(crate) struct Modules<'c> {
    pub given: &'c [(String, String)],
    pub folders: Folders,
}

impl Loader for Modules<'_> {
    fn load(&mut self, module: &str) -> Result<Option<(String, String)>, String> {
        match self.given.iter().find(|given| given.0 == module) {
            Some((name, text)) => Ok(Some((format!("{name}.tla"), text.clone()))),
            None => self.folders.load(module),
        }
    }
}
