//! From the nodes of a [`Program`] to closures.
//!
//! A node is compiled in up to three forms: for its value, for the number of ways in which TLC would get through it,
//! and as an action that assigns variables. Those are `value`, `count` and `action`.
//!
//! `facts` says what a node reads and costs. The [`Shortcuts`] rest on that: `memo` and `digest` keep results, `screen`
//! skips what a guard rules out, and `straight` fuses assignments. `suspects` and `hidden` look for what a SYMMETRY or a
//! VIEW could hide.

mod action;
mod assign;
mod binders;
mod calls;
mod count;
mod digest;
mod except;
mod facts;
mod forall;
mod hidden;
mod memo;
mod next;
mod reentry;
mod screen;
mod sifting;
mod straight;
mod suspects;
mod value;

use std::rc::Rc;
use std::sync::OnceLock;

use bumpalo::Bump;
use primed_value::{Members, Value, with_stack};
use rustc_hash::{FxHashMap, FxHashSet};

pub(crate) use self::action::Target;
use self::facts::Analysis;
pub(crate) use self::facts::Facts;
pub(crate) use self::hidden::Hidden;
pub(crate) use self::next::Next;
use crate::Shortcuts;
use crate::ir::{Kind, NodeId, Pattern, Program, RoutineId, Site, Slot};
use crate::machine::{Act, Bit, Code, Eval, Frame, Layout, Machine, Needs, Place, Runtime, Shape, Test};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Form {
    Value,
    Count,
}

/// What has been compiled so far. It lasts while the program grows.
#[derive(Default)]
pub(crate) struct Compiled<'s> {
    analysis: Analysis,
    code: Codes<'s>,
    strict_params: FxHashMap<RoutineId, Vec<bool>>,
    pub needs: Needs,
    /// Of a symmetry that is being verified.
    pub members: Option<Members<'s>>,
}

#[derive(Default)]
struct Codes<'s> {
    nodes: FxHashMap<(NodeId, Form), Code<'s>>,
    routines: FxHashMap<(RoutineId, Form), &'s OnceLock<Code<'s>>>,
    action_routines: FxHashMap<(RoutineId, Target), &'s OnceLock<Act<'s>>>,
    shared_actions: FxHashMap<(NodeId, Target), Act<'s>>,
}

impl Compiled<'_> {
    fn forget_code(&mut self) {
        self.code = Codes::default();
    }
}

pub(crate) struct Compiler<'a, 's> {
    program: &'a Program<'s>,
    compiled: &'a mut Compiled<'s>,
    arena: &'s Bump,
    runtime: &'a Runtime<'s>,
    layout: Layout,
    shortcuts: Shortcuts,
    /// Of the spec's variables, then those of instantiated modules.
    names: &'s [&'s str],
    /// Of the nearest node around that is memoised.
    enclosing: Option<Rc<Facts>>,
    /// Whether the action being compiled is part of another, which goes on where it ends.
    is_nested: bool,
    /// How many shared bodies that action has met.
    copies: u32,
    draft: Option<digest::Draft<'s>>,
    is_in_cell: bool,
    /// Guards that are known to hold wherever the action being compiled runs.
    assumed: FxHashSet<NodeId>,
}

impl<'a, 's> Compiler<'a, 's> {
    pub fn new(
        program: &'a Program<'s>,
        compiled: &'a mut Compiled<'s>,
        machine: &'a Machine<'s>,
        names: &'s [&'s str],
        arena: &'s Bump,
    ) -> Self {
        compiled.analysis.extend(program);

        let (runtime, layout, shortcuts) = (&*machine.runtime, machine.layout, machine.shortcuts);
        Self {
            program,
            compiled,
            arena,
            runtime,
            layout,
            shortcuts,
            names,
            enclosing: None,
            is_nested: false,
            copies: 0,
            draft: None,
            is_in_cell: false,
            assumed: Default::default(),
        }
    }

    /// Code with effects must run once for each way through a guard.
    pub fn keep_every_way(&mut self) {
        self.shortcuts.count_guards = false;
    }

    /// Compiles code that takes each way through a guard, as the plain rules do.
    fn with_every_way<T>(&mut self, compile: impl FnOnce(&mut Self) -> T) -> T {
        let counts_guards = std::mem::replace(&mut self.shortcuts.count_guards, false);
        let compiled = compile(self);
        self.shortcuts.count_guards = counts_guards;
        compiled
    }

    pub fn facts(&mut self, node: NodeId) -> Rc<Facts> {
        self.compiled.analysis.of(self.program, node)
    }

    pub fn value(&mut self, node: NodeId) -> Code<'s> {
        self.compile(node, Form::Value)
    }

    pub fn test(&mut self, node: NodeId) -> Test<'s> {
        Test { code: self.value(node), site: self.site(node) }
    }

    /// Tests that together are the node's, each with the variables that decide it if they fit one word of bits.
    pub fn conjuncts_with_reads(&mut self, node: NodeId) -> Vec<(Test<'s>, Option<Bit>)> {
        let (program, facts) = (self.program, self.facts(node));
        match &program[node].kind {
            _ if !self.shortcuts.screen || facts.has_effects => vec![(self.test(node), None)],
            Kind::And(all) if facts.vars().any(|var| Some(var) != facts.vars().next()) => {
                all.iter().flat_map(|&conjunct| self.conjuncts_with_reads(conjunct)).collect()
            }
            _ => vec![(self.test(node), <[Bit; 1]>::try_from(self.layout.bits(facts.vars())).ok().map(|[bit]| bit))],
        }
    }

    fn compile(&mut self, node: NodeId, form: Form) -> Code<'s> {
        if let Some(&known) = self.compiled.code.nodes.get(&(node, form)) {
            return known;
        }
        let code = with_stack(|| match form {
            Form::Value => self.in_cell(node, form, |this| this.memoised(node, |this| this.value_of(node))),
            Form::Count if self.facts(node).branches => {
                self.in_cell(node, form, |this| this.memoised(node, |this| this.count_of(node)))
            }
            Form::Count => self.count_of_test(node),
        });
        self.compiled.code.nodes.insert((node, form), code);
        code
    }

    /// Compiles a node that is reached from several places.
    fn compile_apart(&mut self, node: NodeId, form: Form) -> Code<'s> {
        let enclosing = self.enclosing.take();
        let code = self.compile(node, form);
        self.enclosing = enclosing;
        code
    }

    fn constant_slot(&mut self, value: Value) -> u32 {
        *self.compiled.needs.constants.entry(value).or_insert_with(|| self.program.new_slot(RoutineId::ROOT).index)
    }

    fn new_table(&mut self) -> usize {
        self.compiled.needs.new_table()
    }

    fn values(&mut self, nodes: &[NodeId]) -> &'s [Code<'s>] {
        self.slice(nodes, |this, &node| this.value(node))
    }

    fn tests(&mut self, nodes: &[NodeId]) -> &'s [Test<'s>] {
        self.slice(nodes, |this, &node| this.test(node))
    }

    fn slice<T, U: Copy>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        mut make: impl FnMut(&mut Self, T) -> U,
    ) -> &'s [U] {
        let made: Vec<_> = items.into_iter().map(|item| make(self, item)).collect();
        self.arena.alloc_slice_copy(&made)
    }

    fn code(&self, run: impl Fn(&mut Machine<'s>) -> Eval<Value> + Copy + Sync + 's) -> Code<'s> {
        Code::new(self.arena, run)
    }

    fn site(&self, node: NodeId) -> &'s Site<'s> {
        self.arena.alloc(self.program[node].site)
    }

    /// The frame at this depth, as the code of a node reaches it.
    fn frame(&self, depth: u16, user: NodeId) -> Frame {
        match self.program[self.program[user].routine].depth - depth {
            _ if depth == 0 => Frame::Root,
            0 => Frame::Own,
            hops => Frame::Outer(hops),
        }
    }

    fn place(&self, slot: Slot, user: NodeId) -> Place {
        Place { frame: self.frame(slot.depth, user), index: slot.index }
    }

    fn shape(&mut self, pattern: &Pattern, node: NodeId) -> Shape<'s> {
        match pattern {
            Pattern::Name(slot) => Shape::Name(slot.index),
            Pattern::Tuple(parts) => {
                Shape::Tuple(self.slice(parts, |this, part| this.shape(part, node)), self.site(node))
            }
        }
    }
}

/// Says where an operation on values failed.
macro_rules! at {
    ($machine:ident, $site:expr, $result:expr) => {
        match $result {
            Ok(value) => value,
            Err(error) => return Err($machine.fail(error, $site).into()),
        }
    };
}
use at;
