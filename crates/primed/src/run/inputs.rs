//! What a run has taken from outside, so that a spec that is compiled again is told the same.

use std::collections::BTreeMap;
use std::io;
use std::sync::{Mutex, MutexGuard, PoisonError};

use web_time::{SystemTime, UNIX_EPOCH};

/// By name, the checksum of each file that the spec has read, or `None` for one that it could not read.
pub type Checksums = BTreeMap<String, Option<u32>>;

#[derive(Default)]
pub struct Inputs(Mutex<Record>);

#[derive(Default)]
struct Record {
    /// Read since the spec last wrote a file or ran a command.
    files: BTreeMap<String, Result<Vec<u8>, (io::ErrorKind, String)>>,
    /// With `None` for a file that the spec itself changes.
    checksums: BTreeMap<String, Option<Option<u32>>>,
    /// The time that constants see.
    start: Option<u64>,
    is_compiling: bool,
}

impl Inputs {
    fn record(&self) -> MutexGuard<'_, Record> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn read(&self, name: &str) -> io::Result<Vec<u8>> {
        let Record { files, checksums, .. } = &mut *self.record();
        let read = files.entry(name.into()).or_insert_with(|| {
            let read = crate::read_data(name.as_ref()).map_err(|error| (error.kind(), error.to_string()));
            let checksum = Some(read.as_deref().ok().map(crc32fast::hash));
            checksums
                .entry(name.into())
                .and_modify(|known| *known = known.filter(|_| *known == checksum))
                .or_insert(checksum);
            read
        });
        read.clone().map_err(|(kind, message)| io::Error::new(kind, message))
    }

    /// The spec is about to write this file, or else to run a command.
    pub fn expect_change(&self, name: Option<&str>) {
        let record = &mut *self.record();
        record.files.clear();
        record.checksums.extend(name.map(|name| (name.to_owned(), None)));
    }

    pub fn checksums(&self) -> Checksums {
        self.record().checksums.iter().filter_map(|(name, checksum)| Some((name.clone(), (*checksum)?))).collect()
    }

    /// Reads the files of an earlier run, and fails with the first that has changed.
    pub fn verify(&self, earlier: &Checksums) -> Result<(), String> {
        let changed =
            earlier.iter().find(|&(name, &checksum)| self.read(name).as_deref().ok().map(crc32fast::hash) != checksum);
        changed.map_or(Ok(()), |(name, _)| Err(format!("the file {name}, which the spec reads, is not as it was")))
    }

    pub fn unix_seconds(&self) -> u64 {
        let (record, now) =
            (&mut *self.record(), SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_secs());
        if record.is_compiling { *record.start.get_or_insert(now) } else { now }
    }

    /// The clock stands still meanwhile, at the same time in each compilation.
    pub fn while_compiling<T>(&self, compile: impl FnOnce() -> T) -> T {
        self.record().is_compiling = true;
        let compiled = compile();
        self.record().is_compiling = false;
        compiled
    }

    pub fn start(&self) -> Option<u64> {
        self.record().start
    }

    pub fn set_start(&self, start: Option<u64>) {
        self.record().start = start;
    }
}
