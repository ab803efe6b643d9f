//! What a configuration's comments say that its check will find.

use std::fmt;

use primed_syntax::did_you_mean;

use crate::{ExitStatus, Failure, Report};

const FORMS: &str = "`passes`, `violates NAME`, `deadlocks`, `fails an assertion`, `exits with N`, \
                     `N distinct states`, `N states generated` or `depth N`";

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Expectation {
    Passes,
    Violates(String),
    Deadlocks,
    FailsAssertion,
    Exits(u8),
    Distinct(u64),
    Generated(u64),
    Depth(u64),
}

impl fmt::Display for Expectation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Passes => write!(f, "passes"),
            Self::Violates(name) => write!(f, "violates {name}"),
            Self::Deadlocks => write!(f, "deadlocks"),
            Self::FailsAssertion => write!(f, "fails an assertion"),
            Self::Exits(status) => write!(f, "exits with {status}"),
            Self::Distinct(count) => write!(f, "{count} distinct states"),
            Self::Generated(count) => write!(f, "{count} states generated"),
            Self::Depth(depth) => write!(f, "depth {depth}"),
        }
    }
}

impl Expectation {
    fn parse(text: &str) -> Option<Self> {
        let number = |word: &str| word.replace(',', "").parse().ok();
        Some(match text.split_whitespace().collect::<Vec<_>>()[..] {
            ["passes"] => Self::Passes,
            ["violates", name] => Self::Violates(name.into()),
            ["deadlocks"] => Self::Deadlocks,
            ["fails", "an", "assertion"] => Self::FailsAssertion,
            ["exits", "with", status] => Self::Exits(status.parse().ok()?),
            [count, "distinct", "states" | "state"] => Self::Distinct(number(count)?),
            [count, "states" | "state", "generated"] => Self::Generated(number(count)?),
            ["depth", depth] => Self::Depth(number(depth)?),
            _ => return None,
        })
    }

    fn is_verdict(&self) -> bool {
        !matches!(self, Self::Distinct(_) | Self::Generated(_) | Self::Depth(_))
    }

    /// What the run did in this respect, if that is something else.
    pub(super) fn miss(&self, report: &Report) -> Option<Self> {
        let (counts, failure) = (report.counts, report.failure.as_ref());
        let violated = failure.map_or(&[][..], Failure::violated);
        let actual = match self {
            Self::Distinct(_) => Self::Distinct(counts.distinct),
            Self::Generated(_) => Self::Generated(counts.generated),
            Self::Depth(_) => Self::Depth(counts.depth.into()),
            Self::Exits(_) => Self::Exits(report.status.code()),
            Self::Violates(name) if violated.contains(name) => return None,
            _ => match report.status {
                ExitStatus::Success => Self::Passes,
                ExitStatus::Deadlock => Self::Deadlocks,
                ExitStatus::AssertionFailed => Self::FailsAssertion,
                status => violated.first().cloned().map_or(Self::Exits(status.code()), Self::Violates),
            },
        };
        (actual != *self).then_some(actual)
    }
}

/// Each line's comments, as its number, a first word, and the rest. A line may be inside a block comment.
fn remarks(text: &str) -> impl Iterator<Item = (usize, &str, &str)> {
    let lines = (1..).zip(text.lines().flat_map(|line| line.split('\r')));
    lines.flat_map(|(number, line)| {
        line.split(r"\*").flat_map(|part| part.split("(*")).flat_map(|part| part.split("*)")).map(move |remark| {
            let remark = remark.trim_start_matches(|letter: char| letter == '*' || letter.is_whitespace());
            let (word, rest) = remark.split_at(remark.find(|it: char| !it.is_alphabetic()).unwrap_or(remark.len()));
            (number, word, rest.trim())
        })
    })
}

/// The module that a comment `module: Name` names.
pub fn module(config: &str) -> Option<&str> {
    remarks(config).find_map(|(_, word, rest)| rest.strip_prefix(':').filter(|_| word == "module")).map(str::trim)
}

/// Counts without a verdict are those of a pass.
pub fn expectations(config: &str) -> Result<Vec<Expectation>, String> {
    let mut found = Vec::new();
    for (line, word, rest) in remarks(config) {
        let list = rest.strip_prefix(':');
        if let Some(list) = list.filter(|_| word.eq_ignore_ascii_case("expect")) {
            for item in list.split(';').map(str::trim) {
                let unknown = || format!("line {line}: `{item}` is not an expectation; write {FORMS}");
                found.push(Expectation::parse(item).ok_or_else(unknown)?);
            }
        } else if (word == "expect" || did_you_mean(word, ["expect"].into_iter()).is_some())
            && list.unwrap_or(rest).split(';').any(|item| Expectation::parse(item).is_some())
        {
            return Err(format!("line {line}: an expectation starts with `expect:`"));
        }
    }
    if found.is_empty() {
        return Err(r"it has no expectation; add a comment such as `\* expect: passes`".into());
    }
    if !found.iter().any(Expectation::is_verdict) {
        found.insert(0, Expectation::Passes);
    }
    Ok(found)
}
