//! A resolved spec: arenas of definitions and expressions in which every name is an id.

use std::ops::Index;

use indexmap::IndexMap;
pub use primed_syntax::ast::Binder;
use primed_syntax::{FileId, Span};

macro_rules! arenas {
    ($($id:ident indexes $field:ident: $item:ty;)*) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $id(pub u32);

        impl Index<$id> for Spec {
            type Output = $item;

            fn index(&self, id: $id) -> &$item {
                &self.$field[id.0 as usize]
            }
        }
    )*};
}

arenas! {
    ModuleId indexes modules: Module;
    DeclId indexes decls: Decl;
    DefId indexes defs: Def;
    ParamId indexes params: Param;
    ExprId indexes exprs: Expr;
}

/// A root module with everything that it extends or instantiates.
#[derive(Clone, Debug)]
pub struct Spec {
    pub root: ModuleId,
    /// Each module comes after those that it depends on.
    pub modules: Vec<Module>,
    pub decls: Vec<Decl>,
    pub defs: Vec<Def>,
    pub params: Vec<Param>,
    pub exprs: Vec<Expr>,
    /// The root's variables, in the order in which TLC prints them.
    pub variables: Vec<DeclId>,
    /// Texts in the order that TLC ranks them, after those of the configuration file. Holds every string literal
    /// and field name, each once.
    pub string_order: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct Module {
    pub name: String,
    pub file: FileId,
    pub span: Span,
    /// Whether the text is primed's own, rather than a user's file.
    pub is_built_in: bool,
    pub extends: Vec<ModuleId>,
    /// Every name in scope at the module's end: its own (LOCAL too), extended and instantiated (`I!Op`) ones.
    pub scope: IndexMap<String, Symbol>,
    /// The top-level definitions that this module's own text makes, in text order, INSTANCE wrappers included.
    pub definitions: Vec<DefId>,
    /// This module's assumptions and those of what it extends, in the order in which TLC checks them.
    pub assumptions: Vec<Assumption>,
}

#[derive(Clone, Debug)]
pub struct Assumption {
    pub name: Option<String>,
    pub body: ExprId,
    /// AXIOM, which TLC does not check.
    pub is_axiom: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Level {
    Constant,
    State,
    Action,
    Temporal,
}

/// A CONSTANT or a VARIABLE.
#[derive(Clone, Debug)]
pub struct Decl {
    pub name: String,
    pub span: Span,
    pub module: ModuleId,
    pub is_variable: bool,
    pub arity: usize,
}

/// An operator's parameter, or a bound variable.
#[derive(Clone, Debug)]
pub struct Param {
    pub name: String,
    pub span: Span,
    pub arity: usize,
}

/// An operator definition, a function definition, a LAMBDA, or a named theorem or assumption.
///
/// `I(p) == INSTANCE M WITH ...` makes a definition `I!Op` for each `Op(q)` of M. Its parameters are p then q, and its
/// body is an [`ExprKind::Instance`] around the very body of `Op`. An unnamed INSTANCE does the same under Op's name.
#[derive(Clone, Debug)]
pub struct Def {
    /// As TLC shows it: `Op`, `I!Op`, `LAMBDA`, or an operator symbol in its canonical spelling.
    pub name: String,
    pub span: Span,
    pub module: ModuleId,
    pub params: Vec<ParamId>,
    pub body: ExprId,
    /// For a definition that INSTANCE made, the one that it instantiates.
    pub instance_of: Option<DefId>,
    /// Defined in a LET or by LAMBDA, so that its body may use the parameters and bound variables around it.
    pub is_nested: bool,
    /// Declared RECURSIVE, or a function definition that mentions itself.
    pub is_recursive: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Symbol {
    Decl(DeclId),
    Def(DefId),
    Param(ParamId),
    Builtin(Builtin),
}

#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    /// Where SANY locates it, which TLC's step labels show.
    pub span: Span,
    /// The module whose text holds it.
    pub module: ModuleId,
    /// SANY's level, for which a parameter is a constant, and so is a function inside its own definition. It may be
    /// too low: SANY takes `x * y`, `PrintT(x)` and `TLCGet(x)` to be constants whatever `x` and `y` are.
    pub level: Level,
}

/// `x \in S` or `<<x, y>> \in S`. `x, y \in S` is two bounds with one set.
#[derive(Clone, Debug)]
pub struct Bound {
    pub names: Vec<ParamId>,
    pub is_tuple: bool,
    pub set: ExprId,
}

/// `![a].b = value`. A field is a string key, and `[a, b]` is one key, a tuple.
#[derive(Clone, Debug)]
pub struct Update {
    pub path: Vec<ExprId>,
    /// What `@` resolves to inside `value`.
    pub at: ParamId,
    pub value: ExprId,
}

/// Parentheses and labels leave no node.
#[derive(Clone, Debug)]
pub enum ExprKind {
    Int(i32),
    /// A numeral that does not fit 32 bits, as written.
    HugeInt(String),
    Decimal(String),
    String(String),
    /// A name or an operator, with as many arguments as it takes.
    Apply(Symbol, Vec<ExprId>),
    /// An operator given as an argument or in a substitution.
    Operator(Symbol),
    Bounded(Binder, Vec<Bound>, ExprId),
    Unbounded(Binder, Vec<ParamId>, ExprId),
    Record(Vec<(String, ExprId)>),
    RecordSet(Vec<(String, ExprId)>),
    Field(ExprId, String),
    Except(ExprId, Vec<Update>),
    Case {
        arms: Vec<(ExprId, ExprId)>,
        other: Option<ExprId>,
    },
    Let(Vec<DefId>, ExprId),
    /// `body`, with each declaration replaced. Lists the implicit replacements too; the right sides belong to the
    /// scope outside. Located at the INSTANCE statement.
    Instance {
        replacements: Vec<(DeclId, ExprId)>,
        body: ExprId,
    },
    /// ASSUME/PROVE and the like: part of a proof, without a value.
    Proof,
}

/// The operators of the language itself. Those of Naturals, Sequences and so on are definitions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Builtin {
    True,
    False,
    Boolean,
    StringSet,
    Not,
    /// Infix `/\`, with two arguments, or a bulleted list, with any number.
    And,
    Or,
    Implies,
    Equiv,
    Equal,
    NotEqual,
    In,
    NotIn,
    Subseteq,
    Cup,
    Cap,
    SetMinus,
    Powerset,
    Union,
    Domain,
    /// `A \X B \X C` is one application.
    Product,
    SetOf,
    Tuple,
    /// `[S -> T]`
    FunctionSet,
    /// `f[x]`, with two arguments: `f[x, y]` applies f to a tuple.
    Index,
    If,
    Prime,
    Unchanged,
    Enabled,
    /// `\cdot`
    Compose,
    /// `[A]_v`, with arguments A and v.
    BoxAction,
    /// `<<A>>_v`, with arguments A and v.
    AngleAction,
    /// `WF_v(A)`, with arguments A and v.
    WeakFair,
    /// `SF_v(A)`, with arguments A and v.
    StrongFair,
    Always,
    Eventually,
    LeadsTo,
    /// `-+->`
    WhilePlus,
}
