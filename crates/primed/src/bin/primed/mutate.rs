//! `primed mutate`

use clap::Args;
use itertools::Itertools;
use primed::{ExitStatus, Fate, Mutant, Mutation, Report};

use crate::model::ModelArguments;
use crate::terminal::{refuse, say, show, tally};

const LONGEST_QUOTE: usize = 80;

#[derive(Args)]
pub struct MutateArguments {
    #[command(flatten)]
    model: ModelArguments,
    /// Give a constant a value, in place of the configuration's
    #[arg(short = 'c', long, value_name = "NAME=VALUE")]
    constant: Vec<String>,
    /// The most distinct states of a mutant [default: ten times the spec's, and at least 2000]
    #[arg(long, value_name = "STATES", value_parser = clap::value_parser!(u64).range(1..))]
    budget: Option<u64>,
}

pub fn run(arguments: &MutateArguments) -> Result<ExitStatus, ExitStatus> {
    let mut check = arguments.model.check()?;
    check.options.amendments.constants.clone_from(&arguments.constant);
    let mutation = primed::mutate_with(&check, arguments.budget, tally("mutants")).map_err(|report| unfit(&report))?;
    say(&text(&mutation));
    let has = |is_it: fn(&Fate) -> bool| mutation.mutants.iter().any(|mutant| is_it(&mutant.fate));
    if has(|fate| *fate == Fate::Survived) {
        Ok(ExitStatus::Unmet)
    } else if has(|fate| matches!(fate, Fate::Caught(_))) {
        Ok(ExitStatus::Success)
    } else {
        Err(refuse("no mutant was caught and none survived, so this says nothing about the checks".into()))
    }
}

fn unfit(report: &Report) -> ExitStatus {
    report.diagnostics.iter().for_each(|diagnostic| show(diagnostic, &report.sources));
    let reason = report.failure.as_ref().map(|failure| failure.coded_text().1).unwrap_or_default();
    refuse(format!("only a spec that passes can be mutated. {}", reason.trim_end()));
    report.status
}

/// What needs the reader's attention comes last, next to the summary.
fn text(Mutation { states, budget, mutants, idle, shared }: &Mutation) -> String {
    let mut lines = vec![format!("The spec passes with {states} distinct states. A mutant may have {budget}.")];
    let mut counts = Vec::new();
    for (_, group) in &mutants.iter().sorted_by_key(|it| kind(&it.fate)).chunk_by(|it| kind(&it.fate)) {
        let group: Vec<_> = group.collect();
        let (_, heading) = kind(&group[0].fate);
        lines.push(format!("\n{heading}:"));
        lines.extend(group.iter().map(|mutant| line(mutant)));
        counts.push(format!("{} {}", group.len(), heading.to_lowercase()));
    }
    lines.push(String::new());
    lines.extend(idle.iter().map(|name| format!("{name} caught nothing.")));
    if *shared > 0 {
        lines.push(format!("Changes not tried, because a check uses the same expression: {shared}."));
    }
    lines.push(format!("{} mutants{}.\n", mutants.len(), counts.iter().map(|count| format!(", {count}")).join("")));
    lines.join("\n")
}

fn kind(fate: &Fate) -> (u8, &'static str) {
    match fate {
        Fate::Caught(_) => (0, "Caught"),
        Fate::Equivalent => (1, "Equivalent"),
        Fate::Failed(_) => (2, "Failed to evaluate"),
        Fate::OutOfBudget => (3, "Out of budget"),
        Fate::Survived => (4, "Survived"),
    }
}

fn line(Mutant { change, file, line, column, text, fate }: &Mutant) -> String {
    let quote = text.char_indices().nth(LONGEST_QUOTE).map_or(text.clone(), |(end, _)| format!("{}...", &text[..end]));
    let remark = match fate {
        Fate::Caught(catchers) => format!(": by {}", catchers.iter().join(" and ")),
        Fate::Failed(reason) => format!(": {reason}"),
        Fate::Survived | Fate::Equivalent | Fate::OutOfBudget => String::new(),
    };
    format!("  {file}:{line}:{column}: {change} `{quote}`{remark}")
}
