//! The command, run on files in a folder of its own.

use std::fs;
use std::process::{Command, Stdio};

use tempfile::TempDir;

use crate::harness::{module, without_volatile_lines};

const COUNTER: &str = "VARIABLE n
Init == n = 0
Next == /\\ n < 3
        /\\ n' = n + 1
Small == n < 2";
const CONFIG: &str = "INIT Init\nNEXT Next\n";

pub struct Project(pub TempDir);

#[derive(Debug, PartialEq)]
pub struct Output {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Project {
    /// `Counter` deadlocks as it is, and violates an invariant under `Small.cfg`.
    pub fn new() -> Self {
        let project = Self(TempDir::new().unwrap());
        project.write("Counter.tla", module("Counter", COUNTER));
        project.write("Counter.cfg", CONFIG);
        project.write("Small.cfg", format!("{CONFIG}INVARIANT Small\n"));
        project
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_primed"));
        command.args(arguments.split_whitespace()).current_dir(&self.0).env_remove("TLA_PATH");
        command
    }

    pub fn run(&self, arguments: &str) -> Output {
        output(&mut self.command(arguments))
    }
}

pub fn output(command: &mut Command) -> Output {
    let output = command.output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Output { status: output.status.code().expect("no signal"), stdout: without_volatile_lines(&stdout), stderr }
}

#[test]
fn flags_take_one_dash_or_two() {
    let project = Project::new();
    for (flag, status) in
        [("deadlock", 0), ("config Small.cfg", 12), ("workers 3", 11), ("workers auto", 11), ("as-tlc", 11)]
    {
        let output = project.run(&format!("-{flag} Counter.tla"));
        assert_eq!(output.status, status, "{flag}");
        assert_eq!(output, project.run(&format!("Counter.tla --{flag}")));
    }
}

#[test]
fn extensions_are_optional() {
    let project = Project::new();
    let output = project.run("-config Small Counter");
    assert_eq!(output.status, 12);
    assert_eq!(output, project.run("-config Small.cfg Counter.tla"));
}

#[test]
fn the_configuration_is_found_beside_the_spec_or_inside_it() {
    let project = Project::new();
    project.write("specs/Inner.tla", module("Inner", COUNTER) + "---- CONFIG Inner ----\n" + CONFIG + "====\n");
    project.write("specs/Beside.cfg", format!("{CONFIG}CHECK_DEADLOCK FALSE"));
    assert_eq!(project.run("-config Beside specs/Inner").status, 0);
    assert_eq!(project.run("-config Inner.tla specs/Inner").status, 11);
}

#[test]
fn modules_come_from_the_spec_s_folder_then_includes_then_the_path() {
    let project = Project::new();
    project.write("specs/Root.tla", module("Root", "EXTENDS Place, TLC\nASSUME PrintT(Where)"));
    project.write("specs/Root.cfg", "");
    let run = || output(project.command("-I included specs/Root").env("TLA_PATH", "listed"));
    assert_eq!(run().status, 150);
    for folder in ["listed", "included", "specs"] {
        project.write(&format!("{folder}/Place.tla"), module("Place", &format!("Where == \"{folder}\"")));
        assert!(run().stdout.contains(&format!("\n\"{folder}\"\n")), "{folder}");
    }
}

#[test]
fn parse_exits_0_or_150() {
    let project = Project::new();
    project.write("Names.tla", module("Names", "Broken == Missing"));
    project.write("Syntax.tla", module("Syntax", "Broken == (1"));
    for (arguments, status) in
        [("Counter", 0), ("Names.tla", 150), ("--syntax-only Names", 0), ("--syntax-only Syntax", 150), ("Absent", 150)]
    {
        let output = project.run(&format!("parse {arguments}"));
        assert_eq!((output.status, output.stderr.is_empty()), (status, status == 0), "{arguments}");
    }
}

#[test]
fn a_bad_command_line_or_a_missing_file_is_named() {
    let project = Project::new();
    for (arguments, status, named) in [
        ("", 1, "SPEC"),
        ("-unheard-of Counter", 1, "unheard-of"),
        ("-workers 0 Counter", 1, "workers"),
        ("Absent", 150, "Absent.tla"),
        ("-config Absent Counter", 255, "Absent.cfg"),
    ] {
        let output = project.run(arguments);
        assert_eq!((output.status, output.stderr.contains(named)), (status, true), "{output:?}");
    }
}

#[test]
fn help_goes_to_standard_output() {
    let output = Project::new().run("-help");
    assert_eq!((output.status, output.stdout.contains("--workers"), &*output.stderr), (0, true, ""));
}

#[test]
fn source_snippets_go_to_standard_error_without_colour() {
    let project = Project::new();
    assert!(project.run("-deadlock Counter -inv TRUE").stderr.starts_with("Checked: "));

    project.write("Counter.tla", module("Counter", &COUNTER.replace("n + 1", "Head(<<>>)")));
    let Output { stdout, stderr, .. } = project.run("Counter");
    assert!(stdout.contains("Error: ") && stdout.contains("State 1: ") && !stdout.contains("n' = Head"), "{stdout}");
    assert!(stderr.contains("n' = Head") && !stderr.contains('\x1b'), "{stderr}");
}

#[test]
fn a_run_leaves_no_files() {
    let project = Project::new();
    for (arguments, status) in [("Counter", 11), ("-deadlock Counter", 0), ("-config Small Counter", 12)] {
        assert_eq!(output(project.command(arguments).env("TMPDIR", project.0.path())).status, status);
    }
    assert_eq!(fs::read_dir(&project.0).unwrap().count(), 3);
}

#[test]
fn files_as_editors_save_them_give_the_same_output() {
    let project = Project::new();
    // The snippet shows the file as it is.
    let without_snippet =
        |output: Output| Output { stderr: output.stderr.split_once("help:").unwrap().1.into(), ..output };
    let clean = without_snippet(project.run("Counter"));
    assert_eq!(clean.status, 11);
    let edits: [fn(&str) -> Vec<u8>; 5] = [
        |text| text.replace('\n', "\r\n").into(),
        |text| format!("\u{feff}{text}").into(),
        |text| text.replace("        ", "\t").replace("INIT ", "INIT\t").into(),
        |text| text.trim_end().into(),
        |text| [text.as_bytes(), b"\\* caf\xe9 ", "計数器\n".as_bytes()].concat(),
    ];
    for edit in edits {
        project.write("Counter.tla", edit(&module("Counter", COUNTER)));
        project.write("Counter.cfg", edit(CONFIG));
        assert_eq!(without_snippet(project.run("Counter")), clean);
    }
}

#[test]
fn a_closed_pipe_stops_an_endless_search() {
    let project = Project::new();
    project.write("Counter.tla", module("Counter", &COUNTER.replace("n < 3", "PrintT(n)")));
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = output(project.command("Counter").stdout(Stdio::from(writer)));
    // How far `n` gets depends on the clock.
    let is_quiet = output.stderr.is_empty() || output.stderr.starts_with("keeps-growing");
    assert!(output.status == 152 && is_quiet, "{output:?}");
}

#[test]
fn a_slip_on_the_command_line_gets_advice() {
    let project = Project::new();
    for (arguments, status, advice) in [
        ("", 1, "Commands:"),
        ("mutat Counter", 1, "did you mean `mutate`?"),
        ("Countr", 150, "did you mean `Counter`?"),
        ("Counter.cfg", 150, "`Counter.tla -config Counter.cfg`"),
        (".", 150, "`primed test .`"),
        ("Counter -config Smal", 255, "did you mean `Small`?"),
        ("parse Missing Counter", 150, "Missing.tla"),
    ] {
        let output = project.run(arguments);
        assert!(
            output.status == status
                && output
                    .stderr
                    .split_whitespace()
                    .filter(|word| *word != "│")
                    .collect::<Vec<_>>()
                    .join(" ")
                    .contains(advice),
            "{arguments}: {output:?}"
        );
        assert!(!output.stderr.contains("primed init"), "{arguments}: {output:?}");
    }
    assert_eq!(project.run("check Counter -cleanup -config Small"), project.run("Counter -config Small"));
}

#[test]
fn completions_know_commands_and_flags() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let script = Project::new().run(&format!("completions {shell}")).stdout;
        assert!(["mutate", "dumpTrace", "junit"].iter().all(|word| script.contains(word)), "{shell}");
    }
}
