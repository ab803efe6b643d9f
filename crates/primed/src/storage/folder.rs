//! A run's own folder: a file for each parcel, and a manifest if there is a checkpoint.
//!
//! A checkpoint takes effect when its manifest is renamed into place, after its parcels are on the disk. Until then the
//! parcels of the one before stay, so a run that is killed at any moment leaves one of the two whole.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};

use primed_search::{Parcel, Shelf};

use super::manifest::{self, Checkpoint, Manifest, Receipt};

const LOCK: &str = "lock";
const DRAFT: &str = "checkpoint.new";
const PARCEL: &str = "parcel";
const MOST_OPEN_FILES: usize = 128;

/// It is only made on the disk when something is first put there.
#[derive(Clone)]
pub struct WorkFolder(Arc<Mutex<Contents>>);

#[derive(Default)]
struct Contents {
    parent: Option<PathBuf>,
    /// With the file whose lock keeps other runs out.
    place: Option<(PathBuf, File)>,
    is_sealed: bool,
    next_number: u64,
    /// The parcels that the search still uses.
    live: BTreeMap<u64, Receipt>,
    /// Those of the checkpoint, if there is one. They are safely on the disk.
    kept: Option<BTreeSet<u64>>,
    /// Those of the checkpoint that is being written.
    pending: BTreeSet<u64>,
    open: BTreeMap<u64, Arc<Mutex<File>>>,
}

fn file_of(folder: &Path, number: u64) -> PathBuf {
    folder.join(format!("{number}.{PARCEL}"))
}

fn lock(folder: &Path) -> io::Result<File> {
    let file = File::options().append(true).create(true).open(folder.join(LOCK))?;
    match file.try_lock() {
        Err(fs::TryLockError::WouldBlock) => Err(io::Error::other("another run is using it")),
        // Some network file systems have no locks.
        _ => Ok(file),
    }
}

impl WorkFolder {
    pub(crate) fn new(parent: Option<PathBuf>) -> Self {
        Self(Arc::new(Mutex::new(Contents { parent, ..Contents::default() })))
    }

    /// Takes over the folder of a checkpoint that is whole and that `accept` agrees to. Otherwise says why not.
    pub(crate) fn recover(
        given: &Path,
        accept: impl Fn(&Checkpoint) -> Result<(), String>,
    ) -> Result<(Self, Checkpoint), String> {
        let path = manifest::find(given).ok_or("it holds no checkpoint of primed's")?;
        let file = path.join(manifest::FILE);
        let read = || {
            let bytes = fs::read(&file).map_err(|error| format!("cannot be read: {error}"));
            bytes.and_then(|bytes| Manifest::read(&bytes)).map_err(|why| format!("{} {why}", file.display()))
        };
        // Nothing is written into a folder that is not ours, and nothing is believed that was read without the lock.
        let lock = read().and_then(|_| lock(&path).map_err(|error| error.to_string()))?;
        let Manifest { checkpoint, parcels } = read()?;
        accept(&checkpoint)?;
        for (&number, receipt) in &parcels {
            let file = file_of(&path, number);
            let verified = fs::read(&file).and_then(|bytes| receipt.verify(&bytes));
            verified.map_err(|error| format!("{} is damaged: {error}", file.display()))?;
        }
        let contents = Contents {
            place: Some((path, lock)),
            next_number: parcels.keys().next_back().map_or(0, |last| last + 1),
            kept: Some(parcels.keys().copied().collect()),
            live: parcels,
            ..Contents::default()
        };
        contents.remove_unused();
        Ok((Self(Arc::new(Mutex::new(contents))), checkpoint))
    }

    fn contents(&self) -> MutexGuard<'_, Contents> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Makes the folder if need be.
    pub(crate) fn path(&self) -> io::Result<PathBuf> {
        self.contents().path().map(Path::to_owned)
    }

    /// Where it is, or would be made.
    pub(crate) fn whereabouts(&self) -> PathBuf {
        let contents = self.contents();
        contents.place.as_ref().map_or_else(|| contents.parent(), |place| place.0.clone())
    }

    /// Makes a checkpoint of the live parcels, on another thread. The last one must be done.
    pub(crate) fn commit(&self, checkpoint: Checkpoint) -> io::Result<JoinHandle<io::Result<()>>> {
        let (contents, folder) = (&mut *self.contents(), self.clone());
        let (path, manifest) = (contents.path()?.to_owned(), Manifest { checkpoint, parcels: contents.live.clone() });
        contents.pending = contents.live.keys().copied().collect();
        let new: Vec<_> =
            contents.pending.difference(contents.kept.as_ref().unwrap_or(&BTreeSet::new())).copied().collect();
        thread::Builder::new().spawn(move || {
            let result = folder.write_manifest(&path, &manifest, &new);
            let contents = &mut *folder.contents();
            contents.pending.clear();
            contents.remove_unused();
            result
        })
    }

    fn write_manifest(&self, path: &Path, manifest: &Manifest, new: &[u64]) -> io::Result<()> {
        new.iter().try_for_each(|&number| File::options().write(true).open(file_of(path, number))?.sync_all())?;
        let draft = path.join(DRAFT);
        let mut file = File::create(&draft)?;
        file.write_all(manifest.text().as_bytes())?;
        file.sync_all()?;
        {
            let contents = &mut *self.contents();
            fs::rename(draft, contents.path()?.join(manifest::FILE))?;
            contents.kept = Some(contents.pending.clone());
        }
        // Not every system can do this to a folder.
        let _ = File::open(path).and_then(|folder| folder.sync_all());
        Ok(())
    }

    /// Lets nothing more be written, and gives the folder if it has a checkpoint.
    pub fn seal(&self) -> Option<PathBuf> {
        let contents = &mut *self.contents();
        contents.is_sealed = true;
        contents.kept.as_ref().and(contents.place.as_ref()).map(|place| place.0.clone())
    }

    /// Seals it, and removes all but the checkpoint.
    pub fn close(&self) -> Option<PathBuf> {
        let (checkpoint, contents) = (self.seal(), &mut *self.contents());
        (contents.live, contents.pending, contents.open) = Default::default();
        contents.remove_unused();
        if let Some((path, lock)) = contents.place.take_if(|_| checkpoint.is_none()) {
            drop(lock);
            // Files that are not ours stay, and the folder with them.
            let _ = [LOCK, DRAFT].map(|name| fs::remove_file(path.join(name)));
            let _ = fs::remove_dir(path);
        }
        checkpoint
    }

    /// Seals it, and withdraws its checkpoint.
    pub(crate) fn withdraw(&self) {
        if self.seal().is_some_and(|path| fs::remove_file(path.join(manifest::FILE)).is_ok()) {
            self.contents().kept = None;
        }
    }
}

impl Contents {
    fn parent(&self) -> PathBuf {
        // On many systems /tmp is itself in memory.
        let roomy =
            Some(PathBuf::from("/var/tmp")).filter(|it| std::env::var_os("TMPDIR").is_none() && is_writable(it));
        self.parent.clone().or(roomy).unwrap_or_else(std::env::temp_dir)
    }

    fn path(&mut self) -> io::Result<&Path> {
        if self.is_sealed {
            return Err(io::Error::other("the run is over"));
        }
        let place = match self.place.take() {
            Some(place) => place,
            None => {
                let parent = self.parent();
                fs::create_dir_all(&parent)?;
                let mut builder = tempfile::Builder::new();
                #[cfg(unix)]
                builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
                let folder = builder.prefix("primed-").tempdir_in(parent)?;
                let lock = lock(folder.path())?;
                (folder.keep(), lock)
            }
        };
        Ok(&self.place.insert(place).0)
    }

    fn is_used(&self, number: u64) -> bool {
        self.live.contains_key(&number)
            || self.pending.contains(&number)
            || self.kept.as_ref().is_some_and(|kept| kept.contains(&number))
    }

    /// A file that cannot be removed only wastes space.
    fn remove_unused(&self) {
        let entries = self.place.iter().flat_map(|place| place.0.read_dir()).flatten().flatten();
        for file in entries.map(|entry| entry.path()).filter(|file| file.extension().is_some_and(|it| it == PARCEL)) {
            let number = file.file_stem().and_then(|stem| stem.to_str()?.parse().ok());
            if number.is_some_and(|number| !self.is_used(number)) {
                let _ = fs::remove_file(file);
            }
        }
    }
}

fn is_writable(folder: &Path) -> bool {
    tempfile::tempfile_in(folder).is_ok()
}

/// Other programs need the disk too, so it counts as full a little early.
#[cfg(not(target_family = "wasm"))]
fn require_room(folder: &Path, bytes: usize) -> io::Result<()> {
    const MOST_SPARED: u64 = 256 << 20;
    let is_full = |disk: fs4::FsStats| {
        disk.total_space() > 0 && disk.available_space() < bytes as u64 + MOST_SPARED.min(disk.total_space() / 50)
    };
    if fs4::statvfs(folder).is_ok_and(is_full) { Err(io::Error::other("the disk is full")) } else { Ok(()) }
}

impl Receipt {
    fn verify(&self, bytes: &[u8]) -> io::Result<()> {
        if bytes.len() == self.bytes && crc32fast::hash(bytes) == self.crc32 {
            return Ok(());
        }
        Err(io::Error::new(io::ErrorKind::InvalidData, "its checksum is wrong"))
    }
}

impl Shelf for WorkFolder {
    fn put(&self, bytes: &[u8]) -> io::Result<Parcel> {
        let receipt = Receipt { bytes: bytes.len(), crc32: crc32fast::hash(bytes) };
        let (parcel, mut file) = {
            let contents = &mut *self.contents();
            let number = contents.next_number;
            let folder = contents.path()?;
            #[cfg(not(target_family = "wasm"))]
            require_room(folder, bytes.len())?;
            let file = File::create(file_of(folder, number))?;
            contents.next_number += 1;
            contents.live.insert(number, receipt);
            (Parcel { number, bytes: bytes.len() }, file)
        };
        file.write_all(bytes).map(|()| parcel).inspect_err(|_| self.discard(parcel))
    }

    fn read(&self, Parcel { number, bytes }: Parcel, offset: usize, buffer: &mut [u8]) -> io::Result<()> {
        let (file, receipt) = {
            let contents = &mut *self.contents();
            if !contents.open.contains_key(&number) {
                let file = File::open(file_of(contents.path()?, number))?;
                if contents.open.len() == MOST_OPEN_FILES {
                    contents.open.pop_last();
                }
                contents.open.insert(number, Arc::new(Mutex::new(file)));
            }
            let is_whole = buffer.len() == bytes;
            (contents.open[&number].clone(), is_whole.then(|| contents.live.get(&number).copied()).flatten())
        };
        let mut file = file.lock().unwrap_or_else(PoisonError::into_inner);
        file.seek(io::SeekFrom::Start(offset as u64))?;
        file.read_exact(buffer)?;
        receipt.map_or(Ok(()), |receipt| receipt.verify(buffer))
    }

    fn discard(&self, Parcel { number, .. }: Parcel) {
        let contents = &mut *self.contents();
        contents.live.remove(&number);
        contents.open.remove(&number);
        if let Some((folder, _)) = contents.place.as_ref().filter(|_| !contents.is_used(number)) {
            let _ = fs::remove_file(file_of(folder, number));
        }
    }
}
