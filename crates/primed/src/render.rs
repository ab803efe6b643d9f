//! Diagnostics as people read them, with the source underlined.

use std::fmt;

use miette::{GraphicalReportHandler, GraphicalTheme, LabeledSpan, SourceCode};
use primed_syntax::{Diagnostic, Severity, Sources, Span};

use crate::excerpt::Excerpt;

const MOST_LABELS: usize = 50;

/// A diagnostic for one file, with those of its places that are in other files after it.
#[derive(Debug)]
struct Shown {
    message: String,
    code: Option<&'static str>,
    severity: miette::Severity,
    help: Option<String>,
    source: Option<Excerpt>,
    labels: Vec<LabeledSpan>,
    elsewhere: Vec<Shown>,
}

/// The text of a diagnostic, in colour or not.
pub fn render(diagnostic: &Diagnostic, sources: &Sources, has_colour: bool) -> String {
    let diagnostic = &diagnostic.relocated(|span| sources.origin(span));
    let related = diagnostic.related.iter().take(MOST_LABELS);
    let (here, elsewhere): (Vec<_>, Vec<_>) =
        related.partition(|related| Some(related.0.file) == diagnostic.span.map(|span| span.file));
    let unlabelled = diagnostic.span.filter(|span| here.iter().all(|related| related.0 != *span));
    let labelled = here.iter().map(|(span, reason)| (*span, Some(reason.clone())));
    let places = unlabelled.map(|span| (span, None)).into_iter().chain(labelled).collect();
    let apart = |(span, reason): &(Span, String)| Shown::new(reason, vec![(*span, None)], None, sources);
    let shown = Shown {
        code: Some(diagnostic.code),
        severity: if diagnostic.severity == Severity::Error {
            miette::Severity::Error
        } else {
            miette::Severity::Warning
        },
        help: diagnostic.help.clone(),
        elsewhere: elsewhere.into_iter().map(apart).collect(),
        ..Shown::new(&diagnostic.message, places, diagnostic.span, sources)
    };
    let theme = if has_colour { GraphicalTheme::unicode() } else { GraphicalTheme::unicode_nocolor() };
    let mut text = String::new();
    let handler = GraphicalReportHandler::new_themed(theme).with_width(110).with_break_words(false);
    handler.render_report(&mut text, &shown).map_or_else(|_| format!("{}\n", shown.message), |()| text)
}

impl Shown {
    /// A piece of advice, about places in one file that may each have a label.
    fn new(message: &str, places: Vec<(Span, Option<String>)>, primary: Option<Span>, sources: &Sources) -> Self {
        let spans: Vec<_> = places.iter().map(|place| place.0).collect();
        let source = (!spans.is_empty()).then(|| Excerpt::new(&spans, sources));
        let label = |(index, (span, text))| {
            let place = source.as_ref()?.place(index);
            Some(match Some(span) == primary {
                true => LabeledSpan::new_primary_with_span(text, place),
                false => LabeledSpan::new_with_span(text, place),
            })
        };
        let (labels, severity) = (places.into_iter().enumerate().filter_map(label).collect(), miette::Severity::Advice);
        Self { message: message.into(), code: None, severity, help: None, source, labels, elsewhere: Vec::new() }
    }
}

impl fmt::Display for Shown {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Shown {}

impl miette::Diagnostic for Shown {
    fn code(&self) -> Option<Box<dyn fmt::Display + '_>> {
        self.code.map(|code| Box::new(code) as _)
    }

    fn severity(&self) -> Option<miette::Severity> {
        Some(self.severity)
    }

    fn help(&self) -> Option<Box<dyn fmt::Display + '_>> {
        self.help.as_ref().map(|help| Box::new(help) as _)
    }

    fn source_code(&self) -> Option<&dyn SourceCode> {
        self.source.as_ref().map(|source| source as _)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        Some(Box::new(self.labels.iter().cloned()))
    }

    fn related(&self) -> Option<Box<dyn Iterator<Item = &dyn miette::Diagnostic> + '_>> {
        Some(Box::new(self.elsewhere.iter().map(|shown| shown as _)))
    }
}
