//! Finds where an expression ends. What it means is left to the TLA+ parser.

use super::Parser;
use crate::expr::{Expr, Token};
use crate::lexer::{Lexeme, is_name};
use crate::{Result, error};

#[rustfmt::skip]
pub const ENDS_EXPRESSION: [&str; 28] = [
    ";", ":=", "≔", "||", "‖", "do", "then", "begin", "variable", "variables", "end", "else", "elsif", "if", "either",
    "or", "while", "with", "call", "return", "goto", "print", "assert", "skip", "procedure", "define", "process", "fair",
];

impl Parser<'_> {
    pub(super) fn expression(&mut self) -> Result<Expr> {
        let expression = self.optional_expression()?;
        if expression.is_empty() { Err(self.expected("an expression")) } else { Ok(expression) }
    }

    pub(super) fn optional_expression(&mut self) -> Result<Expr> {
        let start = self.at;
        let mut open: Vec<&Lexeme<'_>> = Vec::new();
        let mut quantifier = None;
        loop {
            let lexeme = self.ahead(0);
            let may_be_field = self.at > start && matches!(self.lexemes[self.at - 1].text, "." | "[" | ",");
            match lexeme.text {
                "" => break,
                text if lexeme.is_stray => return Err(error("pluscal-syntax", lexeme.place.span, stray(text))),
                text if ENDS_EXPRESSION.contains(&text) && !(may_be_field && is_name(text)) => break,
                "," if open.is_empty() && quantifier.is_none() => break,
                ")" | "}" if open.is_empty() => break,
                "(" | "[" | "{" | "<<" | "⟨" => open.push(lexeme),
                text @ (")" | "}" | "]" | "]_" | ">>" | ">>_" | "⟩" | "⟩_") => {
                    open.pop().ok_or_else(|| {
                        error("pluscal-syntax", lexeme.place.span, format!("`{text}` closes nothing"))
                    })?;
                }
                "\\A" | "\\E" | "∀" | "∃" if open.is_empty() => quantifier = Some(lexeme),
                ":" if open.is_empty() => quantifier = None,
                _ => {}
            }
            self.at += 1;
        }
        if let Some(opener) = open.pop().or(quantifier) {
            let what = if opener.text.starts_with(['\\', '∀', '∃']) { "`:`" } else { "a closing bracket" };
            return Err(Box::new(self.expected(what).with_related(opener.place.span, "for this")));
        }
        Ok(laid_out(&self.lexemes[start..self.at]))
    }
}

fn stray(text: &str) -> String {
    match text {
        "\"" => "this string does not end on its line".into(),
        "(*" => "this comment is never closed".into(),
        _ => format!("`{text}` cannot appear in an algorithm"),
    }
}

fn laid_out(lexemes: &[Lexeme<'_>]) -> Expr {
    let mut lines = Vec::new();
    for Lexeme { text, place, .. } in lexemes {
        let line = place.line - lexemes[0].place.line;
        lines.resize_with(line + 1, Vec::new);
        lines[line].push(Token { text: (*text).into(), column: place.column, origin: Some(place.span) });
    }
    Expr { lines }.flush_left()
}
