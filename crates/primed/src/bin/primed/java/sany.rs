//! `tla2sany.SANY`: parses modules, and answers in SANY's layout and with its exit statuses.

use std::io;
use std::path::Path;

use primed::{Event, FindingKind, Modules, Printer, Style};

use super::Invocation;
use crate::arguments::Search;
use crate::files::{folders, read_spec, with_extension};
use crate::terminal::refuse;

const SYNTAX_ERROR: u8 = 255;
/// Only under `-error-codes`. Otherwise SANY exits with 0 after a semantic error.
const SEMANTIC_ERROR: u8 = 4;

pub fn run(invocation: &Invocation) -> u8 {
    let (flags, files): (Vec<_>, Vec<_>) =
        invocation.arguments.iter().partition(|word| word.as_encoded_bytes().starts_with(b"-"));
    if let Some(flag) = flags.iter().find(|flag| !flag.eq_ignore_ascii_case("-error-codes")) {
        return refuse(format!("SANY's option {} is not supported", flag.display())).code();
    }
    if files.is_empty() {
        return refuse("name a module to parse".into()).code();
    }
    let search = Search { include: invocation.module_path() };
    let worst = files.iter().map(|file| parse(Path::new(file), &search)).max().unwrap_or_default();
    if worst == SEMANTIC_ERROR && flags.is_empty() { 0 } else { worst }
}

fn parse(file: &Path, search: &Search) -> u8 {
    let path = with_extension(file, "tla");
    let path = std::path::absolute(&path).unwrap_or(path);
    let Ok(spec) = read_spec(&path) else { return SYNTAX_ERROR };
    let events = primed::parser_events(&spec, &mut Modules::new(&[], &folders(&path, search)));
    let mut printer = Printer::new(io::stdout(), Style { shows_findings: true, ..Style::default() });
    // With nowhere to write, the exit status still says it.
    let _ = events.iter().try_for_each(|event| printer.print(event));
    let status = |event: &Event| match event {
        Event::Finding(finding) if finding.kind == FindingKind::Syntax => SYNTAX_ERROR,
        Event::Finding(finding) if finding.kind == FindingKind::Semantic => SEMANTIC_ERROR,
        _ => 0,
    };
    events.iter().map(status).max().unwrap_or_default()
}
