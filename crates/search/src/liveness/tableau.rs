//! An automaton for a formula, built only as far as the graph's edges lead it.
//!
//! A *stage* is a set of subformulas that the rest of the behaviour owes. Given the marks of an edge, each unfolds by
//! `[]f = f /\ next []f` and `<>f = f \/ next <>f` into the ways to meet it. A way that owes more than another is
//! dropped, so there is seldom more than one. Putting off a `<>f` is recorded, and a run is accepted if it puts none
//! off for ever. (This is Couvreur's construction, a letter at a time.)
//!
//! The number of stages can be exponential in the size of the formula.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::alphabet::Propositions;
use super::marks::{Mark, MarkSet, has};
use super::normal::{is_proposition, join};
use crate::Formula::{self, Always, And, Eventually, Or};

type TermId = usize;

#[derive(Clone, PartialEq, Eq, Hash)]
enum Term {
    Lacks(Mark),
    All(Vec<TermId>),
    Any(Vec<TermId>),
    Always(TermId),
    Eventually(TermId),
}

/// A formula in normal form, with equal subformulas shared.
#[derive(Default)]
pub(super) struct Tableau {
    terms: Vec<Term>,
    ids: FxHashMap<Term, TermId>,
    root: TermId,
    /// The terms that are `<>`.
    promises: Vec<TermId>,
    reads: MarkSet,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Debt {
    Next(TermId),
    PutOff(TermId),
}

/// Sorted, without repeats.
type Way = Vec<Debt>;

impl Tableau {
    pub fn new(formula: &Formula, propositions: &mut Propositions) -> Self {
        let mut tableau = Self::default();
        tableau.root = tableau.add(formula, propositions);
        tableau
    }

    pub fn promises(&self) -> usize {
        self.promises.len()
    }

    fn add(&mut self, formula: &Formula, propositions: &mut Propositions) -> TermId {
        let term = match formula {
            Always(body) => Term::Always(self.add(body, propositions)),
            Eventually(body) => Term::Eventually(self.add(body, propositions)),
            And(parts) | Or(parts) if !is_proposition(formula) => {
                let is_all = matches!(formula, And(_));
                let (plain, mut parts): (Vec<_>, Vec<_>) = parts.iter().cloned().partition(is_proposition);
                parts.extend((!plain.is_empty()).then(|| join(is_all, plain)));
                let parts = parts.iter().rev().map(|part| self.add(part, propositions)).collect();
                if is_all { Term::All(parts) } else { Term::Any(parts) }
            }
            _ => Term::Lacks(propositions.breach(formula)),
        };
        *self.ids.entry(term).or_insert_with_key(|term| {
            match term {
                Term::Lacks(mark) => self.reads.add(&MarkSet::of(*mark)),
                Term::Eventually(_) => self.promises.push(self.terms.len()),
                Term::All(_) | Term::Any(_) | Term::Always(_) => {}
            }
            self.terms.push(term.clone());
            self.terms.len() - 1
        })
    }

    fn ways(&self, term: TermId, marks: &[u32]) -> Vec<Way> {
        match &self.terms[term] {
            Term::Lacks(mark) => Vec::from_iter((!has(marks, *mark)).then(Way::new)),
            Term::All(parts) => self.ways_of_all(parts, marks),
            Term::Any(parts) => least(parts.iter().flat_map(|&part| self.ways(part, marks))),
            Term::Always(body) => both(&self.ways(*body, marks), &[vec![Debt::Next(term)]]),
            Term::Eventually(body) => {
                least(self.ways(*body, marks).into_iter().chain([vec![Debt::Next(term), Debt::PutOff(term)]]))
            }
        }
    }

    fn ways_of_all(&self, terms: &[TermId], marks: &[u32]) -> Vec<Way> {
        let (forced, open): (Vec<_>, Vec<_>) =
            terms.iter().map(|&term| self.ways(term, marks)).partition(|ways| ways.len() == 1);
        open.iter().fold(vec![union(forced.iter().flatten())], |ways, other| both(&ways, other))
    }
}

fn union<'w>(ways: impl IntoIterator<Item = &'w Way>) -> Way {
    let mut union: Way = ways.into_iter().flatten().copied().collect();
    union.sort_unstable();
    union.dedup();
    union
}

fn both(left: &[Way], right: &[Way]) -> Vec<Way> {
    least(left.iter().flat_map(|left| right.iter().map(move |right| union([left, right]))))
}

/// The ways that do not include another.
fn least(ways: impl Iterator<Item = Way>) -> Vec<Way> {
    let includes = |whole: &Way, part: &Way| part.iter().all(|debt| whole.binary_search(debt).is_ok());
    let mut kept: Vec<Way> = Vec::new();
    for way in ways {
        if !kept.iter().any(|other| includes(&way, other)) {
            kept.retain(|other| !includes(other, &way));
            kept.push(way);
        }
    }
    kept
}

pub(super) type Stage = u32;

/// Owes the whole formula.
pub(super) const START: Stage = 0;
/// Owes nothing.
pub(super) const FREE: Stage = 1;

pub(super) struct Transition {
    pub stage: Stage,
    /// Which of the promises, counted from 0, it puts off.
    pub put_off: Vec<usize>,
}

/// The part of a tableau's automaton that has been visited.
pub(super) struct Automaton<'t> {
    tableau: &'t Tableau,
    owed: Vec<Vec<TermId>>,
    stages: FxHashMap<Vec<TermId>, Stage>,
    transitions: Vec<Transition>,
    /// By a stage followed by the marks that the tableau reads.
    known: FxHashMap<Vec<u32>, Range<usize>>,
    /// The last key and its answer, since the edges of one state mostly ask the same.
    last_key: Vec<u32>,
    last_answer: Range<usize>,
}

impl<'t> Automaton<'t> {
    pub fn new(tableau: &'t Tableau) -> Self {
        let owed = vec![vec![tableau.root], Vec::new()];
        let stages = owed.iter().cloned().zip([START, FREE]).collect();
        Self {
            tableau,
            owed,
            stages,
            transitions: Vec::new(),
            known: FxHashMap::default(),
            last_key: Vec::new(),
            last_answer: 0..0,
        }
    }

    #[inline]
    pub fn step(&mut self, stage: Stage, marks: &[u32]) -> &[Transition] {
        let (tableau, key) = (self.tableau, &mut self.last_key);
        if key.first() != Some(&stage) || !tableau.reads.select(marks).eq(key[1..].iter().copied()) {
            key.clear();
            key.push(stage);
            key.extend(tableau.reads.select(marks));
            self.last_answer = self.known.get(key).cloned().unwrap_or_else(|| self.unfold(stage, marks));
        }
        &self.transitions[self.last_answer.clone()]
    }

    #[cold]
    fn unfold(&mut self, stage: Stage, marks: &[u32]) -> Range<usize> {
        let start = self.transitions.len();
        for way in self.tableau.ways_of_all(&self.owed[stage as usize], marks) {
            let (mut owed, mut put_off) = (Vec::new(), Vec::new());
            for debt in way {
                match debt {
                    Debt::Next(term) => owed.push(term),
                    Debt::PutOff(term) => put_off.push(self.tableau.promises.partition_point(|&other| other < term)),
                }
            }
            let stage = *self.stages.entry(owed).or_insert_with_key(|owed| {
                self.owed.push(owed.clone());
                self.owed.len() as Stage - 1
            });
            self.transitions.push(Transition { stage, put_off });
        }
        self.known.insert(self.last_key.clone(), start..self.transitions.len());
        start..self.transitions.len()
    }
}
