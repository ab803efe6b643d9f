//! Runs a check in every way that must not matter, and insists on one outcome.

use primed::{Check, Diagnostic, Event, Printer, Report, Reporter, Severity, Shortcuts, Sources, Style};

/// How the lines begin that tell of the clock or the host.
const VOLATILE: [&str; 8] =
    ["primed ", "Running ", "Starting...", "Finished ", "Progress", "The coverage", "Checking ", "Checkpointing "];

/// The codes of the diagnostics that say why a check failed.
const EXPLANATIONS: [&str; 3] = ["violated", "deadlock", "liveness"];

pub struct Outcome {
    pub report: Report,
    /// Without the lines that tell of the clock or the host.
    pub stdout: String,
    pub stderr: String,
    /// Without the notes on reductions, which get more exact with what the shortcuts know.
    steady_stderr: String,
    /// The values that the spec printed, each on one line.
    pub printed: Vec<String>,
}

impl Outcome {
    pub fn error(&self) -> Option<&Diagnostic> {
        let mut all = self.report.diagnostics.iter();
        all.find(|diagnostic| diagnostic.severity == Severity::Error && !EXPLANATIONS.contains(&diagnostic.code))
    }

    pub fn explanation(&self) -> Option<&Diagnostic> {
        self.report.diagnostics.iter().find(|diagnostic| EXPLANATIONS.contains(&diagnostic.code))
    }
}

/// A module around `body`, which extends the usual modules unless it says otherwise.
pub fn module(name: &str, body: &str) -> String {
    let extends = if body.starts_with("EXTENDS") { "" } else { "EXTENDS Integers, Sequences, FiniteSets, TLC\n" };
    format!("---- MODULE {name} ----\n{extends}{body}\n====\n")
}

/// Of the module `Test` around `body`.
pub fn model(body: &str, config: &str) -> Check {
    Check::new("Test", module("Test", body), config)
}

/// So few bytes that nearly every batch of states goes to disk, and that the store of values is often reclaimed.
const TINY_BUDGET: Option<usize> = Some(2048);

/// Runs with all shortcuts and with none, on one worker and on four, in memory and on disk.
pub fn run(check: &Check) -> Outcome {
    let plain = run_once(check, Shortcuts::NONE, 1, None);
    let ways = [
        (Shortcuts::ALL, 1, None),
        (Shortcuts::NONE, 4, None),
        (Shortcuts::ALL, 4, None),
        (Shortcuts::ALL, 2, TINY_BUDGET),
    ];
    for (shortcuts, workers, memory) in ways {
        let other = run_once(check, shortcuts, workers, memory);
        let [plain, other] = [&plain, &other].map(|outcome| {
            let (status, covered) = (outcome.report.status.code(), outcome.report.coverage_text());
            format!("exit {status}\n{}{}{covered}", outcome.stdout, outcome.steady_stderr)
        });
        assert!(
            plain == other,
            "{}\nWith no shortcuts and 1 worker:\n{plain}\nWith {shortcuts:?}, {workers} and {memory:?}:\n{other}",
            check.spec.text
        );
    }
    plain
}

pub fn without_volatile_lines(stdout: &str) -> String {
    stdout.split_inclusive('\n').filter(|line| !VOLATILE.iter().any(|start| line.starts_with(start))).collect()
}

/// Fails with all the cases that went wrong, not only the first.
pub fn assert_cases(cases: impl IntoIterator<Item = (String, String, String)>) {
    let cases: Vec<_> = cases.into_iter().collect();
    assert!(!cases.is_empty(), "the file has no cases");
    let wrong: String = cases
        .iter()
        .filter(|(_, expected, actual)| expected != actual)
        .map(|(name, expected, actual)| format!("\n=== {name}\nExpected:\n{expected}\nGot:\n{actual}\n"))
        .collect();
    assert!(wrong.is_empty(), "{wrong}");
}

/// A test for each topic, which hands `folder/topic.txt` to the caller's `check_file`.
macro_rules! topics {
    ($folder:literal: $($topic:ident),+) => {$(
        #[test]
        fn $topic() {
            check_file(&include_str!(concat!($folder, "/", stringify!($topic), ".txt")).replace('\r', ""));
        }
    )+};
}
pub(crate) use topics;

fn run_once(check: &Check, shortcuts: Shortcuts, workers: usize, memory: Option<usize>) -> Outcome {
    let mut check = check.clone();
    (check.options.shortcuts, check.options.workers, check.options.storage.memory) = (shortcuts, workers, memory);
    let printer = Printer::new(Vec::new(), Style::default());
    let mut recorder = Recorder { printer, stderr: String::new(), steady_stderr: String::new(), printed: Vec::new() };
    let report = check.run_with(&mut recorder);
    let stdout = without_volatile_lines(&String::from_utf8(recorder.printer.into_inner()).unwrap());
    assert!(!stdout.contains("a fault of primed"), "{}\n{stdout}", check.spec.text);
    Outcome {
        report,
        stdout,
        stderr: recorder.stderr,
        steady_stderr: recorder.steady_stderr,
        printed: recorder.printed,
    }
}

struct Recorder {
    printer: Printer<Vec<u8>>,
    stderr: String,
    steady_stderr: String,
    printed: Vec<String>,
}

impl Reporter for Recorder {
    fn event(&mut self, event: &Event) {
        self.printer.print(event).unwrap();
        if let Event::Print { values } = event {
            self.printed.extend_from_slice(values);
        }
    }

    fn diagnostic(&mut self, diagnostic: &Diagnostic, sources: &Sources) {
        let text = primed::render(diagnostic, sources, false);
        self.stderr += &text;
        match diagnostic.code {
            "view-hides" => {}
            "symmetry-fails" => self.steady_stderr += diagnostic.code,
            _ => self.steady_stderr += &text,
        }
    }
}
