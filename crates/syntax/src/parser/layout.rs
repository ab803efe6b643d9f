//! One pass that finds what would otherwise take unbounded lookahead: matching brackets, and where definitions start.

use crate::operators::Fixity;
use crate::token::{Kind, Token};

pub(super) struct Layout {
    /// Each token's kind, but `DefinitionStart` for the first of the left side of a `==`.
    pub kinds: Vec<Kind>,
    /// For `(`, `[`, `<<` and their closers, the index of the other. For any other token, its own.
    pub partners: Vec<usize>,
}

impl Layout {
    pub fn of(tokens: &[Token]) -> Self {
        let mut kinds: Vec<Kind> = tokens.iter().map(|token| token.kind).collect();
        let mut partners: Vec<usize> = (0..tokens.len()).collect();
        // Angles are counted apart, since the selectors `!<<` and `!>>` leave them unbalanced.
        let (mut brackets, mut angles) = (Vec::new(), Vec::new());
        for (at, token) in tokens.iter().enumerate() {
            let mut close = |open: Option<usize>| partners.swap(at, open.unwrap_or(at));
            match token.kind {
                Kind::OpenParen | Kind::OpenBracket => brackets.push(at),
                Kind::OpenAngle => angles.push(at),
                Kind::CloseParen | Kind::CloseBracket | Kind::CloseBracketSub => close(brackets.pop()),
                Kind::CloseAngle | Kind::CloseAngleSub => close(angles.pop()),
                Kind::Defines => {
                    if let Some(start) = left_side_start(&tokens[..at], &partners) {
                        kinds[start] = Kind::DefinitionStart;
                    }
                }
                _ => {}
            }
        }
        Self { kinds, partners }
    }
}

/// Where the left side starts of a definition whose `==` follows `tokens`.
fn left_side_start(tokens: &[Token], partners: &[usize]) -> Option<usize> {
    let is_name = |token: &Token| token.kind == Kind::Identifier;
    let start = match tokens {
        [.., last] if matches!(last.kind, Kind::CloseParen | Kind::CloseBracket) => {
            let name = partners[tokens.len() - 1].checked_sub(1)?;
            return is_name(&tokens[name]).then_some(name);
        }
        [.., left, infix, right] if is_name(left) && infix.is_infix() && is_name(right) => 3,
        // In `WITH Op <- ~`, the prefix operator belongs to the substitution.
        [.., before, prefix, name]
            if before.kind != Kind::LeftArrow && prefix.has_fixity(Fixity::Prefix) && is_name(name) =>
        {
            2
        }
        [.., name, postfix] if is_name(name) && postfix.has_fixity(Fixity::Postfix) => 2,
        [.., name] if is_name(name) => 1,
        _ => return None,
    };
    Some(tokens.len() - start)
}
