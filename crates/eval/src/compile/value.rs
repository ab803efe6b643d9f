//! The value of a node.

use primed_value::{Error, Value, symbolic};

use super::{Compiler, Form, Target, at};
use crate::ir::{Bank, Bound, Kind, Lambda, NodeId, Step, Var};
use crate::machine::{Callback, Code, Eval, Fault, Halt, Machine, any_is};
use crate::natives::{Native, Parts, language};

impl<'s> Compiler<'_, 's> {
    pub(super) fn value_of(&mut self, node: NodeId) -> Code<'s> {
        let program = self.program;
        if let Some(code) = self.watched_choice(node) {
            return code;
        }
        match &program[node].kind {
            Kind::Const(value) => Code::slot(self.constant_slot(*value)),
            Kind::Var(var) => self.variable(*var, node),
            Kind::Local(slot) => {
                let place = self.place(*slot, node);
                self.code(move |machine| Ok(machine.read(place))).unless_in(place)
            }
            Kind::Param(slot) => self.parameter(*slot, node),
            Kind::Lazy(lazy) => self.lazy(*lazy, node),
            Kind::Scope(..) | Kind::Shared(_) | Kind::Call(..) | Kind::If(..) | Kind::Select { .. } => {
                self.passing_on(node, Form::Value)
            }
            Kind::Native(native, args, lambdas) => {
                self.fused(native, args, node).unwrap_or_else(|| self.native(native, args, lambdas, node))
            }
            Kind::And(all) | Kind::Each(all) => self.junction::<false>(all),
            Kind::Or(all) => self.junction::<true>(all),
            Kind::Not(operand) => {
                let operand = self.test(*operand);
                self.code(move |machine| Ok(Value::bool(!operand.holds(machine)?)))
            }
            Kind::Bind(binder, bounds, body) => self.binder(*binder, bounds, *body, node),
            Kind::Satisfies { bound, key, body } => {
                let (set, shape, key) = (self.value(bound.set), self.shape(&bound.pattern, node), self.value(*key));
                let (body, site) = (self.test(*body), self.site(node));
                self.code(move |machine| {
                    let (key, set) = (key.run(machine)?, set.run(machine)?);
                    if !at!(machine, site, symbolic::contains(machine, set, key)) {
                        return Ok(Value::FALSE);
                    }
                    shape.bind(machine, key)?;
                    body.holds(machine).map(Value::bool)
                })
            }
            Kind::Except(base, updates) => self.except(*base, updates),
            Kind::Unchanged(pairs) => self.comparison::<false>(pairs, node),
            Kind::Changed(pairs) => self.comparison::<true>(pairs, node),
            Kind::Enabled(step, action) => self.can_take(*step, *action, None),
            Kind::Compose(step, first, second) => self.can_take(*step, *first, Some(*second)),
            Kind::Fail(error) => {
                let (code, message, site) = (error.code(), &*self.arena.alloc_str(&error.to_string()), self.site(node));
                self.code(move |machine| Err(machine.fail(Error::new(code, message), site)))
            }
        }
    }

    /// Nodes whose result is that of one of their parts, in any form.
    pub(super) fn passing_on(&mut self, node: NodeId, form: Form) -> Code<'s> {
        let program = self.program;
        match &program[node].kind {
            Kind::Scope(lazies, body) => {
                let (resets, body) = (self.resets(lazies, false), self.compile(*body, form));
                if resets.is_empty() {
                    return body;
                }
                self.code(move |machine| {
                    resets.iter().for_each(|&(index, marker)| machine.write(index, marker));
                    body.run(machine)
                })
            }
            Kind::Shared(body) => {
                let (code, site) = (self.compile_apart(*body, form), self.site(node));
                let is_inline =
                    program[*body].site.within.map(std::ptr::from_ref) == site.within.map(std::ptr::from_ref);
                if is_inline {
                    code
                } else {
                    self.code(move |machine| code.run(machine).map_err(|_| machine.pass(site)))
                }
            }
            Kind::Call(routine, args) => self.call(*routine, args, node, form),
            Kind::If(condition, then, otherwise) => {
                let (condition, then, otherwise) =
                    (self.test(*condition), self.compile(*then, form), self.compile(*otherwise, form));
                self.code(
                    move |machine| if condition.holds(machine)? { then.run(machine) } else { otherwise.run(machine) },
                )
            }
            Kind::Select { bound, key, body } => {
                let (select, body) = (self.selector(bound, *key, node), self.compile_apart(*body, form));
                self.code(move |machine| {
                    select(machine)?;
                    body.run(machine)
                })
            }
            _ => unreachable!("the callers list the kinds"),
        }
    }

    /// Binds the names of a function constructor to one key of its domain.
    pub(super) fn selector(
        &mut self,
        bound: &Bound,
        key: NodeId,
        node: NodeId,
    ) -> impl Fn(&mut Machine<'s>) -> Eval<()> + Copy + Sync + use<'s> {
        let (domain, key, shape, site) =
            (self.value(bound.set), self.value(key), self.shape(&bound.pattern, node), self.site(node));
        move |machine| {
            let (domain, key) = (domain.run(machine)?, key.run(machine)?);
            if !at!(machine, site, symbolic::contains(machine, domain, key)) {
                let message = format!(
                    "{} is outside {}, the domain of this function",
                    machine.heap.brief(key),
                    machine.heap.brief(domain)
                );
                return Err(machine.fail(Error::new("outside-domain", message), site));
            }
            shape.bind(machine, key)
        }
    }

    fn variable(&mut self, var: Var, node: NodeId) -> Code<'s> {
        let (slot, bit, site, name) =
            (self.layout.slot(var), self.layout.bit(var), self.site(node), self.names[var.index as usize]);
        if var.bank == Bank::CURRENT {
            return Code::slot(slot);
        }
        self.code(move |machine| {
            if machine.is_open(bit) {
                return Err(machine.fail(read_too_early(name), site));
            }
            Ok(machine.slots[slot as usize])
        })
    }

    /// `f[a][b]`, `f[a] = b` and `f[a] # b`, each in one call.
    fn fused(&mut self, native: &Native, args: &[NodeId], node: NodeId) -> Option<Code<'s>> {
        let (&[left, right], program) = (args, self.program) else { return None };
        let Kind::Native(inner, parts, _) = &program[left].kind else { return None };
        let is_fusable =
            *inner == &language::INDEX && [&language::INDEX, &language::EQUAL, &language::NOT_EQUAL].contains(&native);
        if !is_fusable
            || !self.shortcuts.specialise
            || self.cell_variable(left).is_some()
            || self.facts(left).cost > 20
            || matches!(program[parts[0]].kind, Kind::Bind(..))
        {
            return None;
        }
        let (function, key, right) = (self.value(parts[0]), self.value(parts[1]), self.value(right));
        let (inner_site, site, is_equal) = (self.site(left), self.site(node), native == &language::EQUAL);
        let operands = move |machine: &mut Machine<'s>| -> Eval<_> {
            let (function, key) = (function.run(machine)?, key.run(machine)?);
            Ok((at!(machine, inner_site, symbolic::apply(machine, function, key)), right.run(machine)?))
        };
        Some(match native == &language::INDEX {
            true => self.code(move |machine| {
                let (function, key) = operands(machine)?;
                Ok(at!(machine, site, symbolic::apply(machine, function, key)))
            }),
            false => self.code(move |machine| {
                let (left, right) = operands(machine)?;
                Ok(Value::bool(at!(machine, site, symbolic::equal(machine, left, right)) == is_equal))
            }),
        })
    }

    fn native(&mut self, native: &Native, args: &[NodeId], lambdas: &[Lambda], node: NodeId) -> Code<'s> {
        let args: Vec<_> = args.iter().map(|&arg| self.watched_argument(native, lambdas, arg, node)).collect();
        let operators = self.slice(lambdas, |this, lambda| Callback {
            params: this.slice(&lambda.params, |_, slot| slot.index),
            body: this.value(lambda.body),
        });
        let code = (native.build)(Parts { arena: self.arena, args: &args, operators, site: self.site(node) });
        let effort = native.cost / 8;
        if effort < 3 {
            return code;
        }
        self.code(move |machine| {
            machine.heap.add_work(effort);
            code.run(machine)
        })
    }

    /// A disjunction ends at the first TRUE; a conjunction at the first FALSE.
    fn junction<const DECISIVE: bool>(&mut self, operands: &[NodeId]) -> Code<'s> {
        match *self.tests(operands) {
            [only] if self.is_boolean(operands[0]) => only.code,
            [first, second] => self.code(move |machine| {
                Ok(Value::bool(if first.holds(machine)? == DECISIVE { DECISIVE } else { second.holds(machine)? }))
            }),
            ref tests => self.code(move |machine| Ok(Value::bool(any_is::<DECISIVE>(tests, machine)? == DECISIVE))),
        }
    }

    fn is_boolean(&self, node: NodeId) -> bool {
        use crate::ir::Binder::{Exists, Forall};
        match &self.program[node].kind {
            Kind::Native(native, ..) => native.is_predicate,
            kind => matches!(
                kind,
                Kind::And(_) | Kind::Each(_) | Kind::Or(_) | Kind::Not(_) | Kind::Bind(Forall | Exists, ..)
            ),
        }
    }

    /// Whether some pair differs (`CHANGED`) or none does. Like TLC, `<<A>>_v` reads all of v.
    fn comparison<const CHANGED: bool>(&mut self, pairs: &[(NodeId, NodeId)], node: NodeId) -> Code<'s> {
        let pairs = self.slice(pairs, |this, &(before, after)| (this.value(before), this.value(after)));
        let site = self.site(node);
        self.code(move |machine| {
            let mut differs = false;
            for (before, after) in pairs {
                let (before, after) = (before.run(machine)?, after.run(machine)?);
                differs = differs || !at!(machine, site, symbolic::equal(machine, before, after));
                if differs && !CHANGED {
                    break;
                }
            }
            Ok(Value::bool(differs == CHANGED))
        })
    }

    /// Whether the action can take the step, to a state where `then` holds.
    fn can_take(&mut self, step: Step, action: NodeId, then: Option<NodeId>) -> Code<'s> {
        let (effort, action) = (self.facts(action).cost.min(200) / 8, self.action(action, Target::any_way(step)));
        let then = then.map(|then| self.test(then));
        self.code(move |machine| {
            machine.heap.add_work(effort);
            let mut stop = |machine: &mut Machine<'s>| match then {
                Some(then) if !then.holds(machine)? => Ok(()),
                _ => Err(Halt::Stopped),
            };
            match machine.with_step(step, |machine| action.run(machine, &mut stop)) {
                Err(Halt::Failed) => Err(Fault),
                flow => Ok(Value::bool(flow.is_err())),
            }
        })
    }
}

#[cold]
fn read_too_early(name: &str) -> Error {
    let message = format!(
        "the new value of `{name}` is read before it has one; `=` or `\\in` must give it one first, with the variable alone on the left"
    );
    Error::new("read-before-assigned", message)
}
