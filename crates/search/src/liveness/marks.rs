//! A mark is a bit on an edge. It says that some proposition holds of the step and of the state that it leaves.

pub(super) type Mark = usize;

pub(super) const MARKS_PER_WORD: usize = u32::BITS as usize;

/// On every edge but a stuttering one.
pub(super) const MOVES: Mark = 0;

/// The word that holds a mark, and its bit in that word.
#[inline]
pub(super) fn place(mark: Mark) -> (usize, u32) {
    (mark / MARKS_PER_WORD, 1 << (mark % MARKS_PER_WORD))
}

#[inline]
pub(super) fn has(marks: &[u32], mark: Mark) -> bool {
    let (word, bit) = place(mark);
    marks[word] & bit != 0
}

#[inline]
pub(super) fn add_all(sum: &mut [u32], marks: &[u32]) {
    sum.iter_mut().zip(marks).for_each(|(sum, word)| *sum |= word);
}

/// A set to compare the marks of edges with. It is never wider than they are.
#[derive(Clone, Default)]
pub(super) struct MarkSet(Vec<u32>);

impl MarkSet {
    pub fn of(mark: Mark) -> Self {
        let (word, bit) = place(mark);
        let mut words = vec![0; word + 1];
        words[word] = bit;
        Self(words)
    }

    pub fn add(&mut self, other: &Self) {
        self.0.resize(self.0.len().max(other.0.len()), 0);
        add_all(&mut self.0, &other.0);
    }

    pub fn with(mut self, other: &Self) -> Self {
        self.add(other);
        self
    }

    pub fn without(&self, marks: &[u32]) -> Self {
        Self(self.0.iter().zip(marks).map(|(own, other)| own & !other).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.iter().all(|&word| word == 0)
    }

    /// The words of the intersection.
    #[inline]
    pub fn select(&self, marks: &[u32]) -> impl Iterator<Item = u32> {
        self.0.iter().zip(marks).map(|(own, other)| own & other)
    }

    #[inline]
    pub fn meets(&self, marks: &[u32]) -> bool {
        self.select(marks).any(|word| word != 0)
    }

    #[inline]
    pub fn is_within(&self, marks: &[u32]) -> bool {
        self.0.iter().zip(marks).all(|(own, other)| own & !other == 0)
    }
}
