//! Whether a goal stays reachable from every reachable state.
//!
//! SYMMETRY is not used, since the goal need not be symmetric. A state is one of no return only if all that follows it
//! was explored, and without a VIEW.

use primed_report::{Event, ExitStatus};
use primed_search::{self as search, Counts, Model as _, Stage, Step, Verdict};
use primed_syntax::config::Config;
use primed_value::Value;

use super::graph::Surveyor;
use super::{Asker, Compiled, error_after, refuted};

/// A search without the VIEW may never end. It gets twice the states of the one with it, and so many more.
const SPARE_STATES: u64 = 100_000;

enum Finding {
    Reachable,
    NoReturn(Vec<Step<Value>>),
    /// The goal was not reached from the end of this trace, but not all that follows was explored.
    Open(Vec<Step<Value>>),
}

struct Survey {
    finding: Finding,
    counts: Counts,
    /// Whether the search came to its end.
    is_whole: bool,
    /// Whether a constraint cut off a step.
    is_bounded: bool,
}

pub fn answer(asker: Asker<'_, '_>, text: &str) -> Option<()> {
    let Config { constraints, action_constraints, view, .. } = asker.narrator.config.clone();
    let bounded = Config { constraints, action_constraints, ..asker.bare_config() };
    let mut searched = asker.compile(&Config { view: view.clone(), ..bounded.clone() })?;
    let mut judge = asker.compile_again(&Config { invariants: vec![asker.subject(text)?], ..asker.bare_config() })?;
    let (mut found, mut is_viewed) = (survey(asker, &mut searched, &mut judge, u64::MAX)?, view.is_some());
    if is_viewed {
        let most_states = 2 * found.counts.distinct + SPARE_STATES;
        let exact = survey(asker, &mut asker.compile_again(&bounded)?, &mut judge, most_states)?;
        if exact.is_whole || matches!(exact.finding, Finding::NoReturn(_)) {
            (found, is_viewed) = (exact, false);
        }
    }
    let (why, steps) = match found.finding {
        Finding::Reachable if found.counts.distinct == 0 => {
            let reason = "No state satisfies the initial predicate and the constraints.".into();
            return asker.give_up(reason, ExitStatus::SpecEvaluation);
        }
        Finding::Reachable if !found.is_whole => {
            return asker.stopped(Some("there are too many states.".into()), &found.counts);
        }
        Finding::Reachable => {
            let caveats = [
                (found.is_bounded, "Only the states within the constraints were asked."),
                (is_viewed, "That holds only under the VIEW: states that it does not tell apart were taken for one."),
            ];
            let caveats = caveats.into_iter().filter(|caveat| caveat.0).map(|caveat| caveat.1.into());
            let answer = format!("{text} is always reachable: from each of {} states.", found.counts.distinct);
            return asker.yes(answer, caveats, &found.counts);
        }
        Finding::NoReturn(steps) if !is_viewed => {
            let reason = format!("{text} can no longer be reached from state {} of this behavior.", steps.len());
            (refuted(Some(text), reason, ExitStatus::PropertyViolated), steps)
        }
        Finding::NoReturn(steps) | Finding::Open(steps) => {
            let bound =
                if is_viewed { "under the VIEW, which may hide" } else { "within the constraints, which may cut off" };
            let reason =
                format!("{text} is not reached from state {} of this behavior {bound} a way to it.", steps.len());
            (Event::Incomplete { reason }, steps)
        }
    };
    asker.no(&searched.model, why, &steps, &found.counts);
    None
}

fn survey<'s>(
    asker: Asker<'s, '_>,
    searched: &mut Compiled<'s>,
    judge: &mut Compiled<'s>,
    most_states: u64,
) -> Option<Survey> {
    let mut surveyor = Surveyor::new(judge.model.worker(), asker.watch(), most_states.try_into().unwrap_or(u32::MAX));
    let search::Outcome { verdict, counts, .. } =
        search::search_before(&searched.model, &asker.search_settings(), &mut surveyor);
    let (error, interruption, is_whole) =
        (surveyor.error.take(), surveyor.watch.interruption.take(), !surveyor.is_full());
    let graph = surveyor.finish();
    match (error, verdict) {
        (Some((steps, error)), _) => return asker.failed(judge, error_after(steps, Stage::Invariant, error), &counts),
        (_, Verdict::Failed(failure)) => return asker.failed(searched, failure, &counts),
        (_, Verdict::Incomplete) if is_whole => return asker.stopped(interruption, &counts),
        _ if searched.model.has_exited() => return asker.stopped(None, &counts),
        _ => {}
    }
    let goals = || graph.goals.iter().copied();
    let finding = match graph.first_cut_off_from(goals()) {
        None => Finding::Reachable,
        Some(doubtful) => match graph.first_cut_off_from(goals().chain(graph.edge.iter().copied())) {
            Some(certain) => Finding::NoReturn(graph.trace_to(certain)),
            None => Finding::Open(graph.trace_to(doubtful)),
        },
    };
    Some(Survey { finding, counts, is_whole, is_bounded: !graph.edge.is_empty() })
}
