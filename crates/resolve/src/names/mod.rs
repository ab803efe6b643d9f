//! Syntax trees to a [`Spec`]: every name becomes an id, and every application gets the right number of arguments.
//!
//! An expression with an error becomes a placeholder, so that one run finds all the independent errors.

mod advice;
mod definitions;
mod expressions;
mod instances;
mod labels;
mod modules;
mod proofs;
mod references;
mod scope;
mod subexpressions;

use std::rc::Rc;

use primed_syntax::{Diagnostic, Sources, Span, ast};
use rustc_hash::{FxHashMap, FxHashSet};

use self::labels::{LabelFrame, Labels};
use self::proofs::SequentState;
use self::scope::{Binding, Meaning, Scope};
use crate::load::Loaded;
use crate::notes::Notes;
use crate::order::{StringOrder, variable_order};
use crate::{Def, DefId, Expr, ExprId, ExprKind, Level, ModuleId, Param, ParamId, Spec};

/// All that a finished module has introduced or inherited.
struct Context {
    bindings: Rc<[Binding]>,
    is_parameter_free: bool,
}

struct Resolver<'a> {
    sources: &'a Sources,
    spec: Spec,
    notes: Notes,
    diagnostics: Vec<Diagnostic>,
    strings: StringOrder,
    scope: Scope,
    contexts: FxHashMap<ModuleId, Context>,
    top_level_modules: FxHashMap<&'a str, ModuleId>,
    /// The module being resolved, and its text.
    module: ModuleId,
    syntax: &'a ast::Module,
    /// How many LETs have their definitions open.
    let_depth: usize,
    /// What each LET introduces.
    let_bindings: FxHashMap<ExprId, Rc<[Binding]>>,
    /// Declared RECURSIVE, and not yet defined, each with the `let_depth` of its declaration.
    undefined: FxHashMap<DefId, usize>,
    /// The function definitions whose bodies are being resolved.
    open_functions: FxHashSet<DefId>,
    /// The bodies of function definitions, each with how many arguments it takes.
    function_arities: FxHashMap<ExprId, usize>,
    /// What `@` stands for.
    at: Option<ParamId>,
    label_frame: Option<LabelFrame>,
    labels: FxHashMap<DefId, Rc<Labels>>,
    sequent: SequentState,
    /// How many definitions all the INSTANCE statements so far have gone through.
    instantiated: usize,
}

pub(crate) fn resolve_names(loaded: &Loaded, sources: &Sources) -> (Spec, Notes, Vec<Diagnostic>) {
    let mut resolver = Resolver::new(loaded, sources);
    for &index in &loaded.dependency_order {
        let file = &loaded.files[index];
        let module = resolver.module(&file.parsed.module, file.library.is_some());
        resolver.top_level_modules.insert(&file.parsed.module.name.text, module);
        resolver.spec.root = module;
    }
    let Resolver { mut spec, notes, mut diagnostics, strings, contexts, .. } = resolver;
    if let Some(refusal) = diagnostics.iter().position(|it| it.code == instances::TOO_MANY_INSTANCES) {
        // The later errors are about what was left out.
        diagnostics.truncate(refusal + 1);
    }
    spec.string_order = strings.into_texts();
    spec.variables = variable_order(contexts[&spec.root].bindings.iter().map(|binding| match binding.meaning {
        Meaning::Variable(variable) => (&*binding.name, Some(variable)),
        _ => (&*binding.name, None),
    }));
    (spec, notes, diagnostics)
}

fn rank_tokens(loaded: &Loaded) -> StringOrder {
    let mut strings = StringOrder::new();
    for file in &loaded.files {
        match file.library {
            Some(module) => strings.see_words(module.ranked_words),
            None => file.parsed.token_texts.iter().for_each(|text| strings.see(text)),
        }
    }
    strings.finish_reading();
    strings
}

impl<'a> Resolver<'a> {
    fn new(loaded: &'a Loaded, sources: &'a Sources) -> Self {
        Self {
            sources,
            spec: Spec {
                root: ModuleId(0),
                modules: Vec::new(),
                decls: Vec::new(),
                defs: Vec::new(),
                params: Vec::new(),
                exprs: Vec::new(),
                variables: Vec::new(),
                string_order: Vec::new(),
            },
            notes: Notes::default(),
            diagnostics: Vec::new(),
            strings: rank_tokens(loaded),
            scope: Scope::of_builtins(),
            contexts: FxHashMap::default(),
            top_level_modules: FxHashMap::default(),
            module: ModuleId(0),
            syntax: &loaded.files[0].parsed.module,
            let_depth: 0,
            let_bindings: FxHashMap::default(),
            undefined: FxHashMap::default(),
            open_functions: FxHashSet::default(),
            function_arities: FxHashMap::default(),
            at: None,
            label_frame: None,
            labels: FxHashMap::default(),
            sequent: SequentState::default(),
            instantiated: 0,
        }
    }

    fn report(&mut self, diagnostic: Diagnostic) {
        self.diagnostics.push(diagnostic);
    }

    /// Reports an error, and gives up on the construct that has it.
    fn fail<T>(&mut self, code: &'static str, span: Span, message: impl Into<String>) -> Option<T> {
        self.report(Diagnostic::error(code, span, message));
        None
    }

    fn add_expr(&mut self, kind: ExprKind, span: Span) -> ExprId {
        self.spec.exprs.push(Expr { kind, span, module: self.module, level: Level::Constant });
        ExprId(self.spec.exprs.len() as u32 - 1)
    }

    fn placeholder(&mut self, span: Span) -> ExprId {
        self.add_expr(ExprKind::Proof, span)
    }

    fn add_param(&mut self, name: &str, arity: usize, span: Span) -> ParamId {
        self.spec.params.push(Param { name: name.to_owned(), span, arity });
        ParamId(self.spec.params.len() as u32 - 1)
    }

    fn add_def(&mut self, name: &str, span: Span, params: Vec<ParamId>, body: ExprId, is_nested: bool) -> DefId {
        let def = DefId(self.spec.defs.len() as u32);
        let (name, module) = (name.to_owned(), self.module);
        self.spec.defs.push(Def {
            name,
            span,
            module,
            params,
            body,
            instance_of: None,
            is_nested,
            is_recursive: false,
        });
        if !self.undefined.is_empty() {
            self.notes.section_of.insert(def, self.notes.sections.len() - 1);
        }
        def
    }

    fn def_mut(&mut self, def: DefId) -> &mut Def {
        &mut self.spec.defs[def.0 as usize]
    }

    /// The definition as someone wrote it, before any INSTANCE.
    fn source(&self, def: DefId) -> DefId {
        std::iter::successors(Some(def), |&def| self.spec[def].instance_of).last().unwrap_or(def)
    }

    fn is_built_in(&self, module: ModuleId) -> bool {
        self.spec.modules.get(module.0 as usize).is_some_and(|module| module.is_built_in)
    }

    fn is_parameter_free(&self, module: ModuleId) -> bool {
        self.contexts.get(&module).is_some_and(|context| context.is_parameter_free)
    }
}
