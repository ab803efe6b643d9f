//! Errors and warnings about a module, in the layout of SANY's, which editors parse.

use crate::Location;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FindingKind {
    /// A module is missing, or its text does not parse.
    Syntax,
    Semantic,
    Warning,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    pub kind: FindingKind,
    pub path: String,
    /// Lines count from the top of the file, and the module is the one that the file is named after.
    pub location: Location,
    pub text: String,
}

impl Finding {
    /// Editors take the file from the last line that names one.
    pub(crate) fn text(&self) -> String {
        let Self { path, location, text, .. } = self;
        let Location { module, line, column, .. } = location;
        // The second of these makes an editor file the message, before another path changes the file.
        let processing = format!("Semantic processing of module {module}");
        let semantic = |heading| format!("{processing}\n{heading}\n\n{location}\n\n{text}\n\n{processing}");
        let body = match self.kind {
            FindingKind::Syntax => format!(
                "***Parse Error***\nEncountered an error: {text} at line {line}, column {column} of module {module}\n\n\
                 Fatal errors while parsing TLA+ spec in file {module}\n\n{processing}"
            ),
            FindingKind::Semantic => semantic("*** Errors: 1"),
            FindingKind::Warning => semantic("*** Warnings: 1"),
        };
        format!("Parsing file {path}\n{body}")
    }
}

/// What has changed in a module since its PlusCal algorithm was translated.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Divergence {
    pub module: String,
    pub algorithm: bool,
    pub translation: bool,
}

impl Divergence {
    pub(crate) fn text(root: &str, all: &[Self]) -> String {
        let warning = |Self { module, algorithm, translation }: &Self| {
            let (subject, ending) = match (algorithm, translation) {
                (true, true) => ("Both the PlusCal algorithm and its TLA+ translation", "have changed since the"),
                (true, false) => ("The PlusCal algorithm", "has changed since its"),
                (false, _) => ("The TLA+ translation", "has changed since its"),
            };
            format!("In module {module}\n\n{subject} in module {module} {ending} last translation.\n\n")
        };
        let warnings: String = all.iter().map(warning).collect();
        format!("Warnings ({}) during syntax parsing of {root}:\n\n{warnings}", all.len())
    }
}
