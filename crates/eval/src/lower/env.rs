//! What names stand for at a point in the spec.

use std::cell::RefCell;
use std::rc::Rc;

use primed_resolve::{DeclId, DefId, ExprId, ParamId, Symbol};
use primed_value::Value;
use rustc_hash::FxHashMap;

use super::{Context, Mode};
use crate::ir::{Bank, LazyId, NodeId, RoutineId, Slot};

#[derive(Clone, Default)]
pub(crate) struct Env<'s> {
    locals: Option<Rc<Link<'s>>>,
    instance: Option<Rc<Instance<'s>>>,
}

/// Equal for environments that are the same one.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct EnvId {
    pub locals: u32,
    pub instance: u32,
}

/// A routine whose frame something refers to. Of those around one place, the innermost is the greatest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Nesting {
    pub depth: u16,
    pub routine: RoutineId,
}

impl Nesting {
    const ROOT: Self = Self { depth: 0, routine: RoutineId::ROOT };
}

struct Link<'s> {
    id: u32,
    parent: Option<Rc<Link<'s>>>,
    /// The innermost routine whose frame this or any parent refers to.
    nesting: Nesting,
    entries: Entries<'s>,
}

pub(crate) enum Entries<'s> {
    Params(Vec<(ParamId, Binding<'s>)>),
    /// Sorted.
    Let(Vec<(DefId, Deferred<'s>)>),
}

/// The replacements of the INSTANCE statements that the code is seen through.
struct Instance<'s> {
    id: u32,
    nesting: Nesting,
    replacements: imbl::OrdMap<DeclId, Replacement<'s>>,
}

#[derive(Clone)]
pub(crate) struct Replacement<'s> {
    pub binding: Binding<'s>,
    /// The bank of the ENABLED that the INSTANCE was entered under. Under another, a primed variable is its own.
    pub under: Option<Bank>,
    /// Whether it is a variable that no other declaration is replaced with.
    pub is_renaming: bool,
    /// Whether it is a variable at all.
    pub is_variable: bool,
}

#[derive(Clone)]
pub(crate) enum Binding<'s> {
    Value(Value),
    /// A value that differs between the instances of an action, which may share their code.
    Generic(Value),
    Local(Slot),
    /// A routine's parameter, whose argument was lowered in this mode.
    Param {
        slot: Slot,
        mode: Mode,
        owner: (DefId, usize),
    },
    /// A routine's parameter that has one value in every mode.
    Constant(Slot),
    /// A constant's value that a symmetry does not leave alone.
    Asymmetric(Value),
    /// An expression passed by name.
    Name(ExprId, Env<'s>, Deferred<'s>),
    Operator(Symbol, Env<'s>),
}

/// An expression that is lowered where it is first used, once for each mode.
#[derive(Clone)]
pub(crate) struct Deferred<'s> {
    pub id: u32,
    /// Without a scope to keep its value in, it is evaluated at each use.
    pub scope: Option<Rc<Scope<'s>>>,
}

/// Collects the lazies of one LET or one inlined call.
pub(crate) struct Scope<'s> {
    pub context: Context<'s>,
    pub holds_arguments: bool,
    pub lazies: RefCell<Vec<LazyId>>,
    pub lowered: RefCell<FxHashMap<(u32, Mode), Lowered>>,
}

#[derive(Clone, Copy)]
pub(crate) enum Lowered {
    /// So simple that each use repeats it.
    Trivial(NodeId),
    Lazy(LazyId),
}

impl<'s> Scope<'s> {
    pub fn new(context: Context<'s>, holds_arguments: bool) -> Rc<Self> {
        Rc::new(Self { context, holds_arguments, lazies: RefCell::default(), lowered: RefCell::default() })
    }
}

impl<'s> Env<'s> {
    pub fn id(&self) -> EnvId {
        EnvId {
            locals: self.locals.as_ref().map_or(0, |link| link.id),
            instance: self.instance.as_ref().map_or(0, |instance| instance.id),
        }
    }

    pub fn is_instantiated(&self) -> bool {
        self.instance.is_some()
    }

    /// The innermost routine whose frame it refers to.
    pub(crate) fn nesting(&self) -> Nesting {
        let of_instance = self.instance.as_ref().map(|instance| instance.nesting);
        self.locals.as_ref().map(|link| link.nesting).max(of_instance).unwrap_or(Nesting::ROOT)
    }

    /// What a top-level definition sees.
    pub fn without_locals(&self) -> Self {
        Self { locals: None, instance: self.instance.clone() }
    }

    pub fn with(&self, id: u32, nesting: Nesting, entries: Entries<'s>) -> Self {
        let link = Link { id, parent: self.locals.clone(), nesting: nesting.max(self.nesting()), entries };
        Self { locals: Some(Rc::new(link)), instance: self.instance.clone() }
    }

    pub fn instantiated(&self, id: u32, added: Vec<(DeclId, Replacement<'s>)>) -> Self {
        let mut replacements = self.instance.as_ref().map(|instance| instance.replacements.clone()).unwrap_or_default();
        replacements.extend(added);
        Self {
            locals: self.locals.clone(),
            instance: Some(Rc::new(Instance { id, nesting: self.nesting(), replacements })),
        }
    }

    pub fn with_instance_of(&self, other: &Self) -> Self {
        Self { locals: self.locals.clone(), instance: other.instance.clone() }
    }

    fn links(&self) -> impl Iterator<Item = &Rc<Link<'s>>> {
        std::iter::successors(self.locals.as_ref(), |link| link.parent.as_ref())
    }

    pub fn param(&self, param: ParamId) -> Option<&Binding<'s>> {
        self.links().find_map(|link| match &link.entries {
            Entries::Params(params) => params.iter().find(|entry| entry.0 == param).map(|entry| &entry.1),
            Entries::Let(_) => None,
        })
    }

    /// A LET definition, with the environment of its body.
    pub fn local_def(&self, def: DefId) -> Option<(Self, Deferred<'s>)> {
        self.links().find_map(|link| match &link.entries {
            Entries::Let(defs) => {
                let (_, deferred) = &defs[defs.binary_search_by_key(&def, |entry| entry.0).ok()?];
                Some((Self { locals: Some(link.clone()), instance: self.instance.clone() }, deferred.clone()))
            }
            Entries::Params(_) => None,
        })
    }

    pub fn replacement(&self, decl: DeclId) -> Option<&Replacement<'s>> {
        self.instance.as_ref()?.replacements.get(&decl)
    }
}
