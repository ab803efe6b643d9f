//! Runs the pest grammar, and turns its matches into tokens. No pest type leaves this file.

use std::ops::Range;

use pest::Parser;
use pest::iterators::Pair;
use primed_grammar::{Grammar, Rule};

use crate::source::column_after;
use crate::token::{Kind, Token, classify};

/// A top-level module, as far as it consists of tokens.
pub(crate) struct ModuleTokens {
    /// The first is a `ModuleStart`, and the last an `End`.
    pub tokens: Vec<Token>,
    pub extent: Range<usize>,
}

pub(crate) fn modules(text: &str) -> impl Iterator<Item = ModuleTokens> {
    let mut lexer = Lexer::new(text, 0);
    std::iter::from_fn(move || lexer.next_module())
}

/// The tokens of `text` from `start` on, up to the first text that is no token. The last is an `End`.
pub(crate) fn tokens_from(text: &str, start: usize) -> Vec<Token> {
    let mut lexer = Lexer::new(text, start);
    let mut tokens = Vec::new();
    while lexer.read_run(&mut tokens) {}
    tokens.push(lexer.end());
    tokens
}

/// The name in a line such as `---- CONFIG Name ----`.
pub(crate) fn config_header(line: &str) -> Option<&str> {
    line.starts_with('-').then(|| matches(Rule::config_header, line).next())?.map(|name| name.as_str())
}

fn matches(rule: Rule, text: &str) -> impl Iterator<Item = Pair<'_, Rule>> {
    Grammar::parse(rule, text).into_iter().flatten()
}

struct Lexer<'a> {
    text: &'a str,
    /// Where reading goes on.
    offset: usize,
    /// The start of the last token, and its column.
    mark: (usize, u32),
}

impl<'a> Lexer<'a> {
    fn new(text: &'a str, offset: usize) -> Self {
        Self { text, offset, mark: (offset, 1) }
    }

    fn next_module(&mut self) -> Option<ModuleTokens> {
        self.offset += matches(Rule::prose, &self.text[self.offset..]).next()?.as_str().len();
        if self.offset == self.text.len() {
            return None;
        }
        let start = self.offset;
        let mut tokens = Vec::new();
        let (mut counted, mut open_modules) = (0, 0);
        while self.read_run(&mut tokens) {
            open_modules += tokens[counted..].iter().filter(|token| token.kind == Kind::ModuleStart).count();
            open_modules -= 1;
            counted = tokens.len();
            if open_modules == 0 {
                break;
            }
        }
        if tokens.last().is_some_and(|token| token.kind == Kind::UnclosedComment) {
            self.offset = self.text.len();
        }
        tokens.push(self.end());
        Some(ModuleTokens { tokens, extent: start..self.offset })
    }

    /// Reads up to the next `====`, and says whether it got there.
    fn read_run(&mut self, tokens: &mut Vec<Token>) -> bool {
        let base = self.offset;
        let mut last = None;
        for pair in matches(Rule::tokens, &self.text[base..]) {
            let (rule, span) = (pair.as_rule(), pair.as_span());
            last = Some(rule);
            let (kind, operator) = match rule {
                Rule::line_comment | Rule::block_comment => continue,
                Rule::word | Rule::delimiter | Rule::symbol => classify(span.as_str()),
                Rule::number | Rule::based_number => (Kind::Number, None),
                Rule::string => (Kind::String, None),
                Rule::step => (Kind::Step, None),
                Rule::module_start => (Kind::ModuleStart, None),
                Rule::module_end => (Kind::ModuleEnd, None),
                Rule::separator => (Kind::Separator, None),
                Rule::unclosed_comment => (Kind::UnclosedComment, None),
                Rule::unclosed_string => (Kind::UnclosedString, None),
                _ => (Kind::Stray, None),
            };
            let start = base + span.start();
            self.offset = base + span.end();
            let column = self.column_at(start);
            tokens.push(Token { kind, operator, start: start as u32, end: self.offset as u32, column });
        }
        last == Some(Rule::module_end)
    }

    fn column_at(&mut self, offset: usize) -> u32 {
        let (start, column) = self.mark;
        let passed = &self.text.as_bytes()[start..offset];
        let line_break = passed.iter().rposition(|&byte| byte == b'\n').unwrap_or(0);
        self.mark = (offset, column_after(column, &passed[line_break..]));
        self.mark.1
    }

    fn end(&self) -> Token {
        Token { kind: Kind::End, operator: None, start: self.offset as u32, end: self.offset as u32, column: 0 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::operators::Operator;

    #[test]
    fn the_grammar_reads_every_operator_as_one_token() {
        for spelling in Operator::SPELLINGS {
            let tokens = tokens_from(spelling, 0);
            assert_eq!(tokens[0].text(spelling), *spelling);
            assert_eq!(tokens[0].operator, Operator::spelled(spelling), "{spelling}");
        }
    }
}
