//! Expressions, visited in SANY's order because that ranks their strings.

use primed_syntax::ast::{self, ExprKind as Syntax, Junction, Key, Name, Subscripted};
use primed_syntax::{Diagnostic, Span};
use rustc_hash::FxHashMap;

use super::Resolver;
use super::references::Wanted;
use crate::notes::bound_names;
use crate::{Binder, Bound, Builtin, ExprId, ExprKind, Symbol, Update, counted, with_stack};

impl Resolver<'_> {
    pub(super) fn expr(&mut self, expr: &ast::Expr) -> ExprId {
        with_stack(|| self.try_expr(expr)).unwrap_or_else(|| self.placeholder(expr.span))
    }

    pub(super) fn exprs<'e>(&mut self, exprs: impl IntoIterator<Item = &'e ast::Expr>) -> Vec<ExprId> {
        exprs.into_iter().map(|expr| self.expr(expr)).collect()
    }

    fn try_expr(&mut self, expr: &ast::Expr) -> Option<ExprId> {
        let span = expr.span;
        let kind = match &expr.kind {
            Syntax::Name(name, args) if name.text == "@" && args.is_empty() => self.at_sign(span)?,
            Syntax::Name(..) | Syntax::Operation(..) | Syntax::Path(_) => return self.reference(expr, Wanted::Value),
            Syntax::Parenthesized(inner) => return Some(self.expr(inner)),
            Syntax::Label { name, params, body } => return Some(self.label(name, params, body)),
            Syntax::Let(units, body) => return Some(self.let_in(units, body, span)),
            Syntax::AssumeProve(sequent) => return Some(self.nested_sequent(sequent, span)),
            Syntax::Lambda(..) => {
                return self.fail("misplaced-lambda", span, "a value is needed here, but LAMBDA makes an operator");
            }
            Syntax::Int(value) => ExprKind::Int(*value),
            Syntax::HugeInt(digits) => ExprKind::HugeInt(digits.clone()),
            Syntax::Decimal(digits) => ExprKind::Decimal(digits.clone()),
            Syntax::String(text) => ExprKind::String(self.ranked(text)),
            Syntax::Product(sets) => self.builtin(Builtin::Product, sets),
            Syntax::Bullets(Junction::And, items) => self.builtin(Builtin::And, items),
            Syntax::Bullets(Junction::Or, items) => self.builtin(Builtin::Or, items),
            Syntax::Set(items) => self.builtin(Builtin::SetOf, items),
            Syntax::Tuple(items) => self.builtin(Builtin::Tuple, items),
            Syntax::FunctionSet(domain, range) => self.builtin(Builtin::FunctionSet, [&**domain, range]),
            Syntax::If { condition, then, otherwise } => self.builtin(Builtin::If, [&**condition, then, otherwise]),
            Syntax::Bounded(binder, bounds, body) => self.bounded(*binder, bounds, body),
            Syntax::Unbounded { binder, names, body } => self.unbounded(*binder, names, body),
            Syntax::Record(fields) => ExprKind::Record(self.fields(fields)),
            Syntax::RecordSet(fields) => ExprKind::RecordSet(self.fields(fields)),
            Syntax::Index(function, args) => self.index(function, args, span),
            Syntax::Field(record, field) => ExprKind::Field(self.expr(record), self.ranked(&field.text)),
            Syntax::Except(function, updates) => {
                ExprKind::Except(self.expr(function), updates.iter().map(|update| self.update(update)).collect())
            }
            Syntax::Case { arms, other } => ExprKind::Case {
                arms: arms.iter().map(|(guard, value)| (self.expr(guard), self.expr(value))).collect(),
                other: other.as_ref().map(|other| self.expr(other)),
            },
            Syntax::Subscripted { form, action, subscript } => self.subscripted(*form, action, subscript),
        };
        Some(self.add_expr(kind, span))
    }

    fn ranked(&mut self, text: &str) -> String {
        self.strings.see(text);
        text.to_owned()
    }

    fn builtin<'e>(&mut self, builtin: Builtin, operands: impl IntoIterator<Item = &'e ast::Expr>) -> ExprKind {
        ExprKind::Apply(Symbol::Builtin(builtin), self.exprs(operands))
    }

    fn at_sign(&mut self, span: Span) -> Option<ExprKind> {
        match self.at {
            Some(at) => Some(ExprKind::Apply(Symbol::Param(at), Vec::new())),
            None => self.fail("misplaced-at", span, "`@` has a meaning only after the `=` of an EXCEPT clause"),
        }
    }

    fn bounded(&mut self, binder: Binder, bounds: &[ast::Bound], body: &ast::Expr) -> ExprKind {
        let resolve = |this: &mut Self| {
            let bounds = this.bind_bounds(bounds);
            let body = this.expr_under(&bound_names(&bounds), body);
            ExprKind::Bounded(binder, bounds, body)
        };
        self.scoped(resolve).0
    }

    fn unbounded(&mut self, binder: Binder, names: &[Name], body: &ast::Expr) -> ExprKind {
        let resolve = |this: &mut Self| {
            let names = this.bind_names(names);
            let body = this.expr_under(&names, body);
            ExprKind::Unbounded(binder, names, body)
        };
        self.scoped(resolve).0
    }

    /// Resolves all the sets before it introduces any name, so that no set can use one.
    pub(super) fn bind_bounds(&mut self, bounds: &[ast::Bound]) -> Vec<Bound> {
        let sets = self.exprs(bounds.iter().map(|bound| &bound.set));
        let mut resolved = Vec::new();
        for (bound, set) in bounds.iter().zip(sets) {
            let names = self.bind_names(&bound.names);
            if bound.is_tuple {
                resolved.push(Bound { names, is_tuple: true, set });
            } else {
                resolved.extend(names.into_iter().map(|name| Bound { names: vec![name], is_tuple: false, set }));
            }
        }
        resolved
    }

    fn fields(&mut self, fields: &[(Name, ast::Expr)]) -> Vec<(String, ExprId)> {
        let mut seen = FxHashMap::default();
        for (Name { text, span }, _) in fields {
            if let Some(first) = seen.insert(text, *span) {
                let error = Diagnostic::error("duplicate-field", *span, format!("the field `{text}` is given twice"));
                self.report(error.with_related(first, "first given here"));
            }
        }
        fields.iter().map(|(name, value)| (self.ranked(&name.text), self.expr(value))).collect()
    }

    fn index(&mut self, function: &ast::Expr, args: &[ast::Expr], span: Span) -> ExprKind {
        let function = self.expr(function);
        if args.len() > 1
            && let ExprKind::Apply(Symbol::Def(def), _) = self.spec[function].kind
            && let Some(&arity) = self.function_arities.get(&self.spec[def].body)
            && arity != args.len()
        {
            let (name, takes) = (&self.spec[def].name, counted(arity, "argument"));
            let message = format!("the function `{name}` takes {takes}, but is given {}", args.len());
            let error = Diagnostic::error("function-arity", span, message);
            self.report(error.with_related(self.spec[def].span, "defined here"));
        }
        ExprKind::Apply(Symbol::Builtin(Builtin::Index), vec![function, self.key(args, span)])
    }

    fn key(&mut self, args: &[ast::Expr], span: Span) -> ExprId {
        if let [only] = args {
            return self.expr(only);
        }
        let tuple = self.builtin(Builtin::Tuple, args);
        self.add_expr(tuple, span)
    }

    fn update(&mut self, update: &ast::Update) -> Update {
        let key = |key: &Key| match key {
            Key::Index(args, span) => self.key(args, *span),
            Key::Field(field) => {
                let name = self.ranked(&field.text);
                self.add_expr(ExprKind::String(name), field.span)
            }
        };
        let path = update.path.iter().map(key).collect();
        let at = self.add_param("@", 0, update.span);
        let outer = self.at.replace(at);
        let value = self.expr(&update.value);
        self.at = outer;
        Update { path, at, value }
    }

    fn subscripted(&mut self, form: Subscripted, action: &ast::Expr, subscript: &ast::Expr) -> ExprKind {
        let fairness = match form {
            Subscripted::BoxAction => return self.builtin(Builtin::BoxAction, [action, subscript]),
            Subscripted::AngleAction => return self.builtin(Builtin::AngleAction, [action, subscript]),
            Subscripted::WeakFair => Builtin::WeakFair,
            Subscripted::StrongFair => Builtin::StrongFair,
        };
        let subscript = self.expr(subscript);
        ExprKind::Apply(Symbol::Builtin(fairness), vec![self.expr(action), subscript])
    }
}
