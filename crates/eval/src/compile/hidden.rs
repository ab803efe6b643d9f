//! What the variables that a VIEW hides can affect.

use primed_value::with_stack;

use super::Compiler;
use crate::ir::{Bank, Binder, Kind, NodeId};
use crate::natives::language;

impl Compiler<'_, '_> {
    /// Adds the hidden variables that a node reads. They are given, and noted, by position.
    pub fn note_hidden_reads(&mut self, node: NodeId, is_hidden: &[bool], read: &mut [bool]) {
        for index in
            self.facts(node).vars().map(|var| var.index as usize).filter(|&index| is_hidden.get(index) == Some(&true))
        {
            read[index] = true;
        }
    }

    /// Likewise for an action, leaving out what it reads only to give a hidden variable its next value.
    pub fn note_hidden_influence(&mut self, node: NodeId, is_hidden: &[bool], read: &mut [bool]) {
        let program = self.program;
        let is_hidden_next = |node: NodeId| matches!(program[node].kind, Kind::Var(var) if var.bank == Bank::NEXT && is_hidden.get(var.index as usize) == Some(&true));
        let (values, actions) = match &program[node].kind {
            Kind::Native(native, args, _) if *native == &language::EQUAL && is_hidden_next(args[0]) => return,
            Kind::Unchanged(pairs) => {
                (pairs.iter().filter(|pair| !is_hidden_next(pair.1)).map(|pair| pair.0).collect(), Vec::new())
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
        values.into_iter().for_each(|value| self.note_hidden_reads(value, is_hidden, read));
        actions.into_iter().for_each(|action| with_stack(|| self.note_hidden_influence(action, is_hidden, read)));
    }
}
