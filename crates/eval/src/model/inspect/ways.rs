//! Tells which uses of a definition a step goes through, where Next is not split as far as that.

use primed_resolve::{Binder, Builtin, DefId, ExprKind, Level, Symbol};
use primed_search::ActionId;
use primed_value::{Value, symbolic, with_stack};

use super::{Inspector, Reason, Subject};
use crate::lower::{Binding, Term, all_bindings};

type Arguments = Vec<(String, Value)>;

impl<'s> Inspector<'s> {
    /// The arguments of each use of `def` by which the present step satisfies the action.
    pub fn ways_through(&mut self, action: ActionId, def: DefId) -> Vec<Arguments> {
        self.questions_left = u32::MAX;
        let (term, mut found) = (self.term(Subject::Action(action)), Vec::new());
        self.gather_ways(&term, def, &mut found);
        found
    }

    fn gather_ways(&mut self, term: &Term<'s>, def: DefId, found: &mut Vec<Arguments>) -> Option<()> {
        self.may_reach(term, def).then_some(())?;
        let spec = self.builder.spec;
        let parts = match (&spec[term.expr].kind, self.builder.lowerer.as_builtin(term)) {
            (ExprKind::Apply(Symbol::Def(used), args), _) if *used == def => {
                self.truth(term)?.then_some(())?;
                let mut arguments = Vec::new();
                for (&param, &arg) in spec[def].params.iter().zip(args) {
                    let value = self.ask(&term.at(arg))?;
                    let listed = symbolic::settle(&mut self.builder.lowerer.machine, value).unwrap_or(value);
                    arguments.push((spec[param].name.clone(), listed));
                }
                found.push(arguments);
                return Some(());
            }
            (_, Some((operator @ (Builtin::And | Builtin::Or), args))) => {
                (operator == Builtin::Or || self.truth(term)?).then_some(())?;
                args.iter().map(|&arg| term.at(arg)).collect()
            }
            (ExprKind::Bounded(binder @ (Binder::Exists | Binder::Forall), bounds, body), _) => {
                (*binder == Binder::Exists || self.truth(term)?).then_some(())?;
                let sets = self.sets(term, bounds)?;
                let all = all_bindings(self.heap(), bounds, &sets, Binding::Value)?;
                all.into_iter().map(|params| self.choose(term.at(*body), params, Reason::default()).0).collect()
            }
            _ => vec![self.enter(term, &Reason::default())?.0],
        };
        for part in parts {
            with_stack(|| self.gather_ways(&part, def, found));
        }
        Some(())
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
