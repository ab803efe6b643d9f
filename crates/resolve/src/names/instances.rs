//! INSTANCE: its substitutions, and the definitions that it makes.

use primed_syntax::ast::{self, Declaration, Definition, Name};
use primed_syntax::{Diagnostic, Span};
use rustc_hash::FxHashMap;

use super::Resolver;
use super::definitions::Made;
use super::scope::{Binding, Meaning};
use crate::notes::{Instantiation, Statement};
use crate::{DeclId, DefId, ExprId, ExprKind, ModuleId, ParamId, Symbol, counted, did_you_mean};

const MOST_INSTANTIATED: usize = 500_000;
pub(super) const TOO_MANY_INSTANCES: &str = "too-many-instances";

impl Resolver<'_> {
    /// `I(p) == INSTANCE M`, which makes an `I!Op` for each `Op` of M.
    pub(super) fn named_instance(
        &mut self,
        Definition { name, span, is_local, .. }: &Definition,
        params: &[Declaration],
        instance: &ast::Instance,
        made: &mut Made,
    ) {
        let (instantiation, _) = self.scoped(|this| {
            let params = this.bind_params(params);
            this.instantiation(instance, params, *span)
        });
        let Some(instantiation) = instantiation else { return };
        for export in self.exports(&instantiation) {
            let qualified = format!("{}!{}", name.text, export.name);
            let mut instantiate = |def| self.instantiate(def, &qualified, &instantiation, true, made);
            let meaning = match export.meaning {
                Meaning::Operator(def) => Meaning::Operator(instantiate(def)),
                Meaning::Fact(def) => Meaning::Fact(instantiate(def)),
                Meaning::Instance { arity, origin } => Meaning::Instance { arity: params.len() + arity, origin },
                _ => continue,
            };
            self.bind(Binding { name: qualified.into(), meaning, is_local: *is_local, span: name.span });
        }
        let meaning = Meaning::Instance { arity: params.len(), origin: *span };
        self.bind(Binding { is_local: *is_local, ..Binding::new(&name.text, meaning, name.span) });
        made.statements.push(Statement::Instance(instantiation));
    }

    /// `INSTANCE M`, which brings in M's definitions under their own names.
    pub(super) fn unnamed_instance(&mut self, instance: &ast::Instance, is_local: bool, made: &mut Made) {
        let span = if is_local { self.with_local_keyword(instance.span) } else { instance.span };
        let Some(instantiation) = self.instantiation(instance, Vec::new(), span) else { return };
        let has_parameters = !self.is_parameter_free(instantiation.module);
        for export in self.exports(&instantiation) {
            let (def, meaning): (_, fn(DefId) -> Meaning) = match export.meaning {
                Meaning::Operator(def) => (def, Meaning::Operator),
                Meaning::Fact(def) => (def, Meaning::Fact),
                _ => continue,
            };
            let home = self.spec[def].module;
            let def = if has_parameters && !self.is_parameter_free(home) {
                self.instantiate(def, &export.name, &instantiation, true, made)
            } else if is_local {
                let copy = self.instantiate(def, &export.name, &instantiation, false, made);
                self.def_mut(copy).module = home;
                copy
            } else if has_parameters && matches!(export.meaning, Meaning::Fact(_)) {
                // SANY loses these theorems, which shows in the order of variables.
                continue;
            } else {
                def
            };
            self.bind(Binding { name: export.name, meaning: meaning(def), is_local, span });
        }
        made.statements.push(Statement::Instance(instantiation));
    }

    fn with_local_keyword(&self, span: Span) -> Span {
        let before = self.sources.text(Span { start: 0, end: span.start, ..span });
        Span { start: before.trim_end().strip_suffix("LOCAL").map_or(span.start, |it| it.len() as u32), ..span }
    }

    /// Nothing once there are too many, as there soon are if each of several modules instantiates the next twice.
    fn exports(&mut self, by: &Instantiation) -> Vec<Binding> {
        let bindings = &self.contexts[&by.module].bindings;
        self.instantiated += bindings.len();
        if self.instantiated <= MOST_INSTANTIATED {
            return bindings.iter().filter(|binding| !binding.is_local).cloned().collect();
        }
        let message = format!("with this INSTANCE, over {MOST_INSTANTIATED} definitions have been instantiated");
        self.report(Diagnostic::error(TOO_MANY_INSTANCES, by.span, message));
        Vec::new()
    }

    fn instantiate(&mut self, def: DefId, name: &str, by: &Instantiation, substitutes: bool, made: &mut Made) -> DefId {
        let params = [&by.params[..], &self.spec[def].params].concat();
        let mut body = self.spec[def].body;
        if substitutes && !by.replacements.is_empty() {
            body = self.add_instance_expr(by.module, by.replacements.clone(), body, by.span);
        }
        let instance = self.add_def(name, by.span, params, body, made.is_nested);
        self.def_mut(instance).instance_of = Some(def);
        if self.notes.named_facts.contains(&def) {
            self.notes.named_facts.insert(instance);
        }
        made.statements.push(Statement::Definition(instance));
        instance
    }

    pub(super) fn add_instance_expr(
        &mut self,
        module: ModuleId,
        replacements: Vec<(DeclId, ExprId)>,
        body: ExprId,
        span: Span,
    ) -> ExprId {
        let expr = self.add_expr(ExprKind::Instance { replacements, body }, span);
        self.notes.instantiated.insert(expr, module);
        expr
    }

    fn instantiation(&mut self, instance: &ast::Instance, params: Vec<ParamId>, span: Span) -> Option<Instantiation> {
        let module = self.find_module(&instance.module)?;
        let decl = |symbol: &Symbol| if let Symbol::Decl(decl) = symbol { Some(*decl) } else { None };
        let decls: Vec<_> = self.spec[module].scope.values().filter_map(decl).collect();
        let mut written = FxHashMap::default();
        for (target, value) in &instance.substitutions {
            let Some(decl) = self.spec[module].scope.get(&target.text).and_then(decl) else {
                self.report_bad_target(target, &instance.module, &decls);
                continue;
            };
            self.check_unused_namesake(target, decl);
            if written.insert(decl, self.argument(value, self.spec[decl].arity)).is_some() {
                let message = format!("`{}` is replaced twice", target.text);
                self.report(Diagnostic::error("duplicate-substitution", target.span, message));
            }
        }
        self.notes.replaced.extend(&decls);
        let replacement = |decl| match written.get(&decl) {
            Some(&value) => Some((decl, value)),
            None => Some((decl, self.namesake(decl, instance, span)?)),
        };
        Some(Instantiation { module, params, replacements: decls.into_iter().filter_map(replacement).collect(), span })
    }

    /// SANY forms `x <- x` for every value `x` before it reads WITH, and objects if that `x` is not a value.
    fn check_unused_namesake(&mut self, Name { text, span }: &Name, decl: DeclId) {
        let is_not_a_value = |meaning| match meaning {
            Meaning::Instance { .. } => true,
            Meaning::Operator(_) | Meaning::Constant(_) => self.arity(meaning) > 0,
            _ => false,
        };
        if self.spec[decl].arity == 0 && self.scope.get(text).is_some_and(is_not_a_value) {
            let message = format!("`{text}` is a value in the instantiated module, but not in this one");
            self.report(Diagnostic::error("operator-arity", *span, message).with_help("rename one of them"));
        }
    }

    fn report_bad_target(&mut self, target: &Name, module: &Name, decls: &[DeclId]) {
        let message = format!("`{}` is not a constant or variable of module `{}`", target.text, module.text);
        let help = did_you_mean(&target.text, decls.iter().map(|&decl| &*self.spec[decl].name));
        self.report(Diagnostic { help, ..Diagnostic::error("unknown-substitution", target.span, message) });
    }

    /// What replaces a declaration that WITH leaves out: whatever has its name here.
    fn namesake(&mut self, decl: DeclId, instance: &ast::Instance, span: Span) -> Option<ExprId> {
        let (name, arity, module) = (&self.spec[decl].name, self.spec[decl].arity, &instance.module.text);
        let (code, message) = match self.scope.get(name).and_then(Meaning::symbol) {
            Some(symbol) if self.symbol_arity(symbol) == arity => {
                self.note_use(symbol);
                let kind = if arity == 0 { ExprKind::Apply(symbol, Vec::new()) } else { ExprKind::Operator(symbol) };
                return Some(self.add_expr(kind, span));
            }
            Some(symbol) => {
                let (there, here) = (counted(arity, "argument"), counted(self.symbol_arity(symbol), "argument"));
                ("operator-arity", format!("`{name}` takes {there} in module `{module}`, but {here} here"))
            }
            None => ("missing-substitution", format!("nothing replaces `{name}` of module `{module}`")),
        };
        let error = Diagnostic::error(code, instance.span, message).with_related(self.spec[decl].span, "declared here");
        self.report(error.with_help(format!("add `WITH {name} <- ...`, or declare or define `{name}` above")));
        None
    }
}
