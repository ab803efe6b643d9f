//! Random specs, whose whole output must be the same with and without shortcuts, on one worker and on four.
//!
//! `PRIMED_RANDOM_SPECS=1000..11000` chooses other seeds. `PRIMED_RANDOM_FOLDER=DIR` also writes each spec to
//! `DIR/<seed>/`, so that it can be given to TLC.

mod generator;

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::Path;

use crate::harness::{model, run};

fn seeds() -> Range<u64> {
    let Ok(range) = std::env::var("PRIMED_RANDOM_SPECS") else { return 1250..1400 };
    let (first, end) = range.split_once("..").expect("FIRST..END");
    first.parse().unwrap()..end.parse().unwrap()
}

#[test]
fn shortcuts_and_workers_change_nothing() {
    let mut statuses = BTreeSet::new();
    for seed in seeds() {
        let (body, config) = generator::spec(seed);
        let check = model(&body, &config);
        if let Some(folder) = std::env::var_os("PRIMED_RANDOM_FOLDER") {
            let folder = Path::new(&folder).join(seed.to_string());
            std::fs::create_dir_all(&folder).unwrap();
            std::fs::write(folder.join("Test.tla"), &check.spec.text).unwrap();
            std::fs::write(folder.join("Test.cfg"), &config).unwrap();
        }
        let outcome = run(&check);
        let status = outcome.report.status.code();
        assert!(![150, 151].contains(&status), "seed {seed} is not well formed:\n{body}\n{}", outcome.stderr);
        statuses.insert(status);
    }
    // Otherwise the generator has stopped reaching what it is meant to.
    assert!(seeds().count() < 150 || statuses.is_superset(&BTreeSet::from([0, 12, 13, 75])), "only {statuses:?}");
}
