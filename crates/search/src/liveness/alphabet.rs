//! Turns the atoms that a model sets into the marks of an edge.
//!
//! Nearly every proposition is a disjunction of literals, or the negation of one. All those are evaluated together, by
//! one table look-up for every four atoms. Any other is interpreted, edge by edge.

use rustc_hash::FxHashMap;

use super::marks::{MARKS_PER_WORD, MOVES, Mark, place};
use super::normal::{negation, operands};
use crate::Formula::{self, Always, And, Const, Eventually, Not, Or, State, Step};
use crate::Temporal;

/// Gives each proposition, in normal form, its mark.
#[derive(Default)]
pub(super) struct Propositions(FxHashMap<Formula, Mark>);

impl Propositions {
    pub fn mark(&mut self, proposition: &Formula) -> Mark {
        let next = MOVES + 1 + self.0.len();
        *self.0.entry(proposition.clone()).or_insert(next)
    }

    /// The mark of the edges on which the proposition is false.
    pub fn breach(&mut self, proposition: &Formula) -> Mark {
        self.mark(&negation(proposition))
    }
}

/// For each four atoms, and each value that they can have: the disjunctions that this makes true.
#[derive(Clone)]
struct Table(Vec<[u32; 16]>);

impl Table {
    fn new(atoms: usize) -> Self {
        Self(vec![[0; 16]; atoms.div_ceil(4)])
    }

    fn add(&mut self, atom: u32, sign: bool, bit: u32) {
        for (values, entry) in self.0[atom as usize / 4].iter_mut().enumerate() {
            if (values >> (atom % 4) & 1 == 1) == sign {
                *entry |= bit;
            }
        }
    }

    #[inline]
    fn look_up(&self, atoms: &[u64]) -> u32 {
        let values = |index: usize| (atoms[index / 16] >> (index % 16 * 4)) as usize % 16;
        self.0.iter().enumerate().fold(0, |sum, (index, entries)| sum | entries[values(index)])
    }
}

/// How one word of marks is computed.
#[derive(Clone)]
struct Column {
    state: Table,
    step: Table,
    negated: u32,
    interpreted: Vec<(u32, Formula)>,
}

impl Column {
    fn add(&mut self, bit: u32, proposition: Formula) {
        let is_negated = matches!(proposition, And(_) | Const(true));
        let disjuncts = operands(false, if is_negated { negation(&proposition) } else { proposition.clone() });
        if !disjuncts.iter().all(|disjunct| matches!(disjunct, State(_) | Step(_) | Not(_))) {
            return self.interpreted.push((bit, proposition));
        }
        disjuncts.iter().for_each(|literal| self.add_literal(literal, true, bit));
        self.negated |= if is_negated { bit } else { 0 };
    }

    fn add_literal(&mut self, literal: &Formula, sign: bool, bit: u32) {
        match literal {
            State(atom) => self.state.add(*atom, sign, bit),
            Step(atom) => self.step.add(*atom, sign, bit),
            Not(atom) => self.add_literal(atom, !sign, bit),
            _ => unreachable!("negations stand only on atoms"),
        }
    }
}

/// The atoms of a state and of some steps from it, as [`Worker::label`](crate::Worker::label) sets them.
#[derive(Default)]
pub(super) struct Atoms {
    pub state: Vec<u64>,
    pub steps: Vec<u64>,
    row_words: usize,
    rows: usize,
}

impl Atoms {
    /// Makes room for the stuttering step and so many others.
    pub fn clear(&mut self, temporal: &Temporal, targets: usize) {
        (self.row_words, self.rows) = (temporal.step_atoms.div_ceil(64), targets + 1);
        self.state.clear();
        self.state.resize(temporal.state_atoms.div_ceil(64), 0);
        self.steps.clear();
        self.steps.resize(self.rows * self.row_words, 0);
    }

    #[inline]
    pub fn step(&self, row: usize) -> &[u64] {
        &self.steps[row * self.row_words..][..self.row_words]
    }
}

pub(super) fn is_set(atoms: &[u64], atom: u32) -> bool {
    atoms[atom as usize / 64] >> (atom % 64) & 1 == 1
}

fn interpret(proposition: &Formula, state: &[u64], step: &[u64]) -> bool {
    match proposition {
        Const(value) => *value,
        State(atom) => is_set(state, *atom),
        Step(atom) => is_set(step, *atom),
        Not(body) => !interpret(body, state, step),
        And(parts) => parts.iter().all(|part| interpret(part, state, step)),
        Or(parts) => parts.iter().any(|part| interpret(part, state, step)),
        Always(_) | Eventually(_) => unreachable!("a proposition is not temporal"),
    }
}

pub(super) struct Alphabet(Vec<Column>);

impl Alphabet {
    pub fn new(Propositions(marks): Propositions, temporal: &Temporal) -> Self {
        let (state, step) = (Table::new(temporal.state_atoms), Table::new(temporal.step_atoms));
        let column = Column { state, step, negated: 0, interpreted: Vec::new() };
        let mut columns = vec![column; (MOVES + 1 + marks.len()).div_ceil(MARKS_PER_WORD)];
        for (proposition, mark) in marks {
            let (word, bit) = place(mark);
            columns[word].add(bit, proposition);
        }
        Self(columns)
    }

    /// How many words the marks of an edge take.
    pub fn words(&self) -> usize {
        self.0.len()
    }

    /// Appends an edge for each row of the atoms: `target`, and then its marks.
    pub fn spell(&self, atoms: &Atoms, target: u32, cells: &mut Vec<u32>) {
        let (start, stride) = (cells.len(), 1 + self.words());
        cells.resize(start + atoms.rows * stride, target);
        let cells = &mut cells[start..];
        for (word, column) in self.0.iter().enumerate() {
            let of_state = column.state.look_up(&atoms.state);
            let moves = if word == place(MOVES).0 { place(MOVES).1 } else { 0 };
            for row in 0..atoms.rows {
                let step = atoms.step(row);
                let mut marks = (of_state | column.step.look_up(step)) ^ column.negated;
                for (bit, proposition) in &column.interpreted {
                    marks |= if interpret(proposition, &atoms.state, step) { *bit } else { 0 };
                }
                cells[row * stride + 1 + word] = marks | if row > 0 { moves } else { 0 };
            }
        }
    }
}
