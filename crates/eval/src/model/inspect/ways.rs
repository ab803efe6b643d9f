//! Tells which named actions a step goes through, where Next is not split as far as those.
//!
//! The way down to them is compiled once, with a slot for each bound name, and then followed for each step.

use std::rc::Rc;

use primed_resolve::{Binder, Bound, Builtin, DefId, ExprId, ExprKind, Level, ParamId, Symbol};
use primed_search::ActionId;
use primed_value::{Value, symbolic, with_stack};
use rustc_hash::FxHashMap;

use super::reasons::find_choice;
use super::{Inspector, Subject};
use crate::ir::Slot;
use crate::lower::{Binding, Mode, Term};
use crate::machine::{Code, Machine};

/// From an action to the uses of a definition, or to those of any. `None` if there is no way.
pub(super) type Ways<'s> = FxHashMap<(ActionId, Option<DefId>), Option<Rc<Way<'s>>>>;

pub(super) enum Way<'s> {
    Use { def: DefId, arguments: Vec<Code<'s>>, holds: Code<'s> },
    Any(Vec<Way<'s>>),
    If(Code<'s>, Box<[Option<Way<'s>>; 2]>),
    Choice { bounds: &'s [Bound], sets: Vec<Code<'s>>, slots: Vec<(ParamId, Slot)>, body: Box<Way<'s>> },
}

/// A use of a definition, with the values of its arguments.
pub type Use = (DefId, Vec<Value>);

impl<'s> Inspector<'s> {
    /// Whether the present step satisfies the action by a use of `def` with arguments that are wanted.
    pub fn goes_through(&mut self, action: ActionId, def: DefId, mut is_wanted: impl FnMut(&[Value]) -> bool) -> bool {
        let way = self.way_from(action, Some(def));
        way.is_some_and(|way| way.follow(&mut self.builder.lowerer.machine, &mut is_wanted).is_some())
    }

    /// The innermost definition that the present step goes through, if the action only chooses among others: `Grant(m)`
    /// for a step of `\E m \in network : Grant(m) \/ Refuse(m)`.
    pub fn inner_action(&mut self, action: ActionId) -> Option<Use> {
        self.only_chooses(self.term(Subject::Action(action)).expr).then_some(())?;
        self.way_from(action, None)?.follow(&mut self.builder.lowerer.machine, &mut |_| true)
    }

    fn way_from(&mut self, action: ActionId, goal: Option<DefId>) -> Option<Rc<Way<'s>>> {
        if !self.ways.contains_key(&(action, goal)) {
            let way = self.way(&self.term(Subject::Action(action)), goal);
            self.ways.insert((action, goal), way.map(Rc::new));
        }
        self.ways[&(action, goal)].clone()
    }

    fn way(&mut self, term: &Term<'s>, goal: Option<DefId>) -> Option<Way<'s>> {
        let may_lead = match goal {
            Some(def) => self.may_reach(term, def),
            None => self.level(term) == Level::Action,
        };
        may_lead.then(|| with_stack(|| self.way_inside(term, goal)))?
    }

    fn way_inside(&mut self, term: &Term<'s>, goal: Option<DefId>) -> Option<Way<'s>> {
        let spec = self.builder.spec;
        match (&spec[term.expr].kind, self.builder.lowerer.as_builtin(term)) {
            (ExprKind::Apply(Symbol::Def(def), args), _) if goal.is_none_or(|goal| goal == *def) => {
                let arguments = args.iter().map(|&arg| self.code(&term.at(arg))).collect();
                let used = Way::Use { def: *def, arguments, holds: self.code(term) };
                let body =
                    self.builder.lowerer.unfold(term).filter(|body| goal.is_none() && self.only_chooses(body.expr));
                Some(Way::Any(body.and_then(|body| self.way(&body, goal)).into_iter().chain([used]).collect()))
            }
            (_, Some((Builtin::Or, args))) => self.any(term, args, goal),
            (_, Some((Builtin::And, args))) => {
                // Of several actions that make a step together, none is its name.
                let actions = args.iter().filter(|&&arg| self.level(&term.at(arg)) == Level::Action).count();
                let way = (goal.is_some() || actions == 1).then(|| self.any(term, args, goal))?;
                self.branch(term, way, None)
            }
            (_, Some((Builtin::If, &[condition, then, otherwise]))) => {
                self.arms(term, &[(condition, then)], Some(otherwise), goal)
            }
            (ExprKind::Case { arms, other }, _) => self.arms(term, arms, *other, goal),
            (ExprKind::Bounded(Binder::Exists, bounds, body), _) => self.choice(term, bounds, *body, goal),
            (ExprKind::Bounded(Binder::Forall, bounds, body), _) if goal.is_some() => {
                let way = self.choice(term, bounds, *body, goal);
                self.branch(term, way, None)
            }
            _ => {
                let inner = self.builder.lowerer.unfold(term)?;
                self.way(&inner, goal)
            }
        }
    }

    /// Whether an action is no more than a choice among others.
    pub(super) fn only_chooses(&self, action: ExprId) -> bool {
        match self.builder.spec[action].kind {
            ExprKind::Apply(Symbol::Def(_) | Symbol::Builtin(Builtin::Or), _)
            | ExprKind::Bounded(Binder::Exists, ..) => true,
            ExprKind::Let(_, body) => with_stack(|| self.only_chooses(body)),
            _ => false,
        }
    }

    fn any(&mut self, term: &Term<'s>, parts: &[ExprId], goal: Option<DefId>) -> Option<Way<'s>> {
        let ways: Vec<_> = parts.iter().filter_map(|&part| self.way(&term.at(part), goal)).collect();
        (!ways.is_empty()).then_some(Way::Any(ways))
    }

    fn arms(
        &mut self,
        term: &Term<'s>,
        arms: &[(ExprId, ExprId)],
        other: Option<ExprId>,
        goal: Option<DefId>,
    ) -> Option<Way<'s>> {
        let last = other.and_then(|other| self.way(&term.at(other), goal));
        arms.iter().rfold(last, |rest, &(guard, arm)| {
            let arm = self.way(&term.at(arm), goal);
            self.branch(&term.at(guard), arm, rest)
        })
    }

    fn branch(&mut self, condition: &Term<'s>, then: Option<Way<'s>>, other: Option<Way<'s>>) -> Option<Way<'s>> {
        (then.is_some() || other.is_some()).then(|| Way::If(self.code(condition), Box::new([then, other])))
    }

    fn choice(&mut self, term: &Term<'s>, bounds: &'s [Bound], body: ExprId, goal: Option<DefId>) -> Option<Way<'s>> {
        let (env, slots) = self.with_slots(term, bounds);
        let body = Box::new(self.way(&Term { expr: body, env }, goal)?);
        let sets = bounds.iter().map(|bound| self.code(&term.at(bound.set))).collect();
        Some(Way::Choice { bounds, sets, slots, body })
    }

    fn code(&mut self, term: &Term<'s>) -> Code<'s> {
        let node = self.builder.lowerer.lower_root(term, None, Mode::ACTION);
        self.builder.prepare(|compiler| compiler.value(node))
    }

    /// An action may also be passed in as an argument.
    fn may_reach(&mut self, term: &Term<'s>, def: DefId) -> bool {
        let is_action = |this: &mut Self, symbol| match symbol {
            Symbol::Param(param) => match term.env.param(param) {
                Some(Binding::Name(expr, env, _)) => this.builder.lowerer.level(*expr, env) == Level::Action,
                binding => matches!(binding, Some(Binding::Operator(..))),
            },
            _ => false,
        };
        self.uses(term.expr, def) || self.builder.lowerer.mentions(term.expr).into_iter().any(|it| is_action(self, it))
    }
}

impl<'s> Way<'s> {
    /// The first use that holds and is wanted. What cannot be evaluated leads nowhere.
    fn follow(&self, machine: &mut Machine<'s>, is_wanted: &mut dyn FnMut(&[Value]) -> bool) -> Option<Use> {
        with_stack(|| match self {
            Self::Use { def, arguments, holds } => {
                let listed = |code| run(code, machine).map(|value| symbolic::settle(machine, value).unwrap_or(value));
                let values = arguments.iter().map(listed).collect::<Option<Vec<_>>>()?;
                (is_wanted(&values) && run(holds, machine)? == Value::TRUE).then_some((*def, values))
            }
            Self::Any(ways) => ways.iter().find_map(|way| way.follow(machine, is_wanted)),
            Self::If(condition, arms) => {
                arms[usize::from(run(condition, machine)? != Value::TRUE)].as_ref()?.follow(machine, is_wanted)
            }
            Self::Choice { bounds, sets, slots, body } => {
                let elements = |set| run(set, machine).and_then(|set| symbolic::elements(machine, set).ok());
                let (sets, mut found) = (sets.iter().map(elements).collect::<Option<Vec<_>>>()?, None);
                find_choice(machine, bounds, &sets, slots, &mut |machine| {
                    found = body.follow(machine, is_wanted);
                    Some(found.is_some())
                });
                found
            }
        })
    }
}

fn run<'s>(code: &Code<'s>, machine: &mut Machine<'s>) -> Option<Value> {
    code.run(machine).map_err(|_| machine.take_error()).ok()
}
