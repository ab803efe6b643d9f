//! The number of ways through a guard.
//!
//! TLC runs the rest of an action once for each true disjunct and each witness, and counts every state that this gives.
//! A guard that assigns nothing gives the same states each time, so it is enough to know how often.

use std::ops::ControlFlow;

use primed_value::Value;

use super::{Compiler, Form};
use crate::ir::{Binder, Bound, Kind, NodeId};
use crate::machine::{Code, Eval, Machine, Test};

/// TLC would take days to get through more.
const MOST_WAYS: usize = (1 << 29) - 1;

impl<'s> Compiler<'_, 's> {
    pub(super) fn count_of_test(&mut self, node: NodeId) -> Code<'s> {
        let test = self.test(node);
        self.code(move |machine| Ok(Value::count(usize::from(test.holds(machine)?))))
    }

    pub(super) fn count_of(&mut self, node: NodeId) -> Code<'s> {
        let program = self.program;
        match &program[node].kind {
            Kind::And(all) | Kind::Each(all) => self.count_junction::<true>(all),
            Kind::Or(all) => self.count_junction::<false>(all),
            Kind::Bind(Binder::Forall, bounds, body) => self.count_bindings::<true>(bounds, *body, node),
            Kind::Bind(_, bounds, body) => self.count_bindings::<false>(bounds, *body, node),
            Kind::Lazy(lazy) => {
                let (body, known) = (self.compile_apart(program[*lazy].body, Form::Count), self.count_of_test(node));
                let (frame, is_forced) = (self.frame(program[*lazy].slot.depth, node), self.is_forced(*lazy, node));
                self.code(move |machine| match is_forced(machine) {
                    true => known.run(machine),
                    false => machine.in_frame(machine.frame(frame), |machine| body.run(machine)),
                })
            }
            _ => self.passing_on(node, Form::Count),
        }
    }

    /// Code that gives a count or, where the node cannot branch, a truth value.
    fn ways(&mut self, node: NodeId) -> impl Fn(&mut Machine<'s>) -> Eval<usize> + Copy + Sync + use<'s> {
        let branches = self.facts(node).branches;
        let part =
            Test { code: self.compile(node, if branches { Form::Count } else { Form::Value }), site: self.site(node) };
        move |machine| {
            if branches { part.code.run(machine).map(Value::as_count) } else { part.holds(machine).map(usize::from) }
        }
    }

    fn count_junction<const PRODUCT: bool>(&mut self, operands: &[NodeId]) -> Code<'s> {
        let parts = self.slice(operands, |this, &operand| this.ways(operand));
        self.code(move |machine| {
            let mut total = usize::from(PRODUCT);
            for part in parts {
                if accumulate::<PRODUCT>(&mut total, part(machine)?).is_break() {
                    break;
                }
            }
            Ok(Value::count(total))
        })
    }

    fn count_bindings<const PRODUCT: bool>(&mut self, bounds: &[Bound], body: NodeId, node: NodeId) -> Code<'s> {
        let ranges =
            if PRODUCT { self.ranges(bounds, node) } else { self.sifted_ranges(Binder::Exists, bounds, body, node) };
        let body = self.ways(body);
        self.code(move |machine| {
            let mut total = usize::from(PRODUCT);
            ranges.each(machine, |machine, _| Eval::Ok(accumulate::<PRODUCT>(&mut total, body(machine)?)))?;
            Ok(Value::count(total))
        })
    }
}

#[inline(always)]
fn accumulate<const PRODUCT: bool>(total: &mut usize, ways: usize) -> ControlFlow<()> {
    *total = if PRODUCT { total.saturating_mul(ways) } else { *total + ways }.min(MOST_WAYS);
    if PRODUCT && ways == 0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
}
