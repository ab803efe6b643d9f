//! PlusCal: `primed translate`, `pcal.trans`, and checking an algorithm whose translation is not current.

use std::fs;

use crate::cli::Project;
use crate::harness::module;
use crate::java::{installed, java};

const ALGORITHM: &str = "(* --algorithm spend
variable money = 5;
begin
  Pay: money := money - 3;
end algorithm *)
Solvent == money >= 0";

fn with_algorithm(project: Project) -> Project {
    project.write("Spend.tla", module("Spend", ALGORITHM));
    project.write("Spend.cfg", "SPECIFICATION Spec\nINVARIANT Solvent\n");
    project
}

fn text(project: &Project, name: &str) -> String {
    fs::read_to_string(project.0.path().join(name)).unwrap()
}

fn edit(project: &Project, from: &str, to: &str) {
    project.write("Spend.tla", text(project, "Spend.tla").replace(from, to));
}

#[test]
fn what_is_checked_follows_the_algorithm_unless_the_translation_was_edited() {
    let project = with_algorithm(Project::new());
    let untranslated = project.run("Spend");
    assert!(untranslated.status == 0 && untranslated.stderr.contains("translated in memory"), "{untranslated:?}");
    assert_eq!(project.run("--as-tlc Spend").status, 150);

    assert_eq!(project.run("translate Spend").status, 0);
    let current = project.run("Spend");
    assert!(current.stderr.starts_with("Checked: "), "{current:?}");
    assert_eq!(current.stdout, untranslated.stdout);

    edit(&project, ":= money - 3", ":= money - 8");
    let (stale, as_tlc) = (project.run("Spend"), project.run("--as-tlc Spend"));
    assert_eq!((stale.status, as_tlc.status), (12, 0));
    assert!(as_tlc.stdout.contains("The PlusCal algorithm in module Spend has changed since its last translation."));
    project.write("Model.tla", module("Model", "EXTENDS Spend"));
    assert_eq!(project.run("-config Spend Model").status, 12);

    edit(&project, "' = money - 3", "' = money - 1");
    let edited = project.run("Spend");
    assert!(edited.status == 0 && edited.stderr.contains("edited by hand"), "{edited:?}");
    assert!(edited.stdout.contains("Both the PlusCal algorithm and its TLA+ translation"));
}

#[test]
fn an_algorithm_beside_a_whole_spec_is_a_comment() {
    let project = with_algorithm(Project::new());
    edit(&project, "Solvent ==", "VARIABLE money\nSpec == money = -1 /\\ [][FALSE]_money\nSolvent ==");
    let output = project.run("Spend");
    assert!(output.status == 12 && output.stderr.contains("algorithm-ignored"), "{output:?}");
}

#[test]
fn errors_point_at_the_lines_as_written() {
    let project = with_algorithm(Project::new());
    edit(&project, "money >= 0", "mony >= 0");
    assert!(project.run("Spend").stderr.contains("Spend.tla:8:12"));
    edit(&project, "mony", "money");
    edit(&project, "- 3", "- TRUE");
    assert!(project.run("Spend").stderr.contains("Spend.tla:6:17"));
    project.run("translate Spend");
    assert!(project.run("Spend").stderr.contains("Spend.tla:6:17"));
    edit(&project, ":=", "=");
    for command in ["Spend", "translate Spend"] {
        let output = project.run(command);
        assert!(output.status == 150 && output.stderr.contains("Spend.tla:6:14"), "{output:?}");
    }
}

#[test]
fn translate_prints_checks_or_replaces() {
    let project = with_algorithm(Project::new());
    edit(&project, "\n", "\r\n");
    let path = project.0.path().join("Spend.tla");
    let (before, permissions) = (text(&project, "Spend.tla"), fs::metadata(&path).unwrap().permissions());
    let printed = project.run("translate --stdout Spend").stdout;
    assert_eq!((project.run("translate --check Spend").status, text(&project, "Spend.tla")), (1, before));
    project.run("translate Spend");
    assert_eq!(text(&project, "Spend.tla"), printed.replace("\r\n", "\n").replace('\n', "\r\n"));
    assert_eq!(fs::metadata(&path).unwrap().permissions(), permissions);
    assert_eq!(project.run("translate --check Spend").status, 0);
}

#[test]
fn the_launcher_serves_pcal_trans() {
    let project = with_algorithm(installed());
    let before = text(&project, "Spend.tla");
    assert_eq!(java(&project, "pcal.trans -termination Spend.tla").status, 0);
    assert_eq!(text(&project, "Spend.old"), before);
    assert!(text(&project, "Spend.tla").contains("WF_vars(Next)"));
    assert!(text(&project, "Spend.cfg").starts_with("PROPERTY Termination\n\\* Add statements"));
    edit(&project, ":=", "=");
    let bad = java(&project, "pcal.trans -nocfg Spend.tla");
    assert!(bad.status == 255 && bad.stdout.contains("Unrecoverable error:\n -- "), "{bad:?}");
    assert!(bad.stdout.contains("line 6, column 14"));
    assert!(java(&project, "pcal.trans -nocfg Counter.tla").stdout.contains("--algorithm not found"));
}

#[test]
fn without_checksums_a_violation_is_found_on_whichever_side_was_edited() {
    let project = with_algorithm(Project::new());
    edit(&project, "Solvent ==", "\\* BEGIN TRANSLATION\n\\* END TRANSLATION\nSolvent ==");
    project.run("translate Spend");
    edit(&project, "' = money - 3", "' = money - 8");
    let output = project.run("Spend");
    assert!(output.status == 12 && output.stderr.contains("different-translation"), "{output:?}");

    edit(&project, "' = money - 8", "' = money - 1");
    let (harmless, as_tlc) = (project.run("Spend"), project.run("--as-tlc Spend"));
    assert_eq!((harmless.status, harmless.stdout), (0, as_tlc.stdout));

    edit(&project, ":= money - 3", ":= money - 8");
    let output = project.run("Spend");
    assert!(output.status == 12 && output.stderr.contains("stale-translation"), "{output:?}");
}

#[test]
fn a_translation_keeps_the_options_that_it_was_made_with() {
    for (options, keyword, process, status) in [
        ("wf", "algorithm", "process", 0),
        ("sf", "fair algorithm", "process", 0),
        ("nof", "fair algorithm", "process", 13),
        ("noDoneDisjunct", "fair algorithm", "fair process", 11),
    ] {
        let project = Project::new();
        let algorithm = format!("(* --{keyword} a {{ {process} (P \\in 1..2) {{ Go: skip }} }} *)");
        project.write("A.tla", module("A", &algorithm));
        project.write("A.cfg", "SPECIFICATION Spec PROPERTY Termination");
        project.run(&format!("translate --options {options} A"));
        let output = project.run("A");
        assert_eq!((output.status, project.run("--as-tlc A").status), (status, status), "{options}");
        assert!(output.stderr.contains("different-translation"), "{options}: {output:?}");
    }
}

#[test]
fn a_current_translation_that_departs_from_its_algorithm_draws_a_warning() {
    let project = with_algorithm(Project::new());
    edit(&project, "money - 3", "money\n /\\ TRUE");
    assert_eq!(project.run("translate Spend").status, 0);
    assert!(project.run("Spend").stderr.contains("pluscal-split-value"));
}
