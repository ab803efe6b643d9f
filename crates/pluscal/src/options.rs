//! The translator's options, from a command line or from `PlusCal options (...)` in the module.

use crate::lexer::is_name;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fairness {
    Weak,
    Strong,
    /// Of the next-state action as a whole.
    WeakNext,
    None,
}

#[derive(Clone, Debug)]
pub struct Options {
    pub fairness: Option<Fairness>,
    /// Implies weak fairness, unless another kind is given.
    pub termination: bool,
    /// Whether labels are added to an algorithm that has some, or has processes.
    pub adds_labels: bool,
    pub label_root: String,
    /// Whether a finished algorithm may stutter, so that finishing is no deadlock.
    pub done_disjunct: bool,
    pub line_width: usize,
    /// The language's version, in thousandths.
    pub version: u32,
    /// These three are for a command to act on.
    pub writes_config: bool,
    pub keeps_old: bool,
    pub reports_labels: bool,
}

/// The version that brought fair processes.
pub(crate) const FAIRNESS_VERSION: u32 = 1500;
const LATEST_VERSION: u32 = 1903;
const LINE_WIDTHS: std::ops::RangeInclusive<usize> = 60..=i32::MAX as usize;

impl Default for Options {
    fn default() -> Self {
        Self {
            fairness: None,
            termination: false,
            adds_labels: false,
            label_root: "Lbl_".into(),
            done_disjunct: true,
            line_width: 78,
            version: LATEST_VERSION,
            writes_config: true,
            keeps_old: true,
            reports_labels: false,
        }
    }
}

impl Options {
    /// Takes options as `pcal.trans` spells them, with or without the dash.
    ///
    /// # Errors
    /// What is wrong with the first that is bad. Those before it have been taken.
    pub fn read<'w>(&mut self, words: impl IntoIterator<Item = &'w str>) -> Result<(), String> {
        let (mut words, mut has_fairness) = (words.into_iter(), false);
        while let Some(word) = words.next() {
            let name = word.strip_prefix('-').unwrap_or(word);
            let needs = |what: &str| format!("the option `{word}` needs {what}");
            match name {
                "wf" | "sf" | "wfNext" | "nof" if std::mem::replace(&mut has_fairness, true) => {
                    return Err("only one of the options `wf`, `sf`, `wfNext` and `nof` can be given".into());
                }
                "wf" => self.fairness = Some(Fairness::Weak),
                "sf" => self.fairness = Some(Fairness::Strong),
                "wfNext" => self.fairness = Some(Fairness::WeakNext),
                "nof" => self.fairness = Some(Fairness::None),
                "termination" => self.termination = true,
                "label" => self.adds_labels = true,
                "reportLabels" => (self.adds_labels, self.reports_labels) = (true, true),
                "noDoneDisjunct" => self.done_disjunct = false,
                "nocfg" => self.writes_config = false,
                "noold" => self.keeps_old = false,
                "unixEOL" => {}
                "labelRoot" => {
                    self.label_root = words.next().filter(|root| is_name(root)).ok_or_else(|| needs("a name"))?.into();
                }
                "lineWidth" => {
                    let width = words.next().and_then(|it| it.parse().ok()).filter(|it| LINE_WIDTHS.contains(it));
                    self.line_width = width.ok_or_else(|| needs("a number of at least 60"))?;
                }
                "version" => self.version = words.next().and_then(version).ok_or_else(|| needs("a known version"))?,
                _ => return Err(format!("there is no PlusCal option `{word}`")),
            }
        }
        Ok(())
    }

    pub(crate) fn fairness(&self) -> Option<Fairness> {
        self.fairness.or(self.termination.then_some(Fairness::Weak))
    }
}

fn version(text: &str) -> Option<u32> {
    let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
    format!("{whole}{fraction:0<3}").parse().ok().filter(|&version| fraction.len() <= 3 && version <= LATEST_VERSION)
}

/// What stands between the parentheses of a module's `PlusCal options (...)`, and its offset.
pub(crate) fn statement(text: &str) -> Option<(usize, &str)> {
    text.match_indices("PlusCal").find_map(|(at, word)| {
        let is_a_word = text[..at].chars().next_back().is_none_or(char::is_whitespace);
        let rest = text[at + word.len()..].strip_prefix(char::is_whitespace).filter(|_| is_a_word)?;
        let rest = rest.trim_start().strip_prefix("options")?.trim_start().strip_prefix('(')?;
        Some((text.len() - rest.len(), rest.split_once(')')?.0))
    })
}
