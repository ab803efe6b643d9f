//! Counts the moments at which evaluation may have told the members of a symmetry set apart.
//!
//! Whatever keeps a result must not keep one during which the count rose, or the next use would go unnoticed.

use primed_syntax::Span;

/// Where, and what it does there.
pub(crate) type Cause = (Span, &'static str);

#[derive(Clone, Copy, Default)]
pub(crate) struct Suspicion {
    /// It wraps.
    pub count: u32,
    settled: u32,
    cause: Option<Cause>,
    /// A result that was kept all the same may be used at any time.
    is_lasting: bool,
    is_ignored: bool,
}

impl Suspicion {
    pub fn raise(&mut self, cause: Cause) {
        if self.count == self.settled {
            self.cause = Some(cause);
        }
        self.count = self.count.wrapping_add(1);
    }

    /// From now on every evaluation is suspect, if the count has risen since `before`.
    pub fn last_if_raised(&mut self, before: u32) {
        self.is_lasting |= self.count != before;
    }

    pub fn ignore(&mut self) {
        self.is_ignored = true;
    }

    #[inline(always)]
    pub fn is_due(&self) -> bool {
        ((self.count != self.settled) | self.is_lasting) && !self.is_ignored
    }

    /// Gives the first cause since the last time.
    pub fn settle(&mut self) -> Option<Cause> {
        self.settled = self.count;
        self.cause
    }
}
