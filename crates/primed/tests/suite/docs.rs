//! Runs the commands that the manual and `--help` show. The tutorial has a test of its own.
//!
//! A command runs among the examples and the files that [`project`] writes, and must come to a verdict. A comment after
//! it that begins with `yes` or `no` says which.

use std::fs;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::cli::{Output, Project, output};
use crate::harness::module;

/// A command with one of these needs TLC, an earlier run that was stopped, or a person to end it. It is only parsed.
const NOT_RUN: [&str; 4] = [" --tlc ", "-recover ", " explore ", "-simulate Spec"];
const VERDICTS: [i32; 7] = [0, 2, 10, 11, 12, 13, 14];

const ALGORITHM: &str = "CONSTANT N
Quorums == {some \\in SUBSET (1..N) : 2 * Cardinality(some) > N}
(* --algorithm Borrow
variable free = N;
define Inv == free \\in 0..N end define;
begin Borrow: while free > 0 do free := free - 1; end while;
end algorithm; *)";

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

fn files(folder: &str) -> impl Iterator<Item = PathBuf> + use<> {
    WalkDir::new(root().join(folder)).into_iter().map(|entry| entry.unwrap().into_path()).filter(|path| path.is_file())
}

fn project() -> Project {
    let project = Project::new();
    for path in files("examples") {
        project.write(path.strip_prefix(root()).unwrap().to_str().unwrap(), fs::read(&path).unwrap());
    }
    for path in files("examples/questions") {
        project.write(path.file_name().unwrap().to_str().unwrap(), fs::read(&path).unwrap());
    }
    ["Spec", "Algorithm"].iter().for_each(|name| project.write(&format!("{name}.tla"), module(name, ALGORITHM)));
    for name in ["Spec.cfg", "Small.cfg"] {
        project.write(name, "\\* expect: passes\nSPECIFICATION Spec CONSTANT N = 3 INVARIANT Inv");
    }
    project.write("log.jsonl", r#"{"action": "Borrow", "state": {"free": 2}}"#);
    let saved = project.run("examples/lost-update/LostUpdate.tla").stdout;
    project.write("tlc.out", saved + "Finished in 01s at (2000-01-01 00:00:00)\n");
    project
}

/// Each with its name.
fn pages() -> Vec<(String, String)> {
    let paths = files("docs").chain(files("examples")).chain([root().join("README.md")]);
    let pages = paths.filter(|path| path.extension().is_some_and(|it| it == "md") && !path.ends_with("tutorial.md"));
    pages.map(|path| (path.display().to_string(), fs::read_to_string(path).unwrap().replace('\r', ""))).collect()
}

/// Of the command as a whole, under the name "", and of each subcommand.
fn helps() -> Vec<(String, String)> {
    let project = Project::new();
    let help = |name: &str| (name.to_owned(), project.run(&format!("help {name}")).stdout);
    let whole = help("");
    let listed = whole.1.split_once("Commands:\n").unwrap().1.lines().take_while(|line| !line.is_empty());
    let names = listed.filter(|line| !line.starts_with("   ")).filter_map(|line| line.split_whitespace().next());
    names.filter(|name| *name != "help").map(help).chain([whole.clone()]).collect()
}

/// What follows the program's name, if the line starts primed.
fn arguments(line: &str) -> Option<&str> {
    let line = line.trim().trim_start_matches("- run: ").trim_start_matches("$ ");
    line.strip_prefix("primed ").or(line.strip_prefix("cargo run --release -- "))
}

/// The commands in a page's listings.
fn listed(page: &str) -> impl Iterator<Item = &str> {
    let listings = page.split("```").skip(1).step_by(2).filter_map(|listing| listing.split_once('\n'));
    listings.filter(|it| ["sh", "console", "yaml"].contains(&it.0)).flat_map(|it| it.1.lines()).filter_map(arguments)
}

fn is_synopsis(command: &str) -> bool {
    command.split_whitespace().any(|word| word.starts_with('[') || word == "SPEC")
}

/// Gives what is wrong.
fn fault(project: &Project, line: &str) -> Option<String> {
    let (command, comment) = line.split_once(" # ").unwrap_or((line, ""));
    let words = shlex::split(command).unwrap();
    let mut process = project.command("");
    process.args(words.iter().take_while(|word| *word != ">").map(|word| word.trim_start_matches("~/")));
    process.args(NOT_RUN.iter().any(|mark| format!(" {command}").contains(mark)).then_some("--help"));
    let Output { status, stdout, stderr } = output(&mut process);
    let expected = match comment.split([':', ' ']).next() {
        Some("yes") => &[0][..],
        Some("no") => &[12, 13],
        _ => &VERDICTS,
    };
    (!expected.contains(&status)).then(|| format!("`primed {line}` exits with {status}:\n{stdout}{stderr}\n"))
}

/// The commands of one text run in order, in a folder of their own.
fn assert_commands_run<'t>(texts: impl Iterator<Item = (&'t String, Vec<&'t str>)>) {
    let (mut faults, mut count) = (String::new(), 0);
    for (name, commands) in texts.filter(|text| !text.1.is_empty()) {
        let project = project();
        faults.extend(commands.iter().filter_map(|command| Some(format!("{name}: {}", fault(&project, command)?))));
        count += commands.len();
    }
    assert!(faults.is_empty() && count > 15, "of {count} commands:\n{faults}");
}

#[test]
fn the_commands_in_the_manual_run() {
    let pages = pages();
    assert_commands_run(pages.iter().map(|(name, page)| (name, listed(page).filter(|it| !is_synopsis(it)).collect())));
}

#[test]
fn each_help_has_examples_that_run() {
    let helps = helps();
    assert_commands_run(helps.iter().map(|(name, help)| {
        let (_, examples) = help.split_once("\nExamples:\n").unwrap_or_else(|| panic!("`{name}` has no examples"));
        (name, examples.lines().filter_map(arguments).filter_map(|it| it.split("   ").next()).collect())
    }));
}

#[test]
fn synopses_and_mentions_name_only_commands_and_flags_that_exist() {
    let (helps, mut faults) = (helps(), Vec::new());
    for (name, page) in &pages() {
        let mentions = page.split("`primed ").skip(1).filter_map(|rest| rest.split('`').next());
        for command in mentions.chain(listed(page).filter(|it| is_synopsis(it))) {
            let words: Vec<_> = command.split(['[', ']', ' ', '\n']).filter(|word| !word.is_empty()).collect();
            let is_name = |word: &&str| word.starts_with(char::is_lowercase) && !word.contains(['.', '/']);
            let subcommand = words.first().copied().filter(is_name).unwrap_or_default();
            let mut flags = words.iter().filter(|word| word.starts_with('-'));
            let help = helps.iter().find(|help| help.0 == subcommand);
            if !help.is_some_and(|help| flags.all(|flag| help.1.contains(flag))) {
                faults.push(format!("{name}: primed {command}"));
            }
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn the_counterexample_in_the_readme_is_real() {
    let readme = fs::read_to_string(root().join("README.md")).unwrap();
    let shown = readme.split("```text").nth(1).unwrap().split("```").next().unwrap();
    let steps = crate::examples::example("lost-update/LostUpdate").run().behaviour.compact();
    let said = steps + &project().run("examples/lost-update/LostUpdate.tla").stderr;
    let mut lines = said.lines();
    for line in shown.lines().filter(|line| !line.trim().is_empty()) {
        assert!(lines.any(|real| real.trim_end() == line.trim_end()), "{line}\n{said}");
    }
}

#[test]
fn links_lead_to_files_and_headings_that_exist() {
    let anchor = |heading: &str| {
        let kept =
            heading.trim_start_matches('#').trim().chars().filter(|&it| it.is_alphanumeric() || " -_".contains(it));
        kept.collect::<String>().to_lowercase().replace(' ', "-")
    };
    let mut broken = Vec::new();
    for (name, page) in pages() {
        let prose = page.split('`').step_by(2).collect::<String>();
        for link in prose.split("](").skip(1).filter_map(|rest| rest.split(')').next()).filter(|it| !it.contains("://"))
        {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { name.clone().into() } else { Path::new(&name).with_file_name(file) };
            let has_heading = |text: String| text.lines().any(|line| line.starts_with('#') && anchor(line) == heading);
            if !(target.exists() && (heading.is_empty() || fs::read_to_string(target).is_ok_and(has_heading))) {
                broken.push(format!("{name}: {link}"));
            }
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}
