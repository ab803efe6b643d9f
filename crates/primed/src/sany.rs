//! Diagnostics as SANY would class and place them.

use primed_report::{Event, Finding, FindingKind, Location};
use primed_resolve::Resolved;
use primed_syntax::{Diagnostic, FileId, Severity, Sources, Span, parse_modules};
use rustc_hash::FxHashMap;

/// SANY gives up on these before it looks at names.
const LOADING_ERRORS: [&str; 4] = ["module-name", "unreadable-module", "unknown-module", "circular-modules"];
/// SANY's codes for a name that two modules define.
const DUPLICATE_NAME: [u16; 2] = [4800, 4801];

/// Whether this is a warning whose code in SANY is one of `codes`.
pub fn is_listed(diagnostic: &Diagnostic, codes: &[u16]) -> bool {
    diagnostic.severity == Severity::Warning
        && diagnostic.code == "duplicate-name"
        && DUPLICATE_NAME.iter().any(|code| codes.contains(code))
}

/// What SANY says as it reads the file `root`.
pub(crate) fn events(resolved: &Result<Resolved, Vec<Diagnostic>>, root: FileId, sources: &Sources) -> Vec<Event> {
    let parsing = |file| Event::ParsingFile { path: sources.file(file).name.clone() };
    let mut known = FxHashMap::default();
    let mut parses = |file| *known.entry(file).or_insert_with(|| parse_modules(file, &sources.file(file).text).is_ok());
    let found = |diagnostic| Event::Finding(finding(diagnostic, &mut parses, sources));
    match resolved {
        Ok(Resolved { spec, warnings, load_order }) => {
            let modules = spec.modules.iter().map(|module| Event::ProcessingModule { name: module.name.clone() });
            load_order.iter().map(|loaded| parsing(loaded.1)).chain(modules).chain(warnings.iter().map(found)).collect()
        }
        Err(errors) => [parsing(root)].into_iter().chain(errors.iter().map(found)).collect(),
    }
}

/// A diagnostic without a place is put at the top of the first file that was read.
fn finding(diagnostic: &Diagnostic, mut parses: impl FnMut(FileId) -> bool, sources: &Sources) -> Finding {
    let span = diagnostic.span.unwrap_or_default();
    let kind = match diagnostic.severity {
        Severity::Warning => FindingKind::Warning,
        _ if LOADING_ERRORS.contains(&diagnostic.code) || !parses(span.file) => FindingKind::Syntax,
        _ => FindingKind::Semantic,
    };
    let help = diagnostic.help.as_ref().map_or(String::new(), |help| format!(" ({help})"));
    // Editors need a place in the file on disk, which a translation made in memory is not.
    let span = Some(sources.origin(span)).filter(|origin| origin.file != span.file).unwrap_or(span);
    let path = sources.file(span.file).name.clone();
    Finding { kind, path, location: place(span, sources), text: format!("{}{help}", diagnostic.message) }
}

/// With lines counted from the top of the file, and the module that the file is named after.
pub(crate) fn place(span: Span, sources: &Sources) -> Location {
    let ((first, last), start) = (sources.range(span), sources.position(span.file, span.start));
    Location {
        module: crate::check::module_name(&sources.file(span.file).name).into(),
        line: start.line,
        column: start.column,
        end_line: start.line + last.line - first.line,
        end_column: last.column,
    }
}
