//! The seen set: 64-bit fingerprints in open-addressed tables.
//!
//! A fingerprint's low bits choose its shard and its high bits a bucket, which is one cache line and is compared
//! without branching. Threads either all read, or each own a shard, so nothing is locked or atomic. Two states with one
//! fingerprint hide each other without warning, which is why a run ends with an estimate of how likely that was.

use std::alloc::{Layout, handle_alloc_error};

use memmap2::MmapMut;
use prefetch_index::prefetch_index;

/// Filled from the front.
type Bucket = [u64; 8];

pub(crate) const EMPTY: u64 = 0;
const FIRST_BUCKETS: usize = 8;
/// A table grows when its buckets hold this many fingerprints on average.
const MOST_PER_BUCKET: usize = 6;
const LEAST_MAPPED_BYTES: usize = 1 << 17;

#[inline]
pub(crate) fn stored_form(fingerprint: u64) -> u64 {
    fingerprint.max(EMPTY + 1)
}

/// `shards` is a power of two.
#[inline]
pub(crate) fn shard_of(fingerprint: u64, shards: usize) -> usize {
    fingerprint as usize & (shards - 1)
}

pub(crate) struct Seen {
    pub shards: Vec<Shard>,
}

impl Seen {
    /// Few shards make large tables, which get huge pages sooner. Several bound the extra memory while one grows.
    pub fn for_workers(workers: usize) -> Self {
        let shards = (2 * workers).next_power_of_two().clamp(4, 256);
        Self { shards: (0..shards).map(|_| Shard::with_buckets(FIRST_BUCKETS)).collect() }
    }

    #[inline]
    pub fn shard(&self, fingerprint: u64) -> &Shard {
        &self.shards[shard_of(fingerprint, self.shards.len())]
    }

    #[inline]
    pub fn shard_mut(&mut self, fingerprint: u64) -> &mut Shard {
        let index = shard_of(fingerprint, self.shards.len());
        &mut self.shards[index]
    }
}

/// Aligned so that the owners of neighbouring shards share no cache line.
#[repr(align(128))]
pub(crate) struct Shard {
    table: Table,
    /// Leaves the bits of a fingerprint that number its bucket.
    shift: u32,
    /// How many more fingerprints fit before the table grows.
    room: usize,
}

impl Shard {
    fn with_buckets(count: usize) -> Self {
        Self { table: Table::zeroed(count), shift: u64::BITS - count.ilog2(), room: count * MOST_PER_BUCKET }
    }

    #[inline]
    pub fn home(&self, fingerprint: u64) -> Home<'_> {
        Home(&self.table.buckets()[(fingerprint >> self.shift) as usize])
    }

    #[inline]
    pub fn contains(&self, fingerprint: u64) -> bool {
        self.bucket_with_room(stored_form(fingerprint)).is_none()
    }

    /// Whether the fingerprint is new.
    #[inline]
    pub fn insert(&mut self, fingerprint: u64) -> bool {
        let stored = stored_form(fingerprint);
        let Some(index) = self.bucket_with_room(stored) else { return false };
        let bucket = &mut self.table.buckets_mut()[index];
        bucket[occupancy(bucket)] = stored;
        self.room -= 1;
        if self.room == 0 {
            self.grow();
        }
        true
    }

    /// Where the fingerprint belongs, unless it is in the table already.
    #[inline(always)]
    fn bucket_with_room(&self, stored: u64) -> Option<usize> {
        let buckets = self.table.buckets();
        let mut index = (stored >> self.shift) as usize;
        loop {
            let bucket = &buckets[index];
            if count(bucket, stored) == 1 {
                return None;
            }
            if bucket.last() == Some(&EMPTY) {
                return Some(index);
            }
            index = (index + 1) & (buckets.len() - 1);
        }
    }

    /// Buckets are in the order of their fingerprints, so both tables are walked from front to back.
    #[cold]
    fn grow(&mut self) {
        let old = self.table.buckets();
        let mut larger = Self::with_buckets(2 * old.len());
        let buckets = larger.table.buckets_mut();
        let mut occupancies = vec![0u8; buckets.len()];
        for &stored in old.iter().flat_map(|bucket| &bucket[..occupancy(bucket)]) {
            let mut index = (stored >> larger.shift) as usize;
            while usize::from(occupancies[index]) == buckets[index].len() {
                index = (index + 1) & (buckets.len() - 1);
            }
            buckets[index][usize::from(occupancies[index])] = stored;
            occupancies[index] += 1;
        }
        larger.room -= old.len() * MOST_PER_BUCKET;
        *self = larger;
    }
}

/// The bucket where the search for a fingerprint starts.
#[derive(Clone, Copy)]
pub(crate) struct Home<'a>(&'a Bucket);

impl Home<'_> {
    pub const VACANT: Self = Self(&[EMPTY; 8]);

    #[inline]
    pub fn prefetch(self) {
        prefetch_index(self.0, 0);
    }

    /// Fetches the next bucket if a search would go on to it.
    #[inline]
    pub fn prefetch_overflow(self) {
        prefetch_index(self.0, usize::from(self.0.last() != Some(&EMPTY)) * self.0.len());
    }

    /// Takes no branch. A seen fingerprint is not here if the bucket was full when it came.
    #[inline]
    pub fn holds(self, fingerprint: u64) -> bool {
        count(self.0, stored_form(fingerprint)) == 1
    }
}

/// Counted, not searched: the compiler turns a search into eight branches that cannot be predicted.
#[inline]
fn count(bucket: &Bucket, stored: u64) -> usize {
    bucket.iter().filter(|&&slot| slot == stored).count()
}

#[inline]
fn occupancy(bucket: &Bucket) -> usize {
    bucket.len() - count(bucket, EMPTY)
}

enum Table {
    Small(Box<[Bucket]>),
    Mapped(MmapMut),
}

impl Table {
    fn zeroed(buckets: usize) -> Self {
        let layout = Layout::array::<Bucket>(buckets).expect("half as many buckets fit in memory");
        if layout.size() < LEAST_MAPPED_BYTES || cfg!(target_family = "wasm") {
            return Self::Small(vec![Bucket::default(); buckets].into());
        }
        let map = MmapMut::map_anon(layout.size()).unwrap_or_else(|_| handle_alloc_error(layout));
        // Huge pages spare most probes a page walk. A kernel that refuses them is only slower.
        #[cfg(target_os = "linux")]
        let _ = map.advise(memmap2::Advice::HugePage);
        Self::Mapped(map)
    }

    #[inline]
    fn buckets(&self) -> &[Bucket] {
        match self {
            Self::Small(buckets) => buckets,
            Self::Mapped(map) => bytemuck::cast_slice(map),
        }
    }

    #[inline]
    fn buckets_mut(&mut self) -> &mut [Bucket] {
        match self {
            Self::Small(buckets) => buckets,
            Self::Mapped(map) => bytemuck::cast_slice_mut(map),
        }
    }
}
