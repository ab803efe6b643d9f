//! The unit of TLC's output, before it is given a prefix or a `-tool` frame.

/// The code under which tools accept any text.
pub(crate) const GENERAL: u16 = 1000;

/// The numbers are those of `-tool` output.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Severity {
    Plain = 0,
    Error = 1,
    Warning = 3,
    State = 4,
}

pub(crate) enum Message {
    Coded {
        code: u16,
        severity: Severity,
        text: String,
    },
    /// Never framed: what the parser and the spec itself print.
    Raw(String),
    /// Has no form in this style of output.
    Silent,
}

impl Message {
    pub fn into_coded_text(self) -> (u16, String) {
        match self {
            Self::Coded { code, text, .. } => (code, text),
            Self::Raw(text) => (GENERAL, text),
            Self::Silent => (GENERAL, String::new()),
        }
    }
}

impl Severity {
    pub fn message(self, code: u16, text: impl Into<String>) -> Message {
        Message::Coded { code, severity: self, text: text.into() }
    }

    pub fn prefix(self) -> &'static str {
        match self {
            Self::Plain => "",
            Self::Error => "Error: ",
            Self::Warning => "Warning: ",
            Self::State => "State ",
        }
    }
}
