//! Building nodes, simplified where that changes neither a value nor the number of branches that TLC would take.

use primed_resolve::ExprId;
use primed_value::{Value, symbolic};

use super::{Context, Lowerer};
use crate::ir::{Bank, Binder, Kind, Node, NodeId};
use crate::machine::{Code, Frame, Place};
use crate::natives::{Exposure, Native, Parts, Purity, language};

/// Code that may never run is not worth enumerating a larger set for.
const LARGEST_FOLDED_SET: u64 = 1 << 12;

impl<'s> Lowerer<'s> {
    pub(super) fn native(
        &mut self,
        native: &'static Native,
        args: Vec<NodeId>,
        expr: ExprId,
        at: Context<'s>,
    ) -> NodeId {
        if let Some(value) = self.fold(native, &args, expr, at) {
            return self.constant(value, expr, at);
        }
        if let Some(node) = self.bypass_constructor(native, &args, expr, at) {
            return node;
        }
        let fused = [(&language::CUP, &language::INSERT), (&language::MINUS, &language::REMOVE)];
        if let Some(&(_, with_element)) = fused.iter().find(|pair| pair.0 == native)
            && self.machine.shortcuts.specialise
            && let Some(element) = self.only_element(args[1], at)
        {
            return self.add(Kind::Native(with_element, vec![args[0], element], Vec::new()), expr, at);
        }
        self.add(Kind::Native(native, args, Vec::new()), expr, at)
    }

    fn fold(&mut self, native: &'static Native, args: &[NodeId], expr: ExprId, at: Context<'s>) -> Option<Value> {
        let values: Vec<_> = args.iter().map(|&arg| self.program.constant(arg)).collect::<Option<_>>()?;
        let heap = &self.machine.heap;
        let is_foldable = match native.purity {
            Purity::Pure => true,
            // A string's rank is the time at which it is first built.
            Purity::MayBuildString => values.iter().all(|value| value.is_node() || value.as_small_int().is_some()),
            Purity::BuildsString | Purity::Situated | Purity::Chance | Purity::Effects => false,
        };
        let is_large = |&value: &Value| {
            !heap.is_settled(value) && symbolic::size_bound(heap, value).is_none_or(|size| size > LARGEST_FOLDED_SET)
        };
        if !is_foldable
            || self.symmetry.is_some() && native.exposure != Exposure::None
            || !self.machine.shortcuts.specialise
            || !native.is_constructor && values.iter().any(is_large)
        {
            return None;
        }
        let args: Vec<_> = (0..values.len() as u32)
            .map(|index| Code::slot(index).unless_in(Place { frame: Frame::Own, index }))
            .collect();
        let site = self.arena.alloc(self.site(expr, at));
        let code = (native.build)(Parts { arena: self.arena, args: &args, operators: &[], site });
        self.machine.speculate_on(code, &values, site)
    }

    /// Applies a function, takes its domain or tests a filter without building it. As in TLC, it may be infinite.
    fn bypass_constructor(
        &mut self,
        native: &'static Native,
        args: &[NodeId],
        expr: ExprId,
        at: Context<'s>,
    ) -> Option<NodeId> {
        let is_membership = native == &language::IN || native == &language::NOT_IN;
        if !is_membership && native != &language::INDEX && native != &language::DOMAIN {
            return None;
        }
        let (mut inner, mut lazies) = (args[usize::from(is_membership)], Vec::new());
        let (binder, bound, body) = loop {
            inner = match &self.program[inner].kind {
                _ if self.program[inner].routine != at.routine => return None,
                Kind::Shared(body) => *body,
                Kind::Lazy(lazy) => self.program[*lazy].body,
                Kind::Scope(own, body) => {
                    lazies.extend(own);
                    *body
                }
                Kind::Bind(binder, bounds, body) => break (*binder, bounds[0].clone(), *body),
                _ => return None,
            };
        };
        let kind = match binder {
            // `x' \in S` may have to assign.
            Binder::Filter
                if is_membership
                    && !matches!(self.program[args[0]].kind, Kind::Var(var) if var.bank != Bank::CURRENT) =>
            {
                Kind::Satisfies { bound, key: args[0], body }
            }
            Binder::Function | Binder::RecursiveFunction if native == &language::INDEX => {
                Kind::Select { bound, key: args[1], body }
            }
            Binder::RecursiveFunction if native == &language::DOMAIN => Kind::Shared(bound.set),
            _ => return None,
        };
        let mut node = self.add(kind, expr, at);
        if !lazies.is_empty() {
            node = self.add(Kind::Scope(lazies, node), expr, at);
        }
        Some(self.add(if native == &language::NOT_IN { Kind::Not(node) } else { Kind::Shared(node) }, expr, at))
    }

    /// The `e` of `{e}`.
    fn only_element(&mut self, set: NodeId, at: Context<'s>) -> Option<NodeId> {
        match &self.program[set].kind {
            Kind::Native(native, elements, _) if *native == &language::SET && elements.len() == 1 => Some(elements[0]),
            &Kind::Const(value) => {
                let heap = &self.machine.heap;
                let &[element] = heap.plain_elements(value)? else { return None };
                let is_written_out = heap.node(value)?.extra() == Value::NONE;
                let node = Node { kind: Kind::Const(element), site: self.program[set].site, routine: at.routine };
                is_written_out.then(|| self.program.add(node))
            }
            _ => None,
        }
    }

    /// The value of a condition, if it is known already.
    pub(super) fn truth(&self, node: NodeId) -> Option<bool> {
        match &self.program[node].kind {
            Kind::Const(value) => value.as_bool(),
            Kind::Or(operands) => self.truth(operands[0]).filter(|&truth| truth),
            _ => None,
        }
    }

    pub(super) fn and(&mut self, operands: Vec<NodeId>, expr: ExprId, at: Context<'s>) -> NodeId {
        let mut kept = Vec::new();
        for operand in operands {
            match &mut self.program.nodes[operand.0 as usize].kind {
                Kind::Const(Value::TRUE) => {}
                Kind::Const(Value::FALSE) if kept.is_empty() => return operand,
                Kind::And(inner) if kept.is_empty() => kept = std::mem::take(inner),
                Kind::And(inner) => kept.append(inner),
                _ => kept.push(operand),
            }
        }
        if kept.is_empty() { self.constant(Value::TRUE, expr, at) } else { self.add(Kind::And(kept), expr, at) }
    }

    pub(super) fn or(&mut self, operands: Vec<NodeId>, expr: ExprId, at: Context<'s>) -> NodeId {
        let mut kept = Vec::new();
        for operand in operands {
            match &mut self.program.nodes[operand.0 as usize].kind {
                Kind::Const(Value::FALSE) => {}
                Kind::Or(inner) if kept.is_empty() => kept = std::mem::take(inner),
                Kind::Or(inner) => kept.append(inner),
                _ => kept.push(operand),
            }
        }
        match *kept {
            [] => self.constant(Value::FALSE, expr, at),
            [only] if self.program.constant(only) == Some(Value::TRUE) => only,
            _ => self.add(Kind::Or(kept), expr, at),
        }
    }

    pub(super) fn not(&mut self, operand: NodeId, expr: ExprId, at: Context<'s>) -> NodeId {
        match self.truth(operand) {
            Some(truth) => self.constant(Value::bool(!truth), expr, at),
            None => self.add(Kind::Not(operand), expr, at),
        }
    }

    pub(super) fn implies(&mut self, premise: NodeId, conclusion: NodeId, expr: ExprId, at: Context<'s>) -> NodeId {
        let (conclusion, vacuous) = (self.and(vec![conclusion], expr, at), self.constant(Value::TRUE, expr, at));
        match self.truth(premise) {
            Some(true) => conclusion,
            Some(false) => vacuous,
            None => self.add(Kind::If(premise, conclusion, vacuous), expr, at),
        }
    }
}
