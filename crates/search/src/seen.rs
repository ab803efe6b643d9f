//! The seen set: 64-bit fingerprints in open-addressed tables.
//!
//! A fingerprint's low bits choose its shard and its high bits a bucket, which is one cache line and is compared
//! without branching. Threads either all read, or each own a shard, so nothing is locked or atomic. Two states with one
//! fingerprint hide each other without warning, which is why a run ends with an estimate of how likely that was.

use memmap2::MmapMut;
use prefetch_index::prefetch_index;

use crate::chunk::PREFETCH_DISTANCE;

/// Filled from the front.
type Bucket = [u64; 8];

pub(crate) const EMPTY: u64 = 0;
const FIRST_BUCKETS: usize = 8;
/// A table grows when its buckets hold this many fingerprints on average.
const MOST_PER_BUCKET: usize = 6;
/// From so many buckets on, memory matters more than the time that growing takes.
const LEAST_GROWN_GENTLY: usize = 1 << 20;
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
    pub fn for_workers(workers: usize) -> Self {
        Self::within(workers, usize::MAX)
    }

    /// Few shards make large tables, which get huge pages sooner. Several bound the extra memory while one grows.
    pub fn within(workers: usize, bytes: usize) -> Self {
        let shards = (2 * workers).next_power_of_two().clamp(4, 256);
        let most_buckets = (bytes / shards / size_of::<Bucket>()).max(FIRST_BUCKETS);
        Self { shards: (0..shards).map(|_| Shard::new(FIRST_BUCKETS, most_buckets)).collect() }
    }

    /// Whether it should be emptied before long, to stay within its bytes.
    pub fn is_full(&self) -> bool {
        self.shards.iter().any(|shard| shard.is_full)
    }

    pub fn clear(&mut self) {
        for shard in &mut self.shards {
            *shard = Shard::new(shard.table.buckets().len().min(shard.most_buckets), shard.most_buckets);
        }
    }

    /// Makes empty tables large enough for so many fingerprints, if that is within its bytes.
    pub fn reserve(&mut self, fingerprints: usize) -> bool {
        let (needed, most) = (fingerprints / self.shards.len() / MOST_PER_BUCKET + 1, self.shards[0].most_buckets);
        let mut sizes =
            std::iter::successors(Some(FIRST_BUCKETS), |&size| (size < most).then(|| next_size(size, most)));
        let Some(buckets) = sizes.find(|&size| size > needed) else { return false };
        self.shards.fill_with(|| Shard::new(buckets, most));
        true
    }

    pub fn extend(&mut self, fingerprints: &[u64]) {
        for (index, &fingerprint) in fingerprints.iter().enumerate() {
            if let Some(&later) = fingerprints.get(index + PREFETCH_DISTANCE) {
                self.shard(later).home(later).prefetch();
            }
            self.shard_mut(fingerprint).insert(fingerprint);
        }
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
    /// How many more fingerprints fit before the table grows.
    room: usize,
    most_buckets: usize,
    is_full: bool,
}

/// Keeps the order of fingerprints.
#[inline(always)]
fn home_of(fingerprint: u64, buckets: usize) -> usize {
    ((u128::from(fingerprint) * buckets as u128) >> u64::BITS) as usize
}

#[inline(always)]
fn after(index: usize, buckets: usize) -> usize {
    if index + 1 == buckets { 0 } else { index + 1 }
}

/// The last step is a long one, so that the old table is at most half of the share.
fn next_size(buckets: usize, most: usize) -> usize {
    match buckets {
        _ if buckets < most && most / 4 < buckets => most,
        ..LEAST_GROWN_GENTLY => 2 * buckets,
        _ => buckets + buckets / 2,
    }
}

impl Shard {
    fn new(buckets: usize, most_buckets: usize) -> Self {
        Self { table: Table::zeroed(buckets), room: buckets * MOST_PER_BUCKET, most_buckets, is_full: false }
    }

    #[inline]
    pub fn home(&self, fingerprint: u64) -> Home<'_> {
        let buckets = self.table.buckets();
        Home(&buckets[home_of(fingerprint, buckets.len())])
    }

    /// A bucket's fingerprints at a time.
    pub fn contents(&self) -> impl Iterator<Item = &[u64]> {
        self.table.buckets().iter().map(|bucket| &bucket[..occupancy(bucket)])
    }

    /// Sorts the fingerprints where they are. The shard is of no use until it is cleared.
    pub fn sort(&mut self) -> &[u64] {
        let (slots, mut count) = (self.table.buckets_mut().as_flattened_mut(), 0);
        for index in 0..slots.len() {
            slots[count] = slots[index];
            count += usize::from(slots[count] != EMPTY);
        }
        slots[..count].sort_unstable();
        &slots[..count]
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
        let mut index = home_of(stored, buckets.len());
        loop {
            let bucket = &buckets[index];
            if count(bucket, stored) == 1 {
                return None;
            }
            if bucket.last() == Some(&EMPTY) {
                return Some(index);
            }
            index = after(index, buckets.len());
        }
    }

    /// Buckets are in the order of their fingerprints, so both tables are walked from front to back.
    #[cold]
    fn grow(&mut self) {
        let size = self.table.buckets().len();
        if size >= self.most_buckets && !self.is_full {
            // One more in each bucket, for what comes before the table is emptied.
            (self.is_full, self.room) = (true, size);
            return;
        }
        let mut larger =
            Self { is_full: self.is_full, ..Self::new(next_size(size, self.most_buckets), self.most_buckets) };
        let buckets = larger.table.buckets_mut();
        let mut occupancies = vec![0u8; buckets.len()];
        for &stored in self.contents().flatten() {
            let mut index = home_of(stored, buckets.len());
            while usize::from(occupancies[index]) == buckets[index].len() {
                index = after(index, buckets.len());
            }
            buckets[index][usize::from(occupancies[index])] = stored;
            occupancies[index] += 1;
        }
        larger.room -= occupancies.iter().map(|&count| usize::from(count)).sum::<usize>();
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
        let bytes = buckets * size_of::<Bucket>();
        // If the system refuses a mapping, the allocator is the one to say so.
        let Some(Ok(map)) =
            (bytes >= LEAST_MAPPED_BYTES && !cfg!(target_family = "wasm")).then(|| MmapMut::map_anon(bytes))
        else {
            return Self::Small(vec![Bucket::default(); buckets].into());
        };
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
