//! The file that makes a folder of parcels a checkpoint. `docs/formats.md` describes it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use primed_search::{Parcel, Snapshot};
use serde::{Deserialize, Serialize};

pub const FILE: &str = "checkpoint";
const HEADING: &str = "primed-checkpoint";
const VERSION: u32 = 1;

/// Each thing that the search depends on, by what the user calls it, with a checksum or a value.
pub type Ties = BTreeMap<String, String>;

#[derive(Serialize, Deserialize)]
pub struct Checkpoint {
    pub ties: Ties,
    /// Of the files that the spec has read, or `None` for one that it could not.
    pub files: BTreeMap<String, Option<u32>>,
    /// What `JavaTime` gave its constants.
    pub start: Option<u64>,
    pub search: Snapshot,
    /// The model's own part, as JSON.
    pub keepsake: Parcel,
    pub is_symmetry_false: bool,
    /// The exit status of a violation that the run went on from.
    pub violation: Option<u8>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Receipt {
    pub bytes: usize,
    pub crc32: u32,
}

#[derive(Serialize, Deserialize)]
pub struct Manifest {
    pub checkpoint: Checkpoint,
    pub parcels: BTreeMap<u64, Receipt>,
}

impl Manifest {
    pub fn text(&self) -> String {
        let body = serde_json::to_string(self).expect("its keys are strings and numbers");
        format!("{HEADING} {VERSION} {:08x}\n{body}", crc32fast::hash(body.as_bytes()))
    }

    /// Fails with what is wrong with the file.
    pub fn read(bytes: &[u8]) -> Result<Self, String> {
        let text = String::from_utf8_lossy(bytes);
        let (first, body) = text.split_once('\n').unwrap_or((&text, ""));
        let [HEADING, version, checksum] = first.split_whitespace().collect::<Vec<_>>()[..] else {
            return Err("is damaged, or is not one of primed's".into());
        };
        if version != VERSION.to_string() {
            return Err(format!("has the format version {version}, and this primed reads only version {VERSION}"));
        }
        if checksum != format!("{:08x}", crc32fast::hash(body.as_bytes())) {
            return Err("is damaged: its checksum is wrong".into());
        }
        serde_json::from_str(body).map_err(|error| format!("is damaged: {error}"))
    }
}

impl Checkpoint {
    /// Fails with the first thing that differs.
    pub fn verify_ties(&self, now: &Ties) -> Result<(), String> {
        let names = || self.ties.keys().chain(now.keys());
        let changed = names().find(|&name| self.ties.get(name).zip(now.get(name)).is_some_and(|(old, new)| old != new));
        match changed.or_else(|| names().find(|&name| self.ties.get(name) != now.get(name))) {
            Some(name) => Err(format!("it is of another check: {name} is not as it was")),
            None => Ok(()),
        }
    }
}

/// The folder itself if it is a checkpoint, or else the checkpoint in it that was written last.
pub fn find(folder: &Path) -> Option<PathBuf> {
    let inner = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    let written = |folder: PathBuf| {
        Some((folder.join(FILE).metadata().ok().filter(std::fs::Metadata::is_file)?.modified().ok(), folder))
    };
    written(folder.to_owned()).or_else(|| inner.filter_map(written).max()).map(|found| found.1)
}
