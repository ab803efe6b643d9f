//! The specialised program: operators inlined, constants folded, names turned into slots.
//!
//! It keeps the shape that TLC's counts depend on (disjunctions and witnesses branch, `x' = e` may assign), so that one
//! node can be compiled as a value, as a count of branches or as an action.

use std::cell::Cell;
use std::ops::Index;

use primed_syntax::Span;
use primed_value::{Error, Value};

use crate::natives::Native;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct NodeId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct LazyId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct RoutineId(pub u32);

impl RoutineId {
    /// All code outside operators that are called, rather than inlined.
    pub const ROOT: Self = Self(0);
}

/// One copy of the variables. ENABLED and `\cdot` use those after the first two.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Bank(pub u8);

impl Bank {
    /// Always complete.
    pub const CURRENT: Self = Self(0);
    /// The state under construction: a successor, or an initial state.
    pub const NEXT: Self = Self(1);
    pub const COUNT: usize = 8;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Var {
    pub bank: Bank,
    pub index: u32,
}

/// A place in the frame of the routine that encloses the code at this depth.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Slot {
    pub depth: u16,
    pub index: u32,
}

/// A place in the source, with the definitions that were inlined on the way there.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Site<'s> {
    pub span: Span,
    pub within: Option<&'s Use<'s>>,
}

/// A use of a definition.
#[derive(Debug)]
pub(crate) struct Use<'s> {
    pub name: &'s str,
    /// Missing where the definition's code serves several uses; then the user adds it as an error passes.
    pub site: Option<Site<'s>>,
}

#[derive(Debug)]
pub(crate) struct Node<'s> {
    pub kind: Kind,
    pub site: Site<'s>,
    pub routine: RoutineId,
}

#[derive(Clone, Debug)]
pub(crate) enum Kind {
    Const(Value),
    Var(Var),
    /// A bound variable.
    Local(Slot),
    /// A routine's parameter, which may not have been evaluated yet.
    Param(Slot),
    Lazy(LazyId),
    /// The extent of some lazies.
    Scope(Vec<LazyId>, NodeId),
    /// One use of a node that several use.
    Shared(NodeId),
    Call(RoutineId, Vec<NodeId>),
    Native(&'static Native, Vec<NodeId>, Vec<Lambda>),
    And(Vec<NodeId>),
    /// An unrolled `\A`: as an action, TLC runs the first and then the others in reverse.
    Each(Vec<NodeId>),
    Or(Vec<NodeId>),
    Not(NodeId),
    If(NodeId, NodeId, NodeId),
    Bind(Binder, Vec<Bound>, NodeId),
    /// `[x \in S |-> body][key]`, which evaluates the body at that key alone.
    Select {
        bound: Bound,
        key: NodeId,
        body: NodeId,
    },
    /// `key \in {x \in S : body}`
    Satisfies {
        bound: Bound,
        key: NodeId,
        body: NodeId,
    },
    Except(NodeId, Vec<Update>),
    /// Pairs of an expression and its primed form.
    Unchanged(Vec<(NodeId, NodeId)>),
    /// The subscript of `<<A>>_v`.
    Changed(Vec<(NodeId, NodeId)>),
    Enabled(Step, NodeId),
    /// The first action takes this step; the second goes on from there.
    Compose(Step, NodeId, NodeId),
    Fail(Error),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Step {
    pub from: Bank,
    pub to: Bank,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Binder {
    Forall,
    Exists,
    Choose,
    Filter,
    Map,
    Function,
    /// Only ever evaluated at the keys that it is applied to.
    RecursiveFunction,
}

#[derive(Clone, Debug)]
pub(crate) struct Bound {
    pub pattern: Pattern,
    pub set: NodeId,
}

#[derive(Clone, Debug)]
pub(crate) enum Pattern {
    Name(Slot),
    Tuple(Vec<Pattern>),
}

impl Pattern {
    pub fn slots(&self) -> Vec<Slot> {
        match self {
            Self::Name(slot) => vec![*slot],
            Self::Tuple(parts) => parts.iter().flat_map(Self::slots).collect(),
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Update {
    pub path: Vec<NodeId>,
    /// Holds `@`.
    pub old: Slot,
    pub value: NodeId,
}

/// An operator given to a native one.
#[derive(Clone, Debug)]
pub(crate) struct Lambda {
    pub params: Vec<Slot>,
    pub body: NodeId,
}

/// An argument or a LET definition: evaluated at its first use, if any.
#[derive(Debug)]
pub(crate) struct Lazy {
    pub slot: Slot,
    pub body: NodeId,
    /// A use inside a loop counts as two.
    pub uses: u32,
    pub is_argument: bool,
}

/// An operator that is called with a frame of its own, since it is recursive or too large to inline.
///
/// The frame starts with a link to the frame of `parent`, then the parameters.
#[derive(Debug)]
pub(crate) struct Routine<'s> {
    pub name: &'s str,
    pub parent: RoutineId,
    pub depth: u16,
    pub params: u32,
    /// Compiling adds slots too.
    pub frame_size: Cell<u32>,
    pub body: NodeId,
}

#[derive(Debug)]
pub(crate) struct Program<'s> {
    pub nodes: Vec<Node<'s>>,
    pub lazies: Vec<Lazy>,
    pub routines: Vec<Routine<'s>>,
}

impl<'s> Program<'s> {
    /// The root's frame begins after this many slots.
    pub fn new(reserved: u32) -> Self {
        let root = Routine {
            name: "",
            parent: RoutineId::ROOT,
            depth: 0,
            params: 0,
            frame_size: reserved.into(),
            body: NodeId(0),
        };
        Self { nodes: Vec::new(), lazies: Vec::new(), routines: vec![root] }
    }

    pub fn add(&mut self, node: Node<'s>) -> NodeId {
        self.nodes.push(node);
        NodeId(self.nodes.len() as u32 - 1)
    }

    pub fn new_slot(&self, routine: RoutineId) -> Slot {
        self.new_slots(routine, 1)
    }

    /// The first of several in a row.
    pub fn new_slots(&self, routine: RoutineId, count: u32) -> Slot {
        let Routine { depth, frame_size, .. } = &self[routine];
        Slot { depth: *depth, index: frame_size.replace(frame_size.get() + count) }
    }

    pub fn constant(&self, node: NodeId) -> Option<Value> {
        if let Kind::Const(value) = self[node].kind { Some(value) } else { None }
    }

    /// The nodes directly below, apart from the bodies of lazies and routines.
    pub fn children(&self, node: NodeId) -> Vec<NodeId> {
        match &self[node].kind {
            Kind::Const(_) | Kind::Var(_) | Kind::Local(_) | Kind::Param(_) | Kind::Lazy(_) | Kind::Fail(_) => {
                Vec::new()
            }
            Kind::Scope(_, only) | Kind::Shared(only) | Kind::Not(only) | Kind::Enabled(_, only) => vec![*only],
            Kind::Call(_, all) | Kind::And(all) | Kind::Each(all) | Kind::Or(all) => all.clone(),
            Kind::Native(_, args, lambdas) => {
                args.iter().copied().chain(lambdas.iter().map(|lambda| lambda.body)).collect()
            }
            Kind::If(condition, then, otherwise) => vec![*condition, *then, *otherwise],
            Kind::Bind(_, bounds, body) => bounds.iter().map(|bound| bound.set).chain([*body]).collect(),
            Kind::Select { bound, key, body } | Kind::Satisfies { bound, key, body } => vec![bound.set, *key, *body],
            Kind::Except(base, updates) => {
                let parts = updates.iter().flat_map(|update| update.path.iter().copied().chain([update.value]));
                [*base].into_iter().chain(parts).collect()
            }
            Kind::Unchanged(pairs) | Kind::Changed(pairs) => pairs.iter().flat_map(|&(a, b)| [a, b]).collect(),
            Kind::Compose(_, first, second) => vec![*first, *second],
        }
    }
}

impl<'s> Index<NodeId> for Program<'s> {
    type Output = Node<'s>;

    fn index(&self, id: NodeId) -> &Node<'s> {
        &self.nodes[id.0 as usize]
    }
}

impl Index<LazyId> for Program<'_> {
    type Output = Lazy;

    fn index(&self, id: LazyId) -> &Lazy {
        &self.lazies[id.0 as usize]
    }
}

impl<'s> Index<RoutineId> for Program<'s> {
    type Output = Routine<'s>;

    fn index(&self, id: RoutineId) -> &Routine<'s> {
        &self.routines[id.0 as usize]
    }
}
