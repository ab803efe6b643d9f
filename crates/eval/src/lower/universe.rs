//! Unrolling quantifiers whose sets change, but most likely stay within a constant one.

use primed_resolve::ExprId;
use primed_value::{Kind as ValueKind, Value};

use super::binders::UNROLLING_BUDGET;
use super::{Context, Lowerer};
use crate::ir::{Bank, Binder, Bound, Kind, Node, NodeId, Pattern, Var};
use crate::natives::{Purity, language};

/// The most nodes that all copies of a body may have.
const LARGEST_GUESSED: usize = 4000;
const LARGEST_UNIVERSE: usize = 8;

/// A quantifier's body, lowered for each element that its set is likely to have.
pub(super) struct Unrolled {
    pub set: NodeId,
    pub universe: Value,
    pub copies: Vec<(Value, NodeId)>,
}

impl<'s> Lowerer<'s> {
    /// For `\E t \in active : ... f[t] ...`, the domain that the initial predicate gives f. A copy of the body for each of
    /// its elements has constant keys, which is what cells and verdicts need.
    pub(super) fn likely_universe(
        &self,
        binder: Binder,
        bounds: &[Bound],
        first_node: usize,
        at: Context<'s>,
    ) -> Option<Value> {
        let (program, &[Bound { pattern: Pattern::Name(name), set }]) = (&self.program, bounds) else { return None };
        let body = &program.nodes[first_node..];
        // As an action, `\A` has an order of its own.
        let is_order_kept = |node: &Node<'s>| {
            !matches!(
                node.kind,
                Kind::Var(Var { bank: Bank(1..), .. }) | Kind::Call(..) | Kind::Lazy(_) | Kind::Shared(_)
            ) && !matches!(node.kind, Kind::Native(native, ..) if native.purity >= Purity::Situated)
        };
        let is_fit = binder == Binder::Exists || binder == Binder::Forall && body.iter().all(is_order_kept);
        if !is_fit || at.loops > 0 || program.nodes.len() > UNROLLING_BUDGET || !self.is_cheap_read(set) {
            return None;
        }
        let domain_at = |function: NodeId, key: NodeId| match (&program[function].kind, &program[key].kind) {
            (Kind::Var(var), Kind::Local(slot)) if *slot == name => self.domains.get(&var.index).copied(),
            _ => None,
        };
        let universe = body.iter().find_map(|node| match &node.kind {
            Kind::Native(native, args, _) if *native == &language::INDEX => domain_at(args[0], args[1]),
            Kind::Except(function, updates) => domain_at(*function, updates[0].path[0]),
            _ => None,
        })?;
        let copies = self.machine.heap.plain_elements(universe)?.len();
        (copies <= LARGEST_UNIVERSE && copies * body.len() <= LARGEST_GUESSED).then_some(universe)
    }

    /// Whether a set is had from the current state by a few pure operators.
    fn is_cheap_read(&self, set: NodeId) -> bool {
        let is_plain = |node: NodeId| {
            matches!(self.program[node].kind, Kind::Const(_) | Kind::Var(Var { bank: Bank::CURRENT, .. }))
        };
        match &self.program[set].kind {
            Kind::Native(native, args, lambdas) => {
                native.purity == Purity::Pure && lambdas.is_empty() && args.iter().all(|&arg| is_plain(arg))
            }
            kind => matches!(kind, Kind::Var(_)) && is_plain(set),
        }
    }

    /// Uses the copies where the set is part of the universe, and the general form elsewhere.
    pub(super) fn within_universe(
        &mut self,
        binder: Binder,
        Unrolled { set, universe, copies }: Unrolled,
        general: NodeId,
        expr: ExprId,
        at: Context<'s>,
    ) -> NodeId {
        let is_inside = |this: &mut Self| {
            let args = vec![set, this.constant(universe, expr, at)];
            this.native(&language::IS_AMONG, args, expr, at)
        };
        let mut parts = Vec::new();
        for (element, copy) in copies {
            let args = vec![self.constant(element, expr, at), set];
            let (inside, member) = (is_inside(self), self.native(&language::IN, args, expr, at));
            parts.push(if binder == Binder::Exists {
                self.and(vec![inside, member, copy], expr, at)
            } else {
                self.implies(member, copy, expr, at)
            });
        }
        let inside = is_inside(self);
        if binder == Binder::Forall {
            let all = self.and(parts, expr, at);
            return self.add(Kind::If(inside, all, general), expr, at);
        }
        let outside = self.not(inside, expr, at);
        parts.push(self.and(vec![outside, general], expr, at));
        self.or(parts, expr, at)
    }

    /// Notes the domains that the initial predicate gives to variables.
    pub fn learn_domains(&mut self, initial: NodeId) {
        let (program, heap) = (&self.program, &mut self.machine.heap);
        let mut pending = vec![initial];
        while let Some(node) = pending.pop() {
            let Kind::Native(_, args, _) = &program[node].kind else {
                pending.extend(program.children(node));
                continue;
            };
            let &[left, right] = &args[..] else { continue };
            let (Kind::Var(var), mut right) = (&program[left].kind, right) else { continue };
            while let Kind::Shared(inner) | Kind::Scope(_, inner) = program[right].kind {
                right = inner;
            }
            let domain = match &program[right].kind {
                Kind::Bind(Binder::Function, bounds, _) => program.constant(bounds[0].set),
                Kind::Const(value) => match heap.explicit_function(*value) {
                    Some(function) => heap.domain_of(function).ok(),
                    None => heap.node_of(ValueKind::FunctionSet, *value).map(|functions| functions.items[0]),
                },
                _ => None,
            };
            self.domains.extend(domain.filter(|&domain| domain != heap.empty_set()).map(|domain| (var.index, domain)));
        }
    }
}
