//! Reads the verdict, the counts and the trace out of what a checker printed, and nothing about clock or host.

use itertools::Itertools;

const SUCCESS: &str = "Model checking completed. No error has been found.";
/// The verdict of any failure that is no violation. Each checker has its own words for those.
pub const ERROR: &str = "an error in the spec or its configuration";

#[derive(Debug, Default)]
pub struct Answer {
    pub verdict: Option<String>,
    pub counts: Option<String>,
    pub depth: Option<String>,
    /// Each state with its heading, as lines.
    pub trace: Vec<Vec<String>>,
    pub has_several_workers: bool,
    /// As the checker words it.
    pub time: Option<String>,
}

impl Answer {
    pub fn read(output: &str) -> Self {
        let (mut answer, mut is_in_state) = (Self::default(), false);
        for line in plain_lines(output) {
            if opens_state(&line) && answer.verdict.is_some() {
                answer.trace.push(vec![line]);
                is_in_state = true;
            } else if answer.note(&line) || line.is_empty() {
                is_in_state = line.ends_with("by the initial state:");
                answer.trace.extend(is_in_state.then(Vec::new));
            } else if let Some(state) = answer.trace.last_mut().filter(|_| is_in_state) {
                state.push(line);
            }
        }
        answer
    }

    pub fn is_temporal(&self) -> bool {
        self.verdict.as_ref().is_some_and(|verdict| verdict.starts_with("Temporal "))
    }

    /// Says whether the line is one of the checker's own, and so no part of a state.
    fn note(&mut self, line: &str) -> bool {
        if let Some(error) = line.strip_prefix("Error: ") {
            self.verdict.get_or_insert_with(|| if is_violation(error) { error } else { ERROR }.into());
        } else if line == SUCCESS {
            self.verdict.get_or_insert_with(|| "No error has been found.".into());
        } else if line.starts_with(|it: char| it.is_ascii_digit()) && line.ends_with(" left on queue.") {
            self.counts = Some(line.into());
        } else if let Some(depth) = line.strip_prefix("The depth of the complete state graph search is ") {
            self.depth = Some(depth.trim_end_matches('.').into());
        } else if let Some(rest) = line.strip_prefix("Finished in ") {
            self.time = rest.split(" at (").next().map(Into::into);
        } else if line.starts_with("Running ") {
            self.has_several_workers = line.contains(" workers on ");
        } else {
            return ["Finished ", "Progress(", "Warning: "].iter().any(|start| line.starts_with(start));
        }
        true
    }
}

fn is_violation(error: &str) -> bool {
    let is_named = ["Invariant ", "Property ", "Action property ", "Temporal propert", "Assumption ", "Postcondition "]
        .iter()
        .any(|start| error.starts_with(start));
    is_named && (error.contains(" violated") || error.ends_with(" is false."))
        || error == "Deadlock reached."
        || error.starts_with("The first argument of Assert evaluated to FALSE")
}

fn opens_state(line: &str) -> bool {
    let numbered = |start| line.strip_prefix(start).is_some_and(|it| it.starts_with(|it: char| it.is_ascii_digit()));
    numbered("State ") || numbered("Back to state ")
}

/// With single spaces, and as they would be without `-tool`.
fn plain_lines(output: &str) -> impl Iterator<Item = String> {
    let mut prefix = "";
    output.trim_start_matches('\u{feff}').lines().filter_map(move |line| {
        if let Some(frame) = line.strip_prefix("@!@!@STARTMSG ") {
            prefix = match frame.split([':', ' ']).nth(1) {
                Some("1") => "Error: ",
                Some("3") => "Warning: ",
                Some("4") => "State ",
                _ => "",
            };
            return None;
        }
        if line.starts_with("@!@!@ENDMSG ") {
            return Some(String::new());
        }
        let prefix = std::mem::take(&mut prefix);
        Some(match line.split_once(": Back to state").filter(|_| prefix == "State ") {
            Some((number, rest)) => format!("Back to state {number}{rest}"),
            None => format!("{prefix}{}", line.split_whitespace().join(" ")),
        })
    })
}
