//! Says why the spec refuses a step of a recording: by the variables that differ, or the guards that are false.

use itertools::Itertools;
use primed_eval::inspect::{Inspector, Moment};
use primed_report::{ExitStatus, Recording};
use primed_search::ActionId;
use primed_syntax::Diagnostic;
use primed_value::Value;

use super::script::{Cue, place};
use super::tracking::{Inner, Tracker};
use super::{Asker, refuted};
use crate::run::explanation::Explainer;
use crate::run::matching::Matcher;

/// Of the instances of an action, this many are named.
const MOST_INSTANCES: usize = 6;

pub fn tell<'s>(
    asker: Asker<'s, '_>,
    inspector: &mut Inspector<'s>,
    mut tracker: Tracker<'_, 's>,
    (recording, cue): (&Recording, &Cue<'_>),
) -> Option<()> {
    let (model, counts, wanted) = (tracker.model, tracker.counts, &cue.entry.state);
    let (place, fitting) = (place(recording, cue.entry), tracker.present().map(|layer| layer.len()));
    let inner = Inner::of(cue, asker.narrator.spec, inspector);
    let possible = tracker.step(cue.actions.as_deref(), inner, None).unwrap_or_default();
    let mut matcher = Matcher::new(model, wanted);
    let differences = possible
        .iter()
        .map(|(state, &origin)| (state, origin, matcher.misfits(&mut tracker.reader, state).collect::<Vec<_>>()));
    let nearest = differences.min_by_key(|near| near.2.len());
    let steps = tracker.trace_to(nearest.as_ref().map_or(0, |near| near.1.0));

    let what = match (&wanted.action, fitting) {
        (_, None) => format!("no initial state fits {place}"),
        (Some(action), _) => format!("step {}, {action} at {place}, is refused", counts.depth),
        (None, _) => format!("step {}, to {place}, is refused", counts.depth),
    };
    let mut reason = format!("The trace is not a behavior of the spec: {what}.");
    if steps.len() < counts.depth as usize {
        reason += &format!("\nOnly the last {} of the {} states before it are shown.", steps.len(), counts.depth);
    }
    asker.no(model, refuted(None, reason, ExitStatus::SafetyViolated), &steps, &counts);

    let here = Moment { state: steps.last().map(|step| step.state.clone()), next: None, level: counts.depth };
    inspector.stand_at(here.clone());
    let blocked = if fitting.is_some() && (nearest.is_none() || cue.actions.is_none()) {
        let enabled: Vec<_> = inspector.moves(model, usize::MAX).into_iter().flatten().map(|it| it.action).collect();
        let all = || (0..model.actions().len() as u32).map(ActionId).collect();
        let asked: Vec<_> = cue.actions.as_deref().map_or_else(all, <[_]>::to_vec);
        asked.into_iter().filter(|&action| !enabled.contains(&Some(action))).collect()
    } else {
        Vec::new()
    };
    let mut explainer = Explainer { narrator: asker.narrator, model, inspector };
    let (mut diagnostic, mut lines) = (Diagnostic::error("refused", None, what), Vec::new());
    if let Some((state, (_, action), differing)) = nearest {
        diagnostic.span = action.map(|action| model.action(action).span);
        lines.push(match action {
            Some(action) => {
                let name = step_name(&mut explainer, &mut tracker, action, (&here, state));
                format!("{name} comes closest, but gives other values:")
            }
            None if fitting.is_some() => "a step that changes nothing comes closest:".into(),
            None => "the closest initial state has other values:".into(),
        });
        for at in differing {
            let (name, value) = (model.variables()[at], explainer.inspector.brief(state[at]));
            let saved = wanted.get(name)?;
            let advice = if saved.is_null() { "; a model value is logged as its name, in a string" } else { "" };
            lines.push(format!("- {name} = {value}, where the trace has {saved}{advice}"));
        }
    } else if cue.actions.as_ref().is_some_and(|actions| actions.is_empty()) {
        let name = wanted.action.as_ref().map(|action| &action.name);
        let namesakes = model.actions().iter().positions(|action| action.name.as_ref() == name);
        let known = listed(namesakes.map(|id| explainer.action(ActionId(id as u32))));
        lines.push(format!("Next never takes that action with these arguments; it has {known}"));
    } else if cue.inner.is_some() {
        lines.push("no step from this state takes that action with these arguments".into());
        let moves = explainer.inspector.moves(model, usize::MAX).unwrap_or_default();
        let names =
            moves.iter().filter_map(|it| Some(step_name(&mut explainer, &mut tracker, it.action?, (&here, &it.state))));
        let possible = listed(names);
        lines.extend((!possible.is_empty()).then(|| format!("the possible steps are {possible}")));
    }
    if !blocked.is_empty() {
        diagnostic = explainer.blocked(&blocked, diagnostic);
        lines.extend(diagnostic.help.take());
    }
    let others = fitting.filter(|&count| count > 1);
    lines.extend(
        others.map(|count| format!("{count} states fit the trace before this step. All refuse it; one is shown.")),
    );
    asker.narrator.diagnose(diagnostic.with_help(lines.join("\n")));
    None
}

/// The most exact name of a step. The inspector ends up `here`.
fn step_name(
    explainer: &mut Explainer<'_, '_, '_>,
    tracker: &mut Tracker<'_, '_>,
    action: ActionId,
    (here, next): (&Moment, &[Value]),
) -> String {
    explainer.inspector.stand_at(Moment { next: Some(next.to_vec()), ..here.clone() });
    let inner = explainer.inner_action(&mut tracker.reader, action);
    explainer.inspector.stand_at(here.clone());
    inner.map_or_else(|| explainer.action(action), |inner| inner.to_string())
}

fn listed(names: impl Iterator<Item = String>) -> String {
    let mut names = names.unique();
    let first = names.by_ref().take(MOST_INSTANCES).join(", ");
    if names.next().is_some() { format!("{first} and others") } else { first }
}
