//! The right side of a variable's `=` or `\in`, which `pcal.trans` puts in parentheses on most occasions that need them.

use primed_syntax::Diagnostic;

use super::Generator;
use crate::expr::{Expr, Token};

impl Generator<'_> {
    pub(super) fn operand(&mut self, value: &Expr) {
        if may_bind_loosely(value) {
            self.page.put("(").expression(value).put(")");
        } else {
            self.bare_operand(value);
        }
    }

    /// Without parentheses, and with a warning if that changes what it means.
    pub(super) fn bare_operand(&mut self, value: &Expr) {
        self.page.expression(value);
        if let Some(Token { text, origin, .. }) = outer_connective(value)
            && !self.warnings.iter().any(|warning| warning.span == *origin)
        {
            let message = format!("the translation ends the variable's value at this `{text}`");
            let warning = Diagnostic::warning("pluscal-split-value", *origin, message);
            self.warnings.push(warning.with_help("put the whole value in parentheses"));
        }
    }
}

/// The first Boolean operator that would take a `x =` before the value into its left operand.
fn outer_connective(value: &Expr) -> Option<&Token> {
    let mut depth = 0usize;
    for (index, token) in value.tokens().enumerate() {
        match &*token.text {
            "(" | "[" | "{" | "<<" | "⟨" => depth += 1,
            ")" | "]" | "]_" | "}" | ">>" | ">>_" | "⟩" | "⟩_" => depth = depth.saturating_sub(1),
            _ if depth > 0 => {}
            // These reach as far right as they can, and so does a bulleted list.
            "IF" | "CASE" | "LET" | "CHOOSE" | r"\A" | r"\E" | r"\forall" | r"\exists" | "∀" | "∃" => return None,
            r"/\" | r"\/" | "∧" | "∨" if index == 0 => return None,
            r"/\" | r"\/" | "∧" | "∨" | r"\land" | r"\lor" | "=>" | "⇒" | "<=>" | r"\equiv" | "≡" | "⇔" => {
                return Some(token);
            }
            _ => {}
        }
    }
    None
}

/// Whether an operator outside brackets might bind no tighter than `=`. Like `pcal.trans`, this goes by characters, and
/// reads the first line in place of each line.
fn may_bind_loosely(value: &Expr) -> bool {
    let texts = value.texts();
    let first = texts.first().map_or(&[][..], |line| line.as_bytes());
    let (mut depth, mut is_in_string) = (0, false);
    for _ in &texts {
        let mut at = 0;
        while at < first.len() {
            let pair = (first[at], first.get(at + 1).copied().unwrap_or(b' '));
            match pair {
                (b'"', _) => is_in_string = !is_in_string,
                (b'\\', _) if is_in_string => at += 1,
                _ if is_in_string => {}
                (b'(' | b'[' | b'{', _) | (b'<', b'<') => depth += 1,
                (b')' | b']' | b'}', _) | (b'>', b'>') if depth > 0 => depth -= 1,
                (b'\\', b' ' | b'o' | b'X') => {}
                _ if depth > 0 => {}
                (b'=' | b'#' | b'<' | b'>' | b'\\' | b')' | b']' | b'}', _) => return true,
                (b'|', b'-') | (b'-', b'|') | (b'/', b'\\') => return true,
                _ => {}
            }
            at += 1 + usize::from(!is_in_string && matches!(pair, (b'<', b'<') | (b'>', b'>')));
        }
    }
    false
}
