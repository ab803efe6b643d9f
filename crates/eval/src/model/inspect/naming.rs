//! Names a step more exactly than its action does, where Next is not split as far as it could be.

use primed_resolve::{Binder, Builtin, DefId, ExprId, ExprKind, Level, Symbol};
use primed_search::ActionId;
use primed_value::Value;

use super::{Inspector, Reason, Subject};
use crate::lower::Term;

/// Of an `\E`, this many choices are tried.
const MOST_CHOICES: usize = 64;

impl<'s> Inspector<'s> {
    /// The innermost definition, with its arguments, that the present step goes through by `\/` and `\E` alone:
    /// `Grant(m)` for a step of `\E m \in network : Grant(m) \/ Refuse(m)`. `None` if the action uses no such one.
    pub fn innermost_use(&mut self, action: ActionId) -> Option<(DefId, Vec<Value>)> {
        let (mut term, mut found) = (self.term(Subject::Action(action)), None);
        while self.leads_to_action(term.expr)
            && let Some(inner) = self.way_taken(&term, &mut found)
        {
            term = inner;
        }
        found
    }

    /// Whether it is worth evaluating anything.
    fn leads_to_action(&self, expr: ExprId) -> bool {
        let expr = &self.builder.spec[expr];
        match &expr.kind {
            ExprKind::Apply(Symbol::Def(_), _) => expr.level == Level::Action,
            ExprKind::Apply(Symbol::Builtin(Builtin::Or), args) => args.iter().any(|&arg| self.leads_to_action(arg)),
            ExprKind::Bounded(Binder::Exists, _, body) | ExprKind::Let(_, body) => self.leads_to_action(*body),
            _ => false,
        }
    }

    /// The part of a true term that makes it true.
    fn way_taken(&mut self, term: &Term<'s>, found: &mut Option<(DefId, Vec<Value>)>) -> Option<Term<'s>> {
        self.spend()?;
        let (spec, nothing) = (self.builder.spec, Reason::default());
        let mut ways: Vec<_> = match &spec[term.expr].kind {
            ExprKind::Apply(Symbol::Builtin(Builtin::Or), args) => args.iter().map(|&arg| term.at(arg)).collect(),
            ExprKind::Bounded(..) => self.choices(term, &nothing, MOST_CHOICES)?.into_iter().map(|it| it.0).collect(),
            kind => {
                let inner = self.enter(term, &nothing)?.0;
                if let ExprKind::Apply(Symbol::Def(def), args) = kind {
                    *found = Some((*def, args.iter().map(|&arg| self.ask(&term.at(arg))).collect::<Option<_>>()?));
                }
                return Some(inner);
            }
        };
        if ways.len() == 1 { ways.pop() } else { ways.into_iter().find(|way| self.truth(way) == Some(true)) }
    }
}
