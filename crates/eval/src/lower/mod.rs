//! From a resolved spec with its constants fixed to a [`Program`].
//!
//! Arguments are passed by name, as TLA+ needs for `Op(x)` to prime or assign x. So an argument stays an expression
//! with its environment until it is used, and is then lowered in the mode of that use.

mod antecedents;
mod binders;
mod builtins;
mod calls;
mod chains;
mod env;
mod fold;
mod names;
mod outline;
mod reflection;
mod routines;
mod universe;

use bumpalo::Bump;
use primed_resolve::{DeclId, DefId, ExprId, ExprKind, Level, ParamId, Spec};
use primed_value::{Error, Symmetry, Value, with_stack};
use rustc_hash::{FxHashMap, FxHashSet};

pub(crate) use antecedents::Antecedents;
pub(crate) use binders::{MOST_INSTANCES, all_bindings};
pub(crate) use env::{Binding, Env};
pub(crate) use names::Target;
pub use outline::children;

use self::calls::SharedKey;
use self::env::{Entries, EnvId, Nesting};
use self::outline::{DefOutline, Outline};
use self::routines::RoutineKey;
use crate::ir::{Bank, Kind, Node, NodeId, Program, RoutineId, Site, Slot, Update, Use};
use crate::machine::Machine;
use crate::meanings::Meanings;
use crate::natives::{Native, language};

/// Which copies of the variables `x` and `x'` stand for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Mode {
    unprimed: Option<Bank>,
    primed: Option<Bank>,
    /// The bank of the innermost ENABLED.
    enabling: Option<Bank>,
    /// In an argument that was passed into that ENABLED.
    is_passed_in: bool,
    /// In the initial predicate, where there is no level yet.
    is_initial: bool,
}

impl Mode {
    pub const CONSTANT: Self =
        Self { unprimed: None, primed: None, enabling: None, is_passed_in: false, is_initial: false };
    pub const STATE: Self = Self { unprimed: Some(Bank::CURRENT), ..Self::CONSTANT };
    pub const ACTION: Self = Self { primed: Some(Bank::NEXT), ..Self::STATE };
    /// For predicates on a state that was just produced.
    pub const NEW_STATE: Self = Self::ACTION.primed();
    pub const INITIAL: Self = Self { is_initial: true, ..Self::NEW_STATE };

    const fn primed(self) -> Self {
        Self { unprimed: self.primed, primed: None, ..self }
    }
}

/// Where the code being lowered will stand.
#[derive(Clone, Copy)]
pub(crate) struct Context<'s> {
    mode: Mode,
    routine: RoutineId,
    /// How many loops are around it.
    loops: u32,
    within: Option<&'s Use<'s>>,
}

impl Context<'_> {
    fn in_mode(self, mode: Mode) -> Self {
        Self { mode, ..self }
    }

    fn in_loop(self) -> Self {
        Self { loops: self.loops + 1, ..self }
    }
}

/// An expression with what its names stand for.
#[derive(Clone)]
pub(crate) struct Term<'s> {
    pub expr: ExprId,
    pub env: Env<'s>,
}

impl Term<'_> {
    /// An expression directly inside, which sees the same names.
    pub fn at(&self, expr: ExprId) -> Self {
        Self { expr, env: self.env.clone() }
    }
}

pub(crate) struct Lowerer<'s> {
    pub spec: &'s Spec,
    pub program: Program<'s>,
    /// Folds constants.
    pub machine: Machine<'s>,
    pub meanings: Meanings<'s>,
    /// Definitions that were evaluated before the search.
    pub evaluated: FxHashMap<DefId, Value>,
    /// A symmetry that is being verified, and for each constant whether it tells the members apart.
    symmetry: Option<(Symmetry, FxHashMap<Value, Option<bool>>)>,
    pub curiosity: reflection::Curiosity,
    /// While present, parameters that have values are read from these slots instead, so that the code serves any.
    generalised: Option<FxHashMap<ParamId, Slot>>,
    arena: &'s Bump,
    variables: FxHashMap<DeclId, u32>,
    /// By a variable's position, the domain that it starts with.
    domains: FxHashMap<u32, Value>,
    outlines: Vec<Option<Outline>>,
    def_outlines: Vec<DefOutline>,
    /// By the id of a deferred argument.
    argument_levels: FxHashMap<u32, Level>,

    /// By an INSTANCE's first replacement, where it is entered from, and under which ENABLED.
    instances: FxHashMap<(ExprId, EnvId, Option<Bank>), Env<'s>>,
    /// The id that an argument which is a variable has each time.
    variable_arguments: FxHashMap<(ExprId, EnvId), u32>,
    /// Whether an INSTANCE's replacements use no local names.
    closed_instances: FxHashMap<ExprId, bool>,
    shared: FxHashMap<(SharedKey, Mode, RoutineId), NodeId>,
    routines: FxHashMap<RoutineKey, RoutineId>,
    /// The definitions whose routines are being lowered, outermost first.
    open_routines: Vec<DefId>,
    /// How many routines and nodes there were before the present root.
    before_root: (usize, usize),
    /// Parameters that routines turned out to prime, which therefore cannot be passed as values.
    primed_params: FxHashSet<(DefId, usize)>,
    last_id: u32,
}

impl<'s> Lowerer<'s> {
    /// `variables` lists the spec's own, then those of instantiated modules.
    pub fn new(
        spec: &'s Spec,
        meanings: Meanings<'s>,
        variables: &[DeclId],
        machine: Machine<'s>,
        arena: &'s Bump,
    ) -> Self {
        Self {
            spec,
            program: Program::new(machine.layout.reserved_slots()),
            machine,
            meanings,
            evaluated: FxHashMap::default(),
            symmetry: None,
            curiosity: reflection::Curiosity::default(),
            generalised: None,
            arena,
            variables: variables.iter().copied().zip(0..).collect(),
            domains: FxHashMap::default(),
            outlines: vec![None; spec.exprs.len()],
            def_outlines: vec![DefOutline::default(); spec.defs.len()],
            argument_levels: FxHashMap::default(),
            instances: FxHashMap::default(),
            variable_arguments: FxHashMap::default(),
            closed_instances: FxHashMap::default(),
            shared: FxHashMap::default(),
            routines: FxHashMap::default(),
            open_routines: Vec::new(),
            before_root: (0, 0),
            primed_params: FxHashSet::default(),
            last_id: 0,
        }
    }

    /// Lowers an expression that stands on its own, as part of the definition with this name.
    pub fn lower_root(&mut self, term: &Term<'s>, name: Option<&'s str>, mode: Mode) -> NodeId {
        self.lower_with(name, mode, |this, at| this.lower(term.expr, &term.env, at))
    }

    /// Lowers an action so that it serves all its instances. Says which slots stand for which parameters.
    pub fn lower_generally(&mut self, term: &Term<'s>, name: Option<&'s str>) -> (NodeId, Vec<(ParamId, Slot)>) {
        // Code for a LET around the action must not pass between the two ways of lowering.
        self.forget_lowered();
        self.generalised = Some(FxHashMap::default());
        let node = self.lower_root(term, name, Mode::ACTION);
        self.forget_lowered();
        (node, self.generalised.take().into_iter().flatten().collect())
    }

    /// Lowers a use of a top-level definition that has no parameters.
    pub fn lower_constant(&mut self, def: DefId) -> NodeId {
        let (body, env) = (self.spec[def].body, Env::default());
        self.lower_with(None, Mode::CONSTANT, |this, at| {
            this.lower_call(def, &env, &[], body, &env, at)
                .unwrap_or_else(|error| this.add(Kind::Fail(error), body, at))
        })
    }

    fn lower_with(
        &mut self,
        name: Option<&'s str>,
        mode: Mode,
        lower: impl Fn(&mut Self, Context<'s>) -> NodeId,
    ) -> NodeId {
        let within = name.map(|name| &*self.arena.alloc(Use { name, site: None }));
        loop {
            self.before_root = (self.program.routines.len(), self.program.nodes.len());
            let primed_params = self.primed_params.len();
            let node = lower(self, Context { mode, routine: RoutineId::ROOT, loops: 0, within });
            if self.primed_params.len() == primed_params {
                return node;
            }
            self.forget_lowered();
        }
    }

    /// For when what was lowered so far would now be lowered differently.
    pub fn forget_lowered(&mut self) {
        self.shared.clear();
        self.routines.clear();
    }

    /// The conjunction of nodes that stand on their own, if there are any.
    pub fn conjunction(&mut self, nodes: Vec<NodeId>) -> Option<NodeId> {
        let site = self.program[*nodes.first()?].site;
        Some(self.program.add(Node { kind: Kind::And(nodes), site, routine: RoutineId::ROOT }))
    }

    fn lower(&mut self, expr: ExprId, env: &Env<'s>, at: Context<'s>) -> NodeId {
        with_stack(|| self.lower_kind(expr, env, at).unwrap_or_else(|error| self.add(Kind::Fail(error), expr, at)))
    }

    fn lower_all(&mut self, exprs: &[ExprId], env: &Env<'s>, at: Context<'s>) -> Vec<NodeId> {
        exprs.iter().map(|&expr| self.lower(expr, env, at)).collect()
    }

    /// An error here is one that evaluation would meet, if it ever came this way.
    fn lower_kind(&mut self, expr: ExprId, env: &Env<'s>, at: Context<'s>) -> Result<NodeId, Error> {
        let spec = self.spec;
        Ok(match &spec[expr].kind {
            ExprKind::Int(number) => {
                let number = self.machine.heap.int(*number);
                self.constant(number, expr, at)
            }
            ExprKind::String(text) => self.constant(self.string(text)?, expr, at),
            ExprKind::HugeInt(_) | ExprKind::Decimal(_) | ExprKind::Operator(_) | ExprKind::Proof => {
                return Err(Error::new("no-value", "this has no value that can be computed"));
            }
            ExprKind::Apply(symbol, args) => self.lower_application(*symbol, args, expr, env, at)?,
            ExprKind::Bounded(binder, bounds, body) => self.lower_binder(*binder, bounds, *body, expr, env, at),
            ExprKind::Unbounded(binder, ..) => return Err(binders::unbounded(*binder)),
            ExprKind::Record(fields) => self.lower_fields(&language::RECORD, fields, expr, env, at)?,
            ExprKind::RecordSet(fields) => self.lower_fields(&language::RECORD_SET, fields, expr, env, at)?,
            ExprKind::Field(record, field) => {
                let args = vec![self.lower(*record, env, at), self.constant(self.string(field)?, expr, at)];
                self.native(&language::INDEX, args, expr, at)
            }
            ExprKind::Except(base, updates) => {
                let base = self.lower(*base, env, at);
                let updates = updates.iter().map(|update| self.lower_update(update, env, at)).collect();
                self.add(Kind::Except(base, updates), expr, at)
            }
            ExprKind::Case { arms, other } => self.lower_case(arms, *other, expr, env, at),
            ExprKind::Let(defs, body) => {
                let scope = env::Scope::new(at, false);
                let inner = self.enter_let(defs, env, Some(&scope));
                let body = self.lower(*body, &inner, at);
                self.close_scope(&scope, body)
            }
            ExprKind::Instance { replacements, body } => {
                let inner = self.enter_instance(replacements, env, at.mode.enabling);
                self.lower(*body, &inner, at)
            }
        })
    }

    fn lower_fields(
        &mut self,
        native: &'static Native,
        fields: &[(String, ExprId)],
        expr: ExprId,
        env: &Env<'s>,
        at: Context<'s>,
    ) -> Result<NodeId, Error> {
        let mut named = Vec::new();
        for (name, value) in fields {
            named.push((self.string(name)?, self.lower(*value, env, at)));
        }
        let heap = &mut self.machine.heap;
        let names = heap.set(&mut named.iter().map(|field| field.0).collect())?;
        let order = heap.plain_elements(names).filter(|order| order.len() == fields.len());
        let order = order.ok_or_else(|| Error::new("repeated-field", "a field name occurs twice"))?;
        let positions: FxHashMap<_, _> = order.iter().zip(0_u32..).collect();
        named.sort_by_key(|field| positions[&field.0]);
        let args = [self.constant(names, expr, at)].into_iter().chain(named.iter().map(|field| field.1)).collect();
        Ok(self.native(native, args, expr, at))
    }

    fn lower_update(&mut self, update: &primed_resolve::Update, env: &Env<'s>, at: Context<'s>) -> Update {
        let path = self.lower_all(&update.path, env, at);
        let old = self.program.new_slot(at.routine);
        let inner = self.bind(env, at.routine, vec![(update.at, Binding::Local(old))]);
        Update { path, old, value: self.lower(update.value, &inner, at) }
    }

    fn lower_case(
        &mut self,
        arms: &[(ExprId, ExprId)],
        other: Option<ExprId>,
        expr: ExprId,
        env: &Env<'s>,
        at: Context<'s>,
    ) -> NodeId {
        let mut open_arms = Vec::new();
        let mut last = other;
        for &(guard, arm) in arms {
            let guard = self.lower(guard, env, at);
            match self.truth(guard) {
                Some(false) => {}
                Some(true) => {
                    last = Some(arm);
                    break;
                }
                None => open_arms.push((guard, self.lower(arm, env, at))),
            }
        }
        let last = match last {
            Some(arm) => self.lower(arm, env, at),
            None => self.add(
                Kind::Fail(Error::new("no-case", "no condition of this CASE holds, and it has no OTHER")),
                expr,
                at,
            ),
        };
        open_arms.into_iter().rfold(last, |rest, (guard, arm)| self.add(Kind::If(guard, arm, rest), expr, at))
    }

    fn add(&mut self, kind: Kind, expr: ExprId, at: Context<'s>) -> NodeId {
        self.program.add(Node { kind, site: self.site(expr, at), routine: at.routine })
    }

    fn site(&self, expr: ExprId, at: Context<'s>) -> Site<'s> {
        Site { span: self.spec[expr].span, within: at.within }
    }

    fn constant(&mut self, value: Value, expr: ExprId, at: Context<'s>) -> NodeId {
        self.add(Kind::Const(value), expr, at)
    }

    fn string(&self, text: &str) -> Result<Value, Error> {
        self.machine.heap.store().string(text)
    }

    fn new_id(&mut self) -> u32 {
        self.last_id += 1;
        self.last_id
    }

    fn nesting(&self, routine: RoutineId) -> Nesting {
        Nesting { depth: self.program[routine].depth, routine }
    }

    /// Adds parameters, which may refer to the frame of this routine.
    pub fn bind(&mut self, env: &Env<'s>, routine: RoutineId, params: Vec<(ParamId, Binding<'s>)>) -> Env<'s> {
        if params.is_empty() {
            return env.clone();
        }
        env.with(self.new_id(), self.nesting(routine), Entries::Params(params))
    }
}
