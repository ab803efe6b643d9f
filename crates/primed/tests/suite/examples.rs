//! Each example gives the exit status and the counts that the table in `examples/README.md` lists, which are TLC's.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use primed::{Check, Folders, Options, read};

use crate::harness::{assert_cases, run};

fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples")
}

/// Each spec, with its status, generated states and distinct states.
fn table() -> Vec<(PathBuf, String)> {
    let readme = fs::read_to_string(folder().join("README.md")).unwrap();
    let row = |line: &str| {
        let cells: Vec<_> = line.split('|').map(str::trim).collect();
        let link = cells[1].split(['(', ')']).nth(1).unwrap();
        (folder().join(link), cells[4..7].join(" ").replace(',', ""))
    };
    readme.lines().filter(|line| line.starts_with("| [")).map(row).collect()
}

#[test]
fn each_example_gives_what_the_table_says() {
    assert_cases(table().into_iter().map(|(path, expected)| {
        let check = Check {
            spec: read(&path).unwrap(),
            config: Ok(read(&path.with_extension("cfg")).unwrap()),
            modules: Vec::new(),
            folders: Folders(vec![path.with_file_name("")]),
            options: Options::default(),
        };
        let report = run(&check).report;
        let actual = format!("{} {} {}", report.status.code(), report.counts.generated, report.counts.distinct);
        (check.spec.name, expected, actual)
    }));
}

#[test]
fn the_table_lists_every_example() {
    let entries = |folder: PathBuf| fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path());
    let configs = entries(folder()).flat_map(entries).filter(|path| path.extension().is_some_and(|end| end == "cfg"));
    let specs: BTreeSet<_> = configs.map(|config| config.with_extension("tla")).collect();
    assert_eq!(specs, table().into_iter().map(|row| row.0).collect());
}
