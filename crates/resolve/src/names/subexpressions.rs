//! Subexpression names, such as `Op(a)!label(b)!2`.
//!
//! The part selected becomes the body of a LAMBDA over the parameters and bound variables on the way to it, inside
//! the LETs and INSTANCEs on the way, and that LAMBDA is applied to the arguments.

use std::rc::Rc;

use primed_syntax::Span;
use primed_syntax::ast::{self, Name, Selector, SelectorKind};

use super::Resolver;
use super::labels::Labels;
use super::references::{Found, Wanted};
use crate::notes::{ProofForm, bound_names, distinct_sets};
use crate::{Builtin, DefId, ExprId, ExprKind, ParamId, Symbol, counted};

/// What a name has passed on its way to the part that it selects.
struct Route {
    wanted: Wanted,
    span: Span,
    params: Vec<ParamId>,
    args: Vec<ExprId>,
    /// The outermost first.
    wrappers: Vec<Wrapper>,
}

enum Wrapper {
    Let(Vec<DefId>),
    Instance(ExprId),
}

enum Place {
    /// The body of a definition or a label, where a name means a label.
    Body {
        expr: ExprId,
        labels: Option<Rc<Labels>>,
        is_definition: bool,
    },
    Expr(ExprId),
    /// The guard (which OTHER lacks) and the value of an arm of a CASE.
    Arm(Option<ExprId>, ExprId),
    /// The ASSUME/PROVE after SUFFICES.
    Sufficient(ExprId),
}

impl Resolver<'_> {
    pub(super) fn subexpression(&mut self, found: Found, wanted: Wanted, span: Span) -> Option<ExprId> {
        let mut route = Route { wanted, span, params: Vec::new(), args: Vec::new(), wrappers: Vec::new() };
        let mut rest = found.rest;
        let mut place = self.enter_definition(found, &mut route)?;
        while let [selector, after @ ..] = rest {
            rest = after;
            place = match (place, &selector.kind) {
                (Place::Body { labels, .. }, SelectorKind::Name(name, args)) => {
                    self.enter_label(labels.as_deref(), name, args, &mut route)?
                }
                (Place::Expr(expr), SelectorKind::Name(name, args)) => {
                    let found = self.find_in_let(expr, name, args, rest, &mut route)?;
                    rest = found.rest;
                    if rest.is_empty() {
                        return self.finish_at_definition(found, route);
                    }
                    self.enter_definition(found, &mut route)?
                }
                (Place::Body { expr, is_definition, .. }, SelectorKind::Colon)
                    if rest.first().map_or(is_definition, |next| matches!(next.kind, SelectorKind::Name(..))) =>
                {
                    Place::Expr(expr)
                }
                (place, _) => self.enter_part(&place, selector, &mut route)?,
            };
        }
        match place {
            Place::Body { expr, .. } | Place::Expr(expr) | Place::Sufficient(expr) => self.finish_at(expr, route),
            Place::Arm(..) => {
                self.bad_selector(span, "an arm of a CASE needs `!1` for its guard or `!2` for its value")
            }
        }
    }

    fn bad_selector<T>(&mut self, span: Span, message: impl Into<String>) -> Option<T> {
        self.fail("bad-selector", span, message)
    }

    fn enter_definition(&mut self, Found { name, meaning, args, .. }: Found, route: &mut Route) -> Option<Place> {
        let Some(Symbol::Def(def)) = meaning.symbol() else {
            return self.bad_selector(route.span, format!("`{name}` is {}, and has no parts", meaning.noun()));
        };
        if self.undefined.contains_key(&def) || self.open_functions.contains(&def) {
            return self
                .bad_selector(route.span, format!("a part of `{name}` cannot be named before its definition ends"));
        }
        route.params.extend(&self.spec[def].params);
        route.args.extend(args);
        let mut expr = self.spec[def].body;
        while let ExprKind::Instance { body, .. } = self.spec[expr].kind {
            route.wrappers.push(Wrapper::Instance(expr));
            expr = body;
        }
        Some(Place::Body { expr, labels: self.labels.get(&self.source(def)).cloned(), is_definition: true })
    }

    fn enter_label(
        &mut self,
        labels: Option<&Labels>,
        name: &Name,
        args: &[ast::Expr],
        route: &mut Route,
    ) -> Option<Place> {
        let Some(label) = labels.and_then(|labels| labels.get(&name.text)) else {
            return self.fail("unknown-label", name.span, format!("there is no label `{}` here", name.text));
        };
        if let Some(sequent) = label.declaring_sequent {
            self.check_declarations_in_scope(sequent, name.span)?;
        }
        route.wrappers.push(Wrapper::Let(label.lets.clone()));
        self.pass_names(&label.params, Some(args), name.span, route)?;
        Some(Place::Body { expr: label.body, labels: Some(label.inner.clone()), is_definition: false })
    }

    fn check_declarations_in_scope(&mut self, sequent: ExprId, span: Span) -> Option<()> {
        if matches!(self.proof_form(sequent), Some(ProofForm::Sequent(sequent)) if sequent.is_in_scope) {
            return Some(());
        }
        self.bad_selector(span, "this part follows a NEW whose name is not visible here")
    }

    /// Goes past bound names, which `!@` leaves without arguments.
    fn pass_names(
        &mut self,
        names: &[ParamId],
        args: Option<&[ast::Expr]>,
        span: Span,
        route: &mut Route,
    ) -> Option<()> {
        route.params.extend(names);
        let Some(args) = args else { return Some(()) };
        if !route.wanted.takes_arguments() {
            return self.check_no_arguments(args.len(), span);
        }
        if args.len() != names.len() {
            let (takes, has) = (counted(names.len(), "argument"), counted(args.len(), "argument"));
            return self.fail("argument-count", span, format!("this part takes {takes}, but is given {has}"));
        }
        route.args.extend(self.exprs(args));
        Some(())
    }

    fn find_in_let<'e>(
        &mut self,
        expr: ExprId,
        name: &'e Name,
        args: &'e [ast::Expr],
        rest: &'e [Selector],
        route: &mut Route,
    ) -> Option<Found<'e>> {
        let (ExprKind::Let(defs, _), Some(bindings)) = (&self.spec[expr].kind, self.let_bindings.get(&expr)) else {
            return self.bad_selector(name.span, "a name here must be a definition of a LET, but this part is no LET");
        };
        route.wrappers.push(Wrapper::Let(defs.clone()));
        self.find(name, args, rest, Some(&bindings.clone()), route.wanted)
    }

    fn enter_part(&mut self, place: &Place, selector: &Selector, route: &mut Route) -> Option<Place> {
        let part = match (place, &selector.kind) {
            (&Place::Arm(guard, value), kind) => {
                position(kind, 2).and_then(|it| [guard, Some(value)][it]).map(Place::Expr)
            }
            (&(Place::Body { expr, .. } | Place::Expr(expr)), SelectorKind::Arguments(_) | SelectorKind::At)
                if let Some((names, body)) = self.binder_parts(expr) =>
            {
                let args = if let SelectorKind::Arguments(args) = &selector.kind { Some(&args[..]) } else { None };
                self.pass_names(&names, args, selector.span, route)?;
                Some(Place::Expr(body))
            }
            (&(Place::Body { expr, .. } | Place::Expr(expr) | Place::Sufficient(expr)), kind) => {
                if let Some(ProofForm::Sequent(sequent)) = self.proof_form(expr) {
                    if sequent.is_suffices && !matches!(place, Place::Sufficient(_)) {
                        position(kind, 1).map(|_| Place::Sufficient(expr))
                    } else if let Some(position) = position(kind, sequent.clauses.len()) {
                        let clause = sequent.clauses[position];
                        if sequent.first_new.is_some_and(|first| first < position) {
                            self.check_declarations_in_scope(expr, selector.span)?;
                        }
                        Some(Place::Expr(clause))
                    } else {
                        None
                    }
                } else {
                    self.operand(expr, kind, route)
                }
            }
        };
        part.or_else(|| self.bad_selector(selector.span, "the expression has no such part"))
    }

    fn binder_parts(&self, expr: ExprId) -> Option<(Vec<ParamId>, ExprId)> {
        match &self.spec[expr].kind {
            ExprKind::Bounded(_, bounds, body) => Some((bound_names(bounds), *body)),
            ExprKind::Unbounded(_, names, body) => Some((names.clone(), *body)),
            &ExprKind::Operator(Symbol::Def(def)) if self.is_lambda(def) => {
                Some((self.spec[def].params.clone(), self.spec[def].body))
            }
            _ => match self.proof_form(expr)? {
                ProofForm::Step { names, operands, .. } if !names.is_empty() => {
                    Some((names.clone(), *operands.first()?))
                }
                _ => None,
            },
        }
    }

    fn is_lambda(&self, def: DefId) -> bool {
        self.spec[def].name == "LAMBDA"
    }

    fn operand(&mut self, expr: ExprId, selector: &SelectorKind, route: &mut Route) -> Option<Place> {
        let operands = match self.spec[expr].kind.clone() {
            ExprKind::Apply(Symbol::Builtin(Builtin::WeakFair | Builtin::StrongFair), operands) => {
                operands.into_iter().rev().collect()
            }
            ExprKind::Apply(_, operands) => operands,
            ExprKind::Bounded(_, bounds, _) => distinct_sets(&bounds),
            ExprKind::Record(fields) | ExprKind::RecordSet(fields) => fields.iter().map(|field| field.1).collect(),
            ExprKind::Field(record, name) => vec![record, self.add_expr(ExprKind::String(name), self.spec[expr].span)],
            ExprKind::Except(function, _) => vec![function],
            ExprKind::Let(defs, body) => {
                route.wrappers.push(Wrapper::Let(defs));
                vec![body]
            }
            ExprKind::Case { arms, other } => {
                return match arms.get(position(selector, arms.len() + usize::from(other.is_some()))?) {
                    Some(&(guard, value)) => Some(Place::Arm(Some(guard), value)),
                    None => Some(Place::Arm(None, other?)),
                };
            }
            _ => match self.proof_form(expr)? {
                ProofForm::Step { names, operands, .. } if names.is_empty() => operands.clone(),
                ProofForm::Step { bounds, .. } => distinct_sets(bounds),
                ProofForm::Sequent(_) | ProofForm::New { .. } => return None,
            },
        };
        Some(Place::Expr(operands[position(selector, operands.len())?]))
    }

    fn finish_at_definition(&mut self, found: Found, mut route: Route) -> Option<ExprId> {
        match found.meaning.symbol() {
            Some(symbol) if route.wanted != Wanted::Definition => {
                route.args.extend(found.args);
                self.finish_at_operator(symbol, route)
            }
            _ => self.use_name(found, route.wanted, route.span),
        }
    }

    fn finish_at(&mut self, expr: ExprId, mut route: Route) -> Option<ExprId> {
        if route.wanted == Wanted::Definition {
            return self.fail("definition-expected", route.span, "DEF needs a definition, not a part of one");
        }
        if let Some(ProofForm::Sequent(_) | ProofForm::New { .. }) = self.proof_form(expr) {
            if route.wanted == Wanted::Fact {
                return Some(expr);
            }
            return self.fail("not-an-expression", route.span, "this part can be cited, but is not an expression");
        }
        let ExprKind::Operator(symbol) = self.spec[expr].kind else { return self.abstracted(expr, route) };
        if let Symbol::Def(def) = symbol
            && self.is_lambda(def)
        {
            route.wrappers.push(Wrapper::Let(vec![def]));
        }
        self.finish_at_operator(symbol, route)
    }

    /// The operator's own arguments belong outside the wrappers too, so they go through parameters as well.
    fn finish_at_operator(&mut self, symbol: Symbol, mut route: Route) -> Option<ExprId> {
        let mut args = Vec::new();
        for position in 0..self.symbol_arity(symbol) {
            let arity =
                if let Symbol::Def(def) = symbol { self.spec[self.spec[def].params[position]].arity } else { 0 };
            let param = self.add_param("_", arity, route.span);
            route.params.push(param);
            let param = Symbol::Param(param);
            let kind = if arity == 0 { ExprKind::Apply(param, Vec::new()) } else { ExprKind::Operator(param) };
            args.push(self.add_expr(kind, route.span));
        }
        let call = self.add_expr(ExprKind::Apply(symbol, args), route.span);
        self.abstracted(call, route)
    }

    fn abstracted(&mut self, part: ExprId, Route { wanted, span, params, args, wrappers }: Route) -> Option<ExprId> {
        let body = wrappers.into_iter().rfold(part, |body, wrapper| self.wrap(body, wrapper, span));
        if let Wanted::Operator(arity) = wanted {
            let lambda = self.add_lambda(params, body, span);
            return self.operator_of_arity(Symbol::Def(lambda), arity, span);
        }
        if params.len() != args.len() {
            return self.bad_selector(span, "a value is needed here, but this part is an operator");
        }
        if params.is_empty() {
            return Some(self.alias(body, span));
        }
        let lambda = self.add_lambda(params, body, span);
        let call = self.add_expr(ExprKind::Apply(Symbol::Def(lambda), args), span);
        Some(self.add_expr(ExprKind::Let(vec![lambda], call), span))
    }

    /// A second use of an expression, located at `span`.
    pub(super) fn alias(&mut self, expr: ExprId, span: Span) -> ExprId {
        self.add_expr(ExprKind::Let(Vec::new(), expr), span)
    }

    fn wrap(&mut self, body: ExprId, wrapper: Wrapper, span: Span) -> ExprId {
        match wrapper {
            Wrapper::Let(defs) if !defs.is_empty() => self.add_expr(ExprKind::Let(defs, body), span),
            Wrapper::Instance(original) if let ExprKind::Instance { replacements, .. } = &self.spec[original].kind => {
                let (replacements, located) = (replacements.clone(), &self.spec[original]);
                let (span, module) = (located.span, located.module);
                let copy = self.add_instance_expr(self.notes.instantiated[&original], replacements, body, span);
                self.spec.exprs[copy.0 as usize].module = module;
                copy
            }
            _ => body,
        }
    }
}

/// Which of `count` operands a selector means, from 0.
fn position(selector: &SelectorKind, count: usize) -> Option<usize> {
    match *selector {
        SelectorKind::Operand(number) if (1..=count).contains(&number) => Some(number - 1),
        SelectorKind::Left if count > 0 => Some(0),
        SelectorKind::Right if count == 2 => Some(1),
        _ => None,
    }
}
