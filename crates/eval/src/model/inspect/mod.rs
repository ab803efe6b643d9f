//! Evaluates any part of a spec on demand, in a given state or step, and says why it is false.
//!
//! An [`Inspector`] is the builder of a model, kept alive: it has the constants' values already, and lowers, compiles
//! and runs each question with the model's own evaluator. The explanations only choose which questions to ask.

mod guards;
mod instances;
mod loops;
mod misfit;
mod muted;
mod reasons;
mod ways;

use std::ops::ControlFlow;
use std::sync::Arc;

use primed_resolve::{DefId, ExprId, Level, Spec, Symbol};
use primed_search::{ActionId, CheckId, Sink, Successor, Worker as _};
use primed_syntax::Span;
use primed_syntax::config::Config;
use primed_value::{Heap, Value, symbolic};

pub use self::loops::{Breach, BreachKind, Neglected};
pub use self::misfit::{Access, Expected, Misfit};
pub use self::muted::Muted;
pub use self::reasons::Reason;
use super::actions::Action;
use super::builder::Builder;
use super::{Model, Options, Worker, Workspace};
use crate::ir::{Bank, NodeId};
use crate::lower::{Env, Mode, Term};
use crate::natives::text_of;
use crate::{Error, Listener, Shortcuts};

/// One explanation looks at no more than this many expressions, and is less exact from there on.
const MOST_QUESTIONS: u32 = 1000;
/// A large expression counts as one more for each so many nodes.
const NODES_PER_QUESTION: usize = 1000;
/// A larger set is not listed just to be shown.
const LARGEST_LISTED: u64 = 1000;

/// The formulas that a model was compiled from.
#[derive(Default)]
pub(super) struct Subjects<'s> {
    /// A temporal property is here once for each conjunct.
    pub checks: Vec<(CheckId, Term<'s>)>,
    pub actions: Vec<Action<'s>>,
    pub next: Option<ExprId>,
    pub subscript: Option<ExprId>,
}

/// What a question is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    /// An invariant, or a property of initial states or of steps.
    Check(CheckId),
    Action(ActionId),
    /// An expression at the top of a module, such as a definition's body.
    Expression(ExprId),
}

/// Where expressions are evaluated. The default has only the constants.
#[derive(Clone, Debug, Default)]
pub struct Moment {
    pub state: Option<Vec<Value>>,
    pub next: Option<Vec<Value>>,
    /// Of the state in its behaviour, from 1.
    pub level: u32,
}

/// A step that is possible, or an initial state.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Move {
    pub action: Option<ActionId>,
    pub state: Vec<Value>,
    /// Whether the constraints allow it.
    pub is_admitted: bool,
}

pub struct Inspector<'s> {
    builder: Builder<'s>,
    moment: Moment,
    mode: Mode,
    questions_left: u32,
    ways: ways::Ways<'s>,
}

impl<'s> Inspector<'s> {
    /// [`Model::compile`], with an inspector of that model.
    pub fn compile(
        workspace: &'s Workspace,
        spec: &'s Spec,
        config: &Config,
        options: &Options,
        listener: &'s dyn Listener,
    ) -> Result<(Model<'s>, Self), Error> {
        let mut builder = Builder::new(workspace, spec, config, options, listener)?;
        let model = builder.build(config, options)?;
        // Code that runs once does not repay specialising.
        builder.lowerer.machine.shortcuts = Shortcuts { memoise: options.shortcuts.memoise, ..Shortcuts::NONE };
        builder.lowerer.forget_lowered();
        let inspector = Self {
            builder,
            moment: Moment::default(),
            mode: Mode::CONSTANT,
            questions_left: MOST_QUESTIONS,
            ways: Default::default(),
        };
        Ok((model, inspector))
    }

    /// From now on, effects go to this listener, and to a copy of the model's registers.
    pub fn report_to(&mut self, model: &Model<'s>, listener: &'s dyn Listener) {
        self.builder.lowerer.machine.runtime = Arc::new(model.runtime.fork(listener));
    }

    /// From now on, nothing that is evaluated has an effect outside the inspector.
    pub fn mute(&mut self, model: &Model<'s>) {
        self.report_to(model, self.builder.arena.alloc(Muted(model.runtime.listener)));
    }

    /// Begins an explanation, or any other series of questions.
    pub fn stand_at(&mut self, moment: Moment) {
        self.questions_left = MOST_QUESTIONS;
        self.move_to(moment);
    }

    fn move_to(&mut self, moment: Moment) {
        let machine = &mut self.builder.lowerer.machine;
        self.mode = Mode::CONSTANT;
        for (bank, state, mode) in
            [(Bank::CURRENT, &moment.state, Mode::STATE), (Bank::NEXT, &moment.next, Mode::ACTION)]
        {
            let Some(state) = state else { break };
            machine.load(bank, state);
            self.mode = mode;
        }
        machine.situation.move_to(moment.level, 0);
        self.moment = moment;
    }

    pub fn value(&mut self, subject: Subject) -> Result<Value, Error> {
        let term = self.term(subject);
        let node = self.builder.lowerer.lower_root(&term, None, self.mode);
        self.builder.run(node)
    }

    /// The first `most` steps from the present state, or initial states if there is none.
    pub fn moves(&mut self, model: &Model<'s>, most: usize) -> Result<Vec<Move>, Error> {
        self.moves_by(&mut self.worker(model), most)
    }

    /// Likewise, for a series of states: a [worker](Self::worker) takes longer to make than a step does.
    pub fn moves_by(&self, worker: &mut Worker<'_, 's>, most: usize) -> Result<Vec<Move>, Error> {
        moves(worker, self.moment.state.as_deref(), self.moment.level, most)
    }

    /// The first invariant that the present state violates.
    pub fn violated(&mut self, model: &Model<'s>) -> Result<Option<CheckId>, Error> {
        let Some(state) = &self.moment.state else { return Ok(None) };
        let mut worker = self.worker(model);
        worker.stand_at(self.moment.level, 0);
        worker.check_state(state)
    }

    /// A value as TLC writes it, on one line.
    pub fn text(&mut self, value: Value) -> String {
        text_of(&mut self.builder.lowerer.machine, value)
    }

    /// Likewise, but cut short if it is long.
    pub fn brief(&mut self, value: Value) -> String {
        let machine = &mut self.builder.lowerer.machine;
        let is_small = symbolic::size_bound(&machine.heap, value).is_some_and(|size| size <= LARGEST_LISTED);
        let is_listed = is_small && machine.heap.prints_explicitly(value);
        let listed = if is_listed { symbolic::settle(machine, value).unwrap_or(value) } else { value };
        machine.heap.brief(listed)
    }

    pub fn heap(&self) -> &Heap<'s> {
        &self.builder.lowerer.machine.heap
    }

    /// Where `Next` and `v` are written in `[][Next]_v`.
    pub fn next_and_subscript(&self) -> (Option<Span>, Option<Span>) {
        let (Subjects { next, subscript, .. }, spec) = (&self.builder.subjects, self.builder.spec);
        (next.map(|expr| spec[expr].span), subscript.map(|expr| spec[expr].span))
    }

    /// Whether an expression uses a definition, directly or through others.
    pub fn uses(&self, expr: ExprId, def: DefId) -> bool {
        let (mut seen, mut pending) = (rustc_hash::FxHashSet::default(), vec![expr]);
        while let Some(expr) = pending.pop() {
            for symbol in self.builder.lowerer.mentions(expr) {
                if let Symbol::Def(used) = symbol
                    && seen.insert(used)
                {
                    pending.push(self.builder.spec[used].body);
                }
            }
        }
        seen.contains(&def)
    }

    /// Its effects go where the inspector's go now.
    pub fn worker<'m>(&self, model: &'m Model<'s>) -> Worker<'m, 's> {
        let mut worker = Worker::new(model);
        worker.machine.runtime = self.builder.lowerer.machine.runtime.clone();
        worker
    }

    fn term(&self, subject: Subject) -> Term<'s> {
        let subjects = &self.builder.subjects;
        match subject {
            Subject::Check(check) => {
                subjects.checks.iter().find(|it| it.0 == check).expect("the check is this model's").1.clone()
            }
            Subject::Action(action) => subjects.actions[action.0 as usize].term.clone(),
            Subject::Expression(expr) => Term { expr, env: Env::default() },
        }
    }

    /// Counts a question, if one may still be asked.
    fn spend(&mut self) -> Option<()> {
        self.questions_left = self.questions_left.checked_sub(1)?;
        Some(())
    }

    /// An explanation does without what cannot be evaluated.
    fn ask(&mut self, term: &Term<'s>) -> Option<Value> {
        self.spend()?;
        let node = self.lower(term);
        self.builder.run(node).ok()
    }

    fn lower(&mut self, term: &Term<'s>) -> NodeId {
        let before = self.builder.lowerer.program.nodes.len();
        let node = self.builder.lowerer.lower_root(term, None, self.mode);
        let extra = (self.builder.lowerer.program.nodes.len() - before) / NODES_PER_QUESTION;
        self.questions_left = self.questions_left.saturating_sub(extra as u32);
        node
    }

    fn truth(&mut self, term: &Term<'s>) -> Option<bool> {
        let value = self.ask(term)?;
        self.heap().expect_bool(value).ok()
    }

    fn level(&mut self, term: &Term<'s>) -> Level {
        self.builder.lowerer.level(term.expr, &term.env)
    }

    fn name(&self, def: DefId) -> String {
        self.builder.spec[def].name.clone()
    }
}

fn moves(worker: &mut Worker<'_, '_>, from: Option<&[Value]>, level: u32, most: usize) -> Result<Vec<Move>, Error> {
    let mut sink = Moves { found: indexmap::IndexMap::default(), most };
    worker.stand_at(level, 0);
    match from {
        Some(state) => worker.successors(state, &mut sink)?,
        None => worker.initial_states(&mut sink)?,
    }
    let found = sink.found.into_iter();
    Ok(found.map(|((action, state), is_admitted)| Move { action: from.map(|_| action), state, is_admitted }).collect())
}

struct Moves {
    found: indexmap::IndexMap<(ActionId, Vec<Value>), bool, rustc_hash::FxBuildHasher>,
    most: usize,
}

impl Sink<Value> for Moves {
    fn accept(&mut self, successor: Successor<'_, Value>) -> ControlFlow<()> {
        self.found.insert((successor.action, successor.state.to_vec()), successor.is_admitted);
        if self.found.len() < self.most { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    }

    fn repeat(&mut self, _count: u64) {}
}
