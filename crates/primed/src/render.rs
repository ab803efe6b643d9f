//! Diagnostics as people read them, with the source underlined.

use std::fmt;

use miette::{GraphicalReportHandler, GraphicalTheme, LabeledSpan, NamedSource, SourceCode};
use primed_syntax::{Diagnostic, Severity, Sources, Span};

/// A diagnostic for one file, with those of its places that are in other files after it.
#[derive(Debug)]
struct Shown {
    message: String,
    code: Option<&'static str>,
    severity: miette::Severity,
    help: Option<String>,
    source: Option<NamedSource<std::sync::Arc<str>>>,
    labels: Vec<LabeledSpan>,
    elsewhere: Vec<Shown>,
}

/// The text of a diagnostic, in colour or not.
pub fn render(diagnostic: &Diagnostic, sources: &Sources, has_colour: bool) -> String {
    let diagnostic = &diagnostic.relocated(|span| sources.origin(span));
    let source = |span: Span| NamedSource::new(&sources.file(span.file).name, sources.file(span.file).text.clone());
    let label = |span: Span, text: Option<&String>| {
        LabeledSpan::new_with_span(text.cloned(), span.start as usize..span.end as usize)
    };
    let primary = |span: Span| LabeledSpan::new_primary_with_span(None, span.start as usize..span.end as usize);
    let labelled = |span: Span, reason: &String| match diagnostic.span == Some(span) {
        true => LabeledSpan::new_primary_with_span(Some(reason.clone()), span.start as usize..span.end as usize),
        false => label(span, Some(reason)),
    };
    let (here, elsewhere): (Vec<_>, Vec<_>) =
        diagnostic.related.iter().partition(|related| Some(related.0.file) == diagnostic.span.map(|span| span.file));
    let apart = |(span, reason): &(Span, String)| Shown {
        message: reason.clone(),
        code: None,
        severity: miette::Severity::Advice,
        help: None,
        source: Some(source(*span)),
        labels: vec![label(*span, None)],
        elsewhere: Vec::new(),
    };
    let shown = Shown {
        message: diagnostic.message.clone(),
        code: Some(diagnostic.code),
        severity: if diagnostic.severity == Severity::Error {
            miette::Severity::Error
        } else {
            miette::Severity::Warning
        },
        help: diagnostic.help.clone(),
        source: diagnostic.span.map(source),
        labels: diagnostic
            .span
            .filter(|span| here.iter().all(|related| related.0 != *span))
            .map(primary)
            .into_iter()
            .chain(here.iter().map(|(span, reason)| labelled(*span, reason)))
            .collect(),
        elsewhere: elsewhere.into_iter().map(apart).collect(),
    };
    let theme = if has_colour { GraphicalTheme::unicode() } else { GraphicalTheme::unicode_nocolor() };
    let mut text = String::new();
    let handler = GraphicalReportHandler::new_themed(theme).with_width(110).with_break_words(false);
    handler.render_report(&mut text, &shown).map_or_else(|_| format!("{}\n", shown.message), |()| text)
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
