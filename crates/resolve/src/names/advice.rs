//! Why a name may be unknown, and what to do about it.

use primed_syntax::ast::{Definition, Module, Name, Unit};
use primed_syntax::{Diagnostic, FileId, Span, parse_modules};

use super::Resolver;
use crate::library;
use crate::{ModuleId, did_you_mean};

/// Advice takes a search through every name, so a flood of errors gets it only at the start.
const MOST_ADVISED: usize = 100;

impl Resolver<'_> {
    pub(super) fn report_unknown(&mut self, name: &str, span: Span) {
        let shown = if name == "-." { "-" } else { name };
        let mut error = Diagnostic::error("unknown-name", span, format!("`{shown}` is not defined"));
        if self.diagnostics.len() < MOST_ADVISED {
            error = self.advise(error, name, span);
        }
        self.report(error);
    }

    fn advise(&self, error: Diagnostic, name: &str, span: Span) -> Diagnostic {
        let first = name.split('!').next().filter(|first| self.scope.get(first).is_none()).unwrap_or(name);
        match introduction(self.syntax, first) {
            Some((_, whole)) if whole.start <= span.start && span.end <= whole.end => {
                error.with_help(format!("to use `{first}` in its own definition, declare it RECURSIVE first"))
            }
            Some((introduced, _)) if span.start < introduced.start => error
                .with_related(introduced, "it is introduced here")
                .with_help(format!("a name must come before its uses: move `{first}` up")),
            None if let Some((_, own)) = [("&&", "/\\"), ("||", "\\/")].iter().find(|it| it.0 == name) => {
                error.with_help(format!("in TLA+ that operator is written `{own}`"))
            }
            _ => {
                let help = library_advice(name, self.syntax)
                    .or_else(|| self.other_module_advice(name))
                    .or_else(|| did_you_mean(name, self.scope.names().filter(|it| !it.contains(' '))));
                Diagnostic { help, ..error }
            }
        }
    }

    fn other_module_advice(&self, name: &str) -> Option<String> {
        self.spec.modules.iter().zip(0..).find_map(|(module, id)| {
            let binding = self.contexts[&ModuleId(id)].bindings.iter().find(|binding| *binding.name == *name)?;
            Some(if binding.is_local {
                format!("module `{}` has it, but as LOCAL", module.name)
            } else {
                format!("module `{}` has it: extend that module, or go through an INSTANCE of it", module.name)
            })
        })
    }
}

fn library_advice(name: &str, user: &Module) -> Option<String> {
    let defines = |text| {
        parse_modules(FileId::default(), text).is_ok_and(|file| introduction(&file.modules[0].module, name).is_some())
    };
    let module = library::all().find(|module| module.text.contains(name) && defines(module.text))?;
    // Integers has all that Naturals has, and spares the next error.
    let module = if module.name == "Naturals" { "Integers" } else { module.name };
    Some(if user.extends.is_empty() {
        format!("it comes from a standard module: add `EXTENDS {module}` after the module's first line")
    } else {
        format!("add `{module}` to the EXTENDS list")
    })
}

/// Where a module's own text introduces a name: the name itself, and the whole definition.
fn introduction(module: &Module, wanted: &str) -> Option<(Span, Span)> {
    let declared = |name: &Name| (name.text == wanted).then_some((name.span, name.span));
    module.units.iter().find_map(|unit| match unit {
        Unit::Variables(names) => names.iter().find_map(declared),
        Unit::Constants(constants) => constants.iter().find_map(|constant| declared(&constant.name)),
        Unit::Definition(Definition { name, span, .. }) => (name.text == wanted).then_some((name.span, *span)),
        Unit::Assumption(assumption) => assumption.name.as_ref().and_then(declared),
        Unit::Theorem(theorem) => theorem.name.as_ref().and_then(declared),
        _ => None,
    })
}
