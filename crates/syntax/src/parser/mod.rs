//! Builds the tree of a module from its tokens, by recursive descent.

mod advice;
mod binders;
mod brackets;
mod cursor;
mod expressions;
mod layout;
mod names;
mod proofs;
mod units;

use rustc_hash::FxHashSet;

use self::cursor::Parser;
use crate::ast::{ParsedFile, ParsedModule};
use crate::token::{Kind, Token, unescape};
use crate::{Diagnostic, FileId, Span, lexer};

type Parsed<T> = Result<T, Diagnostic>;

/// Parses the modules of a `.tla` file, ignoring the text around them.
///
/// # Errors
///
/// The first mistake in the file's first module. Those of later modules are in [`ParsedFile::broken`].
pub fn parse_modules(file: FileId, text: &str) -> Result<ParsedFile, Diagnostic> {
    crate::check_size(file, text)?;
    let mut found = lexer::modules(text).map(|module| module.tokens);
    let first = found.next().ok_or_else(|| {
        Diagnostic::error("no-module", Span { file, start: 0, end: 0 }, "this file holds no module")
            .with_help("a module starts with the line `---- MODULE Name ----` and ends with the line `====`")
    })?;
    let mut parsed = ParsedFile { modules: vec![parse_module(file, text, &first)?], broken: Vec::new() };
    for tokens in found {
        match parse_module(file, text, &tokens) {
            Ok(module) => parsed.modules.push(module),
            Err(error) => parsed.broken.push((tokens[1].text(text).to_owned(), error)),
        }
    }
    Ok(parsed)
}

fn parse_module(file: FileId, text: &str, tokens: &[Token]) -> Parsed<ParsedModule> {
    let mut parser = Parser::new(file, text, tokens);
    let module = parser.module(1);
    match parser.misplaced {
        Some(error) => Err(error),
        None => Ok(ParsedModule { module: module?, token_texts: token_texts(text, tokens) }),
    }
}

fn token_texts(text: &str, tokens: &[Token]) -> Vec<String> {
    let mut seen = FxHashSet::default();
    let mut texts = Vec::new();
    for token in tokens.iter().filter(|token| token.kind != Kind::End) {
        let written = token.text(text);
        if !seen.contains(written) {
            let unescaped = (token.kind == Kind::String).then(|| unescape(written));
            let spellings = std::iter::once(written.to_owned()).chain(unescaped);
            texts.extend(spellings.filter(|spelling| seen.insert(spelling.clone())));
        }
    }
    texts
}
