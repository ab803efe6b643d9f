//! The syntax tree of a configuration (`.cfg`) file. Names are as the file spells them: `Next`, `I!Op`, `\prec`.

use crate::Span;
pub use crate::ast::Name;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Literal {
    Int(i32),
    Bool(bool),
    String(String),
    ModelValue(String),
    Set(Vec<Literal>),
    Tuple(Vec<Literal>),
    /// A record, or `key :> value @@ ...`. Of equal keys the first counts.
    Function(Vec<(Literal, Literal)>),
    Interval(i32, i32),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Replacement {
    /// `= value`, or one row `(arguments) = value` of an operator's table.
    Value { arguments: Vec<Literal>, value: Literal },
    /// `<- Definition`
    Definition(Name),
}

/// One entry under CONSTANTS.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Override {
    pub name: Name,
    /// The `[Module]` before the right side.
    pub module: Option<Name>,
    pub replacement: Replacement,
    pub span: Span,
}

/// Every list is in text order.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Config {
    pub overrides: Vec<Override>,
    pub init: Option<Name>,
    pub next: Option<Name>,
    pub specification: Option<Name>,
    /// Takes the place of the initial predicate, even of a specification's. No keyword sets it.
    pub start: Option<Name>,
    pub invariants: Vec<Name>,
    pub properties: Vec<Name>,
    pub constraints: Vec<Name>,
    pub action_constraints: Vec<Name>,
    pub symmetry: Option<Name>,
    pub view: Option<Name>,
    pub alias: Option<Name>,
    pub postconditions: Vec<Name>,
    pub possible: Vec<Name>,
    pub periodic: Option<Name>,
    pub reward: Option<Name>,
    pub check_deadlock: Option<bool>,
}
