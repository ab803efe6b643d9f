//! Finding and reading users' files.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use primed_resolve::Loader;
use primed_syntax::MAX_FILE_BYTES;

use crate::{Jar, Source};

/// The size of the largest trace, log or file of data that is read.
const MAX_DATA_BYTES: usize = 1 << 30;

/// Reads a module or a configuration.
pub fn read(path: &Path) -> io::Result<Source> {
    Ok(Source { name: path.display().to_string(), text: decode(&read_undecoded(path)?).into_owned() })
}

/// The bytes of a module or a configuration.
pub fn read_undecoded(path: &Path) -> io::Result<Vec<u8>> {
    read_file(path, MAX_FILE_BYTES)
}

/// The bytes of a trace, a log, or a file that a spec reads.
pub fn read_data(path: &Path) -> io::Result<Vec<u8>> {
    read_file(path, MAX_DATA_BYTES)
}

/// Likewise, from a pipe.
pub fn read_stream(stream: impl Read) -> io::Result<Vec<u8>> {
    read_within(stream, 0, MAX_DATA_BYTES)
}

/// UTF-8, unless a byte order mark says otherwise. Stray bytes do no harm in a comment, and are reported by the parser
/// elsewhere.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

fn read_file(path: &Path, limit: usize) -> io::Result<Vec<u8>> {
    let file = File::open(path)?;
    let size = file.metadata()?.len();
    read_within(file, size, limit)
}

/// A device, a pipe or an archive may hold more than the `size` that it claims.
pub(crate) fn read_within(reader: impl Read, size: u64, limit: usize) -> io::Result<Vec<u8>> {
    if size <= limit as u64 {
        let (mut bytes, mut reader) = (Vec::new(), reader.take(limit as u64));
        bytes.try_reserve_exact(size as usize)?;
        reader.read_to_end(&mut bytes)?;
        if reader.into_inner().read(&mut [0])? == 0 {
            return Ok(bytes);
        }
    }
    Err(io::Error::new(io::ErrorKind::FileTooLarge, format!("it is larger than the limit of {} MiB", limit >> 20)))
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
