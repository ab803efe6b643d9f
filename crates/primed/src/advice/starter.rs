//! A first configuration for a spec that has none.

use primed_resolve::{Binder, Builtin, DeclId, DefId, ExprId, ExprKind, Level, Symbol};
use primed_syntax::{Diagnostic, Span};

use super::Adviser;
use super::roles::is_comparison;

impl Adviser<'_> {
    /// The text of a configuration file. What is a doubtful guess stands in a comment.
    pub fn starter(self) -> String {
        let name = |def: DefId| &self.spec[def].name;
        let mut lines = self.behaviour_lines();
        lines.extend(self.constants_without_values().into_iter().map(|decl| self.constant_line(decl)));
        let is_choice =
            |&def: &DefId| matches!(self.spec[self.spec[def].body].kind, ExprKind::Unbounded(Binder::Choose, ..));
        lines.extend(
            self.formulas(Level::Constant).filter(is_choice).map(|def| format!("CONSTANT {0} = {0}", name(def))),
        );
        lines.extend(self.unlisted_invariants().into_iter().map(|def| format!("INVARIANT {}", name(def))));
        let properties = self.formulas(Level::Temporal).filter(|&def| self.is_property(def));
        lines.extend(properties.map(|def| format!("\\* PROPERTY {}", name(def))));
        lines.into_iter().map(|line| line + "\n").collect()
    }

    /// `error` says why there is no configuration.
    pub fn without_configuration(self, error: Diagnostic) -> Diagnostic {
        let module = self.spec[self.spec.root].span;
        let header = self.sources.text(module).lines().next().unwrap_or_default();
        let span = Some(Span { end: module.start + header.len() as u32, ..module });
        let (path, starter) = (&self.sources.file(module.file).name, self.starter());
        let help = format!("a configuration says what to check; `primed init {path}` writes this one:\n{starter}");
        Diagnostic { span, ..error }.with_help(help.trim_end())
    }

    fn behaviour_lines(self) -> Vec<String> {
        let best = |candidates: Vec<DefId>, usual: &str| {
            let rank = |&def: &DefId| (self.spec[def].name.eq_ignore_ascii_case(usual), self.is_named_like(def, usual));
            candidates.into_iter().max_by_key(rank).map(|def| &self.spec[def].name)
        };
        let specifications = self.formulas(Level::Temporal).filter(|&def| self.is_specification(def));
        let initial = self.formulas(Level::State).filter(|&def| self.is_named_like(def, "init"));
        let parts = best(initial.collect(), "init").zip(best(self.formulas(Level::Action).collect(), "next"));
        match (best(specifications.collect(), "spec"), parts) {
            (Some(specification), _) => vec![format!("SPECIFICATION {specification}")],
            (None, Some((init, next))) => vec![format!("INIT {init}"), format!("NEXT {next}")],
            _ if self.spec.variables.is_empty() => {
                vec![r"\* With no variables, only the assumptions are checked.".into()]
            }
            _ => vec![r"\* INIT <the initial predicate>".into(), r"\* NEXT <the next-state action>".into()],
        }
    }

    /// A temporal formula that is no specification, fairness condition or theorem.
    fn is_property(self, def: DefId) -> bool {
        let is_assumed = |part| {
            matches!(self.builtin(part), Some((Builtin::WeakFair | Builtin::StrongFair, _)))
                || self.used_definition(part).is_some_and(|used| self.is_specification(used))
        };
        let temporal = self.reach([self.spec[def].body], |part| self.spec[part].level == Level::Temporal);
        !self.is_specification(def) && !temporal.into_iter().any(is_assumed)
    }

    /// With a small value of the kind that the constant's uses suggest.
    pub(super) fn constant_line(self, constant: DeclId) -> String {
        let name = &self.spec[constant].name;
        if self.spec[constant].arity > 0 {
            return format!("\\* CONSTANT {name} <- <a definition with as many parameters>");
        }
        let value = self.written().find_map(|(expr, _)| self.suggested_value(expr, constant));
        format!("CONSTANT {name} = {}", value.as_ref().unwrap_or(name))
    }

    fn suggested_value(self, user: ExprId, constant: DeclId) -> Option<String> {
        use Builtin::{
            And, Cap, Cup, FunctionSet, If, Implies, In, Not, NotIn, Or, Powerset, Product, SetMinus, Subseteq,
        };
        let is_it =
            |&expr: &ExprId| matches!(self.spec[expr].kind, ExprKind::Apply(Symbol::Decl(it), _) if it == constant);
        let set = || format!("{{{0}1, {0}2}}", self.spec[constant].name.to_lowercase());
        match &self.spec[user].kind {
            ExprKind::Bounded(_, bounds, _) if bounds.iter().any(|bound| is_it(&bound.set)) => Some(set()),
            ExprKind::RecordSet(fields) if fields.iter().any(|field| is_it(&field.1)) => Some(set()),
            ExprKind::Apply(symbol, operands) => match (*symbol, operands.iter().position(is_it)?) {
                (Symbol::Builtin(In), 0) => match self.quote(operands[1]) {
                    "BOOLEAN" => Some("TRUE".into()),
                    range => (range.starts_with("Nat") || range == "Int").then(|| "3".into()),
                },
                (Symbol::Builtin(In | NotIn), 1)
                | (Symbol::Builtin(Subseteq | Cup | Cap | SetMinus | Powerset | Product | FunctionSet), _) => {
                    Some(set())
                }
                (Symbol::Builtin(And | Or | Not | Implies), _) | (Symbol::Builtin(If), 0) => Some("TRUE".into()),
                (Symbol::Def(def), _) => match &*self.spec[def].name {
                    "Seq" | "Cardinality" | "IsFiniteSet" | "Permutations" => Some(set()),
                    name => {
                        (is_comparison(name) || ["+", "-", "*", "%", "..", r"\div"].contains(&name)).then(|| "3".into())
                    }
                },
                _ => None,
            },
            _ => None,
        }
    }
}
