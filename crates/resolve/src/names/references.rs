//! Uses of names: `x`, `Op(a)`, `a + b`, `I(a)!Op(b)`, and operators given as arguments.

use std::borrow::Cow;

use primed_syntax::ast::{self, ExprKind as Syntax, Name, Selector, SelectorKind};
use primed_syntax::{Diagnostic, Span};

use super::Resolver;
use super::scope::{Binding, Meaning};
use crate::notes::ProofForm;
use crate::{ExprId, ExprKind, Symbol, counted};

/// What the place of a reference calls for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Wanted {
    Value,
    /// An operator of this arity.
    Operator(usize),
    /// What BY, USE and HIDE cite.
    Fact,
    /// What follows DEF.
    Definition,
}

impl Wanted {
    pub fn takes_arguments(self) -> bool {
        matches!(self, Self::Value | Self::Fact)
    }
}

/// A name that has been looked up, with the arguments of all its parts.
pub(super) struct Found<'e> {
    pub name: Cow<'e, str>,
    pub meaning: Meaning,
    pub args: Vec<ExprId>,
    /// The selectors after it.
    pub rest: &'e [Selector],
}

impl Resolver<'_> {
    pub(super) fn reference(&mut self, expr: &ast::Expr, wanted: Wanted) -> Option<ExprId> {
        let (name, args, rest) = match &expr.kind {
            Syntax::Name(name, args) | Syntax::Operation(name, args) => (name, args, &[][..]),
            Syntax::Path(path)
                if let [Selector { kind: SelectorKind::Name(name, args), .. }, rest @ ..] = &path[..] =>
            {
                (name, args, rest)
            }
            _ => return self.fail("name-expected", expr.span, "a name is needed here"),
        };
        let found = self.find(name, args, rest, None, wanted)?;
        if found.rest.is_empty() {
            self.use_name(found, wanted, expr.span)
        } else {
            self.subexpression(found, wanted, expr.span)
        }
    }

    /// Looks up `name`, joined to as many of the following names as it takes to get past instances.
    pub(super) fn find<'e>(
        &mut self,
        first: &'e Name,
        args: &'e [ast::Expr],
        mut rest: &'e [Selector],
        within: Option<&[Binding]>,
        wanted: Wanted,
    ) -> Option<Found<'e>> {
        let (mut name, mut span) = (Cow::from(&first.text), first.span);
        let mut args: Vec<_> = args.iter().collect();
        let meaning = loop {
            let meaning = match within {
                None => self.scope.get(&name),
                Some(bindings) => bindings.iter().find(|it| *it.name == *name).map(|it| it.meaning),
            };
            if let Some(meaning) = meaning {
                self.check_argument_count(&name, meaning, args.len(), wanted, span)?;
            }
            match (meaning, rest) {
                (
                    None | Some(Meaning::Instance { .. }),
                    [Selector { kind: SelectorKind::Name(next, more), .. }, after @ ..],
                ) => {
                    name = format!("{name}!{}", next.text).into();
                    args.extend(more);
                    (span.end, rest) = (next.span.end, after);
                }
                (Some(meaning), _) => break meaning,
                (None, _) => {
                    self.report_unknown(&name, span);
                    self.check_stray_arguments(&args);
                    return None;
                }
            }
        };
        let args = self.arguments(meaning, &args);
        Some(Found { name, meaning, args, rest })
    }

    /// Finds the errors in arguments whose operator is unknown, taking a bare name or a LAMBDA to be an operator.
    fn check_stray_arguments(&mut self, args: &[&ast::Expr]) {
        for arg in args {
            match &arg.kind {
                Syntax::Name(name, args) if args.is_empty() && self.scope.get(&name.text).is_some() => {}
                Syntax::Path(_) => {}
                Syntax::Lambda(names, body) => _ = self.lambda(names, body, arg.span),
                _ => _ = self.expr(arg),
            }
        }
    }

    fn check_argument_count(
        &mut self,
        name: &str,
        meaning: Meaning,
        given: usize,
        wanted: Wanted,
        span: Span,
    ) -> Option<()> {
        if !wanted.takes_arguments() {
            return self.check_no_arguments(given, span);
        }
        let arity = self.arity(meaning);
        if given == arity {
            return Some(());
        }
        let (takes, has) = (counted(arity, "argument"), counted(given, "argument"));
        let mut error =
            Diagnostic::error("argument-count", span, format!("`{name}` takes {takes}, but is given {has}"));
        if let Some(Symbol::Def(def)) = meaning.symbol()
            && !self.is_built_in(self.spec[def].module)
        {
            error = error.with_related(self.spec[def].span, "defined here");
        }
        if arity == 0 {
            error = error.with_help(format!("if it is a function, apply it with square brackets: `{name}[...]`"));
        }
        self.report(error);
        None
    }

    pub(super) fn check_no_arguments(&mut self, given: usize, span: Span) -> Option<()> {
        if given > 0 {
            return self.fail("operator-expected", span, "an operator is needed here, so leave out the arguments");
        }
        Some(())
    }

    fn arguments(&mut self, operator: Meaning, args: &[&ast::Expr]) -> Vec<ExprId> {
        let Some(Symbol::Def(def)) = operator.symbol() else { return self.exprs(args.iter().copied()) };
        let mut resolved = Vec::with_capacity(args.len());
        for (position, arg) in args.iter().enumerate() {
            let arity = self.spec[def].params.get(position).map_or(0, |&param| self.spec[param].arity);
            let arg = self.argument(arg, arity);
            if let ExprKind::Operator(Symbol::Def(given)) = self.spec[arg].kind
                && self.spec[given].params.iter().any(|&param| self.spec[param].arity > 0)
            {
                let message = format!("`{}` takes an operator, so it cannot be an argument", self.spec[given].name);
                self.report(Diagnostic::error("operator-arity", self.spec[arg].span, message));
            }
            resolved.push(arg);
        }
        resolved
    }

    /// Resolves what is given for a parameter or a constant of the given arity.
    pub(super) fn argument(&mut self, arg: &ast::Expr, arity: usize) -> ExprId {
        if arity == 0 {
            return self.expr(arg);
        }
        let operator = match &arg.kind {
            Syntax::Name(..) | Syntax::Path(_) => self.reference(arg, Wanted::Operator(arity)),
            Syntax::Lambda(names, body) => {
                let lambda = self.lambda(names, body, arg.span);
                self.operator_of_arity(Symbol::Def(lambda), arity, arg.span)
            }
            _ => {
                let message = format!("an operator of {} is needed here, not a value", counted(arity, "argument"));
                let error = Diagnostic::error("operator-expected", arg.span, message);
                self.report(error.with_help("give the name of a definition, or write `LAMBDA x : ...`"));
                None
            }
        };
        operator.unwrap_or_else(|| self.placeholder(arg.span))
    }

    pub(super) fn operator_of_arity(&mut self, symbol: Symbol, arity: usize, span: Span) -> Option<ExprId> {
        let found = self.symbol_arity(symbol);
        if found != arity {
            let (needed, found) = (counted(arity, "argument"), counted(found, "argument"));
            return self.fail(
                "operator-arity",
                span,
                format!("an operator of {needed} is needed, but this takes {found}"),
            );
        }
        Some(self.add_expr(ExprKind::Operator(symbol), span))
    }

    /// The expression for a name that nothing is selected from.
    pub(super) fn use_name(&mut self, found: Found, wanted: Wanted, span: Span) -> Option<ExprId> {
        let Found { name, meaning, args, .. } = found;
        let symbol = match (meaning, wanted) {
            (Meaning::Instance { .. }, Wanted::Fact | Wanted::Definition)
            | (Meaning::Operator(_) | Meaning::Step { is_definition: true }, Wanted::Definition) => {
                return Some(self.placeholder(span));
            }
            (Meaning::Fact(_), Wanted::Definition) if !name.starts_with('<') => return Some(self.placeholder(span)),
            (_, Wanted::Definition) => {
                return self.fail("definition-expected", span, format!("`{name}` has no definition for DEF to name"));
            }
            (Meaning::Instance { .. }, _) => {
                let error = Diagnostic::error("incomplete-name", span, format!("`{name}` is an instance, not a value"));
                self.report(error.with_help(format!("name one of its definitions, as in `{name}!Next`")));
                return None;
            }
            (Meaning::Fact(def), Wanted::Value) if self.proof_form(self.spec[def].body).is_some() => {
                return self.fail(
                    "not-an-expression",
                    span,
                    format!("`{name}` can be cited, but is not an expression"),
                );
            }
            _ => meaning
                .symbol()
                .or_else(|| self.fail("not-an-expression", span, format!("`{name}` asserts nothing")))?,
        };
        self.note_use(symbol);
        match wanted {
            Wanted::Operator(arity) => self.operator_of_arity(symbol, arity, span),
            _ => Some(self.add_expr(ExprKind::Apply(symbol, args), span)),
        }
    }

    pub(super) fn note_use(&mut self, symbol: Symbol) {
        if let Symbol::Def(def) = symbol
            && self.open_functions.contains(&def)
        {
            self.def_mut(def).is_recursive = true;
        }
    }

    pub(super) fn proof_form(&self, expr: ExprId) -> Option<&ProofForm> {
        self.notes.proof_forms.get(&expr)
    }
}
