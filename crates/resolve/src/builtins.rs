//! The names, arities and levels of the language's own operators.

use crate::Builtin::{self, *};
use crate::Level::{self, Action, Constant, State, Temporal};

/// The operators that have a name or a symbol, with their arities.
pub(crate) const NAMED: &[(&str, Builtin, usize)] = &[
    ("TRUE", True, 0),
    ("FALSE", False, 0),
    ("BOOLEAN", Boolean, 0),
    ("STRING", StringSet, 0),
    (r"\lnot", Not, 1),
    (r"\land", And, 2),
    (r"\lor", Or, 2),
    ("=>", Implies, 2),
    (r"\equiv", Equiv, 2),
    ("=", Equal, 2),
    ("/=", NotEqual, 2),
    (r"\in", In, 2),
    (r"\notin", NotIn, 2),
    (r"\subseteq", Subseteq, 2),
    (r"\union", Cup, 2),
    (r"\intersect", Cap, 2),
    (r"\", SetMinus, 2),
    ("SUBSET", Powerset, 1),
    ("UNION", Union, 1),
    ("DOMAIN", Domain, 1),
    (r"\times", Product, 2),
    ("'", Prime, 1),
    ("UNCHANGED", Unchanged, 1),
    ("ENABLED", Enabled, 1),
    (r"\cdot", Compose, 2),
    ("[]", Always, 1),
    ("<>", Eventually, 1),
    ("~>", LeadsTo, 2),
    ("-+->", WhilePlus, 2),
];

impl Builtin {
    /// How a message names the operator.
    pub(crate) fn spelling(self) -> &'static str {
        match self {
            Not => "~",
            And => r"/\",
            Or => r"\/",
            Equiv => "<=>",
            SetOf => "{...}",
            Tuple => "<<...>>",
            FunctionSet => "[S -> T]",
            Index => "f[x]",
            If => "IF",
            BoxAction => "[A]_v",
            AngleAction => "<<A>>_v",
            WeakFair => "WF_v(A)",
            StrongFair => "SF_v(A)",
            _ => NAMED.iter().find(|named| named.1 == self).map_or("", |named| named.0),
        }
    }

    /// The level of every application, or `None` if that is the highest level among the operands.
    pub(crate) fn fixed_level(self) -> Option<Level> {
        match self {
            True | False | Boolean | StringSet => Some(Constant),
            Enabled => Some(State),
            Prime | Unchanged | Compose | BoxAction | AngleAction => Some(Action),
            WeakFair | StrongFair | Always | Eventually | LeadsTo | WhilePlus => Some(Temporal),
            Not | And | Or | Implies | Equiv | Equal | NotEqual | In | NotIn | Subseteq | Cup | Cap | SetMinus
            | Powerset | Union | Domain | Product | SetOf | Tuple | FunctionSet | Index | If => None,
        }
    }

    /// The highest level that an operand may have.
    pub(crate) fn operand_limit(self, position: usize) -> Level {
        match self {
            Prime | Unchanged => State,
            BoxAction | AngleAction | WeakFair | StrongFair if position == 1 => State,
            Not | And | Or | Implies | Equiv | If | Always | Eventually | LeadsTo | WhilePlus => Temporal,
            _ => Action,
        }
    }
}
