//! The states of a path, the steps from its end, and the guards that block the rest.

use itertools::Itertools;
use primed_eval::inspect::{Moment, Move, Subject};
use primed_eval::{ActionLabel, CheckName};
use primed_report::{Fields, changes};
use primed_search::CheckId;
use primed_syntax::{Diagnostic, Span};
use rustc_hash::FxHashMap;
use serde_json::{Value as Json, json};

use super::files::Files;
use super::key_json;
use crate::run::explanation::Explainer;
use crate::run::session::{MOST_MOVES, View};

/// The path's states but for the first `known`, and at most `most` steps of each action.
pub fn look(view: &mut View<'_, '_, '_>, known: usize, most: usize) -> Json {
    let (states, narrator) = (states(view, known), view.explainer.narrator);
    let files = Files::of(narrator.sources);
    view.stand_in(view.path.len().saturating_sub(1), false);
    let choices = view.moves().map_err(|error| narrator.explain(&error)).ok().map(|moves| {
        let shown = first_of_each_action(view, &moves, most);
        let (omitted, is_cut) = (moves.len() - shown.len(), moves.len() == MOST_MOVES);
        let described = describe_moves(view, &files, &shown);
        let blocked = blocked(view, &files, &moves, &described);
        json!({"moves": described, "omitted": omitted, "isCut": is_cut, "blocked": blocked})
    });
    json!({"reached": view.path.len(), "states": states, "choices": choices})
}

pub fn states(view: &mut View<'_, '_, '_>, known: usize) -> Vec<Json> {
    view.explainer.inspector.mute(view.explainer.model);
    let (files, path) = (Files::of(view.explainer.narrator.sources), view.path.clone());
    let state = |index: usize| {
        let mut state = step(view, &files, path[..index].last(), &path[index], index);
        state["variables"] = variables(&declared(view, &path[index]));
        view.stand_in(index, false);
        state["invariants"] = invariants(&mut view.explainer, &files);
        state
    };
    (known..path.len()).map(state).collect()
}

/// The question's value in each state of the path, or among the constants if there is none. It may read the next state.
pub fn watch(view: &mut View<'_, '_, '_>) -> Json {
    view.explainer.inspector.mute(view.explainer.model);
    let length = view.path.len().max(1);
    let reading = |index| {
        view.stand_in(index, true);
        match view.answer() {
            Ok(value) => json!({"value": view.typed(value).json()}),
            Err(error) => json!({"error": error.diagnostic.message}),
        }
    };
    (0..length).map(reading).collect()
}

/// A state's variables in the order of their declarations, which is not TLC's.
pub fn declared(view: &mut View<'_, '_, '_>, step: &Move) -> Fields {
    let (spec, mut fields) = (view.explainer.narrator.spec, view.snapshot(step).variables);
    let declarations = || spec.variables.iter().map(|&variable| &spec[variable]);
    fields.sort_by_cached_key(|(name, _)| declarations().find(|it| it.name == *name).map(|it| it.span));
    fields
}

pub fn variables(fields: &Fields) -> Json {
    fields.iter().map(|(name, value)| json!([name, value.json()])).collect()
}

/// What leads from `from`, which is `level` states deep, to the state of `to`.
pub fn step(view: &mut View<'_, '_, '_>, files: &Files<'_>, from: Option<&Move>, to: &Move, level: usize) -> Json {
    let (key, Explainer { narrator, model, inspector }) = (view.key(to), &mut view.explainer);
    let (state, next) = (from.map(|from| from.state.clone()), Some(to.state.clone()));
    inspector.stand_at(Moment { state, next, level: level as u32 });
    let spec = narrator.spec;
    let whole =
        |it: &ActionLabel| it.def.map(|def| &spec[def]).filter(|def| def.body == it.location).map(|def| def.span);
    let label = to.action.map(|action| model.action(action)).or(model.initial_label());
    let (name, arguments, span) = match to.action.and_then(|action| inspector.inner_action(action)) {
        Some((def, arguments)) => (Some(&spec[def].name), arguments, Some(spec[def].span)),
        None => (
            label.and_then(|it| it.name.as_ref()),
            label.iter().flat_map(|it| &it.arguments).map(|argument| argument.1).collect(),
            label.map(|it| whole(it).unwrap_or(it.span)),
        ),
    };
    json!({
        "key": key_json(&key),
        "name": name.map_or(if from.is_some() { "Action" } else { "Init" }, |name| name),
        "arguments": arguments.into_iter().map(|value| inspector.text(value)).collect::<Json>(),
        "place": span.map(|span| files.place(span)),
        "isAdmitted": to.is_admitted,
    })
}

fn first_of_each_action<'m>(view: &View<'_, '_, '_>, moves: &'m [Move], most: usize) -> Vec<&'m Move> {
    let mut counts = FxHashMap::<Option<Span>, usize>::default();
    let is_early = |step: &&Move| {
        let count = counts.entry(step.action.map(|action| view.explainer.model.action(action).span)).or_default();
        *count += 1;
        *count <= most
    };
    moves.iter().filter(is_early).collect()
}

fn describe_moves(view: &mut View<'_, '_, '_>, files: &Files<'_>, moves: &[&Move]) -> Vec<Json> {
    let (present, level) = (view.path.last().cloned(), view.path.len());
    let before = present.as_ref().map(|it| declared(view, it)).unwrap_or_default();
    let describe = |&to: &&Move| {
        let mut described = step(view, files, present.as_ref(), to, level);
        described["changes"] = changes(&before, &declared(view, to)).into();
        described
    };
    moves.iter().map(describe).collect()
}

/// `described` are the steps that are listed, by the names that they were given.
fn blocked(view: &mut View<'_, '_, '_>, files: &Files<'_>, moves: &[Move], described: &[Json]) -> Json {
    view.stand_in(view.path.len().saturating_sub(1), false);
    let (disabled, explainer) = (view.disabled(moves), &mut view.explainer);
    let (guards, unexamined) = explainer.guards(&disabled);
    let mut guards: Vec<(Vec<_>, _)> = guards
        .into_values()
        .map(|it| (it.actions.iter().map(|&action| explainer.action(action)).unique().collect(), it.reason))
        .collect();
    for action in moves.iter().filter_map(|step| step.action).dedup() {
        for (def, reasons) in explainer.inspector.blocked_uses(action) {
            let name = &explainer.narrator.spec[def].name;
            if described.iter().all(|step| step["name"] != **name) && guards.iter().all(|it| it.0[0] != *name) {
                guards.extend(reasons.into_iter().map(|reason| (vec![name.clone()], reason)));
            }
        }
    }
    let guards = guards.iter().map(|(actions, reason)| {
        let (sentence, facts) = (explainer.sentence(reason), explainer.facts(reason));
        json!({"actions": actions, "reason": sentence, "facts": facts, "place": files.place(reason.span)})
    });
    json!({"guards": guards.collect::<Json>(), "unexamined": unexamined})
}

/// Each with why it fails where the inspector stands, if it does.
fn invariants(explainer: &mut Explainer<'_, '_, '_>, files: &Files<'_>) -> Json {
    let model = explainer.model;
    let all_hold = matches!(explainer.inspector.violated(model), Ok(None));
    let describe = |check| {
        let failure = if all_hold { None } else { failure(explainer, check) };
        let name = match model.check_name(check) {
            CheckName::Name(name) => name.clone(),
            CheckName::At(expr) => explainer.excerpt(explainer.narrator.spec[*expr].span),
        };
        json!({"name": name, "failure": failure.map(|it| files.problem(&it))})
    };
    model.invariants().map(describe).collect()
}

fn failure(explainer: &mut Explainer<'_, '_, '_>, check: CheckId) -> Option<Diagnostic> {
    let unexplained = || Diagnostic::error("violated", None, "it is not TRUE in this state");
    match explainer.inspector.value(Subject::Check(check)) {
        Ok(primed_value::Value::TRUE) => None,
        Ok(_) => Some(explainer.violation(check, "in this state").unwrap_or_else(unexplained)),
        Err(error) => Some(explainer.narrator.adviser().advise(&error)),
    }
}
