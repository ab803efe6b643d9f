//! The operators of the language itself.

use primed_resolve::{Builtin, ExprId};
use primed_value::{Error, Value};

use super::{Context, Env, Lowerer, Mode, Term};
use crate::ir::{Bank, Kind, NodeId, Step};
use crate::natives::language;

/// Of a built-in operator that is given as an argument.
pub(crate) fn arity(builtin: Builtin) -> usize {
    use Builtin::*;
    if matches!(builtin, Not | Powerset | Union | Domain | Prime | Unchanged | Enabled | Always | Eventually) {
        1
    } else {
        2
    }
}

impl<'s> Lowerer<'s> {
    /// Those that do not simply evaluate their arguments first.
    pub(super) fn lower_builtin(
        &mut self,
        builtin: Builtin,
        args: &[ExprId],
        expr: ExprId,
        env: &Env<'s>,
        at: Context<'s>,
    ) -> Result<NodeId, Error> {
        Ok(match (builtin, args) {
            (Builtin::And | Builtin::Or, _) => {
                let mut operands = Vec::new();
                for &arg in args {
                    operands.push(self.lower(arg, env, at));
                    if builtin == Builtin::And && self.truth(operands[operands.len() - 1]) == Some(false) {
                        break;
                    }
                }
                self.combine(builtin, operands, expr, at)?
            }
            (Builtin::If, &[condition, then, otherwise]) => {
                let condition = self.lower(condition, env, at);
                match self.truth(condition) {
                    Some(truth) => self.lower(if truth { then } else { otherwise }, env, at),
                    None => {
                        let kind = Kind::If(condition, self.lower(then, env, at), self.lower(otherwise, env, at));
                        self.add(kind, expr, at)
                    }
                }
            }
            (Builtin::Prime, &[operand]) => self.lower(operand, env, at.in_mode(at.mode.primed())),
            (Builtin::Unchanged, &[subscript]) => {
                let pairs = self.lower_subscript(subscript, env, at);
                self.add(Kind::Unchanged(pairs), expr, at)
            }
            (Builtin::BoxAction, &[action, subscript]) => {
                let (action, pairs) = (self.lower(action, env, at), self.lower_subscript(subscript, env, at));
                let stutter = self.add(Kind::Unchanged(pairs), subscript, at);
                self.or(vec![action, stutter], expr, at)
            }
            (Builtin::AngleAction, &[action, subscript]) => self.lower_angle(action, subscript, env, at),
            (Builtin::Enabled, &[action]) => {
                self.lower_enabled(expr, at, |this, inside| this.lower(action, env, inside))?
            }
            (Builtin::Compose, &[first, second]) => {
                let step = fresh_step(at.mode)?;
                let first = self.lower(first, env, at.in_mode(Mode { primed: Some(step.to), ..at.mode }));
                let second = self.lower(second, env, at.in_mode(Mode { unprimed: Some(step.to), ..at.mode }));
                self.add(Kind::Compose(step, first, second), expr, at)
            }
            _ => {
                let args = self.lower_all(args, env, at);
                self.combine(builtin, args, expr, at)?
            }
        })
    }

    pub(super) fn combine(
        &mut self,
        builtin: Builtin,
        args: Vec<NodeId>,
        expr: ExprId,
        at: Context<'s>,
    ) -> Result<NodeId, Error> {
        let native = match builtin {
            Builtin::True | Builtin::False => {
                return Ok(self.constant(Value::bool(builtin == Builtin::True), expr, at));
            }
            Builtin::And => return Ok(self.and(args, expr, at)),
            Builtin::Or => return Ok(self.or(args, expr, at)),
            Builtin::Not => return Ok(self.not(args[0], expr, at)),
            Builtin::Implies => return Ok(self.implies(args[0], args[1], expr, at)),
            Builtin::NotEqual => &language::NOT_EQUAL,
            Builtin::NotIn => &language::NOT_IN,
            Builtin::Boolean => &language::BOOLEAN,
            Builtin::StringSet => &language::STRING,
            Builtin::Equiv => &language::EQUIV,
            Builtin::Equal => &language::EQUAL,
            Builtin::In => &language::IN,
            Builtin::Subseteq => &language::SUBSETEQ,
            Builtin::Cup => &language::CUP,
            Builtin::Cap => &language::CAP,
            Builtin::SetMinus => &language::MINUS,
            Builtin::Powerset => &language::POWERSET,
            Builtin::Union => &language::UNION,
            Builtin::Domain => &language::DOMAIN,
            Builtin::Product => &language::PRODUCT,
            Builtin::SetOf => &language::SET,
            Builtin::Tuple => &language::TUPLE,
            Builtin::FunctionSet => &language::FUNCTION_SET,
            Builtin::Index => &language::INDEX,
            Builtin::If
            | Builtin::Prime
            | Builtin::Unchanged
            | Builtin::Enabled
            | Builtin::Compose
            | Builtin::BoxAction
            | Builtin::AngleAction => {
                return Err(Error::new("wrong-level", "this operator cannot be applied to values"));
            }
            Builtin::WeakFair
            | Builtin::StrongFair
            | Builtin::Always
            | Builtin::Eventually
            | Builtin::LeadsTo
            | Builtin::WhilePlus => {
                return Err(Error::new("wrong-level", "a temporal formula has no value in a single state or step"));
            }
        };
        Ok(self.native(native, args, expr, at))
    }

    /// `ENABLED <<A>>_v` and `<<A>>_v`, for a fairness condition.
    pub fn lower_fairness(
        &mut self,
        Term { expr, env }: &Term<'s>,
        action: ExprId,
        subscript: ExprId,
        name: Option<&'s str>,
    ) -> (NodeId, NodeId) {
        let angle = |this: &mut Self, at| this.lower_angle(action, subscript, env, at);
        let enabled = self.lower_with(name, Mode::STATE, |this, at| {
            this.lower_enabled(*expr, at, angle).expect("a state has banks to spare")
        });
        (enabled, self.lower_with(name, Mode::ACTION, angle))
    }

    fn lower_angle(&mut self, action: ExprId, subscript: ExprId, env: &Env<'s>, at: Context<'s>) -> NodeId {
        let (action, pairs) = (self.lower(action, env, at), self.lower_subscript(subscript, env, at));
        let changed = self.add(Kind::Changed(pairs), subscript, at);
        self.and(vec![action, changed], subscript, at)
    }

    fn lower_enabled(
        &mut self,
        expr: ExprId,
        at: Context<'s>,
        action: impl FnOnce(&mut Self, Context<'s>) -> NodeId,
    ) -> Result<NodeId, Error> {
        let step = fresh_step(at.mode)?;
        let action = action(
            self,
            at.in_mode(Mode { primed: Some(step.to), enabling: Some(step.to), is_passed_in: false, ..at.mode }),
        );
        Ok(self.add(Kind::Enabled(step, action), expr, at))
    }

    fn lower_subscript(&mut self, subscript: ExprId, env: &Env<'s>, at: Context<'s>) -> Vec<(NodeId, NodeId)> {
        let mut parts = Vec::new();
        self.components(Term { expr: subscript, env: env.clone() }, at.mode.enabling, &mut parts);
        let both =
            |Term { expr, env }| (self.lower(expr, &env, at), self.lower(expr, &env, at.in_mode(at.mode.primed())));
        parts.into_iter().map(both).collect()
    }
}

/// A step from the unprimed variables to a bank that the mode does not use.
fn fresh_step(mode: Mode) -> Result<Step, Error> {
    let from = mode.unprimed.ok_or_else(|| Error::new("wrong-level", "this needs a state to start from"))?;
    let to = Bank(from.max(mode.primed.unwrap_or(from)).max(Bank::NEXT).0 + 1);
    if usize::from(to.0) == Bank::COUNT {
        return Err(Error::new("too-deep", format!("ENABLED and \\cdot can be nested only {} deep", Bank::COUNT - 2)));
    }
    Ok(Step { from, to })
}
