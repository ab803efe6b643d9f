//! What a search has seen at least once: each action run, each left side of an implication true.
//!
//! A flag is only ever raised, so after a complete search the flags do not depend on who raised them or when.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use primed_resolve::ExprId;
use primed_search::ActionId;
use rustc_hash::{FxHashMap, FxHashSet};

use super::builder::Builder;
use super::{Model, Worker};
use crate::lower::{Antecedents, Mode};
use crate::machine::{Code, Digest};
use crate::natives::Purity;

#[derive(Default)]
struct Flag(AtomicBool);

impl Flag {
    #[inline(always)]
    fn is_raised(&self) -> bool {
        self.0.load(Relaxed)
    }

    /// Writes only once, so that the threads can all keep it in their caches.
    #[inline(always)]
    fn raise(&self) {
        if !self.is_raised() {
            self.0.store(true, Relaxed);
        }
    }
}

/// Where the left side of an implication is looked at.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Occasion {
    /// Wherever invariants are checked.
    State,
    /// Wherever action properties are.
    Step,
    /// In the states that temporal properties are checked on.
    Behaviour,
}

/// A `=>` or `~>` as it is written, with all its instances in all checks.
#[derive(Clone, Copy, Debug)]
pub struct Implication {
    pub expr: ExprId,
    pub occasion: Occasion,
    /// Whether it is looked at only where the left side of another holds.
    pub is_nested: bool,
}

/// One instance of an implication. The numbers are those of implications.
struct Probe<'s> {
    implication: usize,
    within: Option<usize>,
    code: Code<'s>,
}

#[derive(Default)]
struct Watch<'s> {
    probes: Vec<Probe<'s>>,
    digest: Digest<'s>,
    is_over: Flag,
}

#[derive(Default)]
pub(super) struct Sightings<'s> {
    actions: Vec<Flag>,
    exclusion: Flag,
    implications: Vec<(Implication, Flag)>,
    /// By occasion.
    watches: [Watch<'s>; 3],
    passed_over: Vec<ExprId>,
}

#[derive(serde::Serialize, serde::Deserialize)]
pub(super) struct SavedSightings {
    actions: Vec<bool>,
    has_excluded: bool,
    implications: Vec<bool>,
}

impl Sightings<'_> {
    pub fn save(&self) -> SavedSightings {
        SavedSightings {
            actions: self.actions.iter().map(Flag::is_raised).collect(),
            has_excluded: self.exclusion.is_raised(),
            implications: self.implications.iter().map(|it| it.1.is_raised()).collect(),
        }
    }

    pub fn restore(&self, saved: &SavedSightings) {
        let actions = self.actions.iter().zip(&saved.actions);
        let implications = self.implications.iter().map(|it| &it.1).zip(&saved.implications);
        let flags = actions.chain(implications).chain([(&self.exclusion, &saved.has_excluded)]);
        flags.filter(|pair| *pair.1).for_each(|pair| pair.0.raise());
    }
    /// The initial predicate's number is that of no action.
    #[inline(always)]
    pub fn note_successor(&self, action: u32, is_admitted: bool) {
        if let Some(flag) = self.actions.get(action as usize) {
            flag.raise();
        }
        if !is_admitted {
            self.exclusion.raise();
        }
    }

    fn has_held(&self, implication: usize) -> bool {
        self.implications[implication].1.is_raised()
    }

    /// An inner left side cannot hold before the outer one has.
    fn is_due(&self, probe: &Probe<'_>) -> bool {
        !self.has_held(probe.implication) && probe.within.is_none_or(|outer| self.has_held(outer))
    }
}

impl<'s> Builder<'s> {
    /// Comes after all else is compiled, so that it takes nothing from the budgets for specialising.
    pub(super) fn sightings(&mut self, model: &Model<'s>) -> Sightings<'s> {
        let actions = model.labels.iter().map(|_| Flag::default()).collect();
        let mut sightings = Sightings { actions, ..Sightings::default() };
        let mut numbers = FxHashMap::default();
        let temporal = model.temporal.iter().flat_map(|temporal| &temporal.properties);
        let groups: [(_, _, FxHashSet<_>); 3] = [
            (Occasion::State, Mode::STATE, model.invariants.iter().map(|it| it.0).collect()),
            (Occasion::Step, Mode::ACTION, model.action_properties.iter().map(|it| it.0).collect()),
            (Occasion::Behaviour, Mode::STATE, temporal.map(|it| it.0).collect()),
        ];
        for (occasion, mode, checks) in groups {
            let mut all = Antecedents::default();
            for (_, term) in self.subjects.checks.iter().filter(|it| checks.contains(&it.0)) {
                let first = all.found.len();
                self.lowerer.lower_antecedents(term, mode, &mut all);
                for found in &all.found[first..] {
                    numbers.entry(found.implication).or_insert_with(|| {
                        let (expr, is_nested) = (found.implication, found.within.is_some());
                        let implication = Implication { expr, occasion, is_nested };
                        sightings.implications.push((implication, Flag::default()));
                        sightings.implications.len() - 1
                    });
                }
            }
            sightings.passed_over.append(&mut all.passed_over);
            if all.found.is_empty() {
                continue;
            }
            let (probes, digest) = self.compiler().with_digest(|compiler| {
                let mut probes = Vec::new();
                for found in &all.found {
                    let (implication, within) = (numbers[&found.implication], found.within.map(|it| numbers[&it]));
                    // What has effects or draws at random must not run again, so it gets the benefit of the doubt.
                    if compiler.facts(found.node).purity >= Purity::Chance {
                        sightings.implications[implication].1.raise();
                    } else {
                        probes.push(Probe { implication, within, code: compiler.value(found.node) });
                    }
                }
                probes
            });
            sightings.watches[occasion as usize] = Watch { probes, digest, is_over: Flag::default() };
        }
        sightings
    }
}

impl Worker<'_, '_> {
    /// Looks at the state or step that was just checked.
    #[inline(always)]
    pub(super) fn watch(&mut self, occasion: Occasion) {
        let watch = &self.model.sightings.watches[occasion as usize];
        if !watch.is_over.is_raised() {
            self.probe(occasion);
        }
    }

    #[inline(never)]
    fn probe(&mut self, occasion: Occasion) {
        let sightings = &self.model.sightings;
        let Watch { probes, digest, is_over } = &sightings.watches[occasion as usize];
        if probes.iter().all(|probe| sightings.has_held(probe.implication)) {
            return is_over.raise();
        }
        digest.load(&mut self.machine);
        for probe in probes.iter().filter(|probe| sightings.is_due(probe)) {
            // What cannot be evaluated is not known to be false.
            if self.machine.speculate(probe.code).and_then(|value| value.as_bool()) != Some(false) {
                sightings.implications[probe.implication].1.raise();
            }
        }
    }
}

impl Model<'_> {
    /// Whether the action has given a successor, within the constraints or not.
    pub fn has_run(&self, action: ActionId) -> bool {
        self.sightings.actions[action.0 as usize].is_raised()
    }

    /// Whether a constraint has excluded a state or a step.
    pub fn has_excluded(&self) -> bool {
        self.sightings.exclusion.is_raised()
    }

    /// The outermost implications whose left sides have not held so far.
    pub fn idle_implications(&self) -> Vec<Implication> {
        let sightings = &self.sightings;
        let probes = sightings.watches.iter().flat_map(|watch| &watch.probes);
        let mut idle: Vec<_> = probes.filter(|it| sightings.is_due(it)).map(|it| it.implication).collect();
        idle.sort_unstable();
        idle.dedup();
        idle.into_iter().map(|number| sightings.implications[number].0).collect()
    }

    /// The parts of the checks in which implications are not watched.
    pub fn unwatched(&self) -> &[ExprId] {
        &self.sightings.passed_over
    }
}
