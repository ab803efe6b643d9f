//! Finds the guard that keeps an action from running.

use indexmap::IndexMap;
use primed_resolve::{Binder, Builtin, DefId, ExprKind, Level, Symbol};
use primed_search::ActionId;
use primed_value::with_stack;

use super::{Inspector, Reason, Subject};
use crate::compile::Target;
use crate::ir::{Bank, NodeId, Step};
use crate::lower::{Mode, Term};
use crate::machine::Halt;

/// Of an `\E`, this many choices are explained.
const MOST_CHOICES: usize = 6;
const STEP: Step = Step { from: Bank::CURRENT, to: Bank::NEXT };

impl<'s> Inspector<'s> {
    /// The first false guard on each way through an action. The caller knows that it cannot run in the present state.
    ///
    /// `None` once this series of questions has cost too much.
    pub fn why_disabled(&mut self, action: ActionId) -> Option<Vec<Reason>> {
        let term = self.term(Subject::Action(action));
        let reasons = self.in_state(|this| this.blockers(&term, &[], Reason::default()));
        self.spend().map(|()| reasons)
    }

    /// Of the definitions that an action chooses among, those that cannot run, each with what blocks its first use.
    pub fn blocked_uses(&mut self, action: ActionId) -> Vec<(DefId, Vec<Reason>)> {
        let (term, mut uses) = (self.term(Subject::Action(action)), IndexMap::new());
        if self.only_chooses(term.expr) {
            self.in_state(|this| this.try_uses(&term, None, Reason::default(), &mut uses));
        }
        uses.into_iter().filter_map(|(def, reasons)| Some((def, reasons?))).collect()
    }

    /// `def` is the last that was entered. In `uses`, one that can run has no reasons.
    fn try_uses(
        &mut self,
        term: &Term<'s>,
        mut def: Option<DefId>,
        so_far: Reason,
        uses: &mut IndexMap<DefId, Option<Vec<Reason>>>,
    ) -> Option<()> {
        self.spend().filter(|()| self.level(term) == Level::Action)?;
        if !self.only_chooses(term.expr) {
            let def = def?;
            if self.extend(&mut Vec::new(), term)? {
                uses.insert(def, None);
            } else {
                uses.entry(def).or_insert_with(|| Some(self.blockers(term, &[], so_far)));
            }
            return Some(());
        }
        let ways = match &self.builder.spec[term.expr].kind {
            ExprKind::Apply(Symbol::Builtin(Builtin::Or), args) => {
                // One disjunct does not speak for the definition around it.
                def = None;
                args.iter().map(|&arg| (term.at(arg), so_far.clone())).collect()
            }
            ExprKind::Bounded(..) => self.choices(term, &so_far, MOST_CHOICES)?,
            kind => {
                if let ExprKind::Apply(Symbol::Def(used), _) = kind {
                    def = Some(*used);
                }
                vec![(self.enter(term, &so_far)?.0, so_far)]
            }
        };
        for (way, so_far) in ways {
            with_stack(|| self.try_uses(&way, def, so_far, uses));
        }
        Some(())
    }

    /// Asks about a step from the present state that is still to be chosen.
    pub(super) fn in_state<T>(&mut self, ask: impl FnOnce(&mut Self) -> T) -> T {
        self.mode = Mode::ACTION;
        self.builder.lowerer.machine.begin(STEP);
        let answer = ask(self);
        self.move_to(self.moment.clone());
        answer
    }

    /// There is a way through the conjuncts `before`, but none that goes on through the term.
    pub(super) fn blockers(&mut self, term: &Term<'s>, before: &[NodeId], so_far: Reason) -> Vec<Reason> {
        if self.level(term) < Level::Action {
            return self.why(term, so_far);
        }
        with_stack(|| self.blockers_inside(term, before, &so_far)).unwrap_or_else(|| {
            self.passes(before);
            vec![self.leaf(term, so_far)]
        })
    }

    fn blockers_inside(&mut self, term: &Term<'s>, before: &[NodeId], so_far: &Reason) -> Option<Vec<Reason>> {
        self.spend()?;
        let kind = &self.builder.spec[term.expr].kind;
        let builtin = self.builder.lowerer.as_builtin(term);
        if matches!(kind, ExprKind::Case { .. } | ExprKind::Bounded(..)) || matches!(builtin, Some((Builtin::If, _))) {
            // A condition or a set may read what has been assigned.
            self.passes(before)?;
        }
        let branches = match (kind, builtin) {
            (_, Some((Builtin::And, args))) => {
                let mut before = before.to_vec();
                for conjunct in args.iter().map(|&arg| term.at(arg)) {
                    if !self.extend(&mut before, &conjunct)? {
                        return Some(self.blockers(&conjunct, &before, so_far.clone()));
                    }
                }
                return None;
            }
            (_, Some((Builtin::Or, args))) => args.iter().map(|&arg| (term.at(arg), so_far.clone())).collect(),
            (ExprKind::Bounded(Binder::Exists, ..), _) => self.choices(term, so_far, MOST_CHOICES)?,
            _ => vec![self.enter(term, so_far)?],
        };
        Some(branches.into_iter().flat_map(|(branch, so_far)| self.blockers(&branch, before, so_far)).collect())
    }

    /// Adds a conjunct, if some way leads through it too.
    fn extend(&mut self, before: &mut Vec<NodeId>, conjunct: &Term<'s>) -> Option<bool> {
        if self.level(conjunct) < Level::Action {
            return self.truth(conjunct);
        }
        before.push(self.builder.lowerer.lower_root(conjunct, None, Mode::ACTION));
        let passes = self.passes(before)?;
        before.truncate(before.len() - usize::from(!passes));
        Some(passes)
    }

    /// Whether there is a way through the conjuncts. The primed variables are left as the first one assigns them.
    fn passes(&mut self, conjuncts: &[NodeId]) -> Option<bool> {
        self.builder.lowerer.machine.begin(STEP);
        let Some(node) = self.builder.lowerer.conjunction(conjuncts.to_vec()) else { return Some(true) };
        self.spend()?;
        let act = self.builder.prepare(|compiler| compiler.action(node, Target::SUCCESSORS));
        let (machine, mut found) = (&mut self.builder.lowerer.machine, None);
        let flow = act.run(machine, &mut |machine| {
            found = Some((machine.state(Bank::NEXT).to_vec(), machine.open.clone()));
            Err(Halt::Stopped)
        });
        let Some((state, open)) = found else { return flow.ok().map(|()| false) };
        machine.load(Bank::NEXT, &state);
        machine.open = open;
        Some(true)
    }
}
