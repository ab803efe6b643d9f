//! What to do about an expression that cannot be evaluated.

use primed_eval::{Error, ErrorKind, children};
use primed_resolve::{Binder, Builtin, ExprId, ExprKind, Symbol, did_you_mean};
use primed_syntax::Diagnostic;

use super::{Adviser, holds};

impl Adviser<'_> {
    /// The error's diagnostic, with advice if the mistake is a known one.
    pub fn advise(self, error: &Error) -> Diagnostic {
        let plain = error.diagnostic.clone();
        let Some(expr) = plain.span.and_then(|span| self.expr_at(span)) else { return plain };
        if let ErrorKind::Incomplete { values, .. } = &error.kind {
            let open = self.spec.variables.iter().zip(values).filter(|pair| pair.1.is_none());
            return self.left_out(plain, expr, &open.map(|pair| *pair.0).collect::<Vec<_>>());
        }
        let advised = match plain.code {
            "read-before-assigned" => self.early_read(&plain, expr),
            "incomparable" | "wrong-kind" => (self.text_among_numbers(&plain, expr))
                .or_else(|| self.arrow(&plain, expr))
                .or_else(|| self.own_variable(&plain, expr))
                .or_else(|| self.constant_of_wrong_kind(&plain, expr)),
            "outside-domain" => self.bad_key(&plain, expr),
            "empty-sequence" => self.empty_sequence(&plain, expr),
            "not-enumerable" => self.arrow(&plain, expr).or_else(|| infinite_set(&plain)),
            "unbounded" => self.unbounded_choice(&plain, expr),
            _ => None,
        };
        advised.unwrap_or(plain)
    }

    fn parent(self, child: ExprId) -> Option<ExprId> {
        let span = self.spec[child].span;
        let mut around = self.written().filter(|(_, expr)| holds(expr.span, span)).map(|found| found.0);
        around.find(|&expr| children(self.spec, expr).contains(&child))
    }

    fn early_read(self, error: &Diagnostic, read: ExprId) -> Option<Diagnostic> {
        let variable = self.variable(read)?;
        let name = &self.spec[variable].name;
        let primed = self.parent(read).filter(|&parent| matches!(self.builtin(parent), Some((Builtin::Prime, _))))?;
        let span = self.spec[primed].span;
        let mut error = Diagnostic::error(error.code, span, format!("`{name}'` is read before it has a value"));
        if let Some((path, value)) = self.entry_assignment(primed) {
            let help =
                format!("to change one entry, write `{name}' = [{name} EXCEPT !{path} = {}]`", self.quote(value));
            return Some(error.with_help(help));
        }
        let assigns = |&part: &ExprId| {
            self.assignment(part).is_some_and(|found| found.0 == variable) && self.spec[part].span.start > span.start
        };
        let later = self.definition_around(span).and_then(|def| self.parts(def.body).into_iter().find(assigns));
        error.related.extend(later.map(|later| (self.spec[later].span, "it gets one only here".into())));
        Some(error.with_help(format!("an action is read in order: put `{name}' = ...` or `{name}' \\in ...` first")))
    }

    /// The `[a].b` and the `e` of `f'[a].b = e`.
    fn entry_assignment(self, primed: ExprId) -> Option<(String, ExprId)> {
        let (mut entry, mut path) = (primed, String::new());
        loop {
            let parent = self.parent(entry)?;
            match (self.builtin(parent), &self.spec[parent].kind) {
                (Some((Builtin::Index, &[base, key])), _) if base == entry => path += &format!("[{}]", self.quote(key)),
                (_, ExprKind::Field(_, field)) => path += &format!(".{field}"),
                (Some((Builtin::Equal, &[left, value])), _) if left == entry && entry != primed => {
                    return Some((path, value));
                }
                _ => return None,
            }
            entry = parent;
        }
    }

    fn text_among_numbers(self, error: &Diagnostic, expr: ExprId) -> Option<Diagnostic> {
        let text = error.message.split_once("the string \"")?.1.split_once('"')?.0;
        error.message.contains("integer").then_some(())?;
        let variables: Vec<_> = self.parts(expr).into_iter().filter_map(|part| self.variable(part)).collect();
        let is_text = |part: ExprId| matches!(&self.spec[part].kind, ExprKind::String(found) if found == text);
        let source = self.written().filter(|found| found.0 != expr).find_map(|(equation, whole)| {
            let (Builtin::Equal, &[left, value]) = self.builtin(equation)? else { return None };
            let variable = self.variable(left).or_else(|| Some(self.assignment(equation)?.0))?;
            (variables.contains(&variable) && self.parts(value).into_iter().any(is_text))
                .then(|| (whole.span, format!("\"{text}\" can get into `{}` here", self.spec[variable].name)))
        });
        let mut help = format!(
            "if \"{text}\" stands for no value, use a model value, which `=` can compare with anything:\n\
             declare `CONSTANT None`, and put `CONSTANT None = None` in the configuration"
        );
        if error.code == "wrong-kind" {
            help += ";\nthen rule it out with `# None` before doing arithmetic";
        }
        Some(Diagnostic { related: source.into_iter().collect(), ..error.clone() }.with_help(help))
    }

    /// A process's `x[self]`, which is translated to `x[self][self]`.
    fn own_variable(self, error: &Diagnostic, expr: ExprId) -> Option<Diagnostic> {
        let name = self.sources.text(self.spec[expr].span).strip_suffix("[self][self]")?;
        let help = format!("inside its process, `{name}` is that process's own value: leave out `[self]`");
        (self.sources.origin(self.spec[expr].span) != self.spec[expr].span).then(|| error.clone().with_help(help))
    }

    fn constant_of_wrong_kind(self, error: &Diagnostic, expr: ExprId) -> Option<Diagnostic> {
        let ExprKind::Apply(Symbol::Decl(decl), _) = self.spec[expr].kind else { return None };
        let entry = self.config.overrides.iter().find(|entry| entry.name.text == self.spec[decl].name)?;
        let related = vec![(entry.span, "it gets its value here".into())];
        let help = error
            .message
            .starts_with("expected a set")
            .then(|| format!("write a set, as in `{} = {{a, b}}`", entry.name.text));
        Some(Diagnostic { related, help, ..error.clone() })
    }

    fn bad_key(self, error: &Diagnostic, expr: ExprId) -> Option<Diagnostic> {
        let help = match (self.builtin(expr), &self.spec[expr].kind) {
            (_, ExprKind::Field(_, field)) => {
                let fields = self.fields();
                did_you_mean(field, fields.iter().copied()).filter(|_| !fields.contains(&&**field))?
            }
            (Some((Builtin::Index, &[base, key])), _) if error.message.contains("of the sequence") => {
                let (base, key) = (self.quote(base), self.quote(key));
                if error.message.starts_with("0 ") {
                    format!("sequences start at 1: the first element is `{base}[1]`")
                } else {
                    format!("guard this with `{key} \\in DOMAIN {base}`")
                }
            }
            _ => return None,
        };
        Some(error.clone().with_help(help))
    }

    fn empty_sequence(self, error: &Diagnostic, expr: ExprId) -> Option<Diagnostic> {
        let [sequence] = children(self.spec, expr)[..] else { return None };
        let sequence = self.quote(sequence);
        Some(error.clone().with_help(format!("`{sequence}` is empty here; put the guard `{sequence} # <<>>` first")))
    }

    /// `[S -> 0]` for `[i \in S |-> 0]`.
    fn arrow(self, error: &Diagnostic, expr: ExprId) -> Option<Diagnostic> {
        self.parts(expr).into_iter().find_map(|part| {
            let (Builtin::FunctionSet, &[domain, range]) = self.builtin(part)? else { return None };
            let is_no_set =
                matches!(self.spec[range].kind, ExprKind::Int(_) | ExprKind::String(_) | ExprKind::Record(_))
                    || matches!(self.builtin(range), Some((Builtin::True | Builtin::False | Builtin::Tuple, _)));
            let (domain, range) = (self.quote(domain), self.quote(range));
            let message = format!("`->` builds a set of functions, but `{range}` is not a set");
            let help =
                format!("for the one function that is `{range}` everywhere, write `[i \\in {domain} |-> {range}]`");
            is_no_set.then(|| Diagnostic::error(error.code, self.spec[part].span, message).with_help(help))
        })
    }

    fn unbounded_choice(self, error: &Diagnostic, expr: ExprId) -> Option<Diagnostic> {
        let ExprKind::Unbounded(Binder::Choose, ..) = self.spec[expr].kind else { return None };
        let def = self.definition_around(self.spec[expr].span).filter(|def| def.body == expr && def.params.is_empty());
        let help = match def.map(|def| &def.name) {
            Some(name) => format!("add `CONSTANT {name} = {name}` to the configuration, to make it a model value"),
            None => "write it as `CHOOSE x \\in S : ...`".into(),
        };
        Some(Diagnostic::error(error.code, error.span, "this CHOOSE has no set to choose from").with_help(help))
    }
}

fn infinite_set(error: &Diagnostic) -> Option<Diagnostic> {
    let stand_ins = [("Seq", "`[1..3 -> S]`"), ("Nat", "`0..10`"), ("Int", "`-5..5`"), ("STRING", "`{\"a\", \"b\"}`")];
    let mentions = |set| error.message.split(|letter: char| !letter.is_alphanumeric()).any(|word| word == set);
    let (set, finite) = stand_ins.into_iter().find(|stand_in| mentions(stand_in.0))?;
    Some(
        error
            .clone()
            .with_help(format!("`{set}` is infinite, and each element would be tried; use a set such as {finite}")),
    )
}
