//! A compiled model: its initial states, its steps and its checks.
//!
//! A `builder` takes the `formulas` apart, splits Next into `actions`, lowers it all to `roots`, and compiles those in
//! `assemble`. The model is then shared, and each thread evaluates it through a `worker`.

mod actions;
mod assemble;
mod builder;
mod describe;
mod formulas;
mod identity;
pub mod inspect;
mod keepsake;
mod labelling;
mod landmarks;
mod orbits;
mod postconditions;
mod roots;
mod sightings;
mod temporal;
mod worker;

use std::io;
use std::sync::Arc;

use bumpalo::Bump;
use primed_resolve::{DefId, ExprId, Spec};
use primed_search::{ActionId, CheckId, Position, Temporal};
use primed_syntax::config::Config;
use primed_value::{Store, StoreOptions, Value};

use self::builder::Builder;
use self::identity::Identity;
pub use self::keepsake::Keepsake;
pub use self::orbits::SYMMETRY_FAILS;
use self::postconditions::Postcondition;
pub use self::postconditions::Unmet;
use self::sightings::Sightings;
pub use self::sightings::{Implication, Occasion};
use self::temporal::Atoms;
pub use self::worker::Worker;
use crate::compile::Next;
use crate::machine::{Act, Bit, Code, Digest, Layout, Machine, Needs, Runtime, Suspicion, Test};
use crate::{Error, Listener, Shortcuts};

// The random streams of what is evaluated outside the search.
const CONSTANTS: u64 = 1;
const ASSUMPTIONS: u64 = 2;
const POSTCONDITIONS: u64 = 3;

/// The memory that a model lives in: its values and its code.
pub struct Workspace {
    store: Store,
    arena: Bump,
}

impl Workspace {
    pub fn new(options: StoreOptions) -> io::Result<Self> {
        Ok(Self { store: Store::new(options)?, arena: Bump::new() })
    }

    /// The bytes that values take.
    pub fn bytes_used(&self) -> usize {
        self.store.bytes_used()
    }

    /// The bytes that there is room for.
    pub fn most_bytes(&self) -> usize {
        self.store.most_bytes()
    }
}

#[derive(Clone, Debug, Default)]
pub struct Options {
    pub shortcuts: Shortcuts,
    /// For operators that draw at random.
    pub seed: u64,
    /// Keeps the reductions that TLC keeps, even where they can hide a violation.
    pub as_tlc: bool,
}

/// What a trace says of a step.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ActionLabel {
    /// Missing for an action that is written out in `[][...]_v`.
    pub name: Option<String>,
    /// Each parameter's name and value.
    pub arguments: Vec<(String, Value)>,
    pub location: ExprId,
    pub span: primed_syntax::Span,
    /// The definition that it is named after.
    pub def: Option<DefId>,
}

/// What TLC calls a check: by a definition's name, or else by where it is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum CheckName {
    Name(String),
    At(ExprId),
}

/// An ASSUME that is false, or that fails to evaluate.
#[derive(Debug)]
pub struct Assumption {
    pub expr: ExprId,
    pub error: Option<Error>,
}

/// A conjunct of a CONSTRAINT.
struct Constraint<'s> {
    test: Test<'s>,
    /// The variables that decide it, if nothing else does.
    reads: Option<Bit>,
}

struct Digests<'s> {
    next: Digest<'s>,
    invariants: Digest<'s>,
    action_properties: Digest<'s>,
    atoms: Digest<'s>,
}

struct Alias<T> {
    record: T,
    /// The field names in their written order, if it is a record that is written out.
    fields: Vec<Value>,
}

/// A spec under one configuration, ready to be searched by any number of threads.
pub struct Model<'s> {
    // What a new machine starts with.
    runtime: Arc<Runtime<'s>>,
    layout: Layout,
    shortcuts: Shortcuts,
    root_frame: u32,
    needs: Needs,
    suspicion: Suspicion,
    /// The words that its memo tables may take.
    memo_budget: usize,
    /// The runtime's listener, for evaluation that must have no effects.
    muted: &'s dyn Listener,

    // The code.
    postconditions: Vec<Postcondition<Test<'s>>>,
    assumptions: Vec<(ExprId, Test<'s>)>,
    initial: Option<Act<'s>>,
    next: Option<Next<'s>>,
    constraints: Vec<Constraint<'s>>,
    action_constraints: Vec<Test<'s>>,
    invariants: Vec<(CheckId, Test<'s>)>,
    /// Those that read what the VIEW hides, and so are checked on every arrival.
    hidden_invariants: Vec<(CheckId, Test<'s>)>,
    initial_properties: Vec<(CheckId, Test<'s>)>,
    action_properties: Vec<(CheckId, Test<'s>)>,
    alias: Option<Alias<Code<'s>>>,
    identity: Identity<'s>,
    digests: Digests<'s>,

    // Temporal properties.
    temporal: Option<Temporal>,
    has_fairness: bool,
    /// Whether some fairness conditions are read off a state's successors.
    reads_successors: bool,
    conditions_by_action: Vec<Vec<usize>>,
    atoms: Atoms<Test<'s>>,

    // Effects.
    has_effects: bool,
    /// Whether the search may evaluate `Trace`.
    keeps_paths: bool,
    /// Whether anything may.
    tells_paths: bool,
    is_repeatable: bool,

    // What it can tell about itself.
    /// Of the spec's variables, then those of instantiated modules.
    names: &'s [&'s str],
    initial_label: Option<ActionLabel>,
    labels: Vec<ActionLabel>,
    check_names: Vec<CheckName>,
    /// See [`Model::hidden_influences`].
    hidden: Vec<&'s str>,
    /// The name and hash of each, by which a keepsake knows its model.
    constants: Vec<(String, u64)>,
    sightings: Sightings<'s>,
}

impl<'s> Model<'s> {
    /// Evaluates the spec's constants on the way, so the listener may hear from it.
    pub fn compile(
        workspace: &'s Workspace,
        spec: &'s Spec,
        config: &Config,
        options: &Options,
        listener: &'s dyn Listener,
    ) -> Result<Self, Error> {
        Builder::new(workspace, spec, config, options, listener)?.build(config, options)
    }

    fn machine(&self) -> Machine<'s> {
        let mut machine = Machine::new(self.runtime.clone(), self.layout, self.shortcuts);
        machine.reserve(self.root_frame, &self.needs);
        machine.suspicion = self.suspicion;
        machine.memo_budget = machine.memo_budget.min(self.memo_budget);
        machine
    }

    /// For each worker that is made from now on.
    pub fn limit_caches(&mut self, bytes: usize) {
        self.memo_budget = bytes / size_of::<Value>();
    }

    /// The first assumption that does not hold.
    pub fn check_assumptions(&self) -> Result<(), Assumption> {
        let mut machine = std::cell::LazyCell::new(|| {
            let mut machine = self.machine();
            machine.situation.move_to(0, ASSUMPTIONS);
            machine
        });
        self.assumptions.iter().try_for_each(|&(expr, test)| match test.holds(&mut machine) {
            Ok(true) => Ok(()),
            Ok(false) => Err(Assumption { expr, error: None }),
            Err(_) => Err(Assumption { expr, error: Some(machine.take_error()) }),
        })
    }

    /// In the order of a state's words.
    pub fn variables(&self) -> &'s [&'s str] {
        &self.names[..self.layout.variables]
    }

    /// The variables that the VIEW hides, although they can affect what is checked.
    pub fn hidden_influences(&self) -> &[&'s str] {
        &self.hidden
    }

    pub fn has_fairness(&self) -> bool {
        self.has_fairness
    }

    /// Of the first conjunct of the initial predicate.
    pub fn initial_label(&self) -> Option<&ActionLabel> {
        self.initial_label.as_ref()
    }

    pub fn actions(&self) -> &[ActionLabel] {
        &self.labels
    }

    pub fn action(&self, action: ActionId) -> &ActionLabel {
        &self.labels[action.0 as usize]
    }

    pub fn invariants(&self) -> impl Iterator<Item = CheckId> {
        self.invariants.iter().map(|invariant| invariant.0)
    }

    pub fn check_name(&self, check: CheckId) -> &CheckName {
        &self.check_names[check.0 as usize]
    }
}

impl<'s> primed_search::Model for Model<'s> {
    type Word = Value;
    type Error = Error;
    type Worker<'m>
        = Worker<'m, 's>
    where
        Self: 'm;

    fn width(&self) -> usize {
        self.layout.variables
    }

    fn action_count(&self) -> usize {
        self.labels.len()
    }

    fn worker(&self) -> Worker<'_, 's> {
        Worker::new(self)
    }

    fn has_effects(&self) -> bool {
        self.has_effects
    }

    fn checks_seen_states(&self) -> bool {
        !self.hidden_invariants.is_empty()
    }

    fn checks_steps(&self) -> bool {
        !self.action_properties.is_empty()
    }

    fn temporal(&self) -> Option<&Temporal> {
        self.temporal.as_ref()
    }

    fn observe(&self, position: &Position) {
        self.runtime.effects().position = *position;
    }

    fn has_exited(&self) -> bool {
        self.has_effects && self.runtime.effects().has_exited
    }

    fn set_concurrent(&self, is_concurrent: bool) {
        self.runtime.store.set_concurrent(is_concurrent);
    }

    fn needs_order(&self, error: &Error) -> bool {
        error.diagnostic.code == primed_value::Error::NEEDS_ORDER
    }
}
