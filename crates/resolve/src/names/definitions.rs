//! Operator and function definitions, RECURSIVE, LET and LAMBDA.

use std::rc::Rc;

use primed_syntax::ast::{self, Declaration, Definition, DefinitionKind, Name, Unit};
use primed_syntax::{Diagnostic, Span};

use super::Resolver;
use super::labels::Labels;
use super::scope::{Binding, Meaning};
use crate::notes::{Statement, bound_names};
use crate::{Binder, DefId, ExprId, ExprKind, ParamId, counted};

/// What the statements of one module, LET or proof have made so far.
#[derive(Default)]
pub(super) struct Made {
    pub statements: Vec<Statement>,
    /// They belong to a LET or a proof.
    pub is_nested: bool,
}

impl Made {
    pub fn nested() -> Self {
        Self { statements: Vec::new(), is_nested: true }
    }

    pub fn definitions(&self) -> Vec<DefId> {
        let definition = |statement: &_| if let Statement::Definition(def) = statement { Some(*def) } else { None };
        self.statements.iter().filter_map(definition).collect()
    }
}

/// What a definition finds under its name.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Slot {
    Free,
    Promised(DefId),
    /// Already reported.
    Taken,
}

impl Resolver<'_> {
    pub(super) fn definition(&mut self, definition: &Definition, made: &mut Made) {
        let def = match &definition.kind {
            DefinitionKind::Operator { params, body } => self.operator(definition, params, body, made.is_nested),
            DefinitionKind::Function { bounds, body } => self.function(definition, bounds, body, made.is_nested),
            DefinitionKind::Instance { params, instance } => {
                return self.named_instance(definition, params, instance, made);
            }
        };
        self.undefined.remove(&def);
        made.statements.push(Statement::Definition(def));
    }

    fn operator(
        &mut self,
        definition: &Definition,
        params: &[Declaration],
        body: &ast::Expr,
        is_nested: bool,
    ) -> DefId {
        let ((slot, params, (body, labels)), _) = self.scoped(|this| {
            let params = this.bind_params(params);
            let slot = this.slot(definition, &params);
            (slot, params, this.labelling(|this| this.expr(body)))
        });
        let def = self.fill(slot, definition, params, body, is_nested);
        self.keep_labels(def, labels);
        def
    }

    fn function(&mut self, definition: &Definition, bounds: &[ast::Bound], body: &ast::Expr, is_nested: bool) -> DefId {
        let ((bounds, slot), bound) = self.scoped(|this| (this.bind_bounds(bounds), this.slot(definition, &[])));
        let function = self.placeholder(definition.span);
        let def = self.fill(slot, definition, Vec::new(), function, is_nested);
        let names = bound_names(&bounds);
        self.open_functions.insert(def);
        let ((body, labels), _) = self.scoped(|this| {
            bound.into_iter().for_each(|binding| this.scope.insert(binding));
            this.labelling(|this| this.expr_under(&names, body))
        });
        self.open_functions.remove(&def);
        self.function_arities.insert(function, bounds.len());
        self.spec.exprs[function.0 as usize].kind = ExprKind::Bounded(Binder::Function, bounds, body);
        self.keep_labels(def, labels);
        def
    }

    fn slot(&mut self, Definition { name, .. }: &Definition, params: &[ParamId]) -> Slot {
        let (def, let_depth) = match self.scope.get(&name.text) {
            None => return Slot::Free,
            Some(Meaning::Operator(def)) if let Some(&let_depth) = self.undefined.get(&def) => (def, let_depth),
            Some(_) => {
                self.report_taken(&name.text, name.span);
                return Slot::Taken;
            }
        };
        let (declared, arity) = (self.spec[def].span, self.spec[def].params.len());
        let mismatch = |code, problem: &str| {
            Diagnostic::error(code, name.span, format!("`{}` {problem}", name.text))
                .with_related(declared, "declared RECURSIVE here")
        };
        if let_depth != self.let_depth {
            self.report(mismatch("recursive-elsewhere", "must be defined in the module or LET that declares it"));
            return Slot::Taken;
        }
        if arity != params.len() {
            let (declared, defined) = (counted(arity, "parameter"), counted(params.len(), "parameter"));
            self.report(mismatch(
                "recursive-arity",
                &format!("is declared with {declared} but defined with {defined}"),
            ));
        } else if params.last().is_some_and(|&last| self.spec[last].arity > 0) {
            // SANY looks at the last parameter only, and specs rely on it.
            self.report(mismatch("recursive-arity", "is RECURSIVE, so its last parameter cannot be an operator"));
        }
        self.def_mut(def).params = params.to_vec();
        Slot::Promised(def)
    }

    fn fill(
        &mut self,
        slot: Slot,
        definition: &Definition,
        params: Vec<ParamId>,
        body: ExprId,
        is_nested: bool,
    ) -> DefId {
        let Definition { name, span, is_local, .. } = definition;
        if let Slot::Promised(def) = slot {
            // As in SANY, LOCAL has no effect on what RECURSIVE has already introduced.
            let promised = self.def_mut(def);
            (promised.body, promised.span) = (body, *span);
            return def;
        }
        let def = self.add_def(&name.text, *span, params, body, is_nested);
        if slot == Slot::Free {
            let binding = Binding::new(&name.text, Meaning::Operator(def), name.span);
            self.scope.insert(Binding { is_local: *is_local, ..binding });
        }
        def
    }

    pub(super) fn declare_recursive(&mut self, declarations: &[Declaration], is_nested: bool) {
        for Declaration { name, arity, span } in declarations {
            if self.scope.get(&name.text).is_some() {
                self.report_taken(&name.text, name.span);
                continue;
            }
            if self.undefined.is_empty() {
                self.notes.sections.push(Vec::new());
            }
            let params = (0..*arity).map(|_| self.add_param("_", 0, *span)).collect();
            let body = self.placeholder(*span);
            let def = self.add_def(&name.text, *span, params, body, is_nested);
            self.def_mut(def).is_recursive = true;
            let section = self.notes.sections.len() - 1;
            self.notes.sections[section].push(def);
            self.notes.section_of.insert(def, section);
            self.undefined.insert(def, self.let_depth);
            self.scope.insert(Binding::new(&name.text, Meaning::Operator(def), name.span));
        }
    }

    /// Reports what the module or LET that ends here has declared RECURSIVE and not defined.
    pub(super) fn report_undefined(&mut self) {
        let is_ours =
            |def: &DefId, let_depth: &mut usize| *let_depth == self.let_depth && self.spec[*def].module == self.module;
        let mut undefined: Vec<_> = self.undefined.extract_if(is_ours).map(|(def, _)| def).collect();
        undefined.sort();
        for def in undefined {
            let message = format!("`{}` is declared RECURSIVE but never defined", self.spec[def].name);
            self.report(Diagnostic::error("recursive-undefined", self.spec[def].span, message));
        }
    }

    pub(super) fn let_in(&mut self, units: &[Unit], body: &ast::Expr, span: Span) -> ExprId {
        let (kind, bindings) = self.scoped(|this| {
            let defs = this.let_definitions(units);
            let body = this.inside_let(&defs, |this| this.expr(body));
            ExprKind::Let(defs, body)
        });
        let expr = self.add_expr(kind, span);
        self.let_bindings.insert(expr, bindings.into());
        expr
    }

    fn let_definitions(&mut self, units: &[Unit]) -> Vec<DefId> {
        let mut made = Made::nested();
        self.let_depth += 1;
        for unit in units {
            if let Unit::Recursive(declarations) = unit {
                self.declare_recursive(declarations, true);
            } else if let Unit::Definition(definition) = unit {
                self.definition(definition, &mut made);
            }
        }
        self.report_undefined();
        self.let_depth -= 1;
        let defs = made.definitions();
        for statement in made.statements {
            if let Statement::Instance(instantiation) = statement {
                self.notes.let_instances.push(instantiation);
            }
        }
        defs
    }

    pub(super) fn lambda(&mut self, names: &[Name], body: &ast::Expr, span: Span) -> DefId {
        let ((params, body), _) = self.scoped(|this| {
            let params = this.bind_names(names);
            let body = this.expr_under(&params, body);
            (params, body)
        });
        self.add_lambda(params, body, span)
    }

    pub(super) fn add_lambda(&mut self, params: Vec<ParamId>, body: ExprId, span: Span) -> DefId {
        let lambda = self.add_def("LAMBDA", span, params, body, true);
        // It takes its level from its body alone, even in a recursive section.
        self.notes.section_of.remove(&lambda);
        lambda
    }

    /// Makes a theorem, assumption or step that has a name usable as a definition.
    pub(super) fn name_fact(&mut self, name: Option<&Name>, span: Span, body: ExprId, labels: Labels, made: &mut Made) {
        let Some(name) = name else { return };
        let def = self.add_def(&name.text, span, Vec::new(), body, made.is_nested);
        self.notes.named_facts.insert(def);
        self.keep_labels(def, labels);
        self.bind(Binding::new(&name.text, Meaning::Fact(def), name.span));
        made.statements.push(Statement::Definition(def));
    }

    fn keep_labels(&mut self, def: DefId, labels: Labels) {
        if !labels.is_empty() {
            self.labels.insert(def, Rc::from(labels));
        }
    }

    pub(super) fn bind_params(&mut self, params: &[Declaration]) -> Vec<ParamId> {
        params.iter().map(|param| self.bind_param(&param.name, param.arity)).collect()
    }

    pub(super) fn bind_names(&mut self, names: &[Name]) -> Vec<ParamId> {
        names.iter().map(|name| self.bind_param(name, 0)).collect()
    }

    fn bind_param(&mut self, Name { text, span }: &Name, arity: usize) -> ParamId {
        let param = self.add_param(text, arity, *span);
        self.bind(Binding::new(text, Meaning::Param(param), *span));
        param
    }
}
