//! The operator symbols: their spellings, and how tightly they bind.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fixity {
    Prefix,
    Postfix,
    /// `a = b = c` is an error.
    Infix,
    /// `a - b - c` is `(a - b) - c`.
    LeftInfix,
}

/// Precedence is a range. Two operators whose ranges overlap need parentheses between them.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Operator {
    pub name: &'static str,
    pub fixity: Fixity,
    low: u8,
    high: u8,
}

impl Operator {
    /// Function application, `f[x]`.
    pub const INDEX: &Operator = &Operator { name: "[", fixity: Fixity::Postfix, low: 16, high: 16 };

    pub fn binds_tighter_than(&self, other: &Operator) -> bool {
        self.low > other.high
    }

    pub fn is_infix(&self) -> bool {
        matches!(self.fixity, Fixity::Infix | Fixity::LeftInfix)
    }
}

macro_rules! operators {
    ($($name:literal $(| $synonym:literal)* => $fixity:ident $low:literal ..= $high:literal;)*) => {
        impl Operator {
            #[cfg(test)]
            pub const SPELLINGS: &[&str] = &[$($name, $($synonym,)*)*];

            pub fn spelled(text: &str) -> Option<&'static Operator> {
                match text {
                    $($name $(| $synonym)* => {
                        Some(&Operator { name: $name, fixity: Fixity::$fixity, low: $low, high: $high })
                    })*
                    _ => None,
                }
            }
        }
    };
}

// The first spelling is the canonical one.
operators! {
    r"\lnot" | "~" | r"\neg" | "¬" => Prefix 4..=4;
    "[]" | "□" => Prefix 4..=15;
    "<>" | "◇" => Prefix 4..=15;
    "ENABLED" => Prefix 4..=15;
    "UNCHANGED" => Prefix 4..=15;
    "SUBSET" => Prefix 10..=13;
    "UNION" => Prefix 10..=13;
    "DOMAIN" => Prefix 10..=13;
    "-." => Prefix 12..=12;
    "'" => Postfix 15..=15;
    "^+" | "⁺" => Postfix 15..=15;
    "^*" => Postfix 15..=15;
    "^#" => Postfix 15..=15;
    "=>" | "⇒" => Infix 1..=1;
    r"\equiv" | "<=>" | "≡" | "⇔" => Infix 2..=2;
    "~>" | "↝" => Infix 2..=2;
    "-+->" | "⇸" => Infix 2..=2;
    r"\land" | r"/\" | "∧" => LeftInfix 3..=3;
    r"\lor" | r"\/" | "∨" => LeftInfix 3..=3;
    "=" => Infix 5..=5;
    "/=" | "#" | "≠" => Infix 5..=5;
    "<" => Infix 5..=5;
    ">" => Infix 5..=5;
    r"\leq" | "<=" | "=<" | "≤" => Infix 5..=5;
    r"\geq" | ">=" | "≥" => Infix 5..=5;
    r"\in" | "∈" => Infix 5..=5;
    r"\notin" | "∉" => Infix 5..=5;
    r"\subset" | "⊂" => Infix 5..=5;
    r"\subseteq" | "⊆" => Infix 5..=5;
    r"\supset" | "⊃" => Infix 5..=5;
    r"\supseteq" | "⊇" => Infix 5..=5;
    r"\sqsubset" | "⊏" => Infix 5..=5;
    r"\sqsubseteq" | "⊑" => Infix 5..=5;
    r"\sqsupset" | "⊐" => Infix 5..=5;
    r"\sqsupseteq" | "⊒" => Infix 5..=5;
    r"\prec" | "≺" => Infix 5..=5;
    r"\preceq" | "⪯" => Infix 5..=5;
    r"\succ" | "≻" => Infix 5..=5;
    r"\succeq" | "⪰" => Infix 5..=5;
    r"\ll" | "≪" => Infix 5..=5;
    r"\gg" | "≫" => Infix 5..=5;
    r"\sim" | "∼" => Infix 5..=5;
    r"\simeq" | "≃" => Infix 5..=5;
    r"\approx" | "≈" => Infix 5..=5;
    r"\asymp" | "≍" => Infix 5..=5;
    r"\cong" | "≅" => Infix 5..=5;
    r"\doteq" | "≐" => Infix 5..=5;
    r"\propto" | "∝" => Infix 5..=5;
    "|-" | "⊢" => Infix 5..=5;
    "|=" | "⊨" => Infix 5..=5;
    "-|" | "⊣" => Infix 5..=5;
    "=|" | "⫤" => Infix 5..=5;
    ":=" | "≔" => Infix 5..=5;
    "::=" | "⩴" => Infix 5..=5;
    r"\cdot" | "⋅" => LeftInfix 5..=14;
    "@@" => LeftInfix 6..=6;
    ":>" => Infix 7..=7;
    "<:" => Infix 7..=7;
    r"\" => Infix 8..=8;
    r"\intersect" | r"\cap" | "∩" => LeftInfix 8..=8;
    r"\union" | r"\cup" | "∪" => LeftInfix 8..=8;
    ".." | "‥" => Infix 9..=9;
    "..." | "…" => Infix 9..=9;
    "!!" | "‼" => Infix 9..=13;
    "$" => LeftInfix 9..=13;
    "$$" => LeftInfix 9..=13;
    "??" | "⁇" => LeftInfix 9..=13;
    "##" => LeftInfix 9..=13;
    r"\uplus" | "⊎" => LeftInfix 9..=13;
    r"\sqcap" | "⊓" => LeftInfix 9..=13;
    r"\sqcup" | "⊔" => LeftInfix 9..=13;
    r"\wr" | "≀" => Infix 9..=14;
    "+" => LeftInfix 10..=10;
    "++" => LeftInfix 10..=10;
    r"\oplus" | "(+)" | "⊕" => LeftInfix 10..=10;
    "%" => Infix 10..=11;
    "%%" => LeftInfix 10..=11;
    "|" => LeftInfix 10..=11;
    "||" | "‖" => LeftInfix 10..=11;
    r"\times" | r"\X" | "×" => LeftInfix 10..=13;
    "-" => LeftInfix 11..=11;
    "--" => LeftInfix 11..=11;
    r"\ominus" | "(-)" | "⊖" => LeftInfix 11..=11;
    "/" => Infix 13..=13;
    "//" => Infix 13..=13;
    r"\div" | "÷" => Infix 13..=13;
    r"\oslash" | "(/)" | "⊘" => Infix 13..=13;
    "*" => LeftInfix 13..=13;
    "**" => LeftInfix 13..=13;
    "&" => LeftInfix 13..=13;
    "&&" => LeftInfix 13..=13;
    r"\o" | r"\circ" | "∘" => LeftInfix 13..=13;
    r"\odot" | "(.)" | "⊙" => LeftInfix 13..=13;
    r"\otimes" | r"(\X)" | "⊗" => LeftInfix 13..=13;
    r"\star" | "⋆" => LeftInfix 13..=13;
    r"\bigcirc" | "◯" => LeftInfix 13..=13;
    r"\bullet" | "●" => LeftInfix 13..=13;
    "^" => Infix 14..=14;
    "^^" => Infix 14..=14;
}
