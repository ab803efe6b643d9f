//! TLA+ modules and configuration files, from text to syntax trees.

pub mod ast;
pub mod config;
mod diagnostic;
mod source;

pub use diagnostic::{Diagnostic, Severity};
pub use source::{FileId, Position, SourceFile, Sources, Span};

pub fn parse_modules(_file: FileId, _text: &str) -> Result<ast::ParsedFile, Diagnostic> {
    todo!()
}

pub fn parse_config(_file: FileId, _text: &str) -> Result<config::Config, Diagnostic> {
    todo!()
}

pub fn parse_embedded_config(_file: FileId, _text: &str, _name: &str) -> Result<Option<config::Config>, Diagnostic> {
    todo!()
}

/// The spelling that the syntax tree uses for an operator symbol: `\cup` gives `\union`.
pub fn canonical_operator(_symbol: &str) -> Option<&'static str> {
    todo!()
}

fn with_stack<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(128 << 10, 4 << 20, work)
}
