//! `pcal.trans`: translates a module, with the messages that editors read and the files that scripts expect.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use primed::{Diagnostic, Sources};
use primed_pluscal::{Options, Translation};

use super::Invocation;
use crate::files::with_extension;
use crate::original::Original;
use crate::translate::{NO_ALGORITHM, replace, translate};

const FAILURE: u8 = 255;
/// The translator owns the lines of a configuration above this one.
const OWN_LINES_END: &str = "\\* Add statements after this line.";

pub fn run(invocation: &Invocation) -> u8 {
    say("pcal.trans Version 1.12, served by primed");
    let failure = translate_file(invocation).err();
    failure.inspect(|reason| say(&format!("\nUnrecoverable error:\n -- {reason}.\n"))).map_or(0, |_| FAILURE)
}

fn say(line: &str) {
    // With nowhere to write, the exit status still says it.
    let _ = writeln!(io::stdout(), "{line}");
}

fn translate_file(invocation: &Invocation) -> Result<(), String> {
    let (file, flags) = invocation.arguments.split_last().ok_or("Command-line error: name a module")?;
    let mut options = Options::default();
    let flags: Vec<_> = flags.iter().map(|flag| flag.to_string_lossy()).collect();
    options.read(flags.iter().map(|flag| &**flag)).map_err(|reason| format!("Command-line error: {reason}"))?;
    let (path, mut sources) = (with_extension(Path::new(file), "tla"), Sources::default());
    let original = Original::read(&path)?;
    let (translated, translation) =
        translate(&mut sources, &path, &original.text, &options).map_err(|error| located(&error, &sources))?;
    translation.warnings.iter().for_each(|warning| say(&format!("Warning: {}", warning.message)));
    report_labels(&translation);
    say("Parsing completed.\nTranslation completed.");
    if translation.options.keeps_old {
        write(&path.with_extension("old"), &original.bytes)?;
    }
    replace(&path, &original.edited(&translated))?;
    say(&format!("New file {} written.", path.display()));
    if translation.options.writes_config { write_config(&path.with_extension("cfg"), &translation) } else { Ok(()) }
}

fn located(error: &Diagnostic, sources: &Sources) -> String {
    if error.code == NO_ALGORITHM {
        // Editors translate every module that is saved, and know this wording to be no fault.
        return "Beginning of algorithm string --algorithm not found.".into();
    }
    let place = error.span.map(|span| sources.position(span.file, span.start));
    let place = place.map(|place| format!("\n    line {}, column {}", place.line, place.column));
    format!("{}{}", error.message, place.unwrap_or_default())
}

fn report_labels(Translation { added_labels, options, .. }: &Translation) {
    match added_labels.len() {
        0 => return,
        _ if !options.reports_labels => return say("Labels added."),
        1 => say("The following label was added:"),
        _ => say("The following labels were added:"),
    }
    added_labels.iter().for_each(|label| say(&format!("  {} at {}", label.name, label.place)));
}

fn write_config(path: &Path, translation: &Translation) -> Result<(), String> {
    let original = if path.exists() { Original::read(path)? } else { Original::default() };
    let old = original.text.trim_start_matches('\u{feff}');
    let kept = old.find(OWN_LINES_END).map_or_else(|| format!("{OWN_LINES_END}\n{old}"), |at| old[at..].into());
    let has_spec = kept.lines().any(|line| line.split("\\*").next().is_some_and(|it| it.contains("SPECIFICATION")));
    let own = [
        (!has_spec, "SPECIFICATION Spec\n"),
        (translation.options.termination, "PROPERTY Termination\n"),
        (translation.has_default_value, "CONSTANT defaultInitValue = defaultInitValue\n"),
    ];
    let text = own.iter().filter(|line| line.0).map(|line| line.1).chain([&*kept]).collect::<String>();
    if path.exists() { replace(path, &original.edited(&text)) } else { write(path, text.as_bytes()) }?;
    say(&format!("New file {} written.", path.display()));
    Ok(())
}

fn write(path: &Path, bytes: &[u8]) -> Result<(), String> {
    fs::write(path, bytes).map_err(|error| format!("cannot write {}: {error}", path.display()))
}
