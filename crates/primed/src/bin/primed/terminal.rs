//! TLC's text or one JSON object on standard output; everything else of primed's own on standard error.

use std::fs::File;
use std::io::{self, BufWriter, IsTerminal, Stdout, Write};
use std::ops::ControlFlow;
use std::path::PathBuf;

use indicatif::{HumanCount, ProgressBar, ProgressFinish, ProgressStyle};
use primed::{Counts, Diagnostic, Event, ExitStatus, ModeEvent, Printer, Report, Reporter, Sources};

use crate::tlc_flags::Output;

pub struct Terminal {
    printer: Printer<BufWriter<Stdout>>,
    /// Takes what the spec prints, if that is not for standard output.
    user_file: Option<Printer<BufWriter<File>>>,
    /// What the spec printed, if the output is JSON.
    printed: Option<Vec<String>>,
    suppressed: Vec<u16>,
    shows_findings: bool,
    is_parsing: bool,
    /// Appears once a search has run long enough to report progress, and only on a terminal.
    progress: Option<ProgressBar>,
    /// What to report if the run must be abandoned; `None` once the search is over.
    so_far: Option<Report>,
    /// Whether the reader of standard output has gone away.
    is_closed: bool,
}

#[derive(serde::Serialize)]
struct JsonOutput<'r> {
    #[serde(flatten)]
    report: &'r Report,
    printed: Vec<String>,
}

impl Terminal {
    pub fn new(output: &Output) -> Result<Self, String> {
        let user_file = output.user_file.as_ref().map(|path| {
            let file = File::create(path).map_err(|error| format!("cannot write {}: {error}", path.display()))?;
            Ok::<_, String>(Printer::new(BufWriter::new(file), output.style()))
        });
        Ok(Self {
            printer: Printer::new(BufWriter::new(io::stdout()), output.style()).suppressing(output.suppressed.clone()),
            user_file: user_file.transpose()?,
            printed: output.json.then(Vec::new),
            suppressed: output.suppressed.clone(),
            shows_findings: output.style().shows_findings,
            is_parsing: false,
            progress: None,
            so_far: Some(Report::default()),
            is_closed: false,
        })
    }

    /// Gives the status to exit with.
    pub fn finish(&mut self, report: &Report) -> ExitStatus {
        self.so_far = None;
        self.flush();
        if let Some(printed) = self.printed.as_mut().map(std::mem::take) {
            let mut out = BufWriter::new(io::stdout().lock());
            let written = serde_json::to_writer(&mut out, &JsonOutput { report, printed }).map_err(io::Error::from);
            // With nowhere to write, the exit status still says it.
            let _ = self::printed(written.and_then(|()| writeln!(out)).and_then(|()| out.flush()));
        } else if !self.shows_findings {
            // A tool reads both streams, and expects only TLC's messages.
            complain(&report.coverage_text());
        }
        report.checkpoint.iter().for_each(|folder| complain(&crate::storage::advice(folder)));
        report.status
    }

    /// Ends the output of a search that does not stop, and gives the status to exit with. `None` if it did stop.
    pub fn abandon(&mut self, reason: &str, checkpoint: impl FnOnce() -> Option<PathBuf>) -> Option<ExitStatus> {
        let so_far = self.so_far.take()?;
        let report = Report { caveats: vec![reason.into()], checkpoint: checkpoint(), ..so_far };
        self.event(&Event::Incomplete { reason: reason.into() });
        self.event(&Event::Totals { counts: report.counts });
        Some(self.finish(&report))
    }

    fn clear_progress(&mut self) {
        self.progress.take().inspect(|bar| bar.finish_and_clear());
    }

    fn write(&mut self, write: impl FnOnce(&mut Printer<BufWriter<Stdout>>) -> io::Result<()>) {
        if !self.is_closed {
            let result = write(&mut self.printer);
            self.is_closed = result.is_err();
            let _ = printed(result);
        }
    }

    fn flush(&mut self) {
        self.write(Printer::flush);
        if let Some(Err(error)) = self.user_file.as_mut().map(Printer::flush) {
            complain(&format!("Warning: the -userFile cannot be written: {error}\n"));
            self.user_file = None;
        }
    }

    fn follow(&mut self, event: &Event) {
        match (event, &mut self.so_far) {
            (Event::ParsingStarted | Event::ParsingFinished, _) => self.is_parsing = *event == Event::ParsingStarted,
            (
                Event::Success { .. } | Event::Answer { .. } | Event::Incomplete { .. } | Event::Finished { .. },
                so_far,
            ) => *so_far = None,
            (Event::Error(error), Some(report)) if report.failure.is_none() => {
                (report.status, report.failure) = (error.exit_status(), Some(error.clone()));
            }
            _ => {}
        }
    }
}

impl Reporter for Terminal {
    fn event(&mut self, event: &Event) {
        self.clear_progress();
        self.follow(event);
        match (event, &mut self.user_file, &mut self.printed) {
            // A failure shows when the file is flushed.
            (Event::Print { .. }, Some(file), _) => drop(file.print(event)),
            (Event::Print { values }, _, Some(printed)) => printed.push(values.join("  ")),
            (_, _, Some(_)) => {}
            _ => self.write(|printer| printer.print(event)),
        }
        // What comes before a stretch of work must be seen during it.
        if matches!(
            event,
            Event::Starting { .. }
                | Event::ComputingInitialStates
                | Event::Finished { .. }
                | Event::OfMode(
                    ModeEvent::CheckpointStarted { .. }
                        | ModeEvent::CheckpointDone { .. }
                        | ModeEvent::RecoveryStarted { .. }
                )
        ) {
            self.flush();
        }
    }

    fn diagnostic(&mut self, diagnostic: &Diagnostic, sources: &Sources) {
        self.clear_progress();
        self.flush();
        // A tool reads both streams, and would take a snippet for one more error.
        let is_told = self.printed.is_some() || self.shows_findings && self.is_parsing;
        if !is_told && !primed::is_listed(diagnostic, &self.suppressed) {
            show(diagnostic, sources);
        }
    }

    fn behaviour(&mut self, behaviour: &primed::Behaviour) {
        if io::stderr().is_terminal() && self.printed.is_none() && behaviour.states.len() > 1 {
            self.flush();
            complain(&format!("\nWhat each step changed:\n{}\n", behaviour.compact()));
        }
    }

    fn progress(&mut self, counts: &Counts) -> ControlFlow<String> {
        self.flush();
        if self.is_closed {
            return ControlFlow::Break("standard output was closed.".into());
        }
        self.so_far.iter_mut().for_each(|report| report.counts = *counts);
        let style = || ProgressStyle::with_template("{spinner} {wide_msg}").expect("the template is valid");
        let bar = self.progress.get_or_insert_with(|| ProgressBar::no_length().with_style(style()));
        let [distinct, generated, queued] = [counts.distinct, counts.generated, counts.queued].map(HumanCount);
        bar.set_message(format!(
            "depth {}: {distinct} distinct states, {generated} generated, {queued} queued",
            counts.depth
        ));
        bar.tick();
        ControlFlow::Continue(())
    }
}

pub fn show(diagnostic: &Diagnostic, sources: &Sources) {
    let has_colour = io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none();
    complain(&primed::render(diagnostic, sources, has_colour));
}

/// Counts finished jobs, on a terminal only. The function takes the number of all; dropping it clears the line.
pub fn tally(jobs: &'static str) -> impl Fn(usize) + Sync {
    let style = ProgressStyle::with_template("{bar:30} {pos} of {len} {msg}").expect("the template is valid");
    let bar = ProgressBar::no_length().with_style(style).with_message(jobs).with_finish(ProgressFinish::AndClear);
    move |all| {
        bar.set_length(all as u64);
        bar.inc(1);
    }
}

pub fn say(text: &str) {
    // With nowhere to write, the exit status still gives the outcome.
    let _ = printed(io::stdout().write_all(text.as_bytes()));
}

/// Tells of a failure to write to standard output, unless its reader has merely had enough.
pub fn printed(result: io::Result<()>) -> Result<(), ExitStatus> {
    match result {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(refuse(format!("cannot print: {error}"))),
        _ => Ok(()),
    }
}

pub fn complain(text: &str) {
    // With nowhere to write, the exit status still says it.
    let _ = io::stderr().write_all(text.as_bytes());
}

/// Says why a command cannot be carried out.
pub fn refuse(reason: String) -> ExitStatus {
    complain(&format!("Error: {reason}\n"));
    ExitStatus::Refused
}
