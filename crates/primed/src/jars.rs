//! Modules inside Java archives.

use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};

use primed_resolve::Loader;
use primed_syntax::MAX_FILE_BYTES;
use zip::ZipArchive;

use crate::modules::{decode, read_within};

pub struct Jar {
    path: PathBuf,
    archive: ZipArchive<BufReader<File>>,
}

impl Jar {
    /// As on Java's class path, a file that is missing or is no archive holds nothing.
    pub fn open(path: &Path) -> Option<Self> {
        Some(Self { path: path.into(), archive: ZipArchive::new(BufReader::new(File::open(path).ok()?)).ok()? })
    }

    /// The text of an entry, if there is one of that name.
    pub fn read(&mut self, name: &str) -> Result<Option<String>, String> {
        let Some(index) = self.archive.index_for_name(name) else { return Ok(None) };
        let entry = self.archive.by_index(index).map_err(std::io::Error::from);
        match entry.and_then(|entry| read_within(entry, 0, MAX_FILE_BYTES)) {
            Ok(bytes) => Ok(Some(decode(&bytes).into_owned())),
            Err(error) => Err(format!("cannot read {name} in {}: {error}", self.path.display())),
        }
    }
}

impl Loader for Jar {
    fn load(&mut self, module: &str) -> Result<Option<(String, String)>, String> {
        let name = format!("{module}.tla");
        Ok(self.read(&name)?.map(|text| (self.path.join(name).display().to_string(), text)))
    }
}
