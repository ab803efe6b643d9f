//! Finding and reading users' files.

use std::io;
use std::path::{Path, PathBuf};

use primed_resolve::Loader;

use crate::{Jar, Source};

/// Reads a file. Bytes that are not UTF-8 do no harm in a comment, and are reported by the parser elsewhere.
pub fn read(path: &Path) -> io::Result<Source> {
    Ok(Source { name: path.display().to_string(), text: String::from_utf8_lossy(&std::fs::read(path)?).into_owned() })
}

/// Where to look for `Module.tla`, in turn. A path that names a file is a jar.
#[derive(Clone, Debug, Default)]
pub struct Folders(pub Vec<PathBuf>);

/// The modules that were given as strings, then those in folders.
pub struct Modules<'c> {
    given: &'c [(String, String)],
    places: Vec<Place>,
}

enum Place {
    Folder(PathBuf),
    Jar(Jar),
}

impl<'c> Modules<'c> {
    pub fn new(given: &'c [(String, String)], folders: &Folders) -> Self {
        let place = |path: &PathBuf| match path.is_file() {
            true => Jar::open(path).map(Place::Jar),
            false => Some(Place::Folder(path.clone())),
        };
        Self { given, places: folders.0.iter().filter_map(place).collect() }
    }
}

impl Loader for Modules<'_> {
    fn load(&mut self, module: &str) -> Result<Option<(String, String)>, String> {
        match self.given.iter().find(|given| given.0 == module) {
            Some((name, text)) => Ok(Some((format!("{name}.tla"), text.clone()))),
            None => self.places.iter_mut().find_map(|place| place.load(module).transpose()).transpose(),
        }
    }
}

impl Loader for Place {
    fn load(&mut self, module: &str) -> Result<Option<(String, String)>, String> {
        let path = match self {
            Self::Jar(jar) => return jar.load(module),
            Self::Folder(folder) => folder.join(format!("{module}.tla")),
        };
        if !path.is_file() {
            return Ok(None);
        }
        let Source { name, text } = read(&path).map_err(|error| format!("cannot read {}: {error}", path.display()))?;
        Ok(Some((name, text)))
    }
}
