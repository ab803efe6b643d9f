//! Quantifiers, CHOOSE and the constructors that bind names.

use primed_resolve::{self as resolve, ExprId, ParamId};
use primed_value::{Error, Heap, Kind as ValueKind, Value};

use super::universe::Unrolled;
use super::{Binding, Context, Env, Lowerer};
use crate::ir::{Binder, Bound, Kind, NodeId, Pattern};
use crate::natives::language;

/// A quantifier over constant sets is unrolled if that gives about this many nodes at most.
const LARGEST_UNROLLED: u64 = 400;
/// Unrolling stops once the program has this many nodes.
pub(crate) const UNROLLING_BUDGET: usize = 50_000;
/// A formula is taken apart into no more than this many instances.
pub(crate) const MOST_INSTANCES: usize = 1 << 20;

type Params<'s> = Vec<(ParamId, Binding<'s>)>;

pub(crate) fn unbounded(binder: resolve::Binder) -> Error {
    let message = match binder {
        resolve::Binder::Choose => {
            "cannot evaluate a CHOOSE that has no set to choose from; the configuration can give its definition a model value, as in `None = None`"
        }
        resolve::Binder::TemporalExists | resolve::Binder::TemporalForall => "cannot evaluate a temporal quantifier",
        _ => "cannot evaluate a quantifier that has no set to range over; write it with `\\in S`",
    };
    Error::new("unbounded", message)
}

impl<'s> Lowerer<'s> {
    pub(super) fn lower_binder(
        &mut self,
        binder: resolve::Binder,
        bounds: &[resolve::Bound],
        body: ExprId,
        expr: ExprId,
        env: &Env<'s>,
        at: Context<'s>,
    ) -> NodeId {
        let (mut lowered, params) = self.lower_bounds(bounds, env, at);
        let binder = match binder {
            resolve::Binder::Forall | resolve::Binder::TemporalForall => Binder::Forall,
            resolve::Binder::Exists | resolve::Binder::TemporalExists => Binder::Exists,
            resolve::Binder::Choose => Binder::Choose,
            resolve::Binder::Filter => Binder::Filter,
            resolve::Binder::Map => Binder::Map,
            resolve::Binder::Function => Binder::Function,
        };
        if matches!(binder, Binder::Forall | Binder::Exists)
            && let Some(copies) = self.unrolled(bounds, &lowered, body)
        {
            let lower_copy = |params| {
                let inner = self.bind(env, at.routine, params);
                self.lower(body, &inner, at)
            };
            let mut copies: Vec<_> = copies.into_iter().map(lower_copy).collect();
            if binder == Binder::Exists {
                return self.or(copies, expr, at);
            }
            // The first copy stays, since its place in the order is special.
            let later = copies.split_off(copies.len().min(1));
            copies.extend(later.into_iter().filter(|&copy| self.program.constant(copy) != Some(Value::TRUE)));
            return if copies.len() > 2 { self.add(Kind::Each(copies), expr, at) } else { self.and(copies, expr, at) };
        }
        if binder == Binder::Function {
            lowered = vec![self.as_one_bound(lowered, expr, at)];
        }
        let inner = self.bind(env, at.routine, params);
        let first_node = self.program.nodes.len();
        let general = self.lower(body, &inner, at.in_loop());
        let universe = self.likely_universe(binder, &lowered, first_node, at);
        let (set, general) = (lowered[0].set, self.add(Kind::Bind(binder, lowered, general), expr, at));
        let Some(universe) = universe else { return general };
        let copies = self.machine.heap.plain_elements(universe).unwrap_or_default().iter().map(|&element| {
            let inner = self.bind(env, at.routine, vec![(bounds[0].names[0], Binding::Value(element))]);
            (element, self.lower(body, &inner, at))
        });
        let unrolled = Unrolled { set, universe, copies: copies.collect() };
        self.within_universe(binder, unrolled, general, expr, at)
    }

    pub(super) fn lower_bounds(
        &mut self,
        bounds: &[resolve::Bound],
        env: &Env<'s>,
        at: Context<'s>,
    ) -> (Vec<Bound>, Params<'s>) {
        let mut params = Vec::new();
        let lower_bound = |bound: &resolve::Bound| {
            let slots: Vec<_> = bound.names.iter().map(|_| self.program.new_slot(at.routine)).collect();
            params.extend(bound.names.iter().zip(&slots).map(|(&name, &slot)| (name, Binding::Local(slot))));
            let pattern = match bound.is_tuple {
                true => Pattern::Tuple(slots.into_iter().map(Pattern::Name).collect()),
                false => Pattern::Name(slots[0]),
            };
            Bound { pattern, set: self.lower(bound.set, env, at) }
        };
        (bounds.iter().map(lower_bound).collect(), params)
    }

    /// A function of several arguments is one of a tuple.
    pub(super) fn as_one_bound(&mut self, mut bounds: Vec<Bound>, expr: ExprId, at: Context<'s>) -> Bound {
        if bounds.len() == 1 {
            return bounds.swap_remove(0);
        }
        let (patterns, sets) = bounds.into_iter().map(|bound| (bound.pattern, bound.set)).unzip();
        Bound { pattern: Pattern::Tuple(patterns), set: self.native(&language::PRODUCT, sets, expr, at) }
    }

    fn unrolled(&mut self, bounds: &[resolve::Bound], lowered: &[Bound], body: ExprId) -> Option<Vec<Params<'s>>> {
        if !self.machine.shortcuts.specialise || self.program.nodes.len() > UNROLLING_BUDGET {
            return None;
        }
        let elements = |bound: &Bound| self.machine.heap.plain_elements(self.program.constant(bound.set)?);
        let sets: Vec<_> = lowered.iter().map(elements).collect::<Option<_>>()?;
        let size =
            sets.iter().fold(u64::from(self.outline(body).size), |size, set| size.saturating_mul(set.len() as u64));
        if size > LARGEST_UNROLLED { None } else { all_bindings(&self.machine.heap, bounds, &sets, Binding::Value) }
    }
}

/// Every choice of elements, the first bound varying fastest. `None` if an element does not fit its tuple of names,
/// or there are too many choices.
pub(crate) fn all_bindings<'s>(
    heap: &Heap<'_>,
    bounds: &[resolve::Bound],
    sets: &[&[Value]],
    bind: fn(Value) -> Binding<'s>,
) -> Option<Vec<Params<'s>>> {
    let mut choices = vec![Vec::new()];
    for (bound, set) in bounds.iter().zip(sets) {
        if choices.len().saturating_mul(set.len()) > MOST_INSTANCES {
            return None;
        }
        let mut longer = Vec::new();
        for element in *set {
            let values = if bound.is_tuple {
                heap.node_of(ValueKind::Tuple, *element)?.items
            } else {
                std::slice::from_ref(element)
            };
            if values.len() != bound.names.len() {
                return None;
            }
            let added = || bound.names.iter().zip(values).map(|(&name, &value)| (name, bind(value)));
            longer.extend(choices.iter().map(|earlier: &Params<'s>| earlier.iter().cloned().chain(added()).collect()));
        }
        choices = longer;
    }
    Some(choices)
}
