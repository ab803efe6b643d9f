//! Modules inside Java archives.

use std::fs::File;
use std::io::{BufReader, Read};
use std::path::{Path, PathBuf};

use primed_resolve::Loader;
use zip::ZipArchive;

/// Bounds what a small archive can unpack to.
const MOST_BYTES: u64 = 64 << 20;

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
        let mut bytes = Vec::new();
        let entry = self.archive.by_index(index).map_err(std::io::Error::from);
        match entry.and_then(|entry| entry.take(MOST_BYTES).read_to_end(&mut bytes)) {
            Ok(_) => Ok(Some(String::from_utf8_lossy(&bytes).into_owned())),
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
