//! Everything that a run reports, and its wording.

use std::time::Duration;

use crate::message::{GENERAL, Message, Severity};
use crate::text::{grouped, plural, rough_duration, workers_on_cores};
use crate::value::quoted;
use crate::{Divergence, Error, Finding, Label, Location, State, Style, Timestamp, Warning, wrap};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    pub generated: u64,
    pub distinct: u64,
    pub queued: u64,
    pub depth: u32,
}

/// States a minute.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rates {
    pub generated: u64,
    pub distinct: u64,
}

/// The variants up to `Finished` are in the order of a run that passes. A run that fails leaves that order at an
/// [`Error`], which says what follows it, and also ends with `Finished`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Event {
    Banner {
        version: String,
    },
    Mode {
        workers: usize,
        cores: usize,
    },
    /// Shown only to tools.
    ParsingStarted,
    /// For each module, the root first.
    ParsingFile {
        path: String,
    },
    /// For each module, after those that it uses.
    ProcessingModule {
        name: String,
    },
    /// Shown only under [`Style::shows_findings`].
    Finding(Finding),
    /// Modules whose PlusCal algorithm or translation does not match its checksum.
    ChecksumsDiffer {
        root: String,
        modules: Vec<Divergence>,
    },
    /// Shown only to tools. Due even if parsing failed.
    ParsingFinished,
    /// Due even if parsing failed. Then come errors and warnings about the configuration, what constants and ASSUMEs
    /// print, and a false ASSUME.
    Starting {
        at: Timestamp,
    },
    /// Due even if the configuration names no behavior; all counts are 0 then.
    ComputingInitialStates,
    /// `generated` is a power of two above 1, and another state follows.
    InitialProgress {
        generated: u64,
    },
    /// Only if all initial states passed their checks.
    InitialStatesDone {
        generated: u64,
        distinct: u64,
        at: Timestamp,
    },
    /// TLC gives one after 3 seconds and then one a minute. Tools take their counts from the last one, so they need
    /// another just before `Totals`.
    Progress {
        counts: Counts,
        rates: Option<Rates>,
        at: Timestamp,
    },
    /// Temporal properties are about to be checked on the states so far, which are all if `is_final`.
    TemporalCheckStarted {
        is_final: bool,
        states: u64,
        at: Timestamp,
    },
    TemporalCheckDone {
        at: Timestamp,
    },
    /// The search is complete and found nothing wrong. Includes the odds of a fingerprint collision.
    Success {
        counts: Counts,
    },
    /// The counts, and then the depth.
    Totals {
        counts: Counts,
    },
    /// Only after `Success`, and if a state was expanded.
    Outdegree {
        mean: u32,
        minimum: u32,
        maximum: u32,
        percentile_95: u32,
    },
    Finished {
        elapsed: Duration,
        at: Timestamp,
    },

    OfMode(crate::ModeEvent),
    /// `PrintT` has one value and `Print` two.
    Print {
        values: Vec<String>,
    },
    /// Repeats are dropped by the [`Printer`](crate::Printer).
    Warning(Warning),
    Error(Error),
    /// Opens the trace of a safety violation or an evaluation error.
    TraceHeading,
    /// Opens the trace of a temporal violation.
    CounterexampleHeading,
    /// `number` counts from 1.
    TraceState {
        number: usize,
        label: Label,
        state: State,
    },
    /// Ends a counterexample that stays in its last state. `number` is one more than that state's.
    Stuttering {
        number: usize,
    },
    /// Ends a counterexample whose last step, `label`, returns to state `number`.
    BackToState {
        number: usize,
        label: Label,
    },
    /// The expressions that were being evaluated at an error, outermost first. Comes just before `Totals`.
    ExpressionStack {
        locations: Vec<Location>,
    },
    /// The answer to a question that TLC cannot ask is yes.
    Answer {
        text: String,
    },
    /// What a pass does not cover. It is shown as a warning that nothing turns off. TLC has no such message.
    Caveat {
        text: String,
    },
    TraceWritten {
        path: String,
    },
    /// Takes the place of `Success` if the search was stopped. TLC has no such message.
    Incomplete {
        reason: String,
    },
}

impl Event {
    pub(crate) fn messages(&self, style: &Style) -> Vec<Message> {
        let plain = |code, text: &str| Severity::Plain.message(code, text);
        let for_tools = |code, text| if style.is_tool { plain(code, text) } else { Message::Silent };
        let message = match self {
            Self::Banner { version } => plain(2262, &format!("primed {version}")),
            Self::Mode { workers, cores } => plain(
                2187,
                &format!("Running breadth-first search Model-Checking with {}.", workers_on_cores(*workers, *cores)),
            ),
            Self::ParsingStarted => for_tools(2220, "Starting SANY..."),
            Self::ParsingFile { path } => Message::Raw(format!("Parsing file {path}")),
            Self::ProcessingModule { name } => Message::Raw(format!("Semantic processing of module {name}")),
            Self::Finding(finding) if style.shows_findings => Message::Raw(finding.text()),
            Self::Finding(_) => Message::Silent,
            Self::ChecksumsDiffer { root, modules } => Message::Raw(Divergence::text(root, modules)),
            Self::Answer { text } => plain(GENERAL, text),
            Self::Caveat { text } => Severity::Warning.message(GENERAL, text),
            Self::TraceWritten { path } => Message::Raw(quoted(&format!("CounterExample written: {path}")).to_string()),
            Self::ParsingFinished => for_tools(2219, "SANY finished."),
            Self::Starting { at } => plain(2185, &format!("Starting... ({at})")),
            Self::ComputingInitialStates => plain(2189, "Computing initial states..."),
            Self::InitialProgress { generated } => plain(2269, &format!("Computed {generated} initial states...")),
            Self::InitialStatesDone { generated, distinct, at } => initial_states_done(*generated, *distinct, *at),
            Self::Progress { counts, rates, at } => plain(2200, &progress(counts, *rates, *at)),
            Self::TemporalCheckStarted { is_final, states, at } => {
                let extent = if *is_final { "complete" } else { "current" };
                plain(
                    2192,
                    &format!(
                        "Checking temporal properties for the {extent} state space with {states} total distinct states at ({at})"
                    ),
                )
            }
            Self::TemporalCheckDone { at } => plain(2267, &format!("Finished checking temporal properties at {at}")),
            Self::Success { counts } => plain(2193, &success(counts)),
            Self::OfMode(event) => return event.messages(style),
            Self::Totals { counts } => return totals(counts),
            Self::Outdegree { mean, minimum, maximum, percentile_95 } => plain(
                2268,
                &format!(
                    "The average outdegree of the complete state graph is {mean} (minimum is {minimum}, the maximum \
                     {maximum} and the 95th percentile is {percentile_95})."
                ),
            ),
            Self::Finished { elapsed, at } => {
                let taken = if style.is_tool { format!("{}ms", elapsed.as_millis()) } else { rough_duration(*elapsed) };
                plain(2186, &format!("Finished in {taken} at ({at})"))
            }
            Self::Print { values } => {
                Message::Raw(values.iter().map(|value| wrap(value, style.width)).collect::<Vec<_>>().join("  "))
            }
            Self::Warning(warning) => warning.message(style.width),
            Self::Error(error) => error.message(style.width),
            Self::TraceHeading => Severity::Error.message(2121, "The behavior up to this point is:"),
            Self::CounterexampleHeading => {
                Severity::Error.message(2264, "The following behavior constitutes a counter-example:\n")
            }
            Self::TraceState { number, label, state } => trace_state(*number, label, &state.text(style.width)),
            Self::Stuttering { number } => Severity::State.message(2218, format!("{number}: Stuttering")),
            Self::BackToState { number, label } if style.is_tool => {
                Severity::State.message(2122, format!("{number}: Back to state: {label}\n"))
            }
            Self::BackToState { number, label } => plain(2122, &format!("Back to state {number}: {label}\n")),
            Self::ExpressionStack { locations } => Severity::Error.message(2103, expression_stack(locations)),
            Self::Incomplete { reason } => {
                Severity::Error.message(GENERAL, format!("Model checking is incomplete: {reason}"))
            }
        };
        vec![message]
    }
}

pub(crate) fn trace_state(number: usize, label: &Label, state: &str) -> Message {
    Severity::State.message(2217, format!("{number}: {label}\n{state}"))
}

fn initial_states_done(generated: u64, distinct: u64, at: Timestamp) -> Message {
    let s = plural(generated);
    let (code, counts) = if generated == distinct {
        (2190, format!("{generated} distinct state{s} generated"))
    } else {
        (2191, format!("{generated} state{s} generated, with {distinct} of them distinct"))
    };
    Severity::Plain.message(code, format!("Finished computing initial states: {counts} at {at}."))
}

fn progress(counts: &Counts, rates: Option<Rates>, at: Timestamp) -> String {
    let [generated, distinct, queued] = [counts.generated, counts.distinct, counts.queued].map(grouped);
    let generated_rate = rates.map_or(String::new(), |rates| format!(" ({} s/min)", grouped(rates.generated)));
    let distinct_rate = rates.map_or(String::new(), |rates| format!(" ({} ds/min)", grouped(rates.distinct)));
    format!(
        "Progress({}) at {at}: {generated} states generated{generated_rate}, {distinct} distinct states \
         found{distinct_rate}, {queued} states left on queue.",
        counts.depth
    )
}

fn success(counts: &Counts) -> String {
    // Each state that was taken for a repeat could have collided with any distinct one.
    let repeats = counts.generated.saturating_sub(counts.distinct);
    let odds = counts.distinct as f64 * repeats as f64 / 2f64.powi(64);
    let odds = if odds == 0.0 { "0.0".into() } else { format!("{odds:.1E}") };
    format!(
        "Model checking completed. No error has been found.\n  \
         Estimates of the probability that TLC did not check all reachable states\n  \
         because two distinct states had the same fingerprint:\n  \
         calculated (optimistic):  val = {odds}"
    )
}

fn totals(&Counts { generated, distinct, queued, depth }: &Counts) -> Vec<Message> {
    let counts =
        format!("{generated} states generated, {distinct} distinct states found, {queued} states left on queue.");
    let depth = format!("The depth of the complete state graph search is {depth}.");
    vec![Severity::Plain.message(2199, counts), Severity::Plain.message(2194, depth)]
}

fn expression_stack(locations: &[Location]) -> String {
    let frame = |(index, Location { module, line, column, end_line, end_column }): (usize, &Location)| {
        format!("{index}. Line {line}, column {column} to line {end_line}, column {end_column} in {module}\n")
    };
    let frames = match locations {
        [] => "    The error call stack is empty.".into(),
        _ => locations.iter().enumerate().map(frame).collect::<String>(),
    };
    format!(
        "The error occurred when TLC was evaluating the nested\nexpressions at the following positions:\n{frames}\n"
    )
}
