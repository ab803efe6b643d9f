//! Reads inputs of one or more lines, with history and completion on a terminal.

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use primed::Input;
use rustyline::completion::{Completer, extract_word};
use rustyline::error::ReadlineError;
use rustyline::history::FileHistory;
use rustyline::{CompletionType, Config, Context, Helper, Highlighter, Hinter, Validator};

const WORDS: &str = ":back :help :quit :state :steps :take :trace :why BOOLEAN CASE CHOOSE DOMAIN ELSE ENABLED EXCEPT \
    EXTENDS FALSE INSTANCE LAMBDA OTHER RECURSIVE STRING SUBSET THEN TRUE UNION";

pub struct Editor {
    lines: rustyline::Editor<Names, FileHistory>,
    /// Only what is typed is kept.
    history: Option<PathBuf>,
}

#[derive(Helper, Highlighter, Hinter, Validator)]
struct Names(Vec<String>);

impl Completer for Names {
    type Candidate = String;

    fn complete(&self, line: &str, position: usize, _: &Context<'_>) -> rustyline::Result<(usize, Vec<String>)> {
        let is_break = |letter: char| !(letter.is_alphanumeric() || "_!".contains(letter));
        let is_command = line.starts_with(':');
        let (start, word) =
            if is_command { (0, &line[..position]) } else { extract_word(line, position, None, is_break) };
        let all = self.0.iter().map(String::as_str).chain(WORDS.split_whitespace());
        Ok((start, all.filter(|name| name.starts_with(word)).map(Into::into).collect()))
    }
}

impl Editor {
    pub fn new() -> rustyline::Result<Self> {
        let lines = rustyline::Editor::with_config(Config::builder().completion_type(CompletionType::List).build())?;
        let mut editor = Self { lines, history: None };
        if editor.is_interactive() {
            editor.history = std::env::home_dir().map(|home| home.join(".primed_history"));
        }
        // The first session has none.
        let _ = editor.history.as_ref().map(|file| editor.lines.load_history(file));
        Ok(editor)
    }

    pub fn is_interactive(&self) -> bool {
        io::stdin().is_terminal()
    }

    pub fn complete_from(&mut self, names: Vec<String>) {
        self.lines.set_helper(Some(Names(names)));
    }

    /// `None` at the end. `depth` is the number of the present state, or 0.
    pub fn read(&mut self, depth: usize) -> Option<String> {
        let first = if depth == 0 { "(tla+) ".into() } else { format!("(state {depth}) ") };
        let (later, mut lines) = (format!("{:>1$}", "... ", first.len()), Vec::new());
        while lines.is_empty() || is_unfinished(&lines) {
            let prompt = if lines.is_empty() { &first } else { &later };
            match self.lines.readline(if self.is_interactive() { prompt.as_str() } else { "" }) {
                Ok(line) if !line.trim().is_empty() => lines.push(line),
                Err(ReadlineError::Interrupted) => lines.clear(),
                Ok(_) if lines.is_empty() => {}
                Err(_) if lines.is_empty() => return None,
                _ => break,
            }
        }
        let input = lines.join("\n");
        if let Some(file) = &self.history {
            // A history that cannot be kept is no reason to stop.
            let _ = self.lines.add_history_entry(&input).and_then(|_| self.lines.append_history(file));
        }
        Some(input)
    }
}

/// A bulleted list may always go on.
fn is_unfinished(lines: &[String]) -> bool {
    let starts_list = |line: &String| {
        let body = line.split_once("==").map_or(&**line, |definition| definition.1).trim_start();
        body.starts_with("/\\") || body.starts_with("\\/")
    };
    !lines[0].trim_start().starts_with(':') && (lines.iter().any(starts_list) || Input::of(&lines.join("\n")).1)
}
