//! Finds the small ways to break a behaviour, as edits of the resolved tree.
//!
//! The text stays as it is, so every string keeps its rank and equal states of two mutants have equal fingerprints.
//! An expression that a check also uses is left alone: changing it would change the question with the answer.

use itertools::Itertools;
use primed_eval::children;
use primed_resolve::{Binder, Builtin, DefId, Expr, ExprId, ExprKind, Level, Spec, Symbol};
use primed_syntax::Span;
use primed_syntax::config::{Name, Replacement};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Change, recursion};
use crate::run::prepared::Prepared;

/// An operator of Naturals, its neighbour, and the change from one to the other.
const NEIGHBOURS: [(&str, &str, Change); 6] = [
    ("<", r"\leq", Change::ShiftComparison("<=")),
    (r"\leq", "<", Change::ShiftComparison("<")),
    (">", r"\geq", Change::ShiftComparison(">=")),
    (r"\geq", ">", Change::ShiftComparison(">")),
    ("+", "-", Change::SwapArithmetic("-")),
    ("-", "+", Change::SwapArithmetic("+")),
];

/// These stand among guards, but are not there to disable an action.
const INSTRUMENTS: [&str; 4] = ["Assert", "Print", "PrintT", "TLCSet"];

pub struct Site {
    pub change: Change,
    /// What to show the reader.
    pub span: Span,
    expr: ExprId,
    replacement: ExprKind,
}

impl Site {
    pub fn mutant(&self, original: &Spec) -> Spec {
        let mut spec = original.clone();
        let Expr { span, module, .. } = spec[self.expr];
        spec.exprs.push(Expr { kind: builtin(Builtin::False, []), span, module, level: Level::Constant });
        spec.exprs[self.expr.0 as usize].kind = self.replacement.clone();
        spec
    }
}

/// The id of the `FALSE` that each mutant has after the original's expressions.
fn falsehood(original: &Spec) -> ExprId {
    ExprId(original.exprs.len() as u32)
}

fn builtin(operator: Builtin, operands: impl Into<Vec<ExprId>>) -> ExprKind {
    ExprKind::Apply(Symbol::Builtin(operator), operands.into())
}

/// The sites in text order, and how many more there are in expressions that a check uses.
pub fn find(model: &Prepared) -> (Vec<Site>, usize) {
    let (finder, config) = (Finder::new(model), &model.config);
    let spec = finder.spec;
    let is_spine = |expr: ExprId| spec[expr].level == Level::Temporal;
    let spine = finder.reach(finder.bodies(&config.specification), is_spine);
    let boxed = spine.iter().flat_map(|&expr| children(spec, expr));
    let next = boxed.filter_map(|expr| Some(finder.operands(expr, Builtin::BoxAction)?[0]));
    let roots: Vec<_> = next.chain(finder.bodies(&config.next)).collect();
    let actions = finder.reach(roots.clone(), |expr| finder.is_mutable(expr));
    let conjoined = spine.iter().filter_map(|&expr| finder.operands(expr, Builtin::And)).flatten().copied();
    let initial = conjoined.filter(|&expr| spec[expr].level == Level::State).chain(finder.bodies(&config.init));
    let initial = finder.reach(initial.collect(), |expr| finder.is_mutable(expr));
    let steering = recursion::steering(spec, |roots| finder.reach(roots, |_| true));

    let lists = [&config.invariants, &config.properties, &config.constraints, &config.action_constraints];
    let names = lists.into_iter().chain([&config.postconditions, &config.possible]).flatten();
    let checks = finder.bodies(names.chain(&config.view).chain(&config.symmetry));
    let assumptions = spec[spec.root].assumptions.iter().map(|assumption| assumption.body);
    let asserted = finder.reach(roots, |_| true).into_iter().filter(|&it| finder.standard_name(it) == Some("Assert"));
    let protected: FxHashSet<_> =
        finder.reach(checks.into_iter().chain(assumptions).chain(asserted).collect(), |_| true).into_iter().collect();

    let all = (actions.iter().flat_map(|&expr| finder.in_action(expr)))
        .chain(initial.iter().flat_map(|&expr| finder.in_initial(expr)))
        .chain(spine.iter().flat_map(|&expr| finder.in_fairness(expr)))
        .filter(|site| !steering.contains(&site.expr) && !finder.is_control_flow(site.span));
    let all = all.unique_by(|site| (site.expr, site.change));
    let (shared, mut sites): (Vec<_>, Vec<_>) = all.partition(|site| protected.contains(&site.expr));
    sites.sort_by_key(|site| (model.sources.origin(site.span), site.span));
    (sites, shared.len())
}

struct Finder<'m> {
    model: &'m Prepared,
    spec: &'m Spec,
    /// What the configuration puts in place of a name.
    overrides: FxHashMap<Symbol, DefId>,
}

impl<'m> Finder<'m> {
    fn new(model: &'m Prepared) -> Self {
        let mut finder = Self { model, spec: &model.spec, overrides: FxHashMap::default() };
        for entry in &model.config.overrides {
            let Replacement::Definition(name) = &entry.replacement else { continue };
            let Some(replacement) = finder.definition(name) else { continue };
            let home = entry.module.as_ref().map_or(&model.spec[model.spec.root].name, |module| &module.text);
            let modules = model.spec.modules.iter().filter(|module| module.name == *home);
            let symbols = modules.filter_map(|module| module.scope.get(&entry.name.text));
            finder.overrides.extend(symbols.map(|&symbol| (symbol, replacement)));
        }
        finder
    }

    fn definition(&self, name: &Name) -> Option<DefId> {
        let symbol = self.spec[self.spec.root].scope.get(&name.text)?;
        self.definitions(*symbol).next()
    }

    /// The override, if any, and then the definition itself.
    fn definitions(&self, symbol: Symbol) -> impl Iterator<Item = DefId> + use<> {
        let own = if let Symbol::Def(def) = symbol { Some(def) } else { None };
        self.overrides.get(&symbol).copied().into_iter().chain(own)
    }

    fn bodies<'n>(&self, names: impl IntoIterator<Item = &'n Name>) -> Vec<ExprId> {
        names.into_iter().filter_map(|name| self.definition(name)).map(|def| self.spec[def].body).collect()
    }

    /// The roots and all that they consist of, as far as `enters` allows. Each comes once.
    fn reach(&self, mut pending: Vec<ExprId>, enters: impl Fn(ExprId) -> bool) -> Vec<ExprId> {
        let (mut seen, mut found) = (FxHashSet::default(), Vec::new());
        while let Some(expr) = pending.pop() {
            if enters(expr) && seen.insert(expr) {
                found.push(expr);
                pending.extend(children(self.spec, expr));
                if let ExprKind::Apply(symbol, _) | ExprKind::Operator(symbol) = self.spec[expr].kind {
                    pending.extend(self.definitions(symbol).map(|def| self.spec[def].body));
                }
            }
        }
        found
    }

    fn is_mutable(&self, expr: ExprId) -> bool {
        !self.spec[self.spec[expr].module].is_built_in && !self.is_instrument(expr)
    }

    fn is_instrument(&self, expr: ExprId) -> bool {
        self.standard_name(expr).is_some_and(|name| INSTRUMENTS.contains(&name))
    }

    /// What the translation of an algorithm does with `pc` is not the user's to get wrong.
    fn is_control_flow(&self, span: Span) -> bool {
        let sources = &self.model.sources;
        let mut words = sources.text(span).split(|letter: char| !letter.is_alphanumeric() && letter != '_');
        sources.origin(span) != span && words.any(|word| word == "pc")
    }

    /// Of the operator of a built-in module that the expression applies.
    fn standard_name(&self, expr: ExprId) -> Option<&'m str> {
        let ExprKind::Apply(Symbol::Def(def), _) = self.spec[expr].kind else { return None };
        let def = &self.spec[std::iter::successors(Some(def), |&def| self.spec[def].instance_of).last()?];
        self.spec[def.module].is_built_in.then_some(&def.name)
    }

    fn operands(&self, expr: ExprId, operator: Builtin) -> Option<&'m [ExprId]> {
        match &self.spec[expr].kind {
            ExprKind::Apply(Symbol::Builtin(it), operands) if *it == operator => Some(operands),
            _ => None,
        }
    }

    fn site(&self, expr: ExprId, change: Change, replacement: ExprKind) -> Site {
        Site { change, span: self.spec[expr].span, expr, replacement }
    }

    fn in_action(&self, expr: ExprId) -> Vec<Site> {
        match &self.spec[expr].kind {
            ExprKind::Apply(Symbol::Builtin(Builtin::And), conjuncts) if conjuncts.len() > 1 => {
                let guards = conjuncts.iter().filter(|&&conjunct| self.is_guard(conjunct));
                guards.map(|&guard| self.site(guard, Change::DropGuard, builtin(Builtin::True, []))).collect()
            }
            ExprKind::Apply(Symbol::Builtin(Builtin::Equal | Builtin::In), sides) => {
                self.lost_update(expr, sides[0], sides[1]).into_iter().collect()
            }
            ExprKind::Apply(Symbol::Builtin(Builtin::If), parts) => {
                let changes = [
                    (Change::NegateCondition, [0, 2, 1]),
                    (Change::FixCondition(true), [0, 1, 1]),
                    (Change::FixCondition(false), [0, 2, 2]),
                ];
                let site = |(change, order): (_, [usize; 3])| Site {
                    span: self.spec[parts[0]].span,
                    ..self.site(expr, change, builtin(Builtin::If, order.map(|at| parts[at])))
                };
                changes.map(site).into()
            }
            ExprKind::Apply(Symbol::Def(_), operands) => self.neighbour(expr, operands).into_iter().collect(),
            ExprKind::Bounded(Binder::Forall, bounds, body) if self.spec[expr].level < Level::Action => {
                vec![self.site(
                    expr,
                    Change::WeakenQuantifier,
                    ExprKind::Bounded(Binder::Exists, bounds.clone(), *body),
                )]
            }
            _ => Vec::new(),
        }
    }

    fn in_initial(&self, expr: ExprId) -> Vec<Site> {
        if let Some(&[left, value]) = self.operands(expr, Builtin::Equal)
            && self.is_variable(left)
        {
            return self.other_values(value);
        }
        let mut sites = self.in_action(expr);
        sites.retain(|site| site.change != Change::DropGuard || !self.may_assign(site.expr));
        sites
    }

    fn is_variable(&self, expr: ExprId) -> bool {
        matches!(self.spec[expr].kind, ExprKind::Apply(Symbol::Decl(decl), _) if self.spec[decl].is_variable)
    }

    /// Without such a conjunct, an initial predicate would only fail to evaluate.
    fn may_assign(&self, conjunct: ExprId) -> bool {
        self.reach(vec![conjunct], |_| true).into_iter().any(|part| {
            let forms = [Builtin::Equal, Builtin::In, Builtin::Subseteq];
            forms.into_iter().filter_map(|form| self.operands(part, form)).any(|sides| self.is_variable(sides[0]))
        })
    }

    /// For the literals that a value holds, and not those that give it its shape.
    fn other_values(&self, value: ExprId) -> Vec<Site> {
        let (mut pending, mut sites) = (vec![value], Vec::new());
        while let Some(expr) = pending.pop() {
            let mut change = |other| sites.push(self.site(expr, Change::StartOtherwise, other));
            match &self.spec[expr].kind {
                ExprKind::Int(number) => change(ExprKind::Int(number.wrapping_add(1))),
                ExprKind::Apply(Symbol::Builtin(Builtin::True), _) => change(builtin(Builtin::False, [])),
                ExprKind::Apply(Symbol::Builtin(Builtin::False), _) => change(builtin(Builtin::True, [])),
                ExprKind::Apply(Symbol::Builtin(Builtin::Tuple), items) => pending.extend(items),
                ExprKind::Bounded(Binder::Function, _, body) => pending.push(*body),
                ExprKind::Record(fields) => pending.extend(fields.iter().map(|field| field.1)),
                _ => {}
            }
        }
        sites
    }

    /// The parts of an inner conjunction are sites of their own.
    fn is_guard(&self, conjunct: ExprId) -> bool {
        let is_list = self.operands(conjunct, Builtin::And).is_some_and(|parts| parts.len() > 1);
        let is_true = self.operands(conjunct, Builtin::True).is_some();
        self.spec[conjunct].level < Level::Action && !is_list && !is_true && !self.is_instrument(conjunct)
    }

    fn lost_update(&self, expr: ExprId, left: ExprId, right: ExprId) -> Option<Site> {
        let variable = self.operands(left, Builtin::Prime)?[0];
        let [before, after] = [variable, right].map(|side| self.model.sources.text(self.spec[side].span));
        (before != after).then(|| self.site(expr, Change::LoseUpdate, builtin(Builtin::Equal, [left, variable])))
    }

    fn neighbour(&self, expr: ExprId, operands: &[ExprId]) -> Option<Site> {
        let name = self.standard_name(expr).filter(|_| operands.len() == 2)?;
        let &(_, other, change) = NEIGHBOURS.iter().find(|pair| pair.0 == name)?;
        let naturals = self.spec.modules.iter().find(|module| module.is_built_in && module.name == "Naturals")?;
        Some(self.site(expr, change, ExprKind::Apply(*naturals.scope.get(other)?, operands.to_vec())))
    }

    fn in_fairness(&self, expr: ExprId) -> Vec<Site> {
        let strong = self.operands(expr, Builtin::StrongFair);
        let Some(&[action, subscript]) = strong.or(self.operands(expr, Builtin::WeakFair)) else { return Vec::new() };
        let weak = |change, action| self.site(expr, change, builtin(Builtin::WeakFair, [action, subscript]));
        // Fairness to an action that is never enabled asks nothing, and leaves the formula its shape.
        let removed = weak(Change::RemoveFairness, falsehood(self.spec));
        [removed].into_iter().chain(strong.map(|_| weak(Change::WeakenFairness, action))).collect()
    }
}
