//! Long chains such as `a :> 1 @@ b :> 2 @@ ...`, in which generated specs write their tables.
//!
//! From left to right, each link would copy all that came before it. The operators are associative, so a long chain is
//! joined by halves. Its operands are still evaluated in the order of the text.

use primed_resolve::{Builtin, ExprId, ExprKind, Symbol};

use super::{Context, Env, Lowerer, Target};
use crate::ir::NodeId;
use crate::natives::{Native, language};

const FEWEST_LINKS: usize = 64;

impl<'s> Lowerer<'s> {
    /// `None` unless `expr`, whose operator is `target`, is such a chain.
    pub(super) fn lower_long_chain(
        &mut self,
        target: &Target<'s>,
        expr: ExprId,
        env: &Env<'s>,
        at: Context<'s>,
    ) -> Option<NodeId> {
        let native = match *target {
            Target::Builtin(Builtin::Cup) => &language::CUP,
            Target::Native(native) if matches!(native.name, "@@" | "\\o") => native,
            _ => return None,
        };
        let spec = self.spec;
        let ExprKind::Apply(operator, _) = spec[expr].kind else { return None };
        let sides = |link: ExprId| match &spec[link].kind {
            ExprKind::Apply(symbol, args) if *symbol == operator => <[ExprId; 2]>::try_from(&args[..]).ok(),
            _ => None,
        };
        // The strings that are built on the way get ranks, so only what is plainly a sequence is regrouped.
        let is_regroupable = |right: ExprId| {
            native.name != "\\o" || matches!(spec[right].kind, ExprKind::Apply(Symbol::Builtin(Builtin::Tuple), _))
        };
        if !is_regroupable(sides(expr)?[1]) {
            return None;
        }
        // Each operand, with the expression that ends in it.
        let (mut links, mut rest) = (Vec::new(), expr);
        while let Some([left, right]) = sides(rest) {
            links.push((right, rest));
            rest = left;
        }
        if links.len() < FEWEST_LINKS {
            return None;
        }
        links.push((rest, rest));
        links.reverse();
        Some(self.join_by_halves(native, &links, env, at))
    }

    fn join_by_halves(
        &mut self,
        native: &'static Native,
        links: &[(ExprId, ExprId)],
        env: &Env<'s>,
        at: Context<'s>,
    ) -> NodeId {
        let (last, whole) = links[links.len() - 1];
        if links.len() == 1 {
            return self.lower(last, env, at);
        }
        let halves =
            <[_; 2]>::from(links.split_at(links.len() / 2)).map(|half| self.join_by_halves(native, half, env, at));
        self.native(native, halves.into(), whole, at)
    }
}
