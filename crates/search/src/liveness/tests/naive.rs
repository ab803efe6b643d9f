//! The textbook decision procedure, which shares nothing with the real one.
//!
//! It guesses the truth of every `[]` and `<>` subformula at every position. A guess for the next position fixes the
//! one for this. The guesses along a path are right if no `<>` that is true, or `[]` that is false, waits for ever.

use super::toy::Toy;
use crate::Formula::{self, Always, And, Const, Eventually, Not, Or, State, Step};

/// Innermost first.
pub fn temporal_parts<'f>(formula: &'f Formula, parts: &mut Vec<&'f Formula>) {
    match formula {
        Const(_) | State(_) | Step(_) => {}
        Not(body) | Always(body) | Eventually(body) => temporal_parts(body, parts),
        And(operands) | Or(operands) => operands.iter().for_each(|operand| temporal_parts(operand, parts)),
    }
    if matches!(formula, Always(_) | Eventually(_)) && !parts.contains(&formula) {
        parts.push(formula);
    }
}

fn value(formula: &Formula, atoms: (u128, u128), parts: &[&Formula], guess: usize) -> bool {
    match formula {
        Const(value) => *value,
        State(atom) => atoms.0 >> atom & 1 == 1,
        Step(atom) => atoms.1 >> atom & 1 == 1,
        Not(body) => !value(body, atoms, parts, guess),
        And(operands) => operands.iter().all(|operand| value(operand, atoms, parts, guess)),
        Or(operands) => operands.iter().any(|operand| value(operand, atoms, parts, guess)),
        Always(_) | Eventually(_) => guess >> parts.iter().position(|part| *part == formula).unwrap() & 1 == 1,
    }
}

/// Positions, each with the toy's state there, and the steps between them.
pub struct Paths {
    pub states: Vec<u32>,
    pub initial: Vec<usize>,
    pub steps: Vec<(usize, usize)>,
}

struct Arc {
    from: usize,
    to: usize,
    /// The parts that do not wait here.
    settled: usize,
    starts_a_model: bool,
}

/// Whether the formula holds of some endless path.
pub fn is_satisfiable(toy: &Toy, paths: &Paths, formula: &Formula) -> bool {
    let mut parts = Vec::new();
    temporal_parts(formula, &mut parts);
    let guesses = 1 << parts.len();
    let mut arcs = Vec::new();
    for &(from, to) in &paths.steps {
        let (state, target) = (paths.states[from], paths.states[to]);
        let atoms = ((toy.state_atoms)(state).unwrap(), (toy.step_atoms)(state, target));
        for next in 0..guesses {
            let (mut guess, mut settled) = (0, 0);
            for (index, part) in parts.iter().enumerate() {
                let (Always(body) | Eventually(body)) = part else { unreachable!() };
                let (now, later) = (value(body, atoms, &parts, guess), next >> index & 1 == 1);
                let holds = if matches!(part, Always(_)) { now && later } else { now || later };
                guess |= usize::from(holds) << index;
                settled |= usize::from(holds == now) << index;
            }
            let starts_a_model = paths.initial.contains(&from) && value(formula, atoms, &parts, guess);
            arcs.push(Arc { from: from * guesses + guess, to: to * guesses + next, settled, starts_a_model });
        }
    }
    // Keep only the nodes that can go on to settle each part at an arc between kept nodes, until none drops out.
    let mut arcs_into = vec![Vec::new(); paths.states.len() * guesses];
    arcs.iter().for_each(|arc| arcs_into[arc.to].push(arc.from));
    let mut is_kept = vec![true; arcs_into.len()];
    loop {
        let before = is_kept.clone();
        for wanted in (0..parts.len()).map(|index| 1 << index).chain([0]) {
            let goals = arcs.iter().filter(|arc| is_kept[arc.to] && arc.settled & wanted == wanted);
            let mut pending: Vec<_> = goals.map(|arc| arc.from).collect();
            let mut reaches = vec![false; is_kept.len()];
            while let Some(node) = pending.pop() {
                if is_kept[node] && !std::mem::replace(&mut reaches[node], true) {
                    pending.extend(&arcs_into[node]);
                }
            }
            is_kept = reaches;
        }
        if is_kept == before {
            return arcs.iter().any(|arc| arc.starts_a_model && is_kept[arc.to]);
        }
    }
}

/// What is left of the formula, or of its negation, if nothing can be known of steps or of all time.
pub fn finitely(formula: &Formula, sign: bool) -> Formula {
    let each = |operands: &[Formula]| operands.iter().map(|operand| finitely(operand, sign)).collect();
    match (formula, sign) {
        (Const(_) | State(_), true) => formula.clone(),
        (Const(_) | State(_), false) => Not(Box::new(formula.clone())),
        (Not(body), _) => finitely(body, !sign),
        (And(operands), true) | (Or(operands), false) => And(each(operands)),
        (Or(operands), true) | (And(operands), false) => Or(each(operands)),
        (Eventually(body), true) | (Always(body), false) => Eventually(Box::new(finitely(body, sign))),
        (Step(_), _) | (Always(_), true) | (Eventually(_), false) => Const(false),
    }
}
