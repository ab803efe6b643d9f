//! Works out what a pass covered.

use primed_eval::inspect::Inspector;
use primed_eval::{Model, Occasion};
use primed_report::{Error, ExitStatus};
use primed_resolve::ExprId;
use primed_search::{Model as _, Outcome};
use primed_syntax::config::Name;

use super::journal::Journal;
use super::narrator::Narrator;
use crate::{Checked, Gap, GapKind, Schedule, Strategy};

/// What the findings need of a search's outcome.
#[derive(Clone, Copy)]
pub struct Extent {
    has_states: bool,
    is_unfair: bool,
}

impl Extent {
    pub fn of<W, E>(outcome: &Outcome<W, E>) -> Self {
        Self { has_states: outcome.counts.distinct > 0, is_unfair: outcome.is_unfair }
    }
}

/// For a run that has passed.
pub fn record<'s>(narrator: &Narrator<'_, '_>, model: &Model<'s>, inspector: &mut Inspector<'s>, extent: Extent) {
    let (options, has_behaviours) = (narrator.options, model.initial_label().is_some());
    let is_exhaustive =
        !matches!(options.modes.strategy, Strategy::Simulation(_)) && options.replay.is_none() && !model.has_exited();
    let mut gaps = false_assumptions(narrator, model, inspector);
    if has_behaviours {
        gaps.extend(narrator.adviser().unchecked_invariants());
    }
    if has_behaviours && is_exhaustive {
        gaps.extend(never_seen(narrator, model, extent));
    }
    gaps.sort_by_key(|gap| gap.kind as u8);
    narrator.journal.cover(checked(narrator, model), gaps);
}

/// Fails a pass that has findings.
pub fn enforce(journal: &Journal<'_>) {
    let count = journal.finding_count();
    if journal.has_passed() && count > 0 {
        let reason = format!("The check is strict, and has {count} finding{}.", if count == 1 { "" } else { "s" });
        journal.fail(Error::Other { reason, status: ExitStatus::Findings });
    }
}

fn checked(narrator: &Narrator<'_, '_>, model: &Model<'_>) -> Checked {
    let Narrator { spec, config, options, .. } = *narrator;
    let names = |names: &[Name]| names.iter().map(|name| name.text.clone()).collect::<Vec<_>>();
    let mut properties = names(&config.properties);
    if options.liveness == Schedule::Off {
        let temporal = model.temporal().into_iter().flat_map(|temporal| &temporal.properties);
        let skipped: Vec<_> = temporal.map(|it| narrator.check_name(model.check_name(it.0))).collect();
        properties.retain(|name| !skipped.contains(name));
    }
    Checked {
        invariants: names(&config.invariants),
        properties,
        postconditions: [names(&config.postconditions), names(&config.possible)].concat(),
        deadlock: options.check_deadlock && config.check_deadlock != Some(false) && !model.actions().is_empty(),
        assumptions: spec[spec.root].assumptions.iter().filter(|it| !it.is_axiom).count(),
    }
}

fn false_assumptions<'s>(narrator: &Narrator<'_, '_>, model: &Model<'s>, inspector: &mut Inspector<'s>) -> Vec<Gap> {
    inspector.mute(model);
    let found = inspector.false_instance_assumptions(|expr| narrator.adviser().is_cheap(expr));
    let gap = |(assumption, instance): (ExprId, ExprId)| {
        let at = narrator.location_of(instance);
        let message = format!("this ASSUME is false under the INSTANCE at line {} of {}", at.line, at.module);
        Gap::new(GapKind::FalseAssumption, narrator.spec[assumption].span, message)
    };
    found.into_iter().map(gap).collect()
}

/// What only a search of all states can tell.
fn never_seen(narrator: &Narrator<'_, '_>, model: &Model<'_>, extent: Extent) -> Vec<Gap> {
    let (config, adviser) = (narrator.config, narrator.adviser());
    if !extent.has_states {
        let what = if model.has_excluded() { " and the constraints" } else { "" };
        let message = format!("no state satisfies the initial predicate{what}, so nothing was explored");
        return vec![Gap::new(GapKind::NoInitialState, model.initial_label().map(|label| label.span), message)];
    }
    let checks_liveness = model.temporal().is_some() && narrator.options.liveness != Schedule::Off;
    let mut idle = model.idle_implications();
    idle.retain(|it| checks_liveness || it.occasion != Occasion::Behaviour);
    let mut gaps = [adviser.idle_actions(model), adviser.idle_implications(model, idle)].concat();
    if extent.is_unfair {
        let what = if model.has_excluded() { " within the constraints" } else { "" };
        let message = format!("no behaviour{what} is fair, so any liveness property would hold");
        gaps.push(Gap::new(GapKind::NoFairBehaviour, config.specification.as_ref().map(|name| name.span), message));
    } else if checks_liveness && model.has_fairness() && model.has_excluded() {
        let span = config.constraints.iter().chain(&config.action_constraints).next().map(|name| name.span);
        let message = "behaviours that leave the constraints were not checked for liveness";
        gaps.push(Gap::new(GapKind::LivenessUnderConstraint, span, message));
    }
    gaps
}
