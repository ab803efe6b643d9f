//! TLA+ modules and configuration files, from text to syntax trees.
//!
//! The pest grammar cuts text into tokens. A parser that never backtracks then builds the tree, since it can see the
//! tokens' columns and the operators' ranges of precedence. Time is linear in the size of the text.
//!
//! This crate sees one text at a time. It knows nothing of what a name stands for, of other modules, or of files.

pub mod ast;
pub mod config;
mod config_parser;
mod diagnostic;
mod lexer;
mod operators;
mod parser;
mod source;
mod token;

pub use config_parser::{config_errors, keyword_advice, parse_config, parse_embedded_config};
pub use diagnostic::{Diagnostic, Severity, did_you_mean};
pub use parser::parse_modules;
pub use source::{FileId, Position, SourceFile, Sources, Span};

/// The size of the largest file that is parsed.
pub const MAX_FILE_BYTES: usize = 64 << 20;

/// How deep expressions may lie inside one another. The length of a list or of a chain `a + b + c` does not count.
pub const MAX_EXPRESSION_DEPTH: usize = 10_000;

/// How deep modules, proofs, and the sets of a configuration file may nest.
const MAX_BLOCK_DEPTH: usize = 100;

fn check_size(file: FileId, text: &str) -> Result<(), Diagnostic> {
    if text.len() <= MAX_FILE_BYTES {
        return Ok(());
    }
    let message = format!("this file is larger than the limit of {} MiB", MAX_FILE_BYTES >> 20);
    Err(Diagnostic::error("file-too-large", Span { file, start: 0, end: 0 }, message))
}

fn too_deep(span: Span, what: &str, limit: usize) -> Diagnostic {
    Diagnostic::error("nested-too-deeply", span, format!("{what} are nested more than {limit} deep here"))
}

/// Runs one level of a recursion over a syntax tree, on a new stack if this one is nearly full.
pub fn with_stack<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(128 << 10, 4 << 20, work)
}
