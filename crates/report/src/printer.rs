//! Writes events as TLC's standard output.

use std::collections::HashSet;
use std::io::{self, Write};

use crate::event::trace_state;
use crate::message::{GENERAL, Message, Severity};
use crate::{DEFAULT_WIDTH, Event, State};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Style {
    /// Frames each message with its code and severity, as TLC's `-tool` does.
    pub is_tool: bool,
    /// Shows what is wrong with a module as SANY would, for the tools that parse that.
    pub shows_findings: bool,
    /// TLC's `-nowarning` turns this off.
    pub shows_warnings: bool,
    /// TLC's `-difftrace`: the trace of a safety violation leaves out the variables that a step does not change.
    pub shows_only_changes: bool,
    /// Where values are wrapped.
    pub width: usize,
}

impl Default for Style {
    fn default() -> Self {
        Self {
            is_tool: false,
            shows_findings: false,
            shows_warnings: true,
            shows_only_changes: false,
            width: DEFAULT_WIDTH,
        }
    }
}

pub struct Printer<W> {
    out: W,
    style: Style,
    warnings_shown: HashSet<String>,
    suppressed: Vec<u16>,
    /// The last state shown, within a trace that shows only changes.
    previous: Option<State>,
}

impl<W: Write> Printer<W> {
    pub fn new(out: W, style: Style) -> Self {
        Self { out, style, warnings_shown: HashSet::new(), suppressed: Vec::new(), previous: None }
    }

    /// Leaves out the messages with these codes.
    #[must_use]
    pub fn suppressing(self, suppressed: Vec<u16>) -> Self {
        Self { suppressed, ..self }
    }

    /// Writes whole lines, and does not flush.
    ///
    /// A warning is shown once. As in TLC, the first of a run carries a hint that makes it differ from its repeats, so
    /// it is shown a second time if it comes again.
    pub fn print(&mut self, event: &Event) -> io::Result<()> {
        for message in self.messages(event) {
            if let Some(mut text) = self.render(message) {
                text.push('\n');
                self.out.write_all(text.as_bytes())?;
            }
        }
        Ok(())
    }

    pub fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }

    pub fn into_inner(self) -> W {
        self.out
    }

    fn messages(&mut self, event: &Event) -> Vec<Message> {
        match (event, &mut self.previous) {
            (Event::TraceHeading, previous) => *previous = self.style.shows_only_changes.then(State::default),
            (Event::CounterexampleHeading, previous) => *previous = None,
            (Event::TraceState { number, label, state }, Some(previous)) => {
                let changes = state.changes(&std::mem::replace(previous, state.clone()), self.style.width);
                return vec![trace_state(*number, label, &changes)];
            }
            _ => {}
        }
        event.messages(&self.style)
    }

    fn render(&mut self, message: Message) -> Option<String> {
        match message {
            Message::Silent => None,
            Message::Raw(text) => Some(text),
            Message::Coded { code: GENERAL, severity, text } => Some(self.dress(GENERAL, severity, &text)),
            Message::Coded { code, .. } if self.suppressed.contains(&code) => None,
            Message::Coded { code, severity: Severity::Warning, mut text } => {
                if self.warnings_shown.is_empty() && !self.style.is_tool {
                    text.push_str("\n(Use the -nowarning option to disable this warning.)");
                }
                let dressed = self.dress(code, Severity::Warning, &text);
                (self.style.shows_warnings && self.warnings_shown.insert(text)).then_some(dressed)
            }
            Message::Coded { code, severity, text } => Some(self.dress(code, severity, &text)),
        }
    }

    fn dress(&self, code: u16, severity: Severity, text: &str) -> String {
        if self.style.is_tool {
            format!("@!@!@STARTMSG {code}:{} @!@!@\n{text}\n@!@!@ENDMSG {code} @!@!@", severity as u8)
        } else {
            format!("{}{text}", severity.prefix())
        }
    }
}
