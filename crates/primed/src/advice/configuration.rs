//! Mistakes in the configuration file.

use primed_eval::lookup;
use primed_resolve::{DeclId, Symbol, did_you_mean};
use primed_syntax::Diagnostic;
use primed_syntax::config::{Literal, Name, Override, Replacement};

use super::{Adviser, listed};
use crate::amendments::COMMAND_LINE;

impl<'a> Adviser<'a> {
    /// The error that stopped the run, with the other errors that do not depend on it.
    pub fn configuration_errors(self, first: Diagnostic) -> Vec<Diagnostic> {
        let unknown = self.listed_names().filter_map(|name| lookup(&self.spec[self.spec.root], name).err());
        let mut errors: Vec<_> =
            unknown.map(|error| error.diagnostic.clone()).chain(self.missing_constants()).collect();
        if !errors.iter().any(|error| error.code == first.code && error.span == first.span) {
            errors.insert(0, first);
        }
        errors.iter_mut().filter(|error| error.help.is_none()).for_each(|error| error.help = self.undefined(error));
        errors
    }

    /// Advice on a name that the configuration lists, and that nothing is spelt like.
    fn undefined(self, error: &Diagnostic) -> Option<String> {
        let span = error.span.filter(|_| error.code == "unknown-name")?;
        let name = self.sources.text(span);
        if name.parse::<i32>().is_ok() {
            return Some(format!("`<-` is for the name of a definition; give a value with `= {name}`"));
        }
        let module = self.sources.text(self.spec[self.spec.root].span);
        let is_misspelt =
            ["-- algorithm", "-- fair", "(* algorithm", "(* -algorithm"].iter().any(|it| module.contains(it));
        (is_misspelt && self.spec.variables.is_empty())
            .then(|| "no algorithm was found: one begins with `--algorithm`, with two dashes and no space".into())
    }

    /// Every definition that the configuration refers to.
    pub(super) fn listed_names(self) -> impl Iterator<Item = &'a Name> {
        let it = self.config;
        let single = [&it.specification, &it.init, &it.next, &it.symmetry, &it.view, &it.alias];
        let lists = [&it.invariants, &it.properties, &it.constraints, &it.action_constraints, &it.postconditions];
        let replacements = it.overrides.iter().filter_map(|entry| match &entry.replacement {
            Replacement::Definition(name) => Some(name),
            Replacement::Value { .. } => None,
        });
        single.into_iter().flatten().chain(lists.into_iter().flatten()).chain(&it.possible).chain(replacements)
    }

    pub(super) fn is_overridden(self, name: &str) -> bool {
        self.config.overrides.iter().any(|entry| entry.name.text == name)
    }

    /// In the order of their declarations.
    pub(super) fn constants_without_values(self) -> Vec<DeclId> {
        let declared = self.spec[self.spec.root].scope.values().filter_map(|symbol| match *symbol {
            Symbol::Decl(decl) if !self.spec[decl].is_variable => Some(decl),
            _ => None,
        });
        declared.filter(|&decl| !self.is_overridden(&self.spec[decl].name)).collect()
    }

    fn missing_constants(self) -> Option<Diagnostic> {
        let missing = self.constants_without_values();
        let span = self.spec[*missing.first()?].span;
        let names: Vec<_> = missing.iter().map(|&decl| &*self.spec[decl].name).collect();
        let lines: Vec<_> = missing.iter().map(|&decl| self.constant_line(decl)).collect();
        let message = format!("the configuration gives no value to {}", listed(&names));
        let mut error = Diagnostic::error("constant-missing", span, message);
        let given = self.config.overrides.iter().map(|entry| &entry.name);
        for name in given.filter(|name| !self.spec[self.spec.root].scope.contains_key(&name.text)) {
            let advice = did_you_mean(&name.text, names.iter().copied());
            error.related.extend(advice.map(|it| (name.span, format!("the spec has no `{}`; {it}", name.text))));
        }
        Some(error.with_help(format!("add to the configuration, with values of your choice:\n{}", lines.join("\n"))))
    }

    /// Values that are accepted, but may not be what their author thinks.
    pub fn doubtful_values(self) -> Vec<Diagnostic> {
        let entries = &self.config.overrides;
        let is_in_file = |entry: &&Override| self.sources.file(entry.span.file).name != COMMAND_LINE;
        let is_beyond_tlc = |literal: &&Literal| {
            matches!(literal, Literal::Int(..0) | Literal::Tuple(_) | Literal::Function(_) | Literal::Interval(..))
        };
        let unportable = entries.iter().filter(is_in_file).find(|entry| literals(entry).iter().any(is_beyond_tlc));
        let unportable = unportable.map(|Override { name, span, .. }| {
            Diagnostic::warning("beyond-tlc", *span, "primed accepts this value, but TLC does not")
                .with_help(format!("to suit both, define it in the module and write `{} <- Definition`", name.text))
        });
        entries.iter().filter_map(mistaken_boolean).chain(unportable).collect()
    }

    pub fn state_level_property(self, name: &str) -> Diagnostic {
        let span = self.config.properties.iter().find(|listed| listed.text == name).map(|listed| listed.span);
        let message = format!("as a PROPERTY, `{name}` is checked only in the initial states");
        Diagnostic::warning("initial-states-only", span, message)
            .with_help(format!("to check it in every state, write `INVARIANT {name}`"))
    }

    /// The largest integer in the spec's text or the configuration, sign aside.
    pub fn largest_number(self) -> u32 {
        let written = self.written().filter_map(|(_, expr)| match expr.kind {
            primed_resolve::ExprKind::Int(number) => Some(number),
            _ => None,
        });
        let given = self.config.overrides.iter().flat_map(literals).filter_map(|literal| match *literal {
            Literal::Int(number) | Literal::Interval(_, number) => Some(number),
            _ => None,
        });
        written.chain(given).map(i32::unsigned_abs).max().unwrap_or(0)
    }
}

fn mistaken_boolean(entry: &Override) -> Option<Diagnostic> {
    literals(entry).into_iter().find_map(|literal| {
        let Literal::ModelValue(name) = literal else { return None };
        let meant = ["TRUE", "FALSE"].into_iter().find(|truth| truth.eq_ignore_ascii_case(name))?;
        let message = format!("`{name}` is a model value here, equal to neither TRUE nor FALSE");
        let warning = Diagnostic::warning("not-a-boolean", entry.span, message);
        (*name != entry.name.text).then(|| warning.with_help(format!("did you mean `{meant}`?")))
    })
}

/// An entry's value, and all the values inside it.
fn literals(entry: &Override) -> Vec<&Literal> {
    let Replacement::Value { value, .. } = &entry.replacement else { return Vec::new() };
    let (mut pending, mut found) = (vec![value], Vec::new());
    while let Some(literal) = pending.pop() {
        found.push(literal);
        match literal {
            Literal::Set(items) | Literal::Tuple(items) => pending.extend(items),
            Literal::Function(pairs) => pending.extend(pairs.iter().flat_map(|(key, value)| [key, value])),
            _ => {}
        }
    }
    found
}
