//! PlusCal algorithms, translated to the TLA+ text that `pcal.trans` writes.
//!
//! A [`Document`] is a module's text with an algorithm in it. Translating takes these passes over one tree:
//!
//! 1. `lexer` and `parser` read either syntax. Expressions stay tokens with columns, since TLA+ gives columns meaning.
//! 2. `macros` expands macro calls.
//! 3. `labels` adds the labels that the rules call for, and cuts the statements into steps.
//! 4. `names` renames what would clash in TLA+, where all names share one scope.
//! 5. `control` turns loops, jumps and calls into assignments to `pc` and `stack`.
//! 6. `generate` lays out the TLA+ and records where each piece came from; `checksum` digests the tree.
//!
//! This crate works on text alone. It knows nothing of files, of other modules, or of what an expression means.

mod ast;
mod checksum;
mod control;
mod document;
mod expr;
mod generate;
mod labels;
mod layout;
mod lexer;
mod macros;
mod names;
mod options;
mod parser;

pub use document::{Document, Standing, Translation};
pub use labels::AddedLabel;
pub use options::{Fairness, Options};

type Result<T> = std::result::Result<T, Box<primed_syntax::Diagnostic>>;

/// How deeply statements may nest, which bounds the recursion of every pass.
const MAX_DEPTH: usize = 200;

fn error(code: &'static str, span: primed_syntax::Span, message: impl Into<String>) -> Box<primed_syntax::Diagnostic> {
    Box::new(primed_syntax::Diagnostic::error(code, span, message))
}
