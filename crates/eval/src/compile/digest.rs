//! Finds the expressions and guards that a [`Digest`] can keep.

use std::sync::OnceLock;

use indexmap::IndexMap;
use primed_value::Value;
use rustc_hash::FxHashMap;

use super::facts::{Facts, Input};
use super::{Compiler, Form};
use crate::ir::{Bank, Kind, NodeId, RoutineId, Var};
use crate::machine::{BLOCK, Code, Digest, Guard, Screen, Sieve, SieveLoop, Variable};

/// Loading a state copies all of a variable's cells, used or not.
const MOST_CELLS: usize = 128;
/// A costlier expression is not compared with others, and so shares its cell with none.
const COSTLIEST_SHAPE: u32 = 40;

/// A digest under construction.
#[derive(Default)]
pub(crate) struct Draft<'s> {
    variables: IndexMap<Var, DraftVariable<'s>>,
    pub verdict_words: usize,
    pub sieves: Vec<DraftSieve<'s>>,
    /// Equal expressions without loops have equal numbers, and share a cell.
    shapes: FxHashMap<Shape, u32>,
}

/// An expression, in terms of the numbers of its parts.
#[derive(PartialEq, Eq, Hash)]
enum Shape {
    Const(Value),
    Var(u32),
    Not(u32),
    /// By the operator's address.
    Native(usize, Vec<u32>),
}

/// What a cell holds.
#[derive(PartialEq, Eq, Hash)]
enum CellKey {
    /// The value of any expression with this number.
    Shape(u32),
    Node(NodeId, Form),
}

struct Cell {
    slot: u32,
    /// Its variable's table, and its place in a row of that.
    table: usize,
    offset: usize,
}

/// The set that some loops range over: a variable, or its domain.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Source {
    pub var: Var,
    pub is_domain: bool,
}

#[derive(Default)]
struct DraftVariable<'s> {
    table: usize,
    blocks: Vec<u32>,
    cells: FxHashMap<CellKey, usize>,
    screens: IndexMap<Option<Value>, Vec<Guard<'s>>>,
}

pub(crate) struct DraftSieve<'s> {
    pub source: Source,
    pub number: usize,
    pub loops: Vec<SieveLoop<'s>>,
    pub finished: &'s OnceLock<Sieve<'s>>,
}

/// The one variable of the current state that a node reads, if it reads nothing else.
pub(crate) fn only_variable(facts: &Facts, is_fixed: impl Fn(Input) -> bool) -> Option<Var> {
    let var = facts.vars().next().filter(|var| var.bank == Bank::CURRENT && !facts.has_effects)?;
    let is_known = |&input: &Input| match input.var() {
        Some(read) => read == var,
        None => matches!(input, Input::Lazy(_)) || is_fixed(input),
    };
    facts.inputs.iter().all(is_known).then_some(var)
}

impl<'s> Compiler<'_, 's> {
    /// Compiles code that may only run once the digest has been loaded, after the state.
    pub fn with_digest<T>(&mut self, compile: impl FnOnce(&mut Self) -> T) -> (T, Digest<'s>) {
        self.compiled.forget_code();
        self.draft = Some(Draft::default());
        let compiled = compile(self);
        let Draft { variables, verdict_words, sieves, .. } = self.draft.take().unwrap_or_default();
        self.compiled.forget_code();
        for DraftSieve { source: Source { var, is_domain }, loops, finished, .. } in sieves {
            let (slot, table, loops) = (self.layout.slot(var), self.new_table(), &*self.arena.alloc_slice_copy(&loops));
            finished.get_or_init(|| Sieve { slot, is_domain, table, loops });
        }
        let variables = self.slice(variables, |this, (var, draft)| Variable {
            slot: this.layout.slot(var),
            table: draft.table,
            blocks: this.arena.alloc_slice_copy(&draft.blocks),
            screens: this.slice(draft.screens, |this, (key, guards)| Screen {
                entry: key.map(|key| (key, this.new_table())),
                guards: this.arena.alloc_slice_copy(&guards),
            }),
        });
        (compiled, Digest { variables, verdict_words })
    }

    fn draft_of(&mut self, var: Var) -> Option<&mut DraftVariable<'s>> {
        let new = || DraftVariable { table: self.compiled.needs.new_table(), ..DraftVariable::default() };
        Some(self.draft.as_mut()?.variables.entry(var).or_insert_with(new))
    }

    pub(super) fn add_guard(&mut self, var: Var, key: Option<Value>, guard: Guard<'s>) {
        if let Some(draft) = self.draft_of(var) {
            draft.screens.entry(key).or_default().push(guard);
        }
    }

    /// Compiles code that may run at any time, or that runs too rarely to be worth a cell.
    pub(super) fn without_digest<T>(&mut self, compile: impl FnOnce(&mut Self) -> T) -> T {
        let (draft, codes) = (self.draft.take(), std::mem::take(&mut self.compiled.code));
        let compiled = compile(self);
        (self.draft, self.compiled.code) = (draft, codes);
        compiled
    }

    /// Gives a cell to the outermost nodes that read one variable.
    pub(super) fn in_cell(
        &mut self,
        node: NodeId,
        form: Form,
        compile: impl FnOnce(&mut Self) -> Code<'s>,
    ) -> Code<'s> {
        let var = self.cell_variable(node);
        let Some(Cell { slot, table, offset }) = var.and_then(|var| self.cell(var, node, form)) else {
            return compile(self);
        };
        self.is_in_cell = true;
        let code = compile(self);
        self.is_in_cell = false;
        Code::kept_in(slot, self.arena, move |machine| {
            let (suspicions, value) = (machine.suspicion.count, code.run(machine)?);
            if machine.suspicion.count == suspicions {
                machine.fill_cell(slot, table, offset, value);
            }
            Ok(value)
        })
    }

    pub(super) fn cell_variable(&mut self, node: NodeId) -> Option<Var> {
        let facts = self.facts(node);
        let is_due = self.shortcuts.memoise && self.draft.is_some() && !self.is_in_cell && facts.cost > 0;
        only_variable(&facts, |_| false).filter(|_| is_due && !self.reads_forced_argument(&facts))
    }

    /// `None` once the variable has all the cells that it may.
    fn cell(&mut self, var: Var, node: NodeId, form: Form) -> Option<Cell> {
        let key = match self.shape_number(node) {
            Some(number) if form == Form::Value => CellKey::Shape(number),
            _ => CellKey::Node(node, form),
        };
        let (program, draft) = (self.program, self.draft_of(var)?);
        let next = draft.cells.len();
        let offset =
            if next < MOST_CELLS { *draft.cells.entry(key).or_insert(next) } else { *draft.cells.get(&key)? };
        if offset == BLOCK * draft.blocks.len() {
            draft.blocks.push(program.new_slots(RoutineId::ROOT, BLOCK as u32).index);
        }
        Some(Cell { slot: draft.blocks[offset / BLOCK] + (offset % BLOCK) as u32, table: draft.table, offset })
    }

    fn shape_number(&mut self, node: NodeId) -> Option<u32> {
        let program = self.program;
        let shape = match &program[node].kind {
            Kind::Const(value) => Shape::Const(*value),
            Kind::Var(var) => Shape::Var(var.index),
            Kind::Shared(body) | Kind::Scope(_, body) => return self.shape_number(*body),
            Kind::Lazy(lazy) => return self.shape_number(program[*lazy].body),
            _ if self.facts(node).cost > COSTLIEST_SHAPE => return None,
            Kind::Not(operand) => Shape::Not(self.shape_number(*operand)?),
            Kind::Native(native, args, lambdas) if lambdas.is_empty() => Shape::Native(
                std::ptr::from_ref(*native).addr(),
                args.iter().map(|&arg| self.shape_number(arg)).collect::<Option<_>>()?,
            ),
            _ => return None,
        };
        let shapes = &mut self.draft.as_mut()?.shapes;
        let next = shapes.len() as u32;
        Some(*shapes.entry(shape).or_insert(next))
    }
}
