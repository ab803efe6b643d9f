//! Follows a formula down to the parts that decide it.

use primed_resolve::{Binder, Bound, Builtin, ExprId, ExprKind, Level, ParamId, Symbol};
use primed_syntax::Span;
use primed_value::{Kind, Value, symbolic, with_stack};

use super::{Inspector, Misfit, Moment, Subject};
use crate::ir::{RoutineId, Slot};
use crate::lower::{Binding, Env, Target, Term, all_bindings, children};
use crate::machine::Machine;

/// Of an action's `\E`, this many choices are explained.
const MOST_CHOICES: usize = 4;
/// The operands of operands are shown to this depth.
const DEEPEST_PART: u32 = 4;

/// A part of a formula that gives it its truth value.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Reason {
    pub span: Span,
    /// True under a negation, or on the left of `=>`.
    pub holds: bool,
    /// The definitions that lead here, outermost first.
    pub definitions: Vec<String>,
    /// The values of the quantifiers around it.
    pub choices: Vec<(String, Value)>,
    /// The conditions that lead here, such as the left side of `=>`, each with its truth.
    pub premises: Vec<(Span, bool)>,
    /// The values of expressions inside it.
    pub parts: Vec<(Span, Value)>,
    /// For `\in` and `\subseteq`, what exactly does not fit.
    pub misfit: Option<Misfit>,
    /// The set of a quantifier that has nothing to range over.
    pub empty: Option<Span>,
    /// Whether it is about the next state, being inside a primed formula.
    pub is_primed: bool,
}

/// A part of a formula, and how it was reached.
pub(super) type Branch<'s> = (Term<'s>, Reason);

impl<'s> Inspector<'s> {
    /// Several if the subject has alternatives, which all fail. None if it is not false.
    pub fn why_false(&mut self, subject: Subject) -> Vec<Reason> {
        let term = self.term(subject);
        if self.truth(&term) == Some(false) {
            let start = self.start(&term);
            self.why(&term, start)
        } else {
            Vec::new()
        }
    }

    /// A property is split at its `\A`s when it is compiled, so some choices may be made already.
    pub(super) fn start(&self, term: &Term<'s>) -> Reason {
        let choice = |symbol| match symbol {
            Symbol::Param(param) if let Binding::Value(value) = term.env.param(param)? => Some((param, *value)),
            _ => None,
        };
        let mut choices: Vec<_> = self.builder.lowerer.mentions(term.expr).into_iter().filter_map(choice).collect();
        choices.sort_by_key(|choice| choice.0);
        let choices = choices.into_iter().map(|(param, value)| (self.builder.spec[param].name.clone(), value));
        Reason { choices: choices.collect(), ..Reason::default() }
    }

    /// `so_far.holds` is the term's truth.
    pub(super) fn why(&mut self, term: &Term<'s>, so_far: Reason) -> Vec<Reason> {
        with_stack(|| self.descend(term, so_far.clone())).unwrap_or_else(|| vec![self.leaf(term, so_far)])
    }

    fn descend(&mut self, term: &Term<'s>, mut so_far: Reason) -> Option<Vec<Reason>> {
        self.spend()?;
        if let Some((inner, so_far)) = self.enter(term, &so_far) {
            return Some(self.why(&inner, so_far));
        }
        let holds = so_far.holds;
        if let ExprKind::Bounded(binder @ (Binder::Forall | Binder::Exists), bounds, body) =
            &self.builder.spec[term.expr].kind
        {
            let branches = match (*binder == Binder::Exists) == holds {
                true => vec![self.witness(term, bounds, *body, so_far)?],
                false if self.level(term) == Level::Action => self.choices(term, &so_far, MOST_CHOICES)?,
                false => return None,
            };
            return Some(branches.into_iter().flat_map(|(body, so_far)| self.why(&body, so_far)).collect());
        }
        match (self.builder.lowerer.as_builtin(term)?, holds) {
            ((Builtin::And, args), false) | ((Builtin::Or, args), true) => {
                let mut truths = args.iter().map_while(|&arg| Some((arg, self.truth(&term.at(arg))?)));
                let (decisive, _) = truths.find(|found| found.1 == holds)?;
                Some(self.why(&term.at(decisive), so_far))
            }
            ((Builtin::And | Builtin::Or, args), _) if !args.iter().all(|&arg| self.is_atom(&term.at(arg))) => {
                Some(args.iter().flat_map(|&arg| self.why(&term.at(arg), so_far.clone())).collect())
            }
            ((Builtin::Not, &[operand]), _) => {
                let mut reasons = self.why(&term.at(operand), Reason { holds: !holds, ..so_far });
                if let [only] = &mut reasons[..]
                    && only.span == self.builder.spec[operand].span
                {
                    (only.span, only.holds) = (self.builder.span(term), holds);
                }
                Some(reasons)
            }
            ((Builtin::Implies, &[premise, conclusion]), _) => {
                if !self.truth(&term.at(premise))? {
                    return Some(self.why(&term.at(premise), Reason { holds: false, ..so_far }));
                }
                so_far.premises.push((self.builder.spec[premise].span, true));
                self.gather(&term.at(premise), 0, &mut so_far.parts);
                Some(self.why(&term.at(conclusion), so_far))
            }
            ((Builtin::BoxAction, &[action, _]), false) => Some(self.why(&term.at(action), so_far)),
            ((Builtin::Enabled, &[action]), false) if !term.env.is_instantiated() => {
                Some(self.in_state(|this| this.blockers(&term.at(action), &[], so_far)))
            }
            ((Builtin::Prime, &[operand]), _) => {
                let here = self.moment.clone();
                self.move_to(Moment { state: Some(here.next.clone()?), next: None, level: here.level + 1 });
                let reasons = self.why(&term.at(operand), Reason { is_primed: true, ..so_far });
                self.move_to(here);
                Some(reasons)
            }
            _ => None,
        }
    }

    /// The one part that a term stands for: the body of a definition or a LET, or the arm that applies.
    pub(super) fn enter(&mut self, term: &Term<'s>, so_far: &Reason) -> Option<Branch<'s>> {
        let (spec, mut so_far) = (self.builder.spec, so_far.clone());
        let (arms, other) = match &spec[term.expr].kind {
            ExprKind::Case { arms, other } => (arms.clone(), *other),
            ExprKind::Apply(Symbol::Builtin(Builtin::If), args) => (vec![(args[0], args[1])], Some(args[2])),
            kind => {
                let inner = self.builder.lowerer.unfold(term)?;
                if let ExprKind::Apply(Symbol::Def(def), _) = *kind {
                    so_far.definitions.push(self.name(def));
                    // The text of a built-in module is not the user's to read.
                    if spec[spec[spec[def].instance_of.unwrap_or(def)].module].is_built_in {
                        return None;
                    }
                }
                return Some((inner, so_far));
            }
        };
        for &(guard, arm) in &arms {
            let holds = self.truth(&term.at(guard))?;
            if holds || arms.len() == 1 {
                so_far.premises.push((spec[guard].span, holds));
            }
            if holds {
                return Some((term.at(arm), so_far));
            }
        }
        Some((term.at(other?), so_far))
    }

    /// The body of a quantifier for the first choices, if there are any.
    pub(super) fn choices(&mut self, term: &Term<'s>, so_far: &Reason, most: usize) -> Option<Vec<Branch<'s>>> {
        let ExprKind::Bounded(_, bounds, body) = &self.builder.spec[term.expr].kind else { return None };
        let sets: Vec<_> = self.sets(term, bounds)?.into_iter().map(|set| &set[..set.len().min(most)]).collect();
        let size = sets.iter().try_fold(1_usize, |size, set| size.checked_mul(set.len()))?;
        if size == 0 || size > 64 * most {
            return None;
        }
        let all = all_bindings(self.heap(), bounds, &sets, Binding::Value)?;
        Some(all.into_iter().take(most).map(|params| self.choose(term.at(*body), params, so_far.clone())).collect())
    }

    pub(super) fn sets(&mut self, term: &Term<'s>, bounds: &[Bound]) -> Option<Vec<&'s [Value]>> {
        let elements = |bound: &Bound| {
            let set = self.ask(&term.at(bound.set))?;
            symbolic::elements(&mut self.builder.lowerer.machine, set).ok()
        };
        bounds.iter().map(elements).collect()
    }

    pub(super) fn choose(
        &mut self,
        body: Term<'s>,
        params: Vec<(ParamId, Binding<'s>)>,
        mut so_far: Reason,
    ) -> Branch<'s> {
        for (param, binding) in &params {
            if let Binding::Value(value) = binding {
                so_far.choices.push((self.builder.spec[*param].name.clone(), *value));
            }
        }
        (Term { expr: body.expr, env: self.builder.lowerer.bind(&body.env, RoutineId::ROOT, params) }, so_far)
    }

    /// The first choice for which the body has the truth `so_far.holds`. The body is compiled once for all.
    fn witness(&mut self, term: &Term<'s>, bounds: &[Bound], body: ExprId, so_far: Reason) -> Option<Branch<'s>> {
        let sets = self.sets(term, bounds)?;
        let (env, slots) = self.with_slots(term, bounds);
        let node = self.lower(&Term { expr: body, env });
        let code = self.builder.prepare(|compiler| compiler.value(node));
        let machine = &mut self.builder.lowerer.machine;
        let mut is_witness = |machine: &mut _| Some(code.run(machine).ok()? == Value::bool(so_far.holds));
        find_choice(machine, bounds, &sets, &slots, &mut is_witness)?.then_some(())?;
        let params = slots.iter().map(|&(name, slot)| (name, Binding::Value(machine.slots[slot.index as usize])));
        let params = params.collect();
        Some(self.choose(term.at(body), params, so_far))
    }

    /// The environment of a quantifier's body, in which each bound name stands for a new slot.
    pub(super) fn with_slots(&mut self, term: &Term<'s>, bounds: &[Bound]) -> (Env<'s>, Vec<(ParamId, Slot)>) {
        let lowerer = &mut self.builder.lowerer;
        let names = bounds.iter().flat_map(|bound| &bound.names);
        let slots: Vec<_> = names.map(|&name| (name, lowerer.program.new_slot(RoutineId::ROOT))).collect();
        let locals = slots.iter().map(|&(name, slot)| (name, Binding::Local(slot))).collect();
        (lowerer.bind(&term.env, RoutineId::ROOT, locals), slots)
    }

    /// Whether a formula has no parts that are formulas worth naming.
    fn is_atom(&mut self, term: &Term<'s>) -> bool {
        match self.builder.lowerer.as_builtin(term) {
            Some((Builtin::Not, &[operand])) => with_stack(|| self.is_atom(&term.at(operand))),
            Some((Builtin::And | Builtin::Or | Builtin::Implies | Builtin::If | Builtin::Enabled, _)) => false,
            Some(_) => true,
            None if matches!(self.builder.spec[term.expr].kind, ExprKind::Bounded(..) | ExprKind::Case { .. }) => false,
            None => self.builder.lowerer.unfold(term).is_none(),
        }
    }

    pub(super) fn leaf(&mut self, term: &Term<'s>, mut reason: Reason) -> Reason {
        reason.span = self.builder.span(term);
        match (&self.builder.spec[term.expr].kind, self.builder.lowerer.as_builtin(term)) {
            (ExprKind::Bounded(_, bounds, _), _) => {
                reason.empty = self.first_empty(term, bounds.iter().map(|it| it.set))
            }
            (_, Some((builtin @ (Builtin::In | Builtin::Subseteq), &[left, right]))) if !reason.holds => {
                if builtin == Builtin::In {
                    reason.empty = self.first_empty(term, [right]);
                }
                let sides = self.ask(&term.at(left)).zip(self.ask(&term.at(right)));
                let span = self.builder.spec[left].span;
                reason.misfit = sides.and_then(|(value, set)| self.misfit(span, value, set, builtin == Builtin::In));
            }
            (_, Some((Builtin::And | Builtin::Or, args))) => {
                args.iter().for_each(|&arg| self.gather(&term.at(arg), 0, &mut reason.parts));
            }
            (_, Some((Builtin::Unchanged, &[subscript]))) => {
                let mut components = Vec::new();
                self.builder.lowerer.components(term.at(subscript), None, &mut components);
                reason.misfit = components.iter().find_map(|component| self.change(component));
            }
            _ => {}
        }
        if reason.misfit.is_none() && reason.empty.is_none() {
            self.gather(term, 0, &mut reason.parts);
        }
        reason
    }

    fn first_empty(&mut self, term: &Term<'s>, sets: impl IntoIterator<Item = ExprId>) -> Option<Span> {
        let is_empty = |&set: &ExprId| {
            let set = self.ask(&term.at(set));
            let machine = &mut self.builder.lowerer.machine;
            let size = set.and_then(|set| symbolic::size_bound(&machine.heap, set));
            let is_small = size.is_some_and(|size| size <= super::LARGEST_LISTED);
            is_small && set.is_some_and(|set| symbolic::elements(machine, set).is_ok_and(<[_]>::is_empty))
        };
        sets.into_iter().find(is_empty).map(|set| self.builder.spec[set].span)
    }

    /// The values that a formula compares. Evaluates only operands that the formula itself needs, and variables.
    fn gather(&mut self, term: &Term<'s>, depth: u32, parts: &mut Vec<(Span, Value)>) {
        let spec = self.builder.spec;
        let (operands, is_shown): (&[ExprId], _) = match &spec[term.expr].kind {
            ExprKind::Int(_) | ExprKind::String(_) | ExprKind::Operator(_) => return,
            ExprKind::Apply(symbol, args) => match self.builder.lowerer.target(*symbol, &term.env) {
                Target::Builtin(Builtin::Not) => return with_stack(|| self.gather(&term.at(args[0]), depth, parts)),
                Target::Builtin(Builtin::And | Builtin::Or | Builtin::Implies | Builtin::If | Builtin::Enabled) => {
                    (&[], depth > 0)
                }
                Target::Builtin(Builtin::Prime | Builtin::Unchanged) => (&[], depth > 0),
                Target::Builtin(Builtin::Index) => (&args[1..], true),
                Target::Builtin(Builtin::FunctionSet | Builtin::Powerset | Builtin::Product | Builtin::Tuple) => {
                    (args, false)
                }
                Target::Builtin(_) | Target::Native(_) => (args, depth > 0),
                _ => (&[], depth > 0),
            },
            ExprKind::Bounded(..) if depth == 0 => return self.gather_variables(term, parts),
            ExprKind::RecordSet(_) => return,
            _ => (&[], true),
        };
        if is_shown && let Some(value) = self.ask(term) {
            parts.push((spec[term.expr].span, value));
        }
        if depth < DEEPEST_PART {
            operands.iter().for_each(|&operand| self.gather(&term.at(operand), depth + 1, parts));
        }
    }

    fn gather_variables(&mut self, term: &Term<'s>, parts: &mut Vec<(Span, Value)>) {
        let (spec, mut pending, mut seen) = (self.builder.spec, vec![term.expr], Vec::new());
        while let Some(expr) = pending.pop() {
            match spec[expr].kind {
                ExprKind::Apply(Symbol::Decl(decl), _) if spec[decl].is_variable && !seen.contains(&decl) => {
                    seen.push(decl);
                    parts.extend(self.ask(&term.at(expr)).map(|value| (spec[expr].span, value)));
                }
                _ => pending.extend(children(spec, expr).into_iter().rev()),
            }
        }
    }
}

/// Leaves in the slots the first choice that is wanted. As in the evaluator, the first bound turns fastest.
pub(super) fn find_choice<'s>(
    machine: &mut Machine<'s>,
    bounds: &[Bound],
    sets: &[&[Value]],
    slots: &[(ParamId, Slot)],
    is_wanted: &mut dyn FnMut(&mut Machine<'s>) -> Option<bool>,
) -> Option<bool> {
    let Some((bound, inner)) = bounds.split_last() else { return is_wanted(machine) };
    let (inner_slots, own) = slots.split_at(slots.len() - bound.names.len());
    for element in sets[inner.len()] {
        let values = if bound.is_tuple {
            machine.heap.node_of(Kind::Tuple, *element)?.items
        } else {
            std::slice::from_ref(element)
        };
        own.iter().zip(values).for_each(|((_, slot), &value)| machine.write(slot.index, value));
        if find_choice(machine, inner, sets, inner_slots, is_wanted)? {
            return Some(true);
        }
    }
    Some(false)
}
