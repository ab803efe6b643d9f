//! Watches the operators that can tell the members of a symmetry set apart.

use std::ops::ControlFlow::{Break, Continue};

use primed_value::{Members, Node, Value, symbolic};

use super::Compiler;
use super::binders::Ranges;
use super::facts::Input;
use crate::ir::{Binder, Kind, Lambda, NodeId, Site};
use crate::machine::{Code, Eval, Machine, Test};
use crate::natives::{Exposure, Native, Purity, language};

impl<'s> Compiler<'_, 's> {
    /// An argument of a native operator, which raises suspicion if its members' order can show in the result.
    pub(super) fn watched_argument(
        &mut self,
        native: &Native,
        lambdas: &[Lambda],
        argument: NodeId,
        node: NodeId,
    ) -> Code<'s> {
        let code = self.value(argument);
        let Some(members) = self.compiled.members else { return code };
        if native.exposure == Exposure::None || self.is_commutative_fold(native, lambdas) {
            return code;
        }
        let (span, exposure) = (self.program[node].site.span, native.exposure);
        self.code(move |machine| {
            let value = code.run(machine)?;
            let exposed = match exposure {
                Exposure::Keys => machine.heap.node(value).map(Node::extra),
                Exposure::All | Exposure::None => Some(value),
            };
            if exposed.is_some_and(|exposed| members.occur_in(&machine.heap, exposed)) {
                machine.suspicion.raise((span, "depends on the order or the names of the members"));
            }
            Ok(value)
        })
    }

    /// Whether each step only adds something that does not depend on the total.
    fn is_commutative_fold(&mut self, native: &Native, lambdas: &[Lambda]) -> bool {
        let program = self.program;
        let [Lambda { params, body }] = lambdas else { return false };
        let (total, mut body) = (params[usize::from(!matches!(native.name, "FoldBag" | "ApaFoldSet"))], *body);
        while let Kind::Scope(_, inner) = program[body].kind {
            body = inner;
        }
        let Kind::Native(operator, operands, _) = &program[body].kind else { return false };
        let is_total = |node: NodeId| matches!(program[node].kind, Kind::Local(slot) if slot == total);
        let others: Vec<_> = operands.iter().copied().filter(|&operand| !is_total(operand)).collect();
        let commutes = matches!(operator.name, "+" | "*" | "\\cap")
            || *operator == &language::CUP
            || *operator == &language::INSERT && is_total(operands[0]);
        commutes && others.len() == 1 && !self.facts(others[0]).inputs.contains(&Input::Local(total))
    }

    /// A CHOOSE, or one field of it, that looks for a rival to its witness.
    pub(super) fn watched_choice(&mut self, node: NodeId) -> Option<Code<'s>> {
        let (program, members) = (self.program, self.compiled.members?);
        let (choice, field) = match &program[node].kind {
            Kind::Native(native, args, _) if *native == &language::INDEX => (args[0], Some(program.constant(args[1])?)),
            _ => (node, None),
        };
        let Kind::Bind(Binder::Choose, bounds, body) = &program[choice].kind else { return None };
        let watch = Watch {
            members,
            field,
            ranges: self.ranges(bounds, choice),
            test: self.test(*body),
            may_repeat: self.facts(*body).purity < Purity::Chance,
            site: self.site(choice),
        };
        let site = self.site(node);
        Some(self.code(move |machine| {
            let witness = watch.choose(machine)?;
            field.map_or(Ok(witness), |field| {
                symbolic::apply(machine, witness, field).map_err(|error| machine.fail(error, site))
            })
        }))
    }
}

#[derive(Clone, Copy)]
struct Watch<'s> {
    members: Members<'s>,
    field: Option<Value>,
    ranges: Ranges<'s>,
    test: Test<'s>,
    /// Whether the condition may be evaluated on more elements than TLC would.
    may_repeat: bool,
    site: &'s Site<'s>,
}

impl<'s> Watch<'s> {
    fn choose(&self, machine: &mut Machine<'s>) -> Eval<Value> {
        let set = self.ranges.first_set(machine)?;
        let may_have_rival = self.members.may_occur_in(&machine.heap, set);
        let (mut witness, mut has_rival) = (None, false);
        self.ranges.each_of(machine, set, |machine, element| {
            let Some(first) = witness else {
                witness = self.test.holds(machine)?.then_some(element);
                has_rival = witness.is_some() && may_have_rival && !self.may_repeat;
                let is_decided = witness.is_some() && (has_rival || !may_have_rival);
                return Eval::Ok(if is_decided { Break(()) } else { Continue(()) });
            };
            has_rival =
                self.is_rival(machine, first, element) && machine.speculate(self.test.code) != Some(Value::FALSE);
            Ok(if has_rival { Break(()) } else { Continue(()) })
        })?;
        if has_rival {
            machine.suspicion.raise((self.site.span, "CHOOSE has several witnesses that hold members"));
        }
        witness.ok_or_else(|| super::binders::no_witness(machine, set, self.site))
    }

    /// Whether a permutation could put the other first, with another result.
    fn is_rival(&self, machine: &Machine<'s>, witness: Value, other: Value) -> bool {
        let heap = &machine.heap;
        let agree =
            |field| heap.quick_apply(witness, field).is_some_and(|own| heap.quick_apply(other, field) == Some(own));
        !self.field.is_some_and(agree) && (self.members.occur_in(heap, witness) || self.members.occur_in(heap, other))
    }
}
