//! Each example does what its configuration expects, which is what TLC does.

use std::fs;
use std::path::{Path, PathBuf};

use primed::{Check, Folders, Options, Suite, TestResult, read};

use crate::harness::run;

fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples")
}

/// The path is from the folder of examples. Its extension does not matter.
pub fn example(path: impl AsRef<Path>) -> Check {
    let path = folder().join(path);
    Check {
        spec: read(&path.with_extension("tla")).unwrap(),
        config: Ok(read(&path.with_extension("cfg")).unwrap()),
        modules: Vec::new(),
        folders: Folders(vec![path.with_file_name("")]),
        options: Options::default(),
    }
}

#[test]
fn each_example_is_listed_and_meets_its_expectations_however_it_is_run() {
    let readme = fs::read_to_string(folder().join("README.md")).unwrap();
    for TestResult { config, outcome, .. } in (Suite { paths: vec![folder()], ..Suite::default() }).run().unwrap() {
        assert!(outcome.is_met(), "{}: {}", config.display(), outcome.summary());
        let link = format!("[{}](", config.file_stem().unwrap().display());
        assert!(readme.contains(&link), "the README does not list {}", config.display());
        run(&example(config));
    }
}
