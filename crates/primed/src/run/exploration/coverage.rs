//! Adds up the counts of an action's instances, as TLC's `-coverage` shows them.

use primed_eval::{ActionLabel, Model};
use primed_report::{Covered, Event, ModeEvent};
use primed_search::{ActionId, Coverage, Yield};
use primed_syntax::{Sources, Span};

use crate::run::journal::timestamp;
use crate::run::narrator::Narrator;

/// The actions' counts are the sums of `earlier` and `coverage`.
pub fn event(narrator: &Narrator<'_, '_>, model: &Model<'_>, earlier: &Coverage, coverage: &Coverage) -> Event {
    let mut actions: Vec<_> = (0..).map(ActionId).zip(model.actions()).collect();
    actions.sort_by_key(|(_, label)| (label.span.file, label.span.start, label.def, label.location));
    let actions = actions.chunk_by(|left, right| (left.1.def, left.1.location) == (right.1.def, right.1.location)).map(
        |instances| {
            let yields = instances.iter().flat_map(|&(action, _)| [earlier.of(action), coverage.of(action)]);
            covered(narrator, instances[0].1, yields)
        },
    );
    let initial = model.initial_label().map(|label| covered(narrator, label, [coverage.initial()].into_iter()));
    Event::OfMode(ModeEvent::Coverage { initial, actions: actions.collect(), at: timestamp() })
}

fn covered(narrator: &Narrator<'_, '_>, label: &ActionLabel, yields: impl Iterator<Item = Yield>) -> Covered {
    let (def, place) = (label.def.map(|def| &narrator.spec[def]), narrator.location_of(label.location));
    let (distinct, generated) =
        yields.fold((0, 0u64), |sum, one| (sum.0 + one.distinct, sum.1.saturating_add(one.generated)));
    Covered {
        name: label.name.clone().unwrap_or_else(|| "Action".into()),
        part: def.filter(|def| def.body != label.location).map(|_| place.clone()),
        location: def.map_or(place, |def| narrator.location(head(def.span, narrator.sources))),
        distinct,
        generated,
    }
}

/// The part of a definition before its `==`.
fn head(definition: Span, sources: &Sources) -> Span {
    let text = sources.text(definition);
    let end = ["==", "≜"].iter().filter_map(|sign| text.find(sign)).min().unwrap_or(text.len());
    Span { end: definition.start + text[..end].trim_end().len() as u32, ..definition }
}
