//! Splits Next into the actions that TLC names in a trace, and lowers them.

use primed_resolve::{Binder, Bound, Builtin, DefId, ExprId, ExprKind, Level, ParamId, Spec, Symbol};
use primed_value::{Value, symbolic, with_stack};
use rustc_hash::FxHashMap;

use super::ActionLabel;
use super::builder::Builder;
use super::formulas::Part;
use crate::ir::{NodeId, RoutineId};
use crate::lower::{Binding, Env, MOST_INSTANCES, Mode, Target, Term, all_bindings};

/// Instances of one action share their code if they would otherwise have more nodes than this.
const LARGEST_SPECIALISED: u64 = 30_000;
/// Ends the splitting of a recursive action.
const MOST_NESTED_CALLS: u32 = 200;

pub(crate) struct Action<'s> {
    pub term: Term<'s>,
    /// The last definition that was entered.
    pub def: Option<DefId>,
    /// Where TLC says that it is.
    pub location: ExprId,
    /// Whether its names stand for nothing but values, so that other instances may use its code.
    is_plain: bool,
    /// How many definitions were entered.
    depth: u32,
}

/// Equal for two terms only if they mean the same.
pub(crate) type TermKey = (ExprId, u32, Vec<Value>);

impl Action<'_> {
    pub fn label(&self, spec: &Spec) -> ActionLabel {
        let params = self.def.iter().flat_map(|&def| &spec[def].params);
        ActionLabel {
            name: self.def.map(|def| spec[def].name.clone()),
            arguments: params.filter_map(|&param| Some((spec[param].name.clone(), self.value_of(param)?))).collect(),
            location: self.location,
            span: spec[self.term.expr].span,
            def: self.def,
        }
    }

    fn value_of(&self, param: ParamId) -> Option<Value> {
        if let Binding::Generic(value) = self.term.env.param(param)? { Some(*value) } else { None }
    }
}

impl<'s> Builder<'s> {
    pub fn split(&mut self, next: Part<'s>, instance: Option<ExprId>) -> Vec<Action<'s>> {
        let whole = Action {
            location: instance.unwrap_or(next.term.expr),
            term: next.term,
            def: next.def,
            is_plain: true,
            depth: 0,
        };
        let mut actions = Vec::new();
        match instance {
            Some(_) => actions.push(whole),
            None => self.split_into(whole, &mut actions),
        }
        actions
    }

    fn split_into(&mut self, action: Action<'s>, actions: &mut Vec<Action<'s>>) {
        let (spec, env) = (self.spec, &action.term.env);
        let part = |expr, env| Action { term: Term { expr, env }, location: expr, ..action };
        let parts = match &spec[action.term.expr].kind {
            _ if actions.len() >= MOST_INSTANCES => Vec::new(),
            ExprKind::Let(defs, body) => vec![part(*body, self.lowerer.enter_let(defs, env, None))],
            ExprKind::Bounded(Binder::Exists, bounds, body) => {
                let envs = self.bindings(bounds, env, Binding::Generic).unwrap_or_default();
                envs.into_iter().map(|env| part(*body, env)).collect()
            }
            ExprKind::Apply(symbol, args) => match (self.lowerer.target(*symbol, env), *symbol) {
                (Target::Builtin(Builtin::Or), _) => args.iter().map(|&arg| part(arg, env.clone())).collect(),
                (Target::Builtin(_), _) => Vec::new(),
                (Target::Def(def, outer), _) if let Some(body) = self.enter(def, &outer, args, &action) => vec![body],
                (Target::Bound(Binding::Name(expr, env, _)), Symbol::Def(def)) => {
                    vec![Action { def: Some(def), ..part(expr, env) }]
                }
                (_, Symbol::Def(def)) => return actions.push(Action { def: Some(def), ..action }),
                _ => Vec::new(),
            },
            _ => Vec::new(),
        };
        if parts.is_empty() {
            actions.push(action);
        }
        parts.into_iter().for_each(|part| with_stack(|| self.split_into(part, actions)));
    }

    /// The body of a definition, if all its arguments can be evaluated now.
    fn enter(&mut self, def: DefId, outer: &Env<'s>, args: &[ExprId], caller: &Action<'s>) -> Option<Action<'s>> {
        let (definition, env) = (&self.spec[def], &caller.term.env);
        if args.iter().any(|&arg| self.spec[arg].level != Level::Constant) || caller.depth == MOST_NESTED_CALLS {
            return None;
        }
        let (mut params, mut is_plain) = (Vec::new(), caller.is_plain);
        for (&param, &expr) in definition.params.iter().zip(args) {
            let binding = match self.spec[expr].kind {
                ExprKind::Operator(symbol) => Binding::Operator(symbol, env.clone()),
                _ => Binding::Generic(self.evaluate(&Term { expr, env: env.clone() }, None).ok()?),
            };
            is_plain &= matches!(binding, Binding::Generic(_));
            params.push((param, binding));
        }
        let term = Term { expr: definition.body, env: self.lowerer.bind(outer, RoutineId::ROOT, params) };
        Some(Action { term, def: Some(def), location: definition.body, is_plain, depth: caller.depth + 1 })
    }

    /// An environment for each choice of elements, if the sets can be evaluated without a state.
    pub fn bindings(
        &mut self,
        bounds: &[Bound],
        env: &Env<'s>,
        bind: fn(Value) -> Binding<'s>,
    ) -> Option<Vec<Env<'s>>> {
        let mut sets = Vec::new();
        for bound in bounds {
            let set = self.evaluate(&Term { expr: bound.set, env: env.clone() }, None).ok()?;
            sets.push(symbolic::elements(&mut self.lowerer.machine, set).ok()?);
        }
        let choices = all_bindings(&self.lowerer.machine.heap, bounds, &sets, bind)?;
        Some(choices.into_iter().map(|params| self.lowerer.bind(env, RoutineId::ROOT, params)).collect())
    }

    /// `None` if the term depends on names that stand for more than a value.
    pub fn key(&mut self, term: &Term<'s>) -> Option<TermKey> {
        let Term { expr, env } = std::iter::successors(Some(term.clone()), |term| {
            let is_name =
                matches!(&self.spec[term.expr].kind, ExprKind::Apply(Symbol::Def(_), args) if args.is_empty());
            is_name.then(|| self.lowerer.unfold(term))?
        })
        .last()?;
        let bindings = self
            .lowerer
            .mentions(expr)
            .into_iter()
            .filter_map(|symbol| if let Symbol::Param(param) = symbol { env.param(param) } else { None });
        let value = |binding: &Binding<'s>| {
            if let Binding::Value(value) | Binding::Generic(value) = binding { Some(*value) } else { None }
        };
        Some((expr, env.id().instance, bindings.map(value).collect::<Option<_>>()?))
    }

    /// Each one's node, and the values that it needs in the root's frame.
    pub fn lower_actions(&mut self, actions: &[Action<'s>]) -> Vec<(NodeId, &'s [(u32, Value)])> {
        let mut instances = FxHashMap::<ExprId, u64>::default();
        actions.iter().for_each(|action| *instances.entry(action.term.expr).or_default() += 1);
        let mut shared = FxHashMap::default();
        let lower = |action: &Action<'s>| {
            let (expr, name) = (action.term.expr, action.def.map(|def| self.spec[def].name.as_str()));
            let is_large = instances[&expr] > 1
                && instances[&expr] * u64::from(self.lowerer.outline(expr).size) > LARGEST_SPECIALISED;
            if action.is_plain && (is_large || !self.lowerer.machine.shortcuts.specialise) {
                let (node, slots) =
                    shared.entry(expr).or_insert_with(|| self.lowerer.lower_generally(&action.term, name));
                let arguments = slots.iter().map(|&(param, slot)| Some((slot.index, action.value_of(param)?)));
                if let Some(arguments) = arguments.collect::<Option<Vec<_>>>() {
                    return (*node, &*self.arena.alloc_slice_copy(&arguments));
                }
            }
            (self.lowerer.lower_root(&action.term, name, Mode::ACTION), &[][..])
        };
        actions.iter().map(lower).collect()
    }
}
