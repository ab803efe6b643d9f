//! Errors and warnings.
//!
//! Code that fails leaves the reason with the machine and gives only a [`Fault`]. The definitions that led there are
//! noted as it passes them, so code that succeeds builds no trace.

use primed_value::Value;

use super::{Code, Eval, Fault, Machine};
use crate::ir::Site;
use crate::natives::{ASSERTION, NOT_ALLOWED};
use crate::{Error, ErrorKind, Warning};

/// An error names this many of the definitions that led to it.
const LONGEST_CHAIN: usize = 40;

/// The code of an error that stands for the machine's own [`Failure`], while it passes through the value crate.
const IN_MACHINE: &str = "in-machine";

/// An error on its way up.
pub(super) struct Failure<'s> {
    error: primed_value::Error,
    /// Where it happened, then where each routine or shared definition around that was used.
    sites: Vec<&'s Site<'s>>,
}

impl<'s> Machine<'s> {
    #[cold]
    #[inline(never)]
    pub fn fail(&mut self, error: primed_value::Error, site: &'s Site<'s>) -> Fault {
        if error.code() == IN_MACHINE {
            return self.pass(site);
        }
        self.failure = Some(Failure { error, sites: vec![site] });
        Fault
    }

    /// Notes that the failure came through the use of a definition.
    #[cold]
    pub fn pass(&mut self, site: &'s Site<'s>) -> Fault {
        if let Some(failure) = self.failure.as_mut().filter(|failure| failure.sites.len() < LONGEST_CHAIN) {
            failure.sites.push(site);
        }
        Fault
    }

    /// Whether the failure is the spec's own, so that other code may be tried in its place.
    pub fn may_recover(&self) -> bool {
        self.failure
            .as_ref()
            .is_none_or(|failure| !matches!(failure.error.code(), primed_value::Error::NEEDS_ORDER | NOT_ALLOWED))
    }

    /// The error behind the last [`Fault`].
    pub fn take_error(&mut self) -> Error {
        let Failure { error, sites } = self.failure.take().expect("a fault leaves a failure");
        let mut reported = Error::evaluation(&error, sites[0].span);
        if error.code() == ASSERTION {
            reported.kind = ErrorKind::Assertion(error.to_string());
            reported.diagnostic.message = format!("an assertion failed: {error}");
        }
        for (index, site) in sites.iter().enumerate() {
            let uses = std::iter::successors(site.within, |inner| inner.site?.within);
            let outer = sites.get(index + 1).map(|outer| outer.span);
            let chain = uses.map(|used| (used.name.to_owned(), used.site.map(|site| site.span).or(outer)));
            reported.chain.extend(chain);
        }
        reported.chain.dedup();
        reported.chain.truncate(LONGEST_CHAIN);
        reported
    }

    /// Runs code that TLC might never reach: whatever it would have to say makes it fail instead.
    pub fn speculate(&mut self, code: Code<'s>) -> Option<Value> {
        let was_speculating = std::mem::replace(&mut self.is_speculating, true);
        let value = code.run(self).ok();
        self.is_speculating = was_speculating;
        value
    }

    /// Runs code whose arguments are the first slots of its frame, as [`Self::speculate`] does.
    pub fn speculate_on(&mut self, code: Code<'s>, args: &[Value], site: &'s Site<'s>) -> Option<Value> {
        let result = self.with_frame(args.len() as u32, "", site, |this, base| {
            this.slots[base..][..args.len()].copy_from_slice(args);
            this.in_frame(base, |this| this.speculate(code)).ok_or(Fault)
        });
        result.ok()
    }

    #[cold]
    pub fn warn(&mut self, site: &'s Site<'s>, warning: impl FnOnce() -> Warning) -> Eval<()> {
        let key = std::ptr::from_ref(site).addr();
        if self.warned_at.contains(&key) {
            return Ok(());
        }
        if self.is_speculating {
            return Err(self.fail(primed_value::Error::new("speculation", "a warning is due"), site));
        }
        self.runtime.warn(warning()).map_err(|error| self.fail(error, site))?;
        self.warned_at.insert(key);
        Ok(())
    }
}

impl From<Fault> for primed_value::Error {
    fn from(_: Fault) -> Self {
        Self::new(IN_MACHINE, "")
    }
}
