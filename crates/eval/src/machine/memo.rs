//! One thread's table of recent results, keyed exactly on the values that they depend on.
//!
//! A table starts tiny and grows as it misses. One that does not earn its keep rests for a while, longer each time.
//! None of this can change a result.

use primed_value::Value;

/// For all of one thread's tables together.
pub(crate) const BUDGET_WORDS: usize = 8 << 20;
const FIRST_ROWS: usize = 16;
const MOST_ROWS: usize = 1 << 16;
const MOST_WORDS: usize = 1 << 21;
/// A table is judged after at least this many misses.
const JUDGED_MISSES: u32 = 1 << 9;
const HITS_PER_SAMPLE: u32 = 1 << 8;

#[derive(Default)]
pub(crate) struct Memo {
    /// Direct-mapped rows: the key, then the results. A key that starts with `Value::NONE` marks an empty row.
    pub words: Box<[Value]>,
    /// The number of rows, less one.
    mask: u32,
    hits: u32,
    misses: u32,
    /// Uses to let pass before the table is tried again.
    rest: u32,
    failures: u8,
    /// A running mean of the work that an evaluation takes, in sixteenths.
    work: u32,
}

/// What a table is for.
#[derive(Clone, Copy)]
pub(crate) struct Rows {
    /// The words of a key and its results.
    pub stride: usize,
    /// About how many look-ups a hit saves the time of.
    pub gain: u32,
}

impl Memo {
    /// Counts a use, and says whether the table should be left alone for it.
    #[inline(always)]
    pub fn is_resting(&mut self) -> bool {
        if self.rest == 0 {
            return false;
        }
        self.rest -= 1;
        true
    }

    #[inline(always)]
    fn row(&self, key: &[Value], stride: usize) -> usize {
        const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
        let pair = |pair: &[Value]| pair.iter().fold(0, |bits, word| bits << 32 | u64::from(word.bits()));
        let hash = key.chunks(2).fold(0u64, |hash, words| (hash.rotate_left(26) ^ pair(words)).wrapping_mul(ODD));
        ((hash >> 48) as u32 & self.mask) as usize * stride
    }

    #[inline(always)]
    pub fn prefetch(&self, key: Value, stride: usize) {
        let start = self.row(&[key], stride);
        for offset in [0, stride / 2, stride - 1] {
            prefetch_index::prefetch_index(&self.words, start + offset);
        }
    }

    /// Where the results for this key start.
    #[inline(always)]
    pub fn find<const N: usize>(&mut self, key: &[Value; N], stride: usize) -> Option<usize> {
        let start = self.row(key, stride);
        let known = self.words.get(start..start + N)?;
        if known.iter().zip(key).fold(0, |differing, (a, b)| differing | a.bits() ^ b.bits()) != 0 {
            return None;
        }
        self.hits = self.hits.wrapping_add(1);
        Some(start + N)
    }

    /// Whether this hit should be evaluated all the same, to see what that costs by now.
    #[inline(always)]
    pub fn is_sample_due(&self) -> bool {
        self.hits.is_multiple_of(HITS_PER_SAMPLE)
    }

    /// Notes the work of one evaluation, and gives the mean in sixteenths. If it is less than a look-up's, the table rests.
    #[inline]
    pub fn note_work(&mut self, work: u32, look_up: u32) -> u32 {
        let work = 16 * work.min(1 << 16);
        self.work = if self.work == 0 { work } else { (7 * self.work + work) / 8 };
        if self.work <= look_up {
            self.take_rest(1 << 8);
        }
        self.work
    }

    fn take_rest(&mut self, least: u32) {
        self.failures = (self.failures + 1).min(12);
        self.rest = least << self.failures;
    }

    /// Takes a row for this key. Gives where its results start, which the caller must overwrite.
    #[inline(always)]
    pub fn claim<const N: usize>(&mut self, key: &[Value; N], rows: Rows, budget: &mut usize) -> usize {
        self.misses += 1;
        if self.misses > self.mask / 2 {
            self.review(N, rows, budget);
        }
        let start = self.row(key, rows.stride);
        self.words[start..start + N].copy_from_slice(key);
        start + N
    }

    #[cold]
    fn review(&mut self, key_len: usize, Rows { stride, gain }: Rows, budget: &mut usize) {
        let (hits, misses) = (std::mem::take(&mut self.hits), std::mem::take(&mut self.misses));
        let rows = self.words.len() / stride;
        // A table that outgrows the processor's caches is slower than a cheap expression.
        let most_rows = (gain as usize).saturating_pow(2).saturating_mul(512).min(MOST_ROWS);
        let larger = (4 * rows).max(FIRST_ROWS);
        let may_grow = larger == FIRST_ROWS || larger <= most_rows && larger * stride <= MOST_WORDS.min(*budget);
        // A miss costs a look-up, a write and what it pushes out of the processor's cache.
        if (misses >= JUDGED_MISSES || !may_grow)
            && u64::from(hits) * u64::from(gain) < u64::from(hits) + 2 * u64::from(misses)
        {
            self.take_rest(rows as u32);
            if self.failures > 3 {
                return;
            }
        } else {
            self.failures /= 2;
        }
        if may_grow {
            let old = std::mem::replace(&mut self.words, bytemuck::zeroed_slice_box(larger * stride));
            *budget = (*budget + old.len()).saturating_sub(self.words.len());
            self.mask = larger as u32 - 1;
            for row in old.chunks(stride).filter(|row| row[0] != Value::NONE) {
                let start = self.row(&row[..key_len], stride);
                self.words[start..start + stride].copy_from_slice(row);
            }
        }
    }
}
