//! The syntax tree of a module.
//!
//! Operator symbols are in their canonical spelling, so `\cup` is `\union`. A chain such as `a + b + c` is as deep as
//! it is long, so code that recurses over expressions must do so through [`with_stack`](crate::with_stack).

use crate::{Diagnostic, Span};

/// Everything in one `.tla` file.
#[derive(Debug)]
pub struct ParsedFile {
    /// The top-level modules in text order. Parsing gives at least one.
    pub modules: Vec<ParsedModule>,
    /// The modules after the first that do not parse, by name. Each is an error only if something uses it.
    pub broken: Vec<(String, Diagnostic)>,
}

#[derive(Debug)]
pub struct ParsedModule {
    pub module: Module,
    /// The texts that SANY interns while it reads the module, each once, in that order. A string literal appears
    /// with its quotes, so its value is not among them.
    pub token_texts: Vec<String>,
}

/// An identifier, an operator symbol, or the name of a proof step.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Name {
    pub text: String,
    pub span: Span,
}

#[derive(Debug)]
pub struct Module {
    pub name: Name,
    pub extends: Vec<Name>,
    pub units: Vec<Unit>,
    pub span: Span,
}

/// A statement of a module. A LET holds only `Recursive` and `Definition`.
#[derive(Debug)]
pub enum Unit {
    Variables(Vec<Name>),
    Constants(Vec<Declaration>),
    Recursive(Vec<Declaration>),
    Definition(Definition),
    Instance { is_local: bool, instance: Instance },
    Assumption(Assumption),
    Theorem(Theorem),
    Use(Citation),
    Hide(Citation),
    Module(Module),
}

/// `x`, `F(_, _)`, `_ + _`, `-. _` or `_ ^+`.
#[derive(Clone, Debug)]
pub struct Declaration {
    pub name: Name,
    pub arity: usize,
    pub span: Span,
}

#[derive(Debug)]
pub struct Definition {
    pub is_local: bool,
    /// For `a + b == ...`, the symbol.
    pub name: Name,
    pub kind: DefinitionKind,
    pub span: Span,
}

#[derive(Debug)]
pub enum DefinitionKind {
    /// `Op(p, q) == body`, and the prefix, infix and postfix forms.
    Operator { params: Vec<Declaration>, body: Expr },
    /// `f[x \in S] == body`
    Function { bounds: Vec<Bound>, body: Expr },
    /// `I(p) == INSTANCE ...`
    Instance { params: Vec<Declaration>, instance: Instance },
}

/// `INSTANCE M WITH a <- e`, located from the keyword on.
#[derive(Debug)]
pub struct Instance {
    pub module: Name,
    pub substitutions: Vec<(Name, Expr)>,
    pub span: Span,
}

#[derive(Debug)]
pub struct Assumption {
    pub name: Option<Name>,
    pub body: Expr,
    /// Written AXIOM, rather than ASSUME or ASSUMPTION.
    pub is_axiom: bool,
    pub span: Span,
}

#[derive(Debug)]
pub struct Theorem {
    pub name: Option<Name>,
    /// May be an [`ExprKind::AssumeProve`].
    pub body: Expr,
    pub proof: Option<Proof>,
    pub span: Span,
}

#[derive(Debug)]
pub struct Expr {
    pub kind: ExprKind,
    /// From its first token to its last, so an operand's parentheses are inside it.
    pub span: Span,
}

#[derive(Debug)]
pub enum ExprKind {
    /// A numeral, in any base.
    Int(i32),
    /// A numeral that does not fit 32 bits, as written.
    HugeInt(String),
    /// `3.14`
    Decimal(String),
    /// With its escapes replaced.
    String(String),
    /// `x`, `Op(a, b)`, `TRUE`, `@`, the step name `<1>a`, `+(a, b)`, or a bare `+` given as an argument.
    Name(Name, Vec<Expr>),
    /// Two or more parts joined by `!`, of which the first is a [`SelectorKind::Name`].
    Path(Vec<Selector>),
    /// A prefix, infix or postfix operator with its operands. Infix `/\` has two, and prefix minus is `-.`.
    Operation(Name, Vec<Expr>),
    /// `A \X B \X C`
    Product(Vec<Expr>),
    /// A bulleted list, of one item or more.
    Bullets(Junction, Vec<Expr>),
    /// SANY locates this at the expression inside.
    Parenthesized(Box<Expr>),
    /// `name(params) :: body`
    Label {
        name: Name,
        params: Vec<Name>,
        body: Box<Expr>,
    },
    /// Only as an argument, or on the right of `<-`.
    Lambda(Vec<Name>, Box<Expr>),
    Bounded(Binder, Vec<Bound>, Box<Expr>),
    /// `CHOOSE <<x, y>> : body` has several names too.
    Unbounded {
        binder: Binder,
        names: Vec<Name>,
        body: Box<Expr>,
    },
    Set(Vec<Expr>),
    Tuple(Vec<Expr>),
    Record(Vec<(Name, Expr)>),
    RecordSet(Vec<(Name, Expr)>),
    /// `[S -> T]`
    FunctionSet(Box<Expr>, Box<Expr>),
    /// `f[a, b]`
    Index(Box<Expr>, Vec<Expr>),
    /// `r.name`
    Field(Box<Expr>, Name),
    Except(Box<Expr>, Vec<Update>),
    If {
        condition: Box<Expr>,
        then: Box<Expr>,
        otherwise: Box<Expr>,
    },
    Case {
        arms: Vec<(Expr, Expr)>,
        other: Option<Box<Expr>>,
    },
    Let(Vec<Unit>, Box<Expr>),
    Subscripted {
        form: Subscripted,
        action: Box<Expr>,
        subscript: Box<Expr>,
    },
    /// Only as a theorem, a step's assertion or a hypothesis, perhaps under a label.
    AssumeProve(Box<AssumeProve>),
}

/// A long chain would overflow the stack if it were dropped by plain recursion.
impl Drop for Expr {
    fn drop(&mut self) {
        let kind = std::mem::replace(&mut self.kind, ExprKind::Int(0));
        crate::with_stack(|| drop(kind));
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Junction {
    And,
    Or,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binder {
    Forall,
    Exists,
    Choose,
    /// `{x \in S : body}`
    Filter,
    /// `{body : x \in S}`
    Map,
    /// `[x \in S |-> body]`. Resolving a definition `f[x \in S] == body` makes one too.
    Function,
    /// `\AA`
    TemporalForall,
    /// `\EE`
    TemporalExists,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subscripted {
    /// `[A]_v`
    BoxAction,
    /// `<<A>>_v`
    AngleAction,
    /// `WF_v(A)`
    WeakFair,
    /// `SF_v(A)`
    StrongFair,
}

/// `x, y \in S` or `<<x, y>> \in S`.
#[derive(Debug)]
pub struct Bound {
    pub names: Vec<Name>,
    pub is_tuple: bool,
    pub set: Expr,
}

/// `![a].b = value`
#[derive(Debug)]
pub struct Update {
    pub path: Vec<Key>,
    pub value: Expr,
    pub span: Span,
}

#[derive(Debug)]
pub enum Key {
    Field(Name),
    /// `[a, b]`, located with its brackets.
    Index(Vec<Expr>, Span),
}

/// One part of `I(a)!Op!label!2!(x)`.
#[derive(Debug)]
pub struct Selector {
    pub kind: SelectorKind,
    pub span: Span,
}

#[derive(Debug)]
pub enum SelectorKind {
    /// A definition, an operator symbol, a label or (first only) a step name, with any arguments.
    Name(Name, Vec<Expr>),
    /// `!(a, b)`
    Arguments(Vec<Expr>),
    /// `!2`. A number too large for the type is `usize::MAX`.
    Operand(usize),
    /// `!<<`
    Left,
    /// `!>>`
    Right,
    /// `!:`
    Colon,
    /// `!@`
    At,
}

#[derive(Debug)]
pub struct AssumeProve {
    pub hypotheses: Vec<Hypothesis>,
    pub goal: Expr,
    /// Written `[]ASSUME`.
    pub is_boxed_assume: bool,
    /// Written `[]PROVE`.
    pub is_boxed_prove: bool,
}

#[derive(Debug)]
pub enum Hypothesis {
    /// May be an [`ExprKind::AssumeProve`] itself.
    Fact(Expr),
    /// `NEW x \in set`, `NEW VARIABLE v`, `ACTION A(_)` and so on.
    New { kind: NewKind, declaration: Declaration, set: Option<Expr> },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NewKind {
    Constant,
    Variable,
    State,
    Action,
    Temporal,
}

#[derive(Debug)]
pub enum Proof {
    Obvious,
    Omitted,
    By(Citation),
    /// The last is the QED step.
    Steps(Vec<Step>),
}

/// What follows BY, USE or HIDE, located from that keyword on. Both lists may be empty.
#[derive(Debug)]
pub struct Citation {
    pub facts: Vec<Cited>,
    /// Those after DEF.
    pub definitions: Vec<Cited>,
    pub span: Span,
}

#[derive(Debug)]
pub enum Cited {
    Module(Name),
    Expr(Expr),
}

#[derive(Debug)]
pub struct Step {
    /// Spelled as references to it are: `<2>a`, without dots, and with the level in place of `*` or `+`.
    /// A bare `<2>` has none.
    pub name: Option<Name>,
    pub kind: StepKind,
    pub proof: Option<Proof>,
    pub span: Span,
}

#[derive(Debug)]
pub enum StepKind {
    Use(Citation),
    Hide(Citation),
    Instance(Instance),
    Define(Vec<Definition>),
    Have(Expr),
    Take(Bindings),
    Witness(Vec<Expr>),
    Pick(Bindings, Expr),
    Case(Expr),
    /// `body` may be an [`ExprKind::AssumeProve`].
    Assert {
        is_suffices: bool,
        body: Expr,
    },
    Qed,
}

/// The names that TAKE or PICK introduces.
#[derive(Debug)]
pub enum Bindings {
    Bounded(Vec<Bound>),
    Unbounded(Vec<Name>),
}
