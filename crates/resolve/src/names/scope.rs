//! Which names are visible, what they stand for, and which may be introduced twice.

use std::rc::Rc;

use primed_syntax::ast::NewKind;
use primed_syntax::{Diagnostic, Span};
use rustc_hash::FxBuildHasher;

use super::Resolver;
use crate::{Builtin, DeclId, DefId, ModuleId, ParamId, Symbol, builtins};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Meaning {
    Builtin(Builtin),
    Constant(DeclId),
    Variable(DeclId),
    Param(ParamId),
    New(NewKind, ParamId),
    Operator(DefId),
    /// A named theorem, assumption or proof step.
    Fact(DefId),
    /// The `I` of `I == INSTANCE M`. `origin` is that definition, whichever instances it has since passed through.
    Instance {
        arity: usize,
        origin: Span,
    },
    /// A proof step that asserts nothing.
    Step {
        is_definition: bool,
    },
    Module(ModuleId),
}

impl Meaning {
    pub fn symbol(self) -> Option<Symbol> {
        match self {
            Self::Builtin(builtin) => Some(Symbol::Builtin(builtin)),
            Self::Constant(decl) | Self::Variable(decl) => Some(Symbol::Decl(decl)),
            Self::Param(param) | Self::New(_, param) => Some(Symbol::Param(param)),
            Self::Operator(def) | Self::Fact(def) => Some(Symbol::Def(def)),
            Self::Instance { .. } | Self::Step { .. } | Self::Module(_) => None,
        }
    }

    pub fn noun(self) -> &'static str {
        match self {
            Self::Builtin(_) => "a built-in operator",
            Self::Constant(_) => "a constant",
            Self::Variable(_) => "a variable",
            Self::Param(_) => "a parameter or bound variable",
            Self::New(..) => "a NEW symbol",
            Self::Operator(_) => "a definition",
            Self::Fact(_) => "a theorem, assumption or proof step",
            Self::Instance { .. } => "an instance",
            Self::Step { .. } => "a proof step",
            Self::Module(_) => "a module",
        }
    }

    fn is_same_kind(self, other: Self) -> bool {
        match (self, other) {
            (Self::Param(_), _) => false,
            (Self::New(kind, _), Self::New(other, _)) => kind == other,
            _ => std::mem::discriminant(&self) == std::mem::discriminant(&other),
        }
    }

    /// The looser likeness that EXTENDS asks of two things with one name.
    fn is_same_family(self, other: Self) -> bool {
        match (self, other) {
            (Self::Constant(_) | Self::Variable(_), Self::Constant(_) | Self::Variable(_))
            | (Self::Operator(_) | Self::Instance { .. }, Self::Operator(_) | Self::Instance { .. }) => true,
            _ => self.is_same_kind(other),
        }
    }
}

#[derive(Clone)]
pub(super) struct Binding {
    pub name: Rc<str>,
    pub meaning: Meaning,
    pub is_local: bool,
    pub span: Span,
}

impl Binding {
    pub fn new(name: &str, meaning: Meaning, span: Span) -> Self {
        Self { name: name.into(), meaning, is_local: false, span }
    }
}

/// Modules have names of their own, apart from all others.
pub(super) fn module_key(name: &str) -> String {
    format!("MODULE {name}")
}

type Visible = imbl::GenericHashMap<Rc<str>, (Meaning, Span), FxBuildHasher, imbl::shared_ptr::RcK>;

pub(super) struct Scope {
    visible: Visible,
    /// What the innermost construct has introduced, in order.
    own: Vec<Binding>,
}

impl Scope {
    pub fn of_builtins() -> Self {
        let entry = |&(name, builtin, _): &(&str, _, _)| (Rc::from(name), (Meaning::Builtin(builtin), Span::default()));
        Self { visible: builtins::NAMED.iter().map(entry).collect(), own: Vec::new() }
    }

    pub fn get(&self, name: &str) -> Option<Meaning> {
        self.visible.get(name).map(|&(meaning, _)| meaning)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.visible.keys().map(|name| &**name)
    }

    pub fn insert(&mut self, binding: Binding) {
        self.visible.insert(binding.name.clone(), (binding.meaning, binding.span));
        self.own.push(binding);
    }
}

impl Resolver<'_> {
    /// Runs `work` in a scope of its own, and returns what it introduced there too.
    pub(super) fn scoped<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> (T, Vec<Binding>) {
        let inner = Scope { visible: self.scope.visible.clone(), own: Vec::new() };
        let outer = std::mem::replace(&mut self.scope, inner);
        let result = work(self);
        (result, std::mem::replace(&mut self.scope, outer).own)
    }

    /// Introduces a name. A second of the same kind and arity only draws a warning, and the first stays.
    pub(super) fn bind(&mut self, binding: Binding) {
        let Some(earlier) = self.scope.get(&binding.name) else { return self.scope.insert(binding) };
        if earlier != binding.meaning {
            let is_alike = earlier.is_same_kind(binding.meaning) && self.arity(earlier) == self.arity(binding.meaning);
            self.report_second(&binding, is_alike);
        }
    }

    /// Introduces the exported names of the extended modules. They may hide those of a module around this one.
    pub(super) fn inherit(&mut self, extended: &[(ModuleId, Span)]) {
        let mut inherited = rustc_hash::FxHashSet::default();
        for &(module, span) in extended {
            for binding in self.contexts[&module].bindings.clone().iter().filter(|binding| !binding.is_local) {
                if inherited.insert(binding.name.clone()) {
                    self.scope.insert(binding.clone());
                } else if let Some(earlier) = self.scope.get(&binding.name).filter(|&it| it != binding.meaning) {
                    self.report_second(&Binding { span, ..binding.clone() }, earlier.is_same_family(binding.meaning));
                }
            }
        }
    }

    fn report_second(&mut self, second: &Binding, is_tolerated: bool) {
        let (earlier, span) = self.scope.visible[&second.name];
        if !is_tolerated {
            self.report_taken(&second.name, second.span);
        } else if !self.is_same_everywhere(earlier, second.meaning) {
            let message = format!("`{}` is introduced twice, and the second is ignored", second.name);
            let warning = Diagnostic::warning("duplicate-name", second.span, message);
            self.report(warning.with_related(span, "this one is used"));
        }
    }

    /// Reports that `name`, which is visible, cannot be introduced again at `span`.
    pub(super) fn report_taken(&mut self, name: &str, span: Span) {
        let (earlier, earlier_span) = self.scope.visible[name];
        let error = if let Meaning::Builtin(_) = earlier {
            Diagnostic::error("built-in-redefined", span, format!("`{name}` is built in, and cannot be redefined"))
        } else {
            Diagnostic::error("name-taken", span, format!("`{name}` is already {}", earlier.noun()))
                .with_related(earlier_span, "first introduced here")
                .with_help("rename one of them: in TLA+ a name never hides another")
        };
        self.report(error);
    }

    /// Whether both are one definition of a module without parameters, which no INSTANCE can change.
    fn is_same_everywhere(&self, first: Meaning, second: Meaning) -> bool {
        match (first, second) {
            (Meaning::Instance { origin, .. }, Meaning::Instance { origin: other, .. }) => origin == other,
            (Meaning::Operator(def), Meaning::Operator(other)) | (Meaning::Fact(def), Meaning::Fact(other)) => {
                let source = self.source(def);
                source == self.source(other) && self.is_parameter_free(self.spec[source].module)
            }
            _ => false,
        }
    }

    pub(super) fn arity(&self, meaning: Meaning) -> usize {
        match meaning {
            Meaning::Instance { arity, .. } => arity,
            _ => meaning.symbol().map_or(0, |symbol| self.symbol_arity(symbol)),
        }
    }

    pub(super) fn symbol_arity(&self, symbol: Symbol) -> usize {
        match symbol {
            Symbol::Decl(decl) => self.spec[decl].arity,
            Symbol::Def(def) => self.spec[def].params.len(),
            Symbol::Param(param) => self.spec[param].arity,
            Symbol::Builtin(builtin) => builtins::NAMED.iter().find(|it| it.1 == builtin).map_or(0, |it| it.2),
        }
    }
}
