//! Budgets of memory, checkpoints, and runs that are stopped. Every model of the suite also runs under a tiny budget.
//!
//! `PRIMED_KILLS=50` sets how many runs are killed, and `PRIMED_KILLED_ROUNDS=5` makes their model larger.

use std::fs;
use std::io::{BufRead, BufReader, Read};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use primed::{Check, Event, ExitStatus, ModeEvent, Report, Reporter, Storage, Transition};
use tempfile::TempDir;

use crate::cli::{Output, Project};
use crate::harness::{model, module};

const MAIL: &str = include_str!("../fixtures/checkpoint-1/Mail.tla");

/// Each level is wider than the last, and each state holds a set of its own.
const ENDLESS: &str = "VARIABLE s\nInit == s = <<>>\nNext == \\E n \\in 1..3 : s' = Append(s, n)";

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/checkpoint-1").join(name)
}

fn copy(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in from.read_dir().unwrap().map(Result::unwrap) {
        fs::copy(entry.path(), to.join(entry.file_name())).unwrap();
    }
}

fn is_empty(folder: &Path) -> bool {
    folder.read_dir().unwrap().next().is_none()
}

/// The verdict, the trace and the counts.
fn ending(stdout: &str) -> String {
    let lines = stdout.lines().skip_while(|line| !line.starts_with("Error: ") && !line.starts_with("Model checking"));
    crate::harness::without_volatile_lines(&lines.collect::<Vec<_>>().join("\n"))
}

fn mail() -> Project {
    let project = Project::new();
    project.write("Mail.tla", MAIL);
    project.write("Endless.tla", module("Endless", ENDLESS));
    project.write("Endless.cfg", "INIT Init NEXT Next");
    for name in ["Safety", "Liveness"] {
        project.write(&format!("{name}.cfg"), fs::read(fixture(&format!("{name}.cfg"))).unwrap());
        copy(&fixture(&name.to_lowercase()), &project.0.path().join(name.to_lowercase()));
    }
    project
}

/// Copies each checkpoint, and slows the search so that there are several.
struct Collector<'a> {
    into: &'a Path,
    folder: PathBuf,
    copies: Vec<PathBuf>,
}

impl Reporter for Collector<'_> {
    fn event(&mut self, event: &Event) {
        match event {
            Event::OfMode(ModeEvent::CheckpointStarted { folder }) => self.folder = folder.into(),
            Event::OfMode(ModeEvent::CheckpointDone { .. }) => {
                self.copies.push(self.into.join(self.copies.len().to_string()));
                copy(&self.folder, self.copies.last().unwrap());
            }
            _ => {}
        }
    }

    fn follows_transitions(&self) -> bool {
        true
    }

    fn transition(&mut self, _transition: Transition<'_>) -> ControlFlow<String> {
        sleep(Duration::from_micros(20));
        ControlFlow::Continue(())
    }
}

fn checkpoints(check: &Check, into: &Path) -> Vec<PathBuf> {
    let (mut check, mut collector) = (check.clone(), Collector { into, folder: PathBuf::new(), copies: Vec::new() });
    check.options.storage =
        Storage { memory: Some(4096), checkpoints: Some(Duration::from_nanos(1)), ..Storage::default() };
    check.run_with(&mut collector);
    assert!(!collector.copies.is_empty() && !collector.folder.exists());
    collector.copies
}

fn recovered(check: &Check, checkpoint: PathBuf) -> Report {
    let mut check = check.clone();
    check.options.storage.recover = Some(checkpoint);
    check.run()
}

#[test]
fn every_checkpoint_leads_to_the_report_of_an_unbroken_run() {
    let counted = "VARIABLES x, y
        ASSUME TLCSet(1, {})
        Init == x = 0 /\\ y = 0
        Step == x < 20 /\\ x' = x + 1 /\\ y' \\in 0..5 /\\ TLCSet(1, TLCGet(1) \\cup {<<x, y>>})
        Early == x = 0 /\\ x' = 1 /\\ y' = 6
        Never == x < 0 /\\ UNCHANGED <<x, y>>
        Next == Step \\/ Early \\/ Never
        Few == x = 0 => Cardinality(TLCGet(1)) < 100
        All == Cardinality(TLCGet(1)) = 116";
    let false_symmetry = "CONSTANT P
        VARIABLES last, n
        Init == last \\in P /\\ n = 0
        Next == n < 60 /\\ n' = n + 1 /\\ last' \\in P
        Perms == Permutations(P)
        Inv == n = 30 => (last = (CHOOSE p \\in P : TRUE) \\/ n < 59)
        Late == n < 59";
    let checks = [
        Check::new("Mail", MAIL, fs::read_to_string(fixture("Safety.cfg")).unwrap()),
        Check::new("Mail", MAIL, fs::read_to_string(fixture("Liveness.cfg")).unwrap()),
        model(counted, "INIT Init NEXT Next INVARIANT Few POSTCONDITION All CHECK_DEADLOCK FALSE"),
        model(false_symmetry, "CONSTANT P = {a, b, c} INIT Init NEXT Next SYMMETRY Perms INVARIANTS Inv Late"),
    ];
    for (check, status) in checks.iter().zip([12, 13, 0, 12]) {
        let (whole, folder) = (check.run(), TempDir::new().unwrap());
        assert_eq!(whole.status.code(), status, "{:?}", whole.diagnostics);
        for checkpoint in checkpoints(check, folder.path()) {
            let report = recovered(check, checkpoint);
            assert_eq!((&report.failure, report.counts), (&whole.failure, whole.counts));
            assert_eq!((&report.trace, report.coverage_text()), (&whole.trace, whole.coverage_text()));
        }
    }
}

#[test]
fn a_violation_before_the_checkpoint_still_fails_the_run() {
    let body = "VARIABLE n\nInit == n = 0\nNext == n' = (n + 1) % 300\nInv == n # 0";
    let (mut check, folder) = (model(body, "INIT Init NEXT Next INVARIANT Inv"), TempDir::new().unwrap());
    check.options.modes.continues = true;
    let report = recovered(&check, checkpoints(&check, folder.path()).remove(0));
    assert_eq!((report.status, report.counts.distinct), (ExitStatus::SafetyViolated, 300));
}

/// It fails at the last of its 300 states, unless the file is changed to hold a larger number.
fn reader_of(file: &Path) -> Check {
    fs::write(file, "299").unwrap();
    let invariant = format!("Inv == n < JsonDeserialize({:?}) /\\ Start > 0", file.to_str().unwrap());
    let spec = "EXTENDS Integers, Json, TLC\nStart == JavaTime\nVARIABLES n, s\nInit == n = 0 /\\ s = <<>>";
    let next = "Next == n' = (n + 1) % 300 /\\ s' = [i \\in 1..1000 |-> n]";
    model(&[spec, next, &invariant].join("\n"), "INIT Init NEXT Next INVARIANT Inv")
}

#[test]
fn a_checkpoint_is_tied_to_the_files_that_the_spec_read_but_not_to_the_clock() {
    let folder = TempDir::new().unwrap();
    let (file, check) = (folder.path().join("limit.json"), reader_of(&folder.path().join("limit.json")));
    let checkpoint = checkpoints(&check, folder.path()).pop().unwrap();
    fs::write(&file, "400").unwrap();
    let report = recovered(&check, checkpoint.clone());
    assert!(format!("{:?}", report.failure).contains("limit.json, which the spec reads, is not"), "{report:?}");
    fs::write(&file, "299").unwrap();
    sleep(Duration::from_secs(1));
    assert_eq!(recovered(&check, checkpoint).status, ExitStatus::SafetyViolated);
}

#[test]
fn a_file_that_changes_during_a_search_is_not_read_again_when_the_store_is_reclaimed() {
    struct Editor(PathBuf);
    impl Reporter for Editor {
        fn event(&mut self, event: &Event) {
            if matches!(event, Event::InitialStatesDone { .. }) {
                fs::write(&self.0, "400").unwrap();
            }
        }
    }
    let folder = TempDir::new().unwrap();
    let mut check = reader_of(&folder.path().join("limit.json"));
    check.options.storage.memory = Some(4096);
    assert_eq!(check.run_with(&mut Editor(folder.path().join("limit.json"))).status, ExitStatus::SafetyViolated);
}

#[test]
fn a_checkpoint_is_tied_to_the_variables_that_the_spec_names_and_holds_no_others() {
    let project = mail();
    let body = "EXTENDS Integers, IOUtils\nVARIABLE n\nInit == n = 0\nNext == n' = n + atoi(IOEnv.STRIDE)";
    project.write("Stride.tla", module("Stride", body));
    let run = |flags: &str, stride, token| {
        let mut command = project.command(&format!("Stride -config Endless --time-limit 0.1 {flags}"));
        crate::cli::output(command.env("STRIDE", stride).env("TOKEN", token)).stdout
    };
    run("-metadir states", "1", "swordfish");
    let files = walkdir::WalkDir::new(project.0.path().join("states")).into_iter();
    let stored: Vec<_> = files.flat_map(|entry| fs::read(entry.unwrap().path())).flatten().collect();
    assert!(
        String::from_utf8_lossy(&stored).contains("TOKEN") && !String::from_utf8_lossy(&stored).contains("swordfish")
    );
    assert!(run("-recover states", "2", "swordfish").contains("the environment variable STRIDE is not as it was"));
    assert!(run("-recover states", "1", "another one").contains("Recovery completed"));
}

#[test]
fn a_checkpoint_outlasts_an_error_that_a_flag_can_mend() {
    let body = "VARIABLE n\nInit == n = 0\nNext == n' = (n + 1) % 300
        Inv == n < 299 \\/ \\A f \\in [1..(n - 293) -> 1..5] : f[1] > 0";
    let (mut check, folder) = (model(body, "INIT Init NEXT Next INVARIANT Inv"), TempDir::new().unwrap());
    let checkpoint = checkpoints(&check, folder.path()).remove(0);
    let most = std::mem::replace(&mut check.options.store.max_set_size, 1000);
    assert_eq!(recovered(&check, checkpoint.clone()).checkpoint.as_ref(), Some(&checkpoint));
    check.options.store.max_set_size = most;
    assert_eq!(recovered(&check, checkpoint).status, ExitStatus::Success);
}

#[test]
#[cfg(target_os = "linux")]
fn states_with_very_many_successors_stay_within_the_budget() {
    let project = mail();
    let body = "VARIABLES x, y\nInit == x \\in 1..200 /\\ y = 0\nNext == y = 0 /\\ x' = x /\\ y' \\in 1..20000";
    project.write("Wide.tla", module("Wide", body));
    let output = limited(&project, "true", "Wide -config Endless -deadlock --memory 128M -checkpoint 0");
    assert!(output.status == 0 && output.stdout.contains(" 4000200 distinct states"), "{output:?}");
}

#[test]
fn checkpoints_of_format_1_open() {
    let project = mail();
    for (name, status) in [("Safety", 12), ("Liveness", 13)] {
        let whole = project.run(&format!("Mail -config {name}"));
        let resumed = project.run(&format!("Mail -config {name} -recover {}", name.to_lowercase()));
        assert!(resumed.stdout.contains("Recovery completed. ") && !resumed.stdout.contains(" 0 states on queue"));
        assert_eq!((resumed.status, ending(&resumed.stdout)), (status, ending(&whole.stdout)));
        assert!(!project.0.path().join(name.to_lowercase()).exists());
    }
}

#[test]
fn a_damaged_or_foreign_checkpoint_is_refused_by_name_and_left_alone() {
    let manifest = fs::read_to_string(fixture("safety/checkpoint")).unwrap();
    let mut files =
        fixture("safety").read_dir().unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let parcel = format!("safety/{}", files.find(|name| name.ends_with(".parcel")).unwrap());
    let mut flipped = fs::read(fixture(&parcel)).unwrap();
    flipped[0] ^= 1;
    let cases: [(&str, Vec<u8>, &str, &str); 9] = [
        (&parcel, flipped, "", ".parcel is damaged"),
        (&parcel, Vec::new(), "", ".parcel is damaged"),
        ("safety/checkpoint", manifest.replace("\"depth\":", "\"depth\":1").into(), "", "checkpoint is damaged"),
        ("safety/checkpoint", Vec::new(), "", "checkpoint is damaged"),
        ("safety/checkpoint", manifest.replacen(" 1 ", " 2 ", 1).into(), "", "format version 2"),
        ("Mail.tla", MAIL.replace("@ + 1", "@ + 2").into(), "", "the module Mail is not as it was"),
        ("Safety.cfg", fs::read(fixture("Liveness.cfg")).unwrap(), "", "the configuration is not as it was"),
        ("other", Vec::new(), "-fp 7", "-fp is not as it was"),
        ("other", Vec::new(), "-deadlock", "-deadlock is not as it was"),
    ];
    for (file, content, flags, complaint) in cases {
        let project = mail();
        project.write(file, content);
        let Output { status, stdout, .. } = project.run(&format!("Mail -config Safety -recover safety {flags}"));
        assert!(
            status == 255 && stdout.contains("Cannot recover from safety: ") && stdout.contains(complaint),
            "{stdout}"
        );
        assert!(project.0.path().join(&parcel).exists() && project.0.path().join("safety/checkpoint").exists());
    }
}

/// Starts a run, and reads its output up to a line that starts so.
fn started(project: &Project, arguments: &str, awaited: &str) -> (Child, BufReader<ChildStdout>) {
    let mut child = project.command(arguments).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut stdout = BufReader::new(child.stdout.take().unwrap());
    assert!(stdout.by_ref().lines().any(|line| line.unwrap().starts_with(awaited)), "{arguments}");
    (child, stdout)
}

#[test]
fn a_run_that_is_killed_at_any_moment_resumes_to_the_same_end() {
    let setting = |name, default| std::env::var(name).map_or(default, |value| value.parse().unwrap());
    let (project, mut rng) = (mail(), fastrand::Rng::with_seed(8));
    let checks = ["INVARIANT Unfinished", "PROPERTY AllWrite", "PROPERTY Emptied"].map(|check| {
        let (name, rounds) = (check.split(' ').next_back().unwrap(), setting("PRIMED_KILLED_ROUNDS", 4));
        let config = format!("SPECIFICATION Spec CONSTANTS Clerks = {{a, b, c}} Rounds = {rounds} {check}");
        project.write(&format!("{name}.cfg"), config);
        let arguments = format!("Mail -config {name} -lncheck final --memory 128M -checkpoint 0.0001 -metadir states");
        let start = Instant::now();
        (project.run(&arguments), start.elapsed(), arguments)
    });
    assert_eq!(checks.each_ref().map(|check| check.0.status), [12, 13, 0]);
    let (mut resumed, states) = (0, project.0.path().join("states"));
    for (whole, time, arguments) in checks.iter().cycle().take(20 * setting("PRIMED_KILLS", 6)) {
        let mut command = arguments.clone();
        // The run that recovers may be killed as well.
        let is_unfinished = (0..rng.usize(1..3)).all(|_| {
            let mut child = project.command(&command).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
            sleep(time.mul_f64(0.7 * rng.f64()));
            child.kill().unwrap();
            child.wait().unwrap();
            command = format!("{arguments} -recover states -workers {}", rng.usize(1..4));
            states.read_dir().unwrap().any(|folder| folder.unwrap().path().join("checkpoint").exists())
        });
        if is_unfinished {
            let output = project.run(&command);
            assert_eq!((output.status, ending(&output.stdout)), (whole.status, ending(&whole.stdout)));
            assert!(is_empty(&states));
            resumed += 1;
        }
        if resumed == setting("PRIMED_KILLS", 6) {
            return;
        }
        fs::remove_dir_all(&states).and_then(|()| fs::create_dir(&states)).unwrap();
    }
    panic!("only {resumed} runs were killed after a checkpoint");
}

#[test]
#[cfg(unix)]
fn a_signal_leaves_a_checkpoint_and_the_command_that_resumes_it() {
    use rustix::process::{Pid, Signal, kill_process};
    let distinct = |text: &str, after: &str| -> u64 {
        text.split_once(after).unwrap().1.split(' ').next().unwrap().parse().unwrap()
    };
    for signal in [Signal::INT, Signal::TERM] {
        let (project, arguments) = (mail(), "Endless -metadir mes_états -checkpoint 0.001");
        let (child, mut stdout) = started(&project, arguments, "Checkpointing completed");
        let in_use = project.run(&format!("{arguments} -recover mes_états"));
        kill_process(Pid::from_child(&child), signal).unwrap();
        assert!(in_use.stdout.contains("another run is using it"), "{in_use:?}");
        let mut rest = String::new();
        stdout.read_to_string(&mut rest).unwrap();
        let ended = child.wait_with_output().unwrap();
        assert!(ended.status.code() == Some(152) && rest.contains("incomplete: it was interrupted."), "{rest}");

        let words = shlex::split(String::from_utf8(ended.stderr).unwrap().lines().last().unwrap()).unwrap();
        let resumed = project.run(&format!("{} --time-limit 0.1", words[1..].join(" ")));
        assert!(distinct(&resumed.stdout, "Recovery completed. ") > 1 && resumed.status == 152, "{resumed:?}");
        assert_eq!(resumed.stderr.matches("-recover").count(), 1, "{resumed:?}");
    }
}

/// Runs under the shell's limits, with temporary files in the project's `tmp`.
#[cfg(unix)]
fn limited(project: &Project, limits: &str, arguments: &str) -> Output {
    let (mut command, temporary) = (std::process::Command::new("sh"), project.0.path().join("tmp"));
    fs::create_dir_all(&temporary).unwrap();
    command.args(["-c", &format!("{limits}; exec \"$0\" {arguments}"), env!("CARGO_BIN_EXE_primed")]);
    let output = crate::cli::output(command.current_dir(&project.0).env("TMPDIR", &temporary));
    assert!(is_empty(&temporary), "{output:?}");
    output
}

#[test]
#[cfg(unix)]
fn a_disk_that_takes_no_more_leaves_a_search_incomplete_only_if_it_needs_the_disk() {
    let (project, is_full) = (mail(), "trap '' XFSZ; ulimit -f 1");
    let Output { status, stdout, .. } = limited(&project, is_full, "Endless --memory 128M");
    assert!(status == 152 && stdout.contains("name another folder with -metadir"), "{stdout}");
    assert!(stdout.contains(" distinct states found, ") && !stdout.contains("No error"));

    let output = limited(&project, is_full, "Mail -config Safety -checkpoint 0.00000001");
    assert!(output.status == 12 && output.stderr.contains("no checkpoint could be written"), "{output:?}");
    assert_eq!(ending(&output.stdout), ending(&project.run("Mail -config Safety").stdout));
}

#[test]
#[cfg(target_os = "linux")]
fn what_cannot_go_to_disk_ends_the_run_before_the_system_does() {
    let project = mail();
    let greedy =
        "VARIABLE s\nInit == s = {}\nNext == s' = {[i \\in 1..1000 |-> i + n + Cardinality(s)] : n \\in 1..999999}";
    project.write("Greedy.tla", module("Greedy", greedy));
    for (limits, flags) in [("true", "--memory 128M"), ("ulimit -v 1200000", "")] {
        let Output { status, stdout, stderr } = limited(&project, limits, &format!("Greedy -config Endless {flags}"));
        assert!(status == 152 && stdout.contains("incomplete: memory ran out"), "{status}\n{stdout}{stderr}");
    }
}

#[test]
fn a_panic_during_the_search_ends_the_run_with_an_error() {
    struct Faulty;
    impl Reporter for Faulty {
        fn event(&mut self, event: &Event) {
            assert!(!matches!(event, Event::Print { .. }), "on purpose");
        }
    }
    let check = model("VARIABLE n\nInit == n = 0\nNext == PrintT(n) /\\ n' = n", "INIT Init NEXT Next");
    let report = check.run_with(&mut Faulty);
    assert!(report.status == ExitStatus::Other && format!("{:?}", report.failure).contains("on purpose"), "{report:?}");
}
