//! A module's EXTENDS, declarations and statements.

use primed_syntax::ast::{self, Name, Unit};
use primed_syntax::{Diagnostic, Span};
use rustc_hash::FxHashSet;

use super::definitions::Made;
use super::scope::{Binding, Meaning, module_key};
use super::{Context, Resolver};
use crate::notes::Statement;
use crate::{Assumption, Decl, DeclId, Module, ModuleId, with_stack};

/// TLC checks an assumption once for each path of EXTENDS that leads to it. Those can be exponentially many, so a
/// list longer than this loses its repeats.
const MOST_REPEATED_ASSUMPTIONS: usize = 10_000;

impl<'a> Resolver<'a> {
    pub(super) fn module(&mut self, syntax: &'a ast::Module, is_built_in: bool) -> ModuleId {
        // The modules inside this one are finished first, and take the ids before its own.
        let id = ModuleId((self.spec.modules.len() + count_nested(syntax)) as u32);
        let outer = (std::mem::replace(&mut self.module, id), std::mem::replace(&mut self.syntax, syntax));
        let extended: Vec<_> =
            syntax.extends.iter().filter_map(|name| Some((self.find_module(name)?, name.span))).collect();
        let extends: Vec<_> = extended.iter().map(|&(module, _)| module).collect();
        let mut assumptions = self.inherited_assumptions(&extends);
        let mut made = Made::default();
        let ((), bindings) = self.scoped(|this| {
            this.inherit(&extended);
            for unit in &syntax.units {
                this.unit(unit, is_built_in, &mut made, &mut assumptions);
            }
            this.report_undefined();
        });
        (self.module, self.syntax) = outer;

        self.spec.modules.push(Module {
            name: syntax.name.text.clone(),
            file: syntax.span.file,
            span: syntax.span,
            is_built_in,
            extends,
            scope: bindings.iter().filter_map(|it| Some((it.name.to_string(), it.meaning.symbol()?))).collect(),
            definitions: made.definitions(),
            assumptions,
        });
        self.notes.statements.push(made.statements);
        let is_parameter_free =
            !bindings.iter().any(|binding| matches!(binding.meaning, Meaning::Constant(_) | Meaning::Variable(_)));
        self.contexts.insert(id, Context { bindings: bindings.into(), is_parameter_free });
        id
    }

    fn inherited_assumptions(&self, extends: &[ModuleId]) -> Vec<Assumption> {
        let mut assumptions: Vec<_> = extends.iter().flat_map(|&it| &self.spec[it].assumptions).cloned().collect();
        if assumptions.len() > MOST_REPEATED_ASSUMPTIONS {
            let mut seen = FxHashSet::default();
            assumptions.retain(|assumption| seen.insert(assumption.body));
        }
        assumptions
    }

    pub(super) fn visible_module(&self, name: &str) -> Option<ModuleId> {
        match self.scope.get(&module_key(name)) {
            Some(Meaning::Module(module)) => Some(module),
            _ => self.top_level_modules.get(name).copied(),
        }
    }

    pub(super) fn find_module(&mut self, Name { text, span }: &Name) -> Option<ModuleId> {
        self.visible_module(text)
            .or_else(|| self.fail("unknown-module", *span, format!("no module `{text}` is complete at this point")))
    }

    fn unit(&mut self, unit: &'a Unit, is_built_in: bool, made: &mut Made, assumptions: &mut Vec<Assumption>) {
        self.check_allowed_in_recursive_section(unit);
        match unit {
            Unit::Variables(names) => {
                for name in names {
                    self.declare(name, 0, true, name.span);
                }
            }
            Unit::Constants(constants) => {
                for constant in constants {
                    self.declare(&constant.name, constant.arity, false, constant.span);
                }
            }
            Unit::Recursive(declarations) => self.declare_recursive(declarations, false),
            Unit::Definition(definition) => self.definition(definition, made),
            Unit::Instance { is_local, instance } => self.unnamed_instance(instance, *is_local, made),
            Unit::Assumption(assumption) => assumptions.push(self.assumption(assumption, made)),
            Unit::Theorem(theorem) => self.theorem(theorem, made),
            Unit::Use(citation) => self.citation(citation, made),
            Unit::Hide(citation) => self.hide(citation, made),
            Unit::Module(nested) => with_stack(|| self.nested_module(nested, is_built_in)),
        }
    }

    fn check_allowed_in_recursive_section(&mut self, unit: &Unit) {
        let (what, span) = match unit {
            Unit::Variables(names) => ("a VARIABLE", names.first().map(|name| name.span)),
            Unit::Constants(constants) => ("a CONSTANT", constants.first().map(|constant| constant.span)),
            Unit::Assumption(assumption) => ("an ASSUME", Some(assumption.span)),
            Unit::Theorem(theorem) => ("a THEOREM", Some(theorem.span)),
            Unit::Use(citation) | Unit::Hide(citation) => ("a USE or HIDE", Some(citation.span)),
            Unit::Module(module) => ("a module", Some(module.name.span)),
            Unit::Recursive(_) | Unit::Definition(_) | Unit::Instance { .. } => return,
        };
        if let Some(&waiting) = self.undefined.keys().min() {
            let (name, declared) = (&self.spec[waiting].name, self.spec[waiting].span);
            let message = format!("{what} cannot come between `RECURSIVE {name}` and the definition of `{name}`");
            let error = Diagnostic::error("inside-recursive-section", span, message);
            self.report(error.with_related(declared, "declared here").with_help("move it above RECURSIVE"));
        }
    }

    fn declare(&mut self, name: &Name, arity: usize, is_variable: bool, span: Span) {
        if is_variable && name.text == "@" {
            self.report(Diagnostic::error("misplaced-at", span, "`@` cannot be a variable"));
        }
        let decl = DeclId(self.spec.decls.len() as u32);
        self.spec.decls.push(Decl { name: name.text.clone(), span, module: self.module, is_variable, arity });
        let meaning = if is_variable { Meaning::Variable(decl) } else { Meaning::Constant(decl) };
        self.bind(Binding::new(&name.text, meaning, name.span));
    }

    fn assumption(&mut self, assumption: &ast::Assumption, made: &mut Made) -> Assumption {
        let name = assumption.name.as_ref();
        let (body, labels) = self.labelling_if(name.is_some(), |this| this.expr(&assumption.body));
        made.statements.push(Statement::Assumption(body));
        self.name_fact(name, assumption.span, body, labels, made);
        Assumption { name: name.map(|name| name.text.clone()), body, is_axiom: assumption.is_axiom }
    }

    fn nested_module(&mut self, syntax: &'a ast::Module, is_built_in: bool) {
        let module = self.module(syntax, is_built_in);
        let Name { text, span } = &syntax.name;
        match self.visible_module(text) {
            None => self.scope.insert(Binding::new(&module_key(text), Meaning::Module(module), *span)),
            Some(_) => self.report(Diagnostic::error("name-taken", *span, format!("`{text}` is already a module"))),
        }
    }
}

fn count_nested(module: &ast::Module) -> usize {
    let count = |unit: &Unit| if let Unit::Module(nested) = unit { 1 + count_nested(nested) } else { 0 };
    with_stack(|| module.units.iter().map(count).sum())
}
