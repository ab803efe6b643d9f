//! Rewrites formulas so that negations stand only on atoms, and as much as possible is a *limit*.
//!
//! A *proposition* has no `[]` or `<>`. A limit is `[]<>p` or `<>[]p` for a proposition `p`, or a conjunction or
//! disjunction of limits. No finite prefix affects a limit, so it can be lifted out of any `[]` or `<>`.

use crate::Formula::{self, Always, And, Const, Eventually, Not, Or, State, Step};

/// How much of a behaviour may be used to show that a formula holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Horizon {
    Endless,
    /// Only finitely many states: the result implies the formula, and has no `[]` and no step atom.
    Finite,
}

/// The normal form of the formula, or of its negation if not `sign`.
pub(super) fn normal(formula: &Formula, sign: bool, horizon: Horizon) -> Formula {
    match formula {
        Const(value) => Const(*value == sign),
        Step(_) if horizon == Horizon::Finite => Const(false),
        State(_) | Step(_) if sign => formula.clone(),
        State(_) | Step(_) => Not(Box::new(formula.clone())),
        Not(body) => normal(body, !sign, horizon),
        And(parts) | Or(parts) => {
            join(matches!(formula, And(_)) == sign, parts.iter().map(|part| normal(part, sign, horizon)))
        }
        Always(body) | Eventually(body) => match matches!(formula, Always(_)) == sign {
            true if horizon == Horizon::Finite => Const(false),
            is_always => quantify(is_always, normal(body, sign, horizon)),
        },
    }
}

pub(super) fn negation(formula: &Formula) -> Formula {
    normal(formula, false, Horizon::Endless)
}

/// The operands of a conjunction if `is_all`, and otherwise of a disjunction. Any other formula is its only operand.
pub(super) fn operands(is_all: bool, formula: Formula) -> Vec<Formula> {
    match (is_all, formula) {
        (true, And(parts)) | (false, Or(parts)) => parts,
        (_, Const(value)) if value == is_all => Vec::new(),
        (_, formula) => vec![formula],
    }
}

/// The conjunction if `is_all`, and otherwise the disjunction.
pub(super) fn join(is_all: bool, parts: impl IntoIterator<Item = Formula>) -> Formula {
    let mut parts: Vec<_> = parts.into_iter().flat_map(|part| operands(is_all, part)).collect();
    match parts.len() {
        _ if parts.contains(&Const(!is_all)) => Const(!is_all),
        0 => Const(is_all),
        1 => parts.remove(0),
        _ if is_all => And(parts),
        _ => Or(parts),
    }
}

/// `[]body` if `is_always`, and otherwise `<>body`.
fn quantify(is_always: bool, body: Formula) -> Formula {
    let is_temporal = !is_proposition(&body);
    match (is_always, body) {
        (_, body @ Const(_)) | (true, body @ Always(_)) | (false, body @ Eventually(_)) => body,
        (_, body) if is_limit(&body) => body,
        (true, And(parts)) | (false, Or(parts)) if is_temporal => {
            join(is_always, parts.into_iter().map(|part| quantify(is_always, part)))
        }
        (true, Or(parts)) | (false, And(parts)) if parts.iter().any(is_limit) => {
            let (limits, rest): (Vec<_>, Vec<_>) = parts.into_iter().partition(is_limit);
            join(!is_always, limits.into_iter().chain([quantify(is_always, join(!is_always, rest))]))
        }
        (true, body) => Always(Box::new(body)),
        (false, body) => Eventually(Box::new(body)),
    }
}

fn contains(formula: &Formula, is_sought: fn(&Formula) -> bool) -> bool {
    is_sought(formula)
        || match formula {
            Const(_) | State(_) | Step(_) => false,
            Not(body) | Always(body) | Eventually(body) => contains(body, is_sought),
            And(parts) | Or(parts) => parts.iter().any(|part| contains(part, is_sought)),
        }
}

pub(super) fn is_proposition(formula: &Formula) -> bool {
    !contains(formula, |part| matches!(part, Always(_) | Eventually(_)))
}

pub(super) fn has_steps(formula: &Formula) -> bool {
    contains(formula, |part| matches!(part, Step(_)))
}

pub(super) fn is_limit(formula: &Formula) -> bool {
    match formula {
        Const(_) | State(_) | Step(_) | Not(_) => false,
        And(parts) | Or(parts) => parts.iter().all(is_limit),
        Always(body) => matches!(&**body, Eventually(inner) if is_proposition(inner)),
        Eventually(body) => matches!(&**body, Always(inner) if is_proposition(inner)),
    }
}

/// Formulas whose disjunction is the given one. A conjunction is distributed over at most one of its operands, so there
/// are no more cases than subformulas.
pub(super) fn cases(formula: Formula) -> Vec<Formula> {
    let is_fork = |part: &Formula| matches!(part, Or(_)) && !is_proposition(part) && !is_limit(part);
    match formula {
        Const(false) => Vec::new(),
        _ if is_proposition(&formula) => vec![formula],
        Or(parts) => parts.into_iter().flat_map(cases).collect(),
        And(mut parts) => {
            let Some(fork) = parts.iter().position(is_fork) else { return vec![And(parts)] };
            let forks = cases(parts.remove(fork));
            forks.into_iter().map(|case| join(true, parts.iter().cloned().chain([case]))).collect()
        }
        _ => vec![formula],
    }
}
