//! Tokens, and what their spellings mean.

use crate::operators::{Fixity, Operator};
use crate::{Diagnostic, FileId, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Identifier,
    Number,
    String,
    Step,
    ModuleStart,
    ModuleEnd,
    Separator,
    Keyword(Keyword),

    /// Any operator but the six below, which have a second job.
    Operator,
    And,
    Or,
    In,
    Equals,
    Minus,
    Square,

    Forall,
    Exists,
    TemporalForall,
    TemporalExists,
    Comma,
    Colon,
    DoubleColon,
    Dot,
    Bang,
    Underscore,
    Defines,
    Arrow,
    LeftArrow,
    MapsTo,
    OpenParen,
    CloseParen,
    OpenBracket,
    CloseBracket,
    /// `]_`
    CloseBracketSub,
    OpenBrace,
    CloseBrace,
    OpenAngle,
    CloseAngle,
    /// `>>_`
    CloseAngleSub,

    /// What the parser sees in place of the first token of a definition, so that the expression before it ends.
    DefinitionStart,
    UnclosedComment,
    UnclosedString,
    Stray,
    End,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Keyword {
    Action,
    Assume,
    Assumption,
    Axiom,
    BoxAssume,
    BoxProve,
    By,
    Case,
    Choose,
    Constant,
    Def,
    Define,
    Else,
    Except,
    Extends,
    Have,
    Hide,
    If,
    In,
    Instance,
    Lambda,
    Lemma,
    Let,
    Local,
    Module,
    New,
    Obvious,
    Omitted,
    Only,
    Other,
    Pick,
    Proof,
    Prove,
    Qed,
    Recursive,
    State,
    StrongFair,
    Suffices,
    Take,
    Temporal,
    Then,
    Theorem,
    Use,
    Variable,
    WeakFair,
    With,
    Witness,
}

impl From<Keyword> for Kind {
    fn from(keyword: Keyword) -> Self {
        Kind::Keyword(keyword)
    }
}

impl Keyword {
    fn spelled(text: &str) -> Option<Self> {
        Some(match text {
            "ACTION" | "ACTIONS" => Self::Action,
            "ASSUME" => Self::Assume,
            "ASSUMPTION" => Self::Assumption,
            "AXIOM" => Self::Axiom,
            "[]ASSUME" => Self::BoxAssume,
            "[]PROVE" => Self::BoxProve,
            "BY" => Self::By,
            "CASE" => Self::Case,
            "CHOOSE" => Self::Choose,
            "CONSTANT" | "CONSTANTS" => Self::Constant,
            "DEF" | "DEFS" => Self::Def,
            "DEFINE" => Self::Define,
            "ELSE" => Self::Else,
            "EXCEPT" => Self::Except,
            "EXTENDS" => Self::Extends,
            "HAVE" => Self::Have,
            "HIDE" => Self::Hide,
            "IF" => Self::If,
            "IN" => Self::In,
            "INSTANCE" => Self::Instance,
            "LAMBDA" => Self::Lambda,
            "LEMMA" | "PROPOSITION" | "COROLLARY" => Self::Lemma,
            "LET" => Self::Let,
            "LOCAL" => Self::Local,
            "MODULE" => Self::Module,
            "NEW" => Self::New,
            "OBVIOUS" => Self::Obvious,
            "OMITTED" => Self::Omitted,
            "ONLY" => Self::Only,
            "OTHER" => Self::Other,
            "PICK" => Self::Pick,
            "PROOF" => Self::Proof,
            "PROVE" => Self::Prove,
            "QED" => Self::Qed,
            "RECURSIVE" => Self::Recursive,
            "STATE" => Self::State,
            "SF_" => Self::StrongFair,
            "SUFFICES" => Self::Suffices,
            "TAKE" => Self::Take,
            "TEMPORAL" | "TEMPORALS" => Self::Temporal,
            "THEN" => Self::Then,
            "THEOREM" => Self::Theorem,
            "USE" => Self::Use,
            "VARIABLE" | "VARIABLES" => Self::Variable,
            "WF_" => Self::WeakFair,
            "WITH" => Self::With,
            "WITNESS" => Self::Witness,
            _ => return None,
        })
    }
}

/// What a word or a symbol is.
pub(crate) fn classify(text: &str) -> (Kind, Option<&'static Operator>) {
    if text.starts_with(|first: char| first.is_ascii_lowercase()) {
        return (Kind::Identifier, None);
    }
    if let Some(kind) = punctuation(text) {
        return (kind, None);
    }
    let Some(operator) = Operator::spelled(text) else {
        return (Keyword::spelled(text).map_or(Kind::Identifier, Kind::Keyword), None);
    };
    let kind = match text {
        r"/\" | "∧" => Kind::And,
        r"\/" | "∨" => Kind::Or,
        r"\in" | "∈" => Kind::In,
        "[]" | "□" => Kind::Square,
        "=" => Kind::Equals,
        "-" => Kind::Minus,
        _ => Kind::Operator,
    };
    (kind, Some(operator))
}

fn punctuation(text: &str) -> Option<Kind> {
    Some(match text {
        "," => Kind::Comma,
        "(" => Kind::OpenParen,
        ")" => Kind::CloseParen,
        "[" => Kind::OpenBracket,
        "]" => Kind::CloseBracket,
        "]_" => Kind::CloseBracketSub,
        "{" => Kind::OpenBrace,
        "}" => Kind::CloseBrace,
        ":" => Kind::Colon,
        "." => Kind::Dot,
        "!" => Kind::Bang,
        "_" => Kind::Underscore,
        "<<" | "⟨" => Kind::OpenAngle,
        ">>" | "⟩" => Kind::CloseAngle,
        ">>_" | "⟩_" => Kind::CloseAngleSub,
        "==" | "≜" => Kind::Defines,
        "::" | "∷" => Kind::DoubleColon,
        "->" | "→" => Kind::Arrow,
        "<-" | "←" => Kind::LeftArrow,
        "|->" | "↦" => Kind::MapsTo,
        r"\A" | r"\forall" | "∀" => Kind::Forall,
        r"\E" | r"\exists" | "∃" => Kind::Exists,
        r"\AA" => Kind::TemporalForall,
        r"\EE" => Kind::TemporalExists,
        _ => return None,
    })
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Token {
    pub kind: Kind,
    pub operator: Option<&'static Operator>,
    pub start: u32,
    pub end: u32,
    pub column: u32,
}

impl Token {
    pub fn text(self, file_text: &str) -> &str {
        &file_text[self.start as usize..self.end as usize]
    }

    pub fn span(self, file: FileId) -> Span {
        Span { file, start: self.start, end: self.end }
    }

    pub fn has_fixity(self, fixity: Fixity) -> bool {
        self.operator.is_some_and(|operator| operator.fixity == fixity)
    }

    pub fn is_infix(self) -> bool {
        self.operator.is_some_and(Operator::is_infix)
    }

    /// An error that says what should have been here instead.
    pub fn unexpected(self, file: FileId, file_text: &str, expected: &str) -> Diagnostic {
        self.lexical_error(file, file_text).unwrap_or_else(|| {
            let found = match self.kind {
                Kind::End => "the end of the file".to_owned(),
                Kind::ModuleEnd => "the end of the module".to_owned(),
                Kind::Separator => "a line of dashes".to_owned(),
                Kind::String => "a string".to_owned(),
                Kind::Keyword(_) => format!("the keyword `{}`", self.text(file_text)),
                _ => format!("`{}`", self.text(file_text)),
            };
            Diagnostic::error("syntax", self.span(file), format!("expected {expected}, but found {found}"))
        })
    }

    /// Why this text is no token, if it is none.
    pub fn lexical_error(self, file: FileId, file_text: &str) -> Option<Diagnostic> {
        let span = self.span(file);
        Some(match self.kind {
            Kind::UnclosedComment => Diagnostic::error("unclosed-comment", span, "this comment is never closed")
                .with_help("comments nest, so each `(*` inside one needs its own `*)`"),
            Kind::UnclosedString if file_text[self.end as usize..].starts_with('\\') => {
                let backslash = Span { file, start: self.end, end: self.end + 1 };
                Diagnostic::error("unknown-escape", backslash, "this backslash starts no escape")
                    .with_help(r#"the escapes are \", \\, \n, \t, \r and \f"#)
            }
            Kind::UnclosedString => Diagnostic::error("unclosed-string", span, "this string does not end on its line"),
            Kind::Stray => stray(span, self.text(file_text)),
            _ => return None,
        })
    }
}

fn stray(span: Span, text: &str) -> Diagnostic {
    let first = text.chars().next().unwrap_or_default();
    let message = match first {
        '_' | '0'..='9' => format!("`{text}` is neither a number nor a name, which needs a letter"),
        _ if first.is_ascii_graphic() || first.is_alphanumeric() => format!("`{first}` has no meaning here"),
        _ => format!("the character U+{:04X} has no meaning here", u32::from(first)),
    };
    let help = match first {
        ';' => Some(r"TLA+ has no semicolons; join formulas with `/\`"),
        '“' | '”' | '‘' | '’' => Some("use plain quotes: `\"` around a string, and `'` for a prime"),
        _ if first.is_whitespace() => Some("replace it with an ordinary space"),
        _ if first.is_alphabetic() => Some("outside strings and comments, letters are A to Z and a to z"),
        _ => None,
    };
    Diagnostic { help: help.map(str::to_owned), ..Diagnostic::error("stray-character", span, message) }
}

/// The value of a numeral in any base, unless it is too large.
pub(crate) fn numeral_value(text: &str) -> Option<i64> {
    let (radix, digits) = match text.as_bytes() {
        [b'\\', b'b' | b'B', ..] => (2, &text[2..]),
        [b'\\', b'o' | b'O', ..] => (8, &text[2..]),
        [b'\\', ..] => (16, &text[2..]),
        _ => (10, text),
    };
    i64::from_str_radix(digits, radix).ok()
}

/// A string literal without its quotes.
pub(crate) fn unquote(literal: &str) -> &str {
    &literal[1..literal.len() - 1]
}

pub(crate) fn unescape(text: &str) -> String {
    let mut value = String::with_capacity(text.len());
    let mut characters = text.chars();
    while let Some(character) = characters.next() {
        value.push(match character {
            '\\' => match characters.next() {
                Some('n') => '\n',
                Some('t') => '\t',
                Some('r') => '\r',
                Some('f') => '\x0C',
                other => other.unwrap_or('\\'),
            },
            _ => character,
        });
    }
    value
}
