//! Finds what decides whether a recursion ends. A change there may keep one evaluation from ever returning, which a
//! budget of states would not stop.

use primed_eval::children;
use primed_resolve::{Builtin, ExprId, ExprKind, Spec, Symbol};
use rustc_hash::FxHashSet;

/// The arguments of recursive calls, the conditions and sets that they are made under, and all that those consist of.
///
/// `reach` gives expressions with all their parts, through definitions.
pub fn steering(spec: &Spec, reach: impl Fn(Vec<ExprId>) -> Vec<ExprId>) -> FxHashSet<ExprId> {
    let bodies: Vec<_> = spec.defs.iter().filter(|def| def.is_recursive).map(|def| def.body).collect();
    let is_recursive = |expr: ExprId| match spec[expr].kind {
        ExprKind::Apply(Symbol::Def(def), _) | ExprKind::Operator(Symbol::Def(def)) => spec[def].is_recursive,
        _ => false,
    };
    let recurses = |expr: ExprId| reach(vec![expr]).into_iter().any(is_recursive);
    let (mut forks, mut inputs) = (Vec::new(), Vec::new());
    let written = bodies.into_iter().filter(|&body| !spec[spec[body].module].is_built_in);
    for expr in reach(written.collect()).into_iter().filter(|&expr| recurses(expr)) {
        let (is_fork, steers): (_, Vec<_>) = match &spec[expr].kind {
            ExprKind::Apply(Symbol::Builtin(Builtin::If), parts) => (true, vec![parts[0]]),
            ExprKind::Case { arms, .. } => (true, arms.iter().map(|arm| arm.0).collect()),
            ExprKind::Bounded(_, bounds, _) => (true, bounds.iter().map(|bound| bound.set).collect()),
            ExprKind::Apply(Symbol::Builtin(Builtin::And | Builtin::Or | Builtin::Implies | Builtin::Index), _) => {
                (true, children(spec, expr).into_iter().filter(|&part| !recurses(part)).collect())
            }
            // Arguments are passed by name, so a definition of the user's may decide whether a call is made.
            ExprKind::Apply(Symbol::Def(def), arguments) if !spec[spec[*def].module].is_built_in => {
                let body = arguments.iter().any(|&argument| recurses(argument)).then_some(spec[*def].body);
                (true, arguments.iter().copied().chain(body).collect())
            }
            ExprKind::Apply(Symbol::Param(_), arguments) => (true, arguments.clone()),
            _ => (false, Vec::new()),
        };
        forks.extend(is_fork.then_some(expr));
        inputs.extend(steers);
    }
    reach(inputs).into_iter().chain(forks).collect()
}
