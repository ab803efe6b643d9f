//! Which states count as the same: fingerprints, under SYMMETRY and VIEW.

use std::sync::{Arc, OnceLock};

use primed_resolve::{Builtin, ExprId, ExprKind, Symbol};
use primed_syntax::config::{Config, Name, Replacement};
use primed_value::{Heap, Items, Members, Symmetry, Value, symbolic};

use super::Worker;
use super::builder::{Builder, Named};
use super::formulas::Part;
use crate::ir::{Bank, NodeId, Site};
use crate::lower::{Env, Mode, Term};
use crate::machine::{Eval, Machine, Test};
use crate::meanings::lookup;
use crate::{Error, Warning};

#[derive(Clone)]
enum View<'s> {
    Whole,
    /// A tuple of variables, by their positions in ascending order.
    Variables(Vec<usize>),
    Computed(Test<'s>),
}

/// Each worker has a copy, with caches of its own.
#[derive(Clone)]
pub(crate) struct Identity<'s> {
    view: View<'s>,
    symmetry: Option<Symmetry>,
    /// The order in which the symmetry takes the variables. All workers share it.
    order: Arc<OnceLock<Vec<usize>>>,
    /// Where the configuration names the symmetry.
    site: &'s Site<'s>,
    /// What each variable of the state being expanded adds to its fingerprint, and their sum.
    terms: Vec<u64>,
    sum: u64,
}

impl<'s> Builder<'s> {
    /// The declared symmetry, if it has any effect. Unless `as_tlc`, all code from now on watches for what breaks it.
    pub fn declared_symmetry(&mut self, config: &Config, as_tlc: bool) -> Result<Option<Symmetry>, Error> {
        let Some(name) = &config.symmetry else { return Ok(None) };
        let symmetry = Some(self.symmetry(name)?).filter(|symmetry| symmetry.order() > 1);
        if let (Some(symmetry), false) = (&symmetry, as_tlc) {
            self.compiled.members = Some(Members(self.arena.alloc_slice_copy(symmetry.members())));
            self.lowerer.watch(symmetry.clone());
        }
        Ok(symmetry)
    }

    /// For each variable, whether the VIEW might hide it. None is, without a VIEW.
    pub fn hidden_variables(&mut self, config: &Config) -> Result<Vec<bool>, Error> {
        let shown = match config.view.as_ref().map(|name| self.named(name, "the view")).transpose()? {
            None => return Ok(vec![false; self.spec.variables.len()]),
            Some(Named::Def(_, term)) => self.variables_among(term),
            Some(Named::Value(_)) => Vec::new(),
        };
        Ok(self.spec.variables.iter().map(|&variable| !shown.contains(&Some(variable))).collect())
    }

    /// Also gives the node of a view that must be evaluated.
    pub fn identity(
        &mut self,
        config: &Config,
        symmetry: Option<Symmetry>,
    ) -> Result<(Identity<'s>, Option<NodeId>), Error> {
        if let Some(Ok(Symbol::Def(def))) =
            config.symmetry.as_ref().map(|name| lookup(&self.spec[self.spec.root], name))
        {
            self.warn_of_small_sets(self.spec[def].body, config);
        }
        let (view, node) = match &config.view {
            None => (View::Whole, None),
            Some(name) => self.view(name)?,
        };
        let span = config.symmetry.as_ref().map(|name| name.span).unwrap_or_default();
        let site = self.arena.alloc(Site { span, within: None });
        let terms = vec![0; self.spec.variables.len()];
        Ok((Identity { view, symmetry, order: Arc::default(), site, terms, sum: 0 }, node))
    }

    fn symmetry(&mut self, name: &Name) -> Result<Symmetry, Error> {
        let set = match self.named(name, "the symmetry")? {
            Named::Value(set) => set,
            Named::Def(def, term) => self.evaluate(&term, Some(&self.spec[def].name))?,
        };
        let machine = &mut self.lowerer.machine;
        let generators = symbolic::settle(machine, set).and_then(|set| symbolic::elements(machine, set));
        generators
            .and_then(|generators| Symmetry::generated_by(&machine.heap, generators))
            .map_err(|error| Error::evaluation(&error, name.span))
    }

    /// A set of under two elements has no symmetry. It is named as the constant that it replaces, if it replaces one.
    fn warn_of_small_sets(&mut self, symmetry: ExprId, config: &Config) {
        let mut small = Vec::new();
        for expr in self.permuted_sets(symmetry) {
            let Ok(set) = self.evaluate(&Term { expr, env: Env::default() }, None) else { continue };
            if symbolic::elements(&mut self.lowerer.machine, set).is_ok_and(|elements| elements.len() < 2) {
                let replaced = config.overrides.iter().find(|it| match (&it.replacement, &self.spec[expr].kind) {
                    (Replacement::Definition(by), &ExprKind::Apply(Symbol::Def(def), _)) => {
                        by.text == self.spec[def].name
                    }
                    _ => false,
                });
                small.push((self.spec[expr].span, replaced.map(|it| it.name.text.clone())));
            }
        }
        if !small.is_empty() {
            self.warn(Warning::SmallSymmetrySets(small));
        }
    }

    /// Each `S` of `Permutations(S) \cup ...`.
    fn permuted_sets(&self, expr: ExprId) -> Vec<ExprId> {
        match &self.spec[expr].kind {
            ExprKind::Apply(Symbol::Def(def), set) if self.spec[*def].name == "Permutations" => set.clone(),
            ExprKind::Apply(Symbol::Builtin(Builtin::Cup), parts) => {
                parts.iter().flat_map(|&part| self.permuted_sets(part)).collect()
            }
            _ => Vec::new(),
        }
    }

    fn view(&mut self, name: &Name) -> Result<(View<'s>, Option<NodeId>), Error> {
        let (def, term) = match self.named(name, "the view")? {
            Named::Def(def, term) => (def, term),
            Named::Value(_) => return Ok((View::Variables(Vec::new()), None)),
        };
        if let Some(mut positions) = self.positions(term.clone())
            && self.lowerer.machine.shortcuts.specialise
        {
            positions.sort_unstable();
            positions.dedup();
            return Ok((View::Variables(positions), None));
        }
        let node = self.lower(&Part { term, def: Some(def) }, Mode::NEW_STATE);
        Ok((View::Computed(self.compiler().test(node)), Some(node)))
    }
}

impl Worker<'_, '_> {
    /// What the VIEW sees of a state, if there is one: some variables, or one value without a name.
    pub fn viewed(&mut self, state: &[Value]) -> Option<Vec<(String, Value)>> {
        match &self.model.identity.view {
            View::Whole => None,
            View::Variables(positions) => {
                Some(positions.iter().map(|&at| (self.model.variables()[at].to_owned(), state[at])).collect())
            }
            View::Computed(view) => {
                self.machine.load(Bank::CURRENT, state);
                self.machine.load(Bank::NEXT, state);
                let value = view.code.run(&mut self.machine).map_err(|_| self.machine.take_error()).ok()?;
                Some(vec![(String::new(), value)])
            }
        }
    }
}

impl<'s> Identity<'s> {
    pub fn symmetry(&self) -> Option<&Symmetry> {
        self.symmetry.as_ref()
    }

    /// It follows from the first initial state, and fingerprints under a symmetry depend on it.
    pub fn hashing_order(&self) -> Option<Vec<usize>> {
        self.order.get().cloned()
    }

    pub fn keep_hashing_order(&self, order: Option<Vec<usize>>) {
        if let Some(order) = order {
            self.order.get_or_init(|| order);
        }
    }

    /// From now on, fingerprints are of whole states.
    pub fn drop_view(&mut self) {
        (self.view, self.order) = (View::Whole, Arc::default());
    }

    /// Notes the state in the current bank, from which most of its successors' fingerprints follow.
    #[inline]
    pub fn begin(&mut self, machine: &Machine<'s>) {
        if let (View::Whole, None) = (&self.view, &self.symmetry) {
            self.sum = 0;
            for (position, (term, &value)) in self.terms.iter_mut().zip(machine.state(Bank::CURRENT)).enumerate() {
                *term = machine.heap.fingerprint_term(position, value);
                self.sum = self.sum.wrapping_add(*term);
            }
        }
    }

    /// Of the state in the next bank.
    #[inline(always)]
    pub fn fingerprint(&mut self, machine: &mut Machine<'s>) -> Eval<u64> {
        let (View::Whole, None) = (&self.view, &self.symmetry) else { return self.reduced_fingerprint(machine) };
        let (next, mut sum) = (machine.state(Bank::NEXT), self.sum);
        for (word, &(mut changed)) in machine.changed[machine.layout.words_of(Bank::NEXT)].iter().enumerate() {
            while changed != 0 {
                let position = 64 * word + changed.trailing_zeros() as usize;
                changed &= changed - 1;
                sum = sum
                    .wrapping_add(machine.heap.fingerprint_term(position, next[position]))
                    .wrapping_sub(self.terms[position]);
            }
        }
        Ok(sum)
    }

    #[inline(never)]
    fn reduced_fingerprint(&mut self, machine: &mut Machine<'s>) -> Eval<u64> {
        let start = machine.layout.slots(Bank::NEXT).start;
        let state = &machine.slots[start..][..machine.layout.variables];
        let Some(symmetry) = &mut self.symmetry else {
            return match &self.view {
                View::Variables(positions) => {
                    Ok(sum(positions.iter().map(|&position| machine.heap.fingerprint_term(position, state[position]))))
                }
                View::Computed(view) => viewed(view, machine),
                View::Whole => unreachable!("the caller handles it"),
            };
        };
        let order = self.order.get_or_init(|| hashing_order(&machine.heap, state, &self.view));
        let view = match &self.view {
            View::Whole => {
                return Ok(symmetry.fingerprint(&machine.heap, order.iter().map(|&position| state[position])));
            }
            View::Variables(positions) => {
                return partial_fingerprint(symmetry, &mut machine.heap, state, positions, order)
                    .map_err(|error| machine.fail(error, self.site));
            }
            View::Computed(view) => view,
        };
        let state = Items::from_slice(state);
        // TLC views the least image of the whole state, so what the view hides has a say in which image that is.
        let heap = &mut machine.heap;
        let images = symmetry
            .least_permutation(heap, &state)
            .and_then(|least| state.iter().map(|&value| symmetry.image(heap, value, least)).collect());
        let images: Items = images.map_err(|error| machine.fail(error, self.site))?;
        machine.slots[start..][..state.len()].copy_from_slice(&images);
        let fingerprint = viewed(view, machine);
        machine.slots[start..][..state.len()].copy_from_slice(&state);
        fingerprint
    }
}

/// Tells states apart exactly as the view of their least images would, mostly without finding those.
///
/// Where the hidden variables have no say, that view is the least image of the visible ones, and is known by their
/// symmetric fingerprint. Any other image is known by its plain one.
fn partial_fingerprint(
    symmetry: &mut Symmetry,
    heap: &mut Heap<'_>,
    state: &[Value],
    positions: &[usize],
    order: &[usize],
) -> primed_value::Result<u64> {
    let (mut visible, mut has_no_say) = (Items::new(), true);
    for (position, &value) in state.iter().enumerate() {
        if positions.binary_search(&position).is_ok() {
            visible.push(value);
        } else {
            has_no_say &= symmetry.is_fixed(heap, value);
        }
    }
    if !has_no_say {
        let leasts = [symmetry.least_permutation(heap, state)?, symmetry.least_permutation(heap, &visible)?];
        let [of_whole, of_visible] = leasts.map(|least| {
            sum(visible
                .iter()
                .enumerate()
                .map(|(position, &value)| heap.hashed_term(position, symmetry.image_hash(heap, value, least))))
        });
        if of_whole != of_visible {
            // Hashed again, since a symmetric fingerprint is the plain one of some image.
            return Ok(heap.hashed_term(state.len(), of_whole));
        }
    }
    Ok(symmetry.fingerprint(heap, order.iter().map(|&position| state[position])))
}

/// The visible variables, with those that start empty last: they tend to collect messages, and so to be often new.
fn hashing_order(heap: &Heap<'_>, first_state: &[Value], view: &View<'_>) -> Vec<usize> {
    let mut order =
        if let View::Variables(positions) = view { positions.clone() } else { (0..first_state.len()).collect() };
    order.sort_by_key(|&position| heap.node(first_state[position]).is_some_and(|node| node.items.is_empty()));
    order
}

fn sum(terms: impl Iterator<Item = u64>) -> u64 {
    terms.fold(0, u64::wrapping_add)
}

fn viewed<'s>(view: &Test<'s>, machine: &mut Machine<'s>) -> Eval<u64> {
    let value = view.code.run(machine)?;
    let value = symbolic::settle(machine, value).map_err(|error| machine.fail(error, view.site))?;
    Ok(machine.heap.fingerprint_term(0, value))
}
