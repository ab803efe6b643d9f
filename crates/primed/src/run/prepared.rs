//! A spec that is read once, so that variants of it can be checked without their text.

use primed_resolve::Spec;
use primed_syntax::Sources;
use primed_syntax::config::Config;

use super::journal::Journal;
use crate::check::on_large_stack;
use crate::{Check, Report, Reporter};

pub struct Prepared {
    pub spec: Spec,
    pub config: Config,
    pub sources: Sources,
}

impl Prepared {
    /// Fails with the report that running the check would give.
    pub fn read(check: &Check) -> Result<Self, Box<Report>> {
        on_large_stack(|| {
            let (mut nobody, mut sources) = ((), Sources::default());
            let journal = Journal::new(&mut nobody, &check.options.escalated);
            match super::read(check, &mut sources, &journal) {
                Some((resolved, config)) => Ok(Self { spec: resolved.spec, config, sources }),
                None => Err(journal.finish(sources).into()),
            }
        })
    }

    /// Runs the check with this spec and configuration in place of its own.
    pub fn run(&self, check: &Check, spec: &Spec, config: Config, reporter: &mut dyn Reporter) -> Report {
        on_large_stack(|| {
            let journal = Journal::new(reporter, &check.options.escalated);
            super::verify(check, spec, config, &self.sources, &journal);
            journal.finish(self.sources.clone())
        })
    }
}
