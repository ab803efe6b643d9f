//! One thread's table of one expression's recent results, keyed exactly on what the expression reads.
//!
//! A table starts tiny and grows as it misses. One that does not earn its keep rests for a while, longer each time.
//! None of this can change a result.

use primed_value::Value;

/// For all of one thread's tables together.
pub const BUDGET_WORDS: usize = 6 << 20;
const FIRST_ROWS: usize = 16;
const MOST_ROWS: usize = 1 << 16;
/// A table is not judged before it has this many rows.
const JUDGED_ROWS: usize = 1 << 10;

#[derive(Default)]
pub struct Memo {
    /// Direct-mapped rows: the key, then the result. `Value::NONE` is in no key.
    words: Box<[Value]>,
    /// The number of rows, less one.
    mask: u32,
    hits: u32,
    misses: u32,
    /// Uses to let pass before the table is tried again.
    rest: u32,
    failures: u8,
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
    fn row(&self, key: &[Value]) -> usize {
        const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
        let hash =
            key.iter().fold(0u64, |hash, word| (hash.rotate_left(26) ^ u64::from(word.bits())).wrapping_mul(ODD));
        ((hash >> 40) as u32 & self.mask) as usize * (key.len() + 1)
    }

    #[inline(always)]
    pub fn get<const N: usize>(&mut self, key: &[Value; N]) -> Option<Value> {
        let start = self.row(key);
        let (known, result) = self.words.get(start..=start + N)?.split_first_chunk()?;
        if known != key {
            return None;
        }
        self.hits = self.hits.wrapping_add(1);
        Some(result[0])
    }

    /// `gain` is about how many times a look-up's cost the expression costs.
    pub fn put(&mut self, key: &[Value], result: Value, gain: u32, budget: &mut usize) {
        self.misses += 1;
        if self.misses > self.mask / 2 {
            self.review(key.len(), gain, budget);
        }
        let start = self.row(key);
        self.words[start..start + key.len()].copy_from_slice(key);
        self.words[start + key.len()] = result;
    }

    #[cold]
    fn review(&mut self, key_len: usize, gain: u32, budget: &mut usize) {
        let (hits, misses) = (u64::from(std::mem::take(&mut self.hits)), u64::from(std::mem::take(&mut self.misses)));
        let rows = self.words.len() / (key_len + 1);
        // A miss costs a look-up, a write and what it pushes out of the processor's cache.
        if rows >= JUDGED_ROWS && hits * u64::from(gain) < hits + 3 * misses {
            self.failures = (self.failures + 1).min(12);
            self.rest = (rows as u32) << self.failures;
            if self.failures > 3 {
                return;
            }
        }
        let rows = (4 * rows).max(FIRST_ROWS);
        if rows == FIRST_ROWS || rows <= MOST_ROWS && rows * (key_len + 1) <= *budget {
            let old = std::mem::replace(&mut self.words, bytemuck::zeroed_slice_box(rows * (key_len + 1)));
            *budget = (*budget + old.len()).saturating_sub(self.words.len());
            self.mask = rows as u32 - 1;
            for row in old.chunks(key_len + 1).filter(|row| row[0] != Value::NONE) {
                let start = self.row(&row[..key_len]);
                self.words[start..=start + key_len].copy_from_slice(row);
            }
        }
    }
}
