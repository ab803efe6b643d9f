//! Advice on the usual mistakes, read off the spec's text. None of it changes a verdict or standard output.

mod actions;
mod configuration;
mod evaluation;
mod gaps;
mod roles;
mod starter;

use primed_eval::children;
use primed_resolve::{Builtin, DeclId, DefId, Expr, ExprId, ExprKind, Spec, Symbol};
use primed_syntax::config::Config;
use primed_syntax::{Diagnostic, Sources, Span};
use rustc_hash::FxHashSet;

/// Advice quotes an expression only if it is this short.
const LONGEST_QUOTE: usize = 40;

#[derive(Clone, Copy)]
pub struct Adviser<'a> {
    pub spec: &'a Spec,
    pub sources: &'a Sources,
    pub config: &'a Config,
}

/// In the order of the text, and with each unknown name only where it is first used.
pub fn without_repeats(diagnostics: &[Diagnostic]) -> Vec<Diagnostic> {
    let mut kept = diagnostics.to_vec();
    kept.sort_by_key(|it| it.span.map(|span| (span.file.0, span.start)));
    let mut seen = FxHashSet::default();
    kept.retain(|it| it.code != "unknown-name" || seen.insert((it.span.map(|span| span.file.0), it.message.clone())));
    kept
}

impl<'a> Adviser<'a> {
    /// The expressions that the user wrote.
    fn written(self) -> impl Iterator<Item = (ExprId, &'a Expr)> {
        (0..).map(ExprId).zip(&self.spec.exprs).filter(move |(_, expr)| !self.spec[expr.module].is_built_in)
    }

    fn expr_at(self, span: Span) -> Option<ExprId> {
        self.written().find(|(_, expr)| expr.span == span).map(|found| found.0)
    }

    /// The top-level definition whose text holds this place.
    fn definition_around(self, span: Span) -> Option<&'a primed_resolve::Def> {
        self.spec.defs.iter().find(|def| !def.is_nested && def.instance_of.is_none() && holds(def.span, span))
    }

    fn definition_named(self, name: &str) -> Option<DefId> {
        if let Symbol::Def(def) = self.spec[self.spec.root].scope.get(name)? { Some(*def) } else { None }
    }

    fn quote(self, expr: ExprId) -> &'a str {
        let text = self.sources.text(self.spec[expr].span);
        if text.len() > LONGEST_QUOTE || text.contains('\n') { "..." } else { text }
    }

    fn builtin(self, expr: ExprId) -> Option<(Builtin, &'a [ExprId])> {
        match &self.spec[expr].kind {
            ExprKind::Apply(Symbol::Builtin(builtin), operands) => Some((*builtin, operands)),
            _ => None,
        }
    }

    fn variable(self, expr: ExprId) -> Option<DeclId> {
        match self.spec[expr].kind {
            ExprKind::Apply(Symbol::Decl(decl), _) if self.spec[decl].is_variable => Some(decl),
            _ => None,
        }
    }

    /// The `x` and `e` of `x' = e` or `x' \in e`.
    fn assignment(self, expr: ExprId) -> Option<(DeclId, ExprId)> {
        let (Builtin::Equal | Builtin::In, &[left, right]) = self.builtin(expr)? else { return None };
        let (Builtin::Prime, &[primed]) = self.builtin(left)? else { return None };
        Some((self.variable(primed)?, right))
    }

    fn used_definition(self, expr: ExprId) -> Option<DefId> {
        match self.spec[expr].kind {
            ExprKind::Apply(Symbol::Def(def), _) | ExprKind::Operator(Symbol::Def(def)) => Some(def),
            _ => None,
        }
    }

    /// The roots and all that they consist of, through definitions, as far as `enters` allows. Each comes once.
    fn reach(self, roots: impl IntoIterator<Item = ExprId>, enters: impl Fn(ExprId) -> bool) -> Vec<ExprId> {
        let (mut pending, mut seen, mut found) = (Vec::from_iter(roots), FxHashSet::default(), Vec::new());
        while let Some(expr) = pending.pop() {
            if enters(expr) && seen.insert(expr) {
                found.push(expr);
                pending.extend(self.used_definition(expr).map(|def| self.spec[def].body));
                pending.extend(children(self.spec, expr).into_iter().rev());
            }
        }
        found
    }

    fn parts(self, root: ExprId) -> Vec<ExprId> {
        self.reach([root], |_| true)
    }
}

fn holds(outer: Span, inner: Span) -> bool {
    outer.file == inner.file && outer.start <= inner.start && inner.end <= outer.end
}

/// `` `a` ``, `` `a` and `b` ``, `` `a`, `b` and `c` ``.
fn listed(names: &[&str]) -> String {
    match names {
        [rest @ .., last] if !rest.is_empty() => format!("`{}` and `{last}`", rest.join("`, `")),
        _ => format!("`{}`", names.concat()),
    }
}
