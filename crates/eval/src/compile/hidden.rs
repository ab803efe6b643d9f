//! What the variables that a VIEW hides can affect.

use primed_value::with_stack;

use super::Compiler;
use crate::ir::{Bank, Binder, Kind, NodeId, Var};
use crate::natives::language;

/// Both lists go by a variable's position.
pub(crate) struct Hidden {
    is_hidden: Vec<bool>,
    /// Whether it is hidden, and can affect a check or a variable that is not.
    pub matters: Vec<bool>,
}

impl Hidden {
    pub fn new(is_hidden: Vec<bool>) -> Self {
        Self { matters: vec![false; is_hidden.len()], is_hidden }
    }

    pub fn hides_any(&self) -> bool {
        self.is_hidden.contains(&true)
    }

    pub fn hides(&self, var: Var) -> bool {
        self.is_hidden.get(var.index as usize) == Some(&true)
    }
}

impl Compiler<'_, '_> {
    /// Notes that the hidden variables which a node reads matter.
    pub fn note_hidden_reads(&mut self, node: NodeId, hidden: &mut Hidden) {
        for var in self.facts(node).vars() {
            if hidden.hides(var) {
                hidden.matters[var.index as usize] = true;
            }
        }
    }

    /// Likewise for an action, leaving out what it reads only to give a hidden variable its next value.
    pub fn note_hidden_influence(&mut self, node: NodeId, hidden: &mut Hidden) {
        let program = self.program;
        let is_hidden_next = |node: NodeId| match program[node].kind {
            Kind::Var(var) => var.bank == Bank::NEXT && hidden.hides(var),
            _ => false,
        };
        let (values, actions) = match &program[node].kind {
            Kind::Native(native, args, _) if *native == &language::EQUAL && is_hidden_next(args[0]) => return,
            Kind::Unchanged(pairs) => {
                let visible = pairs.iter().filter(|&&(_, after)| !is_hidden_next(after));
                (visible.map(|&(before, _)| before).collect(), Vec::new())
            }
            Kind::And(_) | Kind::Each(_) | Kind::Or(_) | Kind::Scope(..) | Kind::Shared(_) => {
                (Vec::new(), program.children(node))
            }
            Kind::Lazy(lazy) => (Vec::new(), vec![program[*lazy].body]),
            Kind::If(condition, then, otherwise) => (vec![*condition], vec![*then, *otherwise]),
            Kind::Bind(Binder::Exists | Binder::Forall, bounds, body) => {
                (bounds.iter().map(|bound| bound.set).collect(), vec![*body])
            }
            _ => (vec![node], Vec::new()),
        };
        values.into_iter().for_each(|value| self.note_hidden_reads(value, hidden));
        actions.into_iter().for_each(|action| with_stack(|| self.note_hidden_influence(action, hidden)));
    }
}
