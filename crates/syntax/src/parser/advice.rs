//! The wording of syntax errors, with advice for the usual slips.

use super::cursor::Parser;
use crate::Diagnostic;
use crate::token::{Keyword, Kind, Token};

const DEFINITIONS_AND_COMPARISONS: &str = "definitions use `==`; comparisons use `=`";

impl Parser<'_> {
    pub fn error(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error("syntax", self.span(), message)
    }

    pub fn unexpected(&self, expected: &str) -> Diagnostic {
        if self.is(Kind::DefinitionStart) {
            return self.unexpected_definition(expected);
        }
        let error = self.token().unexpected(self.file, self.text, expected);
        Diagnostic { help: error.help.or_else(|| self.likely_slip().map(str::to_owned)), ..error }
    }

    fn unexpected_definition(&self, expected: &str) -> Diagnostic {
        let defines = self.tokens[self.at..].iter().find(|token| token.kind == Kind::Defines);
        let span = self.span().to(defines.map_or(self.span(), |token| token.span(self.file)));
        let error =
            Diagnostic::error("syntax", span, format!("expected {expected}, but found the start of a definition"));
        if self.token().column == 1 {
            error.with_help("what comes before this definition is unfinished")
        } else {
            Diagnostic { code: "defines-for-equals", ..error }.with_help(DEFINITIONS_AND_COMPARISONS)
        }
    }

    /// The error for a token that should have started a statement.
    pub fn not_a_statement(&self, expected: &str) -> Diagnostic {
        if self.is(Kind::End) {
            return Diagnostic::error("unclosed-module", self.span(), "the file ends before the module does")
                .with_help("end the module with the line `====`");
        }
        let has_parameters = matches!(self.kind_ahead(1), Kind::OpenParen | Kind::OpenBracket);
        let left_side_end = if has_parameters { self.layout.partners[self.at + 1] } else { self.at };
        match self.tokens.get(left_side_end + 1) {
            Some(sign) if self.is(Kind::Identifier) && sign.kind == Kind::Equals && self.starts_statement() => {
                let message = format!("the definition of `{}` needs `==`", self.spelling());
                Diagnostic::error("equals-for-defines", sign.span(self.file), message)
                    .with_help(DEFINITIONS_AND_COMPARISONS)
            }
            _ => self.unexpected(expected),
        }
    }

    fn starts_statement(&self) -> bool {
        self.starts_line(self.token())
            || matches!(self.tokens[self.at - 1].kind, Kind::Keyword(Keyword::Let | Keyword::Local))
    }

    fn starts_line(&self, token: Token) -> bool {
        let before = self.text[..token.start as usize].trim_end_matches([' ', '\t']);
        before.ends_with(['\n', '\r'])
    }

    fn likely_slip(&self) -> Option<&'static str> {
        Some(match (self.tokens[self.at - 1].text(self.text), self.spelling()) {
            _ if self.is_not_equal() => "`not equal` is written `#` or `/=`",
            ("=<", _) | (_, "=<") => "`=<` is one symbol; write `= <<` with a space",
            (_, "<-") => "`<-` is one symbol; to compare with a negative number, write `< -` with a space",
            (_, "==") => DEFINITIONS_AND_COMPARISONS,
            (_, "->") => r"`[S -> T]` is a set of functions; one function is written `[i \in S |-> e]`",
            (_, "!") => "`not` is written `~`",
            (_, "//") | ("//", _) => r"a comment starts with `\*`, or lies between `(*` and `*)`",
            (_, "EXTENDS") => "a module has one EXTENDS, right after its first line",
            (_, "LAMBDA") => "a LAMBDA can only be an operator's argument",
            (",", _) if !matches!(self.kind(), Kind::Keyword(_)) => "the comma before this may be one too many",
            _ => return None,
        })
    }

    /// Whether `!=` and an operand come next. Before anything else, it may be the `=` of an instance.
    pub fn is_not_equal(&self) -> bool {
        use Kind::{Identifier, Number, OpenAngle, OpenBrace, String};
        (self.kind(), self.kind_ahead(1)) == (Kind::Bang, Kind::Equals)
            && matches!(self.kind_ahead(2), Identifier | Number | String | OpenBrace | OpenAngle)
    }

    /// The error for a next token that a list item needs, but that does not lie right of its bullet.
    pub fn outside_item(&self) -> Option<Diagnostic> {
        let bullet = self.bullet?;
        let message = format!(
            "this `{}` is in column {}, but it belongs to a list item whose `{}` is in column {}",
            self.spelling(),
            self.token().column,
            bullet.text(self.text),
            bullet.column,
        );
        let error = Diagnostic::error("misaligned", self.span(), message)
            .with_related(bullet.span(self.file), "the item starts here")
            .with_help("all of an item must lie to the right of its bullet");
        Some(error)
    }

    /// The error for two operators of which neither binds tighter.
    pub fn conflict(&self, left: Token, right: Token) -> Diagnostic {
        if let Some(error) = [right, left].into_iter().find_map(|token| self.misaligned_bullet(token)) {
            return error;
        }
        let (first, second) = (left.text(self.text), right.text(self.text));
        let message = format!("`{first}` and `{second}` need parentheses to say which applies first");
        Diagnostic::error("precedence-conflict", right.span(self.file), message)
            .with_related(left.span(self.file), format!("the `{first}` is here"))
    }

    /// If an infix operator looks like a bullet that missed its list, an error that says so.
    fn misaligned_bullet(&self, token: Token) -> Option<Diagnostic> {
        let lists = self.lists.iter().rev().filter(|list| list.kind == token.kind && list.start < token.start);
        let list = lists.min_by_key(|list| list.column.abs_diff(token.column))?;
        (self.starts_line(token) && list.column != token.column).then(|| {
            let (symbol, column) = (token.text(self.text), token.column);
            let message = format!("this `{symbol}` is in column {column}, but the list is in column {}", list.column);
            Diagnostic::error("misaligned", token.span(self.file), message)
                .with_related(list.span(self.file), "the list starts here")
                .with_help("line up the bullets of a list exactly; a tab reaches to the next multiple of 8 columns")
        })
    }
}
