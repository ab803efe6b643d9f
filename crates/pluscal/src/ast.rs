//! The tree of an algorithm.

use std::fmt;

use primed_syntax::Span;

use crate::expr::Expr;
use crate::options::Fairness;

/// Where something was written. Lines and columns count from 1, and appear in translations.
#[derive(Clone, Copy, Debug, Default)]
pub struct Place {
    pub span: Span,
    pub line: usize,
    pub column: usize,
    /// The line and column of the outermost macro call that it came from.
    pub call: Option<(usize, usize)>,
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}, column {}", self.line, self.column)?;
        self.call.map_or(Ok(()), |(line, column)| write!(f, " of macro called at line {line}, column {column}"))
    }
}

#[derive(Clone, Debug, Default)]
pub struct Name {
    pub text: String,
    pub place: Place,
}

#[derive(Debug, Default)]
pub struct Algorithm {
    pub name: Name,
    pub is_fair: bool,
    pub globals: Vec<Binding>,
    pub definitions: Expr,
    pub macros: Vec<Macro>,
    pub procedures: Vec<Routine>,
    pub processes: Vec<Process>,
    /// The body of an algorithm without processes. Its name is empty.
    pub main: Option<Routine>,
    pub uses: Uses,
    /// The offset after its last token.
    pub end: usize,
}

/// What appears anywhere in the text, even in a macro that is never called.
#[derive(Debug, Default)]
pub struct Uses {
    pub labels: Vec<String>,
    pub default_value: bool,
    pub goto: bool,
    pub goto_done: bool,
    pub label_fairness: bool,
    /// Version 1.5 lets `fair` precede the body.
    pub fair_body: bool,
}

impl Algorithm {
    pub fn routines(&self) -> impl Iterator<Item = &Routine> {
        self.procedures.iter().chain(self.processes.iter().map(|process| &process.routine)).chain(&self.main)
    }

    pub fn routines_mut(&mut self) -> impl Iterator<Item = &mut Routine> {
        let processes = self.processes.iter_mut().map(|process| &mut process.routine);
        self.procedures.iter_mut().chain(processes).chain(&mut self.main)
    }
}

/// `name = value` or `name \in value`.
#[derive(Clone, Debug)]
pub struct Binding {
    pub name: Name,
    pub is_choice: bool,
    pub value: Expr,
}

#[derive(Debug)]
pub struct Macro {
    pub name: Name,
    pub parameters: Vec<Name>,
    pub body: Block,
}

/// A procedure, or the code of a process or of the algorithm itself.
#[derive(Debug, Default)]
pub struct Routine {
    pub name: Name,
    pub parameters: Vec<Binding>,
    pub locals: Vec<Binding>,
    pub body: Block,
    pub liveness: Liveness,
}

/// What shapes a routine's fairness conditions.
#[derive(Clone, Debug, Default)]
pub struct Liveness {
    /// Labels marked `:+`.
    pub strong: Vec<String>,
    /// Labels marked `:-`.
    pub unfair: Vec<String>,
    pub callees: Vec<String>,
}

#[derive(Debug)]
pub struct Process {
    pub routine: Routine,
    pub is_set: bool,
    pub id: Expr,
    pub fairness: Option<Fairness>,
}

/// Until it is cut at its labels, all of a block is its head.
#[derive(Clone, Debug, Default)]
pub struct Block {
    /// The statements before the first label.
    pub head: Vec<Statement>,
    pub steps: Vec<Step>,
    /// Whether the head was empty until it was given a jump.
    pub is_head_added: bool,
}

impl From<Vec<Statement>> for Block {
    fn from(head: Vec<Statement>) -> Self {
        Self { head, ..Self::default() }
    }
}

/// A label, and the statements up to the next.
#[derive(Clone, Debug)]
pub struct Step {
    pub label: Name,
    pub body: Vec<Statement>,
}

#[derive(Clone, Debug)]
pub struct Statement {
    pub label: Option<Name>,
    pub place: Place,
    /// Whether a step begins somewhere inside it.
    pub has_steps: bool,
    pub kind: Kind,
}

#[derive(Clone, Debug)]
pub enum Kind {
    Assign(Vec<Assignment>),
    If(Expr, [Block; 2]),
    Either(Vec<Block>),
    While(Expr, Block),
    With(Binding, Block),
    Await(Expr),
    Print(Expr),
    Assert(Expr),
    Skip,
    Call(Name, Vec<Expr>, AfterCall),
    Return,
    Goto(Name),
    MacroCall(Name, Vec<Expr>),
}

#[derive(Clone, Debug)]
pub enum AfterCall {
    Continue,
    Return,
    Goto(Name),
}

#[derive(Clone, Debug)]
pub struct Assignment {
    pub variable: Name,
    /// Such as `[i].field`, or empty.
    pub path: Expr,
    pub value: Expr,
}

impl Statement {
    pub fn new(place: Place, kind: Kind) -> Self {
        Self { label: None, place, has_steps: false, kind }
    }

    pub fn blocks(&self) -> &[Block] {
        match &self.kind {
            Kind::If(_, branches) => branches,
            Kind::Either(branches) => branches,
            Kind::While(_, body) | Kind::With(_, body) => std::slice::from_ref(body),
            _ => &[],
        }
    }

    pub fn blocks_mut(&mut self) -> &mut [Block] {
        match &mut self.kind {
            Kind::If(_, branches) => branches,
            Kind::Either(branches) => branches,
            Kind::While(_, body) | Kind::With(_, body) => std::slice::from_mut(body),
            _ => &mut [],
        }
    }

    /// Not those of the statements inside it.
    pub fn expressions_mut(&mut self) -> Vec<&mut Expr> {
        match &mut self.kind {
            Kind::Assign(all) => all.iter_mut().flat_map(|it| [&mut it.path, &mut it.value]).collect(),
            Kind::If(it, _) | Kind::While(it, _) | Kind::Await(it) | Kind::Print(it) | Kind::Assert(it) => vec![it],
            Kind::With(binding, _) => vec![&mut binding.value],
            Kind::Call(_, arguments, _) | Kind::MacroCall(_, arguments) => arguments.iter_mut().collect(),
            Kind::Either(_) | Kind::Skip | Kind::Return | Kind::Goto(_) => Vec::new(),
        }
    }
}

/// A translation lists simultaneous assignments by their variables' names.
pub fn sort_assignments(assignments: &mut [Assignment]) {
    assignments.sort_by(|left, right| left.variable.text.cmp(&right.variable.text));
}
