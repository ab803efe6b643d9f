//! TLC's text on standard output; everything of primed's own on standard error.

use std::io::{self, BufWriter, IsTerminal, Stdout, Write};
use std::ops::ControlFlow;

use indicatif::{HumanCount, ProgressBar, ProgressStyle};
use primed::{Counts, Diagnostic, Event, Printer, Reporter, Sources, Style};

pub struct Terminal {
    printer: Printer<BufWriter<Stdout>>,
    /// Appears once a search has run long enough to report progress, and only on a terminal.
    progress: Option<ProgressBar>,
    /// Whether the reader of standard output has gone away.
    is_closed: bool,
}

impl Terminal {
    pub fn new(style: Style) -> Self {
        Self { printer: Printer::new(BufWriter::new(io::stdout()), style), progress: None, is_closed: false }
    }

    fn clear_progress(&mut self) {
        self.progress.take().inspect(|bar| bar.finish_and_clear());
    }

    fn flush(&mut self) {
        self.is_closed |= self.printer.flush().is_err();
    }
}

impl Reporter for Terminal {
    fn event(&mut self, event: &Event) {
        self.clear_progress();
        self.is_closed |= self.printer.print(event).is_err();
        // What comes before a stretch of work must be seen during it.
        if matches!(event, Event::Starting { .. } | Event::ComputingInitialStates | Event::Finished { .. }) {
            self.flush();
        }
    }

    fn diagnostic(&mut self, diagnostic: &Diagnostic, sources: &Sources) {
        self.clear_progress();
        self.flush();
        show(diagnostic, sources);
    }

    fn progress(&mut self, counts: &Counts) -> ControlFlow<String> {
        self.flush();
        if self.is_closed {
            return ControlFlow::Break("standard output was closed.".into());
        }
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

pub fn complain(text: &str) {
    // With nowhere to write, the exit status still says it.
    let _ = io::stderr().write_all(text.as_bytes());
}
