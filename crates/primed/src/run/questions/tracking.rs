//! Whether a recording is a behaviour of the spec. It may leave variables out, so all states that fit it are tracked.

use std::collections::VecDeque;
use std::ops::ControlFlow::{self, Continue};

use indexmap::IndexMap;
use primed_eval::inspect::{Inspector, Moment};
use primed_eval::{self as eval, Model, Worker};
use primed_report::{ExitStatus, Recording, SavedAction, SavedState};
use primed_resolve::{DefId, Spec};
use primed_search::{ActionId, Counts, Model as _, Observer, Sink, Stage, Step, Successor, Worker as _};
use primed_value::Value;
use rustc_hash::FxHashMap;

use super::script::{Cue, Script};
use super::{Asker, error_after, refusal};
use crate::run::matching::Matcher;
use crate::run::typed;

/// A trace shows no more than the last so many states.
const MOST_SHOWN: usize = 50;

/// The states after one step, each with a parent in the layer before and the action from there.
pub type Layer = IndexMap<Vec<Value>, (usize, Option<ActionId>), rustc_hash::FxBuildHasher>;

pub fn answer(asker: Asker<'_, '_>, recording: &Recording) -> Option<()> {
    let mut compiled = asker.compile(&asker.bare_config())?;
    let script = Script::bind(recording, asker.narrator, (&compiled.model, &compiled.inspector));
    let Script { cues, mut caveats } = match script {
        Ok(script) => script,
        Err(reason) => {
            return asker.give_up(
                format!("Cannot replay {reason}{}", if reason.ends_with('?') { "" } else { "." }),
                ExitStatus::Refused,
            );
        }
    };
    let (mut tracker, mut watch) = (Tracker::new(&compiled.model), asker.watch());
    compiled.inspector.mute(&compiled.model);
    // A log that begins with a step may begin in any initial state.
    for cue in (!cues[0].is_initial).then_some(None).into_iter().chain(cues.iter().map(Some)) {
        let actions = cue.and_then(|cue| cue.actions.as_deref()).filter(|_| recording.is_log);
        let inner = cue.and_then(|cue| Inner::of(cue, asker.narrator.spec, &mut compiled.inspector));
        match tracker.step(actions, inner, cue.map(|cue| &cue.entry.state)) {
            Ok(layer) if layer.is_empty() => {
                let cue: &Cue<'_> = cue.unwrap_or(&cues[0]);
                return refusal::tell(asker, &mut compiled.inspector, tracker, (recording, cue));
            }
            Ok(layer) => tracker.advance(layer),
            Err((parent, error)) => {
                let (steps, counts) = (tracker.trace_to(parent), tracker.counts);
                let stage = if steps.is_empty() { Stage::InitialStates } else { Stage::Successors };
                drop(tracker);
                return asker.failed(&mut compiled, error_after(steps, stage, error), &counts);
            }
        }
        if watch.progress(&tracker.counts).is_break() {
            return asker.stopped(watch.interruption, &tracker.counts);
        }
    }
    let is_unfair = recording.has_loop && compiled.model.has_fairness();
    caveats.extend(is_unfair.then(|| "The steps of the loop are possible; whether it is fair was not checked.".into()));
    let steps = tracker.counts.depth - 1;
    asker.yes(
        format!("The trace is a behavior of the spec, which allows each of its steps, {steps} in all."),
        caveats,
        &tracker.counts,
    )
}

/// An action inside one that Next is split into. Each step of the outer one is asked whether it goes through this.
pub struct Inner<'a, 's> {
    def: DefId,
    logged: &'a SavedAction,
    spec: &'a Spec,
    inspector: &'a mut Inspector<'s>,
    /// Whether arguments are the logged ones.
    verdicts: FxHashMap<Vec<Value>, bool>,
}

impl<'a, 's> Inner<'a, 's> {
    pub fn of(cue: &Cue<'a>, spec: &'a Spec, inspector: &'a mut Inspector<'s>) -> Option<Self> {
        let (def, logged) = (cue.inner?, cue.entry.state.action.as_ref()?);
        Some(Self { def, logged, spec, inspector, verdicts: FxHashMap::default() })
    }

    fn is_taken(&mut self, reader: &mut Worker<'_, 's>, outer: ActionId, step: Moment) -> bool {
        let Self { def, logged, spec, inspector, verdicts } = self;
        inspector.stand_at(step);
        inspector.goes_through(outer, *def, |values| {
            verdicts.get(values).copied().unwrap_or_else(|| {
                let verdict = logged.allows(&typed::arguments(reader, spec, &spec[*def], values));
                verdicts.insert(values.to_vec(), verdict);
                verdict
            })
        })
    }
}

pub struct Tracker<'m, 's> {
    pub model: &'m Model<'s>,
    worker: Worker<'m, 's>,
    /// Reads the values of successors while `worker` produces them.
    pub reader: Worker<'m, 's>,
    /// The last few.
    layers: VecDeque<Layer>,
    pub counts: Counts,
}

impl<'m, 's> Tracker<'m, 's> {
    fn new(model: &'m Model<'s>) -> Self {
        Self {
            model,
            worker: model.worker(),
            reader: model.worker(),
            layers: VecDeque::new(),
            counts: Counts::default(),
        }
    }

    /// The states that fit the recording so far. `None` before the first.
    pub fn present(&self) -> Option<&Layer> {
        self.layers.back()
    }

    /// The states that fit `wanted`, after one of `actions`; or, without those, after any step or none.
    ///
    /// An error comes with the state that it arose in.
    pub fn step(
        &mut self,
        actions: Option<&[ActionId]>,
        inner: Option<Inner<'_, 's>>,
        wanted: Option<&SavedState>,
    ) -> Result<Layer, (usize, eval::Error)> {
        let Self { model, worker, reader, layers, counts } = self;
        let matcher = wanted.map(|wanted| Matcher::new(model, wanted));
        let mut sieve = Sieve { reader, matcher, inner, parent: None, kept: Layer::default(), counts };
        if layers.is_empty() {
            worker.initial_states(&mut sieve).map_err(|error| (0, error))?;
        }
        for (parent, state) in layers.back().into_iter().flat_map(Layer::keys).enumerate() {
            sieve.parent = Some((parent, state));
            worker.stand_at(sieve.counts.depth, 0);
            let result = match actions {
                Some(actions) => {
                    actions.iter().try_for_each(|&it| worker.successors_of_first(state, [it].into_iter(), &mut sieve))
                }
                None => worker.successors(state, &mut sieve).map(|()| sieve.offer(None, state)),
            };
            result.map_err(|error| (parent, error))?;
        }
        Ok(sieve.kept)
    }

    fn advance(&mut self, layer: Layer) {
        self.counts.distinct += layer.len() as u64;
        self.counts.depth += 1;
        if self.layers.len() == MOST_SHOWN {
            self.layers.pop_front();
        }
        self.layers.push_back(layer);
    }

    /// The end of a behaviour that leads to one of the present states.
    pub fn trace_to(&self, mut index: usize) -> Vec<Step<Value>> {
        let step = |layer: &Layer| {
            let (state, &(parent, action)) = layer.get_index(index)?;
            index = parent;
            Some(Step { action, state: state.clone() })
        };
        let mut steps: Vec<_> = self.layers.iter().rev().map_while(step).collect();
        steps.reverse();
        steps
    }
}

struct Sieve<'a, 'i, 'm, 's> {
    reader: &'a mut Worker<'m, 's>,
    matcher: Option<Matcher<'a>>,
    inner: Option<Inner<'i, 's>>,
    parent: Option<(usize, &'a [Value])>,
    kept: Layer,
    counts: &'a mut Counts,
}

impl Sieve<'_, '_, '_, '_> {
    fn offer(&mut self, action: Option<ActionId>, state: &[Value]) {
        if !self.kept.contains_key(state)
            && self.matcher.as_mut().is_none_or(|matcher| matcher.fits(self.reader, state))
            && self.is_by_inner_action(action, state)
        {
            self.kept.insert(state.to_vec(), (self.parent.map_or(0, |parent| parent.0), action));
        }
    }

    fn is_by_inner_action(&mut self, outer: Option<ActionId>, next: &[Value]) -> bool {
        let (Some(inner), Some(outer), Some((_, state))) = (&mut self.inner, outer, self.parent) else { return true };
        let step = Moment { state: Some(state.to_vec()), next: Some(next.to_vec()), level: self.counts.depth };
        inner.is_taken(self.reader, outer, step)
    }
}

impl Sink<Value> for Sieve<'_, '_, '_, '_> {
    fn accept(&mut self, successor: Successor<'_, Value>) -> ControlFlow<()> {
        self.repeat(1);
        self.offer(self.parent.map(|_| successor.action), successor.state);
        Continue(())
    }

    fn repeat(&mut self, count: u64) {
        self.counts.generated = self.counts.generated.saturating_add(count);
    }
}
