//! Says what a behaviour that goes on for ever fails to do.

use primed_resolve::{Binder, Builtin, ExprId, ExprKind, Level};
use primed_search::{ActionId, CheckId, Step};
use primed_syntax::Span;
use primed_value::{Value, with_stack};

use super::{Inspector, Reason, moves};
use crate::Model;
use crate::ir::Bank;
use crate::lower::{Mode, Term};

/// A longer behaviour is not gone through again.
const MOST_STATES: usize = 2000;
const MOST_CHOICES: usize = 64;

/// The part of a temporal property that a behaviour violates.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Breach {
    /// The state predicate that should have held.
    pub span: Span,
    pub kind: BreachKind,
    /// The values of the quantifiers around it.
    pub choices: Vec<(String, Value)>,
}

/// States are counted from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BreachKind {
    /// Of `<>P`.
    Never,
    /// Of `[]<>P`.
    NeverInLoop,
    /// Of `<>[]P`, which is false in this state of the loop.
    Relapses(usize),
    /// Of `premise ~> P`, whose premise holds in this state.
    Unanswered { premise: Span, state: usize },
}

/// An action that could change a state of a loop, but that no step of the loop takes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Neglected {
    pub action: ActionId,
    /// The states that it is possible in, counted from the start of the behaviour.
    pub possible_in: Vec<usize>,
}

/// The behaviour that repeats the steps from `start` on.
#[derive(Clone, Copy)]
struct Lasso<'a> {
    steps: &'a [Step<Value>],
    start: usize,
}

impl<'s> Inspector<'s> {
    /// Of the behaviour that repeats the steps from `start` on. Only the usual forms of property are taken apart.
    pub fn breach(&mut self, check: CheckId, steps: &[Step<Value>], start: usize) -> Option<Breach> {
        let conjuncts: Vec<_> = self.builder.subjects.checks.iter().filter(|it| it.0 == check).cloned().collect();
        let mut conjuncts = conjuncts.iter().filter(|_| steps.len() <= MOST_STATES);
        conjuncts.find_map(|(_, term)| self.breach_of(term, Lasso { steps, start }, &self.start(term)))
    }

    fn breach_of(&mut self, term: &Term<'s>, lasso: Lasso<'_>, so_far: &Reason) -> Option<Breach> {
        let (term, Lasso { steps, start }) = (self.unfolded(term.clone()), lasso);
        if let ExprKind::Bounded(Binder::Forall, ..) = self.builder.spec[term.expr].kind {
            let branches = self.choices(&term, so_far, MOST_CHOICES)?;
            return branches.iter().find_map(|(body, so_far)| with_stack(|| self.breach_of(body, lasso, so_far)));
        }
        let (goal, kind) = match self.builder.lowerer.as_builtin(&term)? {
            (Builtin::And, args) => {
                return args.iter().find_map(|&arg| with_stack(|| self.breach_of(&term.at(arg), lasso, so_far)));
            }
            (Builtin::LeadsTo, &[premise, goal]) => {
                let (asked, answered) = (self.truths(&term.at(premise), steps)?, self.truths(&term.at(goal), steps)?);
                let is_unanswered = |state: usize| !answered[state.min(start)..].contains(&true);
                let state = (0..steps.len()).find(|&state| asked[state] && is_unanswered(state))?;
                (goal, BreachKind::Unanswered { premise: self.builder.spec[premise].span, state })
            }
            (Builtin::Always, &[body]) => {
                let goal = self.operand(term.at(body), Builtin::Eventually)?;
                (!self.truths(&goal, steps)?[start..].contains(&true))
                    .then_some((goal.expr, BreachKind::NeverInLoop))?
            }
            (Builtin::Eventually, &[body]) => self.unreached(term.at(body), lasso)?,
            _ => return None,
        };
        Some(Breach { span: self.builder.spec[goal].span, kind, choices: so_far.choices.clone() })
    }

    /// Of `<>body`.
    fn unreached(&mut self, body: Term<'s>, Lasso { steps, start }: Lasso<'_>) -> Option<(ExprId, BreachKind)> {
        let Some(goal) = self.operand(body.clone(), Builtin::Always) else {
            return (!self.truths(&body, steps)?.contains(&true)).then_some((body.expr, BreachKind::Never));
        };
        let state = self.truths(&goal, steps)?[start..].iter().position(|holds| !holds)?;
        Some((goal.expr, BreachKind::Relapses(start + state)))
    }

    fn unfolded(&mut self, term: Term<'s>) -> Term<'s> {
        let chain = std::iter::successors(Some(term.clone()), |term| self.builder.lowerer.unfold(term));
        chain.last().unwrap_or(term)
    }

    fn operand(&mut self, term: Term<'s>, operator: Builtin) -> Option<Term<'s>> {
        let term = self.unfolded(term);
        self.builder.lowerer.as_builtin(&term).filter(|found| found.0 == operator).map(|found| term.at(found.1[0]))
    }

    /// Of a state predicate, in each state.
    fn truths(&mut self, term: &Term<'s>, steps: &[Step<Value>]) -> Option<Vec<bool>> {
        if self.level(term) > Level::State {
            return None;
        }
        self.spend()?;
        let node = self.builder.lowerer.lower_root(term, None, Mode::STATE);
        let test = self.builder.prepare(|compiler| compiler.test(node));
        let machine = &mut self.builder.lowerer.machine;
        let holds = |(step, level): (&Step<Value>, u32)| {
            machine.load(Bank::CURRENT, &step.state);
            machine.situation.move_to(level, 0);
            test.holds(machine).ok()
        };
        let truths = steps.iter().zip(1..).map(holds).collect();
        self.move_to(self.moment.clone());
        truths
    }

    /// Of the loop that repeats the steps from `start` on. Also gives the actions that its steps can be taken for.
    pub fn neglected(
        &mut self,
        model: &Model<'s>,
        steps: &[Step<Value>],
        start: usize,
    ) -> Option<(Vec<Neglected>, Vec<ActionId>)> {
        if steps.len() - start > MOST_STATES {
            return None;
        }
        let (mut worker, mut taken) = (self.worker(model), Vec::new());
        let mut possible = std::collections::BTreeMap::<ActionId, Vec<usize>>::new();
        for (index, step) in steps.iter().enumerate().skip(start) {
            let next = &steps.get(index + 1).unwrap_or(&steps[start]).state;
            let all = moves(&mut worker, Some(&step.state), index as u32 + 1, usize::MAX).ok()?;
            // A VIEW or a symmetry may close the loop with a state that only looks the same.
            if *next != step.state && !all.iter().any(|it| it.state == *next) {
                return None;
            }
            for change in all.into_iter().filter(|it| it.state != step.state) {
                let states = possible.entry(change.action?).or_default();
                states.extend((states.last() != Some(&index)).then_some(index));
                taken.extend(change.action.filter(|_| change.state == *next));
            }
        }
        taken.sort();
        taken.dedup();
        let neglected = possible.into_iter().filter(|it| taken.binary_search(&it.0).is_err());
        Some((neglected.map(|(action, possible_in)| Neglected { action, possible_in }).collect(), taken))
    }
}
