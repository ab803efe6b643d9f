//! The fingerprints that have left the seen set's tables, in sorted runs.
//!
//! A state that is new to the tables may still be in a run. Many such states are sorted and looked up together, so that
//! each run is read from front to back; where they are few, the pages that none of them falls on are skipped. Runs are
//! merged as the digits of a binary counter are, so there are few.

use std::io;
use std::sync::Arc;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{Depot, Parcel, Tape};
use crate::checks::Fate;
use crate::chunk::Chunk;
use crate::seen::{Seen, stored_form};

/// Fingerprints in four kilobytes.
const PAGE: usize = 512;
/// Reading so many pages for nothing costs less than another read.
const MOST_SKIPPED_PAGES: usize = 4;
/// Few enough to stay in the processor's cache.
const MOST_READ_PAGES: usize = 64;
/// Fewer look-ups are not worth another thread.
const LEAST_SHARED: usize = 1 << 12;

pub(crate) struct Archive {
    depot: Arc<Depot>,
    /// The longest first.
    runs: Vec<Run>,
    /// The committed fingerprints that are in no run, unsorted. It starts with the first run or checkpoint, and spares
    /// later checkpoints a copy of the tables.
    log: Option<Tape<u64>>,
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct SavedArchive {
    runs: Vec<Vec<Parcel>>,
    log: Vec<Parcel>,
}

struct Run {
    fingerprints: Tape<u64>,
    /// Of each page.
    firsts: Vec<u64>,
}

/// A candidate that is new unless the archive has it.
#[derive(Clone, Copy)]
struct Doubt {
    fingerprint: u64,
    chunk: u32,
    candidate: u32,
}

/// What a [`Doubt`] takes.
pub(crate) const BYTES_PER_DOUBT: usize = size_of::<Doubt>();

impl Archive {
    pub fn new(depot: Arc<Depot>) -> Self {
        Self { depot, runs: Vec::new(), log: None }
    }

    pub fn is_empty(&self) -> bool {
        self.runs.is_empty()
    }

    /// Notes the new states of a chunk that was committed.
    #[inline]
    pub fn note<W, E>(&mut self, chunk: &Chunk<W, E>) {
        if let Some(log) = &mut self.log {
            log.tail.extend(chunk.new_fingerprints().map(stored_form));
        }
    }

    pub fn spill_log(&mut self) -> io::Result<()> {
        let spilled = self.log.iter_mut().try_for_each(|log| log.spill_over(self.depot.shares.parcel));
        // While the tables have it all, only checkpoints need the disk, and the next can start a new log.
        if spilled.is_err() && self.runs.is_empty() {
            self.log = None;
            return Ok(());
        }
        spilled
    }

    /// Moves all of the tables into a run. They must hold only committed states.
    pub fn absorb(&mut self, seen: &mut Seen) -> io::Result<()> {
        self.add_run(self.depot.map(seen.shards.iter_mut().collect(), |shard| shard.sort()))?;
        seen.clear();
        Ok(())
    }

    /// Of these sorted lists, which take in all of the log.
    fn add_run(&mut self, sorted: Vec<&[u64]>) -> io::Result<()> {
        let (mut count, mut older) = (sorted.iter().map(|shard| shard.len()).sum::<usize>(), Vec::new());
        while let Some(run) = self.runs.pop_if(|run| run.fingerprints.len() <= count + count / 2) {
            count += run.fingerprints.len();
            older.push(run);
        }
        let young = sorted.into_iter().map(|shard| shard.iter().copied()).kmerge();
        let old = older.iter().map(|run| run.fingerprints.pieces().flatten()).kmerge();
        let mut run = Run { fingerprints: Tape::new(Some(self.depot.clone())), firsts: Vec::new() };
        for fingerprint in young.merge(old).dedup() {
            if run.fingerprints.len().is_multiple_of(PAGE) {
                run.firsts.push(fingerprint);
            }
            run.fingerprints.tail.push(fingerprint);
            run.fingerprints.spill_over(self.depot.shares.parcel - size_of::<u64>())?;
        }
        run.fingerprints.spill_over(0)?;
        self.runs.push(run);
        self.log = Some(Tape::new(Some(self.depot.clone())));
        self.depot.take_failure()
    }

    /// Marks as seen the chunks' new candidates that are in a run.
    pub fn strike<W, E>(&self, chunks: &mut [Chunk<W, E>]) -> io::Result<()> {
        let mut doubts = Vec::with_capacity(chunks.iter().map(|chunk| chunk.new_fingerprints().count()).sum());
        for (chunk, candidates) in (0..).zip(chunks.iter().map(|chunk| &chunk.candidates)) {
            let new = (0..).zip(candidates).filter(|(_, it)| it.fate == Fate::New);
            doubts.extend(new.map(|(candidate, it)| Doubt {
                fingerprint: stored_form(it.fingerprint),
                chunk,
                candidate,
            }));
        }
        let parts = split_by_rank(&mut doubts, self.depot.threads);
        let found = self.depot.map(parts, |doubts| {
            doubts.sort_unstable_by_key(|doubt| doubt.fingerprint);
            let mut found = Vec::new();
            self.runs.iter().try_for_each(|run| run.find(doubts, &mut found)).map(|()| found)
        });
        for found in found {
            for Doubt { chunk, candidate, .. } in found? {
                chunks[chunk as usize].candidates[candidate as usize].fate = Fate::Seen;
            }
        }
        Ok(())
    }

    pub fn save(&mut self, seen: &Seen) -> io::Result<SavedArchive> {
        let log = match self.log.take() {
            Some(log) => log,
            None => self.log_of(seen)?,
        };
        let log = self.log.insert(log);
        log.spill_over(0)?;
        let runs = self.runs.iter_mut().map(|run| run.fingerprints.save()).try_collect()?;
        Ok(SavedArchive { runs, log: log.save()? })
    }

    fn log_of(&self, seen: &Seen) -> io::Result<Tape<u64>> {
        let mut log = Tape::new(Some(self.depot.clone()));
        for bucket in seen.shards.iter().flat_map(|shard| shard.contents()) {
            log.tail.extend_from_slice(bucket);
            log.spill_over(self.depot.shares.parcel - size_of::<[u64; 8]>())?;
        }
        Ok(log)
    }

    /// Fills the tables too, which need not be as large as they were.
    pub fn restore(depot: &Arc<Depot>, saved: &SavedArchive, seen: &mut Seen) -> io::Result<Self> {
        let mut archive = Self::new(depot.clone());
        for parcels in &saved.runs {
            let fingerprints = Tape::restore(depot, parcels);
            let firsts = fingerprints.pieces().flatten().step_by(PAGE).collect();
            archive.runs.push(Run { fingerprints, firsts });
        }
        let log = Tape::restore(depot, &saved.log);
        // A log that starts with a copy of the tables is nearly sorted, and would pile up in tables that are too small.
        if seen.reserve(log.len()) {
            log.pieces().for_each(|fingerprints| seen.extend(&fingerprints));
            archive.log = Some(log);
        } else {
            let (mut part, most) = (Vec::new(), depot.shares.seen.div_ceil(2 * size_of::<u64>()));
            for start in (0..log.len()).step_by(most) {
                log.read(start..log.len().min(start + most), &mut part)?;
                part.sort_unstable();
                archive.add_run(vec![&part])?;
            }
        }
        depot.take_failure().map(|()| archive)
    }
}

/// At most so many parts, each with lower fingerprints than the next.
fn split_by_rank(doubts: &mut [Doubt], parts: usize) -> Vec<&mut [Doubt]> {
    if parts < 2 || doubts.len() < LEAST_SHARED {
        return vec![doubts];
    }
    let middle = doubts.len() / parts * (parts / 2);
    doubts.select_nth_unstable_by_key(middle, |doubt| doubt.fingerprint);
    let (low, high) = doubts.split_at_mut(middle);
    split_by_rank(low, parts / 2).into_iter().chain(split_by_rank(high, parts - parts / 2)).collect()
}

impl Run {
    /// The doubts are sorted.
    fn find(&self, doubts: &[Doubt], found: &mut Vec<Doubt>) -> io::Result<()> {
        let (mut page, mut buffer) = (0, Vec::new());
        let mut placed = doubts.iter().map(|doubt| {
            page = self.page_of(doubt.fingerprint, page);
            (page, doubt)
        });
        let mut stretch = Vec::from_iter(placed.next());
        while let Some(&(first, _)) = stretch.first() {
            let (mut last, mut next) = (first, None);
            for (page, doubt) in placed.by_ref() {
                if page > last + 1 + MOST_SKIPPED_PAGES || page >= first + MOST_READ_PAGES {
                    next = Some((page, doubt));
                    break;
                }
                stretch.push((page, doubt));
                last = page;
            }
            self.fingerprints.read(first * PAGE..self.fingerprints.len().min((last + 1) * PAGE), &mut buffer)?;
            for (page, doubt) in stretch.drain(..) {
                let rest = &buffer[(page - first) * PAGE..];
                found.extend(rest[..rest.len().min(PAGE)].binary_search(&doubt.fingerprint).is_ok().then_some(doubt));
            }
            stretch.extend(next);
        }
        Ok(())
    }

    /// The only page that could hold the fingerprint, which is no earlier than `from`.
    #[inline]
    fn page_of(&self, fingerprint: u64, from: usize) -> usize {
        let later = self.firsts.get(from + 1..).unwrap_or_default();
        let mut reach = 1;
        while later.get(reach - 1).is_some_and(|&first| first <= fingerprint) {
            reach *= 2;
        }
        from + later[..later.len().min(reach)].partition_point(|&first| first <= fingerprint)
    }
}
